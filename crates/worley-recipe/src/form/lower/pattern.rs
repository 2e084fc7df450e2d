//! Calls to patterns: their options, their density, and the Jacobian that `border` needs.

use std::mem::{replace, take};
use std::ptr;

use worley::{OptionKind, Settings};

use super::{Lowering, input};
use crate::form::{Action, Expr, Function, Kind, Operator, Origin, Pattern, Role, Ty, slope};
use crate::program::{self, ExprKind, Field, Input, Program, Rate};

/// What must be known of a call to a pattern before it is lowered.
#[derive(Clone, Copy, Default)]
pub(super) struct Needs {
    jacobian: bool,
    density: Option<usize>,
}

impl Lowering {
    /// Notes what an expression that is about to be lowered needs of a pattern.
    pub(super) fn foresee(&mut self, program: &Program, expr: &program::Expr) {
        let pattern = match &expr.kind {
            ExprKind::Field(cells, Field::Border { .. }) => {
                return self.needs_of(program.pattern(cells)).jacobian = true;
            }
            ExprKind::Cells(pattern) => pattern,
            ExprKind::Scatter(scatter) => &scatter.pattern,
            _ => return,
        };
        if let Some(density) = &pattern.density {
            self.needs_of(pattern).density = Some(self.density(program, density, pattern.own_p));
        }
    }

    fn needs_of(&mut self, pattern: &program::Pattern) -> &mut Needs {
        self.needs.entry(ptr::from_ref(pattern)).or_default()
    }

    /// A function that computes all that a density depends on anew, at a position of its own.
    fn density(&mut self, program: &Program, value: &program::Expr, own_p: Option<usize>) -> usize {
        let outside = (take(&mut self.statements), take(&mut self.definitions));
        let (per_point, needs) = (take(&mut self.per_point), take(&mut self.needs));
        let mut loop_rate = self.loop_rate;
        self.definitions.resize(program.definitions.len(), None);
        if let Some(index) = own_p {
            let position = self.declare("at", input(Input::Position), Origin::Named);
            self.definitions[index] = Some(position);
            // A look in a scatter's body changes with the point, but not in here.
            loop_rate.take_if(|_| program.definitions[index].value.rate == Rate::PerPoint);
        }
        let loop_rate = replace(&mut self.loop_rate, loop_rate);
        self.define_for(program, [value], []);
        "density".clone_into(&mut self.stem);
        let value = self.value(value);
        let mut body = replace(&mut self.statements, outside.0);
        (self.definitions, self.loop_rate) = (outside.1, loop_rate);
        (self.per_point, self.needs) = (per_point, needs);

        body.push(Action::Return(value).into());
        slope::resolve(&mut self.library, &mut body);
        self.library.module.function(Function {
            name: format!("density_{}", self.library.module.patterns.len()),
            source: "",
            about: vec!["How many points a lattice cell holds, at a position in tiles.".into()],
            role: Role::Authored,
            parameters: Vec::new(),
            result: Ty::FLOAT,
            body,
        })
    }

    /// A new [`Pattern`], and its arguments.
    pub(super) fn pattern(&mut self, pattern: &program::Pattern) -> (usize, Vec<Expr>) {
        let Needs { jacobian, density } = *self.needs_of(pattern);
        let position = self.value(&pattern.position);
        let position = if jacobian { self.shared("at", position) } else { position };
        let count = [self.value(&pattern.count), input(Input::Aspect)];
        let count = self.library.call("worley_count", [Expr::operator(Operator::Multiply, count)]);
        let mut arguments = vec![position.clone(), count.clone(), self.value(&pattern.seed)];
        for (name, value) in &pattern.adjustable {
            let option = Settings::OPTIONS.iter().find(|option| option.name == *name);
            arguments.push(match option.map(|option| option.kind) {
                Some(OptionKind::Number { min, max }) if *name != "phase" => {
                    self.clamped(value, min, max)
                }
                _ => self.value(value),
            });
        }
        if jacobian {
            let count = self.temporary("count", count);
            for axis in 0..self.library.dimensions {
                let slope = self.slope(position.clone().swizzle([axis]), pattern.own_p);
                let row = self.as_seen(slope).convert(count.ty);
                arguments
                    .push(Expr::operator(Operator::Multiply, [count.clone().swizzle([axis]), row]));
            }
        }
        let adjustable = pattern.adjustable.iter().map(|option| option.0).collect();
        let (patterns, settings) = (&mut self.library.module.patterns, pattern.settings);
        patterns.push(Pattern { settings, adjustable, has_jacobian: jacobian, density });
        (patterns.len() - 1, arguments)
    }

    pub(super) fn cells(&mut self, pattern: &program::Pattern) -> Expr {
        let (pattern, arguments) = self.pattern(pattern);
        Expr::new(Kind::Cells(pattern), Ty::Cells(pattern), arguments)
    }
}
