//! A block of a grid, whose plain value goes straight to the caller's buffer.

use worley_simd::prelude::*;

use super::Found;
use crate::Value;
use crate::index::offset;
use crate::positions::{BATCH, Positions};

/// The values that need only the two least Euclidean distances.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Plain {
    F1,
    F2,
    Difference,
    Product,
}

impl Plain {
    #[inline(always)]
    pub fn of(value: Value) -> Option<Self> {
        match value {
            Value::F1 => Some(Self::F1),
            Value::F2 => Some(Self::F2),
            Value::F2MinusF1 => Some(Self::Difference),
            Value::F1TimesF2 => Some(Self::Product),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn combine<T: std::ops::Sub<Output = T> + std::ops::Mul<Output = T>>(
        self,
        f1: T,
        f2: T,
    ) -> T {
        match self {
            Self::F1 => f1,
            Self::F2 => f2,
            Self::Difference => f2 - f1,
            Self::Product => f1 * f2,
        }
    }
}

pub(crate) struct Block<'a> {
    /// The coordinates along each axis.
    pub lines: &'a Positions,
    /// The buffer, from the block's first sample on.
    pub out: &'a mut [f32],
    pub strides: [usize; 4],
    pub value: Plain,
    /// This octave's share of the value.
    pub weight: f32,
    /// Whether earlier octaves are in the buffer already.
    pub add: bool,
    /// Samples for which only a zero has been written so far.
    pub stragglers: &'a mut Vec<[u16; 4]>,
}

impl Block<'_> {
    /// The value, from the `K` least squared distances.
    #[inline(always)]
    pub(super) fn finish<S: Simd, V: SimdFloat<S>, const K: usize>(
        value: Plain,
        best: [V; K],
    ) -> V {
        if K == 1 { best[0].sqrt() } else { value.combine(best[0].sqrt(), best[K - 1].sqrt()) }
    }

    /// Writes the first `count` lanes of `values` at `at`.
    #[inline(always)]
    pub(super) fn write<S: Simd, V: SimdFloat<S, Element = f32>>(
        &mut self,
        simd: S,
        values: V,
        at: usize,
        count: usize,
    ) {
        let values = values * self.weight;
        if count >= V::LEN {
            let out = &mut self.out[at..][..V::LEN];
            (if self.add { V::from_slice(simd, out) + values } else { values }).store_slice(out);
        } else {
            write_some(&mut self.out[at..][..count], values.to_array().as_ref(), self.add);
        }
    }

    /// Leaves for later the samples from `index` on along x whose bits are set in `lanes`.
    #[cold]
    pub(super) fn postpone(&mut self, index: [usize; 4], mut lanes: u64) {
        while lanes != 0 {
            let x = index[0] + lanes.trailing_zeros() as usize;
            if x < self.lines.axes[0].len {
                self.stragglers.push([x, index[1], index[2], index[3]].map(|n| n as u16));
            }
            lanes &= lanes - 1;
        }
    }

    /// Loads the last batch of stragglers, unless there are none.
    pub(super) fn take_stragglers(&self, batch: &mut Positions) -> bool {
        let last = &self.stragglers[self.stragglers.len().saturating_sub(BATCH)..];
        if last.is_empty() {
            return false;
        }
        batch.dimensions = self.lines.dimensions;
        for (axis, (to, from)) in
            batch.axes.iter_mut().zip(&self.lines.axes).enumerate().take(self.lines.dimensions)
        {
            to.pick(from, last.iter().map(|index| index[axis].into()));
        }
        true
    }

    /// Adds in the results for the last `count` stragglers, and forgets them.
    pub(super) fn resolve(&mut self, found: &Found, count: usize) {
        let last = self.stragglers.drain(self.stragglers.len() - count..);
        for (n, index) in last.enumerate() {
            let value = self.value.combine(found.distances[0][n], found.distances[1][n]);
            self.out[offset(index.map(usize::from), self.strides)] += value * self.weight;
        }
    }
}

#[inline(never)]
fn write_some(out: &mut [f32], values: &[f32], add: bool) {
    for (out, value) in out.iter_mut().zip(values) {
        *out = if add { *out + value } else { *value };
    }
}
