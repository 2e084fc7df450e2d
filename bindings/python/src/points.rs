//! The feature points of a box.

use numpy::prelude::*;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use worley::{Point, Worley};

use crate::arguments::{self, AreaArguments, flag, is_sequence, one_or_more, optional, text};
use crate::error::{Error, Result};
use crate::labels::labels;
use crate::signals::Signals;

/// One thing about each point.
enum Column {
    /// Rows of coordinates, x first.
    Positions(Vec<f64>),
    Ids(Vec<u32>),
}

impl Column {
    fn named(argument: &str, name: &Bound<PyAny>) -> Result<Self> {
        match text(argument, name)? {
            "position" => Ok(Self::Positions(Vec::new())),
            "id" => Ok(Self::Ids(Vec::new())),
            name => Err(Error::value(argument, format!("must be position or id, not {name:?}"))),
        }
    }

    fn reserve(&mut self, rows: usize, dimensions: usize) -> bool {
        match self {
            Self::Positions(list) => list.try_reserve_exact(rows.saturating_mul(dimensions)),
            Self::Ids(list) => list.try_reserve_exact(rows),
        }
        .is_ok()
    }

    fn add<const D: usize>(&mut self, point: &Point<D>) {
        match self {
            Self::Positions(list) => list.extend(point.position),
            Self::Ids(list) => list.push(point.id),
        }
    }

    fn into_array(self, py: Python, dimensions: usize) -> PyResult<Bound<PyAny>> {
        Ok(match self {
            Self::Positions(list) => {
                let rows = list.len() / dimensions;
                list.into_pyarray(py).reshape([rows, dimensions])?.into_any()
            }
            Self::Ids(list) => list.into_pyarray(py).into_any(),
        })
    }
}

struct Table(Vec<Column>);

#[pyfunction]
pub fn points<'py>(
    shape: &Bound<PyAny>,
    area: AreaArguments,
    outer: &Bound<PyAny>,
    value: &Bound<PyAny>,
    options: &Bound<'py, PyDict>,
) -> Result<Bound<'py, PyAny>> {
    let (py, mut area) = (options.py(), area.area()?);
    if let Some(size) = optional(shape, arguments::size)? {
        area = area.under(&size)?;
    }
    let mut table = Table(one_or_more("value", value, Column::named)?);
    let [min, max] = area.bounds()?;
    let worley = area.pattern(arguments::settings(options)?, min.len())?;
    let labels = flag("outer", outer)?.then(|| labels(py, worley, area)).transpose()?;

    let is_outer = |position: &[f64]| {
        (0..min.len()).any(|axis| !(min[axis]..max[axis]).contains(&position[axis]))
    };
    py.detach(|| {
        table.list(&worley, [&min, &max], |_| true)?;
        labels.map_or(Ok(()), |labels| table.list(&worley, labels.surroundings(), is_outer))
    })?;
    let arrays = table.0.into_iter().map(|column| column.into_array(py, min.len()));
    let mut arrays = arrays.collect::<PyResult<Vec<_>>>()?;
    Ok(if is_sequence(value) { PyTuple::new(py, arrays)?.into_any() } else { arrays.remove(0) })
}

impl Table {
    /// Adds those points of a box that are `wanted`.
    fn list(
        &mut self,
        worley: &Worley,
        corners @ [min, max]: [&[f64]; 2],
        wanted: impl Fn(&[f64]) -> bool,
    ) -> Result<()> {
        let cells: f64 = min.iter().zip(max).map(|(low, high)| (high - low).ceil()).product();
        let mean = cells * f64::from(worley.settings().points);
        // With room for a Poisson count far above its mean, so that the table is never moved.
        let rows = (mean + 8.0 * mean.sqrt()) as usize;
        if !self.0.iter_mut().all(|column| column.reserve(rows, min.len())) {
            let problem = format!("cells: {mean:.1e} points do not fit in memory");
            return Err(PyMemoryError::new_err(problem).into());
        }
        match min.len() {
            2 => self.list_in::<2>(worley, corners, wanted),
            3 => self.list_in::<3>(worley, corners, wanted),
            _ => self.list_in::<4>(worley, corners, wanted),
        }
    }

    fn list_in<const D: usize>(
        &mut self,
        worley: &Worley,
        corners: [&[f64]; 2],
        wanted: impl Fn(&[f64]) -> bool,
    ) -> Result<()> {
        let [min, max] = corners.map(|corner| std::array::from_fn(|axis| corner[axis]));
        let mut signals = Signals::new();
        for (index, point) in worley.points::<D>(min, max)?.enumerate() {
            if wanted(&point.position) {
                self.0.iter_mut().for_each(|column| column.add(&point));
            }
            if index % 1024 == 0 {
                signals.check()?;
            }
        }
        Ok(())
    }
}
