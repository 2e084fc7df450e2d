use std::{fmt, str::FromStr};

use crate::Error;

/// A number that a pattern gives at every position. Distances are in cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Value {
    /// The distance to the nearest point.
    #[default]
    F1,
    /// The distance to the second nearest point.
    F2,
    /// The distance to the third nearest point.
    F3,
    /// The distance to the fourth nearest point.
    F4,
    /// F2 − F1: zero on the borders, with lines of uneven width.
    F2MinusF1,
    /// F1 · F2.
    F1TimesF2,
    /// The true distance to the border of the nearest point's region. Euclidean only.
    Edge,
    /// `Edge` with the region's corners rounded by the pattern's smoothness. It is continuous,
    /// at most `Edge`, and so zero on every border. Euclidean only.
    Round,
    /// F1 with its creases smoothed by the pattern's smoothness.
    Smooth,
    /// The nearest point's `n`th random number in `0..1`: see [`random`](crate::random).
    Random(u32),
    /// The nearest point minus the sample, along an axis (0 is x).
    Offset(usize),
}

impl Value {
    /// The usual names that `parse` takes. It also reads `random:N` and `offset:AXIS`.
    pub const NAMES: &[&str] =
        &["f1", "f2", "f3", "f4", "f2-f1", "f1*f2", "edge", "round", "smooth", "random"];

    const NAMED: [Self; 10] = [
        Self::F1,
        Self::F2,
        Self::F3,
        Self::F4,
        Self::F2MinusF1,
        Self::F1TimesF2,
        Self::Edge,
        Self::Round,
        Self::Smooth,
        Self::Random(0),
    ];
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self, Self::NAMED.iter().position(|named| named == self)) {
            (_, Some(index)) => f.pad(Self::NAMES[index]),
            (Self::Random(n), _) => f.pad(&format!("random:{n}")),
            (Self::Offset(axis), _) => f.pad(&format!("offset:{axis}")),
            _ => unreachable!("every other value is named"),
        }
    }
}

impl FromStr for Value {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let value = match text.split_once(':') {
            Some(("random", n)) => n.parse().ok().map(Self::Random),
            Some(("offset", axis)) => axis.parse().ok().map(Self::Offset),
            _ => Self::NAMES.iter().position(|&name| name == text).map(|index| Self::NAMED[index]),
        };
        value.ok_or_else(|| Error::not_one_of("value", Self::NAMES, text))
    }
}
