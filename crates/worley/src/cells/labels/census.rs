//! How many of a box's points come before a given one, without listing them.
//!
//! Where every cell of the box holds the same number of points, that is a product. Otherwise a
//! table has the count before each short run of cells along x, and the rest is counted on demand.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use crate::error::Error;
use crate::pattern::Layout;
use crate::pattern::hasher::AxisHash;
use crate::specialise::specialise;
use crate::worley::Worley;

/// Positions are whole multiples of 2⁻²⁰ of a cell, and here they are integers in those units.
const BITS: u32 = 20;
const CELL: i64 = 1 << BITS;

/// The cells in a run of a small table, and of a large one.
const RUNS: [usize; 2] = [16, 64];
const SMALL_TABLE: usize = 1 << 18;
const LARGEST_TABLE: usize = 1 << 25;
/// Differences of cells must fit an `i32`.
const LONGEST_SIDE: usize = 1 << 30;

/// A point's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Owner {
    pub cell: [i32; 4],
    pub slot: u32,
}

impl Owner {
    /// A number whose low bits differ between points that are near each other.
    pub fn scramble(&self) -> usize {
        let mix = |hash: u32, &cell: &i32| hash.wrapping_add(cell as u32).wrapping_mul(0x9E37_79B9);
        (self.cell.iter().fold(self.slot << 11, mix) >> 16) as usize
    }
}

#[derive(Clone, Debug)]
pub(super) struct Census {
    worley: Worley,
    dimensions: usize,
    walls: [Range<i64>; 4],
    /// The cells that may have a point in the box, and those whose points are all in it.
    cells: [Range<i32>; 4],
    sure: [Range<i32>; 4],
    run: usize,
    /// The points before each run, and then all of them. Empty if a product will do.
    table: Vec<u32>,
}

impl Census {
    /// `wraps` has the box's length on each axis where that is exactly a period.
    pub fn new(worley: &Worley, min: &[f64], max: &[f64], wraps: [u32; 4]) -> Result<Self, Error> {
        let mut census = Self {
            worley: *worley,
            dimensions: min.len(),
            walls: [const { 0..CELL }; 4],
            cells: [const { 0..1 }; 4],
            sure: [const { 0..1 }; 4],
            run: RUNS[0],
            table: Vec::new(),
        };
        for axis in 0..min.len() {
            let [low, high] = [min, max].map(|corner| (corner[axis] * CELL as f64).ceil() as i64);
            let high = if wraps[axis] == 0 { high } else { low + i64::from(wraps[axis]) * CELL };
            let [least, most] = places(worley, axis);
            let first_from = |position: i64| ((position + CELL - 1) >> BITS) as i32;
            census.walls[axis] = low..high;
            census.cells[axis] = first_from(low - most)..first_from(high - least);
            census.sure[axis] = first_from(low - least)..first_from(high - most);
        }

        let (cells, width) = (census.rows() as f64 * census.side(0) as f64, census.side(0));
        let mean = cells * f64::from(worley.settings().points);
        let refuse = |problem| Err(Error::option("cells", problem));
        // With room for a Poisson count far above its mean.
        if mean + 16.0 * mean.sqrt() >= f64::from(u32::MAX) {
            return refuse(format!("{mean:.1e} points are too many for 32-bit labels"));
        }
        if census.cells == census.sure && worley.settings().layout != Layout::Poisson {
            return Ok(census);
        }
        if census.rows() * width.div_ceil(census.run) > SMALL_TABLE {
            census.run = RUNS[1];
        }
        if census.rows() * width.div_ceil(census.run) > LARGEST_TABLE
            || (0..4).any(|axis| census.side(axis) > LONGEST_SIDE)
        {
            return refuse(format!("{cells:.1e} cells are too many to count for labels"));
        }
        census.table = census.tabulate();
        Ok(census)
    }

    fn side(&self, axis: usize) -> usize {
        self.cells[axis].len()
    }

    fn rows(&self) -> usize {
        (1..4).fold(1, |rows, axis| rows.saturating_mul(self.side(axis)))
    }

    fn tabulate(&self) -> Vec<u32> {
        let mut table = Vec::with_capacity(self.rows() * self.side(0).div_ceil(self.run) + 1);
        let ([along, ys, zs, ws], mut total) = (&self.cells, 0);
        for w in ws.clone() {
            for z in zs.clone() {
                for y in ys.clone() {
                    for x in along.clone().step_by(self.run) {
                        table.push(total);
                        let cells = self.run.min((x..along.end).len());
                        total += self.count_run([x, y, z, w], cells, 0);
                    }
                }
            }
        }
        table.push(total);
        table
    }

    pub fn count(&self) -> u32 {
        self.before(Owner { cell: [i32::MAX; 4], slot: 0 })
    }

    pub fn surely_holds(&self, cell: [i32; 4]) -> bool {
        self.sure.iter().zip(cell).all(|(sure, cell)| sure.contains(&cell))
    }

    pub fn holds(&self, position: [i64; 4]) -> bool {
        self.walls.iter().zip(position).all(|(walls, position)| walls.contains(&position))
    }

    /// A point and its position, moved by whole periods into the box on the axes that wrap.
    pub fn wrapped(&self, mut owner: Owner, wraps: [u32; 4]) -> (Owner, [i64; 4]) {
        let place = specialise!(self.worley.level, self.dimensions, |simd, D| self
            .place::<_, D>(simd, owner));
        let mut position = [0; 4];
        for axis in 0..self.dimensions {
            let (low, within) = (self.walls[axis].start, (place[axis] * CELL as f32) as i64);
            position[axis] = i64::from(owner.cell[axis]) * CELL + within;
            if wraps[axis] != 0 {
                position[axis] =
                    low + (position[axis] - low).rem_euclid(i64::from(wraps[axis]) * CELL);
                owner.cell[axis] = ((position[axis] - within) >> BITS) as i32;
            }
        }
        (owner, position)
    }

    /// [`Self::before`] for a point that is surely in the box, if no table is needed.
    #[inline]
    pub fn by_arithmetic(&self, Owner { cell, slot }: Owner) -> Option<u32> {
        let (mut index, mut is_within) = (0u32, self.table.is_empty());
        for axis in (0..4).rev() {
            let Range { start, end } = self.cells[axis];
            let [along, side] = [cell[axis], end].map(|cell| cell.wrapping_sub(start) as u32);
            index = index.wrapping_mul(side).wrapping_add(along);
            is_within &= along < side;
        }
        is_within.then(|| index * self.worley.settings().points + slot)
    }

    /// How many of the box's points come before one that may lie anywhere, in lattice order.
    pub fn before(&self, Owner { cell, slot }: Owner) -> u32 {
        // Once a cell is outside on one axis, it is before or after all that later axes tell apart.
        let (mut index, mut is_within) = (0, true);
        for axis in (0..4).rev() {
            let Range { start, end } = self.cells[axis];
            let along = if is_within { (start..cell[axis].min(end)).len() } else { 0 };
            index = index * self.side(axis) + along;
            is_within &= (start..end).contains(&cell[axis]);
        }
        let slots = if is_within { slot } else { 0 };
        if self.table.is_empty() || self.side(0) == 0 {
            return index as u32 * self.worley.settings().points + slots;
        }
        let (row, x) = (index / self.side(0), index % self.side(0));
        let before_run = self.table[row * self.side(0).div_ceil(self.run) + x / self.run];
        let passed = x % self.run;
        before_run
            + self.count_run([cell[0] - passed as i32, cell[1], cell[2], cell[3]], passed, slots)
    }

    /// The box's points in `cells` cells along x from `start`, and in the first `slots` of the next.
    fn count_run(&self, start: [i32; 4], cells: usize, slots: u32) -> u32 {
        let settings = self.worley.settings();
        let reach = cells + usize::from(slots > 0);
        if reach == 0 {
            return 0;
        }
        let is_sure = self.surely_holds(start) && reach <= (start[0]..self.sure[0].end).len();
        match (is_sure, settings.layout) {
            (true, Layout::Grid | Layout::Hex) => cells as u32 * settings.points + slots,
            (true, _) => specialise!(self.worley.level, self.dimensions, |simd, D| self
                .tally::<_, D, true>(simd, start, cells, slots)),
            (false, _) => specialise!(self.worley.level, self.dimensions, |simd, D| self
                .tally::<_, D, false>(simd, start, cells, slots)),
        }
    }

    /// [`Self::count_run`], point by point. If they are `SURE` to be inside, none is placed.
    #[simd]
    #[inline(never)]
    fn tally<S: Simd, const D: usize, const SURE: bool>(
        &self,
        simd: S,
        start: [i32; 4],
        cells: usize,
        slots: u32,
    ) -> u32 {
        let mut count = 0;
        for at in (0..cells + usize::from(slots > 0)).step_by(lanes::<S>()) {
            let ahead = lane_numbers(simd) + at as u32;
            let cell: [U32s<S>; D] = each!(|axis| {
                let ahead = if axis == 0 { ahead } else { splat(simd, 0u32) };
                ahead + start[axis] as u32
            });
            self.worley.lattice.visit(
                simd,
                &self.hashes(simd, cell),
                #[inline(always)]
                |slot, place| {
                    let end = cells as u32 + u32::from(slot.number < slots);
                    let mut counted = slot.present & ahead.simd_lt(end);
                    for axis in 0..if SURE { 0 } else { D } {
                        let Range { start: low, end: high } = self.walls[axis];
                        counted &= reaches::<S>(cell[axis], place[axis], low)
                            & !reaches::<S>(cell[axis], place[axis], high);
                    }
                    count += counted.to_bitmask().count_ones();
                },
            );
        }
        count
    }

    /// Where a point is within its cell.
    #[simd]
    #[inline(never)]
    fn place<S: Simd, const D: usize>(&self, simd: S, owner: Owner) -> [f32; 4] {
        let (cell, mut found): ([U32s<S>; D], _) =
            (each!(|axis| splat(simd, owner.cell[axis] as u32)), [0.0; 4]);
        self.worley.lattice.visit(
            simd,
            &self.hashes(simd, cell),
            #[inline(always)]
            |slot, place| {
                if slot.number == owner.slot {
                    found = each!(|axis| place[axis.min(D - 1)][0]);
                }
            },
        );
        found
    }

    #[inline(always)]
    fn hashes<S: Simd, const D: usize>(&self, simd: S, cell: [U32s<S>; D]) -> [AxisHash<S>; D] {
        let hasher = &self.worley.lattice.hasher;
        each!(|axis| hasher.axis_hash(simd, axis, cell[axis], splat(simd, hasher.salts[axis])))
    }
}

/// Whether points are at or past a wall. The sum is exact wherever the answer is in doubt.
#[inline(always)]
fn reaches<S: Simd>(cell: U32s<S>, place: F32s<S>, wall: i64) -> Mask<S> {
    let cells: I32s<S> = (cell - (wall >> BITS) as u32).cast_signed();
    (cells.to_float::<F32s<S>>() + place).simd_ge((wall & (CELL - 1)) as f32 / CELL as f32)
}

/// Bounds on where a point is along an axis, from its cell's lower wall. Both can be reached.
fn places(worley: &Worley, axis: usize) -> [i64; 2] {
    let (lattice, inset) = (&worley.lattice, worley.lattice.inset(axis) * CELL as f32);
    let stays_put = lattice.phase.is_none() && (axis > 0 || lattice.layout != Layout::Hex);
    if stays_put || inset > 2.0 {
        return [0, CELL - 1];
    }
    let overhang = (-inset).max(0.0).ceil() as i64;
    [-overhang, CELL + overhang]
}
