//! Expands the files in `text/` for one pattern or look.
//!
//! | Text | Meaning |
//! |---|---|
//! | `#if a` … `#else` … `#end`, or `@a` or `@!a` after a line | There if any call needs `a` |
//! | `#when a` … `#end`, or `@?a` | Likewise, and tested at run time unless every call needs it |
//! | `#each list` … `#end`, or `@*list` | Repeated for each item, with that item's words |
//! | `$word`, `$word(x)` | Replaced |
//!
//! Calls pass their features as constants, so a compiler folds the run-time tests away.

use std::collections::HashMap;

use super::code::{fill, split_arguments, split_word};

/// How many of a shader's calls need a feature.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Need {
    None,
    Some,
    All,
}

/// Names with their replacements, in which `{0}` is the first argument.
pub(super) type Words = Vec<(&'static str, String)>;

#[derive(Default)]
pub(super) struct Template {
    needs: HashMap<&'static str, Need>,
    words: HashMap<&'static str, String>,
    lists: HashMap<&'static str, Vec<Words>>,
}

/// The constant by which a call asks for a feature.
pub(super) fn constant(feature: &str) -> String {
    format!("WORLEY_{}", feature.to_uppercase())
}

impl Template {
    pub fn set_need(&mut self, name: &'static str, need: Need) {
        self.needs.insert(name, need);
    }

    pub fn flag(&mut self, name: &'static str, on: bool) {
        self.set_need(name, if on { Need::All } else { Need::None });
    }

    pub fn word(&mut self, name: &'static str, text: impl ToString) {
        self.words.insert(name, text.to_string());
    }

    pub fn list(&mut self, name: &'static str, items: impl IntoIterator<Item = Words>) {
        self.lists.insert(name, items.into_iter().collect());
    }

    pub fn need(&self, name: &str) -> Need {
        self.needs[name]
    }

    pub fn has(&self, name: &str) -> bool {
        self.need(name) != Need::None
    }

    pub fn expand(&self, text: &str) -> String {
        let lines: Vec<&str> = text.lines().map(str::trim).collect();
        self.block(&lines, &[])
    }

    fn block<'a>(&self, mut lines: &'a [&'a str], item: &[(&str, String)]) -> String {
        let mut out = String::new();
        while let [line, rest @ ..] = lines {
            lines = rest;
            out += &if let Some((directive, name)) =
                line.split_once(' ').filter(|_| line.starts_with('#'))
            {
                let (then, otherwise);
                (then, otherwise, lines) = split_branches(lines);
                self.directive(directive, name, [then, otherwise], item)
            } else if let Some((line, tag)) = line.rsplit_once(" @") {
                let (line, nothing): (&[&str], &[&str]) = (&[line], &[]);
                match tag.split_at(1) {
                    ("!", name) => self.directive("#if", name, [nothing, line], item),
                    ("?", name) => self.directive("#when", name, [line, nothing], item),
                    ("*", name) => self.directive("#each", name, [line, nothing], item),
                    _ => self.directive("#if", tag, [line, nothing], item),
                }
            } else {
                self.substitute(line, item) + "\n"
            };
        }
        out
    }

    fn directive(
        &self,
        directive: &str,
        name: &str,
        [then, otherwise]: [&[&str]; 2],
        item: &[(&str, String)],
    ) -> String {
        if directive == "#each" {
            return self.lists[name].iter().map(|item| self.block(then, item)).collect();
        }
        match self.need(name) {
            Need::None => self.block(otherwise, item),
            Need::Some if directive == "#when" => {
                format!("if (worley_has(o, {})) {{\n{}}}\n", constant(name), self.block(then, item))
            }
            _ => self.block(then, item),
        }
    }

    fn substitute(&self, line: &str, item: &[(&str, String)]) -> String {
        let Some((before, marked)) = line.split_once('$') else { return line.to_owned() };
        let (name, mut after) = split_word(marked);
        let own = item.iter().find(|word| word.0 == name);
        let mut text = own.map_or_else(|| self.words[name].clone(), |word| word.1.clone());
        if text.contains("{0}") {
            let arguments;
            (arguments, after) = split_arguments(after);
            text = fill(&text, &arguments);
        }
        before.to_owned() + &self.substitute(&(text + after), item)
    }
}

/// The lines up to a block's `#else`, those up to its `#end`, and the rest.
fn split_branches<'a>(lines: &'a [&'a str]) -> (&'a [&'a str], &'a [&'a str], &'a [&'a str]) {
    let (mut depth, mut middle) = (0, None);
    for (at, &line) in lines.iter().enumerate() {
        match (line, depth) {
            ("#else", 0) => middle = Some(at),
            ("#end", 0) => {
                let (then_end, otherwise) = middle.map_or((at, at), |middle| (middle, middle + 1));
                return (&lines[..then_end], &lines[otherwise..at], &lines[at + 1..]);
            }
            ("#else", _) => {}
            ("#end", _) => depth -= 1,
            _ => depth += i32::from(line.starts_with('#')),
        }
    }
    unreachable!("every block has an end")
}
