//! FastNoise2 0.10. Its Euclidean mode takes the root twice, so the squared mode is timed, which
//! takes none.

use fastnoise2::SafeNode;
use fastnoise2::generator::DistanceFunction;
use fastnoise2::generator::cellular::CellularDistanceReturnType as Return;
use fastnoise2::generator::prelude::*;
use harness::{Field, SCATTERED, Workload, one_by_one, scattered, time_fill};

use crate::{Value, report};

pub fn run(workload: Workload, value: Value) {
    let cells = || match value {
        Value::F1 => {
            cellular_distance(1.0, DistanceFunction::EuclideanSquared, 0, 1, Return::Index0)
        }
        Value::Difference => {
            cellular_distance(1.0, DistanceFunction::EuclideanSquared, 1, 0, Return::Index0Sub1)
        }
    };
    let node = match workload {
        Workload::Grid(field) if field.octaves > 1 => {
            cells().fbm(0.5, 0.0, field.octaves as i32, 2.0).build().0
        }
        Workload::Grid(field) if field.warped => cells().domain_warp_gradient(0.5, 1.0).build().0,
        _ => cells().build().0,
    };
    report("FastNoise2", time(&node, workload));
}

pub fn time(node: &SafeNode, workload: Workload) -> f64 {
    match workload {
        Workload::Grid(field) => grid(node, field),
        Workload::Scattered(dimensions) => {
            let [x, y, z, w] = &std::array::from_fn(scattered);
            time_fill(SCATTERED, |out| match dimensions {
                2 => _ = node.gen_position_array_2d(out, x, y, 0.0, 0.0, 1),
                3 => _ = node.gen_position_array_3d(out, x, y, z, 0.0, 0.0, 0.0, 1),
                _ => _ = node.gen_position_array_4d(out, x, y, z, w, 0.0, 0.0, 0.0, 0.0, 1),
            })
        }
        Workload::Single(2) => one_by_one(|[x, y]| node.gen_single_2d(x, y, 1)),
        Workload::Single(_) => one_by_one(|[x, y, z]| node.gen_single_3d(x, y, z, 1)),
    }
}

fn grid(node: &SafeNode, field: Field) -> f64 {
    let (side, step) = (field.side() as i32, field.step());
    time_fill(field.samples(), |out| match (field.dimensions, field.tiled) {
        // It tiles by sampling a torus in 4D.
        (2, true) => _ = node.gen_tileable_2d(out, side, side, step, 1),
        (2, false) => _ = node.gen_uniform_grid_2d(out, 0, 0, side, side, step, 1),
        _ => _ = node.gen_uniform_grid_3d(out, 0, 0, 0, side, side, side, step, 1),
    })
}
