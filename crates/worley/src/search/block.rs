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

/// How an octave's distances become its part of the output.
#[derive(Clone, Copy)]
pub(crate) struct Share {
    pub value: Plain,
    pub weight: f32,
    /// Whether earlier octaves are in the buffer already.
    pub add: bool,
}

impl Share {
    /// The share of a lone octave.
    #[inline(always)]
    pub fn whole(value: Plain) -> Self {
        Self { value, weight: 1.0, add: false }
    }

    #[inline(always)]
    pub(super) fn is_whole(self) -> bool {
        self.weight == 1.0 && !self.add
    }

    /// Writes a vector of samples from their `K` least squared distances.
    #[inline(always)]
    pub(super) fn write<S: Simd, V: SimdFloat<S, Element = f32>, const K: usize>(
        self,
        best: [V; K],
        out: &mut [f32],
    ) {
        let f1 = best[0].sqrt();
        let values =
            if K == 1 { f1 } else { self.value.combine(f1, best[K - 1].sqrt()) } * self.weight;
        let out = &mut out[..V::LEN];
        (if self.add { V::from_slice(f1.token(), out) + values } else { values }).store_slice(out);
    }
}

pub(crate) struct Block<'a> {
    /// The coordinates along each axis.
    pub lines: &'a Positions,
    /// The buffer, from the block's first sample on.
    pub out: &'a mut [f32],
    pub strides: [usize; 4],
    pub share: Share,
    /// Samples for which only a zero has been written so far.
    pub stragglers: &'a mut Vec<[u16; 4]>,
    /// If there is one, the buffer takes the names of the nearest points and no value.
    pub namer: Option<super::Namer<'a>>,
}

impl Block<'_> {
    /// Writes the vector of samples from `index` on, though it may overhang the block or have
    /// `unproven` lanes.
    #[inline(always)]
    pub(super) fn write_with_care<S: Simd, V: SimdFloat<S, Element = f32>, const K: usize>(
        &mut self,
        index: [usize; 4],
        best: [V; K],
        unproven: V::Mask,
    ) {
        let zero = V::splat(best[0].token(), 0.0);
        let mut values = zero;
        let best: [V; K] = each!(|rank| unproven.select(zero, best[rank]));
        Share { add: false, ..self.share }.write(best, values.as_mut_slice());
        self.put(index, values.as_slice(), unproven.to_bitmask());
    }

    /// Writes the `values` that lie within the block, and leaves for later those whose bit is set.
    #[inline(never)]
    pub(super) fn put(&mut self, index: [usize; 4], values: &[f32], mut unproven: u64) {
        let count = values.len().min(self.lines.axes[0].len - index[0]);
        for (out, value) in self.out[offset(index, self.strides)..][..count].iter_mut().zip(values)
        {
            *out = if self.share.add { *out + value } else { *value };
        }
        unproven &= (1 << count) - 1;
        while unproven != 0 {
            let x = index[0] + unproven.trailing_zeros() as usize;
            self.stragglers.push([x, index[1], index[2], index[3]].map(|n| n as u16));
            unproven &= unproven - 1;
        }
    }

    /// Loads the last batch of stragglers, unless there are none.
    pub(super) fn take_stragglers(&self, batch: &mut Positions) -> bool {
        let last = &self.stragglers[self.stragglers.len().saturating_sub(BATCH)..];
        if last.is_empty() {
            return false;
        }
        batch.dimensions = self.lines.dimensions;
        for axis in 0..batch.dimensions {
            batch.axes[axis]
                .pick(&self.lines.axes[axis], last.iter().map(|index| index[axis].into()));
        }
        true
    }

    /// Adds in the results for the last `count` stragglers, and forgets them.
    pub(super) fn resolve(&mut self, found: &Found, count: usize) {
        let last = self.stragglers.drain(self.stragglers.len() - count..);
        for (n, index) in last.enumerate() {
            let value =
                self.share.value.combine(found.ranks[0][n].sqrt(), found.ranks[1][n].sqrt());
            self.out[offset(index.map(usize::from), self.strides)] += value * self.share.weight;
        }
    }
}
