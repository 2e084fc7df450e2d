//! The table of values.

use std::fmt;

use super::formula::Formula;
use super::identity::Identity;

/// A number that a pattern gives at every position. Distances are in cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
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
    /// The second nearest point minus the sample, along an axis.
    SecondOffset(usize),
    /// The point across the nearest border minus the sample, along an axis. Euclidean only.
    NeighborOffset(usize),
    /// About how wide the nearest point's cell is, judging by its weight and the density there. It
    /// is the same throughout the cell, and comes from the first octave.
    Size,
}

/// What a value is made from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Definition {
    /// The distances to the nearest points, in order.
    Points(Formula),
    /// The distances to the nearest point's nearest borders, in order.
    Borders(Formula),
    /// The nearest point's id.
    Random(u32),
    /// A point's offset along an axis.
    Offset(Identity, usize),
    /// The nearest point's weight and spacing.
    Size,
}

/// Makes the lists and the `match` that go with the table below.
macro_rules! values {
    ($($value:ident = $name:literal: $source:ident($formula:ident),)*) => {
        impl Value {
            /// The usual names that `parse` takes. It also reads the [`FORMS`](Self::FORMS).
            pub const NAMES: &[&str] = &[$($name,)* "random", "size"];

            /// The values with those names.
            pub(crate) const NAMED: &[Self] = &[$(Self::$value,)* Self::Random(0), Self::Size];

            #[inline(always)]
            pub(crate) fn definition(&self) -> Definition {
                match *self {
                    $(Self::$value => Definition::$source(Formula::$formula),)*
                    Self::Random(n) => Definition::Random(n),
                    Self::Offset(axis) => Definition::Offset(Identity::Nearest, axis),
                    Self::SecondOffset(axis) => Definition::Offset(Identity::Second, axis),
                    Self::NeighborOffset(axis) => Definition::Offset(Identity::Neighbor, axis),
                    Self::Size => Definition::Size,
                }
            }
        }
    };
}

values! {
    F1 = "f1": Points(First),
    F2 = "f2": Points(Second),
    F3 = "f3": Points(Third),
    F4 = "f4": Points(Fourth),
    F2MinusF1 = "f2-f1": Points(Difference),
    F1TimesF2 = "f1*f2": Points(Product),
    Edge = "edge": Borders(First),
    Round = "round": Borders(Blend),
    Smooth = "smooth": Points(Blend),
}

impl Value {
    /// How the values that take a number or an axis are written. An axis may be a number too.
    /// `second-offset` and `neighbor-offset` take one as `offset` does.
    pub const FORMS: &[&str] = &["random:N", "offset:x", "offset:y", "offset:z", "offset:w"];

    /// The value that is this formula of the nearest points' distances.
    pub(crate) fn of_points(formula: Formula) -> Self {
        let is_it = |value: &&Self| value.definition() == Definition::Points(formula);
        *Self::NAMED.iter().find(is_it).expect("the formula came from the table")
    }
}

impl Definition {
    /// Whether it has a slope, and is not the same throughout a cell.
    pub fn has_slope(self) -> bool {
        !matches!(self, Self::Random(_) | Self::Size)
    }

    /// Whether every octave adds to the value, or the first alone gives it.
    #[inline(always)]
    pub fn sums_octaves(self) -> bool {
        !matches!(self, Self::Offset(..) | Self::Size)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self, Self::NAMED.iter().position(|named| named == self)) {
            (_, Some(index)) => f.pad(Self::NAMES[index]),
            (Self::Random(n), _) => f.pad(&format!("random:{n}")),
            (Self::Offset(axis), _) => f.pad(&format!("offset:{axis}")),
            (Self::SecondOffset(axis), _) => f.pad(&format!("second-offset:{axis}")),
            (Self::NeighborOffset(axis), _) => f.pad(&format!("neighbor-offset:{axis}")),
            _ => unreachable!("every other value is named"),
        }
    }
}
