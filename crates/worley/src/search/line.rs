//! One row or one column of an image.
//!
//! A line passes each point with too few samples to pay for a tile's tables. So a *ribbon* of cells
//! along it is hashed and culled with the cells in the lanes, and each group of samples measures
//! the few points that are left in the windows that it crosses.

use fearless_simd_macros::simd;
use worley_simd::{greatest, least, prelude::*};

use super::cull::View;
use super::span::Span;
use super::{Block, Query, SLACK};
use crate::lattice::{BIAS, Lattice};
use crate::positions::{Axis, BATCH, Plane, WIDE, vectors};
use crate::ranks::{Formula, keep_least, no_ranks};

/// The most cells across a ribbon.
const WIDEST: usize = 4;

/// How many vectors of samples share the loads of a point.
const GROUP: usize = 4;

/// The most windows that a group may cross, and have exact offsets and a bit for each point.
const MOST_WINDOWS: usize = 12;

/// For each bit of a group's members: how far on in a [`Table`] its point is, and how many cells
/// along. Loading these is quicker than working them out.
static MEMBERS: [(u32, f32); 64] = {
    let (mut members, mut bit) = ([(0, 0.0); _], 0);
    while bit < 64 {
        members[bit] = ((bit % WIDEST * BATCH + bit / WIDEST) as u32, (bit / WIDEST) as f32);
        bit += 1;
    }
    members
};

/// A number for each point of a ribbon: [`BATCH`] of them for each cell across it. The rest is
/// room for loads that overhang, and keeps tables from lying a multiple of 4 KiB apart.
#[repr(align(64))]
struct Table([f32; WIDEST * BATCH + 5 * WIDE]);

impl Default for Table {
    fn default() -> Self {
        Self([0.0; _])
    }
}

#[derive(Default)]
pub(super) struct Ribbon {
    /// Each point's place in its cell along the line, its offset from the line, and that squared.
    along: Table,
    aside: Table,
    squares: Table,
    /// For the window that starts at each cell: [`WIDEST`] bits for each step along it, set for the
    /// points that matter there.
    members: Plane<u32>,
}

/// How many cells apart samples may be for this search to pay. At most, the widest group then
/// crosses [`MOST_WINDOWS`].
pub(crate) fn coarsest_line(query: &Query) -> f32 {
    if query.needs.tracked() == 1 { 0.15 } else { 0.11 }
}

/// The axis along which a block is a line, if this is the search for it.
#[inline(always)]
pub(super) fn axis_of(query: &Query, block: &Block) -> Option<usize> {
    let [x, y, ..] = &block.lines.axes;
    if !(block.lines.dimensions == 2 && query.plain && query.lattice.is_simple()) {
        return None;
    }
    // No other search of a block suits a column.
    let is_fine_row =
        y.len == 1 && x.len > 32 && x.extent(0..x.len) < coarsest_line(query) * x.len as f32;
    if block.strides[1] == 1 { Some(1) } else { is_fine_row.then_some(0) }
}

/// The cell where the first of the windows of a run of samples starts, and how many there are.
#[inline(always)]
fn windows<const W: usize>(line: &Axis, ends: [usize; 2]) -> (u32, usize) {
    let [a, b] = each!(|end| {
        let index = ends[end] % BATCH;
        let is_below = W % 2 == 1 && line.fraction[index].is_sign_negative();
        line.corner[index].wrapping_sub(W as u32 / 2 + u32::from(is_below))
    });
    let ahead = b.wrapping_sub(a) as i32;
    (if ahead < 0 { b } else { a }, ahead.unsigned_abs() as usize + 1)
}

impl Ribbon {
    /// Hashes and culls `count` windows along an axis, from the cell `origin` on.
    #[inline(always)]
    fn lay<S: Simd, const K: usize, const W: usize>(
        &mut self,
        simd: S,
        lattice: &Lattice,
        (axis, across): (usize, Span<S>),
        (origin, count): (u32, usize),
    ) {
        let hasher = lattice.hasher;
        let [salt, side_salt] = each!(|n| hasher.salt(simd, axis ^ n, None, 0));
        let sides = hasher.run::<S, W>(simd, 1 - axis, across.first, side_salt);
        for at in vectors::<S>(0..count + W - 1) {
            let cell = lane_numbers(simd) + origin.wrapping_add(at as u32);
            let hash = hasher.line(simd, axis, cell, salt).hash;
            for side in 0..W {
                let [x, y] = lattice.still_place::<S, 2>(hash * sides[side]);
                let place = if axis == 0 { [x, y] } else { [y, x] };
                let (offset, at) = (place[1] + across.shift(side), side * BATCH + at);
                store(place[0] - BIAS, &mut self.along.0, at);
                store(offset, &mut self.aside.0, at);
                store(offset * offset, &mut self.squares.0, at);
            }
        }

        // A window's samples lie in its middle.
        let [low, high] = each!(|end| [0.5 * (W - 1) as f32 + end as f32, 0.0]);
        let view: View<S, 2> =
            View::between(each!(|n| splat(simd, low[n])), each!(|n| splat(simd, high[n])));
        for at in vectors::<S>(0..count) {
            let place = {
                #[inline(always)]
                |point: usize| {
                    let (step, at) = (point / W, point % W * BATCH + at + point / W);
                    [load(simd, &self.along.0, at) + step as f32, load(simd, &self.aside.0, at)]
                }
            };
            let (pivots, mut members) = (view.pivots::<K>(W * W, place), splat(simd, 0u32));
            for point in 0..W * W {
                let bit = 1 << (point / W * WIDEST + point % W);
                let matters: I32s<S> = view.matters(place(point), &pivots).to_vector();
                members |= matters.cast_unsigned() & bit;
            }
            store(members, &mut self.members, at);
        }
    }
}

/// Writes a value of `K` ranks, from windows `W` cells across.
#[simd]
#[inline(never)]
pub(super) fn fill<S: Simd, const K: usize, const W: usize>(
    simd: S,
    (query, axis): (&Query, usize),
    block: &mut Block,
    ribbon: &mut Ribbon,
) {
    let (share, is_whole, axis) = (block.share, block.share.is_whole(), axis % 2);
    let (line, across) =
        (&block.lines.axes[axis], Span::splat(simd, &block.lines.axes[1 - axis], 0, W));
    let (origin, laid) = windows::<W>(line, [0, line.len - 1]);
    if !block.is_ordered(simd) || laid > BATCH - W {
        return block.give_up([0; 4], block.lines.size());
    }
    ribbon.lay::<S, K, W>(simd, &query.lattice, (axis, across), (origin, laid));

    let reach = splat(simd, 0.5 * (W - 1) as f32 - SLACK);
    let horizon = least(across.horizon(query.lattice.inset(1)), reach);
    for at in (0..line.len.min(BATCH)).step_by(GROUP * lanes::<S>()) {
        let end = line.len.min(at + GROUP * lanes::<S>());
        let (start, count) = windows::<W>(line, [at, end - 1]);
        let first = start.wrapping_sub(origin) as usize;
        // Any other group has no members, and so proves nothing.
        let mut members = 0u64;
        if count <= MOST_WINDOWS && first.saturating_add(count) <= laid {
            // Most groups cross one window or two, and which is hard to foresee.
            let bits = |window: usize| {
                u64::from(ribbon.members[(first + window) % BATCH]) << (WIDEST * window)
            };
            members =
                (1..count - 1).fold(bits(0) | bits(count - 1), |all, window| all | bits(window));
        }
        let samples: [F32s<S>; GROUP] = each!(|n| line.local(simd, at + n * lanes::<S>(), start));
        let mut best = [no_ranks::<S, K>(simd); GROUP];
        while members != 0 {
            let (ahead, step) = MEMBERS[members.trailing_zeros() as usize];
            let point = (first + ahead as usize) % (WIDEST * BATCH);
            let along = splat(simd, ribbon.along.0[point] + step);
            for n in 0..GROUP {
                let offset = samples[n] - along;
                keep_least(&mut best[n], offset * offset + ribbon.squares.0[point]);
            }
            members &= members - 1;
        }

        let values = Formula::plain(share.formula.value).apply(best);
        let mut worst = best[0][K - 1];
        for ranks in &best[1..] {
            worst = greatest(worst, ranks[K - 1]);
        }
        if end - at == GROUP * lanes::<S>() && worst.simd_lt(horizon * horizon).all_true() {
            let out = &mut block.out[at..end];
            for n in 0..GROUP {
                let out = &mut out[n * lanes::<S>()..];
                store(if is_whole { values[n] } else { share.of::<S>(values[n], out) }, out, 0);
            }
        } else {
            let unproven: [Mask<S>; GROUP] = each!(|n| !best[n][K - 1].simd_lt(horizon * horizon));
            write_with_care(simd, block, (axis, at), &{ values }, &unproven);
        }
    }
}

/// Writes a group from `start` on, though it may overhang the line or have unproven samples.
#[simd]
#[inline(never)]
fn write_with_care<S: Simd>(
    _: S,
    block: &mut Block,
    (axis, start): (usize, usize),
    values: &[F32s<S>],
    unproven: &[Mask<S>],
) {
    let starts = (start..block.lines.axes[axis].len).step_by(lanes::<S>());
    for (at, (&values, &unproven)) in starts.zip(values.iter().zip(unproven)) {
        let index = each!(|other| if other == axis { at } else { 0 });
        block.write_along::<S>(axis, index, values, unproven);
    }
}
