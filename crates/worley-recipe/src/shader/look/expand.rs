//! Spells out what only a recipe has, in terms of the search: patterns, scatters, images and inputs.

use std::collections::BTreeMap;
use std::mem::take;

use super::calls::Calls;
use super::entry::Entry;
use super::params::color;
use crate::form::Operator::{Add, GreaterOrEqual, Not};
use crate::form::{
    Action, Block, Expr, Function, Kind, Library, Origin, Scatter, Statement, Static, Ty, splice,
};
use crate::program::{Field, Gather, Input, PointField};
use crate::shader::call::Call;
use crate::shader::options::set_defaults;
use crate::shader::{Language, search};

pub(super) struct Expansion<'a> {
    library: &'a mut Library,
    calls: Calls,
    /// What `worley_options` sets its members to.
    defaults: Vec<(&'static str, Expr)>,
    param_names: &'a [String],
    /// For each parameter that is an image in use, its global and whether it holds colours.
    images: Vec<Option<(usize, bool)>>,
    language: Language,
    /// The type `WorleyParams`.
    params: Ty,
    inputs: Inputs,
    /// The variable for the point that a scatter is visiting.
    visited: usize,
    /// The name of the definition at hand, which its temporaries are named after.
    stem: String,
    /// What must come before the statement at hand.
    before: Block,
}

/// The parameters of the function at hand, by their variables.
#[derive(Default)]
struct Inputs {
    p: usize,
    phase: usize,
    params: usize,
    surface: Option<usize>,
    footprint: Option<[usize; 2]>,
}

impl<'a> Expansion<'a> {
    pub fn new(
        library: &'a mut Library,
        calls: Calls,
        params: Ty,
        param_names: &'a [String],
        images: Vec<Option<(usize, bool)>>,
        language: Language,
    ) -> Self {
        library.define("Params", Static::Type(params));
        let defaults = shared_options(&calls.patterns, library.dimensions);
        set_defaults(library, "worley_options", defaults.clone());
        let (inputs, visited, stem, before) = Default::default();
        Self {
            library,
            calls,
            defaults,
            param_names,
            images,
            language,
            params,
            inputs,
            visited,
            stem,
            before,
        }
    }

    /// Gives the entry points and the densities their parameters, and bodies that a printer can take.
    pub fn all(mut self, entries: &[(Entry, usize)]) {
        for (index, function) in self.calls.densities.clone().into_iter().enumerate() {
            self.density(index + 1, function);
        }
        entries.iter().for_each(|&(entry, function)| self.entry(entry, function));
    }

    fn parameter(&mut self, name: &str, ty: Ty) -> usize {
        self.library.module.variable(name, ty, Origin::Author)
    }

    /// Gives `p`, `phase` and `params`, which every function has.
    fn start(&mut self) -> [usize; 3] {
        let inputs = [("p", Ty::floats(3)), ("phase", Ty::FLOAT), ("params", self.params)];
        let [p, phase, params] = inputs.map(|(name, ty)| self.parameter(name, ty));
        self.inputs = Inputs { p, phase, params, ..Inputs::default() };
        [p, phase, params]
    }

    /// Puts a density in the place of the search's stand-in for it.
    fn density(&mut self, number: usize, function: usize) {
        let parameters = self.start();
        let arguments = parameters.map(|it| self.library.module.local(it));
        let call = self.library.call("worley_density", [&arguments[..], &[number.into()]].concat());
        let Kind::Call(stand_in) = call.kind else { unreachable!("it is a call") };
        let authored = self.library.module.functions[function].clone();
        let body = self.block(authored.body);
        self.library.module.functions[stand_in] =
            Function { parameters: parameters.into(), body, ..authored };
    }

    fn entry(&mut self, entry: Entry, function: usize) {
        let ([p, phase, params], dimensions) = (self.start(), self.library.dimensions);
        let (mut parameters, mut body) = (vec![p], Block::new());
        if dimensions == 2 {
            parameters[0] = self.parameter("uv", Ty::floats(2));
            let position = self.library.module.local(parameters[0]).convert(Ty::floats(3));
            body.push(Action::Let(p, Some(position)).into());
        }
        if entry == Entry::Surface {
            self.inputs.surface =
                (dimensions == 3).then(|| self.parameter("normal", Ty::floats(3)));
            let footprint = ["dx", "dy"].map(|name| self.parameter(name, Ty::floats(dimensions)));
            self.inputs.footprint = Some(footprint);
            parameters.extend(self.inputs.surface.into_iter().chain(footprint));
        }
        parameters.extend([phase, params]);
        let module = &mut self.library.module;
        let (phase, authored) = (module.local(phase), take(&mut module.functions[function].body));
        body.push(Statement::assign(phase.clone(), self.library.call("fract", [phase])));
        body.append(&mut self.block(authored));
        let function = &mut self.library.module.functions[function];
        (function.parameters, function.body) = (parameters, body);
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
            Ty::Waves(_) => self.library.ty("WorleyWaves"),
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
        let param = |name: &str| module.member(&module.local(self.inputs.params), name);
        let or_zero = |variable: Option<usize>| {
            variable.map_or(Expr::zero(expr.ty), |it| module.local(it).convert(expr.ty))
        };
        Some(match expr.kind {
            Kind::Color(value) => color(self.library, value),
            Kind::Input(Input::Position) => module.local(self.inputs.p),
            Kind::Input(Input::Phase) => module.local(self.inputs.phase),
            Kind::Input(Input::Seed) => param("seed"),
            Kind::Input(Input::Aspect) => param("aspect"),
            Kind::Input(Input::Surface) => or_zero(self.inputs.surface),
            Kind::Input(Input::Footprint(axis)) => {
                or_zero(self.inputs.footprint.map(|it| it[axis]))
            }
            Kind::Param(index) => param(&self.param_names[index]),
            Kind::Cells(pattern) => {
                let (options, density) =
                    (self.options(pattern, given, false), self.calls.patterns[&pattern].density);
                self.library.call("worley_cells", [given[0].clone(), options, density.into()])
            }
            Kind::Noise(pattern) | Kind::Waves(pattern) => {
                let function = match expr.ty {
                    Ty::Waves(_) => "worley_waves",
                    Ty::FLOAT => "worley_noise",
                    _ => "worley_push",
                };
                let options = self.options(pattern, given, false);
                self.library.call(function, [given[0].clone(), options])
            }
            Kind::WaveValue => module.member(&given[0], "value").convert(expr.ty),
            Kind::WaveSlope(channel) => module.member(&given[0], &format!("slope{channel}")),
            Kind::Field(field) => module.member(&given[0], &member_of(field)),
            Kind::Point(field) => module.member(&given[0], part_of_point(field)),
            Kind::Visited => module.local(self.visited),
            Kind::Sample { param, clamp } => self.sample(param, clamp, None, &given[0]),
            Kind::SampleSlope { param, clamp, axis } => {
                self.sample(param, clamp, Some(axis), &given[0])
            }
            _ => return None,
        })
    }

    /// An image's reading, or that reading's slope along an axis.
    fn sample(&mut self, param: usize, clamp: bool, slope: Option<usize>, at: &Expr) -> Expr {
        let (global, is_color) = self.images[param].expect("it is in use");
        let may_be_srgb =
            is_color && matches!(self.language, Language::Godot | Language::Shadertoy);
        let image = Expr::new(Kind::Global(global), Ty::Image, []);
        let switches = [may_be_srgb, clamp, slope == Some(0), slope == Some(1)].map(Expr::from);
        self.library
            .call("worley_sample", [&[image], &switches[..], std::slice::from_ref(at)].concat())
    }

    /// The `WorleyOptions` for a pattern with these arguments.
    fn options(&mut self, pattern: usize, given: &[Expr], needs_name: bool) -> Expr {
        let [_, count, seed, rest @ ..] = given else { unreachable!("see `form::Pattern`") };
        // `worley_options` calls `worley_count` itself, which keeps the author's line short.
        let options =
            self.library.call("worley_options", [count.arguments[0].clone(), seed.clone()]);
        let (call, module) = (&self.calls.patterns[&pattern], &self.library.module);
        let (adjusted, more) = rest.split_at(call.adjustable.len());
        let mut changes: Vec<(String, Expr)> = Vec::new();
        for ((name, value), (_, default)) in
            call.members(self.library.dimensions).into_iter().zip(&self.defaults)
        {
            match call.adjustable.iter().position(|&option| option == name) {
                Some(at) => changes.push((name.into(), adjusted[at].clone())),
                None if value != *default && call.heeds(name) => changes.push((name.into(), value)),
                None => {}
            }
        }
        for (row, value) in more.iter().enumerate() {
            let name = if call.is_blurred { "blur".into() } else { format!("lens.row{row}") };
            changes.push((name, value.clone()));
        }
        if call.density > 0 {
            let inputs = [("moment", self.inputs.phase), ("params", self.inputs.params)];
            changes.extend(inputs.map(|(name, variable)| (name.into(), module.local(variable))));
        }
        if changes.is_empty() && !needs_name {
            return options;
        }
        let options = self.temporary("options", options);
        for (path, value) in changes {
            let member = |whole: Expr, name| self.library.module.member(&whole, name);
            self.before
                .push(Statement::assign(path.split('.').fold(options.clone(), member), value));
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

/// The member of `WorleyCells` that holds a field.
fn member_of(field: Field) -> String {
    let of_point = |point: &str, part| match part {
        PointField::Id => point.to_owned(),
        _ => format!("{point}_{}", part_of_point(part)),
    };
    String::from(match field {
        Field::Distance(value) => return search::member_of(value),
        Field::Slope(value) => return search::slope_member_of(value).expect("it has a slope"),
        Field::Second(part) => return of_point("second", part),
        Field::Neighbor(part) => return of_point("neighbor", part),
        Field::Id => "id",
        Field::Offset => "offset",
        Field::Point => "position",
        Field::Cell => "cell",
        Field::Slot => "slot",
        Field::Crack => "crack",
        Field::Size => "size",
        Field::Border { .. } => unreachable!("the form reads a distance for it"),
    })
}

fn part_of_point(part: PointField) -> &'static str {
    match part {
        PointField::Value => "value",
        PointField::Id => "id",
        PointField::Offset => "offset",
        PointField::Point => "position",
    }
}

fn only_if(condition: Expr, statement: Statement) -> Statement {
    Action::If(condition, [vec![statement], Block::new()]).into()
}

/// For each option, the value that all the calls agree on, or else the engine's default. No call
/// then sets an option that they agree on, so it becomes a constant.
fn shared_options(calls: &BTreeMap<usize, Call>, dimensions: usize) -> Vec<(&'static str, Expr)> {
    let members: Vec<_> = calls.values().map(|call| (call, call.members(dimensions))).collect();
    let mut shared = Call::default().members(dimensions);
    for (at, (name, value)) in shared.iter_mut().enumerate() {
        let heeding = members.iter().filter(|(call, _)| call.heeds(name));
        let mut values = heeding.map(|(_, members)| &members[at].1);
        if let Some(first) = values.next().filter(|&first| values.all(|other| other == first)) {
            first.clone_into(value);
        }
    }
    shared
}
