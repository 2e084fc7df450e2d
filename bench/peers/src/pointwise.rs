//! Libraries that take one point at a time. Loops over them are inlined, so the compiler may
//! vectorise across points. They are slow enough that a part of each workload is timed.

use std::array::from_fn;
use std::hint::black_box;

use harness::{Block, Shape, Variant, one_by_one, time_points};

use crate::{Job, Value, report};

const SAMPLES: usize = 1 << 17;

pub fn run(job: Job) {
    if !job.is_far() {
        crate::noiz::run(job);
        fastnoise_lite(job);
        noise_functions(job);
    }
    // The headline has these two on its plain rows.
    if !job.headline || job.variant == Variant::Plain {
        noise(job);
        libnoise(job);
    }
}

/// Times a `D`-dimensional function, if the shape has that many dimensions.
fn time<const D: usize>(peer: &str, shape: Shape, noise: impl Fn([f32; D]) -> f32 + Copy) {
    time_apart(peer, shape, noise, noise);
}

/// The same, with one function for single calls and another for loops.
pub fn time_apart<const D: usize>(
    peer: &str,
    shape: Shape,
    single: impl Fn([f32; D]) -> f32,
    noise: impl Fn([f32; D]) -> f32,
) {
    let ns = match shape {
        _ if shape.dimensions() != D => return,
        Shape::Single(_) => one_by_one(single),
        Shape::Grid(block) => {
            let (part, rows) = first_rows(block);
            part.time(|start, out| {
                let step = black_box(block.step[0] as f32);
                for (out, &[_, y, z, w]) in out.chunks_exact_mut(block.size[0]).zip(&rows) {
                    for (out, x) in out.iter_mut().zip(start as i32..) {
                        *out = noise(from_fn(|axis| [x as f32 * step, y, z, w][axis]));
                    }
                }
            })
        }
        _ => time_points(from_fn(|axis| shape.column(axis)), noise),
    };
    report(peer, ns);
}

/// The part of a grid that is timed, and where each of its rows begins.
fn first_rows(block: Block) -> (Block, Vec<[f32; 4]>) {
    let width = block.size[0];
    let rows = block.samples().min(SAMPLES) / width;
    let starts = (0..rows).map(|row| block.position(row * width)).collect();
    (Block { size: [width, rows, 1, 1], ..block }, starts)
}

fn fastnoise_lite(job: Job) {
    use fastnoise_lite::{
        CellularDistanceFunction, CellularReturnType, DomainWarpType, FastNoiseLite, FractalType,
        NoiseType,
    };

    let (peer, mut noise) = ("fastnoise-lite", FastNoiseLite::with_seed(1));
    noise.set_noise_type(Some(NoiseType::Cellular));
    noise.set_frequency(Some(1.0));
    noise.set_cellular_distance_function(Some(CellularDistanceFunction::Euclidean));
    match job.value {
        Value::F(1) => noise.set_cellular_return_type(Some(CellularReturnType::Distance)),
        Value::F(2) => noise.set_cellular_return_type(Some(CellularReturnType::Distance2)),
        Value::Difference => noise.set_cellular_return_type(Some(CellularReturnType::Distance2Sub)),
        Value::Product => noise.set_cellular_return_type(Some(CellularReturnType::Distance2Mul)),
        Value::Cell => noise.set_cellular_return_type(Some(CellularReturnType::CellValue)),
        Value::Gradient => noise.set_noise_type(Some(NoiseType::Perlin)),
        Value::F(_) | Value::Edge | Value::Smooth => return,
    }
    match job.variant {
        Variant::Plain => {}
        Variant::Manhattan => {
            noise.set_cellular_distance_function(Some(CellularDistanceFunction::Manhattan))
        }
        Variant::HalfJitter => noise.set_cellular_jitter(Some(0.5)),
        Variant::Octaves(count, lacunarity) => {
            noise.set_fractal_type(Some(FractalType::FBm));
            noise.set_fractal_octaves(Some(count as i32));
            noise.set_fractal_lacunarity(Some(lacunarity));
        }
        Variant::Warp(amount) => {
            noise.set_domain_warp_type(Some(DomainWarpType::BasicGrid));
            noise.set_domain_warp_amp(Some(amount));
            time(peer, job.shape, |[x, y]| {
                let (x, y) = noise.domain_warp_2d(x, y);
                noise.get_noise_2d(x, y)
            });
            return time(peer, job.shape, |[x, y, z]| {
                let (x, y, z) = noise.domain_warp_3d(x, y, z);
                noise.get_noise_3d(x, y, z)
            });
        }
        Variant::Chebyshev | Variant::Minkowski(_) | Variant::Period(_) => return,
    }
    time(peer, job.shape, |[x, y]| noise.get_noise_2d(x, y));
    time(peer, job.shape, |[x, y, z]| noise.get_noise_3d(x, y, z));
}

/// The types that give F2 and other metrics are not exported.
fn noise_functions(Job { shape, value, variant, .. }: Job) {
    use noise_functions::{CellDistance, CellValue, Noise, Perlin, Sample};

    const PEER: &str = "noise-functions";
    fn all(shape: Shape, noise: impl Sample<2> + Sample<3> + Sample<4>) {
        time(PEER, shape, |p: [f32; 2]| noise.sample2(p));
        time(PEER, shape, |p: [f32; 3]| noise.sample3(p));
        time(PEER, shape, |p: [f32; 4]| noise.sample4(p));
    }

    let cells = CellDistance::default();
    match (value, variant) {
        (Value::F(1), Variant::Plain) => all(shape, cells),
        (Value::F(1), Variant::HalfJitter) => all(shape, cells.jitter(0.5)),
        (Value::F(1), Variant::Octaves(count, ratio)) => all(shape, cells.fbm(count, 0.5, ratio)),
        (Value::F(1), Variant::Warp(amount)) => {
            let [x, y, z, w] = [1, 2, 3, 4].map(|seed| Perlin.seed(seed).mul(amount));
            all(shape, cells.translate_xyzw(x, y, z, w));
        }
        (Value::F(1), Variant::Period(period)) => {
            let noise = cells.tileable(period as f32, period as f32);
            time(PEER, shape, |p: [f32; 2]| noise.sample2(p));
        }
        (Value::Cell, _) => all(shape, CellValue::default()),
        (Value::Gradient, _) => all(shape, Perlin),
        _ => {}
    }
}

/// Times a function of `f64`s, which unlike the others can reach a far origin.
fn time_wide<const D: usize>(peer: &str, job: Job, noise: impl Fn([f64; D]) -> f64) {
    match job.shape {
        Shape::Grid(block) if D == 2 && job.is_far() => {
            let near = Shape::Grid(Block { origin: [0.0; 4], ..block });
            time(peer, near, |p: [f32; D]| {
                noise(from_fn(|axis| block.origin[axis] + f64::from(p[axis]))) as f32
            })
        }
        shape => time(peer, shape, |p: [f32; D]| noise(p.map(f64::from)) as f32),
    }
}

fn noise(job: Job) {
    use noise::core::worley::ReturnType;
    use noise::core::worley::distance_functions::{chebyshev, manhattan};
    use noise::{Fbm, MultiFractal, NoiseFn, Perlin, Turbulence, Worley};

    fn all(job: Job, noise: impl NoiseFn<f64, 2> + NoiseFn<f64, 3> + NoiseFn<f64, 4>) {
        time_wide::<2>("noise", job, |p| noise.get(p));
        time_wide::<3>("noise", job, |p| noise.get(p));
        time_wide::<4>("noise", job, |p| noise.get(p));
    }

    let cells = Worley::new(1).set_return_type(ReturnType::Distance);
    match (job.value, job.variant) {
        (Value::F(1), Variant::Plain) => all(job, cells),
        (Value::F(1), Variant::Manhattan) => all(job, cells.set_distance_function(manhattan)),
        (Value::F(1), Variant::Chebyshev) => all(job, cells.set_distance_function(chebyshev)),
        (Value::F(1), Variant::Octaves(count, lacunarity)) => {
            let fbm = Fbm::new(1).set_octaves(count as usize).set_lacunarity(lacunarity.into());
            all(job, fbm.set_sources(vec![cells; count as usize]));
        }
        (Value::F(1), Variant::Warp(amount)) => {
            all(job, Turbulence::<_, Perlin>::new(cells).set_roughness(1).set_power(amount.into()))
        }
        (Value::Cell, _) => all(job, cells.set_return_type(ReturnType::Value)),
        (Value::Gradient, _) => all(job, Perlin::new(1)),
        _ => {}
    }
}

fn libnoise(job: Job) {
    use libnoise::{Generator, Generator2D, Generator3D, Generator4D, Source};

    macro_rules! time {
        ($dimensions:literal, $($displace:ident),+) => {{
            let (cells, perlin) = (Source::<$dimensions>::worley(1), Source::<$dimensions>::perlin(1));
            match (job.value, job.variant) {
                (Value::F(1), Variant::Plain) => time_wide("libnoise", job, |p| cells.sample(p)),
                (Value::F(1), Variant::Octaves(count, lacunarity)) => {
                    let noise = cells.fbm(count, 1.0, lacunarity.into(), 0.5);
                    time_wide("libnoise", job, |p| noise.sample(p))
                }
                (Value::F(1), Variant::Warp(amount)) => {
                    let noise = cells$(.$displace(perlin.clone().mul(amount.into())))+;
                    time_wide("libnoise", job, |p| noise.sample(p))
                }
                (Value::Gradient, _) => time_wide("libnoise", job, |p| perlin.sample(p)),
                _ => {}
            }
        }};
    }
    time!(2, displace_x, displace_y);
    time!(3, displace_x, displace_y, displace_z);
    time!(4, displace_x, displace_y, displace_z, displace_w);
}
