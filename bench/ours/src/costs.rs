//! What everything else costs: each value, metric, layout and shape of request, on inputs that the
//! engine was not tuned to.

use std::hint::black_box;

use harness::{fastest_peer, nanoseconds, one_by_one, print_row, time_fill, wanted};
use worley::{Gradient, Grid, Layout, Metric, Output, Samples, Value, Worley};

use crate::engine::points;

/// A pattern and a value, by name. `None` asks for ids.
fn features() -> Vec<(String, Worley, Option<Value>)> {
    let cells = black_box(Worley::new(9));
    let values = Value::NAMES.iter().map(|name| (name.to_string(), cells, name.parse().ok()));
    let patterns = [
        ("manhattan", cells.with_metric(Metric::Manhattan)),
        ("chebyshev", cells.with_metric(Metric::Chebyshev)),
        ("minkowski", cells.with_metric(Metric::Minkowski(3.0))),
        ("jitter-0.5", cells.with_jitter(0.5)),
        ("hex", cells.with_layout(Layout::Hex)),
        ("poisson", cells.with_layout(Layout::Poisson)),
        ("points-4", cells.with_points(4)),
        ("animated", cells.with_phase(0.3)),
        ("period-7", cells.with_period([7; 4])),
        ("octaves-3", cells.with_octaves(3, 1.9, 0.5)),
        ("warped", cells.with_warp(0.3, 1.0, 1)),
    ];
    let patterns = patterns.map(|(name, cells)| (name.to_string(), cells, Some(Value::F1)));
    values.chain([("id".into(), cells, None)]).chain(patterns).collect()
}

fn row(workload: &str, feature: &str, time: impl FnOnce() -> f64) {
    if wanted(workload, feature) {
        print_row("costs", workload, feature, time(), fastest_peer(workload, feature));
    }
}

fn time(cells: Worley, value: Option<Value>, samples: Samples, len: usize) -> f64 {
    let mut ids = vec![0; len];
    match value {
        Some(value) => time_fill(len, |out| cells.fill(samples, value, out).unwrap()),
        None => nanoseconds(len, || cells.fill_many(samples, &mut [Output::Id(&mut ids)]).unwrap()),
    }
}

fn single<const D: usize>(cells: Worley, value: Option<Value>) -> f64 {
    match value {
        Some(value) => one_by_one::<D>(|point| cells.value(value, point)),
        None => one_by_one::<D>(|point| cells.id(point) as f32),
    }
}

pub fn run() {
    const LISTED: usize = 1 << 16;
    let grids = [
        ("image", Grid::new([1000, 300], 1.0 / 83.3)),
        ("coarse", Grid::new([1000, 100], 1.0 / 5.7)),
        ("volume", Grid::new([100, 70, 30], 1.0 / 21.4)),
    ];
    let (flat, solid, hyper) = (points::<2>(), points::<3>(), points::<4>());
    for (feature, cells, value) in features() {
        for (name, grid) in &grids {
            row(name, &feature, || time(cells, value, grid.into(), grid.len()));
        }
        row("points2d", &feature, || time(cells, value, flat[..LISTED].into(), LISTED));
        row("points3d", &feature, || time(cells, value, solid[..LISTED].into(), LISTED));
        row("points4d", &feature, || time(cells, value, hyper[..LISTED / 8].into(), LISTED / 8));
        row("one2d", &feature, || single::<2>(cells, value));
        row("one3d", &feature, || single::<3>(cells, value));
    }
    shapes();
}

/// Requests of awkward shapes, for the values that are asked for most.
fn shapes() {
    let cells = black_box(Worley::new(9));
    let image = Grid::new([1000, 300], 1.0 / 83.3);
    let grids = [
        ("chunk-16x16", Grid::new([16, 16], 1.0 / 48.0)),
        ("chunk-16x16x384", Grid::new([16, 16, 384], 1.0 / 24.0)),
        ("chunk-17x17", Grid::new([17, 17], 1.0 / 48.0)),
        ("chunk-5x33x5", Grid::new([5, 33, 5], 1.0 / 6.0)),
        ("column-1x4096", Grid::new([1, 4096], 1.0 / 48.0)),
        ("row-4096x1", Grid::new([4096, 1], 1.0 / 48.0)),
        ("stretched", image.with_step([1.0 / 3.3, 1.0 / 190.0])),
        ("11.3-a-cell", image.with_step([1.0 / 11.3; 2])),
        ("0.6-a-cell", image.with_step([1.0 / 0.6; 2])),
        ("volume-0.6-a-cell", Grid::new([50, 40, 30], 1.0 / 0.6)),
        ("volume-3.7-a-cell", Grid::new([100, 70, 30], 1.0 / 3.7)),
        ("far", image.with_origin([1.0e9, -1.3e9])),
        ("slice-of-3d", image.with_origin([0.0, 0.0, 0.4])),
        ("slice-of-4d", image.with_origin([0.0, 0.0, 0.4, 7.7])),
        ("grid4d", Grid::new([32, 20, 12, 10], 1.0 / 9.0)),
    ];
    let sphere: Vec<[f32; 3]> = (0..100_000)
        .map(|index| {
            let (around, down) = ((index % 400) as f32 * 0.0157, (index / 400) as f32 * 0.01257);
            [around.cos() * down.sin(), around.sin() * down.sin(), down.cos()].map(|x| x * 4.0)
        })
        .collect();
    for value in [Value::F1, Value::F2MinusF1, Value::Edge] {
        for (name, grid) in grids {
            // Small grids move from call to call, as a world's chunks do.
            let (calls, size) = ((100_000 / grid.len()).max(1), grid.size());
            let chunk =
                |call: usize| grid.chunk(&[(call * size[0]) as i64, 0, 0, 0][..size.len()], size);
            row(name, &value.to_string(), || {
                let fill = |out: &mut [f32]| {
                    (0..calls).for_each(|call| cells.fill(&chunk(call), value, out).unwrap())
                };
                time_fill(grid.len(), fill) / calls as f64
            });
        }
        row("mesh-vertices", &value.to_string(), || {
            time(cells, Some(value), (&sphere).into(), sphere.len())
        });
    }

    let (noise, flat) = (black_box(Gradient::new(9)), points::<2>());
    row("image", "gradient", || time_fill(image.len(), |out| noise.fill(&image, out).unwrap()));
    row("points2d", "gradient", || {
        time_fill(1 << 16, |out| noise.fill(&flat[..1 << 16], out).unwrap())
    });
    row("one2d", "gradient", || one_by_one::<2>(|point| noise.value(point)));

    for (name, side) in [("4096x4096", 4096), ("13000x13000", 13_000)] {
        let grid = Grid::new([side, side], 1.0 / 83.3);
        row(name, "f1", || time_fill(grid.len(), |out| cells.fill(&grid, Value::F1, out).unwrap()));
        row(name, "only-writing", || time_fill(grid.len(), |out| out.fill(black_box(0.5))));
row(&format!("{name}-threads"), "only-writing", || time_fill(grid.len(), |out| {
let (first, second) = out.split_at_mut(grid.len() / 2);
std::thread::scope(|scope| { scope.spawn(|| first.fill(black_box(0.5))); second.fill(black_box(0.5)); });
}));
row(&format!("{name}-threads"), "f1", || {
            time_fill(grid.len(), |out| cells.par_fill(&grid, Value::F1, out).unwrap())
        });
    }
}
