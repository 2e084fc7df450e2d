//! Gathering the stored points around a box.

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use super::stack::{Candidate, Candidates, List};
use super::view::{Bounds, View};
use crate::index::advance;
use crate::pattern::Metric;
use crate::plan;
use crate::query::Query;
use crate::samples::MAX_LANES;
use crate::search::tag::Packing;

/// Culls name points by 16 bits. So long a list would save nothing in any case.
const LONGEST_SHARED: usize = 1 << 15;

/// The first of the cells within reach of a box, and how many there are along each axis.
#[inline(always)]
fn cells_in_reach(query: &Query, origin: [u32; 4], bounds: &Bounds) -> ([u32; 4], [usize; 4]) {
    let (mut first, mut cells) = ([0; 4], [1; 4]);
    for axis in 0..query.dimensions {
        let lowest = (bounds.low[axis] - query.reach).floor() as i32;
        first[axis] = origin[axis].wrapping_add_signed(lowest);
        cells[axis] = ((bounds.high[axis] + query.reach).floor() as i32 - lowest) as usize + 1;
    }
    (first, cells)
}

impl Candidates {
    /// Gets spaced points ready for a large box, whose parts are about to be gathered for.
    pub fn prepare(&mut self, query: &Query, origin: [u32; 4], bounds: &Bounds) {
        let pattern = (query, query.lattice.hasher.salts);
        let wanted = self.store.open(pattern, cells_in_reach(query, origin, bounds), false);
        self.store.prepare(&wanted);
    }

    /// Whether `len` samples in a box should share a list that was gathered for it.
    #[inline(always)]
    pub fn suits<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        query: &Query,
        (list, bounds): (List, &Bounds),
        len: usize,
    ) -> bool {
        match list.len {
            listed if listed > LONGEST_SHARED => false,
            listed
                if !query.lattice.is_stored() || plan::sharing_pays(query, len, listed, listed) =>
            {
                true
            }
            listed => plan::sharing_pays(
                query,
                len,
                listed,
                self.cull::<S, D>(simd, query, list, bounds).len,
            ),
        }
    }

    /// [`Self::gather`] for stored points, which come in lattice order. Unless the box is a single
    /// sample, it stops short once the list is longer than [`LONGEST_SHARED`].
    #[simd]
    #[inline(never)]
    pub(super) fn gather_stored<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        (query, salts): (&Query, [u32; 4]),
        origin: [u32; 4],
        bounds: &Bounds,
    ) -> List {
        let is_shared = bounds.low != bounds.high;
        let wanted =
            self.store.open((query, salts), cells_in_reach(query, origin, bounds), is_shared);
        let (view, metric) = (View::<S, D>::of(simd, bounds), query.metric.separable());
        let (mut list, mut steps) = (List { start: 0, len: 0 }, [0; 4]);
        self.reserve(MAX_LANES);
        while !is_shared || list.len <= LONGEST_SHARED {
            let mut cell = wanted.cell(steps);
            let wall =
                |cell: [u32; 4], axis: usize| cell[axis].wrapping_sub(origin[axis]) as i32 as f32;
            // The run's nearest place to the box's centre is as near as any of its points.
            let nearest = each!(|axis| {
                let side = if axis == 0 { wanted.run as f32 } else { 1.0 };
                let low = splat(simd, wall(cell, axis));
                view.centre[axis].max(low).min(low + side)
            });
            let room = metric.rank_of(query.reach) - view.gap(metric, nearest)[0];
            let run = (room >= 0.0).then(|| self.store.run(&wanted, steps));
            if let Some(run) = run.filter(|run| run.least_lift <= room) {
                cell[0] = run.first_x;
                let tag = Packing::STORED.of_cell(&cell[..D]);
                self.reserve(list.len + run.sites.len() + 2 * MAX_LANES);
                for at in run.sites.clone().step_by(lanes::<S>()) {
                    let (site, is_site) = self.store.vector(simd, &run, at);
                    let place = each!(|axis| site.place[axis] + wall(cell, axis));
                    let keep = is_site
                        & match metric {
                            Metric::Euclidean => {
                                view.reaches(query, Metric::Euclidean, place, site.lift)
                            }
                            _ => view.reaches(query, metric, place, site.lift),
                        };
                    if keep.any_true() {
                        self.push_traits::<S>(list, [site.lift, site.area], keep);
                        self.push::<S, D>(
                            &mut list,
                            Candidate { place, tag: site.name + tag },
                            keep,
                        );
                    }
                }
            }
            steps[0] += wanted.run - 1;
            if !advance(&mut steps, &wanted.cells) {
                break;
            }
        }
        self.close(simd, list);
        list
    }
}
