//! Keeping the least few ranks, in order.

use fearless_simd::f32x4;
use worley_simd::{greatest, least, prelude::*};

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
