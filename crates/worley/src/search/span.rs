//! The run of cells around a sample, along one axis.

use worley_simd::prelude::*;

use super::SLACK;
use crate::lattice::BIAS;
use crate::positions::{Axis, UNIT, split_in_lanes};

/// The run of `width` cells that is centred best on each lane's sample.
#[derive(Clone, Copy)]
pub(crate) struct Span<S: Simd> {
    /// The first cell of the run.
    pub first: U32s<S>,
    /// The sample, measured from the lower wall of the run's cell number `width / 2`.
    pub sample: F32s<S>,
    /// The sample, measured from its nearest corner.
    fraction: F32s<S>,
    width: usize,
}

impl<S: Simd> Span<S> {
    #[inline(always)]
    pub fn new(corner: U32s<S>, fraction: F32s<S>, width: usize) -> Self {
        let first = corner - (width / 2) as u32;
        if width.is_multiple_of(2) {
            return Self { first, sample: fraction, fraction, width };
        }
        let below: I32s<S> = fraction.to_bits().cast_signed() >> 31;
        Self {
            first: first + below.cast_unsigned(),
            sample: fraction - below.to_float::<F32s<S>>(),
            fraction,
            width,
        }
    }

    #[inline(always)]
    pub fn load(simd: S, axis: &Axis, at: usize, width: usize) -> Self {
        Self::new(load(simd, &axis.corner, at), load(simd, &axis.fraction, at), width)
    }

    #[inline(always)]
    pub fn splat(simd: S, axis: &Axis, index: usize, width: usize) -> Self {
        Self::new(splat(simd, axis.corner[index]), splat(simd, axis.fraction[index]), width)
    }

    /// The span around one coordinate.
    #[inline(always)]
    pub fn around(simd: S, coordinate: f64, width: usize) -> Self {
        let (corner, fraction) = split_in_lanes(simd, coordinate);
        Self::new(corner, fraction.to_float::<F32s<S>>() * UNIT, width)
    }

    /// A distance within which no point of a cell outside the run lies, in any metric. Points keep
    /// `inset` from their cell's walls.
    #[inline(always)]
    pub(super) fn horizon(&self, inset: f32) -> F32s<S> {
        self.horizon_at(self.off_centre(), inset)
    }

    /// The same, for a sample that is this far off the run's centre.
    #[inline(always)]
    pub(super) fn horizon_at(&self, off_centre: F32s<S>, inset: f32) -> F32s<S> {
        splat(off_centre.token(), self.width as f32 * 0.5 + inset - SLACK) - off_centre
    }

    #[inline(always)]
    pub(super) fn off_centre(&self) -> F32s<S> {
        let off = self.fraction.abs();
        if self.width.is_multiple_of(2) { off } else { splat(off.token(), 0.5f32) - off }
    }

    /// Added to a biased coordinate in the run's cell number `step`, gives its offset from the sample.
    #[inline(always)]
    pub(super) fn shift(&self, step: usize) -> F32s<S> {
        self.shifts(splat(self.sample.token(), step as u32))
    }

    /// The same for a step in each lane.
    #[inline(always)]
    pub(super) fn shifts(&self, steps: U32s<S>) -> F32s<S> {
        (steps.cast_signed() - self.width as i32 / 2).to_float::<F32s<S>>() - BIAS - self.sample
    }
}
