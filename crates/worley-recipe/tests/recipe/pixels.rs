//! `Recipe::pixel_sampler`: the normal, and the average over a footprint.

use crate::ground::{error_and_shimmer, frames};
use crate::slopes::points;
use crate::{all_outputs, at_points, parse};
use worley_recipe::{LOOKS, Pixel, Recipe};

fn seen(recipe: &Recipe, output: &str, dimensions: usize, pixels: &[Pixel]) -> Vec<f32> {
    let channels = recipe.output(output).map_or(3, |output| output.channels());
    let mut values = vec![0.0; channels * pixels.len()];
    recipe.pixel_sampler(&[output], dimensions).unwrap().fill(pixels, &mut [&mut values]).unwrap();
    values
}

fn pixels(width: f32) -> Vec<Pixel> {
    let footprint = [[width, 0.0, 0.0], [0.0, width, 0.0]];
    points().into_iter().map(|position| Pixel { position, footprint, normal: [0.0; 3] }).collect()
}

#[test]
fn with_no_footprint_a_look_is_itself() {
    for (look, dimensions) in LOOKS.iter().zip([2, 3].into_iter().cycle()) {
        // Scattered samples of a density are slow in a volume.
        let dimensions = if look.source.contains("density:") { 2 } else { dimensions };
        let recipe = parse(look.source);
        let plain = match dimensions {
            2 => at_points(&recipe, &points::<2>()),
            _ => at_points(&recipe, &points::<3>()),
        };
        let filtered = all_outputs(&recipe, points::<2>().len(), |names, buffers| {
            recipe.pixel_sampler(names, dimensions).unwrap().fill(&pixels(0.0), buffers).unwrap();
        });
        // A filtered ramp rounds differently.
        for (a, b) in plain.concat().into_iter().zip(filtered.concat()) {
            assert!((f32::from_bits(a) - f32::from_bits(b)).abs() < 1e-5, "{}", look.name);
        }
    }
}

#[test]
fn far_away_a_value_is_its_mean() {
    for formula in [
        "noise(p, count: 40, octaves: 2)",
        "smoothstep(0, 0.03, cells(p, count: 40).edge)",
        "ramp(random(cells(p, count: 40).id), 0, 1, 0, 0.5)",
        "random(cells(p, count: 40).id) < 0.2 ? 1 : 0",
        "cells(p, count: 20, density: 4).f1",
        "fract(40 * p.x) + sin(300 * p.y)",
        "scatter(p, count: 40, reach: 1, sum: s => step(length(s.offset), 0.4))",
    ] {
        let recipe = parse(&format!("out v = {formula}"));
        let mean = recipe.render("v", &[251, 251]).unwrap().iter().sum::<f32>() / (251.0 * 251.0);
        for value in seen(&recipe, "v", 2, &pixels(0.5)) {
            assert!((value - mean).abs() < 0.04, "{formula}: {value}, not {mean}");
        }
    }
}

/// With `WORLEY_ALL_LOOKS` set, it takes a wider picture of every look, and prints the figures.
#[test]
fn a_plain_to_the_horizon_has_half_the_error_and_a_quarter_of_the_shimmer() {
    let is_all = std::env::var_os("WORLEY_ALL_LOOKS").is_some();
    for look in LOOKS {
        let (recipe, is_checked) = (parse(look.source), ["ceramic", "paper"].contains(&look.name));
        if recipe.volume().is_some() || !(is_all || is_checked) {
            continue;
        }
        let sampler = recipe.pixel_sampler(&["color", "normal"], 2).unwrap();
        let [filtered, plain, reference] =
            [0, 1, 16].map(|side| frames(&sampler, if is_all { 32 } else { 4 }, side));
        let [color, normal] = [0, 1].map(|output| {
            let [after, before] =
                [&filtered, &plain].map(|it| error_and_shimmer(it, &reference, output));
            [after[0] / before[0], after[1] / before[1]]
        });
        println!("{}: colour {color:.2?}, normal {normal:.2?}", look.name);
        assert!(!is_checked || (color[0] < 0.5 && color[1] < 0.25 && normal[1] < 0.5));
    }
}

#[test]
fn a_name_fades_to_its_true_mean() {
    let source = "param share = 0.5 in 0..1; c = cells(p, count: 40)
        mask = step(random(c.id), share); out v = mask * mask";
    for share in [0.1, 0.5, 0.8] {
        let mut recipe = parse(source);
        recipe.set_value("share", share).unwrap();
        assert!(seen(&recipe, "v", 2, &pixels(0.5)).iter().all(|v| (v - share).abs() < 0.04));
    }
}

#[test]
fn a_large_cell_keeps_its_id_among_faded_small_ones() {
    let recipe = parse(
        "a = cells(p, count: 2); b = cells(p, count: 400); high = 2 - a.f1
        top = max(high, 0.5 * b.f1); out v = random(top == high ? a.id : b.id)",
    );
    assert_eq!(seen(&recipe, "v", 2, &pixels(0.02)), seen(&recipe, "v", 2, &pixels(0.0)));
}

#[test]
fn the_normal_follows_the_height_at_its_relief() {
    let slanted = parse("out height = 3 * p.x + 2 * p.y + p.z; set relief = 0.5");
    let assert_along = |found: Vec<f32>, way: [f32; 3]| {
        let length = way.iter().map(|it| it * it).sum::<f32>().sqrt();
        assert!(found.iter().zip(way).all(|(a, b)| (a - b / length).abs() < 1e-6), "{found:?}");
    };
    // y runs down the picture, and the normal's up it.
    assert_along(seen(&slanted, "normal", 2, &[Pixel::default()]), [-1.5, 1.0, 1.0]);
    let wide = slanted.clone().with_shape(&[20, 10]);
    assert_along(seen(&wide, "normal", 2, &[Pixel::default()]), [-0.75, 1.0, 1.0]);
    let facing_y = Pixel { normal: [0.0, 1.0, 0.0], ..Pixel::default() };
    assert_along(seen(&slanted, "normal", 3, &[facing_y]), [-1.5, 1.0, -0.5]);
    assert_along(seen(&parse("out v = p.x"), "normal", 2, &[facing_y]), [0.0, 0.0, 1.0]);
}

#[test]
fn on_a_surface_a_border_is_measured_along_it() {
    let facing_z = |pixel: Pixel| Pixel { normal: [0.0, 0.0, 1.0], ..pixel };
    let slice: Vec<Pixel> = pixels(0.0).into_iter().map(facing_z).collect();
    let recipe = parse("b = cells(p, count: 3).border; out v = b < 1 ? length(slope(b).xy) : 1");
    assert!(seen(&recipe, "v", 3, &slice).iter().all(|rate| (rate - 1.0).abs() < 1e-3));
    assert!(seen(&recipe, "v", 3, &pixels(0.0)).iter().any(|&rate| rate < 0.5));
}
