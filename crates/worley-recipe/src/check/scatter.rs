//! `scatter`: its options, its body and its cost.

use super::scope::Value;
use super::{Checker, Result, mismatch};
use crate::Type;
use crate::error::SourceError;
use crate::limits::{MAX_REACH, TERMS_PER_COST};
use crate::program::{Expr, ExprKind, Gather, Rate, Scatter};
use crate::syntax::{Argument, Term, TermKind, Word};

/// The scatter whose body is being checked.
pub(super) struct Visit {
    /// The definitions so far that depend on its point.
    pub locals: Vec<usize>,
    /// The points within its reach, on average in 2D.
    pub points: u32,
}

impl Checker<'_> {
    pub(super) fn scatter(&mut self, function: &Word, arguments: &[Argument]) -> Result<Expr> {
        if self.visit.is_some() {
            return Err(SourceError::new(&function.span, "a scatter cannot be inside another")
                .with_help("give it a name above the other, and read that name inside"));
        }
        let (pattern, options) = self.placed(function, arguments)?;
        let term = options.require(function, "reach", "1")?;
        let reach = self.uniform(term, "reach")?;
        self.within(&reach, term, "reach", 0.0, MAX_REACH)?;
        let (gather, term) = match (options.get("sum"), options.get("top")) {
            (Some(term), None) => (Gather::Sum, term),
            (None, Some(term)) => (Gather::Top, term),
            _ => {
                let message = "`scatter` needs either `sum` or `top`";
                return Err(SourceError::new(&function.span, message)
                    .with_help("add one, such as `top: s => 0.5 - length(s.offset)`"));
            }
        };

        // Plain cells, which cost 1, visit 3 by 3 cells.
        let widest = self.bounds(&reach)[1].clamp(0.0, MAX_REACH);
        let side = 2 * widest.ceil() as u32 + 1;
        self.admit(&pattern, (side * side).div_ceil(9), function)?;
        let area = std::f32::consts::PI * widest * widest;
        let points = ((area * pattern.settings.points as f32).ceil() as u32).max(1);

        let terms_before = self.terms;
        self.visit = Some(Visit { locals: Vec::new(), points });
        let body = self.body(term, gather)?;
        let Visit { locals, .. } = self.visit.take().expect("it was set above");
        let terms = (self.terms - terms_before) as u32;
        self.charge(points * terms / TERMS_PER_COST, &function.span)?;

        let ty = if gather == Gather::Sum { body.ty } else { Type::Top };
        let scatter = Scatter { pattern: *pattern, reach, gather, locals, body };
        Ok(Expr { kind: ExprKind::Scatter(Box::new(scatter)), ty, rate: Rate::Varying })
    }

    /// The value for one point: that of a lambda, or of a function named alone.
    fn body(&mut self, term: &Term, gather: Gather) -> Result<Expr> {
        let (value, span) = match &term.kind {
            TermKind::Lambda(lambda) => {
                (self.apply(lambda, vec![Value::Point])?, &lambda.result.span)
            }
            TermKind::Name(name)
                if let Some(function) = self.function(name)
                    && function.lambda.arguments.len() == 1 =>
            {
                let apply = |checker: &mut Self| checker.apply(function.lambda, vec![Value::Point]);
                (self.inside(function.frame, &term.span, apply).0?, &term.span)
            }
            _ => {
                return Err(SourceError::new(&term.span, "expected a function of one point")
                    .with_help("name the point first, as in `s => 0.5 - length(s.offset)`"));
            }
        };
        let body = value.into_expr(span)?;
        match gather {
            Gather::Top if body.ty != Type::Number => Err(mismatch(span, "a number", body.ty)),
            _ if body.ty.width().is_none() => {
                Err(mismatch(span, "a number, vector or colour", body.ty))
            }
            _ => Ok(body),
        }
    }

    /// How often a value is computed for each sample.
    pub(super) fn repeats(&self, rate: Rate) -> u32 {
        self.visit.as_ref().filter(|_| rate == Rate::PerPoint).map_or(1, |visit| visit.points)
    }
}
