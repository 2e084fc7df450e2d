//! Typing the expressions that are not calls: literals, names, fields and swizzles.

use super::{Binding, Checker, Result, a, mismatch};
use crate::error::{SourceError, Span, suggest};
use crate::program::{Expr, ExprKind, Field, Input, Rate};
use crate::syntax::{Keyword, Term, TermKind, Word};
use crate::{ParamKind, Type, functions};

impl Checker<'_> {
    pub(super) fn expr(&mut self, term: &Term) -> Result<Expr> {
        match &term.kind {
            &TermKind::Number(number) => Ok(Expr::number(number)),
            &TermKind::Color(color) => Ok(Expr::new(ExprKind::Color(color), Type::Color)),
            TermKind::Name(name) => self.name(name, &term.span),
            TermKind::Call(function, arguments) => self.call(function, arguments, &term.span),
            TermKind::Member(inner, member) => match self.expr(inner)? {
                cells if cells.ty == Type::Cells => self.field(cells, member),
                vector => swizzle(vector, member),
            },
        }
    }

    pub(super) fn typed(&mut self, term: &Term, wanted: Type) -> Result<Expr> {
        let value = self.expr(term)?;
        if !fits(value.ty, wanted) {
            return Err(mismatch(&term.span, &a(wanted), value.ty));
        }
        Ok(self.convert(value, wanted))
    }

    /// A value that [`fits`], as the wanted type.
    pub(super) fn convert(&mut self, value: Expr, wanted: Type) -> Expr {
        if (value.ty, wanted) != (Type::Number, Type::Id) {
            return value;
        }
        self.count_by(&value);
        Expr::new(ExprKind::Call(crate::op::Op::Reseed, vec![seed(), value]), Type::Id)
    }

    fn name(&self, name: &str, span: &Span) -> Result<Expr> {
        let (kind, ty, rate) = match self.names.get(name) {
            Some(&Binding::Param(index)) => match self.program.params[index].kind {
                ParamKind::Number { .. } => (ExprKind::Param(index), Type::Number, Rate::Uniform),
                _ => (ExprKind::Param(index), Type::Color, Rate::Uniform),
            },
            Some(&Binding::Definition(index)) => {
                let value = &self.program.definitions[index].value;
                (ExprKind::Name(index), value.ty, value.rate)
            }
            None => match Input::ALL.iter().find(|input| input.0 == name) {
                Some(&(_, input, ty, rate)) => (ExprKind::Input(input), ty, rate),
                None => return Err(self.unknown_name(name, span)),
            },
        };
        Ok(Expr { kind, ty, rate })
    }

    fn unknown_name(&self, name: &str, span: &Span) -> SourceError {
        let statements = self.file.statements.iter().filter(|s| s.keyword != Some(Keyword::Set));
        let mut written = statements.map(|statement| statement.name.text);
        let defined = written.clone().take(self.names.len());
        let help = if written.any(|later| later == name) {
            "a name can only be used below its definition".to_owned()
        } else if let Some(function) = functions().find(|function| function.name == name) {
            format!("it is a function: {}", function.usage)
        } else {
            suggest(name, defined.chain(Input::ALL.map(|input| input.0)))
        };
        SourceError::new(span, format!("`{name}` is not defined")).with_help(help)
    }

    fn field(&self, cells: Expr, member: &Word) -> Result<Expr> {
        let name = member.text;
        let Some(&(_, field, ty)) = Field::ALL.iter().find(|field| field.0 == name) else {
            let help = match name {
                "random" => "write random(cells.id)".to_owned(),
                _ => suggest(name, Field::ALL.map(|field| field.0)),
            };
            let message = format!("cells have no value `{name}`");
            return Err(SourceError::new(&member.span, message).with_help(help));
        };
        if let Field::Distance(value) = field {
            let engine = self.program.pattern(&cells).settings.build();
            engine.and_then(|engine| engine.check(value)).map_err(|error| {
                SourceError::new(&member.span, error.to_string())
                    .with_help("with this metric, f2_minus_f1 is zero on the borders")
            })?;
        }
        Ok(Expr::new(ExprKind::Field(Box::new(cells), field), ty))
    }
}

pub(super) fn seed() -> Expr {
    Expr { kind: ExprKind::Input(Input::Seed), ty: Type::Id, rate: Rate::Uniform }
}

pub(super) fn fits(found: Type, wanted: Type) -> bool {
    found == wanted
        || matches!((found, wanted), (Type::Color, Type::Vec3) | (Type::Number, Type::Id))
}

fn swizzle(vector: Expr, member: &Word) -> Result<Expr> {
    let error =
        SourceError::new(&member.span, format!("{} has no `{}`", a(vector.ty), member.text));
    let Some(width @ 2..) = vector.ty.width() else {
        return Err(error.with_help("only vectors, colours and cells have parts"));
    };
    let indices_in = |letters: &str| -> Option<Vec<usize>> {
        member.text.chars().map(|letter| letters[..width].find(letter)).collect()
    };
    let indices = indices_in("xyzw").or_else(|| indices_in("rgba"));
    let Some(indices) = indices.filter(|indices| indices.len() <= 4) else {
        let (axes, channels) = (&"xyzw"[..width], &"rgba"[..width]);
        return Err(
            error.with_help(format!("use up to four letters of `{axes}`, or of `{channels}`"))
        );
    };
    let ty = match indices.len() {
        1 => Type::Number,
        2 => Type::Vec2,
        3 if vector.ty == Type::Color => Type::Color,
        3 => Type::Vec3,
        _ => Type::Vec4,
    };
    Ok(Expr::new(ExprKind::Swizzle(Box::new(vector), indices), ty))
}
