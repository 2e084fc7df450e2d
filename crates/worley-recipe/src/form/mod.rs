//! The one typed form that every back end consumes.
//!
//! It is a small shading language: structs, and functions of statements over typed expressions.
//! `lower` turns a checked recipe into it. What an operation means is written once, in
//! `text/operations.glsl`, which `parse` reads and `library` instantiates for the types in use. The
//! shaders' search goes through the same two steps.
//!
//! Patterns, images, inputs and parameters stay whole here, since the CPU hands them to the engine
//! and a shader spells them out.

mod constant;
mod expr;
mod library;
mod lower;
mod parse;
mod slope;

use std::slice;

pub(crate) use constant::Constant;
pub(crate) use expr::{Expr, Kind, Operator};
pub(crate) use library::{Library, Static};
pub(crate) use lower::Lowering;
pub(crate) use parse::Text;
pub(crate) use slope::{Spread, Trend};

use crate::program::{Comments, Gather};
use worley::Settings;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ty {
    /// From one to four components.
    Vector(Scalar, usize),
    /// An index into [`Module::structs`].
    Struct(usize),
    /// What a search of one of [`Module::patterns`] found.
    Cells(usize),
    /// The gradient noise of one of them, with its slopes.
    Waves(usize),
    /// A point of a [`Scatter`].
    Point,
    Image,
}

impl Ty {
    pub const BOOL: Self = Self::Vector(Scalar::Bool, 1);
    pub const INT: Self = Self::Vector(Scalar::Int, 1);
    pub const UINT: Self = Self::Vector(Scalar::Uint, 1);
    pub const FLOAT: Self = Self::floats(1);

    pub const fn floats(width: usize) -> Self {
        Self::Vector(Scalar::Float, width)
    }

    pub fn scalar(self) -> Option<Scalar> {
        if let Self::Vector(scalar, _) = self { Some(scalar) } else { None }
    }

    /// Anything but a vector counts as 1.
    pub fn width(self) -> usize {
        if let Self::Vector(_, width) = self { width } else { 1 }
    }

    pub fn with_width(self, width: usize) -> Self {
        self.scalar().map_or(self, |scalar| Self::Vector(scalar, width))
    }
}

/// Nothing is ever removed from these lists, so an index stays good. A printer starts from the
/// functions that it wants, and finds the rest.
#[derive(Default)]
pub(crate) struct Module {
    pub structs: Vec<Struct>,
    pub globals: Vec<Global>,
    pub functions: Vec<Function>,
    /// The parameters and locals of all the functions.
    pub variables: Vec<Variable>,
    pub patterns: Vec<Pattern>,
}

impl Module {
    pub fn variable(&mut self, name: &str, ty: Ty, origin: Origin) -> usize {
        self.variables.push(Variable { name: name.to_owned(), ty, origin });
        self.variables.len() - 1
    }

    pub fn local(&self, variable: usize) -> Expr {
        Expr::new(Kind::Local(variable), self.variables[variable].ty, [])
    }

    pub fn function(&mut self, function: Function) -> usize {
        self.functions.push(function);
        self.functions.len() - 1
    }

    pub fn call(&self, function: usize, arguments: impl Into<Vec<Expr>>) -> Expr {
        Expr::new(Kind::Call(function), self.functions[function].result, arguments)
    }

    /// The member with this name, if `whole` is a struct that has one.
    pub fn find_member(&self, whole: &Expr, name: &str) -> Option<Expr> {
        let Ty::Struct(of) = whole.ty else { return None };
        let members = &self.structs[of].members;
        let index = members.iter().position(|member| member.name == name)?;
        Some(Expr::new(Kind::Member(index), members[index].ty, [whole.clone()]))
    }

    pub fn member(&self, whole: &Expr, name: &str) -> Expr {
        self.find_member(whole, name).unwrap_or_else(|| panic!("there is no member {name}"))
    }
}

/// The name of a struct, global or function lacks the prefix that a printer gives it.
pub(crate) struct Struct {
    pub name: String,
    pub about: Vec<String>,
    pub members: Vec<Member>,
}

pub(crate) struct Member {
    pub name: String,
    pub ty: Ty,
    pub help: String,
    pub access: Access,
}

/// Who uses a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    /// Nobody, so it is not printed.
    Unused,
    /// Only the module.
    Private,
    /// The user's code may read it.
    Read,
    /// The user's code may set it.
    Set,
}

/// A value that the host gives a shader.
pub(crate) struct Global {
    pub name: String,
    pub help: String,
    pub kind: GlobalKind,
}

pub(crate) enum GlobalKind {
    /// So many rows of four words.
    Rows(usize),
    /// The recipe's image with this number among its images.
    Image { number: usize, is_color: bool },
    /// A control in Godot's inspector.
    Control { hint: String, default: Expr, group: Option<&'static str> },
}

impl GlobalKind {
    /// Where an image with this number is bound. The rows are at 0.
    pub fn binding(number: usize) -> u32 {
        1 + number as u32
    }
}

#[derive(Clone)]
pub(crate) struct Function {
    pub name: String,
    /// Its name in the library's text, by which a back end knows the ones that it has natively.
    pub source: &'static str,
    pub about: Vec<String>,
    pub role: Role,
    pub parameters: Vec<usize>,
    pub result: Ty,
    /// Empty only for the few built-in functions that every back end has.
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Every shading language has it, so its body is only for a back end that doesn't.
    Builtin,
    /// It reads better inside its caller, if it is one expression or is called once.
    Inline,
    Helper,
    /// The user's code may call it.
    Exported,
    /// The recipe itself, whose wording is kept.
    Authored,
}

pub(crate) struct Variable {
    pub name: String,
    pub ty: Ty,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The recipe names it.
    Author,
    /// The library or the lowering names it.
    Named,
    /// It has a name only because it needed one.
    Temporary,
}

/// What is constant about one call to `cells`, `noise`, `warp` or `scatter`. The call's arguments
/// are its position in tiles, its whole counts, its seed, and then the adjustable options.
#[derive(Clone)]
pub(crate) struct Pattern {
    pub settings: Settings,
    /// The engine's names for those options.
    pub adjustable: Vec<&'static str>,
    /// Whether an argument for each axis of the lattice follows those: the gradient of that
    /// coordinate by the picture's own. `edge`, `round`, the neighbour and the crack are then as
    /// they are seen in the picture.
    pub has_jacobian: bool,
    /// Whether a float follows them instead, for [`Kind::Waves`]. Each octave's value and slope are
    /// then multiplied by `worley_kept` of that float times the octave's frequency.
    pub has_blur: bool,
    /// A function with no parameters, whose `p` is a place in the lattice, in tiles. The patterns in
    /// it have no density.
    pub density: Option<usize>,
}

impl Pattern {
    /// Whether the option `warp` is in use, or may be.
    pub fn warps(&self) -> bool {
        self.settings.warp != 0.0 || self.adjustable.contains(&"warp")
    }
}

pub(crate) type Block = Vec<Statement>;

#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub action: Action,
    pub comments: Comments,
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    /// Without a value, the variable's is unspecified.
    Let(usize, Option<Expr>),
    /// The place, and then the value.
    Assign([Expr; 2]),
    If(Expr, [Block; 2]),
    /// Counts up by one, from the first bound to the second.
    For {
        counter: usize,
        bounds: [Expr; 2],
        inclusive: bool,
        body: Block,
    },
    While(Expr, Block),
    Break,
    Return(Expr),
    Scatter(Scatter),
}

/// The value of a scatter's top where no point is in reach.
pub(crate) const NO_TOP: f32 = -1e30;

/// Declares `result`, and gathers into it what `body` returns for each point in reach.
#[derive(Clone, Debug)]
pub(crate) struct Scatter {
    pub gather: Gather,
    pub result: usize,
    /// A [`Kind::Cells`] that places the points, and the reach.
    pub inputs: [Expr; 2],
    pub body: Block,
    /// More sums: variables that are zero before the loop, and that the body adds to once.
    pub totals: Vec<usize>,
}

impl From<Action> for Statement {
    fn from(action: Action) -> Self {
        Self { action, comments: Comments::default() }
    }
}

impl Statement {
    pub fn assign(place: Expr, value: Expr) -> Self {
        debug_assert_eq!(place.ty, value.ty);
        Action::Assign([place, value]).into()
    }

    /// Its own expressions, and the blocks inside it.
    pub fn parts(&self) -> (&[Expr], &[Block]) {
        match &self.action {
            Action::Let(_, value) => (value.as_slice(), &[]),
            Action::Assign(both) => (both, &[]),
            Action::If(condition, branches) => (slice::from_ref(condition), branches),
            Action::For { bounds, body, .. } => (bounds, slice::from_ref(body)),
            Action::While(condition, body) => (slice::from_ref(condition), slice::from_ref(body)),
            Action::Break => (&[], &[]),
            Action::Return(value) => (slice::from_ref(value), &[]),
            Action::Scatter(scatter) => (&scatter.inputs, slice::from_ref(&scatter.body)),
        }
    }

    pub fn parts_mut(&mut self) -> (&mut [Expr], &mut [Block]) {
        match &mut self.action {
            Action::Let(_, value) => (value.as_mut_slice(), &mut []),
            Action::Assign(both) => (both, &mut []),
            Action::If(condition, branches) => (slice::from_mut(condition), branches),
            Action::For { bounds, body, .. } => (bounds, slice::from_mut(body)),
            Action::While(condition, body) => (slice::from_mut(condition), slice::from_mut(body)),
            Action::Break => (&mut [], &mut []),
            Action::Return(value) => (slice::from_mut(value), &mut []),
            Action::Scatter(scatter) => (&mut scatter.inputs, slice::from_mut(&mut scatter.body)),
        }
    }

    /// The variable that it brings into being.
    pub fn declared(&self) -> Option<usize> {
        match self.action {
            Action::Let(variable, _) | Action::For { counter: variable, .. } => Some(variable),
            _ => None,
        }
    }

    /// The variable that it changes, whole or in part.
    pub fn assigned(&self) -> Option<usize> {
        if let Action::Assign([place, _]) = &self.action { place.root() } else { None }
    }
}

/// Visits every statement, before those inside it.
pub(crate) fn each_statement<'a>(block: &'a [Statement], visit: &mut impl FnMut(&'a Statement)) {
    for statement in block {
        visit(statement);
        statement.parts().1.iter().for_each(|inner| each_statement(inner, visit));
    }
}

/// Visits every expression, after its arguments.
pub(crate) fn each_expr<'a>(block: &'a [Statement], visit: &mut impl FnMut(&'a Expr)) {
    each_statement(block, &mut |statement| {
        statement.parts().0.iter().for_each(|expr| expr.each(visit));
    });
}

/// Lets `change` replace every expression, after its arguments.
pub(crate) fn rewrite(block: &mut [Statement], change: &mut impl FnMut(&mut Expr)) {
    for statement in block {
        let (exprs, blocks) = statement.parts_mut();
        exprs.iter_mut().for_each(|expr| expr.rewrite(change));
        blocks.iter_mut().for_each(|inner| rewrite(inner, change));
    }
}

/// Adds statements that stand for one with these comments.
pub(crate) fn splice(block: &mut Block, mut statements: Block, comments: Comments) {
    if let Some(first) = statements.first_mut() {
        first.comments.start_with(comments.clone());
    }
    if let Some(last) = statements.last_mut().filter(|_| !comments.beside.is_empty()) {
        last.comments.beside = comments.beside;
    }
    block.extend(statements);
}
