//! The nearest point under the Euclidean metric, on an endless jittered grid in 2D or 3D. Eight cells
//! in each of up to three layers prove it at 99 positions in 100.

use worley_simd::prelude::*;

use super::leader::Leader;
use crate::pattern::geometry::SLACK;
use crate::pattern::lattice::{BIAS, Lattice};
use crate::pattern::snap::{UNIT, split_in_lanes};
use crate::pattern::{Metric, hash};
use crate::search::ranks::{keep_least, no_ranks};

/// For a sample above its nearest corner, the steps from there to the cells around its own but the
/// farthest. Along z, they are the steps to the layers. Those for a sample below are the mirror image.
/// Vectors with more lanes than that take in further cells.
const STEPS: [[i32; 16]; 3] = [
    [-1, 0, -1, 0, 1, 1, -1, 0, 1, -2, -2, -2, -1, 0, 1, -2],
    [-1, -1, 0, 0, -1, 0, 1, 1, 1, -1, 0, 1, -2, -2, -2, -2],
    [-1, 0, 1, 1, -1, 0, 1, 1, -1, 0, 1, 1, -1, 0, 1, 1],
];

/// The least rank.
#[inline(always)]
pub(crate) fn least_rank<S: Simd, const D: usize>(
    simd: S,
    lattice: &Lattice,
    position: [f64; D],
) -> Option<f32> {
    let mut best = no_ranks::<S, 1>(simd);
    let horizon = visit(
        simd,
        lattice,
        position,
        #[inline(always)]
        |rank, _| keep_least(&mut best, rank),
    );
    let least = f32::from_bits(best[0].to_bits().cast_signed().reduce_min() as u32);
    (least < horizon).then_some(least)
}

/// The nearest point's id, unless there is a tie.
#[inline(always)]
pub(crate) fn nearest_id<S: Simd, const D: usize>(
    simd: S,
    lattice: &Lattice,
    position: [f64; D],
) -> Option<u32> {
    let mut leader = Leader::<S, 1>::new(simd);
    let horizon = visit(
        simd,
        lattice,
        position,
        #[inline(always)]
        |rank, seeds| leader.add(rank, [seeds]),
    );
    leader.winner(horizon).map(|[seed]| hash::mix(seed))
}

/// Visits the points' ranks and the seeds of their ids, and gives the rank that they prove.
#[inline(always)]
fn visit<S: Simd, const D: usize>(
    simd: S,
    lattice: &Lattice,
    position: [f64; D],
    mut visit: impl FnMut(F32s<S>, U32s<S>),
) -> f32 {
    let splits: [(U32s<S>, I32s<S>); D] = each!(|axis| split_in_lanes(simd, position[axis]));
    for at in (0..8).step_by(lanes::<S>()) {
        let runs: [_; D] =
            each!(|axis| run::<S>(lattice, axis, splits[axis], load(simd, &STEPS[axis], at)));
        for layer in 0..if D > 2 { 3 } else { 1 } {
            let mut key = runs[0].0 * runs[1].0;
            let mut shifts: [F32s<S>; D] = each!(|axis| runs[axis].1);
            for axis in 2..D {
                key *= runs[axis].0[layer];
                shifts[axis] = splat(simd, shifts[axis][layer]);
            }
            let rank = Metric::Euclidean.rank(simd, lattice.offset::<S, D>(key, shifts));
            visit(rank, hash::id_seeds::<S>(key, runs[0].0, splat(simd, 0u32)));
        }
    }

    // Any other cell is past the far corner, or a whole cell away. As integers, this takes none of
    // the vector units' time.
    let gaps: [i64; 2] =
        each!(|axis| i64::from(((1.0 - SLACK) / UNIT) as i32 - splits[axis].1[0].abs()));
    let horizon =
        (gaps[0] * gaps[0] + gaps[1] * gaps[1]).min(((1.0 - SLACK) / (UNIT * UNIT)) as i64);
    horizon as f32 * (UNIT * UNIT)
}

/// The hashes of the cells at some steps from a sample's corner, and what turns a biased coordinate
/// in each into an offset.
#[inline(always)]
fn run<S: Simd>(
    lattice: &Lattice,
    axis: usize,
    (corner, fraction): (U32s<S>, I32s<S>),
    steps: I32s<S>,
) -> (U32s<S>, F32s<S>) {
    let (simd, below, steps) = (corner.token(), fraction.simd_lt(0), [steps, !steps]);
    // The steps are constants, so only the corner's multiplication is left, and nothing delays it.
    let spreads: [U32s<S>; 2] = each!(|side| steps[side].cast_unsigned() * hash::STRIDE[axis]);
    let salts = below.select(spreads[1], spreads[0]) + lattice.hasher.salts[axis];
    let walls: [F32s<S>; 2] = each!(|side| steps[side].to_float::<F32s<S>>() - BIAS);
    (
        hash::axis::<S>(axis, corner, splat(simd, 0u32), salts),
        below.select(walls[1], walls[0]) - fraction.to_float::<F32s<S>>() * UNIT,
    )
}
