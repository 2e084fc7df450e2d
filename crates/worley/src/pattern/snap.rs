//! Rounding a coordinate to the lattice of 2⁻²⁰ cells, by adding a number that pushes the rest out.

use fearless_simd::{f32x4, f64x2, u32x4, u64x2};
use worley_simd::prelude::*;

/// Samples must lie within this many cells of the origin, on every axis. Elsewhere, and at NaN,
/// every float result is NaN and every integer result is 0.
pub const MAX_COORDINATE: f64 = 2e9;

/// The distance between snapped positions.
pub(crate) const UNIT: f32 = 1.0 / (1 << 20) as f32;

/// Added to a number within ±4, rounds it to a multiple of 2⁻²⁰.
pub(crate) const SNAP_F32: f32 = 12.0;

/// Added to a number, leaves the nearest whole number in the low bits.
const ROUND_F64: f64 = 1.5 * (1u64 << 52) as f64;

/// Added to a number within ±2³¹, leaves it in the low 52 bits with 20 of them fractional.
const SNAP_F64: f64 = 1.5 * (1u64 << 32) as f64;

#[inline(always)]
pub(crate) fn in_range(coordinate: f64) -> bool {
    coordinate.abs() <= MAX_COORDINATE
}

/// [`in_range`] for one position. As bits, the test leaves the floating-point units to the search.
#[inline(always)]
pub(crate) fn is_in_range<const D: usize>(position: [f64; D]) -> bool {
    position.into_iter().all(
        #[inline(always)]
        |x| x.to_bits() << 1 <= MAX_COORDINATE.to_bits() << 1,
    )
}

/// The nearest multiple of 2⁻²⁰ to a coordinate in range.
#[inline(always)]
pub(crate) fn snap(coordinate: f64) -> f64 {
    coordinate + SNAP_F64 - SNAP_F64
}

/// `snap(a) + snap(b)`, with less to do once `b` is known.
#[inline(always)]
pub(crate) fn snap_sum(a: f64, b: f64) -> f64 {
    (b + SNAP_F64) + (snap(a) - SNAP_F64)
}

/// One coordinate within ±2³¹, split into the nearest whole number and a snapped fraction.
#[inline(always)]
pub(crate) fn split(coordinate: f64) -> (u32, f32) {
    let [corner, fixed] = [ROUND_F64, SNAP_F64].map(|magic| (coordinate + magic).to_bits() as u32);
    (corner, fixed.wrapping_sub(corner << 20) as i32 as f32 * UNIT)
}

/// Splits a vector of coordinates, given as its two halves, into whole numbers and fractions within
/// ±½. The mask has the lanes that are in range by a wide margin; the others may be or not.
#[inline(always)]
pub(crate) fn split_f64s<S: Simd>(halves: [S::f64s; 2]) -> (U32s<S>, F32s<S>, Mask<S>) {
    let [first, second]: [U32s<S>; 2] = each!(|half| (halves[half] + (SNAP_F64 + 0.5)).bitcast());
    let (even, odd) = first.deinterleave(second);
    let (low, high) = if cfg!(target_endian = "big") { (odd, even) } else { (even, odd) };
    // The upper word counts from that of the number that was added, in steps of 2¹² cells.
    const ZERO: u32 = (SNAP_F64.to_bits() >> 32) as u32;
    const STEPS: u32 = (MAX_COORDINATE as u32 >> 12) - 1;
    let is_in_range = (high - (ZERO - STEPS)).simd_lt(2 * STEPS);
    let corner = (((high - ZERO) << 12) | (low >> 20)).bitcast();
    let fraction = F32s::<S>::from_bits((low & ((1 << 20) - 1)) | 8f32.to_bits()) - 8.5;
    (corner, fraction, is_in_range)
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

/// Coordinates in range, snapped and split into the whole numbers below them and the rest.
#[inline(always)]
pub(crate) fn split_down<S: Simd>(coordinates: F32s<S>) -> (U32s<S>, F32s<S>) {
    let snapped = (coordinates * (1.0 / UNIT)).round_ties_even() * UNIT;
    let cells = snapped.floor();
    (cells.to_int::<I32s<S>>().cast_unsigned(), snapped - cells)
}

/// [`split_down`] for two coordinates within ±2³¹, each in two lanes.
#[inline(always)]
pub(crate) fn split_pair_down<S: Simd>(simd: S, coordinates: [f64; 2]) -> (u32x4<S>, f32x4<S>) {
    let fixed: u64x2<S> = (f64x2::load_array(simd, coordinates) + SNAP_F64).bitcast();
    let [cells, fixed] = each!(|n| {
        let (halves, low): (u32x4<S>, _) =
            ([fixed >> 20, fixed][n].bitcast(), usize::from(cfg!(target_endian = "big")));
        u32x4::load_array(simd, each!(|lane| halves[lane / 2 * 2 + low]))
    });
    // The number that was added has a bit among those of the cell.
    (cells ^ (1 << 31), (fixed & ((1 << 20) - 1)).cast_signed().to_float::<f32x4<S>>() * UNIT)
}
