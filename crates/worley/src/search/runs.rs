//! The first step of a search around each sample: hashing the *run* of cells along each axis.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::{Element, is_tuned, prelude::*};

use super::hits::Batch;
use super::span::Span;
use super::stencil::{Cells, FACE};
use crate::pattern::hasher::{Hasher, Run};
use crate::samples::{Axis, MAX_LANES, vectors};

const LONGEST_STAGE: usize = 128;

/// Cuts a range of samples into *stages*, which are few enough for the first-level cache.
#[inline(always)]
pub(super) fn stages<const D: usize>(range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let len = if D == 2 { LONGEST_STAGE } else { LONGEST_STAGE / 2 };
    range.clone().step_by(len).map(move |start| start..range.end.min(start + len))
}

/// A number for each sample of a stage, by its index in the batch. The padding keeps rows from
/// lying a power of two apart, where they would compete for the same few lines of the cache.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Row<T>([T; LONGEST_STAGE + MAX_LANES]);

impl<T: Copy + Default> Default for Row<T> {
    fn default() -> Self {
        Self([T::default(); _])
    }
}

impl<T: Element> Row<T> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, at: usize) -> T::Vector<S> {
        load(simd, &self.0, at % LONGEST_STAGE)
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, vector: T::Vector<S>, at: usize) {
        store(vector, &mut self.0, at % LONGEST_STAGE);
    }
}

/// One cell of each sample's run along an axis.
#[derive(Clone, Copy, Default)]
pub(super) struct Step {
    pub hash: Row<u32>,
    /// See [`Lattice::offset`](crate::pattern::lattice::Lattice::offset).
    pub shift: Row<f32>,
}

/// What is known of the cells around a stage's samples.
#[derive(Default)]
pub(super) struct Runs {
    steps: Vec<Step>,
}

impl Runs {
    /// The `count` steps along each axis.
    #[inline(always)]
    pub fn steps<const D: usize>(&self, count: usize) -> [&[Step]; D] {
        each!(|axis| &self.steps[axis * count..][..count])
    }

    /// Hashes the runs around a stage's samples. For a stencil up to four cells wide, the samples
    /// need not be snapped first.
    #[simd]
    #[inline(never)]
    pub fn hash<S: Simd, C: Cells>(
        &mut self,
        simd: S,
        (hasher, cells): (&Hasher, C),
        batch: Batch,
        stage: Range<usize>,
    ) {
        let dimensions = batch.positions.dimensions.min(4);
        if self.steps.len() < dimensions * cells.steps() {
            self.steps.resize(dimensions * cells.steps(), Step::default());
        }
        for axis in 0..dimensions {
            let along =
                Along { axis, coordinates: &batch.positions.axes[axis], seeds: batch.seeds };
            let (steps, stage) = (&mut self.steps[axis * cells.steps()..], stage.clone());
            if const { is_tuned::<S>() } && hasher.period[axis] == 0 && batch.seeds.is_none() {
                hash_axis::<S, C, true>(simd, (hasher, cells), along, stage, steps);
            } else {
                hash_axis::<S, C, false>(simd, (hasher, cells), along, stage, steps);
            }
        }
    }
}

/// A batch's samples along one axis.
#[derive(Clone, Copy)]
struct Along<'a> {
    axis: usize,
    coordinates: &'a Axis,
    seeds: Option<&'a [u32]>,
}

/// Writes the steps along one axis. If that is known to be `ENDLESS`, and the samples
/// to have no seeds, the loop has no branches.
#[inline(always)]
fn hash_axis<S: Simd, C: Cells, const ENDLESS: bool>(
    simd: S,
    (hasher, cells): (&Hasher, C),
    Along { axis, coordinates, seeds }: Along,
    stage: Range<usize>,
    steps: &mut [Step],
) {
    let (period, seeds) = if ENDLESS { (0, None) } else { (hasher.period[axis], seeds) };
    let (width, steps) = (cells.width(), &mut steps[..cells.steps()]);
    for at in vectors::<S>(stage) {
        let (span, salt) =
            (Span::load(simd, coordinates, at, width), hasher.salt(simd, axis, seeds, at));
        let (mut run, first) =
            (Run::new(simd, (axis, period), span.first, salt), span.first_shift());
        for number in 0..width {
            let shift = match number {
                _ if width > 4 => span.shift(number),
                0 => first,
                _ => first + number as f32,
            };
            steps[number].hash.store::<S>(run.next_hash(), at);
            steps[number].shift.store::<S>(shift, at);
        }
        if C::HAS_FACES {
            let step = span.face_step();
            let hash = Run::new(simd, (axis, period), span.first + step, salt).next_hash();
            steps[FACE].hash.store::<S>(hash, at);
            steps[FACE].shift.store::<S>(first + step.cast_signed().to_float::<F32s<S>>(), at);
        }
    }
}
