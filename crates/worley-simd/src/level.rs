//! Choosing an instruction set at run time.

use std::{fmt, str::FromStr};

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
use fearless_simd::x86;

/// An instruction set that this CPU can run. Every level gives the same bits.
#[derive(Clone, Copy)]
pub struct Level(#[doc(hidden)] pub Token);

/// Proof that the CPU has a level. Plain SSE2 is left out: the compiler makes it of `Scalar`.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub enum Token {
    /// A wasm module built with SIMD does not load without it, so it needs no scalar kernels.
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    Scalar(fearless_simd::Fallback),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Sse4(x86::Sse4_2),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx2(x86::Avx2),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx512(x86::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::aarch64::Neon),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Wasm(fearless_simd::wasm32::WasmSimd128),
}

#[cfg(worley_avx2_only)]
impl Token {
    #[cold]
    pub fn avx2() -> x86::Avx2 {
        fearless_simd::Level::new().as_avx2().expect("this build needs AVX2")
    }
}

impl Level {
    /// The fastest level on this CPU.
    #[inline]
    pub fn best() -> Self {
        Self::detect().last().expect("every CPU runs scalar code")
    }

    /// Every level on this CPU, slowest first.
    pub fn available() -> Vec<Self> {
        Self::detect().collect()
    }

    /// Whether the searches that only add speed are compiled for it. An x86 CPU falls back on scalar
    /// code so rarely that they would only lengthen the build there.
    #[doc(hidden)]
    #[inline(always)]
    pub fn is_tuned(self) -> bool {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if matches!(self.0, Token::Scalar(_)) {
            return false;
        }
        true
    }

    #[inline]
    fn detect() -> impl Iterator<Item = Self> {
        #[allow(unused_variables, reason = "some targets have only the scalar level")]
        let cpu = fearless_simd::Level::new();
        let tokens = [
            #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
            Some(Token::Scalar(fearless_simd::Fallback::new())),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            cpu.as_sse4_2().map(Token::Sse4),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            cpu.as_avx2().map(Token::Avx2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            cpu.as_avx512().map(Token::Avx512),
            #[cfg(target_arch = "aarch64")]
            cpu.as_neon().map(Token::Neon),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            cpu.as_wasm_simd128().map(Token::Wasm),
        ];
        tokens.into_iter().flatten().map(Self)
    }

    fn name(self) -> &'static str {
        match self.0 {
            #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
            Token::Scalar(_) => "scalar",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Token::Sse4(_) => "sse4",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Token::Avx2(_) => "avx2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Token::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Token::Neon(_) => "neon",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Token::Wasm(_) => "wasm",
        }
    }
}

impl Default for Level {
    fn default() -> Self {
        Self::best()
    }
}

impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Level {
    type Err = UnknownLevel;

    fn from_str(name: &str) -> Result<Self, UnknownLevel> {
        Self::detect().find(|level| level.name() == name).ok_or(UnknownLevel)
    }
}

/// The name of a level that this CPU lacks, or of none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UnknownLevel;

impl fmt::Display for UnknownLevel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let names: Vec<_> = Level::detect().map(Level::name).collect();
        write!(f, "this CPU runs {}", names.join(", "))
    }
}

impl std::error::Error for UnknownLevel {}

/// Runs an expression compiled for a [`Level`]: `dispatch!(level, simd => kernel(simd, data))`.
#[macro_export]
macro_rules! dispatch {
    ($level:expr, $simd:ident => $body:expr) => {
        $crate::with_token!($level, $simd => $crate::fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body))
    };
}

/// As [`dispatch!`], for an expression that only calls `#[simd]` functions. Their arguments then
/// stay in registers. After `tuned`, the level must be one that [is](Level::is_tuned).
#[cfg(not(any(worley_avx2_only, unoptimised)))]
#[macro_export]
macro_rules! with_token {
    (tuned $level:expr, $simd:ident => $body:expr) => {
        $crate::with_token!(@unless any(target_arch = "x86", target_arch = "x86_64"), $level, $simd => $body)
    };
    ($level:expr, $simd:ident => $body:expr) => {
        $crate::with_token!(@unless any(), $level, $simd => $body)
    };
    (@unless $no_scalar:meta, $level:expr, $simd:ident => $body:expr) => {
        match $level.0 {
            #[cfg($no_scalar)]
            $crate::Token::Scalar(_) => unreachable!("the scalar level is not tuned"),
            #[cfg(not(any($no_scalar, all(target_arch = "wasm32", target_feature = "simd128"))))]
            $crate::Token::Scalar($simd) => $body,
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::Token::Sse4($simd) => $body,
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::Token::Avx2($simd) => $body,
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::Token::Avx512($simd) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::Token::Neon($simd) => $body,
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            $crate::Token::Wasm($simd) => $body,
        }
    };
}

/// With `--cfg worley_avx2_only` every level runs as AVX2, which builds four times as fast while
/// you work on a kernel.
#[cfg(all(worley_avx2_only, not(unoptimised)))]
#[macro_export]
macro_rules! with_token {
    (tuned $($rest:tt)*) => { $crate::with_token!($($rest)*) };
    ($level:expr, $simd:ident => $body:expr) => {{
        let $simd = match $level.0 {
            $crate::Token::Avx2(token) => token,
            _ => $crate::Token::avx2(),
        };
        $body
    }};
}

/// Without optimisation no level is fast, and each takes minutes to compile. So all run as scalar.
#[cfg(unoptimised)]
#[macro_export]
macro_rules! with_token {
    (tuned $($rest:tt)*) => { $crate::with_token!($($rest)*) };
    ($level:expr, $simd:ident => $body:expr) => {{
        let (_, $simd): ($crate::Level, _) = ($level, $crate::fearless_simd::Fallback::new());
        $body
    }};
}
