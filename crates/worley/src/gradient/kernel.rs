//! One octave of gradient noise.
//!
//! Corners are blended along y last. Between two walls of the lattice, all that comes before is
//! the same for every row of a grid, which leaves seven operations for each vector.

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use crate::hash;
use crate::lattice::Hasher;
use crate::positions::{BATCH, Plane, Positions, WIDE};
use crate::search::window::Span;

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
    fn new(simd: S, job: &Job, spans: [Span<S>; D], at: usize) -> Self {
        let salts = job.hasher.salts::<S, D>(simd, job.seeds, at);
        Self {
            hashes: each!(|axis| job.hasher.run(simd, axis, spans[axis].first, salts[axis])),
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

#[inline(always)]
fn put<S: Simd>(
    simd: S,
    job: &Job,
    column: &Column<S>,
    y: &Between<S>,
    channel: &mut Plane<f32>,
    at: usize,
) {
    let [low, high] = each!(|wall| column[wall][0] + column[wall][1] * y.offsets[wall]);
    let value = y.blend(low, high) * (job.weight * SCALE);
    store(if job.add { load(simd, channel, at) + value } else { value }, channel, at);
}

#[simd]
#[inline(never)]
pub(super) fn points<S: Simd, const D: usize>(simd: S, job: &Job, channels: &mut [Plane<f32>]) {
    for at in (0..job.positions.len().min(BATCH)).step_by(lanes::<S>()) {
        let cell = Cell::<S, D>::new(
            simd,
            job,
            each!(|axis| Span::load(simd, &job.positions.axes[axis], at, 1)),
            at,
        );
        for (index, channel) in channels.iter_mut().enumerate() {
            put(simd, job, &cell.column(index), &cell.between[1], channel, at);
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
    let mut top = 0;
    while top < rows {
        // Rows share a column until they cross a wall, or at once if they have seeds of their own.
        let shares = |row: &usize| cells[*row] == cells[top] && job.seeds.is_none();
        let bottom = (top + 1..rows).find(|row| !shares(row)).unwrap_or(rows);
        for x in (0..WIDE).step_by(lanes::<S>()) {
            let spans = each!(|axis| match axis {
                0 => Span::load(simd, &axes[0], x, 1),
                _ => Span::splat(simd, &axes[axis], if axis == 1 { top } else { 0 }, 1),
            });
            let cell = Cell::<S, D>::new(simd, job, spans, top * WIDE + x);
            for (index, channel) in channels.iter_mut().enumerate() {
                let column = cell.column(index);
                for row in top..bottom.min(STRIP_ROWS) {
                    let [low, high, fade] = each!(|n| splat(simd, tables[n][row]));
                    put(
                        simd,
                        job,
                        &column,
                        &Between { offsets: [low, high], fade },
                        channel,
                        row * WIDE + x,
                    );
                }
            }
        }
        top = bottom;
    }
}
