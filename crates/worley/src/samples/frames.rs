//! How a picture is stretched over the lattice at each sample, for borders as the picture shows them.
//!
//! A border with unit normal `n`, at distance `e` in the lattice, is `e / |Jᵀn|` away in the picture.
//! A *frame* is that Jacobian `J`, scaled so that `|Jᵀn|` is at most 1. Distances can then only grow,
//! so a horizon proves of them what it does of those in the lattice.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::{max, prelude::*};

use super::batches::Destination;
use super::plane::{BATCH, MAX_LANES, Plane, vectors};
use crate::pattern::geometry::dot;
use crate::pattern::octaves::Octave;

/// The most axes that a picture has.
pub(crate) const MOST_COLUMNS: usize = 3;

/// See [`Samples::with_jacobian`](super::Samples::with_jacobian).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Jacobians<'a> {
    pub matrices: &'a [f32],
    pub columns: usize,
}

impl Jacobians<'_> {
    /// Whether one matrix serves every sample.
    fn is_uniform(&self, dimensions: usize) -> bool {
        self.matrices.len() == self.columns * dimensions
    }

    /// Those of a range of the samples.
    pub fn slice(self, samples: Range<usize>, dimensions: usize) -> Self {
        if self.is_uniform(dimensions) {
            return self;
        }
        let each = self.columns * dimensions;
        Self { matrices: &self.matrices[samples.start * each..samples.end * each], ..self }
    }
}

/// The slopes of a warp's noise, by channel and then by axis, and the amount that scales them.
pub(crate) type Bend<'a> = (&'a [[Plane<f32>; 4]], f32);

/// A frame for each sample of a batch.
#[derive(Default)]
pub(crate) struct Frames {
    pub columns: Vec<[Plane<f32>; 4]>,
    /// What turns a distance in the frame into one in the picture.
    pub scales: Box<Plane<f32>>,
}

/// A frame in each lane.
pub(crate) struct Frame<S: Simd, const D: usize> {
    columns: [[F32s<S>; D]; MOST_COLUMNS],
    count: usize,
}

impl<S: Simd, const D: usize> Frame<S, D> {
    /// `|Jᵀv|²`.
    #[inline(always)]
    pub fn squared(&self, vector: [F32s<S>; D]) -> F32s<S> {
        let mut sum = splat(vector[0].token(), 0.0f32);
        for n in (0..MOST_COLUMNS).filter(|&n| n < self.count) {
            let part = dot(self.columns[n], vector);
            sum += part * part;
        }
        sum
    }
}

/// What is known of the frames of some samples.
pub(crate) struct FrameRange {
    /// One of them.
    columns: [[f32; 4]; MOST_COLUMNS],
    count: usize,
    /// `|Jᵀn|` is within this of that one's, for any unit vector, with room for rounding.
    pub deviation: f32,
}

impl FrameRange {
    #[inline(always)]
    pub fn typical<S: Simd, const D: usize>(&self, simd: S) -> Frame<S, D> {
        Frame {
            columns: each!(|n| each!(|axis| splat(simd, self.columns[n][axis]))),
            count: self.count,
        }
    }
}

impl Frames {
    /// The range of the frames of these samples.
    #[simd]
    #[inline(never)]
    pub fn range<S: Simd, const D: usize>(&self, simd: S, samples: Range<usize>) -> FrameRange {
        let (mut columns, mut worst) = ([[0.0; 4]; MOST_COLUMNS], splat(simd, 0.0f32));
        for (typical, planes) in columns.iter_mut().zip(&self.columns) {
            *typical = each!(|axis| planes[axis][samples.start.midpoint(samples.end)]);
        }
        for at in vectors::<S>(samples) {
            let mut squares = splat(simd, 0.0f32);
            for (typical, planes) in columns.iter().zip(&self.columns) {
                let change: [F32s<S>; D] =
                    each!(|axis| load(simd, &planes[axis], at) - typical[axis]);
                squares += dot(change, change);
            }
            worst = max(worst, squares);
        }
        FrameRange {
            columns,
            count: self.columns.len(),
            deviation: worst.reduce_max().sqrt() + 1e-4,
        }
    }

    #[inline(always)]
    pub fn load<S: Simd, const D: usize>(&self, simd: S, at: usize) -> Frame<S, D> {
        let count = self.columns.len().min(MOST_COLUMNS);
        let columns =
            each!(|n| each!(|axis| load(simd, &self.columns[n.min(count - 1)][axis], at)));
        Frame { columns, count }
    }

    pub fn set_columns(&mut self, count: usize) {
        self.columns.resize_with(count, Default::default);
    }

    /// Copies the Jacobians of a batch of `len` samples.
    pub fn copy(&mut self, from: Jacobians, dimensions: usize, (place, len): (Destination, usize)) {
        self.set_columns(from.columns);
        let len = len.next_multiple_of(MAX_LANES).min(BATCH);
        let planes = self.columns.iter_mut().flat_map(|column| &mut column[..dimensions]);
        for (number, plane) in planes.enumerate() {
            if from.is_uniform(dimensions) {
                plane[..len].fill(from.matrices[number]);
                continue;
            }
            for (sample, to) in plane[..len].iter_mut().enumerate() {
                *to =
                    from.matrices[place.nearest_index(sample) * from.columns * dimensions + number];
            }
        }
    }

    /// Turns copied Jacobians into the frames of an octave.
    #[simd]
    #[inline(never)]
    pub fn finish<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        (octave, bend): (&Octave, Option<Bend>),
        len: usize,
    ) {
        for at in vectors::<S>(0..len.next_multiple_of(MAX_LANES)) {
            let Frame { mut columns, count } = self.load::<S, D>(simd, at);
            // Loops of a constant length keep the columns in registers.
            let used = || (0..MOST_COLUMNS).filter(|&n| n < count);
            for n in used() {
                let column = &mut columns[n];
                *column = each!(|axis| {
                    let mut step = column[axis];
                    if let Some((slopes, amount)) = bend {
                        let slopes = each!(|by| load(simd, &slopes[axis][by], at));
                        step += dot(slopes, *column) * amount;
                    }
                    step * octave.frequency(axis)
                });
            }
            // Gershgorin's bound on the greatest stretch, which is exact for square columns.
            let mut bound = splat(simd, 0.0f32);
            let mut is_finite = Mask::<S>::splat(simd, true);
            for n in used() {
                let mut sum = splat(simd, 0.0f32);
                for other in used() {
                    sum += dot(columns[n], columns[other]).abs();
                }
                is_finite &= sum.simd_lt(1e30);
                bound = max(bound, sum);
            }
            let scale = splat(simd, 1.0f32) / max(bound, splat(simd, 1e-30f32)).sqrt();
            // A picture that doesn't move over the lattice meets no border, and its search would
            // never end. Any frame will do for it, as its scale is huge.
            let is_usable = is_finite & bound.simd_gt(1e-30);
            for (column, to) in columns.iter().zip(&mut self.columns) {
                for axis in 0..D {
                    let any = splat(simd, if axis == 0 { 0.5f32 } else { 0.0 });
                    store(is_usable.select(column[axis] * scale, any), &mut to[axis], at);
                }
            }
            store(is_finite.select(scale, splat(simd, f32::NAN)), &mut self.scales, at);
        }
    }
}
