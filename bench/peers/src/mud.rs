//! The FastNoise2 node trees nearest to the mud recipe.
//!
//! They do less: they don't tile, F2 − F1 of squared distances stands in for both `edge` and `round`,
//! the small cells ignore the large ones, steps are linear, a power stands in for `exp`,
//! and the colour has one channel.

use fastnoise2::SafeNode;
use fastnoise2::generator::DistanceFunction::EuclideanSquared;
use fastnoise2::generator::cellular::CellularDistanceReturnType as Return;
use fastnoise2::generator::prelude::*;
use harness::time_fill;

use crate::report;

const PLATES: f32 = 5.0;

/// Three octaves of warp, then a node's samples.
macro_rules! warped {
    ($node:expr) => {
        $node.domain_warp_gradient(0.075, 1.2).domain_warp_independant(0.5, 0.0, 3, 2.0).build().0
    };
}

pub fn run(workload: &str, value: &str) {
    let border = || cellular_distance(1.0, EuclideanSquared, 1, 0, Return::Index0Sub1);
    // A tree that is built once and cached is searched once for both of its uses.
    let big = border().cache().build().0;
    let big = || GeneratorWrapper(big.clone());
    let plate = || (big() * 25.0).min(1.0);
    let uncracked = (border().domain_scale(2.0) * 50.0).min(1.0);
    let rim = (big() * -1.0 + 1.0).powi(9) * 0.3;
    let mut trees = vec![warped!(plate() * (rim + uncracked * 0.1 + 0.5))];
    if value == "all" {
        let tint = cellular_value(1.0, EuclideanSquared, 0) * 0.1 + 0.3;
        trees.push(warped!(plate() * tint + 0.02));
    }
    report("FastNoise2", trees.iter().map(|tree| time(tree, workload)).sum());
}

fn time(tree: &SafeNode, workload: &str) -> f64 {
    match workload {
        "mud2d" => time_fill(1 << 20, |out| {
            _ = tree.gen_uniform_grid_2d(out, 0, 0, 1024, 1024, PLATES / 1024.0, 1)
        }),
        _ => time_fill(1 << 21, |out| {
            _ = tree.gen_uniform_grid_3d(out, 0, 0, 0, 128, 128, 128, PLATES / 128.0, 1)
        }),
    }
}
