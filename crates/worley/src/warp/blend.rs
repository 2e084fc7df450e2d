//! The arithmetic of gradient noise, which every way of sampling it shares.
//!
//! Corners are blended along x, then z and w, and along y last. Between two walls of the lattice,
//! all that comes before y is then the same for every row of a grid, so the scale goes in along x.

use worley_simd::prelude::*;

use crate::pattern::hash;
use crate::values::Share;

/// Brings a gradient's 32-bit components to ±1, and the noise to about ±1.
pub(super) const SCALE: f32 = 1.5 / (1u32 << 31) as f32;

/// What one octave of one channel adds to a buffer. Its weight goes in along x.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub channel: usize,
    pub share: Share,
}

/// How much the second wall weighs, a fraction `t` of the way there.
#[inline(always)]
pub(super) fn fade<S: Simd, V: SimdFloat<S, Element = f32>>(t: V) -> V {
    t * t * t * ((t * 6.0 - 15.0) * t + 10.0)
}

/// The noise along y through a sample, where it meets a wall: its height and its slope.
pub(super) type Wall<V> = [V; 2];

/// A corner's own noise, from its slopes and the sample's offset from it, which isn't used along y.
#[inline(always)]
pub(super) fn corner<S: Simd, V: SimdFloat<S, Element = f32>, const D: usize>(
    slopes: [V; D],
    offset: [V; D],
) -> Wall<V> {
    let mut height = slopes[0] * offset[0];
    for axis in 2..D {
        height += slopes[axis] * offset[axis];
    }
    [height, slopes[1]]
}

/// What the two walls along x count for, in an octave of this weight.
#[inline(always)]
pub(super) fn x_weights<S: Simd, V: SimdFloat<S, Element = f32>>(fade: V, weight: f32) -> [V; 2] {
    let scale = V::splat(fade.token(), weight * SCALE);
    [scale - fade * scale, fade * scale]
}

/// Blends the layers of corners along z and w, given the fades along both.
#[inline(always)]
pub(super) fn layers<S: Simd, V: SimdFloat<S, Element = f32>, const D: usize, const N: usize>(
    layer: impl Fn([usize; 2]) -> [V; N],
    fades: [V; 2],
) -> [V; N] {
    let along_z = {
        #[inline(always)]
        |w| if D > 2 { lerp(layer([0, w]), layer([1, w]), fades[0]) } else { layer([0, 0]) }
    };
    if D > 3 { lerp(along_z(0), along_z(1), fades[1]) } else { along_z(0) }
}

#[inline(always)]
fn lerp<S: Simd, V: SimdFloat<S>, const N: usize>(low: [V; N], high: [V; N], fade: V) -> [V; N] {
    each!(|part| low[part] + (high[part] - low[part]) * fade)
}

/// What the noise between two walls along y is made of: the lower wall's height, the rise from
/// there to the upper wall's, and the two slopes.
pub(super) type Column<V> = [V; 4];

#[inline(always)]
pub(super) fn column<S: Simd, V: SimdFloat<S>>([low, high]: [Wall<V>; 2]) -> Column<V> {
    [low[0], high[0] - low[0], low[1], high[1]]
}

/// What the last three parts of a column count for, a fraction `t` of the way along it.
#[inline(always)]
pub(super) fn y_weights<S: Simd, V: SimdFloat<S>>(t: V, fade: V) -> [V; 3] {
    [fade, t - t * fade, t * fade - fade]
}

#[inline(always)]
pub(super) fn along_y<S: Simd, V: SimdFloat<S>>(column: Column<V>, weights: [V; 3]) -> V {
    (column[0] + column[2] * weights[1]) + (column[1] * weights[0] + column[3] * weights[2])
}

/// Where a sample in each lane lies between two walls along one axis.
#[derive(Clone, Copy)]
pub(super) struct Between<S: Simd> {
    pub hashes: [U32s<S>; 2],
    /// The sample minus each wall.
    pub offsets: [F32s<S>; 2],
    pub fade: F32s<S>,
}

/// The wall along y that has this hash, for the samples between the walls of the other axes.
#[inline(always)]
pub(super) fn wall<S: Simd, const D: usize>(
    between: &[Between<S>; D],
    hash: U32s<S>,
    weight: f32,
) -> Wall<F32s<S>> {
    let weights = x_weights(between[0].fade, weight);
    layers::<S, _, D, 2>(
        #[inline(always)]
        |[z, w]| {
            let [low, high]: [Wall<F32s<S>>; 2] = each!(|x| {
                let (sides, mut key) = ([x, 0, z, w], hash);
                for axis in 2..D {
                    key *= between[axis].hashes[sides[axis]];
                }
                key *= between[0].hashes[x];
                corner::<S, _, D>(
                    each!(|axis| (key * hash::FIELDS[axis]).cast_signed().to_float::<F32s<S>>()),
                    each!(|axis| between[axis].offsets[sides[axis]]),
                )
            });
            each!(|part| low[part] * weights[0] + high[part] * weights[1])
        },
        [between[2 % D].fade, between[3 % D].fade],
    )
}

/// What the keys of a channel are multiplied by, as against those of the first.
#[inline(always)]
pub(super) fn channel_factor(channel: usize, dimensions: usize) -> u32 {
    hash::FIELDS[channel * dimensions % hash::FIELDS.len()]
}
