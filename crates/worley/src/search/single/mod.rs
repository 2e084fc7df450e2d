//! One sample: the cells around it go in the lanes. Each search gives nothing if it is unproven.
//!
//! A call is one long chain of dependent instructions, and its time grows with how many of them
//! wait late in that chain. So the callers compile these for constant settings where they can.

mod ring;
mod window;

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use super::Query;
use super::evaluate::{border_square, covers};
use crate::lattice::Lattice;
use crate::ranks::{blend, keep_least, merge_lanes, no_ranks};
use crate::{Metric, Neighbor, Point, hash};
pub(crate) use ring::{least_rank, nearest_id};
pub(super) use window::Window;

/// The `K` least ranks, of which `needed` are proven.
#[inline(always)]
pub(crate) fn ranks<
    S: Simd,
    const D: usize,
    const K: usize,
    const DEPTH: usize,
    const UNROLLED: bool,
>(
    simd: S,
    (lattice, metric): (&Lattice, Metric),
    position: [f64; D],
    needed: usize,
) -> Option<[f32; K]> {
    let window = Window::<S, D, DEPTH>::new(simd, lattice, position);
    let mut best = no_ranks::<S, K>(simd);
    window.visit::<UNROLLED>(
        simd,
        lattice,
        #[inline(always)]
        |point| keep_least(&mut best, metric.rank(simd, point.offset)),
    );
    let best = merge_lanes::<S, K>(best);
    let last = if K > 1 && needed < K { best[K.saturating_sub(2)] } else { best[K - 1] };
    (last < metric.rank_of(window.horizon[0])).then_some(best)
}

/// The nearest point.
pub(crate) struct Owner<const D: usize> {
    pub id: u32,
    /// It minus the sample.
    pub offset: [f32; D],
}

/// The nearest point, unless there is a tie.
#[inline(always)]
pub(crate) fn owner<S: Simd, const D: usize, const UNROLLED: bool>(
    simd: S,
    (lattice, metric): (&Lattice, Metric),
    position: [f64; D],
) -> Option<Owner<D>> {
    let window = Window::<S, D, 4>::new(simd, lattice, position);
    let mut leader = Leader::<S, 5>::new(simd);
    window.visit::<UNROLLED>(
        simd,
        lattice,
        #[inline(always)]
        |point| {
            let seeds = Lattice::id_seeds::<S, D>(
                &each!(|axis| point.cell[axis].line),
                splat(simd, point.slot),
            );
            leader.add(
                metric.rank(simd, point.offset),
                each!(|n| if n < 4 { point.offset[n % D].to_bits() } else { seeds }),
            );
        },
    );
    let found = leader.winner(metric.rank_of(window.horizon[0]))?;
    Some(Owner { id: hash::mix(found[4]), offset: each!(|axis| f32::from_bits(found[axis])) })
}

/// Each lane's nearest point so far, with `N` numbers about it.
struct Leader<S: Simd, const N: usize> {
    ranks: [F32s<S>; 2],
    numbers: [U32s<S>; N],
}

impl<S: Simd, const N: usize> Leader<S, N> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { ranks: no_ranks(simd), numbers: [splat(simd, 0u32); N] }
    }

    #[inline(always)]
    fn add(&mut self, rank: F32s<S>, numbers: [U32s<S>; N]) {
        let loses = rank.to_bits().cast_signed().simd_gt(self.ranks[0].to_bits().cast_signed());
        self.numbers = each!(|n| loses.select(self.numbers[n], numbers[n]));
        keep_least(&mut self.ranks, rank);
    }

    /// The numbers of the nearest point of all, if its rank is below the horizon and all others.
    #[inline(always)]
    fn winner(&self, horizon: f32) -> Option<[u32; N]> {
        let least = merge_lanes::<S, 1>([self.ranks[0]])[0];
        let [first, second] = each!(|rank| self.ranks[rank].simd_eq(least).to_bitmask());
        let lane = first.trailing_zeros() as usize % lanes::<S>();
        (first.is_power_of_two() && second == 0 && least < horizon)
            .then_some(each!(|n| self.numbers[n][lane]))
    }
}

/// The distance to the edge, and `round` if the query needs it, around the point at `offset`.
#[inline(always)]
pub(crate) fn borders<S: Simd, const D: usize>(
    simd: S,
    query: &Query,
    position: [f64; D],
    offset: [f32; D],
) -> Option<f32> {
    let window = Window::<S, D, 4>::new(simd, &query.lattice, position);
    let (owner, mut best) = (each!(|axis| splat(simd, offset[axis])), no_ranks::<S, 4>(simd));
    window.visit::<false>(
        simd,
        &query.lattice,
        #[inline(always)]
        |point| keep_least(&mut best, border_square::<S, D>(owner, point.offset)),
    );
    let (edge, value) = if query.needs.borders > 1 {
        let squares = merge_lanes::<S, 4>(best);
        let sorted: [F32s<S>; 4] = each!(|rank| splat(simd, squares[rank].sqrt() * 0.5));
        (sorted[0][0], blend(sorted, query.smoothness)[0])
    } else {
        let edge = merge_lanes::<S, 1>([best[0]])[0].sqrt() * 0.5;
        (edge, edge)
    };
    let rank = Metric::Euclidean.rank(simd, owner);
    covers::<S>(query, [rank; 2], splat(simd, edge), window.horizon).all_true().then_some(value)
}

/// Calls `found` with each point whose rank is at most `limit`, and that rank, in no order.
#[simd]
pub(crate) fn within<S: Simd, const D: usize>(
    simd: S,
    (lattice, metric): (&Lattice, Metric),
    position: [f64; D],
    limit: f32,
    found: &mut dyn FnMut(f32, Neighbor<4>),
) {
    Window::<S, D, 4>::new(simd, lattice, position).visit::<false>(
        simd,
        lattice,
        #[inline(always)]
        |point| {
            let rank = metric.rank(simd, point.offset);
            let mut near = rank.simd_le(limit).to_bitmask();
            while near != 0 {
                let (lane, lines) = (
                    near.trailing_zeros() as usize % lanes::<S>(),
                    each!(|axis| point.cell[axis].line),
                );
                let offset: [f32; 4] =
                    each!(|axis| point.offset.get(axis).map_or(0.0, |offset| offset[lane]));
                let point = Point {
                    position: each!(
                        |axis| position.get(axis).unwrap_or(&0.0) + f64::from(offset[axis])
                    ),
                    cell: each!(|axis| point.cell.get(axis).map_or(0, |run| run.cell[lane] as i32)),
                    slot: point.slot,
                    id: hash::mix(Lattice::id_seeds::<S, D>(&lines, splat(simd, point.slot))[lane]),
                };
                found(
                    rank[lane],
                    Neighbor { distance: metric.distance_of(rank)[lane], offset, point },
                );
                near &= near - 1;
            }
        },
    );
}
