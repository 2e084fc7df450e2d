//! Averages a recipe over a pixel, so that it doesn't sparkle in the distance.
//!
//! This is the pass for slopes, with other rows. A number's row says how far it strays within the
//! pixel: see `text/filters.glsl`, whose functions take the place of those with a step or a corner.
//! A condition's row is the share of the pixel in which it holds, and an id's is the share of its
//! random numbers that can be seen. `fading` fades the patterns themselves to their `spread`, and
//! `anchor` does the same for what is made of them.

use std::collections::HashMap;

use super::anchor::Makeup;
use super::calls::{lane, varies};
use super::fading::{Fading, Search};
use super::spread::Spreads;
use super::{Pass, Row, Rows};
use crate::form::Operator::{
    self, Add, And, Equal, Greater, GreaterOrEqual, Less, LessOrEqual, Multiply, Not, NotEqual, Or,
    Select, Subtract,
};
use crate::form::{Expr, Kind, Ty};
use crate::program::Input;

/// From a pixel's centre to its rim, in pixels.
const RADIUS: f32 = 0.5;

#[derive(Default)]
pub(super) struct Filter {
    pub spreads: Spreads,
    /// By pattern.
    pub searches: HashMap<usize, Search>,
    pub fading: HashMap<usize, Fading>,
    /// By variable.
    pub makeups: HashMap<usize, Vec<Makeup>>,
    /// For the variable of each scatter's top, how much of it is kept.
    pub tops: HashMap<usize, Expr>,
}

impl Pass<'_> {
    pub(super) fn state(&self) -> &Filter {
        self.filter.as_ref().expect("only a filter asks")
    }

    pub(super) fn state_mut(&mut self) -> &mut Filter {
        self.filter.as_mut().expect("only a filter asks")
    }

    /// See [`Spreads::of`].
    pub(super) fn spreads(&mut self, expr: &Expr) -> Vec<Expr> {
        self.filter.as_mut().expect("only a filter asks").spreads.of(self.library, expr, &self.stem)
    }

    pub(super) fn of_pixel(&mut self) -> Rows {
        let along = |axis: usize| {
            let [across, down] = [0, 1].map(|side| {
                Expr::new(Kind::Input(Input::Footprint(side)), Ty::floats(3), []).swizzle([axis])
            });
            let step = Expr::vector([across, down, 0f32.into()]);
            Expr::operator(Multiply, [RADIUS.into(), step])
        };
        (0..3).map(|axis| (axis < self.library.dimensions).then(|| along(axis))).collect()
    }

    /// A number and its row, as the functions of `text/filters.glsl` take them.
    pub(super) fn joined(&self, value: Expr, row: &Row) -> Expr {
        let row = row.clone().unwrap_or_else(|| self.zero());
        Expr::new(Kind::Construct, Ty::floats(4), [value, row])
    }

    /// Makes a value of what those functions give for each of its components, and gives its rows.
    pub(super) fn replace(&mut self, expr: &mut Expr, results: Vec<Expr>) -> Rows {
        let (mut means, mut rows) = (Vec::new(), Vec::new());
        for result in results {
            let variable = self.declare("seen", result);
            let seen = self.library.module.local(variable);
            let row = Some(self.constant(seen.clone().swizzle(1..4), "spread"));
            self.rows.insert(variable, vec![row.clone(), None, None, None]);
            means.push(seen.swizzle([0]));
            rows.push(row);
        }
        *expr = if means.len() == 1 { means.remove(0) } else { Expr::vector(means) };
        rows
    }

    /// Calls a filter on each component of some arguments, which have names, after those in `first`.
    fn each_lane(&mut self, filter: &str, first: &[Expr], given: &[(&Expr, &Rows)]) -> Vec<Expr> {
        let call = |at: usize| {
            let parts = given.iter().map(|(value, rows)| self.joined(lane(value, at), &rows[at]));
            let arguments: Vec<Expr> = first.iter().cloned().chain(parts).collect();
            self.library.call(filter, arguments)
        };
        (0..given[0].1.len()).map(call).collect()
    }

    /// `None` if there is no filter for it. Its arguments have names.
    pub(super) fn filter_call(
        &mut self,
        name: &str,
        call: &mut Expr,
        given: &[Rows],
    ) -> Option<Rows> {
        let filter = format!("worley_{name}_filtered");
        let results = match name {
            "random" => {
                let kept = product(given.concat()).expect("one of them varies");
                vec![self.library.call("worley_random_faded", [call.clone(), kept])]
            }
            "dot" if call.arguments[0] == call.arguments[1] => {
                let twice = Expr::operator(Multiply, [2f32.into(), call.arguments[0].clone()]);
                let row = self.through(twice, &given[0]);
                vec![self.squares(call.clone(), &row, &given[0])]
            }
            // A colour seldom comes to its bounds, and would need three rows all the way here.
            "saturate" if call.ty.width() > 1 => return None,
            _ if self.library.has(&filter) => {
                let given: Vec<_> = call.arguments.iter().zip(given).collect();
                self.each_lane(&filter, &[], &given)
            }
            _ => return None,
        };
        Some(self.replace(call, results))
    }

    fn squares(&mut self, sum: Expr, row: &Row, terms: &[Row]) -> Expr {
        let hidden = terms.iter().flatten().map(|row| row.clone().swizzle([2]));
        let hidden = hidden.reduce(|a, b| Expr::operator(Add, [a, b])).unwrap_or(0f32.into());
        self.library.call("worley_squares", [self.joined(sum, row), hidden])
    }

    /// `None` for an operator whose mean is that of the means.
    pub(super) fn filter_operator(&mut self, operator: Operator, expr: &mut Expr) -> Option<Rows> {
        let width = expr.ty.width();
        let results = match operator {
            Select => {
                let Some(mut given) = self.of_arguments(expr) else {
                    return Some(vec![None; width]);
                };
                let Some(share) = given[0][0].clone() else {
                    return Some(self.by_operator(operator, expr, given));
                };
                self.name_arguments(expr, &mut given);
                let given: Vec<_> = expr.arguments.iter().zip(&given).skip(1).collect();
                self.each_lane("worley_chosen", &[share], &given)
            }
            Multiply if expr.arguments[0] == expr.arguments[1] => {
                let mut rows = self.of(&mut expr.arguments[0]);
                self.name(&mut expr.arguments[0], &mut rows);
                expr.arguments[1] = expr.arguments[0].clone();
                if !varies(&rows) {
                    return Some(rows);
                }
                let square = |at: usize| {
                    let factor = lane(&expr.arguments[0], at);
                    let row = self.times(Expr::operator(Add, [factor.clone(), factor]), &rows[at]);
                    self.squares(lane(expr, at), &row, &rows[at..=at])
                };
                (0..width).map(square).collect()
            }
            _ => return None,
        };
        Some(self.replace(expr, results))
    }

    /// The row of a condition, an id or a whole number.
    pub(super) fn filter_discrete(&mut self, expr: &mut Expr) -> Row {
        let mut given = self.of_arguments(expr)?;
        self.name_arguments(expr, &mut given);
        let number = |at: usize| self.joined(expr.arguments[at].clone(), &given[at][0]);
        let share =
            |at: usize| given[at][0].clone().unwrap_or_else(|| as_number(&expr.arguments[at]));
        let row = match expr.kind {
            Kind::Operator(operator @ (Less | LessOrEqual | Greater | GreaterOrEqual)) => {
                let greater = usize::from(matches!(operator, Less | LessOrEqual));
                let sides = [number(greater), number(1 - greater)];
                let lead = self.library.call("worley_minus", sides);
                self.library.call("worley_share", [lead, as_number(expr)])
            }
            Kind::Operator(Not) => rest(share(0)),
            Kind::Operator(And) => Expr::operator(Multiply, [share(0), share(1)]),
            Kind::Operator(Or) => rest(Expr::operator(Multiply, [rest(share(0)), rest(share(1))])),
            Kind::Operator(Select) => {
                let [a, b] = [1, 2].map(|at| given[at][0].clone().unwrap_or(1f32.into()));
                Expr::operator(Select, [expr.arguments[0].clone(), a, b])
            }
            // A maximum is still to equal the number that it came from, though it has been rounded off.
            Kind::Operator(operator @ (Equal | NotEqual)) if expr.arguments[0].is_float() => {
                let sides = [number(0), number(1)];
                let is_near = self.library.call("worley_is_near", sides);
                *expr = if operator == Equal { is_near } else { Expr::operator(Not, [is_near]) };
                return None;
            }
            Kind::Operator(_) => return None,
            // `worley_whole`
            _ if expr.arguments[0].is_float() => {
                let number = number(0);
                let blur = self.library.call("worley_blur", [number]);
                self.library.call("worley_kept", [blur])
            }
            _ => product(given.concat())?,
        };
        Some(self.constant(row, "share"))
    }
}

fn as_number(condition: &Expr) -> Expr {
    Expr::operator(Select, [condition.clone(), 1f32.into(), 0f32.into()])
}

pub(super) fn rest(share: Expr) -> Expr {
    Expr::operator(Subtract, [1f32.into(), share])
}

pub(super) fn product(shares: impl IntoIterator<Item = Row>) -> Row {
    shares.into_iter().flatten().reduce(|a, b| Expr::operator(Multiply, [a, b]))
}
