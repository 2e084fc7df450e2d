//! How points look from a box of samples.

use worley_simd::{greatest, least, prelude::*};

use super::{FRAME, Lifted};
use crate::pattern::Metric;
use crate::pattern::geometry::{ABSENT, SLACK, dot, lifted_rank, sum};
use crate::query::Query;

/// A box of samples, measured from the list's origin.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub low: [f32; 4],
    pub high: [f32; 4],
}

impl Bounds {
    /// The box around some boxes, of which there is at least one.
    #[inline(always)]
    pub fn around<'a, const D: usize>(mut boxes: impl Iterator<Item = &'a Bounds>) -> Bounds {
        let mut all = *boxes.next().expect("there is a box");
        for Bounds { low, high } in boxes {
            for axis in 0..D {
                all.low[axis] = if low[axis] < all.low[axis] { low[axis] } else { all.low[axis] };
                all.high[axis] =
                    if high[axis] > all.high[axis] { high[axis] } else { all.high[axis] };
            }
        }
        all
    }

    /// Whether samples in it can share a list: see [`FRAME`].
    #[inline(always)]
    pub fn fits_frame<const D: usize>(&self) -> bool {
        (0..D).all(|axis| -FRAME <= self.low[axis] && self.high[axis] <= FRAME)
    }
}

/// A point, and its rank as seen from the centre of a box.
type Seen<S, const D: usize> = ([F32s<S>; D], F32s<S>);

/// A box in each lane.
pub(in crate::search) struct View<S: Simd, const D: usize> {
    pub centre: [F32s<S>; D],
    pub half: [F32s<S>; D],
}

impl<S: Simd, const D: usize> View<S, D> {
    #[inline(always)]
    pub fn of(simd: S, bounds: &Bounds) -> Self {
        Self::between(
            each!(|axis| splat(simd, bounds.low[axis])),
            each!(|axis| splat(simd, bounds.high[axis])),
        )
    }

    /// A box for each of the first lanes, of which there are enough.
    #[inline(always)]
    pub fn of_each(simd: S, boxes: &[Bounds]) -> Self {
        let (mut low, mut high) = ([splat(simd, 0.0f32); D], [splat(simd, 0.0f32); D]);
        for (lane, bounds) in boxes.iter().enumerate().take(lanes::<S>()) {
            for axis in 0..D {
                (low[axis][lane], high[axis][lane]) = (bounds.low[axis], bounds.high[axis]);
            }
        }
        Self::between(low, high)
    }

    #[inline(always)]
    pub fn around_origin(half: [F32s<S>; D]) -> Self {
        Self { centre: [splat(half[0].token(), 0.0f32); D], half }
    }

    #[inline(always)]
    pub fn between(a: [F32s<S>; D], b: [F32s<S>; D]) -> Self {
        Self {
            centre: each!(|axis| (a[axis] + b[axis]) * 0.5),
            half: each!(|axis| (b[axis] - a[axis]).abs() * 0.5 + 1e-5),
        }
    }

    #[inline(always)]
    pub fn ranked(&self, (place, lift): ([F32s<S>; D], F32s<S>)) -> Seen<S, D> {
        (place, lifted_rank(self.offset(place), lift))
    }

    /// The `K` points nearest to the centre.
    #[inline(always)]
    pub fn pivots<const K: usize>(&self, points: Lifted<D>) -> [Seen<S, D>; K] {
        let simd = self.centre[0].token();
        let mut pivots: [Seen<S, D>; K] =
            [([splat(simd, ABSENT); D], splat(simd, ABSENT * ABSENT)); K];
        for point in 0..points.len() {
            let (place, rank) = self.ranked(points.splat(simd, point));
            for n in (0..K).rev() {
                // The point takes this pivot's place, unless it moves the one before it here.
                let mut newcomer = place;
                if n > 0 {
                    let moves = rank.simd_lt(pivots[n - 1].1);
                    newcomer = each!(|axis| moves.select(pivots[n - 1].0[axis], place[axis]));
                }
                let closer = rank.simd_lt(pivots[n].1);
                let rank = if n > 0 { greatest(rank, pivots[n - 1].1) } else { rank };
                pivots[n] = (
                    each!(|axis| closer.select(newcomer[axis], pivots[n].0[axis])),
                    least(pivots[n].1, rank),
                );
            }
        }
        pivots
    }

    /// Whether the pivots don't all beat a point throughout the box.
    #[inline(always)]
    pub fn matters(&self, point: ([F32s<S>; D], F32s<S>), pivots: &[Seen<S, D>]) -> Mask<S> {
        let point = self.ranked(point);
        let mut matters = self.may_beat(point, pivots[0]);
        for &pivot in &pivots[1..] {
            matters |= self.may_beat(point, pivot);
        }
        matters
    }

    /// Whether a point may be as near as a pivot somewhere in the box. The difference of two
    /// squared distances is linear, so it is least at a corner.
    #[inline(always)]
    pub fn may_beat(&self, point: Seen<S, D>, pivot: Seen<S, D>) -> Mask<S> {
        let swings = each!(|axis| (point.0[axis] - pivot.0[axis]).abs() * (self.half[axis] * 2.0));
        point.1.simd_le(sum::<S, _, D>(swings) + (pivot.1 + SLACK))
    }

    #[inline(always)]
    pub(super) fn offset(&self, place: [F32s<S>; D]) -> [F32s<S>; D] {
        each!(|axis| place[axis] - self.centre[axis])
    }

    /// The Euclidean rank of a point from the box's farthest corner.
    #[inline(always)]
    pub fn farthest(&self, place: [F32s<S>; D]) -> F32s<S> {
        let offset: [F32s<S>; D] = each!(|axis| self.offset(place)[axis].abs() + self.half[axis]);
        Metric::Euclidean.rank(place[0].token(), offset)
    }

    /// [`Self::farthest`] for a point that may have a lift. That is in its rank.
    #[inline(always)]
    pub fn farthest_seen(&self, (place, rank): Seen<S, D>) -> F32s<S> {
        rank + dot(self.half, each!(|axis| self.offset(place)[axis].abs() * 2.0 + self.half[axis]))
    }

    /// The rank of a point from the nearest place in the box.
    #[inline(always)]
    pub fn gap(&self, metric: Metric, place: [F32s<S>; D]) -> F32s<S> {
        let (simd, offset) = (place[0].token(), self.offset(place));
        metric.rank::<S, D>(
            simd,
            each!(|axis| greatest(offset[axis].abs() - self.half[axis], splat(simd, 0.0f32))),
        )
    }

    /// Whether points are within the query's reach of the box. Absent ones never are.
    #[inline(always)]
    pub(super) fn reaches(
        &self,
        query: &Query,
        metric: Metric,
        place: [F32s<S>; D],
        lift: F32s<S>,
    ) -> Mask<S> {
        (self.gap(metric, place) + lift).simd_le(metric.rank_of(query.reach))
    }
}
