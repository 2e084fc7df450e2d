//! How far away a point or a border is, under each metric. No other file knows these formulas.
//!
//! Searches compare *ranks*: numbers that order as distances do, but need no square root. Ranks are
//! never negative, so their bits order as integers.

use std::f32::consts::PI;

use fearless_simd_macros::simd;
use worley_simd::{exp2, greatest, least, log2, prelude::*};

use super::metric::Metric;

/// A coordinate for a point that isn't there: too far to matter, but with a finite fourth power.
pub(crate) const ABSENT: f32 = 1000.0;

/// Every proof and every cull leaves this much room, in cells, for rounding.
pub(crate) const SLACK: f32 = 1e-3;

/// What a rank is, in terms of its distance.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RankKind {
    /// The distance itself.
    Distance,
    /// Its square: a point's rank under the Euclidean metric.
    Square,
    /// The square of twice the distance: a [border's rank](border_rank).
    Border,
    /// A [lifted](super::variety) square, among points with this greatest weight.
    Lifted(f32),
}

/// Where a power is zero, a weighted distance's square is the greatest weight over this.
const KNEE_DIVISOR: f32 = 8.0;

impl RankKind {
    /// The rank at a distance. For a lifted rank, that is the distance to the lifted point.
    #[inline(always)]
    pub fn rank_of<T>(self, distance: T) -> T
    where
        T: Copy + std::ops::Mul<Output = T> + std::ops::Add<Output = T>,
    {
        match self {
            Self::Distance => distance,
            Self::Square | Self::Lifted(_) => distance * distance,
            Self::Border => (distance + distance) * (distance + distance),
        }
    }

    #[inline(always)]
    pub fn distance_of<S: Simd, V: SimdFloat<S, Element = f32>>(self, rank: V) -> V {
        match self {
            Self::Distance => rank,
            Self::Square => rank.sqrt(),
            Self::Border => rank.sqrt() * 0.5,
            // Most of the plane has negative power, which has no root. So below a knee, a hyperbola
            // takes over smoothly, and falls towards zero.
            Self::Lifted(weight) => {
                let (power, knee) = (rank - weight, V::splat(rank.token(), weight / KNEE_DIVISOR));
                let above = greatest(power, V::splat(rank.token(), 0.0));
                (above + knee * knee / (knee - (power - above))).sqrt()
            }
        }
    }
}

impl Metric {
    /// What points are ranked by: the distance, squared if it is Euclidean.
    #[inline(always)]
    pub(crate) fn rank<S: Simd, const D: usize>(self, simd: S, offset: [F32s<S>; D]) -> F32s<S> {
        match self {
            Self::Euclidean => dot(offset, offset),
            Self::Manhattan => sum::<S, _, D>(each!(|axis| offset[axis].abs())),
            Self::Chebyshev => {
                let mut largest = offset[0].abs();
                for axis in 1..D {
                    largest = greatest(largest, offset[axis].abs());
                }
                largest
            }
            Self::Minkowski(p) => minkowski::<S, D>(simd, p, offset),
        }
    }

    /// The ranks of `N` offsets, with one branch on the metric for them all.
    #[inline(always)]
    pub(crate) fn ranks<S: Simd, const D: usize, const N: usize>(
        self,
        simd: S,
        offset: impl Fn(usize) -> [F32s<S>; D],
    ) -> [F32s<S>; N] {
        match self {
            Self::Euclidean => each!(|n| Self::Euclidean.rank(simd, offset(n))),
            Self::Manhattan => each!(|n| Self::Manhattan.rank(simd, offset(n))),
            Self::Chebyshev => each!(|n| Self::Chebyshev.rank(simd, offset(n))),
            Self::Minkowski(p) => each!(|n| minkowski::<S, D>(simd, p, offset(n))),
        }
    }

    /// Whether a rank is made of one [term](Self::term) for each axis.
    pub(crate) fn is_separable(self) -> bool {
        !matches!(self, Self::Minkowski(_))
    }

    /// This metric, with Chebyshev's in place of Minkowski's, so that the compiler can drop that
    /// case. No metric gives a smaller distance than Chebyshev's, so it serves as a lower bound.
    #[inline(always)]
    pub(crate) fn separable(self) -> Self {
        match self {
            Self::Euclidean => Self::Euclidean,
            Self::Manhattan => Self::Manhattan,
            _ => Self::Chebyshev,
        }
    }

    /// What an offset along one axis adds to a separable rank.
    #[inline(always)]
    pub(crate) fn term<S: Simd, V: SimdFloat<S>>(self, offset: V) -> V {
        if matches!(self, Self::Euclidean) { offset * offset } else { offset.abs() }
    }

    /// Puts terms together.
    #[inline(always)]
    pub(crate) fn join<S: Simd, V: SimdFloat<S>>(self, a: V, b: V) -> V {
        if matches!(self, Self::Chebyshev) { greatest(a, b) } else { a + b }
    }

    #[inline(always)]
    pub(crate) fn rank_kind(self) -> RankKind {
        if matches!(self, Self::Euclidean) { RankKind::Square } else { RankKind::Distance }
    }

    /// The rank of a point at `distance`.
    #[inline(always)]
    pub(crate) fn rank_of<T>(self, distance: T) -> T
    where
        T: Copy + std::ops::Mul<Output = T> + std::ops::Add<Output = T>,
    {
        self.rank_kind().rank_of(distance)
    }

    /// The distance of a point of `rank`.
    #[inline(always)]
    pub(crate) fn distance_of<S: Simd, V: SimdFloat<S, Element = f32>>(self, rank: V) -> V {
        self.rank_kind().distance_of(rank)
    }

    /// The slope of the distance to a point at `offset`, which is `distance` and has ranks of a `kind`.
    #[inline(always)]
    pub(crate) fn slope<S: Simd, const D: usize>(
        self,
        kind: RankKind,
        offset: [F32s<S>; D],
        distance: F32s<S>,
    ) -> [F32s<S>; D] {
        let simd = distance.token();
        let [zero, one] = each!(|n| splat(simd, n as f32));
        let inverse = one / greatest(distance, splat(simd, 1e-15f32));
        let signed = {
            #[inline(always)]
            |axis: usize, size: F32s<S>| {
                offset[axis].simd_eq(0.0).select(zero, size.copysign(-offset[axis]))
            }
        };
        match (self, kind) {
            (_, RankKind::Lifted(weight)) => {
                let flattening = least(distance * distance * (KNEE_DIVISOR / weight), one);
                each!(|axis| offset[axis] * -(flattening * flattening * inverse))
            }
            (Self::Euclidean, _) => each!(|axis| offset[axis] * -inverse),
            (Self::Manhattan, _) => each!(|axis| signed(axis, one)),
            (Self::Chebyshev, _) => {
                each!(|axis| signed(axis, offset[axis].abs().simd_eq(distance).select(one, zero)))
            }
            (Self::Minkowski(p), _) => {
                each!(|axis| signed(
                    axis,
                    power_of(simd, least(offset[axis].abs() * inverse, one), p - 1.0)
                ))
            }
        }
    }

    /// The volume within a distance of 1 of a position, or a little less.
    #[inline]
    pub(crate) fn unit_ball(self, dimensions: usize) -> f32 {
        let volumes = match self {
            Self::Manhattan | Self::Minkowski(..1.5) => [2.0, 4.0 / 3.0, 2.0 / 3.0],
            _ => [PI, 4.0 / 3.0 * PI, PI * PI / 2.0],
        };
        volumes[dimensions - 2]
    }
}

/// A call of its own, as it is long enough that copies would only slow the build.
#[simd]
#[inline(never)]
fn minkowski<S: Simd, const D: usize>(simd: S, p: f32, offset: [F32s<S>; D]) -> F32s<S> {
    // Sorting sets the largest aside: its term is exactly one.
    let mut sizes: [F32s<S>; D] = each!(|axis| offset[axis].abs());
    for axis in 1..D {
        let (a, b) = (sizes[0], sizes[axis]);
        (sizes[0], sizes[axis]) = (greatest(a, b), least(a, b));
    }
    // Dividing by the largest keeps every power within range, whatever `p` is.
    let largest = greatest(sizes[0], splat(simd, f32::MIN_POSITIVE));
    let mut total = splat(simd, 1.0f32);
    for &size in &sizes[1..] {
        // A tiny term changes nothing, and a subnormal one would be slow.
        let exponent = log2(simd, size / largest) * p;
        total += exp2(simd, worley_simd::max(exponent, splat(simd, -60.0f32)));
    }
    sizes[0] * exp2(simd, log2(simd, total) * (1.0 / p))
}

#[simd]
#[inline(never)]
fn power_of<S: Simd>(simd: S, base: F32s<S>, exponent: f32) -> F32s<S> {
    exp2(simd, log2(simd, base) * exponent)
}

/// The Euclidean rank of a point with a [lift](super::variety). That goes in before x and y, where a
/// grid adds it once for each layer. A lift of zero changes no bit.
#[inline(always)]
pub(crate) fn lifted_rank<S: Simd, V: SimdFloat<S>, const D: usize>(offset: [V; D], lift: V) -> V {
    let terms: [V; D] = each!(|axis| offset[axis] * offset[axis]);
    let layer = match D {
        2 => lift,
        3 => terms[D - 1] + lift,
        _ => terms[D - 1] + terms[D - 2] + lift,
    };
    layer + terms[0] + terms[1]
}

/// Adds the axes in the order w, z, x, y. With y last, a grid reuses the rest from row to row.
#[inline(always)]
pub(crate) fn sum<S: Simd, V: SimdFloat<S>, const D: usize>(terms: [V; D]) -> V {
    sum_without_y(terms) + terms[1]
}

/// All of [`sum`] but its last addition.
#[inline(always)]
pub(crate) fn sum_without_y<S: Simd, V: SimdFloat<S>, const D: usize>(terms: [V; D]) -> V {
    match D {
        2 => terms[0],
        3 => terms[D - 1] + terms[0],
        _ => terms[D - 1] + terms[D - 2] + terms[0],
    }
}

#[inline(always)]
pub(crate) fn dot<S: Simd, V: SimdFloat<S>, const D: usize>(a: [V; D], b: [V; D]) -> V {
    sum::<S, V, D>(each!(|axis| a[axis] * b[axis]))
}

/// The rank of the *bisector* of the nearest point and another: the plane halfway between them, in
/// which their border lies. It is NaN if they coincide.
///
/// `sums` is the sum of their offsets from the sample, and `across` the other minus the nearest.
/// `higher` is how much the other's lift exceeds the nearest's, which moves the plane towards it.
/// Unlike a difference of squared distances, this stays accurate when they are close together.
#[inline(always)]
pub(crate) fn border_rank<S: Simd, const D: usize>(
    sums: [F32s<S>; D],
    (across, higher): ([F32s<S>; D], F32s<S>),
    across_squared: F32s<S>,
) -> F32s<S> {
    let along = dot(sums, across) + higher;
    along * along / across_squared
}

/// [`border_rank`] for the offsets of two unweighted points. If they coincide, it orders after any other rank.
#[inline(always)]
pub(crate) fn border_rank_between<S: Simd, const D: usize>(
    nearest: [F32s<S>; D],
    other: [F32s<S>; D],
) -> F32s<S> {
    let across: [F32s<S>; D] = each!(|axis| other[axis] - nearest[axis]);
    // The compiler drops an addition of negative zero.
    let level = splat(across[0].token(), -0.0f32);
    // The NaN that a division gives has its sign bit set on some processors.
    border_rank::<S, D>(
        each!(|axis| other[axis] + nearest[axis]),
        (across, level),
        dot(across, across),
    )
    .abs()
}

/// Whether `√a + √b < limit`, found without a square root.
#[inline(always)]
pub(crate) fn roots_sum_below<S: Simd>(a: F32s<S>, b: F32s<S>, limit: F32s<S>) -> Mask<S> {
    let zero = splat(a.token(), 0.0f32);
    let limit = greatest(limit, zero);
    let room = greatest(limit * limit - a - b, zero);
    (a * b * 4.0).simd_lt(room * room)
}
