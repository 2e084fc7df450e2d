//! Python's arguments as the engine's types. Per-axis lists are turned to x first here.

use pyo3::exceptions::{PyMemoryError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyFloat, PyInt, PyString};
use worley::{OptionKind, Settings};
use worley_bake::{Area, Size};

use crate::error::{Error, Result};
use crate::pattern::{DENSITY_OPTIONS, Pattern};

const MAX_THREADS: usize = 1024;

/// Each option of a pattern: its name in Python, its help, and its default as text.
#[pyfunction]
pub fn pattern_options() -> Vec<(String, String, Option<String>)> {
    let describe = |option: &worley::OptionInfo| {
        let takes = match option.kind {
            OptionKind::Whole { min, max } => format!("{min} to {max}"),
            OptionKind::Number { min, max } => format!("{min} to {max}"),
            OptionKind::Choice(names) => names.join(", "),
            _ => "text".to_owned(),
        };
        let help = format!("{} ({takes})", option.help);
        (option.name.replace('-', "_"), help, Settings::default().get(option.name))
    };
    Settings::OPTIONS.iter().map(describe).collect()
}

/// The settings that a function's `**options` describe. [`Pattern`] reads their density.
pub fn settings(options: &Bound<PyDict>) -> Result<Settings> {
    let mut settings = Settings::default();
    for (key, value) in options {
        let name = text("an option's name", &key)?;
        if DENSITY_OPTIONS.contains(&name) {
            continue;
        }
        let in_python = |known: &str| {
            known.bytes().map(|byte| if byte == b'-' { b'_' } else { byte }).eq(name.bytes())
        };
        let Some(option) = Settings::OPTIONS.iter().find(|option| in_python(option.name)) else {
            let mut known: Vec<_> = pattern_options().into_iter().map(|option| option.0).collect();
            known.extend(DENSITY_OPTIONS.map(String::from));
            let message =
                format!("unexpected keyword argument '{name}'; a pattern has {}", known.join(", "));
            return Err(PyTypeError::new_err(message).into());
        };
        match option.kind {
            OptionKind::Choice(_) => settings.set(option.name, text(name, &value)?)?,
            _ if value.is_none() && Settings::default().get(option.name).is_none() => {}
            _ => settings.set_number(option.name, number(name, &value)?)?,
        }
    }
    Ok(settings)
}

/// The arguments `(cells, origin, tile)`.
#[derive(FromPyObject)]
pub struct AreaArguments<'py>(Bound<'py, PyAny>, Bound<'py, PyAny>, Bound<'py, PyAny>);

impl AreaArguments<'_> {
    /// The pattern for positions of so many dimensions, and its box.
    pub fn pattern(&self, options: &Bound<PyDict>, dimensions: usize) -> Result<(Pattern, Area)> {
        let area = self.area()?;
        if area.origin.len() > dimensions {
            return Err(Error::value(
                "origin",
                format!("must be {dimensions}D, as the points are"),
            ));
        }
        let worley = area.pattern(settings(options)?, dimensions)?;
        worley.check_dimensions(dimensions)?;
        let area = area.under(&[1; 4][..dimensions])?;
        Ok((Pattern::new(worley, &area, options)?, area))
    }

    pub fn area(&self) -> Result<Area> {
        let Self(cells, origin, tile) = self;
        let mut area = Area { tile: flag("tile", tile)?, ..Area::default() };
        if !cells.is_none() {
            area.cells = per_axis("cells", cells, number)?;
        }
        if !origin.is_none() {
            area.origin = per_axis("origin", origin, number)?;
        }
        Ok(area)
    }
}

/// A shape, x first. One number is a square, as on the command line.
pub fn size(shape: &Bound<PyAny>) -> Result<Vec<usize>> {
    let side = |name: &str, side: &Bound<PyAny>| match side.extract::<isize>() {
        Ok(side) if side >= 0 => Ok(side as usize),
        Ok(side) => Err(Error::value(name, format!("must not be negative, as {side} is"))),
        Err(_) if side.is_instance_of::<PyInt>() => {
            Err(PyMemoryError::new_err(format!("{name}: no array has a side of {side}")).into())
        }
        Err(_) => Err(Error::wrong_type(name, "whole numbers", side)),
    };
    let size = per_axis("shape", shape, side)?;
    match size.len() {
        1 if !is_sequence(shape) => Ok(vec![size[0]; 2]),
        2..=4 => Ok(size),
        axes => Err(Error::value("shape", format!("must have 2, 3 or 4 axes, not {axes}"))),
    }
}

/// A shape for the baker, to which one number is not always a square.
pub fn bake_size(shape: &Bound<PyAny>) -> Result<Size> {
    let size = size(shape)?;
    Ok(Size::new(if is_sequence(shape) { &size } else { &size[..1] })?)
}

/// The most threads to use, or `None` for one on each core.
pub fn threads(threads: &Bound<PyAny>) -> Result<Option<usize>> {
    optional(threads, |threads| whole("threads", threads, 1, MAX_THREADS))
}

pub fn optional<'py, T>(
    value: &Bound<'py, PyAny>,
    read: impl FnOnce(&Bound<'py, PyAny>) -> Result<T>,
) -> Result<Option<T>> {
    (!value.is_none()).then(|| read(value)).transpose()
}

pub fn number(name: &str, value: &Bound<PyAny>) -> Result<f64> {
    value.extract().map_err(|_| Error::wrong_type(name, "a number", value))
}

/// `(low, high)`.
pub fn pair(name: &str, value: &Bound<PyAny>) -> Result<[f32; 2]> {
    match one_or_more(name, value, number)?[..] {
        [low, high] => Ok([low as f32, high as f32]),
        _ => Err(Error::wrong_type(name, "(low, high)", value)),
    }
}

pub fn whole(name: &str, value: &Bound<PyAny>, min: usize, max: usize) -> Result<usize> {
    let number = number(name, value)?;
    if number.fract() == 0.0 && (min as f64..=max as f64).contains(&number) {
        return Ok(number as usize);
    }
    Err(Error::value(name, format!("must be a whole number from {min} to {max}, not {number}")))
}

pub fn text<'a>(name: &str, value: &'a Bound<PyAny>) -> Result<&'a str> {
    let text = value.cast::<PyString>().ok().and_then(|text| text.to_str().ok());
    text.ok_or_else(|| Error::wrong_type(name, "a string", value))
}

/// A `bool`, and nothing that is merely true: `tile="no"` and `tile=8` are mistakes.
pub fn flag(name: &str, value: &Bound<PyAny>) -> Result<bool> {
    value.extract().map_err(|_| Error::wrong_type(name, "True or False", value))
}

/// One item, or each item of a tuple, list or array.
pub fn one_or_more<'py, T>(
    name: &str,
    value: &Bound<'py, PyAny>,
    read: impl Fn(&str, &Bound<'py, PyAny>) -> Result<T>,
) -> Result<Vec<T>> {
    if is_sequence(value) {
        value.try_iter()?.map(|item| read(name, &item?)).collect()
    } else {
        Ok(vec![read(name, value)?])
    }
}

/// [`one_or_more`], from NumPy's order to x first.
pub fn per_axis<'py, T>(
    name: &str,
    value: &Bound<'py, PyAny>,
    read: impl Fn(&str, &Bound<'py, PyAny>) -> Result<T>,
) -> Result<Vec<T>> {
    let mut items = one_or_more(name, value, read)?;
    items.reverse();
    Ok(items)
}

/// Whether `value` holds items in an order.
pub fn is_sequence(value: &Bound<PyAny>) -> bool {
    // The usual scalars come first, as asking one for its length raises, which is slow.
    let is_scalar = value.is_instance_of::<PyInt>()
        || value.is_instance_of::<PyString>()
        || value.is_instance_of::<PyFloat>()
        || value.is_instance_of::<PyBytes>();
    !is_scalar && value.len().is_ok_and(|len| len == 0 || value.get_item(0).is_ok())
}
