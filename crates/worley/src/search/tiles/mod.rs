//! Grids: gather the points near a *tile* of samples once, and share them out among its *patches*.
//!
//! On a grid, a rank is made of a term for the column, one for the row and one for the layer. So
//! each of a patch's few points costs little more than an addition and a minimum for each vector of
//! samples.
//!
//! [`plan`] cuts up a block. For each tile, [`terms`] are tabulated, [`share`] finds each patch's
//! points, and [`measure`] writes its samples.

mod kernel;
mod measure;
mod nearest;
mod plan;
mod share;
mod terms;

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use super::cull::{Bounds, Candidates, FRAME};
use super::{Block, Query};
use crate::Metric;
use crate::index::pieces;
use crate::positions::{Plane, WIDE};
use kernel::Kernel;
use plan::Plan;
use terms::Terms;

/// The most patches that a tile has.
const MOST_PATCHES: usize = 32;

/// All that is known of a tile.
#[derive(Default)]
pub(super) struct Tables {
    /// Where it is in its block.
    start: [usize; 4],
    size: [usize; 4],
    /// Where the tile after it starts.
    next: [usize; 4],
    /// Its coordinates along each axis, measured from the list's origin.
    local: [Plane<f32>; 4],
    points: Vec<Terms>,
    /// For each of two tiers, each 64 points and each patch, a bit for each point that matters
    /// there, in two halves. The second tier is only for samples that the first leaves unproven.
    members: Vec<[[u32; MOST_PATCHES]; 2]>,
    /// A rank below this is proven by the first tier.
    first_horizon: f32,
    /// A bit for each patch that can have no stragglers.
    proven: u64,
}

#[simd]
#[inline(never)]
pub(super) fn fill<S: Simd, const D: usize>(
    simd: S,
    query: &Query,
    block: &mut Block,
    candidates: &mut Candidates,
    tables: &mut Tables,
) {
    let (kernel, axes) = (Kernel::<S>::choose(query, block), &block.lines.axes);
    let plan = Plan::new(query, block, kernel.grain, kernel.is_spread);
    let ordered = block.is_ordered(simd);
    let mut tiles = pieces(block.lines.size(), plan.tile).peekable();
    while let Some((start, size)) = tiles.next() {
        let origin = each!(|axis| axes[axis].corner[start[axis] + size[axis] / 2]);
        let mut bounds = Bounds { low: [0.0; 4], high: [0.0; 4] };
        for axis in 0..D {
            let (local, last) = (&mut tables.local[axis], size[axis] - 1);
            for at in (0..size[axis].next_multiple_of(WIDE)).step_by(lanes::<S>()) {
                store(axes[axis].local(simd, start[axis] + at, origin[axis]), local, at);
            }
            let (a, b) = (local[0], local[last]);
            (bounds.low[axis], bounds.high[axis]) = if a < b { (a, b) } else { (b, a) };
        }
        if !ordered || (0..D).any(|axis| bounds.low[axis] < -FRAME || bounds.high[axis] > FRAME) {
            block.give_up(start, size);
            continue;
        }
        (tables.start, tables.size) = (start, size);
        tables.next = tiles.peek().map_or([0; 4], |next| next.0);
        let list =
            candidates.gather::<S, D>(simd, query, query.lattice.hasher.salts, origin, &bounds);
        if list.len == 0 {
            block.give_up(start, size);
            continue;
        }
        if block.namer.is_some() && !query.lattice.has_one_point() {
            candidates.sort(list);
        }
        let places = each!(|axis| candidates.coordinates(list, axis));
        match query.metric {
            Metric::Euclidean if D > 2 && kernel.is_spread => {
                tables.tabulate::<S, D, true>(simd, Metric::Euclidean, places)
            }
            Metric::Euclidean => tables.tabulate::<S, D, false>(simd, Metric::Euclidean, places),
            metric => tables.tabulate::<S, D, false>(simd, metric, places),
        }
        if let Some(namer) = &mut block.namer {
            let corner = each!(|axis| splat(simd, origin[axis]));
            for (index, points) in tables.points[..list.len].chunks_mut(lanes::<S>()).enumerate() {
                let tags = (candidates.tags_from(simd, list, index * lanes::<S>()), points.len());
                let names = namer.names::<S, D>(simd, &query.lattice.hasher, tags, corner);
                points
                    .iter_mut()
                    .zip(names.as_slice())
                    .for_each(|(point, &name)| point.name = name);
            }
        }
        tables.proven = tables.share_out::<S, D>(simd, (query, &plan), places);
        (kernel.run)(simd, (query, &plan), tables, block);
    }
}

impl Tables {
    #[inline(always)]
    fn tabulate<S: Simd, const D: usize, const SPREAD: bool>(
        &mut self,
        simd: S,
        metric: Metric,
        places: [&[f32]; D],
    ) {
        let len = places[0].len();
        if self.points.len() < len {
            self.points.resize_with(len.next_multiple_of(64), Terms::default);
        }
        for (index, point) in self.points[..len].iter_mut().enumerate() {
            point.set::<S, D, SPREAD>(
                simd,
                metric,
                each!(|axis| places[axis][..len][index]),
                (&self.local, self.size),
            );
        }
    }
}
