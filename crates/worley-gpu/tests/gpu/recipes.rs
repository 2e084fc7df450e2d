//! The kernel for recipes, which runs the exported WGSL.

use worley_gpu::{Field, Filler};
use worley_recipe::{LOOKS, ParamKind, Recipe, tile};

use crate::{GPU, assert_same_look, cpu_look, download, gpu_values, names};

fn small_size(recipe: &Recipe) -> &'static [usize] {
    if recipe.volume().is_some() { &[13, 11, 7] } else { &[47, 31] }
}

fn check_outputs(recipe: &Recipe, what: &str) {
    let (field, grid) = (Field::recipe(recipe, &names(recipe)).unwrap(), tile(small_size(recipe)));
    let found = gpu_values(&GPU, &field, &grid);
    assert_same_look(&found, &cpu_look(recipe, &grid), field.channels(), what);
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
    assert_same_look(&found, &cpu_look(&whole, &grid), 1, "4.499999 cells");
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
        assert_same_look(&found, &cpu_look(&recipe, &grid), 4, source);
    }
    assert_eq!(filler.compilations(), 1);
}
