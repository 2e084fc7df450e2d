//! The tile that is being searched.

use worley_simd::prelude::*;

use super::terms::{MOST, MOST_PATCHES, Terms};
use super::tiling::Tiling;
use crate::pattern::Metric;
use crate::samples::Plane;
use crate::search::borders::Owners;
use crate::search::candidates::Lifted;

/// All that is known of a tile.
#[derive(Default)]
pub(in crate::search) struct Tile {
    /// Where it is in its block.
    pub(super) start: [usize; 4],
    pub(super) size: [usize; 4],
    /// Where the tile after it starts.
    pub(super) next: [usize; 4],
    /// Its coordinates along each axis, measured from the list's origin.
    pub(super) local: [Plane<f32>; 4],
    pub(super) points: Vec<Terms>,
    /// Bit sets of the points that each patch measures, indexed as `[tier * words + point /
    /// 64][point / 32 % 2][patch]`. The first *tier* is always measured, and the second only where
    /// that leaves samples unproven.
    pub(super) members: Vec<[[u32; MOST_PATCHES]; 2]>,
    /// A rank below this is proven by the first tier.
    pub(super) first_horizon: f32,
    /// A bit for each patch that can have no stragglers.
    pub(super) proven: u64,
    /// Used for borders, in place of `points` and `members`.
    pub(super) owners: Owners,
}

impl Tile {
    /// The coordinates of a patch's first and last samples along an axis.
    #[inline(always)]
    pub(super) fn ends(&self, tiling: &Tiling, patch: &[u16; 3], axis: usize) -> [f32; 2] {
        let first = usize::from(*patch.get(axis).unwrap_or(&0));
        let ends = [first, first + tiling.patch[axis] - 1];
        each!(|end| self.local[axis][ends[end].min(self.size[axis] - 1) % MOST[0]])
    }

    /// Works out the terms of the points at these places.
    #[inline(always)]
    pub(super) fn tabulate<S: Simd, const D: usize, const SPREAD: bool>(
        &mut self,
        simd: S,
        metric: Metric,
        places: Lifted<D>,
    ) {
        let len = places.len();
        if self.points.len() < len {
            self.points.resize_with(len.next_multiple_of(64), Terms::default);
        }
        for (index, point) in self.points[..len].iter_mut().enumerate() {
            point.set::<S, D, SPREAD>(simd, metric, places.get(index), (&self.local, self.size));
        }
    }
}
