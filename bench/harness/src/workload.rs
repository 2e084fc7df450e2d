//! The rows that every library is asked for.

use crate::dice::Dice;

/// How many scattered points there are.
pub const SCATTERED: usize = 1 << 20;

#[derive(Clone, Copy)]
pub enum Workload {
    Grid(Field),
    /// Scattered points of this many dimensions, in one call.
    Scattered(usize),
    /// The same, with a call of an opaque function for each.
    Single(usize),
}

/// A grid of about 1024² or 128³ samples.
#[derive(Clone, Copy)]
pub struct Field {
    pub dimensions: usize,
    pub per_cell: u32,
    pub octaves: u32,
    /// Moved by up to half a cell, by one octave of gradient noise at the cells' frequency.
    pub warped: bool,
    /// Repeating with the grid.
    pub tiled: bool,
}

impl Field {
    pub const fn new(dimensions: usize, per_cell: u32) -> Self {
        Self { dimensions, per_cell, octaves: 1, warped: false, tiled: false }
    }

    pub fn side(&self) -> usize {
        if self.dimensions == 2 { 1024 } else { 128 }
    }

    pub fn cells(&self) -> u32 {
        self.side() as u32 / self.per_cell
    }
}

pub const WORKLOADS: &[(&str, Workload)] = &[
    ("grid2d_2", Workload::Grid(Field::new(2, 2))),
    ("grid2d_4", Workload::Grid(Field::new(2, 4))),
    ("grid2d_16", Workload::Grid(Field::new(2, 16))),
    ("grid2d_64", Workload::Grid(Field::new(2, 64))),
    ("grid2d_256", Workload::Grid(Field::new(2, 256))),
    ("grid3d_8", Workload::Grid(Field::new(3, 8))),
    ("grid3d_32", Workload::Grid(Field::new(3, 32))),
    ("scatter2d", Workload::Scattered(2)),
    ("scatter3d", Workload::Scattered(3)),
    ("scatter4d", Workload::Scattered(4)),
    ("single2d", Workload::Single(2)),
    ("single3d", Workload::Single(3)),
    ("fbm2d", Workload::Grid(Field { octaves: 5, ..Field::new(2, 128) })),
    ("fbm3d", Workload::Grid(Field { octaves: 3, ..Field::new(3, 32) })),
    ("warp2d", Workload::Grid(Field { warped: true, ..Field::new(2, 64) })),
    ("tile2d", Workload::Grid(Field { tiled: true, ..Field::new(2, 64) })),
];

/// The coordinates of the scattered points along one axis, uniform within ±1000 cells.
pub fn scattered(axis: usize) -> Vec<f32> {
    let mut dice = Dice::new(axis as u64);
    (0..SCATTERED).map(|_| dice.between(-1000.0, 1000.0) as f32).collect()
}
