//! Replaces each [`Kind::Slope`] by the arithmetic that computes it.
//!
//! This is forward-mode differentiation. Beside each number that a slope depends on goes its
//! gradient by the position, and each operation makes its own from those of its arguments. A
//! gradient that is known to be zero is left out, with all the work that would follow from it.
//!
//! `calls` has the chain rule for operators and functions, whose partial derivatives are in
//! `text/slopes.glsl`. `sources` has patterns and images, whose slopes a back end provides, and
//! `scatter` has the loop. `filter` puts the same pass to a second use.

mod anchor;
mod calls;
mod fading;
mod filter;
mod scatter;
mod sources;
mod spread;

use std::collections::{HashMap, HashSet};
use std::mem::{replace, take};

use super::Operator::Negate;
use super::{Action, Block, Expr, Kind, Library, Origin, Statement, Ty, each_expr, splice};
use crate::program::Input;

pub(crate) use spread::{Measure, Spread, Trend};

/// The gradient of one number, unless that is zero.
type Row = Option<Expr>;

/// A row for each component of a value. A search has those of its position, in cells.
type Rows = Vec<Row>;

/// Each `look` has a `p` of its own, so this takes a pass for each position that is asked about.
pub(super) fn resolve(library: &mut Library, block: &mut Block) {
    resolve_holding(library, block, HashSet::new());
}

/// Averages each value over the pixel's footprint, and then takes the slopes of those averages.
pub(super) fn filter(library: &mut Library, block: &mut Block, measure: Measure) {
    let (mut sharp, mut held) = (block.clone(), HashSet::new());
    resolve(library, &mut sharp);
    let by = Expr::new(Kind::Input(Input::Position), Ty::floats(3), []);
    let mut pass = Pass { filter: Some(Default::default()), ..Pass::new(library, by, &mut held) };
    let filtered = pass.block(take(block));
    let spreads = take(&mut pass.state_mut().spreads);
    *block = [spreads.declare(library, &sharp, measure), filtered].concat();
    resolve_holding(library, block, held);
}

fn resolve_holding(library: &mut Library, block: &mut Block, mut held: HashSet<usize>) {
    while let Some(by) = first_asked_about(block) {
        let mut pass = Pass::new(library, by, &mut held);
        pass.want_for(block, false);
        *block = pass.block(take(block));
    }
}

fn first_asked_about(block: &Block) -> Option<Expr> {
    let mut found = None;
    each_expr(block, &mut |expr| {
        if expr.kind == Kind::Slope {
            found.get_or_insert_with(|| expr.arguments[1].clone());
        }
    });
    found
}

struct Pass<'a> {
    library: &'a mut Library,
    /// The position that slopes are taken by: the input, or a variable.
    by: Expr,
    /// The variables that hold a slope. They count as constants, which keeps slopes first-order.
    held: &'a mut HashSet<usize>,
    /// The variables whose rows are needed.
    wanted: HashSet<usize>,
    rows: HashMap<usize, Rows>,
    /// Those of the point that a scatter is visiting. Outside a scatter there are none.
    visited: Rows,
    /// What must come before the statement at hand.
    before: Block,
    /// The name of the definition at hand, which its temporaries are named after.
    stem: String,
    /// With one, the pass filters every value and answers no slope.
    filter: Option<filter::Filter>,
}

impl<'a> Pass<'a> {
    fn new(library: &'a mut Library, by: Expr, held: &'a mut HashSet<usize>) -> Self {
        let (wanted, rows, visited, before, stem) = Default::default();
        Self { library, by, held, wanted, rows, visited, before, stem, filter: None }
    }

    fn is_asked(&self, expr: &Expr) -> bool {
        self.filter.is_none() && expr.kind == Kind::Slope && expr.arguments[1] == self.by
    }

    fn wants(&self, variable: usize) -> bool {
        self.filter.is_some() || self.wanted.contains(&variable)
    }

    /// Finds the variables that the slopes depend on, and those of the block's result if asked to.
    fn want_for(&mut self, block: &[Statement], wants_result: bool) {
        for statement in block.iter().rev() {
            let is_wanted = match &statement.action {
                Action::Scatter(scatter) => {
                    self.want_for(&scatter.body, self.wanted.contains(&scatter.result));
                    true
                }
                Action::Return(_) => wants_result,
                _ => target(statement).is_some_and(|variable| self.wanted.contains(&variable)),
            };
            statement.parts().0.iter().for_each(|expr| self.want(expr, is_wanted));
        }
    }

    fn want(&mut self, expr: &Expr, is_wanted: bool) {
        match expr.kind {
            Kind::Local(variable) if is_wanted && !self.held.contains(&variable) => {
                self.wanted.insert(variable);
            }
            Kind::Slope => self.want(&expr.arguments[0], self.is_asked(expr)),
            _ => expr.arguments.iter().for_each(|argument| self.want(argument, is_wanted)),
        }
    }

    /// The statements, each after what its slopes need. A `return` is left to the caller.
    fn block(&mut self, statements: Block) -> Block {
        let (outside, mut block) = (take(&mut self.before), Block::new());
        for mut statement in statements {
            let comments = take(&mut statement.comments);
            if let Some(variable) = target(&statement) {
                self.stem.clone_from(&self.library.module.variables[variable].name);
            }
            statement.parts_mut().0.iter_mut().for_each(|expr| self.answer(expr));
            match statement.action {
                Action::Scatter(scatter) => self.scatter(scatter),
                _ if target(&statement).is_some_and(|it| self.wants(it)) => {
                    self.assignment(statement);
                }
                _ => self.before.push(statement),
            }
            splice(&mut block, take(&mut self.before), comments);
        }
        self.before = outside;
        block
    }

    /// Replaces the slopes by this pass's position that are in an expression.
    fn answer(&mut self, expr: &mut Expr) {
        expr.rewrite(&mut |expr| {
            if self.is_asked(expr) {
                let row = self.of(&mut expr.arguments[0]).remove(0);
                *expr = self.constant(row.unwrap_or_else(|| self.zero()), "slope").convert(expr.ty);
            }
        });
    }

    fn assignment(&mut self, mut statement: Statement) {
        let variable = target(&statement).expect("it sets a variable");
        let value = statement.parts_mut().0.last_mut().expect("it has a value");
        // Noise fades to its true mean by itself.
        let drifts = self.library.module.variables[variable].origin == Origin::Author
            && !matches!(value.kind, Kind::Noise(_));
        if self.filter.is_some() {
            let makeup = self.makeup(value);
            self.state_mut().makeups.insert(variable, makeup);
        }
        let mut rows = self.of(value);
        if self.filter.is_some() && drifts && self.visited.is_empty() {
            rows = self.anchor(variable, value, rows);
        }
        self.keep(variable, rows);
        self.before.push(statement);
    }

    /// The rows of an expression. Parts of it that they need too are moved into variables.
    fn of(&mut self, expr: &mut Expr) -> Rows {
        let flat = vec![None; expr.ty.width()];
        match expr.kind {
            _ if *expr == self.by && self.filter.is_some() => self.of_pixel(),
            _ if *expr == self.by => self.of_position(),
            Kind::Local(variable) => self.rows.get(&variable).cloned().unwrap_or(flat),
            Kind::Visited => self.visited.clone(),
            Kind::Slope => flat,
            Kind::Swizzle(ref components) => {
                let components = components.clone();
                let whole = self.of(&mut expr.arguments[0]);
                self.named_rows(components.iter().map(|&at| whole[at].clone()).collect())
            }
            Kind::Operator(_) | Kind::Call(_) if !expr.is_float() && self.filter.is_some() => {
                vec![self.filter_discrete(expr)]
            }
            Kind::Construct | Kind::Operator(_) | Kind::Call(_) if !expr.is_float() => flat,
            Kind::Construct => {
                let parts = expr.arguments.iter_mut().flat_map(|part| self.of(part)).collect();
                self.widened(parts, flat.len())
            }
            Kind::Operator(operator) => self.of_operator(operator, expr).unwrap_or(flat),
            Kind::Call(function) => self.of_call(function, expr).unwrap_or(flat),
            _ if self.filter.is_some() => self.fade_source(expr).unwrap_or(flat),
            _ => self.of_source(expr).unwrap_or(flat),
        }
    }

    fn of_position(&self) -> Rows {
        let dimensions = self.library.dimensions;
        let along = |axis| (0..dimensions).map(|at| f32::from(at == axis)).collect::<Vec<_>>();
        (0..3).map(|axis| (axis < dimensions).then(|| Expr::floats(&along(axis)))).collect()
    }

    fn zero(&self) -> Expr {
        Expr::zero(Ty::floats(if self.filter.is_some() { 3 } else { self.library.dimensions }))
    }

    fn keep(&mut self, variable: usize, rows: Rows) {
        let rows = self.named_rows(rows);
        // These keep their lines in a shader, so that no expression there grows too deep.
        for row in rows.iter().flatten().filter_map(Expr::root) {
            self.library.module.variables[row].origin = Origin::Named;
        }
        self.rows.insert(variable, rows);
    }

    fn declare(&mut self, role: &str, value: Expr) -> usize {
        let name = format!("{}_{role}", self.stem);
        let variable = self.library.module.variable(&name, value.ty, Origin::Temporary);
        self.before.push(Action::Let(variable, Some(value)).into());
        variable
    }

    /// A value that can be read many times, and that later passes take for a constant.
    fn constant(&mut self, value: Expr, role: &str) -> Expr {
        if value.constant().is_some() || value.root().is_some_and(|it| self.held.contains(&it)) {
            return value;
        }
        let variable = self.declare(role, value);
        self.held.insert(variable);
        self.library.module.local(variable)
    }

    fn named_rows(&mut self, rows: Rows) -> Rows {
        rows.into_iter().map(|row| Some(self.constant(row?, "slope"))).collect()
    }

    /// Moves a value that has these rows into a variable, unless it is as cheap to repeat.
    fn name(&mut self, value: &mut Expr, rows: &mut Rows) {
        *rows = self.named_rows(take(rows));
        if !is_cheap(value) {
            let variable = self.declare("part", replace(value, 0.into()));
            self.rows.insert(variable, rows.clone());
            *value = self.library.module.local(variable);
        }
    }

    /// One row stands for all the components.
    fn widened(&mut self, rows: Rows, width: usize) -> Rows {
        if rows.len() == width { rows } else { vec![self.named_rows(rows).remove(0); width] }
    }
}

/// The variable that a statement sets.
fn target(statement: &Statement) -> Option<usize> {
    match &statement.action {
        Action::Scatter(scatter) => Some(scatter.result),
        _ => statement.declared().or(statement.assigned()),
    }
}

fn is_cheap(value: &Expr) -> bool {
    match value.kind {
        Kind::Param(_) | Kind::Visited => true,
        Kind::Field(_) | Kind::Point(_) | Kind::WaveValue | Kind::Swizzle(_) => {
            is_cheap(&value.arguments[0])
        }
        Kind::Operator(Negate) => value.arguments[0].constant().is_some(),
        Kind::Construct => value.arguments.len() == 1 && is_cheap(&value.arguments[0]),
        _ => value.is_simple(),
    }
}
