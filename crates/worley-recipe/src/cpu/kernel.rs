//! The scalar operations of the tape, each run over a strip of samples.
//!
//! Conditions are 0 or 1. Ids and whole numbers travel as the bits of an `f32`.

use super::registers::{CHUNK, LINE, Layout, Place, Registers, STRIP, SharedChunk};
use crate::op::RESEED_STRIDE;
use std::f32::consts::{FRAC_PI_2, PI};
use std::hint::black_box;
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
    /// Whether two ids are the same.
    EqualBits,
    Select,
    /// `b + c` where `a` holds, and otherwise `b`.
    AddIf,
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

/// A kernel and its registers.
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
        let (scalars, addresses, chunks) = registers.share();
        for start in samples.clone().step_by(STRIP) {
            // Hiding the count keeps the loops rolled. Unrolled, they take four times the code.
            let count = black_box((samples.end - start).div_ceil(CHUNK).min(STRIP / CHUNK));
            let strip = {
                #[inline(always)]
                |place: Place| &chunks[addresses.of(place, start) * (STRIP / CHUNK)..][..count]
            };
            for Instruction { kernel, operands, result } in instructions {
                kernel.run_on(simd, (operands, scalars), strip, strip(*result));
            }
        }
    });
}

/// An operand of one kind. Loops are compiled for each, so that a scalar stays in a CPU's register.
trait Operand: Copy {
    fn line(self, chunk: usize, line: usize) -> [f32; LINE];
}

impl Operand for f32 {
    #[inline(always)]
    fn line(self, _: usize, _: usize) -> [f32; LINE] {
        [self; LINE]
    }
}

impl Operand for &[SharedChunk] {
    #[inline(always)]
    fn line(self, chunk: usize, line: usize) -> [f32; LINE] {
        self[chunk][line].get()
    }
}

impl Kernel {
    /// The result for constants, from the same code as for samples.
    pub fn fold(self, level: Level, operands: [f32; 3]) -> f32 {
        let (layout, mut memory) =
            (Layout { scalars: operands.into(), strips: 1, blocks: 0 }, vec![]);
        let mut registers = Registers::new(&layout, 1, &mut memory);
        let (operands, result) = ([0, 1, 2].map(Place::Scalar), Place::Strip(0));
        run(level, &[Instruction { kernel: self, operands, result }], &mut registers, 0..1);
        registers.read(result, 0)[0]
    }

    #[inline(always)]
    fn run_on<'a, S: Simd>(
        self,
        simd: S,
        (operands, scalars): (&[Place; 3], &[f32]),
        strip: impl Fn(Place) -> &'a [SharedChunk],
        out: &[SharedChunk],
    ) {
        let (zero, one) = (splat(simd, 0.0f32), splat(simd, 1.0f32));
        // `lanes!(|a, b| a + b)` finds each operand's kind in turn, and then loops.
        macro_rules! lanes {
            (|$($name:ident),+| $result:expr) => { lanes!(0, [$($name)+] [$($name)+] $result) };
            ($index:expr, [$first:ident $($rest:ident)*] $all:tt $result:expr) => {
                if let Place::Scalar(number) = operands[$index] {
                    let $first = scalars[number];
                    lanes!($index + 1, [$($rest)*] $all $result)
                } else {
                    let $first = strip(operands[$index]);
                    lanes!($index + 1, [$($rest)*] $all $result)
                }
            };
            ($index:expr, [] [$($name:ident)+] $result:expr) => {
                for chunk in 0..out.len() {
                    for line in 0..CHUNK / LINE {
                        let mut results = [0.0; LINE];
                        $(let $name = $name.line(chunk, line);)+
                        for vector in 0..LINE / lanes::<S>() {
                            let at = vector * lanes::<S>();
                            $(let $name = load(simd, &$name, at);)+
                            store::<S, F32s<S>>($result, &mut results, at);
                        }
                        out[chunk][line].set(results);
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
            Self::EqualBits => lanes!(|a, b| a.to_bits().simd_eq(b.to_bits()).select(one, zero)),
            Self::Select => lanes!(|a, b, c| a.simd_eq(zero).select(c, b)),
            Self::AddIf => lanes!(|a, b, c| a.simd_eq(zero).select(b, b + c)),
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
