//! Scattered samples on a simple lattice, in a window of a few cells, for the commonest queries.
//!
//! This is the window search with everything constant and no list of points. From a sample to its
//! result is a longer chain of dependent instructions than a processor can see ahead, so the work
//! is in short loops over a *stage* of samples, each a function with the registers to itself.

mod fourth;
mod look;
mod place;

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use super::evaluate::covers;
use super::span::Span;
use super::tag::tag_part;
use super::{Batch, Found, Job, Query};
use crate::Metric;
use crate::lattice::Lattice;
use crate::positions::{BATCH, Plane, vectors};
pub(super) use fourth::look_for_fourth;
use look::{CHEBYSHEV, CROSS, JITTERED, MANHATTAN, TAGGED};
pub(super) use look::{CORE_AND_FACES, EUCLIDEAN, FACES, FOURTH, look};
pub(super) use place::{MIRRORED, Runs, place};

/// How many samples go through each loop at a time: few enough for the first-level cache.
pub(super) const fn stage_len(dimensions: usize) -> usize {
    if dimensions == 2 { 128 } else { 64 }
}

/// Searches `width` cells across if there is a kernel for that, or else hands the job back.
#[inline(always)]
pub(super) fn try_search<'a, 'b, S: Simd, const D: usize>(
    simd: S,
    job: Job<'a, 'b>,
    width: usize,
    runs: &mut Runs,
) -> Option<Job<'a, 'b>> {
    let (query, needs) = (job.query, job.query.needs);
    if !query.lattice.is_simple() || needs.offset || needs.borders > 0 {
        return Some(job);
    }
    let look: Look<S> =
        match (query.metric, query.lattice.jitter < 1.0, needs.tag, needs.tracked(), width) {
            (Metric::Euclidean, false, false, 1, 2) => look::<S, D, 1, 2, EUCLIDEAN>,
            (Metric::Euclidean, false, false, 1, 3) => look::<S, D, 1, 3, EUCLIDEAN>,
            (Metric::Euclidean, false, false, 2, 3) => look::<S, D, 2, 3, EUCLIDEAN>,
            (Metric::Euclidean, false, false, _, 3) => look::<S, D, 4, 3, EUCLIDEAN>,
            (Metric::Euclidean, false, false, _, 4) => look::<S, D, 4, 4, EUCLIDEAN>,
            (Metric::Euclidean, true, false, 1, 2) => look::<S, D, 1, 2, JITTERED>,
            (Metric::Euclidean, true, false, 1 | 2, 3) => look::<S, D, 2, 3, JITTERED>,
            (Metric::Euclidean, false, true, 1, 3) => look::<S, D, 1, 3, TAGGED>,
            (Metric::Manhattan, false, false, 1, 3) if const { D == 4 } => {
                search::<S, D>(simd, job, 4, look::<S, D, 1, 4, CROSS>, runs);
                return None;
            }
            (Metric::Manhattan, false, false, 1, 3) => look::<S, D, 1, 3, MANHATTAN>,
            (Metric::Manhattan, false, false, 1, 4) => look::<S, D, 1, 4, MANHATTAN>,
            (Metric::Manhattan, false, false, 2, 3) => look::<S, D, 2, 3, MANHATTAN>,
            (Metric::Chebyshev, false, false, 1, 2) => look::<S, D, 1, 2, CHEBYSHEV>,
            (Metric::Chebyshev, false, false, 1 | 2, 3) => look::<S, D, 2, 3, CHEBYSHEV>,
            _ => return Some(job),
        };
    search::<S, D>(simd, job, width, look, runs);
    None
}

/// Whether a query's first window is the core of two, and [`add_faces`] can improve on it.
pub(super) fn has_faces(query: &Query) -> bool {
    query.plain
        && query.first_width == 2
        && query.needs.ranks() == 1
        && query.lattice.is_simple()
        && query.lattice.jitter == 1.0
}

/// Looks across the faces for the packed samples that came from `indices`, and lowers their least
/// ranks in `found`. Keeps the indices that are still unproven, and says how many there are.
#[simd]
pub(super) fn add_faces<S: Simd, const D: usize>(
    simd: S,
    query: &Query,
    (packed, indices): (Batch, &mut Plane<u32>),
    (found, faces): (&mut Found, &mut Found),
    runs: &mut Runs,
) -> usize {
    // A sample from a cluster has seen only those points of its core that are within reach.
    let (lattice, reached) = (&query.lattice, query.horizon());
    let (len, mut left) = (packed.positions.len().min(BATCH), 0);
    for start in (0..len).step_by(stage_len(D)) {
        let stage = start..len.min(start + stage_len(D));
        place::<S, D, MIRRORED>(simd, lattice, packed, stage.clone(), runs);
        look::<S, D, 1, MIRRORED, FACES>(simd, lattice, runs, stage, faces);
    }
    for at in 0..len {
        let index = indices[at];
        let rank = &mut found.ranks[0][index as usize % BATCH];
        *rank = f32::from_bits(rank.to_bits().min(faces.ranks[0][at].to_bits()));
        indices[left % BATCH] = index;
        left += usize::from((*rank >= runs.horizons[at]) | (*rank >= reached));
    }
    left
}

type Look<S> = fn(S, &Lattice, &mut Runs, Range<usize>, &mut Found);

#[simd]
fn search<S: Simd, const D: usize>(
    simd: S,
    job: Job,
    width: usize,
    look: Look<S>,
    runs: &mut Runs,
) {
    let Job { query, batch, range, answers } = job;
    for start in range.clone().step_by(stage_len(D)) {
        let stage = start..range.end.min(start + stage_len(D));
        match width {
            2 => place::<S, D, 2>(simd, &query.lattice, batch, stage.clone(), runs),
            3 => place::<S, D, 3>(simd, &query.lattice, batch, stage.clone(), runs),
            _ => place::<S, D, 4>(simd, &query.lattice, batch, stage.clone(), runs),
        }
        look(simd, &query.lattice, runs, stage.clone(), answers.found);
        let Found { ranks, tags, .. } = &mut *answers.found;
        if query.plain {
            // The same, with nothing left to decide inside the loop.
            let last = &ranks[query.needs.ranks() - 1];
            for at in vectors::<S>(stage) {
                let horizon = load(simd, &runs.horizons, at);
                answers.stragglers.mark(load(simd, last, at).simd_ge(horizon * horizon), at);
            }
            continue;
        }
        for at in vectors::<S>(stage) {
            let horizon = load(simd, &runs.horizons, at);
            let mut proven = load(simd, &ranks[query.needs.ranks() - 1], at)
                .simd_lt(query.metric.rank_of(horizon));
            if query.needs.smooth {
                proven &=
                    covers::<S>(query, each!(|n| load(simd, &ranks[3 * n], at)), horizon, horizon);
            }
            answers.stragglers.mark(!proven, at);
            if query.needs.tag {
                let mut tag = load(simd, tags, at);
                for axis in 0..D {
                    tag += tag_part::<S>(
                        Span::load(simd, &batch.positions.axes[axis], at, 3).first,
                        axis,
                    );
                }
                store(tag, tags, at);
            }
        }
    }
}
