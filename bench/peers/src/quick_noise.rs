//! quick-noise, which has F1 only. It has a grid interface in 2D, and a batch one.

use std::hint::black_box;

use harness::{Field, SCATTERED, Workload, one_by_one, scattered, time_fill};
use quick_noise::simd::{SimdSliceIterExt, StaticSimd};
use quick_noise::{BatchGenerator, BatchNoise, Cellular, Fbm, Grid, Perlin};

use crate::{Value, report};

type Batch<const D: usize> = BatchNoise<D, Fbm, Cellular>;

pub fn run(workload: Workload, value: Value) {
    if value != Value::F1 {
        return;
    }
    let ns = match workload {
        Workload::Grid(field) if field.dimensions == 2 => image(field),
        Workload::Grid(field) => {
            let (side, octaves) = (field.side(), field.octaves as usize);
            let grid = Grid::<3>::new(side, side, side);
            time_fill(field.samples(), |out| {
                let batch = Batch::<3>::builder(grid.x_iter(), grid.y_iter(), grid.z_iter());
                batch.octaves(octaves).frequency(field.step()).fill(out);
            })
        }
        Workload::Scattered(dimensions @ (2 | 3)) => {
            let columns: [Vec<f32>; 3] = std::array::from_fn(scattered);
            let lanes = |axis: usize| columns[axis].as_slice().simd_iter_static();
            time_fill(SCATTERED, |out| match dimensions {
                2 => Batch::<2>::builder(lanes(0), lanes(1)).frequency(1.0).fill(out),
                _ => Batch::<3>::builder(lanes(0), lanes(1), lanes(2)).frequency(1.0).fill(out),
            })
        }
        Workload::Scattered(_) => return,
        Workload::Single(2) => single::<2>(),
        Workload::Single(_) => single::<3>(),
    };
    report("quick-noise", ns);
}

/// It has no call for one point, so the point fills a vector.
fn single<const D: usize>() -> f64
where
    Cellular: BatchGenerator<D>,
{
    let (splat, seed) = (StaticSimd::<f32>::splat, black_box(0x9E37_79B1));
    one_by_one(|point: [f32; D]| {
        Cellular::sample_batch(seed, point.map(splat), [splat(1.0); D]).to_array()[0]
    })
}

fn image(field: Field) -> f64 {
    let (side, step, octaves) = (field.side(), field.step(), field.octaves as usize);
    let period = field.tiled.then_some(side as u32);
    let grid = Grid::<2>::new(side, side).tiling(period, period);
    if field.warped {
        let (mut dx, mut dy) = (vec![0.0; field.samples()], vec![0.0; field.samples()]);
        return time_fill(field.samples(), |out| {
            grid.builder::<Fbm, Perlin>().seed(1).frequency(step).fill(&mut dx);
            grid.builder::<Fbm, Perlin>().seed(2).frequency(step).fill(&mut dy);
            let (dx, dy) = (dx.as_slice().simd_iter_static(), dy.as_slice().simd_iter_static());
            grid.warp_builder::<Fbm, Cellular>(0.5 / step, dx, dy).frequency(step).fill(out);
        });
    }
    let by_grid = time_fill(field.samples(), |out| {
        grid.builder::<Fbm, Cellular>().octaves(octaves).frequency(step).fill(out);
    });
    if field.tiled {
        return by_grid;
    }
    by_grid.min(time_fill(field.samples(), |out| {
        Batch::<2>::builder(grid.x_iter(), grid.y_iter())
            .octaves(octaves)
            .frequency(step)
            .fill(out);
    }))
}
