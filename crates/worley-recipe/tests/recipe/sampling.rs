//! Parameters, settings, and the ways of sampling, which must all give the same bits.

use crate::{MUD, at_points, on_grid, parse, points_of};
use worley_recipe::{Color, Grid, ParamKind, ParamValue, Recipe, tile};

/// Between them, these take every route through the sampler.
const RECIPES: [&str; 9] = [
    MUD,
    "out v = cells(p, count: 7).f1",
    "c = cells(p, count: 7); out a = c.f2; out b = c.f1",
    "c = cells(p, count: 7); out a = c.f1; out b = c.f1; out both = vec2(c.f1, c.f2)",
    "out v = cells(p * p + 0.3, count: 7).f1 + cells(p.yxz, count: 3).edge + noise(p, count: 5)",
    "out v = cells(vec3(p.y, 0.2, 1), count: 7).cell + noise(vec3(p.x, 1, 2), count: 3)",
    "c = cells(p, count: 4); out v = noise(c.point, count: 2) + noise(p, count: 9, seed: c.id + 1)",
    "out v = cells(p / (p - p.x * 0 - 0.5) / 1e-9, count: 3).f1",
    "out v = vec4(p, 2); out w = 1",
];

#[test]
fn grids_and_points_give_the_same_bits() {
    for source in RECIPES {
        let recipe = parse(source);
        for grid in [
            tile(&[131, 150]),
            tile(&[1, 1]),
            tile(&[5000, 1]),
            tile(&[99, 99]).chunk([-20, 90], [3, 200]),
        ] {
            assert!(
                on_grid(&recipe, &grid) == at_points::<2>(&recipe, &points_of(&grid)),
                "{source}"
            );
        }
        for grid in [tile(&[70, 19, 11]), tile(&[40, 30]).with_origin([0.1, -0.2, 0.7])] {
            assert!(
                on_grid(&recipe, &grid) == at_points::<3>(&recipe, &points_of(&grid)),
                "{source}"
            );
        }
        assert!(on_grid(&recipe, &tile(&[0, 8])).concat().is_empty());
        assert!(at_points::<2>(&recipe, &[]).concat().is_empty());
    }
}

#[test]
fn an_output_is_the_same_alone_and_with_others() {
    let recipe = parse(MUD);
    for (output, bits) in recipe.outputs().iter().zip(on_grid(&recipe, &tile(&[48, 48]))) {
        let alone = recipe.render(&output.name, &[48, 48]).unwrap();
        assert!(alone.iter().map(|value| value.to_bits()).eq(bits));
    }
}

#[test]
fn parameters_are_described_and_checked() {
    let mut recipe = parse(&format!(
        "{MUD}\n// The mud's own colour\nparam tint = #86603c\nparam k = 1 in 0..3"
    ));
    assert_eq!(recipe.description(), "Dried mud: plates, with finer cracks inside each.");
    let described: Vec<_> = recipe.params().iter().map(|p| (&*p.name, &*p.help, p.kind)).collect();
    let number = |default, min, max, whole| ParamKind::Number { default, min, max, whole };
    assert_eq!(
        described,
        [
            ("plates", "Plates across the tile", number(5.0, 2.0, 16.0, true)),
            ("gap", "Width of the cracks, in cells", number(0.04, 0.0, 0.1, false)),
            (
                "tint",
                "The mud's own colour",
                ParamKind::Color { default: Color([0x86, 0x60, 0x3c]) }
            ),
            ("k", "", number(1.0, 0.0, 3.0, false)),
        ]
    );

    recipe.set("plates", " 8").unwrap();
    recipe.set("tint", "f80").unwrap();
    assert_eq!(recipe.values()[2], ParamValue::Color(Color([255, 136, 0])));
    for (name, text, message) in [
        ("plate", "8", "there is no parameter `plate`; did you mean `plates`?"),
        ("size", "8", "there is no parameter `size`; choose from plates, gap, tint, k"),
        ("plates", "17", "plates: must be a number from 2 to 16, not 17"),
        ("gap", "nan", "gap: must be a number from 0 to 0.1, not NaN"),
        ("gap", "0,05", "gap: must be a number from 0 to 0.1, not `0,05`"),
        ("tint", "red", "tint: must be a colour like #86603c, not `red`"),
    ] {
        assert_eq!(recipe.set(name, text).unwrap_err().to_string(), message);
    }
    assert!(recipe.set_value("tint", 1.0).is_err());
    let edited = parse(&MUD.replace("plates = 5", "plates = 8"));
    assert_eq!(on_grid(&recipe, &tile(&[32, 32])), on_grid(&edited, &tile(&[32, 32])));
}

#[test]
fn settings_follow_the_parameters() {
    let plain = parse(MUD);
    assert_eq!((plain.light(), plain.relief(), plain.volume(), plain.cost()), (0.0, 0.02, None, 5));
    let mut lit = parse(&format!(
        "{MUD}depth = 1 / plates\nset relief = depth; set light = plates; set volume = 32"
    ));
    lit.set_value("plates", 4.0).unwrap();
    assert_eq!((lit.light(), lit.relief(), lit.volume()), (1.0, 0.25, Some(32)));
}

#[test]
fn only_a_phase_that_reaches_an_output_animates() {
    assert!(!parse("unused = phase; out v = cells(p, count: 3, phase: 0.5).f1").is_animated());
    let recipe = parse("c = cells(p, count: 3, phase: phase); out v = c.f1");
    let frame = |phase| on_grid(&recipe.clone().with_phase(phase), &tile(&[8, 8]));
    assert!(recipe.is_animated());
    assert_ne!(frame(0.0), frame(0.25));
    assert_eq!(frame(1.25), frame(0.25));
}

#[test]
fn bad_requests_are_refused() {
    let recipe = parse(MUD);
    let sampler = recipe.sampler(&["color"], 2).unwrap();
    let errors = [
        recipe.sampler(&["colour"], 2).err(),
        recipe.render("color", &[]).err(),
        recipe.render("color", &[1 << 30, 1 << 30]).err(),
        sampler.fill(&Grid::new([2, 2], 0.5), &mut [&mut [0.0; 4]]).err(),
        sampler.fill_points(&[[0.0; 3]], &mut [&mut [0.0; 3]]).err(),
        Recipe::look("mudd").err(),
    ];
    assert_eq!(
        errors.map(|error| error.unwrap().to_string()),
        [
            "there is no output `colour`; did you mean `color`?",
            "a recipe has 2 or 3 dimensions, not 0",
            "a size of [1073741824, 1073741824] does not fit in memory",
            "the outputs need buffers of lengths [12], not [4]",
            "the sampler is 2D, but the samples are 3D",
            "there is no look `mudd`; did you mean `mud`?",
        ]
    );
}
