//! Strategies that write a [`Block`] of a grid straight to the caller's buffer.
//!
//! On a grid, a rank is made of a term for the column, one for the row and one for the layer. So a
//! point costs little more than an addition and a minimum for each vector of samples.

mod block;
mod chunk;
mod coarse;
mod fine;
mod namer;

use worley_simd::{each, with_token};

use super::candidates::Candidates;
use crate::index::pieces;
use crate::pattern::Layout;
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
        let query = &query.proving_all_it_keeps();
        if query.lattice.layout == Layout::Spaced
            && let Some((origin, bounds)) = block.bounds()
        {
            candidates.prepare(query, origin, &bounds);
        }
        fill_part(query, block, ([0; 4], block.axes.size()), (candidates, tile));
    }
}

/// Writes a part of a block as a fine grid. If a density varies much in it, it is cut up first, so
/// that crowded places needn't look as far as sparse ones.
fn fill_part(
    query: &Query,
    block: &mut Block,
    (start, size): ([usize; 4], [usize; 4]),
    (candidates, tile): (&mut Candidates, &mut Tile),
) {
    /// The least that a part is cut to. Any kernel's grain goes into it.
    const SMALLEST: [usize; 4] = [32, 16, 8, 1];
    let mut fitted = None;
    if query.lattice.is_graded {
        let [least, most] = block.spacings(query, (start, size));
        let half =
            each!(|axis| size[axis].div_ceil(2).next_multiple_of(SMALLEST[axis]).min(size[axis]));
        if most > 2.0 * least && half != size {
            for (within, size) in pieces(size, half) {
                fill_part(
                    query,
                    block,
                    (each!(|axis| start[axis] + within[axis]), size),
                    (candidates, tile),
                );
            }
            return;
        }
        // However sparse a place is, it is no farther from a point than from the crowded ones.
        let extent =
            |axis: usize| block.axes.axes[axis].extent(start[axis]..start[axis] + size[axis]);
        let diagonal = (0..query.dimensions).map(|axis| extent(axis).powi(2)).sum::<f32>().sqrt();
        fitted = Some(query.shared_at(most.min(least + diagonal)));
    }
    let query = fitted.as_ref().unwrap_or(query);
    specialise!(Tuned, query.level, query.dimensions, |simd, D| {
        fine::fill::<_, D>(simd, query, (block, start, size), candidates, tile)
    });
}
