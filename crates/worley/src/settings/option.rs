//! Descriptions of options, which every interface reads.

use crate::error::Error;

/// One option, described for a user interface. Its default is `Settings::default().get(name)`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OptionInfo {
    /// Its name, in kebab case.
    pub name: &'static str,
    /// What it does, in one line.
    pub help: &'static str,
    /// What it takes.
    pub kind: OptionKind,
}

/// What an option takes. Ranges include both ends.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "`min` and `max` explain themselves")]
#[non_exhaustive]
pub enum OptionKind {
    /// A whole number.
    Whole { min: u32, max: u32 },
    /// Any number.
    Number { min: f32, max: f32 },
    /// One of these names.
    Choice(&'static [&'static str]),
}

impl OptionInfo {
    pub(super) fn check(&self, number: f64) -> Result<(), Error> {
        let problem = match self.kind {
            OptionKind::Whole { min, max } => {
                if (min.into()..=max.into()).contains(&number) && number == f64::from(number as u32)
                {
                    return Ok(());
                }
                format!("must be a whole number from {min} to {max}, not {number}")
            }
            OptionKind::Number { min, max } => {
                if (min..=max).contains(&(number as f32)) {
                    return Ok(());
                }
                format!("must be from {min} to {max}, not {}", number as f32)
            }
            OptionKind::Choice(names) => {
                return Err(Error::not_one_of(self.name, names, &number.to_string()));
            }
        };
        Err(Error::option(self.name, problem))
    }
}

pub(super) const fn whole(
    name: &'static str,
    min: u32,
    max: u32,
    help: &'static str,
) -> OptionInfo {
    OptionInfo { name, help, kind: OptionKind::Whole { min, max } }
}

pub(super) const fn number(
    name: &'static str,
    min: f32,
    max: f32,
    help: &'static str,
) -> OptionInfo {
    OptionInfo { name, help, kind: OptionKind::Number { min, max } }
}

pub(super) const fn choice(
    name: &'static str,
    of: &'static [&'static str],
    help: &'static str,
) -> OptionInfo {
    OptionInfo { name, help, kind: OptionKind::Choice(of) }
}
