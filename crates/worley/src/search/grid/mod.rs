//! Strategies that write a [`Block`] of a grid straight to the caller's buffer.
//!
//! On a grid, a rank is made of a term for the column, one for the row and one for the layer. So a
//! point costs little more than an addition and a minimum for each vector of samples.

mod block;
mod chunk;
mod coarse;
mod fine;
mod namer;

use worley_simd::with_token;

use super::candidates::Candidates;
use crate::query::Query;
use crate::specialise::specialise;
use crate::strategy::Strategy;
pub(crate) use block::Block;
pub(super) use fine::Tile;
pub(crate) use namer::{NameFunction, Namer};

/// Writes a block, but for the stragglers that it lists there.
pub(super) fn fill(
    query: &Query,
    strategy: Strategy,
    block: &mut Block,
    (candidates, tile): (&mut Candidates, &mut Tile),
) {
    let (level, dimensions, ranks) = (query.level, query.dimensions, query.needs.points_to_keep());
    if strategy == Strategy::CoarseGrid {
        return with_token!(Tuned, level, simd => match (dimensions, ranks) {
            // In 2D, two vectors side by side share the little that a row costs.
            (2, 1) => coarse::fill::<_, 2, 1, 2>(simd, query, block),
            (2, _) => coarse::fill::<_, 2, 2, 2>(simd, query, block),
            (_, 1) => coarse::fill::<_, 3, 1, 1>(simd, query, block),
            (_, _) => coarse::fill::<_, 3, 2, 1>(simd, query, block),
        });
    }
    // A chunk whose one window proves too small is searched as any fine grid is.
    let is_written = strategy == Strategy::Chunk
        && with_token!(Tuned, level, simd => match ranks {
            1 => chunk::fill::<_, 1>(simd, query, block),
            _ => chunk::fill::<_, 2>(simd, query, block),
        });
    if !is_written {
        // It proves all of the ranks that it keeps, so it must reach as far as the last of them.
        let mut query = query.proving_all_it_keeps();
        if query.lattice.is_graded {
            query = query.shared_at(block.spacing(&query));
        }
        let query = &query;
        specialise!(Tuned, level, dimensions, |simd, D| {
            fine::fill::<_, D>(simd, query, block, candidates, tile)
        });
    }
}
