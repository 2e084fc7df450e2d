//! Rounding a coordinate to the lattice of 2⁻²⁰ cells, by adding a number that pushes the rest out.

use fearless_simd::{f64x2, u32x4};
use worley_simd::prelude::*;

/// Samples must lie within this many cells of the origin, on every axis. Elsewhere, and at NaN,
/// every float result is NaN and every integer result is 0.
pub const MAX_COORDINATE: f64 = 2e9;

/// The distance between snapped positions.
pub(crate) const UNIT: f32 = 1.0 / (1 << 20) as f32;

/// Added to a number within ±4, rounds it to a multiple of 2⁻²⁰.
pub(super) const SNAP_F32: f32 = 12.0;

/// Added to a number, leaves the nearest whole number in the low bits.
const ROUND_F64: f64 = 1.5 * (1u64 << 52) as f64;

/// Added to a number within ±2³¹, leaves it in the low 52 bits with 20 of them fractional.
const SNAP_F64: f64 = 1.5 * (1u64 << 32) as f64;

#[inline(always)]
pub(crate) fn in_range(coordinate: f64) -> bool {
    coordinate.abs() <= MAX_COORDINATE
}

/// The nearest multiple of 2⁻²⁰ to a coordinate in range.
#[inline(always)]
pub(crate) fn snap(coordinate: f64) -> f64 {
    coordinate + SNAP_F64 - SNAP_F64
}

/// One coordinate within ±2³¹, split.
#[inline(always)]
pub(crate) fn split(coordinate: f64) -> (u32, f32) {
    let [corner, fixed] = [ROUND_F64, SNAP_F64].map(|magic| (coordinate + magic).to_bits() as u32);
    (corner, fixed.wrapping_sub(corner << 20) as i32 as f32 * UNIT)
}

/// One coordinate in every lane, split as by [`split`] but with the fraction in units of 2⁻²⁰.
#[inline(always)]
pub(crate) fn split_in_lanes<S: Simd>(simd: S, coordinate: f64) -> (U32s<S>, I32s<S>) {
    // As the lanes of a vector, the bits need no trip through the integer registers.
    let sums: u32x4<S> =
        (f64x2::splat(simd, coordinate) + f64x2::load_array(simd, [ROUND_F64, SNAP_F64])).bitcast();
    let low = usize::from(cfg!(target_endian = "big"));
    let (corner, fixed) = (splat(simd, sums[low]), splat(simd, sums[2 + low]));
    (corner, (fixed - (corner << 20)).cast_signed())
}
