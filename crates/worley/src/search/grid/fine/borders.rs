//! The inner loop for `edge` and `round`: a patch's owners and their borders against all its samples.

use fearless_simd_macros::simd;
use worley_simd::{align_stack, prelude::*};

use super::measure::write;
use super::terms::{MOST, MOST_PATCHES};
use super::tile::Tile;
use super::tiling::Tiling;
use crate::index::offset;
use crate::pattern::geometry::RankKind;
use crate::query::Query;
use crate::search::candidates::{Bounds, Candidates, List};
use crate::search::grid::block::Block;
use crate::search::ranks::no_ranks;
use crate::values::{Conversion, Share};

impl Tile {
    /// Finds the owners in each patch, given the points within reach of the tile.
    #[inline(always)]
    pub(super) fn find_owners<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        (query, tiling): (&Query, &Tiling),
        (candidates, list): (&Candidates, List),
    ) {
        let mut bounds = [Bounds { low: [0.0; 4], high: [0.0; 4] }; MOST_PATCHES];
        for (bounds, patch) in bounds.iter_mut().zip(tiling.patches()) {
            for axis in 0..D {
                [bounds.low[axis], bounds.high[axis]] = self.ends(tiling, patch, axis);
            }
        }
        self.owners.find::<S, D>(
            simd,
            query,
            (candidates, list),
            (&bounds[..tiling.patches().len()], &[]),
        );
    }
}

/// How many rows are written at a time, a vector of each.
pub(super) const ROWS: usize = 4;

/// Writes a formula of the `K` nearest borders. `N` rows at a time are measured, in registers.
#[simd]
#[inline(never)]
pub(super) fn measure<S: Simd, const D: usize, const K: usize, const N: usize>(
    simd: S,
    (query, tiling): (&Query, &Tiling),
    tile: &Tile,
    block: &mut Block,
) {
    align_stack(simd);
    let (query, share, strides) = (&{ *query }, block.share, block.strides);
    let conversion = Conversion { ranks: RankKind::Border, ..block.conversion };
    for (number, patch) in tiling.patches().iter().enumerate().take(MOST_PATCHES) {
        let patch = patch.map(usize::from);
        let end: [usize; 3] = each!(|axis| tile.size[axis].min(patch[axis] + tiling.patch[axis]));
        for z in patch[2]..end[2] {
            for y in (patch[1]..end[1]).step_by(ROWS) {
                for x in (patch[0]..end[0]).step_by(lanes::<S>()) {
                    let mut ranks = [no_ranks::<S, K>(simd); ROWS];
                    let mut proven = [Mask::<S>::splat(simd, true); ROWS];
                    let mut is_whole = x + lanes::<S>() <= end[0] && y + ROWS <= end[1];
                    for top in (0..ROWS).step_by(N) {
                        let samples = each!(|row| each!(|axis| match axis {
                            0 => load(simd, &tile.local[0], x % MOST[0]),
                            _ => splat(
                                simd,
                                tile.local[axis][[x, y + top + row, z, 0][axis] % MOST[0]]
                            ),
                        }));
                        let measured = tile.owners.measure::<S, D, K, N>(simd, number, samples);
                        ranks[top..][..N].copy_from_slice(&measured.borders);
                        if !measured.is_all_proven(query) {
                            proven[top..][..N].copy_from_slice(&measured.proven(query));
                            is_whole = false;
                        }
                    }
                    let values = conversion.apply(ranks);
                    let index = each!(|axis| tile.start[axis] + [x, y, z, 0][axis]);
                    if is_whole {
                        let out = &mut block.out[offset(index, strides)..];
                        write::<S, 1, ROWS>(
                            out,
                            strides[1],
                            (share, share == Share::WHOLE),
                            values,
                        );
                    } else {
                        write_masked(simd, block, index, &{ values }[..ROWS.min(end[1] - y)], &{
                            proven
                        });
                    }
                }
            }
        }
    }
}

/// Writes a vector of each row from `index` on, though they may overhang or have unproven lanes.
#[simd]
#[inline(never)]
fn write_masked<S: Simd>(
    _: S,
    block: &mut Block,
    [x, y, z, w]: [usize; 4],
    values: &[F32s<S>],
    proven: &[Mask<S>],
) {
    for (row, (&values, &proven)) in values.iter().zip(proven).enumerate() {
        block.write_masked::<S>([x, y + row, z, w], values, !proven);
    }
}
