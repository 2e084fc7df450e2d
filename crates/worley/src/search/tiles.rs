//! Fine grids: gather for a box of samples, then halve and cull until few points are left.
//!
//! On a grid, a squared distance is a term for the column plus a term for the row. With both in
//! tables, each point costs an addition and a minimum for each vector of samples.

use fearless_simd::f32x16;
use fearless_simd_macros::simd;
use worley_simd::{greatest, prelude::*};

use super::cull::{Bounds, Candidates, FRAME, List};
use super::{ABSENT, Block, Plain, Query, SLACK, keep_least};
use crate::index::{advance, offset};
use crate::metric::sum_without_y;
use crate::positions::{Plane, WIDE};

/// Tiles are cut at multiples of these many samples: a cache line across, and a few rows.
const GRAIN: [usize; 4] = [WIDE, 4, 1, 1];

/// A further tile pays when it stands for this many needless distances.
const WORTH_A_TILE: usize = 7000;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Terms([f32; WIDE]);

#[derive(Default)]
pub(super) struct Tables {
    /// The samples' coordinates along each axis, measured from the list's origin.
    local: [Plane<f32>; 4],
    /// For each run of columns and each point, the squared offsets without y.
    columns: Vec<Terms>,
    /// For each run of rows and each point, the squared offsets along y.
    rows: Vec<Terms>,
}

/// A box of sample indices, with the end excluded.
#[derive(Clone, Copy)]
struct Tile {
    start: [usize; 4],
    end: [usize; 4],
}

impl Tile {
    /// The parts made by halving along each axis whose bit is set.
    #[inline(always)]
    fn parts(self, axes: u32) -> impl Iterator<Item = Self> {
        let next = move |&part: &u32| (part != axes).then(|| part.wrapping_sub(axes) & axes);
        std::iter::successors(Some(0), next).map(move |part| {
            let mut tile = self;
            for axis in (0..4).filter(|axis| axes >> axis & 1 == 1) {
                let middle = self.start[axis] + (self.size(axis) / 2).next_multiple_of(GRAIN[axis]);
                (if part >> axis & 1 == 0 { &mut tile.end } else { &mut tile.start })[axis] =
                    middle;
            }
            tile
        })
    }

    #[inline(always)]
    fn size(&self, axis: usize) -> usize {
        self.end[axis] - self.start[axis]
    }

    /// A bit for each axis that can be halved and is longer than `longer_than`.
    #[inline(always)]
    fn long_axes<const D: usize>(&self, extents: [f32; D], longer_than: f32) -> u32 {
        let long = |axis: usize| {
            u32::from((self.size(axis) > GRAIN[axis]) & (extents[axis] > longer_than))
        };
        (0..D).fold(0, |axes, axis| axes | long(axis) << axis)
    }
}

#[simd]
#[inline(never)]
pub(super) fn fill<S: Simd, const D: usize>(
    simd: S,
    query: &Query,
    block: &mut Block,
    candidates: &mut Candidates,
    tables: &mut Tables,
) {
    let whole = Tile { start: [0; 4], end: block.lines.size() };
    let mut search = Search::<D> { query, block, candidates, tables };
    if search.is_ordered() { search.start(simd, whole) } else { search.give_up(whole) }
}

struct Search<'a, 'b, const D: usize> {
    query: &'a Query,
    block: &'a mut Block<'b>,
    candidates: &'a mut Candidates,
    tables: &'a mut Tables,
}

impl<const D: usize> Search<'_, '_, D> {
    /// Whether each axis only rises or only falls, so that a tile's ends bound it.
    #[inline(always)]
    fn is_ordered(&self) -> bool {
        let mut ordered = true;
        for axis in &self.block.lines.axes[..D] {
            let (mut rises, mut falls) = (false, false);
            let (corners, fractions) = (&axis.corner[..axis.len], &axis.fraction[..axis.len]);
            for index in 1..axis.len {
                let cells = corners[index].wrapping_sub(corners[index - 1]) as i32 as f32;
                let step = cells + (fractions[index] - fractions[index - 1]);
                // Huge steps could add up to a whole turn of the 32-bit lattice.
                rises |= (step > 0.0) | (step.abs() > 1e6);
                falls |= (step < 0.0) | (step.abs() > 1e6);
            }
            ordered &= !(rises && falls);
        }
        ordered
    }

    /// Leaves every sample of a tile to the windows.
    #[cold]
    fn give_up(&mut self, tile: Tile) {
        let (size, mut step): ([usize; 4], _) = (each!(|axis| tile.size(axis)), [0; 4]);
        loop {
            let index = each!(|axis| tile.start[axis] + step[axis]);
            self.block.postpone(index, 1);
            if !self.block.add {
                self.block.out[offset(index, self.block.strides)] = 0.0;
            }
            if !advance(&mut step, &size) {
                break;
            }
        }
    }

    /// Gathers for a tile, or for its parts if it spans too many cells.
    #[simd]
    #[inline(never)]
    fn start<S: Simd>(&mut self, simd: S, tile: Tile) {
        let axes = &self.block.lines.axes;
        let extents: [f32; D] = each!(|axis| axes[axis].extent(tile.start[axis]..tile.end[axis]));
        let most = [8.0, 4.0, 2.0][D - 2] / if self.query.density() > 2.0 { 2.0 } else { 1.0 };
        let long = tile.long_axes(extents, most);
        if long != 0 {
            return tile.parts(long).for_each(|part| self.start(simd, part));
        }
        if extents.iter().any(|&extent| extent > FRAME - 0.5) {
            return self.give_up(tile);
        }
        let origin = each!(|axis| axes[axis].corner[tile.start[axis]]);
        for axis in 0..D {
            for at in (tile.start[axis]..tile.end[axis].next_multiple_of(GRAIN[axis]))
                .step_by(lanes::<S>())
            {
                store(axes[axis].local(simd, at, origin[axis]), &mut self.tables.local[axis], at);
            }
        }
        let salts = self.query.lattice.hasher.salts;
        let list =
            self.candidates.gather::<S, D>(simd, self.query, salts, origin, &self.bounds(tile));
        self.descend(simd, tile, list);
    }

    #[inline(always)]
    fn bounds(&self, tile: Tile) -> Bounds {
        let mut bounds = Bounds { low: [0.0; 4], high: [0.0; 4] };
        for axis in 0..D {
            let local = &self.tables.local[axis];
            let (first, last) = (local[tile.start[axis]], local[tile.end[axis] - 1]);
            (bounds.low[axis], bounds.high[axis]) =
                if first < last { (first, last) } else { (last, first) };
        }
        bounds
    }

    #[simd]
    #[inline(never)]
    fn descend<S: Simd>(&mut self, simd: S, tile: Tile, list: List) {
        let bounds = self.bounds(tile);
        let list = self.candidates.cull::<S, D>(simd, self.query, list, &bounds).near;

        let extents: [f32; D] = each!(|axis| bounds.high[axis] - bounds.low[axis]);
        let mut longest = 0.0;
        for axis in 0..D {
            if tile.size(axis) > GRAIN[axis] && extents[axis] > longest {
                longest = extents[axis];
            }
        }
        let long = tile.long_axes(extents, 0.6 * longest);
        // The first few points are free: they are measured while the square roots are under way.
        let ranks = self.query.needs.ranks();
        let samples: usize = (0..D).map(|axis| tile.size(axis)).product();
        let waste = list.len.saturating_sub(3) * ranks * samples;
        if long != 0 && waste > WORTH_A_TILE << long.count_ones() {
            for part in tile.parts(long) {
                self.descend(simd, part, list);
            }
        } else if self.block.value == Plain::F1 {
            self.measure::<S, 1, 4>(simd, tile, list);
        } else {
            self.measure::<S, 2, 2>(simd, tile, list);
        }
    }

    /// Finds the `K` nearest of a list, for `ROWS` rows of [`WIDE`] samples at a time.
    #[simd]
    #[inline(never)]
    fn measure<S: Simd, const K: usize, const ROWS: usize>(
        &mut self,
        simd: S,
        tile: Tile,
        list: List,
    ) {
        if list.len == 0 {
            return self.give_up(tile);
        }
        let places: [&[f32]; D] = each!(|axis| self.candidates.coordinates(list, axis));
        let (Tables { local, columns, rows }, block) = (&mut *self.tables, &mut *self.block);
        let columns = table(columns, tile.size(0), list.len);
        let rows = table(rows, tile.size(1), list.len);
        for (terms, y) in rows.chunks_exact_mut(list.len).zip((tile.start[1]..).step_by(WIDE)) {
            let samples = f32x16::from_slice(simd, &local[1][y..][..WIDE]);
            for (terms, &place) in terms.iter_mut().zip(places[1]) {
                terms.0 = ((samples - place) * (samples - place)).to_array();
            }
        }

        let (horizon, value) = ((self.query.reach - SLACK).powi(2), block.value);
        let (layers, mut layer) = ([tile.size(2), tile.size(3)], [0; 2]);
        loop {
            let (z, w) = (tile.start[2] + layer[0], tile.start[3] + layer[1]);
            for (terms, x) in
                columns.chunks_exact_mut(list.len).zip((tile.start[0]..).step_by(WIDE))
            {
                let samples: [f32x16<S>; D] = each!(|axis| match axis {
                    0 => f32x16::from_slice(simd, &local[0][x..][..WIDE]),
                    _ => f32x16::splat(simd, local[axis][[0, 0, z, w][axis]]),
                });
                for (point, terms) in terms.iter_mut().enumerate() {
                    let offsets: [f32x16<S>; D] = each!(|axis| samples[axis] - places[axis][point]);
                    terms.0 = sum_without_y::<S, _, D>(each!(|axis| offsets[axis] * offsets[axis]))
                        .to_array();
                }
            }

            for group in 0..tile.size(1).div_ceil(ROWS) {
                let (y, lane) = (tile.start[1] + group * ROWS, group % (WIDE / ROWS) * ROWS);
                let row_terms = &rows[group * ROWS / WIDE * list.len..][..list.len];
                let mut x = tile.start[0];
                let mut rest = &columns[..];
                while let Some((column_terms, next)) = rest.split_at_checked(list.len) {
                    let mut best = [[f32x16::splat(simd, ABSENT); K]; ROWS];
                    for (column, row) in column_terms.iter().zip(row_terms) {
                        let column = f32x16::load_array(simd, column.0);
                        for n in 0..ROWS {
                            keep_least(&mut best[n], column + row.0[lane + n]);
                        }
                    }
                    let mut worst = best[0][K - 1];
                    for n in 1..ROWS {
                        worst = greatest(worst, best[n][K - 1]);
                    }
                    let proven = worst.simd_lt(horizon).all_true();
                    let at = offset([x, y, z, w], block.strides);
                    if proven && y + ROWS <= tile.end[1] && x + WIDE <= tile.end[0] {
                        for n in 0..ROWS {
                            block.write(
                                simd,
                                Block::finish(value, best[n]),
                                at + n * block.strides[1],
                                WIDE,
                            );
                        }
                    } else {
                        let best = &{ best }[..ROWS.min(tile.end[1] - y)];
                        write_with_care(simd, block, best, [x, y, z, w], horizon);
                    }
                    (x, rest) = (x + WIDE, next);
                }
            }
            if D == 2 || !advance(&mut layer, &layers) {
                break;
            }
        }
    }
}

/// Room for the terms of `points` points at `samples` samples.
#[inline(always)]
fn table(terms: &mut Vec<Terms>, samples: usize, points: usize) -> &mut [Terms] {
    let len = samples.div_ceil(WIDE) * points;
    if terms.len() < len {
        terms.resize(len, Terms::default());
    }
    &mut terms[..len]
}

/// Writes rows that overhang the block, or that hold stragglers.
#[simd]
#[inline(never)]
fn write_with_care<S: Simd, const K: usize>(
    simd: S,
    block: &mut Block,
    rows: &[[f32x16<S>; K]],
    mut index: [usize; 4],
    horizon: f32,
) {
    for &best in rows {
        let unproven = best[K - 1].simd_ge(horizon);
        if unproven.any_true() {
            block.postpone(index, unproven.to_bitmask());
        }
        let values = unproven.select(f32x16::splat(simd, 0.0), Block::finish(block.value, best));
        block.write(simd, values, offset(index, block.strides), block.lines.axes[0].len - index[0]);
        index[1] += 1;
    }
}
