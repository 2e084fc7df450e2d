//! SIMD dispatch and lane maths that give the same bits on every CPU.
//!
//! This is the layer between [`fearless_simd`] and the `worley` crates. It leaves out what differs
//! between instruction sets: fused multiply-add, approximate reciprocals, the platform's `sin` and
//! `exp`, and the hardware's `min` and `max` on NaN and ±0.
//!
//! Everything that touches a vector must be inlined into a [`dispatch!`] or a `#[simd]` function.
//! A call that is not runs about twenty times slower, with no warning.

mod lanes;
mod level;
mod maths;

pub use fearless_simd;
pub use lanes::{
    Element, F32s, I32s, Mask, U32s, align_stack, array_from, lane_numbers, lanes, load, prefetch,
    splat, store,
};
pub use level::{Level, Tier, Token, UnknownLevel, is_tuned};
pub use maths::{SINE_TERMS, exp2, greatest, least, log2, max, min, sin_turns, sin_turns_of_each};

/// The vector traits, the vector types and the functions that move data in and out of them.
pub mod prelude {
    pub use crate::lanes::{F32s, I32s, Mask, U32s, lane_numbers, lanes, load, splat, store};
    pub use crate::{dispatch, each};
    pub use fearless_simd::prelude::*;
}
