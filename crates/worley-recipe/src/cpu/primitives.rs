//! The kernels for the form's operators, and for those of its functions that have one.

use super::graph::{Graph, Ref};
use super::kernel::Kernel;
use crate::form::Operator;

impl Kernel {
    /// The kernel that computes a function of `form/text`, from its arguments in their order.
    pub(super) fn of_function(name: &str) -> Option<Self> {
        Some(match name {
            "abs" => Self::Abs,
            "floor" => Self::Floor,
            "min" => Self::Min,
            "max" => Self::Max,
            "mix" => Self::Mix,
            "exp2" | "worley_exp2_product" => Self::Exp2,
            "worley_sqrt" => Self::Sqrt,
            "worley_log2" => Self::Log2,
            "worley_sin_turns" => Self::SinTurns,
            "worley_angle" => Self::Atan2,
            "worley_progress" => Self::Fraction,
            "worley_eased" => Self::Ease,
            "worley_whole" => Self::Whole,
            "worley_reseed" => Self::Reseed,
            "worley_random" => Self::Random,
            _ => return None,
        })
    }
}

impl Graph {
    pub(super) fn function(&mut self, kernel: Kernel, operands: &[Ref]) -> Ref {
        match (kernel, operands) {
            (Kernel::Exp2, &[power]) => {
                let one = self.number(1.0);
                self.apply(kernel, &[power, one])
            }
            _ => self.apply(kernel, operands),
        }
    }

    /// Conditions are 0 or 1.
    pub(super) fn operator(&mut self, operator: Operator, operands: &[Ref], on_ids: bool) -> Ref {
        let kernel = match operator {
            Operator::Add => Kernel::Add,
            Operator::Subtract => Kernel::Subtract,
            Operator::Multiply | Operator::And => Kernel::Multiply,
            Operator::Divide => Kernel::Divide,
            Operator::Or => Kernel::Max,
            Operator::Select => Kernel::Select,
            Operator::Less => Kernel::Less,
            Operator::LessOrEqual => Kernel::LessOrEqual,
            Operator::Equal if on_ids => Kernel::EqualBits,
            Operator::Equal => Kernel::Equal,
            Operator::Greater => return self.apply(Kernel::Less, &[operands[1], operands[0]]),
            Operator::GreaterOrEqual => {
                return self.apply(Kernel::LessOrEqual, &[operands[1], operands[0]]);
            }
            Operator::NotEqual => {
                let equal = self.operator(Operator::Equal, operands, on_ids);
                return self.not(equal);
            }
            Operator::Not => return self.not(operands[0]),
            Operator::Negate => return self.negate(operands[0]),
            _ => unreachable!("only the shaders' search has {operator:?}"),
        };
        self.apply(kernel, operands)
    }

    fn not(&mut self, condition: Ref) -> Ref {
        let one = self.number(1.0);
        self.apply(Kernel::Subtract, &[one, condition])
    }

    /// Unlike `0 - a`, it changes the sign of zero too.
    fn negate(&mut self, a: Ref) -> Ref {
        if let Some(number) = self.constant(a) {
            return self.number(-number);
        }
        let minus_one = self.number(-1.0);
        self.apply(Kernel::Multiply, &[a, minus_one])
    }
}
