//! The feature points of a box.

use numpy::prelude::*;
use numpy::{PyArray1, PyArray2};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use worley::Worley;

use crate::arguments::{self, AreaArguments};
use crate::error::Result;
use crate::work::Signals;

/// Rows of coordinates, x first, and an id for each.
#[derive(Default)]
struct Table {
    coordinates: Vec<f64>,
    ids: Vec<u32>,
}

type Arrays<'py> = (Bound<'py, PyArray2<f64>>, Bound<'py, PyArray1<u32>>);

#[pyfunction]
pub fn points<'py>(area: AreaArguments, options: &Bound<'py, PyDict>) -> Result<Arrays<'py>> {
    let (py, area) = (options.py(), area.area()?);
    let [min, max] = area.bounds()?;
    let worley = area.pattern(arguments::settings(options)?, min.len())?;
    let mut table = Table::default();
    py.detach(|| table.list(&worley, [&min, &max], |_| true))?;
    let rows = table.coordinates.into_pyarray(py).reshape([table.ids.len(), min.len()])?;
    Ok((rows, table.ids.into_pyarray(py)))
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
        self.coordinates.try_reserve_exact(rows.saturating_mul(min.len())).map_err(too_many)?;
        self.ids.try_reserve_exact(rows).map_err(too_many)?;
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
                self.coordinates.extend(point.position);
                self.ids.push(point.id);
            }
            if index % 1024 == 0 {
                signals.check()?;
            }
        }
        Ok(())
    }
}
