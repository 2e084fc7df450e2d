//! Answers any query from a list of candidate points, and proves the answer.

use fearless_simd_macros::simd;
use worley_simd::{least, prelude::*};

use super::found::Stragglers;
use super::{ABSENT, Found, Query, keep_least};
use crate::Metric;
use crate::metric::dot;

/// A point for each lane, in the same frame as that lane's sample.
#[derive(Clone, Copy)]
pub(super) struct Candidate<S: Simd, const D: usize> {
    pub place: [F32s<S>; D],
    pub tag: U32s<S>,
}

/// The points to choose from.
#[derive(Clone, Copy)]
pub(super) struct Choice<'a, S: Simd, const D: usize> {
    /// Those that may be among the nearest.
    pub near: &'a [Candidate<S, D>],
    /// Those whose bisector with the nearest may matter.
    pub bordering: &'a [Candidate<S, D>],
    /// Any other point that could matter is farther than this.
    pub horizon: F32s<S>,
}

/// Writes the results for vectors of `samples` from `start` on, and notes the unproven ones.
#[simd]
#[inline(never)]
pub(super) fn evaluate<S: Simd, const D: usize>(
    simd: S,
    query: &Query,
    choice: &Choice<S, D>,
    (samples, start): (&[[F32s<S>; D]], usize),
    found: &mut Found,
    stragglers: &mut Stragglers,
) {
    let (needs, metric) = (query.needs, query.metric);
    let (ranks, owner) = (needs.ranks(), needs.owner());
    for (index, &sample) in samples.iter().enumerate() {
        let at = start + index * lanes::<S>();
        let (best, nearest) = match (metric, ranks == 1 && !needs.smooth) {
            (Metric::Euclidean, true) => {
                rank::<S, D, 1>(simd, Metric::Euclidean, choice.near, sample, owner)
            }
            (Metric::Euclidean, false) => {
                rank::<S, D, 4>(simd, Metric::Euclidean, choice.near, sample, owner)
            }
            _ => rank::<S, D, 4>(simd, metric, choice.near, sample, owner),
        };
        let mut proven = best[ranks - 1].simd_lt(metric.rank_of(choice.horizon));
        let mut distances = best;
        for rank in 0..4 {
            if needs.has_distance(rank) || (rank == 0 && needs.borders > 0) {
                distances[rank] = metric.distance_of(best[rank]);
                store(distances[rank], &mut found.distances[rank], at);
            }
        }
        if needs.smooth {
            proven &= least(distances[3], distances[0] + query.smoothness).simd_lt(choice.horizon);
        }
        let offset: [F32s<S>; D] = each!(|axis| nearest.place[axis] - sample[axis]);
        if needs.offset {
            for axis in 0..D {
                store(offset[axis], &mut found.offset[axis], at);
            }
        }
        if needs.tag {
            store(nearest.tag, &mut found.tags, at);
        }
        if needs.borders > 0 {
            let edge = if needs.borders == 1 {
                borders::<S, D, 1>(simd, choice.bordering, sample, offset, found, at)
            } else {
                borders::<S, D, 4>(simd, choice.bordering, sample, offset, found, at)
            };
            // A point at distance r has its bisector at least (r − F1) / 2 away.
            proven &= (distances[0] + (edge + query.border_blend()) * 2.0).simd_lt(choice.horizon);
        }
        if proven.any_false() {
            stragglers.push(simd, !proven, at);
        }
    }
}

/// The `K` least ranks, and with `owner` the nearest point.
#[inline(always)]
fn rank<S: Simd, const D: usize, const K: usize>(
    simd: S,
    metric: Metric,
    candidates: &[Candidate<S, D>],
    sample: [F32s<S>; D],
    owner: bool,
) -> ([F32s<S>; 4], Candidate<S, D>) {
    let absent = splat(simd, ABSENT);
    let mut best = [absent * absent; K];
    let mut nearest = Candidate::<S, D> { place: [absent; D], tag: splat(simd, 0u32) };
    for candidate in candidates {
        let rank =
            metric.rank(simd, each!(|axis| candidate.place[axis] - sample[axis]) as [F32s<S>; D]);
        if owner {
            // Taking one from the rank of the later of two points breaks a tie in its favour.
            let later: I32s<S> = (nearest.tag - candidate.tag).cast_signed() >> 31;
            let wins =
                (rank.to_bits().cast_signed() + later).simd_lt(best[0].to_bits().cast_signed());
            nearest.tag = wins.select(candidate.tag, nearest.tag);
            nearest.place = each!(|axis| wins.select(candidate.place[axis], nearest.place[axis]));
        }
        keep_least(&mut best, rank);
    }
    (each!(|rank| best[rank.min(K - 1)]), nearest)
}

/// Writes the distances to the `K` nearest bisectors of the point at `nearest` from the sample,
/// and gives the least.
#[inline(always)]
fn borders<S: Simd, const D: usize, const K: usize>(
    simd: S,
    candidates: &[Candidate<S, D>],
    sample: [F32s<S>; D],
    nearest: [F32s<S>; D],
    found: &mut Found,
    at: usize,
) -> F32s<S> {
    let mut best = [splat(simd, ABSENT * ABSENT); K];
    for candidate in candidates {
        let other: [F32s<S>; D] = each!(|axis| candidate.place[axis] - sample[axis]);
        let (along, apart) = bisector::<S, D>(nearest, other);
        // The nearest point itself gives 0 / 0, and without its sign NaN orders last.
        keep_least(&mut best, (along * along / apart).abs());
    }
    for rank in 0..K {
        best[rank] = best[rank].sqrt() * 0.5;
        store(best[rank], &mut found.borders[rank], at);
    }
    best[0]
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
