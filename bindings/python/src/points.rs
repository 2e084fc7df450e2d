//! The feature points of a box.

use numpy::PyArray2;
use numpy::prelude::*;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use worley::Worley;

use crate::arguments::{self, AreaArguments, flag, optional};
use crate::error::Result;
use crate::labels::labels;
use crate::signals::Signals;

/// Rows of coordinates, x first.
#[derive(Default)]
struct Table(Vec<f64>);

#[pyfunction]
pub fn points<'py>(
    shape: &Bound<PyAny>,
    area: AreaArguments,
    outer: &Bound<PyAny>,
    options: &Bound<'py, PyDict>,
) -> Result<Bound<'py, PyArray2<f64>>> {
    let (py, mut area) = (options.py(), area.area()?);
    if let Some(size) = optional(shape, arguments::size)? {
        area = area.under(&size)?;
    }
    let [min, max] = area.bounds()?;
    let worley = area.pattern(arguments::settings(options)?, min.len())?;
    let labels = flag("outer", outer)?.then(|| labels(py, worley, area)).transpose()?;

    let mut table = Table::default();
    let is_outer = |position: &[f64]| {
        (0..min.len()).any(|axis| !(min[axis]..max[axis]).contains(&position[axis]))
    };
    py.detach(|| {
        table.list(&worley, [&min, &max], |_| true)?;
        labels.map_or(Ok(()), |labels| table.list(&worley, labels.surroundings(), is_outer))
    })?;
    let rows = table.0.len() / min.len();
    Ok(table.0.into_pyarray(py).reshape([rows, min.len()])?)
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
        let too_many =
            |_| PyMemoryError::new_err(format!("cells: {mean:.1e} points do not fit in memory"));
        self.0.try_reserve_exact(rows.saturating_mul(min.len())).map_err(too_many)?;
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
                self.0.extend(point.position);
            }
            if index % 1024 == 0 {
                signals.check()?;
            }
        }
        Ok(())
    }
}
