//! A cluster's borders, a *patch* at a time: a few vectors that lie one above the other if the batch
//! is a strip. That is squarer than a row, so it crosses fewer borders.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::{align_stack, prelude::*};

use super::groups::Boxes;
use super::shared::Shared;
use crate::plan::GROUP;
use crate::query::Query;
use crate::samples::{BATCH, Frames, MAX_LANES, Plane, vectors};
use crate::search::borders::Owners;
use crate::search::hits::Hits;

/// Writes the `K` nearest borders, and the nearest point's rank and tag, for a run of groups whose
/// coordinates are `local`. A patch has `N` vectors.
#[simd]
#[inline(never)]
pub(super) fn measure<S: Simd, const D: usize, const K: usize, const N: usize>(
    simd: S,
    query: &Query,
    (owners, boxes): (&Owners, Boxes),
    (local, run): ([&Plane<f32>; D], Range<usize>),
    hits: &mut Hits,
) {
    align_stack(simd);
    let query = &{ *query };
    for group in run.start..run.end.min(BATCH / GROUP) {
        for patch in 0..GROUP / (N * lanes::<S>()) {
            let columns = MAX_LANES / lanes::<S>();
            let first =
                group * GROUP + patch / columns * N * MAX_LANES + patch % columns * lanes::<S>();
            let at = |n: usize| first + n * MAX_LANES;
            let samples = each!(|n| each!(|axis| load(simd, local[axis], at(n))));
            let measured = owners.measure::<S, D, K, N>(simd, boxes.number_of(group), samples);
            for n in 0..N {
                store(measured.points[n], &mut hits.points[0], at(n));
                store(measured.tags[n], &mut hits.tags, at(n));
                for rank in 0..K {
                    store(measured.borders[n][rank], &mut hits.borders[rank], at(n));
                }
            }
            if !measured.is_all_proven(query) {
                for (n, proven) in measured.proven(query).into_iter().enumerate() {
                    hits.stragglers.add::<S>(!proven, at(n));
                }
            }
        }
    }
}

/// [`measure`] for a query that [traces](crate::search::trace) its points. It proves nothing.
#[simd]
#[inline(never)]
pub(super) fn trace<S: Simd, const D: usize, const K: usize>(
    simd: S,
    (query, frames): (&Query, Option<&Frames>),
    (owners, boxes): (&Owners, Boxes),
    (shared, samples): (Shared<S, D>, Range<usize>),
    hits: &mut Hits,
) {
    align_stack(simd);
    for at in vectors::<S>(samples) {
        let frame = frames.map(
            #[inline(always)]
            |frames| frames.load::<S, D>(simd, at),
        );
        let (nearest, borders) = owners.trace::<S, D, K>(
            simd,
            boxes.number_of(at / GROUP),
            shared.samples(at),
            frame.as_ref(),
        );
        nearest.write_points(shared, (at, 1), hits);
        borders.write_borders(shared, (at, query.needs.traced_borders.into()), hits);
    }
}
