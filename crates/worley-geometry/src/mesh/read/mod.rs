//! Mesh files, each through its format's own crate.

mod faces;
mod glb;
mod lines;
mod obj;
mod ply;
mod stl;

use super::{Mesh, MeshError, MeshFormat, refuse};

/// What has been read of a file.
#[derive(Default)]
struct Model {
    positions: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
    notes: Vec<String>,
}

impl Model {
    fn left_out(&mut self, what: &str) {
        let note = format!("its {what} are left out");
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

impl Mesh {
    /// Reads the shape in a file, with all its objects in place and [joined](Self::new) as one mesh.
    /// Also names any part of the shape that had to be left out.
    ///
    /// # Errors
    /// If the file is damaged, uses something that can't be read, or holds no surface.
    pub fn read(bytes: &[u8], format: MeshFormat) -> Result<(Self, Vec<String>), MeshError> {
        if bytes.is_empty() {
            return refuse("it is empty");
        }
        let mut model = Model::default();
        match format {
            MeshFormat::Obj => obj::read(bytes, &mut model),
            MeshFormat::Stl => stl::read(bytes, &mut model),
            MeshFormat::Ply => ply::read(bytes, &mut model),
            MeshFormat::Glb => glb::read(bytes, &mut model),
        }?;
        Ok((Self::new(model.positions, model.triangles)?, model.notes))
    }
}
