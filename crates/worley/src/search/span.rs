//! The run of cells around a sample, along one axis.

use worley_simd::prelude::*;

use crate::pattern::geometry::SLACK;
use crate::pattern::lattice::BIAS;
use crate::pattern::snap::{UNIT, split_in_lanes};
use crate::samples::Axis;

/// The run of `width` cells that is centred best on each lane's sample.
#[derive(Clone, Copy)]
pub(crate) struct Span<S: Simd> {
    /// The first cell of the run.
    pub first: U32s<S>,
    /// The sample, measured from the lower wall of the run's cell number `width / 2`.
    sample: F32s<S>,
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
    pub fn horizon(&self, inset: f32) -> F32s<S> {
        // An even run is centred on the sample's nearest corner, and an odd one half a cell away.
        let (sign, closer) = if self.width.is_multiple_of(2) { (1 << 31, 0.0) } else { (0, 0.5) };
        let off_centre = F32s::<S>::from_bits(self.fraction.abs().to_bits() | sign);
        off_centre + (self.width as f32 * 0.5 + inset - SLACK - closer)
    }

    /// For a run of two, the step to the cell beyond its nearer end: −1 or 2.
    #[inline(always)]
    pub fn face_step(&self) -> U32s<S> {
        let below = self.fraction.to_bits().cast_signed() >> 31;
        ((below & -3) + 2).cast_unsigned()
    }

    /// The [shift](crate::pattern::lattice::Lattice::offset) of the run's cell number `step`.
    #[inline(always)]
    pub fn shift(&self, step: usize) -> F32s<S> {
        self.shifts(splat(self.sample.token(), step as u32))
    }

    /// The shift of the run's first cell, if it is under 15 across. The difference lands between −8
    /// and −16, which snaps it, so the sample need not be snapped.
    #[inline(always)]
    pub fn first_shift(&self) -> F32s<S> {
        let mut wall = splat(self.fraction.token(), -BIAS - (self.width / 2) as f32);
        if self.width % 2 == 1 {
            wall += (self.fraction.to_bits().cast_signed() >> 31).to_float::<F32s<S>>();
        }
        wall - self.fraction
    }

    /// [`Self::shift`] for a step in each lane.
    #[inline(always)]
    pub fn shifts(&self, steps: U32s<S>) -> F32s<S> {
        (steps.cast_signed() - self.width as i32 / 2).to_float::<F32s<S>>() - BIAS - self.sample
    }
}
