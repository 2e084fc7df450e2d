//! Dropping the points that are among the nearest nowhere in a box.

use worley_simd::{greatest, prelude::*};

use super::{Candidates, List, View};
use crate::Metric;
use crate::search::{ABSENT, Query, SLACK};

impl Candidates {
    /// Drops a point if as many *pivots* as there are ranks to fill beat it all over the box. Any
    /// points would do as pivots; those nearest the centre drop the most.
    #[inline(always)]
    pub(super) fn cull_near<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        query: &Query,
        metric: Metric,
        list: List,
        view: &View<S, D>,
    ) -> List {
        for at in (0..list.len).step_by(lanes::<S>()) {
            let offset = view.offset(self.vector::<S, D>(simd, list.start + at).place);
            store(metric.rank(simd, offset), &mut self.measures, at);
        }
        let ranks = query.needs.ranks();
        let mut pivots = [(view.centre, splat(simd, ABSENT * ABSENT)); 4];
        let mut floor = 0u32;
        for pivot in &mut pivots[..ranks.min(list.len)] {
            // The low half of each key is the point's index. Subtracting wraps earlier pivots to the top.
            let mut lowest = splat(simd, u32::MAX);
            for at in (0..list.len.min(1 << 16)).step_by(lanes::<S>()) {
                let rank = load(simd, &self.measures, at).to_bits();
                lowest =
                    lowest.min(((rank & 0xFFFF_0000) | (lane_numbers(simd) + at as u32)) - floor);
            }
            let key = lowest.reduce_min().wrapping_add(floor);
            let index = (key & 0xFFFF) as usize;
            floor = key.wrapping_add(1);
            let place = each!(|axis| splat(simd, self.places[axis][list.start + index]));
            *pivot = (place, splat(simd, self.measures[index]));
        }

        // No point's distance changes by more than `drift` between the centre and a sample.
        let drift = metric.distance_of(metric.rank(simd, view.half));
        let euclidean = matches!(metric, Metric::Euclidean);
        let mut within = splat(simd, 0.0f32);
        if query.needs.smooth {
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
            let points = self.vector::<S, D>(simd, list.start + at);
            let rank = load(simd, &self.measures, at);
            let mut keep = rank.simd_le(within);
            if euclidean {
                for &pivot in &pivots[..ranks] {
                    keep |= view.may_beat((points.place, rank), pivot);
                }
            }
            store(keep.select(splat(simd, 0.0f32), splat(simd, ABSENT)), &mut self.excess, at);
            self.push(&mut near, points, keep & view.reaches(query, metric, points.place));
        }
        self.close(simd, near);
        near
    }
}
