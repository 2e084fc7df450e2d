//! The default is held against four samples in every pixel, with 64 as the truth for both.

use worley_recipe::Recipe;

use super::{LEVELS, Sampling, Supersampler};
use crate::pictures::Pictures;
use crate::raster::Channels;
use crate::surface::{Purpose, SurfaceSampler};
use crate::view::Window;
use crate::{Cpu, Material, Planes, Region, Render, exact_srgb};

const LOOKS: &str = "giraffe mud lakebed foam bubbles stained-glass mosaic scales crystals paper \
                     stone caustics tissue circuit ceramic clouds";

/// Small squares, spread over a picture of this side.
fn patches(side: usize) -> impl Iterator<Item = Region> {
    const PATCH: usize = 32;
    (0..16).map(move |index| {
        let [x, y] = [index, index * 5 % 16].map(|step| step * (side - PATCH) / 15);
        Region { start: [x, y, 0, 0], size: [PATCH, PATCH, 1, 1], frame: 0 }
    })
}

/// In levels of a file of 8 bits, before they are rounded.
fn levels(planes: Channels, encode: fn(f64) -> f64) -> impl Iterator<Item = f64> {
    planes.into_iter().flatten().map(move |value| 255.0 * encode(value.into()).clamp(0.0, 1.0))
}

fn picture(recipe: &Recipe, antialias: Option<usize>) -> Vec<f64> {
    let render = Render { antialias, ..Render::new(recipe.clone()) };
    let raster = render.raster(&Cpu).unwrap();
    let patch = |region| match raster.sample(&region).unwrap() {
        Planes::Floats(planes) => levels(planes, exact_srgb),
        Planes::Ids(_) => panic!("a picture has no ids"),
    };
    patches(render.size[0]).flat_map(patch).collect()
}

/// The albedo, the normals, and the other maps.
fn maps(recipe: &Recipe, antialias: Option<usize>) -> [Vec<f64>; 3] {
    let Material { size, framing, .. } = Material::new("", recipe.clone());
    let view = Pictures::new(recipe, &size, 1.0, None, framing).unwrap().first;
    let sampler = SurfaceSampler::new(view, &[], Purpose::Maps, antialias, &Cpu).unwrap();
    let [mut albedo, mut normal, mut others] = [const { Vec::new() }; 3];
    for surface in patches(size[0]).map(|patch| sampler.sample(&patch).unwrap()) {
        albedo.extend(levels(surface.color, exact_srgb));
        normal.extend(levels(surface.relief.normal.into(), |part| 0.5 + 0.5 * part));
        others.extend(levels(vec![surface.height, surface.roughness, surface.ao], |value| value));
    }
    [albedo, normal, others]
}

/// The root mean square of the errors, and the share of them that are over two levels.
fn error(values: &[f64], truth: &[f64]) -> [f64; 2] {
    let errors = values.iter().zip(truth).map(|(value, truth)| (value - truth).abs());
    let squares: f64 = errors.clone().map(|error| error * error).sum();
    let visible = errors.filter(|&error| error > 2.0).count();
    [(squares / truth.len() as f64).sqrt(), visible as f64 / truth.len() as f64]
}

/// Rounding to 8 bits alone has a root mean square of 0.29 levels.
#[test]
fn the_looks_are_no_worse_than_with_four_samples() {
    let kinds = ["picture", "albedo", "normal", "other maps"];
    let mut totals = [[[0.0; 2]; 2]; 4];
    for look in LOOKS.split(' ') {
        let recipe = Recipe::look(look).unwrap();
        let [default, four, truth] = [None, Some(2), Some(8)]
            .map(|side| [&[picture(&recipe, side)][..], &maps(&recipe, side)].concat());
        for (kind, name) in kinds.iter().enumerate() {
            let errors = [&default, &four].map(|values| error(&values[kind], &truth[kind]));
            println!("{look}, {name}: {:.2} against {:.2}", errors[0][0], errors[1][0]);
            assert!(errors[0][0] < errors[1][0] + 2.0 / 3.0, "{look}, {name}: {errors:?}");
            let pairs = totals[kind].as_flattened_mut().iter_mut().zip(errors.as_flattened());
            pairs.for_each(|(total, error)| *total += error);
        }
    }
    for (name, [default, four]) in kinds.iter().zip(totals) {
        println!("all looks, {name}: {default:.3?} against {four:.3?}");
        assert!(default[0] <= four[0] && default[1] <= four[1], "{name}: {default:?}, {four:?}");
    }
}

#[test]
fn faint_edges_and_hairlines_are_no_worse_either() {
    for source in [
        "out color = mix(0.4, 0.5, random(cells(p, count: 24).id))",
        // These lie between two rows of centres, and then between two columns.
        "out color = abs(fract(16 * p.y + 0.5) - 0.5) < 0.003 ? 1 : 0",
        "out color = abs(fract(16 * p.x + 0.5) - 0.5) < 0.003 ? 0 : 1",
        "out color = cells(p, count: 200).f1 < 0.05 ? 1 : 0",
    ] {
        let recipe = Recipe::parse(source).unwrap();
        let [default, four, truth] = [None, Some(2), Some(8)].map(|side| picture(&recipe, side));
        let [default, four] = [default, four].map(|values| error(&values, &truth)[0]);
        assert!(four > 0.0 && default <= four, "{source}: {default} against {four}");
    }
}

#[test]
fn smooth_pictures_take_few_samples_and_any_region_gets_the_same_pixels() {
    let render = Render::new(Recipe::look("stone").unwrap());
    let view =
        Pictures::new(&render.recipe, &render.size, 1.0, None, render.framing).unwrap().first;
    let pixels = Supersampler::new(view, &["color"], None, |_| LEVELS, &Cpu).unwrap();
    assert!(matches!(pixels.sampling, Sampling::Adaptive(_)));

    let row = |start: [i64; 3], size| pixels.sample(Window { start, size }).unwrap().remove(0);
    let block = row([0, 90, 0], [300, 20, 1]);
    assert_eq!(row([37, 95, 0], [200, 1, 1]), block[5 * 300 + 37..][..200]);
}
