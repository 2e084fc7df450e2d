//! Typing the expressions that are not calls to built-in functions: literals, members and swizzles.

use super::scope::Value;
use super::{Checker, Result, a, mismatch};
use crate::Type;
use crate::error::{SourceError, Span, suggest};
use crate::limits::{MAX_EXPANDED_NESTING, MAX_TERMS};
use crate::program::{Expr, ExprKind, Field, PointField, Rate};
use crate::syntax::{Term, TermKind, Word};
use worley::Value::Edge;

/// `Field::Second` or `Field::Neighbor`.
type OtherPoint = fn(PointField) -> Field;

impl Value {
    /// Refuses the kinds that only the checker knows.
    pub(super) fn into_expr(self, span: &Span) -> Result<Expr> {
        let (found, help) = match self {
            Self::Expr(value) => return Ok(value),
            Self::Point => ("a scatter's point", "choose .id, .offset or .point".to_owned()),
            Self::Image(_) => ("an image", "read it with sample(image, p)".to_owned()),
            Self::Look(outputs) => {
                ("a look", format!("choose one of its outputs, such as .{}", outputs[0].0))
            }
        };
        Err(SourceError::new(span, format!("expected a value, found {found}")).with_help(help))
    }
}

impl Checker<'_> {
    pub(super) fn expr(&mut self, term: &Term) -> Result<Expr> {
        self.value(term)?.into_expr(&term.span)
    }

    /// A part of a larger expression. A scatter gets a definition of its own, as back ends expect.
    /// So does a function's result, which keeps every expression as shallow as it is in the text.
    fn value(&mut self, term: &Term) -> Result<Value> {
        match (self.unshared(term)?, &term.kind) {
            (Value::Expr(value), TermKind::Call(function, _))
                if matches!(value.kind, ExprKind::Scatter(_))
                    || self.function(function.text).is_some() =>
            {
                Ok(Value::Expr(self.share(function.text, value)))
            }
            (value, _) => Ok(value),
        }
    }

    /// Like [`value`](Self::value), for a caller that will make a definition of it.
    pub(super) fn unshared(&mut self, term: &Term) -> Result<Value> {
        self.count_term(&term.span)?;
        if self.depth >= MAX_EXPANDED_NESTING && self.expansions > 0 {
            let message =
                format!("calls and their bodies nest at most {MAX_EXPANDED_NESTING} deep");
            return Err(SourceError::new(&term.span, message));
        }
        self.depth += 1;
        let value = match &term.kind {
            &TermKind::Number(number) => Value::Expr(Expr::number(number)),
            &TermKind::Color(color) => Value::Expr(Expr::new(ExprKind::Color(color), Type::Color)),
            TermKind::Name(name) => self.name(name, &term.span)?,
            TermKind::Call(name, arguments) => match self.function(name.text) {
                Some(function) => self.expand(name, function, arguments)?,
                None if name.text == "look" => self.look(name, arguments)?,
                None => Value::Expr(self.call(name, arguments, &term.span)?),
            },
            TermKind::Member(inner, member) => Value::Expr(self.member(inner, member)?),
            TermKind::Text(_) => {
                return Err(SourceError::new(&term.span, "expected a value, found a quoted name")
                    .with_help("only `use` and `look` take one"));
            }
            TermKind::Lambda(_) => {
                return Err(SourceError::new(&term.span, "expected a value, found a function")
                    .with_help("only the `sum` and `top` of `scatter` take one"));
            }
        };
        self.depth -= 1;
        Ok(value)
    }

    /// Counting as it expands stops a recipe that doubles at every call before it takes any time.
    pub(super) fn count_term(&mut self, span: &Span) -> Result<()> {
        self.terms += 1;
        if self.terms > MAX_TERMS {
            let message =
                format!("a recipe expands to at most {MAX_TERMS} numbers, names and operations");
            return Err(SourceError::new(span, message).with_help(
                "each call counts its whole function or look; name a result to reuse it",
            ));
        }
        Ok(())
    }

    fn member(&mut self, inner: &Term, member: &Word) -> Result<Expr> {
        let name = member.text;
        let unknown = |owner: &str, known: Vec<&str>| {
            SourceError::new(&member.span, format!("{owner} has no `{name}`"))
                .with_help(suggest(name, known))
        };
        let point_field = |owner: &str, fields: &[(&str, PointField, Type)]| {
            let found = fields.iter().find(|field| field.0 == name).map(|field| (field.1, field.2));
            found.ok_or_else(|| unknown(owner, fields.iter().map(|field| field.0).collect()))
        };
        match self.value(inner)? {
            Value::Look(outputs) => match outputs.iter().find(|output| output.0 == name) {
                Some((_, value)) => Ok(value.clone()),
                None => Err(unknown("this look", outputs.iter().map(|o| o.0.as_str()).collect())),
            },
            Value::Point => {
                let (field, ty) = point_field("a scatter's point", &PointField::ALL[1..])?;
                Ok(Expr { kind: ExprKind::Visited(field), ty, rate: Rate::PerPoint })
            }
            other => match other.into_expr(&inner.span)? {
                top if top.ty == Type::Top => {
                    let (field, ty) = point_field("a scatter's top", &PointField::ALL)?;
                    Ok(Expr::new(ExprKind::Top(Box::new(top), field), ty))
                }
                cells if cells.ty == Type::Cells => self.field(cells, member),
                value => match self.other_point(&value) {
                    Some((cells, other)) => {
                        let (field, ty) = point_field("a point", &PointField::ALL[1..])?;
                        Ok(Expr::new(ExprKind::Field(Box::new(cells.clone()), other(field)), ty))
                    }
                    None => swizzle(value, member),
                },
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
        Expr::new(
            ExprKind::Call(crate::op::Op::Reseed, vec![self.instance().seed.clone(), value]),
            Type::Id,
        )
    }

    /// For the id of a second point or a neighbour, its cells and the way to its other fields.
    fn other_point<'e>(&'e self, id: &'e Expr) -> Option<(&'e Expr, OtherPoint)> {
        match &id.kind {
            ExprKind::Field(cells, Field::Second(PointField::Id)) => Some((cells, Field::Second)),
            ExprKind::Field(cells, Field::Neighbor(PointField::Id)) => {
                Some((cells, Field::Neighbor))
            }
            &ExprKind::Name(index) => self.other_point(&self.program.definitions[index].value),
            _ => None,
        }
    }

    fn field(&mut self, mut cells: Expr, member: &Word) -> Result<Expr> {
        let name = member.text;
        let Some(&(_, field, ty)) = Field::ALL.iter().find(|field| field.0 == name) else {
            let help = match name {
                "random" => "write random(cells.id)".to_owned(),
                _ => suggest(name, Field::ALL.map(|field| field.0)),
            };
            let message = format!("cells have no value `{name}`");
            return Err(SourceError::new(&member.span, message).with_help(help));
        };
        match field {
            // Its other fields must come from the same search.
            Field::Second(_) | Field::Neighbor(_) => cells = self.share("cells", cells),
            Field::Border { .. } => self.program.pattern_mut(&mut cells).is_seen = true,
            _ => {}
        }
        let needs = match field {
            Field::Distance(value) => Some(value),
            Field::Neighbor(_) | Field::Crack | Field::Border { .. } => Some(Edge),
            _ => None,
        };
        if let Some(value) = needs {
            let engine = self.program.pattern(&cells).settings.build();
            engine.and_then(|engine| engine.check(value)).map_err(|error| {
                SourceError::new(&member.span, error.to_string().replace(&value.to_string(), name))
                    .with_help("with this metric, f2_minus_f1 is zero on the borders")
            })?;
        }
        Ok(Expr::new(ExprKind::Field(Box::new(cells), field), ty))
    }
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
