//! Spells out what only a recipe has, in terms of the search: patterns, scatters, images and inputs.

use std::collections::BTreeMap;
use std::mem::take;

use super::params::color;
use crate::form::Operator::{Add, GreaterOrEqual, Not};
use crate::form::{
    Action, Block, Expr, Kind, Library, Module, Origin, Scatter, Statement, Ty, each_expr, splice,
};
use crate::program::{Field, Gather, Input, PointField};
use crate::shader::options::{Call, set_defaults};
use crate::shader::{Language, search};

/// The patterns that a function uses, by their places in the module, and what it reads from each.
pub(super) fn calls(module: &Module, function: usize) -> BTreeMap<usize, Call> {
    let mut calls = BTreeMap::new();
    each_expr(&module.functions[function].body, &mut |expr| match expr.kind {
        Kind::Cells(index) | Kind::Noise(index) => {
            let (pattern, is_cells) = (&module.patterns[index], expr.kind == Kind::Cells(index));
            let (mut settings, adjustable) = (pattern.settings, pattern.adjustable.clone());
            // The engine knows a Minkowski exponent of 1 or 2 for the metric that it is.
            settings.metric = settings.build().map_or(settings.metric, |it| it.settings().metric);
            calls.insert(index, Call { settings, adjustable, is_cells, values: Vec::new() });
        }
        Kind::Field(Field::Distance(value)) if let Ty::Cells(index) = expr.arguments[0].ty => {
            calls.entry(index).and_modify(|call: &mut Call| call.values.push(value));
        }
        _ => {}
    });
    calls
}

pub(super) struct Expansion<'a> {
    library: &'a mut Library,
    calls: BTreeMap<usize, Call>,
    /// What `worley_options` sets its members to.
    defaults: Vec<(&'static str, Expr)>,
    param_names: &'a [String],
    /// For each parameter that is an image in use, its global and whether it holds colours.
    images: Vec<Option<(usize, bool)>>,
    language: Language,
    /// `p`, `phase` and `params`.
    inputs: [usize; 3],
    /// The variable for the point that a scatter is visiting.
    visited: usize,
    /// The name of the definition at hand, which its temporaries are named after.
    stem: String,
    /// What must come before the statement at hand.
    before: Block,
}

impl<'a> Expansion<'a> {
    pub fn new(
        library: &'a mut Library,
        calls: BTreeMap<usize, Call>,
        param_names: &'a [String],
        images: Vec<Option<(usize, bool)>>,
        language: Language,
    ) -> Self {
        let defaults = shared_options(&calls);
        set_defaults(library, "worley_options", defaults.clone());
        let (inputs, visited, stem, before) = Default::default();
        Self {
            library,
            calls,
            defaults,
            param_names,
            images,
            language,
            inputs,
            visited,
            stem,
            before,
        }
    }

    /// Gives the look its parameters, and a body that a printer can take.
    pub fn look(mut self, look: usize, params: Ty) {
        let module = &mut self.library.module;
        let inputs = [("p", Ty::floats(3)), ("phase", Ty::FLOAT), ("params", params)];
        self.inputs = inputs.map(|(name, ty)| module.variable(name, ty, Origin::Author));
        let (mut parameters, mut body) = (self.inputs, Block::new());
        if self.library.dimensions == 2 {
            parameters[0] = module.variable("uv", Ty::floats(2), Origin::Author);
            let p = module.local(parameters[0]).convert(Ty::floats(3));
            body.push(Action::Let(self.inputs[0], Some(p)).into());
        }
        let (phase, authored) =
            (module.local(parameters[1]), take(&mut module.functions[look].body));
        body.push(Statement::assign(phase.clone(), self.library.call("fract", [phase])));
        body.append(&mut self.block(authored));
        let function = &mut self.library.module.functions[look];
        (function.parameters, function.body) = (parameters.into(), body);
    }

    fn block(&mut self, authored: Block) -> Block {
        let mut block = Block::new();
        for mut statement in authored {
            let comments = take(&mut statement.comments);
            let statements = match statement.action {
                Action::Scatter(scatter) => self.scatter(scatter),
                _ => self.statement(statement),
            };
            splice(&mut block, statements, comments);
        }
        block
    }

    fn statement(&mut self, mut statement: Statement) -> Block {
        if let Some(variable) = statement.declared().or(statement.assigned()) {
            self.enter(variable);
        }
        statement.parts_mut().0.iter_mut().for_each(|expr| self.expand(expr));
        self.before.push(statement);
        take(&mut self.before)
    }

    /// Starts on the definition of a variable.
    fn enter(&mut self, variable: usize) {
        let ty = self.concrete(self.library.module.variables[variable].ty);
        let variable = &mut self.library.module.variables[variable];
        variable.ty = ty;
        self.stem.clone_from(&variable.name);
    }

    fn concrete(&mut self, ty: Ty) -> Ty {
        match ty {
            Ty::Cells(_) => self.library.ty("WorleyCells"),
            Ty::Point => self.library.ty("WorleySpot"),
            _ => ty,
        }
    }

    fn temporary(&mut self, role: &str, value: Expr) -> Expr {
        let module = &mut self.library.module;
        let variable = module.variable(&format!("{}_{role}", self.stem), value.ty, Origin::Named);
        self.before.push(Action::Let(variable, Some(value)).into());
        module.local(variable)
    }

    fn expand(&mut self, expr: &mut Expr) {
        expr.rewrite(&mut |expr| match self.spelled_out(expr) {
            Some(spelled_out) => *expr = spelled_out,
            None => expr.ty = self.concrete(expr.ty),
        });
    }

    /// Its arguments are spelled out already.
    fn spelled_out(&mut self, expr: &Expr) -> Option<Expr> {
        let (given, module) = (&expr.arguments, &self.library.module);
        let param = |name: &str| module.member(&module.local(self.inputs[2]), name);
        Some(match expr.kind {
            Kind::Color(value) => color(self.library, value),
            Kind::Input(Input::Position) => module.local(self.inputs[0]),
            Kind::Input(Input::Phase) => module.local(self.inputs[1]),
            Kind::Input(Input::Seed) => param("seed"),
            Kind::Input(Input::Aspect) => param("aspect"),
            Kind::Param(index) => param(&self.param_names[index]),
            Kind::Cells(pattern) | Kind::Noise(pattern) => {
                let function = match expr.ty {
                    Ty::Cells(_) => "worley_cells",
                    Ty::FLOAT => "worley_noise",
                    _ => "worley_push",
                };
                let options = self.options(pattern, given, false);
                self.library.call(function, [given[0].clone(), options])
            }
            Kind::Field(Field::Distance(value)) => {
                module.member(&given[0], &search::member_of(value))
            }
            Kind::Field(Field::Id) | Kind::Point(PointField::Id) => module.member(&given[0], "id"),
            Kind::Field(Field::Offset) | Kind::Point(PointField::Offset) => {
                module.member(&given[0], "offset")
            }
            Kind::Field(Field::Point) | Kind::Point(PointField::Point) => {
                module.member(&given[0], "position")
            }
            Kind::Field(Field::Cell) => module.member(&given[0], "cell"),
            Kind::Field(Field::Slot) => module.member(&given[0], "slot"),
            Kind::Point(PointField::Value) => module.member(&given[0], "value"),
            Kind::Visited => module.local(self.visited),
            Kind::Sample { param, clamp } => {
                let (global, is_color) = self.images[param].expect("it is in use");
                let may_be_srgb =
                    is_color && matches!(self.language, Language::Godot | Language::Shadertoy);
                let image = Expr::new(Kind::Global(global), Ty::Image, []);
                let arguments = [image, may_be_srgb.into(), clamp.into(), given[0].clone()];
                self.library.call("worley_sample", arguments)
            }
            _ => return None,
        })
    }

    /// The `WorleyOptions` for a pattern with these arguments.
    fn options(&mut self, pattern: usize, given: &[Expr], needs_name: bool) -> Expr {
        let [_, count, seed, adjusted @ ..] = given else { unreachable!("see `form::Pattern`") };
        // `worley_options` calls `worley_count` itself, which keeps the author's line short.
        let options =
            self.library.call("worley_options", [count.arguments[0].clone(), seed.clone()]);
        let call = &self.calls[&pattern];
        let mut changes = Vec::new();
        for ((name, value), (_, default)) in call.members().into_iter().zip(&self.defaults) {
            match call.adjustable.iter().position(|&option| option == name) {
                Some(at) => changes.push((name, adjusted[at].clone())),
                None if value != *default && call.heeds(name) => changes.push((name, value)),
                None => {}
            }
        }
        if changes.is_empty() && !needs_name {
            return options;
        }
        let options = self.temporary("options", options);
        for (name, value) in changes {
            self.before.push(Statement::assign(self.library.module.member(&options, name), value));
        }
        options
    }

    fn scatter(&mut self, scatter: Scatter) -> Block {
        let Scatter { gather, result, inputs: [mut cells, mut reach], body, .. } = scatter;
        let Kind::Cells(pattern) = cells.kind else { unreachable!("see `form::Scatter`") };
        self.enter(result);
        cells.arguments.iter_mut().chain([&mut reach]).for_each(|expr| self.expand(expr));
        let options = self.options(pattern, &cells.arguments, true);
        let mut position = cells.arguments.swap_remove(0);
        if gather == Gather::Top && !position.is_simple() {
            position = self.temporary("at", position);
        }
        let walk = self.library.call("worley_scatter", [position.clone(), reach, options.clone()]);
        let (walk, total) = (self.temporary("walk", walk), self.library.module.local(result));
        let start = match gather {
            Gather::Sum => Expr::zero(total.ty),
            Gather::Top => self.library.call("worley_no_spot", [position]),
        };
        let mut outside = take(&mut self.before);
        outside.push(Action::Let(result, Some(start)).into());

        let advance = self.library.call("worley_advance", [walk.clone(), options]);
        let is_over = Expr::operator(Not, [self.library.module.member(&walk, "found")]);
        self.before.push(Statement::assign(walk.clone(), advance));
        self.before.push(only_if(is_over, Action::Break.into()));
        let spot = self.temporary("spot", self.library.module.member(&walk, "spot"));
        self.visited = spot.root().expect("it is a variable");
        let mut inside = [take(&mut self.before), self.block(body)].concat();
        let Some(Action::Return(value)) = inside.pop().map(|last| last.action) else {
            unreachable!("the body ends with its value")
        };
        inside.extend(self.gather(gather, total, spot, value));
        outside.push(Action::While(true.into(), inside).into());
        outside
    }

    /// Takes a point's value into the total.
    fn gather(&self, gather: Gather, total: Expr, spot: Expr, value: Expr) -> Block {
        if gather == Gather::Sum {
            return vec![Statement::assign(total.clone(), Expr::operator(Add, [total, value]))];
        }
        let [own, best] = [&spot, &total].map(|it| self.library.module.member(it, "value"));
        let wins = Expr::operator(GreaterOrEqual, [own.clone(), best]);
        vec![Statement::assign(own, value), only_if(wins, Statement::assign(total, spot))]
    }
}

fn only_if(condition: Expr, statement: Statement) -> Statement {
    Action::If(condition, [vec![statement], Block::new()]).into()
}

/// For each option, the value that all the calls agree on, or else the engine's default. No call
/// then sets an option that they agree on, so it becomes a constant.
fn shared_options(calls: &BTreeMap<usize, Call>) -> Vec<(&'static str, Expr)> {
    let members: Vec<_> = calls.values().map(|call| (call, call.members())).collect();
    let mut shared = Call::default().members();
    for (at, (name, value)) in shared.iter_mut().enumerate() {
        let heeding = members.iter().filter(|(call, _)| call.heeds(name));
        let mut values = heeding.map(|(_, members)| &members[at].1);
        if let Some(first) = values.next().filter(|&first| values.all(|other| other == first)) {
            first.clone_into(value);
        }
    }
    shared
}
