//! simdnoise, in 2D: its 3D values are wrong. It gives squared distances, so takes no root.

use std::hint::black_box;

use harness::{Workload, nanoseconds};
use simdnoise::{Cell2ReturnType, CellReturnType, NoiseBuilder};

use crate::{Value, report};

pub fn run(workload: Workload, value: Value) {
    let Workload::Grid(field) = workload else { return };
    if field.dimensions != 2 || field.octaves > 1 || field.warped || field.tiled {
        return;
    }
    let (side, step) = (field.side(), field.step());
    let generate = || match value {
        Value::F1 => NoiseBuilder::cellular_2d(side, side)
            .with_freq(step)
            .with_return_type(CellReturnType::Distance)
            .generate(),
        Value::Difference => NoiseBuilder::cellular2_2d(side, side)
            .with_freq(step)
            .with_return_type(Cell2ReturnType::Distance2Sub)
            .generate(),
    };
    report("simdnoise", nanoseconds(field.samples(), || drop(black_box(generate()))));
}
