//! One octave of gradient noise at listed points.

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use super::blend::{Between, Part, along_y, channel_factor, column, wall, y_weights};
use super::ruler::Ruler;
use crate::samples::{BATCH, vectors};

/// Writes the whole vectors of `out`, at the points that the rulers mark.
#[simd]
#[inline(never)]
pub(super) fn fill<S: Simd, const D: usize>(
    simd: S,
    rulers: &[Ruler; 4],
    Part { channel, share }: Part,
    out: &mut [f32],
) {
    let factor = channel_factor(channel, D);
    for (at, out) in vectors::<S>(0..BATCH).zip(out.chunks_exact_mut(lanes::<S>())) {
        let between: [Between<S>; D] = each!(|axis| rulers[axis].load(simd, at));
        let Between { mut hashes, offsets, fade } = between[1];
        if channel > 0 {
            hashes = each!(|side| hashes[side] * factor);
        }
        let walls =
            [wall(&between, hashes[0], share.weight), wall(&between, hashes[1], share.weight)];
        let values = along_y(column(walls), y_weights(offsets[0], fade));
        store(
            share.add_weighted(
                values,
                #[inline(always)]
                || load(simd, out, 0),
            ),
            out,
            0,
        );
    }
}
