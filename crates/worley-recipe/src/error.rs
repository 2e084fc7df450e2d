//! What can go wrong: in a recipe's text, or in a request made of a valid recipe.

use crate::MAX_SOURCE_BYTES;
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use std::fmt;
use std::ops::Range;
use std::path::Path;

/// A range of bytes in the source.
pub(crate) type Span = Range<usize>;

/// A mistake in a recipe's text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceError {
    /// What is wrong.
    pub message: String,
    /// What to write instead.
    pub help: Option<String>,
    /// The bytes at fault.
    pub span: Range<usize>,
    /// The line where the span starts, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
}

impl SourceError {
    pub(crate) fn new(span: &Span, message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, span: span.clone(), line: 1, column: 1 }
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub(crate) fn located_in(mut self, source: &str) -> Self {
        let source = as_shown(source);
        let before = &source[..self.span.start];
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);
        self.line = before.matches('\n').count() + 1;
        self.column = before[line_start..].trim_start_matches(BOM).chars().count() + 1;
        self
    }

    /// The mistake as a compiler prints it: file, line, a caret under the span, and the help.
    /// `source` is the text that was parsed. A picture or the like is only said to be no recipe.
    pub fn report(&self, file: &str, source: &str) -> String {
        let is_other_kind = Path::new(file).extension().is_some_and(|ending| ending != "worley");
        let expected = "a recipe is text, usually in a .worley file";
        if is_other_kind && (source.contains('\0') || source.len() > MAX_SOURCE_BYTES) {
            return format!("error: {file} is not a recipe: {expected}");
        }
        let shown = as_shown(source);
        let text = shown.trim_start_matches(BOM);
        let clip =
            |at: usize| text.floor_char_boundary(at.saturating_sub(shown.len() - text.len()));
        let caret = AnnotationKind::Primary.span(clip(self.span.start)..clip(self.span.end));
        let mut group = Level::ERROR
            .primary_title(self.message.as_str())
            .element(Snippet::source(text).path(file).annotation(caret));
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help.as_str()));
        }
        if is_other_kind {
            let note = format!("perhaps {file} is not a recipe: {expected}");
            group = group.element(Level::NOTE.message(note));
        }
        Renderer::plain().render(&[group])
    }

    /// The span in UTF-16 code units, as JavaScript editors count.
    pub fn utf16_span(&self, source: &str) -> Range<usize> {
        let units = |at: usize| source[..source.floor_char_boundary(at)].encode_utf16().count();
        units(self.span.start)..units(self.span.end)
    }
}

pub(crate) const BOM: char = '\u{feff}';

/// The source with each lone carriage return as a newline. Byte offsets are unchanged.
fn as_shown(source: &str) -> String {
    let pieces: Vec<_> = source.split("\r\n").map(|piece| piece.replace('\r', "\n")).collect();
    pieces.join("\r\n")
}

impl fmt::Display for SourceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line, self.column, self.message)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}

impl std::error::Error for SourceError {}

/// A request that a recipe cannot meet.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// No look, parameter or output has this name.
    Unknown {
        /// `"look"`, `"parameter"` or `"output"`.
        kind: &'static str,
        /// The name that was asked for.
        name: String,
        /// A near name, or else the names that exist.
        help: String,
    },
    /// A parameter was given a value that it cannot take.
    Value {
        /// The parameter.
        name: String,
        /// What it takes, and what it got.
        problem: String,
    },
    /// The dimensions or the buffers do not fit the samples.
    Shape(String),
    /// The engine refused a pattern.
    Engine(worley::Error),
}

impl Error {
    pub(crate) fn unknown<'a>(
        kind: &'static str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self::Unknown { kind, name: name.to_owned(), help: suggest(name, known) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown { kind, name, help } => {
                write!(f, "there is no {kind} `{}`; {help}", name.escape_debug())
            }
            Self::Value { name, problem } => write!(f, "{name}: {problem}"),
            Self::Shape(problem) => f.write_str(problem),
            Self::Engine(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

impl From<worley::Error> for Error {
    fn from(error: worley::Error) -> Self {
        Self::Engine(error)
    }
}

/// The known name nearest to a mistyped one, or else a list of them.
pub(crate) fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = Vec::new();
    for candidate in known {
        if !names.contains(&candidate) {
            names.push(candidate);
        }
    }
    let typed: String = name.to_lowercase().chars().take(crate::limits::MAX_NAME).collect();
    let distances = names.iter().map(|known| (strsim::osa_distance(&typed, known), known));
    match distances.min_by_key(|&(distance, _)| distance) {
        None => "there are none".to_owned(),
        Some((distance, nearest)) if distance <= (typed.len() + 1) / 3 => {
            format!("did you mean `{nearest}`?")
        }
        Some(_) => format!("choose from {}", names.join(", ")),
    }
}
