//! One sample: the cells around it go in the lanes. Each search gives nothing if it is unproven.
//!
//! A call is one long chain of dependent instructions, and its time grows with how many of them
//! wait late in that chain. So the callers compile these for constant settings where they can.

mod leader;
mod ring;
mod window;

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use super::proof;
use super::ranks::{keep_least, merge_lanes, no_ranks};
use crate::pattern::geometry::{RankKind, border_rank_between};
use crate::pattern::lattice::Lattice;
use crate::pattern::{Metric, Neighbor, Point, hash};
use crate::values::{Conversion, Formula};
use leader::Leader;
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
pub(crate) struct Nearest<const D: usize> {
    pub id: u32,
    /// It minus the sample.
    pub offset: [f32; D],
}

/// The nearest point, unless there is a tie.
#[inline(always)]
pub(crate) fn nearest<S: Simd, const D: usize, const UNROLLED: bool>(
    simd: S,
    (lattice, metric): (&Lattice, Metric),
    position: [f64; D],
) -> Option<Nearest<D>> {
    let window = Window::<S, D, 4>::new(simd, lattice, position);
    let mut leader = Leader::<S, 5>::new(simd);
    window.visit::<UNROLLED>(
        simd,
        lattice,
        #[inline(always)]
        |point| {
            let seeds = Lattice::id_seeds::<S, D>(
                &each!(|axis| point.cell[axis].hash),
                splat(simd, point.slot),
            );
            leader.add(
                metric.rank(simd, point.offset),
                each!(|n| if n < 4 { point.offset[n % D].to_bits() } else { seeds }),
            );
        },
    );
    let found = leader.winner(metric.rank_of(window.horizon[0]))?;
    Some(Nearest { id: hash::mix(found[4]), offset: each!(|axis| f32::from_bits(found[axis])) })
}

/// A formula of the borders of the point at `offset`, which is the nearest.
#[inline(always)]
pub(crate) fn borders<S: Simd, const D: usize>(
    simd: S,
    lattice: &Lattice,
    (formula, smoothness): (Formula, f32),
    position: [f64; D],
    offset: [f32; D],
) -> Option<f32> {
    let window = Window::<S, D, 4>::new(simd, lattice, position);
    let (nearest, mut best) = (each!(|axis| splat(simd, offset[axis])), no_ranks::<S, 4>(simd));
    window.visit::<false>(
        simd,
        lattice,
        #[inline(always)]
        |point| keep_least(&mut best, border_rank_between::<S, D>(nearest, point.offset)),
    );
    let (ranks, blend) = match formula {
        Formula::First => ([merge_lanes::<S, 1>([best[0]])[0]; 4], 0.0),
        _ => (merge_lanes::<S, 4>(best), smoothness),
    };
    let value = Conversion { formula, ranks: RankKind::Border, smoothness }.apply_once(simd, ranks);
    let nearest = [Metric::Euclidean.rank(simd, nearest), splat(simd, ranks[0])];
    proof::of_borders::<S>(nearest, splat(simd, blend), window.horizon).all_true().then_some(value)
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
                let (lane, hashes) = (
                    near.trailing_zeros() as usize % lanes::<S>(),
                    each!(|axis| point.cell[axis].hash),
                );
                let offset: [f32; 4] =
                    each!(|axis| point.offset.get(axis).map_or(0.0, |offset| offset[lane]));
                let point = Point {
                    position: each!(
                        |axis| position.get(axis).unwrap_or(&0.0) + f64::from(offset[axis])
                    ),
                    cell: each!(|axis| point.cell.get(axis).map_or(0, |run| run.cell[lane] as i32)),
                    slot: point.slot,
                    id: hash::mix(
                        Lattice::id_seeds::<S, D>(&hashes, splat(simd, point.slot))[lane],
                    ),
                    weight: 0.0,
                    size: lattice.area(D).sqrt(),
                    has_cell: true,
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
