//! A checked recipe to statements of the form.

mod pattern;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::f32::consts::{PI, TAU};
use std::mem::{replace, take};

use super::{
    Action, Block, Expr, Kind, Library, Operator, Origin, Scatter, Statement, Ty, slope, splice,
};
use crate::limits::MAX_REACH;
use crate::op::{Meaning, OPS, Op};
use crate::program::{
    self, Comments, DEFAULT_RELIEF, Definition, ExprKind, Input, Program, Ramp, Rate,
};
use crate::{Output, Type};

pub(crate) struct Lowering {
    pub library: Library,
    /// What has been lowered so far, in order.
    statements: Block,
    /// The variable of each definition so far, unless it was passed over.
    definitions: Vec<Option<usize>>,
    /// The definitions that wait for their scatter's loop, by their places.
    per_point: HashMap<usize, Block>,
    /// The rate of those definitions, if there are any.
    loop_rate: Option<Rate>,
    /// The function for each pattern that has a density.
    densities: HashMap<*const program::Pattern, usize>,
    /// For each search with a Jacobian, the same without it, which gives `edge` and `round`.
    twins: HashMap<usize, Expr>,
    /// Whether the statements are to be filtered.
    filters: bool,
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
            loop_rate: Some(Rate::PerPoint),
            densities: HashMap::new(),
            twins: HashMap::new(),
            filters: false,
            stem: String::new(),
        }
    }

    /// One that is to end with [`finish_filtered`](Self::finish_filtered).
    pub fn filtered(dimensions: usize) -> Self {
        Self { filters: true, ..Self::new(dimensions) }
    }

    /// Takes the definitions that the roots need, and those in `wanted`, unless it has them.
    pub fn define_for<'a>(
        &mut self,
        program: &'a Program,
        roots: impl IntoIterator<Item = &'a program::Expr>,
        wanted: impl IntoIterator<Item = usize>,
    ) {
        self.definitions.resize(program.definitions.len(), None);
        let (mut needed, mut parts) = (BTreeSet::from_iter(wanted), Vec::new());
        program.visit_until(roots, |index| self.definitions[index].is_some(), |it| parts.push(it));
        // An output is among the roots, and may be read by another too.
        let mut seen = HashSet::new();
        for part in parts.into_iter().filter(|&part| seen.insert(std::ptr::from_ref(part))) {
            part.kind.pattern().inspect(|pattern| self.foresee(program, pattern));
            if let ExprKind::Name(index) = part.kind {
                needed.insert(index);
            }
        }
        for index in needed {
            let Definition { name, value, comments } = &program.definitions[index];
            if self.definitions[index].is_none() {
                self.define(index, name, comments, value);
            }
        }
    }

    /// Takes these outputs, and gives their variables. `with_normal` adds a unit vector for the output
    /// `height` at the recipe's relief: in 2D it is in tangent space, with y up the picture, and in 3D
    /// it is [`Input::Surface`], bumped.
    pub fn outputs<'a>(
        &mut self,
        program: &Program,
        outputs: impl IntoIterator<Item = &'a Output>,
        with_normal: bool,
    ) -> Vec<Expr> {
        let outputs: Vec<usize> = outputs.into_iter().map(|output| output.definition).collect();
        let height = program.outputs.iter().find(|output| with_normal && output.name == "height");
        let height = height.map(|output| output.definition);
        let wanted = || outputs.iter().copied().chain(height);
        let roots = wanted().map(|index| &program.definitions[index].value);
        let relief = program.relief.iter().filter(|_| with_normal);
        self.define_for(program, roots.chain(relief), wanted());
        let normal = with_normal.then(|| self.normal(program, height));
        outputs.iter().map(|&index| self.defined(index)).chain(normal).collect()
    }

    fn normal(&mut self, program: &Program, height: Option<usize>) -> Expr {
        "normal".clone_into(&mut self.stem);
        let relief = program.relief.as_ref().map(|relief| self.clamped(relief, 0.0, 1.0));
        let height = height.map_or(0f32.into(), |index| self.defined(index));
        let slope = self.slope(height, None);
        let rise = [relief.unwrap_or(DEFAULT_RELIEF.into()), self.as_seen(slope)];
        let rise = Expr::operator(Operator::Multiply, rise);
        let surface = self.surface();
        let normal = self.library.call("worley_bumped", [rise, surface]);
        let variable = self.declare("normal", normal, Origin::Named);
        self.library.module.local(variable)
    }

    /// The statements so far, with their slopes worked out.
    pub fn finish(&mut self) -> Block {
        let mut statements = take(&mut self.statements);
        slope::resolve(&mut self.library, &mut statements);
        statements
    }

    /// Like [`finish`](Self::finish), with each value averaged over [`Input::Footprint`].
    pub fn finish_filtered(&mut self, measure: slope::Measure) -> Block {
        let mut statements = take(&mut self.statements);
        slope::filter(&mut self.library, &mut statements, measure);
        statements
    }

    /// The variable of a definition that has been taken.
    fn defined(&self, index: usize) -> Expr {
        self.library.module.local(self.definitions[index].expect("it is needed"))
    }

    /// Takes the definition that has this place among the program's.
    pub fn define(&mut self, index: usize, name: &str, comments: &Comments, value: &program::Expr) {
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
        let block = match Some(value.rate) == self.loop_rate {
            true => self.per_point.entry(index).or_default(),
            false => &mut self.statements,
        };
        splice(block, own, comments.clone());
        self.definitions.resize(self.definitions.len().max(index + 1), None);
        self.definitions[index] = Some(variable);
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
            &ExprKind::Name(index) => self.defined(index),
            ExprKind::Call(op, arguments) => self.operation(*op, arguments),
            ExprKind::Vector(parts) => match self.values(parts) {
                mut parts if parts.len() == 1 => parts.remove(0).convert(expr.ty.into()),
                parts => plain(Kind::Construct, parts),
            },
            ExprKind::Swizzle(vector, components) => self.value(vector).swizzle(components.clone()),
            ExprKind::Ramp(ramp) => self.ramp(ramp, expr.ty.into()),
            ExprKind::Cells(pattern) => self.cells(pattern),
            ExprKind::Field(cells, field) => {
                let cells = self.value(cells);
                self.field(cells, *field, expr.ty.into())
            }
            ExprKind::Noise(pattern) => {
                let (pattern, arguments) = self.pattern(pattern);
                plain(Kind::Noise(pattern), arguments)
            }
            ExprKind::Warp(pattern, amount) => {
                let (pattern, mut arguments) = self.pattern(pattern);
                arguments[0] = self.shared("from", arguments[0].clone());
                let amount =
                    Expr::operator(Operator::Divide, [self.value(amount), input(Input::Aspect)]);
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
            ExprKind::Slope(number, own_p) => {
                let number = self.value(number);
                self.slope(number, *own_p)
            }
        }
    }

    fn slope(&self, number: Expr, own_p: Option<usize>) -> Expr {
        let by = match own_p.map(|index| self.definitions[index]) {
            None => input(Input::Position),
            Some(Some(variable)) => self.library.module.local(variable),
            // Nothing has read it, so the number doesn't depend on it.
            Some(None) => return Expr::zero(Ty::floats(3)),
        };
        Expr::new(Kind::Slope, Ty::floats(3), [number, by])
    }

    fn surface(&self) -> Expr {
        if self.library.dimensions == 2 { Expr::zero(Ty::floats(3)) } else { input(Input::Surface) }
    }

    fn as_seen(&mut self, slope: Expr) -> Expr {
        self.library.call("worley_as_seen", [slope, input(Input::Aspect), self.surface()])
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
        if is_staged && self.filters {
            return self.ramp_as_sum(ramp, at, result);
        }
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

    /// A pixel may see several stages at once. Their means can be added up, but not mixed in turn.
    fn ramp_as_sum(&mut self, ramp: &Ramp, at: Expr, first: Expr) -> Expr {
        let (at, mut last) = (self.shared("along", at), self.shared("stop", first));
        let mut sum = last.clone();
        for stage in &ramp.stages {
            let value = self.value(&stage.value).convert(sum.ty);
            let (value, from) = (self.shared("stop", value), stage.from.into());
            let weight = match stage.from == stage.to {
                true => self.library.call("step", [from, at.clone()]),
                false => self.library.call("worley_along", [at.clone(), from, stage.to.into()]),
            };
            let rise =
                Expr::operator(Operator::Subtract, [value.clone(), replace(&mut last, value)]);
            let rise = Expr::operator(Operator::Multiply, [weight, rise]);
            sum = self.temporary("ramp", Expr::operator(Operator::Add, [sum, rise]));
        }
        sum
    }

    fn clamped(&mut self, value: &program::Expr, min: f32, max: f32) -> Expr {
        let value = self.value(value);
        self.library.call("worley_clamp", [value, min.into(), max.into()])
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
        let (gather, totals) = (scatter.gather, Vec::new());
        self.statements
            .push(Action::Scatter(Scatter { gather, result, inputs, body, totals }).into());
        result
    }
}

/// One of the inputs that are vec3s.
fn input(input: Input) -> Expr {
    Expr::new(Kind::Input(input), Ty::floats(3), [])
}
