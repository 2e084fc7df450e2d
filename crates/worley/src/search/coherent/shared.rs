//! A cluster's list of points, as the general searches take it.

use worley_simd::prelude::*;

use crate::samples::Plane;
use crate::search::candidates::{Candidates, Lifted, List};
use crate::search::reduce::Source;
use crate::search::trace::{Sighting, Sights};

/// Points that every lane shares, and the samples in the same frame.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a, S, const D: usize> {
    simd: S,
    points: Lifted<'a, D>,
    tags: &'a [u32],
    samples: [&'a Plane<f32>; D],
}

impl<'a, S: Simd, const D: usize> Shared<'a, S, D> {
    #[inline(always)]
    pub fn new(
        simd: S,
        (candidates, list): (&'a Candidates, List),
        samples: [&'a Plane<f32>; D],
    ) -> Self {
        Self { simd, points: candidates.lifted(list), tags: candidates.tags(list), samples }
    }

    /// The vector of samples from `at` on.
    #[inline(always)]
    pub fn samples(self, at: usize) -> [F32s<S>; D] {
        each!(|axis| load(self.simd, self.samples[axis], at))
    }
}

impl<S: Simd, const D: usize> Source<S, D> for Shared<'_, S, D> {
    type Point = [f32; D];

    #[inline(always)]
    fn points(self) -> impl Iterator<Item = ([f32; D], u32)> {
        let tags = &self.tags[..self.points.len()];
        (0..self.points.len()).map(
            #[inline(always)]
            move |index| (self.points.get(index).0, tags[index]),
        )
    }

    #[inline(always)]
    fn offset(self, point: [f32; D], at: usize) -> [F32s<S>; D] {
        each!(|axis| splat(self.simd, point[axis]) - self.samples(at)[axis])
    }
}

impl<S: Simd, const D: usize> Sights<S, D> for Shared<'_, S, D> {
    #[inline(always)]
    fn count(self) -> usize {
        self.points.len()
    }

    #[inline(always)]
    fn get(self, simd: S, index: usize, at: usize) -> Sighting<S, D> {
        let ((place, lift), tag) = (self.points.get(index), self.tags[..self.points.len()][index]);
        Sighting {
            offset: self.offset(place, at),
            lift: splat(simd, lift),
            area: splat(simd, self.points.area(index)),
            tag: splat(simd, tag),
        }
    }
}
