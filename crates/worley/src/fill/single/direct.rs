//! F1, F2 and ids in 2D and 3D, for a pattern whose kernels are [direct](crate::plan::SingleKernels).

use fearless_simd_macros::simd;
use worley_simd::{prelude::*, with_token};

use super::{general, kernels};
use crate::pattern::Metric;
use crate::pattern::snap::is_in_range;
use crate::search::single;
use crate::values::{Formula, Value};
use crate::worley::Worley;

/// A formula of at most two distances.
#[inline(always)]
pub(super) fn distance<const D: usize>(
    pattern: &Worley,
    formula: Formula,
    x: f64,
    y: f64,
    z: f64,
) -> f32 {
    match (D, formula) {
        (2, Formula::First) => f1_2d(pattern, x, y),
        (_, Formula::First) => f1_3d(pattern, x, y, z),
        (2, _) => f1_and_f2_2d(pattern, formula, x, y),
        (_, _) => f1_and_f2_3d(pattern, formula, x, y, z),
    }
}

#[inline(never)]
fn f1_2d(pattern: &Worley, x: f64, y: f64) -> f32 {
    with_token!(Tuned, pattern.level, simd => search::<_, 2, 1>(simd, pattern, Formula::First, x, y, y))
}

#[inline(never)]
fn f1_3d(pattern: &Worley, x: f64, y: f64, z: f64) -> f32 {
    with_token!(Tuned, pattern.level, simd => search::<_, 3, 1>(simd, pattern, Formula::First, x, y, z))
}

#[inline(never)]
fn f1_and_f2_2d(pattern: &Worley, formula: Formula, x: f64, y: f64) -> f32 {
    with_token!(Tuned, pattern.level, simd => search::<_, 2, 2>(simd, pattern, formula, x, y, y))
}

#[inline(never)]
fn f1_and_f2_3d(pattern: &Worley, formula: Formula, x: f64, y: f64, z: f64) -> f32 {
    with_token!(Tuned, pattern.level, simd => search::<_, 3, 2>(simd, pattern, formula, x, y, z))
}

#[simd]
fn search<S: Simd, const D: usize, const K: usize>(
    simd: S,
    pattern: &Worley,
    formula: Formula,
    x: f64,
    y: f64,
    z: f64,
) -> f32 {
    let position: [f64; D] = each!(|axis| [x, y, z][axis]);
    let lattice = pattern.lattice.assume_endless_jittered_grid();
    if is_in_range(position) {
        if const { K == 1 } {
            if let Some(rank) = single::least_rank::<S, D>(simd, &lattice, position) {
                return Formula::First.of_squares().apply_once(simd, [rank]);
            }
        } else if let Some(ranks) =
            single::ranks::<S, D, 2, 3, true>(simd, (&lattice, Metric::Euclidean), position, 2)
        {
            return formula.of_squares().apply_once(simd, ranks);
        }
    }
    search_again::<S, D>(simd, pattern, formula, x, y, z)
}

/// For a position that is out of range, or that the first window left unproven.
#[cold]
#[inline(never)]
fn search_again<S: Simd, const D: usize>(
    simd: S,
    pattern: &Worley,
    formula: Formula,
    x: f64,
    y: f64,
    z: f64,
) -> f32 {
    if !is_in_range([x, y, z]) {
        return f32::NAN;
    }
    let octave = (pattern.settings(), &pattern.lattice);
    match kernels::points::<S, D, 2, true>(simd, octave, formula, x, y, z, 0.0) {
        found if found.is_nan() => {
            general::as_batch(pattern, &Value::of_points(formula), D, [x, y, z, 0.0])
        }
        found => found,
    }
}

#[inline(never)]
pub(super) fn id(pattern: &Worley, dimensions: usize, x: f64, y: f64, z: f64) -> u32 {
    with_token!(Tuned, pattern.level, simd => match dimensions {
        2 => search_id::<_, 2>(simd, pattern, x, y, z),
        _ => search_id::<_, 3>(simd, pattern, x, y, z),
    })
}

#[simd]
fn search_id<S: Simd, const D: usize>(simd: S, pattern: &Worley, x: f64, y: f64, z: f64) -> u32 {
    let position: [f64; D] = each!(|axis| [x, y, z][axis]);
    let lattice = pattern.lattice.assume_endless_jittered_grid();
    if is_in_range(position)
        && let Some(id) = single::nearest_id::<S, D>(simd, &lattice, position)
    {
        return id;
    }
    general::id(pattern, D, x, y, z, 0.0)
}
