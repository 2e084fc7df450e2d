//! Cells as polygons, outlines and regions.

use numpy::ndarray::{Array1, Array2};
use numpy::prelude::*;
use numpy::{PyArray1, PyArray2, PyReadonlyArray2};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use worley::{Point, Samples, Worley};
use worley_bake::Size;
use worley_geometry::{Outline, millimetres};

use crate::arguments::{self, AreaArguments, number, one_or_more, optional};
use crate::error::{Error, Result};

/// The most pairs of a sample and a cell near it that one call may weigh.
const MOST_WEIGHTS: f64 = 4e8;

type Rows<'py, T> = Bound<'py, PyArray2<T>>;
type Column<'py, T> = Bound<'py, PyArray1<T>>;

pub fn rows<'py, T: numpy::Element + Copy, const N: usize>(
    py: Python<'py>,
    rows: &[[T; N]],
) -> Rows<'py, T> {
    Array2::from(rows.to_vec()).into_pyarray(py)
}

fn column<T: numpy::Element>(py: Python<'_>, items: impl Iterator<Item = T>) -> Column<'_, T> {
    Array1::from_iter(items).into_pyarray(py)
}

/// Positions and ids.
type Points<'py> = (Rows<'py, f64>, Column<'py, u32>);

fn table<'py, const D: usize>(py: Python<'py>, points: &[Point<D>]) -> Points<'py> {
    let positions: Vec<_> = points.iter().map(|point| point.position).collect();
    (Array2::from(positions).into_pyarray(py), column(py, points.iter().map(|point| point.id)))
}

/// The points, the corners, where each polygon's sides start, and each side's corner and neighbour.
type Diagram<'py> = (Points<'py>, Rows<'py, f64>, [Column<'py, i32>; 3]);

#[pyfunction]
pub fn polygons<'py>(area: AreaArguments, options: &Bound<'py, PyDict>) -> Result<Diagram<'py>> {
    let (py, area) = (options.py(), area.area()?);
    let [Ok(min), Ok(max)] = area.bounds()?.map(<[f64; 2]>::try_from) else {
        return Err(Error::value("cells", "polygons are 2D, and so must cells and origin be"));
    };
    let worley = area.pattern(arguments::settings(options)?, 2)?;
    let (polygons, lists) = py.detach(|| {
        let polygons = worley.polygons(min, max)?;
        let (mut starts, mut corners, mut neighbors) = (vec![0], Vec::new(), Vec::new());
        for cell in polygons.iter() {
            corners.extend(cell.corner_indices.iter().map(|&index| index as i32));
            neighbors.extend(cell.neighbors.iter().map(|&index| index as i32));
            starts.push(corners.len() as i32);
        }
        Result::Ok((polygons, [starts, corners, neighbors]))
    })?;
    let lists = lists.map(|list| list.into_pyarray(py));
    Ok((table(py, polygons.points()), rows(py, polygons.corners()), lists))
}

/// The pieces in a frame.
#[pyclass(frozen, module = "worley._worley")]
pub struct Drawing(worley_geometry::Drawing);

#[pymethods]
impl Drawing {
    /// The lengths are `(width, height, gap, round, min_width)`.
    #[new]
    fn new(
        area: AreaArguments,
        lengths: [Bound<PyAny>; 5],
        options: &Bound<PyDict>,
    ) -> Result<Self> {
        let length = |name: &'static str, value: &Bound<PyAny>| match value.extract::<&str>() {
            Ok(text) => Ok(millimetres(name, text)?),
            Err(_) => number(&name.replace('-', "_"), value),
        };
        let [width, height, gap, round, min_width] = &lengths;
        let outline = Outline {
            area: area.area()?,
            width: length("width", width)?,
            height: optional(height, |value| length("height", value))?,
            gap: length("gap", gap)?,
            round: length("round", round)?,
            min_width: optional(min_width, |value| length("min-width", value))?,
        };
        let settings = arguments::settings(options)?;
        Ok(Self(options.py().detach(|| outline.draw(settings))?))
    }

    /// The frame's size, each piece's corners and id, and how many were dropped.
    fn parts<'py>(
        &self,
        py: Python<'py>,
    ) -> ((f64, f64), Vec<Rows<'py, f64>>, Column<'py, u32>, usize) {
        let worley_geometry::Drawing { size, pieces, dropped } = &self.0;
        let corners = pieces.iter().map(|piece| rows(py, &piece.corners())).collect();
        ((*size).into(), corners, column(py, pieces.iter().map(|piece| piece.point.id)), *dropped)
    }

    fn text(&self, py: Python, as_svg: bool) -> PyResult<String> {
        let mut text = Vec::new();
        py.detach(|| {
            if as_svg { self.0.write_svg(&mut text) } else { self.0.write_geojson(&mut text) }
        })?;
        Ok(String::from_utf8(text)?)
    }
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
    let (worley, mut grid) =
        area.area()?.grid(arguments::settings(options)?, &Size::new(&size)?)?;
    let index = |name: &str, n: &Bound<PyAny>| {
        n.extract().map_err(|_| Error::wrong_type(name, "whole numbers", n))
    };
    if let Some(mut start) = optional(start, |start| one_or_more::<i64>("start", start, index))? {
        if start.len() != size.len() {
            return Err(Error::value("start", "must have an index for each axis of shape"));
        }
        start.reverse();
        grid = grid.chunk(start, &size);
    }
    size.reverse();
    Ok((
        size,
        blend(options.py(), worley, radius, (&grid).into(), [grid.len(), grid.dimensions()])?,
    ))
}

#[pyfunction]
pub fn regions_at<'py>(
    points: PyReadonlyArray2<f64>,
    radius: &Bound<PyAny>,
    area: AreaArguments,
    options: &Bound<'py, PyDict>,
) -> Result<Blend<'py>> {
    let (count, dimensions) = points.as_array().dim();
    let worley = area.area()?.pattern(arguments::settings(options)?, dimensions)?;
    let samples = Samples::interleaved(points.as_slice().map_err(PyErr::from)?, dimensions);
    blend(options.py(), worley, radius, samples, [count, dimensions])
}

fn blend<'py>(
    py: Python<'py>,
    worley: Worley,
    radius: &Bound<PyAny>,
    samples: Samples,
    [count, dimensions]: [usize; 2],
) -> Result<Blend<'py>> {
    let radius = number("radius", radius)?;
    let near =
        f64::from(worley.settings().points) * (1.5 + 4.0 * radius.min(2.0)).powi(dimensions as i32);
    if count as f64 * near > MOST_WEIGHTS {
        let problem =
            format!("the weights of {count} samples are too many to hold: work in chunks");
        return Err(PyMemoryError::new_err(problem).into());
    }
    match dimensions {
        2 => blend_in::<2>(py, worley, radius as f32, samples),
        3 => blend_in::<3>(py, worley, radius as f32, samples),
        _ => blend_in::<4>(py, worley, radius as f32, samples),
    }
}

fn blend_in<'py, const D: usize>(
    py: Python<'py>,
    worley: Worley,
    radius: f32,
    samples: Samples,
) -> Result<Blend<'py>> {
    let (regions, cells, weights) = py.detach(|| {
        let mut regions = worley.regions::<D>(radius)?;
        regions.fill(samples)?;
        let counts = (0..regions.len()).map(|sample| regions.weights(sample).count());
        let shape = (regions.len(), counts.fold(1, usize::max));
        let (mut cells, mut weights) = (Array2::from_elem(shape, -1), Array2::zeros(shape));
        for sample in 0..regions.len() {
            for (rank, (cell, weight)) in regions.weights(sample).enumerate() {
                (cells[[sample, rank]], weights[[sample, rank]]) = (cell as i32, weight);
            }
        }
        Result::Ok((regions, cells, weights))
    })?;
    Ok((table(py, regions.points()), cells.into_pyarray(py), weights.into_pyarray(py)))
}
