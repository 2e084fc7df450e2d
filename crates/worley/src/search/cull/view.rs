//! How points look from a box of samples.

use worley_simd::{greatest, prelude::*};

use super::Bounds;
use crate::Metric;
use crate::metric::{dot, sum};
use crate::search::{Query, SLACK};

/// A point, and its rank as seen from the centre of a box.
pub(in crate::search) type Ranked<S, const D: usize> = ([F32s<S>; D], F32s<S>);

/// A box in each lane.
pub(in crate::search) struct View<S: Simd, const D: usize> {
    pub(super) centre: [F32s<S>; D],
    pub(super) half: [F32s<S>; D],
}

impl<S: Simd, const D: usize> View<S, D> {
    #[inline(always)]
    pub(super) fn of(simd: S, bounds: &Bounds) -> Self {
        Self::between(
            each!(|axis| splat(simd, bounds.low[axis])),
            each!(|axis| splat(simd, bounds.high[axis])),
        )
    }

    #[inline(always)]
    pub fn between(a: [F32s<S>; D], b: [F32s<S>; D]) -> Self {
        Self {
            centre: each!(|axis| (a[axis] + b[axis]) * 0.5),
            half: each!(|axis| (b[axis] - a[axis]).abs() * 0.5 + 1e-5),
        }
    }

    #[inline(always)]
    pub fn ranked(&self, place: [F32s<S>; D]) -> Ranked<S, D> {
        let offset = self.offset(place);
        (place, dot(offset, offset))
    }

    /// Whether a point may be as near as a pivot somewhere in the box. The difference of two
    /// squared distances is linear, so it is least at a corner.
    #[inline(always)]
    pub fn may_beat(&self, point: Ranked<S, D>, pivot: Ranked<S, D>) -> Mask<S> {
        let swings = each!(|axis| (point.0[axis] - pivot.0[axis]).abs() * (self.half[axis] * 2.0));
        point.1.simd_le(sum::<S, _, D>(swings) + (pivot.1 + SLACK))
    }

    #[inline(always)]
    pub(super) fn offset(&self, place: [F32s<S>; D]) -> [F32s<S>; D] {
        each!(|axis| place[axis] - self.centre[axis])
    }

    /// How far a point is from the box's farthest corner, along each axis.
    #[inline(always)]
    pub fn farthest(&self, place: [F32s<S>; D]) -> [F32s<S>; D] {
        each!(|axis| self.offset(place)[axis].abs() + self.half[axis])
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
    pub(super) fn reaches(&self, query: &Query, metric: Metric, place: [F32s<S>; D]) -> Mask<S> {
        self.gap(metric, place).simd_le(metric.rank_of(query.reach))
    }
}
