//! One octave of gradient noise.
//!
//! Corners are blended along y last. Between two walls of the lattice, all that comes before is
//! the same for every row of a grid, which leaves seven operations for each vector.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use crate::hash;
use crate::hasher::Hasher;
use crate::positions::{BATCH, Plane, Positions, WIDE, vectors};
use crate::search::span::Span;

/// Brings a gradient's 32-bit components to ±1, and the noise to about ±1.
const SCALE: f32 = 1.5 / (1u32 << 31) as f32;

const STRIP_ROWS: usize = BATCH / WIDE;

pub(super) struct Job<'a> {
    pub hasher: &'a Hasher,
    pub positions: &'a Positions,
    pub seeds: Option<&'a [u32]>,
    pub weight: f32,
    /// Whether earlier octaves are in the channels already.
    pub add: bool,
}

/// Where a sample lies between two walls along one axis.
#[derive(Clone, Copy)]
struct Between<S: Simd> {
    /// The sample minus each wall.
    offsets: [F32s<S>; 2],
    /// How much the second wall weighs.
    fade: F32s<S>,
}

impl<S: Simd> Between<S> {
    #[inline(always)]
    fn new(t: F32s<S>) -> Self {
        Self { offsets: [t, t - 1.0], fade: t * t * t * ((t * 6.0 - 15.0) * t + 10.0) }
    }

    #[inline(always)]
    fn blend(&self, low: F32s<S>, high: F32s<S>) -> F32s<S> {
        low + (high - low) * self.fade
    }
}

/// The cell around each lane's sample.
struct Cell<S: Simd, const D: usize> {
    hashes: [[U32s<S>; 2]; D],
    between: [Between<S>; D],
}

/// The noise along y through a sample: at each of the two walls, a height and a slope.
type Column<S> = [[F32s<S>; 2]; 2];

impl<S: Simd, const D: usize> Cell<S, D> {
    #[inline(always)]
    fn new(simd: S, hasher: &Hasher, spans: [Span<S>; D], salts: [U32s<S>; D]) -> Self {
        Self {
            hashes: each!(|axis| hasher.run(simd, axis, spans[axis].first, salts[axis])),
            between: each!(|axis| Between::new(spans[axis].sample)),
        }
    }

    #[inline(always)]
    fn column(&self, channel: usize) -> Column<S> {
        self.column_by(each!(|axis| splat(
            self.hashes[0][0].token(),
            hash::FIELDS[channel % 4 * D + axis]
        )))
    }

    /// For the channel in each lane whose slopes are these multiples of a corner's key.
    #[inline(always)]
    fn column_by(&self, fields: [U32s<S>; D]) -> Column<S> {
        each!(|y| {
            // Corner `n` is at these walls along x, z and w.
            let mut corners = [[self.between[0].fade; 2]; 8];
            for n in 0..1 << (D - 1) {
                let walls = [n & 1, y, n >> 1 & 1, n >> 2];
                let mut key = self.hashes[D - 1][walls[D - 1]];
                for axis in (0..D - 1).rev() {
                    key *= self.hashes[axis][walls[axis]];
                }
                let slopes: [F32s<S>; D] =
                    each!(|axis| (key * fields[axis]).cast_signed().to_float::<F32s<S>>());
                let mut height = slopes[0] * self.between[0].offsets[walls[0]];
                for axis in 2..D {
                    height += slopes[axis] * self.between[axis].offsets[walls[axis]];
                }
                corners[n] = [height, slopes[1]];
            }
            for round in 0..D - 1 {
                let between = &self.between[if round == 0 { 0 } else { round + 1 }];
                for n in 0..1 << (D - 2 - round) {
                    corners[n] =
                        each!(|part| between.blend(corners[2 * n][part], corners[2 * n + 1][part]));
                }
            }
            corners[0]
        })
    }
}

/// An octave's part of the sum.
#[inline(always)]
fn weighted<S: Simd>(column: &Column<S>, y: &Between<S>, weight: f32) -> F32s<S> {
    let [low, high] = each!(|wall| column[wall][0] + column[wall][1] * y.offsets[wall]);
    y.blend(low, high) * (weight * SCALE)
}

#[inline(always)]
fn put<S: Simd>(value: F32s<S>, add: bool, channel: &mut Plane<f32>, at: usize) {
    store(if add { load(value.token(), channel, at) + value } else { value }, channel, at);
}

/// At one position, the channels go in the lanes.
#[inline(always)]
pub(super) fn one<S: Simd, const D: usize>(
    simd: S,
    hasher: &Hasher,
    position: [f64; D],
    weight: f32,
) -> [f32; D] {
    let spans = each!(|axis| Span::around(simd, position[axis], 1));
    let cell = Cell::<S, D>::new(simd, hasher, spans, hasher.salts(simd, None, 0));
    let fields = each!(|axis| U32s::<S>::from_fn(
        simd,
        #[inline(always)]
        |lane| hash::FIELDS[lane % 4 * D + axis]
    ));
    let values = weighted(&cell.column_by(fields), &cell.between[1], weight);
    each!(|channel| values[channel])
}

#[simd]
#[inline(never)]
pub(super) fn points<S: Simd, const D: usize>(simd: S, job: &Job, channels: &mut [Plane<f32>]) {
    let Job { hasher, positions, seeds, weight, add } = *job;
    for at in vectors::<S>(0..positions.len()) {
        let spans = each!(|axis| Span::load(simd, &positions.axes[axis], at, 1));
        let cell = Cell::<S, D>::new(simd, hasher, spans, hasher.salts(simd, seeds, at));
        for (index, channel) in channels.iter_mut().enumerate() {
            put::<S>(weighted(&cell.column(index), &cell.between[1], weight), add, channel, at);
        }
    }
}

/// For each row of a strip: its offsets from the two walls along y, and its fade.
type Tables = [[f32; STRIP_ROWS]; 3];

/// Writes some rows of the column of vectors at `x`, in `N` channels.
#[inline(always)]
fn down<S: Simd, const N: usize, const ADD: bool>(
    columns: [Column<S>; N],
    mut channels: [&mut Plane<f32>; N],
    (x, (tables, rows)): (usize, (&Tables, Range<usize>)),
    weight: f32,
) {
    let simd = columns[0][0][0].token();
    for row in rows {
        let [low, high, fade] = each!(|n| splat(simd, tables[n][row]));
        let y = Between::<S> { offsets: [low, high], fade };
        for (column, channel) in columns.iter().zip(&mut channels) {
            put::<S>(weighted(column, &y, weight), ADD, channel, row * WIDE + x % WIDE);
        }
    }
}

#[simd]
#[inline(never)]
pub(super) fn strip<S: Simd, const D: usize>(simd: S, job: &Job, channels: &mut [Plane<f32>]) {
    let axes = &job.positions.axes;
    let rows = axes[1].len.min(STRIP_ROWS);
    let (mut cells, mut tables) = ([0u32; STRIP_ROWS], [[0.0f32; STRIP_ROWS]; 3]);
    for at in (0..rows).step_by(lanes::<S>()) {
        let span = Span::load(simd, &axes[1], at, 1);
        let Between { offsets: [low, high], fade } = Between::<S>::new(span.sample);
        store(span.first, &mut cells, at);
        for (table, numbers) in tables.iter_mut().zip([low, high, fade]) {
            store(numbers, table, at);
        }
    }
    let Job { hasher, seeds, weight, add, .. } = *job;
    let mut top = 0;
    while top < rows {
        // Rows share a column until they cross a wall, or at once if they have seeds of their own.
        let mut same = 0;
        for at in (0..STRIP_ROWS).step_by(lanes::<S>()) {
            same |= load(simd, &cells, at).simd_eq(cells[top]).to_bitmask() << at;
        }
        let bottom = rows
            .min(top + if seeds.is_none() { (same >> top).trailing_ones() as usize } else { 1 });
        for x in (0..WIDE).step_by(lanes::<S>()) {
            let spans = each!(|axis| match axis {
                0 => Span::load(simd, &axes[0], x, 1),
                _ => Span::splat(simd, &axes[axis], if axis == 1 { top } else { 0 }, 1),
            });
            let cell =
                Cell::<S, D>::new(simd, hasher, spans, hasher.salts(simd, seeds, top * WIDE + x));
            // Two channels at a time share the loads of each row's numbers.
            for (pair, channels) in channels.chunks_mut(2).enumerate() {
                let first = cell.column(2 * pair);
                let rows = (&tables, top..bottom.min(STRIP_ROWS));
                match channels {
                    [a, b] if add => down::<S, 2, true>(
                        [first, cell.column(2 * pair + 1)],
                        [a, b],
                        (x, rows),
                        weight,
                    ),
                    [a, b] => down::<S, 2, false>(
                        [first, cell.column(2 * pair + 1)],
                        [a, b],
                        (x, rows),
                        weight,
                    ),
                    [a, ..] if add => down::<S, 1, true>([first], [a], (x, rows), weight),
                    [a, ..] => down::<S, 1, false>([first], [a], (x, rows), weight),
                    [] => {}
                }
            }
        }
        top = bottom;
    }
}
