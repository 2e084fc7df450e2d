//! A checked recipe to statements of the form.

use std::collections::HashMap;
use std::f32::consts::{PI, TAU};
use std::mem::{replace, take};

use worley::{OptionKind, Settings};

use super::{
    Action, Block, Expr, Kind, Library, Operator, Origin, Pattern, Scatter, Statement, Ty, splice,
};
use crate::Type;
use crate::limits::MAX_REACH;
use crate::op::{Meaning, OPS, Op};
use crate::program::{self, Comments, ExprKind, Input, Program, Ramp, Rate};

pub(crate) struct Lowering {
    pub library: Library,
    /// What has been lowered so far, in order.
    pub statements: Block,
    /// The variable of each definition so far, unless it was passed over.
    pub definitions: Vec<Option<usize>>,
    /// The definitions that wait for their scatter's loop, by their places.
    per_point: HashMap<usize, Block>,
    /// The name of the definition at hand, which its temporaries are named after.
    stem: String,
}

impl From<Type> for Ty {
    fn from(ty: Type) -> Self {
        match ty {
            Type::Bool => Self::BOOL,
            Type::Id => Self::UINT,
            Type::Top => Self::Point,
            _ => Self::floats(ty.width().expect("cells take their type from their call")),
        }
    }
}

impl Lowering {
    pub fn new(dimensions: usize) -> Self {
        Self {
            library: Library::new(dimensions),
            statements: Block::new(),
            definitions: Vec::new(),
            per_point: HashMap::new(),
            stem: String::new(),
        }
    }

    /// Takes the definitions that the roots need, and those in `wanted`.
    pub fn define_for<'a>(
        &mut self,
        program: &'a Program,
        roots: impl IntoIterator<Item = &'a program::Expr>,
        wanted: impl IntoIterator<Item = usize>,
    ) {
        let mut needed = vec![false; program.definitions.len()];
        wanted.into_iter().for_each(|index| needed[index] = true);
        program.visit(roots, |expr| {
            if let ExprKind::Name(index) = expr.kind {
                needed[index] = true;
            }
        });
        for (definition, needed) in program.definitions.iter().zip(needed) {
            self.define(
                &definition.name,
                &definition.comments,
                needed.then_some(&definition.value),
            );
        }
    }

    /// Takes the next definition, or passes over it.
    pub fn define(&mut self, name: &str, comments: &Comments, value: Option<&program::Expr>) {
        let Some(value) = value else { return self.definitions.push(None) };
        name.clone_into(&mut self.stem);
        let earlier = take(&mut self.statements);
        let variable = match &value.kind {
            ExprKind::Scatter(scatter) => self.scatter(scatter, value.ty.into()),
            _ => {
                let value = self.value(value);
                self.declare(name, value, Origin::Author)
            }
        };
        let own = replace(&mut self.statements, earlier);
        let block = match value.rate {
            Rate::PerPoint => self.per_point.entry(self.definitions.len()).or_default(),
            _ => &mut self.statements,
        };
        splice(block, own, comments.clone());
        self.definitions.push(Some(variable));
    }

    fn declare(&mut self, name: &str, value: Expr, origin: Origin) -> usize {
        let variable = self.library.module.variable(name, value.ty, origin);
        self.statements.push(Action::Let(variable, Some(value)).into());
        variable
    }

    fn temporary(&mut self, role: &str, value: Expr) -> Expr {
        let variable = self.declare(&format!("{}_{role}", self.stem), value, Origin::Named);
        self.library.module.local(variable)
    }

    /// A value that can be used several times without being computed again.
    fn shared(&mut self, role: &str, value: Expr) -> Expr {
        if value.is_simple() { value } else { self.temporary(role, value) }
    }

    /// It may add to [`Self::statements`] what must come first.
    pub fn value(&mut self, expr: &program::Expr) -> Expr {
        let plain = |kind, arguments| Expr::new(kind, expr.ty.into(), arguments);
        match &expr.kind {
            &ExprKind::Number(number) => number.into(),
            &ExprKind::Color(color) => plain(Kind::Color(color), vec![]),
            ExprKind::Input(Input::Dimensions) => (self.library.dimensions as f32).into(),
            ExprKind::Input(Input::Pi) => PI.into(),
            ExprKind::Input(Input::Tau) => TAU.into(),
            &ExprKind::Input(input) => plain(Kind::Input(input), vec![]),
            &ExprKind::Param(index) => plain(Kind::Param(index), vec![]),
            &ExprKind::Name(index) => {
                self.library.module.local(self.definitions[index].expect("it is needed"))
            }
            ExprKind::Call(op, arguments) => self.operation(*op, arguments),
            ExprKind::Vector(parts) => match self.values(parts) {
                mut parts if parts.len() == 1 => parts.remove(0).convert(expr.ty.into()),
                parts => plain(Kind::Construct, parts),
            },
            ExprKind::Swizzle(vector, components) => self.value(vector).swizzle(components.clone()),
            ExprKind::Ramp(ramp) => self.ramp(ramp, expr.ty.into()),
            ExprKind::Cells(pattern) => self.cells(pattern),
            ExprKind::Field(cells, field) => plain(Kind::Field(*field), vec![self.value(cells)]),
            ExprKind::Noise(pattern) => {
                let (pattern, arguments) = self.pattern(pattern);
                plain(Kind::Noise(pattern), arguments)
            }
            ExprKind::Warp(pattern, amount) => {
                let (pattern, mut arguments) = self.pattern(pattern);
                arguments[0] = self.shared("from", arguments[0].clone());
                let amount = Expr::operator(Operator::Divide, [self.value(amount), aspect()]);
                let (position, push) =
                    (arguments[0].clone(), plain(Kind::Noise(pattern), arguments));
                self.library.call("worley_warp", [position, amount, push])
            }
            ExprKind::Scatter(_) => unreachable!("a scatter is the whole of a definition"),
            &ExprKind::Visited(field) => {
                plain(Kind::Point(field), vec![Expr::new(Kind::Visited, Ty::Point, [])])
            }
            ExprKind::Top(top, field) => plain(Kind::Point(*field), vec![self.value(top)]),
            ExprKind::Sample(sample) => {
                let kind = Kind::Sample { param: sample.param, clamp: sample.clamp };
                plain(kind, vec![self.value(&sample.position)])
            }
        }
    }

    fn values(&mut self, exprs: &[program::Expr]) -> Vec<Expr> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    fn operation(&mut self, op: Op, arguments: &[program::Expr]) -> Expr {
        let mut values = self.values(arguments);
        match op {
            Op::Reseed | Op::Random => {
                let n = values.split_off(1);
                values.push(self.library.call("worley_whole", n));
            }
            Op::PowEven | Op::PowOdd => {
                values[1] = (values[1].number().expect("the exponent is written") as i32).into();
            }
            _ => {}
        }
        match OPS[op as usize].meaning {
            Meaning::Sign(operator) => Expr::operator(operator, values),
            Meaning::Call(name) => self.library.call(name, values),
        }
    }

    fn ramp(&mut self, ramp: &Ramp, ty: Ty) -> Expr {
        let (mut at, mut result) = (self.value(&ramp.at), self.value(&ramp.first).convert(ty));
        let is_staged = ramp.stages.len() > 1;
        if is_staged {
            at = self.shared("along", at);
            result = self.temporary("ramp", result);
        }
        for stage in &ramp.stages {
            let (at, value) = (at.clone(), self.value(&stage.value).convert(ty));
            let next = if stage.from == stage.to {
                let is_past = Expr::operator(Operator::GreaterOrEqual, [at, stage.from.into()]);
                Expr::operator(Operator::Select, [is_past, value, result.clone()])
            } else {
                let weight = match (stage.from, stage.to) {
                    (0.0, 1.0) if stage.from.is_sign_positive() => {
                        self.library.call("worley_saturate", [at])
                    }
                    (from, to) => self.library.call("worley_along", [at, from.into(), to.into()]),
                };
                self.library.call("mix", [result.clone(), value, weight])
            };
            if !is_staged {
                return next;
            }
            self.statements.push(Statement::assign(result.clone(), next));
        }
        result
    }

    /// A new [`Pattern`], and its arguments.
    fn pattern(&mut self, pattern: &program::Pattern) -> (usize, Vec<Expr>) {
        let position = self.value(&pattern.position);
        let count = Expr::operator(Operator::Multiply, [self.value(&pattern.count), aspect()]);
        let count = self.library.call("worley_count", [count]);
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
        let patterns = &mut self.library.module.patterns;
        patterns.push(Pattern { settings: pattern.settings, adjustable });
        (patterns.len() - 1, arguments)
    }

    fn clamped(&mut self, value: &program::Expr, min: f32, max: f32) -> Expr {
        let value = self.value(value);
        self.library.call("worley_clamp", [value, min.into(), max.into()])
    }

    fn cells(&mut self, pattern: &program::Pattern) -> Expr {
        let (pattern, arguments) = self.pattern(pattern);
        Expr::new(Kind::Cells(pattern), Ty::Cells(pattern), arguments)
    }

    /// Gives the variable of its result.
    fn scatter(&mut self, scatter: &program::Scatter, ty: Ty) -> usize {
        let inputs = [self.cells(&scatter.pattern), self.clamped(&scatter.reach, 0.0, MAX_REACH)];
        let locals = scatter.locals.iter().filter_map(|local| self.per_point.remove(local));
        let locals = locals.flatten().collect();
        let outside = replace(&mut self.statements, locals);
        let value = self.value(&scatter.body);
        let mut body = replace(&mut self.statements, outside);
        body.push(Action::Return(value).into());
        let result = self.library.module.variable(&self.stem, ty, Origin::Author);
        let gather = scatter.gather;
        self.statements.push(Action::Scatter(Scatter { gather, result, inputs, body }).into());
        result
    }
}

fn aspect() -> Expr {
    Expr::new(Kind::Input(Input::Aspect), Ty::floats(3), [])
}
