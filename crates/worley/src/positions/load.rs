//! From the caller's samples to positions.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use super::snap::split_in_turn;
use super::{Axis, BATCH, Positions, WIDE, in_range, split, vectors};
use crate::grid::Progression;
use crate::index::strides;
use crate::samples::{Lines, Points, Source};

impl Positions {
    /// Loads `len` points from `start` on. Those out of range move to the origin, and their indices
    /// go to `invalid`.
    #[simd]
    pub fn load_points<S: Simd>(
        &mut self,
        simd: S,
        points: &Points,
        (start, len): (usize, usize),
        invalid: &mut Vec<usize>,
    ) {
        let (dimensions, axes) = (self.dimensions, &mut self.axes);
        let flat = start * dimensions..(start + len) * dimensions;
        let valid = match (points, dimensions) {
            (Points::F32(all), 2) => split_f32::<S, 2>(simd, &all[flat], axes),
            (Points::F32(all), 3) => split_f32::<S, 3>(simd, &all[flat], axes),
            (Points::F32(all), _) => split_f32::<S, 4>(simd, &all[flat], axes),
            (Points::F64(all), 2) => split_f64::<S, 2>(simd, &all[flat], axes),
            (Points::F64(all), 3) => split_f64::<S, 3>(simd, &all[flat], axes),
            (Points::F64(all), _) => split_f64::<S, 4>(simd, &all[flat], axes),
            (Points::Columns(columns), _) => {
                let mut valid = true;
                for axis in 0..dimensions {
                    valid &=
                        split_f32::<S, 1>(simd, &columns[axis][start..][..len], &mut axes[axis..]);
                }
                valid
            }
        };
        if !valid {
            self.clear_invalid(invalid, &Source::Points(*points), start);
        }
    }

    /// As [`Self::load_points`], for the samples of a grid in the order of its buffer.
    #[simd]
    pub fn load_in_order<S: Simd>(
        &mut self,
        simd: S,
        lines: &Lines,
        (start, len): (usize, usize),
        invalid: &mut Vec<usize>,
    ) {
        let (size, strides, mut valid) = (lines.size(), strides(lines.size()), true);
        for axis in (0..self.dimensions).rev() {
            // This many samples in a row share a coordinate, and after a period they all repeat.
            let run = strides[axis];
            let period = len.min(run.saturating_mul(size[axis]));
            let (mut index, skipped) = (start / run % size[axis], start % run);
            let distinct = (skipped + period).div_ceil(run);
            // The first axis is loaded last, and until then has room for coordinates that are shared.
            let (listed, mut at) = (if run == 1 { axis } else { 0 }, 0);
            while at < distinct {
                let indices = index..size[axis].min(index + distinct - at);
                valid &= self.axes[listed].load_line(simd, at, (lines, axis), indices.clone());
                (at, index) = (at + indices.len(), 0);
            }
            if let Ok([from, to]) = self.axes.get_disjoint_mut([listed, axis]) {
                to.repeat(simd, from, (run, skipped), period);
            }
            let (to, mut at) = (&mut self.axes[axis], period);
            while at < len {
                let count = at.min(len - at);
                to.corner.copy_within(..count, at);
                to.fraction.copy_within(..count, at);
                at += count;
            }
            to.finish(len);
        }
        if !valid {
            self.clear_invalid(invalid, &Source::Lines(*lines), start);
        }
    }

    #[cold]
    fn clear_invalid(&mut self, invalid: &mut Vec<usize>, source: &Source, start: usize) {
        let (dimensions, len) = (self.dimensions, self.len());
        for (axis, to) in self.axes[..dimensions].iter_mut().enumerate() {
            for index in 0..len {
                if !in_range(source.coordinate(dimensions, start + index, axis)) {
                    (to.corner[index], to.fraction[index]) = (0, 0.0);
                    invalid.push(index);
                }
            }
            to.finish(len);
        }
    }

    /// Loads the coordinates of a block of a grid. They must be in range.
    #[simd]
    pub fn load_lines<S: Simd>(
        &mut self,
        simd: S,
        lines: &Lines,
        start: [usize; 4],
        size: [usize; 4],
    ) {
        for (axis, to) in self.axes[..self.dimensions].iter_mut().enumerate() {
            to.load_line(simd, 0, (lines, axis), start[axis]..start[axis] + size[axis]);
            to.finish(size[axis]);
        }
    }
}

impl Axis {
    /// Loads some of a grid's coordinates along an axis, from `at` on. Says whether all are in range.
    #[inline(always)]
    fn load_line<S: Simd>(
        &mut self,
        simd: S,
        at: usize,
        (lines, axis): (&Lines, usize),
        indices: Range<usize>,
    ) -> bool {
        let (start, len) = (indices.start, indices.len());
        match lines {
            Lines::Even(grid) => match grid.progression(axis, start) {
                Some(progression) => {
                    if progression.origin == 0.0 {
                        // Adding −0 changes no number, so the compiler leaves it out.
                        self.fill_evenly(
                            simd,
                            at,
                            len,
                            Progression { origin: -0.0, ..progression },
                        );
                    } else {
                        self.fill_evenly(simd, at, len, progression);
                    }
                    in_range(grid.coordinate(axis, start))
                        & in_range(grid.coordinate(axis, start + len - 1))
                }
                None => self.fill_slowly(at, len, &|ahead| grid.coordinate(axis, start + ahead)),
            },
            Lines::Listed(axes) => {
                let listed = &axes[axis][indices];
                self.fill_from(
                    at,
                    len,
                    #[inline(always)]
                    |ahead| listed[ahead],
                )
            }
        }
    }

    /// Starts with `len` coordinates: a `run` of each of another axis's, less the first few `skipped`.
    #[inline(always)]
    fn repeat<S: Simd>(
        &mut self,
        simd: S,
        from: &Self,
        (run, skipped): (usize, usize),
        len: usize,
    ) {
        let (mut at, mut count) = (0, run - skipped);
        for (&corner, &fraction) in from.corner.iter().zip(from.fraction.iter()) {
            for ahead in vectors::<S>(0..count.min(len - at)) {
                store(splat(simd, corner), &mut self.corner, at + ahead);
                store(splat(simd, fraction), &mut self.fraction, at + ahead);
            }
            if count >= len - at {
                break;
            }
            (at, count) = (at + count, run);
        }
    }

    /// Splits whole vectors of coordinates, so it may write past the last.
    #[inline(always)]
    fn fill_evenly<S: Simd>(&mut self, simd: S, at: usize, len: usize, progression: Progression) {
        let Progression { origin, step, middle } = progression;
        let mut middles: [S::f64s; 2] =
            each!(|odd| S::f64s::from_fn(simd, |lane| (2 * lane + odd) as f64) + middle);
        for ahead in vectors::<S>(0..len) {
            let (corners, fractions) =
                split_in_turn::<S>(each!(|odd| middles[odd] * step + origin));
            store(corners, &mut self.corner, at % BATCH + ahead);
            store(fractions, &mut self.fraction, at % BATCH + ahead);
            middles = each!(|odd| middles[odd] + lanes::<S>() as f64);
        }
    }

    #[cold]
    #[inline(never)]
    fn fill_slowly(&mut self, at: usize, len: usize, coordinate: &dyn Fn(usize) -> f64) -> bool {
        self.fill_from(at, len, coordinate)
    }
}

/// A vector for each coordinate of a vector's worth of `N`-dimensional points.
#[inline(always)]
pub(crate) fn transpose<S: Simd, const N: usize>(simd: S, points: &[f32]) -> [F32s<S>; N] {
    let mut vectors: [F32s<S>; N] = each!(|n| load(simd, points, n * lanes::<S>()));
    if N == 3 {
        // Each lane has a given coordinate in just one of the three vectors.
        return each!(|axis| {
            let holds = |n: usize| {
                (0..lanes::<S>()).fold(0, |bits, lane| {
                    bits | u64::from((n * lanes::<S>() + lane) % 3 == axis) << lane
                })
            };
            let mut mixed = vectors[0];
            for n in 1..N {
                mixed = Mask::<S>::from_bitmask(simd, holds(n)).select(vectors[n], mixed);
            }
            let mut sorted = mixed;
            for lane in 0..lanes::<S>() {
                sorted[lane] = mixed[(lane * 3 + axis) % lanes::<S>()];
            }
            sorted
        });
    }
    for _ in 0..N.ilog2() {
        let before = vectors;
        for pair in 0..N / 2 {
            (vectors[pair], vectors[pair + N / 2]) =
                before[2 * pair].deinterleave(before[2 * pair + 1]);
        }
    }
    vectors
}

/// Splits `N`-dimensional points into `N` axes, and says whether all were in range.
#[inline(always)]
fn split_f32<S: Simd, const N: usize>(simd: S, flat: &[f32], axes: &mut [Axis]) -> bool {
    let (axes, len) = (&mut axes[..N], flat.len() / N);
    let mut valid = Mask::<S>::splat(simd, true);
    let vectors = flat.chunks_exact(N * lanes::<S>());
    let rest = vectors.remainder();
    for (index, points) in vectors.enumerate().take(BATCH / lanes::<S>()) {
        let coordinates = transpose::<S, N>(simd, points);
        for axis in 0..N {
            valid &= axes[axis].put::<S>(index * lanes::<S>(), coordinates[axis]);
        }
    }
    let mut valid = valid.all_true();
    for (axis, to) in axes.iter_mut().enumerate() {
        for (index, point) in (len - rest.len() / N..).zip(rest.chunks_exact(N)) {
            valid &= in_range(point[axis].into());
            (to.corner[index], to.fraction[index]) = split(point[axis].into());
        }
        to.finish(len);
    }
    valid
}

#[inline(always)]
fn split_f64<S: Simd, const N: usize>(simd: S, flat: &[f64], axes: &mut [Axis]) -> bool {
    // Splitting first and sorting into axes afterwards keeps both loops in whole vectors.
    const POINTS: usize = 4 * WIDE;
    let (mut corners, mut fractions, mut valid) = ([0.0; 4 * POINTS], [0.0; 4 * POINTS], true);
    for (start, flat) in (0..BATCH).step_by(POINTS).zip(flat.chunks(N * POINTS)) {
        for ((&coordinate, corner), fraction) in flat.iter().zip(&mut corners).zip(&mut fractions) {
            let split = split(coordinate);
            (*corner, *fraction) = (f32::from_bits(split.0), split.1);
            valid &= in_range(coordinate);
        }
        for at in (0..flat.len() / N).step_by(lanes::<S>()) {
            let [corners, fractions] =
                each!(|n| transpose::<S, N>(simd, &[&corners, &fractions][n][N * at..]));
            for axis in 0..N {
                store(corners[axis].to_bits(), &mut axes[axis].corner, start + at);
                store(fractions[axis], &mut axes[axis].fraction, start + at);
            }
        }
    }
    axes[..N].iter_mut().for_each(|axis| axis.finish(flat.len() / N));
    valid
}
