//! Finds the clusters of a batch, and the nearest points in each.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::{greatest, is_tuned, prelude::*};

use super::groups::{Boxes, GROUPS, Groups, extremes, samples_of};
use super::patches;
use super::shared::Shared;
use crate::pattern::Metric;
use crate::pattern::geometry::ABSENT;
use crate::plan::{self, Arrangement, GROUP, Request};
use crate::query::Query;
use crate::samples::{FrameRange, Plane, Positions, packs, vectors};
use crate::search::borders::Owners;
use crate::search::candidates::{Bounds, Candidates, List};
use crate::search::hits::{Batch, Hits};
use crate::search::ranks::keep_least;
use crate::search::{proof, reduce, trace};
use crate::strategy::Strategy;

/// The memory that clusters are searched in.
#[derive(Default)]
pub(in crate::search) struct Memory {
    /// The samples, measured from the list's origin, unless they are local already.
    local: [Plane<f32>; 4],
    owners: Owners,
    /// For each box, if the samples have frames.
    stretches: Vec<FrameRange>,
}

/// Searches the groups of samples that lie close together, and says which those were.
#[simd]
#[inline(never)]
pub(in crate::search) fn search<S: Simd, const D: usize>(
    simd: S,
    query: &Query,
    batch: Batch,
    (candidates, memory): (&mut Candidates, &mut Memory),
    hits: &mut Hits,
) -> Groups {
    let hopeful = Groups::hopeful::<D>(batch);
    if hopeful.is_empty() {
        return hopeful;
    }
    let (spacings, mut searched) = (spacings(query, batch.positions), Groups::default());
    let kind_of = |group: usize| (batch.seeds.map(|seeds| seeds[group * GROUP]), spacings[group]);
    for mut run in hopeful.runs() {
        while !run.is_empty() {
            let kind @ (seed, spacing) = kind_of(run.start);
            let end = run.clone().find(|&group| kind_of(group) != kind).unwrap_or(run.end);
            let fitted = query.lattice.is_graded.then(|| query.shared_at(spacing));
            let mut search = Search::<D> {
                query: fitted.as_ref().unwrap_or(query),
                batch,
                candidates,
                memory,
                hits,
                boxes: Boxes::default(),
                bounds: [Bounds { low: [0.0; 4], high: [0.0; 4] }; GROUPS],
                searched: &mut searched,
            };
            search.find_clusters(simd, run.start..end, seed);
            run.start = end;
        }
    }
    searched
}

/// The spacing of the points near each group. Neighbours that differ little are given the same.
#[inline]
fn spacings(query: &Query, positions: &Positions) -> [f32; GROUPS] {
    /// A strip's group has these at its corners.
    const PROBES: [usize; 4] = [0, 15, 48, 63];
    let mut spacings = [1.0; GROUPS];
    if query.lattice.is_graded {
        let last = positions.len() - 1;
        let indices = (0..=last).step_by(GROUP).flat_map(|first| PROBES.map(|probe| first + probe));
        let probed = query.spacings(&mut indices.map(|index| positions.get(index.min(last))));
        // However sparse a place is, it is no farther from a point than from the crowded ones.
        let across: f32 =
            positions.axes[..query.dimensions].iter().map(|axis| axis.extent(0..last + 1)).sum();
        let (limit, mut shared) = (probed.iter().copied().fold(1.0, f32::min) + across, 0.0);
        for (spacing, probed) in spacings.iter_mut().zip(probed.chunks(PROBES.len())) {
            let widest = probed.iter().copied().fold(0.0, f32::max).min(limit);
            if !(0.6 * shared..=shared).contains(&widest) {
                shared = 1.15 * widest;
            }
            *spacing = shared;
        }
    }
    spacings
}

/// The samples, measured from the list's origin.
#[inline(always)]
fn local<'a, const D: usize>(
    positions: &'a Positions,
    localised: &'a [Plane<f32>; 4],
) -> [&'a Plane<f32>; D] {
    each!(|axis| if positions.is_local { &positions.axes[axis].fraction } else { &localised[axis] })
}

struct Search<'a, const D: usize> {
    query: &'a Query<'a>,
    batch: Batch<'a>,
    candidates: &'a mut Candidates,
    memory: &'a mut Memory,
    hits: &'a mut Hits,
    /// The boxes of the cluster at hand, in its list's frame.
    boxes: Boxes,
    bounds: [Bounds; GROUPS],
    searched: &'a mut Groups,
}

impl<const D: usize> Search<'_, D> {
    #[inline(always)]
    fn samples(&self, run: &Range<usize>) -> Range<usize> {
        samples_of(run, self.batch.positions.len())
    }

    #[inline(always)]
    fn bounds(&self, run: Range<usize>) -> Bounds {
        Bounds::around::<D>(self.bounds[self.boxes.around(&run)].iter())
    }

    /// Measures a run's samples from `origin`, and finds its boxes.
    #[inline(always)]
    fn localise<S: Simd>(&mut self, simd: S, run: Range<usize>, origin: [u32; 4]) {
        let (positions, together) = (self.batch.positions, 1 << self.boxes.size_bits);
        for (first, bounds) in run.clone().step_by(together).zip(&mut self.bounds) {
            let samples = samples_of(&(first..run.end.min(first + together)), positions.len());
            for axis in 0..D {
                if !positions.is_local {
                    for at in vectors::<S>(samples.clone()) {
                        let local = positions.axes[axis].local(simd, at, origin[axis]);
                        store(local, &mut self.memory.local[axis], at);
                    }
                }
                let local = local::<D>(positions, &self.memory.local)[axis];
                [bounds.low[axis], bounds.high[axis]] = extremes(simd, local, samples.clone());
            }
        }
    }

    /// Searches a run of groups if it fits a small box, or else tries each half.
    #[simd]
    #[inline(never)]
    fn find_clusters<S: Simd>(&mut self, simd: S, run: Range<usize>, seed: Option<u32>) {
        let (query, axes, samples) = (self.query, &self.batch.positions.axes, self.samples(&run));
        let is_planned = |cells: f32| {
            Request::in_batch(query, samples.len(), Arrangement::Cluster { cells }).strategy()
                == Strategy::Coherent
        };
        let per_cell = 1.0 / query.spacing;
        // The box of the first and last samples is a quick guess at that of them all.
        let guess: f32 =
            (0..D).map(|axis| axes[axis].extent(samples.clone()) * per_cell + 1.0).product();
        if is_planned(guess) {
            let origin = each!(|axis| axes[axis].corner[samples.start.midpoint(samples.end)]);
            self.boxes = Boxes {
                first: run.start,
                size_bits: plan::groups_in_a_box(query, run.len(), guess).ilog2(),
            };
            self.localise(simd, run.clone(), origin);
            let bounds @ Bounds { low, high } = self.bounds(run.clone());
            if bounds.fits_frame::<D>()
                && is_planned(
                    (0..D).map(|axis| (high[axis] - low[axis]) * per_cell + 1.0).product(),
                )
            {
                let salts = query.lattice.hasher.salts_of(seed);
                let list = self.candidates.gather::<S, D>(simd, query, salts, origin, &bounds);
                if self.candidates.suits::<S, D>(simd, query, (list, &bounds), samples.len()) {
                    return self.search_cluster(simd, run, list);
                }
            }
        }
        if run.len() > 1 && plan::halves_may_cluster(query, run.len(), guess) {
            let middle = run.start.midpoint(run.end);
            self.find_clusters(simd, run.start..middle, seed);
            self.find_clusters(simd, middle..run.end, seed);
        }
    }

    /// Searches a run of groups, given every point within reach of it.
    #[inline(always)]
    fn search_cluster<S: Simd>(&mut self, simd: S, run: Range<usize>, list: List) {
        let query = self.query;
        let needs = query.needs;
        self.searched.insert(&run);
        if query.needs_sorted_list() {
            self.candidates.sort(list);
        }
        // The search for borders finds the nearest point's rank and tag, and may trace it too.
        let traces_borders = needs.borders > 0 && needs.is_traced();
        let needs_more_points =
            needs.borders == 0 || needs.points_to_keep() > 1 || (needs.offset && !traces_borders);
        if needs_more_points {
            self.descend(simd, run.clone(), list);
        }
        if needs.borders > 0 {
            self.find_borders(simd, run.clone(), list);
        }
        // Only `reduce` and `trace` leave their results unchecked.
        if (needs_more_points || traces_borders) && !(is_tuned::<S>() && query.only_f1_and_f2) {
            proof::of_range(simd, query, query.proven_distance(), self.samples(&run), self.hits);
        }
    }

    #[inline(always)]
    fn find_borders<S: Simd>(&mut self, simd: S, run: Range<usize>, list: List) {
        let (query, boxes, Batch { positions, frames, .. }) = (self.query, self.boxes, self.batch);
        let Memory { local: localised, owners, stretches } = &mut *self.memory;
        stretches.clear();
        if let Some(frames) = frames {
            let samples = |number: usize| samples_of(&boxes.groups_of(number), positions.len());
            stretches.extend(
                boxes.around(&run).map(|number| frames.range::<S, D>(simd, samples(number))),
            );
        }
        let bounds = (&self.bounds[boxes.around(&run)], &**stretches);
        owners.find::<S, D>(simd, query, (self.candidates, list), bounds);
        let local = local::<D>(positions, localised);
        if query.needs.is_traced() {
            let trace = match query.needs.borders {
                1 if const { is_tuned::<S>() && D < 4 } => patches::trace::<S, D, 1>,
                _ => patches::trace::<S, D, 4>,
            };
            let shared = Shared::new(simd, (self.candidates, list), local);
            trace(
                simd,
                (query, frames),
                (owners, boxes),
                (shared, samples_of(&run, positions.len())),
                self.hits,
            );
        } else {
            let measure = match query.needs.borders {
                1 if const { is_tuned::<S>() } => patches::measure::<S, D, 1, 4>,
                _ => patches::measure::<S, D, 4, 2>,
            };
            measure(simd, query, (owners, boxes), (local, run), self.hits);
        }
    }

    /// Culls a list for a run of groups, and finds their nearest points in it or in each half's.
    #[simd]
    #[inline(never)]
    fn descend<S: Simd>(&mut self, simd: S, run: Range<usize>, list: List) {
        let (query, samples) = (self.query, self.samples(&run));
        let near = self.candidates.cull::<S, D>(simd, query, list, &self.bounds(run.clone()));
        if run.len() > 1 && plan::halving_pays(query, samples.len(), near.len) {
            let middle = run.start.midpoint(run.end);
            self.descend(simd, run.start..middle, near);
            return self.descend(simd, middle..run.end, near);
        }
        match (query.only_f1_and_f2, query.needs.points_to_prove()) {
            (true, 1) if const { is_tuned::<S>() } => {
                self.find_ranks::<S, 1, 4>(simd, samples, near)
            }
            (true, _) if const { is_tuned::<S>() } => {
                self.find_ranks::<S, 2, 2>(simd, samples, near)
            }
            _ if query.is_traced() => {
                let (shared, hits) = self.shared(simd, near);
                trace::nearest_points::<S, D, _>(simd, query, (shared, samples), hits);
            }
            _ => {
                let (shared, hits) = self.shared(simd, near);
                reduce::nearest_points::<S, D, _>(
                    simd,
                    (query.metric, query.needs),
                    shared,
                    samples,
                    hits,
                );
            }
        }
    }

    /// Writes and proves the `K` least Euclidean ranks. `N` vectors share the loads of each point.
    #[inline(always)]
    fn find_ranks<S: Simd, const K: usize, const N: usize>(
        &mut self,
        simd: S,
        range: Range<usize>,
        list: List,
    ) {
        let places: [&[f32]; D] = each!(|axis| self.candidates.coordinates(list, axis));
        let local = local::<D>(self.batch.positions, &self.memory.local);
        let (hits, horizon) = (&mut *self.hits, self.query.horizon());
        for first in packs::<S, N>(range) {
            let at = |n: usize| first + n * lanes::<S>();
            let samples: [[F32s<S>; D]; N] =
                each!(|n| each!(|axis| load(simd, local[axis], at(n))));
            let mut best = [[splat(simd, ABSENT); K]; N];
            for point in 0..list.len {
                for n in 0..N {
                    let offset: [F32s<S>; D] = each!(|axis| samples[n][axis] - places[axis][point]);
                    let rank = Metric::Euclidean.rank(simd, offset);
                    if point == 0 { best[n][0] = rank } else { keep_least(&mut best[n], rank) }
                }
            }
            let mut worst = best[0][K - 1];
            for n in 0..N {
                worst = greatest(worst, best[n][K - 1]);
                for rank in 0..K {
                    store(best[n][rank], &mut hits.points[rank], at(n));
                }
            }
            if worst.simd_ge(horizon).any_true() {
                let proven: [Mask<S>; N] = each!(|n| best[n][K - 1].simd_lt(horizon));
                hits.stragglers.add_pack::<S, N>(proven, first);
            }
        }
    }

    #[inline(always)]
    fn shared<'a, S: Simd>(&'a mut self, simd: S, list: List) -> (Shared<'a, S, D>, &'a mut Hits) {
        let samples = local::<D>(self.batch.positions, &self.memory.local);
        (Shared::new(simd, (self.candidates, list), samples), self.hits)
    }
}
