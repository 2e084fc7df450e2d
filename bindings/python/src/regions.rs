//! Weights that blend between cells.

use numpy::PyReadonlyArray2;
use numpy::ndarray::Array2;
use numpy::prelude::*;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use worley::{Grid, Samples};
use worley_bake::Size;

use crate::arguments::{self, AreaArguments, number, optional, per_axis};
use crate::error::{Error, Result};
use crate::pattern::Pattern;
use crate::signals::{self, Length};
use crate::tables::{Points, Rows, table};

/// The most pairs of a sample and a cell near it that one call may weigh.
const MOST_WEIGHTS: f64 = 4e8;
/// Fewer pairs than this, as in a game's chunk, take a few hundredths of a second at most.
const FEW_WEIGHTS: f64 = 1e6;

/// Samples that another thread can own.
enum Place {
    Grid(Grid),
    Coordinates(Vec<f64>),
}

/// The points, and a row of indices into them and a row of weights for each sample.
type Blend<'py> = (Points<'py>, Rows<'py, i32>, Rows<'py, f32>);

#[pyfunction]
pub fn regions<'py>(
    shape: &Bound<PyAny>,
    start: &Bound<PyAny>,
    radius: &Bound<PyAny>,
    area: AreaArguments,
    options: &Bound<'py, PyDict>,
) -> Result<(Vec<usize>, Blend<'py>)> {
    let mut size = arguments::size(shape)?;
    let area = area.area()?;
    let (worley, mut grid) = area.grid(arguments::settings(options)?, &Size::new(&size)?)?;
    let pattern = Pattern::new(worley, &area.under(&size)?, options)?;
    let index = |name: &str, n: &Bound<PyAny>| {
        n.extract().map_err(|_| Error::wrong_type(name, "whole numbers", n))
    };
    if let Some(start) = optional(start, |start| per_axis::<i64>("start", start, index))? {
        if start.len() != size.len() {
            return Err(Error::value("start", "must have an index for each axis of shape"));
        }
        grid = grid.chunk(start, &size);
    }
    size.reverse();
    let extent = [grid.len(), grid.dimensions()];
    Ok((size, blend(options.py(), pattern, radius, extent, || Place::Grid(grid))?))
}

#[pyfunction]
pub fn regions_at<'py>(
    points: PyReadonlyArray2<f64>,
    radius: &Bound<PyAny>,
    area: AreaArguments,
    options: &Bound<'py, PyDict>,
) -> Result<Blend<'py>> {
    let (count, dimensions) = points.as_array().dim();
    let (pattern, _) = area.pattern(options, dimensions)?;
    let coordinates = points.as_slice().map_err(PyErr::from)?;
    let place = || Place::Coordinates(coordinates.to_vec());
    blend(options.py(), pattern, radius, [count, dimensions], place)
}

fn blend<'py>(
    py: Python<'py>,
    pattern: Pattern,
    radius: &Bound<PyAny>,
    [count, dimensions]: [usize; 2],
    place: impl FnOnce() -> Place,
) -> Result<Blend<'py>> {
    let radius = number("radius", radius)?;
    let near = f64::from(pattern.pattern().settings().points)
        * (1.5 + 4.0 * radius.min(2.0)).powi(dimensions as i32);
    if count as f64 * near > MOST_WEIGHTS {
        let problem =
            format!("the weights of {count} samples are too many to hold: work in chunks");
        return Err(PyMemoryError::new_err(problem).into());
    }
    let length = Length::of(count as f64 * near, FEW_WEIGHTS);
    match dimensions {
        2 => blend_in::<2>(py, pattern, radius as f32, place(), length),
        3 => blend_in::<3>(py, pattern, radius as f32, place(), length),
        _ => blend_in::<4>(py, pattern, radius as f32, place(), length),
    }
}

fn blend_in<'py, const D: usize>(
    py: Python<'py>,
    pattern: Pattern,
    radius: f32,
    place: Place,
    length: Length,
) -> Result<Blend<'py>> {
    let (regions, cells, weights) = signals::interruptibly(py, length, move |_| {
        let mut regions = pattern.regions::<D>(radius)?;
        match &place {
            Place::Grid(grid) => regions.fill(grid)?,
            Place::Coordinates(coordinates) => {
                regions.fill(Samples::interleaved(coordinates, D))?
            }
        }
        pattern.check()?;
        let counts = (0..regions.len()).map(|sample| regions.weights(sample).count());
        let shape = (regions.len(), counts.fold(1, usize::max));
        let (mut cells, mut weights) = (Array2::from_elem(shape, -1), Array2::zeros(shape));
        for sample in 0..regions.len() {
            for (rank, (cell, weight)) in regions.weights(sample).enumerate() {
                (cells[[sample, rank]], weights[[sample, rank]]) = (cell as i32, weight);
            }
        }
        Ok((regions, cells, weights))
    })?;
    Ok((table(py, regions.points()), cells.into_pyarray(py), weights.into_pyarray(py)))
}
