//! What a group of samples knows so far, kept in registers.

use worley_simd::{greatest, prelude::*};

use super::form::Form;
use super::terms::{Group, Terms};
use crate::search::ranks::{keep_least, no_ranks};

/// The least ranks so far at a group of samples, and if `NAMED` the name of the nearest point.
pub(super) struct Nearest<S: Simd, const K: usize, const NAMED: bool, const N: usize> {
    pub ranks: [[F32s<S>; K]; N],
    pub names: [F32s<S>; N],
}

impl<S: Simd, const K: usize, const NAMED: bool, const N: usize> Nearest<S, K, NAMED, N> {
    #[inline(always)]
    pub fn new<F: Form, const ACROSS: usize>(point: &Terms, group: Group<S, ACROSS>) -> Self {
        let (simd, first) = (group.xs[0].token(), point.ranks::<S, F, ACROSS, N>(group));
        let ranks =
            each!(|n| each!(|rank| if rank == 0 { first[n] } else { no_ranks::<S, 1>(simd)[0] }));
        Self { ranks, names: [splat(simd, point.name); N] }
    }

    /// Adds the points whose bits are set.
    #[inline(always)]
    pub fn add<F: Form, const ACROSS: usize>(
        &mut self,
        points: &[Terms; 64],
        mut bits: u64,
        group: Group<S, ACROSS>,
    ) {
        while bits != 0 {
            self.add_one::<F, ACROSS>(&points[bits.trailing_zeros() as usize], group);
            bits &= bits - 1;
        }
    }

    #[inline(always)]
    pub fn add_one<F: Form, const ACROSS: usize>(
        &mut self,
        point: &Terms,
        group: Group<S, ACROSS>,
    ) {
        let ranks = point.ranks::<S, F, ACROSS, N>(group);
        for n in 0..N {
            keep_least(&mut self.ranks[n], ranks[n]);
            if NAMED {
                // Points come in lattice order, so the later one wins a tie.
                let wins = ranks[n].to_bits().simd_eq(self.ranks[n][0].to_bits());
                self.names[n] = wins.select(splat(ranks[n].token(), point.name), self.names[n]);
            }
        }
    }

    #[inline(always)]
    pub fn is_within(&self, horizon: f32) -> bool {
        let mut worst = self.ranks[0][K - 1];
        for ranks in &self.ranks[1..] {
            worst = greatest(worst, ranks[K - 1]);
        }
        worst.simd_lt(horizon).all_true()
    }
}
