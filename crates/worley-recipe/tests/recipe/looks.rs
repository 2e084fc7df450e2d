//! What every built-in look promises.

use crate::pinned::hash;
use crate::{on_grid, parse};
use worley::{Gradient, Grid, Value, Worley};
use worley_recipe::{Image, LOOKS, ParamKind, Recipe, tile};

/// The look as it comes, with each number at each end of its range, and with all at the same end.
fn extremes(source: &str) -> Vec<Recipe> {
    let default = parse(source);
    let mut recipes = vec![default.clone(); 3];
    for param in default.params() {
        let ParamKind::Number { min, max, .. } = param.kind else { continue };
        for (all, end) in [(1, min), (2, max)] {
            recipes[all].set_value(&param.name, end).unwrap();
            recipes.push(default.clone());
            recipes.last_mut().unwrap().set_value(&param.name, end).unwrap();
        }
    }
    recipes
}

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len() as f64;
    (values.map(f64::from).sum::<f64>() / count) as f32
}

/// The mean difference between two looks' first outputs.
fn difference(a: &Recipe, b: &Recipe) -> f32 {
    let [a, b] = [a, b].map(|look| look.render(&look.outputs()[0].name, &[64, 64]).unwrap());
    mean(a.iter().zip(&b).map(|(a, b)| (a - b).abs()))
}

/// Rounding moves a position slightly from one tile to the next, so a few samples cross a border.
#[test]
fn looks_tile_along_every_axis() {
    for look in LOOKS {
        let sizes = [&[64, 36][..], &[16, 16, 8]];
        let recipes = extremes(look.source);
        for (recipe, size) in recipes[..3].iter().flat_map(|r| sizes.map(|size| (r, size))) {
            let recipe = recipe.clone().with_shape(size).with_phase(0.3);
            let home = on_grid(&recipe, &tile(size)).concat();
            for axis in 0..size.len() {
                let start: Vec<_> = (0..size.len())
                    .map(|a| if a == axis { -(size[a] as i64) } else { 0 })
                    .collect();
                let next = on_grid(&recipe, &tile(size).chunk(start, size)).concat();
                let differs =
                    |&(&a, &b): &(&u32, &u32)| (f32::from_bits(a) - f32::from_bits(b)).abs() > 0.02;
                let changed = home.iter().zip(&next).filter(differs).count();
                assert!(changed * 200 < home.len(), "{} in {size:?} along axis {axis}", look.name);
            }
        }
    }
}

#[test]
fn every_file_in_looks_is_built_in() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/looks")).unwrap();
    let mut files: Vec<_> =
        files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    let mut names: Vec<_> = LOOKS.iter().map(|look| format!("{}.worley", look.name)).collect();
    files.sort();
    names.sort();
    assert_eq!(files, names);
}

#[test]
fn looks_are_described_materials_with_a_few_parameters() {
    for look in LOOKS {
        let (name, recipe) = (look.name, parse(look.source));
        assert!(look.summary().ends_with('.'), "{name}");
        assert!(recipe.description().contains("The trick: "), "{name}");
        assert!((3..=6).contains(&recipe.params().len()), "{name}");
        assert!(recipe.params().iter().all(|param| !param.help.is_empty()), "{name}");
        if recipe.volume().is_none() {
            assert!(recipe.output("color").unwrap().is_color(), "{name}");
            for output in ["height", "roughness"] {
                assert_eq!(recipe.output(output).unwrap().channels(), 1, "{name}");
            }
        }
    }
}

#[test]
fn every_parameter_changes_its_look() {
    let result = |recipe: &Recipe| (hash(recipe, &[64, 64]), recipe.relief());
    for look in LOOKS {
        let default = parse(look.source);
        for param in default.params() {
            let [low, high] = [0, 1].map(|end| {
                let (mut recipe, name) = (default.clone(), &param.name);
                match param.kind {
                    ParamKind::Number { min, max, .. } => recipe.set_value(name, [min, max][end]),
                    ParamKind::Color { .. } => recipe.set(name, ["#000", "#fff"][end]),
                    ParamKind::Image { .. } => {
                        recipe.set_image(name, Image::new(1, 1, 1, &[end as f32]).unwrap())
                    }
                    other => panic!("{other:?} has no ends here"),
                }
                .unwrap();
                result(&recipe)
            });
            assert_ne!(low, high, "{}: {}", look.name, param.name);
        }
    }
}

#[test]
fn outputs_stay_from_zero_to_one_at_the_ends_of_every_range() {
    let mut faults = Vec::new();
    for look in LOOKS {
        for (seed, recipe) in (0..).zip(extremes(look.source)) {
            for size in [&[160, 128][..], &[24, 24, 24]] {
                let recipe = recipe.clone().with_shape(size).with_seed(seed);
                for (output, bits) in recipe.outputs().iter().zip(on_grid(&recipe, &tile(size))) {
                    let mut values = bits.into_iter().map(f32::from_bits);
                    if let Some(stray) = values.find(|value| !(0.0..=1.0).contains(value)) {
                        let (look, output, set) = (look.name, &output.name, recipe.values());
                        faults.push(format!("{look} {output} is {stray} in {size:?} at {set:?}"));
                    }
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn heights_use_their_range_without_clipping_at_the_top() {
    for look in LOOKS.iter().filter(|look| parse(look.source).volume().is_none()) {
        let mut height = parse(look.source).render("height", &[256, 256]).unwrap();
        height.sort_by(f32::total_cmp);
        let (low, high) = (height[0], height[height.len() - 1]);
        assert!(high - low > 0.25 && high < 1.0, "{}: {low} to {high}", look.name);
    }
}

#[test]
fn animated_looks_move_and_loop_without_a_jump() {
    let animated = LOOKS.iter().filter(|look| parse(look.source).is_animated());
    let names: Vec<_> = animated.map(|look| look.name).collect();
    assert_eq!(names, ["foam", "caustics", "tissue", "lava", "rain"]);
    for name in names {
        let at = |phase: f32| Recipe::look(name).unwrap().with_phase(phase);
        let over_the_join = difference(&at(0.999), &at(0.001));
        let elsewhere = difference(&at(0.499), &at(0.501));
        assert!(over_the_join < 1.5 * elsewhere, "{name}: {over_the_join} against {elsewhere}");
        assert!(difference(&at(0.0), &at(0.5)) > 5.0 * elsewhere, "{name}");
    }
}

/// Frostbite's channels, computed from the engine alone.
#[test]
fn cloud_volumes_are_the_published_sums() {
    const SIDE: usize = 32;
    let grid = |cells: u32| Grid::new([SIDE; 3], f64::from(cells) / SIDE as f64);
    let billows = |cells: u32| {
        let mut f1 = vec![0.0; SIDE.pow(3)];
        Worley::new(0).with_period([cells; 3]).fill(&grid(cells), Value::F1, &mut f1).unwrap();
        f1.iter().map(|f1| 1.0 - (f1 * f1).min(1.0)).collect::<Vec<f32>>()
    };
    let sum = |layers: &[(u32, f32)]| {
        layers.iter().fold(vec![0.0; SIDE.pow(3)], |sum, &(cells, weight)| {
            sum.iter().zip(billows(cells)).map(|(sum, layer)| sum + weight * layer).collect()
        })
    };
    let three = |a, b, c| sum(&[(a, 0.625), (b, 0.25), (c, 0.125)]);
    let two = |a, b| sum(&[(a, 0.75), (b, 0.25)]);

    let mut banks = vec![0.0; SIDE.pow(3)];
    let gradient = Gradient::new(0).with_period([8; 3]).with_octaves(3, 2.0, 0.5).unwrap();
    gradient.fill(&grid(8), &mut banks).unwrap();
    let lift = |(base, noise): (f32, f32)| base + (1.0 - base) * (0.5 + 0.5 * noise);
    let red = three(8, 32, 56).into_iter().zip(banks).map(lift).collect();

    let shape = [red, three(8, 16, 32), three(16, 32, 64), two(32, 64)];
    let detail = [three(2, 4, 8), three(4, 8, 16), two(8, 16), vec![1.0; SIDE.pow(3)]];
    for (name, side, channels) in [("cloud-shape", 128, shape), ("cloud-detail", 32, detail)] {
        let look = Recipe::look(name).unwrap();
        assert_eq!(look.volume(), Some(side));
        assert!(!look.main_output().is_color());
        let volume = look.render("density", &[SIDE; 3]).unwrap();
        for (channel, expected) in channels.iter().enumerate() {
            let pairs = volume.iter().skip(channel).step_by(4).zip(expected);
            let worst = pairs.map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
            assert!(worst < 1e-4, "{name}, channel {channel}: off by {worst}");
        }
    }
    let level = mean(billows(14).into_iter());
    assert!((level - 0.70).abs() < 0.02, "{level}");
}
