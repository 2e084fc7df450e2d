//! A binary glTF of a cube that wears a material.

use std::io::{self, Read, Seek, SeekFrom, Write};

use serde_json::{Value, json};

use super::{Map, Material};

/// Each face's outward normal, and the directions of its picture's right and top.
const FACES: [[[f32; 3]; 3]; 6] = [
    [[0., 0., 1.], [1., 0., 0.], [0., 1., 0.]],
    [[1., 0., 0.], [0., 0., -1.], [0., 1., 0.]],
    [[0., 0., -1.], [-1., 0., 0.], [0., 1., 0.]],
    [[-1., 0., 0.], [0., 0., 1.], [0., 1., 0.]],
    [[0., 1., 0.], [1., 0., 0.], [0., 0., -1.]],
    [[0., -1., 0.], [1., 0., 0.], [0., 0., 1.]],
];
/// Two anticlockwise triangles, in texture coordinates, whose origin is the top left.
const CORNERS: [[f32; 2]; 6] = [[0., 0.], [0., 1.], [1., 1.], [0., 0.], [1., 1.], [1., 0.]];
/// A position, a normal, a tangent and texture coordinates.
const VERTEX_BYTES: usize = 4 * (3 + 3 + 4 + 2);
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
    let vertices = cube(material.size[0], material.size[1]);
    let mut views = vec![json!({
        "buffer": 0, "byteLength": vertices.len(), "byteStride": VERTEX_BYTES, "target": ARRAY_BUFFER,
    })];
    let mut used = vertices.len() as u64;
    for image in &mut images {
        let length = image.seek(SeekFrom::End(0))?;
        views.push(json!({ "buffer": 0, "byteOffset": used, "byteLength": length }));
        used += length;
    }

    let mut text = scene(material, emission_strength, &views, used).to_string().into_bytes();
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

/// The vertices of a unit cube. The texture's longer side spans a face, and its pixels are square.
fn cube(width: usize, height: usize) -> Vec<u8> {
    let repeats = [width, height].map(|side| width.max(height) as f32 / side as f32);
    let mut floats = Vec::new();
    for [normal, right, top] in FACES {
        for [u, v] in CORNERS {
            floats.extend(
                (0..3).map(|i| 0.5 * normal[i] + (u - 0.5) * right[i] + (0.5 - v) * top[i]),
            );
            floats.extend(normal);
            // The bitangent is normal × tangent × 1, which is `top`: where green points.
            floats.extend(right);
            floats.extend([1.0, u * repeats[0], v * repeats[1]]);
        }
    }
    floats.into_iter().flat_map(f32::to_le_bytes).collect()
}

fn scene(material: &Material, emission_strength: f32, views: &[Value], buffer_bytes: u64) -> Value {
    let attribute = |kind: &str, offset: usize| {
        json!({
            "bufferView": 0, "byteOffset": offset, "componentType": FLOAT, "type": kind,
            "count": FACES.len() * CORNERS.len(),
        })
    };
    let mut position = attribute("VEC3", 0);
    position["min"] = json!([-0.5, -0.5, -0.5]);
    position["max"] = json!([0.5, 0.5, 0.5]);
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
