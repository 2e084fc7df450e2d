//! Reads the library's text, which is GLSL with a few additions that `library` resolves.
//!
//! | Text | Meaning |
//! |---|---|
//! | `builtin`, `inline` before a function | Its [`Role`] |
//! | `inline` before a variable | Its value may take its place, if it is read once |
//! | `each` before a function of floats | Given vectors, it applies to each component |
//! | `T` | The type of the arguments that are declared so. A scalar among vectors is repeated. |
//! | `vecD`, `ivecD`, `uvecD` | As many components as there are dimensions |
//! | `const int n` as a parameter | Each constant gets a function of its own |
//! | `NAME`, `NAME[i]` | A constant that the Rust code supplies |
//! | `each (i, N) { … }` | Repeated for each constant `i` from 0 up to `N` |
//! | `vecD(each i: …)` | A vector with that for each component `i` |
//! | `box (hop, low, high) { … }` | Nested loops over the `ivecD`s from `low` to `high`, x fastest |
//! | `float x[N];` | `N` variables or members, `x0`, `x1` and so on. An index is a constant. |
//! | `vec2(v)` of another width | `v` cut short, or filled up with zeros |
//! | `width(v)` | The number of components |
//! | `/// …` | A comment for this text's readers, which is not exported |
//!
//! Of functions with one name, a call takes the first that fits. Where the condition of `if`, `?`,
//! `&&` or `||` is a constant, the side that it rules out need not make sense.
//!
//! The text is our own and is tested, so a mistake in it panics.

use super::{Operator, Role};
use crate::program::Comments;

pub(super) type Word = &'static str;

/// The declarations of some files.
#[derive(Default)]
pub(crate) struct Text {
    pub(super) structs: Vec<StructText>,
    pub(super) functions: Vec<FunctionText>,
}

pub(super) struct StructText {
    pub name: Word,
    pub about: Vec<String>,
    pub members: Vec<Line>,
}

pub(super) struct FunctionText {
    pub name: Word,
    pub about: Vec<String>,
    pub role: Role,
    pub per_component: bool,
    pub result: Word,
    pub parameters: Vec<Parameter>,
    pub body: Vec<Line>,
}

pub(super) struct Parameter {
    pub is_const: bool,
    pub ty: Word,
    pub name: Word,
}

pub(super) struct Line {
    pub step: Step,
    pub comments: Comments,
}

pub(super) enum Step {
    Declare { is_inline: bool, ty: Word, name: Word, count: Option<Term>, value: Option<Term> },
    Assign(Term, Term),
    If(Term, [Vec<Line>; 2]),
    For { counter: Word, bounds: [Term; 2], inclusive: bool, body: Vec<Line> },
    Each(Word, Term, Vec<Line>),
    Box(Word, [Term; 2], Vec<Line>),
    While(Term, Vec<Line>),
    Break,
    Return(Term),
}

#[derive(Clone)]
pub(super) enum Term {
    Number(Word),
    Name(Word),
    Member(Box<Term>, Word),
    Index(Box<[Term; 2]>),
    Operator(Operator, Vec<Term>),
    Call(Word, Vec<Term>),
    /// A type, the name of a component's index, and the component.
    Components(Word, Word, Box<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Token {
    Code(Word),
    /// A comment on a line of its own.
    Above(Word),
    Beside(Word),
    Blank,
    End,
}

fn tokens(source: Word) -> Vec<Token> {
    let mut tokens = Vec::new();
    for line in source.lines().map(str::trim).filter(|line| !line.starts_with("///")) {
        let (mut code, comment) = line.split_once("//").unwrap_or((line, ""));
        let is_alone = code.is_empty();
        while !code.is_empty() {
            let token;
            (token, code) = code.split_at(token_length(code));
            tokens.push(Token::Code(token));
            code = code.trim_start();
        }
        tokens.extend(match (is_alone, comment.trim()) {
            (true, "") => Some(Token::Blank),
            (true, comment) => Some(Token::Above(comment)),
            (false, "") => None,
            (false, comment) => Some(Token::Beside(comment)),
        });
    }
    tokens.push(Token::End);
    tokens
}

fn token_length(code: &str) -> usize {
    const PAIRS: &str = "++ += -= *= ^= == != <= >= << >> && ||";
    let is_number = code.starts_with(|c: char| c.is_ascii_digit());
    let continues = |&(at, c): &(usize, char)| {
        let in_number = c == '.' || (c == '-' && code[..at].ends_with('e'));
        c.is_ascii_alphanumeric() || c == '_' || (is_number && in_number)
    };
    match code.char_indices().take_while(continues).count() {
        0 => 1 + usize::from(PAIRS.split(' ').any(|pair| code.starts_with(pair))),
        length => length,
    }
}

impl Text {
    pub fn parse(files: &[Word]) -> Self {
        let mut text = Self::default();
        for file in files {
            let mut parser = Parser { tokens: tokens(file), at: 0 };
            loop {
                let about = parser.comments().above;
                if parser.tokens[parser.at] == Token::End {
                    break;
                } else if parser.eat("struct") {
                    let (name, members) = (parser.next(), parser.block());
                    parser.expect(";");
                    text.structs.push(StructText { name, about, members });
                } else {
                    text.functions.push(parser.function(about));
                }
            }
        }
        text
    }
}

struct Parser {
    tokens: Vec<Token>,
    at: usize,
}

impl Parser {
    fn peek(&self, ahead: usize) -> Word {
        if let Token::Code(word) = self.tokens[self.at + ahead] { word } else { "" }
    }

    fn next(&mut self) -> Word {
        let word = self.peek(0);
        self.at += 1;
        word
    }

    fn eat(&mut self, word: &str) -> bool {
        let found = self.peek(0) == word;
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, word: &str) {
        let before = self.at.saturating_sub(8)..=self.at;
        assert!(self.eat(word), "expected {word} at the end of {:?}", &self.tokens[before]);
    }

    /// What `read` takes, and then this word.
    fn until<T>(&mut self, word: &str, read: impl FnOnce(&mut Self) -> T) -> T {
        let value = read(self);
        self.expect(word);
        value
    }

    /// Items with commas between them, up to a closing parenthesis.
    fn list<T>(&mut self, read: impl Fn(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::new();
        while !self.eat(")") {
            items.push(read(self));
            self.eat(",");
        }
        items
    }

    fn comments(&mut self) -> Comments {
        let mut comments = Comments::default();
        loop {
            match self.tokens[self.at] {
                Token::Blank => comments.starts_paragraph = true,
                Token::Above(text) => comments.above.push(text.to_owned()),
                _ => return comments,
            }
            self.at += 1;
        }
    }

    fn function(&mut self, about: Vec<String>) -> FunctionText {
        let role = match () {
            () if self.eat("builtin") => Role::Builtin,
            () if self.eat("inline") => Role::Inline,
            () => Role::Helper,
        };
        let (per_component, result) = (self.eat("each"), self.next());
        let name = self.until("(", Self::next);
        let parameters = self.list(|parser| Parameter {
            is_const: parser.eat("const"),
            ty: parser.next(),
            name: parser.next(),
        });
        let body = if self.eat(";") { Vec::new() } else { self.block() };
        FunctionText { name, about, role, per_component, result, parameters, body }
    }

    fn block(&mut self) -> Vec<Line> {
        self.expect("{");
        let mut lines = Vec::new();
        while !self.eat("}") {
            let (mut comments, step) = (self.comments(), self.step());
            if let Token::Beside(text) = self.tokens[self.at] {
                comments.beside = text.to_owned();
                self.at += 1;
            }
            lines.push(Line { step, comments });
        }
        lines
    }

    fn step(&mut self) -> Step {
        if self.peek(1) == "(" && ["if", "for", "each", "box", "while"].contains(&self.peek(0)) {
            let keyword = self.until("(", Self::next);
            return self.compound(keyword);
        }
        self.until(";", |parser| match () {
            () if parser.eat("break") => Step::Break,
            () if parser.eat("return") => Step::Return(parser.term()),
            () if parser.peek(1).starts_with(char::is_alphabetic) => Step::Declare {
                is_inline: parser.eat("inline"),
                ty: parser.next(),
                name: parser.next(),
                count: parser.eat("[").then(|| parser.until("]", Self::term)),
                value: parser.eat("=").then(|| parser.term()),
            },
            () => parser.assignment(),
        })
    }

    fn compound(&mut self, keyword: &str) -> Step {
        match keyword {
            "if" => {
                let (condition, then) = (self.until(")", Self::term), self.block());
                let otherwise = if self.eat("else") { self.block() } else { Vec::new() };
                Step::If(condition, [then, otherwise])
            }
            "for" => {
                self.expect("int");
                let (counter, first) = (self.until("=", Self::next), self.until(";", Self::term));
                self.expect(counter);
                let (inclusive, last) = (self.next() == "<=", self.until(";", Self::term));
                [counter, "++", ")"].into_iter().for_each(|word| self.expect(word));
                Step::For { counter, bounds: [first, last], inclusive, body: self.block() }
            }
            "each" => {
                Step::Each(self.until(",", Self::next), self.until(")", Self::term), self.block())
            }
            "box" => Step::Box(
                self.until(",", Self::next),
                [self.until(",", Self::term), self.until(")", Self::term)],
                self.block(),
            ),
            _ => Step::While(self.until(")", Self::term), self.block()),
        }
    }

    fn assignment(&mut self) -> Step {
        let (place, sign) = (self.operand(), self.next());
        let value = if sign == "++" { Term::Number("1") } else { self.term() };
        match binary(&sign[..1]) {
            Some((operator, _)) => {
                Step::Assign(place.clone(), Term::Operator(operator, vec![place, value]))
            }
            None => Step::Assign(place, value),
        }
    }

    fn term(&mut self) -> Term {
        let first = self.tighter_than(0);
        if !self.eat("?") {
            return first;
        }
        Term::Operator(Operator::Select, vec![first, self.until(":", Self::term), self.term()])
    }

    fn tighter_than(&mut self, floor: u8) -> Term {
        let mut left = self.operand();
        while let Some((operator, precedence)) = binary(self.peek(0))
            && precedence > floor
        {
            self.at += 1;
            left = Term::Operator(operator, vec![left, self.tighter_than(precedence)]);
        }
        left
    }

    fn operand(&mut self) -> Term {
        let mut term = match self.next() {
            "-" => return Term::Operator(Operator::Negate, vec![self.operand()]),
            "!" => return Term::Operator(Operator::Not, vec![self.operand()]),
            "(" => self.until(")", Self::term),
            word if word.starts_with(|c: char| c.is_ascii_digit()) => Term::Number(word),
            word if !self.eat("(") => Term::Name(word),
            word if self.eat("each") => {
                let index = self.until(":", Self::next);
                Term::Components(word, index, Box::new(self.until(")", Self::term)))
            }
            word => Term::Call(word, self.list(Self::term)),
        };
        loop {
            term = match () {
                () if self.eat(".") => Term::Member(Box::new(term), self.next()),
                () if self.eat("[") => Term::Index(Box::new([term, self.until("]", Self::term)])),
                () => return term,
            };
        }
    }
}

fn binary(sign: &str) -> Option<(Operator, u8)> {
    Operator::BINARY.iter().find(|row| row.1 == sign).map(|row| (row.0, row.2))
}
