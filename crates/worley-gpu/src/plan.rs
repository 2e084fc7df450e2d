//! Chooses how threads share out the samples.

use worley::{Grid, Identity, Layout, Octave, Settings, Value};
use worley_recipe::Tile;

use crate::field::{Field, Quantity, Source};
use crate::piece::{sides, steps};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plan {
    /// The samples that a thread takes. Without one, it runs the exported function as it is.
    pub tile: Option<Tile>,
    /// Threads in a workgroup, along each axis.
    pub threads: [usize; 3],
}

/// A tile's samples are placed from its centre, which misses the CPU's snapping of each by 2⁻²⁰
/// of a cell. Octaves magnify that, and past this factor it would show.
const MAX_MAGNIFICATION: f64 = 32.0;

impl Plan {
    pub fn new(field: &Field, grid: &Grid) -> Self {
        let tile = match &field.source {
            Source::Noise(..) if field.density.is_some() => None,
            Source::Noise(pattern, quantity) if hangs_on_ties(pattern.settings(), *quantity) => {
                None
            }
            Source::Noise(pattern, quantity) => {
                let settings = pattern.settings();
                pitches(settings, grid).and_then(|pitches| tile(settings, *quantity, grid, pitches))
            }
            Source::Recipe(..) => None,
        };
        // The threads that run in step should be near each other, so that they take the same turns.
        let threads = match (sides(grid), tile) {
            (_, Some(Tile { size: [_, _, 2], .. })) => [4, 2, 8],
            ([_, 1, ..], _) => [64, 1, 1],
            _ => [8, 8, 1],
        };
        Self { tile, threads }
    }

    pub fn samples_per_thread(&self) -> [usize; 3] {
        self.tile.map_or([1; 3], |tile| tile.size)
    }

    /// How many workgroups cover this many samples.
    pub fn workgroups(&self, size: [usize; 4]) -> [u32; 3] {
        std::array::from_fn(|axis| {
            size[axis].div_ceil(self.threads[axis] * self.samples_per_thread()[axis]) as u32
        })
    }
}

/// Whether whole lines of samples may lie exactly on borders, across which the value jumps. With so
/// little jitter they do, and the 2⁻²⁰ by which a tile may misplace them would decide their cell.
fn hangs_on_ties(settings: &Settings, quantity: Quantity) -> bool {
    use Value::{NeighborOffset, Offset, Random, SecondOffset, Size};
    let jumps = match quantity {
        Quantity::Value(value) => {
            matches!(value, Random(_) | Size | Offset(_) | SecondOffset(_) | NeighborOffset(_))
        }
        Quantity::Slope(..) | Quantity::Id(_) => true,
    };
    settings.jitter < 0.01 && jumps
}

/// The distance between samples along x, y and z, in cells of the finest octave, unless the samples
/// must each be placed on their own.
fn pitches(settings: &Settings, grid: &Grid) -> Option<[f64; 3]> {
    let (layers, steps) = (settings.cell_layers(), steps(grid));
    let frequencies = |layer: &Octave| layer.scale.map(|[times, over]| times / over);
    let finest = |layer: &Octave| frequencies(layer).into_iter().fold(0.0, f64::max);
    let magnification: f64 =
        layers.iter().map(|layer| f64::from(layer.weight) * finest(layer)).sum();
    let last = frequencies(layers.last()?);
    (settings.warp == 0.0 && magnification <= MAX_MAGNIFICATION)
        .then(|| [0, 1, 2].map(|axis| steps[axis].abs() * last[axis]))
}

/// Larger tiles share more, until they run out of registers or span so much that the search widens.
/// The limits, in samples per cell, were measured on an H100.
fn tile(settings: &Settings, quantity: Quantity, grid: &Grid, pitches: [f64; 3]) -> Option<Tile> {
    let (sides, dimensions) = (sides(grid), grid.dimensions());
    let density = 1.0 / pitches[0].max(pitches[1]);
    let is_dense_volume = sides[2] > 1 && density.min(1.0 / pitches[2]) > 5.0;
    // These keep only one or two numbers for each sample.
    let is_light = matches!(
        quantity,
        Quantity::Value(Value::F1 | Value::F2 | Value::F2MinusF1 | Value::F1TimesF2)
    );
    let is_heavy = matches!(
        quantity,
        Quantity::Value(Value::Edge | Value::Round | Value::NeighborOffset(_))
            | Quantity::Id(Identity::Neighbor | Identity::Crack)
            | Quantity::Slope(..)
    );
    let (size, sift) = match settings.layout {
        // A tile tests more of the candidates than one sample does, which pays only if it is small.
        Layout::Spaced if density < 16.0 || sides[1] == 1 => return None,
        _ if density < 1.3 || sides[1] == 1 => ([1, 1, 1], false),
        _ if is_heavy => ([4, 2, 1], false),
        Layout::Spaced => ([4, 4, 1], false),
        _ if is_light && dimensions == 2 && density > 8.5 => ([4, 8, 1], true),
        _ if is_light && is_dense_volume => ([4, 4, 2], true),
        _ => ([4, 4, 1], density > 10.0),
    };
    Some(Tile { size, sift: sift && dimensions < 4 })
}
