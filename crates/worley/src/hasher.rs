//! The hashes of a lattice's cells along each axis.

use worley_simd::prelude::*;

use crate::hash;

/// The hash of one seed and stream over a lattice that may repeat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hasher {
    pub stream: u32,
    pub salts: [u32; 4],
    pub period: [u32; 4],
}

impl Hasher {
    #[inline]
    pub fn new(seed: u32, stream: u32, period: [u32; 4]) -> Self {
        Self { stream, salts: each!(|axis| hash::salt(seed, stream, axis)), period }
    }

    /// A hasher that has no period, in constants that the compiler can fold.
    #[inline(always)]
    pub fn without_period(&self) -> Self {
        Self { period: [0; 4], ..*self }
    }

    /// An axis's salt for the samples from `at` on: from their own seeds, if they have them.
    #[inline(always)]
    pub fn salt<S: Simd>(&self, simd: S, axis: usize, seeds: Option<&[u32]>, at: usize) -> U32s<S> {
        let Some(seeds) = seeds else { return splat(simd, self.salts[axis]) };
        let mut salts = load(simd, seeds, at);
        for salt in salts.as_mut_slice() {
            *salt = hash::salt(*salt, self.stream, axis);
        }
        salts
    }

    #[inline(always)]
    pub fn salts<S: Simd, const D: usize>(
        &self,
        simd: S,
        seeds: Option<&[u32]>,
        at: usize,
    ) -> [U32s<S>; D] {
        each!(|axis| self.salt(simd, axis, seeds, at))
    }

    /// Reduces cells, which are signed, to `0..period`.
    #[inline(always)]
    pub fn wrap<S: Simd>(&self, simd: S, axis: usize, cell: U32s<S>) -> U32s<S> {
        let period = self.period[axis];
        if period & period.wrapping_sub(1) == 0 {
            // A power of two, or no period at all, which is 2³².
            return cell & period.wrapping_sub(1);
        }
        let (mut cell, period): (I32s<S>, _) = (cell.cast_signed(), period as i32);
        loop {
            // The quotient of a far cell is inexact, and leaves a near one for the next round.
            let tiles = (cell.to_float::<F32s<S>>() * (1.0 / period as f32)).floor();
            cell -= tiles.to_int::<I32s<S>>() * period;
            cell += (cell >> 31) & period;
            let reduced = cell.cast_unsigned().min(cell.cast_unsigned() - period as u32);
            if reduced.simd_lt(splat(simd, period as u32)).all_true() {
                return reduced;
            }
        }
    }

    /// The same for one cell.
    #[inline(always)]
    pub fn wrap_one(&self, axis: usize, cell: i64) -> u32 {
        match self.period[axis] {
            0 => cell as u32,
            period => cell.rem_euclid(period.into()) as u32,
        }
    }

    /// The hashes of `W` cells in a row along an axis.
    #[inline(always)]
    pub fn run<S: Simd, const W: usize>(
        &self,
        simd: S,
        axis: usize,
        first: U32s<S>,
        salt: U32s<S>,
    ) -> [U32s<S>; W] {
        if self.period[axis] == 0 {
            return each!(|step| hash::axis::<S>(axis, first, splat(simd, step as u32), salt));
        }
        let mut cell = self.wrap(simd, axis, first);
        each!(|_| {
            let hash = hash::axis::<S>(axis, cell, splat(simd, 0u32), salt);
            cell = (cell + 1).min(cell + 1 - self.period[axis]);
            hash
        })
    }

    /// What a cell's coordinate on one axis contributes to it.
    #[inline(always)]
    pub fn line<S: Simd>(&self, simd: S, axis: usize, cell: U32s<S>, salt: U32s<S>) -> Line<S> {
        let wrapped = self.wrap(simd, axis, cell);
        Line { wrapped, hash: hash::axis::<S>(axis, wrapped, splat(simd, 0u32), salt) }
    }

    /// [`Self::line`] for the cells at constant `steps` from `first`.
    #[inline(always)]
    pub fn line_at<S: Simd>(
        &self,
        simd: S,
        axis: usize,
        (first, steps): (U32s<S>, U32s<S>),
        salt: U32s<S>,
    ) -> Line<S> {
        if self.period[axis] == 0 {
            return Line {
                wrapped: first + steps,
                hash: hash::axis::<S>(axis, first, steps, salt),
            };
        }
        self.line(simd, axis, first + steps, salt)
    }
}

/// One coordinate of a cell in each lane, reduced by the period, and its hash.
#[derive(Clone, Copy)]
pub(crate) struct Line<S: Simd> {
    pub wrapped: U32s<S>,
    pub hash: U32s<S>,
}
