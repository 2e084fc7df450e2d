//! The baker's options, to and from JSON.

use serde_json::{Map, Value, json};
use worley_bake::{Error, OptionInfo, OptionKind, Options};

use crate::{Result, refuse};

/// The options of a call that have yet to be read.
#[derive(serde::Deserialize)]
#[serde(transparent)]
pub struct Given(Map<String, Value>);

impl Given {
    /// `defaults`, with those of its options that were given.
    pub fn apply<T: Options>(&mut self, mut defaults: T) -> Result<T> {
        for option in T::OPTIONS {
            let name = keyword(option);
            let text = match (self.0.remove(name), option.kind) {
                (None | Some(Value::Null), _) => continue,
                (Some(Value::String(text)), OptionKind::Choice(_) | OptionKind::Output) => text,
                (Some(Value::Array(sides)), OptionKind::Size) => {
                    sides.iter().map(Value::to_string).collect::<Vec<_>>().join("x")
                }
                (Some(Value::Array(pair)), OptionKind::Pair { separator, .. }) => {
                    pair.iter().map(Value::to_string).collect::<Vec<_>>().join(separator)
                }
                (Some(other), OptionKind::Pair { .. }) => {
                    return refuse(format!(
                        "{name}: must be two whole numbers, as in [2, 4], not {other}"
                    ));
                }
                (Some(Value::Number(number)), _) => number.to_string(),
                (Some(other), kind) => {
                    return refuse(format!("{name}: must be {kind}, not {other}"));
                }
            };
            defaults.set(option.name, &text).map_err(|error| match error {
                Error::Option { problem, .. } => Error::option(name, problem),
                other => other,
            })?;
        }
        Ok(defaults)
    }

    /// Refuses any option that nothing has read.
    pub fn finish(self) -> Result<()> {
        self.0.into_iter().next().map_or(Ok(()), |(name, _)| Err(Error::UnknownOption(name).into()))
    }
}

/// Each option's name, help and TypeScript type, from which `build.mjs` writes their declarations.
pub fn describe<T: Options>() -> impl Iterator<Item = Value> {
    T::OPTIONS.iter().map(|option| {
        let union = |values: Vec<String>| values.join(" | ");
        let typescript = match option.kind {
            OptionKind::Among(numbers) => union(numbers.iter().map(u32::to_string).collect()),
            OptionKind::Choice(names) => union(names.iter().map(|name| format!("{name:?}")).collect()),
            OptionKind::Size => "number | readonly number[]".into(),
            OptionKind::Output => "string".into(),
            OptionKind::Pair { .. } => "readonly [number, number]".into(),
            _ => "number".into(),
        };
        json!({ "name": keyword(option), "help": option.summary(), "default": option.default, "type": typescript })
    })
}

/// `for` is a reserved word.
fn keyword<T>(option: &OptionInfo<T>) -> &'static str {
    if option.name == "for" { "target" } else { option.name }
}
