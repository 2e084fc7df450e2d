//! Typed expressions. None has a side effect.

use super::{Constant, Scalar, Ty};
use crate::Color;
use crate::program::{Field, Input, PointField};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Expr {
    pub kind: Kind,
    pub ty: Ty,
    pub arguments: Vec<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    Constant(Constant),
    /// An index into [`Module::variables`](super::Module::variables).
    Local(usize),
    /// An index into [`Module::globals`](super::Module::globals). An argument picks a row.
    Global(usize),
    Member(usize),
    Swizzle(Vec<usize>),
    /// A value of the expression's type, from parts that fill it or from one scalar.
    Construct,
    /// A scalar may stand beside a vector, and applies to each component.
    Operator(Operator),
    /// An index into [`Module::functions`](super::Module::functions).
    Call(usize),

    // Only a recipe has the rest, and each back end gives them its own meaning.
    Color(Color),
    Input(Input),
    /// An index into the recipe's parameters.
    Param(usize),
    /// A search of the [`Pattern`](super::Pattern) with this index.
    Cells(usize),
    Field(Field),
    /// A pattern's gradient noise: its first channel, or as a vec3 one for each axis.
    Noise(usize),
    /// The same noise with its slopes, for the next two to read.
    Waves(usize),
    /// What `Noise` gives.
    WaveValue,
    /// The gradient of a channel by the position in cells, with a component for each dimension.
    WaveSlope(usize),
    /// The point that a scatter is visiting.
    Visited,
    /// Part of a [`Ty::Point`].
    Point(PointField),
    /// Reads an image parameter at a vec2.
    Sample {
        param: usize,
        clamp: bool,
    },
    /// The derivative of that reading along an axis, by tiles.
    SampleSlope {
        param: usize,
        clamp: bool,
        axis: usize,
    },
    /// The gradient of a number by a position. None is left for a back end: see `slope`.
    Slope,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Select,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Negate,
    Not,
}

impl Operator {
    /// The binary operators with their signs and C's precedence, the loosest first.
    pub const BINARY: [(Self, &str, u8); 18] = [
        (Self::Or, "||", 1),
        (Self::And, "&&", 2),
        (Self::BitOr, "|", 3),
        (Self::BitXor, "^", 4),
        (Self::BitAnd, "&", 5),
        (Self::Equal, "==", 6),
        (Self::NotEqual, "!=", 6),
        (Self::Less, "<", 7),
        (Self::LessOrEqual, "<=", 7),
        (Self::Greater, ">", 7),
        (Self::GreaterOrEqual, ">=", 7),
        (Self::ShiftLeft, "<<", 8),
        (Self::ShiftRight, ">>", 8),
        (Self::Add, "+", 9),
        (Self::Subtract, "-", 9),
        (Self::Multiply, "*", 10),
        (Self::Divide, "/", 10),
        (Self::Remainder, "%", 10),
    ];

    /// How a binary operator is written.
    pub fn sign(self) -> &'static str {
        Self::BINARY.iter().find(|row| row.0 == self).expect("it is binary").1
    }

    pub fn compares(self) -> bool {
        use Operator::*;
        matches!(self, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
    }

    pub fn is_bitwise(self) -> bool {
        use Operator::*;
        matches!(self, BitOr | BitXor | BitAnd | ShiftLeft | ShiftRight)
    }
}

impl Expr {
    pub fn new(kind: Kind, ty: Ty, arguments: impl Into<Vec<Self>>) -> Self {
        Self { kind, ty, arguments: arguments.into() }
    }

    pub fn operator(operator: Operator, operands: impl Into<Vec<Self>>) -> Self {
        let mut operands: Vec<Self> = operands.into();
        let values = &operands[usize::from(operator == Operator::Select)..];
        debug_assert!(values.iter().all(|value| value.ty.scalar() == values[0].ty.scalar()));
        let widest = values.iter().map(|value| value.ty).max_by_key(|ty| ty.width());
        let ty = widest.filter(|_| !operator.compares()).unwrap_or(Ty::BOOL);
        if operator == Operator::Select {
            let values: Vec<Self> = operands.drain(1..).collect();
            operands.extend(values.into_iter().map(|value| value.convert(ty)));
        }
        Self::new(Kind::Operator(operator), ty, operands)
    }

    /// A vector of these scalars.
    pub fn vector(parts: impl IntoIterator<Item = Self>) -> Self {
        let parts: Vec<Self> = parts.into_iter().collect();
        Self::new(Kind::Construct, parts[0].ty.with_width(parts.len()), parts)
    }

    pub fn swizzle(self, components: impl IntoIterator<Item = usize>) -> Self {
        let components: Vec<usize> = components.into_iter().collect();
        if components.iter().copied().eq(0..self.ty.width()) {
            return self;
        }
        let ty = self.ty.with_width(components.len());
        Self::new(Kind::Swizzle(components), ty, [self])
    }

    /// A scalar is repeated, a longer vector cut short, and a shorter one filled up with zeros.
    pub fn convert(self, ty: Ty) -> Self {
        let (width, wanted) = (self.ty.width(), ty.width());
        if self.ty == ty {
            self
        } else if width > wanted {
            self.swizzle(0..wanted).convert(ty)
        } else if width == 1 || width == wanted {
            Self::new(Kind::Construct, ty, [self])
        } else {
            let zeros = Self::zero(ty.with_width(wanted - width));
            Self::new(Kind::Construct, ty, [self.convert(ty.with_width(width)), zeros])
        }
    }

    pub fn is(&self, operator: Operator) -> bool {
        self.kind == Kind::Operator(operator)
    }

    /// For a variable or a part of one, the variable.
    pub fn root(&self) -> Option<usize> {
        match self.kind {
            Kind::Local(variable) => Some(variable),
            Kind::Member(_) | Kind::Swizzle(_) => self.arguments[0].root(),
            _ => None,
        }
    }

    /// Whether it is as cheap and as short to repeat as a name for it would be.
    pub fn is_simple(&self) -> bool {
        self.root().is_some() || matches!(self.kind, Kind::Constant(_) | Kind::Input(_))
    }

    pub fn is_float(&self) -> bool {
        self.ty.scalar() == Some(Scalar::Float)
    }

    /// How often it names the variable.
    pub fn mentions(&self, variable: usize) -> usize {
        let own = usize::from(self.kind == Kind::Local(variable));
        own + self.arguments.iter().map(|argument| argument.mentions(variable)).sum::<usize>()
    }

    /// Visits its arguments, and theirs, and last itself.
    pub fn each<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        self.arguments.iter().for_each(|argument| argument.each(visit));
        visit(self);
    }

    pub fn rewrite(&mut self, change: &mut impl FnMut(&mut Self)) {
        self.arguments.iter_mut().for_each(|argument| argument.rewrite(change));
        change(self);
    }
}
