//! Which of a tile's points matter in each of its patches. The patches go in the lanes, so that
//! none waits for another.

use fearless_simd_macros::simd;
use worley_simd::{greatest, prelude::*};

use super::terms::MOST_PATCHES;
use super::tile::Tile;
use super::tiling::Tiling;
use crate::pattern::Metric;
use crate::pattern::geometry::{ABSENT, SLACK};
use crate::query::Query;
use crate::search::candidates::{Lifted, View};

impl Tile {
    /// Sets each patch's members, given the points' coordinates, and gives a bit for each patch
    /// that can have no stragglers.
    #[simd]
    #[inline(never)]
    pub(super) fn assign<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        (query, tiling): (&Query, &Tiling),
        places: Lifted<D>,
    ) -> u64 {
        let (mut proven, words) = (0, places.len().div_ceil(64));
        self.members.resize(2 * words, [[0; _]; 2]);
        self.first_horizon = if tiling.has_pivots {
            query.horizon()
        } else {
            query.metric.rank_of(query.short_reach() - SLACK)
        };
        let mut ends = [[[0.0; MOST_PATCHES]; D]; 2];
        for (number, patch) in tiling.patches().iter().enumerate().take(MOST_PATCHES) {
            for axis in 0..D {
                [ends[0][axis][number], ends[1][axis][number]] = self.ends(tiling, patch, axis);
            }
        }
        for at in (0..tiling.patches().len()).step_by(lanes::<S>()) {
            let [low, high] = each!(|end| each!(|axis| load(simd, &ends[end][axis], at)));
            let patches = Patches { view: View::between(low, high), places, at };
            let tiers =
                <[_; 2]>::from(self.members.split_at_mut(words)).map(<[_]>::as_flattened_mut);
            let farthest = match (query.metric, tiling.has_pivots, query.needs.points_to_keep()) {
                (_, true, 1) => patches.by_pivots::<1>(simd, tiers),
                (_, true, _) => patches.by_pivots::<2>(simd, tiers),
                (Metric::Euclidean, ..) => patches.by_reach(simd, query, Metric::Euclidean, tiers),
                (metric, ..) => patches.by_reach(simd, query, metric.separable(), tiers),
            };
            proven |= farthest.simd_lt(query.horizon()).to_bitmask() << at;
        }
        proven
    }
}

/// A vector of patches. Each way of assigning points gives a rank that no sample's last one exceeds.
struct Patches<'a, S: Simd, const D: usize> {
    view: View<S, D>,
    places: Lifted<'a, D>,
    /// The number of the first patch.
    at: usize,
}

type Tiers<'a> = [&'a mut [[u32; MOST_PATCHES]]; 2];

impl<S: Simd, const D: usize> Patches<'_, S, D> {
    /// Sets each point's bit in the tiers where it `matters`.
    #[inline(always)]
    fn mark(
        &self,
        simd: S,
        [first, second]: Tiers,
        matters: impl Fn(([F32s<S>; D], F32s<S>)) -> [Mask<S>; 2],
    ) {
        for (word, (first, second)) in first.iter_mut().zip(second).enumerate() {
            let mut bits = [splat(simd, 0i32); 2];
            for point in (32 * word..self.places.len().min(32 * word + 32)).rev() {
                let matters = matters(self.places.splat(simd, point));
                bits = each!(|tier| bits[tier] + bits[tier] - matters[tier].to_vector());
            }
            store(bits[0].cast_unsigned(), first, self.at);
            store(bits[1].cast_unsigned(), second, self.at);
        }
    }

    /// Puts the points within the usual reach in the first tier, and all within reach in the
    /// second. In a patch as large as a cell, pivots would keep more.
    #[inline(always)]
    fn by_reach(&self, simd: S, query: &Query, metric: Metric, tiers: Tiers) -> F32s<S> {
        let limits = [metric.rank_of(query.short_reach()), metric.rank_of(query.reach)];
        self.mark(
            simd,
            tiers,
            #[inline(always)]
            |(place, lift)| {
                let gap = self.view.gap(metric, place) + lift;
                each!(|tier| gap.simd_le(limits[tier]))
            },
        );
        // Culling by reach sets no bound on the ranks, so it proves no patch in advance.
        splat(simd, ABSENT)
    }

    /// Keeps the points that the `K` nearest to a patch's centre don't all beat throughout it.
    #[inline(always)]
    fn by_pivots<const K: usize>(&self, simd: S, tiers: Tiers) -> F32s<S> {
        let view = &self.view;
        let pivots = view.pivots::<K>(self.places);
        self.mark(
            simd,
            tiers,
            #[inline(always)]
            |place| [view.matters(place, &pivots), Mask::<S>::splat(simd, false)],
        );
        let mut farthest = splat(simd, 0.0f32);
        for pivot in pivots {
            farthest = greatest(farthest, view.farthest_seen(pivot));
        }
        farthest
    }
}
