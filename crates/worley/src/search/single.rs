//! One sample: the cells around it go in the lanes, four by four in x and y.

use worley_simd::{Level, prelude::*};

use super::found::lane_numbers;
use super::window::Span;
use super::{ABSENT, SLACK, keep_least};
use crate::lattice::{BIAS, Lattice};
use crate::metric::dot;
use crate::positions::split;

/// The `K` least squared Euclidean distances on a simple lattice, unless they are unproven.
#[inline(always)]
pub(crate) fn nearest<const D: usize, const K: usize>(
    level: Level,
    lattice: &Lattice,
    position: [f64; D],
) -> Option<[f32; K]> {
    dispatch!(level, simd => search::<_, D, K>(simd, lattice, position))
}

#[inline(always)]
fn search<S: Simd, const D: usize, const K: usize>(
    simd: S,
    lattice: &Lattice,
    position: [f64; D],
) -> Option<[f32; K]> {
    let hasher = &lattice.hasher;
    let salts = hasher.salts::<S, D>(simd, None, 0);
    let spans: [Span<S>; D] = each!(|axis| {
        let (corner, fraction) = split(position[axis]);
        Span::new(splat(simd, corner), splat(simd, fraction), if axis < 2 { 4 } else { 3 })
    });
    let outer: [[U32s<S>; 3]; D] =
        each!(|axis| hasher.run(simd, axis, spans[axis].first, salts[axis]));

    let mut best = [splat(simd, ABSENT); K];
    for at in (0..16).step_by(lanes::<S>()) {
        let steps = [lane_numbers(simd) & 3, (lane_numbers(simd) + at) >> 2];
        let lines: [U32s<S>; 2] = each!(|axis| hasher
            .line(simd, axis, spans[axis].first + steps[axis], salts[axis])
            .hash);
        let shifts: [F32s<S>; 2] = each!(|axis| (steps[axis].cast_signed().to_float::<F32s<S>>()
            - BIAS)
            - spans[axis].sample);
        for layer in 0..3usize.pow(D as u32 - 2) {
            let steps = [0, 0, layer % 3, layer / 3];
            let mut key = lines[0] * lines[1];
            for axis in 2..D {
                key *= outer[axis][steps[axis]];
            }
            let place: [F32s<S>; D] = if lattice.jitter < 1.0 {
                each!(|axis| lattice.still::<S, true>(key, axis))
            } else {
                each!(|axis| lattice.still::<S, false>(key, axis))
            };
            let offset: [F32s<S>; D] = each!(|axis| place[axis]
                + if axis < 2 { shifts[axis] } else { spans[axis].shift(simd, steps[axis]) });
            keep_least(&mut best, dot(offset, offset));
        }
    }

    let best: [U32s<S>; K] = each!(|rank| best[rank].to_bits());
    let mut least = [best[0].reduce_min(); K];
    if K == 2 {
        let winners = best[0].simd_eq(least[0]);
        if winners.to_bitmask().is_power_of_two() {
            least[K - 1] = winners.select(best[K - 1], best[0]).reduce_min();
        }
    }
    let least = least.map(f32::from_bits);
    let mut horizon = 1.5 - SLACK;
    for span in &spans[2..] {
        let across = span.horizon(simd, 3, 0.0)[0];
        horizon = if across < horizon { across } else { horizon };
    }
    (least[K - 1] < horizon * horizon).then_some(least)
}
