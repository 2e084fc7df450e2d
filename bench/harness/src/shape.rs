//! Where the samples of a row lie: the requests of the suite `costs`, and any `Workload`.

use std::array::from_fn;
use std::hint::black_box;

use crate::dice::{Dice, seed};
use crate::{SCATTERED, Workload, scattered, time_fill};

#[derive(Clone, Copy)]
pub enum Shape {
    Grid(Block),
    /// The first `len` scattered points, in one call.
    Scattered {
        dimensions: usize,
        len: usize,
    },
    /// The vertices of a sphere with a radius of 4 cells, ring by ring, in one call.
    Mesh,
    /// Scattered points of this many dimensions, with a call of an opaque function for each.
    Single(usize),
}

/// A grid of `axes` axes, through noise of at least as many `dimensions`.
#[derive(Clone, Copy)]
pub struct Block {
    pub axes: usize,
    pub dimensions: usize,
    pub size: [usize; 4],
    pub step: [f64; 4],
    pub origin: [f64; 4],
}

impl Block {
    pub fn new(size: &[usize], per_cell: f64) -> Self {
        let (axes, size) = (size.len(), from_fn(|axis| size.get(axis).copied().unwrap_or(1)));
        Self { axes, dimensions: axes, size, step: [1.0 / per_cell; 4], origin: [0.0; 4] }
    }

    /// A grid much like this one, drawn from the run's seed, so that nobody can tune to it. Sides
    /// of under 40 samples are those of a game's chunks, and stay.
    fn shaken(self) -> Self {
        if seed().is_none() {
            return self;
        }
        let mut dice = Dice::new(self.samples() as u64 ^ self.step[0].to_bits());
        let size = self.size.map(|side| match side {
            ..40 => side,
            _ => (side as f64 * dice.between(0.85, 1.15)) as usize,
        });
        let scale = dice.between(0.93, 1.07);
        let step = self.step.map(|step| step * scale);
        // By whole samples, which is all that some peers can move a grid by.
        let shift = |axis: usize| dice.between(-3000.0, 3000.0).round() * step[axis];
        let shifts: [f64; 4] = from_fn(shift);
        Self { size, step, origin: from_fn(|axis| self.origin[axis] + shifts[axis]), ..self }
    }

    /// How many samples from the origin of the lattice it starts.
    pub fn start(&self) -> [f64; 4] {
        from_fn(|axis| self.origin[axis] / self.step[axis])
    }

    pub fn samples(&self) -> usize {
        self.size.iter().product()
    }

    /// Whether the step differs between axes.
    pub fn is_stretched(&self) -> bool {
        self.step != [self.step[0]; 4]
    }

    /// The coordinates of the sample with this index, x varying fastest.
    pub fn position(&self, index: usize) -> [f32; 4] {
        from_fn(|axis| {
            let along = index / self.size[..axis].iter().product::<usize>() % self.size[axis];
            (self.origin[axis] + along as f64 * self.step[axis]) as f32
        })
    }

    /// The time for each sample of `fill(start, out)`. Small grids move along x from call to call,
    /// as a world's chunks do, and `start` is the index of their first column.
    pub fn time(&self, mut fill: impl FnMut(usize, &mut [f32])) -> f64 {
        let calls = (100_000 / self.samples()).max(1);
        let chunks = |out: &mut [f32]| {
            (0..calls).for_each(|call| fill(call * self.size[0], black_box(&mut *out)))
        };
        time_fill(self.samples(), chunks) / calls as f64
    }
}

impl Shape {
    pub fn dimensions(&self) -> usize {
        match *self {
            Self::Grid(Block { dimensions, .. })
            | Self::Scattered { dimensions, .. }
            | Self::Single(dimensions) => dimensions,
            Self::Mesh => 3,
        }
    }

    /// The coordinates of the samples along one axis.
    pub fn column(&self, axis: usize) -> Vec<f32> {
        let vertex = |index: usize| {
            let (around, down) = ((index % 400) as f32 * 0.0157, (index / 400) as f32 * 0.01257);
            [around.cos() * down.sin(), around.sin() * down.sin(), down.cos(), 0.0][axis] * 4.0
        };
        match *self {
            Self::Grid(block) => (0..block.samples()).map(|at| block.position(at)[axis]).collect(),
            Self::Scattered { len, .. } => {
                let mut column = scattered(axis);
                column.truncate(len);
                column
            }
            Self::Mesh => (0..100_000).map(vertex).collect(),
            Self::Single(_) => scattered(axis),
        }
    }

    pub fn points<const D: usize>(&self) -> Vec<[f32; D]> {
        let columns: [Vec<f32>; D] = from_fn(|axis| self.column(axis));
        (0..columns[0].len()).map(|index| from_fn(|axis| columns[axis][index])).collect()
    }
}

impl From<Workload> for Shape {
    fn from(workload: Workload) -> Self {
        match workload {
            Workload::Grid(field) => {
                grid(&vec![field.side(); field.dimensions], field.per_cell.into())
            }
            Workload::Scattered(dimensions) => Self::Scattered { dimensions, len: SCATTERED },
            Workload::Single(dimensions) => Self::Single(dimensions),
        }
    }
}

fn grid(size: &[usize], per_cell: f64) -> Shape {
    Shape::Grid(Block::new(size, per_cell).shaken())
}

fn image() -> Block {
    Block::new(&[1000, 300], 83.3).shaken()
}

/// The requests on which `costs` times every feature.
pub fn usual_shapes() -> Vec<(&'static str, Shape)> {
    vec![
        ("image", Shape::Grid(image())),
        ("coarse", grid(&[1000, 100], 5.7)),
        ("volume", grid(&[100, 70, 30], 21.4)),
        ("points2d", Shape::Scattered { dimensions: 2, len: 1 << 16 }),
        ("points3d", Shape::Scattered { dimensions: 3, len: 1 << 16 }),
        ("points4d", Shape::Scattered { dimensions: 4, len: 1 << 13 }),
        ("one2d", Shape::Single(2)),
        ("one3d", Shape::Single(3)),
    ]
}

/// The requests on which `costs` times the values that are asked for most.
pub fn awkward_shapes() -> Vec<(&'static str, Shape)> {
    let moved = |dimensions, origin| Shape::Grid(Block { dimensions, origin, ..image() });
    vec![
        ("chunk-16x16", grid(&[16, 16], 48.0)),
        ("chunk-16x16x384", grid(&[16, 16, 384], 24.0)),
        ("chunk-17x17", grid(&[17, 17], 48.0)),
        ("chunk-5x33x5", grid(&[5, 33, 5], 6.0)),
        ("column-1x4096", grid(&[1, 4096], 48.0)),
        ("row-4096x1", grid(&[4096, 1], 48.0)),
        ("stretched", Shape::Grid(Block { step: [1.0 / 3.3, 1.0 / 190.0, 0.0, 0.0], ..image() })),
        ("19-a-cell", grid(&[1000, 300], 19.0)),
        ("11.3-a-cell", grid(&[1000, 300], 11.3)),
        ("0.6-a-cell", grid(&[1000, 300], 0.6)),
        ("volume-0.6-a-cell", grid(&[50, 40, 30], 0.6)),
        ("volume-3.7-a-cell", grid(&[100, 70, 30], 3.7)),
        ("far", moved(2, [1.0e9, -1.3e9, 0.0, 0.0])),
        ("slice-of-3d", moved(3, [0.0, 0.0, 0.4, 0.0])),
        ("slice-of-4d", moved(4, [0.0, 0.0, 0.4, 7.7])),
        ("grid4d", grid(&[32, 20, 12, 10], 9.0)),
        ("mesh-vertices", Shape::Mesh),
    ]
}
