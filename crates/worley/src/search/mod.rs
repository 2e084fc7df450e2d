//! The exact search for the nearest points. docs/search.md tells the whole story.
//!
//! Every strategy looks at some of the points and then proves, sample by sample, that none of the
//! others can matter. The few samples left unproven are *stragglers*, which [`window`] searches
//! again ever more widely. So a strategy's tuning can cost time but never change a bit.
//!
//! | Samples | Strategy |
//! |---|---|
//! | Scattered | [`window`]: each lane hashes the cells around its own sample; [`narrow`] and [`stream`] for the commonest queries |
//! | Close together | [`cluster`]: hash once, and [`cull`] to the few points that matter; [`owners`] if those are very few |
//! | A fine grid | [`tiles`]: the same, and ranks separate by axis |
//! | A chunk smaller than a cell | [`small`]: one window serves it all |
//! | A row or a column | [`line`]: a ribbon of cells is hashed once |
//! | A coarse grid | [`sweep`]: a window whose rows are reused down a column |
//! | One | [`single`]: the cells go in the lanes |
//!
//! F1 and F2 under the Euclidean metric are *plain*, and each strategy has a tight loop for them.
//! What has no loop of its own goes through [`evaluate`].

mod block;
mod cluster;
mod cull;
mod evaluate;
mod found;
mod line;
mod namer;
mod narrow;
mod owners;
mod query;
pub(crate) mod single;
mod small;
pub(crate) mod span;
pub(crate) mod stream;
mod sweep;
mod tag;
mod tiles;
mod window;

pub(crate) use block::{Block, Share};
pub(crate) use found::Found;
pub(crate) use line::coarsest_line;
pub(crate) use namer::{NameFunction, Namer};
pub(crate) use query::{Needs, Query};
pub(crate) use tag::untag;

use worley_simd::{Level, prelude::*, with_token};

use crate::positions::{Plane, Positions};

use evaluate::Answers;
use found::Stragglers;

/// A coordinate for a point that isn't there: too far to matter, but with a finite fourth power.
pub(crate) const ABSENT: f32 = 1000.0;

/// Every proof leaves this much room, in cells, for rounding.
const SLACK: f32 = 1e-3;

/// Calls `#[simd]` functions at a SIMD level, with `$d` as a constant number of dimensions.
macro_rules! specialise {
    (tuned $level:expr, $dimensions:expr, |$simd:ident, $d:ident| $body:expr) => {
        worley_simd::with_token!(tuned $level, $simd => specialise!(@ $dimensions, $d, $body))
    };
    ($level:expr, $dimensions:expr, |$simd:ident, $d:ident| $body:expr) => {
        worley_simd::with_token!($level, $simd => specialise!(@ $dimensions, $d, $body))
    };
    (@ $dimensions:expr, $d:ident, $body:expr) => {
        match $dimensions {
            2 => { const $d: usize = 2; $body }
            3 => { const $d: usize = 3; $body }
            _ => { const $d: usize = 4; $body }
        }
    };
}
pub(crate) use specialise;

/// Samples to search, and their own seeds if they have them.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    pub positions: &'a Positions,
    pub seeds: Option<&'a [u32]>,
}

/// A query for a range of a batch's samples.
struct Job<'a, 'b> {
    query: &'a Query,
    batch: Batch<'a>,
    range: std::ops::Range<usize>,
    answers: &'a mut Answers<'b>,
}

/// The memory that searches work in.
#[derive(Default)]
pub(crate) struct Searcher {
    found: Box<Found>,
    stragglers: Stragglers,
    candidates: cull::Candidates,
    ranks: Box<Plane<f32>>,
    clusters: Box<cluster::Clusters>,
    windows: Box<window::Windows>,
    queue: Box<stream::Queue>,
    tables: Box<tiles::Tables>,
    ribbon: Box<line::Ribbon>,
    retry: Box<Retry>,
}

/// Stragglers, packed together.
#[derive(Default)]
struct Retry {
    /// Where in their batch they came from.
    indices: Plane<u32>,
    /// Which of them are still unproven.
    again: Plane<u32>,
    positions: Positions,
    seeds: Plane<u32>,
    found: Found,
}

/// Copies the samples of a batch at `indices`, and their seeds.
fn pack<'a>(
    level: Level,
    batch: Batch,
    indices: &[u32],
    (positions, seeds): (&'a mut Positions, &'a mut Plane<u32>),
) -> Batch<'a> {
    match batch.positions.dimensions {
        2 => positions.pick::<2>(batch.positions, indices),
        3 => positions.pick::<3>(batch.positions, indices),
        _ => positions.pick::<4>(batch.positions, indices),
    }
    if positions.is_loose {
        dispatch!(level, simd => positions.tighten(simd));
    }
    if let Some(all) = batch.seeds {
        seeds.iter_mut().zip(indices).for_each(|(seed, &index)| *seed = all[index as usize]);
    }
    Batch { positions, seeds: batch.seeds.and(Some(seeds)) }
}

impl Searcher {
    /// Answers a query at every sample of a batch.
    pub fn search(&mut self, level: Level, query: &Query, batch: Batch) -> &Found {
        let Self { found, stragglers, ranks, candidates, clusters, windows, retry, .. } = self;
        let (width, len) = (query.first_width, batch.positions.len());
        let answers = &mut Answers { found, stragglers, ranks };
        let clustered = specialise!(level, batch.positions.dimensions, |simd, D| {
            cluster::search::<_, D>(simd, query, batch, (candidates, clusters), answers)
        });
        let mut left_over = cluster::left_over(clustered, len).peekable();
        let mut tight = batch;
        if batch.positions.is_loose && left_over.peek().is_some() {
            retry.positions.copy_from(batch.positions);
            dispatch!(level, simd => retry.positions.tighten(simd));
            tight.positions = &retry.positions;
        }
        for range in left_over {
            window::search(level, Job { query, batch: tight, range, answers }, width, windows);
        }
        let mut pending = dispatch!(level, _simd => stragglers.drain(len, &mut retry.indices));
        if pending > 0 && level.is_tuned() && narrow::has_faces(query) {
            let Retry { indices, positions, seeds, found: faces, .. } = &mut **retry;
            let packed = pack(level, batch, &indices[..pending], (positions, seeds));
            pending = specialise!(
                tuned level,
                batch.positions.dimensions,
                |simd, D| narrow::add_faces::<_, D>(
                    simd,
                    query,
                    (packed, indices),
                    (found, faces),
                    &mut windows.runs
                )
            );
        }
        self.settle(level, query, batch, pending, width + 1);
        &self.found
    }

    /// Searches ever wider windows, from `width` cells across, until the first `pending` of the
    /// retry's indices are all proven.
    fn settle(
        &mut self,
        level: Level,
        query: &Query,
        batch: Batch,
        mut pending: usize,
        mut width: usize,
    ) {
        let Self { stragglers, ranks, windows, retry, .. } = self;
        while pending > 0 && width <= window::WIDEST {
            let Retry { indices, again, positions, seeds, found } = &mut **retry;
            let packed = pack(level, batch, &indices[..pending], (positions, seeds));
            let answers = &mut Answers { found, stragglers, ranks };
            window::search(
                level,
                Job { query, batch: packed, range: 0..pending, answers },
                width,
                windows,
            );
            self.found.put_back(
                found,
                &indices[..pending],
                query.needs,
                batch.positions.dimensions,
            );
            pending = dispatch!(level, _simd => stragglers.drain(pending, again));
            for position in 0..pending {
                indices[position] = indices[again[position] as usize];
            }
            width += 1 + width / 6;
        }
    }

    /// Writes a value or a name at every sample of a block of a grid, at a level that is tuned.
    /// `spare` is working memory.
    pub fn fill_block(
        &mut self,
        level: Level,
        query: &Query,
        block: &mut Block,
        spare: &mut Positions,
    ) {
        let Self { candidates, tables, ribbon, .. } = self;
        let (lines, ranks) = (block.lines, query.needs.tracked());
        if let Some(axis) = line::axis_of(query, block) {
            with_token!(tuned level, simd => match ranks {
                1 => line::fill::<_, 1, 3>(simd, (query, axis), block, ribbon),
                _ => line::fill::<_, 2, 4>(simd, (query, axis), block, ribbon),
            });
        } else if small::suits(query, block)
            && with_token!(tuned level, simd => match ranks {
                1 => small::fill::<_, 1>(simd, query, block),
                _ => small::fill::<_, 2>(simd, query, block),
            })
        {
            return;
        } else {
            specialise!(tuned level, lines.dimensions, |simd, D| {
                match (sweep::suits(query, lines), ranks) {
                    (true, 1) => sweep::fill::<_, D, 1, { sweep::across(D) }>(simd, query, block),
                    (true, _) => sweep::fill::<_, D, 2, { sweep::across(D) }>(simd, query, block),
                    (false, _) => tiles::fill::<_, D>(simd, query, block, candidates, tables),
                }
            });
        }
        while block.take_stragglers(spare) {
            self.retry
                .indices
                .iter_mut()
                .zip(0..spare.len() as u32)
                .for_each(|(slot, index)| *slot = index);
            self.settle(level, query, Batch { positions: spare, seeds: None }, spare.len(), 4);
            specialise!(tuned level, lines.dimensions, |simd, D| block.resolve::<_, D>(
                simd,
                query,
                &self.found,
                spare
            ));
        }
    }
}
