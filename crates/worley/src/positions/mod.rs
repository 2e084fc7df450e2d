//! Positions in the form that every search takes: a lattice corner and a snapped fraction.
//!
//! Splitting them before anything else is what keeps far positions exact, and makes every way of
//! giving a position the same.

mod axis;
mod load;
mod plane;
mod snap;

use fearless_simd_macros::simd;
use worley_simd::{Level, prelude::*};

use crate::fractal::Octave;
pub(crate) use axis::Axis;
pub(crate) use load::transpose;
pub(crate) use plane::{BATCH, Plane, WIDE, vectors};
pub use snap::MAX_COORDINATE;
pub(crate) use snap::{UNIT, in_range, snap, split, split_in_lanes};

/// A warp's shifts along each axis, and the amount that scales them.
pub(crate) type Shifts<'a> = (&'a [Plane<f32>; 4], f32);

/// Up to [`BATCH`] samples; or the coordinates along each axis of a block of a grid.
#[derive(Default)]
pub(crate) struct Positions {
    pub dimensions: usize,
    pub axes: [Axis; 4],
}

impl Positions {
    /// How many samples a batch holds.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.axes[0].len
    }

    /// How many samples a block has along each axis.
    #[inline(always)]
    pub fn size(&self) -> [usize; 4] {
        each!(|axis| if axis < self.dimensions { self.axes[axis].len } else { 1 })
    }

    /// Becomes every sample of a strip of a grid, [`WIDE`] to a row, moved by any warp.
    #[simd]
    pub fn expand<S: Simd>(&mut self, simd: S, strip: &Self, warp: Option<Shifts>) {
        self.dimensions = strip.dimensions;
        for (axis, (to, from)) in
            self.axes[..strip.dimensions].iter_mut().zip(&strip.axes).enumerate()
        {
            to.len = strip.axes[1].len * WIDE;
            let shifts = warp.map(|(shifts, amount)| (&shifts[axis], amount));
            if axis == 0 {
                to.set(
                    simd,
                    shifts,
                    #[inline(always)]
                    |_, at| {
                        (load(simd, &from.corner, at % WIDE), load(simd, &from.fraction, at % WIDE))
                    },
                );
            } else {
                let rows = if axis == 1 { BATCH / WIDE - 1 } else { 0 };
                to.set(
                    simd,
                    shifts,
                    #[inline(always)]
                    |_, at| {
                        let row = (at / WIDE) & rows;
                        (splat(simd, from.corner[row]), splat(simd, from.fraction[row]))
                    },
                );
            }
        }
    }

    /// Moves each sample by a warp.
    #[simd]
    pub fn displace<S: Simd>(&mut self, simd: S, (shifts, amount): Shifts) {
        for (axis, shifts) in self.axes[..self.dimensions].iter_mut().zip(shifts) {
            axis.set(
                simd,
                Some((shifts, amount)),
                #[inline(always)]
                |axis, at| (load(simd, &axis.corner, at), load(simd, &axis.fraction, at)),
            );
            axis.finish(axis.len);
        }
    }

    /// These positions in the cells of an octave, kept in `scaled` if they differ.
    pub fn in_octave<'a>(
        &'a self,
        level: Level,
        octave: &Octave,
        scaled: &'a mut Self,
    ) -> &'a Self {
        if octave.is_unscaled() {
            return self;
        }
        dispatch!(level, simd => scaled.scale(simd, self, octave));
        scaled
    }

    #[simd]
    fn scale<S: Simd>(&mut self, _: S, base: &Self, octave: &Octave) {
        self.dimensions = base.dimensions;
        for axis in 0..base.dimensions {
            let (to, from) = (&mut self.axes[axis], &base.axes[axis]);
            let (len, [times, over]) = (from.len.min(BATCH), octave.scale[axis]);
            if !(over == 1.0
                && to.fill(
                    len,
                    #[inline(always)]
                    |index| from.coordinate(index) * times,
                ))
            {
                to.fill(
                    len,
                    #[inline(always)]
                    |index| octave.scale_one(axis, from.coordinate(index)),
                );
            }
        }
    }

    /// Becomes the samples of `all` at `indices`.
    pub fn pick<const D: usize>(&mut self, all: &Self, indices: &[u32]) {
        self.dimensions = D;
        for (at, &index) in indices.iter().enumerate().take(BATCH) {
            for axis in 0..D {
                let (to, from, index) =
                    (&mut self.axes[axis], &all.axes[axis], index as usize % BATCH);
                (to.corner[at], to.fraction[at]) = (from.corner[index], from.fraction[index]);
            }
        }
        self.axes[..D].iter_mut().for_each(|axis| axis.finish(indices.len()));
    }
}
