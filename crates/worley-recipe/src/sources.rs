//! Gathers the texts that a recipe names with `use` and `look`, before any is checked.

use crate::error::{SourceError, SourceFile};
use crate::limits::MAX_FILES;
use crate::looks::{HELPERS, HELPERS_NAME};
use crate::syntax::{self, Word};
use crate::{Error, Look};
use std::collections::HashMap;
use std::io;
use std::sync::Arc;

/// Gives the text at a path, which is relative to the recipe's folder.
pub(crate) type Reader<'a> = &'a mut dyn FnMut(&str) -> io::Result<String>;

/// A text, and where its references lead.
#[derive(Default)]
pub(crate) struct Source {
    /// `None` for the recipe itself.
    pub file: Option<Arc<SourceFile>>,
    /// For each name that it quotes, an index among the sources.
    pub links: HashMap<String, usize>,
}

impl Source {
    pub fn is_helpers(&self) -> bool {
        self.file.as_ref().is_some_and(|file| file.name == HELPERS_NAME)
    }
}

/// Whether a quoted name is a file's. Any other is a built-in look's, or the library's.
pub(crate) fn is_file(name: &str) -> bool {
    name.ends_with(".worley")
}

/// The recipe's own source, then each that it leads to, once.
pub(crate) fn gather(text: &str, read: Reader) -> Result<Vec<Source>, SourceError> {
    let mut gatherer = Gatherer { sources: vec![Source::default()], open: Vec::new(), read };
    gatherer.follow(0, text)?;
    Ok(gatherer.sources)
}

struct Gatherer<'a> {
    sources: Vec<Source>,
    /// The sources whose references are being followed, outermost first.
    open: Vec<usize>,
    read: Reader<'a>,
}

impl Gatherer<'_> {
    fn name(&self, index: usize) -> &str {
        self.sources[index].file.as_ref().map_or("", |file| &file.name)
    }

    fn follow(&mut self, index: usize, text: &str) -> Result<(), SourceError> {
        self.open.push(index);
        for reference in syntax::parse(text)?.references {
            let target = self.find(index, &reference)?;
            self.sources[index].links.insert(reference.text.to_owned(), target);
        }
        self.open.pop();
        Ok(())
    }

    fn find(&mut self, from: usize, reference: &Word) -> Result<usize, SourceError> {
        let refuse = |message: String| SourceError::new(&reference.span, message);
        let name = match reference.text {
            path if is_file(path) => resolve(self.name(from), path),
            name => built_in(name, reference).map(|_| name.to_owned())?,
        };
        if let Some(known) = (1..self.sources.len()).find(|&index| self.name(index) == name) {
            let Some(start) = self.open.iter().position(|&open| open == known) else {
                return Ok(known);
            };
            let circle = self.open[start..].iter().chain([&known]).map(|&index| self.name(index));
            let circle = circle.collect::<Vec<_>>().join(" -> ");
            return Err(refuse(format!("files cannot use each other in a circle: {circle}"))
                .with_help("move what they share into a file of its own"));
        }
        if self.sources.len() > MAX_FILES {
            return Err(refuse(format!("a recipe uses at most {MAX_FILES} files and looks")));
        }
        let text = if is_file(&name) {
            (self.read)(&name).map_err(|error| refuse(format!("cannot read {name}: {error}")))?
        } else {
            built_in(&name, reference)?.to_owned()
        };
        let (index, file) = (self.sources.len(), Arc::new(SourceFile { name, text }));
        self.sources.push(Source { file: Some(file.clone()), ..Source::default() });
        self.follow(index, &file.text).map_err(|error| {
            error.reached_from(&Some(file.clone()), &self.sources[from].file, &reference.span)
        })?;
        Ok(index)
    }
}

fn built_in(name: &str, reference: &Word) -> Result<&'static str, SourceError> {
    if name == HELPERS_NAME {
        return Ok(HELPERS);
    }
    Look::named(name).map(|look| look.source).map_err(|error| {
        let ending =
            format!("a file's name ends in .worley, and the library is \"{HELPERS_NAME}\"");
        let help = match error {
            Error::Unknown { help, .. } if !name.contains(['.', '/', '\\']) => {
                format!("{ending}; for a look, {help}")
            }
            _ => ending,
        };
        SourceError::new(&reference.span, format!("there is no built-in look `{name}`"))
            .with_help(help)
    })
}

/// The path that the file `from` writes, as seen from the recipe's folder: with `/` between its
/// parts, and `..` only at its start. So a file has one name, however it is reached.
fn resolve(from: &str, written: &str) -> String {
    let written = written.replace('\\', "/");
    let is_absolute = written.starts_with('/') || written.get(1..3) == Some(":/");
    let folder = if is_absolute { "" } else { &from[..from.rfind('/').map_or(0, |at| at + 1)] };
    let whole = folder.to_owned() + &written;
    let relative = whole.trim_start_matches('/');
    let mut parts = Vec::new();
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    whole[..whole.len() - relative.len()].to_owned() + &parts.join("/")
}
