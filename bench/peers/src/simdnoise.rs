//! simdnoise, in 2D: its 3D values are wrong, and so are its F3 and F4. It gives squared distances,
//! so takes no root.

use std::hint::black_box;

use harness::{Shape, Variant};
use simdnoise::{Cell2ReturnType, CellDistanceFunction, CellReturnType, NoiseBuilder};

use crate::{Job, Value, report};

pub fn run(job: Job) {
    let Shape::Grid(block) = job.shape else { return };
    if block.dimensions != 2 || block.is_stretched() || job.is_far() {
        return;
    }
    let ([width, height, ..], step) = (block.size, block.step[0] as f32);
    let [left, top, ..] = block.start().map(|samples| samples as f32);
    let nearest = |value| {
        block.time(|x, _| {
            let mut cells = NoiseBuilder::cellular_2d_offset(left + x as f32, width, top, height);
            match job.variant {
                Variant::Manhattan => cells.with_distance_function(CellDistanceFunction::Manhattan),
                // Its default is 0.25.
                Variant::HalfJitter => cells.with_jitter(0.125),
                _ => &mut cells,
            };
            black_box(cells.with_freq(step).with_return_type(value).generate());
        })
    };
    let two_nearest = |value| {
        block.time(|x, _| {
            let mut cells = NoiseBuilder::cellular2_2d_offset(left + x as f32, width, top, height);
            black_box(cells.with_freq(step).with_return_type(value).generate());
        })
    };
    let ns = match (job.value, job.variant) {
        (Value::F(1), Variant::Plain | Variant::Manhattan | Variant::HalfJitter) => {
            nearest(CellReturnType::Distance)
        }
        (Value::Cell, Variant::Plain) => nearest(CellReturnType::CellValue),
        (Value::F(2), Variant::Plain) => two_nearest(Cell2ReturnType::Distance2),
        (Value::Difference, Variant::Plain) => two_nearest(Cell2ReturnType::Distance2Sub),
        (Value::Product, Variant::Plain) => two_nearest(Cell2ReturnType::Distance2Mul),
        _ => return,
    };
    report("simdnoise", ns);
}
