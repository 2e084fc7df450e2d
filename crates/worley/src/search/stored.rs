//! The general search for stored points: each sample gathers those within reach of it.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use super::candidates::{Bounds, Candidates};
use super::hits::{Batch, Hits};
use super::proof;
use super::trace::Seen;
use crate::query::{FARTHEST, Query};
use crate::samples::vectors;

/// Answers a query for a range of a batch, and lists the samples left unproven. It looks `effort`
/// times as far as is nearly always enough.
#[simd]
#[inline(never)]
pub(super) fn search<S: Simd, const D: usize>(
    simd: S,
    (query, effort): (&Query, f32),
    (batch, range): (Batch, Range<usize>),
    (candidates, seen): (&mut Candidates, &mut Seen),
    hits: &mut Hits,
) {
    let (axes, end) = (&batch.positions.axes, range.end.min(batch.positions.len()));
    let spacings = query.spacings(&mut (range.start..end).map(|index| batch.positions.get(index)));
    for at in vectors::<S>(range.start..end) {
        let mut horizons = splat(simd, 0.0f32);
        seen.clear();
        for index in at..end.min(at + lanes::<S>()) {
            let spacing = spacings.get(index - range.start).unwrap_or(&query.spacing);
            let query = query.with_spacing(spacing * effort, FARTHEST);
            let sample = each!(|axis| if axis < D { axes[axis].fraction[index] } else { 0.0 });
            let (origin, bounds) =
                (each!(|axis| axes[axis].corner[index]), Bounds { low: sample, high: sample });
            let salts = query.lattice.hasher.salts_of(batch.seeds.map(|seeds| seeds[index]));
            let list = candidates.gather::<S, D>(simd, &query, salts, origin, &bounds);
            for number in 0..list.len {
                let (place, traits, tag) = candidates.point::<D>(list, number);
                let offset = each!(|axis| place[axis] - sample[axis]);
                seen.set_lane::<S, D>(simd, (number, index - at), (offset, traits, tag));
            }
            horizons[index - at] = query.proven_distance();
        }
        seen.answer::<S, D>(simd, (query, batch.frames), at, hits);
        let proven = proof::of_query::<S, 1>(simd, query, (hits, at), [horizons]);
        hits.stragglers.add_pack::<S, 1>(proven, at);
    }
}
