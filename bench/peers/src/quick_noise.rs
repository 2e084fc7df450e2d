//! quick-noise, which has F1 and gradient noise. It has a grid interface, for F1 only in 2D, and a
//! batch one.

use std::array::from_fn;
use std::hint::black_box;

use harness::{Block, Shape, Variant, one_by_one, time_fill};
use quick_noise::simd::{SimdSliceIterExt, StaticSimd};
use quick_noise::{BatchGenerator, BatchNoise, Cellular, Fbm, Grid, GridGenerator, Perlin};

use crate::{Job, Value};

fn report(ns: f64) {
    crate::report("quick-noise", ns);
}

pub fn run(job: Job) {
    use Variant::{Octaves, Period, Plain, Warp};

    match (job.value, job.variant) {
        _ if job.shape.dimensions() == 4 => {}
        (Value::F(1), Plain | Octaves(..) | Period(_) | Warp(_)) => time::<Cellular>(job),
        (Value::Gradient, _) => {
            time::<Perlin>(job);
            if let Shape::Grid(block @ Block { dimensions: 3, .. }) = job.shape {
                let (grid, step) = (solid(block, 0), block.step[0] as f32);
                report(
                    block.time(|_, out| grid.builder::<Fbm, Perlin>().frequency(step).fill(out)),
                );
            }
        }
        _ => {}
    }
}

fn time<G: GridGenerator<2> + BatchGenerator<2> + BatchGenerator<3>>(job: Job) {
    match (job.shape, job.variant) {
        (Shape::Grid(block), Variant::Warp(amount)) => report(warped(block, amount)),
        (Shape::Grid(block), _) if block.dimensions == 2 => image::<G>(block, job),
        (_, Variant::Period(_)) => {}
        (Shape::Grid(block), variant) => {
            let ((count, lacunarity), step) = (octaves(variant), block.step[0] as f32);
            report(block.time(|start, out| {
                let grid = solid(block, start);
                BatchNoise::<3, Fbm, G>::builder(grid.x_iter(), grid.y_iter(), grid.z_iter())
                    .octaves(count)
                    .lacunarity(lacunarity)
                    .frequency(step)
                    .fill(out);
            }))
        }
        (Shape::Single(2), variant) => report(single::<2, G>(variant)),
        (Shape::Single(_), variant) => report(single::<3, G>(variant)),
        (shape, variant) => report(listed::<G>(shape, variant)),
    }
    // Its iterators over narrow grids are scalar, so a list of the samples can be quicker.
    if let (Shape::Grid(_), Variant::Plain) = (job.shape, job.variant)
        && !(job.headline || job.is_far())
    {
        report(listed::<G>(job.shape, job.variant));
    }
}

fn octaves(variant: Variant) -> (usize, f32) {
    match variant {
        Variant::Octaves(count, lacunarity) => (count as usize, lacunarity),
        _ => (1, 2.0),
    }
}

fn flat(block: Block, start: usize) -> Grid<2> {
    let [x, y, ..] = block.start();
    Grid::<2>::new(block.size[0], block.size[1]).sample_position(x + start as f64, y)
}

fn solid(block: Block, start: usize) -> Grid<3> {
    let ([width, height, depth, _], [x, y, z, _]) = (block.size, block.start());
    Grid::<3>::new(width, height, depth).sample_position(x + start as f64, y, z)
}

fn listed<G: BatchGenerator<2> + BatchGenerator<3>>(shape: Shape, variant: Variant) -> f64 {
    let columns: [Vec<f32>; 3] = from_fn(|axis| shape.column(axis));
    let lanes = |axis: usize| columns[axis].as_slice().simd_iter_static();
    macro_rules! fill {
        ($out:ident, $noise:ty, $lanes:expr $(, $setting:ident($value:expr))*) => {
            match shape.dimensions() {
                2 => BatchNoise::<2, Fbm, $noise>::builder($lanes(0), $lanes(1))
                    $(.$setting($value))*.frequency(1.0).fill($out),
                _ => BatchNoise::<3, Fbm, $noise>::builder($lanes(0), $lanes(1), $lanes(2))
                    $(.$setting($value))*.frequency(1.0).fill($out),
            }
        };
    }
    let (len, splat) = (columns[0].len(), StaticSimd::<f32>::splat);
    match (shape, variant) {
        (Shape::Grid(block), _) => block.time(|start, out| {
            let shift = [start as f32 * block.step[0] as f32, 0.0, 0.0].map(splat);
            fill!(out, G, |axis: usize| lanes(axis).map(move |x| x + shift[axis]));
        }),
        (_, Variant::Octaves(count, ratio)) => {
            time_fill(len, |out| fill!(out, G, lanes, octaves(count as usize), lacunarity(ratio)))
        }
        (_, Variant::Warp(amount)) => {
            let mut shifts = vec![vec![0.0; len]; shape.dimensions()];
            time_fill(len, |out| {
                for (shift, axis) in shifts.iter_mut().zip(1..) {
                    fill!(shift, Perlin, lanes, seed(axis), amplitude(amount));
                }
                let shift = |axis: usize| shifts[axis].as_slice().simd_iter_static();
                fill!(out, G, |axis| lanes(axis).zip(shift(axis)).map(|(x, by)| x + by));
            })
        }
        _ => time_fill(len, |out| fill!(out, G, lanes)),
    }
}

/// It has no call for one point, so the point fills a vector.
fn single<const D: usize, G: BatchGenerator<D>>(variant: Variant) -> f64
where
    Perlin: BatchGenerator<D>,
{
    let (splat, seed) = (StaticSimd::<f32>::splat, black_box(0x9E37_79B1));
    let unit = || [splat(1.0); D];
    match variant {
        Variant::Octaves(count, lacunarity) => one_by_one(|point: [f32; D]| {
            let (mut sum, mut frequency, mut weight) = (0.0, 1.0, 1.0);
            for octave in 0..count {
                let lanes = G::sample_batch(seed + octave, point.map(splat), [splat(frequency); D]);
                sum += weight * lanes.to_array()[0];
                (frequency, weight) = (frequency * lacunarity, weight * 0.5);
            }
            sum
        }),
        Variant::Warp(amount) => one_by_one(|point: [f32; D]| {
            let point = point.map(splat);
            let shift = |axis: usize| Perlin::sample_batch(seed + 1 + axis as u32, point, unit());
            let moved = from_fn(|axis| point[axis] + shift(axis) * splat(amount));
            G::sample_batch(seed, moved, unit()).to_array()[0]
        }),
        _ => one_by_one(|point: [f32; D]| {
            G::sample_batch(seed, point.map(splat), unit()).to_array()[0]
        }),
    }
}

fn warped(block: Block, amount: f32) -> f64 {
    let step = block.step[0] as f32;
    let mut shifts = vec![vec![0.0; block.samples()]; block.dimensions];
    macro_rules! time {
        ($grid:expr, $($axis:literal),*) => {{
            let grid = $grid;
            block.time(|_, out| {
                $(grid.builder::<Fbm, Perlin>().seed($axis + 1).frequency(step).fill(&mut shifts[$axis]);)*
                grid.warp_builder::<Fbm, Cellular>(amount / step, $(shifts[$axis].as_slice().simd_iter_static()),*)
                    .frequency(step)
                    .fill(out);
            })
        }};
    }
    if block.dimensions == 2 {
        time!(flat(block, 0), 0, 1)
    } else {
        time!(solid(block, 0), 0, 1, 2)
    }
}

fn image<G: GridGenerator<2> + BatchGenerator<2>>(block: Block, job: Job) {
    let (count, lacunarity) = octaves(job.variant);
    let (mut step, stretch) = (block.step[0] as f32, (block.step[1] / block.step[0]) as f32);
    let mut period = None;
    if let Variant::Period(cells) = job.variant {
        // Its period is a whole number of samples.
        let samples = (cells as f32 / step).round();
        (period, step) = (Some(samples as u32), cells as f32 / samples);
    }
    // The grid interface leaves out cells that are smaller than a sample.
    if step < 1.0 {
        report(block.time(|start, out| {
            let builder = flat(block, start).tiling(period, period).builder::<Fbm, G>();
            builder
                .octaves(count)
                .lacunarity(lacunarity)
                .frequency(step)
                .scaling(1.0, stretch)
                .fill(out);
        }));
    }
    if period.is_none() && !job.is_far() {
        report(block.time(|start, out| {
            let grid = flat(block, start);
            let builder = BatchNoise::<2, Fbm, G>::builder(grid.x_iter(), grid.y_iter());
            builder
                .octaves(count)
                .lacunarity(lacunarity)
                .frequency(step)
                .scaling(1.0, stretch)
                .fill(out);
        }));
    }
}
