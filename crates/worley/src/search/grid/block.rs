//! A block of a grid, whose value goes straight to the caller's buffer.

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use super::namer::Namer;
use crate::index::{offset, pieces};
use crate::query::Query;
use crate::samples::{BATCH, Positions, vectors};
use crate::search::candidates::Bounds;
use crate::search::hits::Hits;
use crate::values::{Conversion, Share};

pub(crate) struct Block<'a, 'b> {
    /// The coordinates along each axis.
    pub axes: &'a Positions,
    /// Whether they are known to be evenly spaced.
    pub is_even: bool,
    /// The buffer, from the block's first sample on.
    pub out: &'a mut [f32],
    pub strides: [usize; 4],
    pub conversion: Conversion,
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
        for axis in &self.axes.axes[..if self.is_even { 0 } else { self.axes.dimensions }] {
            ordered &= axis.is_ordered(simd);
        }
        ordered
    }

    /// The least and the most spacing that the density gives at a few places in a part of it.
    pub(super) fn spacings(
        &self,
        query: &Query,
        (start, size): ([usize; 4], [usize; 4]),
    ) -> [f32; 2] {
        let steps = size.map(|side| side.div_ceil(if size[2] > 1 { 2 } else { 4 }));
        let coordinate = |axis: usize, index: usize| {
            self.axes.axes[axis].coordinate(start[axis] + index.min(size[axis] - 1))
        };
        let mut probes = pieces(each!(|axis| size[axis] + steps[axis] - 1), steps)
            .map(|(index, _)| each!(|axis| coordinate(axis, index[axis])));
        let spacings = query.spacings(&mut probes).into_iter();
        spacings.fold([f32::MAX, 0.0], |[least, most], one| [least.min(one), most.max(one)])
    }

    /// An origin, and the box from its first sample to its last as measured from there, unless that is vast.
    pub(super) fn bounds(&self) -> Option<([u32; 4], Bounds)> {
        let (axes, size) = (&self.axes.axes, self.axes.size());
        let origin: [u32; 4] = each!(|axis| axes[axis].corner[0]);
        let [first, last]: [[f32; 4]; 2] = [0, 1].map(|end| {
            each!(|axis| (axes[axis].coordinate(end * (size[axis] - 1))
                - f64::from(origin[axis] as i32)) as f32)
        });
        let (low, high) =
            (each!(|axis| first[axis].min(last[axis])), each!(|axis| first[axis].max(last[axis])));
        let is_modest = (0..self.axes.dimensions).all(|axis| high[axis] - low[axis] < 1e4);
        is_modest.then_some((origin, Bounds { low, high }))
    }

    /// Writes the vector of samples from `index` on, though it may overhang the block or have
    /// `unproven` lanes.
    #[inline(always)]
    pub(super) fn write_masked<S: Simd>(
        &mut self,
        index: [usize; 4],
        values: F32s<S>,
        unproven: Mask<S>,
    ) {
        // A name need not be a number, and arithmetic could change its bits.
        let values = if self.share == Share::WHOLE { values } else { values * self.share.weight };
        let values = unproven.select(splat(values.token(), 0.0f32), values);
        let count = lanes::<S>().min(self.axes.axes[0].len - index[0]);
        let (out, values) = (&mut self.out[offset(index, self.strides)..], values.as_slice());
        let (share, mut at) = (self.share, 0);
        // Pieces of constant sizes need no loop and no call.
        for size in [16, 8, 4, 2, 1] {
            if size <= lanes::<S>() && count & size != 0 {
                let (to, from) = (&mut out[at..][..size], &values[at..][..size]);
                for lane in 0..size {
                    to[lane] = share.add_weighted(from[lane], || to[lane]);
                }
                at += size;
            }
        }
        let unproven = unproven.to_bitmask() & ((1 << count) - 1);
        if unproven != 0 {
            self.leave(index, unproven);
        }
    }

    /// Leaves for later the samples along x from `index` on whose bits are set.
    #[inline(never)]
    fn leave(&mut self, index: [usize; 4], mut bits: u64) {
        while bits != 0 {
            let mut index = index.map(|n| n as u16);
            index[0] += bits.trailing_zeros() as u16;
            self.stragglers.push(index);
            bits &= bits - 1;
        }
    }

    /// Leaves a whole box of samples for later.
    #[cold]
    pub(super) fn give_up(&mut self, start: [usize; 4], size: [usize; 4]) {
        for (first, [len, ..]) in pieces(size, [32, 1, 1, 1]) {
            let index = each!(|axis| start[axis] + first[axis]);
            if !self.share.has_earlier {
                self.out[offset(index, self.strides)..][..len].fill(0.0);
            }
            self.leave(index, (1 << len) - 1);
        }
    }

    /// Loads the last batch of stragglers, unless there are none.
    pub(in crate::search) fn load_stragglers(&self, batch: &mut Positions) -> bool {
        let last = &self.stragglers[self.stragglers.len().saturating_sub(BATCH)..];
        if last.is_empty() {
            return false;
        }
        (batch.dimensions, batch.is_local) = (self.axes.dimensions, false);
        for axis in 0..batch.dimensions {
            batch.axes[axis]
                .pick(&self.axes.axes[axis], last.iter().map(|index| index[axis].into()));
        }
        true
    }

    /// Writes the results for the batch of stragglers that was loaded last, and forgets them.
    #[simd]
    pub(in crate::search) fn write_stragglers<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        query: &Query,
        hits: &Hits,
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
                    &query.lattice,
                    (load(simd, &hits.tags, at), indices.len()),
                    corner,
                )
            } else {
                let planes = if query.needs.borders > 0 { &hits.borders } else { &hits.points };
                let ranks: [F32s<S>; 4] = each!(|rank| load(simd, &planes[rank], at));
                self.conversion.apply([ranks])[0]
            };
            for (index, &value) in indices.iter().zip(values.as_slice()) {
                let out = &mut self.out[offset(index.map(usize::from), self.strides)];
                *out =
                    if self.share == Share::WHOLE { value } else { self.share.add(value, || *out) };
            }
        }
        self.stragglers.truncate(first);
    }
}

/// Stores a vector of an octave's values at the start of `out`, or adds their share to it.
#[inline(always)]
pub(super) fn store_share<S: Simd>(share: Share, values: F32s<S>, out: &mut [f32]) {
    store(
        share.add(
            values,
            #[inline(always)]
            || load(values.token(), out, 0),
        ),
        out,
        0,
    );
}
