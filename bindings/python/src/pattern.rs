//! A pattern with its density, which may be a function of Python's.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use numpy::prelude::*;
use numpy::{PyArray1, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use worley::{Density, Graded, Worley};
use worley_bake::{Area, DensityRange};

use crate::arguments::{number, one_or_more, pair, per_axis};
use crate::error::{Error, Result};

/// The options of a pattern that are not among the engine's settings.
pub const DENSITY_OPTIONS: [&str; 3] = ["density", "density_range", "density_box"];

#[derive(Clone)]
pub struct Pattern {
    graded: Graded,
    /// What the density's function raised, which the engine can't pass on.
    raised: Arc<OnceLock<PyErr>>,
}

impl Deref for Pattern {
    type Target = Graded;

    fn deref(&self) -> &Graded {
        &self.graded
    }
}

impl Pattern {
    /// Unless it has a box of its own, an array of densities covers `area`, whose cells are spelled
    /// out for each axis.
    pub fn new(worley: Worley, area: &Area, options: &Bound<PyDict>) -> Result<Self> {
        let given = |name: &str| -> Result<Option<Bound<PyAny>>> {
            Ok(options.get_item(name)?.filter(|value| !value.is_none()))
        };
        let Some(density) = given("density")? else {
            for name in DENSITY_OPTIONS {
                given(name)?.map_or(Ok(()), |_| Err(Error::value(name, "needs a density")))?;
            }
            return Ok(Self { graded: worley.into(), raised: Arc::default() });
        };
        let range = given("density_range")?.map(|ends| pair("density_range", &ends)).transpose()?;
        let range = range.map(DensityRange::new).transpose()?;
        let raised = Arc::default();
        let density = match (density.is_callable(), given("density_box")?) {
            (true, None) => from_function(density.unbind(), range, Arc::clone(&raised)),
            (true, Some(_)) => {
                return Err(Error::value(
                    "density_box",
                    "is for an array, and density is a function",
                ));
            }
            (false, Some(corners)) => from_array(&density, range, self::corners(&corners)?)?,
            // The engine reads a tile's density in the copy that starts at zero.
            (false, None) if area.tile => {
                from_array(&density, range, Area { origin: Vec::new(), ..area.clone() }.bounds()?)?
            }
            (false, None) => from_array(&density, range, area.bounds()?)?,
        };
        Ok(Self { graded: worley.with_density(density)?, raised })
    }

    /// About the most points that a cell holds.
    pub fn most_points(&self) -> f64 {
        let points = self.pattern().settings().points as f32;
        self.density().map_or(points, |density| density.range()[1]).into()
    }

    /// Fails once the density's function has raised. Call it after any work on the pattern.
    pub fn check(&self) -> Result<()> {
        self.raised
            .get()
            .map_or(Ok(()), |error| Err(Python::attach(|py| error.clone_ref(py)).into()))
    }
}

fn corners(value: &Bound<PyAny>) -> Result<[Vec<f64>; 2]> {
    let corner = |name: &str, corner: &Bound<PyAny>| per_axis(name, corner, number);
    match <[_; 2]>::try_from(one_or_more("density_box", value, corner)?) {
        Ok([min, max]) if min.len() > 1 && min.len() == max.len() => Ok([min, max]),
        _ => Err(Error::wrong_type("density_box", "two corners, as in ((0, 0), (8, 8))", value)),
    }
}

fn floats<'py>(value: &Bound<'py, PyAny>) -> Result<PyReadonlyArrayDyn<'py, f32>> {
    let numpy = value.py().import("numpy")?;
    let is_real = |array: &Bound<PyAny>| -> PyResult<bool> {
        Ok("fiub".contains(array.getattr("dtype")?.getattr("kind")?.extract::<char>()?))
    };
    match numpy.call_method1("asarray", (value,)) {
        Ok(array) if is_real(&array)? => {
            let array = numpy.call_method1("require", (array, "float32", "CA"))?;
            Ok(array.extract()?)
        }
        _ => {
            Err(Error::wrong_type("density", "real numbers, or a function that gives them", value))
        }
    }
}

fn from_array(
    array: &Bound<PyAny>,
    range: Option<DensityRange>,
    [min, max]: [Vec<f64>; 2],
) -> Result<Density> {
    let array = floats(array)?;
    let mut values = array.to_vec().map_err(PyErr::from)?;
    if let Some(range) = range {
        values.iter_mut().for_each(|value| *value = range.points(*value));
    }
    // One number is the same everywhere.
    let size: Vec<usize> = match array.shape() {
        [] => vec![1, 1],
        shape => shape.iter().rev().copied().collect(),
    };
    if !(2..=min.len()).contains(&size.len()) {
        let problem =
            format!("must have 2 to {} axes, as the box has, not {}", min.len(), size.len());
        return Err(Error::value("density", problem));
    }
    Ok(Density::from_array(values, &size, &min[..size.len()], &max[..size.len()])?)
}

fn from_function(
    function: Py<PyAny>,
    range: Option<DensityRange>,
    raised: Arc<OnceLock<PyErr>>,
) -> Density {
    let read = move |axes: &[&[f64]], out: &mut [f32]| {
        out.fill(0.0);
        if raised.get().is_some() {
            return;
        }
        // An abandoned job may outlast Python.
        if let Some(Err(error)) = Python::try_attach(|py| call(function.bind(py), axes, out)) {
            raised.get_or_init(|| error.into());
        }
    };
    match range {
        Some(range) => range.of_batches(read),
        None => Density::from_batches(read),
    }
}

fn call(function: &Bound<PyAny>, axes: &[&[f64]], out: &mut [f32]) -> Result<()> {
    let py = function.py();
    let columns = PyTuple::new(py, axes.iter().map(|axis| PyArray1::from_slice(py, axis)))?;
    let found = floats(&function.call1(columns)?)?;
    match found.as_slice().map_err(PyErr::from)? {
        &[same] => out.fill(same),
        each if found.shape() == [out.len()] => out.copy_from_slice(each),
        _ => {
            let shape = PyTuple::new(py, found.shape())?;
            let problem =
                format!("must give an array like its arguments', not one of the shape {shape}");
            return Err(Error::value("density", problem));
        }
    }
    Ok(())
}
