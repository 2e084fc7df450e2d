//! The untyped tree to a [`Program`]: names, types, ranges and limits. What passes can always be
//! sampled, whatever its parameters.

mod bounds;
mod call;
mod density;
mod expr;
mod function;
mod look;
mod options;
mod param;
mod pattern;
mod sample;
mod scatter;
mod scope;
mod slope;

pub(crate) use options::{engine_options, is_choice};

use crate::cpu::{Inputs, Lowering};
use crate::error::{SourceError, Span, suggest};
use crate::limits::{MAX_OUTPUTS, MAX_PARAMS, MAX_VOLUME};
use crate::op::Op;
use crate::program::{Comments, Expr, ExprKind, Program, Rate};
use crate::sources::{Source, is_file};
use crate::syntax::{self, File, Keyword, Statement, Term};
use crate::vocabulary::SETTINGS;
use crate::{Output, ParamKind, Type, Word, WordKind};
use scatter::Visit;
use scope::{Entry, Frame, Instance, Value};
use std::collections::HashSet;

type Result<T> = std::result::Result<T, SourceError>;

/// The outputs that materials read as one number.
const MAPS: [&str; 4] = ["height", "roughness", "metal", "ao"];

struct Checker<'a> {
    sources: &'a [Source],
    /// The tree of each source. The first is the recipe's own.
    files: &'a [File<'a>],
    program: Program,

    /// Where the expression being checked stands.
    frame: Frame,
    entries: Vec<Entry<'a>>,
    instances: Vec<Instance<'a>>,
    visit: Option<Visit>,
    /// The name of the recipe's statement being checked, which starts the names of its expansions.
    stem: String,
    /// The names that the program's parameters and definitions have, or will have.
    program_names: HashSet<String>,

    /// Evaluates the constant definitions as they come.
    constants: Lowering,
    /// The [`bounds`](Self::bounds) of each definition.
    known_bounds: Vec<[f32; 2]>,
    /// For each parameter, whether a count or a seed depends on it.
    counted: Vec<bool>,

    patterns: usize,
    terms: usize,
    /// The expressions, and the calls and uses, that are open around the present one.
    depth: usize,
    expansions: usize,
}

/// `sources` are those that [`gather`](crate::sources::gather) found for the text.
pub(crate) fn check(text: &str, sources: &[Source]) -> Result<Program> {
    let texts = sources.iter().map(|source| source.file.as_ref().map_or(text, |file| &file.text));
    let files = texts.map(syntax::parse).collect::<Result<Vec<_>>>()?;
    let own = &files[0];
    let named = own.statements.iter().filter(|statement| {
        matches!(statement.keyword, None | Some(Keyword::Param | Keyword::Out))
    });
    let mut checker = Checker {
        sources,
        files: &files,
        program: Program { description: own.description.clone(), ..Program::default() },
        frame: Frame::default(),
        entries: Vec::new(),
        instances: vec![Instance::default()],
        visit: None,
        stem: String::new(),
        program_names: named.map(|statement| statement.name.text.to_owned()).collect(),
        constants: Lowering::new(Inputs::default(), 3),
        known_bounds: Vec::new(),
        counted: vec![false; MAX_PARAMS],
        patterns: 0,
        terms: 0,
        depth: 0,
        expansions: 0,
    };
    let mut alpha = None;
    for statement in &own.statements {
        checker.statement(statement, &mut alpha)?;
    }
    checker.finish(alpha)
}

fn help_text(comments: &Comments) -> String {
    if comments.beside.is_empty() { comments.above.join(" ") } else { comments.beside.clone() }
}

/// "a number", "an id".
fn a(ty: Type) -> String {
    match ty {
        Type::Cells => "cells".to_owned(),
        Type::Id => "an id".to_owned(),
        _ => format!("a {ty}"),
    }
}

/// A type error, with the usual way from the type that was found to the one that is wanted.
fn mismatch(span: &Span, wanted: &str, found: Type) -> SourceError {
    let error = SourceError::new(span, format!("expected {wanted}, found {}", a(found)));
    error.with_help(match found {
        Type::Cells => "choose one of their values, such as .f1, .edge or .id",
        Type::Top => "choose .value, .id, .offset or .point",
        Type::Id => "random(id) makes a number of an id",
        Type::Bool => "`condition ? 1 : 0` makes a number of a condition",
        _ if wanted == "a condition" => "compare a number, as in `x > 0.5`",
        Type::Number => "vec2(x), vec3(x) and rgb(x) repeat a number",
        Type::Color => "take a channel such as .r, or luminance(colour)",
        Type::Vec2 if wanted != "a number" => "vec3(v, 0) extends a vec2, and .xy shortens a vec3",
        _ => "take components, as in .x or .xy, or its length(v)",
    })
}

impl<'a> Checker<'a> {
    fn file(&self) -> &'a File<'a> {
        &self.files[self.frame.file]
    }

    /// The source that a quoted name in the present file leads to.
    fn link(&self, name: &str) -> usize {
        self.sources[self.frame.file].links[name]
    }

    /// A statement of the recipe itself, whose names the program keeps as they are.
    fn statement(&mut self, statement: &'a Statement<'a>, alpha: &mut Option<Expr>) -> Result<()> {
        let name = &statement.name;
        let own_name = |_: &mut Self| name.text.to_owned();
        self.stem = if statement.keyword == Some(Keyword::Use) { "" } else { name.text }.to_owned();
        match statement.keyword {
            Some(Keyword::Fn) => self.declare(statement).map(drop),
            Some(Keyword::Use) => self.import(name),
            Some(Keyword::Set) => self.setting(statement, alpha),
            Some(Keyword::Param) => {
                let kind = self.param_kind(statement)?;
                let value = self.add_param(name.text.to_owned(), statement, kind)?;
                self.bind_outermost(name, value)
            }
            Some(Keyword::Out) => {
                let value = self.output(statement, own_name)?;
                self.add_output(&value, help_text(&statement.comments), &name.span).map(drop)
            }
            None => {
                let value = self.named(statement, own_name)?;
                self.bind_outermost(name, value)
            }
        }
    }

    /// Defines the value of `name = value`, under the name that `program_name` gives.
    fn named(
        &mut self,
        statement: &Statement,
        program_name: impl FnOnce(&mut Self) -> String,
    ) -> Result<Value> {
        Ok(match self.unshared(&statement.value)? {
            // Back ends keep a search's results under one name.
            Value::Expr(
                alias @ Expr { kind: ExprKind::Name(_), ty: Type::Cells | Type::Top, .. },
            ) => Value::Expr(alias),
            Value::Expr(value) => {
                let name = program_name(self);
                Value::Expr(self.define(name, value, statement.comments.clone()))
            }
            other => other,
        })
    }

    /// Defines and binds `out name = value`, and gives the expression that reads it.
    fn output(
        &mut self,
        Statement { name, value: term, comments, .. }: &Statement,
        program_name: impl FnOnce(&mut Self) -> String,
    ) -> Result<Expr> {
        let mut value = self.unshared(term)?.into_expr(&term.span)?;
        if matches!(value.kind, ExprKind::Scatter(_)) {
            value = self.share("scatter", value);
        }
        let value = output_value(name.text, value, &term.span)?;
        let program_name = program_name(self);
        let value = self.define(program_name, value, comments.clone());
        self.bind_outermost(name, Value::Expr(value.clone()))?;
        Ok(value)
    }

    /// Makes an output of the definition that `value` names, and gives its place among the outputs.
    fn add_output(&mut self, value: &Expr, help: String, span: &Span) -> Result<usize> {
        let ExprKind::Name(definition) = value.kind else { unreachable!("an output has a name") };
        let index = self.program.outputs.len();
        if index == MAX_OUTPUTS {
            return Err(SourceError::new(
                span,
                format!("a recipe has at most {MAX_OUTPUTS} outputs"),
            ));
        }
        let name = self.program.definitions[definition].name.clone();
        self.program.outputs.push(Output { name, help, ty: value.ty, definition });
        Ok(index)
    }

    fn setting(&mut self, statement: &Statement, alpha: &mut Option<Expr>) -> Result<()> {
        let Statement { name, value, .. } = statement;
        let repeated = match name.text {
            "light" | "relief" => {
                let fraction = self.uniform(value, name.text)?;
                self.within(&fraction, value, name.text, 0.0, 1.0)?;
                let Program { light, relief, .. } = &mut self.program;
                if name.text == "light" { light } else { relief }.replace(fraction).is_some()
            }
            "volume" => {
                let side = self.constant(value, "volume")?;
                self.within(&Expr::number(side), value, "volume", 1.0, MAX_VOLUME)?;
                self.program.volume.replace(side as usize).is_some()
            }
            "alpha" => alpha.replace(self.typed(value, Type::Number)?).is_some(),
            other => {
                return Err(SourceError::new(&name.span, format!("there is no setting `{other}`"))
                    .with_help(suggest(other, SETTINGS.map(|setting| setting.0))));
            }
        };
        if repeated {
            return Err(SourceError::new(&name.span, format!("`{}` is set twice", name.text)));
        }
        Ok(())
    }

    /// A finite number that the text fixes.
    fn constant(&mut self, term: &Term, what: &str) -> Result<f32> {
        let value = self.typed(term, Type::Number)?;
        if value.rate != Rate::Constant {
            return Err(SourceError::new(&term.span, format!("{what} must be a constant"))
                .with_help("write a number: it cannot depend on a parameter or an input"));
        }
        let number = self.constants.numbers(&value)[0];
        if !number.is_finite() {
            return Err(SourceError::new(&term.span, format!("{what} must be finite")));
        }
        Ok(number)
    }

    /// A number that is the same for every sample.
    fn uniform(&mut self, term: &Term, what: &str) -> Result<Expr> {
        require_uniform(self.typed(term, Type::Number)?, term, what)
    }

    /// Refuses a constant out of range. Anything else is clamped when it is known.
    fn within(&mut self, value: &Expr, term: &Term, what: &str, min: f32, max: f32) -> Result<()> {
        if value.rate == Rate::Constant
            && let Some(number) =
                self.constants.numbers(value).iter().find(|&n| !(min..=max).contains(n))
        {
            let message = format!("{what} must be from {min} to {max}, not {number}");
            return Err(SourceError::new(&term.span, message));
        }
        Ok(())
    }

    /// Notes that the parameters in a count or a seed only matter in whole steps.
    fn count_by(&mut self, value: &Expr) {
        if value.rate == Rate::Uniform {
            self.program.visit([value], |part| {
                if let ExprKind::Param(index) = part.kind {
                    self.counted[index] = true;
                }
            });
        }
    }

    fn finish(mut self, alpha: Option<Expr>) -> Result<Program> {
        let statements = &self.file().statements;
        if self.program.outputs.is_empty() {
            return Err(no_output(statements));
        }
        let setting = |name: &str| {
            statements.iter().find(|s| s.keyword == Some(Keyword::Set) && s.name.text == name)
        };
        if let Some((alpha, statement)) = alpha.zip(setting("alpha")) {
            self.program.alpha = Some(self.alpha_output(alpha, &statement.name.span)?);
        }
        if let Some(light) = setting("light")
            && !self.program.outputs.iter().any(|output| output.name == "height")
        {
            return Err(SourceError::new(&light.name.span, "there is no height to light")
                .with_help("add `out height = ...`"));
        }
        for (param, counted) in self.program.params.iter_mut().zip(&self.counted) {
            if let ParamKind::Number { whole, .. } = &mut param.kind {
                *whole &= counted;
            }
        }
        let functions = self.functions().map(|(name, function)| {
            Word::new(WordKind::Function, &function.usage(name), &help_text(function.help))
        });
        self.program.functions = functions.collect();
        self.program.functions.reverse();
        let names = self.sources.iter().filter_map(|source| Some(&source.file.as_ref()?.name));
        self.program.files = names.filter(|name| is_file(name)).cloned().collect();
        Ok(self.program)
    }

    /// The output for `set alpha`, which is kept from 0 to 1. It comes after all the others, unless
    /// the setting names an output called `alpha`, whose place it takes.
    fn alpha_output(&mut self, alpha: Expr, span: &Span) -> Result<usize> {
        let outputs = &self.program.outputs;
        let namesake = outputs.iter().position(|output| output.name == "alpha");
        let replaced = namesake
            .filter(|&at| matches!(alpha.kind, ExprKind::Name(n) if n == outputs[at].definition));
        let is_free = namesake == replaced;
        let name = if is_free { "alpha".to_owned() } else { self.unused_name("opacity") };
        // An output's name matters outside the recipe, and a plain definition's does not.
        if let Some(plain) = self.program.definitions.iter().position(|other| other.name == name) {
            self.program.definitions[plain].name = self.unused_name("raw_alpha");
        }
        let alpha = self.define(name, saturated(alpha), Comments::default());
        let Some(index) = replaced else {
            return self.add_output(&alpha, "The opacity, from 0 (clear) to 1".to_owned(), span);
        };
        self.program.outputs[index].definition = self.program.definitions.len() - 1;
        Ok(index)
    }
}

fn saturated(number: Expr) -> Expr {
    Expr::new(ExprKind::Call(Op::Saturate, vec![number]), Type::Number)
}

fn no_output(statements: &[Statement]) -> SourceError {
    let span = statements.last().map_or(0..0, |last| last.name.span.clone());
    SourceError::new(&span, "the recipe has no output")
        .with_help("mark one with `out`, as in `out height = cells(p, count: 8).f1`")
}

fn require_uniform(value: Expr, term: &Term, what: &str) -> Result<Expr> {
    if value.rate > Rate::Uniform {
        return Err(SourceError::new(&term.span, format!("{what} must be the same everywhere"))
            .with_help(
                "it may depend on parameters and `phase`, but not on `p`, cells, noise or images",
            ));
    }
    Ok(value)
}

/// Gives the outputs that materials read the types that they expect.
fn output_value(name: &str, value: Expr, span: &Span) -> Result<Expr> {
    match (name, value.ty) {
        ("color" | "emission", Type::Color) => Ok(value),
        ("color" | "emission", Type::Number | Type::Vec3) => {
            Ok(Expr::new(ExprKind::Vector(vec![value]), Type::Color))
        }
        ("color" | "emission", found) => Err(mismatch(span, "a colour", found)),
        (_, found) if MAPS.contains(&name) && found != Type::Number => {
            Err(mismatch(span, "a number", found))
        }
        (_, found) if found.width().is_none() => {
            Err(mismatch(span, "a number, vector or colour", found))
        }
        _ => Ok(value),
    }
}
