//! Samples that lie close together: one list of points serves a whole run of them.
//!
//! A batch is cut into groups of consecutive samples. Runs of groups that fit a small box share a
//! gather, and are halved and culled until the list is short.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use super::cull::{Bounds, Candidates, FRAME, Kept, List};
use super::evaluate::{Candidate, Choice, evaluate};
use super::found::Stragglers;
use super::{ABSENT, Batch, Found, Query, SLACK, keep_least};
use crate::hash::salt;
use crate::metric::dot;
use crate::positions::{BATCH, WIDE};

const GROUP: usize = 64;
const GROUPS: usize = BATCH / GROUP;

/// Halving a run pays when its needless points would cost this many operations on single lanes.
const WORTH_HALVING: usize = 24_000;

/// Searches the groups of samples that lie close together, and gives a bit for each of those.
#[simd]
#[inline(never)]
pub(super) fn search<S: Simd, const D: usize>(
    simd: S,
    query: &Query,
    batch: Batch,
    candidates: &mut Candidates,
    found: &mut Found,
    stragglers: &mut Stragglers,
) -> u32 {
    let len = batch.positions.len();
    let mut groups =
        [Group { origin: [0; 4], bounds: Bounds { low: [0.0; 4], high: [0.0; 4] }, seed: 0 };
            GROUPS];
    let mut close = 0;
    for (index, start) in (0..len).step_by(GROUP).enumerate() {
        if let Some(group) =
            Group::measure::<S, D>(simd, query, batch, start..len.min(start + GROUP))
        {
            groups[index] = group;
            close |= 1 << index;
        }
    }
    let (origin, spread, samples) = ([0; 4], Vec::new(), Vec::new());
    let mut search = Search::<S, D> {
        query,
        batch,
        candidates,
        found,
        stragglers,
        groups,
        origin,
        spread,
        samples,
    };
    for run in runs(close) {
        search.start(simd, run);
    }
    close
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

#[derive(Clone, Copy)]
struct Group {
    origin: [u32; 4],
    bounds: Bounds,
    seed: u32,
}

impl Group {
    /// The group's box, if it is small enough for a shared list to beat a window in each lane.
    #[inline(always)]
    fn measure<S: Simd, const D: usize>(
        simd: S,
        query: &Query,
        batch: Batch,
        range: Range<usize>,
    ) -> Option<Self> {
        let axes = &batch.positions.axes;
        let (first, last) = (range.start, range.end - 1);
        let far_apart = |axis: usize| {
            axes[axis].corner[first].wrapping_sub(axes[axis].corner[last]).wrapping_add(6) > 12
        };
        if range.len() < WIDE || (0..D).any(far_apart) {
            return None;
        }
        let seed = batch.seeds.map_or(0, |seeds| seeds[first]);
        if batch.seeds.is_some_and(|seeds| {
            seeds[range.clone()].iter().fold(0, |bits, s| bits | (s ^ seed)) != 0
        }) {
            return None;
        }
        let mut group =
            Self { origin: [0; 4], bounds: Bounds { low: [0.0; 4], high: [0.0; 4] }, seed };
        let mut cells = 1.0;
        for axis in 0..D {
            group.origin[axis] = axes[axis].corner[first];
            // Measured from well below, coordinates that are near are positive and order as integers.
            let below = group.origin[axis].wrapping_sub(16);
            let (mut low, mut high) = (splat(simd, i32::MAX), splat(simd, 0i32));
            for at in range.clone().step_by(lanes::<S>()) {
                let bits: I32s<S> = axes[axis].local(simd, at, below).to_bits().cast_signed();
                (low, high) = (low.min(bits), high.max(bits));
            }
            let [low, high] = [low.reduce_min(), high.reduce_max()]
                .map(|bits| f32::from_bits(bits as u32) - 16.0);
            if low < -FRAME || high > FRAME {
                return None;
            }
            (group.bounds.low[axis], group.bounds.high[axis]) = (low, high);
            cells *= high - low + 1.0;
        }
        // A window hashes as well as measures, but the plain one is narrow and has no set-up.
        let tight = query.plain && query.lattice.is_simple();
        let affordable = if tight { [4.5, 14.0, 40.0] } else { [12.0, 27.0, 64.0] };
        (cells < affordable[D - 2]).then_some(group)
    }

    /// The box, measured from another origin.
    #[inline(always)]
    fn seen_from(&self, origin: [u32; 4]) -> Bounds {
        let shift: [f32; 4] =
            each!(|axis| self.origin[axis].wrapping_sub(origin[axis]) as i32 as f32);
        Bounds {
            low: each!(|axis| self.bounds.low[axis] + shift[axis]),
            high: each!(|axis| self.bounds.high[axis] + shift[axis]),
        }
    }
}

struct Search<'a, S: Simd, const D: usize> {
    query: &'a Query,
    batch: Batch<'a>,
    candidates: &'a mut Candidates,
    found: &'a mut Found,
    stragglers: &'a mut Stragglers,
    groups: [Group; GROUPS],
    /// Where the current list is measured from.
    origin: [u32; 4],
    spread: Vec<Candidate<S, D>>,
    samples: Vec<[F32s<S>; D]>,
}

impl<S: Simd, const D: usize> Search<'_, S, D> {
    #[inline(always)]
    fn bounds(&self, run: Range<usize>) -> Bounds {
        let mut all = Bounds { low: [ABSENT; 4], high: [-ABSENT; 4] };
        for group in &self.groups[run] {
            let Bounds { low, high } = group.seen_from(self.origin);
            all.low =
                each!(|axis| if low[axis] < all.low[axis] { low[axis] } else { all.low[axis] });
            all.high =
                each!(|axis| if high[axis] > all.high[axis] { high[axis] } else { all.high[axis] });
        }
        all
    }

    /// Gathers for a run of groups if they are close to each other too, or else for each half.
    #[simd]
    #[inline(never)]
    fn start(&mut self, simd: S, run: Range<usize>) {
        let (first, middle) = (self.groups[run.start], run.start.midpoint(run.end));
        if let Some(other) = run.clone().find(|&index| self.groups[index].seed != first.seed) {
            self.start(simd, run.start..other);
            return self.start(simd, other..run.end);
        }
        self.origin = self.groups[middle].origin;
        let bounds = self.bounds(run.clone());
        let framed = (0..D).all(|axis| -FRAME <= bounds.low[axis] && bounds.high[axis] <= FRAME);
        let cells: f32 = (0..D).map(|axis| bounds.high[axis] - bounds.low[axis] + 3.5).product();
        if run.len() > 1 && !(framed && cells < [150.0, 400.0, 900.0][D - 2]) {
            self.start(simd, run.start..middle);
            return self.start(simd, middle..run.end);
        }
        let hasher = &self.query.lattice.hasher;
        let salts = match self.batch.seeds {
            Some(_) => each!(|axis| salt(first.seed, hasher.stream, axis)),
            None => hasher.salts,
        };
        let list = self.candidates.gather::<S, D>(simd, self.query, salts, self.origin, &bounds);
        self.descend(simd, run, list);
    }

    #[simd]
    #[inline(never)]
    fn descend(&mut self, simd: S, run: Range<usize>, list: List) {
        let (query, bounds) = (self.query, self.bounds(run.clone()));
        let kept = self.candidates.cull::<S, D>(simd, query, list, &bounds);
        let needless = |list: List, needed: usize| list.len.saturating_sub(needed);
        let mut waste =
            needless(kept.near, query.needs.ranks()) * if query.plain { 3 * D } else { 8 * D };
        if query.needs.borders > 0 {
            waste += needless(kept.all, D) * 12 * D;
        }
        if run.len() > 1 && waste * run.len() * GROUP > WORTH_HALVING {
            let middle = run.start.midpoint(run.end);
            self.descend(simd, run.start..middle, kept.all);
            return self.descend(simd, middle..run.end, kept.all);
        }
        let samples = run.start * GROUP..self.batch.positions.len().min(run.end * GROUP);
        match (query.plain, query.needs.ranks()) {
            (true, 1) => self.plain::<1, 4>(simd, samples, kept.near),
            (true, _) => self.plain::<2, 2>(simd, samples, kept.near),
            _ => self.general(simd, samples, kept),
        }
    }

    #[inline(always)]
    fn sample(&self, simd: S, at: usize) -> [F32s<S>; D] {
        each!(|axis| self.batch.positions.axes[axis].local(simd, at, self.origin[axis]))
    }

    /// The `K` nearest points, for `N` vectors at a time.
    #[inline(always)]
    fn plain<const K: usize, const N: usize>(&mut self, simd: S, range: Range<usize>, list: List) {
        let places: [&[f32]; D] = each!(|axis| self.candidates.coordinates(list, axis));
        let horizon = self.query.reach - SLACK;
        let step = N * lanes::<S>();
        for start in (range.start..range.end.min(BATCH + 1 - step)).step_by(step) {
            let samples: [[F32s<S>; D]; N] = each!(|n| self.sample(simd, start + n * lanes::<S>()));
            let mut best = [[splat(simd, ABSENT); K]; N];
            for point in 0..list.len {
                for n in 0..N {
                    let offset: [F32s<S>; D] = each!(|axis| samples[n][axis] - places[axis][point]);
                    keep_least(&mut best[n], dot(offset, offset));
                }
            }
            for n in 0..N {
                let at = start + n * lanes::<S>();
                let unproven = best[n][K - 1].simd_ge(horizon * horizon);
                if unproven.any_true() {
                    self.stragglers.push(simd, unproven, at);
                }
                for rank in 0..K {
                    store(best[n][rank].sqrt(), &mut self.found.distances[rank], at);
                }
            }
        }
    }

    #[inline(always)]
    fn general(&mut self, simd: S, range: Range<usize>, kept: Kept) {
        self.spread.clear();
        self.spread.reserve(kept.near.len + kept.all.len);
        self.candidates.spread(simd, kept.near, &mut self.spread);
        if self.query.needs.borders > 0 {
            self.candidates.spread(simd, kept.all, &mut self.spread);
        }
        self.samples.clear();
        self.samples.reserve(range.len() / lanes::<S>() + 1);
        for at in range.clone().step_by(lanes::<S>()) {
            self.samples.push(self.sample(simd, at));
        }
        let (near, bordering) = self.spread.split_at(kept.near.len);
        let choice = Choice { near, bordering, horizon: splat(simd, self.query.reach - SLACK) };
        evaluate(
            simd,
            self.query,
            &choice,
            (&self.samples, range.start),
            self.found,
            self.stragglers,
        );
    }
}
