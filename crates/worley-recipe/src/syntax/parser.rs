//! Tokens to statements, by precedence climbing.
//!
//! Line ends count only after a complete statement, so an expression may break anywhere. No word is
//! reserved: a keyword is one only where a name could not stand.

use super::lexer::{Comment, Kind, Token, tokenize};
use super::{Argument, File, Keyword, Lambda, Statement, Term, TermKind, Word};
use crate::error::{SourceError, Span};
use crate::limits::{MAX_ARGUMENTS, MAX_NESTING, MAX_SOURCE_BYTES, MAX_TERMS};
use crate::program::Comments;

/// The binary operators, from the loosest to the tightest.
const PRECEDENCE: [&[&str]; 6] =
    [&["||"], &["&&"], &["==", "!="], &["<", "<=", ">", ">="], &["+", "-"], &["*", "/"]];

pub(crate) fn parse(source: &str) -> Result<File<'_>, SourceError> {
    if source.len() > MAX_SOURCE_BYTES {
        let message = format!("a recipe is at most {MAX_SOURCE_BYTES} bytes long");
        return Err(SourceError::new(&(0..0), message));
    }
    let tokens = tokenize(source)?;
    let mut parser = Parser { tokens, next: 0, depth: 0, terms: 0, references: Vec::new() };
    let description = parser.description();
    let mut statements = Vec::new();
    while parser.peek().kind != Kind::End {
        statements.push(parser.statement(false)?);
    }
    Ok(File { description, statements, references: parser.references })
}

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    depth: usize,
    terms: usize,
    references: Vec<Word<'a>>,
}

fn texts(comments: impl Iterator<Item = Comment>) -> Vec<String> {
    comments.map(|comment| comment.text).collect()
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &Token<'a> {
        &self.tokens[self.next]
    }

    /// The token after the next.
    fn second(&self) -> &Token<'a> {
        &self.tokens[(self.next + 1).min(self.tokens.len() - 1)]
    }

    fn advance(&mut self) -> Word<'a> {
        let Token { text, span, .. } = self.peek();
        let word = Word { text, span: span.clone() };
        self.next = (self.next + 1).min(self.tokens.len() - 1);
        word
    }

    fn eat(&mut self, text: &str) -> Option<Word<'a>> {
        (self.peek().text == text).then(|| self.advance())
    }

    fn expect(&mut self, text: &str) -> Result<Word<'a>, SourceError> {
        self.eat(text).ok_or_else(|| self.expected(&format!("`{text}`")))
    }

    fn name(&mut self) -> Result<Word<'a>, SourceError> {
        match self.peek().kind {
            Kind::Name => Ok(self.advance()),
            _ => Err(self.expected("a name")),
        }
    }

    /// When the unexpected token is on a later line, the mistake is at the end of this one.
    fn expected(&self, wanted: &str) -> SourceError {
        let found = self.peek();
        match self.tokens[..self.next].last() {
            Some(last) if found.starts_line() => {
                SourceError::new(&last.span, format!("expected {wanted} after `{}`", last.text))
            }
            _ => {
                SourceError::new(&found.span, format!("expected {wanted}, found `{}`", found.text))
            }
        }
    }

    /// Takes the comment lines at the top, up to the first blank line.
    fn description(&mut self) -> String {
        let comments = &mut self.tokens[0].comments;
        let length = 1 + comments.iter().skip(1).take_while(|line| line.line_ends < 2).count();
        texts(comments.drain(..length.min(comments.len()))).join("\n")
    }

    fn statement(&mut self, in_braces: bool) -> Result<Statement<'a>, SourceError> {
        let first = self.next;
        if self.peek().kind != Kind::Name {
            let found = self.peek();
            return Err(SourceError::new(&found.span, format!("unexpected `{}`", found.text))
                .with_help("a statement is like `name = value`"));
        }
        let mut name = self.advance();
        let keyword = match self.peek().kind {
            Kind::Text if name.text == "use" => Some(Keyword::Use),
            Kind::Name if !self.peek().starts_line() => Some(keyword_of(&name, self.peek().text)?),
            _ => None,
        };
        if in_braces && keyword.is_some() {
            let message = format!("`{}` cannot be inside a function", name.text);
            return Err(SourceError::new(&name.span, message).with_help("move it above"));
        }
        let value = if keyword == Some(Keyword::Use) {
            name = self.advance();
            name.text = unquoted(name.text);
            self.references.push(name.clone());
            self.term(TermKind::Text(name.text), name.span.clone())?
        } else {
            if keyword.is_some() {
                name = self.advance();
            }
            if keyword == Some(Keyword::Fn) { self.function()? } else { self.assignment(&name)? }
        };
        let mut range = None;
        if keyword == Some(Keyword::Param) && self.eat("in").is_some() {
            let min = self.expression()?;
            self.expect("..")?;
            range = Some([min, self.expression()?]);
        }
        let mut ended = self.peek().starts_line() || (in_braces && self.peek().text == "}");
        while self.eat(";").is_some() {
            ended = true;
        }
        if !ended {
            return Err(self.expected("the end of the line").with_help(match self.peek().text {
                "," => "a fraction is written with a point, as in 0.5",
                ")" => "this `)` has no `(`",
                "=>" => "a function is written `fn name(x) = ...`",
                _ => "is an operator missing?",
            }));
        }
        Ok(Statement { keyword, name, value, range, comments: self.comments(first) })
    }

    /// The `= value` after a name.
    fn assignment(&mut self, name: &Word) -> Result<Term<'a>, SourceError> {
        let help = match (name.text, self.peek().text) {
            ("if", _) => "to choose, write `condition ? a : b`",
            ("for" | "while", _) => "there are no loops; `scatter` visits the points nearby",
            _ if self.depth > 0 => {
                "a line is like `name = value`, and the last like `return value`"
            }
            (_, "(") => "a function is written `fn name(x) = ...`",
            _ => "a statement is like `name = value`",
        };
        self.expect("=").map_err(|error| error.with_help(help))?;
        self.expression()
    }

    /// What follows the name of a `fn`.
    fn function(&mut self) -> Result<Term<'a>, SourceError> {
        let start = self.expect("(")?.span.start;
        let mut arguments = Vec::new();
        while self.eat(")").is_none() {
            let argument = self.name()?;
            if arguments.len() == MAX_ARGUMENTS {
                let message = format!("a function has at most {MAX_ARGUMENTS} arguments");
                return Err(SourceError::new(&argument.span, message));
            }
            arguments.push(argument);
            if self.eat(",").is_none() && self.peek().text != ")" {
                return Err(self.expected("`,` or `)`").with_help("an argument is a name alone"));
            }
        }
        if self.eat("=").is_none() && self.peek().text != "{" {
            return Err(self.expected("`=` or `{`"));
        }
        self.depth += 1;
        let lambda = self.lambda(start, arguments);
        self.depth -= 1;
        lambda
    }

    /// A body: an expression, or `{ name = value … return value }`.
    fn lambda(&mut self, start: usize, arguments: Vec<Word<'a>>) -> Result<Term<'a>, SourceError> {
        let mut lines = Vec::new();
        let has_braces = self.eat("{").is_some();
        if has_braces {
            while self.peek().text != "return" || self.second().text == "=" {
                if self.peek().kind != Kind::Name {
                    return Err(self.expected("`return`").with_help("end with `return value`"));
                }
                lines.push(self.statement(true)?);
            }
            self.advance();
        }
        let result = self.expression()?;
        let mut end = result.span.end;
        if has_braces {
            while self.eat(";").is_some() {}
            end = self.expect("}")?.span.end;
        }
        self.term(TermKind::Lambda(Box::new(Lambda { arguments, lines, result })), start..end)
    }

    /// Takes the comments of the statement that has just been read, from token `first` on.
    fn comments(&mut self, first: usize) -> Comments {
        let tokens = &mut self.tokens[first..self.next];
        let head = &tokens[0];
        let starts_paragraph = head.line_ends > 1 || head.comments.iter().any(|c| c.line_ends > 1);
        let above = texts(tokens.iter_mut().flat_map(|token| token.comments.drain(..)));
        let following = &mut self.tokens[self.next].comments;
        let on_this_line = following.iter().take_while(|line| line.line_ends == 0).count();
        Comments {
            above,
            beside: texts(following.drain(..on_this_line)).join(" "),
            starts_paragraph,
        }
    }

    fn term(&mut self, kind: TermKind<'a>, span: Span) -> Result<Term<'a>, SourceError> {
        let below = match &kind {
            TermKind::Call(_, arguments) => arguments.iter().map(|a| a.value.height).max(),
            TermKind::Member(value, _) => Some(value.height),
            TermKind::Lambda(lambda) => Some(lambda.result.height),
            _ => None,
        };
        let height = below.unwrap_or(0) + 1;
        self.terms += 1;
        if height > MAX_NESTING {
            Err(too_deep(&span))
        } else if self.terms > MAX_TERMS {
            let message = format!("a recipe has at most {MAX_TERMS} numbers, names and operations");
            Err(SourceError::new(&span, message))
        } else {
            Ok(Term { kind, span, height })
        }
    }

    fn operation<const N: usize>(
        &mut self,
        operator: Word<'a>,
        operands: [Term<'a>; N],
    ) -> Result<Term<'a>, SourceError> {
        let span = operator.span.start.min(operands[0].span.start)..operands[N - 1].span.end;
        let arguments = operands.map(|value| Argument { label: None, value });
        self.term(TermKind::Call(operator, arguments.into()), span)
    }

    /// Every recursion goes through here, which bounds the stack.
    fn nested(
        &mut self,
        parse: fn(&mut Self) -> Result<Term<'a>, SourceError>,
    ) -> Result<Term<'a>, SourceError> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(too_deep(&self.peek().span));
        }
        let term = parse(self);
        self.depth -= 1;
        term
    }

    fn expression(&mut self) -> Result<Term<'a>, SourceError> {
        self.nested(|parser| {
            let condition = parser.binary(0)?;
            let Some(operator) = parser.eat("?") else {
                return Ok(condition);
            };
            let yes = parser.expression()?;
            parser.expect(":")?;
            let no = parser.expression()?;
            parser.operation(operator, [condition, yes, no])
        })
    }

    fn binary(&mut self, loosest: usize) -> Result<Term<'a>, SourceError> {
        let mut left = self.unary()?;
        while let Some(level) = PRECEDENCE.iter().position(|row| row.contains(&self.peek().text))
            && level >= loosest
        {
            let operator = self.advance();
            let right = self.binary(level + 1)?;
            left = self.operation(operator, [left, right])?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Term<'a>, SourceError> {
        if !matches!(self.peek().text, "-" | "+" | "!") {
            let mut term = self.primary()?;
            while self.eat(".").is_some() {
                let member = self.name()?;
                let span = term.span.start..member.span.end;
                term = self.term(TermKind::Member(Box::new(term), member), span)?;
            }
            return Ok(term);
        }
        let operator = self.advance();
        let operand = self.nested(Self::unary)?;
        match (operator.text, &operand.kind) {
            ("+", _) => Ok(operand),
            ("-", TermKind::Number(number)) => Ok(Term {
                kind: TermKind::Number(-number),
                span: operator.span.start..operand.span.end,
                height: 1,
            }),
            _ => self.operation(operator, [operand]),
        }
    }

    /// Whether a new line starts here with `name =` or a keyword, leaving the last one unfinished.
    fn at_statement(&self) -> bool {
        let (first, second) = (self.peek(), self.second());
        let named = matches!(second.kind, Kind::Name | Kind::Text) && !second.starts_line();
        first.starts_line() && (named || second.text == "=")
    }

    fn primary(&mut self) -> Result<Term<'a>, SourceError> {
        if let Some(open) = self.eat("(") {
            let inner = self.expression()?;
            let span = open.span.start..self.expect(")")?.span.end;
            return Ok(Term { span, ..inner });
        }
        let kind = match self.peek().kind {
            Kind::Number(number) => TermKind::Number(number),
            Kind::Color(color) => TermKind::Color(color),
            Kind::Text => TermKind::Text(unquoted(self.peek().text)),
            Kind::Name if self.second().text == "(" => return self.call(),
            Kind::Name if !self.at_statement() => TermKind::Name(self.peek().text),
            _ => return Err(self.expected("a value")),
        };
        let span = self.advance().span;
        self.term(kind, span)
    }

    fn argument(&mut self) -> Result<Term<'a>, SourceError> {
        if self.peek().kind != Kind::Name || self.second().text != "=>" {
            return self.expression();
        }
        self.nested(|parser| {
            let point = parser.advance();
            parser.advance();
            parser.lambda(point.span.start, vec![point])
        })
    }

    fn call(&mut self) -> Result<Term<'a>, SourceError> {
        let function = self.advance();
        self.expect("(")?;
        let mut arguments = Vec::new();
        while self.peek().text != ")" {
            let mut value = self.argument()?;
            let mut label = None;
            if self.eat(":").is_some() {
                label = Some(std::mem::replace(&mut value, self.argument()?));
            }
            if arguments.len() == MAX_ARGUMENTS {
                let message = format!("a call has at most {MAX_ARGUMENTS} arguments");
                return Err(SourceError::new(&value.span, message));
            }
            arguments.push(Argument { label, value });
            if self.eat(",").is_none() && self.peek().text != ")" {
                let error = self.expected("`,` or `)`");
                return Err(match self.peek().text {
                    "=" => error.with_help("an option is written with a colon, as in `count: 8`"),
                    ":" => error.with_help("an exponent is written as in `metric: minkowski(3)`"),
                    "=>" => error.with_help("name the point alone, as in `s => length(s.offset)`"),
                    _ => error,
                });
            }
        }
        if function.text == "look"
            && let Some(Term { kind: TermKind::Text(text), span, .. }) =
                arguments.first().map(|argument| &argument.value)
        {
            self.references.push(Word { text, span: span.clone() });
        }
        let span = function.span.start..self.advance().span.end;
        self.term(TermKind::Call(function, arguments), span)
    }
}

fn keyword_of(word: &Word, name: &str) -> Result<Keyword, SourceError> {
    let help = match word.text {
        "param" => return Ok(Keyword::Param),
        "out" => return Ok(Keyword::Out),
        "set" => return Ok(Keyword::Set),
        "fn" => return Ok(Keyword::Fn),
        "use" | "import" | "include" => format!("write `use \"{name}.worley\"`"),
        "function" | "func" | "def" => format!("write `fn {name}(x) = ...`"),
        "float" | "int" | "bool" | "vec2" | "vec3" | "vec4" | "const" | "let" | "var" => {
            format!("names need no declaration: write `{name} = ...`")
        }
        "uniform" => format!("write `param {name} = 0.5 in 0..1`"),
        "return" | "output" => "write `out color = ...`".to_owned(),
        other => crate::error::suggest(other, ["param", "out", "set", "fn", "use"]),
    };
    let message = match word.text {
        "use" => "`use` needs a file's name in quotes".to_owned(),
        other => format!("`{other}` is not a keyword"),
    };
    Err(SourceError::new(&word.span, message).with_help(help))
}

fn unquoted(text: &str) -> &str {
    text.trim_matches('"')
}

fn too_deep(span: &Span) -> SourceError {
    SourceError::new(span, format!("an expression nests at most {MAX_NESTING} deep"))
        .with_help("give part of it a name of its own")
}
