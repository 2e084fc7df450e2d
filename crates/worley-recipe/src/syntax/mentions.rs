//! The names that an expression needs from outside itself.

use super::{Argument, Term, TermKind};
use crate::error::Span;

/// A use of a value's or a function's name.
pub(crate) struct Mention<'a> {
    pub name: &'a str,
    pub span: Span,
    pub is_call: bool,
}

impl<'a> Term<'a> {
    /// Every name that it reads or calls, and does not define itself.
    pub fn mentions(&self) -> Vec<Mention<'a>> {
        let mut found = Vec::new();
        self.collect(&mut Vec::new(), &mut found);
        found
    }

    fn collect(&self, own: &mut Vec<&'a str>, found: &mut Vec<Mention<'a>>) {
        match &self.kind {
            TermKind::Number(_) | TermKind::Color(_) | TermKind::Text(_) => {}
            TermKind::Name(name) if own.contains(name) => {}
            TermKind::Name(name) => {
                found.push(Mention { name, span: self.span.clone(), is_call: false });
            }
            TermKind::Member(inner, _) => inner.collect(own, found),
            TermKind::Call(function, arguments) => {
                let name = function.text;
                if name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
                    found.push(Mention { name, span: function.span.clone(), is_call: true });
                }
                for term in arguments.iter().flat_map(|argument| values(name, argument)) {
                    term.collect(own, found);
                }
            }
            TermKind::Lambda(lambda) => {
                let outer = own.len();
                own.extend(lambda.arguments.iter().map(|argument| argument.text));
                for line in &lambda.lines {
                    line.value.collect(own, found);
                    own.push(line.name.text);
                }
                lambda.result.collect(own, found);
                own.truncate(outer);
            }
        }
    }
}

/// The parts of an argument that are expressions. An option's name is none, nor is a choice such as
/// `hex`; but the position of a ramp's stop is one, and so is the 3 of `minkowski(3)`.
fn values<'t, 'a>(function: &str, argument: &'t Argument<'a>) -> Vec<&'t Term<'a>> {
    let Argument { label, value } = argument;
    match (label, &value.kind) {
        (Some(position), _) if function == "ramp" => vec![position, value],
        (Some(Term { kind: TermKind::Name(option), .. }), kind)
            if crate::check::is_choice(function, option) =>
        {
            match kind {
                TermKind::Call(_, numbers) => numbers.iter().map(|number| &number.value).collect(),
                _ => Vec::new(),
            }
        }
        _ => vec![value],
    }
}
