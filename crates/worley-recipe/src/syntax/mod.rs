//! Text to an untyped tree. Names, types and ranges are the business of [`check`](crate::check).

mod lexer;
mod mentions;
mod parser;

pub(crate) use parser::parse;

use crate::Color;
use crate::error::Span;
use crate::program::Comments;

/// A whole recipe.
pub(crate) struct File<'a> {
    /// The opening comment.
    pub description: String,
    pub statements: Vec<Statement<'a>>,
    /// The files and looks that `use` and `look` name, without their quotes.
    pub references: Vec<Word<'a>>,
}

/// `[param | out | set] name = value [in min..max]`. The value of `fn` is a lambda, and the name
/// of `use` is its path.
pub(crate) struct Statement<'a> {
    pub keyword: Option<Keyword>,
    pub name: Word<'a>,
    pub value: Term<'a>,
    pub range: Option<[Term<'a>; 2]>,
    pub comments: Comments,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Keyword {
    Param,
    Out,
    Set,
    Fn,
    Use,
}

/// A name or an operator, and where it stands.
#[derive(Clone)]
pub(crate) struct Word<'a> {
    pub text: &'a str,
    pub span: Span,
}

/// An expression as written.
pub(crate) struct Term<'a> {
    pub kind: TermKind<'a>,
    pub span: Span,
    /// The levels of the tree from here down.
    height: usize,
}

pub(crate) enum TermKind<'a> {
    Number(f32),
    Color(Color),
    Name(&'a str),
    /// A function, or an operator with its operands.
    Call(Word<'a>, Vec<Argument<'a>>),
    /// `value.name`
    Member(Box<Term<'a>>, Word<'a>),
    /// What stands between double quotes.
    Text(&'a str),
    Lambda(Box<Lambda<'a>>),
}

/// `s => result`, or what follows the name of a `fn`. In braces, named lines may come first.
pub(crate) struct Lambda<'a> {
    pub arguments: Vec<Word<'a>>,
    pub lines: Vec<Statement<'a>>,
    pub result: Term<'a>,
}

/// `[label:] value`. A label is an option's name, or the position of a ramp's stop.
pub(crate) struct Argument<'a> {
    pub label: Option<Term<'a>>,
    pub value: Term<'a>,
}
