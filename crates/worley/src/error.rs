use std::fmt;

use crate::pattern::Metric;
use crate::values::Value;

/// Why a pattern can't be built, or a request can't be met.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// An option or argument is out of range, or its text can't be read.
    Option {
        /// Its name, as in [`Settings::OPTIONS`](crate::Settings::OPTIONS).
        name: &'static str,
        /// What is wrong with it.
        problem: String,
    },
    /// No option has this name.
    UnknownOption(String),
    /// `edge` or `round` was asked of a pattern with another metric.
    NeedsEuclidean(Value, Metric),
    /// A buffer does not hold one item for each sample.
    Length {
        /// How many samples there are.
        samples: usize,
        /// How many items the buffer holds.
        buffer: usize,
    },
    /// Samples have this many coordinates, and not 2, 3 or 4.
    Dimensions(usize),
    /// An output names an axis or channel that the samples lack.
    Axis {
        /// The axis asked for, from 0.
        axis: usize,
        /// How many the samples have.
        dimensions: usize,
    },
}

impl Error {
    pub(crate) fn option(name: &'static str, problem: impl Into<String>) -> Self {
        Self::Option { name, problem: problem.into() }
    }

    pub(crate) fn not_one_of(name: &'static str, choices: &[&str], text: &str) -> Self {
        Self::option(name, format!("must be one of {}, not {text:?}", choices.join(", ")))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Option { name, problem } => write!(f, "{name}: {problem}"),
            Self::UnknownOption(name) => write!(f, "there is no option {name:?}"),
            Self::NeedsEuclidean(value, metric) => {
                write!(f, "value {value} needs the euclidean metric, not {metric}")
            }
            Self::Length { samples, buffer } => {
                write!(f, "a buffer holds {buffer} items, but there are {samples} samples")
            }
            Self::Dimensions(count) => write!(f, "samples need 2, 3 or 4 coordinates, not {count}"),
            Self::Axis { axis, dimensions } => {
                write!(f, "{dimensions}D samples have no axis {axis} (x is axis 0)")
            }
        }
    }
}

impl std::error::Error for Error {}

/// Panics with the error's own message.
#[track_caller]
pub(crate) fn or_panic<T>(result: Result<T, Error>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}
