//! Euclidean distances at scattered `f32` points, from the caller's slice to the caller's buffer.
//!
//! The search itself is that of [`narrow`](super::narrow). It is so short that the passes which a
//! whole batch takes to split, pack and write its samples would add half as much again.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::{greatest, least, prefetch, prelude::*};

use super::narrow::{
    CORE_AND_FACES, EUCLIDEAN, FACES, FOURTH, MIRRORED, Runs, look, look_for_fourth, place,
    stage_len,
};
use super::{Batch, Found, Searcher};
use crate::lattice::Lattice;
use crate::positions::{BATCH, MAX_COORDINATE, Plane, Positions, carry, transpose, vectors};
use crate::ranks::{Formula, Ranked};

/// The points that the first window left unproven.
#[derive(Default)]
pub(super) struct Queue {
    indices: Plane<u32>,
    flat: Vec<f32>,
    values: Plane<f32>,
    /// Which of them the second window left unproven too.
    again: Plane<u32>,
}

/// At most [`BATCH`] points of a slice, and where their values go.
pub(crate) struct Stream<'a> {
    /// A simple one, with full jitter.
    pub lattice: &'a Lattice,
    pub value: Ranked,
    pub flat: &'a [f32],
    pub out: &'a mut [f32],
    pub range: Range<usize>,
    /// Takes the indices of the points that are still to do, those out of range among them.
    pub rest: &'a mut Vec<usize>,
}

/// One window's search, and the memory that a stage of it works in.
struct Pass<'a> {
    lattice: &'a Lattice,
    value: Ranked,
    positions: &'a mut Positions,
    runs: &'a mut Runs,
    found: &'a mut Found,
}

#[simd]
pub(crate) fn fill<S: Simd, const D: usize>(simd: S, stream: Stream, searcher: &mut Searcher) {
    let Stream { lattice, value, flat, out, range, rest } = stream;
    let Searcher { queue, windows, found, retry, .. } = searcher;
    let Queue { indices, flat: packed, values, again } = &mut **queue;
    let mut pass =
        Pass { lattice, value, positions: &mut retry.positions, runs: &mut windows.runs, found };
    let whole = range.start..range.end - range.len() % lanes::<S>();
    rest.extend(whole.end..range.end);
    let (points, out) = (&flat.as_chunks::<D>().0[whole.clone()], &mut out[whole]);
    let unproven = match value.ranks() {
        1 => pass.run::<S, D, 1, 2, EUCLIDEAN>(simd, points, out, indices),
        2 if const { D < 4 } => pass.run::<S, D, 2, 3, EUCLIDEAN>(simd, points, out, indices),
        2 if const { D == 4 } => {
            pass.run::<S, D, 2, MIRRORED, CORE_AND_FACES>(simd, points, out, indices)
        }
        3 => pass.run::<S, D, 3, 3, EUCLIDEAN>(simd, points, out, indices),
        _ if const { D > 2 } => pass.run::<S, D, 4, 3, EUCLIDEAN>(simd, points, out, indices),
        // The one rank that this keeps is the fourth.
        _ => pass.run::<S, D, 1, 4, FOURTH>(simd, points, out, indices),
    };
    let indices = &indices[..unproven];
    if indices.len() < lanes::<S>() / 2 {
        return rest.extend(indices.iter().map(|&index| range.start + index as usize));
    }

    packed.resize(D * BATCH, 0.0);
    let packed = packed.as_chunks_mut::<D>().0;
    for ((point, value), &index) in packed.iter_mut().zip(values.iter_mut()).zip(indices) {
        (*point, *value) = (points[index as usize], out[index as usize]);
    }
    let padded = &packed[..unproven.next_multiple_of(lanes::<S>())];
    let unproven = match value.ranks() {
        1 => pass.run::<S, D, 1, MIRRORED, FACES>(simd, padded, values, again),
        2 if const { D == 4 } => pass.run::<S, D, 2, 3, EUCLIDEAN>(simd, padded, values, again),
        _ => pass.run::<S, D, 4, 4, EUCLIDEAN>(simd, padded, values, again),
    };
    indices.iter().zip(values.iter()).for_each(|(&index, &value)| out[index as usize] = value);
    let left = again[..unproven].iter().filter_map(|&position| indices.get(position as usize));
    rest.extend(left.map(|&index| range.start + index as usize));
}

impl Pass<'_> {
    /// Searches `W` cells across, for whole vectors of points. Lists the indices of those that are
    /// unproven or may be out of range, and says how many there are. `FACES` improves on `out`.
    #[simd]
    #[inline(never)]
    fn run<S: Simd, const D: usize, const K: usize, const W: usize, const KIND: u8>(
        &mut self,
        simd: S,
        points: &[[f32; D]],
        out: &mut [f32],
        unproven: &mut Plane<u32>,
    ) -> usize {
        let (mut listed, mut indices) = (0, lane_numbers(simd));
        for (points, out) in points.chunks(stage_len(D)).zip(out.chunks_mut(stage_len(D))) {
            let valid = split::<S, D>(simd, points, self.positions);
            // The slices go on past this batch, as a rule, and a hint that is wrong does no harm.
            prefetch(simd, points.as_ptr().wrapping_add(2 * stage_len(D)), stage_len(D));
            prefetch(simd, out.as_ptr().wrapping_add(stage_len(D)), stage_len(D));
            let (batch, stage) =
                (Batch { positions: self.positions, seeds: None }, 0..points.len());
            place::<S, D, W>(simd, self.lattice, batch, stage.clone(), self.runs);
            let look =
                if const { KIND == FOURTH } { look_for_fourth } else { look::<S, D, K, W, KIND> };
            look(simd, self.lattice, self.runs, stage.clone(), self.found);
            if !valid {
                self.runs.horizons[..stage_len(D)].fill(f32::NAN);
            }
            for (at, out) in vectors::<S>(stage).zip(out.chunks_exact_mut(lanes::<S>())) {
                let best: [F32s<S>; K] = each!(|rank| load(simd, &self.found.ranks[rank], at));
                let horizon = load(simd, &self.runs.horizons, at);
                let horizon =
                    if W == MIRRORED || KIND == FOURTH { horizon } else { horizon * horizon };
                let mut left = !best[K - 1].simd_lt(horizon);
                if KIND == FACES {
                    let before = load(simd, out, 0);
                    left &= !(before * before).simd_lt(horizon);
                    store(least(best[0].sqrt(), before), out, 0);
                } else {
                    store(Formula::plain(self.value).apply([best])[0], out, 0);
                }
                // Packing every vector is cheaper than a branch that is often mispredicted.
                store(indices.compress(left), unproven, listed % BATCH);
                listed += left.to_bitmask().count_ones() as usize;
                indices += lanes::<S>() as u32;
            }
        }
        listed
    }
}

/// Splits points but leaves their fractions for [`place`] to snap, and says whether all are in range.
#[inline(always)]
fn split<S: Simd, const D: usize>(simd: S, points: &[[f32; D]], positions: &mut Positions) -> bool {
    let mut largest = splat(simd, 0.0f32);
    for (at, points) in vectors::<S>(0..stage_len(D)).zip(points.chunks_exact(lanes::<S>())) {
        for (coordinates, axis) in
            transpose::<S, D>(simd, points.as_flattened()).into_iter().zip(&mut positions.axes)
        {
            let (corner, fraction) = carry::<S>(splat(simd, 0u32), coordinates);
            store(corner, &mut axis.corner, at);
            store(fraction, &mut axis.fraction, at);
            largest = greatest(largest, coordinates.abs());
        }
    }
    largest.simd_le(MAX_COORDINATE as f32).all_true()
}
