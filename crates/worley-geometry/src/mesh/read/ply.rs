//! PLY, binary or ASCII.

use std::cell::Cell;
use std::io::{BufRead, ErrorKind};

use ply_rs_bw::parser::{ParseError, Parser, Reader};
use ply_rs_bw::ply::{Encoding, Header, Property, PropertyAccess, PropertyAccessResult};

use super::Model;
use super::lines::{Lines, push_line};
use crate::mesh::{MeshError, refuse};

const AXES: [&str; 3] = ["x", "y", "z"];
const LISTS: [&str; 2] = ["vertex_indices", "vertex_index"];

/// What is wanted of a vertex or a face.
struct Element {
    position: [f32; 3],
    /// `None` if they are not whole numbers from zero up.
    indices: Option<Vec<u32>>,
}

impl PropertyAccess for Element {
    fn new() -> Self {
        Self { position: [f32::NAN; 3], indices: None }
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        if let Some(axis) = AXES.iter().position(|&axis| axis == name) {
            self.position[axis] = property.to_f32_lossy().unwrap_or(f32::NAN);
        } else if LISTS.contains(&name) {
            self.indices = property.to_u32_list();
        }
        PropertyAccessResult::Set
    }
}

pub(super) fn read(bytes: &[u8], model: &mut Model) -> Result<(), MeshError> {
    let end = bytes
        .windows(11)
        .position(|word| word[1..] == *b"end_header" && b"\r\n".contains(&word[0]));
    let is_binary = |end: &usize| bytes[..*end].windows(14).any(|word| word == b"format binary_");
    let line_end =
        |end: usize| Some(end + 12 + bytes[end + 11..].iter().position(|&byte| byte == b'\n')?);
    let (text, mut binary) =
        bytes.split_at(end.filter(is_binary).and_then(line_end).unwrap_or(bytes.len()));

    let (text, in_header) = (encoding_rs::UTF_8.decode(text).0, Cell::new(true));
    let mut lines = Lines::new(&text, |line, out: &mut String| match in_header.get() {
        true => push_line(line.to_lowercase().split_whitespace(), out),
        false => tidy_numbers(line, out),
    });
    let header = Parser::<Element>::new().read_header(&mut Reader::new(&mut lines));
    let header = header
        .map_err(|_| lines.error("this is no part of a PLY header, from `ply` to `end_header`"))?;
    in_header.set(false);

    let has = |element: &str, name: &str| {
        header.elements.get(element).is_some_and(|e| e.properties.contains_key(name))
    };
    if header.elements.contains_key("tristrips") {
        return refuse("it has triangle strips: export it with faces");
    } else if !AXES.iter().all(|axis| has("vertex", axis)) {
        return refuse("it has no vertices with x, y and z");
    } else if let Some(bare) =
        header.elements.values().find(|e| e.count > 0 && e.properties.is_empty())
    {
        return refuse(format!("its element {:?} has no properties", bare.name));
    }

    let is_text = header.encoding == Encoding::Ascii;
    let body: &mut dyn BufRead = if is_text { &mut lines } else { &mut binary };
    let outcome = read_elements(body, &header);
    let has_more =
        outcome.is_ok() && body.fill_buf().is_ok_and(|rest| !rest.trim_ascii().is_empty());
    let faces = match outcome {
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
            return refuse("it holds less than its header promises");
        }
        Err(_) if is_text => {
            return Err(lines.error("these are not the numbers that the header promises"));
        }
        Err(error) => return refuse(error.to_string()),
        Ok(_) if has_more => return refuse("it holds more than its header promises"),
        Ok([vertices, faces]) => {
            model.positions = vertices.iter().map(|vertex| vertex.position).collect();
            faces
        }
    };
    if header.elements.get("edge").is_some_and(|edges| edges.count > 0) {
        model.left_out("lines and points");
    }
    faces.iter().try_for_each(|face| match &face.indices {
        Some(indices) => model.add_face(indices),
        None => refuse("a face has no `vertex_indices`, or one is negative"),
    })
}

/// The vertices and the faces.
fn read_elements(body: &mut dyn BufRead, header: &Header) -> Result<[Vec<Element>; 2], ParseError> {
    let mut elements = Parser::<Element>::new().read_payload(&mut Reader::new(body), header)?;
    Ok(["vertex", "face"].map(|name| elements.swap_remove(name).unwrap_or_default()))
}

/// Respells the numbers that the parser's grammar lacks, such as `.5`, `1.` and `nan`.
fn tidy_numbers(line: &str, out: &mut String) {
    for word in line.split_whitespace() {
        let digit = |c: char| c.is_ascii_digit();
        let around_point =
            |(whole, rest): (&str, &str)| whole.ends_with(digit) && rest.starts_with(digit);
        let is_usual = word.ends_with(digit) && word.split_once('.').is_none_or(around_point);
        match (!is_usual).then(|| word.parse::<f64>()) {
            Some(Ok(number)) if number.is_finite() => out.push_str(&number.to_string()),
            // It overflows, which is harmless in a normal and refused in a position.
            Some(Ok(_)) => out.push_str("1e999"),
            _ => out.push_str(word),
        }
        out.push(' ');
    }
    out.push('\n');
}
