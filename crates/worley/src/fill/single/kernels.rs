//! The search of one octave at one position, compiled for what its callers know of the pattern.
//!
//! With `ENDLESS_GRID`, the pattern has the [kernels of that name](crate::plan::SingleKernels).

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use crate::pattern::Metric;
use crate::pattern::lattice::Lattice;
use crate::pattern::snap::snap_sum;
use crate::search::single;
use crate::settings::Settings;
use crate::values::{Conversion, Formula};
use crate::warp::Gradient;

/// A pattern's settings, and the lattice of one of its octaves.
type Octave<'a> = (&'a Settings, &'a Lattice);

/// The lattice and the metric, with constants for what is known.
#[inline(always)]
fn known<const ENDLESS_GRID: bool>((settings, lattice): Octave) -> (Lattice, Metric) {
    if ENDLESS_GRID {
        (lattice.assume_endless_jittered_grid(), settings.metric.separable())
    } else {
        (*lattice, settings.metric)
    }
}

/// A formula of the `K` nearest points' distances, or NaN if it is unproven.
#[simd]
#[inline(never)]
pub(super) fn points<S: Simd, const D: usize, const K: usize, const ENDLESS_GRID: bool>(
    simd: S,
    octave: Octave,
    formula: Formula,
    x: f64,
    y: f64,
    z: f64,
    w: f64,
) -> f32 {
    let ((lattice, metric), position) =
        (known::<ENDLESS_GRID>(octave), each!(|axis| [x, y, z, w][axis]));
    let conversion =
        Conversion { formula, ranks: metric.rank_kind(), smoothness: octave.0.smoothness };
    match single::ranks::<S, D, K, 4, ENDLESS_GRID>(
        simd,
        (&lattice, metric),
        position,
        formula.terms(),
    ) {
        Some(ranks) => conversion.apply_once(simd, ranks),
        None => f32::NAN,
    }
}

#[simd]
#[inline(never)]
pub(super) fn nearest<S: Simd, const D: usize, const ENDLESS_GRID: bool>(
    simd: S,
    octave: Octave,
    x: f64,
    y: f64,
    z: f64,
    w: f64,
) -> Option<single::Nearest<D>> {
    let (lattice, metric) = known::<ENDLESS_GRID>(octave);
    single::nearest::<S, D, ENDLESS_GRID>(
        simd,
        (&lattice, metric),
        each!(|axis| [x, y, z, w][axis]),
    )
}

/// A formula of the nearest point's borders, or NaN if it is unproven.
#[simd]
#[inline(never)]
pub(super) fn borders<S: Simd, const D: usize>(
    simd: S,
    (settings, lattice): Octave,
    (formula, nearest): (Formula, &single::Nearest<D>),
    x: f64,
    y: f64,
    z: f64,
    w: f64,
) -> f32 {
    let position = each!(|axis| [x, y, z, w][axis]);
    single::borders::<S, D>(
        simd,
        &{ *lattice },
        (formula, settings.smoothness),
        position,
        nearest.offset,
    )
    .unwrap_or(f32::NAN)
}

/// [`shifted`], as a call of its own.
#[simd]
#[inline(never)]
pub(super) fn warped<S: Simd, const D: usize>(
    simd: S,
    (warp, amount): (&Gradient, f32),
    x: f64,
    y: f64,
    z: f64,
    w: f64,
) -> [f64; 4] {
    shifted::<S, D>(simd, (warp, amount), [x, y, z, w])
}

/// A position, moved by an amount times a warp's channels.
#[inline(always)]
pub(super) fn shifted<S: Simd, const D: usize>(
    simd: S,
    (warp, amount): (&Gradient, f32),
    position: [f64; 4],
) -> [f64; 4] {
    let shifts = warp.at::<S, D, D>(simd, position) * amount;
    each!(|axis| if axis < D { snap_sum(position[axis], shifts[axis].into()) } else { 0.0 })
}
