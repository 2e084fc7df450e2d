//! The form of a recipe to a scalar graph, for one choice of inputs and dimensions.

use super::engine::{Reading, Source};
use super::graph::{Call, Graph, Node, Ref};
use super::kernel::Kernel;
use crate::form::{self, Action, Expr, Kind, Module, NO_TOP, Scalar, Statement, Ty};
use crate::program::{self, Comments, Field, Gather, Input, PointField, Program};
use crate::{Output, ParamValue};
use worley::{Level, Settings, Value};

/// Everything that is the same for all samples, but not fixed by the text.
#[derive(Clone, Debug)]
pub(crate) struct Inputs {
    pub values: Vec<ParamValue>,
    /// The pictures of the image parameters, by their places among all the parameters.
    pub images: std::collections::BTreeMap<usize, crate::Image>,
    pub seed: u32,
    pub phase: f32,
    pub aspect: [f32; 3],
    pub is_endless: bool,
    pub level: Level,
}

impl Default for Inputs {
    fn default() -> Self {
        Self {
            values: Vec::new(),
            images: Default::default(),
            seed: 0,
            phase: 0.0,
            aspect: [1.0; 3],
            is_endless: false,
            level: Level::best(),
        }
    }
}

/// Like `f32::clamp`, but NaN gives `min`.
pub(crate) fn clamp(number: f32, min: f32, max: f32) -> f32 {
    if number > min { number.clamp(min, max) } else { min }
}

pub(crate) fn wrap_phase(phase: f32) -> f32 {
    clamp(phase - phase.floor(), 0.0, 1.0)
}

/// What a graph is built for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Samples,
    /// Each sample is a [`Pixel`](crate::Pixel).
    Pixels,
    /// Only the statistics of its values matter.
    Spreads,
}

/// Takes a recipe through its form into a graph, a definition at a time.
pub(crate) struct Lowering {
    pub(super) graph: Graph,
    form: form::Lowering,
    variables: Vec<Vec<Ref>>,
    inputs: Inputs,
}

impl Lowering {
    pub fn new(inputs: Inputs, dimensions: usize) -> Self {
        let (graph, form) = (Graph::new(inputs.level), form::Lowering::new(dimensions));
        Self { graph, form, variables: Vec::new(), inputs }
    }

    /// Takes the definition that has this place among the program's.
    pub fn define(&mut self, index: usize, value: &program::Expr) {
        self.form.define(index, "", &Comments::default(), value);
    }

    /// Takes the definitions that these expressions need.
    pub fn define_for<'a>(
        &mut self,
        program: &'a Program,
        roots: impl IntoIterator<Item = &'a program::Expr>,
    ) {
        self.form.define_for(program, roots, []);
    }

    /// The components of an expression that does not vary.
    pub fn numbers(&mut self, expr: &program::Expr) -> Vec<f32> {
        let expr = self.form.value(expr);
        let nodes = self.nodes(&[expr]).concat().into_iter();
        nodes.map(|node| self.graph.constant(node).expect("uniform values fold")).collect()
    }

    /// For each output, a node for each component.
    pub(super) fn outputs(&mut self, program: &Program, outputs: &[&Output]) -> Vec<Vec<Ref>> {
        let values = self.form.outputs(program, outputs.iter().copied(), false);
        self.nodes(&values)
    }

    /// Likewise, filtered. `None` is the normal.
    pub(super) fn on_pixels(
        &mut self,
        program: &Program,
        outputs: &[Option<&Output>],
    ) -> Vec<Vec<Ref>> {
        self.form = form::Lowering::filtered(self.form.library.dimensions);
        let own = outputs.iter().flatten().copied();
        let mut own = self.form.outputs(program, own, outputs.contains(&None)).into_iter();
        let normal = own.as_slice().last().cloned();
        let values =
            outputs.iter().flat_map(|it| if it.is_some() { own.next() } else { normal.clone() });
        let (values, statements): (Vec<Expr>, _) =
            (values.collect(), self.form.finish_filtered(&self.inputs.measure(&program.params)));
        self.build(&statements, &values, Purpose::Pixels)
    }

    fn nodes(&mut self, values: &[Expr]) -> Vec<Vec<Ref>> {
        let statements = self.form.finish();
        self.build(&statements, values, Purpose::Samples)
    }

    fn build(
        &mut self,
        statements: &[Statement],
        values: &[Expr],
        purpose: Purpose,
    ) -> Vec<Vec<Ref>> {
        let Self { graph, form, variables, inputs } = self;
        let (module, dimensions) = (&form.library.module, form.library.dimensions);
        let mut builder = Builder { graph, module, variables, inputs, dimensions, purpose };
        builder.run(statements);
        values.iter().map(|value| builder.value(value)).collect()
    }
}

/// A graph for some statements, and the nodes of what they return and of expressions after them.
pub(super) fn graph_of(
    inputs: &Inputs,
    module: &Module,
    dimensions: usize,
    statements: &[Statement],
    exprs: &[Expr],
    purpose: Purpose,
) -> (Graph, Vec<Ref>) {
    let (mut graph, variables) = (Graph::new(inputs.level), &mut Vec::new());
    let mut builder = Builder { graph: &mut graph, module, variables, inputs, dimensions, purpose };
    let returned = builder.run(statements);
    let nodes =
        returned.into_iter().chain(exprs.iter().flat_map(|expr| builder.value(expr))).collect();
    (graph, nodes)
}

/// The value that the CPU gives an expression of constants and calls.
pub(crate) fn evaluate(module: &Module, expr: &Expr) -> Expr {
    let (graph, nodes) =
        graph_of(&Inputs::default(), module, 3, &[], std::slice::from_ref(expr), Purpose::Samples);
    let scalar = expr.ty.scalar().expect("a vector");
    let bits = nodes.into_iter().map(|node| match graph.constant(node).expect("constants fold") {
        number if scalar == Scalar::Bool => u32::from(number != 0.0),
        number => number.to_bits(),
    });
    Expr::from_lanes(scalar, &bits.collect::<Vec<_>>(), false)
}

/// Runs the form's statements, with a node for each component of a value.
struct Builder<'a> {
    graph: &'a mut Graph,
    module: &'a Module,
    /// No function calls itself, so each variable has one value at a time.
    variables: &'a mut Vec<Vec<Ref>>,
    inputs: &'a Inputs,
    dimensions: usize,
    purpose: Purpose,
}

impl Builder<'_> {
    /// What the statements return, if anything.
    fn run(&mut self, statements: &[Statement]) -> Vec<Ref> {
        for statement in statements {
            match &statement.action {
                &Action::Let(variable, Some(ref value))
                | &Action::Assign([Expr { kind: Kind::Local(variable), .. }, ref value]) => {
                    let value = self.value(value);
                    self.set(variable, value);
                }
                Action::Return(value) => return self.value(value),
                Action::Scatter(scatter) => {
                    let totals = self.scatter(scatter);
                    self.set(scatter.result, totals);
                }
                other => unreachable!("recipes and operations have no {other:?}"),
            }
        }
        Vec::new()
    }

    fn set(&mut self, variable: usize, value: Vec<Ref>) {
        self.variables.resize(self.module.variables.len(), Vec::new());
        self.variables[variable] = value;
    }

    fn arguments(&mut self, expr: &Expr) -> Vec<Vec<Ref>> {
        expr.arguments.iter().map(|argument| self.value(argument)).collect()
    }

    fn value(&mut self, expr: &Expr) -> Vec<Ref> {
        let (given, width) = (self.arguments(expr), expr.ty.width());
        match expr.kind {
            Kind::Constant(_) if expr.ty == Ty::BOOL => {
                self.constants([expr.number().unwrap_or_default() as f32])
            }
            Kind::Constant(constant) => {
                let lanes = constant.lanes[..width].iter();
                lanes.map(|&bits| self.graph.node(Node::Constant(bits))).collect()
            }
            Kind::Local(variable) => self.variables[variable].clone(),
            Kind::Swizzle(ref components) => components.iter().map(|&at| given[0][at]).collect(),
            // Conditions are already 0 or 1, and nothing else is converted.
            Kind::Construct => given.concat().into_iter().cycle().take(width).collect(),
            Kind::Operator(operator) => {
                let on_ids = expr.arguments[0].ty == Ty::UINT;
                per_component(&given, width, |parts| self.graph.operator(operator, parts, on_ids))
            }
            Kind::Call(function) => self.call(&self.module.functions[function], given),
            Kind::Color(color) => self.constants(color.linear()),
            Kind::Input(input) => self.input(input),
            Kind::Param(index) => match self.inputs.values[index] {
                ParamValue::Number(number) => self.constants([number]),
                ParamValue::Color(color) => self.constants(color.linear()),
                ParamValue::Image => unreachable!("an image is only sampled"),
            },
            Kind::Cells(pattern) => {
                let call = self.pattern(pattern, &given, Source::Cells);
                [self.graph.call(call)].into_iter().chain(self.shrinkage(pattern)).collect()
            }
            Kind::Field(field) => {
                let parts = self.field(given[0][0], field).into_iter().take(width);
                let factors = given[0][1..].repeat(lengths_in(field));
                let shrunk = |part| {
                    factors
                        .iter()
                        .fold(part, |part, &by| self.graph.apply(Kernel::Multiply, &[part, by]))
                };
                parts.map(shrunk).collect()
            }
            Kind::Noise(pattern) => {
                let waves = self.waves(pattern, &given);
                self.read_waves(&waves, width, Reading::Channel)
            }
            Kind::Waves(pattern) => self.waves(pattern, &given),
            Kind::WaveValue => self.read_waves(&given[0], width, Reading::Channel),
            Kind::WaveSlope(channel) => {
                self.read_waves(&given[0], width, |axis| Reading::ChannelSlope(channel, axis))
            }
            Kind::Visited => self.visited(),
            Kind::Point(field) => given[0][field.among_parts()].to_vec(),
            Kind::Sample { param, clamp } => {
                let position = [given[0][0], given[0][1]];
                self.graph.sample(&self.inputs.images[&param], position, clamp, None).into()
            }
            Kind::SampleSlope { param, clamp, axis } => {
                let position = [given[0][0], given[0][1]];
                self.graph.sample(&self.inputs.images[&param], position, clamp, Some(axis)).into()
            }
            Kind::Slope => unreachable!("slopes are worked out by now"),
            Kind::Global(_) | Kind::Member(_) => unreachable!("only shaders have these"),
        }
    }

    fn call(&mut self, function: &form::Function, given: Vec<Vec<Ref>>) -> Vec<Ref> {
        if let Some(kernel) = Kernel::of_function(function.source) {
            let width = function.result.width();
            return per_component(&given, width, |parts| self.graph.function(kernel, parts));
        }
        for (&parameter, value) in function.parameters.iter().zip(given) {
            self.set(parameter, value);
        }
        self.run(&function.body)
    }

    fn constants<const N: usize>(&mut self, numbers: [f32; N]) -> Vec<Ref> {
        numbers.map(|number| self.graph.number(number)).into()
    }

    fn known(&self, node: Ref) -> f32 {
        self.graph.constant(node).expect("uniform values fold")
    }

    /// A vec3 whose z is 0 in 2D.
    fn per_axis(&mut self, part: impl Fn(usize) -> Node) -> Vec<Ref> {
        let part = |axis| if axis < self.dimensions { part(axis) } else { Node::Constant(0) };
        [0, 1, 2].map(part).map(|node| self.graph.node(node)).into()
    }

    fn input(&mut self, input: Input) -> Vec<Ref> {
        match input {
            Input::Position => self.per_axis(Node::Axis),
            Input::Phase => self.constants([self.inputs.phase]),
            Input::Seed => vec![self.graph.node(Node::Constant(self.inputs.seed))],
            Input::Aspect => self.constants(self.inputs.aspect),
            Input::Surface if self.purpose == Purpose::Pixels => {
                self.per_axis(|axis| Node::Axis(3 + axis))
            }
            Input::Footprint(side) if self.purpose == Purpose::Pixels => {
                self.per_axis(|axis| Node::Axis(6 + 3 * side + axis))
            }
            Input::Surface | Input::Footprint(_) => self.constants([0.0; 3]),
            Input::Dimensions | Input::Pi | Input::Tau => unreachable!("they became constants"),
        }
    }

    /// The engine's pass for a pattern with these arguments.
    fn pattern(
        &mut self,
        index: usize,
        given: &[Vec<Ref>],
        source: fn(Settings, [u32; 3]) -> Source,
    ) -> Call {
        let [tiles, counts, seed, options @ ..] = given else {
            unreachable!("see `form::Pattern`")
        };
        let form::Pattern { mut settings, ref adjustable, has_jacobian, density, .. } =
            self.module.patterns[index];
        for (&name, value) in adjustable.iter().zip(options) {
            let number = self.known(value[0]);
            let number = if name == "phase" { wrap_phase(number) } else { number };
            settings.set_number(name, number.into()).expect("the number is in range");
        }
        let (mut position, mut across) = (Vec::new(), [0; 3]);
        for axis in 0..self.dimensions {
            across[axis] = self.known(counts[axis]) as u32;
            settings.period[axis] = if self.inputs.is_endless { 0 } else { across[axis] };
            position.push(self.graph.apply(Kernel::Multiply, &[tiles[axis], counts[axis]]));
        }
        let density = density.filter(|_| self.purpose != Purpose::Spreads).and_then(|function| {
            let body = &self.module.functions[function].body;
            let (graph, value) =
                graph_of(self.inputs, self.module, self.dimensions, body, &[], Purpose::Samples);
            super::density::density(&graph, value[0], across)
        });
        let fixed_seed = self.graph.constant(seed[0]).map(f32::to_bits);
        settings.seed = fixed_seed.unwrap_or(0);
        Call {
            source: source(settings, across),
            position,
            jacobian: if has_jacobian { options[adjustable.len()..].concat() } else { Vec::new() },
            density,
            seeds: fixed_seed.is_none().then_some(seed[0]),
        }
    }

    /// Scattered samples of a density are slow, since each makes all the points around it. For their
    /// spread, the lengths of the plain pattern will do, times this.
    fn shrinkage(&mut self, pattern: usize) -> Option<Ref> {
        let density =
            self.module.patterns[pattern].density.filter(|_| self.purpose == Purpose::Spreads)?;
        let points = self.run(&self.module.functions[density].body)[0];
        let numbers = self.constants([1.0, -1.0 / self.dimensions as f32]);
        let points = self.graph.apply(Kernel::Max, &[numbers[0], points]);
        let doublings = self.graph.apply(Kernel::Log2, &[points]);
        Some(self.graph.apply(Kernel::Exp2, &[doublings, numbers[1]]))
    }

    /// Gradient noise as a sum: calls to the engine, each followed by its weight.
    ///
    /// The engine can't fade single octaves. It gives the first `n` together, for each `n`, and the
    /// weights make differences of those.
    fn waves(&mut self, pattern: usize, given: &[Vec<Ref>]) -> Vec<Ref> {
        let call = self.pattern(pattern, given, |settings, _| Source::Gradient(settings));
        let Source::Gradient(settings) = call.source else { unreachable!("it was asked for") };
        if !self.module.patterns[pattern].has_blur {
            return vec![self.graph.call(call), self.graph.number(1.0)];
        }
        let kept = self.module.functions.iter().find(|function| function.source == "worley_kept");
        let kept = kept.expect("the filter has called it");
        let total = |octaves: u32| (0..octaves).fold(0.0, |total, _| 1.0 + total * settings.gain);
        let (mut terms, mut finer) = (Vec::new(), self.graph.number(0.0));
        for octaves in (1..=settings.octaves).rev() {
            let frequency = (1..octaves).fold(1.0, |frequency, _| frequency * settings.lacunarity);
            let factors = self.constants([frequency, total(octaves) / total(settings.octaves)]);
            let blur = self.graph.apply(Kernel::Multiply, &[given[given.len() - 1][0], factors[0]]);
            let share = self.call(kept, vec![vec![blur]])[0];
            let only =
                self.graph.apply(Kernel::Subtract, &[share, std::mem::replace(&mut finer, share)]);
            let source = Source::Gradient(Settings { octaves, ..settings });
            terms.push(self.graph.call(Call { source, ..call.clone() }));
            terms.push(self.graph.apply(Kernel::Multiply, &[only, factors[1]]));
        }
        terms
    }

    /// Components past the dimensions are 0.
    fn read_waves(
        &mut self,
        waves: &[Ref],
        width: usize,
        reading: impl Fn(usize) -> Reading,
    ) -> Vec<Ref> {
        let mut sums = vec![self.graph.number(0.0); width];
        for &[call, weight] in waves.as_chunks().0 {
            for (at, sum) in sums.iter_mut().enumerate().take(self.dimensions) {
                let read = self.graph.node(Node::Read(call, reading(at)));
                let term = self.graph.apply(Kernel::Multiply, &[read, weight]);
                *sum = self.graph.apply(Kernel::Add, &[*sum, term]);
            }
        }
        sums
    }

    fn field(&mut self, call: Ref, field: Field) -> Vec<Ref> {
        let read = |reading| Node::Read(call, reading);
        match field {
            Field::Distance(value) => vec![self.graph.node(read(Reading::Value(value)))],
            Field::Id => vec![self.graph.node(read(Reading::Id))],
            Field::Slot => vec![self.graph.node(read(Reading::Slot))],
            Field::Offset => self.per_axis(|axis| read(Reading::Value(Value::Offset(axis)))),
            Field::Point => self.per_axis(|axis| read(Reading::Point(axis))),
            Field::Cell => self.per_axis(|axis| read(Reading::Cell(axis))),
            _ => self.per_axis(|axis| read(Reading::Field(field, axis))),
        }
    }

    /// The point that a scatter is visiting, whose value is not known yet.
    fn visited(&mut self) -> Vec<Ref> {
        let value = self.constants([0.0]);
        let id = vec![self.graph.node(Node::Visited(Reading::Id))];
        let offset = self.per_axis(|axis| Node::Visited(Reading::Value(Value::Offset(axis))));
        [value, id, offset, self.per_axis(|axis| Node::Visited(Reading::Point(axis)))].concat()
    }

    /// A sum's components, or a top's point.
    fn scatter(&mut self, scatter: &form::Scatter) -> Vec<Ref> {
        let [cells @ Expr { kind: Kind::Cells(pattern), .. }, reach] = &scatter.inputs else {
            unreachable!("see `form::Scatter`")
        };
        let (given, reach) = (self.arguments(cells), self.value(reach)[0]);
        let (call, reach) = (self.pattern(*pattern, &given, Source::Cells), self.known(reach));
        let (body, zero) = (self.run(&scatter.body), self.graph.number(0.0));
        if scatter.gather == Gather::Sum {
            // The other totals were zero, so now each holds what one point adds to it.
            let others = scatter.totals.iter().flat_map(|&total| self.variables[total].clone());
            let terms: Vec<Ref> = others.chain(body).collect();
            let mut sums = self.graph.sums(&call, reach, &terms);
            for &total in &scatter.totals {
                let width = self.variables[total].len();
                self.variables[total] = sums.drain(..width).collect();
            }
            return sums;
        }
        let best = self.graph.node(Node::SoFar(0));
        let wins = self.graph.apply(Kernel::LessOrEqual, &[best, body[0]]);
        let mut starts = vec![self.graph.number(NO_TOP), zero, zero, zero, zero];
        starts.extend(&given[0][..self.dimensions]);
        starts.resize(PointField::PARTS, zero);
        let nexts = body.into_iter().chain(self.visited().into_iter().skip(1));
        let totals: Vec<_> = starts.into_iter().zip(nexts).map(<[Ref; 2]>::from).collect();
        self.graph.scatter(call, reach, Some(wins), &totals)
    }
}

/// The power of a cell's size that a field is in proportion to.
fn lengths_in(field: Field) -> usize {
    use PointField::Offset;
    match field {
        Field::Distance(Value::F1TimesF2) => 2,
        Field::Distance(_)
        | Field::Size
        | Field::Offset
        | Field::Second(Offset)
        | Field::Neighbor(Offset) => 1,
        _ => 0,
    }
}

/// Applies a scalar operation to each component. A scalar stands for all of them.
fn per_component(
    values: &[Vec<Ref>],
    width: usize,
    mut apply: impl FnMut(&[Ref]) -> Ref,
) -> Vec<Ref> {
    let parts = |at: usize| values.iter().map(move |value| value[at.min(value.len() - 1)]);
    (0..width).map(|at| apply(&parts(at).collect::<Vec<_>>())).collect()
}
