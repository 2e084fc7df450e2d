//! The points nearest to given positions.

use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use worley::Graded;

use crate::arguments::{self, AreaArguments, whole};
use crate::arrays::Target;
use crate::error::Result;
use crate::work::{Buffer, Job};

/// About how many samples of plain 2D noise one position is worth, for each of its dimensions.
const COST: usize = 500;

/// Returns the distances, offsets, points and ids, each with a row for each position.
#[pyfunction]
pub fn nearest<'py>(
    positions: PyReadonlyArray2<f64>,
    count: &Bound<PyAny>,
    area: AreaArguments,
    threads: &Bound<PyAny>,
    options: &Bound<'py, PyDict>,
) -> Result<Vec<Bound<'py, PyAny>>> {
    let (py, count) = (options.py(), whole("count", count, 1, 4)?);
    let (rows, dimensions) = positions.as_array().dim();
    let (pattern, _) = area.pattern(options, dimensions)?;
    let coordinates = positions.as_slice().map_err(PyErr::from)?;
    let (numbers, vectors) = ([rows, count], [rows, count, dimensions]);
    let mut targets = [
        Target::floats(py, &numbers, None)?,
        Target::floats(py, &vectors, None)?,
        Target::doubles(py, &vectors)?,
        Target::integers(py, &numbers, None)?,
    ];
    let cost = COST * dimensions * pattern.pattern().settings().cost() as usize;
    let job = Job::new(&[rows], cost, arguments::threads(threads)?);
    job.run(py, targets.iter_mut().map(Target::buffer).collect(), |part, buffers| {
        let coordinates = &coordinates[part.first * dimensions..][..part.samples() * dimensions];
        match dimensions {
            2 => find::<2>(&pattern, coordinates, count, buffers),
            3 => find::<3>(&pattern, coordinates, count, buffers),
            _ => find::<4>(&pattern, coordinates, count, buffers),
        }
        pattern.check()
    })?;
    targets.into_iter().map(Target::finish).collect()
}

fn find<const D: usize>(worley: &Graded, at: &[f64], count: usize, buffers: &mut [Buffer]) {
    use Buffer::{Doubles, Floats, Integers};
    let [Floats(distances), Floats(offsets), Doubles(points), Integers(ids)] = buffers else {
        unreachable!("these are the targets")
    };
    let (offsets, points) = (offsets.as_chunks_mut::<D>().0, points.as_chunks_mut::<D>().0);
    for (row, &position) in at.as_chunks::<D>().0.iter().enumerate() {
        let found: &[_] = match count {
            1 => &worley.nearest::<1, f64, D>(position),
            2 => &worley.nearest::<2, f64, D>(position),
            _ => &worley.nearest::<4, f64, D>(position)[..count],
        };
        for (index, neighbor) in (row * count..).zip(found) {
            (distances[index], offsets[index]) = (neighbor.distance, neighbor.offset);
            (points[index], ids[index]) = (neighbor.point.position, neighbor.point.id);
        }
    }
}
