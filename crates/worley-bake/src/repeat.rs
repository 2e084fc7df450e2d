//! Copies of one tile, side by side.
//!
//! A recipe goes on smoothly beyond its tile even if it doesn't repeat there, so merely sampling
//! farther would hide the very seams that the copies are meant to show.

use std::ops::Range;

use worley::Grid;

use crate::{Error, Fill};

/// Samples along one axis that lie in the same copy, and where that copy starts.
type Run = (Range<usize>, f64);

/// Fills `buffers` for `grid` at `origin`, with each position wrapped into the box from 0 to `extent`.
pub(crate) fn fill(
    fill: &Fill,
    grid: &Grid,
    origin: &[f64],
    extent: [f64; 3],
    buffers: &mut [&mut [f32]],
) -> Result<(), Error> {
    let (axes, placed) = (origin.len(), grid.with_origin(origin));
    let size = [0, 1, 2].map(|axis| grid.size().get(axis).copied().unwrap_or(1));
    let [columns, rows, layers] =
        [0, 1, 2].map(|axis| runs(&placed, axis, size[axis], extent[axis]));
    let channels: Vec<usize> = buffers.iter().map(|buffer| buffer.len() / grid.len()).collect();
    let mut fill_copy = |runs: [&Run; 3]| {
        let origin: Vec<f64> = origin.iter().zip(runs).map(|(at, run)| at - run.1).collect();
        let (start, sides) = (runs.map(|run| run.0.start), runs.map(|run| run.0.len()));
        let part =
            grid.with_origin(origin).chunk(&start.map(|at| at as i64)[..axes], &sides[..axes]);
        let mut parts: Vec<_> =
            channels.iter().map(|count| vec![0.0; count * part.len()]).collect();
        fill(&part, &mut parts.iter_mut().map(Vec::as_mut_slice).collect::<Vec<_>>())?;
        for ((buffer, part), count) in buffers.iter_mut().zip(parts).zip(&channels) {
            for (index, line) in part.chunks(count * sides[0]).enumerate() {
                let (y, z) = (start[1] + index % sides[1], start[2] + index / sides[1]);
                let first = start[0] + size[0] * (y + size[1] * z);
                buffer[count * first..][..line.len()].copy_from_slice(line);
            }
        }
        Ok::<(), Error>(())
    };
    for layer in &layers {
        for row in &rows {
            columns.iter().try_for_each(|column| fill_copy([column, row, layer]))?;
        }
    }
    Ok(())
}

fn runs(grid: &Grid, axis: usize, samples: usize, extent: f64) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for index in 0..samples {
        let copy = (grid.coordinate(axis, index) / extent).floor() * extent;
        match runs.last_mut() {
            Some(run) if run.1 == copy => run.0.end += 1,
            _ => runs.push((index..index + 1, copy)),
        }
    }
    runs
}
