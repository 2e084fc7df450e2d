//! From a SIMD level and a number of dimensions, known at run time, to the code compiled for them.

/// Calls `#[simd]` functions at a SIMD level, with `$d` as a constant number of dimensions. If a
/// [`Tier`](worley_simd::Tier) comes first, they are compiled only for that one and those above it.
macro_rules! specialise {
    ($level:expr, $dimensions:expr, |$simd:ident, $d:ident| $body:expr) => {
        worley_simd::with_token!($level, $simd => specialise!(@ $dimensions, $d, $body))
    };
    ($tier:ident, $level:expr, $dimensions:expr, |$simd:ident, $d:ident| $body:expr) => {
        worley_simd::with_token!($tier, $level, $simd => specialise!(@ $dimensions, $d, $body))
    };
    (@ $dimensions:expr, $d:ident, $body:expr) => {
        match $dimensions {
            2 => { const $d: usize = 2; $body }
            3 => { const $d: usize = 3; $body }
            _ => { const $d: usize = 4; $body }
        }
    };
}
pub(crate) use specialise;
