//! Typing operators and functions, by the table in [`op`](crate::op); and vectors and ramps.

use super::expr::fits;
use super::{Checker, Result, a, mismatch};
use crate::Type;
use crate::error::{SourceError, Span};
use crate::op::{OPS, Op, OpInfo, Slot};
use crate::program::{Expr, ExprKind, Ramp, Stage};
use crate::syntax::{Argument, Word};

/// The greatest exponent that `pow` works out by multiplying.
const MAX_WHOLE_POWER: f32 = 16.0;

impl Checker<'_> {
    pub(super) fn call(
        &mut self,
        function: &Word,
        arguments: &[Argument],
        span: &Span,
    ) -> Result<Expr> {
        match function.text {
            "cells" | "noise" | "warp" => self.pattern(function, arguments),
            "scatter" => self.scatter(function, arguments),
            "sample" | "sample_alpha" => self.sample(function, arguments),
            "slope" => self.slope(function, arguments),
            "ramp" | "pick" => self.ramp(function, arguments),
            "vec2" => self.vector(Type::Vec2, arguments, span),
            "vec3" => self.vector(Type::Vec3, arguments, span),
            "vec4" => self.vector(Type::Vec4, arguments, span),
            "rgb" => self.vector(Type::Color, arguments, span),
            _ => self.operation(function, arguments),
        }
    }

    fn unlabelled(&mut self, arguments: &[Argument]) -> Result<Vec<Expr>> {
        refuse_labels(arguments)?;
        arguments.iter().map(|argument| self.expr(&argument.value)).collect()
    }

    fn operation(&mut self, function: &Word, arguments: &[Argument]) -> Result<Expr> {
        let forms: Vec<&OpInfo> = OPS.iter().filter(|info| info.name == function.text).collect();
        if forms.is_empty() {
            return Err(self.unknown_function(function.text, &function.span));
        }
        let mut values = self.unlabelled(arguments)?;
        if matches!(forms[0].op, Op::Min | Op::Max) && values.len() > 2 {
            return fold(forms[0].op, values, arguments);
        }
        let mut first_error = None;
        for info in forms.iter().filter(|info| takes(info, values.len())) {
            match result_type(info, &values, arguments) {
                Ok(ty) => {
                    values.resize_with(info.arguments.len(), || Expr::number(0.0));
                    let slots = values.into_iter().zip(info.arguments);
                    let values = slots.map(|(value, (_, slot))| match *slot {
                        Slot::Fixed(wanted) => self.convert(value, wanted),
                        _ => value,
                    });
                    return Ok(call(info.op, values.collect(), ty));
                }
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        Err(first_error.unwrap_or_else(|| {
            let usages: Vec<_> = forms.iter().map(|info| info.usage()).collect();
            wrong_count(function, values.len(), &usages.join(" or "))
        }))
    }

    fn vector(&mut self, ty: Type, arguments: &[Argument], span: &Span) -> Result<Expr> {
        let parts = self.unlabelled(arguments)?;
        let mut found = 0;
        for (part, argument) in parts.iter().zip(arguments) {
            found += width(part, argument)?;
        }
        match ty.width() {
            Some(wanted) if found != wanted && found != 1 => Err(SourceError::new(
                span,
                format!("{} holds {wanted} numbers, not {found}", a(ty)),
            )
            .with_help("give that many, or one to repeat")),
            _ => Ok(Expr::new(ExprKind::Vector(parts), ty)),
        }
    }

    fn ramp(&mut self, function: &Word, arguments: &[Argument]) -> Result<Expr> {
        let name = function.text;
        let [Argument { label: None, value: at }, _, _, ..] = arguments else {
            let message = format!("`{name}` takes a number and at least two values");
            return Err(SourceError::new(&function.span, message)
                .with_help(format!("write {name}(t, #24170e, #b8956a)")));
        };
        let (at, stops) = (self.typed(at, Type::Number)?, &arguments[1..]);
        let (values, edges): (Vec<Expr>, Vec<[f32; 2]>) = if name == "pick" {
            let edges = (1..stops.len()).map(|index| [index as f32 / stops.len() as f32; 2]);
            (self.unlabelled(stops)?, edges.collect())
        } else {
            let values = stops.iter().map(|stop| self.expr(&stop.value)).collect::<Result<_>>()?;
            (
                values,
                self.stop_positions(stops)?.windows(2).map(|pair| [pair[0], pair[1]]).collect(),
            )
        };
        let ty = common_type(values.iter().zip(stops))?;
        let mut values = values.into_iter();
        let first = values.next().expect("there are at least two stops");
        let stages =
            values.zip(edges).map(|(value, [from, to])| Stage { from, to, value }).collect();
        Ok(Expr::new(ExprKind::Ramp(Box::new(Ramp { at, first, stages })), ty))
    }

    /// Stops without a position are spread evenly between those with one, as in CSS.
    fn stop_positions(&mut self, stops: &[Argument]) -> Result<Vec<f32>> {
        let mut positions: Vec<f32> = Vec::new();
        for (index, stop) in stops.iter().enumerate() {
            let previous = positions.last().copied();
            let position = match &stop.label {
                Some(label) => self.constant(label, "a stop's position")?,
                None if index == 0 => 0.0,
                None if index == stops.len() - 1 => 1.0,
                None => continue,
            };
            let from = previous.unwrap_or(position);
            if position < from || !(position - from).is_finite() {
                let span = &stop.label.as_ref().unwrap_or(&stop.value).span;
                let message = format!("a stop at {position} cannot follow one at {from}");
                return Err(
                    SourceError::new(span, message).with_help("list the stops in rising order")
                );
            }
            let steps = index + 1 - positions.len();
            positions.extend(
                (1..steps).map(|step| from + (position - from) * (step as f32 / steps as f32)),
            );
            positions.push(position);
        }
        Ok(positions)
    }
}

pub(super) fn refuse_labels(arguments: &[Argument]) -> Result<()> {
    match arguments.iter().find_map(|argument| argument.label.as_ref()) {
        Some(label) => Err(SourceError::new(&label.span, "this argument takes no label")
            .with_help("give the values alone, in order")),
        None => Ok(()),
    }
}

pub(super) fn wrong_count(function: &Word, count: usize, usage: &str) -> SourceError {
    let (name, plural) = (function.text, if count == 1 { "" } else { "s" });
    SourceError::new(&function.span, format!("`{name}` does not take {count} argument{plural}"))
        .with_help(format!("write {usage}"))
}

fn takes(info: &OpInfo, count: usize) -> bool {
    let required = info.arguments.iter().filter(|(_, slot)| *slot != Slot::Optional).count();
    (required..=info.arguments.len()).contains(&count)
}

fn call(op: Op, values: Vec<Expr>, ty: Type) -> Expr {
    let op = match (op, values.get(1).map(|exponent| &exponent.kind)) {
        (Op::Pow, Some(&ExprKind::Number(n)))
            if (1.0..=MAX_WHOLE_POWER).contains(&n) && n.fract() == 0.0 =>
        {
            if n % 2.0 == 0.0 {
                Op::PowEven
            } else {
                Op::PowOdd
            }
        }
        _ => op,
    };
    Expr::new(ExprKind::Call(op, values), ty)
}

/// `min` or `max` of many values, as a balanced tree so that it stays shallow.
fn fold(op: Op, mut values: Vec<Expr>, arguments: &[Argument]) -> Result<Expr> {
    if values.len() == 1 {
        return Ok(values.remove(0));
    }
    let ty = common_type(values.iter().zip(arguments))?;
    let right = values.split_off(values.len().div_ceil(2));
    let (first, second) = arguments.split_at(values.len());
    Ok(call(op, vec![fold(op, values, first)?, fold(op, right, second)?], ty))
}

fn result_type(info: &OpInfo, values: &[Expr], arguments: &[Argument]) -> Result<Type> {
    let mut generic = Vec::new();
    for ((value, argument), &(_, slot)) in values.iter().zip(arguments).zip(info.arguments) {
        let wanted = match slot {
            Slot::Generic => {
                generic.push((value, argument));
                continue;
            }
            Slot::Fixed(wanted) => wanted,
            Slot::Optional => Type::Number,
        };
        if !fits(value.ty, wanted) {
            return Err(mismatch(&argument.value.span, &a(wanted), value.ty));
        }
    }
    let common = common_type(generic.into_iter())?;
    Ok(if let Slot::Fixed(ty) = info.result { ty } else { common })
}

fn width(value: &Expr, argument: &Argument) -> Result<usize> {
    let refuse = || mismatch(&argument.value.span, "a number, vector or colour", value.ty);
    value.ty.width().ok_or_else(refuse)
}

/// The type in which values can be combined: a number goes with anything, and a vec3 with a colour.
fn common_type<'v>(values: impl Iterator<Item = (&'v Expr, &'v Argument<'v>)>) -> Result<Type> {
    let mut common = Type::Number;
    for (value, argument) in values {
        width(value, argument)?;
        common = match (common, value.ty) {
            (ty, Type::Number) | (Type::Number, ty) => ty,
            (Type::Color, Type::Vec3) | (Type::Vec3, Type::Color) => Type::Color,
            (ty, found) if ty == found => ty,
            (ty, found) => return Err(mismatch(&argument.value.span, &a(ty), found)),
        };
    }
    Ok(common)
}
