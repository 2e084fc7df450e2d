//! Groups of options that several commands share.

mod area;
mod bake;
pub mod density;
mod machine;
mod output;
mod pattern;
mod recipe;

pub use area::AreaArgs;
pub use bake::BakeArgs;
pub use density::DensityArgs;
pub use machine::MachineArgs;
pub use output::OutputArgs;
pub use pattern::{PatternArgs, PlacementArgs};
pub use recipe::RecipeArgs;

use std::str::FromStr;

use clap::builder::{PossibleValue, TypedValueParser};
use worley_bake::Error;

/// Reads the numbers of the option `name`, which `separators` divide.
pub fn numbers<T: FromStr>(
    name: &'static str,
    text: &str,
    separators: &[char],
) -> Result<Vec<T>, Error> {
    let numbers: Result<_, _> = text.split(separators).map(|part| part.trim().parse()).collect();
    let problem = format!("must be numbers with `{}` between them, not {text:?}", separators[0]);
    numbers.map_err(|_| Error::option(name, problem))
}

/// Reads the option `name`, which takes `N` numbers with commas between them, as its `form` shows.
pub fn exactly<T: FromStr, const N: usize>(
    name: &'static str,
    text: &str,
    form: &str,
) -> Result<[T; N], Error> {
    let numbers = numbers(name, text, &[','])?.try_into();
    numbers.map_err(|_| Error::option(name, format!("must be {form}, not {text:?}")))
}

/// Reads `--output`, which in many other programs names the file to write.
pub fn output_name(text: &str) -> Result<String, String> {
    if text.contains(['.', '/', '\\']) {
        return Err(format!(
            "this picks one of the recipe's outputs. To name the file, use -o {text}"
        ));
    }
    Ok(text.into())
}

/// Takes any text, and offers these names in the help and to the shell's completion.
#[derive(Clone)]
pub struct Suggest(pub Vec<&'static str>);

impl TypedValueParser for Suggest {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<String, clap::Error> {
        clap::builder::StringValueParser::new().parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(PossibleValue::new)))
    }
}
