//! Answers any query from a list of candidate points, and proves the answer.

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
    if metric == Metric::Euclidean && needs.tracked() == 1 && needs.owner() {
        find_owners(simd, source, found, all());
    } else {
        find_ranks(simd, query, source, range.clone(), (found, ranks));
    }
    match needs.borders {
        0 => {}
        1 => find_borders::<S, D, 1>(simd, source, found, all()),
        _ => find_borders::<S, D, 4>(simd, source, found, all()),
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

/// Writes the nearest point under the Euclidean metric, with each vector's best kept in registers.
#[inline(always)]
fn find_owners<S: Simd, const D: usize>(
    simd: S,
    source: &impl Source<S, D>,
    found: &mut Found,
    all: impl Iterator<Item = usize>,
) {
    for at in all {
        let (mut best, mut tags) = (splat(simd, ABSENT * ABSENT), splat(simd, 0u32));
        let mut nearest = [best; D];
        for (point, tag) in source.near() {
            let offset = source.offset(point, at);
            let rank = dot(offset, offset);
            // Points come in lattice order, so the later one wins a tie.
            let loses = rank.to_bits().cast_signed().simd_gt(best.to_bits().cast_signed());
            (best, tags) = (least(best, rank), loses.select(tags, splat(simd, tag)));
            nearest = each!(|axis| loses.select(nearest[axis], offset[axis]));
        }
        store(best, &mut found.ranks[0], at);
        store(tags, &mut found.tags, at);
        for axis in 0..D {
            store(nearest[axis], &mut found.offset[axis], at);
        }
    }
}

/// Writes the `K` nearest bisectors with each sample's nearest point.
#[inline(always)]
fn find_borders<S: Simd, const D: usize, const K: usize>(
    simd: S,
    source: &impl Source<S, D>,
    found: &mut Found,
    all: impl Iterator<Item = usize>,
) {
    for at in all {
        let nearest = each!(|axis| load(simd, &found.offset[axis], at));
        let mut best = [splat(simd, ABSENT * ABSENT); K];
        for point in source.bordering() {
            keep_least(&mut best, border_square::<S, D>(nearest, source.offset(point, at)));
        }
        for rank in 0..K {
            store(best[rank], &mut found.borders[rank], at);
        }
    }
}

/// Writes any query's ranks and nearest point. It takes one candidate at a time through a few short
/// loops, so that the choice of metric and values needs no code for each combination.
#[inline(always)]
fn find_ranks<S: Simd, const D: usize>(
    simd: S,
    query: &Query,
    source: &impl Source<S, D>,
    range: Range<usize>,
    (found, ranks): (&mut Found, &mut Plane<f32>),
) {
    let (needs, metric, all) = (query.needs, query.metric, || vectors::<S>(range.clone()));
    let tracked = needs.tracked();
    for plane in &mut found.ranks[..tracked] {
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
        match rest.len() {
            0 => {}
            1 => keep::<S, 1>(simd, rest, ranks, all()),
            2 => keep::<S, 2>(simd, rest, ranks, all()),
            3 => keep::<S, 3>(simd, rest, ranks, all()),
            _ => keep::<S, 4>(simd, rest, ranks, all()),
        }
    }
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

/// Adds a rank for each sample to the `K` least so far.
#[inline(always)]
fn keep<S: Simd, const K: usize>(
    simd: S,
    planes: &mut [Plane<f32>],
    ranks: &Plane<f32>,
    all: impl Iterator<Item = usize>,
) {
    let planes = &mut planes[..K];
    for at in all {
        let mut best: [F32s<S>; K] = each!(|rank| load(simd, &planes[rank], at));
        keep_least(&mut best, load(simd, ranks, at));
        for rank in 0..K {
            store(best[rank], &mut planes[rank], at);
        }
    }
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
