//! noiz, which takes one point at a time. Its settings are type parameters, so each needs code of
//! its own.

use bevy_math::{Vec2, Vec3A, Vec4};
use harness::Variant;
use noiz::cell_noise::{
    DistanceToEdge, PerNearestPoint, WorleyDifference, WorleyProduct, WorleySecondLeastDistance,
    WorleySmoothMin,
};
use noiz::curves::CubicSMin;
use noiz::lengths::{ChebyshevLength, MinkowskiLength};
use noiz::prelude::*;

use crate::pointwise::time_apart;
use crate::{Job, Value};

type Cells<Mode, const HALF: bool = false, Lattice = OrthoGrid> =
    PerCellPointDistances<Voronoi<HALF, Lattice>, EuclideanLength, Mode>;

macro_rules! sample {
    ($peer:literal, $job:ident, $function:expr) => {
        sample!($peer, $job, $function, Vec2, Vec3A, Vec4)
    };
    ($peer:literal, $job:ident, $function:expr, $($vector:ty),+) => {{
        let noise = Noise::from($function);
        $(time_apart(
            $peer,
            $job.shape,
            |p| noise.sample_for::<f32>(<$vector>::from_array(p)),
            // Made in the loop, so that its settings are constants, as in a user's own loop.
            |p| Noise::from($function).sample_for::<f32>(<$vector>::from_array(p)),
        );)+
    }};
}

/// The variants that wrap a value. Only the `$vector`s are compiled for them.
macro_rules! wrapped {
    ($peer:literal, $job:ident, $mode:ty, $half:literal, $($vector:ty),+) => {{
        let cells = Cells::<$mode, $half>::default;
        match $job.variant {
            Variant::Octaves(amount, lacunarity) => {
                let layers = || FractalLayers { layer: Octave(cells()), lacunarity, amount };
                let layered = || LayeredNoise::new(Normed::<f32>::default(), Persistence(0.5), layers());
                sample!($peer, $job, layered(), $($vector),+)
            }
            Variant::Warp(offset_strength) => {
                let offseter = RandomElements::<common_noise::Perlin>::default();
                sample!($peer, $job, (Offset { offseter, offset_strength }, cells()), $($vector),+)
            }
            Variant::Period(period) => {
                let points = || Voronoi { partitoner: OrthoGrid(period as i32), randomness: 1.0 };
                let cells = || Cells::<$mode, $half, OrthoGrid<i32>> { cells: points(), ..Default::default() };
                sample!($peer, $job, cells(), $($vector),+)
            }
            _ => sample!($peer, $job, cells()),
        }
    }};
}

fn f1<Length>(length_mode: Length) -> PerCellPointDistances<Voronoi, Length, WorleyLeastDistance> {
    PerCellPointDistances {
        cells: Voronoi::default(),
        length_mode,
        worley_mode: WorleyLeastDistance,
    }
}

pub fn run(job: Job) {
    type CellValue = PerNearestPoint<Voronoi, EuclideanLength, Random<UNorm, f32>>;

    match (job.value, job.variant) {
        (_, Variant::Manhattan) => sample!("noiz", job, f1(ManhattanLength)),
        (_, Variant::Chebyshev) => sample!("noiz", job, f1(ChebyshevLength)),
        (_, Variant::Minkowski(power)) => sample!("noiz", job, f1(MinkowskiLength(power))),
        (Value::F(1), variant) => {
            if variant != Variant::HalfJitter {
                wrapped!("noiz", job, WorleyLeastDistance, false, Vec2, Vec3A, Vec4);
            }
            if job.headline || matches!(variant, Variant::Plain | Variant::HalfJitter) {
                wrapped!("noiz (half jitter)", job, WorleyLeastDistance, true, Vec2, Vec3A);
            }
        }
        (Value::F(2), _) => sample!("noiz", job, Cells::<WorleySecondLeastDistance>::default()),
        (Value::F(_), _) => {}
        (Value::Difference, _) => wrapped!("noiz", job, WorleyDifference, false, Vec2, Vec3A),
        (Value::Product, _) => sample!("noiz", job, Cells::<WorleyProduct>::default()),
        // Not its approximate mode, which sees only the border with the second nearest point.
        (Value::Edge, _) => sample!("noiz", job, DistanceToEdge::<Voronoi>::default()),
        (Value::Smooth, _) => sample!("noiz", job, Cells::<WorleySmoothMin<CubicSMin>>::default()),
        (Value::Cell, _) => sample!("noiz", job, CellValue::default()),
        (Value::Gradient, _) => sample!("noiz", job, common_noise::Perlin::default()),
    }
}
