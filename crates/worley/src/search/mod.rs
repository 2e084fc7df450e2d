//! The exact search for the nearest points. docs/search.md tells the whole story.
//!
//! Every strategy looks at some of the points and then proves, sample by sample, that none of the
//! others can matter. The few samples left unproven are *stragglers*, which [`window`] searches
//! again ever more widely. So a strategy's tuning can cost time but never change a bit.
//!
//! | Samples | Strategy |
//! |---|---|
//! | Scattered | [`window`]: each lane hashes the cells around its own sample |
//! | Close together | [`cluster`]: hash once, and [`cull`] to the few points that matter |
//! | A fine grid | [`tiles`]: the same, and squared distances separate by axis |
//! | A coarse grid | [`sweep`]: a window whose rows are reused down a column |
//! | One | [`single`]: the cells go in the lanes |
//!
//! F1 and F2 under the Euclidean metric are *plain*, and each strategy has a tight loop for them.
//! Everything else goes through [`evaluate`].

mod block;
mod cluster;
mod cull;
mod evaluate;
mod found;
mod query;
pub(crate) mod single;
mod sweep;
mod tag;
mod tiles;
pub(crate) mod window;

pub(crate) use block::{Block, Plain};
pub(crate) use found::{Found, lane_numbers};
pub(crate) use query::{Needs, Query};
pub(crate) use tag::untag;

use worley_simd::{Level, greatest, least, prelude::*};

use crate::positions::{Plane, Positions};
use found::Stragglers;

/// A coordinate for a point that isn't there: too far to matter, but with a finite fourth power.
const ABSENT: f32 = 1000.0;

/// Every proof leaves this much room, in cells, for rounding.
const SLACK: f32 = 1e-3;

/// Runs `$body` at a SIMD level, with `$d` as a constant number of dimensions.
macro_rules! specialise {
    ($level:expr, $dimensions:expr, |$simd:ident, $d:ident| $body:expr) => {
        worley_simd::dispatch!($level, $simd => match $dimensions {
            2 => { const $d: usize = 2; $body }
            3 => { const $d: usize = 3; $body }
            _ => { const $d: usize = 4; $body }
        })
    };
}
pub(crate) use specialise;

/// Adds a value to the `K` least so far, which are in order.
#[inline(always)]
fn keep_least<S: Simd, V: SimdFloat<S>, const K: usize>(best: &mut [V; K], value: V) {
    for rank in (1..K).rev() {
        best[rank] = least(best[rank], greatest(best[rank - 1], value));
    }
    best[0] = least(best[0], value);
}

/// Samples to search, and their own seeds if they have them.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    pub positions: &'a Positions,
    pub seeds: Option<&'a [u32]>,
}

/// The memory that searches work in.
#[derive(Default)]
pub(crate) struct Searcher {
    found: Box<Found>,
    stragglers: Box<Stragglers>,
    candidates: cull::Candidates,
    tables: Box<tiles::Tables>,
    retry: Box<Retry>,
}

/// Stragglers, packed together.
#[derive(Default)]
struct Retry {
    positions: Positions,
    seeds: Plane<u32>,
    found: Found,
    stragglers: Stragglers,
}

impl Searcher {
    /// Answers a query at every sample of a batch.
    pub fn search(&mut self, level: Level, query: &Query, batch: Batch) -> &Found {
        let Self { found, stragglers, candidates, .. } = self;
        stragglers.clear();
        let width = query.first_width;
        let clustered = specialise!(level, batch.positions.dimensions, |simd, D| {
            cluster::search::<_, D>(simd, query, batch, candidates, found, stragglers)
        });
        for run in cluster::left_over(clustered, batch.positions.len()) {
            window::search(level, query, batch, run, width, found, stragglers);
        }
        self.stragglers.drop_padding(batch.positions.len());
        self.settle(level, query, batch, width + 1);
        &self.found
    }

    /// Searches ever wider windows, from `width` cells across, until no straggler is left.
    fn settle(&mut self, level: Level, query: &Query, batch: Batch, mut width: usize) {
        let (retry, pending) = (&mut *self.retry, &mut *self.stragglers);
        while !pending.indices().is_empty() && width <= window::WIDEST {
            let indices = pending.indices();
            retry.positions.pick(batch.positions, indices);
            if let Some(seeds) = batch.seeds {
                for (seed, &index) in retry.seeds.iter_mut().zip(indices) {
                    *seed = seeds[index as usize];
                }
            }
            let packed =
                Batch { positions: &retry.positions, seeds: batch.seeds.map(|_| &*retry.seeds) };
            retry.stragglers.clear();
            let all = 0..indices.len();
            window::search(
                level,
                query,
                packed,
                all,
                width,
                &mut retry.found,
                &mut retry.stragglers,
            );
            self.found.put_back(&retry.found, indices, query.needs, batch.positions.dimensions);
            retry.stragglers.drop_padding(indices.len());
            pending.keep(retry.stragglers.indices());
            width += 1 + width / 6;
        }
    }

    /// Writes a plain value at every sample of a block of a grid. `spare` is working memory.
    pub fn fill_block(
        &mut self,
        level: Level,
        query: &Query,
        block: &mut Block,
        spare: &mut Positions,
    ) {
        let Self { candidates, tables, .. } = self;
        let lines = block.lines;
        specialise!(level, lines.dimensions, |simd, D| {
            match (sweep::suits(query, lines), block.value) {
                (true, Plain::F1) => sweep::fill::<_, D, 1>(simd, query, block),
                (true, _) => sweep::fill::<_, D, 2>(simd, query, block),
                (false, _) => tiles::fill::<_, D>(simd, query, block, candidates, tables),
            }
        });
        while block.take_stragglers(spare) {
            self.stragglers.all(spare.len());
            self.settle(level, query, Batch { positions: spare, seeds: None }, 4);
            block.resolve(&self.found, spare.len());
        }
    }
}
