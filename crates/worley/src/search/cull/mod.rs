//! Lists of the points that can matter anywhere in a box of samples.
//!
//! A list is gathered once for a large box, and culled for ever smaller boxes inside it. Lists sit
//! end to end in one stack, each followed by a vector of absent points.

mod borders;
mod near;
mod view;

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use super::tag::tag_part;
use super::{ABSENT, Query};
use crate::Metric;
use crate::index::advance;
use crate::lattice::Line;
use crate::positions::WIDE;
pub(super) use view::View;

/// Samples must lie within this many cells of a list's origin. With the query's reach added,
/// coordinates then stay below 16, where they are exact.
pub(super) const FRAME: f32 = 8.5;

/// Cells across a gather: twice the frame and the reach, and then some.
const MOST_CELLS: usize = 32;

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

    /// Starts the stack with every point within the query's reach of a box, measured from `origin`.
    #[simd]
    #[inline(never)]
    pub fn gather<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        query: &Query,
        salts: [u32; 4],
        origin: [u32; 4],
        bounds: &Bounds,
    ) -> List {
        let lattice = query.lattice;
        let mut lowest = [0; D];
        let mut cells = [0; D];
        let mut tables = [[[0u32; MOST_CELLS]; 2]; D];
        for axis in 0..D {
            let reach = query.reach - lattice.inset(axis);
            lowest[axis] = (bounds.low[axis] - reach).floor() as i32;
            cells[axis] =
                ((bounds.high[axis] + reach).floor() as i32 - lowest[axis]).max(0) as usize + 1;
            for at in (0..cells[axis]).step_by(lanes::<S>()) {
                let cell =
                    lane_numbers(simd) + origin[axis].wrapping_add_signed(lowest[axis] + at as i32);
                let line = lattice.hasher.line(simd, axis, cell, splat(simd, salts[axis]));
                store(line.wrapped, &mut tables[axis][0], at);
                store(line.hash, &mut tables[axis][1], at);
            }
        }

        let (mut list, view) = (List { start: 0, len: 0 }, View::<S, D>::of(simd, bounds));
        self.reserve(WIDE);
        for at in (0..cells[0]).step_by(lanes::<S>()) {
            let columns = lane_numbers(simd) + at as u32;
            let inside = columns.simd_lt(cells[0] as u32);
            let mut steps = [0; D];
            loop {
                let cell: [Line<S>; D] = each!(|axis| {
                    let [wrapped, hash] = each!(|n| match axis {
                        0 => load(simd, &tables[0][n], at),
                        _ => splat(simd, tables[axis][n][steps[axis] % MOST_CELLS]),
                    });
                    Line { wrapped, hash }
                });
                let walls: [U32s<S>; D] = each!(|axis| {
                    (if axis == 0 { columns } else { splat(simd, steps[axis] as u32) })
                        + lowest[axis] as u32
                });
                let mut tag = splat(simd, 0u32);
                for axis in 0..D {
                    tag += tag_part::<S>(walls[axis] + origin[axis], axis);
                }
                lattice.visit(
                    simd,
                    &cell,
                    #[inline(always)]
                    |slot, place, present| {
                        let place: [F32s<S>; D] =
                            each!(|axis| place[axis]
                                + walls[axis].cast_signed().to_float::<F32s<S>>());
                        // Out of reach along one axis is out of reach in any metric.
                        let mut keep = present & inside;
                        for axis in 0..D {
                            keep &= (place[axis] - view.centre[axis])
                                .abs()
                                .simd_le(view.half[axis] + query.reach);
                        }
                        self.reserve(list.len + 2 * WIDE);
                        self.push::<S, D>(&mut list, Candidate { place, tag: tag + slot }, keep);
                    },
                );
                if !advance(&mut steps[1..], &cells[1..]) {
                    break;
                }
            }
        }
        self.close(simd, list);
        list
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
