//! Puts the temporaries of a look's slopes and filters where they are read.
//!
//! `locals` does more, but it would reword the author's lines, and takes too long on a thousand.

use std::collections::{HashMap, HashSet};
use std::mem::take;

use crate::form::{Action, Block, Expr, Kind, Module, Origin, each_expr, each_statement, rewrite};

/// A longer value keeps its name, so that lines stay readable and nesting shallow.
const MOST_TERMS: usize = 24;

pub(super) fn forward(module: &Module, body: &mut Block) -> bool {
    let (mut reads, mut assigned) = (HashMap::new(), HashSet::new());
    each_expr(body, &mut |expr| {
        if let Kind::Local(variable) = expr.kind {
            *reads.entry(variable).or_default() += 1;
        }
    });
    each_statement(body, &mut |statement| assigned.extend(statement.assigned()));
    let mut pass = Forwarding { module, reads, assigned, values: HashMap::new() };
    pass.block(body);
    !pass.values.is_empty()
}

struct Forwarding<'a> {
    module: &'a Module,
    reads: HashMap<usize, usize>,
    assigned: HashSet<usize>,
    /// Those of the variables that are gone.
    values: HashMap<usize, Expr>,
}

impl Forwarding<'_> {
    fn block(&mut self, block: &mut Block) {
        // What is read in a loop must not be computed there.
        let mut read_inside = HashSet::new();
        for inner in block.iter().flat_map(|statement| statement.parts().1) {
            each_expr(inner, &mut |expr| read_inside.extend(expr.root()));
        }
        let mut comments = None;
        for mut statement in take(block) {
            rewrite(std::slice::from_mut(&mut statement), &mut |expr| {
                if let Kind::Local(variable) = expr.kind
                    && let Some(value) = self.values.get(&variable)
                {
                    value.clone_into(expr);
                }
            });
            statement.parts_mut().1.iter_mut().for_each(|inner| self.block(inner));
            // A definition's comments are on its first line, which may go.
            if let Some(earlier) = comments.take() {
                statement.comments.start_with(earlier);
            }
            match statement.action {
                Action::Let(variable, Some(value)) if self.goes(variable, &value, &read_inside) => {
                    self.values.insert(variable, value);
                    comments = Some(statement.comments);
                }
                _ => block.push(statement),
            }
        }
    }

    fn goes(&self, variable: usize, value: &Expr, read_inside: &HashSet<usize>) -> bool {
        let (mut terms, mut changes) = (0, self.assigned.contains(&variable));
        value.each(&mut |part| {
            terms += 1;
            changes |= part.root().is_some_and(|read| self.assigned.contains(&read));
        });
        let is_once = self.reads.get(&variable) == Some(&1) && !read_inside.contains(&variable);
        self.module.variables[variable].origin == Origin::Temporary
            && !changes
            && (value.is_simple() || (is_once && terms <= MOST_TERMS))
    }
}
