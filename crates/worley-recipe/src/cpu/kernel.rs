//! The scalar operations of the tape, each run over a whole register.
//!
//! Conditions are 0 or 1. Ids and whole numbers travel as the bits of an `f32`.

use crate::op::RESEED_STRIDE;
use std::f32::consts::{FRAC_PI_2, PI};
use worley_simd::prelude::*;
use worley_simd::{Level, exp2, log2, max, min, sin_turns};

/// Registers are a whole number of chunks long. A constant is one chunk, read again and again.
pub(super) const CHUNK: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kernel {
    Add,
    Subtract,
    Multiply,
    /// `a * b + c`, rounded twice.
    MultiplyAdd,
    Divide,
    Min,
    Max,
    Abs,
    Floor,
    Sqrt,
    Less,
    LessOrEqual,
    Equal,
    Select,
    Mix,
    /// `saturate((a - b) / c)`
    Fraction,
    /// The same, along the S-curve of `smoothstep`.
    Ease,
    /// `2^(a * b)`
    Exp2,
    Log2,
    SinTurns,
    Atan2,
    /// The floor as an `i32`, saturating. NaN gives 0.
    Whole,
    Reseed,
    Random,
}

impl Kernel {
    /// Operands that the kernel does not take are ignored.
    pub fn run(self, level: Level, operands: [&[f32]; 3], out: &mut [f32]) {
        dispatch!(level, simd => self.run_on(simd, operands, out));
    }

    /// The result for constants, from the same code as for samples.
    pub fn fold(self, level: Level, operands: [f32; 3]) -> f32 {
        let ([a, b, c], mut out) = (operands.map(|value| [value; CHUNK]), [0.0; CHUNK]);
        self.run(level, [&a, &b, &c], &mut out);
        out[0]
    }

    #[inline(always)]
    fn run_on<S: Simd>(self, simd: S, operands: [&[f32]; 3], out: &mut [f32]) {
        let (zero, one) = (splat(simd, 0.0f32), splat(simd, 1.0f32));
        let operands = each!(|index| Chunks::new(operands[index]));
        let [first, second, third] = operands;
        let chunks = out.as_chunks_mut::<CHUNK>().0.iter_mut().enumerate();
        macro_rules! lanes {
            (|$a:ident $(, $b:ident $(, $c:ident)?)?| $result:expr) => {
                for (index, out) in chunks {
                    let $a = first.get(index);
                    $(let $b = second.get(index); $(let $c = third.get(index);)?)?
                    for vector in 0..CHUNK / lanes::<S>() {
                        let at = vector * lanes::<S>();
                        let $a = load(simd, $a, at);
                        $(let $b = load(simd, $b, at); $(let $c = load(simd, $c, at);)?)?
                        store::<S, F32s<S>>($result, out, at);
                    }
                }
            };
        }
        match self {
            Self::Add => lanes!(|a, b| a + b),
            Self::Subtract => lanes!(|a, b| a - b),
            Self::Multiply => lanes!(|a, b| a * b),
            Self::MultiplyAdd => lanes!(|a, b, c| a * b + c),
            Self::Divide => lanes!(|a, b| a / b),
            Self::Min => lanes!(|a, b| min(a, b)),
            Self::Max => lanes!(|a, b| max(a, b)),
            Self::Abs => lanes!(|a| a.abs()),
            Self::Floor => lanes!(|a| a.floor()),
            Self::Sqrt => lanes!(|a| max(zero, a).sqrt()),
            Self::Less => lanes!(|a, b| a.simd_lt(b).select(one, zero)),
            Self::LessOrEqual => lanes!(|a, b| a.simd_le(b).select(one, zero)),
            Self::Equal => lanes!(|a, b| a.simd_eq(b).select(one, zero)),
            Self::Select => lanes!(|a, b, c| a.simd_eq(zero).select(c, b)),
            Self::Mix => lanes!(|a, b, t| a * (one - t) + b * t),
            Self::Fraction => lanes!(|a, b, c| min(max(zero, (a - b) / c), one)),
            Self::Ease => lanes!(|a, b, c| {
                // Adding zero makes a width of −0 a rising step too, as in shaders.
                let t = min(max(zero, (a - b) / (c + zero)), one);
                t * t * (t * -2.0 + 3.0)
            }),
            Self::Exp2 => lanes!(|a, b| exp2(simd, a * b)),
            Self::Log2 => lanes!(|a| log2(simd, max(splat(simd, 1e-30f32), a))),
            Self::SinTurns => lanes!(|a| sin_turns(simd, a)),
            Self::Atan2 => lanes!(|y, x| atan2(simd, y, x)),
            Self::Whole => {
                lanes!(|a| F32s::<S>::from_bits(
                    a.floor().to_int_precise::<I32s<S>>().cast_unsigned()
                ))
            }
            Self::Reseed => {
                lanes!(|id, n| F32s::<S>::from_bits(id.to_bits() + n.to_bits() * RESEED_STRIDE))
            }
            Self::Random => {
                for (index, out) in chunks {
                    let (ids, numbers) = (first.get(index), second.get(index));
                    for lane in 0..CHUNK {
                        out[lane] = worley::random(ids[lane].to_bits(), numbers[lane].to_bits());
                    }
                }
            }
        }
    }
}

/// An operand, which yields its only chunk at every index if it is a constant.
#[derive(Clone, Copy)]
pub(super) struct Chunks<'a> {
    chunks: &'a [[f32; CHUNK]],
    mask: usize,
}

impl<'a> Chunks<'a> {
    #[inline(always)]
    pub fn new(register: &'a [f32]) -> Self {
        let chunks = register.as_chunks().0;
        Self { chunks, mask: if chunks.len() == 1 { 0 } else { usize::MAX } }
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> &'a [f32; CHUNK] {
        &self.chunks[index & self.mask]
    }
}

/// The angle of (x, y), within 4e-7. It is 0 at the origin, and −0 counts as 0.
#[inline(always)]
fn atan2<S: Simd>(simd: S, y: F32s<S>, x: F32s<S>) -> F32s<S> {
    // Abramowitz and Stegun 4.4.49, for the first eighth of a turn.
    const TERMS: [f32; 8] = [
        -0.016_165_737,
        0.042_909_615,
        -0.075_289_64,
        0.106_562_64,
        -0.142_089,
        0.199_935_51,
        -0.333_331_45,
        1.0,
    ];
    let (across, up) = (x.abs(), y.abs());
    let steep = up.simd_gt(across);
    let (short, long) = (steep.select(across, up), steep.select(up, across));
    let slope = short / max(long, splat(simd, f32::MIN_POSITIVE));
    let mut sum = splat(simd, 0.002_866_225_7f32);
    for term in TERMS {
        sum = sum * (slope * slope) + term;
    }
    let angle = sum * slope;
    let angle = steep.select(-angle + FRAC_PI_2, angle);
    let angle = x.simd_lt(0.0).select(-angle + PI, angle);
    y.simd_lt(0.0).select(-angle, angle)
}
