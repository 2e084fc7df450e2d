//! What exported shaders cost: borders beside the usual shader, each feature beside the plain search,
//! and each look's normal and filter beside the look alone.

use harness::wanted;
use worley::{Grid, Identity, Layout, Settings, Value, Worley};
use worley_recipe::{LOOKS, Language, Recipe, Shader};

use crate::rig::Rig;
use crate::{SAMPLES_PER_CELL, SCREEN, SIZES, row};

/// For the features that are too slow to time at full size.
const SMALL_SIZES: [&[usize]; 2] = [&[1024, 1024], &[128, 128, 32]];

fn noise(settings: Settings, values: &[Value], dimensions: usize) -> Shader {
    Shader::noise(&settings.build().expect("a pattern"), values, dimensions).expect("its values")
}

fn time(rig: &Rig, shader: &Shader, value: &str, grid: &Grid) -> f64 {
    rig.time_function(&shader.source(Language::Wgsl), value, grid)
}

pub fn borders(rig: &Rig) {
    for (size, density) in
        SIZES.iter().flat_map(|size| SAMPLES_PER_CELL[1..].iter().map(move |it| (size, it)))
    {
        let (grid, dimensions) = (Grid::new(size, 1.0 / density), size.len());
        let workload = format!("grid-{dimensions}d-{density}-exported");
        if wanted(&workload, "edge") {
            let usual = rig.time_function(
                include_str!("plain.wgsl"),
                &format!("two_pass{dimensions}(p)"),
                &grid,
            );
            let shader = noise(*Worley::new(1).settings(), &[Value::Edge], dimensions);
            let ours = time(rig, &shader, "worley_cells(p).edge", &grid);
            row(&workload, "edge", &grid, ours, Some(("two-pass shader", usual)));
        }
    }
}

pub fn features(rig: &Rig) {
    let cases = SIZES.into_iter().zip(SMALL_SIZES);
    for ((size, small), value) in cases.flat_map(|sizes| [(sizes, Value::F1), (sizes, Value::Edge)])
    {
        let (dimensions, plain) = (size.len(), Settings::default());
        let workload = format!("feature-{dimensions}d-{value}");
        let [grid, small] = [size, small].map(|size| Grid::new(size, 1.0 / 32.0));
        let noise = |settings| noise(settings, &[value], dimensions);
        let look = |options: &str, field: &str| {
            let source = format!("out v = cells(p, count: 1{options}).{field}");
            let recipe = Recipe::parse(&source).expect("a recipe").with_endless(true);
            Shader::look(&recipe, dimensions).expect("a look").without_surface()
        };
        let (own, of_look) =
            (format!("worley_cells(p).{value}"), "worley_look(p, 0.0, worley_defaults()).v");
        let identity = if value == Value::F1 { Identity::Second } else { Identity::Crack };
        let (name, field) = (identity.to_string(), value.to_string());
        let mut features = vec![
            ("variety-0.5", noise(Settings { variety: 0.5, ..plain }), own.clone(), &grid),
            ("variety-1", noise(Settings { variety: 1.0, ..plain }), own.clone(), &grid),
            ("spaced", noise(Settings { layout: Layout::Spaced, ..plain }), own.clone(), &small),
            ("density", look(", density: 8.5 + 7.5 * sin(p.x)", &field), of_look.into(), &small),
            (
                "slope",
                noise(plain).with_slopes().expect("a distance"),
                format!("{own} + length({own}_slope)"),
                &grid,
            ),
            (
                &name,
                noise(plain).with_identities(&[identity]).expect("an id"),
                format!("{own} + f32(worley_cells(p).{identity})"),
                &grid,
            ),
        ];
        if value == Value::Edge {
            features.push(("border", look("", "border"), of_look.into(), &grid));
        }
        features.retain(|feature| wanted(&workload, feature.0));
        if features.is_empty() {
            continue;
        }
        let plain = time(rig, &noise(plain), &own, &grid) / grid.len() as f64;
        for (name, shader, value, grid) in features {
            let peer = ("plain search", plain * grid.len() as f64);
            row(&workload, name, grid, time(rig, &shader, &value, grid), Some(peer));
        }
    }
}

pub fn surfaces(rig: &Rig) {
    let step = 1.0 / SCREEN[1] as f64;
    let grid = Grid::new(SCREEN, step);
    for look in LOOKS.iter().filter(|look| wanted("look-4k-normal", look.name)) {
        let recipe = Recipe::look(look.name).expect("a look");
        let shader = Shader::look(&recipe, 2).expect("a look");
        if recipe.output("height").is_err() || !shader.images().is_empty() {
            continue;
        }
        let text = shader.source(Language::Wgsl);
        let time = |call: &str, normal: &str| {
            let sum = format!("length(look.color) + look.height + {normal}");
            let whole =
                format!("{text}fn whole(p: vec2f) -> f32 {{ let look = {call}; return {sum}; }}");
            rig.time_function(&whole, "whole(p)", &grid)
        };
        let (plain, normal) =
            ("worley_look(p, 0.3, worley_defaults())", "dot(look.normal, vec3f(1.0))");
        // A footprint that changes from pixel to pixel, as it does on a mesh.
        let filtered = format!(
            "worley_surface(p, {step} * vec2f(1.0, p.x), {step} * vec2f(0.0, 1.0 + p.y), 0.3, worley_defaults())"
        );
        let alone = Some(("without", time(plain, "0.0")));
        row("look-4k-normal", look.name, &grid, time(plain, normal), alone);
        row("look-4k-surface", look.name, &grid, time(&filtered, normal), alone);
    }
}
