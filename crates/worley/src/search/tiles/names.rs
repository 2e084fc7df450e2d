//! A name for the nearest point at each sample of a fine grid, such as its label.
//!
//! A patch has few points, so each is named once, and its name rides along with its distance.

use fearless_simd::{f32x16, u32x16};
use fearless_simd_macros::simd;
use worley_simd::{Level, greatest, least, prelude::*};

use super::{Patch, Tables};
use crate::index::offset;
use crate::positions::{Positions, WIDE};
use crate::search::cull::{Candidates, List};
use crate::search::tag::untag_one;
use crate::search::{ABSENT, Batch, Block, Query, SLACK, Searcher, specialise};

/// How many rows are measured at a time.
const ROWS: usize = 2;

/// Names the point in a cell and slot. A [`Block`] that has one gets names, as the bits of floats.
pub(crate) type Namer<'a> = &'a mut dyn FnMut([i32; 4], u32) -> u32;

#[derive(Default)]
pub(super) struct Names {
    /// The name of each point of the tile's list, once a patch has needed it.
    known: Vec<Option<u32>>,
    /// The patch's points, in lattice order.
    members: Vec<Member>,
}

#[derive(Clone, Copy)]
struct Member {
    tag: u32,
    name: u32,
    /// Its place in the patch's tables.
    index: usize,
}

impl Searcher {
    /// Has the block's namer name the nearest point at every sample. `spare` is working memory.
    pub fn name_block(
        &mut self,
        level: Level,
        query: &Query,
        block: &mut Block,
        spare: &mut Positions,
    ) {
        let (Self { candidates, tables, .. }, dimensions) = (&mut *self, block.lines.dimensions);
        specialise!(level, dimensions, |simd, D| super::fill::<_, D, 1, 4>(
            simd, query, block, candidates, tables
        ));
        while block.take_stragglers(spare) {
            let found = self.search(level, query, Batch { positions: spare, seeds: None });
            let namer = block.namer.as_mut().expect("the caller gave a namer");
            let last = block.stragglers.drain(block.stragglers.len() - spare.len()..);
            for (n, index) in last.enumerate() {
                let corner = each!(|axis| spare.axes[axis].corner[n]);
                let (cell, slot) = untag_one(found.tags[n], corner, dimensions);
                block.out[offset(index.map(usize::from), block.strides)] =
                    f32::from_bits(namer(cell, slot));
            }
        }
    }
}

/// As `tiles::measure`, for the name of the nearest point.
#[simd]
#[inline(never)]
pub(super) fn measure<S: Simd, const D: usize>(
    simd: S,
    query: &Query,
    block: &mut Block,
    tables: &mut Tables,
    patch: &Patch,
    points: (&Candidates, List),
) {
    name_members::<D>(block, tables, patch, points);
    let Tables { xs, rows, layers, names, local, .. } = &*tables;
    let (horizon, stride) = ((query.reach - SLACK).powi(2), block.strides[1]);
    let first: [usize; 4] = each!(|axis| patch.tile[axis] + patch.first.get(axis).unwrap_or(&0));
    let columns = &local[0][patch.first[0]..][..patch.size[0].next_multiple_of(WIDE)];
    for z in 0..if D == 2 { 1 } else { patch.size[2].min(WIDE) } {
        for y in (0..patch.size[1].div_ceil(ROWS).min(WIDE / ROWS)).map(|group| group * ROWS) {
            let whole = if y + ROWS <= patch.size[1] { patch.size[0] / WIDE } else { 0 };
            for (column, samples) in columns.as_chunks::<WIDE>().0.iter().enumerate() {
                let samples = f32x16::load_array_ref(simd, samples);
                let mut best = [f32x16::splat(simd, ABSENT); ROWS];
                let mut owners = [u32x16::splat(simd, 0); ROWS];
                for &Member { name, index, .. } in &names.members {
                    let dx = samples - xs[index];
                    let rest = if D == 2 { dx * dx } else { dx * dx + layers[index].0[z] };
                    for row in 0..ROWS {
                        let rank = rest + rows[index].0[y + row];
                        // Points come in lattice order, so the later one wins a tie.
                        let wins = rank.simd_le(best[row]);
                        owners[row] = wins.select(u32x16::splat(simd, name), owners[row]);
                        best[row] = least(best[row], rank);
                    }
                }
                let mut index = [first[0] + column * WIDE, first[1] + y, first[2] + z, first[3]];
                let owners: [f32x16<S>; ROWS] = each!(|row| owners[row].bitcast());
                if column < whole && greatest(best[0], best[1]).simd_lt(horizon).all_true() {
                    let out = &mut block.out[offset(index, block.strides)..];
                    for row in 0..ROWS {
                        owners[row].store_slice(&mut out[row * stride..][..WIDE]);
                    }
                    continue;
                }
                for row in 0..ROWS {
                    if y + row < patch.size[1] {
                        block.put(
                            index,
                            &owners[row].to_array(),
                            best[row].simd_ge(horizon).to_bitmask(),
                        );
                        index[1] += 1;
                    }
                }
            }
        }
    }
}

/// Lists the points that [`Tables::prepare`] has tabulated for a patch.
fn name_members<const D: usize>(
    block: &mut Block,
    tables: &mut Tables,
    patch: &Patch,
    (candidates, list): (&Candidates, List),
) {
    let (Names { known, members }, tags) = (&mut tables.names, candidates.tags(list));
    let namer = block.namer.as_mut().expect("only a block with a namer comes here");
    if patch.first == [0; 3] {
        known.clear();
        known.resize(list.len, None);
    }
    let corner = each!(|axis| block.lines.axes[axis].corner[patch.tile[axis]]);
    members.clear();
    for (word, patches) in tables.members.iter().enumerate() {
        let mut bits = patches[patch.number % WIDE];
        while bits != 0 {
            let point = 32 * word + bits.trailing_zeros() as usize;
            let name = *known[point].get_or_insert_with(|| {
                let (cell, slot) = untag_one(tags[point], corner, D);
                namer(cell, slot)
            });
            members.push(Member { tag: tags[point], name, index: members.len() });
            bits &= bits - 1;
        }
    }
    members.sort_unstable_by_key(|member| member.tag.wrapping_sub(tags[0]) as i32);
}
