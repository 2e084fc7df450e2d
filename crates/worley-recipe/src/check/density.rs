//! What the `density` of a pattern may depend on.
//!
//! A density is computed anew at places in the lattice, with such a place as its `p`. Every sample
//! must find the same points, so it can read nothing that belongs to the sample alone.

use super::{Checker, Result};
use crate::Type;
use crate::error::SourceError;
use crate::limits::DENSITY_READS;
use crate::program::{Expr, ExprKind, Input, Rate};
use crate::syntax::Term;

impl Checker<'_> {
    pub(super) fn density(&mut self, term: &Term) -> Result<Expr> {
        let value = self.typed(term, Type::Number)?;
        let (own_p, definitions) = (self.instance().own_p(), &self.program.definitions);
        let is_in_loop = own_p.is_some_and(|index| definitions[index].value.rate == Rate::PerPoint);
        let mut fault =
            (value.rate == Rate::PerPoint && !is_in_loop).then_some("a scatter's point");
        let mut cost = 0;
        let visit = |part: &Expr| {
            cost += match &part.kind {
                ExprKind::Sample(_) => 1,
                kind => kind.pattern().map_or(0, |pattern| pattern.cost()),
            };
            fault = fault.or(match &part.kind {
                ExprKind::Field(..) | ExprKind::Top(..) if part.ty == Type::Id => {
                    Some("a sample's own ids")
                }
                ExprKind::Visited(_) if is_in_loop => Some("a scatter's point"),
                ExprKind::Input(Input::Position) if own_p.is_some() => {
                    Some("a varying value from outside its look")
                }
                kind if kind.pattern().is_some_and(|it| it.density.is_some()) => {
                    Some("a pattern that has a density")
                }
                _ => None,
            });
        };
        self.program.visit_until([&value], |index| Some(index) == own_p, visit);
        if let Some(fault) = fault {
            return Err(SourceError::new(&term.span, format!("density cannot depend on {fault}"))
                .with_help("make it of `p`, parameters, images, noise and distances"));
        }
        self.charge(cost * DENSITY_READS, &term.span)?;
        Ok(value)
    }
}
