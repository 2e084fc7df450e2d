//! Whether a GPU's samples of a look are the CPU's.
//!
//! A recipe may magnify a rounding error, and at a hard edge without bound. So a sample may differ
//! from the CPU's, but only as far as the CPU's own does when the position moves by a hair.

use worley::Grid;
use worley_recipe::{Recipe, Sampler, tile};

use crate::{names, strays};

const TOLERANCE: f32 = 1e-3;
/// In tiles.
const HAIR: f64 = 2e-6;

fn sampler(recipe: &Recipe, grid: &Grid) -> Sampler {
    recipe.sampler(&names(recipe), grid.dimensions()).unwrap()
}

/// Every output, interleaved as the GPU gives them.
pub fn cpu_look(recipe: &Recipe, grid: &Grid) -> Vec<f32> {
    interleaved(recipe, &sampler(recipe, grid), grid)
}

fn interleaved(recipe: &Recipe, sampler: &Sampler, grid: &Grid) -> Vec<f32> {
    let mut buffers: Vec<_> =
        recipe.outputs().iter().map(|output| vec![0.0; grid.len() * output.channels()]).collect();
    sampler.fill(grid, &mut buffers.iter_mut().map(Vec::as_mut_slice).collect::<Vec<_>>()).unwrap();
    let sample = |index| {
        buffers
            .iter()
            .flat_map(move |buffer| buffer.chunks(buffer.len() / grid.len()).nth(index).unwrap())
    };
    (0..grid.len()).flat_map(sample).copied().collect()
}

/// Three samples along each axis, a hair apart, around one of a grid's.
fn around(grid: &Grid, mut sample: usize) -> Grid {
    let corner = grid.size().iter().enumerate().map(|(axis, side)| {
        let index = sample % side;
        sample /= side;
        grid.coordinate(axis, index) - 1.5 * HAIR
    });
    Grid::new(vec![3; grid.dimensions()], HAIR).with_origin(corner.collect::<Vec<_>>())
}

/// The differences that no rounding explains: each one's index, what was found, and the CPU's.
fn faults(found: &[f32], recipe: &Recipe, grid: &Grid) -> Vec<(usize, f32, f32)> {
    let (sampler, channels) = (sampler(recipe, grid), found.len() / grid.len());
    let mut strays = strays(found, &interleaved(recipe, &sampler, grid), TOLERANCE);
    strays.retain(|&(index, value, _)| {
        let nearby = interleaved(recipe, &sampler, &around(grid, index / channels));
        let nearby = || nearby.iter().skip(index % channels).step_by(channels);
        let is_between = nearby().any(|low| low - TOLERANCE <= value)
            && nearby().any(|high| value <= high + TOLERANCE);
        !is_between
    });
    strays
}

#[track_caller]
pub fn assert_same_look(found: &[f32], recipe: &Recipe, grid: &Grid, what: &str) {
    let (faults, channels) = (faults(found, recipe, grid), found.len() / grid.len());
    if let [(index, found, wanted), ..] = faults[..] {
        let (count, sample, channel) = (faults.len(), index / channels, index % channels);
        panic!(
            "{what}: {count} differ, such as channel {channel} of sample {sample}: {found}, not {wanted}"
        );
    }
}

#[test]
fn one_wrong_sample_fails_the_comparison() {
    let (recipe, grid) = (Recipe::look("mud").unwrap(), tile(&[47, 31]));
    let right = cpu_look(&recipe, &grid);
    assert_eq!(faults(&right, &recipe, &grid), []);
    for error in [f32::NAN, f32::INFINITY, 0.01, -0.01] {
        let mut found = right.clone();
        found[1234] += error;
        assert_eq!(faults(&found, &recipe, &grid).len(), 1, "{error}");
    }
}

#[test]
fn only_a_sample_on_a_hard_edge_may_take_its_other_side() {
    let (recipe, grid) = (Recipe::parse("out side = step(0.5, p.x)").unwrap(), tile(&[3, 1]));
    let count = |found: [f32; 3]| faults(&found, &recipe, &grid).len();
    assert_eq!([[0.0, 1.0, 1.0], [0.0, 0.0, 1.0]].map(count), [0, 0]);
    assert_eq!([[1.0, 1.0, 1.0], [0.0, 2.0, 1.0], [0.0, f32::NAN, 1.0]].map(count), [1, 1, 1]);
}
