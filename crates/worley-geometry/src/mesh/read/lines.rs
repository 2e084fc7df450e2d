//! Text for a parser that is stricter than the programs and people who write it, or names no lines.

use std::fmt::Display;
use std::io::{self, BufRead, Cursor, Read};

use crate::mesh::MeshError;

/// Hands over one tidied line at a time, and so knows where a parser has stopped.
pub(super) struct Lines<'a, F> {
    rest: &'a str,
    tidy: F,
    tidied: Cursor<String>,
    line: &'a str,
    number: usize,
}

/// Splits off the first line, whichever way it ends.
pub(super) fn first_line(text: &str) -> (&str, &str) {
    let (line, rest) = text.split_at(text.find(['\n', '\r']).unwrap_or(text.len()));
    (line, rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default())
}

impl<'a, F: FnMut(&str, &mut String)> Lines<'a, F> {
    /// `tidy` appends what the parser should see of a trimmed line that isn't blank, if anything.
    pub fn new(text: &'a str, tidy: F) -> Self {
        Self { rest: text, tidy, tidied: Cursor::default(), line: "", number: 0 }
    }

    pub fn error(&self, problem: impl Display) -> MeshError {
        let line: String = self.line.chars().take(60).collect();
        MeshError(format!("line {}, {line:?}: {problem}", self.number))
    }
}

impl<F: FnMut(&str, &mut String)> BufRead for Lines<'_, F> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.tidied.fill_buf()?.is_empty() && !self.rest.is_empty() {
            let (line, rest) = first_line(self.rest);
            // Files that were joined keep their byte order marks, and DOS ended files with ^Z.
            self.line =
                line.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\0\x1a".contains(c));
            (self.rest, self.number) = (rest, self.number + 1);
            self.tidied.set_position(0);
            let tidied = self.tidied.get_mut();
            tidied.clear();
            if !self.line.is_empty() {
                (self.tidy)(self.line, tidied);
            }
        }
        self.tidied.fill_buf()
    }

    fn consume(&mut self, bytes: usize) {
        self.tidied.consume(bytes);
    }
}

impl<F: FnMut(&str, &mut String)> Read for Lines<'_, F> {
    fn read(&mut self, to: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.tidied.read(to)
    }
}

/// Appends words as a line.
pub(super) fn push_line<'a>(words: impl IntoIterator<Item = &'a str>, out: &mut String) {
    for word in words {
        out.push_str(word);
        out.push(' ');
    }
    out.push('\n');
}
