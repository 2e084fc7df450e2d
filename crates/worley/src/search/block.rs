//! A block of a grid, whose value goes straight to the caller's buffer.

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use super::{Found, Namer, Query};
use crate::index::{offset, pieces};
use crate::positions::{BATCH, Positions, vectors};
use crate::ranks::Formula;

/// How an octave's ranks become its part of the output.
#[derive(Clone, Copy)]
pub(crate) struct Share {
    pub formula: Formula,
    pub weight: f32,
    /// Whether earlier octaves are in the buffer already.
    pub add: bool,
}

impl Share {
    #[inline(always)]
    pub(super) fn is_whole(self) -> bool {
        self.weight == 1.0 && !self.add
    }

    /// What the buffer is to hold, given this octave's values and what it holds so far.
    #[inline(always)]
    pub(super) fn of<S: Simd>(self, values: F32s<S>, so_far: &[f32]) -> F32s<S> {
        let values = values * self.weight;
        if self.add { load(values.token(), so_far, 0) + values } else { values }
    }
}

pub(crate) struct Block<'a, 'b> {
    /// The coordinates along each axis.
    pub lines: &'a Positions,
    /// Whether they are known to be evenly spaced.
    pub is_even: bool,
    /// The buffer, from the block's first sample on.
    pub out: &'a mut [f32],
    pub strides: [usize; 4],
    pub share: Share,
    /// Samples for which only a zero has been written so far.
    pub stragglers: &'a mut Vec<[u16; 4]>,
    /// If there is one, the nearest points' names stand in for values. Only those that are floats may
    /// have a share that isn't whole.
    pub namer: Option<&'a mut Namer<'b>>,
}

impl Block<'_, '_> {
    /// Whether the coordinates along each axis only rise or only fall, so that any run's ends bound it.
    #[inline(always)]
    pub(super) fn is_ordered<S: Simd>(&self, simd: S) -> bool {
        let mut ordered = true;
        for axis in &self.lines.axes[..if self.is_even { 0 } else { self.lines.dimensions }] {
            ordered &= axis.is_ordered(simd);
        }
        ordered
    }

    /// Writes the vector of samples from `index` on, though it may overhang the block or have
    /// `unproven` lanes.
    #[inline(always)]
    pub(super) fn write_with_care<S: Simd>(
        &mut self,
        index: [usize; 4],
        values: F32s<S>,
        unproven: Mask<S>,
    ) {
        self.write_along::<S>(0, index, values, unproven);
    }

    /// The same along any axis whose samples are next to each other in the buffer.
    #[inline(always)]
    pub(super) fn write_along<S: Simd>(
        &mut self,
        axis: usize,
        index: [usize; 4],
        values: F32s<S>,
        unproven: Mask<S>,
    ) {
        let values = if self.share.is_whole() { values } else { values * self.share.weight };
        let values = unproven.select(splat(values.token(), 0.0f32), values);
        let count = lanes::<S>().min(self.lines.axes[axis].len - index[axis]);
        let (out, values) = (&mut self.out[offset(index, self.strides)..], values.as_slice());
        let (add, mut at) = (self.share.add, 0);
        // Pieces of constant sizes need no loop and no call.
        for size in [16, 8, 4, 2, 1] {
            if size <= lanes::<S>() && count & size != 0 {
                let (to, from) = (&mut out[at..][..size], &values[at..][..size]);
                if add {
                    for lane in 0..size {
                        to[lane] += from[lane];
                    }
                } else {
                    to.copy_from_slice(from);
                }
                at += size;
            }
        }
        let unproven = unproven.to_bitmask() & ((1 << count) - 1);
        if unproven != 0 {
            self.leave(axis, index, unproven);
        }
    }

    /// Leaves for later the samples along an axis from `index` on whose bits are set.
    #[inline(never)]
    fn leave(&mut self, axis: usize, index: [usize; 4], mut bits: u64) {
        while bits != 0 {
            let mut index = index.map(|n| n as u16);
            index[axis] += bits.trailing_zeros() as u16;
            self.stragglers.push(index);
            bits &= bits - 1;
        }
    }

    /// Leaves a whole box of samples for later.
    #[cold]
    pub(super) fn give_up(&mut self, start: [usize; 4], size: [usize; 4]) {
        for (first, [len, ..]) in pieces(size, [32, 1, 1, 1]) {
            let index = each!(|axis| start[axis] + first[axis]);
            if !self.share.add {
                self.out[offset(index, self.strides)..][..len].fill(0.0);
            }
            self.leave(0, index, (1 << len) - 1);
        }
    }

    /// Loads the last batch of stragglers, unless there are none.
    pub(super) fn take_stragglers(&self, batch: &mut Positions) -> bool {
        let last = &self.stragglers[self.stragglers.len().saturating_sub(BATCH)..];
        if last.is_empty() {
            return false;
        }
        (batch.dimensions, batch.is_loose) = (self.lines.dimensions, false);
        for axis in 0..batch.dimensions {
            batch.axes[axis]
                .pick(&self.lines.axes[axis], last.iter().map(|index| index[axis].into()));
        }
        true
    }

    /// Adds in the results for the batch of stragglers that was taken last, and forgets them.
    #[simd]
    pub(super) fn resolve<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        query: &Query,
        found: &Found,
        batch: &Positions,
    ) {
        let first = self.stragglers.len() - batch.len();
        for (at, indices) in
            vectors::<S>(0..BATCH).zip(self.stragglers[first..].chunks(lanes::<S>()))
        {
            let values = if let Some(namer) = &mut self.namer {
                let corner = each!(|axis| load(simd, &batch.axes[axis].corner, at));
                namer.names::<S, D>(
                    simd,
                    &query.lattice.hasher,
                    (load(simd, &found.tags, at), indices.len()),
                    corner,
                )
            } else {
                let ranks: [F32s<S>; 4] = each!(|rank| load(simd, &found.ranks[rank], at));
                self.share.formula.apply([ranks])[0]
            };
            for (index, &value) in indices.iter().zip(values.as_slice()) {
                let out = &mut self.out[offset(index.map(usize::from), self.strides)];
                *out = if self.share.is_whole() { value } else { *out + value * self.share.weight };
            }
        }
        self.stragglers.truncate(first);
    }
}
