//! Seeded fuzzing. Text either gets an error that can be shown, or samples alike by every route
//! and prints as a shader that compiles.
//!
//! `WORLEY_FUZZ_CASES=1000000` makes a long run of it.

use crate::generate::{Dice, NUMBERS, cases, recipe};
use crate::{MUD, at_points, on_grid, points_of};
use std::panic::AssertUnwindSafe;
use worley_recipe::{LOOKS, Language, Level, ParamKind, Pixel, Recipe, Shader, tile};

/// Runs the cases, and gives the share of them that were valid recipes.
fn fuzz(source: impl Fn(&mut Dice) -> String) -> f32 {
    let valid = cases(3000).map(|mut dice| {
        let (case, source) = (dice.case, source(&mut dice));
        let outcome = std::panic::catch_unwind(AssertUnwindSafe(|| exercise(&source, &mut dice)));
        outcome.unwrap_or_else(|_| panic!("case {case}:\n{source}"))
    });
    let all = valid.len();
    valid.filter(|&is_valid| is_valid).count() as f32 / all as f32
}

fn exercise(source: &str, dice: &mut Dice) -> bool {
    let mut recipe = match Recipe::parse(source) {
        Ok(recipe) => recipe.with_phase(0.4).with_shape(&[3, 2]),
        Err(error) => {
            assert!(source.get(error.span.clone()).is_some());
            assert!(error.report("fuzz", source).starts_with("error"));
            return false;
        }
    };
    for param in recipe.params().to_vec() {
        if let ParamKind::Number { default, min, max, .. } = param.kind {
            recipe.set_value(&param.name, dice.pick(&[default, min, max])).unwrap();
        }
    }
    assert!((0.0..=1.0).contains(&recipe.relief()) && (0.0..=1.0).contains(&recipe.light()));
    let other = recipe.clone().with_level(dice.pick(&Level::available()));
    let (image, volume) = (tile(&[17, 5]), tile(&[3, 3, 2]));
    let found = on_grid(&recipe, &image);
    assert!(found.iter().flatten().all(|&bits| !f32::from_bits(bits).is_nan()));
    assert!(found == at_points::<2>(&other, &points_of(&image)));
    assert!(on_grid(&other, &volume) == at_points::<3>(&recipe, &points_of(&volume)));
    if dice.case % 32 == 1 {
        let pixel = Pixel { footprint: [[0.1, 0.0, 0.2], [0.0, 0.01, 0.0]], ..Pixel::default() };
        let output = recipe.main_output();
        let sampler = recipe.pixel_sampler(&[&output.name, "normal"], dice.pick(&[2, 3])).unwrap();
        let normal = recipe.output("normal").map_or(3, |own| own.channels());
        let [mut value, mut normal] = [output.channels(), normal].map(|len| vec![0.0; len]);
        sampler.fill(&[pixel], &mut [&mut value, &mut normal]).unwrap();
    }
    // naga is slow, so it gets a share of the cases. The other compilers get those of `worley-gpu`.
    let language =
        if dice.case.is_multiple_of(4) { Language::Wgsl } else { dice.pick(&Language::ALL) };
    let shader = Shader::look(&recipe, dice.pick(&[2, 3])).unwrap();
    // So is the filter.
    let shader = if dice.case.is_multiple_of(44) { shader } else { shader.without_surface() };
    let text = shader.source(language);
    if dice.case.is_multiple_of(4) {
        check_wgsl(&text).unwrap_or_else(|complaint| panic!("{complaint}"));
    }
    true
}

fn check_wgsl(text: &str) -> Result<(), String> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let module = naga::front::wgsl::parse_str(text).map_err(|error| error.emit_to_string(text))?;
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::default());
    validator.validate(&module).map_err(|error| error.emit_to_string(text))?;
    let has_look = module.functions.iter().any(|(_, it)| it.name.as_deref() == Some("worley_look"));
    has_look.ok_or_else(|| format!("there is no look in {text}"))
}

/// Random recipes, with some of their words swapped for those of sizes, neighbours and slopes.
#[test]
fn random_slopes_and_densities_sample_alike_by_every_route() {
    const SWAPS: [(&str, &str); 9] = [
        (").edge", ").border"),
        (").round", ").round_border"),
        (").f4", ").size"),
        (").offset", ").neighbor.point"),
        (").cell", ").second.offset"),
        (",metric:chebyshev", ",density:2+9*noise(p,count:2)"),
        (",layout:hex", ",variety:0.5"),
        ("p.z", "slope(p.x*p.y).x"),
        ("dot(", "dot(slope(length(p))+"),
    ];
    let mut valid = 0;
    for mut dice in cases(200) {
        let swapped =
            SWAPS.iter().fold(recipe(&mut dice), |text, (old, new)| text.replace(old, new));
        let last = swapped.lines().nth(3).unwrap().split_once(" = ").unwrap().1;
        let source = format!("{swapped}\nout sloped_0 = slope({last})");
        let outcome = std::panic::catch_unwind(AssertUnwindSafe(|| exercise(&source, &mut dice)));
        valid += u32::from(outcome.unwrap_or_else(|_| panic!("{source}")));
    }
    assert!(valid > 20, "{valid}");
}

#[test]
fn the_check_of_shaders_fails_broken_ones() {
    let recipe = Recipe::parse("wave = sin(tau * phase); out height = wave * p.x").unwrap();
    let text = Shader::look(&recipe, 2).unwrap().source(Language::Wgsl);
    check_wgsl(&text).unwrap();
    for (good, bad) in [
        ("wave", "given_phase"),
        ("wave", "filter"),
        ("p.x", "p.xy"),
        ("p.x", "(1.0 / 0.0)"),
        ("worley_look", "worley_other"),
    ] {
        assert!(check_wgsl(&text.replace(good, bad)).is_err(), "{bad}");
    }
}

const SCRAPS: &str = "( ) , : . .. ? ; = - ! * / /* */ // \n \r \0 # é \u{feff} \u{2028} 😀 e 9 param out set in \
    p seed phase .id .point .xy .xyzw #fff cells vec3 ramp pick min hex metric: points: seed: minkowski(";

#[test]
fn damaged_looks_never_panic() {
    let sources: Vec<_> = LOOKS.iter().map(|look| look.source).chain([MUD]).collect();
    let valid = fuzz(|dice| {
        let mut words: Vec<_> =
            dice.pick(&sources).split_inclusive(|c: char| !c.is_alphanumeric()).collect();
        for _ in 0..=dice.below(4) {
            let (at, other) = (dice.below(words.len()), dice.below(words.len()));
            match dice.below(5) {
                0 => words[at] = "",
                1 => words.swap(at, other),
                2 => words.insert(at, words[other]),
                3 => words.insert(at, dice.word(NUMBERS)),
                _ => words.insert(at, dice.word(SCRAPS)),
            }
        }
        words.concat()
    });
    assert!((0.02..0.98).contains(&valid), "{valid}");
}

#[test]
fn generated_recipes_sample_alike_by_every_route() {
    let valid = fuzz(recipe);
    assert!(valid > 0.5, "{valid}");
}
