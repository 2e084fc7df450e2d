//! Binary glTF: the default scene, with every node in its place.

use gltf::accessor::{Accessor, DataType, Dimensions};
use gltf::buffer::{Buffer, Source};
use gltf::json::Root;
use gltf::mesh::{Mode, Primitive, Semantic};
use gltf::{Document, Glb};
use serde_json::Value;

use super::Model;
use crate::mesh::vector::{cross, dot};
use crate::mesh::{Mesh, MeshError, refuse};

/// Columns, as in glTF.
type Matrix = [[f64; 4]; 4];
const IDENTITY: Matrix = [[1., 0., 0., 0.], [0., 1., 0., 0.], [0., 0., 1., 0.], [0., 0., 0., 1.]];

/// A file may require extensions with these words in their names: they leave its shape alone.
const ONLY_APPEARANCE: [&str; 3] = ["_materials_", "_texture_", "_lights_"];

fn damaged(error: impl std::fmt::Display) -> MeshError {
    MeshError(format!("it is not valid binary glTF: {error}"))
}

pub(super) fn read(bytes: &[u8], model: &mut Model) -> Result<(), MeshError> {
    let length =
        bytes.get(8..).and_then(<[u8]>::first_chunk).map(|&n| u32::from_le_bytes(n) as usize);
    if !bytes.starts_with(b"glTF") {
        return Err(damaged("it doesn't begin with `glTF`"));
    } else if !length.is_some_and(|length| (20..=bytes.len()).contains(&length)) {
        return Err(damaged("it is not as long as its header promises"));
    }
    let glb = Glb::from_slice(&bytes[..length.unwrap_or(0)]).map_err(damaged)?;
    let (document, bin) = (shape_of(&glb.json)?, glb.bin.as_deref().unwrap_or_default());

    let Some(scene) = document.default_scene().or(document.scenes().next()) else {
        let mut primitives = document.meshes().flat_map(|mesh| mesh.primitives());
        return primitives.try_for_each(|primitive| add(model, &primitive, bin, &IDENTITY));
    };
    if document.scenes().len() > 1 {
        model.left_out("other scenes");
    }
    if document.skins().len() + document.animations().len() > 0 {
        model.left_out("skins and animations");
    }
    let mut pending: Vec<_> = scene.nodes().map(|node| (node, IDENTITY)).collect();
    let mut is_placed = vec![false; document.nodes().len()];
    pending.reverse();
    while let Some((node, parent)) = pending.pop() {
        if std::mem::replace(&mut is_placed[node.index()], true) {
            return Err(damaged(format!("node {} has two parents", node.index())));
        }
        let world = node.transform().matrix().map(|column| times(&parent, column.map(f64::from)));
        // The specification has joints place a skinned mesh, and not its node.
        let place = if node.skin().is_some() { &IDENTITY } else { &world };
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            add(model, &primitive, bin, place)?;
        }
        pending.extend(node.children().map(|child| (child, world)));
    }
    Ok(())
}

/// The document, less the materials, whose extensions would fail validation for no good reason.
fn shape_of(json: &[u8]) -> Result<Document, MeshError> {
    let Value::Object(mut root) = serde_json::from_slice(json).map_err(damaged)? else {
        return Err(damaged("its JSON is not an object"));
    };
    let names = |key| {
        root.get(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
    };
    let mut shaping = names("extensionsRequired")
        .filter(|name| !ONLY_APPEARANCE.iter().any(|word| name.contains(word)))
        .chain(names("extensionsUsed").filter(|&name| name == "EXT_mesh_gpu_instancing"));
    if let Some(name) = shaping.next() {
        return refuse(format!("it needs the extension {name:?}: export it without that"));
    }
    for key in ["extensionsRequired", "materials", "textures", "images", "samplers"] {
        root.remove(key);
    }
    let mut root: Root = serde_json::from_value(Value::Object(root)).map_err(damaged)?;
    for primitive in root.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        primitive.material = None;
        // The validator itself would panic.
        if primitive.attributes.values().any(|index| index.value() >= root.accessors.len()) {
            return Err(damaged("a mesh names an accessor that isn't there"));
        }
    }
    Document::from_json(root).map_err(damaged)
}

fn times(matrix: &Matrix, vector: [f64; 4]) -> [f64; 4] {
    [0, 1, 2, 3].map(|row| (0..4).map(|column| matrix[column][row] * vector[column]).sum())
}

/// Refuses what the reader takes on trust.
fn check(
    accessor: &Accessor,
    dimensions: Dimensions,
    types: &[DataType],
    bytes: usize,
) -> Result<(), MeshError> {
    let (index, sparse) = (accessor.index(), accessor.sparse());
    let mut views = accessor
        .view()
        .into_iter()
        .chain(sparse.iter().flat_map(|s| [s.indices().view(), s.values().view()]));
    let is_sound = accessor.dimensions() == dimensions
        && types.contains(&accessor.data_type())
        && (1..=bytes).contains(&accessor.count())
        && sparse.as_ref().is_none_or(|sparse| (1..=bytes).contains(&sparse.count()))
        && views.clone().all(|view| view.stride().is_none_or(|stride| stride >= accessor.size()));
    if views.any(|view| matches!(view.buffer().source(), Source::Uri(_))) {
        return refuse("its vertices are in another file: export it as one .glb");
    }
    if is_sound {
        Ok(())
    } else {
        Err(damaged(format!("accessor {index} has the wrong type or size")))
    }
}

fn add(
    model: &mut Model,
    primitive: &Primitive,
    bin: &[u8],
    place: &Matrix,
) -> Result<(), MeshError> {
    let is_surface =
        matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
    let Some(positions) = primitive.get(&Semantic::Positions).filter(|_| is_surface) else {
        model.left_out("lines and points");
        return Ok(());
    };
    if primitive.morph_targets().len() > 0 {
        model.left_out("morph targets");
    }
    check(&positions, Dimensions::Vec3, &[DataType::F32], bin.len())?;
    let reader = primitive.reader(|_: Buffer| Some(bin));
    let cut_short = || damaged("an accessor runs past its buffer");
    let first = model.positions.len() as u32;
    for [x, y, z] in reader.read_positions().ok_or_else(cut_short)?.take(positions.count()) {
        let [x, y, z, _] = times(place, [x, y, z, 1.0].map(f64::from));
        model.positions.push([x, y, z].map(|coordinate| coordinate as f32));
    }
    let count = model.positions.len() as u32 - first;
    let indices: Vec<u32> = match primitive.indices() {
        None => (0..count).collect(),
        Some(indices) => {
            check(
                &indices,
                Dimensions::Scalar,
                &[DataType::U8, DataType::U16, DataType::U32],
                bin.len(),
            )?;
            reader.read_indices().ok_or_else(cut_short)?.into_u32().take(indices.count()).collect()
        }
    };
    if indices.iter().any(|&index| index >= count) {
        return Err(damaged("a face names a vertex that isn't there"));
    }

    let [x, y, z] = [0, 1, 2].map(|column| [0, 1, 2].map(|row| place[column][row]));
    let is_mirrored = dot(cross(x, y), z) < 0.0;
    let step = if primitive.mode() == Mode::Triangles { 3 } else { 1 };
    for (n, corners) in indices.windows(3).enumerate().step_by(step) {
        let a = if primitive.mode() == Mode::TriangleFan { indices[0] } else { corners[0] };
        let [a, b, c] = [a, corners[1], corners[2]].map(|index| first + index);
        let is_backwards = primitive.mode() == Mode::TriangleStrip && n % 2 == 1;
        model.triangles.push(if is_backwards == is_mirrored { [a, b, c] } else { [a, c, b] });
    }
    // A small file can place one large mesh many times.
    if model.triangles.len().max(model.positions.len() / 3) > Mesh::MAX_TRIANGLES {
        return refuse(format!("it is over the limit of {} triangles", Mesh::MAX_TRIANGLES));
    }
    Ok(())
}
