//! Lists of the points that can matter anywhere in a box of samples.
//!
//! A list is gathered once for a large box, and culled for ever smaller boxes inside it. Lists sit
//! end to end in one stack, each followed by a vector of absent points.

mod borders;
mod gather;
mod near;
mod view;

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use super::tag::lattice_order;
use super::{ABSENT, Query};
use crate::Metric;
use crate::positions::WIDE;
pub(super) use view::View;

/// Samples must lie within this many cells of a list's origin. With the query's reach added,
/// coordinates then stay below 16, where they are exact.
pub(super) const FRAME: f32 = 8.5;

/// With more candidates for the nearest point than this, culling their borders costs too much.
pub(super) const MOST_OWNERS: usize = 8;

/// A box of samples, measured from the list's origin.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub low: [f32; 4],
    pub high: [f32; 4],
}

#[derive(Clone, Copy)]
pub(super) struct List {
    start: usize,
    pub len: usize,
}

impl List {
    #[inline(always)]
    fn after(self) -> Self {
        Self { start: self.start + self.len.next_multiple_of(WIDE) + WIDE, len: 0 }
    }
}

/// The points left after a cull.
#[derive(Clone, Copy)]
pub(super) struct Kept {
    /// Those that may be among the nearest.
    pub near: List,
    /// Those, and the ones whose bisectors may matter.
    pub all: List,
}

/// A point in each lane.
#[derive(Clone, Copy)]
struct Candidate<S: Simd, const D: usize> {
    place: [F32s<S>; D],
    tag: U32s<S>,
}

#[derive(Default)]
pub(super) struct Candidates {
    places: [Vec<f32>; 4],
    tags: Vec<u32>,
    /// For the list being culled, each point's rank or bisector as seen from the box's centre.
    measures: Vec<f32>,
    /// For the list being culled, by how much each point fails to matter.
    excess: Vec<f32>,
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
    fn reserve(&mut self, len: usize) {
        #[cold]
        fn grow(stack: &mut Candidates, len: usize) {
            for numbers in stack.places.iter_mut().chain([&mut stack.measures, &mut stack.excess]) {
                numbers.resize(len, 0.0);
            }
            stack.tags.resize(len, 0);
        }
        if self.tags.len() < len {
            grow(self, 2 * len);
        }
    }

    #[inline(always)]
    fn push<S: Simd, const D: usize>(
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
    fn close<S: Simd>(&mut self, simd: S, list: List) {
        store(splat(simd, ABSENT), &mut self.places[0], list.start + list.len);
    }

    #[inline(always)]
    fn vector<S: Simd, const D: usize>(&self, simd: S, at: usize) -> Candidate<S, D> {
        Candidate {
            place: each!(|axis| load(simd, &self.places[axis], at)),
            tag: load(simd, &self.tags, at),
        }
    }

    /// Stacks, on top of `list`, those of its points that can matter in a box and are within reach.
    #[simd]
    #[inline(never)]
    pub fn cull<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        query: &Query,
        list: List,
        bounds: &Bounds,
    ) -> Kept {
        self.reserve(list.start + 3 * (list.len + 2 * WIDE));
        let view = View::of(simd, bounds);
        let near = match query.metric {
            Metric::Euclidean => {
                self.cull_near::<S, D>(simd, query, Metric::Euclidean, list, &view)
            }
            metric => self.cull_near::<S, D>(simd, query, metric, list, &view),
        };
        let all = if query.needs.borders > 0 {
            self.cull_borders(simd, query, list, near, &view)
        } else {
            near
        };
        Kept { near, all }
    }
}
