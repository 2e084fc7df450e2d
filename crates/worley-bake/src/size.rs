use std::{fmt, ops::Deref, str::FromStr};

use crate::Error;

/// Samples along each of two to four axes, x first, within the limits of what can be baked.
#[derive(Clone, Debug, Eq)]
pub struct Size {
    sides: Vec<usize>,
    is_width_alone: bool,
}

impl Size {
    /// The most samples along one axis.
    pub const MAX_SIDE: usize = 65_536;
    /// The most samples in all, frames included.
    pub const MAX_SAMPLES: u64 = 1 << 32;

    /// Checks `sides` against the limits. One number is a square, or the width of an equirect picture.
    pub fn new(sides: &[usize]) -> Result<Self, Error> {
        let refuse = |problem| Err(Error::option("size", problem));
        let size = match sides {
            &[side] => Self { sides: vec![side; 2], is_width_alone: true },
            _ if (2..=4).contains(&sides.len()) => {
                Self { sides: sides.into(), is_width_alone: false }
            }
            _ => return refuse(format!("must have 1 to 4 numbers, not {}", sides.len())),
        };
        if let Some(side) = sides.iter().find(|side| !(1..=Self::MAX_SIDE).contains(side)) {
            return refuse(format!("each side must be from 1 to {}, not {side}", Self::MAX_SIDE));
        }
        if size.samples() > Self::MAX_SAMPLES {
            return refuse(format!("{size} is over the limit of {} samples", Self::MAX_SAMPLES));
        }
        Ok(size)
    }

    /// Whether it was given as one number, which leaves the height to the projection.
    pub(crate) fn is_width_alone(&self) -> bool {
        self.is_width_alone
    }

    /// The product of the sides.
    pub fn samples(&self) -> u64 {
        self.iter().fold(1, |product: u64, &side| product.saturating_mul(side as u64))
    }
}

impl PartialEq for Size {
    fn eq(&self, other: &Self) -> bool {
        self.sides == other.sides
    }
}

/// 1024².
impl Default for Size {
    fn default() -> Self {
        Self { sides: vec![1024; 2], is_width_alone: true }
    }
}

impl Deref for Size {
    type Target = [usize];

    fn deref(&self) -> &[usize] {
        &self.sides
    }
}

/// Reads `1024`, `1024x512` and so on.
impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let sides: Result<Vec<usize>, _> =
            text.split(['x', 'X', '×']).map(|side| side.trim().parse()).collect();
        let expected = format!(
            "must be whole numbers from 1 to {}, like 1024 or 1024x512, not `{text}`",
            Self::MAX_SIDE
        );
        Self::new(&sides.map_err(|_| Error::option("size", expected))?)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&crossed(self))
    }
}

/// `[8, 4]` as `8x4`.
pub(crate) fn crossed(numbers: &[impl ToString]) -> String {
    numbers.iter().map(ToString::to_string).collect::<Vec<_>>().join("x")
}
