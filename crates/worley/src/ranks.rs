//! The least few ranks, and the values that are made of them.

use fearless_simd::f32x4;
use worley_simd::{greatest, least, prelude::*};

use crate::{Metric, Value};

/// The least ranks before any is known. Their bits are the greatest integer, so the compiler drops
/// the comparisons with them. As floats they are NaN, which is less than no horizon.
#[inline(always)]
pub(crate) fn no_ranks<S: Simd, const K: usize>(simd: S) -> [F32s<S>; K] {
    [F32s::<S>::from_bits(splat(simd, i32::MAX as u32)); K]
}

/// Adds a value to the `K` least so far, which are in order.
#[inline(always)]
pub(crate) fn keep_least<S: Simd, V: SimdFloat<S>, const K: usize>(best: &mut [V; K], value: V) {
    for rank in (1..K).rev() {
        best[rank] = least(best[rank], greatest(best[rank - 1], value));
    }
    best[0] = least(best[0], value);
}

/// The `K` least of all lanes, given each lane's `K` least in order.
#[inline(always)]
pub(crate) fn merge_lanes<S: Simd, const K: usize>(ranks: [F32s<S>; K]) -> [f32; K] {
    // Taking out a block of four lanes is quicker than shuffling between blocks.
    let mut best: [f32x4<S>; K] = each!(|rank| block::<S>(ranks[rank], 0));
    for index in 1..lanes::<S>() / 4 {
        merge(&mut best, each!(|rank| block::<S>(ranks[rank], index)));
    }
    let others = each!(|rank| best[rank].slide_within_blocks::<2>(best[rank]));
    merge(&mut best, others);
    let others = each!(|rank| best[rank].slide_within_blocks::<1>(best[rank]));
    merge(&mut best, others);
    each!(|rank| best[rank][0])
}

#[inline(always)]
fn block<S: Simd>(vector: F32s<S>, index: usize) -> f32x4<S> {
    f32x4::from_slice(vector.token(), &vector.as_slice()[4 * index..][..4])
}

/// Keeps the `K` least of two sorted lists, for a `K` of 1, 2 or 4.
#[inline(always)]
pub(crate) fn merge<S: Simd, V: SimdFloat<S>, const K: usize>(best: &mut [V; K], others: [V; K]) {
    if K == 2 {
        let second = least(least(best[K - 1], others[K - 1]), greatest(best[0], others[0]));
        (best[0], best[K - 1]) = (least(best[0], others[0]), second);
        return;
    }
    // Against the other side's in reverse, these are the least of both, rising and then falling.
    *best = each!(|rank| least(best[rank], others[K - 1 - rank]));
    exchange(best, [(0, 2), (1, 3), (0, 1), (2, 3)]);
}

#[inline(always)]
pub(crate) fn sort_four<S: Simd, V: SimdFloat<S>, const K: usize>(ranks: &mut [V; K]) {
    exchange(ranks, [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)]);
}

/// Puts each of these pairs in order, if there are four ranks.
#[inline(always)]
fn exchange<S: Simd, V: SimdFloat<S>, const K: usize, const N: usize>(
    ranks: &mut [V; K],
    pairs: [(usize, usize); N],
) {
    for step in 0..if K == 4 { N } else { 0 } {
        let (a, b) = pairs[step];
        (ranks[a], ranks[b]) = (least(ranks[a], ranks[b]), greatest(ranks[a], ranks[b]));
    }
}

/// The values that need nothing but the least ranks. Unlike a [`Value`], one fits in a register.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ranked {
    F1,
    F2,
    Difference,
    Product,
    F3,
    F4,
    Smooth,
}

impl Ranked {
    #[inline(always)]
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::F1 => Some(Self::F1),
            Value::F2 => Some(Self::F2),
            Value::F3 => Some(Self::F3),
            Value::F4 => Some(Self::F4),
            Value::F2MinusF1 => Some(Self::Difference),
            Value::F1TimesF2 => Some(Self::Product),
            Value::Smooth => Some(Self::Smooth),
            Value::Edge | Value::Round | Value::Random(_) | Value::Offset(_) => None,
        }
    }

    pub fn value(self) -> Value {
        match self {
            Self::F1 => Value::F1,
            Self::F2 => Value::F2,
            Self::F3 => Value::F3,
            Self::F4 => Value::F4,
            Self::Difference => Value::F2MinusF1,
            Self::Product => Value::F1TimesF2,
            Self::Smooth => Value::Smooth,
        }
    }

    /// How many ranks it is made of.
    #[inline(always)]
    pub fn ranks(self) -> usize {
        match self {
            Self::F1 => 1,
            Self::F2 | Self::Difference | Self::Product => 2,
            Self::F3 => 3,
            Self::F4 | Self::Smooth => 4,
        }
    }
}

/// How a value is made of ranks.
#[derive(Clone, Copy)]
pub(crate) struct Formula {
    pub value: Ranked,
    pub metric: Metric,
    pub smoothness: f32,
}

impl Formula {
    /// For a value of at most two Euclidean ranks.
    #[inline(always)]
    pub fn plain(value: Ranked) -> Self {
        Self { value, metric: Metric::Euclidean, smoothness: 0.0 }
    }

    /// The value at one sample.
    #[inline(always)]
    pub fn apply_once<S: Simd, const K: usize>(self, simd: S, best: [f32; K]) -> f32 {
        let best: [f32x4<S>; K] = each!(|rank| f32x4::splat(simd, best[rank]));
        self.apply([best])[0][0]
    }

    /// The value at `N` vectors of samples, from their `K` least ranks, which must be enough.
    #[inline(always)]
    pub fn apply<S: Simd, V: SimdFloat<S, Element = f32>, const K: usize, const N: usize>(
        self,
        best: [[V; K]; N],
    ) -> [V; N] {
        macro_rules! distance {
            ($n:expr, $rank:expr) => {
                self.metric.distance_of(best[$n][$rank % K])
            };
        }
        match self.value {
            Ranked::Difference if K > 1 => each!(|n| distance!(n, 1) - distance!(n, 0)),
            Ranked::Product if K > 1 => each!(|n| distance!(n, 0) * distance!(n, 1)),
            Ranked::F2 if K > 1 => each!(|n| distance!(n, 1)),
            Ranked::F3 if K > 2 => each!(|n| distance!(n, 2)),
            Ranked::F4 if K > 3 => each!(|n| distance!(n, 3)),
            Ranked::Smooth if K > 3 => {
                each!(|n| blend(each!(|rank| distance!(n, rank)), self.smoothness))
            }
            _ => each!(|n| distance!(n, 0)),
        }
    }
}

/// A smooth minimum of four sorted values, to which those more than `width` above the first add
/// exactly nothing.
///
/// It is the least of `Σ wᵢ·vᵢ + width·(Σ wᵢ² − 1) / 2` over weights that sum to one. The best
/// weights fill up to a common level, like water over steps.
#[inline(always)]
pub(crate) fn blend<S: Simd, V: SimdFloat<S, Element = f32>>(sorted: [V; 4], width: f32) -> V {
    if width < 1e-20 {
        return sorted[0];
    }
    let [zero, one] = each!(|n| V::splat(sorted[0].token(), n as f32));
    let steps: [V; 3] = each!(|n| least((sorted[n + 1] - sorted[0]) * (1.0 / width), one));
    let (mut total, mut level) = (one, one);
    for n in 0..3 {
        total += steps[n];
        level = least(level, total * (1.0 / (n + 2) as f32));
    }
    let mut squares = level * level;
    for step in steps {
        let weight = greatest(level - step, zero);
        squares += weight * weight;
    }
    greatest(sorted[0] + (level - 0.5 - squares * 0.5) * width, zero)
}
