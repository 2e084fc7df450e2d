//! Cells as polygons.

use numpy::prelude::*;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{self, AreaArguments};
use crate::error::{Error, Result};
use crate::pattern::Pattern;
use crate::signals::{self, Length};
use crate::tables::{Column, Points, Rows, rows, table};

/// The polygons of fewer points than this take a few hundredths of a second at most.
const FEW: f64 = 2e4;

/// The points, the corners, where each polygon's sides start, each side's corner and neighbour, and
/// each point's copy in the tile.
type Diagram<'py> = (Points<'py>, Rows<'py, f64>, [Column<'py, i32>; 4]);

#[pyfunction]
pub fn polygons<'py>(area: AreaArguments, options: &Bound<'py, PyDict>) -> Result<Diagram<'py>> {
    let (py, area) = (options.py(), area.area()?);
    let [Ok(min), Ok(max)] = area.bounds()?.map(<[f64; 2]>::try_from) else {
        return Err(Error::value("cells", "polygons are 2D, and so must cells and origin be"));
    };
    let worley = area.pattern(arguments::settings(options)?, 2)?;
    let pattern = Pattern::new(worley, &area, options)?;
    let count = (max[0] - min[0]).ceil() * (max[1] - min[1]).ceil();
    let length = Length::of(count * pattern.most_points(), FEW);
    let (polygons, lists) = signals::interruptibly(py, length, move |_| {
        let polygons = pattern.polygons(min, max)?;
        pattern.check()?;
        let (mut starts, mut corners, mut neighbors) = (vec![0], Vec::new(), Vec::new());
        for cell in polygons.iter() {
            corners.extend(cell.corner_indices.iter().map(|&index| index as i32));
            neighbors.extend(cell.neighbors.iter().map(|&index| index as i32));
            starts.push(corners.len() as i32);
        }
        let indices = 0..polygons.points().len() as u32;
        let wrapped = indices.map(|index| polygons.wrapped(index) as i32).collect();
        Ok((polygons, [starts, corners, neighbors, wrapped]))
    })?;
    let lists = lists.map(|list| list.into_pyarray(py));
    Ok((table(py, polygons.points()), rows(py, polygons.corners()), lists))
}
