//! The second loop of a stage: measuring the cells of each window.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::{least, prelude::*};

use super::place::{MIRRORED, Runs, Step, step_at};
use crate::Metric;
use crate::lattice::{BIAS, Lattice};
use crate::positions::vectors;
use crate::ranks::{keep_least, merge, no_ranks, sort_four};
use crate::search::tag::tag_of;
use crate::search::{Found, SLACK};

// The kinds of kernel. All but `JITTERED` are for full jitter, and Euclidean unless they say otherwise.
pub(in crate::search) const EUCLIDEAN: u8 = 0;
pub(super) const JITTERED: u8 = 1;
pub(super) const TAGGED: u8 = 2;
pub(super) const MANHATTAN: u8 = 3;
pub(super) const CHEBYSHEV: u8 = 4;
// These take a window placed as `MIRRORED`, and only the cells across the faces of its core of two,
// or those and the core.
pub(in crate::search) const FACES: u8 = 5;
pub(in crate::search) const CORE_AND_FACES: u8 = 6;
// In a window of four, the core of two and the cells across its faces, under the Manhattan metric.
pub(super) const CROSS: u8 = 7;
// F4 alone in 2D, which has a loop of its own.
pub(in crate::search) const FOURTH: u8 = 8;

/// Writes the `K` least ranks in each placed window. `TAGGED` also writes the nearest point's tag,
/// less that of the window's first cell.
#[simd]
#[inline(never)]
pub(in crate::search) fn look<
    S: Simd,
    const D: usize,
    const K: usize,
    const W: usize,
    const KIND: u8,
>(
    simd: S,
    lattice: &Lattice,
    runs: &mut Runs,
    stage: Range<usize>,
    found: &mut Found,
) {
    if K == 4 {
        // An aligned local makes the compiler align the stack, so that no spill straddles two lines.
        std::hint::black_box(&splat(simd, 0u32));
    }
    // Large windows stay loops: unrolled, they would spill their registers and compile slowly.
    let width = if KIND == FACES {
        0
    } else if KIND == CORE_AND_FACES || KIND == CROSS {
        2
    } else {
        W
    };
    let rolled = if D > 2 && width > 2 { std::hint::black_box(width).min(width) } else { width };
    let faces = if W != MIRRORED && KIND != CROSS {
        0
    } else if D > 3 {
        std::hint::black_box(D).min(D)
    } else {
        D
    };
    // The step at which the core starts.
    let core = usize::from(KIND == CROSS);
    for (at, placed) in vectors::<S>(stage).zip(runs.steps.0.chunks_exact(step_at::<S, D, W>(D, 0)))
    {
        let (mut best, mut tag) = (no_ranks::<S, K>(simd), splat(simd, 0u32));
        for w in 0..if D > 3 { rolled } else { 1 } {
            for z in 0..if D > 2 { rolled } else { 1 } {
                for y in 0..if width > 3 { rolled } else { width } {
                    if K == 4 && W == 4 {
                        // Sorting a row and merging it takes fewer steps than adding its points one by one.
                        let mut row: [F32s<S>; K] = each!(|x| rank::<S, D, W, KIND>(
                            simd,
                            lattice,
                            placed,
                            each!(|axis| [x, y, z, w][axis])
                        ));
                        sort_four(&mut row);
                        merge(&mut best, row);
                        continue;
                    }
                    for x in 0..width {
                        let steps: [usize; D] = each!(|axis| [x, y, z, w][axis] + core);
                        let rank = rank::<S, D, W, KIND>(simd, lattice, placed, steps);
                        if KIND == TAGGED {
                            tag = rank
                                .to_bits()
                                .cast_signed()
                                .simd_le(best[0].to_bits().cast_signed())
                                .select(splat(simd, tag_of(steps)), tag);
                        }
                        keep_least(&mut best, rank);
                    }
                }
            }
        }
        for across in 0..faces {
            // Whichever axis a face is across, the steps of even parity give each of its cells once.
            for cell in 0..1usize << (D - 1) {
                let steps = cell << 1 | (cell.count_ones() as usize & 1);
                for &face in if KIND == CROSS { &[0, 3][..] } else { &[2] } {
                    let steps = each!(|axis| if axis == across {
                        face
                    } else {
                        (steps >> axis & 1) + core
                    });
                    keep_least(&mut best, rank::<S, D, W, KIND>(simd, lattice, placed, steps));
                }
            }
        }
        for rank in 0..K {
            store(best[rank], &mut found.ranks[rank], at);
        }
        if KIND == CROSS {
            // Any other cell of the window is past two of the core's walls.
            let mut gaps = no_ranks::<S, 2>(simd);
            for axis in 0..D {
                let shift = Step::load::<D, W>(simd, placed, axis, 2).shift;
                keep_least(&mut gaps, splat(simd, 1.0 - SLACK) - (shift + BIAS).abs());
            }
            store(least(load(simd, &runs.horizons, at), gaps[0] + gaps[1]), &mut runs.horizons, at);
        }
        if KIND == TAGGED {
            store(tag, &mut found.tags, at);
        }
    }
}

/// The rank of the point in the cell at these steps.
#[inline(always)]
pub(super) fn rank<S: Simd, const D: usize, const W: usize, const KIND: u8>(
    simd: S,
    lattice: &Lattice,
    placed: &[u32],
    steps: [usize; D],
) -> F32s<S> {
    let cell = each!(|axis| Step::load::<D, W>(simd, placed, axis, steps[axis]));
    rank_in::<S, D, KIND>(simd, lattice, cell)
}

/// The rank of the point in a cell.
#[inline(always)]
pub(super) fn rank_in<S: Simd, const D: usize, const KIND: u8>(
    simd: S,
    lattice: &Lattice,
    cell: [Step<S>; D],
) -> F32s<S> {
    let mut key = cell[D - 1].hash;
    for axis in (0..D - 1).rev() {
        key *= cell[axis].hash;
    }
    let offset: [F32s<S>; D] = each!(|axis| {
        let place = if KIND == JITTERED {
            lattice.still::<S, true>(key, axis)
        } else {
            lattice.still::<S, false>(key, axis)
        };
        place + cell[axis].shift
    });
    let metric = match KIND {
        MANHATTAN | CROSS => Metric::Manhattan,
        CHEBYSHEV => Metric::Chebyshev,
        _ => Metric::Euclidean,
    };
    metric.rank(simd, offset)
}
