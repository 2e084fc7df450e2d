//! The `name: value` arguments of a call, and which of them each function takes.

use super::Result;
use crate::error::{SourceError, suggest};
use crate::syntax::{Argument, Term, TermKind, Word};
use crate::vocabulary::OPTIONS;
use worley::{OptionInfo, OptionKind, Settings};

/// Those of the engine's options that a function takes.
pub(crate) fn engine_options(function: &str) -> impl Iterator<Item = &'static OptionInfo> {
    Settings::OPTIONS.iter().filter(move |option| match function {
        "cells" => true,
        "noise" | "warp" => ["seed", "octaves", "lacunarity", "gain"].contains(&option.name),
        "scatter" => ["seed", "layout", "points", "jitter", "phase"].contains(&option.name),
        _ => false,
    })
}

/// Whether an option takes a word such as `hex`, and not an expression.
pub(crate) fn is_choice(function: &str, option: &str) -> bool {
    let mut choices = engine_options(function).filter(|o| matches!(o.kind, OptionKind::Choice(_)));
    matches!((function, option), ("sample" | "sample_alpha", "edge"))
        || choices.any(|choice| spelled(choice.name) == option)
}

/// An engine option's name in a recipe.
pub(super) fn spelled(name: &str) -> String {
    name.replace('-', "_")
}

/// The options given to one call.
pub(super) struct Options<'a>(Vec<(&'a str, &'a Term<'a>)>);

impl<'a> Options<'a> {
    pub fn new(function: &str, arguments: &'a [Argument]) -> Result<Self> {
        Self::with(function, function, Vec::new(), arguments)
    }

    /// Takes the names in `known` too. Messages call the function `title`.
    pub fn with(
        function: &str,
        title: &str,
        mut known: Vec<String>,
        arguments: &'a [Argument],
    ) -> Result<Self> {
        let own = OPTIONS.iter().filter(|option| option.0 == function);
        let own = own.filter_map(|option| option.1.split(':').next());
        known.extend(own.chain(engine_options(function).map(|option| option.name)).map(spelled));
        let mut options = Self(Vec::new());
        for Argument { label, value } in arguments {
            let Some(Term { kind: TermKind::Name(name), span, .. }) = label else {
                let help = format!("after the position, write options like `{}: …`", known[0]);
                return Err(
                    SourceError::new(&value.span, "this option needs its name").with_help(help)
                );
            };
            if !known.iter().any(|known| known == name) {
                return Err(SourceError::new(span, format!("`{title}` has no option `{name}`"))
                    .with_help(suggest(name, known.iter().map(String::as_str))));
            }
            if options.get(name).is_some() {
                return Err(SourceError::new(span, format!("`{name}` is given twice")));
            }
            options.0.push((name, value));
        }
        Ok(options)
    }

    pub fn get(&self, name: &str) -> Option<&'a Term<'a>> {
        self.0.iter().find(|option| option.0 == name).map(|option| option.1)
    }

    pub fn require(&self, function: &Word, name: &str, example: &str) -> Result<&'a Term<'a>> {
        self.get(name).ok_or_else(|| {
            SourceError::new(&function.span, format!("`{}` needs `{name}`", function.text))
                .with_help(format!("add `{name}: {example}`"))
        })
    }
}
