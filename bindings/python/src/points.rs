//! The feature points of a box.

use numpy::prelude::*;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use worley::Point;

use crate::arguments::{self, AreaArguments, flag, is_sequence, one_or_more, optional, text};
use crate::error::{Error, Result};
use crate::labels::labels;
use crate::pattern::Pattern;
use crate::signals::Signals;

/// How many points are listed between two looks for a signal.
const BATCH: usize = 1024;

/// One thing about each point.
enum Column {
    /// Rows of coordinates, x first.
    Positions(Vec<f64>),
    Ids(Vec<u32>),
    Weights(Vec<f32>),
    Sizes(Vec<f32>),
    HasCell(Vec<bool>),
}

impl Column {
    fn named(argument: &str, name: &Bound<PyAny>) -> Result<Self> {
        match text(argument, name)? {
            "position" => Ok(Self::Positions(Vec::new())),
            "id" => Ok(Self::Ids(Vec::new())),
            "weight" => Ok(Self::Weights(Vec::new())),
            "size" => Ok(Self::Sizes(Vec::new())),
            "has_cell" => Ok(Self::HasCell(Vec::new())),
            name => {
                let problem =
                    format!("must be position, id, weight, size or has_cell, not {name:?}");
                Err(Error::value(argument, problem))
            }
        }
    }

    fn reserve(&mut self, rows: usize, dimensions: usize) -> bool {
        match self {
            Self::Positions(list) => list.try_reserve(rows.saturating_mul(dimensions)),
            Self::Ids(list) => list.try_reserve(rows),
            Self::Weights(list) | Self::Sizes(list) => list.try_reserve(rows),
            Self::HasCell(list) => list.try_reserve(rows),
        }
        .is_ok()
    }

    fn add<const D: usize>(&mut self, point: &Point<D>) {
        match self {
            Self::Positions(list) => list.extend(point.position),
            Self::Ids(list) => list.push(point.id),
            Self::Weights(list) => list.push(point.weight),
            Self::Sizes(list) => list.push(point.size),
            Self::HasCell(list) => list.push(point.has_cell),
        }
    }

    fn into_array(self, py: Python, dimensions: usize) -> PyResult<Bound<PyAny>> {
        Ok(match self {
            Self::Positions(list) => {
                let rows = list.len() / dimensions;
                list.into_pyarray(py).reshape([rows, dimensions])?.into_any()
            }
            Self::Ids(list) => list.into_pyarray(py).into_any(),
            Self::Weights(list) | Self::Sizes(list) => list.into_pyarray(py).into_any(),
            Self::HasCell(list) => list.into_pyarray(py).into_any(),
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
    let pattern = Pattern::new(worley, &area, options)?;
    let labels = flag("outer", outer)?.then(|| labels(py, &pattern, area)).transpose()?;

    let is_outer = |position: &[f64]| {
        (0..min.len()).any(|axis| !(min[axis]..max[axis]).contains(&position[axis]))
    };
    py.detach(|| {
        table.list(&pattern, [&min, &max], |_| true)?;
        labels.map_or(Ok(()), |labels| table.list(&pattern, labels.surroundings(), is_outer))
    })?;
    let arrays = table.0.into_iter().map(|column| column.into_array(py, min.len()));
    let mut arrays = arrays.collect::<PyResult<Vec<_>>>()?;
    Ok(if is_sequence(value) { PyTuple::new(py, arrays)?.into_any() } else { arrays.remove(0) })
}

impl Table {
    /// Adds those points of a box that are `wanted`.
    fn list(
        &mut self,
        pattern: &Pattern,
        corners @ [min, max]: [&[f64]; 2],
        wanted: impl Fn(&[f64]) -> bool,
    ) -> Result<()> {
        let cells: f64 = min.iter().zip(max).map(|(low, high)| (high - low).ceil()).product();
        let (settings, density) = (pattern.pattern().settings(), pattern.density());
        let least = density.map_or(settings.points as f32, |density| density.range()[0]);
        let mean = cells * f64::from(least);
        // With room for a Poisson count far above its mean, so that the table is seldom moved.
        self.reserve((mean + 8.0 * mean.sqrt()) as usize + BATCH, min.len())?;
        match min.len() {
            2 => self.list_in::<2>(pattern, corners, wanted),
            3 => self.list_in::<3>(pattern, corners, wanted),
            _ => self.list_in::<4>(pattern, corners, wanted),
        }
    }

    fn list_in<const D: usize>(
        &mut self,
        pattern: &Pattern,
        corners: [&[f64]; 2],
        wanted: impl Fn(&[f64]) -> bool,
    ) -> Result<()> {
        let [min, max] = corners.map(|corner| std::array::from_fn(|axis| corner[axis]));
        let mut signals = Signals::new();
        for (index, point) in pattern.points::<D>(min, max)?.enumerate() {
            if index % BATCH == 0 {
                signals.check().and_then(|()| pattern.check())?;
                self.reserve(BATCH, D)?;
            }
            if wanted(&point.position) {
                self.0.iter_mut().for_each(|column| column.add(&point));
            }
        }
        pattern.check()
    }

    fn reserve(&mut self, rows: usize, dimensions: usize) -> Result<()> {
        if !self.0.iter_mut().all(|column| column.reserve(rows, dimensions)) {
            return Err(
                PyMemoryError::new_err("cells: the box's points do not fit in memory").into()
            );
        }
        Ok(())
    }
}
