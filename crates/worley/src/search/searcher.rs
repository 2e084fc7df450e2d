//! Runs the planned strategies on a batch or a block, and then settles their stragglers.

use worley_simd::prelude::*;

use super::candidates::Candidates;
use super::coherent;
use super::grid::{self, Block};
use super::hits::{Batch, Hits};
use super::stream::{self, Stream};
use super::widen::{Packed, Passes};
use crate::plan::{Arrangement, Pass, Request, Stencil};
use crate::query::Query;
use crate::samples::Positions;
use crate::specialise::specialise;
use crate::strategy::Strategy;

/// The memory that searches work in.
#[derive(Default)]
pub(crate) struct Searcher {
    hits: Box<Hits>,
    /// Samples that are copied to be searched around, one by one.
    apart: Box<Positions>,
    passes: Passes,
    packed: Box<Packed>,
    clusters: Box<coherent::Memory>,
    tiles: Box<grid::Tile>,
}

impl Searcher {
    /// Answers a query at every sample of a batch.
    pub fn search(&mut self, query: &Query, batch: Batch) -> &Hits {
        let Self { hits, apart, passes, packed, clusters, .. } = self;
        let len = batch.positions.len();
        let mut searched = coherent::Groups::default();
        if Request::in_batch(query, len, Arrangement::Unknown).is_supported_by(Strategy::Coherent) {
            searched = specialise!(General, query.level, query.dimensions, |simd, D| {
                coherent::search::<_, D>(
                    simd,
                    query,
                    batch,
                    (&mut passes.candidates, clusters),
                    hits,
                )
            });
        }
        if !searched.is_empty() {
            packed.widen(passes, (query, Pass::after_shared_search(query)), batch, hits);
        }

        let mut others = searched.other_samples(len).peekable();
        if others.peek().is_some() {
            let mut batch = batch;
            if batch.positions.is_local {
                apart.copy_from(batch.positions);
                dispatch!(query.level, simd => apart.split_local(simd));
                batch.positions = apart;
            }
            let first = Pass::first(query);
            others.for_each(|range| passes.run(query, first, (batch, range), hits));
            packed.widen(passes, (query, first.next(query)), batch, hits);
        }
        &self.hits
    }

    /// The memory for lists of points, with the thread's stored points.
    pub fn candidates(&mut self) -> &mut Candidates {
        &mut self.passes.candidates
    }

    /// Streams some points through one pass, and says how many of their values are unproven.
    pub fn stream(&mut self, query: &Query, stencil: Stencil, stream: Stream) -> usize {
        let memory = (&mut *self.apart, &mut *self.passes.runs, &mut *self.hits);
        specialise!(Tuned, query.level, query.dimensions, |simd, D| {
            stream::run::<_, D>(simd, (query, stencil), stream, memory)
        })
    }

    /// Writes every sample of a block of a grid, by a strategy that writes blocks.
    pub fn fill_block(&mut self, query: &Query, strategy: Strategy, block: &mut Block) {
        let Self { hits, apart, passes, packed, tiles, .. } = self;
        grid::fill(query, strategy, block, (&mut passes.candidates, tiles));
        while block.load_stragglers(apart) {
            let (batch, pass) = (Batch::of(apart), Pass::after_shared_search(query));
            passes.run(query, pass, (batch, 0..apart.len()), hits);
            packed.widen(passes, (query, pass.next(query)), batch, hits);
            specialise!(Tuned, query.level, query.dimensions, |simd, D| {
                block.write_stragglers::<_, D>(simd, query, hits, apart)
            });
        }
    }
}
