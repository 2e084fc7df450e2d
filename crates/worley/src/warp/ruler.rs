//! What gradient noise needs to know of some coordinates along one axis.

use fearless_simd_macros::simd;
use worley_simd::{greatest, prelude::*};

use super::blend::{Between, fade};
use crate::pattern::hasher::Hasher;
use crate::pattern::snap::{MAX_COORDINATE, split_down};
use crate::samples::{Axis, BATCH, MAX_LANES, Plane, transpose, vectors};

#[derive(Default)]
pub(super) struct Ruler {
    /// Those of the walls below and above each coordinate.
    pub hashes: [Plane<u32>; 2],
    /// How far each is past the wall below.
    pub fractions: Plane<f32>,
    pub fades: Plane<f32>,
}

impl Ruler {
    /// The vector of coordinates from `at` on.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, at: usize) -> Between<S> {
        let fraction = load(simd, &self.fractions, at);
        Between {
            hashes: each!(|side| load(simd, &self.hashes[side], at)),
            offsets: [fraction, fraction - 1.0],
            fade: load(simd, &self.fades, at),
        }
    }

    /// One coordinate in every lane.
    #[inline(always)]
    pub fn splat<S: Simd>(&self, simd: S, index: usize) -> Between<S> {
        Between {
            hashes: each!(|side| splat(simd, self.hashes[side][index])),
            offsets: each!(|side| splat(simd, self.fractions[index] - side as f32)),
            fade: splat(simd, self.fades[index]),
        }
    }

    /// Starts to mark off some coordinates, for [`Self::finish`]. Their padding is marked too, so
    /// that a warp moves it as it does the last sample.
    #[simd]
    #[inline(never)]
    pub fn start<S: Simd>(&mut self, simd: S, coordinates: &Axis) {
        for at in vectors::<S>(0..coordinates.len.next_multiple_of(MAX_LANES)) {
            let (cells, fractions) = coordinates.cells(simd, at);
            store(cells, &mut self.hashes[0], at);
            store(fractions, &mut self.fractions, at);
        }
    }

    /// Completes the first `len` marks, which so far hold a fraction, and a cell for its hash.
    #[simd]
    #[inline(never)]
    pub fn finish<S: Simd>(
        &mut self,
        simd: S,
        (hasher, seeds): (&Hasher, Option<&[u32]>),
        axis: usize,
        len: usize,
    ) {
        if hasher.period[axis] == 0 && seeds.is_none() {
            // With these as constants, the loop has no branches.
            self.finish_with(simd, (hasher.without_period(), None), axis, len);
        } else {
            self.finish_with(simd, (*hasher, seeds), axis, len);
        }
    }

    #[inline(always)]
    fn finish_with<S: Simd>(
        &mut self,
        simd: S,
        (hasher, seeds): (Hasher, Option<&[u32]>),
        axis: usize,
        len: usize,
    ) {
        for at in vectors::<S>(0..len.next_multiple_of(MAX_LANES)) {
            let (cell, salt) =
                (load(simd, &self.hashes[0], at), hasher.salt(simd, axis, seeds, at));
            let [low, high] = hasher.hashes(simd, axis, cell, salt);
            store(low, &mut self.hashes[0], at);
            store(high, &mut self.hashes[1], at);
            store(fade(load(simd, &self.fractions, at)), &mut self.fades, at);
        }
    }
}

/// [`Ruler::start`] for whole vectors of `N`-dimensional points. Says whether all are in range.
#[simd]
#[inline(never)]
pub(super) fn start_at_points<S: Simd, const N: usize>(
    simd: S,
    rulers: &mut [Ruler; 4],
    flat: &[f32],
) -> bool {
    let mut largest = splat(simd, 0.0f32);
    for (at, points) in vectors::<S>(0..BATCH).zip(flat.chunks_exact(N * lanes::<S>())) {
        let coordinates = transpose::<S, N>(simd, each!(|n| load(simd, points, n * lanes::<S>())));
        for axis in 0..N {
            let (cells, fractions) = split_down::<S>(coordinates[axis]);
            store(cells, &mut rulers[axis].hashes[0], at);
            store(fractions, &mut rulers[axis].fractions, at);
            largest = greatest(largest, coordinates[axis].abs());
        }
    }
    largest.simd_le(MAX_COORDINATE as f32).all_true()
}
