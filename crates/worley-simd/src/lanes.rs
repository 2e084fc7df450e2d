//! Vectors of the CPU's own width, and ways in and out of them.

use fearless_simd::prelude::*;

/// A vector of `f32`.
pub type F32s<S> = <S as Simd>::f32s;
/// A vector of `u32`.
pub type U32s<S> = <S as Simd>::u32s;
/// A vector of `i32`.
pub type I32s<S> = <S as Simd>::i32s;
/// The result of comparing vectors of 32-bit lanes.
pub type Mask<S> = <S as Simd>::mask32s;

/// A number that can fill a lane.
pub trait Element: Copy {
    /// The vector of these.
    type Vector<S: Simd>: SimdBase<S, Element = Self>;
}

impl Element for f32 {
    type Vector<S: Simd> = S::f32s;
}

impl Element for u32 {
    type Vector<S: Simd> = S::u32s;
}

impl Element for i32 {
    type Vector<S: Simd> = S::i32s;
}

/// How many 32-bit lanes a vector has: 4, 8 or 16.
#[cfg_attr(not(unoptimised), inline(always))]
pub const fn lanes<S: Simd>() -> usize {
    F32s::<S>::LEN
}

/// `value` in every lane.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn splat<S: Simd, T: Element>(simd: S, value: T) -> T::Vector<S> {
    T::Vector::<S>::splat(simd, value)
}

/// 0, 1, 2, … across the lanes.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn lane_numbers<S: Simd>(simd: S) -> U32s<S> {
    load(simd, &[0u32, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15], 0)
}

/// The vector that starts at `from[at]`.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn load<S: Simd, T: Element>(simd: S, from: &[T], at: usize) -> T::Vector<S> {
    T::Vector::<S>::from_slice(simd, &from[at..][..lanes::<S>()])
}

/// Writes `vector` from `to[at]` on.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn store<S: Simd, V: SimdBase<S>>(vector: V, to: &mut [V::Element], at: usize) {
    vector.store_slice(&mut to[at..][..V::LEN]);
}

/// Hints that `len` items from `start` on will soon be used. They need not exist.
#[cfg_attr(not(unoptimised), inline(always))]
#[allow(unused_variables, reason = "only x86 has a hint that stable Rust can give")]
pub fn prefetch<S: Simd, T>(simd: S, start: *const T, len: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn line(_sse2: Sse2, at: *const i8) {
                std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(at);
            }
        );
        for offset in (0..len * size_of::<T>()).step_by(64) {
            line(sse2, start.cast::<i8>().wrapping_add(offset));
        }
    }
}

/// Makes the compiler align the calling function's stack to a vector, which it otherwise doesn't.
/// Half of a kernel's spilled registers would then straddle two cache lines.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn align_stack<S: Simd>(simd: S) {
    std::hint::black_box(&splat(simd, 0u32));
}

#[doc(hidden)]
#[cfg_attr(not(unoptimised), inline(always))]
pub fn array_from<T: Copy, const N: usize>(mut item: impl FnMut(usize) -> T) -> [T; N] {
    let mut items = [item(0); N];
    for index in 1..N {
        items[index] = item(index);
    }
    items
}

/// `std::array::from_fn`, but certain to be inlined: `each!(|axis| a[axis] - b[axis])`.
#[macro_export]
macro_rules! each {
    (|$index:pat_param| $item:expr) => {
        $crate::array_from(
            #[inline(always)]
            |$index| $item,
        )
    };
}
