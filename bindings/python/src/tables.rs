//! Lists of unknown length, copied into NumPy arrays.

use numpy::ndarray::{Array1, Array2};
use numpy::prelude::*;
use numpy::{PyArray1, PyArray2};
use pyo3::prelude::*;
use worley::Point;

pub type Rows<'py, T> = Bound<'py, PyArray2<T>>;
pub type Column<'py, T> = Bound<'py, PyArray1<T>>;

pub fn rows<'py, T: numpy::Element + Copy, const N: usize>(
    py: Python<'py>,
    rows: &[[T; N]],
) -> Rows<'py, T> {
    Array2::from(rows.to_vec()).into_pyarray(py)
}

pub fn column<T: numpy::Element>(py: Python<'_>, items: impl Iterator<Item = T>) -> Column<'_, T> {
    Array1::from_iter(items).into_pyarray(py)
}

/// Positions and ids.
pub type Points<'py> = (Rows<'py, f64>, Column<'py, u32>);

pub fn table<'py, const D: usize>(py: Python<'py>, points: &[Point<D>]) -> Points<'py> {
    let positions: Vec<_> = points.iter().map(|point| point.position).collect();
    (Array2::from(positions).into_pyarray(py), column(py, points.iter().map(|point| point.id)))
}
