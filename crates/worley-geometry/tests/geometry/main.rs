//! Mesh files as they come. `worley-cli/tests/geometry` checks what is written.

use serde_json::{Value, json};
use worley_geometry::MeshFormat::{Glb, Obj, Ply, Stl};
use worley_geometry::{Mesh, MeshFormat};

const OBJ: &str = "v 0 0 0\nv 1.5 0 0\nv 0 0.5 0\nv 0 0 -2\nf 1 2 3\nf 1 4 2\n";
const PLY: &str = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n\
    property float z\nelement face 2\nproperty list uchar int vertex_indices\nend_header\n\
    0 0 0\n1.5 0 0\n0 0.5 0\n0 0 -2\n3 0 1 2\n3 0 3 1\n";
const STL: &str = "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1.5 0 0\n\
    vertex 0 0.5 0\nendloop\nendfacet\nfacet normal 0 1 0\nouter loop\nvertex 0 0 0\n\
    vertex 0 0 -2\nvertex 1.5 0 0\nendloop\nendfacet\nendsolid a\n";

fn read(bytes: impl AsRef<[u8]>, format: MeshFormat) -> Mesh {
    let text = String::from_utf8_lossy(bytes.as_ref());
    Mesh::read(bytes.as_ref(), format).unwrap_or_else(|error| panic!("{error} in {text}")).0
}

fn corners(mesh: &Mesh) -> Vec<[[f32; 3]; 3]> {
    mesh.triangles.iter().map(|triangle| triangle.map(|n| mesh.positions[n as usize])).collect()
}

fn expected() -> Mesh {
    let positions = vec![[0.0; 3], [1.5, 0.0, 0.0], [0.0, 0.5, 0.0], [0.0, 0.0, -2.0]];
    Mesh { positions, triangles: vec![[0, 1, 2], [0, 3, 1]], ..Mesh::default() }
}

fn written(format: MeshFormat) -> Vec<u8> {
    let mut bytes = Vec::new();
    expected().write(format, &mut bytes).unwrap();
    bytes
}

/// The sample as a .glb, with its JSON changed.
fn glb(change: impl FnOnce(&mut Value)) -> Vec<u8> {
    let bytes = written(Glb);
    let mut glb = gltf::Glb::from_slice(&bytes).unwrap();
    let mut root = serde_json::from_slice(&glb.json).unwrap();
    change(&mut root);
    glb.json = root.to_string().into_bytes().into();
    glb.to_vec().unwrap()
}

#[test]
fn text_is_read_however_it_is_saved() {
    for (text, format) in [(OBJ, Obj), (PLY, Ply), (STL, Stl)] {
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let variants = [
            text.to_owned(),
            format!("\u{feff}{text}"),
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace('\n', " \n\n  ").replace(' ', "\t"),
            text.replace("0.5", ".5").replace("-2", "-2.").replace("1.5", "+15E-1"),
            text.to_uppercase(),
            text.trim_end().to_owned(),
        ];
        for bytes in variants.map(String::into_bytes).into_iter().chain([utf16]) {
            assert_eq!(read(bytes, format), expected());
        }
    }
}

#[test]
fn each_formats_liberties_are_read() {
    let solid_header = [format!("{:80}", "solid part\n").as_bytes(), &written(Stl)[80..]].concat();
    let latin1 = [b"ply\ncomment caf\xe9", &written(Ply)[3..]].concat();
    let files: [(Vec<u8>, _); 12] = [
        (solid_header, Stl),
        (latin1, Ply),
        (
            STL.replace("solid a", "solid")
                .replace("normal 0 1 0", "normal nan -nan 1.#QNAN")
                .into(),
            Stl,
        ),
        (STL.replace("endfacet\nfacet", "endfacet\nendsolid a\nsolid b\nfacet").into(), Stl),
        (OBJ.replace("f 1 4 2", "o b\nusemtl\nf -4/9/9 -1//9 \\\n 2/9 # last").into(), Obj),
        (format!("mtllib gone.mtl\nvt 0\nvn nan\n{OBJ}").into(), Obj),
        (OBJ.replace("0 -2", "0 -2 1 0.5 0.5 1").into(), Obj),
        (
            PLY.replace("float", "double")
                .replace("int vertex_indices", "uint vertex_index")
                .into(),
            Ply,
        ),
        (written(Glb), Glb),
        (glb(|root| root["extensionsRequired"] = json!(["KHR_texture_transform"])), Glb),
        (glb(|root| root["textures"] = json!([{ "extensions": { "EXT_texture_webp": {} } }])), Glb),
        (glb(|root| root.as_object_mut().unwrap().retain(|key, _| !key.starts_with("scene"))), Glb),
    ];
    for (bytes, format) in files {
        assert_eq!(read(bytes, format), expected());
    }
}

#[test]
fn strips_and_fans_wind_as_the_specification_says() {
    for (mode, triangles) in [(5, [[0, 1, 2], [1, 3, 2]]), (6, [[0, 1, 2], [0, 2, 3]])] {
        let primitive = json!({ "attributes": { "POSITION": 1 }, "mode": mode });
        let mesh = read(glb(|root| root["meshes"][0]["primitives"][0] = primitive), Glb);
        assert_eq!(corners(&mesh), corners(&Mesh { triangles: triangles.into(), ..expected() }));
    }
}

#[test]
fn a_concave_face_keeps_its_area_and_every_corner() {
    // A U, with corners along its straight base too.
    let ring = [[0, 0], [1, 0], [2, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]];
    for start in 0..ring.len() {
        let vertices = ring.map(|[x, y]| format!("v {x} {y} 0\n")).concat();
        let face: String = (0..10).map(|n| format!(" {}", (start + n) % 10 + 1)).collect();
        let mesh = read(format!("{vertices}f{face}"), Obj);
        let area = |[a, b, c]: [[f32; 3]; 3]| {
            ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2.0
        };
        let areas: Vec<f32> = corners(&mesh).into_iter().map(area).collect();
        assert_eq!((areas.len(), mesh.positions.len(), areas.iter().sum()), (8, 10, 7.0));
        assert!(areas.iter().all(|&area| area > 0.0));
    }
}

#[test]
fn solids_that_touch_stay_apart() {
    let solid = |x: i32| {
        format!(
            "v 0 0 0\nv 0 0 1\nv 0 {x} 0\nv {x} 0 0\nf -4 -3 -2\nf -4 -1 -3\nf -4 -2 -1\nf -3 -1 -2\n"
        )
    };
    assert_eq!(read(solid(1) + &solid(-1), Obj).positions.len(), 8);
}

#[test]
fn what_is_left_out_is_named() {
    let (mesh, notes) = Mesh::read(format!("{OBJ}l 1 2\n").as_bytes(), Obj).unwrap();
    assert_eq!((mesh, notes), (expected(), vec!["its lines and points are left out".into()]));
}

#[test]
fn what_cannot_be_read_is_named() {
    let files: [(Vec<u8>, _, _); 19] = [
        (Vec::new(), Obj, "it is empty"),
        (
            OBJ.replace("1.5", "1,5").into(),
            Obj,
            r#"line 2, "v 1,5 0 0": a vertex is three numbers"#,
        ),
        (OBJ.replace("v 1.5", "v1.5").into(), Obj, "line 2"),
        (OBJ.replace("1.5", "nan").into(), Obj, "which is no place"),
        (OBJ.replace("1 4", "1 5").into(), Obj, "a vertex that the file doesn't have"),
        (OBJ.replace('f', "#").into(), Obj, "no faces"),
        (format!("{OBJ}surf 0 1 0 1 1 2 3 4").into(), Obj, "NURBS"),
        (b"v 5e6 0 0\nv 5e6 1 0\nv 5e6 0 1\nf 1 2 3".into(), Obj, "centre it"),
        (STL.replace("1.5", "1,5").into(), Stl, "line 5"),
        (STL.replace("endsolid a", "").into(), Stl, "cut short"),
        (written(Stl)[..150].into(), Stl, "promises 2 triangles, but it holds 1"),
        (OBJ.into(), Stl, "not STL"),
        (PLY.replace("face 2", "face 3").into(), Ply, "less than its header"),
        (PLY.replace("face 2", "face 1").into(), Ply, "more than its header"),
        (PLY.replace("1.5", "1,5").into(), Ply, "line 11"),
        (
            glb(|root| root["extensionsRequired"] = json!(["KHR_draco_mesh_compression"])),
            Glb,
            "draco",
        ),
        (glb(|root| root["buffers"][0]["uri"] = json!("a.bin")), Glb, "in another file"),
        (glb(|root| root["nodes"][0]["children"] = json!([0])), Glb, "two parents"),
        (glb(|root| root["accessors"][1]["count"] = json!(5)), Glb, "runs past its buffer"),
    ];
    for (bytes, format, message) in files {
        let error = Mesh::read(&bytes, format).unwrap_err().to_string();
        assert!(error.contains(message), "{error}, and not {message}");
    }
}

#[test]
fn no_damage_to_a_file_causes_a_panic() {
    let binary = [Stl, Ply, Glb].map(|format| (written(format), format));
    let text = [(OBJ, Obj), (PLY, Ply), (STL, Stl)].map(|(text, format)| (text.into(), format));
    let mut refused = 0;
    for (bytes, format) in binary.into_iter().chain(text) {
        for at in 0..bytes.len() {
            refused += usize::from(Mesh::read(&bytes[..at], format).is_err());
            for &byte in b"\x00\x01 -019f\n\xff" {
                let damaged = [&bytes[..at], &[byte], &bytes[at + 1..]].concat();
                refused += usize::from(Mesh::read(&damaged, format).is_err());
            }
        }
    }
    assert!(refused > 5000);
}

#[test]
fn a_border_is_measured_along_the_surface() {
    // A surface meets most borders at a slant, so along it they are farther away than in the volume.
    let recipe = "c = cells(p, count: 4)\nout color = vec3(c.border, c.edge / 4, 0)";
    let (recipe, work) =
        (worley_recipe::Recipe::parse(recipe).unwrap(), worley_bake::Work::default());
    let finish = worley_geometry::Finish { triangles: 3000, ..Default::default() };
    let (mesh, _) = finish.apply(&recipe, &expected(), work).unwrap();
    assert!(mesh.colors.iter().all(|[along, through, _]| along + 1e-6 >= *through));
    let farther = mesh.colors.iter().filter(|[along, through, _]| *along > 1.1 * through).count();
    assert!(farther > mesh.colors.len() / 3, "{farther} of {}", mesh.colors.len());
}
