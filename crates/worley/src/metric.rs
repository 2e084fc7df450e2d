use std::{fmt, str::FromStr};

use fearless_simd_macros::simd;
use worley_simd::{exp2, greatest, least, log2, prelude::*};

use crate::Error;

/// How distance is measured.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Metric {
    /// Along a straight line: round contours and straight borders.
    #[default]
    Euclidean,
    /// The sum over the axes: diamond contours.
    Manhattan,
    /// The largest of the axes: square contours.
    Chebyshev,
    /// `(Σ |d|^p)^(1/p)` for `p ≥ 1`: Manhattan at 1, Euclidean at 2, and towards Chebyshev above.
    Minkowski(f32),
}

impl Metric {
    /// The names that `parse` takes, where `P` stands for a number.
    pub const NAMES: &[&str] = &["euclidean", "manhattan", "chebyshev", "minkowski:P"];

    /// The plainest name for this metric.
    pub(crate) fn validated(self) -> Result<Self, Error> {
        match self {
            Self::Minkowski(1.0) => Ok(Self::Manhattan),
            Self::Minkowski(2.0) => Ok(Self::Euclidean),
            Self::Minkowski(p) if !(p >= 1.0 && p.is_finite()) => Err(Self::bad_exponent(p)),
            metric => Ok(metric),
        }
    }

    fn bad_exponent(p: impl fmt::Debug) -> Error {
        Error::option("metric", format!("minkowski:P needs a finite P of 1 or more, not {p:?}"))
    }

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

    /// Whether a rank is made of one [term](Self::term) for each axis.
    pub(crate) fn is_separable(self) -> bool {
        !matches!(self, Self::Minkowski(_))
    }

    /// This metric if it is separable, in a form from which the compiler knows that. No metric is
    /// nearer than the one that takes Minkowski's place.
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

    /// The rank of a point at `distance`.
    #[inline(always)]
    pub(crate) fn rank_of<T: Copy + std::ops::Mul<Output = T>>(self, distance: T) -> T {
        if matches!(self, Self::Euclidean) { distance * distance } else { distance }
    }

    /// The distance of a point of `rank`.
    #[inline(always)]
    pub(crate) fn distance_of<S: Simd, V: SimdFloat<S>>(self, rank: V) -> V {
        if matches!(self, Self::Euclidean) { rank.sqrt() } else { rank }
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

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Euclidean => f.pad("euclidean"),
            Self::Manhattan => f.pad("manhattan"),
            Self::Chebyshev => f.pad("chebyshev"),
            Self::Minkowski(p) => f.pad(&format!("minkowski:{p}")),
        }
    }
}

impl FromStr for Metric {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match (text, text.strip_prefix("minkowski:")) {
            ("euclidean", _) => Ok(Self::Euclidean),
            ("manhattan", _) => Ok(Self::Manhattan),
            ("chebyshev", _) => Ok(Self::Chebyshev),
            (_, Some(p)) => {
                let metric = Self::Minkowski(p.trim().parse().map_err(|_| Self::bad_exponent(p))?);
                metric.validated().and(Ok(metric))
            }
            _ => Err(Error::not_one_of("metric", Self::NAMES, text)),
        }
    }
}
