use std::{fmt, str::FromStr};

use worley::{Identity, Output, Value};

use crate::Error;

const AXES: [&str; 4] = ["x", "y", "z", "w"];

/// What to bake of a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quantity {
    /// A distance or another number.
    Value(Value),
    /// How fast a distance grows along an axis (0 is x), per cell.
    Slope(Value, usize),
    /// The nearest point's id.
    Id,
    /// The id of the cell across the nearest border.
    Neighbor,
    /// An id for that border, which is the same from both sides.
    Crack,
    /// The second nearest point's id.
    Second,
}

impl Quantity {
    /// The names of the axes that [`with_slope`](Self::with_slope) takes.
    pub const AXES: [&str; 4] = AXES;

    /// The usual names that `parse` takes.
    pub fn names() -> Vec<&'static str> {
        [Value::NAMES, Identity::NAMES].concat()
    }

    /// Its slope along the axis that `axis` names or numbers: the option `slope` of every interface.
    pub fn with_slope(self, axis: &str) -> Result<Self, Error> {
        let is_named = |(number, name): (usize, &&str)| {
            name.eq_ignore_ascii_case(axis) || axis.parse() == Ok(number)
        };
        let refuse = |problem| Err(Error::option("slope", problem));
        match (self, AXES.iter().enumerate().position(is_named)) {
            (Self::Value(value), Some(axis)) => Ok(Self::Slope(value, axis)),
            (_, None) => refuse(format!("must be one of {}, not {axis:?}", AXES.join(", "))),
            (Self::Slope(..), _) => refuse("a slope has no slope of its own".into()),
            _ => refuse("ids and labels have none".into()),
        }
    }

    /// Which id it is, unless it is a number.
    pub fn identity(self) -> Option<Identity> {
        match self {
            Self::Value(_) | Self::Slope(..) => None,
            Self::Id => Some(Identity::Nearest),
            Self::Neighbor => Some(Identity::Neighbor),
            Self::Crack => Some(Identity::Crack),
            Self::Second => Some(Identity::Second),
        }
    }

    /// The output that writes it to `floats` if it is a number, or else to `ids`.
    pub fn output<'a>(self, floats: &'a mut [f32], ids: &'a mut [u32]) -> Output<'a> {
        match self {
            Self::Value(value) => Output::Value(value, floats),
            Self::Slope(value, axis) => Output::Slope(value, axis, floats),
            _ => self.identity().expect("the others are ids").output(ids),
        }
    }
}

impl FromStr for Quantity {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let identity = text.parse::<Identity>().ok();
        let ids = [Self::Id, Self::Neighbor, Self::Crack, Self::Second];
        let id = ids.into_iter().find(|id| id.identity() == identity);
        let quantity = id.or_else(|| text.parse().ok().map(Self::Value));
        quantity.ok_or_else(|| Error::not_a_value(&Self::names(), text))
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Value(value) => value.fmt(f),
            Self::Slope(value, axis) => {
                f.pad(&format!("{value} slope {}", AXES.get(axis).unwrap_or(&"?")))
            }
            _ => self.identity().expect("the others are ids").fmt(f),
        }
    }
}
