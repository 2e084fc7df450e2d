//! Libraries that take one point at a time. Loops over them are inlined, so the compiler may
//! vectorise across points. They are slow enough that a part of each workload is timed.

use std::hint::black_box;

use harness::{Workload, one_by_one, time_fill, time_points};

use crate::{Value, report};

const SAMPLES: usize = 1 << 17;

pub fn run(workload: Workload, value: Value) {
    noiz::run(workload, value);
    fastnoise_lite(workload, value);
    if value == Value::F1 {
        noise_functions(workload);
        double_precision(workload);
    }
}

/// Times a `D`-dimensional function, if the workload has that many dimensions.
pub fn time<const D: usize>(peer: &str, workload: Workload, noise: impl Fn([f32; D]) -> f32) {
    let ns = match workload {
        Workload::Scattered(dimensions) if dimensions == D => time_points(noise),
        Workload::Single(dimensions) if dimensions == D => one_by_one(noise),
        Workload::Grid(field) if field.dimensions == D => time_fill(SAMPLES, |out| {
            let (side, step) = (field.side(), black_box(field.step()));
            for (row, out) in out.chunks_exact_mut(side).enumerate() {
                let (y, z) = ((row % side) as f32 * step, (row / side) as f32 * step);
                for (out, x) in out.iter_mut().zip(0i32..) {
                    *out = noise(std::array::from_fn(|axis| [x as f32 * step, y, z, 0.0][axis]));
                }
            }
        }),
        _ => return,
    };
    report(peer, ns);
}

/// What a workload adds to plain noise.
enum Extra {
    Nothing,
    Octaves(u32),
    Warp,
    Period(u32),
}

fn extra(workload: Workload) -> Extra {
    match workload {
        Workload::Grid(field) if field.octaves > 1 => Extra::Octaves(field.octaves),
        Workload::Grid(field) if field.warped => Extra::Warp,
        Workload::Grid(field) if field.tiled => Extra::Period(field.cells()),
        _ => Extra::Nothing,
    }
}

mod noiz {
    use ::noiz::cell_noise::{WorleyDifference, WorleyLeastDistance};
    use ::noiz::prelude::*;
    use bevy_math::{Vec2, Vec3A, Vec4};

    use super::{Extra, Value, Workload, extra, time};

    type Cells<const HALF: bool, Mode, Lattice = OrthoGrid> =
        PerCellPointDistances<Voronoi<HALF, Lattice>, EuclideanLength, Mode>;

    /// Its settings are type parameters, so each needs code of its own.
    macro_rules! time_all {
        ($peer:literal, $workload:ident, $half:literal, $mode:ty) => {{
            let cells = Cells::<$half, $mode>::default();
            match extra($workload) {
                Extra::Nothing => {
                    let noise = Noise::from(cells);
                    time($peer, $workload, |p| noise.sample_for::<f32>(Vec2::from_array(p)));
                    time($peer, $workload, |p| noise.sample_for::<f32>(Vec3A::from_array(p)));
                    time($peer, $workload, |p| noise.sample_for::<f32>(Vec4::from_array(p)));
                }
                Extra::Octaves(amount) => {
                    let layers = FractalLayers { layer: Octave(cells), lacunarity: 2.0, amount };
                    let noise = Noise::from(LayeredNoise::new(
                        Normed::<f32>::default(),
                        Persistence(0.5),
                        layers,
                    ));
                    time($peer, $workload, |p| noise.sample_for::<f32>(Vec2::from_array(p)));
                    time($peer, $workload, |p| noise.sample_for::<f32>(Vec3A::from_array(p)));
                }
                Extra::Warp => {
                    let offseter = RandomElements::<common_noise::Perlin>::default();
                    let noise = Noise::from((Offset { offseter, offset_strength: 0.5 }, cells));
                    time($peer, $workload, |p| noise.sample_for::<f32>(Vec2::from_array(p)));
                }
                Extra::Period(period) => {
                    let cells = Voronoi { partitoner: OrthoGrid(period as i32), randomness: 1.0 };
                    let noise = Noise::from(Cells::<$half, $mode, OrthoGrid<i32>> {
                        cells,
                        ..Default::default()
                    });
                    time($peer, $workload, |p| noise.sample_for::<f32>(Vec2::from_array(p)));
                }
            }
        }};
    }

    pub fn run(workload: Workload, value: Value) {
        if value == Value::F1 {
            time_all!("noiz", workload, false, WorleyLeastDistance);
            time_all!("noiz (half jitter)", workload, true, WorleyLeastDistance);
        } else {
            time_all!("noiz", workload, false, WorleyDifference);
        }
    }
}

fn fastnoise_lite(workload: Workload, value: Value) {
    use fastnoise_lite::{
        CellularDistanceFunction, CellularReturnType, DomainWarpType, FastNoiseLite, FractalType,
        NoiseType,
    };

    let mut noise = FastNoiseLite::with_seed(1);
    noise.set_noise_type(Some(NoiseType::Cellular));
    noise.set_frequency(Some(1.0));
    noise.set_cellular_distance_function(Some(CellularDistanceFunction::Euclidean));
    noise.set_cellular_return_type(Some(match value {
        Value::F1 => CellularReturnType::Distance,
        Value::Difference => CellularReturnType::Distance2Sub,
    }));
    match extra(workload) {
        Extra::Nothing => {}
        Extra::Octaves(octaves) => {
            noise.set_fractal_type(Some(FractalType::FBm));
            noise.set_fractal_octaves(Some(octaves as i32));
        }
        Extra::Warp => {
            noise.set_domain_warp_type(Some(DomainWarpType::BasicGrid));
            noise.set_domain_warp_amp(Some(0.5));
            return time("fastnoise-lite", workload, |[x, y]| {
                let (x, y) = noise.domain_warp_2d(x, y);
                noise.get_noise_2d(x, y)
            });
        }
        Extra::Period(_) => return,
    }
    time("fastnoise-lite", workload, |[x, y]| noise.get_noise_2d(x, y));
    time("fastnoise-lite", workload, |[x, y, z]| noise.get_noise_3d(x, y, z));
}

/// F1 only: the type that gives F2 is not exported.
fn noise_functions(workload: Workload) {
    use noise_functions::{CellDistance, Noise, Perlin};

    let (peer, cells) = ("noise-functions", CellDistance::default());
    match extra(workload) {
        Extra::Nothing => {
            time(peer, workload, |p: [f32; 2]| cells.sample2(p));
            time(peer, workload, |p: [f32; 3]| cells.sample3(p));
            time(peer, workload, |p: [f32; 4]| cells.sample4(p));
        }
        Extra::Octaves(octaves) => {
            let noise = cells.fbm(octaves, 0.5, 2.0);
            time(peer, workload, |p: [f32; 2]| noise.sample2(p));
            time(peer, workload, |p: [f32; 3]| noise.sample3(p));
        }
        Extra::Warp => {
            let noise = cells.translate_xy(Perlin.seed(1).mul(0.5), Perlin.seed(2).mul(0.5));
            time(peer, workload, |p: [f32; 2]| noise.sample2(p));
        }
        Extra::Period(period) => {
            let noise = cells.tileable(period as f32, period as f32);
            time(peer, workload, |p: [f32; 2]| noise.sample2(p));
        }
    }
}

/// noise and libnoise, on the plain rows.
fn double_precision(workload: Workload) {
    use libnoise::{Generator, Source};
    use noise::{NoiseFn, Worley, core::worley::ReturnType};

    if !matches!(extra(workload), Extra::Nothing) {
        return;
    }
    let cells = Worley::new(1).set_return_type(ReturnType::Distance);
    time("noise", workload, |p: [f32; 2]| cells.get(p.map(f64::from)) as f32);
    time("noise", workload, |p: [f32; 3]| cells.get(p.map(f64::from)) as f32);
    time("noise", workload, |p: [f32; 4]| cells.get(p.map(f64::from)) as f32);
    let cells = (Source::<2>::worley(1), Source::<3>::worley(1), Source::<4>::worley(1));
    time("libnoise", workload, |p: [f32; 2]| cells.0.sample(p.map(f64::from)) as f32);
    time("libnoise", workload, |p: [f32; 3]| cells.1.sample(p.map(f64::from)) as f32);
    time("libnoise", workload, |p: [f32; 4]| cells.2.sample(p.map(f64::from)) as f32);
}
