//! Dropping the points that are among the nearest nowhere in a box.

use worley_simd::{greatest, least, prelude::*};

use super::{Candidates, List, View};
use crate::Metric;
use crate::metric::dot;
use crate::positions::WIDE;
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
            self.push(&mut near, points, keep & view.reaches(simd, query, metric, points.place));
        }
        self.close(simd, near);
        near
    }

    /// Culls a list for a different box in each lane, under the Euclidean metric with `K` ranks.
    /// Each point that matters sets its bit in `members`, in the lanes from `at` on. The result is
    /// a squared distance that no sample's `K`th nearest point exceeds.
    ///
    /// For many small boxes this is far quicker than [`Self::cull`], as no lane waits for another.
    #[inline(always)]
    pub fn share_out<S: Simd, const D: usize, const K: usize>(
        &self,
        simd: S,
        list: List,
        view: &View<S, D>,
        members: &mut [[u32; WIDE]],
        at: usize,
    ) -> F32s<S> {
        let places: [&[f32]; D] = each!(|axis| self.coordinates(list, axis));
        let mut pivots = [(view.centre, splat(simd, ABSENT * ABSENT)); K];
        for point in 0..list.len {
            let (place, rank) = view.ranked(each!(|axis| splat(simd, places[axis][point])));
            for n in (0..K).rev() {
                // The point takes this pivot's place, unless it moves the one before it here.
                let mut newcomer = place;
                if n > 0 {
                    let moves = rank.simd_lt(pivots[n - 1].1);
                    newcomer = each!(|axis| moves.select(pivots[n - 1].0[axis], place[axis]));
                }
                let closer = rank.simd_lt(pivots[n].1);
                let rank = if n > 0 { greatest(rank, pivots[n - 1].1) } else { rank };
                pivots[n] = (
                    each!(|axis| closer.select(newcomer[axis], pivots[n].0[axis])),
                    least(pivots[n].1, rank),
                );
            }
        }
        for (word, members) in members.iter_mut().enumerate() {
            let mut bits = splat(simd, 0i32);
            for point in (32 * word..list.len.min(32 * word + 32)).rev() {
                let point = view.ranked(each!(|axis| splat(simd, places[axis][point])));
                let mut keep = view.may_beat(point, pivots[0]);
                for &pivot in &pivots[1..] {
                    keep |= view.may_beat(point, pivot);
                }
                bits = bits + bits - keep.to_vector();
            }
            store(bits.cast_unsigned(), members, at);
        }
        let mut farthest = splat(simd, 0.0f32);
        for (place, rank) in pivots {
            let corner: [F32s<S>; D] =
                each!(|axis| view.offset(place)[axis].abs() + view.half[axis]);
            farthest = greatest(farthest, greatest(rank, dot(corner, corner)));
        }
        farthest
    }
}
