//! A recipe's parameters: what each accepts, and the values given to them.

use crate::{Color, Error};
use std::fmt;

/// A value that the recipe leaves adjustable.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Param {
    /// Its name in the recipe.
    pub name: String,
    /// The comment on its line, or else the one above it.
    pub help: String,
    /// Its type, default and range.
    pub kind: ParamKind,
}

/// What a parameter accepts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ParamKind {
    /// A number in a range.
    Number {
        /// The value in the recipe.
        default: f32,
        /// The least value.
        min: f32,
        /// The greatest value.
        max: f32,
        /// Whether a slider should move in steps of 1. Fractions are accepted all the same.
        whole: bool,
    },
    /// Any colour.
    Color {
        /// The value in the recipe.
        default: Color,
    },
    /// An [`Image`](crate::Image), given by [`Recipe::set_image`](crate::Recipe::set_image).
    Image {
        /// Whether a file's numbers are to be taken as they are, and not as sRGB colours.
        data: bool,
    },
}

/// The value of a parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ParamValue {
    /// For [`ParamKind::Number`].
    Number(f32),
    /// For [`ParamKind::Color`].
    Color(Color),
    /// For [`ParamKind::Image`]. The picture itself is [`Recipe::image`](crate::Recipe::image).
    Image,
}

impl Param {
    /// The value in the recipe.
    pub fn default_value(&self) -> ParamValue {
        match self.kind {
            ParamKind::Number { default, .. } => default.into(),
            ParamKind::Color { default } => default.into(),
            ParamKind::Image { .. } => ParamValue::Image,
        }
    }

    pub(crate) fn parse(&self, text: &str) -> Result<ParamValue, Error> {
        let value = match self.kind {
            ParamKind::Number { .. } => text.trim().parse().ok().map(ParamValue::Number),
            ParamKind::Color { .. } => text.trim().parse().ok().map(ParamValue::Color),
            ParamKind::Image { .. } => None,
        };
        value.ok_or_else(|| self.refuse(format_args!("`{}`", text.escape_debug())))
    }

    pub(crate) fn check(&self, value: ParamValue) -> Result<ParamValue, Error> {
        match (self.kind, value) {
            (ParamKind::Number { min, max, .. }, ParamValue::Number(number))
                if (min..=max).contains(&number) =>
            {
                Ok(value)
            }
            (ParamKind::Color { .. }, ParamValue::Color(_))
            | (ParamKind::Image { .. }, ParamValue::Image) => Ok(value),
            _ => Err(self.refuse(value)),
        }
    }

    fn refuse(&self, given: impl fmt::Display) -> Error {
        let problem = match self.kind {
            ParamKind::Number { min, max, .. } => {
                format!("must be a number from {min} to {max}, not {given}")
            }
            ParamKind::Color { default } => format!("must be a colour like {default}, not {given}"),
            ParamKind::Image { .. } => format!("must be an image, not {given}"),
        };
        Error::Value { name: self.name.clone(), problem }
    }
}

impl From<f32> for ParamValue {
    fn from(number: f32) -> Self {
        Self::Number(number)
    }
}

impl From<Color> for ParamValue {
    fn from(color: Color) -> Self {
        Self::Color(color)
    }
}

impl fmt::Display for ParamValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Color(color) => color.fmt(f),
            Self::Image => f.write_str("an image"),
        }
    }
}
