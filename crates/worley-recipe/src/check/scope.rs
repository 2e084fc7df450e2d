//! What names stand for, and the definitions that they add to the program.
//!
//! A recipe's own word always hides a built-in one, so that adding an input or a function to the
//! language never changes a stored recipe. Only the names in [`RESERVED`] cannot be taken.

use super::{Checker, Result};
use crate::error::{SourceError, Span, suggest};
use crate::program::{Comments, Definition, Expr, ExprKind, Input, Rate};
use crate::syntax::{Keyword, Lambda, Word};
use crate::{Type, functions};
use std::collections::HashMap;
use std::rc::Rc;

/// The inputs of the first release. This list must never grow.
const RESERVED: [&str; 7] = ["p", "phase", "seed", "aspect", "dimensions", "pi", "tau"];

/// What an expression stands for. Only the first kind reaches the program.
#[derive(Clone)]
pub(super) enum Value {
    Expr(Expr),
    /// The point that a scatter is visiting.
    Point,
    /// An index into the program's parameters.
    Image(usize),
    /// A look's outputs.
    Look(Rc<[(String, Expr)]>),
}

/// A function, with the names that stood above it.
#[derive(Clone, Copy)]
pub(super) struct Function<'a> {
    pub lambda: &'a Lambda<'a>,
    pub help: &'a Comments,
    pub frame: Frame,
}

/// Values and functions have separate names: `ring = ring(d)` is fine.
pub(super) enum Meaning<'a> {
    Value(Value),
    Function(Function<'a>),
}

/// One name, in a chain that leads back through all that are visible from it.
pub(super) struct Entry<'a> {
    name: String,
    meaning: Meaning<'a>,
    previous: Option<usize>,
}

/// A place in some file, from which names are looked up.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    /// An index into the sources.
    pub file: usize,
    /// An index into the checker's instances.
    pub instance: usize,
    /// The newest visible entry.
    pub newest: Option<usize>,
    /// Entries before this belong to an outer scope, and may be hidden.
    pub first_own: usize,
}

/// The recipe itself, or one call to `look`: each has inputs of its own.
pub(super) struct Instance<'a> {
    pub position: Expr,
    pub seed: Expr,
    pub phase: Expr,
    /// The functions of each file that it has used, which see these inputs.
    pub used: HashMap<usize, Vec<(&'a str, Function<'a>)>>,
}

impl Default for Instance<'_> {
    fn default() -> Self {
        let input = |input, ty, rate| Expr { kind: ExprKind::Input(input), ty, rate };
        Self {
            position: input(Input::Position, Type::Vec3, Rate::Varying),
            seed: input(Input::Seed, Type::Id, Rate::Uniform),
            phase: input(Input::Phase, Type::Number, Rate::Uniform),
            used: HashMap::new(),
        }
    }
}

impl Instance<'_> {
    /// The definition that is its `p`, unless that is the input.
    pub fn own_p(&self) -> Option<usize> {
        if let ExprKind::Name(index) = self.position.kind { Some(index) } else { None }
    }
}

impl Expr {
    /// Whether repeating it repeats no work.
    fn is_leaf(&self) -> bool {
        self.kind.children().is_empty()
    }
}

impl<'a> Checker<'a> {
    /// The visible entries and their indices, newest first.
    fn visible(&self) -> impl Iterator<Item = (usize, &Entry<'a>)> {
        let chain = std::iter::successors(self.frame.newest, |&at| self.entries[at].previous);
        chain.map(|at| (at, &self.entries[at]))
    }

    /// The visible functions, newest first.
    pub(super) fn functions(&self) -> impl Iterator<Item = (&str, Function<'a>)> {
        self.visible().filter_map(|(_, entry)| match entry.meaning {
            Meaning::Function(function) => Some((entry.name.as_str(), function)),
            Meaning::Value(_) => None,
        })
    }

    pub(super) fn function(&self, name: &str) -> Option<Function<'a>> {
        self.functions().find(|found| found.0 == name).map(|found| found.1)
    }

    /// The visible values, newest first.
    fn values(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.visible().filter_map(|(_, entry)| match &entry.meaning {
            Meaning::Value(value) => Some((entry.name.as_str(), value)),
            Meaning::Function(_) => None,
        })
    }

    pub(super) fn name(&self, name: &str, span: &Span) -> Result<Value> {
        if let Some((_, value)) = self.values().find(|found| found.0 == name) {
            return Ok(value.clone());
        }
        let Some(&(_, input, ty, rate)) = Input::ALL.iter().find(|input| input.0 == name) else {
            return Err(self.unknown_name(name, span));
        };
        let instance = self.instance();
        Ok(Value::Expr(match input {
            Input::Position => instance.position.clone(),
            Input::Seed => instance.seed.clone(),
            Input::Phase => instance.phase.clone(),
            _ => Expr { kind: ExprKind::Input(input), ty, rate },
        }))
    }

    pub(super) fn instance(&self) -> &Instance<'a> {
        &self.instances[self.frame.instance]
    }

    fn unknown_name(&self, name: &str, span: &Span) -> SourceError {
        let is_written = self.file().statements.iter().any(|statement| {
            matches!(statement.keyword, None | Some(Keyword::Param | Keyword::Out))
                && statement.name.text == name
        });
        let help = if is_written {
            "a name can only be used below its definition".to_owned()
        } else if let Some(function) = self.function(name) {
            format!("it is a function: {}", function.usage(name))
        } else if let Some(function) = functions().find(|function| function.name == name) {
            format!("it is a function: {}", function.usage)
        } else if name == "image" {
            "an image is a parameter: `param photo = image`".to_owned()
        } else {
            let defined: Vec<&str> = self.values().map(|found| found.0).collect();
            suggest(name, defined.into_iter().rev().chain(Input::ALL.map(|input| input.0)))
        };
        SourceError::new(span, format!("`{name}` is not defined")).with_help(help)
    }

    /// Gives a name at the top level of a file its value.
    pub(super) fn bind_outermost(&mut self, name: &Word, value: Value) -> Result<()> {
        if RESERVED.contains(&name.text) {
            return Err(taken(name.text, &name.span, "is built in"));
        }
        self.bind(name.text, &name.span, Meaning::Value(value))
    }

    pub(super) fn bind(&mut self, name: &str, span: &Span, meaning: Meaning<'a>) -> Result<()> {
        let kind = std::mem::discriminant(&meaning);
        let is_taken = self
            .visible()
            .take_while(|&(at, _)| at >= self.frame.first_own)
            .filter(|(_, entry)| !self.is_from_helpers(entry))
            .any(|(_, entry)| entry.name == name && std::mem::discriminant(&entry.meaning) == kind);
        if is_taken {
            return Err(taken(name, span, "is already defined"));
        }
        let previous = self.frame.newest.replace(self.entries.len());
        self.entries.push(Entry { name: name.to_owned(), meaning, previous });
        Ok(())
    }

    /// Whether it was brought in from the built-in library, whose names can be hidden like our others.
    fn is_from_helpers(&self, entry: &Entry) -> bool {
        matches!(entry.meaning, Meaning::Function(Function { frame, .. })
            if frame.file != self.frame.file && self.sources[frame.file].is_helpers())
    }

    /// Adds a definition to the program, and gives the expression that reads it.
    pub(super) fn define(&mut self, name: String, value: Expr, comments: Comments) -> Expr {
        let (index, ty, rate) = (self.program.definitions.len(), value.ty, value.rate);
        if let (Rate::PerPoint, Some(visit)) = (rate, &mut self.visit) {
            visit.locals.push(index);
        }
        let bounds = self.bounds(&value);
        self.known_bounds.push(bounds);
        if rate == Rate::Constant {
            self.constants.define(index, &value);
        }
        self.program.definitions.push(Definition { name, value, comments });
        Expr { kind: ExprKind::Name(index), ty, rate }
    }

    /// The same value, in a form that is computed once however often it is read.
    pub(super) fn share(&mut self, role: &str, value: Expr) -> Expr {
        if value.is_leaf() {
            return value;
        }
        let name = self.inner_name(role);
        self.define(name, value, Comments::default())
    }

    /// A name for something that the present statement expands to, such as `drops_age`.
    pub(super) fn inner_name(&mut self, role: &str) -> String {
        match self.stem.as_str() {
            "" => self.unused_name(role),
            stem => self.unused_name(&format!("{stem}_{role}")),
        }
    }

    /// This name, or one like it, that neither the recipe nor an earlier expansion has.
    pub(super) fn unused_name(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        for number in 2.. {
            if self.program_names.insert(name.clone()) {
                break;
            }
            name = format!("{wanted}_{number}");
        }
        name
    }
}

fn taken(name: &str, span: &Span, problem: &str) -> SourceError {
    SourceError::new(span, format!("`{name}` {problem}"))
        .with_help("a name keeps one value; give this one a new name")
}
