//! Dropping the points that are among the nearest nowhere in a box.

use fearless_simd_macros::simd;
use worley_simd::{greatest, is_tuned, prelude::*};

use super::stack::{Candidates, List};
use super::view::{Bounds, View};
use crate::pattern::Metric;
use crate::pattern::geometry::{ABSENT, SLACK};
use crate::query::Query;
use crate::samples::MAX_LANES;

impl Candidates {
    /// Stacks, on top of `list`, those of its points that may be among the nearest somewhere in a
    /// box, and are within reach. They keep their order.
    #[simd]
    #[inline(never)]
    pub fn cull<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        query: &Query,
        list: List,
        bounds: &Bounds,
    ) -> List {
        self.reserve(list.start + 2 * (list.len + 2 * MAX_LANES));
        let view = View::<S, D>::of(simd, bounds);
        match query.metric {
            Metric::Euclidean if const { is_tuned::<S>() && D < 4 } => {
                self.cull_by(simd, query, Metric::Euclidean, list, &view)
            }
            metric => self.cull_by(simd, query, metric, list, &view),
        }
    }

    /// Drops a point if as many *pivots* as there are ranks to fill beat it all over the box. Any
    /// points would do as pivots; those nearest the centre drop the most.
    #[inline(always)]
    fn cull_by<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        query: &Query,
        metric: Metric,
        list: List,
        view: &View<S, D>,
    ) -> List {
        for at in (0..list.len).step_by(lanes::<S>()) {
            let offset = view.offset(self.vector::<S, D>(simd, list, at).place);
            store(metric.rank(simd, offset) + self.traits(simd, list, at)[0], &mut self.ranks, at);
        }
        let ranks = query.needs.points_to_prove();
        let mut pivots = [(view.centre, splat(simd, ABSENT * ABSENT)); 4];
        let mut floor = 0u32;
        for pivot in &mut pivots[..ranks.min(list.len)] {
            // The low half of each key is the point's index. Subtracting wraps earlier pivots to the top.
            let mut lowest = splat(simd, u32::MAX);
            for at in (0..list.len).step_by(lanes::<S>()) {
                let rank = load(simd, &self.ranks, at).to_bits();
                lowest =
                    lowest.min(((rank & 0xFFFF_0000) | (lane_numbers(simd) + at as u32)) - floor);
            }
            let key = lowest.reduce_min().wrapping_add(floor);
            let index = (key & 0xFFFF) as usize;
            floor = key.wrapping_add(1);
            let place = each!(|axis| splat(simd, self.places[axis][list.start + index]));
            *pivot = (place, splat(simd, self.ranks[index]));
        }

        // No point's distance changes by more than `drift` between the centre and a sample.
        let drift = metric.distance_of(metric.rank(simd, view.half));
        let euclidean = matches!(metric, Metric::Euclidean);
        let mut within = splat(simd, 0.0f32);
        if query.needs.blend {
            within = metric.distance_of(pivots[0].1) + query.smoothness + drift * 2.0;
        }
        if !euclidean {
            for pivot in &pivots[..ranks] {
                within = greatest(within, pivot.1 + drift * 2.0);
            }
        }
        let within = metric.rank_of(within + SLACK);

        let mut near = list.after();
        for at in (0..list.len).step_by(lanes::<S>()) {
            let points = self.vector::<S, D>(simd, list, at);
            let rank = load(simd, &self.ranks, at);
            let mut keep = rank.simd_le(within);
            if euclidean {
                for &pivot in &pivots[..ranks] {
                    keep |= view.may_beat((points.place, rank), pivot);
                }
            }
            let traits = self.traits(simd, list, at);
            keep &= view.reaches(query, metric, points.place, traits[0]);
            self.push_traits::<S>(near, traits, keep);
            self.push(&mut near, points, keep);
        }
        self.close(simd, near);
        near
    }
}
