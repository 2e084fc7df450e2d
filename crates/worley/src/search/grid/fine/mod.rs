//! Fine grids: gather the points near a [`Tile`] of samples once, and assign them to its *patches*,
//! which keep a few each.
//!
//! [`tiling`] cuts up a block. For each tile, [`terms`] are tabulated, [`assign`] finds each patch's
//! points, and [`measure`] writes its samples, in the [`form`] that [`kernel`] picks. `edge` and
//! `round` have a loop of their own, in [`borders`].

mod assign;
mod borders;
mod form;
mod kernel;
mod measure;
mod nearest;
mod terms;
mod tile;
mod tiling;

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use super::block::Block;
use crate::index::pieces;
use crate::pattern::Metric;
use crate::query::Query;
use crate::samples::MAX_LANES;
use crate::search::candidates::{Bounds, Candidates};
use kernel::Kernel;
pub(in crate::search) use tile::Tile;
use tiling::Tiling;

/// Writes the part of a block with this `first` sample and `extent`, tile by tile.
#[simd]
#[inline(never)]
pub(super) fn fill<S: Simd, const D: usize>(
    simd: S,
    query: &Query,
    (block, first, extent): (&mut Block, [usize; 4], [usize; 4]),
    candidates: &mut Candidates,
    tile: &mut Tile,
) {
    let (kernel, axes) = (Kernel::<S>::choose::<D>(query, block), &block.axes.axes);
    let tiling = Tiling::new(query, block, kernel.grain, kernel.is_spread);
    let ordered = block.is_ordered(simd);
    let mut tiles = pieces(extent, tiling.tile)
        .map(|(start, size)| (each!(|axis| first[axis] + start[axis]), size))
        .peekable();
    while let Some((start, size)) = tiles.next() {
        let origin = each!(|axis| axes[axis].corner[start[axis] + size[axis] / 2]);
        let mut bounds = Bounds { low: [0.0; 4], high: [0.0; 4] };
        for axis in 0..D {
            let (local, last) = (&mut tile.local[axis], size[axis] - 1);
            for at in (0..size[axis].next_multiple_of(MAX_LANES)).step_by(lanes::<S>()) {
                store(axes[axis].local(simd, start[axis] + at, origin[axis]), local, at);
            }
            let (a, b) = (local[0], local[last]);
            (bounds.low[axis], bounds.high[axis]) = if a < b { (a, b) } else { (b, a) };
        }
        if !ordered || !bounds.fits_frame::<D>() {
            block.give_up(start, size);
            continue;
        }
        (tile.start, tile.size) = (start, size);
        tile.next = tiles.peek().map_or([0; 4], |next| next.0);
        let mut list =
            candidates.gather::<S, D>(simd, query, query.lattice.hasher.salts, origin, &bounds);
        let is_regular = query.lattice.is_regular();
        let suits = is_regular
            || candidates.suits::<S, D>(simd, query, (list, &bounds), size.iter().product());
        // Light points and crowded ones make lists long, but few of them matter.
        if suits && !is_regular && query.needs.borders == 0 && list.len > 64 {
            list = candidates.cull::<S, D>(simd, query, list, &bounds);
        }
        if list.len == 0 || !suits {
            block.give_up(start, size);
            continue;
        }
        if query.needs_sorted_list() {
            candidates.sort(list);
        }
        if const { D < 4 } && query.needs.borders > 0 {
            tile.find_owners::<S, D>(simd, (query, &tiling), (candidates, list));
            (kernel.run)(simd, (query, &tiling), tile, block);
            continue;
        }
        let places = candidates.lifted::<D>(list);
        match query.metric {
            Metric::Euclidean if const { D > 2 } && kernel.is_spread => {
                tile.tabulate::<S, D, true>(simd, Metric::Euclidean, places)
            }
            Metric::Euclidean => tile.tabulate::<S, D, false>(simd, Metric::Euclidean, places),
            metric => tile.tabulate::<S, D, false>(simd, metric, places),
        }
        if let Some(namer) = &mut block.namer {
            let corner = each!(|axis| splat(simd, origin[axis]));
            for (index, points) in tile.points[..list.len].chunks_mut(lanes::<S>()).enumerate() {
                let tags = (candidates.tags_from(simd, list, index * lanes::<S>()), points.len());
                let names = namer.names::<S, D>(simd, &query.lattice, tags, corner);
                points
                    .iter_mut()
                    .zip(names.as_slice())
                    .for_each(|(point, &name)| point.name = name);
            }
        }
        tile.proven = tile.assign::<S, D>(simd, (query, &tiling), places);
        (kernel.run)(simd, (query, &tiling), tile, block);
    }
}
