//! Seams, copies of a tile, and volumes too thin to tile.

use worley_bake::{Format, Render};
use worley_recipe::{LOOKS, ParamKind, Recipe};

use crate::Folder;

const TURNED: &str = "out color = cells(rotate(p, 0.5), count: 5).f1";

#[test]
fn tiles_are_copies_of_the_real_one() {
    let folder = Folder::new();
    folder.write("a.worley", format!("{TURNED} + 0.5 * p.z"));
    for (one, two, [width, height, depth]) in
        [("16x8", "32x16", [16, 8, 1]), ("8x8x8", "16x16x16", [8; 3])]
    {
        let render =
            |options| folder.array::<f32>(&format!("render a.worley --antialias 2 {options}"));
        let (tile, copies) =
            (render(format!("--size {one}")), render(format!("--size {two} --tiles 2")));
        for (index, pixel) in copies.chunks(3).enumerate() {
            let (x, y, z) = (index, index / (2 * width), index / (4 * width * height));
            let same = x % width + width * (y % height + height * (z % depth));
            assert_eq!(pixel, &tile[3 * same..][..3], "{two} at {index}");
        }
    }
}

#[test]
fn a_seam_is_reported_with_its_axis() {
    let folder = Folder::new();
    for (source, axes) in [
        (TURNED, Some("x or y")),
        ("out height = cells(p * vec3(1, 1.5, 1), count: 3).edge", Some("y")),
        ("out color = #888; out height = p.x; set light = 1", Some("x")),
        ("out height = abs(p.x - 0.5)", None),
        ("out height = sin(tau * 3 * p.x) > 0 ? 1 : 0", None),
        ("out height = random(cells(2 * p, count: 4, jitter: 0).id)", None),
    ] {
        folder.write("a.worley", source);
        for line in ["render a.worley --size 8 -o a.png", "material a.worley --size 8 -o a"] {
            let said = folder.notes(line);
            match axes {
                Some(axes) => assert!(said.contains(&format!("not tile along {axes},")), "{said}"),
                None => assert_eq!(said, "", "{source}"),
            }
        }
    }
}

#[test]
fn no_look_is_said_to_have_a_seam() {
    for look in LOOKS {
        for (seed, size) in (0..).zip(["1024", "1920x1080", "3x5", "64x64x64", "90x60x70"]) {
            let mut recipe = Recipe::look(look.name).unwrap().with_seed(seed).with_phase(0.3);
            for param in recipe.params().to_vec() {
                if let (ParamKind::Number { min, max, .. }, 1..) = (param.kind, seed) {
                    recipe.set_value(&param.name, if seed % 2 == 0 { min } else { max }).unwrap();
                }
            }
            let render = Render { size: size.parse().unwrap(), ..Render::new(recipe) };
            let notes = render.notes(Format::Png.into()).unwrap();
            assert!(notes.is_empty(), "{} at {size}: {notes:?}", look.name);
        }
    }
}

#[test]
fn a_volume_thinner_than_a_cell_is_a_slab_of_the_cube() {
    let folder = Folder::new();
    for look in ["stone", "circuit", "cloud-shape"] {
        let cube: Vec<f32> = folder.array(&format!("render {look} --size 48x32x32"));
        for depth in [1, 2] {
            let slab: Vec<f32> = folder.array(&format!("render {look} --size 48x32x{depth}"));
            assert!(slab == cube[..cube.len() / 32 * depth], "{look} at {depth}");
        }
    }
    assert!(folder.notes("render stone --size 32x32x1 -o a.npy").contains("slab"));
    assert_eq!(folder.notes("render stone --size 32x32x8 -o a.npy"), "");

    let stone = Recipe::look("stone").unwrap();
    let [slab, cube] = [2, 32].map(|depth| stone.render("height", &[32, 32, depth]).unwrap());
    assert!(slab == cube[..2 * 32 * 32]);
}
