//! `fn` and `use`. A call is expanded where it stands, so the program holds no functions.

use super::scope::{Frame, Function, Meaning, Value};
use super::{Checker, Result};
use crate::error::{SourceError, Span, suggest};
use crate::functions;
use crate::looks::{HELPERS, HELPERS_NAME};
use crate::syntax::{self, Argument, Keyword, Lambda, Statement, TermKind, Word};
use std::collections::HashSet;

impl Function<'_> {
    pub(super) fn usage(&self, name: &str) -> String {
        let arguments: Vec<_> = self.lambda.arguments.iter().map(|word| word.text).collect();
        format!("{name}({})", arguments.join(", "))
    }
}

impl<'a> Checker<'a> {
    /// Checks only that its names exist. Its types are those of each call's arguments.
    pub(super) fn declare(&mut self, statement: &'a Statement<'a>) -> Result<Function<'a>> {
        let Statement { name, value, comments, .. } = statement;
        let TermKind::Lambda(lambda) = &value.kind else { unreachable!("`fn` has a lambda") };
        self.count_term(&name.span)?;
        for mention in value.mentions() {
            if !mention.is_call {
                self.name(mention.name, &mention.span)?;
            } else if self.function(mention.name).is_none()
                && functions().all(|function| function.name != mention.name)
            {
                let mut error = self.unknown_function(mention.name, &mention.span);
                if mention.name == name.text {
                    error = SourceError::new(&mention.span, "a function cannot call itself")
                        .with_help("write out each step, or use `octaves` or `scatter`");
                }
                return Err(error);
            }
        }
        let function = Function { lambda, help: comments, frame: self.frame };
        self.bind(name.text, &name.span, Meaning::Function(function))?;
        Ok(function)
    }

    pub(super) fn unknown_function(&self, name: &str, span: &Span) -> SourceError {
        let mut statements = self.file().statements.iter();
        let is_written = statements.any(|s| s.keyword == Some(Keyword::Fn) && s.name.text == name);
        let help = match name {
            _ if is_written => "a function can only be called below its definition".to_owned(),
            _ if is_helper(name) => format!("add `use \"{HELPERS_NAME}\"` above"),
            "lerp" => "it is called `mix`".to_owned(),
            "frac" => "it is called `fract`".to_owned(),
            "atan2" => "write atan(y, x)".to_owned(),
            "float" | "select" | "if" => "to choose, write `condition ? a : b`".to_owned(),
            "fbm" | "perlin" => "write noise(p, count: 4, octaves: 5)".to_owned(),
            "voronoi" | "worley" => "it is called `cells`".to_owned(),
            "texture" | "tex2D" | "texture2D" => "it is called `sample`".to_owned(),
            "image" => "write `param photo = image`, and give the picture from outside".to_owned(),
            _ => {
                let own = self.functions().map(|found| found.0);
                suggest(name, own.chain(functions().map(|function| -> &str { function.name })))
            }
        };
        SourceError::new(span, format!("there is no function `{name}`")).with_help(help)
    }

    /// Each argument is computed once, before the body.
    pub(super) fn expand(
        &mut self,
        name: &Word,
        function: Function<'a>,
        arguments: &[Argument],
    ) -> Result<Value> {
        super::call::refuse_labels(arguments)?;
        let wanted = &function.lambda.arguments;
        if arguments.len() != wanted.len() {
            return Err(super::call::wrong_count(
                name,
                arguments.len(),
                &function.usage(name.text),
            ));
        }
        let mut values = Vec::new();
        for (argument, role) in arguments.iter().zip(wanted) {
            values.push(match self.unshared(&argument.value)? {
                Value::Expr(value) => Value::Expr(self.share(role.text, value)),
                other => other,
            });
        }
        self.inside(function.frame, &name.span, |checker| checker.apply(function.lambda, values)).0
    }

    /// The result of a lambda, in a scope of its own within the present one.
    pub(super) fn apply(&mut self, lambda: &Lambda, values: Vec<Value>) -> Result<Value> {
        let outer = self.frame;
        self.frame.first_own = self.entries.len();
        for (name, value) in lambda.arguments.iter().zip(values) {
            self.bind(name.text, &name.span, Meaning::Value(value))?;
        }
        for line in &lambda.lines {
            let value = self.named(line, |checker| checker.inner_name(line.name.text))?;
            self.bind(line.name.text, &line.name.span, Meaning::Value(value))?;
        }
        let result = self.unshared(&lambda.result)?;
        self.frame = outer;
        Ok(result)
    }

    /// Does something in another frame, and gives that frame as it ends. A mistake there remembers
    /// `span`, here, as what led to it.
    pub(super) fn inside<T>(
        &mut self,
        frame: Frame,
        span: &Span,
        job: impl FnOnce(&mut Self) -> Result<T>,
    ) -> (Result<T>, Frame) {
        let outer = std::mem::replace(&mut self.frame, frame);
        self.expansions += 1;
        let result = job(self).map_err(|error| {
            error.reached_from(&self.sources[frame.file].file, &self.sources[outer.file].file, span)
        });
        self.expansions -= 1;
        (result, std::mem::replace(&mut self.frame, outer))
    }

    /// `use "file"`: the functions that the file itself defines.
    pub(super) fn import(&mut self, path: &Word) -> Result<()> {
        let (file, instance) = (self.link(path.text), self.frame.instance);
        let (is_helpers, terms) = (self.sources[file].is_helpers(), self.terms);
        if !self.instance().used.contains_key(&file) {
            let frame = Frame { file, instance, ..Frame::default() };
            // The library will grow, which must not take a stored recipe past the limit.
            self.terms = if is_helpers { 0 } else { terms };
            let functions = self.inside(frame, &path.span, Self::library).0?;
            self.instances[instance].used.insert(file, functions);
            self.terms = if is_helpers { terms } else { self.terms };
        }
        let functions = self.instance().used[&file].clone();
        if functions.is_empty() {
            return Err(SourceError::new(&path.span, format!("{} has no functions", path.text))
                .with_help(format!("for its outputs, write look(\"{}\", p)", path.text)));
        }
        for (name, function) in functions {
            if !is_helpers {
                self.count_term(&path.span)?;
            }
            let is_other = |known: Function| !std::ptr::eq(known.lambda, function.lambda);
            if self.function(name).is_none_or(|known| is_other(known) && !is_helpers) {
                self.bind(name, &path.span, Meaning::Function(function))?;
            }
        }
        Ok(())
    }

    /// Checks the present file's functions, and only those other statements that they read.
    fn library(&mut self) -> Result<Vec<(&'a str, Function<'a>)>> {
        let (mut read, mut needed) = (HashSet::new(), Vec::new());
        for statement in self.file().statements.iter().rev() {
            let is_needed = match statement.keyword {
                Some(Keyword::Fn | Keyword::Use) => true,
                Some(Keyword::Set) => false,
                _ => read.contains(statement.name.text),
            };
            if is_needed {
                let terms = statement.range.iter().flatten().chain([&statement.value]);
                let values = terms.flat_map(|term| term.mentions()).filter(|m| !m.is_call);
                read.extend(values.map(|mention| mention.name));
                needed.push(statement);
            }
        }
        let mut functions = Vec::new();
        for statement in needed.into_iter().rev() {
            match statement.keyword {
                Some(Keyword::Fn) => {
                    functions.push((statement.name.text, self.declare(statement)?))
                }
                Some(Keyword::Param) => {
                    let kind = self.param_kind(statement)?;
                    let value = self.default_of(statement, kind)?;
                    self.bind_outermost(&statement.name, value)?;
                }
                _ => drop(self.included(statement)?),
            }
        }
        Ok(functions)
    }
}

fn is_helper(name: &str) -> bool {
    syntax::parse(HELPERS).is_ok_and(|library| {
        library.statements.iter().any(|s| s.keyword == Some(Keyword::Fn) && s.name.text == name)
    })
}
