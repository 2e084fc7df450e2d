//! STL, binary or ASCII.

use std::cell::Cell;
use std::io::{self, Read, Seek, SeekFrom};

use super::Model;
use super::lines::{Lines, push_line};
use crate::mesh::{MeshError, refuse};

pub(super) fn read(bytes: &[u8], model: &mut Model) -> Result<(), MeshError> {
    // A binary file's header may begin with "solid" too, so it is the count that tells them apart.
    // The top byte of any count is small, and that of UTF-16 is told by its byte order mark.
    let count =
        bytes.get(80..).and_then(<[u8]>::first_chunk).map(|&count| u32::from_le_bytes(count));
    let is_marked = encoding_rs::Encoding::for_bom(bytes).is_some();
    match count.filter(|&count| count >> 24 < 9 && !is_marked) {
        Some(count) => read_binary(bytes, count as usize, model),
        None => read_text(&encoding_rs::UTF_8.decode(bytes).0, model),
    }
}

fn read_binary(bytes: &[u8], count: usize, model: &mut Model) -> Result<(), MeshError> {
    let held = (bytes.len() - 84) / 50;
    if held != count {
        return refuse(format!("its header promises {count} triangles, but it holds {held}"));
    }
    let blank_header = Rewindable::new(&[0; 80], &bytes[80..]);
    add_facets(blank_header, model).map_err(|error| MeshError(error.to_string()))
}

fn read_text(text: &str, model: &mut Model) -> Result<(), MeshError> {
    // The parser stops at the first solid's end, so it is shown all their facets as one solid.
    let is_open = Cell::new(None);
    let mut lines = Lines::new(text, |line, out: &mut String| {
        let line = line.to_lowercase();
        match line.split_whitespace().next().unwrap_or_default() {
            "solid" => is_open.set(Some(true)),
            "endsolid" | "end" => is_open.set(Some(false)),
            "color" => {}
            // Normals are often missing or NaN, and the order of the vertices says the same.
            "facet" => {
                is_open.set(Some(true));
                push_line(["facet normal 0 0 0"], out);
            }
            _ => push_line([&*line], out),
        }
    });
    let outcome =
        add_facets(Rewindable::new(b"solid all\n", lines.by_ref().chain(&b"endsolid"[..])), model);
    match (outcome, is_open.get()) {
        (_, None) => refuse("it is not STL, which begins with `solid` or with a binary header"),
        (Err(error), _) => Err(lines.error(error)),
        (Ok(()), Some(true)) => refuse("it ends before its `endsolid`, so it may be cut short"),
        (Ok(()), Some(false)) => Ok(()),
    }
}

fn add_facets(mut file: impl Read + Seek, model: &mut Model) -> io::Result<()> {
    for facet in stl_io::create_stl_reader(&mut file)? {
        let first = model.positions.len() as u32;
        model.positions.extend(facet?.vertices.map(|vertex| vertex.0));
        model.triangles.push([first, first + 1, first + 2]);
    }
    Ok(())
}

/// A header and a body. The parser first looks at the header alone, and then seeks to the start.
struct Rewindable<R> {
    header: &'static [u8],
    unread: &'static [u8],
    body: R,
    is_rewound: bool,
}

impl<R> Rewindable<R> {
    fn new(header: &'static [u8], body: R) -> Self {
        Self { header, unread: header, body, is_rewound: false }
    }
}

impl<R: Read> Read for Rewindable<R> {
    fn read(&mut self, to: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty() && self.is_rewound {
            self.body.read(to)
        } else {
            self.unread.read(to)
        }
    }
}

impl<R> Seek for Rewindable<R> {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        (self.unread, self.is_rewound) = (self.header, true);
        Ok(0)
    }
}
