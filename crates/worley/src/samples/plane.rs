//! Arrays with a number for each sample of a batch.

use std::ops::{Deref, DerefMut};

use worley_simd::prelude::*;

/// How many samples are worked on at a time.
pub(crate) const BATCH: usize = 1024;

/// The lanes of the widest vector. Arrays are padded to a multiple of it.
pub(crate) const MAX_LANES: usize = 16;

/// Room past the end of a plane. It also keeps planes from lying a multiple of 4 KiB apart, or
/// nearly so, which makes loads from one wait for stores to another.
const PADDING: usize = 11 * MAX_LANES;

/// One number for each sample of a batch.
#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct Plane<T>([T; BATCH + PADDING]);

impl<T: Copy + Default> Default for Plane<T> {
    fn default() -> Self {
        Self([T::default(); BATCH + PADDING])
    }
}

impl<T> Deref for Plane<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Plane<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T> AsRef<[T]> for Plane<T> {
    #[inline(always)]
    fn as_ref(&self) -> &[T] {
        &self.0
    }
}

impl<T> AsMut<[T]> for Plane<T> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

/// Where each vector of a range of a batch starts. The range starts at a whole vector.
#[inline(always)]
pub(crate) fn vectors<S: Simd>(range: std::ops::Range<usize>) -> impl Iterator<Item = usize> {
    packs::<S, 1>(range)
}

/// Where each pack of `N` vectors of a range of a batch starts. The range starts at a whole pack.
///
/// A vector's result is a long chain of dependent instructions. Taking each step for a whole pack
/// keeps the processor busy while one of them waits.
#[inline(always)]
pub(crate) fn packs<S: Simd, const N: usize>(
    range: std::ops::Range<usize>,
) -> impl Iterator<Item = usize> {
    // In this form the compiler sees that every vector is within a plane.
    let len = N * lanes::<S>();
    (range.start / len..range.end.min(BATCH).div_ceil(len)).map(
        #[inline(always)]
        |pack| pack * (N * lanes::<S>()),
    )
}
