//! The feature points themselves.

use std::cmp::Reverse;

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use crate::error::Error;
use crate::index::advance;
use crate::pattern::Point;
use crate::pattern::hasher::AxisHash;
use crate::pattern::lattice::Lattice;
use crate::pattern::snap::{MAX_COORDINATE, in_range};
use crate::specialise::specialise;
use crate::worley::Worley;

/// How many cells of a row are listed at a time.
const RUN: usize = 256;

impl Worley {
    /// The points of the first octave with `min <= position < max`, in lattice order: x varies
    /// fastest, and a cell's points come by slot. A warp moves samples, and not these.
    ///
    /// ```
    /// let points: Vec<_> = worley::Worley::new(42).points([0.0, 0.0], [8.0, 8.0])?.collect();
    /// assert_eq!((points.len(), points[9].cell), (64, [1, 1]));
    /// # Ok::<(), worley::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a corner is NaN or beyond [`MAX_COORDINATE`].
    pub fn points<const D: usize>(
        &self,
        min: [f64; D],
        max: [f64; D],
    ) -> Result<impl Iterator<Item = Point<D>> + use<D>, Error> {
        const { assert!(2 <= D && D <= 4, "a position has 2, 3 or 4 coordinates") };
        if !min.into_iter().chain(max).all(in_range) {
            return Err(Error::option(
                "box",
                format!("must lie within {MAX_COORDINATE} cells of the origin"),
            ));
        }
        let inside = move |point: &Point<D>| {
            (0..D).all(|axis| (min[axis]..max[axis]).contains(&point.position[axis]))
        };
        Ok(self.points_around(&min, &max).map(Point::truncated).filter(inside))
    }

    /// The points of every cell that may have one in a box.
    pub(crate) fn points_around(
        &self,
        min: &[f64],
        max: &[f64],
    ) -> impl Iterator<Item = Point<4>> + use<> {
        Listing::new(*self, min, max)
    }
}

/// The points of every cell that may have one in a box.
pub(crate) struct Listing {
    pattern: Worley,
    dimensions: usize,
    pub first: [i32; 4],
    pub cells: usize,
    /// The box's size, with x in runs, and the next run to list if there is one.
    pub size: [usize; 4],
    next: Option<[usize; 4]>,
    /// The rest of the current run, last point first.
    pub pending: Vec<Point<4>>,
}

impl Listing {
    pub fn new(pattern: Worley, min: &[f64], max: &[f64]) -> Self {
        let (mut first, mut size) = ([0; 4], [1; 4]);
        for axis in 0..min.len() {
            // A point can lie exactly on its cell's upper wall.
            let overhang = f64::from(-pattern.lattice.inset(axis)).max(0.0);
            first[axis] = (min[axis] - overhang - 1.0).ceil() as i32;
            size[axis] = ((max[axis] + overhang).ceil() - f64::from(first[axis])) as usize;
        }
        let next = min.iter().zip(max).all(|(min, max)| min < max).then_some([0; 4]);
        let cells = size[0];
        size[0] = cells.div_ceil(RUN);
        Self { pattern, dimensions: min.len(), first, cells, size, next, pending: Vec::new() }
    }

    fn list_run(&mut self, mut index: [usize; 4]) {
        let skipped = index[0] * RUN;
        let cells = RUN.min(self.cells - skipped);
        let start =
            each!(|axis| self.first[axis]
                .wrapping_add(if axis == 0 { skipped } else { index[axis] } as i32));
        let (lattice, points) = (&self.pattern.lattice, &mut self.pending);
        specialise!(self.pattern.level, self.dimensions, |simd, D| list::<_, D>(
            simd, lattice, start, cells, points
        ));
        self.pending.sort_by_key(|point| Reverse((point.cell[0], point.slot)));
        self.next = advance(&mut index, &self.size).then_some(index);
    }
}

impl Iterator for Listing {
    type Item = Point<4>;

    #[inline]
    fn next(&mut self) -> Option<Point<4>> {
        while self.pending.is_empty() {
            self.list_run(self.next?);
        }
        self.pending.pop()
    }
}

/// Adds the points of `cells` cells along x, from `start` on.
#[simd]
fn list<S: Simd, const D: usize>(
    simd: S,
    lattice: &Lattice,
    start: [i32; 4],
    cells: usize,
    points: &mut Vec<Point<4>>,
) {
    let salts = lattice.hasher.salts::<S, D>(simd, None, 0);
    for at in (0..cells).step_by(lanes::<S>()) {
        let hashes: [AxisHash<S>; D] = each!(|axis| {
            let ahead = if axis == 0 { lane_numbers(simd) + at as u32 } else { splat(simd, 0u32) };
            lattice.hasher.axis_hash(simd, axis, ahead + start[axis] as u32, salts[axis])
        });
        lattice.visit(
            simd,
            &hashes,
            #[inline(always)]
            |slot, place, present| {
                let (ids, present) =
                    (Lattice::ids::<S, D>(&hashes, splat(simd, slot)), present.to_bitmask());
                for lane in
                    (0..lanes::<S>().min(cells - at)).filter(|lane| present >> lane & 1 == 1)
                {
                    let cell = [start[0] + (at + lane) as i32, start[1], start[2], start[3]];
                    let position = each!(
                        |axis| f64::from(cell[axis]) + f64::from(place[axis.min(D - 1)][lane])
                    );
                    points.push(Point { position, cell, slot, id: ids[lane] });
                }
            },
        );
    }
}
