//! What a search keeps of the points that it sees: their ranks, the nearest one, and its borders.
//!
//! Results stay in registers until the last point. The general strategies differ only in where
//! their points come from.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::{align_stack, is_tuned, prelude::*};

use super::hits::Hits;
use super::ranks::{keep_least, no_ranks};
use crate::pattern::Metric;
use crate::pattern::geometry::{ABSENT, border_rank_between};
use crate::samples::packs;
use crate::values::Needs;

/// The points that a range of samples may be nearest to.
pub(super) trait Source<S: Simd, const D: usize>: Copy {
    type Point: Copy;

    /// Each point and its tag. They come in lattice order if it matters which is the nearest.
    fn points(self) -> impl Iterator<Item = (Self::Point, u32)>;

    /// A point minus the vector of samples from `at` on.
    fn offset(self, point: Self::Point, at: usize) -> [F32s<S>; D];
}

/// Writes the nearest points' ranks, and the nearest one's tag and offset, as far as they are needed.
#[inline(always)]
pub(super) fn nearest_points<S: Simd, const D: usize, P: Source<S, D>>(
    simd: S,
    (metric, needs): (Metric, Needs),
    source: P,
    range: Range<usize>,
    hits: &mut Hits,
) {
    // The commonest have loops of their own. Those for any metric have a call in them, around
    // which every register is saved.
    let keep = match (needs.points_to_keep(), needs.tag, needs.offset, metric == Metric::Euclidean)
    {
        (1, false, false, true) if const { is_tuned::<S>() } => keep::<S, D, P, Ranks<1>, 4, true>,
        (1, true, false, true) if const { is_tuned::<S>() } => keep::<S, D, P, Tag, 4, true>,
        (1, _, true, true) if const { is_tuned::<S>() } => {
            keep::<S, D, P, TagAndOffset<1>, 2, true>
        }
        (4, false, false, true) if const { is_tuned::<S>() && D < 4 } => {
            keep::<S, D, P, Ranks<4>, 2, true>
        }
        (..=2, false, false, _) if const { is_tuned::<S>() && D < 4 } => {
            keep::<S, D, P, Ranks<2>, 4, false>
        }
        (..=2, false, false, _) => keep::<S, D, P, Ranks<2>, 1, false>,
        _ => keep::<S, D, P, TagAndOffset<4>, 1, false>,
    };
    keep(simd, metric, source, range, hits);
}

/// What a search keeps, as a type, so that a loop is compiled for it.
trait Kept {
    /// How many of the least ranks.
    const RANKS: usize;
    const TAG: bool = false;
    const OFFSET: bool = false;
}

struct Ranks<const K: usize>;
struct Tag;
struct TagAndOffset<const K: usize>;

impl<const K: usize> Kept for Ranks<K> {
    const RANKS: usize = K;
}

impl Kept for Tag {
    const RANKS: usize = 1;
    const TAG: bool = true;
}

impl<const K: usize> Kept for TagAndOffset<K> {
    const RANKS: usize = K;
    const TAG: bool = true;
    const OFFSET: bool = true;
}

/// Writes what is kept, for `N` vectors at a time. The metric may be known to be `EUCLIDEAN`.
#[simd]
#[inline(never)]
fn keep<
    S: Simd,
    const D: usize,
    P: Source<S, D>,
    K: Kept,
    const N: usize,
    const EUCLIDEAN: bool,
>(
    simd: S,
    metric: Metric,
    source: P,
    range: Range<usize>,
    hits: &mut Hits,
) {
    align_stack(simd);
    let metric = if EUCLIDEAN { Metric::Euclidean } else { metric };
    for first in packs::<S, N>(range) {
        let at = |n: usize| first + n * lanes::<S>();
        // The ranks that are not kept are never stored, so the compiler drops them.
        let mut best = [no_ranks::<S, 4>(simd); N];
        let (mut tags, mut nearest) = ([splat(simd, 0u32); N], [[splat(simd, ABSENT); D]; N]);
        for (point, tag) in source.points() {
            let ranks = metric.ranks::<S, D, N>(
                simd,
                #[inline(always)]
                |n| source.offset(point, at(n)),
            );
            for n in 0..N {
                // The later point in lattice order wins a tie.
                let loses =
                    ranks[n].to_bits().cast_signed().simd_gt(best[n][0].to_bits().cast_signed());
                if K::TAG {
                    tags[n] = loses.select(tags[n], splat(simd, tag));
                }
                if K::OFFSET {
                    let offset = source.offset(point, at(n));
                    nearest[n] = each!(|axis| loses.select(nearest[n][axis], offset[axis]));
                }
                keep_least(&mut best[n], ranks[n]);
            }
        }
        for n in 0..N {
            for rank in 0..K::RANKS {
                store(best[n][rank], &mut hits.points[rank], at(n));
            }
            if K::TAG {
                store(tags[n], &mut hits.tags, at(n));
            }
            for axis in 0..if K::OFFSET { D } else { 0 } {
                store(nearest[n][axis], &mut hits.offset[axis], at(n));
            }
        }
    }
}

/// Writes the ranks of `count` of the nearest borders. The nearest points' offsets are in `hits`.
#[inline(always)]
pub(super) fn nearest_borders<S: Simd, const D: usize, P: Source<S, D>>(
    simd: S,
    count: usize,
    source: P,
    range: Range<usize>,
    hits: &mut Hits,
) {
    let keep = match count {
        _ if const { !is_tuned::<S>() } => keep_borders::<S, D, P, 4, 1>,
        1 => keep_borders::<S, D, P, 1, 4>,
        _ => keep_borders::<S, D, P, 4, 2>,
    };
    keep(simd, source, range, hits);
}

/// Writes the `K` least ranks of bisectors, for `N` vectors at a time.
#[simd]
#[inline(never)]
fn keep_borders<S: Simd, const D: usize, P: Source<S, D>, const K: usize, const N: usize>(
    simd: S,
    source: P,
    range: Range<usize>,
    hits: &mut Hits,
) {
    align_stack(simd);
    for first in packs::<S, N>(range) {
        let at = |n: usize| first + n * lanes::<S>();
        let mut best = [[splat(simd, ABSENT * ABSENT); K]; N];
        for (point, _) in source.points() {
            let ranks: [F32s<S>; N] = each!(|n| {
                let nearest = each!(|axis| load(simd, &hits.offset[axis], at(n)));
                border_rank_between::<S, D>(nearest, source.offset(point, at(n)))
            });
            for n in 0..N {
                keep_least(&mut best[n], ranks[n]);
            }
        }
        for n in 0..N {
            for rank in 0..K {
                store(best[n][rank], &mut hits.borders[rank], at(n));
            }
        }
    }
}
