//! Calls to patterns: their options, their density, and the Jacobian that `border` needs.

use std::mem::{replace, take};
use std::ptr;

use worley::{OptionKind, Settings, Value};

use super::{Lowering, input};
use crate::form::{Action, Expr, Function, Kind, Operator, Origin, Pattern, Role, Ty, slope};
use crate::program::{self, Field, Input, Program, Rate};

impl Lowering {
    /// Lowers the density of a pattern that is about to be lowered itself, if it has one.
    pub(super) fn foresee(&mut self, program: &Program, pattern: &program::Pattern) {
        if let Some(density) = &pattern.density {
            let function = self.density(program, density, pattern.own_p);
            self.densities.insert(ptr::from_ref(pattern), function);
        }
    }

    /// A function that computes all that a density depends on anew, at a position of its own.
    fn density(&mut self, program: &Program, value: &program::Expr, own_p: Option<usize>) -> usize {
        let outside = (take(&mut self.statements), take(&mut self.definitions));
        let per_point = take(&mut self.per_point);
        let mut loop_rate = self.loop_rate;
        self.definitions.resize(program.definitions.len(), None);
        if let Some(index) = own_p {
            let position = self.declare("at", input(Input::Position), Origin::Named);
            self.definitions[index] = Some(position);
            // A look in a scatter's body changes with the point, but not in here.
            loop_rate.take_if(|_| program.definitions[index].value.rate == Rate::PerPoint);
        }
        let loop_rate = replace(&mut self.loop_rate, loop_rate);
        let filters = take(&mut self.filters);
        self.define_for(program, [value], []);
        "density".clone_into(&mut self.stem);
        let value = self.value(value);
        let mut body = replace(&mut self.statements, outside.0);
        (self.definitions, self.per_point, self.loop_rate) = (outside.1, per_point, loop_rate);

        self.filters = filters;
        body.push(Action::Return(value).into());
        slope::resolve(&mut self.library, &mut body);
        self.library.module.function(Function {
            name: format!("density_{}", self.densities.len() + 1),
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
        let density = self.densities.get(&ptr::from_ref(pattern)).copied();
        let position = self.value(&pattern.position);
        let count = [self.value(&pattern.count), input(Input::Aspect)];
        let count = self.library.call("worley_count", [Expr::operator(Operator::Multiply, count)]);
        let mut arguments = vec![position, count, self.value(&pattern.seed)];
        for (name, value) in &pattern.adjustable {
            let option = Settings::OPTIONS.iter().find(|option| option.name == *name);
            arguments.push(match option.map(|option| option.kind) {
                Some(OptionKind::Number { min, max }) if *name != "phase" => {
                    self.clamped(value, min, max)
                }
                _ => self.value(value),
            });
        }
        let adjustable = pattern.adjustable.iter().map(|option| option.0).collect();
        let (patterns, settings) = (&mut self.library.module.patterns, pattern.settings);
        patterns.push(Pattern {
            settings,
            adjustable,
            has_jacobian: false,
            has_blur: false,
            density,
        });
        (patterns.len() - 1, arguments)
    }

    pub(super) fn cells(&mut self, call: &program::Pattern) -> Expr {
        let (plain, mut arguments) = self.pattern(call);
        if !call.is_seen {
            return search(plain, arguments);
        }
        for (at, role) in [(0, "at"), (2, "seed")] {
            arguments[at] = self.shared(role, arguments[at].clone());
        }
        let twin = self.temporary("plain", search(plain, arguments.clone()));
        let count = self.temporary("count", arguments[1].clone());
        for axis in 0..self.library.dimensions {
            let slope = self.slope(arguments[0].clone().swizzle([axis]), call.own_p);
            let factors = [count.clone().swizzle([axis]), self.as_seen(slope).convert(count.ty)];
            arguments.push(Expr::operator(Operator::Multiply, factors));
        }
        let patterns = &mut self.library.module.patterns;
        patterns.push(Pattern { has_jacobian: true, ..patterns[plain].clone() });
        self.twins.insert(patterns.len() - 1, twin);
        search(patterns.len() - 1, arguments)
    }

    pub(super) fn field(&mut self, cells: Expr, field: Field, ty: Ty) -> Expr {
        let read = |field, cells| Expr::new(Kind::Field(field), ty, [cells]);
        match (field, cells.ty) {
            (Field::Border { rounded }, _) => {
                let distance = Field::Distance(if rounded { Value::Round } else { Value::Edge });
                self.library.call("min", [1f32.into(), read(distance, cells)])
            }
            (Field::Distance(Value::Edge | Value::Round), Ty::Cells(pattern)) => {
                read(field, self.twins.get(&pattern).cloned().unwrap_or(cells))
            }
            _ => read(field, cells),
        }
    }
}

fn search(pattern: usize, arguments: Vec<Expr>) -> Expr {
    Expr::new(Kind::Cells(pattern), Ty::Cells(pattern), arguments)
}
