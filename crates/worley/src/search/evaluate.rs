//! Answers any query from a list of candidate points, and proves the answer.
//!
//! It takes one candidate at a time through a few short loops over all the samples. The choice of
//! metric and values is then made once for many vectors, and needs no code for each combination.

use std::ops::Range;

use worley_simd::{greatest, least, prelude::*};

use super::found::Stragglers;
use super::{ABSENT, Found, Query};
use crate::Metric;
use crate::metric::dot;
use crate::positions::{Plane, vectors};
use crate::ranks::keep_least;

/// Candidate points for a range of samples.
pub(super) trait Source<S: Simd, const D: usize> {
    /// What names a candidate.
    type Point: Copy;

    /// Those that may be among the nearest, with their tags. They come in lattice order if the
    /// query cares which is nearest.
    fn near(&self) -> impl Iterator<Item = (Self::Point, u32)>;

    /// Those whose bisector with the nearest may matter.
    fn bordering(&self) -> impl Iterator<Item = Self::Point>;

    /// A point minus the vector of samples at `at`.
    fn offset(&self, point: Self::Point, at: usize) -> [F32s<S>; D];

    /// How far any other point that could matter is at least.
    fn horizon(&self, at: usize) -> F32s<S>;
}

/// Where results go.
pub(super) struct Answers<'a> {
    pub found: &'a mut Found,
    pub stragglers: &'a mut Stragglers,
    /// Working memory for one candidate's ranks.
    pub ranks: &'a mut Plane<f32>,
}

/// Writes the results for a range of samples, and marks the unproven ones.
#[inline(always)]
pub(super) fn evaluate<S: Simd, const D: usize>(
    simd: S,
    query: &Query,
    source: &impl Source<S, D>,
    range: Range<usize>,
    answers: &mut Answers,
) {
    let (needs, metric, Answers { found, stragglers, ranks }) =
        (query.needs, query.metric, answers);
    let all = || vectors::<S>(range.clone());
    let tracked = needs.tracked();
    for plane in found.ranks[..tracked].iter_mut().chain(&mut found.borders[..needs.borders]) {
        for at in all() {
            store(splat(simd, ABSENT * ABSENT), plane, at);
        }
    }

    for (point, tag) in source.near() {
        match metric {
            Metric::Euclidean => measure(simd, Metric::Euclidean, source, point, ranks, all()),
            Metric::Manhattan => measure(simd, Metric::Manhattan, source, point, ranks, all()),
            Metric::Chebyshev => measure(simd, Metric::Chebyshev, source, point, ranks, all()),
            Metric::Minkowski(p) => {
                measure(simd, Metric::Minkowski(p), source, point, ranks, all())
            }
        }
        if needs.offset || needs.borders > 0 {
            own::<S, D, true, _>(simd, source, (point, tag), ranks, found, all());
        } else if needs.tag {
            own::<S, D, false, _>(simd, source, (point, tag), ranks, found, all());
        }
        let rest = &mut found.ranks[usize::from(needs.owner())..tracked];
        keep(
            simd,
            rest,
            all(),
            #[inline(always)]
            |at| load(simd, ranks, at),
        );
    }

    if needs.borders > 0 {
        for point in source.bordering() {
            let (borders, nearest) = (&mut found.borders, &found.offset);
            if needs.borders == 1 {
                keep_in::<S, 1>(
                    simd,
                    borders,
                    all(),
                    #[inline(always)]
                    |at| border(simd, source, point, nearest, at),
                );
            } else {
                keep_in::<S, 4>(
                    simd,
                    borders,
                    all(),
                    #[inline(always)]
                    |at| border(simd, source, point, nearest, at),
                );
            }
        }
    }

    let last = &found.ranks[needs.ranks() - 1];
    for at in all() {
        let horizon = source.horizon(at);
        let mut proven = load(simd, last, at).simd_lt(metric.rank_of(horizon));
        if needs.smooth || needs.borders > 0 {
            let edge = if needs.borders > 0 {
                load(simd, &found.borders[0], at).sqrt() * 0.5
            } else {
                horizon
            };
            store(edge, &mut found.borders[0], at);
            proven &=
                covers::<S>(query, each!(|n| load(simd, &found.ranks[3 * n], at)), edge, horizon);
        }
        stragglers.mark(!proven, at);
    }
}

/// Whether everything that `smooth` and the borders draw on lies within the horizon, given the
/// first and fourth ranks and the distance to the edge.
#[inline(always)]
pub(super) fn covers<S: Simd>(
    query: &Query,
    [first, fourth]: [F32s<S>; 2],
    edge: F32s<S>,
    horizon: F32s<S>,
) -> Mask<S> {
    let (needs, metric, zero) = (query.needs, query.metric, splat(edge.token(), 0.0f32));
    let mut covered = Mask::<S>::splat(edge.token(), true);
    if needs.smooth {
        let blended = metric.rank_of(greatest(horizon - query.smoothness, zero));
        covered = first.simd_lt(blended) | fourth.simd_lt(metric.rank_of(horizon));
    }
    if needs.borders > 0 {
        // A point at distance r has its bisector at least (r − F1) / 2 away.
        let room = greatest(horizon - (edge + query.border_blend()) * 2.0, zero);
        covered &= first.simd_lt(room * room);
    }
    covered
}

/// Writes a point's rank at each sample.
#[inline(always)]
fn measure<S: Simd, const D: usize, T: Source<S, D>>(
    simd: S,
    metric: Metric,
    source: &T,
    point: T::Point,
    ranks: &mut Plane<f32>,
    all: impl Iterator<Item = usize>,
) {
    for at in all {
        store(metric.rank(simd, source.offset(point, at)), ranks, at);
    }
}

/// Makes a point the nearest where it is so far, and leaves the loser's rank in `ranks`. As points
/// come in lattice order, it wins ties.
#[inline(always)]
fn own<S: Simd, const D: usize, const OFFSET: bool, T: Source<S, D>>(
    simd: S,
    source: &T,
    (point, tag): (T::Point, u32),
    ranks: &mut Plane<f32>,
    found: &mut Found,
    all: impl Iterator<Item = usize>,
) {
    for at in all {
        // With every load before the first store, the compiler makes no masked stores of these
        // selects. On AMD's processors those take forty cycles.
        let (rank, best, tags) =
            (load(simd, ranks, at), load(simd, &found.ranks[0], at), load(simd, &found.tags, at));
        let (new, old): (_, [F32s<S>; D]) =
            (source.offset(point, at), each!(|axis| load(simd, &found.offset[axis], at)));
        let wins = rank.simd_le(best);
        store(least(rank, best), &mut found.ranks[0], at);
        store(greatest(rank, best), ranks, at);
        store(wins.select(splat(simd, tag), tags), &mut found.tags, at);
        for axis in 0..if OFFSET { D } else { 0 } {
            store(wins.select(new[axis], old[axis]), &mut found.offset[axis], at);
        }
    }
}

/// Adds a value for each sample to the least so far, which fill up to four planes.
#[inline(always)]
fn keep<S: Simd>(
    simd: S,
    planes: &mut [Plane<f32>],
    all: impl Iterator<Item = usize>,
    value: impl Fn(usize) -> F32s<S>,
) {
    match planes.len() {
        0 => {}
        1 => keep_in::<S, 1>(simd, planes, all, value),
        2 => keep_in::<S, 2>(simd, planes, all, value),
        3 => keep_in::<S, 3>(simd, planes, all, value),
        _ => keep_in::<S, 4>(simd, planes, all, value),
    }
}

#[inline(always)]
fn keep_in<S: Simd, const K: usize>(
    simd: S,
    planes: &mut [Plane<f32>],
    all: impl Iterator<Item = usize>,
    value: impl Fn(usize) -> F32s<S>,
) {
    let planes = &mut planes[..K];
    for at in all {
        let mut best: [F32s<S>; K] = each!(|rank| load(simd, &planes[rank], at));
        keep_least(&mut best, value(at));
        for rank in 0..K {
            store(best[rank], &mut planes[rank], at);
        }
    }
}

#[inline(always)]
fn border<S: Simd, const D: usize, T: Source<S, D>>(
    simd: S,
    source: &T,
    point: T::Point,
    nearest: &[Plane<f32>; 4],
    at: usize,
) -> F32s<S> {
    border_square::<S, D>(each!(|axis| load(simd, &nearest[axis], at)), source.offset(point, at))
}

/// The square of twice the distance from a sample to the bisector of two offsets from it. If they
/// coincide it is NaN, which orders last.
#[inline(always)]
pub(super) fn border_square<S: Simd, const D: usize>(a: [F32s<S>; D], b: [F32s<S>; D]) -> F32s<S> {
    let (along, apart) = bisector::<S, D>(a, b);
    square_from::<S>(along, apart).abs()
}

/// [`border_square`], from the results of [`bisector`].
#[inline(always)]
pub(super) fn square_from<S: Simd>(along: F32s<S>, apart: F32s<S>) -> F32s<S> {
    along * along / apart
}

/// For two offsets from a sample, `(along, apart)` such that their bisector is
/// `along / (2 √apart)` beyond the sample. Unlike a difference of squares, this stays accurate
/// when the points are close together.
#[inline(always)]
pub(super) fn bisector<S: Simd, const D: usize>(
    a: [F32s<S>; D],
    b: [F32s<S>; D],
) -> (F32s<S>, F32s<S>) {
    let across: [F32s<S>; D] = each!(|axis| b[axis] - a[axis]);
    (dot(each!(|axis| b[axis] + a[axis]), across), dot(across, across))
}
