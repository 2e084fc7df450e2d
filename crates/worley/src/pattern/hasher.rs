//! The hashes of a lattice's cells along each axis.

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use super::hash;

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
        match seeds {
            None => splat(simd, self.salts[axis]),
            Some(seeds) => salts_of(simd, load(simd, seeds, at), self.stream, axis),
        }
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

    /// The salts for a sample, which may have a seed of its own.
    #[inline(always)]
    pub fn salts_of(&self, seed: Option<u32>) -> [u32; 4] {
        seed.map_or(self.salts, |seed| each!(|axis| hash::salt(seed, self.stream, axis)))
    }

    /// The hashes of the cells at these `steps` along x from `first`.
    #[inline(always)]
    pub fn along_x<S: Simd, const D: usize>(
        &self,
        simd: S,
        first: [u32; 4],
        steps: U32s<S>,
    ) -> [AxisHash<S>; D] {
        each!(|axis| {
            let steps = if axis == 0 { steps } else { splat(simd, 0u32) };
            self.axis_hash(simd, axis, steps + first[axis], splat(simd, self.salts[axis]))
        })
    }

    /// Reduces cells, which are signed, to `0..period`.
    #[inline(always)]
    pub fn wrap<S: Simd>(&self, simd: S, axis: usize, cell: U32s<S>) -> U32s<S> {
        wrap(simd, cell, self.period[axis])
    }

    /// Reduces one cell to `0..period`.
    #[inline(always)]
    pub fn wrap_one(&self, axis: usize, cell: i64) -> u32 {
        match self.period[axis] {
            0 => cell as u32,
            period => cell.rem_euclid(period.into()) as u32,
        }
    }

    /// The hashes of `W` cells in a row along an axis.
    #[inline(always)]
    pub fn hashes<S: Simd, const W: usize>(
        &self,
        simd: S,
        axis: usize,
        first: U32s<S>,
        salt: U32s<S>,
    ) -> [U32s<S>; W] {
        let mut run = Run::new(simd, (axis, self.period[axis]), first, salt);
        each!(|_| run.next_hash())
    }

    /// What a cell's coordinate on one axis contributes to it.
    #[inline(always)]
    pub fn axis_hash<S: Simd>(
        &self,
        simd: S,
        axis: usize,
        cell: U32s<S>,
        salt: U32s<S>,
    ) -> AxisHash<S> {
        let wrapped = self.wrap(simd, axis, cell);
        AxisHash { wrapped, hash: hash::axis::<S>(axis, wrapped, splat(simd, 0u32), salt) }
    }

    /// [`Self::axis_hash`] for the cells at constant `steps` from `first`.
    #[inline(always)]
    pub fn axis_hash_at<S: Simd>(
        &self,
        simd: S,
        axis: usize,
        (first, steps): (U32s<S>, U32s<S>),
        salt: U32s<S>,
    ) -> AxisHash<S> {
        if self.period[axis] == 0 {
            return AxisHash {
                wrapped: first + steps,
                hash: hash::axis::<S>(axis, first, steps, salt),
            };
        }
        self.axis_hash(simd, axis, first + steps, salt)
    }
}

/// A cursor over consecutive cells along an axis.
pub(crate) struct Run<S: Simd> {
    axis: usize,
    period: u32,
    /// The next cell is `steps` past this one.
    cell: U32s<S>,
    steps: u32,
    salt: U32s<S>,
}

impl<S: Simd> Run<S> {
    /// The cells from `first` on, along an axis with this period.
    #[inline(always)]
    pub fn new(simd: S, (axis, period): (usize, u32), first: U32s<S>, salt: U32s<S>) -> Self {
        Self { axis, period, cell: wrap(simd, first, period), steps: 0, salt }
    }

    #[inline(always)]
    pub fn next_hash(&mut self) -> U32s<S> {
        let steps = splat(self.salt.token(), self.steps);
        let hash = hash::axis::<S>(self.axis, self.cell, steps, self.salt);
        if self.period == 0 {
            // The cells then share a multiplication.
            self.steps += 1;
        } else {
            self.cell = (self.cell + 1).min(self.cell + 1 - self.period);
        }
        hash
    }
}

/// One coordinate of a cell in each lane, reduced by the period, and its hash.
#[derive(Clone, Copy)]
pub(crate) struct AxisHash<S: Simd> {
    pub wrapped: U32s<S>,
    pub hash: U32s<S>,
}

/// The salts of some seeds. It is a call of its own, as few samples have seeds.
#[simd]
#[inline(never)]
fn salts_of<S: Simd>(_: S, mut seeds: U32s<S>, stream: u32, axis: usize) -> U32s<S> {
    for seed in seeds.as_mut_slice() {
        *seed = hash::salt(*seed, stream, axis);
    }
    seeds
}

#[inline(always)]
fn wrap<S: Simd>(simd: S, cell: U32s<S>, period: u32) -> U32s<S> {
    if period & period.wrapping_sub(1) == 0 {
        // A power of two, or no period at all, which is 2³².
        return cell & period.wrapping_sub(1);
    }
    // As a rule, cells are in the first tile or next to it. The least as unsigned is the one inside.
    let reduced = cell.min(cell + period).min(cell - period);
    if reduced.simd_lt(splat(simd, period)).all_true() {
        return reduced;
    }
    wrap_far(simd, cell, period)
}

#[inline(always)]
fn wrap_far<S: Simd>(simd: S, cell: U32s<S>, period: u32) -> U32s<S> {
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
