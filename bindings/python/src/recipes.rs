//! Looks and recipes, from the arguments that name them.

use std::ffi::CString;
use std::io;

use pyo3::exceptions::{PyOSError, PyTypeError, PyUserWarning, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use worley_recipe::{LOOKS, Look, Output, ParamKind, Recipe};

use crate::arguments::{flag, number, one_or_more, optional, text, whole};
use crate::error::{Error, Result};
use crate::images::image;

/// Each built-in look's name and summary.
#[pyfunction]
pub fn looks() -> Vec<(&'static str, &'static str)> {
    LOOKS.iter().map(|look| (look.name, look.summary())).collect()
}

#[pyfunction]
pub fn look_source(name: &Bound<PyAny>) -> Result<&'static str> {
    Ok(Look::named(text("name", name)?).map_err(|error| Error::value("name", error))?.source)
}

/// The arguments `(name, source, read, params, seed, phase, keywords)`. Without a source, `name` is a
/// look's. `read` gives the bytes of a file that the recipe uses, and is `None` if it may use none.
#[derive(FromPyObject)]
pub struct RecipeArguments<'py>(
    String,
    Option<Bound<'py, PyBytes>>,
    Option<Bound<'py, PyAny>>,
    Bound<'py, PyDict>,
    Bound<'py, PyAny>,
    Bound<'py, PyAny>,
    Bound<'py, PyDict>,
);

impl<'py> RecipeArguments<'py> {
    /// Options such as `endless` and `seeds`. They are newer than some recipes, so a parameter of
    /// the same name wins: [`recipe`](Self::recipe) takes it out of here.
    pub fn keywords(&self) -> &Bound<'py, PyDict> {
        &self.6
    }

    /// A keyword that is false unless it is given.
    pub fn flag(&self, name: &str) -> Result<bool> {
        let given = self.keywords().get_item(name)?.filter(|value| !value.is_none());
        given.map_or(Ok(false), |value| flag(name, &value))
    }

    pub fn recipe(&self) -> Result<Recipe> {
        let Self(name, source, read, params, seed, phase, keywords) = self;
        let mut recipe = match source {
            None => Recipe::look(name).map_err(|error| Error::value("recipe", error))?,
            Some(bytes) => parse(name, &decode(bytes), read.as_ref())?,
        };
        for (key, value) in keywords.copy()? {
            if !value.is_none()
                && !params.contains(&key)?
                && recipe.param(text("params", &key)?).is_ok()
            {
                keywords.del_item(&key)?;
                params.set_item(key, value)?;
            }
        }
        for (key, value) in params {
            let name = text("params", &key)?;
            if let Ok(ParamKind::Image { data }) = recipe.param(name).map(|param| param.kind) {
                recipe.set_image(name, image(name, &value, data)?)?;
                continue;
            }
            let outcome = match value.extract::<&str>() {
                Ok(text) => recipe.set(name, text),
                Err(_) => match value.extract::<f32>() {
                    Ok(number) => recipe.set_value(name, number),
                    Err(_) if let Err(unknown) = recipe.param(name) => Err(unknown),
                    Err(_) => {
                        let expected = "a number, or a colour such as '#86603c'";
                        return Err(Error::wrong_type(name, expected, &value));
                    }
                },
            };
            outcome.map_err(|error| match error {
                worley_recipe::Error::Unknown { .. } => PyTypeError::new_err(error.to_string()),
                _ => PyValueError::new_err(error.to_string()),
            })?;
        }
        let phase = number("phase", phase)? as f32;
        if !phase.is_finite() {
            return Err(Error::value("phase", format!("must be finite, not {phase}")));
        }
        let seed = whole("seed", seed, 0, u32::MAX as usize)? as u32;
        Ok(recipe.with_seed(seed).with_phase(phase).with_endless(self.flag("endless")?))
    }
}

fn decode(bytes: &Bound<PyBytes>) -> String {
    encoding_rs::UTF_8.decode(bytes.as_bytes()).0.into_owned()
}

fn parse(name: &str, source: &str, read: Option<&Bound<PyAny>>) -> PyResult<Recipe> {
    // A file that can't be read is the recipe's mistake. Anything else, such as Ctrl-C, is not.
    let mut raised = None;
    let parsed = Recipe::parse_with(source, |path| {
        let hint = "text reads no files: pass worley.Source(text, files), or the recipe's path";
        let read = read.ok_or_else(|| io::Error::other(hint))?;
        let bytes = read.call1((path,)).and_then(|bytes| Ok(bytes.cast_into::<PyBytes>()?));
        bytes.map(|bytes| decode(&bytes)).map_err(|error| {
            let problem = io::Error::other(error.value(read.py()).to_string());
            raised = (!error.is_instance_of::<PyOSError>(read.py())).then_some(error);
            problem
        })
    });
    parsed.map_err(|error| {
        let report = || PyValueError::new_err(format!("recipe: {}", error.report(name, source)));
        raised.unwrap_or_else(report)
    })
}

/// Warns the caller of the Python function that wraps the present one.
pub fn warn(py: Python, note: String) -> PyResult<()> {
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(note)?, 2)
}

/// The outputs that the argument `output` names, or all.
pub fn outputs<'a>(recipe: &'a Recipe, output: &Bound<PyAny>) -> Result<Vec<&'a Output>> {
    let named = |name: &str, item: &Bound<PyAny>| {
        recipe.output(text(name, item)?).map_err(|error| Error::value(name, error))
    };
    let named = optional(output, |output| one_or_more("output", output, named))?;
    Ok(named.unwrap_or_else(|| recipe.outputs().iter().collect()))
}
