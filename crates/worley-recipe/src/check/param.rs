//! `param`: what a parameter accepts.

use super::scope::Value;
use super::{Checker, Result, help_text};
use crate::error::SourceError;
use crate::limits::MAX_PARAMS;
use crate::program::{Expr, ExprKind, Rate};
use crate::syntax::{Argument, Statement, Term, TermKind, Word};
use crate::{Param, ParamKind, Type};

impl Checker<'_> {
    pub(super) fn param_kind(&mut self, statement: &Statement) -> Result<ParamKind> {
        let Statement { value, range, .. } = statement;
        match (&value.kind, range) {
            (&TermKind::Color(default), None) => Ok(ParamKind::Color { default }),
            (TermKind::Color(_), Some([min, _])) => {
                Err(SourceError::new(&min.span, "a colour has no range"))
            }
            (TermKind::Name("image"), None) => Ok(ParamKind::Image { data: false }),
            (TermKind::Call(Word { text: "image", .. }, arguments), None) => match arguments[..] {
                [Argument { label: None, value: Term { kind: TermKind::Name("data"), .. } }] => {
                    Ok(ParamKind::Image { data: true })
                }
                _ => Err(SourceError::new(&value.span, "expected `image` or `image(data)`")
                    .with_help("the picture is given from outside, as by `--set photo=wall.png`")),
            },
            (_, None) => {
                let message = "a parameter needs a range, or is a colour or an image";
                Err(SourceError::new(&value.span, message).with_help(
                    "write `param size = 0.5 in 0..1`, `param tint = #86603c` or `param photo = image`",
                ))
            }
            (_, Some(range)) => self.number_param(value, range),
        }
    }

    fn number_param(&mut self, value: &Term, [low, high]: &[Term; 2]) -> Result<ParamKind> {
        let default = self.constant(value, "a default")?;
        let (min, max) = (self.constant(low, "a range")?, self.constant(high, "a range")?);
        if min >= max {
            return Err(SourceError::new(&(low.span.start..high.span.end), "this range is empty")
                .with_help("write the smaller number first"));
        }
        if !(min..=max).contains(&default) {
            let message = format!("the default must be from {min} to {max}, not {default}");
            return Err(SourceError::new(&value.span, message));
        }
        let whole =
            [default, min, max].iter().all(|number| number.fract() == 0.0) && max - min > 1.0;
        Ok(ParamKind::Number { default, min, max, whole })
    }

    /// Adds a parameter to the program, and gives what its name stands for.
    pub(super) fn add_param(
        &mut self,
        name: String,
        statement: &Statement,
        kind: ParamKind,
    ) -> Result<Value> {
        let index = self.program.params.len();
        if index == MAX_PARAMS {
            let message = format!("a recipe has at most {MAX_PARAMS} parameters");
            return Err(SourceError::new(&statement.name.span, message));
        }
        self.program.params.push(Param { name, help: help_text(&statement.comments), kind });
        let ty = match kind {
            ParamKind::Number { .. } => Type::Number,
            ParamKind::Color { .. } => Type::Color,
            ParamKind::Image { .. } => return Ok(Value::Image(index)),
        };
        Ok(Value::Expr(Expr { kind: ExprKind::Param(index), ty, rate: Rate::Uniform }))
    }
}
