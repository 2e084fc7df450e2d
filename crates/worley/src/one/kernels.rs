//! The searches of one position, each compiled for what its callers know of the pattern.

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use crate::fractal::Fractal;
use crate::hasher::Hasher;
use crate::lattice::Lattice;
use crate::positions::{is_in_range, snap, snap_sum};
use crate::ranks::{Formula, Ranked};
use crate::search::{Needs, Query, single};
use crate::{Gradient, Metric, Settings, Value, Worley};

/// A value of `K` ranks for a pattern that [is direct](Worley::is_direct).
#[simd]
pub(super) fn direct<S: Simd, const D: usize, const K: usize>(
    simd: S,
    pattern: &Worley,
    value: Ranked,
    x: f64,
    y: f64,
    z: f64,
) -> f32 {
    #[cold]
    #[inline(never)]
    fn again<const D: usize>(pattern: &Worley, value: Ranked, x: f64, y: f64, z: f64) -> f32 {
        pattern.any_value(&value.value(), D, x, y, z, 0.0)
    }

    let (position, lattice): ([f64; D], _) =
        (each!(|axis| [x, y, z][axis]), pattern.lattice.as_usual());
    if is_in_range(position) {
        if K == 1 {
            if let Some(rank) = single::least_rank::<S, D>(simd, &lattice, position) {
                return rank.sqrt();
            }
        } else if let Some(ranks) =
            single::ranks::<S, D, 2, 3, true>(simd, (&lattice, Metric::Euclidean), position, 2)
        {
            return Formula::plain(value).apply_once(simd, ranks);
        }
    }
    again::<D>(pattern, value, x, y, z)
}

/// A pattern's settings, and the lattice of one of its octaves.
type Octave<'a> = (&'a Settings, &'a Lattice);

/// Adds up the octaves, given each one's value at a position of its own.
#[inline(always)]
pub(super) fn sum<const D: usize>(
    (settings, first): Octave,
    position: [f64; 4],
    value: impl Fn(&Lattice, [f64; 4]) -> f32,
) -> f32 {
    if settings.octaves == 1 {
        return value(first, position);
    }
    let mut sum = 0.0;
    for octave in (Fractal { period: first.hasher.period, ..settings.fractal() }).octaves() {
        let scaled =
            each!(|axis| if axis < D { octave.scale_one(axis, snap(position[axis])) } else { 0.0 });
        let hasher = Hasher::new(settings.seed, octave.stream, octave.period);
        sum += value(&Lattice { hasher, ..*first }, scaled) * octave.weight;
    }
    sum
}

/// F1 for a pattern that [has a quick one](Worley::has_quick_f1).
#[simd]
pub(super) fn usual_f1<S: Simd, const D: usize>(
    simd: S,
    pattern: &Worley,
    x: f64,
    y: f64,
    z: f64,
) -> f32 {
    let (settings, mut position) = (pattern.settings(), [x, y, z, 0.0]);
    if !is_in_range::<D>(each!(|axis| position[axis])) {
        return f32::NAN;
    }
    if let Some(warp) = &pattern.warp {
        position = shifted::<S, D>(simd, (warp, settings.warp), position);
    }
    let found = sum::<D>(
        (settings, &pattern.lattice.as_usual()),
        position,
        #[inline(always)]
        |lattice, [x, y, z, w]| match single::least_rank::<S, D>(
            simd,
            lattice,
            each!(|axis| [x, y, z][axis]),
        ) {
            Some(rank) => rank.sqrt(),
            None => {
                ranked::<S, D, 2, true>(simd, (settings, &{ *lattice }), Ranked::F1, x, y, z, w)
            }
        },
    );
    if found.is_nan() { pattern.search_wider(&Value::F1, D, x, y, z, 0.0) } else { found }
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
fn shifted<S: Simd, const D: usize>(
    simd: S,
    (warp, amount): (&Gradient, f32),
    position: [f64; 4],
) -> [f64; 4] {
    let shifts = warp.at::<S, D, D>(simd, position) * amount;
    each!(|axis| if axis < D { snap_sum(position[axis], shifts[axis].into()) } else { 0.0 })
}

/// The id for a pattern that [is direct](Worley::is_direct).
#[simd]
pub(super) fn direct_id<S: Simd, const D: usize>(
    simd: S,
    pattern: &Worley,
    x: f64,
    y: f64,
    z: f64,
) -> u32 {
    let position: [f64; D] = each!(|axis| [x, y, z][axis]);
    if is_in_range(position)
        && let Some(id) = single::nearest_id::<S, D>(simd, &pattern.lattice.as_usual(), position)
    {
        return id;
    }
    pattern.any_id(D, x, y, z, 0.0)
}

/// The lattice and the metric, with constants for what is known if they are `USUAL`.
#[inline(always)]
fn known<const USUAL: bool>((settings, lattice): Octave) -> (Lattice, Metric) {
    if USUAL {
        (lattice.as_usual(), settings.metric.separable())
    } else {
        (*lattice, settings.metric)
    }
}

/// One octave's value, or NaN if it is unproven.
#[simd]
#[inline(never)]
pub(super) fn ranked<S: Simd, const D: usize, const K: usize, const USUAL: bool>(
    simd: S,
    (settings, lattice): Octave,
    value: Ranked,
    x: f64,
    y: f64,
    z: f64,
    w: f64,
) -> f32 {
    if const { USUAL && D > 3 } {
        return f32::NAN;
    }
    let ((lattice, metric), position) =
        (known::<USUAL>((settings, lattice)), each!(|axis| [x, y, z, w][axis]));
    match single::ranks::<S, D, K, 4, USUAL>(simd, (&lattice, metric), position, value.ranks()) {
        Some(ranks) => {
            Formula { value, metric, smoothness: settings.smoothness }.apply_once(simd, ranks)
        }
        None => f32::NAN,
    }
}

#[simd]
#[inline(never)]
pub(super) fn owner<S: Simd, const D: usize, const USUAL: bool>(
    simd: S,
    (settings, lattice): Octave,
    x: f64,
    y: f64,
    z: f64,
    w: f64,
) -> Option<single::Owner<D>> {
    if const { USUAL && D > 3 } {
        return None;
    }
    let (lattice, metric) = known::<USUAL>((settings, lattice));
    single::owner::<S, D, USUAL>(simd, (&lattice, metric), each!(|axis| [x, y, z, w][axis]))
}

/// `edge` or `round` around the nearest point, or NaN if it is unproven.
#[simd]
#[inline(never)]
pub(super) fn borders<S: Simd, const D: usize>(
    simd: S,
    (settings, lattice): Octave,
    (value, owner): (&Value, &single::Owner<D>),
    x: f64,
    y: f64,
    z: f64,
    w: f64,
) -> f32 {
    let needs =
        Needs { borders: if matches!(value, Value::Round) { 4 } else { 1 }, ..Needs::default() };
    let query = Query::untuned(settings, *lattice, needs);
    single::borders::<S, D>(simd, &query, each!(|axis| [x, y, z, w][axis]), owner.offset)
        .unwrap_or(f32::NAN)
}
