//! Functions built from operations that IEEE 754 pins to the bit.

use crate::prelude::*;

/// `b` where `b < a`, otherwise `a`: one rule for NaN and ±0 on every level.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn min<S: Simd, V: SimdFloat<S>>(a: V, b: V) -> V {
    b.simd_lt(a).select(b, a)
}

/// `b` where `b > a`, otherwise `a`.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn max<S: Simd, V: SimdFloat<S>>(a: V, b: V) -> V {
    b.simd_gt(a).select(b, a)
}

/// A one-instruction [`min`], for when at most one of the two is negative and neither is NaN.
///
/// Such floats order as their bits do. Comparing the bits also avoids `f32::min`, which Rust 1.95
/// miscompiles in loops like ours.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn least<S: Simd, V: SimdFloat<S>>(a: V, b: V) -> V {
    V::from_bits(a.to_bits().cast_signed().min(b.to_bits().cast_signed()).cast_unsigned())
}

/// A one-instruction [`max`], under the conditions of [`least`].
#[cfg_attr(not(unoptimised), inline(always))]
pub fn greatest<S: Simd, V: SimdFloat<S>>(a: V, b: V) -> V {
    V::from_bits(a.to_bits().cast_signed().max(b.to_bits().cast_signed()).cast_unsigned())
}

/// The odd polynomial behind [`sin_turns`], from the highest power down.
#[allow(clippy::approx_constant, reason = "the last is the fit's own, one ulp above τ")]
pub const SINE_TERMS: [f32; 5] = [39.71195, -76.57514, 81.60224, -41.34168, 6.283_185_5];

/// `sin(2π · turns)`, within 3e-7 and never beyond ±1.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn sin_turns<S: Simd>(simd: S, turns: F32s<S>) -> F32s<S> {
    sin_turns_of_each(simd, [turns])[0]
}

/// [`sin_turns`] for several vectors. It takes each step for all of them, so that none waits for
/// its own last result.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn sin_turns_of_each<S: Simd, const N: usize>(simd: S, turns: [F32s<S>; N]) -> [F32s<S>; N] {
    let turn: [F32s<S>; N] = each!(|n| turns[n] - turns[n].round_ties_even());
    let quarter: [F32s<S>; N] =
        each!(|n| least(turn[n].abs(), splat(simd, 0.5f32) - turn[n].abs()));
    let square: [F32s<S>; N] = each!(|n| quarter[n] * quarter[n]);
    let mut sum = [splat(simd, SINE_TERMS[0]); N];
    // Unrolled, the compiler would finish one vector before it starts on the next.
    let terms = if N > 1 { std::hint::black_box(&SINE_TERMS[1..]) } else { &SINE_TERMS[1..] };
    for &term in terms {
        sum = each!(|n| sum[n] * square[n]);
        sum = each!(|n| sum[n] + term);
    }
    sum = each!(|n| sum[n] * quarter[n]);
    each!(|n| min(sum[n], splat(simd, 1.0f32)).copysign(turn[n]))
}

/// `2^x`, within 2e-7 of the value. It is 0 below −126.5 and infinite from 127.5 on.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn exp2<S: Simd>(simd: S, x: F32s<S>) -> F32s<S> {
    let x = min(max(x, splat(simd, -127.0f32)), splat(simd, 128.0f32));
    // The addition leaves the nearest integer, plus the exponent's bias, in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0 + 127.0;
    let whole = x + ROUNDER;
    let terms = [
        0.000_153_534_26,
        0.001_339_888_4,
        0.009_618_437,
        0.055_503_324,
        0.240_226_48,
        std::f32::consts::LN_2,
        1.0,
    ];
    polynomial(simd, x - (whole - ROUNDER), terms) * F32s::<S>::from_bits(whole.to_bits() << 23)
}

/// `log₂ x` for normal, positive `x`, within 3e-7 of the value. It is −127 at zero.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn log2<S: Simd>(simd: S, x: F32s<S>) -> F32s<S> {
    // Split into an exponent and a mantissa in √½..√2, around the logarithm's zero.
    let shifted = x.to_bits() - std::f32::consts::FRAC_1_SQRT_2.to_bits();
    let exponent: I32s<S> = shifted.cast_signed() >> 23;
    let mantissa = F32s::<S>::from_bits(x.to_bits() - (shifted & 0xFF80_0000));
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let terms = [0.431_722_2, 0.576_715_05, 0.961_798_85, 2.88539];
    polynomial(simd, ratio * ratio, terms) * ratio + exponent.to_float::<F32s<S>>()
}

/// Horner's rule, from the highest power down.
#[cfg_attr(not(unoptimised), inline(always))]
fn polynomial<S: Simd, const N: usize>(simd: S, x: F32s<S>, terms: [f32; N]) -> F32s<S> {
    let mut sum = splat(simd, terms[0]);
    for &term in &terms[1..] {
        sum = sum * x + term;
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Level;

    #[test]
    fn functions_are_accurate_and_the_same_on_every_level() {
        for step in -20_000..20_000 {
            let x = step as f32 * 0.003_71;
            let positive = (x * 0.9).exp2();
            let results: Vec<[f32; 3]> = Level::available()
                .into_iter()
                .map(|level| {
                    dispatch!(level, simd => [
                        sin_turns(simd, splat(simd, x))[0],
                        exp2(simd, splat(simd, x))[0],
                        log2(simd, splat(simd, positive))[0],
                    ])
                })
                .collect();
            assert!(results.iter().all(|r| r.map(f32::to_bits) == results[0].map(f32::to_bits)));
            let [sin, power, log] = results[0].map(f64::from);
            let (x, true_log) = (f64::from(x), f64::from(positive).log2());
            assert!((sin - (x * std::f64::consts::TAU).sin()).abs() < 3e-7, "sin {x}");
            assert!((power / x.exp2() - 1.0).abs() < 2e-7, "exp2 {x}");
            assert!((log - true_log).abs() <= 3e-7 * true_log.abs(), "log2 {positive}");
        }
    }

    #[test]
    fn exp2_saturates() {
        let at = |x: f32| dispatch!(Level::best(), simd => exp2(simd, splat(simd, x))[0]);
        assert_eq!([at(-1e9), at(0.0), at(3.0), at(1e9)], [0.0, 1.0, 8.0, f32::INFINITY]);
    }
}
