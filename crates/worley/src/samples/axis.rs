//! Split coordinates along one axis.

use fearless_simd::f32x16;
use worley_simd::prelude::*;

use super::plane::{BATCH, MAX_LANES, Plane, vectors};
use crate::pattern::snap::{SNAP_F32, UNIT, in_range, split};

/// Gradient noise stays within ±3, so a warp of up to this much is within what [`SNAP_F32`] rounds.
pub(super) const SMALL_WARP: f32 = 1.25;

/// Coordinates along one axis. The last one is repeated up to a multiple of [`MAX_LANES`].
#[derive(Clone, Default)]
pub(crate) struct Axis {
    pub len: usize,
    /// The nearest whole number, or if the positions are local their origin, as the bits of an `i32`.
    pub corner: Plane<u32>,
    /// The rest: a multiple of 2⁻²⁰, and within ±½ unless the positions are local.
    pub fraction: Plane<f32>,
}

impl Axis {
    /// The coordinates from `at` on, measured from `origin`: exactly, up to 16 cells away.
    #[inline(always)]
    pub fn local<S: Simd>(&self, simd: S, at: usize, origin: u32) -> F32s<S> {
        let cells: I32s<S> = (load(simd, &self.corner, at) - origin).cast_signed();
        cells.to_float::<F32s<S>>() + load(simd, &self.fraction, at)
    }

    /// The coordinates from `at` on, as the cells that they are in and their places in those.
    #[inline(always)]
    pub fn cells<S: Simd>(&self, simd: S, at: usize) -> (U32s<S>, F32s<S>) {
        let fraction = load(simd, &self.fraction, at);
        let below: I32s<S> = fraction.to_bits().cast_signed() >> 31;
        (
            load(simd, &self.corner, at) + below.cast_unsigned(),
            fraction - below.to_float::<F32s<S>>(),
        )
    }

    #[inline(always)]
    pub fn coordinate(&self, index: usize) -> f64 {
        f64::from(self.corner[index] as i32) + f64::from(self.fraction[index])
    }

    /// Sets the length, once that many coordinates are in place.
    #[inline(always)]
    pub fn finish(&mut self, len: usize) {
        self.len = len;
        if !len.is_multiple_of(MAX_LANES) {
            let last = (self.corner[len - 1], self.fraction[len - 1]);
            self.corner[len..][..MAX_LANES].fill(last.0);
            self.fraction[len..][..MAX_LANES].fill(last.1);
        }
    }

    /// Becomes the coordinates of `all` at `indices`.
    #[inline(always)]
    pub fn pick(&mut self, all: &Self, indices: impl ExactSizeIterator<Item = usize>) {
        let len = indices.len();
        for ((corner, fraction), index) in
            self.corner.iter_mut().zip(&mut *self.fraction).zip(indices)
        {
            (*corner, *fraction) = (all.corner[index % BATCH], all.fraction[index % BATCH]);
        }
        self.finish(len);
    }

    /// The distance from the first coordinate to the last.
    #[inline(always)]
    pub fn extent(&self, range: std::ops::Range<usize>) -> f32 {
        let (first, last) = (range.start, range.end - 1);
        let cells = self.corner[last].wrapping_sub(self.corner[first]) as i32;
        (cells as f32 + (self.fraction[last] - self.fraction[first])).abs()
    }

    /// Whether the coordinates only rise or only fall, so that any run's ends bound it.
    #[inline(always)]
    pub fn is_ordered<S: Simd>(&self, simd: S) -> bool {
        let (mut rises, mut falls) = (Mask::<S>::splat(simd, false), Mask::<S>::splat(simd, false));
        for at in vectors::<S>(0..self.len - 1) {
            let inside = (lane_numbers(simd) + at as u32).simd_lt(self.len as u32 - 1);
            let cells: I32s<S> =
                (load(simd, &self.corner, at + 1) - load(simd, &self.corner, at)).cast_signed();
            let step = cells.to_float::<F32s<S>>()
                + (load(simd, &self.fraction, at + 1) - load(simd, &self.fraction, at));
            // Huge steps could add up to a whole turn of the 32-bit lattice.
            let huge = step.abs().simd_gt(1e6);
            rises |= inside & (step.simd_gt(0.0) | huge);
            falls |= inside & (step.simd_lt(0.0) | huge);
        }
        rises.all_false() || falls.all_false()
    }

    /// Becomes `from` times a [whole factor](crate::Octave::whole_factor), unless it says that a
    /// coordinate is too far out for that.
    #[inline(always)]
    pub(super) fn multiply<S: Simd>(&mut self, simd: S, from: &Self, factor: u32) -> bool {
        const NEAR: u32 = 1 << 15;
        let mut farthest = splat(simd, 0u32);
        for at in vectors::<S>(0..from.len.next_multiple_of(MAX_LANES)) {
            let corner = load(simd, &from.corner, at);
            // In units of 2⁻²⁰. Even a local fraction is within ±7, so the product fits.
            let fixed = (load(simd, &from.fraction, at) * (1.0 / UNIT)).to_int::<I32s<S>>();
            let fixed = fixed * factor as i32;
            let cells = (fixed + (1 << 19)) >> 20;
            store(corner * factor + cells.cast_unsigned(), &mut self.corner, at);
            store((fixed - (cells << 20)).to_float::<F32s<S>>() * UNIT, &mut self.fraction, at);
            farthest |= corner + NEAR;
        }
        self.len = from.len;
        farthest.simd_lt(2 * NEAR).all_true()
    }

    /// Splits `len` coordinates, and says whether all were in range.
    #[inline(always)]
    pub(super) fn fill(&mut self, len: usize, coordinate: impl Fn(usize) -> f64) -> bool {
        let valid = self.fill_from(0, len, coordinate);
        self.finish(len);
        valid
    }

    /// [`Self::fill`] for the coordinates from `at` on. It leaves the length alone.
    #[inline(always)]
    pub(super) fn fill_from(
        &mut self,
        at: usize,
        len: usize,
        coordinate: impl Fn(usize) -> f64,
    ) -> bool {
        let mut valid = true;
        let (corners, fractions) = (&mut self.corner[at..][..len], &mut self.fraction[at..][..len]);
        for index in 0..len {
            let coordinate = coordinate(index);
            valid &= in_range(coordinate);
            (corners[index], fractions[index]) = split(coordinate);
        }
        valid
    }

    /// Sets each vector of coordinates to a corner and a fraction, plus an amount times a shift.
    #[inline(always)]
    pub(super) fn set<S: Simd>(
        &mut self,
        simd: S,
        warp: Option<(&Plane<f32>, f32)>,
        from: impl Fn(&Self, usize) -> (U32s<S>, F32s<S>),
    ) {
        for at in vectors::<S>(0..self.len) {
            let (mut corner, mut fraction) = from(self, at);
            if let Some((shifts, amount)) = warp {
                let mut shift = load(simd, shifts, at) * amount;
                if amount > SMALL_WARP {
                    (corner, shift) = carry::<S>(corner, shift);
                }
                (corner, fraction) = carry::<S>(corner, fraction + (shift + SNAP_F32 - SNAP_F32));
            }
            store(corner, &mut self.corner, at);
            store(fraction, &mut self.fraction, at);
        }
    }

    /// As [`Self::set`] for local positions, given the distances from their origin of each row of
    /// [`MAX_LANES`].
    #[inline(always)]
    pub(super) fn set_local<S: Simd>(
        &mut self,
        simd: S,
        warp: Option<(&Plane<f32>, f32)>,
        from: impl Fn(usize) -> f32x16<S>,
    ) {
        let len = self.len.min(BATCH);

        let rows = self.fraction[..len].as_chunks_mut::<MAX_LANES>().0.iter_mut().enumerate();
        let Some((shifts, amount)) = warp else {
            for (row, to) in rows {
                *to = from(row).to_array();
            }
            return;
        };
        for ((row, to), shifts) in rows.zip(shifts.as_chunks::<MAX_LANES>().0) {
            *to = (from(row)
                + (f32x16::load_array_ref(simd, shifts) * amount + SNAP_F32 - SNAP_F32))
                .to_array();
        }
    }

    /// Splits the vector of coordinates from `at` on.
    #[inline(always)]
    pub(super) fn put<S: Simd, const SNAP: bool>(&mut self, at: usize, coordinates: F32s<S>) {
        let (corner, fraction) = carry::<S>(splat(coordinates.token(), 0u32), coordinates);
        store(corner, &mut self.corner, at);
        store(if SNAP { fraction + SNAP_F32 - SNAP_F32 } else { fraction }, &mut self.fraction, at);
    }
}

/// Moves the nearest whole number from a fraction to its corner.
#[inline(always)]
pub(super) fn carry<S: Simd>(corner: U32s<S>, fraction: F32s<S>) -> (U32s<S>, F32s<S>) {
    let cells = fraction.round_ties_even();
    (corner + cells.to_int::<I32s<S>>().cast_unsigned(), fraction - cells)
}
