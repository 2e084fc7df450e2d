//! `slope`.

use super::call::{refuse_labels, wrong_count};
use super::{Checker, Result};
use crate::Type;
use crate::error::SourceError;
use crate::program::{Expr, ExprKind, Rate};
use crate::syntax::{Argument, Word};

impl Checker<'_> {
    pub(super) fn slope(&mut self, function: &Word, arguments: &[Argument]) -> Result<Expr> {
        refuse_labels(arguments)?;
        let [Argument { value: term, .. }] = arguments else {
            return Err(wrong_count(function, arguments.len(), "slope(x)"));
        };
        let value = self.typed(term, Type::Number)?;
        let own_p = self.instance().own_p();
        if self.program.has_slope(&value, own_p) {
            return Err(SourceError::new(&term.span, "a slope has no slope")
                .with_help("slopes are first-order: take the difference of two nearby ones"));
        }
        let rate = value.rate.max(Rate::Varying);
        Ok(Expr { kind: ExprKind::Slope(Box::new(value), own_p), ty: Type::Vec3, rate })
    }
}
