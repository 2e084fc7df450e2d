//! Samples that lie close together: one list of points serves a whole run of them.
//!
//! A batch is cut into groups of consecutive samples. Runs of groups that fit a small box share a
//! gather, and are halved and culled until the list is short.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::{greatest, prelude::*};

use super::cull::{Bounds, Candidates, FRAME, Kept, List, MOST_OWNERS};
use super::evaluate::{Answers, Source, evaluate};
use super::owners::Owners;
use super::tag::lattice_order;
use super::{ABSENT, Batch, Query, SLACK};
use crate::Metric;
use crate::hash::salt;
use crate::metric::dot;
use crate::positions::{BATCH, Plane, Positions, WIDE, vectors};
use crate::ranks::keep_least;

const GROUP: usize = 64;
const GROUPS: usize = BATCH / GROUP;

/// A cull costs about as much as this many operations on single lanes, or thrice that with borders.
const CULL: usize = 5000;

/// The memory that clusters are searched in.
#[derive(Default)]
pub(super) struct Clusters {
    /// The samples, measured from the list's origin.
    local: [Plane<f32>; 4],
    /// The nearest candidates' tags and places in their list, in lattice order.
    order: Vec<(u32, usize)>,
    owners: Owners,
}

/// Searches the groups of samples that lie close together, and gives a bit for each of those.
#[simd]
#[inline(never)]
pub(super) fn search<S: Simd, const D: usize>(
    simd: S,
    query: &Query,
    batch: Batch,
    (candidates, clusters): (&mut Candidates, &mut Clusters),
    answers: &mut Answers,
) -> u32 {
    let len = batch.positions.len();
    let (mut hopeful, mut seeds) = (0, [0; GROUPS]);
    for (group, start) in (0..len).step_by(GROUP).enumerate().take(GROUPS) {
        let (first, last) = (start, len.min(start + GROUP) - 1);
        let mut close = last - first >= WIDE - 1;
        for axis in &batch.positions.axes[..D] {
            close &= axis.corner[first].wrapping_sub(axis.corner[last]).wrapping_add(4) <= 8;
        }
        if let Some(all) = batch.seeds {
            seeds[group] = all[first];
            close &=
                all[first..last + 1].iter().fold(0, |bits, seed| bits | (seed ^ all[first])) == 0;
        }
        hopeful |= u32::from(close) << group;
    }
    if hopeful == 0 {
        return 0;
    }
    let bounds = [Bounds { low: [0.0; 4], high: [0.0; 4] }; GROUPS];
    let mut search =
        Search::<D> { query, batch, candidates, clusters, answers, bounds, searched: 0 };
    for run in runs(hopeful) {
        let mut start = run.start;
        for same_seed in seeds[run].chunk_by(u32::eq) {
            search.start(simd, start..start + same_seed.len(), same_seed[0]);
            start += same_seed.len();
        }
    }
    search.searched
}

/// The ranges of samples that [`search`] left alone.
pub(super) fn left_over(searched: u32, len: usize) -> impl Iterator<Item = Range<usize>> {
    let left = !searched & ((1 << len.div_ceil(GROUP)) - 1);
    runs(left).map(move |run| run.start * GROUP..len.min(run.end * GROUP))
}

/// The runs of set bits.
fn runs(mut bits: u32) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let start = (bits != 0).then(|| bits.trailing_zeros())?;
        let end = start + (bits >> start).trailing_ones();
        bits &= !0 << end;
        Some(start as usize..end as usize)
    })
}

/// The samples measured from the list's origin: loose ones as they are, and others once localised.
#[inline(always)]
fn local<'a, const D: usize>(
    positions: &'a Positions,
    localised: &'a [Plane<f32>; 4],
) -> [&'a Plane<f32>; D] {
    each!(|axis| if positions.is_loose { &positions.axes[axis].fraction } else { &localised[axis] })
}

struct Search<'a, 'b, const D: usize> {
    query: &'a Query,
    batch: Batch<'a>,
    candidates: &'a mut Candidates,
    clusters: &'a mut Clusters,
    answers: &'a mut Answers<'b>,
    /// Each group's box, measured from the list's origin.
    bounds: [Bounds; GROUPS],
    searched: u32,
}

impl<const D: usize> Search<'_, '_, D> {
    #[inline(always)]
    fn samples(&self, run: &Range<usize>) -> Range<usize> {
        run.start * GROUP..self.batch.positions.len().min(run.end * GROUP)
    }

    /// How many groups share a box. The plain search never looks at fewer.
    #[inline(always)]
    fn together(&self) -> usize {
        if self.query.plain && D == 2 { 4 } else { 1 }
    }

    /// Measures a run's samples from `origin`, and finds the box of each group.
    #[inline(always)]
    fn localise<S: Simd>(&mut self, simd: S, run: Range<usize>, origin: [u32; 4]) {
        let together = self.together();
        for first in run.clone().step_by(together) {
            let groups = first..run.end.min(first + together);
            let mut bounds = Bounds { low: [0.0; 4], high: [0.0; 4] };
            for axis in 0..D {
                let (mut low, mut high) = (splat(simd, i32::MAX), splat(simd, 0i32));
                let (positions, samples) = (self.batch.positions, self.samples(&groups));
                if !positions.is_loose {
                    for at in vectors::<S>(samples.clone()) {
                        store(
                            positions.axes[axis].local(simd, at, origin[axis]),
                            &mut self.clusters.local[axis],
                            at,
                        );
                    }
                }
                let plane = local::<D>(positions, &self.clusters.local)[axis];
                for at in vectors::<S>(samples) {
                    let local = load(simd, plane, at);
                    // Those within the frame become positive, and so order as integers.
                    let bits: I32s<S> = (local + 16.0).to_bits().cast_signed();
                    (low, high) = (low.min(bits), high.max(bits));
                }
                let unpack = |bits: i32| f32::from_bits(bits as u32) - 16.0;
                (bounds.low[axis], bounds.high[axis]) =
                    (unpack(low.reduce_min()), unpack(high.reduce_max()));
            }
            self.bounds[groups].fill(bounds);
        }
    }

    #[inline(always)]
    fn bounds(&self, run: Range<usize>) -> Bounds {
        let mut all = self.bounds[run.end - 1];
        for Bounds { low, high } in self.bounds[run].iter().step_by(self.together()) {
            for axis in 0..D {
                all.low[axis] = if low[axis] < all.low[axis] { low[axis] } else { all.low[axis] };
                all.high[axis] =
                    if high[axis] > all.high[axis] { high[axis] } else { all.high[axis] };
            }
        }
        all
    }

    /// Gathers for a run of groups if it fits a small box, or else tries each half.
    #[simd]
    #[inline(never)]
    fn start<S: Simd>(&mut self, simd: S, run: Range<usize>, seed: u32) {
        let (query, axes, samples) = (self.query, &self.batch.positions.axes, self.samples(&run));
        let middle = run.start.midpoint(run.end);
        // A shared list must save more than it costs, and the plain window is hard to beat.
        let tight = query.plain && query.lattice.is_simple();
        let affordable = |cells: f32| {
            let for_each_group = match (tight, query.needs.borders) {
                (true, _) => [0.35, 1.5, 5.0],
                (false, 0) => [1.2, 3.0, 8.0],
                (false, _) => [0.75, 3.5, 8.0],
            }[D - 2];
            cells < (1.0 + for_each_group) * (1.0 + 0.3 * run.len() as f32)
        };
        let ends: f32 = (0..D).map(|axis| axes[axis].extent(samples.clone()) + 1.0).product();
        if affordable(ends) {
            let origin = each!(|axis| axes[axis].corner[samples.start.midpoint(samples.end)]);
            self.localise(simd, run.clone(), origin);
            let bounds = self.bounds(run.clone());
            let framed =
                (0..D).all(|axis| -FRAME <= bounds.low[axis] && bounds.high[axis] <= FRAME);
            if framed
                && affordable(
                    (0..D).map(|axis| bounds.high[axis] - bounds.low[axis] + 1.0).product(),
                )
            {
                let hasher = &query.lattice.hasher;
                let salts = match self.batch.seeds {
                    Some(_) => each!(|axis| salt(seed, hasher.stream, axis)),
                    None => hasher.salts,
                };
                let list = self.candidates.gather::<S, D>(simd, query, salts, origin, &bounds);
                self.searched |= (1 << run.end) - (1 << run.start);
                return self.descend(simd, run, list);
            }
        }
        // If the whole is hopeless, so are its parts.
        if run.len() > 1 && ends < [3.0, 6.0, 12.0][D - 2] * run.len() as f32 {
            self.start(simd, run.start..middle, seed);
            self.start(simd, middle..run.end, seed);
        }
    }

    #[simd]
    #[inline(never)]
    fn descend<S: Simd>(&mut self, simd: S, run: Range<usize>, list: List) {
        let (query, bounds, needs) = (self.query, self.bounds(run.clone()), self.query.needs);
        let kept = self.candidates.cull::<S, D>(simd, query, list, &bounds);
        // Halving takes two culls, and drops about a third of the needless points.
        let needless = |list: List, needed: usize| list.len.saturating_sub(needed);
        let mut waste = needless(kept.near, needs.ranks()) * query.cost_of_a_point * D;
        let mut cost = 6 * CULL;
        if needs.borders > 0 {
            // With few owners, each measures only its own borders, which halving hardly thins.
            let each = if self.has_few_owners(kept) { 3 } else { 9 + needs.borders };
            (waste, cost) = (waste + needless(kept.all, D) * each * D, 2 * cost);
        }
        if run.len() > 1 && waste * run.len() * GROUP > cost {
            let middle = run.start.midpoint(run.end);
            self.descend(simd, run.start..middle, kept.all);
            return self.descend(simd, middle..run.end, kept.all);
        }
        match (query.plain, needs.ranks()) {
            (true, 1) => self.plain::<S, 1, 4>(simd, self.samples(&run), kept.near),
            (true, _) => self.plain::<S, 2, 2>(simd, self.samples(&run), kept.near),
            _ => self.general(simd, self.samples(&run), kept, &bounds),
        }
    }

    #[inline(always)]
    fn has_few_owners(&self, kept: Kept) -> bool {
        let Query { needs, metric, .. } = self.query;
        *metric == Metric::Euclidean
            && needs.tracked() == 1
            && (1..=MOST_OWNERS).contains(&kept.near.len)
    }

    /// The `K` nearest points, for `N` vectors at a time.
    #[inline(always)]
    fn plain<S: Simd, const K: usize, const N: usize>(
        &mut self,
        simd: S,
        range: Range<usize>,
        list: List,
    ) {
        let places: [&[f32]; D] = each!(|axis| self.candidates.coordinates(list, axis));
        let local = local::<D>(self.batch.positions, &self.clusters.local);
        let Answers { found, stragglers, .. } = &mut *self.answers;
        let ranks = &mut found.ranks;
        let (horizon, step) = ((self.query.reach - SLACK).powi(2), N * lanes::<S>());
        for start in (range.start / step..range.end.div_ceil(step).min(BATCH / step))
            .map(|index| index * step)
        {
            let at = |n: usize| start + n * lanes::<S>();
            let samples: [[F32s<S>; D]; N] =
                each!(|n| each!(|axis| load(simd, local[axis], at(n))));
            let mut best = [[splat(simd, ABSENT); K]; N];
            for point in 0..list.len {
                for n in 0..N {
                    let offset: [F32s<S>; D] = each!(|axis| samples[n][axis] - places[axis][point]);
                    let rank = dot(offset, offset);
                    if point == 0 { best[n][0] = rank } else { keep_least(&mut best[n], rank) }
                }
            }
            let mut worst = best[0][K - 1];
            for n in 0..N {
                worst = greatest(worst, best[n][K - 1]);
                for rank in 0..K {
                    store(best[n][rank], &mut ranks[rank], at(n));
                }
            }
            if worst.simd_ge(horizon).any_true() {
                for n in 0..N {
                    stragglers.mark(best[n][K - 1].simd_ge(horizon), at(n));
                }
            }
        }
    }

    #[simd]
    #[inline(never)]
    fn general<S: Simd>(&mut self, simd: S, range: Range<usize>, kept: Kept, bounds: &Bounds) {
        let few = self.has_few_owners(kept);
        let (Clusters { local: localised, order, owners }, tags) =
            (&mut *self.clusters, self.candidates.tags(kept.near));
        let local = local::<D>(self.batch.positions, localised);
        order.clear();
        order.extend(tags.iter().copied().zip(0..));
        if self.query.needs.owner() {
            order.sort_unstable_by_key(|&(tag, _)| lattice_order(tag, tags[0]));
        }
        if few {
            self.candidates.list_owners::<S, D>(simd, self.query, kept, order, bounds, owners);
            return match self.query.needs.borders {
                4 => owners.search::<S, D, 4>(simd, self.query, (local, range), self.answers),
                _ => owners.search::<S, D, 1>(simd, self.query, (local, range), self.answers),
            };
        }
        let [near, all] =
            [kept.near, kept.all].map(|list| each!(|axis| self.candidates.coordinates(list, axis)));
        let shared =
            Shared::<S, D> { simd, local, order, near, all, horizon: self.query.reach - SLACK };
        // A part at a time, so that what is being worked on stays in the first-level cache.
        for start in range.clone().step_by(4 * GROUP) {
            evaluate(
                simd,
                self.query,
                &shared,
                start..range.end.min(start + 4 * GROUP),
                self.answers,
            );
        }
    }
}

/// Points that every lane shares.
struct Shared<'a, S, const D: usize> {
    simd: S,
    local: [&'a Plane<f32>; D],
    order: &'a [(u32, usize)],
    near: [&'a [f32]; D],
    all: [&'a [f32]; D],
    horizon: f32,
}

impl<S: Simd, const D: usize> Source<S, D> for Shared<'_, S, D> {
    type Point = [f32; D];

    #[inline(always)]
    fn near(&self) -> impl Iterator<Item = ([f32; D], u32)> {
        self.order.iter().map(
            #[inline(always)]
            |&(tag, index)| (each!(|axis| self.near[axis][index]), tag),
        )
    }

    #[inline(always)]
    fn bordering(&self) -> impl Iterator<Item = [f32; D]> {
        (0..self.all[0].len()).map(
            #[inline(always)]
            |index| each!(|axis| self.all[axis][index]),
        )
    }

    #[inline(always)]
    fn offset(&self, point: [f32; D], at: usize) -> [F32s<S>; D] {
        each!(|axis| splat(self.simd, point[axis]) - load(self.simd, self.local[axis], at))
    }

    #[inline(always)]
    fn horizon(&self, _: usize) -> F32s<S> {
        splat(self.simd, self.horizon)
    }
}
