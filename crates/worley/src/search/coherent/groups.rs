//! Groups of consecutive samples, and the boxes that they lie in.

use std::ops::Range;

use worley_simd::prelude::*;

use crate::plan::GROUP;
use crate::samples::{BATCH, MAX_LANES, Plane, vectors};
use crate::search::hits::Batch;

pub(super) const GROUPS: usize = BATCH / GROUP;

/// A set of a batch's groups.
#[derive(Clone, Copy, Default)]
pub(in crate::search) struct Groups(u32);

impl Groups {
    /// Those that may be close together: they fill a vector, share a seed, and end near their start.
    #[inline(always)]
    pub(super) fn hopeful<const D: usize>(batch: Batch) -> Self {
        let (len, mut hopeful) = (batch.positions.len(), 0);
        for (group, first) in (0..len).step_by(GROUP).enumerate().take(GROUPS) {
            let last = len.min(first + GROUP) - 1;
            let mut close = last - first >= MAX_LANES - 1;
            for axis in &batch.positions.axes[..D] {
                close &= axis.corner[first].wrapping_sub(axis.corner[last]).wrapping_add(4) <= 8;
            }
            if let Some(seeds) = batch.seeds {
                close &=
                    seeds[first..=last].iter().fold(0, |bits, seed| bits | (seed ^ seeds[first]))
                        == 0;
            }
            hopeful |= u32::from(close) << group;
        }
        Self(hopeful)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(super) fn insert(&mut self, run: &Range<usize>) {
        self.0 |= (1 << run.end) - (1 << run.start);
    }

    /// The runs of consecutive groups.
    pub(super) fn runs(self) -> impl Iterator<Item = Range<usize>> {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            let start = (bits != 0).then(|| bits.trailing_zeros())?;
            let end = start + (bits >> start).trailing_ones();
            bits &= !0 << end;
            Some(start as usize..end as usize)
        })
    }

    /// The ranges of a batch's `len` samples that are in none of these groups.
    pub fn other_samples(self, len: usize) -> impl Iterator<Item = Range<usize>> {
        let others = Self(!self.0 & ((1 << len.div_ceil(GROUP)) - 1));
        others.runs().map(move |run| samples_of(&run, len))
    }
}

/// How a cluster's groups share boxes.
#[derive(Clone, Copy, Default)]
pub(super) struct Boxes {
    /// The cluster's first group.
    pub first: usize,
    /// Each box has 2 to the power of this many groups.
    pub size_bits: u32,
}

impl Boxes {
    /// Which box a group is in.
    #[inline(always)]
    pub fn number_of(self, group: usize) -> usize {
        ((group - self.first) >> self.size_bits) % GROUPS
    }

    /// The groups that a box has room for.
    #[inline(always)]
    pub fn groups_of(self, number: usize) -> Range<usize> {
        self.first + (number << self.size_bits)..self.first + ((number + 1) << self.size_bits)
    }

    /// The boxes that a run of groups is in.
    #[inline(always)]
    pub fn around(self, run: &Range<usize>) -> Range<usize> {
        self.number_of(run.start)..self.number_of(run.end - 1) + 1
    }
}

/// The samples of a run of groups, in a batch of `len`.
#[inline(always)]
pub(super) fn samples_of(run: &Range<usize>, len: usize) -> Range<usize> {
    run.start * GROUP..len.min(run.end * GROUP)
}

/// The least and the greatest of some coordinates, if they are within ±16. Otherwise, one of the
/// two is beyond ±16.
#[inline(always)]
pub(super) fn extremes<S: Simd>(
    simd: S,
    coordinates: &Plane<f32>,
    range: Range<usize>,
) -> [f32; 2] {
    let (mut low, mut high) = (splat(simd, i32::MAX), splat(simd, 0i32));
    for at in vectors::<S>(range) {
        // Those within ±16 become positive, and so order as integers.
        let bits: I32s<S> = (load(simd, coordinates, at) + 16.0).to_bits().cast_signed();
        (low, high) = (low.min(bits), high.max(bits));
    }
    let ends = [low.reduce_min(), high.reduce_max()];
    each!(|end| f32::from_bits(ends[end] as u32) - 16.0)
}
