//! The second loop of a stage, for F4 alone in 2D.
//!
//! F4 needs a window of four, but of two cells on opposite sides of it, one is nearly always too far
//! to count. So only the nearer of each pair is ranked, and the other limits the horizon.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::{greatest, least, prelude::*};

use super::look::{EUCLIDEAN, rank, rank_in};
use super::place::{Runs, Step, step_at};
use crate::lattice::{BIAS, Lattice};
use crate::positions::vectors;
use crate::ranks::{merge, sort_four};
use crate::search::{Found, SLACK};

/// Writes the fourth rank in each placed window of four as the first of `found`, and for its horizon
/// the least rank that was passed over.
#[simd]
#[inline(never)]
pub(in crate::search) fn look_for_fourth<S: Simd>(
    simd: S,
    lattice: &Lattice,
    runs: &mut Runs,
    stage: Range<usize>,
    found: &mut Found,
) {
    // An aligned local makes the compiler align the stack, so that no spill straddles two lines.
    std::hint::black_box(&splat(simd, 0u32));
    for (at, placed) in vectors::<S>(stage).zip(runs.steps.0.chunks_exact(step_at::<S, 2, 4>(2, 0)))
    {
        // The farther of two opposite corners is at least √2 away, and so is all outside the window.
        let mut passed_over = splat(simd, 2.0 - SLACK);
        let mut nearer = {
            #[inline(always)]
            |[a, b]: [F32s<S>; 2]| {
                passed_over = least(passed_over, greatest(a, b));
                least(a, b)
            }
        };
        let rank_at = {
            #[inline(always)]
            |steps| rank::<S, 2, 4, EUCLIDEAN>(simd, lattice, placed, steps)
        };
        let mut core: [F32s<S>; 4] = each!(|n| rank_at([1 + n % 2, 1 + n / 2]));
        let mut sides: [F32s<S>; 4] = each!(|n| {
            let [x, y] = [[0, 1], [0, 2], [1, 0], [2, 0]][n];
            nearer([rank_at([x, y]), rank_at([3 - x, 3 - y])])
        });
        let corners = near_corners(simd, placed);
        let corner = nearer(each!(|n| rank_in::<S, 2, EUCLIDEAN>(simd, lattice, corners[n])));
        sort_four(&mut core);
        sort_four(&mut sides);
        merge(&mut core, sides);
        store(least(core[3], greatest(core[2], corner)), &mut found.ranks[0], at);
        store(passed_over, &mut runs.horizons, at);
    }
}

/// The corner cell at the sample's end of each of a window's diagonals.
#[inline(always)]
fn near_corners<S: Simd>(simd: S, placed: &[u32]) -> [[Step<S>; 2]; 2] {
    let [x, y]: [[Step<S>; 2]; 2] =
        each!(|axis| each!(|end| Step::load::<2, 4>(simd, placed, axis, 3 * end)));
    // The first shift is −BIAS − 2 in the middle of the window, and greater towards its start.
    let mirrored = splat(simd, -2.0 * (BIAS + 2.0)) - y[0].shift;
    let is_left = [x[0].shift.simd_gt(mirrored), x[0].shift.simd_gt(y[0].shift)];
    each!(|n| [Step::select(is_left[n], x[0], x[1]), Step::select(is_left[n], y[n], y[1 - n])])
}
