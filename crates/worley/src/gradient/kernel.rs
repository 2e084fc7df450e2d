//! One octave of gradient noise.
//!
//! Corners are blended along y last. Between two walls of the lattice, all that comes before is
//! the same for every row of a grid, which leaves seven operations for each vector.

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use crate::hash;
use crate::lattice::Hasher;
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
        each!(|y| {
            // Corner `n` is at these walls along x, z and w.
            let mut corners = [[self.between[0].fade; 2]; 8];
            for n in 0..1 << (D - 1) {
                let walls = [n & 1, y, n >> 1 & 1, n >> 2];
                let mut key = self.hashes[1][y];
                for axis in (2..D).chain([0]) {
                    key *= self.hashes[axis][walls[axis]];
                }
                let slopes: [F32s<S>; D] =
                    each!(|axis| hash::field::<S>(key, channel % 4 * D + axis)
                        .cast_signed()
                        .to_float::<F32s<S>>());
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

#[simd]
pub(super) fn one<S: Simd, const D: usize>(
    simd: S,
    hasher: &Hasher,
    position: [f64; 4],
    weight: f32,
    channels: usize,
) -> [f32; 4] {
    let spans = each!(|axis| Span::around(simd, position[axis], 1));
    let cell = Cell::<S, D>::new(simd, hasher, spans, hasher.salts(simd, None, 0));
    let mut values = [0.0; 4];
    for (index, value) in values.iter_mut().enumerate().take(channels) {
        *value = weighted(&cell.column(index), &cell.between[1], weight)[0];
    }
    values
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
        let shares = |row: &usize| cells[*row] == cells[top] && seeds.is_none();
        let bottom = (top + 1..rows).find(|row| !shares(row)).unwrap_or(rows);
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
                let second = if channels.len() > 1 { cell.column(2 * pair + 1) } else { first };
                for row in top..bottom.min(STRIP_ROWS) {
                    let [low, high, fade] = each!(|n| splat(simd, tables[n][row]));
                    let y = Between::<S> { offsets: [low, high], fade };
                    put::<S>(weighted(&first, &y, weight), add, &mut channels[0], row * WIDE + x);
                    if let Some(channel) = channels.get_mut(1) {
                        put::<S>(weighted(&second, &y, weight), add, channel, row * WIDE + x);
                    }
                }
            }
        }
        top = bottom;
    }
}
