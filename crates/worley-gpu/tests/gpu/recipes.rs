//! The kernel for recipes, which runs the exported WGSL.

use worley_gpu::{Field, Filler, wgpu};
use worley_recipe::{Image, LOOKS, ParamKind, Recipe, tile};

use crate::corpus::{IMAGES, SCATTERS};
use crate::{GPU, assert_same_look, cpu_look, download, gpu_values, names, open};

fn small_size(recipe: &Recipe) -> &'static [usize] {
    if recipe.volume().is_some() { &[13, 11, 7] } else { &[47, 31] }
}

fn check_outputs(recipe: &Recipe, what: &str) {
    let (field, grid) = (Field::recipe(recipe, &names(recipe)).unwrap(), tile(small_size(recipe)));
    let found = gpu_values(&GPU, &field, &grid);
    assert_same_look(&found, recipe, &grid, what);
}

#[test]
fn every_look_matches_the_cpu() {
    for look in LOOKS {
        let recipe = Recipe::look(look.name).unwrap();
        let size = small_size(&recipe);
        check_outputs(&recipe.with_seed(9).with_phase(0.3).with_shape(size), look.name);
    }
}

#[test]
fn every_look_matches_the_cpu_at_each_end_of_each_parameter() {
    for look in LOOKS {
        let usual = Recipe::look(look.name).unwrap();
        for param in usual.params() {
            let ParamKind::Number { min, max, .. } = param.kind else { continue };
            for end in [min, max] {
                let mut recipe = usual.clone();
                recipe.set_value(&param.name, end).unwrap();
                check_outputs(&recipe, &format!("{} with {} = {end}", look.name, param.name));
            }
        }
    }
}

#[test]
fn a_count_that_is_nearly_a_half_rounds_up_on_both() {
    let grid = tile(&[16, 16]);
    let [whole, near] = ["5", "n"].map(|count| {
        let source = format!("param n = 4.499999 in 1..9\nout a = cells(p, count: {count}).f1");
        Recipe::parse(&source).unwrap()
    });
    assert_eq!(cpu_look(&near, &grid), cpu_look(&whole, &grid));
    let found = gpu_values(&GPU, &Field::recipe(&near, &["a"]).unwrap(), &grid);
    assert_same_look(&found, &whole, &grid, "4.499999 cells");
}

#[test]
fn parameters_seed_phase_and_shape_compile_nothing() {
    let source = "param n = 3 in 1..9\nparam tint = #fff\nparam j = 1 in 0..1
        out color = tint * cells(p, count: n, jitter: j, phase: phase).f1
        out hole = sqrt(p.x - 2) / (n - n)";
    let first = Recipe::parse(source).unwrap();
    let mut second = first.clone().with_seed(5).with_phase(0.6).with_shape(&[2, 1]);
    for (name, text) in [("n", "7"), ("tint", "#40a0c0"), ("j", "0.5")] {
        second.set(name, text).unwrap();
    }
    let (filler, grid) = (Filler::new(GPU.device()), tile(&[20, 10]));
    for recipe in [first, second] {
        let field = Field::recipe(&recipe, &names(&recipe)).unwrap();
        let found = download(&GPU, 4 * grid.len(), |encoder, buffer| {
            filler.fill(encoder, &field, &grid, buffer).unwrap()
        });
        assert_same_look(&found, &recipe, &grid, source);
    }
    assert_eq!(filler.compilations(), 1);
}

#[test]
fn scatters_match_the_cpu() {
    let mut recipe = Recipe::parse(SCATTERS).unwrap().with_seed(4).with_phase(0.3);
    for reach in [0.0, 0.6, 1.3, 3.0, 9.0] {
        recipe.set_value("reach", reach).unwrap();
        for size in [&[47, 31][..], &[9, 7, 5]] {
            let (recipe, grid) = (recipe.clone().with_shape(size), tile(size));
            let found = gpu_values(&GPU, &Field::recipe(&recipe, &names(&recipe)).unwrap(), &grid);
            assert_same_look(&found, &recipe, &grid, &format!("a reach of {reach} on {size:?}"));
        }
    }
}

#[test]
fn endless_recipes_match_the_cpu_past_the_tile() {
    let source = "c = cells(warp(p, amount: 0.1, count: 3, octaves: 2), count: 5, layout: hex)
        out near = c.point + c.cell + cells(p, count: 3, octaves: 2, lacunarity: 2.3).edge
        out sum = scatter(p, count: 4, reach: 1, sum: s => s.point.x * (1 - length(s.offset)))";
    let (recipe, grid) =
        (Recipe::parse(source).unwrap(), tile(&[40, 30]).chunk([-90, 50], [40, 30]));
    for recipe in [recipe.clone(), recipe.with_endless(true)] {
        let found = gpu_values(&GPU, &Field::recipe(&recipe, &names(&recipe)).unwrap(), &grid);
        assert_same_look(&found, &recipe, &grid, source);
    }
}

fn speckles(width: usize, height: usize) -> Image {
    let numbers = (0..4 * width * height).map(|n| worley::random(width as u32, n as u32));
    Image::new(width, height, 4, &numbers.collect::<Vec<_>>()).unwrap()
}

#[test]
fn images_match_the_cpu_and_change_without_compiling() {
    let (filler, grid) = (Filler::new(GPU.device()), tile(&[33, 20]));
    let mut recipe = Recipe::parse(IMAGES).unwrap();
    for (width, height) in [(1, 1), (7, 3), (16, 40)] {
        let field = Field::recipe(&recipe, &names(&recipe)).unwrap();
        // The first upload is recorded into an encoder that is never submitted.
        download::<f32>(&GPU, field.channels() * grid.len(), |_, buffer| {
            let mut dropped = GPU.device().create_command_encoder(&Default::default());
            filler.fill(&mut dropped, &field, &grid, buffer).unwrap();
        });
        for _ in 0..2 {
            let found = download(&GPU, field.channels() * grid.len(), |encoder, buffer| {
                filler.fill(encoder, &field, &grid, buffer).unwrap()
            });
            assert_same_look(&found, &recipe, &grid, "images");
        }
        recipe.set_image("photo", speckles(width, height)).unwrap();
        recipe.set_image("texture", speckles(height, width)).unwrap();
    }
    assert_eq!(filler.compilations(), 1);
}

#[test]
fn a_large_image_goes_up_in_bands_or_is_refused_by_name() {
    let limits =
        wgpu::Limits { max_buffer_size: 4096, max_texture_dimension_2d: 64, ..Default::default() };
    let (gpu, grid) = (open(limits), tile(&[9, 30]));
    let mut recipe = Recipe::parse("param photo = image; out color = sample(photo, p)").unwrap();
    recipe.set_image("photo", speckles(20, 61)).unwrap();
    let found = gpu_values(&gpu, &Field::recipe(&recipe, &["color"]).unwrap(), &grid);
    assert_same_look(&found, &recipe, &grid, "bands");

    recipe.set_image("photo", speckles(65, 2)).unwrap();
    let field = Field::recipe(&recipe, &["color"]).unwrap();
    let error = gpu.read(&field, &grid, &mut vec![0f32; 3 * grid.len()]).unwrap_err().to_string();
    assert!(error.contains("at most 64 pixels") && error.contains("`photo`"), "{error}");
}
