//! A checked recipe: typed expressions that keep the author's names and comments.
//!
//! Parameters, seed and phase are still symbols here, and vectors are still whole. The CPU
//! compiler and the shader printer both start from this form.

use crate::limits::DENSITY_COST;
use crate::op::Op;
use crate::{Color, Param, Word};
use std::fmt;
use std::ops::Range;
use worley::{Settings, Value};

/// The type of an expression. An output has one of the first five.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Type {
    /// An `f32`.
    Number,
    /// Two numbers.
    Vec2,
    /// Three numbers. Positions have this type in 2D too, with z = 0.
    Vec3,
    /// Four numbers.
    Vec4,
    /// Red, green and blue in linear light.
    Color,
    /// The result of a comparison.
    Bool,
    /// A `u32` that picks a pattern or a random value.
    Id,
    /// The result of `cells`.
    Cells,
    /// The result of `scatter` with `top`.
    Top,
}

impl Type {
    /// How many numbers it holds, or `None` for a type that has no arithmetic.
    pub(crate) fn width(self) -> Option<usize> {
        match self {
            Self::Number => Some(1),
            Self::Vec2 => Some(2),
            Self::Vec3 | Self::Color => Some(3),
            Self::Vec4 => Some(4),
            Self::Bool | Self::Id | Self::Cells | Self::Top => None,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Number => "number",
            Self::Vec2 => "vec2",
            Self::Vec3 => "vec3",
            Self::Vec4 => "vec4",
            Self::Color => "colour",
            Self::Bool => "condition",
            Self::Id => "id",
            Self::Cells => "cells",
            Self::Top => "scatter's top",
        })
    }
}

/// One of a recipe's results.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    /// Its name in the recipe.
    pub name: String,
    /// The comment on its line, or else the one above it.
    pub help: String,
    /// A number, a vector or a colour.
    pub ty: Type,
    /// Its place in [`Program::definitions`].
    pub(crate) definition: usize,
}

impl Output {
    /// The numbers in one sample, from 1 to 4.
    pub fn channels(&self) -> usize {
        self.ty.width().unwrap_or(1)
    }

    /// Whether it is linear light, to be stored as sRGB. Anything else is data, stored as it is.
    pub fn is_color(&self) -> bool {
        self.ty == Type::Color
    }
}

pub(crate) const DEFAULT_RELIEF: f32 = 0.02;

#[derive(Debug, Default)]
pub(crate) struct Program {
    /// The opening comment.
    pub description: String,
    pub params: Vec<Param>,
    /// In the order written, outputs included. Each refers only to earlier ones. Functions and
    /// looks are expanded into definitions here. One whose rate is [`Rate::PerPoint`] is computed
    /// inside the loop of the [`Scatter`] that lists it, and nowhere else.
    pub definitions: Vec<Definition>,
    pub outputs: Vec<Output>,
    /// `set light` and `set relief`: uniform numbers.
    pub light: Option<Expr>,
    pub relief: Option<Expr>,
    /// `set volume`.
    pub volume: Option<usize>,
    /// `set alpha`: the place in `outputs` of the number that is the picture's opacity, from 0 to 1.
    pub alpha: Option<usize>,
    /// The summed [`Pattern::cost`].
    pub cost: u32,
    /// The paths of the files that it uses, from its own folder.
    pub files: Vec<String>,
    /// The functions that it defines or brings in, for editors.
    pub functions: Vec<Word>,
}

/// `name = value`
#[derive(Debug)]
pub(crate) struct Definition {
    pub name: String,
    pub value: Expr,
    pub comments: Comments,
}

/// The comments of a statement, without their slashes. They hold no control character or line end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Comments {
    /// The lines above it, then any inside it.
    pub above: Vec<String>,
    /// What follows it on its last line.
    pub beside: String,
    /// Whether a blank line parts it from the statement before.
    pub starts_paragraph: bool,
}

impl Comments {
    /// Takes what stood above another statement.
    pub fn start_with(&mut self, earlier: Self) {
        self.above.splice(0..0, earlier.above);
        self.starts_paragraph |= earlier.starts_paragraph;
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub rate: Rate,
}

/// How often a value changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rate {
    /// Fixed by the text.
    Constant,
    /// The same for every sample: it depends on parameters or on inputs other than `p`.
    Uniform,
    Varying,
    /// It depends on the point that a [`Scatter`] is visiting.
    PerPoint,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    Number(f32),
    Color(Color),
    Input(Input),
    /// An index into [`Program::params`].
    Param(usize),
    /// An index into [`Program::definitions`].
    Name(usize),
    /// Where the operation takes `T`, a number may stand beside vectors, and applies to each component.
    Call(Op, Vec<Expr>),
    /// `vec2`, `vec3`, `vec4` or `rgb`, of parts that fill it or of one number.
    Vector(Vec<Expr>),
    /// Components of a vector, by index.
    Swizzle(Box<Expr>, Vec<usize>),
    Ramp(Box<Ramp>),
    Cells(Box<Pattern>),
    /// A value of `Cells`, or of the `Name` of one.
    Field(Box<Expr>, Field),
    /// Channel 0 of gradient noise.
    Noise(Box<Pattern>),
    /// `position + amount * channels / aspect`, for the pattern's gradient noise and an amount that
    /// is a number or a vec3.
    Warp(Box<Pattern>, Box<Expr>),
    /// Always the whole value of a definition. A sum has its body's type, and a top [`Type::Top`].
    Scatter(Box<Scatter>),
    /// Part of the point being visited, inside a scatter's body or locals. Never `Value`.
    Visited(PointField),
    /// Part of the `Name` of a [`Type::Top`].
    Top(Box<Expr>, PointField),
    /// A vec4: the red, green, blue and alpha of an image.
    Sample(Box<Sample>),
    /// A vec3: the gradient of a number by `p`, which is as for [`Pattern::own_p`].
    Slope(Box<Expr>, Option<usize>),
}

/// A value that the caller, or mathematics, provides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Position,
    Phase,
    Seed,
    Aspect,
    Dimensions,
    Pi,
    Tau,
    /// The unit normal of the surface that a 3D look is seen on, or zero in a volume. A recipe has
    /// no name for it, nor for the next.
    Surface,
    /// How far `p` moves from one pixel to the next: across the screen for 0, and down it for 1.
    Footprint(usize),
}

impl Input {
    pub const ALL: [(&str, Input, Type, Rate); 7] = [
        ("p", Self::Position, Type::Vec3, Rate::Varying),
        ("phase", Self::Phase, Type::Number, Rate::Uniform),
        ("seed", Self::Seed, Type::Id, Rate::Uniform),
        ("aspect", Self::Aspect, Type::Vec3, Rate::Uniform),
        ("dimensions", Self::Dimensions, Type::Number, Rate::Uniform),
        ("pi", Self::Pi, Type::Number, Rate::Constant),
        ("tau", Self::Tau, Type::Number, Rate::Constant),
    ];
}

/// `ramp` or `pick`: it starts as `first`, and each stage mixes the result towards its own value.
#[derive(Clone, Debug)]
pub(crate) struct Ramp {
    pub at: Expr,
    pub first: Expr,
    pub stages: Vec<Stage>,
}

/// Its weight is `saturate((at - from) / (to - from))`, or `step(from, at)` when they are equal.
#[derive(Clone, Debug)]
pub(crate) struct Stage {
    pub from: f32,
    pub to: f32,
    pub value: Expr,
}

/// A call to `cells`, `noise` or `warp`.
///
/// Along each axis the tile holds `count * aspect` cells, rounded to an `n` from 1 to `MAX_COUNT`.
/// The engine samples `position * n` with period `n`.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    /// A vec3. In 2D its z is ignored.
    pub position: Expr,
    /// A uniform number or vec3.
    pub count: Expr,
    /// An id, which may vary.
    pub seed: Expr,
    /// Every option whose value is a constant. Its seed and period are not used.
    pub settings: Settings,
    /// The other options, by the engine's names: uniform numbers. Each is clamped to the range in
    /// [`Settings::OPTIONS`], except the phase, which wraps.
    pub adjustable: Vec<(&'static str, Expr)>,
    /// A number, to be computed anew with places in the lattice as `p`.
    pub density: Option<Expr>,
    /// What `p` is where the call stands: a definition in a `look`, and otherwise the input.
    pub own_p: Option<usize>,
    /// Whether the recipe reads `border` from it. Its neighbour and crack are then that border's.
    pub is_seen: bool,
}

impl Pattern {
    /// The work per sample, roughly, where one octave of plain cells is 1.
    pub fn cost(&self) -> u32 {
        self.utmost().cost() * if self.density.is_some() { DENSITY_COST } else { 1 }
    }

    /// Its settings, with each option that a parameter can turn on turned on.
    pub fn utmost(&self) -> Settings {
        let mut settings = self.settings;
        for &(name, _) in &self.adjustable {
            let number = if name == "variety" { 1.0 } else { 0.5 };
            settings.set_number(name, number).expect("it is in the option's range");
        }
        settings
    }

    fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let options = self.adjustable.iter().map(|(_, value)| value);
        [&self.position, &self.count, &self.seed].into_iter().chain(options).chain(&self.density)
    }
}

/// A call to `scatter`: a loop over the points within reach, in lattice order. Scatters never nest.
#[derive(Clone, Debug)]
pub(crate) struct Scatter {
    /// Places the points. Its options are among `layout`, `points`, `jitter` and `phase`.
    pub pattern: Pattern,
    /// A uniform number of cells, to be clamped from 0 to `MAX_REACH`.
    pub reach: Expr,
    pub gather: Gather,
    /// The definitions to compute for each point before the body, in rising order.
    pub locals: Vec<usize>,
    /// A number, or for a sum a vector or colour too.
    pub body: Expr,
}

/// How a scatter combines the values of its body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gather {
    /// Starts at 0, and adds each.
    Sum,
    /// Starts at -1e30, with id 0, offset 0 and the position as its point. It takes each point
    /// whose value is at least the best so far.
    Top,
}

/// What can be read from a scatter's point. All but `Value` mean what they do in [`Field`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PointField {
    /// The body's value at the point.
    Value,
    Id,
    Offset,
    Point,
}

impl PointField {
    pub const ALL: [(&str, PointField, Type); 4] = [
        ("value", Self::Value, Type::Number),
        ("id", Self::Id, Type::Id),
        ("offset", Self::Offset, Type::Vec3),
        ("point", Self::Point, Type::Vec3),
    ];

    /// The components of all the fields together.
    pub const PARTS: usize = 8;

    pub fn among_parts(self) -> Range<usize> {
        match self {
            Self::Value => 0..1,
            Self::Id => 1..2,
            Self::Offset => 2..5,
            Self::Point => 5..Self::PARTS,
        }
    }
}

/// A bilinear reading of an image, whose texel `i` has its centre at `(i + 0.5) / width`.
#[derive(Clone, Debug)]
pub(crate) struct Sample {
    /// An index into [`Program::params`].
    pub param: usize,
    /// A vec2 in tiles, with y down.
    pub position: Expr,
    /// Whether the outermost texels extend for ever. Otherwise the image repeats.
    pub clamp: bool,
}

/// What can be read from `cells`. In 2D, the z of a vector is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Field {
    /// One of the engine's distances.
    Distance(Value),
    Id,
    /// From the sample to the nearest point, in cells.
    Offset,
    /// The nearest point, in tiles.
    Point,
    /// The nearest point's lattice cell, reduced by the period.
    Cell,
    Slot,
    /// The id, offset or place of the second nearest point.
    Second(PointField),
    /// The same of the point across the nearest border.
    Neighbor(PointField),
    /// An id for that border.
    Crack,
    /// The scale of the nearest point's cell.
    Size,
    /// The distance to the border as it is seen, in tiles. The form has no such field: it reads `edge`
    /// or `round` from a search with a Jacobian.
    Border {
        rounded: bool,
    },
    /// The gradient of one of the engine's values by the position in cells, with a component for each
    /// dimension. Only the form has it.
    Slope(Value),
}

impl Field {
    pub const ALL: [(&str, Field, Type); 20] = [
        ("f1", Self::Distance(Value::F1), Type::Number),
        ("f2", Self::Distance(Value::F2), Type::Number),
        ("f3", Self::Distance(Value::F3), Type::Number),
        ("f4", Self::Distance(Value::F4), Type::Number),
        ("f2_minus_f1", Self::Distance(Value::F2MinusF1), Type::Number),
        ("f1_times_f2", Self::Distance(Value::F1TimesF2), Type::Number),
        ("edge", Self::Distance(Value::Edge), Type::Number),
        ("round", Self::Distance(Value::Round), Type::Number),
        ("smooth", Self::Distance(Value::Smooth), Type::Number),
        ("id", Self::Id, Type::Id),
        ("offset", Self::Offset, Type::Vec3),
        ("point", Self::Point, Type::Vec3),
        ("cell", Self::Cell, Type::Vec3),
        ("slot", Self::Slot, Type::Number),
        ("second", Self::Second(PointField::Id), Type::Id),
        ("neighbor", Self::Neighbor(PointField::Id), Type::Id),
        ("crack", Self::Crack, Type::Id),
        ("size", Self::Size, Type::Number),
        ("border", Self::Border { rounded: false }, Type::Number),
        ("round_border", Self::Border { rounded: true }, Type::Number),
    ];
}

impl ExprKind {
    /// The pattern that it is a call to.
    pub fn pattern(&self) -> Option<&Pattern> {
        match self {
            Self::Cells(pattern) | Self::Noise(pattern) | Self::Warp(pattern, _) => Some(pattern),
            Self::Scatter(scatter) => Some(&scatter.pattern),
            _ => None,
        }
    }

    pub fn children(&self) -> Vec<&Expr> {
        match self {
            Self::Number(_)
            | Self::Color(_)
            | Self::Input(_)
            | Self::Param(_)
            | Self::Name(_)
            | Self::Visited(_) => Vec::new(),
            Self::Call(_, parts) | Self::Vector(parts) => parts.iter().collect(),
            Self::Swizzle(inner, _)
            | Self::Field(inner, _)
            | Self::Top(inner, _)
            | Self::Slope(inner, _) => vec![inner],
            Self::Sample(sample) => vec![&sample.position],
            Self::Scatter(scatter) => {
                scatter.pattern.expressions().chain([&scatter.reach, &scatter.body]).collect()
            }
            Self::Ramp(ramp) => {
                let later = ramp.stages.iter().map(|stage| &stage.value);
                [&ramp.at, &ramp.first].into_iter().chain(later).collect()
            }
            Self::Cells(pattern) | Self::Noise(pattern) => pattern.expressions().collect(),
            Self::Warp(pattern, amount) => pattern.expressions().chain([&**amount]).collect(),
        }
    }
}

impl Expr {
    /// An expression that changes as often as its most changeable part.
    pub fn new(kind: ExprKind, ty: Type) -> Self {
        let rate = kind.children().iter().map(|child| child.rate).max();
        Self { kind, ty, rate: rate.unwrap_or(Rate::Constant) }
    }

    pub fn number(number: f32) -> Self {
        Self::new(ExprKind::Number(number), Type::Number)
    }
}

impl Program {
    /// Calls `visit` once on each expression that the roots depend on, themselves included.
    pub fn visit<'a>(
        &'a self,
        roots: impl IntoIterator<Item = &'a Expr>,
        visit: impl FnMut(&'a Expr),
    ) {
        self.visit_until(roots, |_| false, visit);
    }

    /// Like [`visit`](Self::visit), but it does not look into the definitions that are `given`.
    pub fn visit_until<'a>(
        &'a self,
        roots: impl IntoIterator<Item = &'a Expr>,
        given: impl Fn(usize) -> bool,
        mut visit: impl FnMut(&'a Expr),
    ) {
        let mut seen = vec![false; self.definitions.len()];
        let mut pending: Vec<&Expr> = roots.into_iter().collect();
        while let Some(expr) = pending.pop() {
            visit(expr);
            pending.extend(expr.kind.children());
            if let ExprKind::Name(index) = expr.kind
                && !given(index)
                && !std::mem::replace(&mut seen[index], true)
            {
                pending.push(&self.definitions[index].value);
            }
        }
    }

    /// Whether a number changes with a slope as `p` does. One that only picks an id, a branch or a
    /// density is constant nearly everywhere, and so doesn't count.
    pub fn has_slope(&self, number: &Expr, own_p: Option<usize>) -> bool {
        let (mut seen, mut pending) = (vec![false; self.definitions.len()], vec![number]);
        while let Some(expr) = pending.pop() {
            let density = expr.kind.pattern().and_then(|pattern| pattern.density.as_ref());
            match expr.kind {
                _ if matches!(expr.ty, Type::Id | Type::Bool) => {}
                ExprKind::Slope(..) => return true,
                ExprKind::Name(index) if Some(index) != own_p && !seen[index] => {
                    seen[index] = true;
                    pending.push(&self.definitions[index].value);
                }
                _ => {
                    pending.extend(expr.kind.children().into_iter().filter(|&child| {
                        density.is_none_or(|density| !std::ptr::eq(child, density))
                    }))
                }
            }
        }
        false
    }

    /// The call that an expression of type `Cells` stands for.
    pub fn pattern<'a>(&'a self, cells: &'a Expr) -> &'a Pattern {
        match &cells.kind {
            ExprKind::Cells(pattern) => pattern,
            ExprKind::Name(index) => self.pattern(&self.definitions[*index].value),
            _ => unreachable!("cells are a call or the name of one"),
        }
    }

    pub fn pattern_mut<'a>(&'a mut self, cells: &'a mut Expr) -> &'a mut Pattern {
        let call = match cells.kind {
            ExprKind::Name(index) => &mut self.definitions[index].value,
            _ => cells,
        };
        let ExprKind::Cells(pattern) = &mut call.kind else {
            unreachable!("cells have no aliases")
        };
        pattern
    }
}
