//! `sample` and `sample_alpha`.

use super::options::Options;
use super::scope::Value;
use super::{Checker, Result, mismatch};
use crate::error::SourceError;
use crate::program::{Expr, ExprKind, Rate, Sample};
use crate::syntax::{Argument, Term, TermKind, Word};
use crate::{ParamKind, Type};

impl Checker<'_> {
    pub(super) fn sample(&mut self, function: &Word, arguments: &[Argument]) -> Result<Expr> {
        let name = function.text;
        let [
            Argument { label: None, value: image },
            Argument { label: None, value: at },
            options @ ..,
        ] = arguments
        else {
            let message = format!("`{name}` needs an image, and then a position");
            return Err(SourceError::new(&function.span, message)
                .with_help(format!("write {name}(photo, p), below `param photo = image`")));
        };
        let param = self.image(image)?;
        let position = match self.expr(at)? {
            flat if flat.ty == Type::Vec2 => flat,
            deep if deep.ty.width() == Some(3) => swizzle(deep, &[0, 1], Type::Vec2),
            other => return Err(mismatch(&at.span, "a vec2 or vec3", other.ty)),
        };
        let clamp = match Options::new(name, options)?.get("edge") {
            None | Some(Term { kind: TermKind::Name("wrap"), .. }) => false,
            Some(Term { kind: TermKind::Name("clamp"), .. }) => true,
            Some(other) => {
                return Err(SourceError::new(&other.span, "this is not an edge")
                    .with_help("choose from wrap, clamp"));
            }
        };
        self.charge(self.repeats(position.rate), &function.span)?;
        // Back ends read an image for each sample, even at a position that never changes.
        let rate = position.rate.max(Rate::Varying);
        let sample = Box::new(Sample { param, position, clamp });
        let texel = Expr { kind: ExprKind::Sample(sample), ty: Type::Vec4, rate };
        Ok(match self.program.params[param].kind {
            _ if name == "sample_alpha" => swizzle(texel, &[3], Type::Number),
            ParamKind::Image { data: true } => texel,
            _ => swizzle(texel, &[0, 1, 2], Type::Color),
        })
    }

    /// The parameter that an expression names, which must be an image.
    pub(super) fn image(&mut self, term: &Term) -> Result<usize> {
        let refusal = || {
            SourceError::new(&term.span, "expected an image")
                .with_help("declare `param photo = image` above, and write its name here")
        };
        if matches!(term.kind, TermKind::Text(_)) {
            return Err(refusal());
        }
        match self.unshared(term)? {
            Value::Image(param) => Ok(param),
            _ => Err(refusal()),
        }
    }
}

fn swizzle(vector: Expr, indices: &[usize], ty: Type) -> Expr {
    Expr::new(ExprKind::Swizzle(Box::new(vector), indices.to_vec()), ty)
}
