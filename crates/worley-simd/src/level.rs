//! Choosing an instruction set at run time.

use std::{fmt, str::FromStr};

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
use fearless_simd::x86;

/// An instruction set that this CPU can run. Every level gives the same bits.
#[derive(Clone, Copy)]
pub struct Level(#[doc(hidden)] pub Token);

/// What the level `scalar` runs: code that needs nothing of the CPU beyond the target's baseline.
/// On x86-64 that has SSE2, whose intrinsics compile much faster than loops over arrays do.
#[cfg(target_arch = "x86_64")]
type Baseline = x86::Sse2;
#[cfg(not(any(target_arch = "x86_64", all(target_arch = "wasm32", target_feature = "simd128"))))]
type Baseline = fearless_simd::Fallback;

/// Proof that the CPU has a level.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub enum Token {
    /// A wasm module built with SIMD does not load without it, so it needs no scalar kernels.
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    Scalar(Baseline),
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

/// Which kernels are compiled for a level. Few x86 CPUs in use lack AVX2, and hardly any SSE4.2, so
/// a full set for those would mostly lengthen the build. Other targets have every kernel.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Tier {
    /// The least that gives every result.
    Minimal,
    /// Also the kernels that serve every pattern and value.
    General,
    /// Also those that are specialised to the commonest.
    Tuned,
}

/// Whether code that is generic over `S` is being compiled for [`Tier::Tuned`].
#[inline(always)]
pub const fn is_tuned<S: fearless_simd::Simd>() -> bool {
    cfg!(any(unoptimised, not(any(target_arch = "x86", target_arch = "x86_64"))))
        || crate::lanes::<S>() > 4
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

    /// How much of the engine is compiled for it.
    #[doc(hidden)]
    #[inline(always)]
    pub fn tier(self) -> Tier {
        match self.0 {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Token::Scalar(_) => Tier::Minimal,
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Token::Sse4(_) => Tier::General,
            _ => Tier::Tuned,
        }
    }

    #[inline]
    fn detect() -> impl Iterator<Item = Self> {
        #[allow(unused_variables, reason = "some targets have only the scalar level")]
        let cpu = fearless_simd::Level::new();
        let tokens = [
            #[cfg(target_arch = "x86_64")]
            cpu.as_sse2().map(Token::Scalar),
            #[cfg(not(any(
                target_arch = "x86_64",
                all(target_arch = "wasm32", target_feature = "simd128")
            )))]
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
/// stay in registers. If a [`Tier`] comes first, the level must be of that one or a higher.
#[cfg(not(any(worley_avx2_only, unoptimised)))]
#[macro_export]
macro_rules! with_token {
    (Tuned, $($rest:tt)*) => {
        $crate::with_token!(@without
            any(target_arch = "x86", target_arch = "x86_64"),
            any(target_arch = "x86", target_arch = "x86_64"),
            $($rest)*
        )
    };
    (General, $($rest:tt)*) => {
        $crate::with_token!(@without any(target_arch = "x86", target_arch = "x86_64"), any(), $($rest)*)
    };
    ($level:expr, $simd:ident => $body:expr) => {
        $crate::with_token!(@without any(), any(), $level, $simd => $body)
    };
    (@without $no_scalar:meta, $no_sse4:meta, $level:expr, $simd:ident => $body:expr) => {
        match $level.0 {
            #[cfg($no_scalar)]
            $crate::Token::Scalar(_) => unreachable!("the scalar level lacks this kernel"),
            #[cfg(not(any($no_scalar, all(target_arch = "wasm32", target_feature = "simd128"))))]
            $crate::Token::Scalar($simd) => $body,
            #[cfg($no_sse4)]
            $crate::Token::Sse4(_) => unreachable!("SSE4.2 lacks this kernel"),
            #[cfg(all(not($no_sse4), any(target_arch = "x86", target_arch = "x86_64")))]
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
    (Tuned, $($rest:tt)*) => { $crate::with_token!($($rest)*) };
    (General, $($rest:tt)*) => { $crate::with_token!($($rest)*) };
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
    (Tuned, $($rest:tt)*) => { $crate::with_token!($($rest)*) };
    (General, $($rest:tt)*) => { $crate::with_token!($($rest)*) };
    ($level:expr, $simd:ident => $body:expr) => {{
        let (_, $simd): ($crate::Level, _) = ($level, $crate::fearless_simd::Fallback::new());
        $body
    }};
}
