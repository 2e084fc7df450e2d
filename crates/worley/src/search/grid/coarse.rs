//! Coarse grids: a window three cells across slides down each column of vectors.
//!
//! With a few samples to a cell, culling costs more than it saves. But a row of the window, once
//! hashed and measured along every axis but y, serves each sample row that it is near.

use fearless_simd_macros::simd;
use worley_simd::{least, prelude::*};

use super::block::{Block, store_share};
use crate::index::{advance, offset};
use crate::pattern::Metric;
use crate::pattern::geometry::sum_without_y;
use crate::query::Query;
use crate::search::ranks::{keep_least, no_ranks};
use crate::search::span::Span;
use crate::values::Formula;

/// How many rows a column runs for. Longer runs would hash less, but scatter the writes.
const BAND: usize = 32;

/// The cells of one row of the window, in 3D.
const MOST_CELLS: usize = 9;

const METRIC: Metric = Metric::Euclidean;

/// What a band's sample rows need to know about y.
struct Rows {
    first: [u32; BAND],
    hashes: [[u32; BAND]; 3],
    shifts: [[f32; BAND]; 3],
    horizon: [f32; BAND],
}

/// The `K` least ranks in each row of a column.
type Ranks<S, const K: usize, const ACROSS: usize> = [[[F32s<S>; K]; ACROSS]; BAND];

/// A column of a band, whose ranks are known.
struct Column<S: Simd, const ACROSS: usize> {
    /// Where it starts in the block.
    index: [usize; 4],
    /// The rank that the window proves, along every axis but y.
    horizons: [F32s<S>; ACROSS],
    formula: Formula,
}

impl<S: Simd, const ACROSS: usize> Column<S, ACROSS> {
    /// A row's values, and its unproven lanes.
    #[inline(always)]
    fn finish<const K: usize>(
        &self,
        ranks: [[F32s<S>; K]; ACROSS],
        horizon: f32,
    ) -> ([F32s<S>; ACROSS], [Mask<S>; ACROSS]) {
        let horizon = splat(self.horizons[0].token(), horizon);
        (
            self.formula.of_squares().apply(ranks),
            each!(|n| ranks[n][K - 1].simd_ge(least(self.horizons[n], horizon))),
        )
    }

    /// Writes the rows whose bits are set, whatever their lanes hold.
    #[simd]
    #[inline(never)]
    fn write_masked<const K: usize>(
        &self,
        _: S,
        block: &mut Block,
        mut bits: u64,
        ranks: &Ranks<S, K, ACROSS>,
        rows: &Rows,
    ) {
        let ([left, y, z, w], width) = (self.index, block.axes.size()[0]);
        while bits != 0 {
            let row = bits.trailing_zeros() as usize;
            let (values, unproven) = self.finish(ranks[row], rows.horizon[row]);
            for (n, x) in (left..width).step_by(lanes::<S>()).enumerate().take(ACROSS) {
                block.write_masked::<S>([x, y + row, z, w], values[n], unproven[n]);
            }
            bits &= bits - 1;
        }
    }
}

/// Writes a value of `K` ranks, in columns that are `ACROSS` vectors wide.
#[simd]
#[inline(never)]
pub(super) fn fill<S: Simd, const D: usize, const K: usize, const ACROSS: usize>(
    simd: S,
    query: &Query,
    block: &mut Block,
) {
    let (lattice, axes) = (query.lattice.assume_jittered_grid(), &block.axes.axes);
    let (formula, share, strides) = (block.conversion.formula, block.share, block.strides);
    // Beyond 2D, unrolling the rows of the window would only slow the build.
    let three = if D == 2 { 3 } else { std::hint::black_box(3).min(3) };
    let (size, cells, inset) = (block.axes.size(), 3usize.pow(D as u32 - 1), lattice.inset(1));
    let (salts, zero) = (lattice.hasher.salts::<S, D>(simd, None, 0), splat(simd, 0.0f32));
    let width = ACROSS * lanes::<S>();

    // For each point of the window: its squared offset without y, and its biased y.
    let mut window = [[[[zero; 2]; ACROSS]; MOST_CELLS]; 3];
    let mut keys = [[salts[0]; ACROSS]; MOST_CELLS];
    let mut ranks = [[[[zero; K]; ACROSS]; BAND]; 2];
    let [mut ranks, mut earlier] = ranks.each_mut();
    let mut rows = Rows {
        first: [0; BAND],
        hashes: [[0; BAND]; 3],
        shifts: [[0.0; BAND]; 3],
        horizon: [0.0; BAND],
    };

    for top in (0..size[1]).step_by(BAND) {
        let height = BAND.min(size[1] - top);
        for at in (0..height).step_by(lanes::<S>()) {
            let span = Span::load(simd, &axes[1], top + at, 3);
            let hashes = lattice.hasher.hashes::<S, 3>(simd, 1, span.first, salts[1]);
            let horizon = span.horizon(inset);
            store(span.first, &mut rows.first, at);
            store(METRIC.rank_of(horizon), &mut rows.horizon, at);
            for step in 0..3 {
                store(hashes[step], &mut rows.hashes[step], at);
                store(span.shift(step), &mut rows.shifts[step], at);
            }
        }

        // A column is written while the next is measured, so that no square root waits for its input.
        let (mut index, all_rows) = ([0, top, 0, 0], (1 << height) - 1);
        let mut last = None::<Column<S, ACROSS>>;
        loop {
            for x in (0..size[0]).step_by(width) {
                index[0] = x;
                let (mut shifts, mut horizons) = ([[[zero; 3]; D]; ACROSS], [zero; ACROSS]);
                for n in 0..ACROSS {
                    let spans: [Span<S>; D] = each!(|axis| match axis {
                        0 => Span::load(simd, &axes[0], x + n * lanes::<S>(), 3),
                        _ => Span::splat(simd, &axes[axis], index[axis], 3),
                    });
                    let hashes: [[U32s<S>; 3]; D] = each!(|axis| lattice.hasher.hashes(
                        simd,
                        axis,
                        spans[axis].first,
                        salts[axis]
                    ));
                    let mut horizon = spans[0].horizon(inset);
                    for axis in 2..D {
                        horizon = least(horizon, spans[axis].horizon(inset));
                    }
                    (shifts[n], horizons[n]) = (
                        each!(|axis| each!(|step| spans[axis].shift(step))),
                        METRIC.rank_of(horizon),
                    );
                    for cell in 0..cells {
                        keys[cell][n] = hashes[0][cell % 3];
                        for axis in 2..D {
                            keys[cell][n] *= hashes[axis][steps(cell)[axis]];
                        }
                    }
                }

                let [mut upper, mut middle, mut lower] = window.each_mut();
                let mut first = rows.first[0].wrapping_sub(3);
                let whole = last.as_ref().filter(|column| column.index[0] + width <= size[0]);
                let mut unwritten = if whole.is_some() { 0 } else { all_rows };
                let out = &mut block.out[whole.map_or(0, |column| offset(column.index, strides))..];
                for row in 0..height {
                    let moved = rows.first[row].wrapping_sub(first).min(3) as usize;
                    first = rows.first[row];
                    for step in 3 - moved..three {
                        (upper, middle, lower) = (middle, lower, upper);
                        let hash = splat(simd, rows.hashes[step][row]);
                        for cell in 0..cells {
                            lower[cell] = each!(|n| {
                                let place = lattice.place::<S, D>(keys[cell][n] * hash);
                                let squares: [F32s<S>; D] = each!(|axis| METRIC
                                    .term(place[axis] + shifts[n][axis][steps(cell)[axis]]));
                                [sum_without_y(squares), place[1]]
                            });
                        }
                    }

                    let mut best = [no_ranks::<S, K>(simd); ACROSS];
                    for (step, points) in [&*upper, &*middle, &*lower].into_iter().enumerate() {
                        for points in &points[..cells] {
                            for (best, [rest, y]) in best.iter_mut().zip(points) {
                                keep_least(best, *rest + METRIC.term(*y + rows.shifts[step][row]));
                            }
                        }
                    }
                    ranks[row] = best;
                    if let Some(column) = whole {
                        let (values, unproven) = column.finish(earlier[row], rows.horizon[row]);
                        if (unproven[0] | unproven[ACROSS - 1]).all_false() {
                            let out = &mut out[row * strides[1]..][..width];
                            for n in 0..ACROSS {
                                store_share::<S>(share, values[n], &mut out[n * lanes::<S>()..]);
                            }
                        } else {
                            unwritten |= 1 << row;
                        }
                    }
                }
                if let Some(column) = last.replace(Column { index, horizons, formula })
                    && unwritten != 0
                {
                    column.write_masked(simd, block, unwritten, earlier, &rows);
                }
                (ranks, earlier) = (earlier, ranks);
            }
            if !advance(&mut index[2..], &size[2..]) {
                break;
            }
        }
        if let Some(column) = last {
            column.write_masked(simd, block, all_rows, earlier, &rows);
        }
    }
}

/// Where a cell of a row of the window lies along each axis.
#[inline(always)]
const fn steps(cell: usize) -> [usize; 4] {
    [cell % 3, 0, cell / 3 % 3, 0]
}
