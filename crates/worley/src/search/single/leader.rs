//! Picking the nearest of the points in all lanes.

use worley_simd::prelude::*;

use crate::search::ranks::{keep_least, merge_lanes, no_ranks};

/// Each lane's nearest point so far, with `N` numbers about it.
pub(super) struct Leader<S: Simd, const N: usize> {
    ranks: [F32s<S>; 2],
    numbers: [U32s<S>; N],
}

impl<S: Simd, const N: usize> Leader<S, N> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { ranks: no_ranks(simd), numbers: [splat(simd, 0u32); N] }
    }

    #[inline(always)]
    pub fn add(&mut self, rank: F32s<S>, numbers: [U32s<S>; N]) {
        let loses = rank.to_bits().cast_signed().simd_gt(self.ranks[0].to_bits().cast_signed());
        self.numbers = each!(|n| loses.select(self.numbers[n], numbers[n]));
        keep_least(&mut self.ranks, rank);
    }

    /// The numbers of the nearest point of all, if its rank is below the horizon and all others.
    #[inline(always)]
    pub fn winner(&self, horizon: f32) -> Option<[u32; N]> {
        let least = merge_lanes::<S, 1>([self.ranks[0]])[0];
        let [first, second] = each!(|rank| self.ranks[rank].simd_eq(least).to_bitmask());
        let lane = first.trailing_zeros() as usize % lanes::<S>();
        (first.is_power_of_two() && second == 0 && least < horizon)
            .then_some(each!(|n| self.numbers[n][lane]))
    }
}
