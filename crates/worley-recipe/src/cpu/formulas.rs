//! Each operation of the language, in terms of kernels.

use super::graph::{Graph, Ref};
use super::kernel::Kernel::{self, *};
use crate::op::{DIRECTION_STREAM, Op, VECTOR_STREAM};
use std::f32::consts::{LN_2, LOG2_E, PI, TAU};

/// An operand of [`formula!`]: a node, or a number to make one of.
trait Operand {
    fn node(self, graph: &mut Graph) -> Ref;
}

impl Operand for Ref {
    fn node(self, _: &mut Graph) -> Ref {
        self
    }
}

impl Operand for f32 {
    fn node(self, graph: &mut Graph) -> Ref {
        graph.number(self)
    }
}

/// Nested kernels in prefix form: `formula!(graph, (Add (Multiply x x) 1.0))`.
macro_rules! formula {
    ($graph:ident, ($kernel:ident $($operand:tt)+)) => {{
        let operands = [$(formula!($graph, $operand)),+];
        $graph.apply($kernel, &operands)
    }};
    ($graph:ident, {$operand:expr}) => { Operand::node($operand, $graph) };
    ($graph:ident, $operand:tt) => { Operand::node($operand, $graph) };
}

/// A component of a value. A number stands for all of them.
pub(super) fn component(value: &[Ref], index: usize) -> Ref {
    value[index.min(value.len() - 1)]
}

impl Graph {
    /// An operation on whole values.
    pub(super) fn operation(&mut self, op: Op, values: &[Vec<Ref>], dimensions: usize) -> Vec<Ref> {
        let width = values.iter().map(Vec::len).max().unwrap_or(1);
        let (a, b) = (&values[0], &values[values.len().min(2) - 1]);
        match op {
            Op::Length => vec![self.length(a)],
            Op::Distance => {
                let difference = self.operation(Op::Subtract, values, dimensions);
                vec![self.length(&difference)]
            }
            Op::Dot => vec![self.dot(a, b)],
            Op::Luminance => {
                let weights = [0.2126, 0.7152, 0.0722].map(|weight| self.number(weight));
                vec![self.dot(a, &weights)]
            }
            Op::Cross => self.cross(a, b),
            Op::Normalize => self.normalize(a),
            Op::Reflect => {
                let along = self.dot(a, b);
                let pairs = (0..width).map(|index| (component(a, index), component(b, index)));
                pairs
                    .map(|(v, n)| formula!(self, (Subtract v (Multiply (Add along along) n))))
                    .collect()
            }
            Op::Rotate2 | Op::Rotate3 => {
                let ([sin, cos], x, y) = (self.sin_cos(b[0]), a[0], a[1]);
                let turned_x = formula!(self, (Subtract (Multiply x cos) (Multiply y sin)));
                let turned_y = formula!(self, (Add (Multiply x sin) (Multiply y cos)));
                [&[turned_x, turned_y], &a[2..]].concat()
            }
            Op::RotateAbout => self.rotate_about(a, b, values[2][0]),
            Op::RandomVector => (0..3)
                .map(|axis| {
                    let stream = VECTOR_STREAM + axis as f32;
                    let random = self.random(a[0], b[0], 3.0, stream);
                    let scale = if axis < dimensions { 2.0 } else { 0.0 };
                    formula!(self, (Multiply (Subtract random 0.5) scale))
                })
                .collect(),
            Op::RandomDirection => self.random_direction(a[0], b[0], dimensions),
            _ => (0..width)
                .map(|index| {
                    let mut operands = [a[0]; 5];
                    for (operand, value) in operands.iter_mut().zip(values) {
                        *operand = component(value, index);
                    }
                    self.scalar(op, operands)
                })
                .collect(),
        }
    }

    /// An operation that treats each component alike.
    #[rustfmt::skip]
    fn scalar(&mut self, op: Op, [a, b, c, d, e]: [Ref; 5]) -> Ref {
        macro_rules! f { ($($formula:tt)+) => { formula!(self, ($($formula)+)) }; }
        match op {
            Op::Add => f!(Add a b),
            Op::Subtract => f!(Subtract a b),
            Op::Negate => self.negate(a),
            Op::Multiply | Op::And => f!(Multiply a b),
            Op::Divide => f!(Divide a b),
            Op::Less => f!(Less a b),
            Op::LessOrEqual | Op::Step => f!(LessOrEqual a b),
            Op::Greater => f!(Less b a),
            Op::GreaterOrEqual => f!(LessOrEqual b a),
            Op::Equal => f!(Equal a b),
            Op::NotEqual => f!(Subtract 1.0 (Equal a b)),
            Op::Not => f!(Subtract 1.0 a),
            Op::Select => f!(Select a b c),
            Op::Abs => f!(Abs a),
            Op::Sign => f!(Subtract (Less 0.0 a) (Less a 0.0)),
            Op::Floor => f!(Floor a),
            Op::Ceil => { let minus = self.negate(a); let floor = f!(Floor minus); self.negate(floor) }
            Op::Round => f!(Floor (Add a 0.5)),
            Op::Fract => f!(Subtract a (Floor a)),
            Op::Mod => f!(Subtract a (Multiply b (Floor (Divide a b)))),
            Op::Min => f!(Min a b),
            Op::Max | Op::Or => f!(Max a b),
            Op::Clamp => f!(Min (Max b a) c),
            Op::Saturate => f!(Fraction a 0.0 1.0),
            Op::Mix => f!(Mix a b c),
            Op::Smoothstep => f!(Ease c a (Subtract b a)),
            Op::Remap => f!(Mix d e (Divide (Subtract a b) (Subtract c b))),
            Op::Sqrt => f!(Sqrt a),
            Op::Pow => f!(Select (Less 0.0 a) (Exp2 (Log2 a) b) 0.0),
            Op::PowEven | Op::PowOdd => self.power(a, self.constant(b).unwrap_or(1.0) as u32),
            Op::Exp => f!(Exp2 a LOG2_E),
            Op::Exp2 => f!(Exp2 a 1.0),
            Op::Log => f!(Multiply (Log2 a) LN_2),
            Op::Log2 => f!(Log2 a),
            Op::Sin => self.sin_cos(a)[0],
            Op::Cos => self.sin_cos(a)[1],
            Op::Tan => { let [sin, cos] = self.sin_cos(a); f!(Divide sin cos) }
            Op::Asin => f!(Atan2 a (Sqrt (Multiply (Subtract 1.0 a) (Add 1.0 a)))),
            Op::Acos => f!(Atan2 (Sqrt (Multiply (Subtract 1.0 a) (Add 1.0 a))) a),
            Op::Atan => f!(Atan2 a 1.0),
            Op::Atan2 => f!(Atan2 a b),
            Op::Tanh => f!(Subtract 1.0 (Divide 2.0 (Add (Exp2 a {2.0 * LOG2_E}) 1.0))),
            Op::Radians => f!(Multiply a {PI / 180.0}),
            Op::Degrees => f!(Multiply a {180.0 / PI}),
            Op::Reseed => f!(Reseed a (Whole b)),
            Op::Random => f!(Random a (Whole b)),
            _ => unreachable!("{op:?} works on whole vectors"),
        }
    }

    /// One stage of a ramp: see [`Stage`](crate::program::Stage).
    pub(super) fn blend(&mut self, at: Ref, [from, to]: [f32; 2], before: Ref, after: Ref) -> Ref {
        if from == to {
            formula!(self, (Select (LessOrEqual from at) after before))
        } else {
            formula!(self, (Mix before after (Fraction at from {to - from})))
        }
    }

    /// Unlike `0 - a`, it changes the sign of zero too.
    fn negate(&mut self, a: Ref) -> Ref {
        match self.constant(a) {
            Some(number) => self.number(-number),
            None => formula!(self, (Multiply a {-1.0})),
        }
    }

    fn power(&mut self, base: Ref, exponent: u32) -> Ref {
        if exponent <= 1 {
            return base;
        }
        let root = self.power(base, exponent / 2);
        let odd = if exponent % 2 == 1 { base } else { self.number(1.0) };
        formula!(self, (Multiply (Multiply root root) odd))
    }

    fn sin_cos(&mut self, angle: Ref) -> [Ref; 2] {
        let turns = formula!(self, (Multiply angle {1.0 / TAU}));
        self.sin_cos_turns(turns)
    }

    fn sin_cos_turns(&mut self, turns: Ref) -> [Ref; 2] {
        [formula!(self, (SinTurns turns)), formula!(self, (SinTurns (Add turns 0.25)))]
    }

    fn dot(&mut self, a: &[Ref], b: &[Ref]) -> Ref {
        let pairs =
            (0..a.len().max(b.len())).map(|index| (component(a, index), component(b, index)));
        pairs.fold(self.number(0.0), |sum, (a, b)| formula!(self, (Add sum (Multiply a b))))
    }

    fn length(&mut self, vector: &[Ref]) -> Ref {
        let square = self.dot(vector, vector);
        self.apply(Kernel::Sqrt, &[square])
    }

    fn normalize(&mut self, vector: &[Ref]) -> Vec<Ref> {
        let length = self.length(vector);
        vector.iter().map(|&part| formula!(self, (Divide part (Max length 1e-18)))).collect()
    }

    fn cross(&mut self, a: &[Ref], b: &[Ref]) -> Vec<Ref> {
        let minor = |(i, j): (usize, usize)| formula!(self, (Subtract (Multiply {a[i]} {b[j]}) (Multiply {a[j]} {b[i]})));
        [(1, 2), (2, 0), (0, 1)].map(minor).into()
    }

    /// Rodrigues' formula.
    fn rotate_about(&mut self, vector: &[Ref], axis: &[Ref], angle: Ref) -> Vec<Ref> {
        let (axis, [sin, cos]) = (self.normalize(axis), self.sin_cos(angle));
        let (across, along) = (self.cross(&axis, vector), self.dot(&axis, vector));
        let turn = |i: usize| {
            let kept = formula!(self, (Mix (Multiply {axis[i]} along) {vector[i]} cos));
            formula!(self, (Add kept (Multiply {across[i]} sin)))
        };
        [0, 1, 2].map(turn).into()
    }

    /// The id's random number `first + stride * floor(n)`.
    fn random(&mut self, id: Ref, n: Ref, stride: f32, first: f32) -> Ref {
        formula!(self, (Random id (Whole (Add (Multiply (Floor n) stride) first))))
    }

    /// By Archimedes' theorem, an even height and an even turn give an even spread on the sphere.
    fn random_direction(&mut self, id: Ref, n: Ref, dimensions: usize) -> Vec<Ref> {
        let [turn, height] =
            [0.0, 1.0].map(|next| self.random(id, n, 2.0, DIRECTION_STREAM + next));
        let z = formula!(self, (Multiply (Subtract height 0.5) {if dimensions == 3 { 2.0 } else { 0.0 }}));
        let radius = formula!(self, (Sqrt (Subtract 1.0 (Multiply z z))));
        let [sin, cos] = self.sin_cos_turns(turn);
        vec![formula!(self, (Multiply cos radius)), formula!(self, (Multiply sin radius)), z]
    }
}
