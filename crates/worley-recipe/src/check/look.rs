//! `look`: another recipe, expanded where it is called, with inputs and parameters of its own.

use super::options::Options;
use super::scope::{Frame, Instance, Value};
use super::{Checker, Result, no_output, output_value, saturated};
use crate::error::{SourceError, Span};
use crate::limits::MAX_LOOKS;
use crate::op::Op;
use crate::program::{Comments, Expr, ExprKind, Input, Rate};
use crate::syntax::{Argument, Keyword, Statement, Term, TermKind, Word};
use crate::{ParamKind, Type};

impl<'a> Checker<'a> {
    pub(super) fn look(&mut self, function: &Word, arguments: &[Argument]) -> Result<Value> {
        let [
            Argument { label: None, value: Term { kind: TermKind::Text(name), span, .. } },
            Argument { label: None, value: position },
            options @ ..,
        ] = arguments
        else {
            let message = "`look` needs a name in quotes, and then a position";
            return Err(SourceError::new(&function.span, message)
                .with_help("write look(\"mud\", p) or look(\"mine.worley\", p)"));
        };
        let file = self.link(name);
        let statements = &self.files[file].statements;
        let params = statements.iter().filter(|s| s.keyword == Some(Keyword::Param));
        let params = params.map(|statement| statement.name.text.to_owned()).collect();
        let options = Options::with("look", name, params, options)?;
        let instance = self.inputs_of_look(position, &options)?;
        if self.instances.len() > MAX_LOOKS {
            let message = format!("a recipe has at most {MAX_LOOKS} calls to `look`");
            return Err(SourceError::new(&function.span, message));
        }
        let mut frame = Frame { file, instance: self.instances.len(), ..Frame::default() };
        self.instances.push(instance);

        let (mut outputs, mut alpha) = (Vec::new(), None);
        for statement in statements {
            let name = statement.name.text;
            if statement.keyword == Some(Keyword::Param) {
                frame = self.look_param(statement, options.get(name), frame, span)?;
                continue;
            }
            let (value, next) = self.inside(frame, span, |checker| checker.included(statement));
            frame = next;
            match (statement.keyword, value?) {
                (Some(Keyword::Out), Some(value)) => outputs.push((name.to_owned(), value)),
                (Some(Keyword::Set), Some(value)) => alpha = Some(value),
                _ => {}
            }
        }
        if outputs.is_empty() {
            return self.inside(frame, span, |_| Err(no_output(statements))).0;
        }
        // Members are found from the first, so an output called `alpha` keeps its name.
        outputs.extend(alpha.map(|alpha| ("alpha".to_owned(), alpha)));
        Ok(Value::Look(outputs.into()))
    }

    fn inputs_of_look(&mut self, position: &Term, options: &Options) -> Result<Instance<'a>> {
        let position = self.typed(position, Type::Vec3)?;
        // Slopes and densities in the look are by its own `p`, so nothing else may share its name.
        let position = match position.kind {
            ExprKind::Input(Input::Position) => position,
            _ => {
                let name = self.inner_name("p");
                self.define(name, position, Comments::default())
            }
        };
        let seed = self.seed_option(options)?;
        let seed = self.share("seed", seed);
        let phase = match options.get("phase") {
            None => self.instance().phase.clone(),
            Some(term) => {
                let phase = vec![self.typed(term, Type::Number)?];
                self.share("phase", Expr::new(ExprKind::Call(Op::Fract, phase), Type::Number))
            }
        };
        // The look must be checked as it is on its own, where neither is a constant.
        let (position, phase) = (at_least(Rate::Varying, position), at_least(Rate::Uniform, phase));
        Ok(Instance { position, seed, phase, ..Instance::default() })
    }

    /// Binds a parameter in the look's frame. What is `given` is checked here, in the caller's.
    fn look_param(
        &mut self,
        statement: &'a Statement<'a>,
        given: Option<&Term>,
        frame: Frame,
        call: &Span,
    ) -> Result<Frame> {
        let kind = self.inside(frame, call, |checker| checker.param_kind(statement)).0?;
        let given = given.map(|term| self.argument_for(statement, kind, term)).transpose()?;
        let (bound, frame) = self.inside(frame, call, |checker| {
            let value = given.map_or_else(|| checker.default_of(statement, kind), Ok)?;
            checker.bind_outermost(&statement.name, value)
        });
        bound.map(|()| frame)
    }

    fn argument_for(&mut self, param: &Statement, kind: ParamKind, term: &Term) -> Result<Value> {
        let value = match kind {
            ParamKind::Number { min, max, .. } => {
                let value = self.typed(term, Type::Number)?;
                self.within(&value, term, param.name.text, min, max)?;
                match self.bounds(&value) {
                    [low, high] if min <= low && high <= max => value,
                    _ => {
                        let parts = vec![value, Expr::number(min), Expr::number(max)];
                        Expr::new(ExprKind::Call(Op::Clamp, parts), Type::Number)
                    }
                }
            }
            ParamKind::Color { .. } => output_value("color", self.expr(term)?, &term.span)?,
            ParamKind::Image { data } => {
                let image = self.image(term)?;
                if self.program.params[image].kind != kind {
                    let wanted = if data { "image(data)" } else { "image" };
                    let message = format!("`{}` takes an `{wanted}`", param.name.text);
                    return Err(SourceError::new(&term.span, message)
                        .with_help(format!("declare this one with `= {wanted}` too")));
                }
                return Ok(Value::Image(image));
            }
        };
        Ok(self.fixed_param(param, value))
    }

    /// The value of a parameter that no caller has given one. An image has nothing to hold it but
    /// a parameter, so it becomes one of the recipe's own.
    pub(super) fn default_of(&mut self, param: &Statement, kind: ParamKind) -> Result<Value> {
        let value = match kind {
            ParamKind::Number { default, .. } => Expr::number(default),
            ParamKind::Color { default } => Expr::new(ExprKind::Color(default), Type::Color),
            ParamKind::Image { .. } => {
                let name = self.inner_name(param.name.text);
                return self.add_param(name, param, kind);
            }
        };
        Ok(self.fixed_param(param, value))
    }

    /// It never counts as a constant: an option that a parameter takes out of range is clamped,
    /// where a constant would be refused.
    fn fixed_param(&mut self, param: &Statement, value: Expr) -> Value {
        let name = self.inner_name(param.name.text);
        let comments = Comments { starts_paragraph: false, ..param.comments.clone() };
        Value::Expr(at_least(Rate::Uniform, self.define(name, value, comments)))
    }

    /// A statement of another file, but for a parameter. Gives the value of `out` and `set alpha`.
    pub(super) fn included(&mut self, statement: &'a Statement<'a>) -> Result<Option<Expr>> {
        let Statement { keyword, name, value, .. } = statement;
        let inner_name = |checker: &mut Self| checker.inner_name(name.text);
        match keyword {
            Some(Keyword::Fn) => drop(self.declare(statement)?),
            Some(Keyword::Use) => self.import(name)?,
            Some(Keyword::Set) if name.text == "alpha" => {
                let alpha = self.typed(value, Type::Number)?;
                return Ok(Some(self.share("alpha", saturated(alpha))));
            }
            Some(Keyword::Set | Keyword::Param) => {}
            Some(Keyword::Out) => return self.output(statement, inner_name).map(Some),
            None => {
                let value = self.named(statement, inner_name)?;
                self.bind_outermost(name, value)?;
            }
        }
        Ok(None)
    }
}

fn at_least(rate: Rate, value: Expr) -> Expr {
    Expr { rate: value.rate.max(rate), ..value }
}
