//! Positions in the form that every search takes: a lattice corner and a snapped fraction.
//!
//! Splitting them before anything else is what keeps far positions exact, and makes every way of
//! giving a position the same.

use fearless_simd::f32x16;
use fearless_simd_macros::simd;
use worley_simd::{Level, prelude::*};

use super::axis::{Axis, SMALL_WARP, carry};
use super::plane::{BATCH, MAX_LANES, Plane, vectors};
use crate::pattern::octaves::Octave;

/// A strip this many cells long, or shorter, keeps its positions local.
const LONGEST_LOCAL: f32 = 4.0;

/// A warp's shifts along each axis, and the amount that scales them.
pub(crate) type Shifts<'a> = (&'a [Plane<f32>; 4], f32);

/// Up to [`BATCH`] samples; or the coordinates along each axis of a block of a grid.
#[derive(Default)]
pub(crate) struct Positions {
    pub dimensions: usize,
    pub axes: [Axis; 4],
    /// Whether they are *local*: all have one corner, and fractions of up to a few cells. Samples that
    /// lie close together are searched in such a frame, so splitting them would only be undone.
    pub is_local: bool,
}

impl Positions {
    /// How many samples a batch holds.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.axes[0].len
    }

    /// One of a batch's samples.
    pub fn get(&self, index: usize) -> [f64; 4] {
        each!(|axis| self.axes[axis].coordinate(index))
    }

    /// How many samples a block has along each axis.
    #[inline(always)]
    pub fn size(&self) -> [usize; 4] {
        each!(|axis| if axis < self.dimensions { self.axes[axis].len } else { 1 })
    }

    /// Becomes every sample of a strip of a grid, [`MAX_LANES`] to a row, moved by any warp.
    #[simd]
    pub fn expand<S: Simd>(&mut self, simd: S, strip: &Self, warp: Option<Shifts>) {
        let origin: [u32; 4] = each!(|axis| strip.axes[axis].corner[strip.axes[axis].len / 2]);
        let mut local = [[0.0; BATCH / MAX_LANES]; 4];
        let was_local = self.is_local && self.dimensions == strip.dimensions;
        self.dimensions = strip.dimensions;
        self.is_local = warp.is_none_or(|(_, amount)| amount <= SMALL_WARP);
        for (axis, (local, from)) in
            local.iter_mut().zip(&strip.axes[..strip.dimensions]).enumerate()
        {
            for at in vectors::<S>(0..from.len.next_multiple_of(MAX_LANES).min(local.len())) {
                let coordinates = from.local(simd, at, origin[axis]);
                self.is_local &= coordinates.abs().simd_le(0.5 * LONGEST_LOCAL + 0.5).all_true();
                store(coordinates, local, at);
            }
        }
        for (axis, (to, from)) in
            self.axes[..strip.dimensions].iter_mut().zip(&strip.axes).enumerate()
        {
            let len = strip.axes[1].len * MAX_LANES;
            // The last strip has the same origin as a rule.
            if self.is_local && !(was_local && to.len >= len && to.corner[0] == origin[axis]) {
                to.corner[..len].fill(origin[axis]);
            }
            to.len = len;
            let shifts = warp.map(|(shifts, amount)| (&shifts[axis], amount));
            let (local, rows) = (&local[axis], if axis == 1 { BATCH / MAX_LANES - 1 } else { 0 });
            if self.is_local && axis == 0 {
                to.set_local(
                    simd,
                    shifts,
                    #[inline(always)]
                    |_| f32x16::from_slice(simd, &local[..MAX_LANES]),
                );
            } else if self.is_local {
                to.set_local(
                    simd,
                    shifts,
                    #[inline(always)]
                    |row| f32x16::splat(simd, local[row & rows]),
                );
            } else if axis == 0 {
                to.set(
                    simd,
                    shifts,
                    #[inline(always)]
                    |_, at| {
                        (
                            load(simd, &from.corner, at % MAX_LANES),
                            load(simd, &from.fraction, at % MAX_LANES),
                        )
                    },
                );
            } else {
                to.set(
                    simd,
                    shifts,
                    #[inline(always)]
                    |_, at| {
                        let row = (at / MAX_LANES) & rows;
                        (splat(simd, from.corner[row]), splat(simd, from.fraction[row]))
                    },
                );
            }
        }
    }

    /// Gives each of some local positions its own corner, and a fraction within ±½.
    #[simd]
    pub fn split_local<S: Simd>(&mut self, simd: S) {
        for axis in &mut self.axes[..self.dimensions] {
            for at in vectors::<S>(0..axis.len.next_multiple_of(MAX_LANES)) {
                let (corner, fraction) =
                    carry::<S>(load(simd, &axis.corner, at), load(simd, &axis.fraction, at));
                store(corner, &mut axis.corner, at);
                store(fraction, &mut axis.fraction, at);
            }
        }
        self.is_local = false;
    }

    /// Becomes a copy of `other`.
    pub fn copy_from(&mut self, other: &Self) {
        (self.dimensions, self.is_local) = (other.dimensions, other.is_local);
        self.axes[..other.dimensions].clone_from_slice(&other.axes[..other.dimensions]);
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
    fn scale<S: Simd>(&mut self, simd: S, base: &Self, octave: &Octave) {
        self.dimensions = base.dimensions;
        for axis in 0..base.dimensions {
            let (to, from) = (&mut self.axes[axis], &base.axes[axis]);
            let (len, [times, over]) = (from.len.min(BATCH), octave.scale[axis]);
            // Each way serves more octaves and coordinates than the one before, and is slower.
            let _ = octave.whole_factor(axis).is_some_and(|factor| to.multiply(simd, from, factor))
                || (over == 1.0
                    && to.fill(
                        len,
                        #[inline(always)]
                        |index| from.coordinate(index) * times,
                    ))
                || to.fill(
                    len,
                    #[inline(always)]
                    |index| from.coordinate(index) * times / over,
                )
                || to.fill(
                    len,
                    #[inline(always)]
                    |index| octave.scale_one(axis, from.coordinate(index)),
                );
        }
    }

    /// Becomes the samples of `all` at `indices`.
    pub fn pick<const D: usize>(&mut self, all: &Self, indices: &[u16]) {
        (self.dimensions, self.is_local) = (D, all.is_local);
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
