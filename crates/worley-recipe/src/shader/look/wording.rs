//! Rewords the recipe's expressions where a shader needs it, or reads better for it.

use std::mem::take;

use crate::form::Operator::{Add, Divide, Multiply, Select, Subtract};
use crate::form::{Expr, Kind, Library, rewrite};
use crate::{Param, ParamKind, cpu};

pub(super) fn settle(library: &mut Library, look: usize, params: &[Param]) {
    let mut body = take(&mut library.module.functions[look].body);
    rewrite(&mut body, &mut |expr| {
        if let Some(better) = literals(library, expr).or_else(|| plainer(library, expr, params)) {
            *expr = better;
        }
    });
    library.module.functions[look].body = body;
}

fn is_literal(expr: &Expr) -> bool {
    match expr.kind {
        Kind::Constant(_) => true,
        Kind::Operator(_) | Kind::Construct | Kind::Swizzle(_) | Kind::Call(_) => {
            expr.arguments.iter().all(is_literal)
        }
        _ => false,
    }
}

fn is_finite(expr: &Expr) -> bool {
    expr.constant().is_some_and(|it| it.lanes.iter().all(|&bits| f32::from_bits(bits).is_finite()))
}

/// WGSL works out an expression of literals as it compiles, in more precision than the CPU, and
/// refuses one that overflows. So such an expression gets the CPU's value, unless it is as harmless
/// as `1 / 36`.
fn literals(library: &Library, expr: &Expr) -> Option<Expr> {
    if expr.is(Select)
        && let Some(known) = expr.arguments[0].number()
    {
        return Some(expr.arguments[if known == 0.0 { 2 } else { 1 }].clone());
    }
    if expr.constant().is_some() || !is_literal(expr) {
        return None;
    }
    let value = cpu::evaluate(&library.module, expr);
    let is_arithmetic = [Add, Subtract, Multiply, Divide].into_iter().any(|it| expr.is(it));
    let is_harmless = is_arithmetic && expr.arguments.iter().chain([&value]).all(is_finite);
    (!is_harmless).then_some(value)
}

/// With bounds in rising order, the language's own function does as well as ours.
fn plainer(library: &mut Library, expr: &Expr, params: &[Param]) -> Option<Expr> {
    let Kind::Call(function) = expr.kind else { return None };
    let given = &expr.arguments;
    let rising = |at: usize| {
        let number = |at: usize| given[at].number().filter(|number| number.is_finite());
        number(at).zip(number(at + 1)).filter(|(low, high)| low < high)
    };
    match library.module.functions[function].source {
        "worley_ease" if rising(0).is_some() => Some(library.call("smoothstep", given.clone())),
        "worley_clamp" if let Some((low, high)) = rising(1) => Some(match given[0].kind {
            Kind::Param(index)
                if let ParamKind::Number { min, max, .. } = params[index].kind
                    && low <= min.into()
                    && f64::from(max) <= high =>
            {
                given[0].clone()
            }
            _ => library.call("clamp", given.clone()),
        }),
        _ => None,
    }
}
