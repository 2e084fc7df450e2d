//! Close samples among which only a few points can be the nearest: the usual case in a picture.
//!
//! Most vectors of samples then lie in one point's region, whose borders are a few fixed planes.
//! Measuring just those is several times as quick as [`evaluate`](super::evaluate::evaluate).

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::{least, prelude::*};

use super::evaluate::{Answers, covers, square_from};
use super::{ABSENT, Query, SLACK};
use crate::metric::dot;
use crate::positions::{Plane, vectors};
use crate::ranks::keep_least;

/// A point that is the nearest to some of the samples, perhaps.
pub(super) struct Owner {
    pub place: [f32; 4],
    pub tag: u32,
    /// Which of the list of neighbours are its own.
    pub neighbors: Range<usize>,
}

/// A point whose bisector with an owner may matter.
pub(super) struct Neighbor {
    /// This point minus the owner.
    pub across: [f32; 4],
    /// The square of that.
    pub apart: f32,
}

#[derive(Default)]
pub(super) struct Owners {
    /// In lattice order.
    pub owners: Vec<Owner>,
    pub neighbors: Vec<Neighbor>,
}

impl Owners {
    /// Answers a Euclidean query for the nearest point and any borders, `B` of them. `local` holds
    /// the samples, in the owners' frame.
    #[simd]
    #[inline(never)]
    pub fn search<S: Simd, const D: usize, const B: usize>(
        &self,
        simd: S,
        query: &Query,
        (local, range): ([&Plane<f32>; D], Range<usize>),
        answers: &mut Answers,
    ) {
        let (found, horizon) = (&mut *answers.found, splat(simd, query.reach - SLACK));
        let (first, others) = self.owners.split_first().expect("some point is nearest");
        for at in vectors::<S>(range.clone()) {
            let sample: [F32s<S>; D] = each!(|axis| load(simd, local[axis], at));
            let mut offset: [F32s<S>; D] =
                each!(|axis| splat(simd, first.place[axis]) - sample[axis]);
            let (mut best, mut tag) = (dot(offset, offset), splat(simd, first.tag));
            for owner in others {
                let other: [F32s<S>; D] =
                    each!(|axis| splat(simd, owner.place[axis]) - sample[axis]);
                let rank = dot(other, other);
                let wins = rank.simd_le(best);
                (best, tag) = (least(best, rank), wins.select(splat(simd, owner.tag), tag));
                offset = each!(|axis| wins.select(other[axis], offset[axis]));
            }
            store(best, &mut found.ranks[0], at);
            store(tag, &mut found.tags, at);
            for axis in 0..D {
                store(offset[axis], &mut found.offset[axis], at);
            }
            if query.needs.borders == 0 {
                answers.stragglers.mark(best.simd_ge(horizon * horizon), at);
            }
        }
        if query.needs.borders == 0 {
            return;
        }

        for at in vectors::<S>(range.clone()) {
            let twice: [F32s<S>; D] = each!(|axis| load(simd, &found.offset[axis], at) * 2.0);
            let mut borders = [splat(simd, ABSENT * ABSENT); B];
            for owner in &self.owners {
                let owned = load(simd, &found.tags, at).simd_eq(owner.tag);
                if owned.all_false() {
                    continue;
                }
                let mut own = [splat(simd, ABSENT * ABSENT); B];
                for Neighbor { across, apart } in &self.neighbors[owner.neighbors.clone()] {
                    let across: [F32s<S>; D] = each!(|axis| splat(simd, across[axis]));
                    let along = dot(each!(|axis| twice[axis] + across[axis]), across);
                    keep_least(&mut own, square_from::<S>(along, splat(simd, *apart)));
                }
                if owned.all_true() {
                    borders = own;
                    break;
                }
                borders = each!(|rank| owned.select(own[rank], borders[rank]));
            }
            for rank in 0..B {
                store(borders[rank], &mut found.borders[rank], at);
            }
        }
        for at in vectors::<S>(range) {
            let (edge, nearest) =
                (load(simd, &found.borders[0], at).sqrt() * 0.5, load(simd, &found.ranks[0], at));
            store(edge, &mut found.borders[0], at);
            answers.stragglers.mark(!covers::<S>(query, [nearest; 2], edge, horizon), at);
        }
    }
}
