//! One octave of gradient noise at one position. Four corners go in the lanes.

use fearless_simd::{f32x4, u32x4};
use worley_simd::prelude::*;

use super::blend::{channel_factor, corner, fade, layers, x_weights, y_weights};
use crate::pattern::hash;
use crate::pattern::hasher::Hasher;
use crate::pattern::snap::split_pair_down;

/// The lanes of a vector, in a constant order.
#[inline(always)]
fn pick<S: Simd, V: SimdBase<S>>(vector: V, lanes: [usize; 4]) -> V {
    V::from_fn(
        vector.token(),
        #[inline(always)]
        |lane| vector[lanes[lane]],
    )
}

/// Two axes, with a lane for each of their walls.
#[derive(Clone, Copy)]
struct Pair<S: Simd> {
    hashes: u32x4<S>,
    /// The sample minus each wall.
    offsets: f32x4<S>,
    fades: f32x4<S>,
}

impl<S: Simd> Pair<S> {
    #[inline(always)]
    fn new(simd: S, hasher: &Hasher, axes: [usize; 2], coordinates: [f64; 2]) -> Self {
        let by_lane =
            |numbers: [u32; 4]| u32x4::load_array(simd, each!(|lane| numbers[axes[lane / 2]]));
        let (cells, fractions) = split_pair_down(simd, coordinates);
        let mut walls = cells + u32x4::load_array(simd, [0, 1, 0, 1]);
        if hasher.period != [0; 4] {
            walls = u32x4::load_array(
                simd,
                each!(|lane| {
                    hasher.wrap_one(axes[lane / 2], i64::from(cells[lane] as i32) + lane as i64 % 2)
                }),
            );
        }
        Self {
            hashes: hash::scramble(walls * by_lane(hash::STRIDE) + by_lane(hasher.salts)),
            offsets: fractions - f32x4::load_array(simd, [0.0, 1.0, 0.0, 1.0]),
            fades: fade(fractions),
        }
    }
}

/// The first `N` channels, in the first lanes, at a position that is in range.
#[inline(always)]
pub(super) fn channels<S: Simd, const D: usize, const N: usize>(
    simd: S,
    hasher: &Hasher,
    position: [f64; D],
    weight: f32,
) -> f32x4<S> {
    let [xy, zw]: [Pair<S>; 2] = each!(|pair| {
        let axes = each!(|n| (2 * pair + n).min(D - 1));
        Pair::new(simd, hasher, axes, each!(|n| position[axes[n]]))
    });
    // From lane to lane, y changes first and then x.
    let (x_lanes, y_lanes) = ([0, 0, 1, 1], [2, 3, 2, 3]);
    let keys = pick(xy.hashes, x_lanes) * pick(xy.hashes, y_lanes);
    let fades: [f32x4<S>; 2] = each!(|n| pick(zw.fades, [2 * n; 4]));
    let x_weights = x_weights(pick(xy.fades, [0; 4]), weight);
    let [fade, low, high] = y_weights(xy.offsets, xy.fades);
    let y_weights = f32x4::load_array(simd, [1.0, fade[2], low[2], high[2]]);
    let terms: [f32x4<S>; N] = each!(|channel| {
        // Two heights and then two slopes.
        let [walls] = layers::<S, _, D, 1>(
            #[inline(always)]
            |[z, w]| {
                let (lanes, mut keys) = ([x_lanes, y_lanes, [z; 4], [2 + w; 4]], keys);
                for axis in 2..D {
                    keys *= pick(zw.hashes, lanes[axis]);
                }
                let [heights, slopes] = corner::<S, _, D>(
                    each!(|axis| {
                        let field = hash::FIELDS[axis].wrapping_mul(channel_factor(channel, D));
                        (keys * field).cast_signed().to_float::<f32x4<S>>()
                    }),
                    each!(|axis| pick(if axis < 2 { xy.offsets } else { zw.offsets }, lanes[axis])),
                );
                let [low, high] = each!(|x| {
                    let (a, b) = (2 * x, 2 * x + 1);
                    f32x4::load_array(simd, [heights[a], heights[b], slopes[a], slopes[b]])
                });
                [low * x_weights[0] + high * x_weights[1]]
            },
            fades,
        );
        // The rest is `blend::column` and `blend::along_y`, with the parts in the lanes.
        (walls - f32x4::load_array(simd, [0.0, walls[0], 0.0, 0.0])) * y_weights
    });
    let [a, b, c, d] =
        each!(|part| { f32x4::load_array(simd, each!(|channel| terms[channel % N][part])) });
    (a + c) + (b + d)
}
