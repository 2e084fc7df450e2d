//! What can go wrong: in a recipe's text, or in a request made of a valid recipe.

use crate::MAX_SOURCE_BYTES;
use crate::sources::is_file;
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

/// A range of bytes in the source.
pub(crate) type Span = Range<usize>;

/// A file or a built-in look that a recipe names.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct SourceFile {
    /// A path from the recipe's folder, or the look's name.
    pub name: String,
    pub text: String,
}

/// Some bytes of another file, or without one of the recipe itself.
type Place = (Option<Arc<SourceFile>>, Span);

/// How many of the calls that led to a mistake are shown, from the outermost.
const CALLS_SHOWN: usize = 4;

/// A mistake in a recipe's text, or in a [`file`](Self::file) that it uses.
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
    file: Option<Arc<SourceFile>>,
    /// The calls and uses that led there, innermost first.
    calls: Vec<Place>,
}

impl SourceError {
    pub(crate) fn new(span: &Span, message: impl Into<String>) -> Self {
        let (message, span) = (message.into(), span.clone());
        Self { message, help: None, span, line: 1, column: 1, file: None, calls: Vec::new() }
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Notes that the mistake came out of the file `inner`, which `span` of `outer` led to.
    pub(crate) fn reached_from(
        mut self,
        inner: &Option<Arc<SourceFile>>,
        outer: &Option<Arc<SourceFile>>,
        span: &Span,
    ) -> Self {
        if self.calls.is_empty() {
            self.file.clone_from(inner);
        }
        self.calls.push((outer.clone(), span.clone()));
        self
    }

    pub(crate) fn located_in(mut self, source: &str) -> Self {
        let source = as_shown(self.file.as_ref().map_or(source, |file| &file.text));
        let before = &source[..self.span.start];
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);
        self.line = before.matches('\n').count() + 1;
        self.column = before[line_start..].trim_start_matches(BOM).chars().count() + 1;
        self
    }

    /// The other file, or built-in look, that `span`, `line` and `column` refer to. A path is
    /// relative to the recipe's folder. `None` when the mistake is in the recipe's own text.
    pub fn file(&self) -> Option<&str> {
        self.file.as_ref().map(|file| file.name.as_str())
    }

    /// The mistake as a compiler prints it: file, line, a caret under the span, the help, and the
    /// calls that led there. `source` is the text that was parsed, and `file` its name. A picture or
    /// the like is only said to be no recipe.
    pub fn report(&self, file: &str, source: &str) -> String {
        let is_other_kind = self.file.is_none()
            && Path::new(file).extension().is_some_and(|ending| ending != "worley");
        let expected = "a recipe is text, usually in a .worley file";
        if is_other_kind && (source.contains('\0') || source.len() > MAX_SOURCE_BYTES) {
            return format!("error: {file} is not a recipe: {expected}");
        }
        let snippet = |other: &Option<Arc<SourceFile>>, span: &Span| {
            let (path, text) = match other {
                None => (file.to_owned(), source),
                Some(other) if is_file(&other.name) => {
                    let path = Path::new(file).with_file_name(&other.name);
                    (path.to_string_lossy().into_owned(), other.text.as_str())
                }
                Some(look) => (look.name.clone(), look.text.as_str()),
            };
            let shown = as_shown(text);
            let text = shown.trim_start_matches(BOM);
            let clip =
                |at: usize| text.floor_char_boundary(at.saturating_sub(shown.len() - text.len()));
            let caret = AnnotationKind::Primary.span(clip(span.start)..clip(span.end));
            Snippet::source(text.to_owned()).path(path).annotation(caret)
        };
        let title = Level::ERROR.primary_title(self.message.as_str());
        let mut group = title.element(snippet(&self.file, &self.span));
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help.as_str()));
        }
        if is_other_kind {
            let note = format!("perhaps {file} is not a recipe: {expected}");
            group = group.element(Level::NOTE.message(note));
        }
        let calls = self.calls[self.calls.len().saturating_sub(CALLS_SHOWN)..].iter();
        let calls = calls.map(|(file, span)| {
            Level::NOTE.secondary_title("reached from here").element(snippet(file, span))
        });
        Renderer::plain().render(&[group].into_iter().chain(calls).collect::<Vec<_>>())
    }

    /// What to underline in the recipe's own text, in UTF-16 code units as JavaScript editors count:
    /// the span, or for a mistake in another file the call or `use` that led to it.
    pub fn utf16_span(&self, source: &str) -> Range<usize> {
        let call = self.calls.iter().find(|(file, _)| file.is_none() && self.file.is_some());
        let span = call.map_or(&self.span, |(_, span)| span);
        let units = |at: usize| source[..source.floor_char_boundary(at)].encode_utf16().count();
        units(span.start)..units(span.end)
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
        self.file().iter().try_for_each(|file| write!(f, "{file}, "))?;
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
