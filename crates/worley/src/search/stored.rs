//! The general search for stored points: each sample gathers those within reach of it.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use super::candidates::{Bounds, Candidates};
use super::hits::{Batch, Hits};
use super::trace::{Sighting, Sightings, Sights};
use super::{proof, trace};
use crate::query::{FARTHEST, Query};
use crate::samples::{MAX_LANES, vectors};

/// The points around each of a vector of samples.
#[derive(Default)]
pub(super) struct Seen {
    points: Vec<Sightings<[f32; MAX_LANES], [u32; MAX_LANES]>>,
    len: usize,
}

impl Seen {
    /// Sets one lane of a point, which is added if it is the next. Its other lanes are absent then.
    #[inline(always)]
    fn set_lane<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        (index, lane): (usize, usize),
        (offset, [lift, area], tag): ([f32; D], [f32; 2], u32),
    ) {
        if index == self.len {
            self.len += 1;
            self.points.resize_with(self.len.max(self.points.len()), Sightings::default);
            self.points[index].store(Sighting::<S, D>::absent(simd), 0);
        }
        let (point, lane) = (&mut self.points[index], lane % MAX_LANES);
        for axis in 0..D {
            point.offset[axis][lane] = offset[axis];
        }
        (point.lift[lane], point.area[lane], point.tags[lane]) = (lift, area, tag);
    }
}

impl<S: Simd, const D: usize> Sights<S, D> for &Seen {
    #[inline(always)]
    fn count(self) -> usize {
        self.len
    }

    #[inline(always)]
    fn get(self, simd: S, index: usize, _: usize) -> Sighting<S, D> {
        self.points[index].load(simd, 0)
    }
}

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
        seen.len = 0;
        for index in at..end.min(at + lanes::<S>()) {
            let spacing = spacings.get(index - range.start).unwrap_or(&query.spacing);
            let query = query.with_spacing(spacing * effort, FARTHEST);
            let sample = each!(|axis| if axis < D { axes[axis].fraction[index] } else { 0.0 });
            let (origin, bounds) =
                (each!(|axis| axes[axis].corner[index]), Bounds { low: sample, high: sample });
            let salts = query.lattice.hasher.salts_of(batch.seeds.map(|seeds| seeds[index]));
            let mut list = candidates.gather::<S, D>(simd, &query, salts, origin, &bounds);
            // A sample in a sparse place may reach a crowded one.
            if query.needs.borders == 0 && (32..1 << 15).contains(&list.len) {
                list = candidates.cull::<S, D>(simd, &query, list, &bounds);
            }
            for number in 0..list.len {
                let (place, traits, tag) = candidates.point::<D>(list, number);
                let offset = each!(|axis| place[axis] - sample[axis]);
                seen.set_lane::<S, D>(simd, (number, index - at), (offset, traits, tag));
            }
            horizons[index - at] = query.proven_distance();
        }
        trace::answer::<S, D, _>(simd, (query, batch.frames), (&*seen, at..at + 1), hits);
        let proven = proof::of_query::<S, 1>(simd, query, (hits, at), [horizons]);
        hits.stragglers.add_pack::<S, 1>(proven, at);
    }
}
