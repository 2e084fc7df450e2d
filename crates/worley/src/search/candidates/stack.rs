//! The memory for lists. They sit end to end in one stack, each followed by a vector of absent points.

use worley_simd::prelude::*;

use crate::pattern::geometry::ABSENT;
use crate::samples::MAX_LANES;
use crate::search::tag::lattice_order;
use crate::sites::Store;

/// Samples must lie within this many cells of a list's origin. With the query's reach added,
/// coordinates then stay below 16, where they are exact.
pub(in crate::search) const FRAME: f32 = 8.5;

#[derive(Clone, Copy)]
pub(crate) struct List {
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
pub(crate) struct Candidate<S: Simd, const D: usize> {
    pub place: [F32s<S>; D],
    pub tag: U32s<S>,
}

/// A list's places and traits, for loops over its points.
#[derive(Clone, Copy)]
pub(crate) struct Lifted<'a, const D: usize> {
    places: [&'a [f32]; D],
    /// Empty if all are zero.
    lifts: &'a [f32],
    /// Empty if all are the same.
    areas: &'a [f32],
    shared_area: f32,
}

impl<const D: usize> Lifted<'_, D> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.places[0].len()
    }

    /// A point's place and lift.
    #[inline(always)]
    pub fn get(&self, index: usize) -> ([f32; D], f32) {
        let lift = self.lifts.get(index).copied().unwrap_or(0.0);
        (each!(|axis| self.places[axis][..self.len()][index]), lift)
    }

    #[inline(always)]
    pub fn area(&self, index: usize) -> f32 {
        self.areas.get(index).copied().unwrap_or(self.shared_area)
    }

    /// A point's place and lift, in every lane.
    #[inline(always)]
    pub fn splat<S: Simd>(&self, simd: S, index: usize) -> ([F32s<S>; D], F32s<S>) {
        let (place, lift) = self.get(index);
        (each!(|axis| splat(simd, place[axis])), splat(simd, lift))
    }
}

#[derive(Default)]
pub(crate) struct Candidates {
    pub(super) places: [Vec<f32>; 4],
    tags: Vec<u32>,
    /// Each point's *traits*: its lift and its area.
    traits: [Vec<f32>; 2],
    /// The traits that all points share, if they do. They then have none of their own.
    pub(super) shared_traits: Option<[f32; 2]>,
    /// For the list being culled, each point's rank as seen from the box's centre.
    pub(super) ranks: Vec<f32>,
    pub store: Store,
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
        let [x, y, z, w] = &mut self.places;
        let [lifts, areas] = &mut self.traits;
        let mut fields = [x, y, z, w, lifts, areas];
        let point = |at: usize| (self.tags[at], fields.each_ref().map(|field| field[at]));
        let mut points: Vec<_> = (list.start..).take(list.len).map(point).collect();
        points.sort_unstable_by_key(|&(tag, _)| lattice_order(tag, self.tags[list.start]));
        for (at, (tag, numbers)) in (list.start..).zip(points) {
            self.tags[at] = tag;
            fields.iter_mut().zip(numbers).for_each(|(field, number)| field[at] = number);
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
            for numbers in
                stack.places.iter_mut().chain(&mut stack.traits).chain([&mut stack.ranks])
            {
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

    /// Adds the traits of points that are about to be [pushed](Self::push).
    #[inline(always)]
    pub(super) fn push_traits<S: Simd>(&mut self, list: List, traits: [F32s<S>; 2], keep: Mask<S>) {
        if self.shared_traits.is_none() {
            for n in 0..2 {
                store(traits[n].compress(keep), &mut self.traits[n], list.start + list.len);
            }
        }
    }

    /// The lifts and areas of the vector of a list's points from `at` on.
    #[inline(always)]
    pub fn traits<S: Simd>(&self, simd: S, list: List, at: usize) -> [F32s<S>; 2] {
        match self.shared_traits {
            Some(traits) => each!(|n| splat(simd, traits[n])),
            None => each!(|n| load(simd, &self.traits[n], list.start + at)),
        }
    }

    /// A list's places and lifts.
    #[inline(always)]
    pub fn lifted<const D: usize>(&self, list: List) -> Lifted<'_, D> {
        let own = |n: usize| {
            if self.shared_traits.is_some() { &[] } else { &self.traits[n][list.start..] }
        };
        let shared_area = self.shared_traits.map_or(1.0, |traits| traits[1]);
        Lifted {
            places: each!(|axis| self.coordinates(list, axis)),
            lifts: own(0),
            areas: own(1),
            shared_area,
        }
    }

    /// One of a list's points: its place, its traits and its tag.
    #[inline(always)]
    pub fn point<const D: usize>(&self, list: List, index: usize) -> ([f32; D], [f32; 2], u32) {
        let at = list.start + index;
        let traits = self.shared_traits.unwrap_or_else(|| each!(|n| self.traits[n][at]));
        (each!(|axis| self.places[axis][at]), traits, self.tags[at])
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
