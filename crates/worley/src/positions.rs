//! Positions in the form that every search takes: a lattice corner and a snapped fraction.
//!
//! Splitting them before anything else is what keeps far positions exact, and makes every way of
//! giving a position the same.

use std::ops::{Deref, DerefMut};

use fearless_simd::{f64x2, u32x4};
use fearless_simd_macros::simd;
use worley_simd::{Level, prelude::*};

use crate::fractal::Octave;
use crate::samples::{Lines, Points};

/// Samples must lie within this many cells of the origin, on every axis. Elsewhere, and at NaN,
/// every float result is NaN and every integer result is 0.
pub const MAX_COORDINATE: f64 = 2e9;

/// How many samples are worked on at a time.
pub(crate) const BATCH: usize = 1024;

/// The lanes of the widest vector. Arrays are padded to a multiple of it.
pub(crate) const WIDE: usize = 16;

/// Added to a number within ±4, rounds it to a multiple of 2⁻²⁰.
const SNAP_F32: f32 = 12.0;

/// Gradient noise stays within ±3, so a warp of up to this much is within what [`SNAP_F32`] rounds.
const SMALL_WARP: f32 = 1.25;

/// A warp's shifts along each axis, and the amount that scales them.
pub(crate) type Shifts<'a> = (&'a [Plane<f32>; 4], f32);

/// The distance between snapped positions.
pub(crate) const UNIT: f32 = 1.0 / (1 << 20) as f32;

/// Added to a number, leaves the nearest whole number in the low bits.
const ROUND_F64: f64 = 1.5 * (1u64 << 52) as f64;

/// Added to a number within ±2³¹, leaves it in the low 52 bits with 20 of them fractional.
const SNAP_F64: f64 = 1.5 * (1u64 << 32) as f64;

/// One number for each sample of a batch, with room to write a vector past the end.
#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct Plane<T>([T; BATCH + 11 * WIDE]);

impl<T: Copy + Default> Default for Plane<T> {
    fn default() -> Self {
        Self([T::default(); BATCH + 11 * WIDE])
    }
}

impl<T> Deref for Plane<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Plane<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

/// Coordinates along one axis. The last one is repeated up to a multiple of [`WIDE`].
#[derive(Default)]
pub(crate) struct Axis {
    pub len: usize,
    /// The nearest whole number, as the bits of an `i32`.
    pub corner: Plane<u32>,
    /// The rest: within ±½, and a multiple of 2⁻²⁰.
    pub fraction: Plane<f32>,
}

/// Up to [`BATCH`] samples; or the coordinates along each axis of a block of a grid.
#[derive(Default)]
pub(crate) struct Positions {
    pub dimensions: usize,
    pub axes: [Axis; 4],
}

/// Where each vector of a range of a batch starts. The range starts at a whole vector.
#[inline(always)]
pub(crate) fn vectors<S: Simd>(range: std::ops::Range<usize>) -> impl Iterator<Item = usize> {
    // In this form the compiler sees that every vector is within a plane.
    let end = range.end.min(BATCH).div_ceil(lanes::<S>());
    (range.start / lanes::<S>()..end).map(
        #[inline(always)]
        |vector| vector * lanes::<S>(),
    )
}

/// The nearest multiple of 2⁻²⁰ to a coordinate in range.
#[inline(always)]
pub(crate) fn snap(coordinate: f64) -> f64 {
    coordinate + SNAP_F64 - SNAP_F64
}

/// One coordinate, split. It must be in range.
#[inline(always)]
pub(crate) fn split(coordinate: f64) -> (u32, f32) {
    let [corner, fixed] = [ROUND_F64, SNAP_F64].map(|magic| (coordinate + magic).to_bits() as u32);
    (corner, fixed.wrapping_sub(corner << 20) as i32 as f32 * UNIT)
}

/// One coordinate in every lane, split as by [`split`] but with the fraction in units of 2⁻²⁰.
#[inline(always)]
pub(crate) fn split_in_lanes<S: Simd>(simd: S, coordinate: f64) -> (U32s<S>, I32s<S>) {
    // As the lanes of a vector, the bits need no trip through the integer registers.
    let sums: u32x4<S> =
        (f64x2::splat(simd, coordinate) + f64x2::load_array(simd, [ROUND_F64, SNAP_F64])).bitcast();
    let low = usize::from(cfg!(target_endian = "big"));
    let (corner, fixed) = (splat(simd, sums[low]), splat(simd, sums[2 + low]));
    (corner, (fixed - (corner << 20)).cast_signed())
}

#[inline(always)]
pub(crate) fn in_range(coordinate: f64) -> bool {
    coordinate.abs() <= MAX_COORDINATE
}

impl Axis {
    /// The coordinates from `at` on, measured from `origin`: exactly, up to 16 cells away.
    #[inline(always)]
    pub fn local<S: Simd>(&self, simd: S, at: usize, origin: u32) -> F32s<S> {
        let cells: I32s<S> = (load(simd, &self.corner, at) - origin).cast_signed();
        cells.to_float::<F32s<S>>() + load(simd, &self.fraction, at)
    }

    #[inline(always)]
    pub fn coordinate(&self, index: usize) -> f64 {
        f64::from(self.corner[index] as i32) + f64::from(self.fraction[index])
    }

    /// Sets the length, once that many coordinates are in place.
    #[inline(always)]
    pub fn finish(&mut self, len: usize) {
        self.len = len;
        if !len.is_multiple_of(WIDE) {
            let last = (self.corner[len - 1], self.fraction[len - 1]);
            self.corner[len..][..WIDE].fill(last.0);
            self.fraction[len..][..WIDE].fill(last.1);
        }
    }

    /// Becomes the coordinates of `all` at `indices`.
    #[inline(always)]
    pub fn pick(&mut self, all: &Self, indices: impl ExactSizeIterator<Item = usize>) {
        let len = indices.len();
        for ((corner, fraction), index) in
            self.corner.iter_mut().zip(&mut *self.fraction).zip(indices)
        {
            (*corner, *fraction) = (all.corner[index % BATCH], all.fraction[index % BATCH]);
        }
        self.finish(len);
    }

    /// The distance from the first coordinate to the last.
    #[inline(always)]
    pub fn extent(&self, range: std::ops::Range<usize>) -> f32 {
        let (first, last) = (range.start, range.end - 1);
        let cells = self.corner[last].wrapping_sub(self.corner[first]) as i32;
        (cells as f32 + (self.fraction[last] - self.fraction[first])).abs()
    }

    /// Whether the coordinates only rise or only fall, so that any run's ends bound it.
    #[inline(always)]
    pub fn is_ordered(&self) -> bool {
        let (mut rises, mut falls) = (false, false);
        let (corners, fractions) = (&self.corner[..self.len], &self.fraction[..self.len]);
        for index in 1..self.len {
            let cells = corners[index].wrapping_sub(corners[index - 1]) as i32 as f32;
            let step = cells + (fractions[index] - fractions[index - 1]);
            // Huge steps could add up to a whole turn of the 32-bit lattice.
            rises |= (step > 0.0) | (step.abs() > 1e6);
            falls |= (step < 0.0) | (step.abs() > 1e6);
        }
        !(rises && falls)
    }

    /// Splits `len` coordinates, and says whether all were in range.
    #[inline(always)]
    fn fill(&mut self, len: usize, coordinate: impl Fn(usize) -> f64) -> bool {
        let mut valid = true;
        let (corners, fractions) = (&mut self.corner[..len], &mut self.fraction[..len]);
        for index in 0..len {
            let coordinate = coordinate(index);
            valid &= in_range(coordinate);
            (corners[index], fractions[index]) = split(coordinate);
        }
        self.finish(len);
        valid
    }

    /// Sets each vector of coordinates to a corner and a fraction, plus an amount times a shift.
    #[inline(always)]
    fn set<S: Simd>(
        &mut self,
        simd: S,
        warp: Option<(&Plane<f32>, f32)>,
        from: impl Fn(&Self, usize) -> (U32s<S>, F32s<S>),
    ) {
        for at in vectors::<S>(0..self.len) {
            let (mut corner, mut fraction) = from(self, at);
            if let Some((shifts, amount)) = warp {
                let mut shift = load(simd, shifts, at) * amount;
                if amount > SMALL_WARP {
                    let cells = shift.round_ties_even();
                    (corner, shift) =
                        (corner + cells.to_int::<I32s<S>>().cast_unsigned(), shift - cells);
                }
                fraction += shift + SNAP_F32 - SNAP_F32;
                let cells = fraction.round_ties_even();
                (corner, fraction) =
                    (corner + cells.to_int::<I32s<S>>().cast_unsigned(), fraction - cells);
            }
            store(corner, &mut self.corner, at);
            store(fraction, &mut self.fraction, at);
        }
    }

    /// Splits the vector of coordinates from `at` on, and gives the lanes that were in range.
    #[inline(always)]
    fn put<S: Simd>(&mut self, at: usize, coordinates: F32s<S>) -> Mask<S> {
        let corner = coordinates.round_ties_even();
        store(corner.to_int::<I32s<S>>().cast_unsigned(), &mut self.corner, at);
        store(coordinates - corner + SNAP_F32 - SNAP_F32, &mut self.fraction, at);
        coordinates.abs().simd_le(MAX_COORDINATE as f32)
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
fn split_f64<const N: usize>(flat: &[f64], axes: &mut [Axis]) -> bool {
    let (points, mut valid) = (flat.as_chunks::<N>().0, true);
    for axis in 0..N {
        valid &= axes[axis].fill(
            points.len(),
            #[inline(always)]
            |index| points[index][axis],
        );
    }
    valid
}

impl Positions {
    /// How many samples a batch holds.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.axes[0].len
    }

    /// How many samples a block has along each axis.
    #[inline(always)]
    pub fn size(&self) -> [usize; 4] {
        each!(|axis| if axis < self.dimensions { self.axes[axis].len } else { 1 })
    }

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
            (Points::F64(all), 2) => split_f64::<2>(&all[flat], axes),
            (Points::F64(all), 3) => split_f64::<3>(&all[flat], axes),
            (Points::F64(all), _) => split_f64::<4>(&all[flat], axes),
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
            self.clear_invalid(points, start, invalid);
        }
    }

    #[cold]
    fn clear_invalid(&mut self, points: &Points, start: usize, invalid: &mut Vec<usize>) {
        let (dimensions, len) = (self.dimensions, self.len());
        for (axis, to) in self.axes[..dimensions].iter_mut().enumerate() {
            for index in 0..len {
                let coordinate = match points {
                    Points::F32(flat) => flat[(start + index) * dimensions + axis].into(),
                    Points::F64(flat) => flat[(start + index) * dimensions + axis],
                    Points::Columns(columns) => columns[axis][start + index].into(),
                };
                if !in_range(coordinate) {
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
        _: S,
        lines: &Lines,
        start: [usize; 4],
        size: [usize; 4],
    ) {
        for (axis, to) in self.axes[..self.dimensions].iter_mut().enumerate() {
            let (start, len) = (start[axis], size[axis]);
            match lines {
                Lines::Even(grid) => to.fill(
                    len,
                    #[inline(always)]
                    |index| grid.coordinate_from(axis, start, index as i32),
                ),
                Lines::Listed(axes) => {
                    let listed = &axes[axis][start..][..len];
                    to.fill(
                        len,
                        #[inline(always)]
                        |index| listed[index],
                    )
                }
            };
        }
    }

    /// Becomes every sample of a strip of a grid, [`WIDE`] to a row, moved by any warp.
    #[simd]
    pub fn expand<S: Simd>(&mut self, simd: S, strip: &Self, warp: Option<Shifts>) {
        self.dimensions = strip.dimensions;
        for (axis, (to, from)) in
            self.axes[..strip.dimensions].iter_mut().zip(&strip.axes).enumerate()
        {
            to.len = strip.axes[1].len * WIDE;
            let shifts = warp.map(|(shifts, amount)| (&shifts[axis], amount));
            if axis == 0 {
                to.set(
                    simd,
                    shifts,
                    #[inline(always)]
                    |_, at| {
                        (load(simd, &from.corner, at % WIDE), load(simd, &from.fraction, at % WIDE))
                    },
                );
            } else {
                let rows = if axis == 1 { BATCH / WIDE - 1 } else { 0 };
                to.set(
                    simd,
                    shifts,
                    #[inline(always)]
                    |_, at| {
                        let row = (at / WIDE) & rows;
                        (splat(simd, from.corner[row]), splat(simd, from.fraction[row]))
                    },
                );
            }
        }
    }

    /// Moves each sample by a warp.
    #[simd]
    pub fn displace<S: Simd>(&mut self, simd: S, (shifts, amount): Shifts) {
        for (axis, shifts) in self.axes[..self.dimensions].iter_mut().zip(shifts) {
            axis.set(
                simd,
                Some((shifts, amount)),
                #[inline(always)]
                |axis, at| (load(simd, &axis.corner, at), load(simd, &axis.fraction, at)),
            );
            axis.finish(axis.len);
        }
    }

    /// These positions in the cells of an octave, kept in `scaled` if they differ.
    pub fn in_octave<'a>(
        &'a self,
        level: Level,
        octave: &Octave,
        scaled: &'a mut Self,
    ) -> &'a Self {
        if octave.is_unscaled() {
            return self;
        }
        dispatch!(level, simd => scaled.scale(simd, self, octave));
        scaled
    }

    #[simd]
    fn scale<S: Simd>(&mut self, _: S, base: &Self, octave: &Octave) {
        self.dimensions = base.dimensions;
        for axis in 0..base.dimensions {
            let (to, from) = (&mut self.axes[axis], &base.axes[axis]);
            let (len, [times, over]) = (from.len.min(BATCH), octave.scale[axis]);
            if !(over == 1.0
                && to.fill(
                    len,
                    #[inline(always)]
                    |index| from.coordinate(index) * times,
                ))
            {
                to.fill(
                    len,
                    #[inline(always)]
                    |index| octave.scale_one(axis, from.coordinate(index)),
                );
            }
        }
    }

    /// Becomes the samples of `all` at `indices`.
    pub fn pick<const D: usize>(&mut self, all: &Self, indices: &[u32]) {
        self.dimensions = D;
        for (at, &index) in indices.iter().enumerate().take(BATCH) {
            for axis in 0..D {
                let (to, from, index) =
                    (&mut self.axes[axis], &all.axes[axis], index as usize % BATCH);
                (to.corner[at], to.fraction[at]) = (from.corner[index], from.fraction[index]);
            }
        }
        self.axes[..D].iter_mut().for_each(|axis| axis.finish(indices.len()));
    }
}
