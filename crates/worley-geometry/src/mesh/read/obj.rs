//! Wavefront OBJ.

use std::cell::Cell;

use tobj::{LoadError, LoadOptions};

use super::Model;
use super::lines::{Lines, push_line};
use crate::mesh::{MeshError, refuse};

pub(super) fn read(bytes: &[u8], model: &mut Model) -> Result<(), MeshError> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let (has_lines, has_surfaces, mut statement) =
        (Cell::new(false), Cell::new(false), String::new());
    // Only the shape is passed on, so that nothing else in the file can fail.
    let mut lines = Lines::new(&text, |line, out: &mut String| {
        let line = line.split('#').next().unwrap_or_default();
        statement.push_str(line.trim_end_matches('\\'));
        statement.push(' ');
        if line.ends_with('\\') {
            return;
        }
        let mut words = statement.split_whitespace();
        match words.next().unwrap_or_default() {
            "v" | "V" => push_line(["v"].into_iter().chain(words.take(3)), out),
            "f" | "F" | "fo" => {
                let vertices = words.map(|word| word.split('/').next().unwrap_or(word));
                push_line(["f"].into_iter().chain(vertices), out);
            }
            "l" | "p" | "curv" => has_lines.set(true),
            "surf" => has_surfaces.set(true),
            // A vertex or a face with no space after its letter must not be passed over.
            word if word.starts_with(['v', 'f'])
                && word[1..].starts_with(|c: char| !c.is_alphabetic()) =>
            {
                push_line([&word[..1], "?"], out);
            }
            _ => {}
        }
        statement.clear();
    });
    let no_materials = |_: &_| Ok(Default::default());
    let objects = match tobj::load_obj_buf(&mut lines, &LoadOptions::default(), no_materials) {
        Ok((objects, _)) => objects,
        Err(LoadError::PositionParseError) => {
            return Err(lines.error("a vertex is three numbers, as in `v 1.5 0 -2`"));
        }
        Err(LoadError::FaceParseError) => {
            return Err(lines.error("a face is whole numbers, as in `f 1 2 3`"));
        }
        Err(LoadError::FaceVertexOutOfBounds) => {
            return refuse("a face names a vertex that the file doesn't have: they count from 1");
        }
        Err(error) => return Err(lines.error(error)),
    };
    if has_surfaces.get() {
        return refuse("it has free-form surfaces (NURBS): export it as polygons");
    } else if has_lines.get() {
        model.left_out("lines and points");
    }
    // With no `o` or `g`, there is one object.
    for tobj::Model { mesh, .. } in objects {
        model.positions = mesh.positions.as_chunks().0.to_vec();
        let (mut indices, mut sizes) = (&mesh.indices[..], mesh.face_arities.iter());
        while let Some(face) = indices.split_off(..sizes.next().map_or(3, |&size| size as usize)) {
            model.add_face(face)?;
        }
    }
    Ok(())
}
