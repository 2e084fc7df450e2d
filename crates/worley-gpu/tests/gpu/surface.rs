//! `look.normal` and `worley_surface`, against the CPU's twin of them.

use worley_recipe::{Language, Pixel, Recipe, Shader, tile};

use crate::compilers::run;
use crate::strays;

/// `call` is given `p`, and must pass on this pixel's normal and footprint.
fn check(look: &str, language: Language, size: &[usize], call: &str, pixel: Pixel) {
    let recipe = Recipe::look(look).unwrap().with_seed(5);
    let grid = tile(size).with_step(&[23.0 / 512.0, 21.0 / 512.0, 0.3125][..size.len()]);
    let text = Shader::look(&recipe, size.len()).unwrap().source(language);
    let words =
        ["color", "normal"].map(|name| ["x", "y", "z"].map(|axis| format!("result.{name}.{axis}")));
    let found = run(language, &text, ["WorleyLook", call], words.as_flattened(), &grid);

    let at = |mut index: usize| {
        let position = std::array::from_fn(|axis| {
            let Some(side) = size.get(axis) else { return 0.0 };
            let along = index % side;
            index /= side;
            grid.coordinate(axis, along) as f32
        });
        Pixel { position, ..pixel }
    };
    let pixels: Vec<Pixel> = (0..grid.len()).map(at).collect();
    let (mut colors, mut normals) = (vec![0.0; 3 * grid.len()], vec![0.0; 3 * grid.len()]);
    let sampler = recipe.pixel_sampler(&["color", "normal"], size.len()).unwrap();
    sampler.fill(&pixels, &mut [&mut colors, &mut normals]).unwrap();
    let wanted: Vec<f32> =
        colors.chunks(3).zip(normals.chunks(3)).flat_map(|(a, b)| [a, b].concat()).collect();
    let strays = strays(&found, &wanted, 5e-3);
    assert!(strays.is_empty(), "{look}, {call}: {} differ, such as {:?}", strays.len(), strays[0]);
}

#[test]
fn the_normal_matches_the_cpu() {
    let pixel = Pixel { position: [0.0; 3], normal: [0.0; 3], footprint: [[0.0; 3]; 2] };
    check("stone", Language::Glsl, &[24, 24], "worley_look(p, 0.0, worley_defaults())", pixel);
}

#[test]
fn a_filtered_look_matches_the_cpu() {
    let footprint = [[0.002, 0.001, 0.0], [0.0, 0.02, 0.0]];
    let pixel = Pixel { position: [0.0; 3], normal: [0.0; 3], footprint };
    let call = "worley_surface(p, vec2(0.002, 0.001), vec2(0.0, 0.02), 0.0, worley_defaults())";
    check("mud", Language::Glsl, &[24, 24], call, pixel);

    let call = "worley_surface(p, vec3(0.0, 0.6, 0.8), vec3(0.002, 0.001, 0.0), vec3(0.0, 0.02, 0.0), 0.0, worley_defaults())";
    check("paper", Language::Wgsl, &[8, 8, 2], call, Pixel { normal: [0.0, 0.6, 0.8], ..pixel });
}
