//! Constants, and the operators applied to them.

use super::{Expr, Kind, Operator, Scalar, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Constant {
    /// The bits of each component. The last fills the lanes after it.
    pub lanes: [u32; 4],
    /// Whether it is a pattern of bits, which reads best in hexadecimal.
    pub hex: bool,
}

impl Expr {
    pub fn from_lanes(scalar: Scalar, lanes: &[u32], hex: bool) -> Self {
        let constant = Constant {
            lanes: [0, 1, 2, 3].map(|lane| lanes[lane.min(lanes.len() - 1)]),
            hex: hex && scalar == Scalar::Uint,
        };
        Self::new(Kind::Constant(constant), Ty::Vector(scalar, lanes.len()), [])
    }

    pub fn floats(numbers: &[f32]) -> Self {
        Self::from_lanes(Scalar::Float, bytemuck::cast_slice(numbers), false)
    }

    pub fn ints(numbers: &[i32]) -> Self {
        Self::from_lanes(Scalar::Int, bytemuck::cast_slice(numbers), false)
    }

    pub fn uints(numbers: &[u32]) -> Self {
        Self::from_lanes(Scalar::Uint, numbers, false)
    }

    pub fn hex(numbers: &[u32]) -> Self {
        Self::from_lanes(Scalar::Uint, numbers, true)
    }

    pub fn zero(ty: Ty) -> Self {
        Self::from_lanes(ty.scalar().expect("a vector"), &[0; 4][..ty.width()], false)
    }

    pub fn constant(&self) -> Option<Constant> {
        if let Kind::Constant(constant) = self.kind { Some(constant) } else { None }
    }

    /// The value of a constant whose components are all the same. A condition is 0 or 1.
    pub fn number(&self) -> Option<f64> {
        let lanes = self.constant()?.lanes;
        let scalar = self.ty.scalar()?;
        (lanes == [lanes[0]; 4]).then(|| decode(scalar, lanes[0]))
    }

    /// The constant that an operator, swizzle or constructor makes of constants.
    pub fn evaluate(&self) -> Option<Self> {
        let given: Option<Vec<Constant>> = self.arguments.iter().map(Self::constant).collect();
        let (given, scalar) = (given?, self.ty.scalar()?);
        let lanes: Vec<u32> = match &self.kind {
            Kind::Swizzle(components) => components.iter().map(|&at| given[0].lanes[at]).collect(),
            Kind::Construct => {
                let mut lanes = Vec::new();
                for (part, constant) in self.arguments.iter().zip(&given) {
                    let from = part.ty.scalar()?;
                    let own = &constant.lanes[..part.ty.width()];
                    lanes.extend(own.iter().map(|&bits| convert(bits, from, scalar)));
                }
                lanes.resize(self.ty.width(), lanes[0]);
                lanes
            }
            Kind::Operator(Operator::Select) => {
                given[if given[0].lanes[0] == 0 { 2 } else { 1 }].lanes[..self.ty.width()].into()
            }
            &Kind::Operator(operator) => {
                let (from, a, b) = (self.arguments[0].ty.scalar()?, given[0], given.last()?);
                let lane = |at: usize| apply(operator, from, a.lanes[at], b.lanes[at]);
                (0..self.ty.width()).map(lane).collect()
            }
            _ => return None,
        };
        Some(Self::from_lanes(scalar, &lanes, given.iter().any(|constant| constant.hex)))
    }
}

impl From<f32> for Expr {
    fn from(number: f32) -> Self {
        Self::floats(&[number])
    }
}

impl From<i32> for Expr {
    fn from(number: i32) -> Self {
        Self::ints(&[number])
    }
}

impl From<u32> for Expr {
    fn from(number: u32) -> Self {
        Self::uints(&[number])
    }
}

/// An index or a count, as an `int`.
impl From<usize> for Expr {
    fn from(number: usize) -> Self {
        Self::ints(&[number as i32])
    }
}

impl From<bool> for Expr {
    fn from(condition: bool) -> Self {
        Self::from_lanes(Scalar::Bool, &[condition.into()], false)
    }
}

/// An `f64` holds every scalar exactly.
fn decode(scalar: Scalar, bits: u32) -> f64 {
    match scalar {
        Scalar::Float => f32::from_bits(bits).into(),
        Scalar::Int => bits.cast_signed().into(),
        Scalar::Uint | Scalar::Bool => bits.into(),
    }
}

fn convert(bits: u32, from: Scalar, to: Scalar) -> u32 {
    match (from, to) {
        _ if from == to => bits,
        (_, Scalar::Float) => (decode(from, bits) as f32).to_bits(),
        (Scalar::Float, _) => decode(from, bits) as i64 as u32,
        _ => bits,
    }
}

fn apply(operator: Operator, scalar: Scalar, a: u32, b: u32) -> u32 {
    use Operator::*;
    let (x, y) = (decode(scalar, a), decode(scalar, b));
    // Rounding an `f64` sum, product or quotient of two `f32`s gives the `f32` result.
    let either = |float: f64, integer: u32| match scalar {
        Scalar::Float => (float as f32).to_bits(),
        _ => integer,
    };
    match operator {
        Add => either(x + y, a.wrapping_add(b)),
        Subtract => either(x - y, a.wrapping_sub(b)),
        Multiply => either(x * y, a.wrapping_mul(b)),
        Divide => either(x / y, (x / y) as i64 as u32),
        Remainder => either(x % y, (x % y) as i64 as u32),
        Negate => either(-x, a.wrapping_neg()),
        Or | BitOr => a | b,
        And | BitAnd => a & b,
        BitXor => a ^ b,
        Not => a ^ 1,
        ShiftLeft => a << b,
        ShiftRight => (x as i64 >> b) as u32,
        Equal => (x == y).into(),
        NotEqual => (x != y).into(),
        Less => (x < y).into(),
        LessOrEqual => (x <= y).into(),
        Greater => (x > y).into(),
        GreaterOrEqual => (x >= y).into(),
        Select => unreachable!("it has three operands"),
    }
}
