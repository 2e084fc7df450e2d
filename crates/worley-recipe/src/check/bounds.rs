//! How far the parameters can move a number. It lets a scatter pay for the reach that it can have.

use super::Checker;
use crate::op::Op;
use crate::program::{Expr, ExprKind, Input, Rate};
use crate::{ParamKind, Type};

const ANYTHING: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];

impl Checker<'_> {
    /// Numbers that a value never passes, below and above. They are infinite when unknown.
    pub(super) fn bounds(&mut self, value: &Expr) -> [f32; 2] {
        let bounds = match &value.kind {
            _ if value.ty != Type::Number || value.rate > Rate::Uniform => ANYTHING,
            _ if value.rate == Rate::Constant => [self.constants.numbers(value)[0]; 2],
            &ExprKind::Name(index) => self.known_bounds[index],
            &ExprKind::Param(index) => match self.program.params[index].kind {
                ParamKind::Number { min, max, .. } => [min, max],
                _ => ANYTHING,
            },
            ExprKind::Input(Input::Phase) => [0.0, 1.0],
            ExprKind::Call(op, arguments) => {
                let parts: Vec<_> = arguments.iter().map(|part| self.bounds(part)).collect();
                of_operation(*op, &parts)
            }
            _ => ANYTHING,
        };
        if bounds.iter().all(|end| end.is_finite()) { bounds } else { ANYTHING }
    }
}

fn of_operation(op: Op, parts: &[[f32; 2]]) -> [f32; 2] {
    // Each operation below is monotonic in either argument, so its extremes lie at the corners.
    let corners = |a: [f32; 2], b: [f32; 2], apply: fn(f32, f32) -> f32| {
        let values = a.map(|a| b.map(|b| apply(a, b)));
        let values = values.as_flattened().iter().copied();
        [values.clone().fold(f32::INFINITY, f32::min), values.fold(f32::NEG_INFINITY, f32::max)]
    };
    match (op, parts) {
        (Op::Clamp, &[ANYTHING, [low, _], [least, high]]) if low.is_finite() => {
            [low.min(least), high]
        }
        _ if parts.contains(&ANYTHING) => ANYTHING,
        (Op::Clamp, &[x, low, high]) => corners(corners(x, low, f32::max), high, f32::min),
        (Op::Add, &[a, b]) => corners(a, b, |a, b| a + b),
        (Op::Subtract, &[a, b]) => corners(a, b, |a, b| a - b),
        (Op::Multiply, &[a, b]) => corners(a, b, |a, b| a * b),
        (Op::Divide, &[a, b]) if b[0] > 0.0 => corners(a, b, |a, b| a / b),
        (Op::Min, &[a, b]) => corners(a, b, f32::min),
        (Op::Max, &[a, b]) => corners(a, b, f32::max),
        _ => ANYTHING,
    }
}
