//! The options of a bake, made from the baker's own description of them.

use std::marker::PhantomData;

use clap::{Arg, ArgMatches, Command};
use worley_bake::{Error, OptionInfo, OptionKind, Options};

use super::{Suggest, output_name};

/// The name and text of each option of a `T` that was given.
pub struct BakeArgs<T>(Vec<(&'static str, String)>, PhantomData<T>);

impl<T: Options> BakeArgs<T> {
    /// Refuses what no recipe could make right, so that `--watch` doesn't wait in vain.
    pub fn check(&self) -> Result<(), Error> {
        T::OPTIONS
            .iter()
            .try_for_each(|option| self.get(option.name).map_or(Ok(()), |text| option.check(text)))
    }

    pub fn apply(&self, mut defaults: T) -> Result<T, Error> {
        self.0.iter().try_for_each(|(name, text)| defaults.set(name, text))?;
        Ok(defaults)
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|given| given.0 == name).map(|given| given.1.as_str())
    }
}

fn arg<T>(option: &OptionInfo<T>) -> Arg {
    let help = format!("{} [default: {}]", option.summary(), option.default);
    let arg = Arg::new(option.name).long(option.name).help(help);
    match option.kind {
        OptionKind::Size => arg.value_name("W[xH[xD]]"),
        OptionKind::Output => arg.value_name("NAME").value_parser(output_name),
        OptionKind::Choice(names) => arg.value_name("NAME").value_parser(Suggest(names.into())),
        OptionKind::Number(..) => arg.value_name("X"),
        // A contact sheet has no use for one seed.
        OptionKind::Pair { separator, min, .. } => arg
            .value_name(format!("N{separator}N"))
            .allow_hyphen_values(min < 0)
            .conflicts_with_all((option.name == "seeds").then_some("seed")),
        _ => arg.value_name("N"),
    }
}

impl<T: Options> clap::Args for BakeArgs<T> {
    fn augment_args(command: Command) -> Command {
        command.args(T::OPTIONS.iter().map(arg))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<T: Options> clap::FromArgMatches for BakeArgs<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |option: &OptionInfo<T>| {
            Some((option.name, matches.get_one::<String>(option.name)?.clone()))
        };
        Ok(Self(T::OPTIONS.iter().filter_map(given).collect(), PhantomData))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|options| *self = options)
    }
}
