//! Noise on a grid: all of it for `noise`, and any part of it for `lazy`.

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use worley::{Grid, Samples};
use worley_bake::Edges;

use crate::arguments::{self, AreaArguments, text};
use crate::error::Result;
use crate::pattern::Pattern;
use crate::request::{Request, RequestArguments, Spacing};

/// A grid and the values wanted on it, checked but not yet computed.
#[pyclass(frozen, module = "worley._worley")]
pub struct Field {
    grid: Grid,
    request: Request,
}

#[pymethods]
impl Field {
    #[new]
    fn new(
        shape: &Bound<PyAny>,
        edges: &Bound<PyAny>,
        area: AreaArguments,
        request: RequestArguments,
        options: &Bound<PyDict>,
    ) -> Result<Self> {
        let (size, area) = (arguments::size(shape)?, area.area()?);
        let edges: Edges = text("edges", edges)?.parse()?;
        let (worley, grid) = area.grid_with(edges, arguments::settings(options)?, &size)?;
        let area = area.under(&edges.steps(&size)?)?;
        let pattern = Pattern::new(worley, &area, options)?;
        let request = Request::new(&request, pattern, area, grid.dimensions())?;
        Ok(Self { grid, request })
    }

    #[getter]
    fn shape(&self) -> Vec<usize> {
        self.grid.size().iter().rev().copied().collect()
    }

    /// The samples at every combination of `indices`, which has an array for each axis.
    fn read<'py>(
        &self,
        py: Python<'py>,
        indices: Vec<PyReadonlyArray1<i64>>,
    ) -> Result<Bound<'py, PyAny>> {
        let along = |axis: usize| match indices.iter().nth_back(axis) {
            Some(indices) => {
                let coordinate = |&index: &i64| self.grid.coordinate(axis, index as usize);
                indices.as_array().iter().map(coordinate).collect()
            }
            None => vec![self.grid.coordinate(axis, 0)],
        };
        let axes: Vec<Vec<f64>> = (0..self.grid.dimensions()).map(along).collect();
        let size: Vec<usize> = axes.iter().map(Vec::len).collect();
        let shape: Vec<usize> = size.iter().take(indices.len()).rev().copied().collect();
        let spacing = spacing(&size, |axis, index| axes[axis][index]);
        self.request.compute((&shape, &size), py.None().bind(py), spacing, |region, buffers| {
            let part = |axis: usize| &axes[axis][region.start[axis]..][..region.size[axis]];
            let parts: Vec<&[f64]> = (0..axes.len()).map(part).collect();
            self.request.search(Samples::axes(&parts), buffers)
        })
    }
}

#[pyfunction]
pub fn noise<'py>(
    shape: &Bound<PyAny>,
    edges: &Bound<PyAny>,
    area: AreaArguments,
    request: RequestArguments,
    options: &Bound<PyDict>,
    out: &Bound<'py, PyAny>,
) -> Result<Bound<'py, PyAny>> {
    let field = Field::new(shape, edges, area, request, options)?;
    let Field { grid, request } = &field;
    let spacing = spacing(grid.size(), |axis, index| grid.coordinate(axis, index));
    request.compute((&field.shape(), grid.size()), out, spacing, |region, buffers| {
        request.search((&region.of(grid)).into(), buffers)
    })
}

fn spacing(size: &[usize], coordinate: impl Fn(usize, usize) -> f64) -> Spacing {
    let is_coarse =
        |axis: usize| size[axis] > 1 && (coordinate(axis, 1) - coordinate(axis, 0)).abs() > 0.25;
    if (0..size.len()).any(is_coarse) { Spacing::Scattered } else { Spacing::Close }
}
