//! Variety, density, the layout `spaced`, neighbours and slopes, against the CPU.

use worley::{Density, Graded, Grid, Identity, Output, Value};
use worley_gpu::Field;
use worley_recipe::{Language, Recipe, Shader, tile};

use crate::corpus::{FEATURES, ramp};
use crate::export::check_look;
use crate::noise::grids;
use crate::{GPU, TOLERANCE, assert_same_look, gpu_values, names, pattern, strays};

/// A quantity is a value, an id, or a value's slope such as `edge/1`.
fn check(options: &str, density: Option<Density>, quantity: &str, grids: &[Grid]) {
    let pattern = pattern(options);
    let graded: Graded = pattern.with_density(density.clone()).unwrap();
    let with_density = |field: Field| density.iter().fold(field, Field::with_density);
    for grid in grids {
        let what = format!("{quantity} of {options:?} on {grid:?}");
        if let Ok(identity) = quantity.parse::<Identity>() {
            let (mut found, mut wanted) = (vec![0u32; grid.len()], vec![0; grid.len()]);
            GPU.read(&with_density(Field::identity(&pattern, identity)), grid, &mut found).unwrap();
            graded.fill_many(grid, &mut [identity.output(&mut wanted)]).unwrap();
            let wrong = found.iter().zip(&wanted).filter(|(a, b)| a != b).count();
            assert_eq!(wrong, 0, "{what}");
            continue;
        }
        let mut wanted = vec![0.0; grid.len()];
        let (field, output, tolerance) = match quantity.split_once('/') {
            Some((value, axis)) => {
                let (value, axis) = (value.parse().unwrap(), axis.parse().unwrap());
                (Field::slope(&pattern, value, axis), Output::Slope(value, axis, &mut wanted), 2e-3)
            }
            None => {
                let value = quantity.parse().unwrap();
                (Field::noise(&pattern, value), Output::Value(value, &mut wanted), TOLERANCE)
            }
        };
        graded.fill_many(grid, &mut [output]).unwrap();
        let strays = strays(&gpu_values(&GPU, &with_density(field), grid), &wanted, tolerance);
        assert!(strays.is_empty(), "{what}: {} differ, such as {:?}", strays.len(), strays[0]);
    }
}

#[test]
fn variety_matches_the_cpu() {
    for (options, quantity, dimensions, step) in [
        ("variety=1", "f1", 2, 0.11),
        ("variety=0.5 period=2,5 octaves=2", "round", 2, 0.83),
        ("variety=0.8 layout=poisson points=2 phase=0.3", "smooth", 2, 0.83),
        ("variety=0.7 layout=hex period=1,3,4", "size", 3, 0.83),
    ] {
        check(options, None, quantity, &grids(dimensions, step));
    }
}

#[test]
fn neighbours_match_the_cpu() {
    check("variety=0.6", None, "crack", &grids(2, 0.83));
    check("jitter=0 layout=hex period=5,3", None, "second", &[Grid::new([64, 64], 0.25)]);
    check("", None, "second-offset:1", &grids(2, 0.06));
    check("points=2", None, "neighbor", &grids(3, 0.83));
}

#[test]
fn slopes_match_the_cpu() {
    for (options, quantity, dimensions) in [
        ("warp=0.4 octaves=2 lacunarity=1.7 period=5,7", "round/1", 2),
        ("variety=0.5", "smooth/0", 2),
        ("metric=minkowski:3", "f1*f2/2", 3),
        ("metric=chebyshev", "f3/0", 2),
    ] {
        check(options, None, quantity, &grids(dimensions, 0.83));
    }
}

#[test]
fn spaced_points_match_the_cpu() {
    let patch = |step| Grid::new([48, 32], step).with_origin([-1.9e9, 5.3]);
    check("layout=spaced period=0,3", None, "id", &[patch(0.3), patch(0.05)]);
    check("layout=spaced variety=0.4", None, "edge", &[patch(0.1)]);
    check("layout=spaced", None, "f2", &[Grid::new([16, 16, 3], 0.2)]);
}

#[test]
fn a_density_matches_the_cpu() {
    let flat = [Grid::new([96, 40], 0.0613).with_origin([-3.0, -1.1])];
    check("", Some(ramp()), "id", &flat);
    check("variety=0.3 jitter=0.8 phase=0.2 period=4,2 octaves=2", Some(ramp()), "round", &flat);
    check("", Some(ramp()), "f2", &[Grid::new([24, 8, 2], 0.21).with_origin([-2.5, 0.0, -0.2])]);
}

#[test]
fn what_a_shader_cannot_have_is_refused_by_name() {
    let grid = Grid::new([4, 4], 0.5);
    let refusal = |field: Field| GPU.read(&field, &grid, &mut [0f32; 16]).unwrap_err().to_string();
    let f1 = |options| Field::noise(&pattern(options), Value::F1);
    assert!(refusal(f1("").with_density(&Density::from_fn(|_| 2.0))).contains("array"));
    assert!(refusal(f1("layout=hex").with_density(&ramp())).contains("density"));
    assert!(refusal(Field::slope(&pattern(""), Value::Size, 0)).contains("slope"));
    assert!(refusal(Field::slope(&pattern(""), Value::F1, 2)).contains("axis"));
    let error = Shader::noise(&pattern("layout=spaced"), &[Value::F1], 4).unwrap_err();
    assert!(error.to_string().contains("spaced"), "{error}");
}

#[test]
fn a_recipe_with_all_of_them_matches_the_cpu() {
    let recipe = Recipe::parse(FEATURES)
        .unwrap_or_else(|error| panic!("{}", error.report("features", FEATURES)));
    check_look(&recipe, &[24, 24], Language::Glsl);
    check_look(&recipe, &[8, 4, 2], Language::Hlsl);

    let source = "out sum = scatter(p, count: 6, layout: spaced, reach: 1, sum: s => random(s.id))";
    let (recipe, grid) = (Recipe::parse(source).unwrap(), tile(&[24, 24]));
    let found = gpu_values(&GPU, &Field::recipe(&recipe, &names(&recipe)).unwrap(), &grid);
    assert_same_look(&found, &recipe, &grid, source);
}
