//! Rust's errors as Python's exceptions, each naming the argument as Python spells it.

use std::fmt::Display;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

/// An exception. Unlike `PyErr`, it can be made from our crates' errors with `?`.
pub struct Error(PyErr);

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// `ValueError("name: problem")`.
    pub fn value(name: &str, problem: impl Display) -> Self {
        Self(PyValueError::new_err(format!("{name}: {problem}")))
    }

    /// A `ValueError` for an option that the command line calls `name`.
    fn option(name: &str, problem: &str) -> Self {
        match name {
            "size" => Self::value("shape", in_numpy_order(problem)),
            "cells" => Self::value(name, in_numpy_order(problem)),
            _ => Self::value(&crate::options::keyword(name), problem),
        }
    }

    /// `TypeError("name: must be expected, not given")`.
    pub fn wrong_type(name: &str, expected: &str, given: &Bound<PyAny>) -> Self {
        let brief = || given.py().import("reprlib")?.call_method1("repr", (given,));
        Self(brief().map_or_else(
            |error| error,
            |given| PyTypeError::new_err(format!("{name}: must be {expected}, not {given}")),
        ))
    }
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        error.0
    }
}

impl From<PyErr> for Error {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<worley_bake::Error> for Error {
    fn from(error: worley_bake::Error) -> Self {
        match error {
            worley_bake::Error::Option { name, problem } => Self::option(name, &problem),
            other => Self(PyValueError::new_err(other.to_string())),
        }
    }
}

impl From<worley_geometry::Error> for Error {
    fn from(error: worley_geometry::Error) -> Self {
        match error {
            worley_geometry::Error::Option { name, problem } => Self::option(name, &problem),
            other => Self(PyValueError::new_err(other.to_string())),
        }
    }
}

impl From<worley::Error> for Error {
    fn from(error: worley::Error) -> Self {
        match error {
            worley::Error::Axis { .. } => Self::value("value", error),
            other => worley_bake::Error::from(other).into(),
        }
    }
}

impl From<worley_recipe::Error> for Error {
    fn from(error: worley_recipe::Error) -> Self {
        match error {
            worley_recipe::Error::Engine(error) => error.into(),
            other => Self(PyValueError::new_err(other.to_string())),
        }
    }
}

/// Rewrites each `8x4` of a message as `(4, 8)`, so that its advice can be typed as it stands.
fn in_numpy_order(message: &str) -> String {
    let rewrite = |word: &str| {
        let crossed = word.trim_end_matches([':', ',']);
        let numbers: Vec<&str> = crossed.rsplit('x').collect();
        if numbers.len() > 1 && numbers.iter().all(|number| number.parse::<f64>().is_ok()) {
            format!("({}){}", numbers.join(", "), &word[crossed.len()..])
        } else {
            word.to_owned()
        }
    };
    message.split(' ').map(rewrite).collect::<Vec<_>>().join(" ")
}
