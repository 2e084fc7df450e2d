//! Text to tokens. Comments are kept, because they become help texts and shader comments.

use crate::Color;
use crate::error::{BOM, SourceError, Span};
use crate::limits::MAX_NAME;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Number(f32),
    Color(Color),
    Name,
    /// A name in double quotes.
    Text,
    Symbol,
    End,
}

#[derive(Clone)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
    /// Line ends between the previous token or comment and this token.
    pub line_ends: usize,
    /// The comments since the previous token.
    pub comments: Vec<Comment>,
}

/// One line of a comment.
#[derive(Clone)]
pub(super) struct Comment {
    pub text: String,
    /// Line ends between the previous token or comment and this one.
    pub line_ends: usize,
}

impl Token<'_> {
    pub fn starts_line(&self) -> bool {
        self.line_ends > 0 || self.comments.iter().any(|comment| comment.line_ends > 0)
    }
}

/// Longer symbols come before those that they start with.
const SYMBOLS: [&str; 25] = [
    "=>", "{", "}", "..", "<=", ">=", "==", "!=", "&&", "||", "<", ">", "=", "!", "+", "-", "*",
    "/", "(", ")", ",", ":", "?", ".", ";",
];

/// Every token, then one of kind `End`.
pub(super) fn tokenize(source: &str) -> Result<Vec<Token<'_>>, SourceError> {
    if let Some(at) = source.find('\0') {
        return Err(SourceError::new(&(at..at + 1), "this is not UTF-8 text")
            .with_help("if it is UTF-16 (\"Unicode\"), save it again as UTF-8"));
    }
    let mut tokens: Vec<Token> = Vec::new();
    let (mut at, mut line_ends, mut comments) = (0, 0, Vec::new());
    while let Some(first) = source[at..].chars().next() {
        let rest = &source[at..];
        if first.is_whitespace() || matches!(first, BOM | '\u{200b}' | '\u{1a}') {
            line_ends += usize::from(is_line_end(first) && !rest.starts_with("\r\n"));
            at += first.len_utf8();
        } else if let Some((body, length)) = comment(rest, at)? {
            for line in body.replace("\r\n", "\n").split(is_line_end) {
                let text = line.trim_start_matches(['/', '*']).replace(char::is_control, " ");
                let text = text.strip_prefix(' ').unwrap_or(&text).trim_end().to_owned();
                comments.push(Comment { text, line_ends });
                line_ends = 1;
            }
            line_ends = 0;
            at += length;
        } else {
            let (kind, length) = token(rest, first, at)?;
            tokens.push(Token {
                kind,
                text: &rest[..length],
                span: at..at + length,
                line_ends: std::mem::take(&mut line_ends),
                comments: std::mem::take(&mut comments),
            });
            at += length;
        }
    }
    let end = tokens.last().map_or(0, |token| token.span.end);
    tokens.push(Token {
        kind: Kind::End,
        text: "",
        span: end..end,
        line_ends: line_ends + 1,
        comments,
    });
    Ok(tokens)
}

fn is_line_end(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The inside and the whole length of the comment that starts `rest`.
fn comment(rest: &str, at: usize) -> Result<Option<(&str, usize)>, SourceError> {
    if let Some(body) = rest.strip_prefix("//") {
        let end = body.find(is_line_end).unwrap_or(body.len());
        Ok(Some((&body[..end], end + 2)))
    } else if let Some(body) = rest.strip_prefix("/*") {
        let end = body.find("*/").ok_or_else(|| {
            SourceError::new(&(at..at + 2), "this comment never ends")
                .with_help("close it with `*/`")
        })?;
        Ok(Some((body[..end].trim(), end + 4)))
    } else {
        Ok(None)
    }
}

/// The kind and length of the token that starts `rest`.
fn token(rest: &str, first: char, at: usize) -> Result<(Kind, usize), SourceError> {
    let error = |length: usize, message: String| SourceError::new(&(at..at + length), message);
    if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
        let length = number_length(rest);
        let text = &rest[..length];
        match text.strip_suffix(['f', 'F']).unwrap_or(text).parse::<f32>() {
            Ok(number) if number.is_finite() => Ok((Kind::Number(number), length)),
            Ok(_) => Err(error(length, "this number is too large".into())),
            Err(_) => Err(error(length, format!("`{text}` is not a number"))
                .with_help("write numbers like 2, 0.5 or 1e-3, and products with `*`")),
        }
    } else if first == '#' {
        let length = 1 + word_length(&rest[1..]);
        let color = rest[..length].parse().map_err(|_| {
            error(length, format!("`{}` is not a colour", &rest[..length]))
                .with_help("a colour is like #86603c or #fff, and a comment starts with `//`")
        })?;
        Ok((Kind::Color(color), length))
    } else if first.is_ascii_alphabetic() || first == '_' {
        match word_length(rest) {
            length @ ..=MAX_NAME => Ok((Kind::Name, length)),
            length => Err(error(length, format!("a name has at most {MAX_NAME} characters"))),
        }
    } else if first == '"' {
        let end = rest[1..].find(|c: char| c == '"' || c.is_control() || is_line_end(c));
        match end.filter(|&end| rest[1 + end..].starts_with('"')) {
            Some(end) => Ok((Kind::Text, end + 2)),
            None => Err(error(1, "this quote never ends".into())
                .with_help("close it with `\"` on the same line")),
        }
    } else if let Some(symbol) = SYMBOLS.iter().find(|&symbol| rest.starts_with(symbol))
        && !rest.starts_with(r"{\rtf")
    {
        Ok((Kind::Symbol, symbol.len()))
    } else {
        let message = format!("unexpected character `{}`", first.escape_debug());
        Err(error(first.len_utf8(), message).with_help(match first {
            '^' => "for a power, write pow(x, y)",
            '%' => "for a remainder, write mod(x, y)",
            '&' | '|' => "the logical operators are `&&` and `||`",
            '[' | ']' => "make a vector with vec3(x, y, z), and take it apart with .x, .y and .z",
            '{' => "this is rich text; save it as plain text",
            '\'' | '“' | '”' | '‘' | '’' => {
                "the name of a file or a look goes in straight double quotes, as in \"mud\""
            }
            '−' | '–' | '—' => "this is a dash; type a plain `-`",
            '\u{1b}' => "this starts a terminal's colour code; copy the text without colours",
            '…' => "a range is written with two dots, as in 0..1",
            _ => "outside comments, a recipe uses only ASCII letters, digits and operators",
        }))
    }
}

fn word_length(text: &str) -> usize {
    text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len())
}

/// Takes in any letters that follow, so that `2x` is one bad number. The dots of `2..16` are left.
fn number_length(text: &str) -> usize {
    let mut length = word_length(text);
    if text[length..].starts_with('.') && !text[length..].starts_with("..") {
        length += 1 + word_length(&text[length + 1..]);
    }
    if text[..length].ends_with(['e', 'E']) && text[length..].starts_with(['+', '-']) {
        length += 1 + word_length(&text[length + 1..]);
    }
    length
}
