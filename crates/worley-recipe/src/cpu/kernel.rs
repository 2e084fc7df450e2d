//! The scalar operations of the tape, each run over a strip of samples.
//!
//! Conditions are 0 or 1. Ids and whole numbers travel as the bits of an `f32`.

use super::registers::{CHUNK, Operand, Place, Registers, STRIP};
use crate::op::RESEED_STRIDE;
use std::f32::consts::{FRAC_PI_2, PI};
use std::ops::Range;
use worley_simd::prelude::*;
use worley_simd::{Level, exp2, log2, max, min, sin_turns};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kernel {
    Copy,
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
    Saturate,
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

/// A kernel and its registers. The result never shares one with an operand.
#[derive(Debug)]
pub(super) struct Instruction {
    pub kernel: Kernel,
    /// Those that the kernel does not take are ignored.
    pub operands: [Place; 3],
    pub result: Place,
}

/// Runs instructions on a range of a block. Each strip goes through all of them before the next
/// starts, so that what passes between them stays in the first-level cache.
pub(super) fn run(
    level: Level,
    instructions: &[Instruction],
    registers: &mut Registers,
    samples: Range<usize>,
) {
    dispatch!(level, simd => {
        for start in samples.clone().step_by(STRIP) {
            let chunks = (samples.end - start).div_ceil(CHUNK).min(STRIP / CHUNK);
            for Instruction { kernel, operands, result } in instructions {
                registers.write(*result, start, #[inline(always)] |registers, out| {
                    let operands = each!(|index| registers.operand(operands[index], start));
                    kernel.run_on(simd, operands, &mut out.as_chunks_mut().0[..chunks]);
                });
            }
        }
    });
}

/// An [`Operand`] of one kind. Loops are compiled for each, so that a scalar stays in a register.
trait Lanes: Copy {
    fn lanes<S: Simd>(self, simd: S, at: usize) -> F32s<S>;
}

impl Lanes for f32 {
    #[inline(always)]
    fn lanes<S: Simd>(self, simd: S, _: usize) -> F32s<S> {
        splat(simd, self)
    }
}

impl Lanes for &[f32; STRIP] {
    #[inline(always)]
    fn lanes<S: Simd>(self, simd: S, at: usize) -> F32s<S> {
        load(simd, self, at)
    }
}

impl Kernel {
    /// The result for constants, from the same code as for samples.
    pub fn fold(self, level: Level, operands: [f32; 3]) -> f32 {
        let (mut out, result) = ([0.0; STRIP], Place::Strip(0));
        let mut registers = Registers::with_one_strip(operands.into(), &mut out);
        let operands = [0, 1, 2].map(Place::Scalar);
        run(level, &[Instruction { kernel: self, operands, result }], &mut registers, 0..1);
        out[0]
    }

    #[inline(always)]
    fn run_on<S: Simd>(self, simd: S, operands: [Operand; 3], out: &mut [[f32; CHUNK]]) {
        let (zero, one) = (splat(simd, 0.0f32), splat(simd, 1.0f32));
        // `lanes!(|a, b| a + b)` names each operand's kind in turn, and then loops.
        macro_rules! lanes {
            (|$($name:ident),+| $result:expr) => { lanes!(0, [$($name)+] [$($name)+] $result) };
            ($index:expr, [$first:ident $($rest:ident)*] $all:tt $result:expr) => {
                match operands[$index] {
                    Operand::Scalar($first) => lanes!($index + 1, [$($rest)*] $all $result),
                    Operand::Strip($first) => lanes!($index + 1, [$($rest)*] $all $result),
                }
            };
            ($index:expr, [] [$($name:ident)+] $result:expr) => {
                for (chunk, out) in (0..STRIP / CHUNK).zip(out) {
                    for vector in 0..CHUNK / lanes::<S>() {
                        let at = vector * lanes::<S>();
                        $(let $name = $name.lanes(simd, chunk * CHUNK + at);)+
                        store::<S, F32s<S>>($result, out, at);
                    }
                }
            };
        }
        match self {
            Self::Copy => lanes!(|a| a),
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
            Self::Saturate => lanes!(|a| min(max(zero, a), one)),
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
            Self::Random => lanes!(|ids, numbers| {
                let mut randoms = ids;
                for (lane, random) in randoms.as_mut_slice().iter_mut().enumerate() {
                    *random = worley::random(random.to_bits(), numbers[lane].to_bits());
                }
                randoms
            }),
        }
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
