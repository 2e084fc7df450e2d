//! The least few ranks, and the values that are made of them.

use worley_simd::{greatest, least, prelude::*};

use crate::{Metric, Value};

/// Adds a value to the `K` least so far, which are in order.
#[inline(always)]
pub(crate) fn keep_least<S: Simd, V: SimdFloat<S>, const K: usize>(best: &mut [V; K], value: V) {
    for rank in (1..K).rev() {
        best[rank] = least(best[rank], greatest(best[rank - 1], value));
    }
    best[0] = least(best[0], value);
}

/// The `K` least of all lanes, in the first lane, given each lane's `K` least in order.
#[inline(always)]
pub(crate) fn merge_lanes<S: Simd, const K: usize>(mut best: [F32s<S>; K]) -> [F32s<S>; K] {
    merge::<S, K, 8>(&mut best);
    merge::<S, K, 4>(&mut best);
    merge::<S, K, 2>(&mut best);
    merge::<S, K, 1>(&mut best);
    best
}

/// Adds to each lane's least those of the lane `APART` further on.
#[inline(always)]
fn merge<S: Simd, const K: usize, const APART: usize>(best: &mut [F32s<S>; K]) {
    if APART >= lanes::<S>() {
        return;
    }
    let others: [F32s<S>; K] = each!(|rank| match APART {
        1 => best[rank].slide_within_blocks::<1>(best[rank]),
        2 => best[rank].slide_within_blocks::<2>(best[rank]),
        _ => best[rank].rotate_elements_left::<APART>(),
    });
    // Rank `n` of the union has `m` of one side's before it, and `n - m` of the other's.
    let own = *best;
    *best = each!(|n| {
        let mut merged = least(own[n], others[n]);
        for m in 0..n {
            merged = least(merged, greatest(own[m], others[n - 1 - m]));
        }
        merged
    });
}

impl Value {
    /// How many of the least ranks this value is made of, unless it needs more than ranks.
    #[inline(always)]
    pub(crate) fn ranks(self) -> Option<usize> {
        match self {
            Self::F1 => Some(1),
            Self::F2 | Self::F2MinusF1 | Self::F1TimesF2 => Some(2),
            Self::F3 => Some(3),
            Self::F4 | Self::Smooth => Some(4),
            Self::Edge | Self::Round | Self::Random(_) | Self::Offset(_) => None,
        }
    }
}

/// How a value that [has ranks](Value::ranks) is made of them.
#[derive(Clone, Copy)]
pub(crate) struct Formula {
    pub value: Value,
    pub metric: Metric,
    pub smoothness: f32,
}

impl Formula {
    /// For a value of at most two Euclidean ranks.
    #[inline(always)]
    pub fn plain(value: Value) -> Self {
        Self { value, metric: Metric::Euclidean, smoothness: 0.0 }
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
            Value::F2MinusF1 if K > 1 => each!(|n| distance!(n, 1) - distance!(n, 0)),
            Value::F1TimesF2 if K > 1 => each!(|n| distance!(n, 0) * distance!(n, 1)),
            Value::F2 if K > 1 => each!(|n| distance!(n, 1)),
            Value::F3 if K > 2 => each!(|n| distance!(n, 2)),
            Value::F4 if K > 3 => each!(|n| distance!(n, 3)),
            Value::Smooth if K > 3 => {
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
