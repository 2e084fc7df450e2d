//! The options of a pattern, made from the engine's own description of them.

use clap::{Arg, ArgMatches, Command};
use worley::{OptionInfo, OptionKind, Settings};
use worley_bake::Error;

use super::Suggest;

/// The options that decide where the points lie, and their weights.
const PLACEMENT: [&str; 6] = ["seed", "layout", "points", "jitter", "variety", "phase"];

/// Every option of [`Settings`].
pub type PatternArgs = Options<true>;
/// Only those that place the points.
pub type PlacementArgs = Options<false>;

/// The name and text of each option that has a value.
pub struct Options<const ALL: bool>(Vec<(&'static str, String)>);

impl<const ALL: bool> Options<ALL> {
    pub fn settings(&self) -> Result<Settings, Error> {
        let mut settings = Settings::default();
        for (name, text) in &self.0 {
            settings.set(name, text)?;
        }
        Ok(settings)
    }

    fn offered() -> impl Iterator<Item = &'static OptionInfo> {
        Settings::OPTIONS.iter().filter(|option| ALL || PLACEMENT.contains(&option.name))
    }
}

fn arg(option: &OptionInfo) -> Arg {
    let arg = Arg::new(option.name).long(option.name).help_heading("Pattern");
    let arg = arg.default_values(Settings::default().get(option.name));
    let help = option.help;
    match option.kind {
        OptionKind::Whole { min, max } => {
            arg.value_name("N").help(format!("{help} ({min} to {max})"))
        }
        OptionKind::Number { min, max } => {
            arg.value_name("X").help(format!("{help} ({min} to {max})"))
        }
        OptionKind::Choice(names) => {
            arg.value_name("NAME").help(help).value_parser(Suggest(names.into()))
        }
        _ => arg.help(help),
    }
}

impl<const ALL: bool> clap::Args for Options<ALL> {
    fn augment_args(command: Command) -> Command {
        command.args(Self::offered().map(arg))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const ALL: bool> clap::FromArgMatches for Options<ALL> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |option: &OptionInfo| {
            Some((option.name, matches.get_one::<String>(option.name)?.clone()))
        };
        Ok(Self(Self::offered().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|options| *self = options)
    }
}
