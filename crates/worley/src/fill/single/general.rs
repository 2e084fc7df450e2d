//! Any value of any pattern at one position: warp it, and sum a search of each octave.

use fearless_simd_macros::simd;
use worley_simd::{prelude::*, with_token};

use super::kernels;
use crate::error::or_panic;
use crate::fill::batches;
use crate::fill::searches::Searches;
use crate::pattern::hash::random;
use crate::pattern::hasher::Hasher;
use crate::pattern::lattice::Lattice;
use crate::pattern::octaves::Fractal;
use crate::pattern::snap::{is_in_range, snap};
use crate::plan::SingleKernels;
use crate::samples::Samples;
use crate::search::single;
use crate::settings::Settings;
use crate::values::{Definition, Formula, Identity, Output, Share, Value};
use crate::worley::Worley;

/// Any value that has been checked.
#[inline(never)]
pub(crate) fn value(
    pattern: &Worley,
    value: &Value,
    dimensions: usize,
    x: f64,
    y: f64,
    z: f64,
    w: f64,
) -> f32 {
    let (settings, position) = (pattern.settings(), [x, y, z, w]);
    let is_one_search = settings.octaves == 1 && settings.warp == 0.0;
    let found = match dimensions {
        _ if !is_in_range(position) => return f32::NAN,
        _ if pattern.single_kernels == SingleKernels::None => f32::NAN,
        2 if is_one_search => octave::<2>(pattern, &pattern.lattice, value, position),
        3 if is_one_search => octave::<3>(pattern, &pattern.lattice, value, position),
        2 => layered::<2>(pattern, value, x, y, z, w),
        3 => layered::<3>(pattern, value, x, y, z, w),
        _ => layered::<4>(pattern, value, x, y, z, w),
    };
    if found.is_nan() { as_batch(pattern, value, dimensions, position) } else { found }
}

#[inline(never)]
pub(super) fn id(pattern: &Worley, dimensions: usize, x: f64, y: f64, z: f64, w: f64) -> u32 {
    #[inline(always)]
    fn search<const D: usize>(pattern: &Worley, position: [f64; 4]) -> Option<u32> {
        Some(nearest::<D>(pattern, &pattern.lattice, warped::<D>(pattern, position))?.id)
    }
    let position = [x, y, z, w];
    let found = match dimensions {
        _ if !is_in_range(position) => return 0,
        _ if pattern.single_kernels == SingleKernels::None => None,
        2 => search::<2>(pattern, position),
        3 => search::<3>(pattern, position),
        _ => search::<4>(pattern, position),
    };
    found.unwrap_or_else(|| {
        let mut id = [0];
        fill_batch_of_one(pattern, &position[..dimensions], Output::Id(&mut id));
        id[0]
    })
}

/// A value by the search of a batch, which widens until it has a proof.
#[cold]
#[inline(never)]
pub(super) fn as_batch(
    pattern: &Worley,
    value: &Value,
    dimensions: usize,
    position: [f64; 4],
) -> f32 {
    let mut out = [0.0];
    fill_batch_of_one(pattern, &position[..dimensions], Output::Value(*value, &mut out));
    out[0]
}

#[cold]
fn fill_batch_of_one(pattern: &Worley, position: &[f64], output: Output) {
    or_panic(pattern.check_dimensions(position.len()));
    let (samples, outputs) = (Samples::interleaved(position, position.len()), &mut [output]);
    let searches = Searches::for_outputs(pattern, &samples, outputs);
    batches::fill(pattern, (&samples, 1), &searches, outputs);
}

/// A value through the warp and the octaves, or NaN if any octave is unproven.
#[inline(never)]
fn layered<const D: usize>(pattern: &Worley, value: &Value, x: f64, y: f64, z: f64, w: f64) -> f32 {
    let position = warped::<D>(pattern, [x, y, z, w]);
    if !value.definition().sums_octaves() {
        return octave::<D>(pattern, &pattern.lattice, value, position);
    }
    sum_octaves::<D>((pattern.settings(), &pattern.lattice), position, |lattice, position| {
        octave::<D>(pattern, lattice, value, position)
    })
}

/// F1 in 2D or 3D, for a pattern that has the [Euclidean](SingleKernels::Euclidean) kernels.
#[inline(never)]
pub(super) fn layered_f1(pattern: &Worley, dimensions: usize, x: f64, y: f64, z: f64) -> f32 {
    with_token!(Tuned, pattern.level, simd => match dimensions {
        2 => search_layered_f1::<_, 2>(simd, pattern, x, y, z),
        _ => search_layered_f1::<_, 3>(simd, pattern, x, y, z),
    })
}

#[simd]
fn search_layered_f1<S: Simd, const D: usize>(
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
        position = kernels::shifted::<S, D>(simd, (warp, settings.warp), position);
    }
    let found = sum_octaves::<D>(
        (settings, &pattern.lattice.assume_endless_jittered_grid()),
        position,
        #[inline(always)]
        |lattice, [x, y, z, w]| {
            let position = each!(|axis| [x, y, z][axis]);
            match single::least_rank::<S, D>(simd, lattice, position) {
                Some(rank) => Formula::First.of_squares().apply_once(simd, [rank]),
                None => {
                    let octave = (settings, &{ *lattice });
                    kernels::points::<S, D, 2, true>(simd, octave, Formula::First, x, y, z, w)
                }
            }
        },
    );
    if found.is_nan() { as_batch(pattern, &Value::F1, D, [x, y, z, 0.0]) } else { found }
}

/// Adds up the octaves, given each one's value at a position of its own.
#[inline(always)]
fn sum_octaves<const D: usize>(
    (settings, first): (&Settings, &Lattice),
    position: [f64; 4],
    value: impl Fn(&Lattice, [f64; 4]) -> f32,
) -> f32 {
    if settings.octaves == 1 {
        return value(first, position);
    }
    // Taking the period from the lattice lets the compiler fold one that is constant.
    let (fractal, mut sum) = (Fractal { period: first.hasher.period, ..settings.fractal() }, 0.0);
    for (number, octave) in fractal.octaves().enumerate() {
        let scaled =
            each!(|axis| if axis < D { octave.scale_one(axis, snap(position[axis])) } else { 0.0 });
        let hasher = Hasher::new(settings.seed, octave.stream, octave.period);
        sum = Share::new(number, octave.weight)
            .add(value(&Lattice { hasher, ..*first }, scaled), || sum);
    }
    sum
}

/// One octave's value, or NaN if it is unproven.
#[inline(always)]
pub(crate) fn octave<const D: usize>(
    pattern: &Worley,
    lattice: &Lattice,
    value: &Value,
    [x, y, z, w]: [f64; 4],
) -> f32 {
    let (level, octave) = (pattern.level, (pattern.settings(), lattice));
    if let Definition::Points(formula) = value.definition() {
        if const { D < 4 } && pattern.single_kernels >= SingleKernels::EndlessGrid {
            return with_token!(Tuned, level, simd => match formula.terms() {
                ..=2 => kernels::points::<_, D, 2, true>(simd, octave, formula, x, y, z, w),
                _ => kernels::points::<_, D, 4, true>(simd, octave, formula, x, y, z, w),
            });
        }
        return with_token!(General, level, simd => {
            kernels::points::<_, D, 4, false>(simd, octave, formula, x, y, z, w)
        });
    }
    let Some(nearest) = nearest::<D>(pattern, lattice, [x, y, z, w]) else { return f32::NAN };
    match value.definition() {
        Definition::Random(n) => random(nearest.id, n),
        Definition::Offset(Identity::Nearest, axis) => nearest.offset[axis],
        // Only a batch traces points.
        Definition::Offset(..) | Definition::Size => f32::NAN,
        Definition::Borders(formula) | Definition::Points(formula) => {
            with_token!(General, level, simd => {
                kernels::borders::<_, D>(simd, octave, (formula, &nearest), x, y, z, w)
            })
        }
    }
}

#[inline(always)]
fn nearest<const D: usize>(
    pattern: &Worley,
    lattice: &Lattice,
    [x, y, z, w]: [f64; 4],
) -> Option<single::Nearest<D>> {
    let (level, octave) = (pattern.level, (pattern.settings(), lattice));
    if const { D < 4 } && pattern.single_kernels >= SingleKernels::EndlessGrid {
        return with_token!(Tuned, level, simd => kernels::nearest::<_, D, true>(simd, octave, x, y, z, w));
    }
    with_token!(General, level, simd => kernels::nearest::<_, D, false>(simd, octave, x, y, z, w))
}

/// Where the warp moves a position that is in range.
#[inline(always)]
pub(crate) fn warped<const D: usize>(pattern: &Worley, [x, y, z, w]: [f64; 4]) -> [f64; 4] {
    let Some(noise) = &pattern.warp else { return [x, y, z, w] };
    let warp = (noise, pattern.settings().warp);
    with_token!(pattern.level, simd => kernels::warped::<_, D>(simd, warp, x, y, z, w))
}
