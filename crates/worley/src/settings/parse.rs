//! Layouts, metrics, values and ids from their names.

use std::{fmt, str::FromStr};

use crate::error::Error;
use crate::pattern::{Layout, Metric};
use crate::values::{Identity, Value};

impl FromStr for Layout {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text {
            "grid" => Ok(Self::Grid),
            "hex" => Ok(Self::Hex),
            "poisson" => Ok(Self::Poisson),
            "spaced" => Ok(Self::Spaced),
            _ => Err(Error::not_one_of("layout", Self::NAMES, text)),
        }
    }
}

impl Metric {
    /// The plainest name for this metric.
    pub(crate) fn validated(self) -> Result<Self, Error> {
        match self {
            Self::Minkowski(1.0) => Ok(Self::Manhattan),
            Self::Minkowski(2.0) => Ok(Self::Euclidean),
            Self::Minkowski(p) if !(p >= 1.0 && p.is_finite()) => Err(Self::bad_exponent(p)),
            metric => Ok(metric),
        }
    }

    fn bad_exponent(p: impl fmt::Debug) -> Error {
        Error::option("metric", format!("minkowski:P needs a finite P of 1 or more, not {p:?}"))
    }
}

impl FromStr for Metric {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match (text, text.strip_prefix("minkowski:")) {
            ("euclidean", _) => Ok(Self::Euclidean),
            ("manhattan", _) => Ok(Self::Manhattan),
            ("chebyshev", _) => Ok(Self::Chebyshev),
            (_, Some(p)) => {
                let metric = Self::Minkowski(p.trim().parse().map_err(|_| Self::bad_exponent(p))?);
                metric.validated().and(Ok(metric))
            }
            _ => Err(Error::not_one_of("metric", Self::NAMES, text)),
        }
    }
}

impl FromStr for Value {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let find = |names: &[&str], text: &str| names.iter().position(|&name| name == text);
        let axis = |axis: &str| find(&["x", "y", "z", "w"], axis).or(axis.parse().ok());
        let value = match text.split_once(':') {
            Some(("random", n)) => n.parse().ok().map(Self::Random),
            Some(("offset", name)) => axis(name).map(Self::Offset),
            Some(("second-offset", name)) => axis(name).map(Self::SecondOffset),
            Some(("neighbor-offset", name)) => axis(name).map(Self::NeighborOffset),
            _ => find(Self::NAMES, text).map(|index| Self::NAMED[index]),
        };
        let choices = || [Self::NAMES, Self::FORMS].concat();
        value.ok_or_else(|| Error::not_one_of("value", &choices(), text))
    }
}

impl FromStr for Identity {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let index = Self::NAMES.iter().position(|&name| name == text);
        index
            .map(|index| Self::NAMED[index])
            .ok_or_else(|| Error::not_one_of("value", Self::NAMES, text))
    }
}
