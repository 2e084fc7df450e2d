//! Dropping the points whose bisectors matter nowhere in a box.

use worley_simd::{min, prelude::*};

use super::{Bounds, Candidates, Kept, List, MOST_OWNERS, View};
use crate::Metric;
use crate::metric::sum;
use crate::positions::WIDE;
use crate::search::evaluate::bisector;
use crate::search::owners::{Neighbor, Owner, Owners};
use crate::search::{ABSENT, Query, SLACK};

impl Candidates {
    /// Keeps `near`, and each point whose bisector with one of those may be among the nearest.
    #[inline(always)]
    pub(super) fn cull_borders<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        query: &Query,
        list: List,
        near: List,
        view: &View<S, D>,
    ) -> List {
        let crowded = near.len > MOST_OWNERS || near.len == 0;
        for owner in (near.start..near.start + near.len).filter(|_| !crowded) {
            let limit = self.measure_borders(simd, query, owner, list, view);
            for at in (0..list.len).step_by(lanes::<S>()) {
                let excess =
                    min(load(simd, &self.excess, at), load(simd, &self.measures, at) - limit);
                store(excess, &mut self.excess, at);
            }
        }
        let mut all = near.after();
        let allowance = if crowded { ABSENT } else { 0.0 };
        for at in (0..list.len).step_by(lanes::<S>()) {
            let points = self.vector::<S, D>(simd, list.start + at);
            let matters = load(simd, &self.excess, at).simd_le(allowance);
            self.push(
                &mut all,
                points,
                matters & view.reaches(query, Metric::Euclidean, points.place),
            );
        }
        self.close(simd, all);
        all
    }

    /// Measures the bisectors of the point at `owner` in the stack with those of a list, from the
    /// box's centre. Those beyond the result matter nowhere in the box.
    #[inline(always)]
    fn measure_borders<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        query: &Query,
        owner: usize,
        list: List,
        view: &View<S, D>,
    ) -> F32s<S> {
        let owner = view.offset(each!(|axis| splat(simd, self.places[axis][owner])));
        let mut edge = splat(simd, ABSENT);
        for at in (0..list.len).step_by(lanes::<S>()) {
            let other = view.offset(self.vector::<S, D>(simd, list.start + at).place);
            let (along, apart) = bisector::<S, D>(owner, other);
            // How much the distance to this plane varies between the centre and a corner.
            let swing =
                sum::<S, _, D>(each!(|axis| (other[axis] - owner[axis]).abs() * view.half[axis]));
            // Rounding blurs the bisector of nearly coincident points: keep them, and trust none.
            let distinct = apart.simd_gt(1e-4);
            let scale = splat(simd, 1.0f32) / apart.sqrt();
            edge = min(edge, distinct.select((along * 0.5 + swing) * scale, edge));
            store(
                distinct.select((along * 0.5 - swing) * scale, splat(simd, -ABSENT)),
                &mut self.measures,
                at,
            );
        }
        splat(simd, edge.reduce_min() + query.border_blend() + SLACK)
    }

    /// Lists the few points that may be nearest in a box, each with the neighbours that matter.
    /// `order` has their tags and their places in `kept.near`.
    #[inline(always)]
    pub fn list_owners<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        query: &Query,
        kept: Kept,
        order: &[(u32, usize)],
        bounds: &Bounds,
        to: &mut Owners,
    ) {
        to.owners.clear();
        to.neighbors.clear();
        for &(tag, index) in order {
            let (owner, first) = (kept.near.start + index, to.neighbors.len());
            let place = each!(|axis| self.places[axis.min(D - 1)][owner]);
            if query.needs.borders > 0 {
                let limit = self.measure_borders::<S, D>(
                    simd,
                    query,
                    owner,
                    kept.all,
                    &View::of(simd, bounds),
                );
                for at in (0..kept.all.len).step_by(lanes::<S>()) {
                    let mut matters = load(simd, &self.measures, at).simd_le(limit).to_bitmask()
                        & ((1 << (kept.all.len - at).min(WIDE)) - 1);
                    while matters != 0 {
                        let other = kept.all.start + at + matters.trailing_zeros() as usize;
                        let across: [f32; 4] =
                            each!(|axis| self.places[axis.min(D - 1)][other] - place[axis]);
                        let apart =
                            sum::<S, _, D>(each!(|axis| splat(simd, across[axis] * across[axis])))
                                [0];
                        if apart > 0.0 {
                            to.neighbors.push(Neighbor { across, apart });
                        }
                        matters &= matters - 1;
                    }
                }
            }
            to.owners.push(Owner { place, tag, neighbors: first..to.neighbors.len() });
        }
    }
}
