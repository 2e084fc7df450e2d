//! A block of an image that is smaller than a cell, such as a game world's chunk.
//!
//! Gathering and assigning points as for a fine grid would take longer than the samples do. So the block's
//! centre is searched as one position, with the cells in the lanes, and a few of those are kept.

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use super::block::{Block, store_share};
use crate::pattern::Metric;
use crate::pattern::geometry::SLACK;
use crate::pattern::snap::in_range;
use crate::plan::LONGEST_CHUNK;
use crate::query::Query;
use crate::samples::vectors;
use crate::search::candidates::View;
use crate::search::ranks::{keep_least, merge_lanes, no_ranks};
use crate::search::single::Window;

/// How many rows are measured at a time.
const ROWS: usize = 4;

/// The points of a window, and the most that may be kept.
const POINTS: usize = 16;
const MOST_MEMBERS: usize = 10;

/// Writes a value of `K` ranks, and says whether the window was wide enough to.
#[simd]
#[inline(never)]
pub(super) fn fill<S: Simd, const K: usize>(simd: S, query: &Query, block: &mut Block) -> bool {
    if !block.is_ordered(simd) {
        return false;
    }
    let (axes, [width, height, ..]) = (&block.axes.axes, block.axes.size());
    let middle = [width / 2, height / 2];
    let centre: [f64; 2] = each!(|axis| axes[axis].coordinate(middle[axis]));
    // An octave's coordinates go on to where they can't be split again.
    if !centre.into_iter().all(in_range) {
        return false;
    }
    let (mut local, mut half) = ([[0.0; LONGEST_CHUNK]; 2], [0.0; 2]);
    for axis in 0..2 {
        let (line, middle) = (&axes[axis], middle[axis]);
        for at in vectors::<S>(0..LONGEST_CHUNK) {
            store(
                line.local(simd, at, line.corner[middle]) - line.fraction[middle],
                &mut local[axis],
                at,
            );
        }
        let [below, above] = [0..middle + 1, middle..line.len].map(|side| line.extent(side));
        half[axis] = if below > above { below } else { above } + SLACK;
    }

    let lattice = query.lattice.assume_jittered_grid();
    let window = Window::<S, 2, 4>::new(simd, &lattice, centre);
    let (mut places, mut gaps, mut at) = ([[0.0; POINTS]; 2], [0.0; POINTS], 0);
    let view = View::<S, 2>::around_origin(each!(|axis| splat(simd, half[axis])));
    let mut farthest = no_ranks::<S, K>(simd);
    window.visit::<true>(
        simd,
        &lattice,
        #[inline(always)]
        |point| {
            keep_least(&mut farthest, view.farthest(point.offset));
            store(view.gap(Metric::Euclidean, point.offset), &mut gaps, at);
            for axis in 0..2 {
                store(point.offset[axis], &mut places[axis], at);
            }
            at += lanes::<S>();
        },
    );
    // No sample's last rank is greater than this.
    let limit = merge_lanes::<S, K>(farthest)[K - 1];
    let horizon = window.horizon[0] - if half[0] > half[1] { half[0] } else { half[1] };
    if limit >= Metric::Euclidean.rank_of(horizon) {
        return false;
    }
    let mut members = 0u64;
    for at in vectors::<S>(0..POINTS) {
        members |= load(simd, &gaps, at).simd_le(limit).to_bitmask() << at;
    }

    // For each member: its x, and its term for each row.
    let (mut terms, mut count) = ([(0.0, [0.0; LONGEST_CHUNK]); MOST_MEMBERS], 0);
    if members.count_ones() as usize > MOST_MEMBERS {
        return false;
    }
    while members != 0 {
        let (point, (x, rows)) =
            (members.trailing_zeros() as usize % POINTS, &mut terms[count % MOST_MEMBERS]);
        *x = places[0][point];
        for at in vectors::<S>(0..LONGEST_CHUNK) {
            let dy = load(simd, &local[1], at) - places[1][point];
            store(Metric::Euclidean.term(dy), rows, at);
        }
        (members, count) = (members & (members - 1), count + 1);
    }

    let (share, stride) = (block.share, block.strides[1]);
    for top in (0..height.min(LONGEST_CHUNK)).step_by(ROWS) {
        for x in vectors::<S>(0..width.min(LONGEST_CHUNK)) {
            let mut best = [no_ranks::<S, K>(simd); ROWS];
            for (place, rows) in &terms[..count] {
                let column = Metric::Euclidean.term(load(simd, &local[0], x) - *place);
                for row in 0..ROWS {
                    keep_least(
                        &mut best[row],
                        column + rows[top / ROWS * ROWS % LONGEST_CHUNK + row],
                    );
                }
            }
            let values = block.conversion.formula.of_squares().apply(best);
            for row in (0..ROWS).filter(|row| top + row < height) {
                if x + lanes::<S>() <= width {
                    store_share::<S>(
                        share,
                        values[row],
                        &mut block.out[x + (top + row) * stride..],
                    );
                } else {
                    block.write_masked::<S>(
                        [x, top + row, 0, 0],
                        values[row],
                        Mask::<S>::splat(simd, false),
                    );
                }
            }
        }
    }
    true
}
