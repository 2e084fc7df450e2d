//! The chain rule, through operators and functions.

use std::collections::HashMap;
use std::mem::take;

use super::{Pass, Row, Rows};
use crate::form::Operator::{self, Add, Divide, Multiply, Negate, Select, Subtract};
use crate::form::{Action, Block, Expr, Function, Kind, Origin, Ty, rewrite};

impl Pass<'_> {
    pub(super) fn times(&mut self, factor: Expr, row: &Row) -> Row {
        Some(match self.filter {
            Some(_) => self.library.call("worley_carry", [factor, row.clone()?]),
            None => Expr::operator(Multiply, [factor, row.clone()?]),
        })
    }

    pub(super) fn negated(&mut self, row: &Row) -> Row {
        match self.filter {
            Some(_) => self.times((-1f32).into(), row),
            None => Some(Expr::operator(Negate, [row.clone()?])),
        }
    }

    pub(super) fn chosen(&self, condition: &Expr, rows: [Row; 2]) -> Row {
        rows.iter().flatten().next()?;
        let [a, b] = rows.map(|row| row.unwrap_or_else(|| self.zero()));
        Some(Expr::operator(Select, [condition.clone(), a, b]))
    }

    /// The row of a number that has these partial derivatives by the components of a vector.
    pub(super) fn through(&mut self, partials: Expr, rows: &[Row]) -> Row {
        rows.iter().flatten().next()?;
        let partials = if rows.len() > 1 { self.constant(partials, "rate") } else { partials };
        let terms = rows.iter().enumerate().map(|(at, row)| self.times(lane(&partials, at), row));
        terms.fold(None, sum)
    }

    /// The rows of each argument, unless they are all flat.
    pub(super) fn of_arguments(&mut self, expr: &mut Expr) -> Option<Vec<Rows>> {
        let given: Vec<Rows> = expr.arguments.iter_mut().map(|it| self.of(it)).collect();
        given.iter().any(varies).then_some(given)
    }

    pub(super) fn of_operator(&mut self, operator: Operator, expr: &mut Expr) -> Option<Rows> {
        if self.filter.is_some()
            && let Some(rows) = self.filter_operator(operator, expr)
        {
            return Some(rows);
        }
        let given = self.of_arguments(expr)?;
        Some(self.by_operator(operator, expr, given))
    }

    pub(super) fn by_operator(
        &mut self,
        operator: Operator,
        expr: &mut Expr,
        mut given: Vec<Rows>,
    ) -> Rows {
        let width = expr.ty.width();
        let is_read = match operator {
            Multiply => [varies(&given[1]), varies(&given[0])],
            Divide => [varies(&given[1]), true],
            Select => [true, false],
            _ => [false; 2],
        };
        for at in (0..2).filter(|&at| is_read[at]) {
            self.name(&mut expr.arguments[at], &mut given[at]);
        }
        let given: Vec<Rows> = given.into_iter().map(|rows| self.widened(rows, width)).collect();
        let row = |at: usize| {
            let (value, row) = (|n: usize| lane(&expr.arguments[n], at), |n: usize| &given[n][at]);
            match operator {
                Add => sum(row(0).clone(), row(1).clone()),
                Subtract => sum(row(0).clone(), self.negated(row(1))),
                Negate => self.negated(row(0)),
                Multiply => sum(self.times(value(1), row(0)), self.times(value(0), row(1))),
                Divide => {
                    let quotient = self.times(Expr::operator(Divide, [value(0), value(1)]), row(1));
                    let rest = sum(row(0).clone(), self.negated(&quotient));
                    self.times(Expr::operator(Divide, [1f32.into(), value(1)]), &rest)
                }
                Select => self.chosen(&value(0), [row(1).clone(), row(2).clone()]),
                _ => unreachable!("{operator:?} gives no float"),
            }
        };
        (0..width).map(row).collect()
    }

    pub(super) fn of_call(&mut self, function: usize, expr: &mut Expr) -> Option<Rows> {
        let name = self.library.module.functions[function].source.trim_start_matches("worley_");
        let filters = self.filter.is_some();
        if !filters && ["floor", "step", "sign", "held"].contains(&name) {
            return None;
        }
        let mut given = self.of_arguments(expr)?;
        self.name_arguments(expr, &mut given);
        if filters && let Some(rows) = self.filter_call(name, expr, &given) {
            return Some(rows);
        }
        let rule = format!("worley_{name}_slope");
        // The body of `length` has a square and a root to filter.
        let rows = match self.library.has(&rule) && !(filters && name == "length") {
            true => self.by_rule(&rule, expr, &given),
            false => self.by_body(function, expr),
        };
        Some(self.named_rows(rows))
    }

    pub(super) fn name_arguments(&mut self, expr: &mut Expr, given: &mut [Rows]) {
        for (argument, rows) in expr.arguments.iter_mut().zip(given) {
            self.name(argument, rows);
        }
    }

    fn by_rule(&mut self, rule: &str, call: &Expr, given: &[Rows]) -> Rows {
        let mut total = vec![None; call.ty.width()];
        for (by, rows) in given.iter().enumerate().filter(|(_, rows)| varies(rows)) {
            let partials = self.library.call(rule, [&[by.into()], &call.arguments[..]].concat());
            if let [only] = &mut total[..] {
                *only = sum(only.take(), self.through(partials, rows));
                continue;
            }
            let partials = self.constant(partials, "rate");
            for (at, (total, row)) in total.iter_mut().zip(rows).enumerate() {
                *total = sum(total.take(), self.times(lane(&partials, at), row));
            }
        }
        total
    }

    /// Writes the function out, for the sake of its rows. Unless that is filtered, the call itself
    /// still gives the value.
    fn by_body(&mut self, function: usize, call: &mut Expr) -> Rows {
        let Function { parameters, body, .. } = self.library.module.functions[function].clone();
        let meanings = parameters.into_iter().zip(call.arguments.clone()).collect();
        let (value, rows) = self.of_copy(body, meanings);
        if self.filter.is_some() {
            *call = value;
        }
        rows
    }

    /// Adds a copy of a body that has variables of its own, and gives its result and that one's rows.
    pub(super) fn of_copy(
        &mut self,
        mut body: Block,
        mut meanings: HashMap<usize, Expr>,
    ) -> (Expr, Rows) {
        let (module, mut patterns) = (&mut self.library.module, HashMap::new());
        // A back end takes each pattern for one search.
        rewrite(&mut body, &mut |expr| {
            if let Kind::Cells(pattern) | Kind::Noise(pattern) | Kind::Waves(pattern) = expr.kind {
                patterns.insert(pattern, module.patterns.len());
                module.patterns.push(module.patterns[pattern].clone());
            }
        });
        let retype = |ty: &mut Ty| {
            if let Ty::Cells(pattern) | Ty::Waves(pattern) = ty {
                *pattern = *patterns.get(pattern).unwrap_or(pattern);
            }
        };
        for statement in &mut body {
            take(&mut statement.comments);
            if let Action::Let(variable, _) = &mut statement.action {
                let old = &module.variables[*variable];
                let (name, mut ty) = (format!("{}_{}", self.stem, old.name), old.ty);
                retype(&mut ty);
                let own = module.variable(&name, ty, Origin::Temporary);
                if self.held.contains(variable) {
                    self.held.insert(own);
                }
                meanings.insert(std::mem::replace(variable, own), module.local(own));
            }
        }
        rewrite(&mut body, &mut |expr| {
            retype(&mut expr.ty);
            match &mut expr.kind {
                Kind::Local(variable) if let Some(meaning) = meanings.get(variable) => {
                    meaning.clone_into(expr);
                }
                Kind::Cells(pattern) | Kind::Noise(pattern) | Kind::Waves(pattern) => {
                    *pattern = patterns[pattern];
                }
                _ => {}
            }
        });
        for statement in body {
            match statement.action {
                Action::Return(mut value) => {
                    let rows = self.of(&mut value);
                    return (value, rows);
                }
                _ if statement.declared().is_some_and(|it| self.held.contains(&it)) => {
                    self.before.push(statement);
                }
                _ => self.assignment(statement),
            }
        }
        unreachable!("a body ends with its value")
    }
}

pub(super) fn varies(rows: &Rows) -> bool {
    rows.iter().any(Option::is_some)
}

/// A component of a value. A scalar stands for all of them.
pub(super) fn lane(value: &Expr, at: usize) -> Expr {
    value.clone().swizzle([at.min(value.ty.width() - 1)])
}

pub(super) fn sum(a: Row, b: Row) -> Row {
    match (a, b) {
        (Some(a), Some(mut b)) if b.is(Negate) => {
            Some(Expr::operator(Subtract, [a, b.arguments.remove(0)]))
        }
        (Some(a), Some(b)) => Some(Expr::operator(Add, [a, b])),
        (a, b) => a.or(b),
    }
}
