//! How a block is cut into tiles, and a tile into patches.

use std::array::from_fn;

use super::terms::{MOST, MOST_PATCHES, MOST_SPREAD};
use crate::index::pieces;
use crate::pattern::Metric;
use crate::query::Query;
use crate::search::candidates::FRAME;
use crate::search::grid::block::Block;
use crate::values::Share;

/// The most rows in a patch. With more at a time, the caches lose track of them.
fn most_rows(block: &Block) -> f32 {
    let is_large = block.strides[1] >= 2048 || block.out.len() > 1 << 21;
    match (is_large, block.share == Share::WHOLE) {
        (true, _) => 8.0,
        (false, false) => 16.0,
        (false, true) => f32::MAX,
    }
}

/// Sizes are in samples. Along w, a block is one sample thick already.
pub(super) struct Tiling {
    pub patch: [usize; 4],
    pub tile: [usize; 4],
    /// Whether a patch culls by *pivots*, the points nearest its centre: a point that is farther
    /// than all of them throughout the patch is dropped. Large patches cull by distance.
    pub has_pivots: bool,
    /// Where each patch starts in a whole tile, and how many there are.
    starts: [[u16; 3]; MOST_PATCHES],
    patches: usize,
}

impl Tiling {
    /// A patch's size is a multiple of `grain`.
    #[inline]
    pub fn new(query: &Query, block: &Block, grain: [usize; 3], is_spread: bool) -> Self {
        let (size, most) = (block.axes.size(), if is_spread { MOST_SPREAD } else { MOST });
        let is_volume = size[2] > 1;
        // The distance between samples, in reaches.
        let steps: [f32; 3] = from_fn(|axis| match size[axis] {
            1 => 0.0,
            len => block.axes.axes[axis].extent(0..len) / ((len - 1) as f32 * query.plain_reach),
        });
        // Whole `unit`s, as far as the tables of terms, the block and a list's frame allow.
        let fit = |axis: usize, units: f32, unit: usize| {
            let framed = (2.0 * FRAME - 1.0) / (steps[axis] * query.plain_reach * unit as f32);
            let units = (units.min(framed) as usize).min(most[axis] / unit);
            unit * units.min(size[axis].div_ceil(unit)).max(1)
        };

        // A smaller patch has fewer points to measure, but fewer samples to bear the cost of
        // finding them. The two balance at a size that grows as the root of the density.
        let has_borders = query.needs.borders > 0;
        let scales = match (is_volume, has_borders, query.needs.points_to_keep()) {
            (true, true, _) => [1.2, 0.95, 0.95],
            (true, false, _) => [2.6, 1.35, 1.35],
            (false, true, _) => [1.75, 1.4, 1.0],
            (false, false, 1) => [3.8, 3.0, 1.0],
            (false, false, _) => [3.0, 2.0, 1.0],
        };
        let (mut patch, mut tile) = ([1; 4], [1; 4]);
        for axis in 0..3 {
            let samples = (scales[axis] / steps[axis].sqrt()).min(1.0 / steps[axis]);
            let samples = if axis == 1 { samples.min(most_rows(block)) } else { samples };
            patch[axis] = fit(axis, samples / grain[axis] as f32 + 0.5, grain[axis]);
        }
        // Every patch looks through its tile's whole list, which is why that is kept short.
        let mut patches = MOST_PATCHES;
        for axis in (0..3).rev() {
            let reaches = if is_volume || has_borders { 2.2 } else { 7.0 };
            let wanted = match axis {
                0 => patches.min(8),
                _ if is_volume || steps[axis] * (patch[axis] as f32) < 0.25 => 4,
                _ => 2,
            };
            let fitting = (reaches / (steps[axis] * patch[axis] as f32)).max(2.0);
            tile[axis] = fit(axis, fitting.min(wanted as f32), patch[axis]);
            patches /= tile[axis] / patch[axis];
        }

        let diagonal: f32 = (0..3).map(|axis| (steps[axis] * patch[axis] as f32).powi(2)).sum();
        let has_pivots = query.metric == Metric::Euclidean
            && query.needs.points_to_keep() <= 2
            && diagonal < if query.needs.points_to_keep() == 1 { 2.5 } else { 1.0 };
        let mut tiling = Self { patch, tile, has_pivots, starts: [[0; 3]; _], patches: 0 };
        for ([x, y, z, _], _) in pieces(tile, patch) {
            tiling.starts[tiling.patches] = [x, y, z].map(|at| at as u16);
            tiling.patches += 1;
        }
        tiling
    }

    #[inline(always)]
    pub fn patches(&self) -> &[[u16; 3]] {
        &self.starts[..self.patches]
    }
}
