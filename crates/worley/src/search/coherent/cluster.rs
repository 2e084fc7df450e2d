//! Finds the clusters of a batch, and the nearest points in each.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::{greatest, is_tuned, prelude::*};

use super::groups::{Boxes, GROUPS, Groups, extremes, samples_of, union};
use super::patches;
use crate::pattern::Metric;
use crate::pattern::geometry::ABSENT;
use crate::plan::{self, Arrangement, GROUP, Request};
use crate::query::Query;
use crate::samples::{Plane, Positions, packs, vectors};
use crate::search::borders::Owners;
use crate::search::candidates::{Bounds, Candidates, List};
use crate::search::hits::{Batch, Hits};
use crate::search::ranks::keep_least;
use crate::search::trace::{Seen, Sighting};
use crate::search::{proof, reduce};
use crate::strategy::Strategy;

/// The memory that clusters are searched in.
#[derive(Default)]
pub(in crate::search) struct Memory {
    /// The samples, measured from the list's origin, unless they are local already.
    local: [Plane<f32>; 4],
    owners: Owners,
    seen: Seen,
    /// The points of the list that are traced for a group.
    indices: Vec<u16>,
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
        let mut shared = 0.0;
        for (spacing, probed) in spacings.iter_mut().zip(probed.chunks(PROBES.len())) {
            let widest = probed.iter().copied().fold(0.0, f32::max);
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
        union::<D>(self.bounds[self.boxes.around(&run)].iter())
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
        // The search for borders finds the nearest point's rank and tag as well.
        let needs_more_points =
            needs.borders == 0 || needs.points_to_keep() > 1 || needs.offset || needs.is_traced();
        if needs_more_points {
            self.descend(simd, run.clone(), list);
        }
        if needs.borders > 0 && !needs.is_stretched {
            let bounds = &self.bounds[self.boxes.around(&run)];
            self.memory.owners.find::<S, D>(simd, query, (self.candidates, list), bounds);
        }
        if needs.is_stretched || needs.traced_borders > 0 {
            self.trace_borders(simd, run.clone(), list);
        } else if needs.borders > 0 {
            let Memory { local: localised, owners, .. } = &*self.memory;
            let measure = match needs.borders {
                1 if const { is_tuned::<S>() } => patches::measure::<S, D, 1, 4>,
                _ => patches::measure::<S, D, 4, 2>,
            };
            let samples = (local::<D>(self.batch.positions, localised), run.clone());
            measure(simd, query, (owners, self.boxes), samples, self.hits);
        }
        // Only `reduce` leaves its results unchecked.
        if needs_more_points && !(is_tuned::<S>() && query.only_f1_and_f2) {
            proof::of_range(simd, query, query.proven_distance(), self.samples(&run), self.hits);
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
                self.memory.indices.clear();
                self.memory.indices.extend(0..near.len as u16);
                for at in vectors::<S>(samples) {
                    self.see(simd, near, at);
                    self.memory.seen.nearest_points::<S, D>(simd, query, at, self.hits);
                }
            }
            _ => self.reduce(simd, samples, near),
        }
    }

    /// Finds and traces the borders of a run of groups, whose nearest points are traced.
    #[simd]
    #[inline(never)]
    fn trace_borders<S: Simd>(&mut self, simd: S, run: Range<usize>, list: List) {
        let (query, frames) = (self.query, self.batch.frames);
        for group in run {
            let (number, Memory { owners, indices, .. }) =
                (self.boxes.number_of(group), &mut *self.memory);
            if query.needs.is_stretched {
                // Under a stretch any border may be the nearest, so only the reach culls them.
                self.candidates.list_in_reach::<S, D>(
                    simd,
                    query,
                    (list, &self.bounds[number]),
                    indices,
                );
            } else {
                owners.list_across(number, indices);
            }
            for at in vectors::<S>(self.samples(&(group..group + 1))) {
                self.see(simd, list, at);
                self.memory.seen.nearest_borders::<S, D>(simd, (query, frames), at, self.hits);
            }
        }
    }

    /// Writes down the chosen points of a list, as the vector of samples from `at` on sees them.
    #[inline(always)]
    fn see<S: Simd>(&mut self, simd: S, list: List, at: usize) {
        let Memory { local: localised, seen, indices, .. } = &mut *self.memory;
        let local = local::<D>(self.batch.positions, localised);
        let samples: [F32s<S>; D] = each!(|axis| load(simd, local[axis], at));
        seen.clear();
        for &index in &*indices {
            let (place, traits, tag) = self.candidates.point::<D>(list, index.into());
            let [lift, area] = each!(|n| splat(simd, traits[n]));
            let offset = each!(|axis| splat(simd, place[axis]) - samples[axis]);
            seen.push(Sighting::<S, D> { offset, lift, area, tag: splat(simd, tag) });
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

    /// Writes what any query needs of the nearest points.
    #[inline(always)]
    fn reduce<S: Simd>(&mut self, simd: S, range: Range<usize>, list: List) {
        let shared = Shared {
            simd,
            places: each!(|axis| self.candidates.coordinates(list, axis)),
            tags: self.candidates.tags(list),
            samples: local::<D>(self.batch.positions, &self.memory.local),
        };
        let Query { metric, needs, .. } = *self.query;
        reduce::nearest_points::<S, D, _>(simd, (metric, needs), shared, range, self.hits);
    }
}

/// Points that every lane shares, and the samples in the same frame.
#[derive(Clone, Copy)]
struct Shared<'a, S, const D: usize> {
    simd: S,
    places: [&'a [f32]; D],
    tags: &'a [u32],
    samples: [&'a Plane<f32>; D],
}

impl<S: Simd, const D: usize> reduce::Source<S, D> for Shared<'_, S, D> {
    type Point = [f32; D];

    #[inline(always)]
    fn points(self) -> impl Iterator<Item = ([f32; D], u32)> {
        let places: [&[f32]; D] = each!(|axis| &self.places[axis][..self.tags.len()]);
        (0..self.tags.len()).map(
            #[inline(always)]
            move |index| (each!(|axis| places[axis][index]), self.tags[index]),
        )
    }

    #[inline(always)]
    fn offset(self, point: [f32; D], at: usize) -> [F32s<S>; D] {
        each!(|axis| splat(self.simd, point[axis]) - load(self.simd, self.samples[axis], at))
    }
}
