//! The feature points themselves.

use std::cmp::Reverse;

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use super::around::Found;
use super::occupancy::has_cell;
use crate::density::Density;
use crate::error::Error;
use crate::fill::Scratch;
use crate::index::advance;
use crate::pattern::Point;
use crate::pattern::lattice::{Lattice, Slot};
use crate::pattern::snap::{MAX_COORDINATE, in_range};
use crate::pattern::variety::sizes;
use crate::query::Query;
use crate::search::Packing;
use crate::sites::Store;
use crate::specialise::specialise;
use crate::worley::Worley;

/// How many cells of a row are listed at a time.
const RUN: usize = 256;

/// The same where a cell may hold thousands of points.
const GRADED_RUN: usize = 8;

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
        self.points_under(None, min, max)
    }

    /// [`Self::points`], under any density.
    pub(crate) fn points_under<const D: usize>(
        &self,
        density: Option<&Density>,
        min: [f64; D],
        max: [f64; D],
    ) -> Result<impl Iterator<Item = Point<D>> + use<D>, Error> {
        const { assert!(2 <= D && D <= 4, "a position has 2, 3 or 4 coordinates") };
        self.check_box(&min, &max)?;
        let mut listing = Listing::new(*self, density, &min, &max);
        Ok(std::iter::from_fn(move || {
            let mut point = listing.find(|point| point.is_in(&min, &max))?;
            if listing.pattern.lattice.variety > 0.0 {
                point.has_cell = has_cell(&listing.query(), &point);
            }
            Some(point.truncated())
        }))
    }

    pub(super) fn check_box(&self, min: &[f64], max: &[f64]) -> Result<(), Error> {
        if !min.iter().chain(max).copied().all(in_range) {
            let problem = format!("must lie within {MAX_COORDINATE} cells of the origin");
            return Err(Error::option("box", problem));
        }
        self.check_dimensions(min.len())
    }
}

/// The points of every cell that may have one in a box. It doesn't work out which have cells.
pub(crate) struct Listing {
    pattern: Worley,
    density: Option<Density>,
    /// How many cells of a row are listed at a time.
    run: usize,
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
    pub fn new(pattern: Worley, density: Option<&Density>, min: &[f64], max: &[f64]) -> Self {
        let (mut first, mut size) = ([0; 4], [1; 4]);
        for axis in 0..min.len() {
            // A point can lie exactly on its cell's upper wall.
            let overhang = f64::from(-pattern.lattice.inset(axis)).max(0.0);
            first[axis] = (min[axis] - overhang - 1.0).ceil() as i32;
            size[axis] = ((max[axis] + overhang).ceil() - f64::from(first[axis])) as usize;
        }
        let next = min.iter().zip(max).all(|(min, max)| min < max).then_some([0; 4]);
        let (cells, run) = (size[0], if density.is_some() { GRADED_RUN } else { RUN });
        size[0] = cells.div_ceil(run);
        let (density, pending) = (density.cloned(), Vec::new());
        Self { pattern, density, run, dimensions: min.len(), first, cells, size, next, pending }
    }

    fn query(&self) -> Query<'_> {
        self.pattern.listing_query(self.density.as_ref(), self.dimensions)
    }

    fn list_run(&mut self, mut index: [usize; 4]) {
        let skipped = index[0] * self.run;
        let cells = self.run.min(self.cells - skipped);
        let start =
            each!(|axis| self.first[axis]
                .wrapping_add(if axis == 0 { skipped } else { index[axis] } as i32));
        let query = &self.pattern.listing_query(self.density.as_ref(), self.dimensions);
        let points = &mut self.pending;
        specialise!(query.level, query.dimensions, |simd, D| match query.lattice.is_stored() {
            true => Scratch::with(|scratch| {
                let store = &mut scratch.searcher.candidates().store;
                list_stored::<_, D>(simd, (query, store), start, cells, points);
            }),
            false => list::<_, D>(simd, query, start, cells, points),
        });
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
    query: &Query,
    start: [i32; 4],
    cells: usize,
    points: &mut Vec<Point<4>>,
) {
    let (lattice, area) = (&query.lattice, splat(simd, query.area));
    for at in (0..cells).step_by(lanes::<S>()) {
        let steps = lane_numbers(simd) + at as u32;
        let hashes = lattice.hasher.along_x::<S, D>(simd, start.map(i32::cast_unsigned), steps);
        lattice.visit(
            simd,
            &hashes,
            #[inline(always)]
            |Slot { number: slot, key, present }, place| {
                let (ids, present) =
                    (Lattice::ids::<S, D>(&hashes, splat(simd, slot)), present.to_bitmask());
                let lifts = match &query.weights {
                    Some(weights) => weights.lifts::<S>(key, area),
                    None => splat(simd, 0.0f32),
                };
                let sizes = sizes::<S>(query.weights, area, lifts);
                for lane in
                    (0..lanes::<S>().min(cells - at)).filter(|lane| present >> lane & 1 == 1)
                {
                    let cell = [start[0] + (at + lane) as i32, start[1], start[2], start[3]];
                    let within = |axis: usize| place.get(axis).map_or(0.0, |place| place[lane]);
                    let position = each!(|axis| f64::from(cell[axis]) + f64::from(within(axis)));
                    let (weight, size) = (query.greatest_weight() - lifts[lane], sizes[lane]);
                    points.push(Point {
                        position,
                        cell,
                        slot,
                        id: ids[lane],
                        weight,
                        size,
                        has_cell: true,
                    });
                }
            },
        );
    }
}

/// [`list`] for stored points.
#[simd]
#[inline(never)]
fn list_stored<S: Simd, const D: usize>(
    simd: S,
    (query, store): (&Query, &mut Store),
    start: [i32; 4],
    cells: usize,
    points: &mut Vec<Point<4>>,
) {
    let pattern = (query, query.lattice.hasher.salts);
    let wanted = store.open(pattern, (start.map(i32::cast_unsigned), [cells, 1, 1, 1]), true);
    for x in (0..wanted.cells[0]).step_by(wanted.run) {
        let (run, mut origin) = (store.run(&wanted, [x, 0, 0, 0]), wanted.first);
        origin[0] = run.first_x;
        for at in run.sites.clone().step_by(lanes::<S>()) {
            let (site, _) = store.vector(simd, &run, at);
            let tag = site.name + Packing::STORED.of_cell(&origin[..D]);
            let found = Found::<S, D> {
                place: each!(|axis| site.place[axis]),
                tag,
                traits: [site.lift, site.area],
            };
            found.name(simd, pattern, origin, run.sites.end - at, points);
        }
    }
    points.retain(|point| (point.cell[0].wrapping_sub(start[0]) as u32 as usize) < cells);
}
