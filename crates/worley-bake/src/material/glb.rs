//! A binary glTF of a cube or a sphere that wears a material.

use std::io::{self, Read, Seek, SeekFrom, Write};

use serde_json::{Value, json};

use super::model::{self, Vertex};
use super::{Map, Material};
use crate::Projection;

const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;

/// Copies those PNG `files` that glTF has a use for, without holding them in memory.
pub(super) fn write(
    material: &Material,
    emission_strength: f32,
    files: impl Iterator<Item = (Map, impl Read + Seek)>,
    out: &mut impl Write,
) -> io::Result<()> {
    // The files come in this order too, which is that of the scene's textures.
    let wanted = [Some(material.albedo()), Some(Map::Normal), Some(Map::Orm), material.emission()];
    let mut images: Vec<_> =
        files.filter(|(map, _)| wanted.contains(&Some(*map))).map(|(_, image)| image).collect();
    let model = match material.framing.projection {
        Projection::Flat => model::cube(material.size[0], material.size[1]),
        _ => model::sphere(),
    };
    let vertices: Vec<u8> = model.iter().flatten().flat_map(|float| float.to_le_bytes()).collect();
    let mut views = vec![json!({
        "buffer": 0, "byteLength": vertices.len(), "byteStride": size_of::<Vertex>(), "target": ARRAY_BUFFER,
    })];
    let mut used = vertices.len() as u64;
    for image in &mut images {
        let length = image.seek(SeekFrom::End(0))?;
        views.push(json!({ "buffer": 0, "byteOffset": used, "byteLength": length }));
        used += length;
    }

    let mut text =
        scene(material, emission_strength, &model, &views, used).to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let binary = used.next_multiple_of(4);
    let total = u32::try_from(28 + text.len() as u64 + binary)
        .map_err(|_| io::Error::other("a .glb holds at most 4 GiB: use a smaller size"))?;

    let word = u32::to_le_bytes;
    out.write_all(
        [*b"glTF", word(2), word(total), word(text.len() as u32), *b"JSON"].as_flattened(),
    )?;
    out.write_all(&text)?;
    out.write_all([word(binary as u32), *b"BIN\0"].as_flattened())?;
    out.write_all(&vertices)?;
    for image in &mut images {
        image.rewind()?;
        io::copy(image, out)?;
    }
    out.write_all(&[0; 3][..(binary - used) as usize])
}

fn scene(
    material: &Material,
    emission_strength: f32,
    model: &[Vertex],
    views: &[Value],
    buffer_bytes: u64,
) -> Value {
    let attribute = |kind: &str, offset: usize| {
        json!({
            "bufferView": 0, "byteOffset": offset, "componentType": FLOAT, "type": kind,
            "count": model.len(),
        })
    };
    let mut position = attribute("VEC3", 0);
    let along = |axis: usize| model.iter().map(move |vertex| vertex[axis]);
    position["min"] = json!([0, 1, 2].map(|axis| along(axis).fold(0.0, f32::min)));
    position["max"] = json!([0, 1, 2].map(|axis| along(axis).fold(0.0, f32::max)));
    let images =
        (1..views.len()).map(|view| json!({ "bufferView": view, "mimeType": "image/png" }));
    let textures = (0..images.len()).map(|image| json!({ "source": image }));
    let name = &material.name;
    let mut scene = json!({
        "asset": { "version": "2.0", "generator": "worley" },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": name, "mesh": 0 }],
        "meshes": [{ "primitives": [{
            "attributes": { "POSITION": 0, "NORMAL": 1, "TANGENT": 2, "TEXCOORD_0": 3 },
            "material": 0,
        }] }],
        "materials": [{
            "name": name,
            "pbrMetallicRoughness": {
                "baseColorTexture": { "index": 0 },
                "metallicRoughnessTexture": { "index": 2 },
            },
            "normalTexture": { "index": 1 },
            "occlusionTexture": { "index": 2 },
        }],
        "textures": Value::from_iter(textures),
        "images": Value::from_iter(images),
        "accessors": [position, attribute("VEC3", 12), attribute("VEC4", 24), attribute("VEC2", 40)],
        "bufferViews": views,
        "buffers": [{ "byteLength": buffer_bytes }],
    });
    if material.emission().is_some() {
        scene["materials"][0]["emissiveTexture"] = json!({ "index": 3 });
        // The texture is multiplied by this, whose default is black.
        scene["materials"][0]["emissiveFactor"] = json!([1, 1, 1]);
    }
    if material.recipe.alpha().is_some() {
        scene["materials"][0]["alphaMode"] = json!("BLEND");
    }
    // Without the extension, glTF has no light brighter than 1.
    if emission_strength > 1.0 {
        let extension = "KHR_materials_emissive_strength";
        scene["extensionsUsed"] = json!([extension]);
        scene["materials"][0]["extensions"][extension]["emissiveStrength"] =
            json!(emission_strength);
    }
    scene
}
