//! The text that users paste.

use worley::{Grid, Output, Value};
use worley_recipe::{LOOKS, Language, Recipe, Shader, tile};

use crate::compilers::{compile, run};
use crate::corpus::{self, AWKWARD, SCATTERS, values};
use crate::{TOLERANCE, assert_close, assert_same_look, cpu_ids, cpu_values, pattern, strays};

#[test]
fn looks_noise_and_generated_recipes_compile() {
    let shaders = corpus::shaders();
    for language in [Language::Glsl, Language::Wgsl, Language::Hlsl, Language::Shadertoy] {
        let texts: Vec<_> = shaders.iter().map(|(_, shader)| shader.source(language)).collect();
        compile(language, &texts);
    }
}

#[test]
fn exports_with_prefixes_share_a_program() {
    let (look, noise) = (
        Shader::look(&Recipe::look("mud").unwrap(), 2).unwrap(),
        Shader::noise(&pattern(""), &[Value::F1], 3).unwrap(),
    );
    assert!(
        ["", "Mud", "gl", "a__b", "2d", "é", "a b"]
            .iter()
            .all(|prefix| look.clone().with_prefix(prefix).is_err())
    );
    let both = [look.with_prefix("dry_mud").unwrap(), noise.with_prefix("x").unwrap()];
    for language in [Language::Glsl, Language::Wgsl] {
        let text = both.each_ref().map(|shader| shader.source(language)).concat();
        assert!(!text.to_lowercase().contains("worley_") && text.contains("DryMudLook"));
        compile(language, &[text]);
    }
}

#[test]
fn the_text_has_the_recipes_words_and_no_spare_functions() {
    let recipe = Recipe::parse(
        "// Pebbles\n\n// Where they lie\nstones = cells(p, count: 4)\nspare = noise(p, count: 2)\nout height = 1 - stones.f1 // Domed",
    );
    let text = Shader::look(&recipe.unwrap(), 2).unwrap().without_surface().source(Language::Glsl);
    for line in [
        "// Pebbles\n",
        "    // Where they lie\n    WorleyCells stones = ",
        "    float height = 1.0 - stones.f1; // Domed\n",
    ] {
        assert!(text.contains(line), "{line} is not in {text}");
    }
    assert!(
        ["spare", "gradient", "worley_random", "border", "main", "nearest;", "rank1", "octaves"]
            .iter()
            .all(|word| !text.contains(word)),
        "{text}"
    );
}

pub fn check_look(recipe: &Recipe, size: &[usize], language: Language) {
    let recipe = recipe.clone().with_seed(3).with_phase(0.7).with_shape(size);
    let (shader, mut words) =
        (Shader::look(&recipe, size.len()).unwrap().without_surface(), Vec::new());
    for output in recipe.outputs() {
        let parts = if output.channels() == 1 {
            &[""]
        } else {
            &[".x", ".y", ".z", ".w"][..output.channels()]
        };
        words.extend(
            parts.iter().map(|part| {
                format!("result.{}{part}", shader.output_member(&output.name).unwrap())
            }),
        );
    }
    // Multiples of a power of two, which the shader works out exactly.
    let grid = tile(size).with_step(&[23.0 / 512.0, 21.0 / 512.0, 0.3125][..size.len()]);
    let call = ["WorleyLook", "worley_look(p, 1.7, worley_defaults())"];
    let found = run(language, &shader.source(language), call, &words, &grid);
    assert_same_look(&found, &recipe, &grid, &format!("{language}: {}", recipe.description()));
}

#[test]
fn every_operation_matches_the_cpu() {
    let recipe = Recipe::parse(AWKWARD)
        .unwrap_or_else(|error| panic!("{}", error.report("awkward", AWKWARD)));
    check_look(&recipe, &[24, 24], Language::Glsl);
    check_look(&recipe, &[24, 24], Language::Hlsl);
    check_look(&recipe, &[16, 12, 3], Language::Wgsl);
}

#[test]
fn scatters_match_the_cpu_in_glsl_and_hlsl() {
    let recipe = Recipe::parse(SCATTERS).unwrap();
    check_look(&recipe, &[24, 24], Language::Glsl);
    check_look(&recipe, &[8, 8, 3], Language::Hlsl);
}

#[test]
fn plain_f1_is_short_in_every_language() {
    let shader = Shader::noise(&pattern(""), &[Value::F1], 2).unwrap();
    for language in [Language::Glsl, Language::Wgsl, Language::Hlsl, Language::Godot] {
        let text = shader.source(language);
        let code = text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with("//"));
        assert!(code.count() <= 100, "{text}");
    }
}

#[test]
fn every_look_without_an_image_matches_the_cpu_in_glsl() {
    // `run` binds no textures. `recipes` compares tessera with the CPU, in WGSL.
    for look in LOOKS.iter().filter(|look| look.name != "tessera") {
        check_look(&Recipe::look(look.name).unwrap(), &[24, 24], Language::Glsl);
    }
}

#[test]
fn noise_matches_the_cpu_far_from_the_origin() {
    for (language, options, wanted, dimensions) in [
        (
            Language::Glsl,
            "",
            "f1 f4 edge random random:2147483647 random:2147483648 random:4294967295",
            2,
        ),
        (
            Language::Glsl,
            "layout=hex period=5,0,3 octaves=3 lacunarity=2.1 warp=0.5 warp-frequency=0.7",
            "f2-f1 offset:2",
            3,
        ),
        (
            Language::Wgsl,
            "layout=poisson phase=0.2 octaves=3 period=6,0 warp=0.3",
            "round smooth random:2147483648",
            2,
        ),
        (
            Language::Hlsl,
            "points=2 jitter=0.7 metric=minkowski:1.5 octaves=2 lacunarity=3",
            "f2 random:2147483648",
            2,
        ),
    ] {
        let (pattern, wanted, origin) =
            (pattern(options), values(wanted), &[-1_900_000_000, 1_234_567_890, -7][..dimensions]);
        let text = Shader::noise(&pattern, &wanted, dimensions).unwrap().source(language);
        let mut words = vec![
            "u result.id".to_owned(),
            "u result.cell.x".to_owned(),
            "u result.slot".to_owned(),
        ];
        words.extend(wanted.iter().map(|&value| format!("result.{}", Shader::value_member(value))));
        let near =
            Grid::new(&[32, 16, 4][..dimensions], 0.359375).with_origin(&[-3.0; 3][..dimensions]);
        let call = format!(
            "worley_cells_at(ivec{dimensions}({}), p, worley_defaults())",
            format!("{origin:?}").trim_matches(['[', ']'])
        );
        let found = run(language, &text, ["WorleyCells", &call], &words, &near);

        let far =
            near.with_origin(origin.iter().map(|&cell| f64::from(cell) - 3.0).collect::<Vec<_>>());
        let column = |index| found.iter().skip(index).step_by(words.len()).copied();
        let (mut cells, mut slots) = (vec![0; far.len()], vec![0; far.len()]);
        pattern
            .fill_many(&far, &mut [Output::Cell(0, &mut cells), Output::Slot(&mut slots)])
            .unwrap();
        assert!(column(0).map(f32::to_bits).eq(cpu_ids(&pattern, &far)), "the ids of {options}");
        assert!(column(1).map(|cell| cell.to_bits() as i32).eq(cells), "the cells of {options}");
        assert!(column(2).map(f32::to_bits).eq(slots), "the slots of {options}");
        for (index, &value) in wanted.iter().enumerate() {
            assert_close(
                &column(3 + index).collect::<Vec<_>>(),
                &cpu_values(&pattern, value, &far),
                &format!("{value} of {options}"),
            );
        }
    }
}

#[test]
fn the_comparison_fails_a_search_of_only_the_adjacent_cells() {
    let (pattern, grid) = (pattern(""), Grid::new([32, 16], 0.359375));
    let text = Shader::noise(&pattern, &[Value::F4], 2).unwrap().source(Language::Wgsl);
    let found = run(
        Language::Wgsl,
        &text.replace("layer < 256", "layer < 0"),
        ["", "worley_cells(p)"],
        &["result.f4".into()],
        &grid,
    );
    assert!(!strays(&found, &cpu_values(&pattern, Value::F4, &grid), TOLERANCE).is_empty());
}
