//! The general form of [`reduce`](super::reduce): it knows of weights and of stretch, and *traces*
//! each rank that it keeps back to its point.
//!
//! That takes two passes over the points, so they are first written down, as a vector of samples
//! has [`Seen`] them. The one pair of loops then serves every strategy.

use fearless_simd_macros::simd;
use worley_simd::{is_tuned, prelude::*};

use super::hits::Hits;
use super::ranks::no_ranks;
use crate::pattern::Metric;
use crate::pattern::geometry::{ABSENT, border_rank, dot, lifted_rank};
use crate::query::Query;
use crate::samples::{Frames, MAX_LANES, Plane};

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
    fn store<S: Simd, const D: usize>(&mut self, point: Sighting<S, D>, at: usize) {
        for axis in 0..D {
            store(point.offset[axis], self.offset[axis].as_mut(), at);
        }
        store(point.lift, self.lift.as_mut(), at);
        store(point.area, self.area.as_mut(), at);
        store(point.tag, self.tags.as_mut(), at);
    }
}

/// The points that one vector of samples may be nearest to. Each lane's are in lattice order.
#[derive(Default)]
pub(super) struct Seen {
    points: Vec<Sightings<[f32; MAX_LANES], [u32; MAX_LANES]>>,
    len: usize,
}

impl Seen {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub fn push<S: Simd, const D: usize>(&mut self, point: Sighting<S, D>) {
        if self.len == self.points.len() {
            self.grow();
        }
        self.points[self.len].store(point, 0);
        self.len += 1;
    }

    #[cold]
    fn grow(&mut self) {
        self.points.resize(2 * self.len + 64, Sightings::default());
    }

    /// Sets one lane of a point, which is added if it is the next. Its other lanes are absent then.
    #[inline(always)]
    pub fn set_lane<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        (index, lane): (usize, usize),
        (offset, [lift, area], tag): ([f32; D], [f32; 2], u32),
    ) {
        if index == self.len {
            self.push(Sighting::<S, D>::absent(simd));
        }
        let (point, lane) = (&mut self.points[index], lane % MAX_LANES);
        for axis in 0..D {
            point.offset[axis][lane] = offset[axis];
        }
        (point.lift[lane], point.area[lane], point.tags[lane]) = (lift, area, tag);
    }

    /// Writes all that a query needs, for the vector of samples from `at` on.
    #[inline(always)]
    pub fn answer<S: Simd, const D: usize>(
        &self,
        simd: S,
        (query, frames): (&Query, Option<&Frames>),
        at: usize,
        hits: &mut Hits,
    ) {
        self.nearest_points::<S, D>(simd, query, at, hits);
        if query.needs.borders > 0 {
            self.nearest_borders::<S, D>(simd, (query, frames), at, hits);
        }
    }

    /// Writes the nearest points' ranks for the samples from `at` on, and traces those that are needed.
    #[simd]
    #[inline(never)]
    pub fn nearest_points<S: Simd, const D: usize>(
        &self,
        simd: S,
        query: &Query,
        at: usize,
        hits: &mut Hits,
    ) {
        let (needs, none) = (query.needs, no_ranks::<S, 1>(simd)[0]);
        let euclidean = {
            #[inline(always)]
            |point: Sighting<S, D>| lifted_rank(point.offset, point.lift)
        };
        let (ranks, indices) = match query.metric {
            Metric::Euclidean if const { is_tuned::<S>() } && needs.points_to_keep() == 1 => {
                self.least::<S, D, 1>(none, euclidean)
            }
            metric => self.least::<S, D, 4>(
                none,
                #[inline(always)]
                |point| match metric {
                    Metric::Euclidean => euclidean(point),
                    _ => metric.rank(simd, point.offset),
                },
            ),
        };
        for rank in 0..needs.points_to_keep().min(4) {
            store(ranks[rank], &mut hits.points[rank], at);
        }
        for rank in 0..needs.points_to_trace().min(4) {
            let point = self.find::<S, D>(indices[rank]);
            hits.traced_point_mut(rank).store(point, at);
            if rank == 0 {
                store(point.tag, &mut hits.tags, at);
                for axis in 0..D {
                    store(point.offset[axis], &mut hits.offset[axis], at);
                }
            }
        }
    }

    /// The same for the nearest borders, once the nearest point is traced.
    #[simd]
    #[inline(never)]
    pub fn nearest_borders<S: Simd, const D: usize>(
        &self,
        simd: S,
        (query, frames): (&Query, Option<&Frames>),
        at: usize,
        hits: &mut Hits,
    ) {
        let (nearest, needs) = (hits.traced_point(0).load::<S, D>(simd, at), query.needs);
        let frame = frames.map(
            #[inline(always)]
            |frames| frames.load::<S, D>(simd, at),
        );
        let rank_of = {
            #[inline(always)]
            |other: Sighting<S, D>| {
                let across: [F32s<S>; D] = each!(|axis| other.offset[axis] - nearest.offset[axis]);
                let sums = each!(|axis| other.offset[axis] + nearest.offset[axis]);
                let squared = match &frame {
                    Some(frame) => frame.squared(across),
                    None => dot(across, across),
                };
                // The nearest point's own is NaN. With no sign bit, that orders after any other.
                border_rank::<S, D>(sums, (across, other.lift - nearest.lift), squared).abs()
            }
        };
        let none = splat(simd, ABSENT * ABSENT);
        let (ranks, indices) = match needs.borders {
            1 if const { is_tuned::<S>() } => self.least::<S, D, 1>(none, rank_of),
            _ => self.least::<S, D, 4>(none, rank_of),
        };
        for rank in 0..needs.borders.min(4) {
            store(ranks[rank], &mut hits.borders[rank], at);
        }
        for rank in 0..usize::from(needs.traced_borders).min(4) {
            hits.traced_border_mut(rank).store(self.find::<S, D>(indices[rank]), at);
        }
    }

    /// The `K` least ranks up to `none`, and their points' indices. The later point wins a tie.
    #[inline(always)]
    fn least<S: Simd, const D: usize, const K: usize>(
        &self,
        none: F32s<S>,
        rank_of: impl Fn(Sighting<S, D>) -> F32s<S>,
    ) -> ([F32s<S>; 4], [U32s<S>; 4]) {
        let simd = none.token();
        let (mut ranks, mut indices) = ([none; 4], [splat(simd, u32::MAX); 4]);
        for (index, point) in (0u32..).zip(&self.points[..self.len]) {
            let (rank, index) = (rank_of(point.load(simd, 0)), splat(simd, index));
            let stays: [Mask<S>; K] =
                each!(|n| rank.to_bits().cast_signed().simd_gt(ranks[n].to_bits().cast_signed()));
            for n in (0..K).rev() {
                // The point takes this place, unless it moves the one before it here.
                let (mut rank, mut index) = (rank, index);
                if n > 0 {
                    rank = stays[n - 1].select(rank, ranks[n - 1]);
                    index = stays[n - 1].select(index, indices[n - 1]);
                }
                ranks[n] = stays[n].select(ranks[n], rank);
                indices[n] = stays[n].select(indices[n], index);
            }
        }
        (ranks, indices)
    }

    /// The point at each lane's own index.
    #[inline(always)]
    fn find<S: Simd, const D: usize>(&self, indices: U32s<S>) -> Sighting<S, D> {
        let simd = indices.token();
        let mut found = Sighting::<S, D>::absent(simd);
        for (index, point) in (0u32..).zip(&self.points[..self.len]) {
            let is_it = indices.simd_eq(index);
            if is_it.any_true() {
                let point = point.load::<S, D>(simd, 0);
                found = Sighting {
                    offset: each!(|axis| is_it.select(point.offset[axis], found.offset[axis])),
                    lift: is_it.select(point.lift, found.lift),
                    area: is_it.select(point.area, found.area),
                    tag: is_it.select(point.tag, found.tag),
                };
            }
        }
        found
    }
}

impl<S: Simd, const D: usize> Sighting<S, D> {
    #[inline(always)]
    fn absent(simd: S) -> Self {
        let (lift, area) = (splat(simd, 0.0f32), splat(simd, 1.0f32));
        Self { offset: [splat(simd, ABSENT); D], lift, area, tag: splat(simd, 0u32) }
    }
}
