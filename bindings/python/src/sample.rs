//! Noise at given points.

use numpy::prelude::*;
use numpy::{Element, PyArrayDyn};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use worley::{Coordinate, Samples};

use crate::arguments::AreaArguments;
use crate::error::{Error, Result};
use crate::request::{Request, RequestArguments, Spacing};

/// `points` is a contiguous array of `float32` or `float64`, of shape `(..., D)`.
#[pyfunction]
pub fn sample<'py>(
    points: &Bound<PyAny>,
    area: AreaArguments,
    request: RequestArguments,
    options: &Bound<PyDict>,
    out: &Bound<'py, PyAny>,
) -> Result<Bound<'py, PyAny>> {
    let request = |dimensions| {
        let (pattern, area) = area.pattern(options, dimensions)?;
        Request::new(&request, pattern, area, dimensions)
    };
    match points.cast::<PyArrayDyn<f32>>() {
        Ok(points) => sample_as(points, request, out),
        Err(_) => sample_as::<f64>(points.cast().map_err(PyErr::from)?, request, out),
    }
}

fn sample_as<'py, T: Coordinate + Element>(
    points: &Bound<PyArrayDyn<T>>,
    request: impl Fn(usize) -> Result<Request>,
    out: &Bound<'py, PyAny>,
) -> Result<Bound<'py, PyAny>> {
    let all_axes = points.shape().to_vec();
    let Some((&dimensions @ 2..=4, shape)) = all_axes.split_last() else {
        let given = points.getattr("shape")?;
        let problem = format!("must have the shape (..., 2), (..., 3) or (..., 4), not {given}");
        return Err(Error::value("points", problem));
    };
    let request = request(dimensions)?;
    let points = points.try_readonly().map_err(|_| Error::value("points", "is being filled"))?;
    let coordinates = points.as_slice().map_err(|error| Error::value("points", error))?;
    let size = [coordinates.len() / dimensions];
    request.compute((shape, &size), out, Spacing::Scattered, |region, buffers| {
        let part = &coordinates[region.first * dimensions..][..region.samples() * dimensions];
        request.search(Samples::interleaved(part, dimensions), buffers)
    })
}
