//! Slopes through a scatter. A sum adds them up in its own loop. A top needs only that of the point
//! that won, so its body is run once more, after the loop.

use std::collections::HashMap;
use std::mem::take;

use super::calls::varies;
use super::{Pass, Rows};
use crate::form::Operator::{Add, Greater};
use crate::form::{Action, Block, Expr, Kind, NO_TOP, Scatter, Statement, Ty, rewrite};
use crate::program::{Gather, PointField};

impl Pass<'_> {
    pub(super) fn scatter(&mut self, mut scatter: Scatter) {
        let (result, is_wanted) = (scatter.result, self.wants(scatter.result));
        // A top needs the rows of its position in tiles too.
        let mut position = self.of(&mut scatter.inputs[0].arguments[0]);
        self.name(&mut scatter.inputs[0].arguments[0], &mut position);
        let (in_cells, offset) = (self.in_cells(&mut scatter.inputs[0]), PointField::Offset);
        let mut visited = vec![None; PointField::PARTS];
        for (offset, row) in visited[offset.among_parts()].iter_mut().zip(&in_cells) {
            *offset = self.negated(row);
        }
        self.visited = self.named_rows(visited);

        let (gather, kept) = (scatter.gather, self.kept_of_scatter(&mut scatter, &in_cells));

        if is_wanted && gather == Gather::Top {
            self.top(scatter, &position);
        } else {
            self.body(&mut scatter);
            if is_wanted {
                self.sum(&mut scatter);
            }
            self.before.push(Action::Scatter(scatter).into());
        }
        self.visited.clear();
        if let Some(kept) = kept {
            self.fade_scatter(result, gather, kept);
        }
    }

    fn body(&mut self, scatter: &mut Scatter) {
        let stem = self.stem.clone();
        scatter.body = self.block(take(&mut scatter.body));
        self.stem = stem;
    }

    fn sum(&mut self, scatter: &mut Scatter) {
        let mut last = scatter.body.pop().expect("the body ends with its value");
        let outside = std::mem::replace(&mut self.before, take(&mut scatter.body));
        let terms = self.of(&mut last.parts_mut().0[0]);
        scatter.body = std::mem::replace(&mut self.before, outside);

        let total = |term: Option<Expr>| {
            let (term, variable) = (term?, self.declare("slope", self.zero()));
            let total = self.library.module.local(variable);
            self.held.insert(variable);
            scatter.totals.push(variable);
            let next = Expr::operator(Add, [total.clone(), term]);
            scatter.body.push(Statement::assign(total.clone(), next));
            Some(total)
        };
        let totals = terms.into_iter().map(total).collect();
        self.rows.insert(scatter.result, totals);
        scatter.body.push(last);
    }

    fn top(&mut self, mut scatter: Scatter, position: &Rows) {
        let result = scatter.result;
        let top = self.library.module.local(result);
        // The points compete unfiltered, which is quicker.
        if self.filter.is_none() {
            self.body(&mut scatter);
        }
        let body = at_point(scatter.body.clone(), &top);
        self.before.push(Action::Scatter(scatter).into());

        let mut found = self.visited.clone();
        self.rows.insert(result, found.clone());
        found[0] = self.of_copy(body, HashMap::new()).1.remove(0);
        // With no point in reach, `point` is the position and the rest are constants.
        let mut none: Rows = vec![None; PointField::PARTS];
        let dimensions = self.library.dimensions;
        none[PointField::Point.among_parts()][..dimensions]
            .clone_from_slice(&position[..dimensions]);
        if varies(&found) || varies(&none) {
            let value = Expr::new(Kind::Point(PointField::Value), Ty::FLOAT, [top]);
            let is_found = Expr::operator(Greater, [value, NO_TOP.into()]);
            let rows = found.into_iter().zip(none).map(|rows| self.chosen(&is_found, rows.into()));
            let rows = rows.collect();
            self.keep(result, rows);
        }
    }
}

fn at_point(mut body: Block, point: &Expr) -> Block {
    rewrite(&mut body, &mut |expr| {
        if expr.kind == Kind::Visited {
            point.clone_into(expr);
        }
    });
    body
}
