//! Euclidean distances at scattered samples of a jittered grid: the commonest use of a window.
//!
//! This is [`window`](super::window) with everything constant and no list of points. From a sample
//! to its result is a longer chain of dependent instructions than a processor can see ahead. So the
//! work is in two short loops over a [stage](stages), each with the registers to itself: one hashes
//! the [`Runs`], and one measures the cells.

use std::hint::black_box;
use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::{align_stack, least, prelude::*};

use super::hits::{Batch, Hits};
use super::ranks::{keep_least, merge, no_ranks, sort_four};
use super::runs::{Runs, stages};
use super::stencil::{Cells, Faces, Horizons, Square, face_cell};
use crate::pattern::lattice::Lattice;
use crate::pattern::{Metric, hash};
use crate::plan::Stencil;
use crate::query::Query;
use crate::samples::vectors;

/// Measures a stencil's cells for a range of a batch, and lists the samples left unproven.
#[simd]
pub(super) fn search<S: Simd, const D: usize>(
    simd: S,
    (query, stencil): (&Query, Stencil),
    (batch, range): (Batch, Range<usize>),
    runs: &mut Runs,
    hits: &mut Hits,
) {
    let horizons = Horizons::<D>::new(&query.lattice, stencil, batch.positions);
    let last = query.needs.points_in_full() - 1;
    for stage in stages::<D>(range) {
        if stencil == Stencil::Faces {
            // The core's least rank waits in the second plane, which F1 doesn't use.
            let [least, second, ..] = &mut hits.points;
            let whole = stage.start..stage.end.next_multiple_of(lanes::<S>());
            second[whole.clone()].copy_from_slice(&least[whole]);
        }
        measure_stage::<S, D>(simd, (query, stencil), (batch, stage.clone()), runs, hits);
        for at in vectors::<S>(stage) {
            let mut rank = load(simd, &hits.points[last % 4], at);
            if stencil == Stencil::Faces {
                rank = least(rank, load(simd, &hits.points[1], at));
                store(rank, &mut hits.points[0], at);
            }
            let horizon = horizons.rank(simd, stencil, at);
            hits.stragglers.add::<S>(rank.simd_ge(horizon), at);
        }
    }
}

/// Writes the least ranks in a stencil's cells, for one stage.
#[inline(always)]
pub(super) fn measure_stage<S: Simd, const D: usize>(
    simd: S,
    (query, stencil): (&Query, Stencil),
    (batch, stage): (Batch, Range<usize>),
    runs: &mut Runs,
    hits: &mut Hits,
) {
    macro_rules! search {
        ($cells:expr, $ranks:literal) => {{
            runs.hash(simd, (&query.lattice.hasher, $cells), batch, stage.clone());
            measure::<S, _, D, $ranks>(simd, (&query.lattice, $cells), runs, stage, hits);
        }};
    }
    match (stencil, query.needs.points_in_full()) {
        (Stencil::Square(2), 1) => search!(Square::<2>, 1),
        (Stencil::Faces, 1) => search!(Faces::<false>, 1),
        (Stencil::CoreAndFaces, 2) if const { D == 4 } => search!(Faces::<true>, 2),
        (Stencil::Square(3), ..=2) => search!(Square::<3>, 2),
        (Stencil::Square(3), _) => search!(Square::<3>, 4),
        (Stencil::Square(4), _) => search!(Square::<4>, 4),
        _ => unreachable!("the plan has no other pass"),
    }
}

/// Writes the `K` least ranks.
#[simd]
#[inline(never)]
fn measure<S: Simd, C: Cells, const D: usize, const K: usize>(
    simd: S,
    (lattice, cells): (&Lattice, C),
    runs: &Runs,
    stage: Range<usize>,
    hits: &mut Hits,
) {
    align_stack(simd);
    let lattice = lattice.assume_jittered_grid();
    // Full jitter needs no scaling, so it has a loop of its own.
    if const { D < 4 } && lattice.jitter < 1.0 {
        measure_on::<S, C, D, K>(simd, (&lattice, cells), runs, stage, hits);
    } else {
        let lattice = Lattice { jitter: 1.0, ..lattice };
        measure_on::<S, C, D, K>(simd, (&lattice, cells), runs, stage, hits);
    }
}

#[inline(always)]
fn measure_on<S: Simd, C: Cells, const D: usize, const K: usize>(
    simd: S,
    (lattice, cells): (&Lattice, C),
    runs: &Runs,
    stage: Range<usize>,
    Hits { points, .. }: &mut Hits,
) {
    // Hiding a count keeps its loop rolled. Unrolled, a large stencil would spill its registers.
    let hidden = |count: usize| black_box(count).min(count);
    let (steps, width) =
        (runs.steps::<D>(cells.steps()), if C::HAS_SQUARE { cells.width() } else { 0 });
    let layers = if D > 2 && width > 2 { hidden(width) } else { width };
    let faces = match (C::HAS_FACES, D) {
        (false, _) => 0,
        (true, 4) => hidden(D),
        (true, _) => D,
    };
    for at in vectors::<S>(stage) {
        let rank_at = {
            #[inline(always)]
            |cell: [usize; 4]| {
                let key =
                    hash::key::<S, D>(each!(|axis| steps[axis][cell[axis]].hash.load(simd, at)));
                let shifts = each!(|axis| steps[axis][cell[axis]].shift.load(simd, at));
                Metric::Euclidean.rank(simd, lattice.offset::<S, D>(key, shifts))
            }
        };
        let mut best = no_ranks::<S, K>(simd);
        for w in 0..if D > 3 { layers } else { 1 } {
            for z in 0..if D > 2 { layers } else { 1 } {
                for y in 0..if width > 3 { layers } else { width } {
                    if K == 4 && width == 4 {
                        // Sorting a row and merging it takes fewer steps than adding its points.
                        let mut row: [F32s<S>; K] = each!(|x| rank_at([x, y, z, w]));
                        sort_four(&mut row);
                        merge(&mut best, row);
                    } else {
                        for x in 0..width {
                            keep_least(&mut best, rank_at([x, y, z, w]));
                        }
                    }
                }
            }
        }
        for across in 0..faces {
            for number in 0..1 << (D - 1) {
                keep_least(&mut best, rank_at(face_cell(across, number)));
            }
        }
        for rank in 0..K {
            store(best[rank], &mut points[rank], at);
        }
    }
}
