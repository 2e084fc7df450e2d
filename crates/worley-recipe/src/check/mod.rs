//! The untyped tree to a [`Program`]: names, types, ranges and limits. What passes can always be
//! sampled, whatever its parameters.

mod call;
mod expr;
mod pattern;

use crate::cpu::{Inputs, Lowering};
use crate::error::{SourceError, Span, suggest};
use crate::limits::{MAX_OUTPUTS, MAX_PARAMS, MAX_VOLUME};
use crate::program::{Comments, Definition, Expr, ExprKind, Input, Program, Rate};
use crate::syntax::{File, Keyword, Statement, Term, TermKind};
use crate::{Output, Param, ParamKind, Type};
use std::collections::HashMap;

type Result<T> = std::result::Result<T, SourceError>;

/// The outputs that materials read as one number.
const MAPS: [&str; 4] = ["height", "roughness", "metal", "ao"];

#[derive(Clone, Copy)]
enum Binding {
    Param(usize),
    Definition(usize),
}

struct Checker<'a> {
    file: &'a File<'a>,
    program: Program,
    names: HashMap<&'a str, Binding>,
    /// Evaluates the constant definitions as they come.
    constants: Lowering,
    patterns: usize,
    /// For each parameter, whether a count or a seed depends on it.
    counted: Vec<bool>,
}

pub(crate) fn check(file: File) -> Result<Program> {
    let mut checker = Checker {
        file: &file,
        program: Program { description: file.description.clone(), ..Program::default() },
        names: HashMap::new(),
        constants: Lowering::new(Inputs::default(), 3),
        patterns: 0,
        counted: vec![false; MAX_PARAMS],
    };
    for statement in &file.statements {
        match statement.keyword {
            Some(Keyword::Param) => checker.param(statement)?,
            Some(Keyword::Set) => checker.setting(statement)?,
            Some(Keyword::Out) | None => checker.definition(statement)?,
        }
    }
    checker.finish()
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
    fn bind(&mut self, statement: &'a Statement, binding: Binding) -> Result<()> {
        let name = statement.name.text;
        let problem = if Input::ALL.iter().any(|input| input.0 == name) {
            "is built in"
        } else if self.names.insert(name, binding).is_some() {
            "is already defined"
        } else {
            return Ok(());
        };
        Err(SourceError::new(&statement.name.span, format!("`{name}` {problem}"))
            .with_help("a name keeps one value; give this one a new name"))
    }

    fn param(&mut self, statement: &'a Statement) -> Result<()> {
        let Statement { name, value, range, comments, .. } = statement;
        if self.program.params.len() == MAX_PARAMS {
            let message = format!("a recipe has at most {MAX_PARAMS} parameters");
            return Err(SourceError::new(&name.span, message));
        }
        let kind = match (&value.kind, range) {
            (&TermKind::Color(default), None) => ParamKind::Color { default },
            (TermKind::Color(_), Some([min, _])) => {
                return Err(SourceError::new(&min.span, "a colour has no range"));
            }
            (_, None) => {
                return Err(SourceError::new(
                    &value.span,
                    "a parameter needs a range, or a colour",
                )
                .with_help("write `param size = 0.5 in 0..1` or `param tint = #86603c`"));
            }
            (_, Some(range)) => self.number_param(value, range)?,
        };
        self.bind(statement, Binding::Param(self.program.params.len()))?;
        let help = help_text(comments);
        self.program.params.push(Param { name: name.text.to_owned(), help, kind });
        Ok(())
    }

    fn number_param(&mut self, value: &Term, [low, high]: &[Term; 2]) -> Result<ParamKind> {
        let default = self.constant(value, "a default")?;
        let (min, max) = (self.constant(low, "a range")?, self.constant(high, "a range")?);
        if min >= max {
            return Err(SourceError::new(&(low.span.start..high.span.end), "this range is empty")
                .with_help("write the smaller number first"));
        }
        if !(min..=max).contains(&default) {
            let message = format!("the default must be from {min} to {max}, not {default}");
            return Err(SourceError::new(&value.span, message));
        }
        let whole =
            [default, min, max].iter().all(|number| number.fract() == 0.0) && max - min > 1.0;
        Ok(ParamKind::Number { default, min, max, whole })
    }

    fn definition(&mut self, statement: &'a Statement) -> Result<()> {
        let Statement { name, comments, .. } = statement;
        let index = self.program.definitions.len();
        let mut value = self.expr(&statement.value)?;
        if value.ty == Type::Cells && matches!(value.kind, ExprKind::Name(_)) {
            return Err(SourceError::new(&statement.value.span, "these cells already have a name")
                .with_help("use that name, or choose one of their values, such as .f1"));
        }
        if statement.keyword == Some(Keyword::Out) {
            if self.program.outputs.len() == MAX_OUTPUTS {
                let message = format!("a recipe has at most {MAX_OUTPUTS} outputs");
                return Err(SourceError::new(&name.span, message));
            }
            value = output_value(name.text, value, &statement.value.span)?;
            let (name, help) = (name.text.to_owned(), help_text(comments));
            self.program.outputs.push(Output { name, help, ty: value.ty, definition: index });
        }
        self.bind(statement, Binding::Definition(index))?;
        self.constants.define((value.rate == Rate::Constant).then_some(&value));
        let (name, comments) = (name.text.to_owned(), comments.clone());
        self.program.definitions.push(Definition { name, value, comments });
        Ok(())
    }

    fn setting(&mut self, Statement { name, value, .. }: &Statement) -> Result<()> {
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
            other => {
                return Err(SourceError::new(&name.span, format!("there is no setting `{other}`"))
                    .with_help(suggest(other, ["light", "relief", "volume"])));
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

    fn finish(mut self) -> Result<Program> {
        let statements = &self.file.statements;
        if self.program.outputs.is_empty() {
            let span = statements.last().map_or(0..0, |last| last.name.span.clone());
            return Err(SourceError::new(&span, "the recipe has no output")
                .with_help("mark one with `out`, as in `out height = cells(p, count: 8).f1`"));
        }
        let light =
            statements.iter().find(|s| s.keyword == Some(Keyword::Set) && s.name.text == "light");
        if let Some(light) = light
            && !self.program.outputs.iter().any(|output| output.name == "height")
        {
            return Err(SourceError::new(&light.name.span, "there is no height to light")
                .with_help("add `out height = ...`"));
        }
        for (param, counted) in self.program.params.iter_mut().zip(self.counted) {
            if let ParamKind::Number { whole, .. } = &mut param.kind {
                *whole &= counted;
            }
        }
        Ok(self.program)
    }
}

fn require_uniform(value: Expr, term: &Term, what: &str) -> Result<Expr> {
    if value.rate == Rate::Varying {
        return Err(SourceError::new(&term.span, format!("{what} must be the same everywhere"))
            .with_help("it may depend on parameters and `phase`, but not on `p`, cells or noise"));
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
