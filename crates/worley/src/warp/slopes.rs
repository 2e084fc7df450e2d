//! The slopes of one octave of gradient noise, at listed points.

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use super::blend::{Between, Part, SCALE, channel_factor};
use super::ruler::Ruler;
use crate::pattern::geometry::dot;
use crate::pattern::hash;
use crate::pattern::octaves::Octave;
use crate::samples::{Plane, vectors};

/// Writes a channel's slope along each axis, at the `len` points that the rulers mark.
#[simd]
#[inline(never)]
pub(super) fn fill<S: Simd, const D: usize>(
    simd: S,
    (rulers, len): (&[Ruler; 4], usize),
    (octave, Part { channel, share }): (&Octave, Part),
    out: &mut [Plane<f32>; 4],
) {
    for at in vectors::<S>(0..len) {
        let between: [Between<S>; D] = each!(|axis| rulers[axis].load(simd, at));
        let mut keys = [splat(simd, channel_factor(channel, D)); 16];
        for axis in 0..D {
            for corner in 0..1 << axis {
                keys[corner + (1 << axis)] = keys[corner] * between[axis].hashes[1];
                keys[corner] *= between[axis].hashes[0];
            }
        }
        let zero = splat(simd, 0.0f32);
        let (mut heights, mut slopes) = ([zero; 16], [[zero; D]; 16]);
        for corner in 0..1 << D {
            slopes[corner] = each!(|axis| (keys[corner] * hash::FIELDS[axis])
                .cast_signed()
                .to_float::<F32s<S>>());
            heights[corner] =
                dot(slopes[corner], each!(|axis| between[axis].offsets[corner >> axis & 1]));
        }
        // Merge pairs of corners along each axis. The fade's own slope adds to the slope along it.
        for axis in (0..D).rev() {
            let Between { offsets, fade, .. } = between[axis];
            let fade_slope = (offsets[0] * offsets[1]) * (offsets[0] * offsets[1]) * 30.0;
            for low in 0..1 << axis {
                let high = low + (1 << axis);
                let rise = heights[high] - heights[low];
                heights[low] += rise * fade;
                slopes[low] =
                    each!(|by| slopes[low][by] + (slopes[high][by] - slopes[low][by]) * fade);
                slopes[low][axis] += rise * fade_slope;
            }
        }
        for axis in 0..D {
            let sum = share.add(
                slopes[0][axis] * (SCALE * octave.frequency(axis)),
                #[inline(always)]
                || load(simd, &out[axis], at),
            );
            store(sum, &mut out[axis], at);
        }
    }
}
