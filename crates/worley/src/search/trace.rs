//! The general form of [`reduce`](super::reduce): it knows of weights and of stretch, and *traces*
//! each rank that it keeps back to its point.
//!
//! It keeps an index beside each rank, and looks the points up at the end. So knowing all about a
//! point costs little more than knowing how far away it is.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::{is_tuned, prelude::*};

use super::hits::Hits;
use super::ranks::no_ranks;
use crate::pattern::Metric;
use crate::pattern::geometry::{ABSENT, border_rank, dot, lifted_rank};
use crate::query::Query;
use crate::samples::{Frames, Plane, vectors};

/// A point as each lane's sample sees it.
#[derive(Clone, Copy)]
pub(crate) struct Sighting<S: Simd, const D: usize> {
    /// The point minus the sample.
    pub offset: [F32s<S>; D],
    /// See [`variety`](crate::pattern::variety).
    pub lift: F32s<S>,
    pub area: F32s<S>,
    pub tag: U32s<S>,
}

impl<S: Simd, const D: usize> Sighting<S, D> {
    #[inline(always)]
    pub(super) fn absent(simd: S) -> Self {
        let (lift, area) = (splat(simd, 0.0f32), splat(simd, 1.0f32));
        Self { offset: [splat(simd, ABSENT); D], lift, area, tag: splat(simd, 0u32) }
    }
}

/// Sightings, with an array for each field.
#[derive(Clone, Default)]
#[repr(align(64))]
pub(crate) struct Sightings<Floats, Tags> {
    pub offset: [Floats; 4],
    pub lift: Floats,
    pub area: Floats,
    pub tags: Tags,
}

/// The point behind one rank, for each sample of a batch.
pub(crate) type Traced = Sightings<Plane<f32>, Plane<u32>>;

impl<Floats, Tags> Sightings<Floats, Tags>
where
    Floats: AsRef<[f32]> + AsMut<[f32]>,
    Tags: AsRef<[u32]> + AsMut<[u32]>,
{
    #[inline(always)]
    pub fn load<S: Simd, const D: usize>(&self, simd: S, at: usize) -> Sighting<S, D> {
        Sighting {
            offset: each!(|axis| load(simd, self.offset[axis].as_ref(), at)),
            lift: load(simd, self.lift.as_ref(), at),
            area: load(simd, self.area.as_ref(), at),
            tag: load(simd, self.tags.as_ref(), at),
        }
    }

    #[inline(always)]
    pub(super) fn store<S: Simd, const D: usize>(&mut self, point: Sighting<S, D>, at: usize) {
        for axis in 0..D {
            store(point.offset[axis], self.offset[axis].as_mut(), at);
        }
        store(point.lift, self.lift.as_mut(), at);
        store(point.area, self.area.as_mut(), at);
        store(point.tag, self.tags.as_mut(), at);
    }
}

/// The points that some samples may be nearest to. Each sample's are in lattice order.
pub(super) trait Sights<S: Simd, const D: usize>: Copy {
    fn count(self) -> usize;

    /// A point, as the vector of samples from `at` on sees it.
    fn get(self, simd: S, index: usize, at: usize) -> Sighting<S, D>;

    /// The point at each lane's own index. Neighbouring samples have few different ones.
    #[inline(always)]
    fn look_up(self, indices: U32s<S>, at: usize) -> Sighting<S, D> {
        let simd = indices.token();
        let (mut found, mut left) = (Sighting::absent(simd), (!indices.simd_eq(NONE)).to_bitmask());
        while left != 0 {
            let index = indices.as_slice()[left.trailing_zeros() as usize % lanes::<S>()];
            let (is_it, point) = (indices.simd_eq(index), self.get(simd, index as usize, at));
            found = Sighting {
                offset: each!(|axis| is_it.select(point.offset[axis], found.offset[axis])),
                lift: is_it.select(point.lift, found.lift),
                area: is_it.select(point.area, found.area),
                tag: is_it.select(point.tag, found.tag),
            };
            left &= !is_it.to_bitmask();
        }
        found
    }
}

/// The index of no point.
const NONE: u32 = u32::MAX;

/// The `K` least ranks so far, in order, and the indices of their points.
#[derive(Clone, Copy)]
pub(super) struct Least<S: Simd, const K: usize> {
    pub ranks: [F32s<S>; K],
    pub indices: [U32s<S>; K],
}

impl<S: Simd, const K: usize> Least<S, K> {
    #[inline(always)]
    pub fn no_points(simd: S) -> Self {
        Self { ranks: no_ranks::<S, K>(simd), indices: [splat(simd, NONE); K] }
    }

    /// A point's border with itself has NaN for a rank, which must not get in.
    #[inline(always)]
    pub fn no_borders(simd: S) -> Self {
        Self { ranks: [splat(simd, ABSENT * ABSENT); K], ..Self::no_points(simd) }
    }

    /// Adds a point. It wins a tie with those that were added before.
    #[inline(always)]
    pub fn add(&mut self, rank: F32s<S>, index: usize) {
        let (bits, index) = (rank.to_bits().cast_signed(), splat(rank.token(), index as u32));
        let stays: [Mask<S>; K] = each!(|n| bits.simd_gt(self.ranks[n].to_bits().cast_signed()));
        for n in (0..K).rev() {
            // The point takes this place, unless it moves the one before it here.
            let (mut rank, mut index) = (rank, index);
            if n > 0 {
                rank = worley_simd::greatest(rank, self.ranks[n - 1]);
                index = stays[n - 1].select(index, self.indices[n - 1]);
            }
            self.ranks[n] = worley_simd::least(self.ranks[n], rank);
            self.indices[n] = stays[n].select(self.indices[n], index);
        }
    }

    /// Writes them as the nearest points of the vector from `at` on, and the first `traced` in full.
    #[inline(always)]
    pub fn write_points<const D: usize>(
        &self,
        sights: impl Sights<S, D>,
        (at, traced): (usize, usize),
        hits: &mut Hits,
    ) {
        for rank in 0..K {
            store(self.ranks[rank], &mut hits.points[rank], at);
        }
        for rank in 0..traced.min(K) {
            let point = sights.look_up(self.indices[rank], at);
            hits.traced_point_mut(rank).store(point, at);
            if rank == 0 {
                store(point.tag, &mut hits.tags, at);
                for axis in 0..D {
                    store(point.offset[axis], &mut hits.offset[axis], at);
                }
            }
        }
    }

    /// [`Self::write_points`] for the nearest borders, and the points across them.
    #[inline(always)]
    pub fn write_borders<const D: usize>(
        &self,
        sights: impl Sights<S, D>,
        (at, traced): (usize, usize),
        hits: &mut Hits,
    ) {
        for rank in 0..K {
            store(self.ranks[rank], &mut hits.borders[rank], at);
        }
        for rank in 0..traced.min(K) {
            hits.traced_border_mut(rank).store(sights.look_up(self.indices[rank], at), at);
        }
    }
}

/// Writes all that a query needs, for a range of samples.
#[inline(always)]
pub(super) fn answer<S: Simd, const D: usize, P: Sights<S, D>>(
    simd: S,
    (query, frames): (&Query, Option<&Frames>),
    (sights, range): (P, Range<usize>),
    hits: &mut Hits,
) {
    nearest_points::<S, D, P>(simd, query, (sights, range.clone()), hits);
    let borders = match query.needs.borders {
        0 => return,
        1 if const { is_tuned::<S>() && D < 4 } => keep_borders::<S, D, P, 1>,
        _ => keep_borders::<S, D, P, 4>,
    };
    borders(simd, (query, frames), (sights, range), hits);
}

/// Writes the nearest points' ranks, and traces those that are needed.
#[inline(always)]
pub(super) fn nearest_points<S: Simd, const D: usize, P: Sights<S, D>>(
    simd: S,
    query: &Query,
    samples: (P, Range<usize>),
    hits: &mut Hits,
) {
    let keep = match (query.needs.points_to_keep(), query.metric) {
        (1, Metric::Euclidean) if const { is_tuned::<S>() && D < 4 } => keep_points::<S, D, P, 1>,
        _ => keep_points::<S, D, P, 4>,
    };
    keep(simd, query, samples, hits);
}

/// Keeps `K` ranks. If that is one, the metric is Euclidean.
#[simd]
#[inline(never)]
fn keep_points<S: Simd, const D: usize, P: Sights<S, D>, const K: usize>(
    simd: S,
    query: &Query,
    (sights, range): (P, Range<usize>),
    hits: &mut Hits,
) {
    let metric = if K == 1 { Metric::Euclidean } else { query.metric };
    let traced = query.needs.points_to_trace();
    for at in vectors::<S>(range) {
        let mut least = Least::<S, K>::no_points(simd);
        for index in 0..sights.count() {
            let Sighting { offset, lift, .. } = sights.get(simd, index, at);
            let rank = match metric {
                Metric::Euclidean => lifted_rank(offset, lift),
                _ => other_rank(simd, metric, offset),
            };
            least.add(rank, index);
        }
        least.write_points(sights, (at, traced), hits);
    }
}

/// [`Metric::rank`] as a call of its own, which keeps the other metrics out of the loop.
#[simd]
#[inline(never)]
fn other_rank<S: Simd, const D: usize>(simd: S, metric: Metric, offset: [F32s<S>; D]) -> F32s<S> {
    metric.rank(simd, offset)
}

/// Keeps `K` borders, once the nearest points are traced.
#[simd]
#[inline(never)]
fn keep_borders<S: Simd, const D: usize, P: Sights<S, D>, const K: usize>(
    simd: S,
    (query, frames): (&Query, Option<&Frames>),
    (sights, range): (P, Range<usize>),
    hits: &mut Hits,
) {
    for at in vectors::<S>(range) {
        let nearest = hits.traced_point(0).load::<S, D>(simd, at);
        let frame = frames.map(
            #[inline(always)]
            |frames| frames.load::<S, D>(simd, at),
        );
        let mut least = Least::<S, K>::no_borders(simd);
        for index in 0..sights.count() {
            let other = sights.get(simd, index, at);
            let across: [F32s<S>; D] = each!(|axis| other.offset[axis] - nearest.offset[axis]);
            let sums = each!(|axis| other.offset[axis] + nearest.offset[axis]);
            let squared = match &frame {
                Some(frame) => frame.squared(across),
                None => dot(across, across),
            };
            // The NaN that a division gives has its sign bit set on some processors.
            least.add(
                border_rank::<S, D>(sums, (across, other.lift - nearest.lift), squared).abs(),
                index,
            );
        }
        least.write_borders(sights, (at, query.needs.traced_borders.into()), hits);
    }
}
