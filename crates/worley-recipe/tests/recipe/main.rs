//! The language, its compiler and the built-in looks, through the public API.

mod composing;
mod docs;
mod errors;
mod files;
mod fuzz;
mod generate;
mod ground;
mod images;
mod looks;
mod maths;
mod patterns;
mod pinned;
mod pixels;
mod sampling;
mod scatter;
mod sizes;
mod slopes;

use worley_recipe::{Grid, Recipe};

const MUD: &str = include_str!("mud.worley");

fn parse(source: &str) -> Recipe {
    Recipe::parse(source).unwrap_or_else(|error| panic!("{}", error.report("test", source)))
}

/// Runs `fill` with a buffer for each of the recipe's outputs, and gives their bits.
fn all_outputs(
    recipe: &Recipe,
    samples: usize,
    fill: impl FnOnce(&[&str], &mut [&mut [f32]]),
) -> Vec<Vec<u32>> {
    let names: Vec<_> = recipe.outputs().iter().map(|output| output.name.as_str()).collect();
    let mut buffers: Vec<_> =
        recipe.outputs().iter().map(|output| vec![f32::NAN; samples * output.channels()]).collect();
    fill(&names, &mut buffers.iter_mut().map(Vec::as_mut_slice).collect::<Vec<_>>());
    buffers.iter().map(|buffer| buffer.iter().map(|value| value.to_bits()).collect()).collect()
}

fn on_grid(recipe: &Recipe, grid: &Grid) -> Vec<Vec<u32>> {
    all_outputs(recipe, grid.len(), |names, buffers| {
        recipe.sampler(names, grid.dimensions()).unwrap().fill(grid, buffers).unwrap();
    })
}

fn at_points<const D: usize>(recipe: &Recipe, points: &[[f32; D]]) -> Vec<Vec<u32>> {
    all_outputs(recipe, points.len(), |names, buffers| {
        recipe.sampler(names, D).unwrap().fill_points(points, buffers).unwrap();
    })
}

/// The first output at some points.
fn values<const D: usize>(source: &str, points: &[[f32; D]]) -> Vec<f32> {
    at_points(&parse(source), points)[0].iter().map(|&bits| f32::from_bits(bits)).collect()
}

fn points_of<const D: usize>(grid: &Grid) -> Vec<[f32; D]> {
    let point = |mut index: usize| {
        std::array::from_fn(|axis| {
            let side = grid.size().get(axis).copied().unwrap_or(1);
            let along = index % side;
            index /= side;
            grid.coordinate(axis, along) as f32
        })
    };
    (0..grid.len()).map(point).collect()
}
