//! FastNoise2 0.10. Its Euclidean mode takes the root twice, so the squared mode is timed, which
//! takes none.

use fastnoise2::SafeNode;
use fastnoise2::generator::DistanceFunction;
use fastnoise2::generator::cellular::CellularDistanceReturnType as Return;
use fastnoise2::generator::prelude::*;
use harness::{Block, Shape, Variant, one_by_one, time_fill};

use crate::{Job, Value, report};

const PEER: &str = "FastNoise2";

pub fn run(job: Job) {
    let Some(node) = &node(job).filter(|_| !job.is_far()) else { return };
    match (job.shape, job.variant) {
        // It tiles by sampling a torus in 4D, whose cost is the same for any period.
        (Shape::Grid(block @ Block { dimensions: 2, .. }), Variant::Period(_)) => {
            let ([x, y, ..], step) = (block.size.map(|side| side as i32), block.step[0] as f32);
            report(PEER, block.time(|_, out| _ = node.gen_tileable_2d(out, x, y, step, 1)));
        }
        (_, Variant::Period(_)) => {}
        (Shape::Single(2), _) => report(PEER, one_by_one(|[x, y]| node.gen_single_2d(x, y, 1))),
        (Shape::Single(_), _) => {
            report(PEER, one_by_one(|[x, y, z]| node.gen_single_3d(x, y, z, 1)))
        }
        (Shape::Grid(block), _) => {
            if !block.is_stretched() {
                report(PEER, grid(node, block));
            }
            if !job.headline {
                report(PEER, listed(node, job.shape));
            }
        }
        (shape, _) => report(PEER, listed(node, shape)),
    }
}

fn node(job: Job) -> Option<SafeNode> {
    let metric = match job.variant {
        Variant::Manhattan => DistanceFunction::Manhattan,
        Variant::Chebyshev => DistanceFunction::MaxAxis,
        Variant::Minkowski(_) => return None,
        _ => DistanceFunction::EuclideanSquared,
    };
    let jitter = if job.variant == Variant::HalfJitter { 0.5 } else { 1.0 };
    let cells = match job.value {
        Value::F(rank) => cellular_distance(jitter, metric, rank - 1, 1, Return::Index0).build(),
        Value::Difference => cellular_distance(jitter, metric, 1, 0, Return::Index0Sub1).build(),
        Value::Product => cellular_distance(jitter, metric, 0, 1, Return::Index0Mul1).build(),
        Value::Cell => cellular_value(jitter, metric, 0).build(),
        Value::Gradient => perlin().build(),
        Value::Edge | Value::Smooth => return None,
    };
    Some(match job.variant {
        Variant::Octaves(count, lacunarity) => {
            cells.fbm(0.5, 0.0, count as i32, lacunarity).build().0
        }
        Variant::Warp(amount) => cells.domain_warp_gradient(amount, 1.0).build().0,
        _ => cells.0,
    })
}

fn listed(node: &SafeNode, shape: Shape) -> f64 {
    let mut columns = std::array::from_fn(|axis| shape.column(axis));
    // It loads a whole vector at the end of a list.
    columns.iter_mut().for_each(|column| column.reserve_exact(column.len().wrapping_neg() % 16));
    let [x, y, z, w] = &columns;
    let fill = |shift: f32, out: &mut [f32]| match shape.dimensions() {
        2 => _ = node.gen_position_array_2d(out, x, y, shift, 0.0, 1),
        3 => _ = node.gen_position_array_3d(out, x, y, z, shift, 0.0, 0.0, 1),
        _ => _ = node.gen_position_array_4d(out, x, y, z, w, shift, 0.0, 0.0, 0.0, 1),
    };
    match shape {
        Shape::Grid(block) => {
            block.time(|start, out| fill(start as f32 * block.step[0] as f32, out))
        }
        _ => time_fill(x.len(), |out| fill(0.0, out)),
    }
}

fn grid(node: &SafeNode, block: Block) -> f64 {
    let ([nx, ny, nz, nw], step) = (block.size.map(|side| side as i32), block.step[0] as f32);
    let [left, y, z, w] = block.start().map(|samples| samples as i32);
    block.time(|x, out| match block.dimensions {
        2 => _ = node.gen_uniform_grid_2d(out, left + x as i32, y, nx, ny, step, 1),
        3 => _ = node.gen_uniform_grid_3d(out, left + x as i32, y, z, nx, ny, nz, step, 1),
        _ => _ = node.gen_uniform_grid_4d(out, left + x as i32, y, z, w, nx, ny, nz, nw, step, 1),
    })
}
