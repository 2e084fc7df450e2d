//! A typed program to a scalar graph, for one choice of inputs and dimensions.

use super::engine::{Reading, Source};
use super::formulas::component;
use super::graph::{Call, Graph, Node, Ref};
use super::kernel::Kernel;
use crate::limits::{COUNT_ROUNDING, MAX_COUNT, MAX_REACH};
use crate::program::{
    Expr, ExprKind, Field, Gather, Input, Pattern, PointField, Program, Ramp, Scatter,
};
use crate::{Color, ParamValue};
use std::f32::consts::{PI, TAU};
use worley::{Level, OptionKind, Settings, Value};

/// Everything that is the same for all samples, but not fixed by the text.
#[derive(Clone, Debug)]
pub(crate) struct Inputs {
    pub values: Vec<ParamValue>,
    /// The pictures of the image parameters, by their places among all the parameters.
    pub images: std::collections::BTreeMap<usize, crate::Image>,
    pub seed: u32,
    pub phase: f32,
    pub aspect: [f32; 3],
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

pub(crate) struct Lowering {
    pub(super) graph: Graph,
    /// The components of each definition so far; none if it is not needed.
    definitions: Vec<Vec<Ref>>,
    inputs: Inputs,
    dimensions: usize,
}

impl Lowering {
    pub fn new(inputs: Inputs, dimensions: usize) -> Self {
        Self { graph: Graph::new(inputs.level), definitions: Vec::new(), inputs, dimensions }
    }

    /// Takes the next definition, or passes over it.
    pub fn define(&mut self, value: Option<&Expr>) {
        let components = value.map_or_else(Vec::new, |value| self.value(value));
        self.definitions.push(components);
    }

    /// Takes the definitions that these expressions need.
    pub fn define_for<'a>(
        &mut self,
        program: &'a Program,
        roots: impl IntoIterator<Item = &'a Expr>,
    ) {
        let mut needed = vec![false; program.definitions.len()];
        program.visit(roots, |expr| {
            if let ExprKind::Name(index) = expr.kind {
                needed[index] = true;
            }
        });
        for (definition, needed) in program.definitions.iter().zip(needed) {
            self.define(needed.then_some(&definition.value));
        }
    }

    /// The components of an expression that does not vary.
    pub fn numbers(&mut self, expr: &Expr) -> Vec<f32> {
        let nodes = self.value(expr).into_iter();
        nodes.map(|node| self.graph.constant(node).expect("uniform values fold")).collect()
    }

    /// A node for each component.
    pub(super) fn value(&mut self, expr: &Expr) -> Vec<Ref> {
        match &expr.kind {
            &ExprKind::Number(number) => self.constants([number]),
            &ExprKind::Color(color) => self.color(color),
            &ExprKind::Input(input) => self.input(input),
            &ExprKind::Param(index) => match self.inputs.values[index] {
                ParamValue::Number(number) => self.constants([number]),
                ParamValue::Color(color) => self.color(color),
                ParamValue::Image => unreachable!("an image is only sampled"),
            },
            &ExprKind::Name(index) => self.definitions[index].clone(),
            ExprKind::Call(op, arguments) => {
                let values: Vec<_> =
                    arguments.iter().map(|argument| self.value(argument)).collect();
                self.graph.operation(*op, &values, self.dimensions)
            }
            ExprKind::Vector(parts) => {
                let parts: Vec<_> = parts.iter().flat_map(|part| self.value(part)).collect();
                (0..expr.ty.width().unwrap_or(1)).map(|index| component(&parts, index)).collect()
            }
            ExprKind::Swizzle(vector, indices) => {
                let vector = self.value(vector);
                indices.iter().map(|&index| vector[index]).collect()
            }
            ExprKind::Ramp(ramp) => self.ramp(ramp, expr.ty.width().unwrap_or(1)),
            ExprKind::Cells(pattern) => vec![self.call(pattern, Source::Cells).0],
            ExprKind::Field(cells, field) => {
                let call = self.value(cells)[0];
                self.field(call, *field)
            }
            ExprKind::Noise(pattern) => {
                let (call, _) = self.call(pattern, Source::Gradient);
                vec![self.graph.node(Node::Read(call, Reading::Channel(0)))]
            }
            ExprKind::Warp(pattern, amount) => self.warp(pattern, amount),
            ExprKind::Scatter(scatter) => self.scatter(scatter),
            &ExprKind::Visited(field) => self.visited(field),
            ExprKind::Top(top, field) => self.value(top)[match field {
                PointField::Value => 0..1,
                PointField::Id => 1..2,
                PointField::Offset => 2..5,
                PointField::Point => 5..8,
            }]
            .to_vec(),
            ExprKind::Sample(sample) => {
                let (at, image) =
                    (self.value(&sample.position), &self.inputs.images[&sample.param]);
                self.graph.sample(image, [at[0], at[1]], sample.clamp).into()
            }
        }
    }

    fn constants<const N: usize>(&mut self, numbers: [f32; N]) -> Vec<Ref> {
        numbers.map(|number| self.graph.number(number)).into()
    }

    fn color(&mut self, color: Color) -> Vec<Ref> {
        self.constants(color.linear())
    }

    /// A vec3 whose z is 0 in 2D.
    fn per_axis(&mut self, mut part: impl FnMut(&mut Graph, usize) -> Ref) -> Vec<Ref> {
        let mut parts: Vec<_> =
            (0..self.dimensions).map(|axis| part(&mut self.graph, axis)).collect();
        parts.resize(3, self.graph.number(0.0));
        parts
    }

    fn input(&mut self, input: Input) -> Vec<Ref> {
        match input {
            Input::Position => self.per_axis(|graph, axis| graph.node(Node::Axis(axis))),
            Input::Phase => self.constants([self.inputs.phase]),
            Input::Seed => vec![self.graph.node(Node::Constant(self.inputs.seed))],
            Input::Aspect => self.constants(self.inputs.aspect),
            Input::Dimensions => self.constants([self.dimensions as f32]),
            Input::Pi => self.constants([PI]),
            Input::Tau => self.constants([TAU]),
        }
    }

    fn ramp(&mut self, ramp: &Ramp, width: usize) -> Vec<Ref> {
        let at = self.value(&ramp.at)[0];
        ramp.stages.iter().fold(self.value(&ramp.first), |before, stage| {
            let after = self.value(&stage.value);
            let pairs =
                (0..width).map(|index| (component(&before, index), component(&after, index)));
            pairs.map(|(a, b)| self.graph.blend(at, [stage.from, stage.to], a, b)).collect()
        })
    }

    fn visited(&mut self, field: PointField) -> Vec<Ref> {
        let reading: fn(usize) -> Reading = match field {
            PointField::Offset => |axis| Reading::Value(Value::Offset(axis)),
            PointField::Point => Reading::Point,
            _ => return vec![self.graph.node(Node::Visited(Reading::Id))],
        };
        self.per_axis(|graph, axis| graph.node(Node::Visited(reading(axis))))
    }

    /// A sum's components; or a top's value, id, offset and point.
    fn scatter(&mut self, scatter: &Scatter) -> Vec<Ref> {
        let (call, tiles) = self.samples(&scatter.pattern, Source::Cells);
        let reach = clamp(self.numbers(&scatter.reach)[0], 0.0, MAX_REACH);
        let (body, zero) = (self.value(&scatter.body), self.graph.number(0.0));
        if scatter.gather == Gather::Sum {
            let sum = |(number, &value): (usize, &Ref)| {
                let so_far = self.graph.node(Node::SoFar(number));
                [zero, self.graph.apply(Kernel::Add, &[so_far, value])]
            };
            let totals: Vec<_> = body.iter().enumerate().map(sum).collect();
            return self.graph.scatter(call, reach, None, &totals);
        }
        let (best, position) =
            (self.graph.node(Node::SoFar(0)), self.per_axis(|_, axis| tiles[axis]));
        let wins = self.graph.apply(Kernel::LessOrEqual, &[best, body[0]]);
        let starts = [self.graph.number(-1e30), zero, zero, zero, zero].into_iter().chain(position);
        let fields = [PointField::Id, PointField::Offset, PointField::Point];
        let nexts =
            [body, fields.into_iter().flat_map(|field| self.visited(field)).collect()].concat();
        let totals: Vec<_> = starts.zip(nexts).map(<[Ref; 2]>::from).collect();
        self.graph.scatter(call, reach, Some(wins), &totals)
    }

    /// The engine's pass, and its position in tiles.
    fn call(&mut self, pattern: &Pattern, source: fn(Settings) -> Source) -> (Ref, Vec<Ref>) {
        let (call, tiles) = self.samples(pattern, source);
        (self.graph.call(call), tiles)
    }

    fn samples(&mut self, pattern: &Pattern, source: fn(Settings) -> Source) -> (Call, Vec<Ref>) {
        let mut settings = pattern.settings;
        for (name, value) in &pattern.adjustable {
            let number = adjusted(name, self.numbers(value)[0]);
            settings.set_number(name, number.into()).expect("the number is in range");
        }
        let (tiles, counts) = (self.value(&pattern.position), self.numbers(&pattern.count));
        let mut position = Vec::new();
        for axis in 0..self.dimensions {
            let fitted = counts[axis.min(counts.len() - 1)] * self.inputs.aspect[axis];
            let count = clamp((fitted + COUNT_ROUNDING).floor(), 1.0, MAX_COUNT);
            settings.period[axis] = count as u32;
            let count = self.graph.number(count);
            position.push(self.graph.apply(Kernel::Multiply, &[tiles[axis], count]));
        }
        let seed = self.value(&pattern.seed)[0];
        let fixed_seed = self.graph.constant(seed).map(f32::to_bits);
        settings.seed = fixed_seed.unwrap_or(0);
        let seeds = fixed_seed.is_none().then_some(seed);
        (Call { source: source(settings), position, seeds }, tiles)
    }

    fn field(&mut self, call: Ref, field: Field) -> Vec<Ref> {
        let read = |graph: &mut Graph, reading| graph.node(Node::Read(call, reading));
        match field {
            Field::Distance(value) => vec![read(&mut self.graph, Reading::Value(value))],
            Field::Id => vec![read(&mut self.graph, Reading::Id)],
            Field::Slot => vec![read(&mut self.graph, Reading::Slot)],
            Field::Offset => {
                self.per_axis(|graph, axis| read(graph, Reading::Value(Value::Offset(axis))))
            }
            Field::Point => self.per_axis(|graph, axis| read(graph, Reading::Point(axis))),
            Field::Cell => self.per_axis(|graph, axis| read(graph, Reading::Cell(axis))),
        }
    }

    fn warp(&mut self, pattern: &Pattern, amount: &Expr) -> Vec<Ref> {
        let ((call, mut position), amount) =
            (self.call(pattern, Source::Gradient), self.value(amount));
        let graph = &mut self.graph;
        for axis in 0..self.dimensions {
            let aspect = graph.number(self.inputs.aspect[axis]);
            let reach = graph.apply(Kernel::Divide, &[component(&amount, axis), aspect]);
            let channel = graph.node(Node::Read(call, Reading::Channel(axis)));
            let shift = graph.apply(Kernel::Multiply, &[channel, reach]);
            position[axis] = graph.apply(Kernel::Add, &[position[axis], shift]);
        }
        position
    }
}

/// The nearest value that the engine's option takes.
fn adjusted(name: &str, number: f32) -> f32 {
    match Settings::OPTIONS.iter().find(|option| option.name == name).map(|option| option.kind) {
        _ if name == "phase" => wrap_phase(number),
        Some(OptionKind::Number { min, max }) => clamp(number, min, max),
        _ => unreachable!("only numbers are adjustable"),
    }
}
