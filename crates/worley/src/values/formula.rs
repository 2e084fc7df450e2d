//! How a value is made of the least few ranks.

use fearless_simd::f32x4;
use worley_simd::{greatest, least, prelude::*};

use crate::pattern::geometry::{ABSENT, RankKind, SLACK};

/// A function of up to four distances, which are in order.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Formula {
    First,
    Second,
    Difference,
    Product,
    Third,
    Fourth,
    /// A smooth minimum.
    Blend,
}

impl Formula {
    /// How many of the distances it reads.
    #[inline(always)]
    pub fn terms(self) -> usize {
        match self {
            Self::First => 1,
            Self::Second | Self::Difference | Self::Product => 2,
            Self::Third => 3,
            Self::Fourth | Self::Blend => 4,
        }
    }

    /// Its conversion for points under the Euclidean metric. It must not be a blend.
    #[inline(always)]
    pub fn of_squares(self) -> Conversion {
        Conversion { formula: self, ranks: RankKind::Square, smoothness: 0.0 }
    }
}

/// All that it takes to turn ranks into a value.
#[derive(Clone, Copy)]
pub(crate) struct Conversion {
    pub formula: Formula,
    pub ranks: RankKind,
    pub smoothness: f32,
}

impl Conversion {
    /// The value at `N` vectors of samples, from their `K` least ranks, which must be enough.
    #[inline(always)]
    pub fn apply<S: Simd, V: SimdFloat<S, Element = f32>, const K: usize, const N: usize>(
        self,
        ranks: [[V; K]; N],
    ) -> [V; N] {
        macro_rules! distance {
            ($n:expr, $rank:expr) => {
                self.ranks.distance_of(ranks[$n][$rank % K])
            };
        }
        match self.formula {
            Formula::Difference if const { K > 1 } => each!(|n| distance!(n, 1) - distance!(n, 0)),
            Formula::Product if const { K > 1 } => each!(|n| distance!(n, 0) * distance!(n, 1)),
            Formula::Second if const { K > 1 } => each!(|n| distance!(n, 1)),
            Formula::Third if const { K > 2 } => each!(|n| distance!(n, 2)),
            Formula::Fourth if const { K > 3 } => each!(|n| distance!(n, 3)),
            Formula::Blend if const { K > 3 } && self.smoothness >= 1e-20 => {
                // Distances that are too far to add anything need no square root.
                let first: [V; N] = each!(|n| distance!(n, 0));
                let margin = match self.ranks {
                    // A weighted distance doesn't tell a rank so simply.
                    RankKind::Lifted(_) => ABSENT,
                    _ => self.smoothness + SLACK,
                };
                let too_far: [V; N] = each!(|n| self.ranks.rank_of(first[n] + margin));
                let are_too_far = {
                    #[inline(always)]
                    |rank: usize| {
                        let mut all = ranks[0][rank % K].simd_gt(too_far[0]);
                        for n in 1..N {
                            all &= ranks[n][rank % K].simd_gt(too_far[n]);
                        }
                        all.all_true()
                    }
                };
                let one = V::splat(first[0].token(), 1.0);
                let steps = {
                    #[inline(always)]
                    |rank: usize| -> [V; N] {
                        each!(|n| least(
                            (distance!(n, rank) - first[n]) * (1.0 / self.smoothness),
                            one
                        ))
                    }
                };
                if are_too_far(1) {
                    return first;
                }
                let second = steps(1);
                let [third, fourth] =
                    if are_too_far(2) { [[one; N]; 2] } else { [steps(2), steps(3)] };
                blend(first, [second, third, fourth], self.smoothness)
            }
            _ => each!(|n| distance!(n, 0)),
        }
    }

    /// How fast the value changes with each of its distances.
    #[inline(always)]
    pub fn rates<S: Simd, V: SimdFloat<S, Element = f32>>(self, distances: [V; 4]) -> [V; 4] {
        let [zero, one] = each!(|n| V::splat(distances[0].token(), n as f32));
        match self.formula {
            Formula::Difference => [-one, one, zero, zero],
            Formula::Product => [distances[1], distances[0], zero, zero],
            Formula::Blend if self.smoothness >= 1e-20 => {
                let steps: [[V; 1]; 3] = each!(|n| {
                    [least((distances[n + 1] - distances[0]) * (1.0 / self.smoothness), one)]
                });
                let [level] = level(steps);
                let is_flat = blend([distances[0]], steps, self.smoothness)[0].simd_le(0.0);
                each!(|n| {
                    let weight =
                        if n == 0 { level } else { greatest(level - steps[n - 1][0], zero) };
                    is_flat.select(zero, weight)
                })
            }
            Formula::Blend => [one, zero, zero, zero],
            formula => each!(|n| if n + 1 == formula.terms() { one } else { zero }),
        }
    }

    /// The value at one sample.
    #[inline(always)]
    pub fn apply_once<S: Simd, const K: usize>(self, simd: S, ranks: [f32; K]) -> f32 {
        let ranks: [f32x4<S>; K] = each!(|rank| f32x4::splat(simd, ranks[rank]));
        self.apply([ranks])[0][0]
    }
}

/// A smooth minimum of four sorted values, for `N` vectors. It takes the first, and the others'
/// `steps` above that in units of `width`, up to one. A step of one adds exactly nothing.
///
/// It is the least of `Σ wᵢ·vᵢ + width·(Σ wᵢ² − 1) / 2` over weights that sum to one. The best
/// weights fill up to a common level, like water over steps.
#[inline(always)]
fn blend<S: Simd, V: SimdFloat<S, Element = f32>, const N: usize>(
    first: [V; N],
    steps: [[V; N]; 3],
    width: f32,
) -> [V; N] {
    let (zero, level) = (V::splat(first[0].token(), 0.0), level(steps));
    let mut squares: [V; N] = each!(|n| level[n] * level[n]);
    for steps in steps {
        let weights: [V; N] = each!(|n| greatest(level[n] - steps[n], zero));
        squares = each!(|n| squares[n] + weights[n] * weights[n]);
    }
    each!(|n| greatest(first[n] + (level[n] - 0.5 - squares[n] * 0.5) * width, zero))
}

/// The level to which the weights of a [`blend`] fill. It is the first value's weight.
#[inline(always)]
fn level<S: Simd, V: SimdFloat<S, Element = f32>, const N: usize>(steps: [[V; N]; 3]) -> [V; N] {
    let one = V::splat(steps[0][0].token(), 1.0);
    let (mut total, mut level) = ([one; N], [one; N]);
    for (count, steps) in (2..).zip(steps) {
        total = each!(|n| total[n] + steps[n]);
        level = each!(|n| least(level[n], total[n] * (1.0 / count as f32)));
    }
    level
}
