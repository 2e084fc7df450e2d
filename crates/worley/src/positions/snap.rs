//! Rounding a coordinate to the lattice of 2⁻²⁰ cells, by adding a number that pushes the rest out.

use fearless_simd::{f32x4, f64x2, u32x4, u64x2};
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

/// One coordinate within ±2³¹, split.
#[inline(always)]
pub(crate) fn split(coordinate: f64) -> (u32, f32) {
    let [corner, fixed] = [ROUND_F64, SNAP_F64].map(|magic| (coordinate + magic).to_bits() as u32);
    (corner, fixed.wrapping_sub(corner << 20) as i32 as f32 * UNIT)
}

/// [`split`] for a vector of coordinates, given as those of its even lanes and of its odd ones.
#[inline(always)]
pub(super) fn split_in_turn<S: Simd>(coordinates: [S::f64s; 2]) -> (U32s<S>, F32s<S>) {
    // In this order no number moves far along its vector.
    let [corner, fixed]: [U32s<S>; 2] = each!(|n| {
        let sums: [S::u64s; 2] =
            each!(|odd| (coordinates[odd] + [ROUND_F64, SNAP_F64][n]).bitcast());
        let low = usize::from(cfg!(target_endian = "big"));
        ((sums[low] & u64::from(u32::MAX)) | (sums[1 - low] << 32)).bitcast()
    });
    (corner, (fixed - (corner << 20)).cast_signed().to_float::<F32s<S>>() * UNIT)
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

/// The same for two coordinates within ±2³¹, each in two lanes.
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
