//! The memory for lists. They sit end to end in one stack, each followed by a vector of absent points.

use worley_simd::prelude::*;

use crate::pattern::geometry::ABSENT;
use crate::samples::MAX_LANES;
use crate::search::tag::lattice_order;

/// Samples must lie within this many cells of a list's origin. With the query's reach added,
/// coordinates then stay below 16, where they are exact.
pub(in crate::search) const FRAME: f32 = 8.5;

#[derive(Clone, Copy)]
pub(in crate::search) struct List {
    pub(super) start: usize,
    pub len: usize,
}

impl List {
    #[inline(always)]
    pub(super) fn after(self) -> Self {
        Self { start: self.start + self.len.next_multiple_of(MAX_LANES) + MAX_LANES, len: 0 }
    }
}

/// A point in each lane.
#[derive(Clone, Copy)]
pub(in crate::search) struct Candidate<S: Simd, const D: usize> {
    pub place: [F32s<S>; D],
    pub tag: U32s<S>,
}

#[derive(Default)]
pub(in crate::search) struct Candidates {
    pub(super) places: [Vec<f32>; 4],
    tags: Vec<u32>,
    /// For the list being culled, each point's rank as seen from the box's centre.
    pub(super) ranks: Vec<f32>,
}

impl Candidates {
    #[inline(always)]
    pub fn coordinates(&self, list: List, axis: usize) -> &[f32] {
        &self.places[axis][list.start..][..list.len]
    }

    /// The vector of a list's tags from `at` on.
    #[inline(always)]
    pub fn tags_from<S: Simd>(&self, simd: S, list: List, at: usize) -> U32s<S> {
        load(simd, &self.tags, list.start + at)
    }

    /// Puts a list in lattice order.
    pub fn sort(&mut self, list: List) {
        let point = |at: usize| (self.tags[at], self.places.each_ref().map(|places| places[at]));
        let mut points: Vec<_> = (list.start..).take(list.len).map(point).collect();
        points.sort_unstable_by_key(|&(tag, _)| lattice_order(tag, self.tags[list.start]));
        for (at, (tag, place)) in (list.start..).zip(points) {
            self.tags[at] = tag;
            (0..4).for_each(|axis| self.places[axis][at] = place[axis]);
        }
    }

    #[inline(always)]
    pub fn tags(&self, list: List) -> &[u32] {
        &self.tags[list.start..][..list.len]
    }

    #[inline(always)]
    pub(super) fn reserve(&mut self, len: usize) {
        #[cold]
        fn grow(stack: &mut Candidates, len: usize) {
            for numbers in stack.places.iter_mut().chain([&mut stack.ranks]) {
                numbers.resize(len, 0.0);
            }
            stack.tags.resize(len, 0);
        }
        if self.tags.len() < len {
            grow(self, 2 * len);
        }
    }

    #[inline(always)]
    pub(super) fn push<S: Simd, const D: usize>(
        &mut self,
        list: &mut List,
        points: Candidate<S, D>,
        keep: Mask<S>,
    ) {
        let at = list.start + list.len;
        for axis in 0..D {
            store(points.place[axis].compress(keep), &mut self.places[axis], at);
        }
        store(points.tag.compress(keep), &mut self.tags, at);
        list.len += keep.to_bitmask().count_ones() as usize;
    }

    #[inline(always)]
    pub(super) fn close<S: Simd>(&mut self, simd: S, list: List) {
        store(splat(simd, ABSENT), &mut self.places[0], list.start + list.len);
    }

    /// The vector of a list's points from `at` on.
    #[inline(always)]
    pub fn vector<S: Simd, const D: usize>(
        &self,
        simd: S,
        list: List,
        at: usize,
    ) -> Candidate<S, D> {
        let at = list.start + at;
        Candidate {
            place: each!(|axis| load(simd, &self.places[axis], at)),
            tag: load(simd, &self.tags, at),
        }
    }
}
