//! The ids that a pattern gives at a position.

use std::fmt;

use super::output::Output;

/// Which id to find. All are hashes that repeat with the period, and come from the first octave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Identity {
    /// See [`Output::Id`].
    #[default]
    Nearest,
    /// See [`Output::Neighbor`].
    Neighbor,
    /// See [`Output::Crack`].
    Crack,
    /// See [`Output::Second`].
    Second,
}

impl Identity {
    /// The names that `parse` takes.
    pub const NAMES: &[&str] = &["id", "neighbor", "crack", "second"];

    /// The identities with those names.
    pub(crate) const NAMED: &[Self] = &[Self::Nearest, Self::Neighbor, Self::Crack, Self::Second];

    /// The output that writes this id to a buffer.
    pub fn output(self, out: &mut [u32]) -> Output<'_> {
        match self {
            Self::Nearest => Output::Id(out),
            Self::Neighbor => Output::Neighbor(out),
            Self::Crack => Output::Crack(out),
            Self::Second => Output::Second(out),
        }
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize])
    }
}
