//! The slopes of a value in one octave, from the points that its search has traced.

use fearless_simd_macros::simd;
use worley_simd::{max, prelude::*};

use super::results::Results;
use crate::pattern::geometry::dot;
use crate::samples::{Plane, vectors};
use crate::values::{Definition, Formula, Value};

/// A value's slope along each axis, by the samples' positions as the caller gave them.
#[derive(Default)]
pub(super) struct Slopes {
    /// The value, unless they are out of date.
    pub of: Option<Value>,
    pub along: [Plane<f32>; 4],
}

impl Slopes {
    #[simd]
    #[inline(never)]
    pub fn find<S: Simd, const D: usize>(&mut self, simd: S, results: &Results, value: Value) {
        self.of = Some(value);
        let frequencies: [f32; D] = each!(|axis| results.octave.frequency(axis));
        for at in vectors::<S>(0..results.batch.positions.len()) {
            let slope: [F32s<S>; D] = match value.definition() {
                Definition::Points(formula) => of_points(simd, results, formula, at),
                Definition::Borders(formula) => of_borders(simd, results, formula, at),
                Definition::Offset(_, along) => {
                    each!(|axis| splat(simd, if axis == along { -1.0f32 } else { 0.0 }))
                }
                Definition::Random(_) | Definition::Size => unreachable!("it has no slope"),
            };
            let slope: [F32s<S>; D] = each!(|axis| slope[axis] * frequencies[axis]);
            for axis in 0..D {
                let mut total = slope[axis];
                if let Some((slopes, amount)) = results.bend {
                    total +=
                        dot(slope, each!(|moved| load(simd, &slopes[moved][axis], at))) * amount;
                }
                store(total, &mut self.along[axis], at);
            }
        }
    }
}

#[inline(always)]
fn of_points<S: Simd, const D: usize>(
    simd: S,
    results: &Results,
    formula: Formula,
    at: usize,
) -> [F32s<S>; D] {
    let (conversion, hits) = (results.of_points(formula), results.hits);
    let mut distances = [splat(simd, 0.0f32); 4];
    for rank in 0..formula.terms() {
        distances[rank] = conversion.ranks.distance_of(load(simd, &hits.points[rank], at));
    }
    weighted_sum::<S, D>(
        &conversion.rates(distances)[..formula.terms()],
        #[inline(always)]
        |rank| {
            let planes = if rank == 0 { &hits.offset } else { &hits.traced_point(rank).offset };
            let offset = each!(|axis| load(simd, &planes[axis], at));
            results.query.metric.slope::<S, D>(conversion.ranks, offset, distances[rank])
        },
    )
}

#[inline(always)]
fn of_borders<S: Simd, const D: usize>(
    simd: S,
    results: &Results,
    formula: Formula,
    at: usize,
) -> [F32s<S>; D] {
    let (conversion, hits, frames) =
        (results.of_borders(formula), results.hits, results.batch.frames);
    let mut distances = [splat(simd, 0.0f32); 4];
    if formula == Formula::Blend {
        let (ranks, _) = results.borders_to_blend(simd, at);
        distances = each!(|rank| conversion.ranks.distance_of(ranks[rank]));
    }
    let nearest: [F32s<S>; D] = each!(|axis| load(simd, &hits.offset[axis], at));
    weighted_sum::<S, D>(
        &conversion.rates(distances)[..formula.terms()],
        #[inline(always)]
        |rank| {
            let other = hits.traced_border(rank).load::<S, D>(simd, at).offset;
            let across: [F32s<S>; D] = each!(|axis| other[axis] - nearest[axis]);
            let (squared, scale) = match frames {
                Some(frames) => {
                    (frames.load::<S, D>(simd, at).squared(across), load(simd, &frames.scales, at))
                }
                None => (dot(across, across), splat(simd, 1.0f32)),
            };
            let factor = -scale / max(squared, splat(simd, 1e-30f32)).sqrt();
            each!(|axis| across[axis] * factor)
        },
    )
}

/// Adds up the slopes of the distances at these rates. One whose rate is zero may be unproven, so it
/// must leave no trace, not even the sign of a zero.
#[inline(always)]
fn weighted_sum<S: Simd, const D: usize>(
    rates: &[F32s<S>],
    slope_of: impl Fn(usize) -> [F32s<S>; D],
) -> [F32s<S>; D] {
    let mut sum = [splat(rates[0].token(), 0.0f32); D];
    for (rank, &rate) in rates.iter().enumerate() {
        let counts = rate.abs().simd_gt(0.0);
        if counts.any_true() {
            let slope = slope_of(rank);
            sum = each!(|axis| counts.select(sum[axis] + slope[axis] * rate, sum[axis]));
        }
    }
    sum
}
