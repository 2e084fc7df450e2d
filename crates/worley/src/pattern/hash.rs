//! The hash behind every point, id and gradient. docs/pattern.md defines it.

use worley_simd::prelude::*;

/// 2³² over the golden ratio, which spaces consecutive numbers out before mixing.
pub const GOLDEN: u32 = 0x9E37_79B9;
/// What a step along each axis adds before mixing.
pub const STRIDE: [u32; 4] = [0x8DA6_B343, 0xD816_3841, 0xCB1A_B31F, 0x9F6A_BC1D];
/// The multipliers of the two rounds of mixing.
pub const MIXERS: [u32; 2] = [0x21F0_AAAD, 0x735A_2D97];

/// A multiplier whose powers spread one key evenly over several dimensions.
pub const SPREAD: u32 = 0x93D7_65DD;

#[inline(always)]
pub(crate) const fn mix(mut h: u32) -> u32 {
    h = (h ^ (h >> 16)).wrapping_mul(MIXERS[0]);
    h = (h ^ (h >> 15)).wrapping_mul(MIXERS[1]);
    h ^ (h >> 15)
}

/// [`mix`] in every lane.
#[inline(always)]
pub(crate) fn mix_each<S: Simd>(mut numbers: U32s<S>) -> U32s<S> {
    for number in numbers.as_mut_slice() {
        *number = mix(*number);
    }
    numbers
}

/// The id of the border between the points with these ids, in either order.
#[inline(always)]
pub(crate) fn crack(a: u32, b: u32) -> u32 {
    mix(mix(a.min(b)).wrapping_add(a.max(b)))
}

/// Random value number `n` of the point with this `id`, uniform in `0..1`.
///
/// Values with different `n` are independent of each other and of where the point lies.
#[inline(always)]
pub const fn random(id: u32, n: u32) -> f32 {
    let bits = mix(id.wrapping_add(n.wrapping_add(1).wrapping_mul(GOLDEN)));
    (bits >> 8) as i32 as f32 / (1 << 24) as f32
}

/// What makes one seed's and one stream's hash of an axis differ from another's.
#[inline(always)]
pub(crate) const fn salt(seed: u32, stream: u32, axis: usize) -> u32 {
    mix(mix(seed).wrapping_add((4 * stream + axis as u32 + 1).wrapping_mul(GOLDEN)))
}

/// What is [mixed](mix) to make points' ids, from their cells' keys and hashes along x.
#[inline(always)]
pub(crate) fn id_seeds<S: Simd>(key: U32s<S>, x_hash: U32s<S>, slots: U32s<S>) -> U32s<S> {
    // A key is odd: the hash along x brings the 32nd bit.
    key + (x_hash >> 1) + slots * GOLDEN
}

/// The hash of `cell + step` along one axis.
#[inline(always)]
pub(crate) fn axis<S: Simd>(axis: usize, cell: U32s<S>, step: U32s<S>, salt: U32s<S>) -> U32s<S> {
    // Calls that differ only in a constant `step` share a multiplication.
    scramble(cell * STRIDE[axis] + (salt + step * STRIDE[axis]))
}

/// The second half of [`axis`], which is the same for every axis.
#[inline(always)]
pub(crate) fn scramble<S: Simd, V: SimdInt<S, Element = u32>>(h: V) -> V {
    let h = (h ^ (h >> 16)) * MIXERS[0];
    (h ^ (h >> 15)) | 1
}

/// The key of the cell with these hashes along each axis.
#[inline(always)]
pub(crate) fn key<S: Simd, const D: usize>(hashes: [U32s<S>; D]) -> U32s<S> {
    // With x last, the cells of a row share all but one multiplication.
    let mut key = hashes[D - 1];
    for axis in (0..D - 1).rev() {
        key *= hashes[axis];
    }
    key
}

/// What a key is multiplied by to give each of its fields, of which only the high bits are random.
pub(crate) const FIELDS: [u32; 16] = {
    let (mut powers, mut n) = ([1u32; 16], 1);
    while n < 16 {
        powers[n] = powers[n - 1].wrapping_mul(SPREAD);
        n += 1;
    }
    powers
};

/// The key of a cell's next point.
#[inline(always)]
pub(crate) fn next<S: Simd>(key: U32s<S>) -> U32s<S> {
    (key ^ ((key >> 16) << 1)) * MIXERS[1]
}

/// The key of a stored point, whose slot may be any number, from its [id's seed](id_seeds).
#[inline(always)]
pub(crate) fn stored_key<S: Simd>(id_seeds: U32s<S>) -> U32s<S> {
    next::<S>(mix_each::<S>(id_seeds) | 1)
}
