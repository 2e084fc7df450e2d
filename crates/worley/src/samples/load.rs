//! From the caller's samples to positions.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::{greatest, prefetch, prelude::*};

use super::axis::Axis;
use super::grid::Progression;
use super::plane::{BATCH, MAX_LANES, vectors};
use super::points::Points;
use super::positions::Positions;
use super::source::{GridAxes, Source};
use crate::index::strides;
use crate::pattern::snap::{MAX_COORDINATE, in_range, split, split_f64s};

/// How many points ahead of those being loaded the next are fetched into the cache.
const AHEAD: usize = 256;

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
        match self.dimensions {
            2 => self.load_points_in::<S, 2, true>(simd, points, (start, len), invalid),
            3 => self.load_points_in::<S, 3, true>(simd, points, (start, len), invalid),
            _ => self.load_points_in::<S, 4, true>(simd, points, (start, len), invalid),
        }
    }

    /// [`Self::load_points`] in `D` dimensions. A search that snaps fractions itself needs no `SNAP`.
    #[inline(always)]
    pub fn load_points_in<S: Simd, const D: usize, const SNAP: bool>(
        &mut self,
        simd: S,
        points: &Points,
        (start, len): (usize, usize),
        invalid: &mut Vec<usize>,
    ) {
        let (axes, flat) = (&mut self.axes, start * D..(start + len) * D);
        let valid = match points {
            Points::F32(all) => split_f32::<S, D, SNAP>(simd, &all[flat], axes),
            Points::F64(all) => split_f64::<S, D>(simd, &all[flat], axes),
            Points::Columns(columns) => {
                let mut valid = true;
                for axis in 0..D {
                    valid &= split_f32::<S, 1, SNAP>(
                        simd,
                        &columns[axis][start..][..len],
                        &mut axes[axis..],
                    );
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
        grid_axes: &GridAxes,
        (start, len): (usize, usize),
        invalid: &mut Vec<usize>,
    ) {
        let (size, strides, mut valid) = (grid_axes.size(), strides(grid_axes.size()), true);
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
                valid &=
                    self.axes[listed].load_grid_axis(simd, at, (grid_axes, axis), indices.clone());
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
            self.clear_invalid(invalid, &Source::Grid(*grid_axes), start);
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
    pub fn load_grid<S: Simd>(
        &mut self,
        simd: S,
        grid_axes: &GridAxes,
        start: [usize; 4],
        size: [usize; 4],
    ) {
        for (axis, to) in self.axes[..self.dimensions].iter_mut().enumerate() {
            to.load_grid_axis(simd, 0, (grid_axes, axis), start[axis]..start[axis] + size[axis]);
            to.finish(size[axis]);
        }
    }
}

impl Axis {
    /// Loads some of a grid's coordinates along an axis, from `at` on. Says whether all are in range.
    #[inline(always)]
    fn load_grid_axis<S: Simd>(
        &mut self,
        simd: S,
        at: usize,
        (grid_axes, axis): (&GridAxes, usize),
        indices: Range<usize>,
    ) -> bool {
        let (start, len) = (indices.start, indices.len());
        match grid_axes {
            GridAxes::Even(grid) => match grid.progression(axis, start) {
                Some(progression) => {
                    self.fill_evenly(simd, at, len, progression);
                    in_range(grid.coordinate(axis, start))
                        & in_range(grid.coordinate(axis, start + len - 1))
                }
                None => self.fill_slowly(at, len, &|ahead| grid.coordinate(axis, start + ahead)),
            },
            GridAxes::Listed(axes) => {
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
            each!(
                |half| S::f64s::from_fn(simd, |lane| (half * S::f64s::LEN + lane) as f64) + middle
            );
        for ahead in vectors::<S>(0..len) {
            let (corners, fractions, _) =
                split_f64s::<S>(each!(|half| middles[half] * step + origin));
            store(corners, &mut self.corner, at % BATCH + ahead);
            store(fractions, &mut self.fraction, at % BATCH + ahead);
            middles = each!(|half| middles[half] + lanes::<S>() as f64);
        }
    }

    #[cold]
    #[inline(never)]
    fn fill_slowly(&mut self, at: usize, len: usize, coordinate: &dyn Fn(usize) -> f64) -> bool {
        self.fill_from(at, len, coordinate)
    }
}

/// Turns `N` vectors of interleaved `N`-dimensional points into a vector for each coordinate.
#[inline(always)]
pub(crate) fn transpose<S: Simd, const N: usize>(
    simd: S,
    mut vectors: [F32s<S>; N],
) -> [F32s<S>; N] {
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

/// Splits `N`-dimensional points into `N` axes, and says whether all are surely in range.
#[simd]
#[inline(never)]
fn split_f32<S: Simd, const N: usize, const SNAP: bool>(
    simd: S,
    flat: &[f32],
    axes: &mut [Axis],
) -> bool {
    let (axes, mut largest) = (&mut axes[..N], splat(simd, 0.0f32));
    for (at, points) in vectors::<S>(0..BATCH).zip(flat.chunks_exact(N * lanes::<S>())) {
        prefetch(simd, points.as_ptr().wrapping_add(N * AHEAD), points.len());
        let coordinates = transpose::<S, N>(simd, each!(|n| load(simd, points, n * lanes::<S>())));
        for axis in 0..N {
            axes[axis].put::<S, SNAP>(at, coordinates[axis]);
            largest = greatest(largest, coordinates[axis].abs());
        }
    }
    largest.simd_le(MAX_COORDINATE as f32).all_true() & split_rest(flat, lanes::<S>(), axes)
}

/// [`split_f32`] for `f64`.
#[simd]
#[inline(never)]
fn split_f64<S: Simd, const N: usize>(simd: S, flat: &[f64], axes: &mut [Axis]) -> bool {
    let (axes, mut valid) = (&mut axes[..N], Mask::<S>::splat(simd, true));
    for (at, points) in vectors::<S>(0..BATCH).zip(flat.chunks_exact(N * lanes::<S>())) {
        prefetch(simd, points.as_ptr().wrapping_add(N * AHEAD), points.len());
        let parts: [_; N] = each!(|n| split_f64s::<S>(each!(|half| {
            S::f64s::from_slice(simd, &points[(2 * n + half) * S::f64s::LEN..][..S::f64s::LEN])
        })));
        let corners = transpose::<S, N>(simd, each!(|n| F32s::<S>::from_bits(parts[n].0)));
        let fractions = transpose::<S, N>(simd, each!(|n| parts[n].1));
        for axis in 0..N {
            store(corners[axis].to_bits(), &mut axes[axis].corner, at);
            store(fractions[axis], &mut axes[axis].fraction, at);
            valid &= parts[axis].2;
        }
    }
    valid.all_true() & split_rest(flat, lanes::<S>(), axes)
}

/// Splits the points that are left after whole vectors of `lanes`, and finishes the axes.
#[inline(always)]
fn split_rest<T: Copy + Into<f64>>(flat: &[T], lanes: usize, axes: &mut [Axis]) -> bool {
    #[inline(never)]
    fn split_ragged<T: Copy + Into<f64>>(flat: &[T], lanes: usize, axes: &mut [Axis]) -> bool {
        let (dimensions, mut valid) = (axes.len(), true);
        let len = flat.len() / dimensions;
        for (axis, to) in axes.iter_mut().enumerate() {
            for index in len & !(lanes - 1)..len {
                let coordinate = flat[index * dimensions + axis].into();
                valid &= in_range(coordinate);
                (to.corner[index], to.fraction[index]) = split(coordinate);
            }
            to.finish(len);
        }
        valid
    }
    let len = flat.len() / axes.len();
    axes.iter_mut().for_each(|axis| axis.len = len);
    len.is_multiple_of(MAX_LANES) || split_ragged(flat, lanes, axes)
}
