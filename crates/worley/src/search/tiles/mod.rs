//! Fine grids: gather once for a *tile* of samples, and share its points out among sixteen *patches*.
//!
//! On a grid, a squared distance is a term for the column plus a term for the row. So each of a
//! patch's few points costs little more than an addition and a minimum for each vector of samples.

pub(super) mod names;

use fearless_simd::f32x16;
use fearless_simd_macros::simd;
use worley_simd::{greatest, prelude::*};

use super::cull::{Bounds, Candidates, FRAME, List, View};
use super::{ABSENT, Block, Query, SLACK, Share, keep_least};
use crate::index::{offset, pieces};
use crate::positions::{Plane, WIDE};

/// A patch's size is a multiple of these: a cache line across, and a few rows.
const GRAIN: [usize; 3] = [WIDE, 4, 1];

/// A list longer than this is culled for the whole tile before it is shared out.
const WORTH_CULLING: usize = 64;

/// A squared offset for each row of a patch, or each layer.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Terms([f32; WIDE]);

#[derive(Default)]
pub(super) struct Tables {
    /// The tile's coordinates along each axis, measured from the list's origin.
    local: [Plane<f32>; 4],
    /// For each 32 points of the list and each patch, a bit for each point that matters there.
    members: Vec<[u32; WIDE]>,
    /// For each point of a patch: its x, and its terms along y, and along z and w.
    xs: Vec<f32>,
    rows: Vec<Terms>,
    layers: Vec<Terms>,
    names: names::Names,
}

/// How a block is cut up. Along w, it is one sample thick already.
struct Plan {
    /// The samples in a patch.
    patch: [usize; 3],
    /// How many bits of a patch's number give its place along each axis.
    bits: [u32; 3],
}

impl Plan {
    #[inline(always)]
    fn new<const D: usize>(query: &Query, block: &Block) -> Self {
        let shrink = if query.density() > 2.0 { 0.5 } else { 1.0 };
        let (extents, mut bits) =
            if D == 2 { ([0.75, 0.5, 0.0], [3, 1, 0]) } else { ([0.5, 0.5, 0.5], [1, 2, 1]) };
        let mut patch = [1; 3];
        for axis in 0..D.min(3) {
            let line = &block.lines.axes[axis];
            let step = line.extent(0..line.len) / (line.len.max(2) - 1) as f32;
            let most = [line.len, if D == 2 { 2 * WIDE } else { WIDE }, WIDE][axis];
            patch[axis] = ((shrink * extents[axis] / step + 0.01) as usize)
                .clamp(1, most)
                .next_multiple_of(GRAIN[axis]);
            if D == 2 && axis == 1 && 2.0 * shrink / step > WIDE as f32 {
                // Each run of rows is tabulated apart, so a short one costs as much as a full one.
                patch[axis] = (patch[axis] / WIDE).max(1) * WIDE;
            }
            while bits[axis] > 0 && patch[axis] << (bits[axis] - 1) >= line.len {
                bits[axis] -= 1;
            }
            while bits[axis] > 0
                && step * (patch[axis] << bits[axis]) as f32 > [7.0, 3.0, 3.0][D - 2]
            {
                bits[axis] -= 1;
            }
        }
        Self { patch, bits }
    }

    #[inline(always)]
    fn tile(&self) -> [usize; 4] {
        each!(|axis| if axis < 3 { self.patch[axis] << self.bits[axis] } else { 1 })
    }

    /// Where a patch starts in its tile.
    #[inline(always)]
    fn start(&self, patch: usize) -> [usize; 3] {
        let [x, y, z] = self.bits;
        let place = [
            patch & ((1 << x) - 1),
            patch >> x & ((1 << y) - 1),
            patch >> (x + y) & ((1 << z) - 1),
        ];
        each!(|axis| place[axis] * self.patch[axis])
    }
}

/// Finds the `K` nearest points, for `ROWS` rows of [`WIDE`] samples at a time.
#[simd]
#[inline(never)]
pub(super) fn fill<S: Simd, const D: usize, const K: usize, const ROWS: usize>(
    simd: S,
    query: &Query,
    block: &mut Block,
    candidates: &mut Candidates,
    tables: &mut Tables,
) {
    let (plan, axes) = (Plan::new::<D>(query, block), &block.lines.axes);
    let ordered = axes[..D].iter().all(
        #[inline(always)]
        |axis| axis.is_ordered(simd),
    );
    let patches = 1 << plan.bits.iter().sum::<u32>();
    let starts: [[usize; 3]; WIDE] = each!(|patch| plan.start(patch));
    for (start, size) in pieces(block.lines.size(), plan.tile()) {
        if !ordered
            || (0..D)
                .any(|axis| axes[axis].extent(start[axis]..start[axis] + size[axis]) > FRAME - 0.5)
        {
            give_up(block, start, size);
            continue;
        }
        let origin = each!(|axis| axes[axis].corner[start[axis]]);
        let mut bounds = Bounds { low: [0.0; 4], high: [0.0; 4] };
        let mut ends = [[[0.0; WIDE]; 2]; D];
        for axis in 0..D {
            let local = &mut tables.local[axis];
            for at in (0..size[axis].next_multiple_of(*GRAIN.get(axis).unwrap_or(&1)))
                .step_by(lanes::<S>())
            {
                store(axes[axis].local(simd, start[axis] + at, origin[axis]), local, at);
            }
            let last = size[axis] - 1;
            (bounds.low[axis], bounds.high[axis]) = if local[0] < local[last] {
                (local[0], local[last])
            } else {
                (local[last], local[0])
            };
            for patch in 0..WIDE.min(patches) {
                let (first, len) =
                    if axis < 3 { (starts[patch][axis], plan.patch[axis]) } else { (0, 1) };
                ends[axis][0][patch] = local[first.min(last)];
                ends[axis][1][patch] = local[(first + len - 1).min(last)];
            }
        }
        let mut list =
            candidates.gather::<S, D>(simd, query, query.lattice.hasher.salts, origin, &bounds);
        if list.len > WORTH_CULLING {
            list = candidates.cull::<S, D>(simd, query, list, &bounds).near;
        }

        let mut proven = 0;
        tables.members.resize(list.len.div_ceil(32), [0; WIDE]);
        for at in (0..patches).step_by(lanes::<S>()) {
            let view = View::between(
                each!(|axis| load(simd, &ends[axis][0], at)),
                each!(|axis| load(simd, &ends[axis][1], at)),
            );
            let farthest =
                candidates.share_out::<S, D, K>(simd, list, &view, &mut tables.members, at);
            proven |= farthest.simd_lt((query.reach - SLACK).powi(2)).to_bitmask() << at;
        }
        for (number, first) in starts[..patches].iter().enumerate() {
            if (0..3).all(|axis| first[axis] < size[axis]) {
                let mut patch = Patch {
                    number,
                    proven: proven >> number & 1 == 1,
                    tile: start,
                    first: *first,
                    size: each!(|axis| plan.patch[axis].min(size[axis] - first[axis])),
                };
                let end = first[1] + patch.size[1];
                for top in (first[1]..end).step_by(WIDE) {
                    (patch.first[1], patch.size[1]) = (top, WIDE.min(end - top));
                    let points = tables.prepare::<S, D>(simd, candidates, list, &patch);
                    if K == 1 && block.namer.is_some() {
                        names::measure::<S, D>(
                            simd,
                            query,
                            block,
                            tables,
                            &patch,
                            (candidates, list),
                        );
                    } else {
                        measure::<S, D, K, ROWS>(simd, query, block, tables, &patch, points);
                    }
                }
            }
        }
    }
}

/// A patch, or up to [`WIDE`] rows of one.
struct Patch {
    number: usize,
    /// Whether its pivots are known to be within reach of every sample.
    proven: bool,
    /// Where its tile starts in the block.
    tile: [usize; 4],
    /// Where it starts in the tile.
    first: [usize; 3],
    size: [usize; 3],
}

impl Tables {
    /// Tabulates the points that matter in a patch, and says how many there are.
    #[inline(always)]
    fn prepare<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        candidates: &Candidates,
        list: List,
        patch: &Patch,
    ) -> usize {
        if self.xs.len() < list.len {
            self.xs.resize(list.len, 0.0);
            self.rows.resize(list.len, Terms::default());
            self.layers.resize(list.len, Terms::default());
        }
        let places: [&[f32]; D] = each!(|axis| candidates.coordinates(list, axis));
        let [ys, zs] =
            each!(|n| f32x16::from_slice(simd, &self.local[n + 1][patch.first[n + 1]..][..WIDE]));
        let (xs, rows, layers) =
            (&mut self.xs[..list.len], &mut self.rows[..list.len], &mut self.layers[..list.len]);
        let mut count = 0;
        for (word, members) in self.members.iter().enumerate() {
            let mut bits = members[patch.number % WIDE];
            while bits != 0 {
                let point = 32 * word + bits.trailing_zeros() as usize;
                xs[count] = places[0][point];
                let dy = ys - places[1][point];
                rows[count].0 = (dy * dy).to_array();
                if D > 2 {
                    let (dz, dw) = (zs - places[2][point], self.local[3][0] - places[D - 1][point]);
                    layers[count].0 = if D == 4 { dz * dz + dw * dw } else { dz * dz }.to_array();
                }
                (count, bits) = (count + 1, bits & (bits - 1));
            }
        }
        count
    }
}

#[inline(always)]
fn measure<S: Simd, const D: usize, const K: usize, const ROWS: usize>(
    simd: S,
    query: &Query,
    block: &mut Block,
    tables: &Tables,
    patch: &Patch,
    points: usize,
) {
    let (xs, rows, layers) =
        (&tables.xs[..points], &tables.rows[..points], &tables.layers[..points]);
    let first: [usize; 4] = each!(|axis| patch.tile[axis] + patch.first.get(axis).unwrap_or(&0));
    if points == 0 {
        return give_up(block, first, each!(|axis| *patch.size.get(axis).unwrap_or(&1)));
    }
    let (horizon, share, stride) = ((query.reach - SLACK).powi(2), block.share, block.strides[1]);
    let columns = tables.local[0][patch.first[0]..][..patch.size[0].next_multiple_of(WIDE)]
        .as_chunks::<WIDE>()
        .0;
    for z in 0..if D == 2 { 1 } else { patch.size[2].min(WIDE) } {
        for group in 0..patch.size[1].div_ceil(ROWS).min(WIDE / ROWS) {
            let y = group * ROWS;
            let mut index = [first[0], first[1] + y, first[2] + z, first[3]];
            let mut at = offset(index, block.strides);
            let whole = if y + ROWS <= patch.size[1] { patch.size[0] / WIDE } else { 0 };
            for (column, samples) in columns.iter().enumerate() {
                let samples = f32x16::load_array_ref(simd, samples);
                let mut best = [[f32x16::splat(simd, ABSENT); K]; ROWS];
                for point in 0..points {
                    let dx = samples - xs[point];
                    let rest = if D == 2 { dx * dx } else { dx * dx + layers[point].0[z] };
                    for row in 0..ROWS {
                        let rank = rest + rows[point].0[y + row];
                        if point == 0 {
                            best[row][0] = rank
                        } else {
                            keep_least(&mut best[row], rank)
                        }
                    }
                }
                if column < whole && (patch.proven || within(best, horizon)) {
                    let out = &mut block.out[at..][..(ROWS - 1) * stride + WIDE];
                    if share.is_whole() {
                        for row in 0..ROWS {
                            Share::whole(share.value).write(best[row], &mut out[row * stride..]);
                        }
                    } else {
                        for row in 0..ROWS {
                            share.write(best[row], &mut out[row * stride..]);
                        }
                    }
                } else {
                    index[0] = first[0] + column * WIDE;
                    write_with_care(
                        simd,
                        block,
                        index,
                        &{ best }[..ROWS.min(patch.size[1] - y)],
                        horizon,
                    );
                }
                at += WIDE;
            }
        }
    }
}

#[inline(always)]
fn within<S: Simd, const K: usize, const ROWS: usize>(
    best: [[f32x16<S>; K]; ROWS],
    horizon: f32,
) -> bool {
    let mut worst = best[0][K - 1];
    for row in &best[1..] {
        worst = greatest(worst, row[K - 1]);
    }
    worst.simd_lt(horizon).all_true()
}

#[simd]
#[inline(never)]
fn write_with_care<S: Simd, const K: usize>(
    _: S,
    block: &mut Block,
    mut index: [usize; 4],
    rows: &[[f32x16<S>; K]],
    horizon: f32,
) {
    for &best in rows {
        block.write_with_care(index, best, best[K - 1].simd_ge(horizon));
        index[1] += 1;
    }
}

/// Leaves every sample of a tile to the windows.
#[cold]
fn give_up(block: &mut Block, start: [usize; 4], size: [usize; 4]) {
    for (first, [len, ..]) in pieces(size, [WIDE, 1, 1, 1]) {
        block.put(each!(|axis| start[axis] + first[axis]), &[0.0; WIDE][..len], u64::MAX);
    }
}
