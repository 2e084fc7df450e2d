//! Cuts a grid into pieces that fit a device's limits, and tells a kernel where each lies.

use std::array::from_fn;

use worley::{Grid, MAX_COORDINATE};
use worley_recipe::{Part, Parts};

use crate::Error;

/// A kernel multiplies a sample's index by 16 bits at a time, so the index has to fit in 16 too.
pub(crate) const MAX_SIDE: usize = 0xFFFF;

pub(crate) fn sides(grid: &Grid) -> [usize; 4] {
    from_fn(|axis| grid.size().get(axis).copied().unwrap_or(1))
}

/// The distance between neighbouring samples along each axis.
pub(crate) fn steps(grid: &Grid) -> [f64; 4] {
    let sides = sides(grid);
    from_fn(|axis| {
        let last = sides[axis].saturating_sub(1);
        (grid.coordinate(axis, last) - grid.coordinate(axis, 0)) / last.max(1) as f64
    })
}

pub(crate) fn check_range(grid: &Grid) -> Result<(), Error> {
    let ends = sides(grid).into_iter().enumerate().flat_map(|(axis, side)| {
        [0, side.saturating_sub(1)].map(|index| grid.coordinate(axis, index))
    });
    let mut outside = ends.filter(|end| !(-MAX_COORDINATE..=MAX_COORDINATE).contains(end));
    outside.next().map_or(Ok(()), |end| Err(Error::OutOfRange(end)))
}

/// Pieces of up to 3 axes, each contiguous in a buffer. Cuts across x fall on multiples of 4.
pub(crate) fn pieces(
    grid: &Grid,
    max_samples: usize,
    max_side: usize,
) -> impl Iterator<Item = Part> {
    let (sides, mut most, mut samples) = (sides(grid), [1; 4], 1);
    for axis in 0..3 {
        let fitting = max_side.min(max_samples / samples);
        if sides[axis] > fitting {
            most[axis] = if fitting >= 4 { fitting / 4 * 4 } else { fitting.max(1) };
            break;
        }
        most[axis] = sides[axis].max(1);
        samples *= most[axis];
    }
    Parts::new(sides, most).iter()
}

/// The `Piece` of `kernel.wgsl`.
pub(crate) fn uniforms(
    piece: &Part,
    grid: &Grid,
    destination: [u32; 4],
    phase: f32,
) -> Vec<[u32; 4]> {
    let (own, [x, y, z, _]) = (piece.of(grid), piece.size.map(|side| side as u32));
    let steps = steps(&own);
    let mut rows =
        vec![[x, y, z, phase.to_bits()], destination, steps.map(|step| (step as f32).to_bits())];
    for numbers in [from_fn(|axis| own.coordinate(axis, 0)), steps] {
        let fixed = numbers.map(|number| (number * (1u64 << 48) as f64).round() as i128);
        rows.extend([0, 16, 32].map(|shift| fixed.map(|fixed| (fixed >> shift) as u32 & 0xFFFF)));
        rows.push(fixed.map(|fixed| (fixed >> 48) as u32));
    }
    rows
}
