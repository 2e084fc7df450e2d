//! Looks and recipes, rendered to arrays.

use std::ffi::CString;
use std::io;

use pyo3::exceptions::{PyOSError, PyTypeError, PyUserWarning, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use worley_bake::{Cpu, OptionInfo, Options, Render, Size};
use worley_recipe::{LOOKS, Look, Output, ParamKind, Recipe};

use crate::arguments::{self, number, one_or_more, optional, text, whole};
use crate::arrays::{Target, empty};
use crate::error::{Error, Result};
use crate::images::image;
use crate::work::{Buffer, Job};

/// Each built-in look's name and summary.
#[pyfunction]
pub fn looks() -> Vec<(&'static str, &'static str)> {
    LOOKS.iter().map(|look| (look.name, look.summary())).collect()
}

#[pyfunction]
pub fn look_source(name: &Bound<PyAny>) -> Result<&'static str> {
    Ok(Look::named(text("name", name)?).map_err(|error| Error::value("name", error))?.source)
}

/// The arguments `(name, source, read, params, seed, phase)`. Without a source, `name` is a look's.
/// `read` gives the bytes of a file that the recipe uses, and is `None` if it may use none.
#[derive(FromPyObject)]
pub struct RecipeArguments<'py>(
    String,
    Option<Bound<'py, PyBytes>>,
    Option<Bound<'py, PyAny>>,
    Bound<'py, PyDict>,
    Bound<'py, PyAny>,
    Bound<'py, PyAny>,
);

impl RecipeArguments<'_> {
    pub fn recipe(&self) -> Result<Recipe> {
        let Self(name, source, read, params, seed, phase) = self;
        let mut recipe = match source {
            None => Recipe::look(name).map_err(|error| Error::value("recipe", error))?,
            Some(bytes) => parse(name, &decode(bytes), read.as_ref())?,
        };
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
        Ok(recipe.with_seed(seed).with_phase(phase))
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

/// Each option of a render, and its help.
#[pyfunction]
pub fn render_options() -> Vec<(&'static str, String)> {
    let describe = |option: &OptionInfo<_>| {
        (option.name, format!("{}. By default, {}.", option.summary(), option.default))
    };
    Render::OPTIONS.iter().map(describe).collect()
}

/// `options` has those of a render that are numbers. Python has its own forms of `size` and `output`.
#[pyfunction]
pub fn render<'py>(
    recipe: RecipeArguments,
    shape: &Bound<'py, PyAny>,
    output: &Bound<PyAny>,
    options: &Bound<PyDict>,
    threads: &Bound<PyAny>,
) -> Result<Bound<'py, PyDict>> {
    let py = shape.py();
    let mut render = Render::new(recipe.recipe()?);
    for (key, value) in options.iter().filter(|(_, value)| !value.is_none()) {
        let name = text("an option's name", &key)?;
        render.set(name, &number(name, &value)?.to_string())?;
    }
    let size = optional(shape, arguments::size)?.unwrap_or_else(|| render.size.to_vec());
    let shape: Vec<usize> = size.iter().rev().copied().collect();
    if !size.contains(&0) {
        // Past the limits of a render, say first if the shape could never fit in memory.
        let refuse = |error| empty::<f32>(py, &shape).err().unwrap_or(Error::from(error));
        render.size = Size::new(&size).map_err(refuse)?;
    }

    let (recipe, outputs) = (&render.recipe, outputs(&render.recipe, output)?);
    let names: Vec<&str> = outputs.iter().map(|output| output.name.as_str()).collect();
    let sample = render.outputs(&names, &Cpu)?;

    let target = |output: &&Output| {
        let channels = Some(output.channels()).filter(|&channels| channels > 1);
        Target::floats(py, &[&shape[..], channels.as_slice()].concat(), None)
    };
    let mut targets = outputs.iter().map(target).collect::<Result<Vec<_>>>()?;
    // This keeps a part's planes in the cache, and a costly recipe open to Ctrl-C.
    let passes = render.antialias.map_or(4, |side| side.pow(size.len() as u32));
    let cost = (recipe.cost() as usize * passes).max(128);
    let buffers = targets.iter_mut().map(Target::buffer).collect();
    Job::new(&size, cost, arguments::threads(threads)?).run(py, buffers, |region, buffers| {
        for (planes, buffer) in sample(&(*region).into())?.iter().zip(buffers) {
            let Buffer::Floats(pixels) = buffer else { unreachable!("outputs are floats") };
            for (channel, plane) in planes.iter().enumerate() {
                let pixels = pixels.chunks_exact_mut(planes.len());
                pixels.zip(plane).for_each(|(pixel, &value)| pixel[channel] = value);
            }
        }
        Ok(())
    })?;

    if !size.contains(&0) {
        for note in render.seams(&names)? {
            warn(py, note)?;
        }
    }
    let maps = PyDict::new(py);
    for (name, target) in names.iter().zip(targets) {
        maps.set_item(name, target.finish()?)?;
    }
    Ok(maps)
}
