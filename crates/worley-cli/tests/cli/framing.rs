//! Sheets, frames of materials, spheres, and tiles that share their edges.

use std::f32::consts::{PI, TAU};

use crate::Folder;

const MOVING: &str = "out height = 0.5 + 0.4 * noise(p, count: 3) * sin(tau * phase + 1)
    out color = cells(p, count: 3).f1; set light = 1";

/// The box of `size` at `start` in a picture of this `width`, all in values or bytes.
fn cut<T: Clone>(picture: &[T], width: usize, start: [usize; 2], size: [usize; 2]) -> Vec<T> {
    let rows = picture.chunks(width).skip(start[1]).take(size[1]);
    rows.flat_map(|row| row[start[0]..][..size[0]].to_vec()).collect()
}

fn with_recipe(source: &str) -> Folder {
    let folder = Folder::new();
    folder.write("a.worley", source);
    folder
}

#[test]
fn a_sheet_holds_the_pictures_that_single_renders_give() {
    let folder = with_recipe(MOVING);
    let render =
        |options: &str| folder.array::<f32>(&format!("render a.worley --size 9x50 {options}"));
    let cell = |sheet: &[f32], n: usize| cut(sheet, 3 * 27, [n % 3 * 27, n / 3 * 50], [27, 50]);

    let flipbook = render("--sheet 3x2");
    assert!((0..6).flat_map(|n| cell(&flipbook, n)).eq(render("--frames 6")));
    let contacts = render("--seeds 7..11 --sheet 3x2");
    for n in 0..5 {
        assert_eq!(cell(&contacts, n), render(&format!("--seed {}", 7 + n)));
    }
    assert_eq!(cell(&contacts, 5), [0.0; 27 * 50]);
    let said = folder.run("render a.worley --size 8 --seeds 0..15 --frames 2 -o a.gif");
    assert_eq!(said, "a.gif: 32x32, 2 frames\n");
    assert_eq!(folder.run("render a.worley --size 8 --sheet 4x2 -o a.gif"), "a.gif: 32x16\n");
}

#[test]
fn a_material_has_frames_as_files_or_as_a_sheet_at_one_scale() {
    let folder = with_recipe(MOVING);
    folder.run("material a.worley --size 12 --frames 4 -o files");
    folder.run("material a.worley --size 12 --sheet 2x2 --for godot -o sheet");
    folder.run("material a.worley --size 12 --phase 0.75 -o still");
    for (map, bytes) in [("albedo", 3), ("normal", 3), ("ao", 1)] {
        let still = folder.pixels(&format!("still/a_{map}.png"));
        assert_eq!(folder.pixels(&format!("files/a_{map}_0003.png")), still);
        let sheet = folder.pixels(&format!("sheet/a_{map}.png"));
        assert_eq!(cut(&sheet, 24 * bytes, [12 * bytes, 12], [12 * bytes, 12]), still);
    }
    assert!(folder.text("sheet/a.tres").contains("uv1_scale = Vector3(0.5, 0.5, 1)"));

    folder.write("a.worley", "out height = 0.5 + 3 * phase");
    assert!(
        folder.notes("material a.worley --size 1 --frames 2 -o files").contains("to 2 (white)")
    );
    let heights = [0, 1].map(|frame| folder.pixels(&format!("files/a_height_000{frame}.png")));
    assert_eq!(heights, [[0x40, 0], [0xff, 0xff]]);
    assert!(!folder.path("files/a_height_0002.png").exists());
}

/// The direction of each pixel of an equirect picture of 256x128, with its east and north.
fn globe() -> impl Iterator<Item = [[f32; 3]; 3]> {
    (0..256 * 128).map(|index| {
        let (sin, cos) = ((((index % 256) as f32 + 0.5) / 256.0 - 0.5) * TAU).sin_cos();
        let (ring, up) = (((index / 256) as f32 + 0.5) / 128.0 * PI).sin_cos();
        [[ring * sin, up, ring * cos], [cos, 0.0, -sin], [-up * sin, ring, -up * cos]]
    })
}

/// The pixel of a cube map of 64² that lies in a direction, by OpenGL's rule.
fn cube_pixel([x, y, z]: [f32; 3]) -> usize {
    let faces = [(x, -z, -y), (-x, z, -y), (y, x, z), (-y, x, -z), (z, x, -y), (-z, -x, -y)];
    let face = (0..6).max_by(|&a, &b| faces[a].0.total_cmp(&faces[b].0)).unwrap();
    let (major, s, t) = faces[face];
    let [column, row] = [s, t].map(|part| ((32.0 * (part / major + 1.0)) as usize).min(63));
    (face * 64 + row) * 64 + column
}

fn dot(a: [f32; 3], b: [f32; 3]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[test]
fn projections_show_the_sphere_that_fills_the_tile() {
    let folder = with_recipe("out v = vec3(2 * p.x - 1, 1 - 2 * p.y, 2 * p.z - 1)");
    let map: Vec<f32> = folder.array("render a.worley --projection equirect --size 256");
    let cube: Vec<f32> = folder.array("render a.worley --projection cube --size 64");
    assert_eq!([map.len(), cube.len()], [3 * 256 * 128, 3 * 6 * 64 * 64]);
    for (&pixel, [up, ..]) in map.as_chunks().0.iter().zip(globe()) {
        assert!(dot(pixel, up) > 0.999, "{pixel:?} for {up:?}");
        assert!(dot(cube.as_chunks().0[cube_pixel(up)], up) > 0.998, "{up:?}");
    }
    folder.run("render a.worley --projection cube --size 64 -o a.ktx2");
    let words: Vec<u32> = folder.read("a.ktx2")[20..40]
        .as_chunks()
        .0
        .iter()
        .map(|&word| u32::from_le_bytes(word))
        .collect();
    assert_eq!(words, [64, 64, 0, 0, 6], "width, height, depth, layers and faces");
}

/// Along the surface, a wall that the sphere meets at a slant is farther off than it is through space.
#[test]
fn borders_are_measured_along_the_sphere() {
    let folder = with_recipe("c = cells(p, count: 4)\nout v = vec2(c.border, c.edge / 4)");
    let pixels: Vec<f32> =
        folder.array("render a.worley --projection equirect --size 64 --antialias 1");
    let pixels = pixels.as_chunks::<2>().0;
    assert!(pixels.iter().all(|[border, edge]| *border > 0.999 * edge - 1e-6));
    assert!(
        pixels.iter().filter(|[border, edge]| *border > 1.05 * edge).count() > pixels.len() / 4
    );
}

/// The height is a ramp through space, so its slope is known everywhere: on the poles, and where
/// the picture's sides or a cube's faces meet.
#[test]
fn normals_on_a_sphere_are_the_true_ones() {
    let folder = with_recipe("out height = (2 * p.x + p.y + p.z) / 4; set relief = 1");
    let fall = [-0.5, 0.25, -0.25];
    folder.run("material a.worley --projection equirect --size 256 -o map");
    folder.run("material a.worley --projection cube --size 64 --for unreal -o cube");
    let [map, cube] = ["map", "cube"].map(|name| folder.pixels(&format!("{name}/a_normal.png")));
    let normal =
        |map: &[u8], at: usize| [0, 1, 2].map(|c| f32::from(map[3 * at + c]) / 127.5 - 1.0);
    for (index, [up, east, north]) in globe().enumerate() {
        let [x, y] = [dot(fall, east), dot(fall, north)];
        let length = (x * x + y * y + 1.0).sqrt();
        let tangent = [x, y, 1.0].map(|part| part / length);
        let found = normal(&map, index);
        assert!((0..3).all(|c| (found[c] - tangent[c]).abs() < 0.01), "{found:?} at {up:?}");
        let found = normal(&cube, cube_pixel(up));
        let found = [east, north, up].map(|axis| dot(found, axis));
        assert!((0..3).all(|c| (found[c] - tangent[c]).abs() < 0.08), "{found:?} at {up:?}");
    }
}

#[test]
fn light_and_occlusion_agree_between_projections_and_have_no_pinch() {
    let folder = with_recipe(
        "out height = 0.5 + 0.5 * noise(p + 0.13, count: 3); out color = 0.4
        set relief = 0.3; set light = 1",
    );
    for (name, size) in [("equirect", 256), ("cube", 64)] {
        let options = format!("a.worley --projection {name} --size {size}");
        folder.run(&format!("material {options} -o {name}"));
        folder.run(&format!("render {options} -o {name}/lit.png"));
    }
    for (file, channels) in [("a_ao.png", 1), ("lit.png", 3)] {
        let [map, cube] = ["equirect", "cube"].map(|name| -> Vec<u8> {
            folder.pixels(&format!("{name}/{file}")).into_iter().step_by(channels).collect()
        });
        let span = |levels: &[u8]| levels.iter().max().unwrap() - levels.iter().min().unwrap();
        let most = span(&map) / 4;
        assert!(most >= 5, "{file} is too plain to judge");
        assert!(span(&map[..256]) < most && span(&map[127 * 256..]) < most, "{file} at a pole");
        for (level, [up, ..]) in map.iter().zip(globe()) {
            assert!(level.abs_diff(cube[cube_pixel(up)]) < most, "{file} at {up:?}");
        }
    }
}

#[test]
fn tiles_and_chunks_share_their_edge_samples() {
    let folder = with_recipe("out height = 0.8 * cells(p, count: 3).f1");
    let side = |picture: &[f32], n: usize, axis: usize, at: usize| match axis {
        0 => cut(picture, n, [at, 0], [1, n]),
        _ => cut(picture, n, [0, at], [n, 1]),
    };
    // The largest is sampled adaptively.
    for (line, n, next) in [
        ("render a.worley", 12, ["", ""]),
        ("render a.worley --endless", 12, ["--origin 1,0", "--origin 0,1"]),
        ("render a.worley --endless --origin -1,-1", 801, ["--origin 0,-1", "--origin -1,0"]),
        ("noise --tile", 12, ["", ""]),
        ("noise --cells 3", 12, ["--origin 3,0", "--origin 0,3"]),
    ] {
        let bake =
            |more: &str| folder.array::<f32>(&format!("{line} --size {n} --edges shared {more}"));
        let first = bake("");
        for axis in 0..2 {
            assert_eq!(side(&first, n, axis, n - 1), side(&bake(next[axis]), n, axis, 0), "{line}");
            let repeats = side(&first, n, axis, n - 1) == side(&first, n, axis, 0);
            assert_eq!(repeats, next[axis].is_empty(), "{line}");
        }
    }
    for origin in [0, 1] {
        folder.run(&format!(
            "material a.worley --endless --size 9 --edges shared --origin 0,{origin} -o {origin}"
        ));
    }
    for map in ["height", "normal", "ao"] {
        let [upper, lower] = [0, 1].map(|name| folder.pixels(&format!("{name}/a_{map}.png")));
        assert_eq!(upper.chunks(upper.len() / 9).last(), lower.chunks(lower.len() / 9).next());
    }
}

#[test]
fn raw_heights_are_little_endian_and_run_from_border_to_border() {
    let folder = with_recipe("out height = 0.2 * p.x + 0.8 * p.y");
    folder.run("render a.worley --size 2 --edges shared --antialias 1 -o a.r16");
    let levels = [0_u16, 13_107, 52_428, 65_535];
    assert_eq!(folder.read("a.r16"), levels.map(u16::to_le_bytes).concat());
}

#[test]
fn framings_with_no_meaning_are_refused_by_name() {
    let folder = Folder::new();
    for (line, name) in [
        ("render mud --sheet 4 -o a.png", "--sheet"),
        ("render mud --sheet 0x4 -o a.png", "--sheet"),
        ("render mud --sheet 2x2 --frames 5 -o a.png", "--sheet"),
        ("render mud --sheet 2x2 --projection cube -o a.png", "--sheet"),
        ("render mud --sheet 100x1 -o a.png", "--size"),
        ("render mud --seeds 5..2 -o a.png", "--seeds"),
        ("render mud --seeds 0..4294967295 -o a.png", "--seeds"),
        ("render mud --seeds 0..3 --seed 1 -o a.png", "--seeds"),
        ("render mud --seeds 0..3 --projection cube -o a.png", "--seeds"),
        ("render mud --projection globe -o a.png", "--projection"),
        ("render cloud-shape --projection cube -o a.png", "--projection"),
        ("render mud --projection cube --size 8x4 -o a.png", "--size"),
        ("render mud --projection equirect --size 2 -o a.png", "--size"),
        ("render mud --projection equirect --edges shared -o a.png", "--edges"),
        ("render mud --edges shared --size 1 -o a.png", "--edges"),
        ("render mud --origin 0.5,0 -o a.png", "--origin"),
        ("render mud -o a.raw", "--out"),
        ("noise --value id -o a.raw", "--out"),
        ("material mud --frames 2 --for gltf -o a", "--for"),
    ] {
        let output = folder.attempt(line);
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && said.contains(name), "{line}: {said}");
    }
    assert_eq!(folder.names(""), [""; 0]);
}
