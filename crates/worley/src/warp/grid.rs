//! One octave of gradient noise on a block of a grid.
//!
//! A *wall* is a line of the lattice at a whole y. The noise along each is worked out once, for
//! every column. That leaves the rows between two walls
//! with six operations for each vector.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use super::blend::{Between, Column, Part, along_y, channel_factor, column, wall, y_weights};
use super::ruler::Ruler;
use crate::index::{advance, offset};
use crate::samples::{BATCH, MAX_LANES, Plane, vectors};

/// How many rows share the loads of a column.
const BAND: usize = 4;

#[derive(Default)]
pub(super) struct Tables {
    /// For each sample of a row, between the walls that it has reached.
    columns: Column<Plane<f32>>,
    /// The upper of those walls' heights.
    heights: Plane<f32>,
    /// For each row.
    weights: [Plane<f32>; 3],
}

/// A block of at least [`MAX_LANES`] columns, and where its samples go.
pub(super) struct Block<'a> {
    pub size: [usize; 4],
    /// The buffer, from the block's first sample on.
    pub out: &'a mut [f32],
    pub strides: [usize; 4],
}

/// Writes a block, whose coordinates the rulers mark.
#[simd]
#[inline(never)]
pub(super) fn fill<S: Simd, const D: usize>(
    simd: S,
    (rulers, tables): (&[Ruler; 4], &mut Tables),
    Part { channel, share }: Part,
    Block { size, out, strides }: Block,
) {
    let ([width, height, ..], y, mut index) = (size, &rulers[1], [0; 4]);
    for at in vectors::<S>(0..height) {
        let weights = y_weights(load(simd, &y.fractions, at), load(simd, &y.fades, at));
        for part in 0..3 {
            store(weights[part], &mut tables.weights[part], at);
        }
    }
    loop {
        let mut between: [Between<S>; D] = each!(|axis| rulers[axis].splat(simd, index[axis]));
        let mut last_hash = None;
        while index[1] < height {
            let hashes: [u32; 2] = each!(|side| y.hashes[side][index[1]]);
            // The last rows' upper wall is these rows' lower one, unless they skip a cell.
            let known = usize::from(last_hash.replace(hashes[1]) == Some(hashes[0]));
            for &hash in &hashes[known..] {
                let hash = splat(simd, hash.wrapping_mul(channel_factor(channel, D)));
                for at in vectors::<S>(0..width) {
                    between[0] = rulers[0].load(simd, at);
                    let low = [load(simd, &tables.heights, at), load(simd, &tables.columns[3], at)];
                    let high = wall(&between, hash, share.weight);
                    let column = column([low, high]);
                    for part in 0..4 {
                        store(column[part], &mut tables.columns[part], at);
                    }
                    store(high[0], &mut tables.heights, at);
                }
            }
            let rows = index[1]..end_of_cell(simd, y, index[1], height);
            let out = &mut out[offset(index, strides)..];
            index[1] = rows.end;
            let write = if share.has_earlier { write::<S, true> } else { write::<S, false> };
            write(simd, tables, (width, rows), out, strides[1]);
        }
        index[1] = 0;
        if !advance(&mut index[2..], &size[2..]) {
            break;
        }
    }
}

/// The first row after `top` that lies between other walls, or else `height`.
#[inline(always)]
fn end_of_cell<S: Simd>(simd: S, y: &Ruler, top: usize, height: usize) -> usize {
    let mut at = top;
    while at < height {
        let [low, high] =
            each!(|side| load(simd, &y.hashes[side], at).simd_eq(y.hashes[side][top]));
        if !(low & high).all_true() {
            return height.min(at + (low & high).to_bitmask().trailing_ones() as usize);
        }
        at += lanes::<S>();
    }
    height
}

/// Writes the rows between two walls, or adds to them.
#[simd]
#[inline(never)]
fn write<S: Simd, const ADD: bool>(
    simd: S,
    tables: &Tables,
    (width, mut rows): (usize, Range<usize>),
    mut out: &mut [f32],
    stride: usize,
) {
    assert!((MAX_LANES..=BATCH).contains(&width) && width <= stride && rows.end <= BATCH);
    if stride == MAX_LANES {
        return write_strip::<S, ADD>(simd, tables, rows, out);
    }
    while rows.len() >= BAND {
        out = write_rows::<S, ADD, BAND>(simd, tables, (width, rows.start), out, stride);
        rows.start += BAND;
    }
    for row in rows {
        out = write_rows::<S, ADD, 1>(simd, tables, (width, row), out, stride);
    }
}

/// Writes rows so short that their columns stay in registers.
#[inline(always)]
fn write_strip<S: Simd, const ADD: bool>(
    simd: S,
    tables: &Tables,
    rows: Range<usize>,
    out: &mut [f32],
) {
    let across = 2.min(MAX_LANES / lanes::<S>());
    for left in (0..MAX_LANES).step_by(across * lanes::<S>()) {
        let xs: [usize; 2] = each!(|n| (left + n * lanes::<S>()) % MAX_LANES);
        let columns: [_; 2] = each!(|n| each!(|part| load(simd, &tables.columns[part], xs[n])));
        for (row, out) in rows.clone().zip(out.as_chunks_mut::<MAX_LANES>().0) {
            let weights = each!(|part| splat(simd, tables.weights[part][row]));
            for n in 0..across {
                let values = along_y(columns[n], weights);
                store(if ADD { load(simd, out, xs[n]) + values } else { values }, out, xs[n]);
            }
        }
    }
}

/// Writes `N` rows from `top` on, and gives the rest of the buffer.
#[inline(always)]
fn write_rows<'a, S: Simd, const ADD: bool, const N: usize>(
    simd: S,
    tables: &Tables,
    (width, top): (usize, usize),
    mut out: &'a mut [f32],
    stride: usize,
) -> &'a mut [f32] {
    let mut rows: [&mut [f32]; N] = [(); N].map(|()| Default::default());
    for row in &mut rows {
        (*row, out) = out.split_at_mut(stride.min(out.len()));
        *row = &mut std::mem::take(row)[..width];
    }
    let weights: [[F32s<S>; 3]; N] =
        each!(|row| each!(|part| splat(simd, tables.weights[part][top + row])));
    let mut put = {
        #[inline(always)]
        |x: usize, is_new: Mask<S>| {
            let column = each!(|part| load(simd, &tables.columns[part], x));
            for row in 0..N {
                let mut values = along_y(column, weights[row]);
                if ADD {
                    let so_far = load(simd, rows[row], x);
                    values = is_new.select(so_far + values, so_far);
                }
                store(values, rows[row], x);
            }
        }
    };
    let last = width - lanes::<S>();
    for x in vectors::<S>(0..last) {
        put(x, Mask::<S>::splat(simd, true));
    }
    // The last vector may overlap the one before it.
    put(last, lane_numbers(simd).simd_ge((width.wrapping_neg() % lanes::<S>()) as u32));
    out
}
