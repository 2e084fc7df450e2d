//! The kernels for raw noise: tiles where samples are close, and a thread for each elsewhere.

use worley::{Grid, Value};
use worley_gpu::{Field, Filler};

use crate::{GPU, assert_close, cpu_ids, cpu_values, download, gpu_values, pattern};

/// Grids around the origin and near both ends of the range, with sides that no tile divides.
pub fn grids(dimensions: usize, step: f64) -> [Grid; 3] {
    let size: &[usize] = [&[101, 70][..], &[37, 22, 7], &[18, 13, 3, 3]][dimensions - 2];
    let origins = [
        [-3.3, -2.1, -0.7, -0.4],
        [1.9e9 + 0.3, -1.9e9, 7e8, -5.5],
        [-1e6, 123_456.789, -1.99e9, 1e9],
    ];
    let mut grids = origins.map(|origin| Grid::new(size, step).with_origin(&origin[..dimensions]));
    grids[2] = grids[2].with_step(&[-step, 0.6 * step, 3.1, -step][..dimensions]);
    grids
}

fn check(options: &str, value: &str, dimensions: usize, steps: &[f64]) {
    let pattern = pattern(options);
    for grid in steps.iter().flat_map(|&step| grids(dimensions, step)) {
        let what = format!("{value} of {options:?} on {grid:?}");
        if value == "id" {
            let mut ids = vec![0u32; grid.len()];
            GPU.read(&Field::ids(&pattern), &grid, &mut ids).unwrap();
            assert!(ids == cpu_ids(&pattern, &grid), "{what}");
        } else {
            let value = value.parse().unwrap();
            let found = gpu_values(&GPU, &Field::noise(&pattern, value), &grid);
            assert_close(&found, &cpu_values(&pattern, value, &grid), &what);
        }
    }
}

#[test]
fn tiles_match_the_cpu_in_2d() {
    for (options, value) in [
        ("", "f1"),
        ("jitter=0.6", "f2-f1"),
        ("layout=hex period=5,3", "id"),
        ("metric=manhattan", "f4"),
        ("layout=poisson points=2 phase=0.3", "smooth"),
        ("points=3 jitter=0.8", "round"),
        ("points=8 jitter=0.01", "edge"),
        ("octaves=3 lacunarity=2.1 period=5,0", "edge"),
    ] {
        check(options, value, 2, &[0.0137, 0.11]);
    }
    check("", "f1", 2, &[0.76]);
    check("period=1,2", "f2", 2, &[0.06]);
    check("metric=manhattan", "f4", 2, &[0.49]);
}

#[test]
fn tiles_find_the_rare_points_beyond_their_window() {
    // Each grid has samples whose answer lies outside the cells that its tiles begin with.
    for (options, value, step) in [
        ("", Value::F2MinusF1, 0.23),
        ("metric=manhattan", Value::F2, 0.11),
        ("layout=poisson", Value::F1, 0.11),
        ("layout=poisson", Value::F3, 0.3),
        ("layout=poisson", Value::F3, 0.09),
    ] {
        let (pattern, grid) = (pattern(options), Grid::new([600, 500], step));
        let found = gpu_values(&GPU, &Field::noise(&pattern, value), &grid);
        assert_close(&found, &cpu_values(&pattern, value, &grid), &format!("{value} at {step}"));
    }
}

#[test]
fn tiles_match_the_cpu_in_3d_and_4d() {
    check("", "f2-f1", 3, &[0.0137, 0.06, 0.31]);
    check("layout=hex metric=chebyshev", "random:3", 3, &[0.06]);
    check("period=2,1,3,4", "f1", 4, &[0.07, 0.21]);
}

#[test]
fn single_samples_match_the_cpu() {
    for (options, value, dimensions) in [
        ("layout=poisson period=1,2", "f3", 2),
        ("metric=minkowski:3.5 octaves=6 lacunarity=3.3 gain=0.9", "f1*f2", 2),
        ("warp=0.7 warp-frequency=0.3 warp-octaves=2 period=1000003,7,5", "f1", 3),
        ("layout=hex jitter=0.5 phase=-2.4", "offset:3", 4),
    ] {
        check(options, value, dimensions, &[0.83]);
    }
}

#[test]
fn ties_go_to_the_same_point() {
    // Many of these samples lie on a border. Poisson's empty cells make the search widen, which
    // meets points out of lattice order.
    for (options, size) in [
        ("layout=hex period=5,3", &[64, 64][..]),
        ("layout=poisson", &[256, 256]),
        ("layout=poisson metric=manhattan", &[256, 256]),
        ("layout=poisson metric=chebyshev period=40,9", &[256, 256]),
        ("layout=poisson metric=manhattan", &[64, 64, 8]),
    ] {
        let pattern = pattern(&format!("jitter=0 {options}"));
        for grid in [2.0, 0.4, 0.08].map(|step| Grid::new(size, step)) {
            let mut ids = vec![0u32; grid.len()];
            GPU.read(&Field::ids(&pattern), &grid, &mut ids).unwrap();
            assert!(ids == cpu_ids(&pattern, &grid), "{options} on {grid:?}");
        }
    }
}

#[test]
fn a_slice_and_a_far_chunk_match_the_cpu() {
    let pattern = pattern("");
    let slice = Grid::new([40, 24], 1.0 / 250.5).with_origin([0.0, 0.0, -2.5]);
    let grid = slice.chunk([-400_000_000_000, 77], [9000, 5]);
    let found = gpu_values(&GPU, &Field::noise(&pattern, Value::F2MinusF1), &grid);
    assert_close(&found, &cpu_values(&pattern, Value::F2MinusF1, &grid), "the chunk");
}

#[test]
fn numbers_change_without_compiling_and_each_fill_keeps_its_own() {
    let patterns = [
        "seed=1 phase=0 period=4,4 octaves=2 warp=0.1",
        "seed=2 phase=0.7 period=9,0 octaves=3 warp=0.4 jitter=0.3 gain=0.8 lacunarity=1.7 warp-octaves=2 warp-frequency=0.5",
    ];
    let (filler, grid) = (Filler::new(GPU.device()), Grid::new([15, 15], 0.3));
    let found: Vec<f32> = download(&GPU, 2 * grid.len(), |encoder, buffer| {
        for (options, offset) in patterns.into_iter().zip([0, 4 * grid.len() as u64]) {
            filler
                .fill(
                    encoder,
                    &Field::noise(&pattern(options), Value::F1),
                    &grid,
                    buffer.slice(offset..),
                )
                .unwrap();
        }
    });
    assert_eq!(filler.compilations(), 1);
    assert_close(
        &found,
        &patterns.map(|options| cpu_values(&pattern(options), Value::F1, &grid)).concat(),
        "both",
    );
}
