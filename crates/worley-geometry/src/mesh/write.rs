//! A mesh as binary glTF, PLY or STL.

use std::borrow::Cow;
use std::io::{self, Write};

use gltf::binary::{Glb, Header};
use serde_json::json;
use stl_io::{Normal, Triangle, Vertex};
use worley_bake::exact_srgb;

use super::vector::{facing, narrow};
use super::{Mesh, MeshFormat};
use crate::Error;

impl Mesh {
    /// Writes the mesh. Colours are linear in glTF and sRGB in PLY, as their readers expect.
    ///
    /// # Errors
    /// If the format is OBJ, the mesh's lists don't fit each other, or `out` fails.
    pub fn write(&self, format: MeshFormat, mut out: &mut dyn Write) -> Result<(), Error> {
        self.check()?;
        for (name, values) in [("colors", &self.colors), ("normals", &self.normals)] {
            if !values.is_empty() && values.len() != self.positions.len() {
                return Err(Error::option(name, "must be one for each vertex, or none"));
            }
        }
        let facet = |&triangle: &[u32; 3]| {
            let corners = self.corners(triangle);
            Triangle {
                normal: Normal::new(narrow(facing(corners))),
                vertices: corners.map(Vertex::new),
            }
        };
        Ok(match format {
            MeshFormat::Obj => return Err(MeshFormat::unwritable()),
            MeshFormat::Stl => stl_io::write_stl(&mut out, self.triangles.iter().map(facet)),
            MeshFormat::Ply => self.write_ply(out),
            MeshFormat::Glb => self.write_glb(out),
        }?)
    }

    fn write_ply(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(
            out,
            "ply\nformat binary_little_endian 1.0\nelement vertex {}",
            self.positions.len()
        )?;
        for (values, kind, names) in [
            (&self.positions, "float", ["x", "y", "z"]),
            (&self.normals, "float", ["nx", "ny", "nz"]),
            (&self.colors, "uchar", ["red", "green", "blue"]),
        ] {
            for name in names.iter().filter(|_| !values.is_empty()) {
                writeln!(out, "property {kind} {name}")?;
            }
        }
        let faces = self.triangles.len();
        writeln!(out, "element face {faces}\nproperty list uchar int vertex_indices\nend_header")?;
        for (index, position) in self.positions.iter().enumerate() {
            for vector in [position].into_iter().chain(self.normals.get(index)) {
                out.write_all(vector.map(f32::to_le_bytes).as_flattened())?;
            }
            if let Some(color) = self.colors.get(index) {
                out.write_all(
                    &color.map(|linear| (255.0 * exact_srgb(linear.into())).round() as u8),
                )?;
            }
        }
        self.triangles.iter().try_for_each(|triangle| {
            out.write_all(&[3])?;
            out.write_all(triangle.map(u32::to_le_bytes).as_flattened())
        })
    }

    fn write_glb(&self, out: &mut dyn Write) -> io::Result<()> {
        // The specification's numbers for types of component and kinds of buffer.
        let (unsigned_int, float, vertex_buffer, index_buffer) = (5125, 5126, 34962, 34963);
        let mut bin: Vec<u8> =
            self.triangles.as_flattened().iter().flat_map(|n| n.to_le_bytes()).collect();
        let mut views =
            vec![json!({ "buffer": 0, "byteLength": bin.len(), "target": index_buffer })];
        let count = 3 * self.triangles.len();
        let mut accessors = vec![
            json!({ "bufferView": 0, "componentType": unsigned_int, "count": count, "type": "SCALAR" }),
        ];
        let mut attributes = json!({});
        let lists =
            [("POSITION", &self.positions), ("NORMAL", &self.normals), ("COLOR_0", &self.colors)];
        for (name, values) in lists.into_iter().filter(|(_, values)| !values.is_empty()) {
            let (index, start, count) = (views.len(), bin.len(), values.len());
            bin.extend(values.as_flattened().iter().flat_map(|x| x.to_le_bytes()));
            views.push(json!({ "buffer": 0, "byteOffset": start, "byteLength": 12 * count, "target": vertex_buffer }));
            accessors.push(json!({ "bufferView": index, "componentType": float, "count": count, "type": "VEC3" }));
            attributes[name] = json!(index);
        }
        let along = |axis: usize| self.positions.iter().map(move |at| at[axis]);
        accessors[1]["min"] = json!([0, 1, 2].map(|axis| along(axis).min_by(f32::total_cmp)));
        accessors[1]["max"] = json!([0, 1, 2].map(|axis| along(axis).max_by(f32::total_cmp)));
        let scene = json!({
            "asset": { "version": "2.0", "generator": "worley" },
            "scene": 0,
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": attributes, "indices": 0, "material": 0 }] }],
            // The default material is a metal, and hides the back of an open surface.
            "materials": [{
                "pbrMetallicRoughness": { "metallicFactor": 0, "roughnessFactor": 0.8 },
                "doubleSided": true,
            }],
            "accessors": accessors,
            "bufferViews": views,
            "buffers": [{ "byteLength": bin.len() }],
        });
        // The writer works out the length.
        let header = Header { magic: *b"glTF", version: 2, length: 0 };
        let glb =
            Glb { header, json: Cow::Owned(scene.to_string().into()), bin: Some(Cow::Owned(bin)) };
        glb.to_writer(out).map_err(|error| match error {
            gltf::Error::Io(error) => error,
            other => io::Error::other(other),
        })
    }
}
