//! Spells out the samples of a tile for `text/tile.glsl`, so that each stays in registers.

use crate::form::{Expr, Library, Static};

/// The block of samples that one thread of a compute shader takes.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tile {
    /// Samples along x, y and z.
    pub size: [usize; 3],
    /// Whether to search at the centre first, and pass over points too far from it. Not for
    /// borders, which farther points can give, nor in 4D, whose 81 cells a word cannot list.
    pub sift: bool,
}

impl Tile {
    /// `certain_cells` is how many cells a sifted window is known to list.
    pub(super) fn describe(self, library: &mut Library, certain_cells: usize) {
        // Samples that are far apart deserve a bound for each side of the tile.
        library.define("BROAD", !self.sift);
        library.define("CERTAIN_CELLS", certain_cells);
        let [columns, rows, slices] = self.size;
        describe_samples(library, &[columns, rows, slices, 1][..library.dimensions]);
        describe_window(library);
    }
}

/// A lane is the samples that have one coordinate in common.
fn describe_samples(library: &mut Library, sides: &[usize]) {
    let middle: Vec<f32> = sides.iter().map(|side| (side - 1) as f32 / 2.0).collect();
    library.define("MIDDLE", Expr::floats(&middle));

    let axes = 0..sides.len();
    let lanes: Vec<(usize, usize)> =
        axes.flat_map(|axis| (0..sides[axis]).map(move |index| (axis, index))).collect();
    let each_lane = |value: &dyn Fn(usize, usize) -> Expr| {
        Static::List(lanes.iter().map(|&(axis, index)| value(axis, index)).collect())
    };
    library.define("LANES", lanes.len());
    library.define("LANE_AXIS", each_lane(&|axis, _| axis.into()));
    library.define("LANE_FIRST", each_lane(&|axis, index| (index * stride(sides, axis)).into()));
    let from_middle = each_lane(&|axis, index| (index as f32 - middle[axis]).into());
    library.define("LANE_FROM_MIDDLE", from_middle);

    let first_lane = |axis: usize| sides[..axis].iter().sum();
    library.define("SAMPLES", stride(sides, sides.len()));
    library.define("SAMPLE_LANES", places(sides, first_lane));
}

/// The cells that `worley_sift` chooses from. In 2D it pays to look at so many that the search all
/// but never widens. They are spelled out, since a driver that left the loop rolled would hash each
/// axis again for every cell.
fn describe_window(library: &mut Library) {
    let side: usize = if library.dimensions == 2 { 4 } else { 3 };
    let sides = vec![side; library.dimensions];
    let strides: Vec<u32> = (0..sides.len()).map(|axis| stride(&sides, axis) as u32).collect();
    library.define("WINDOW", side);
    library.define("WINDOW_STRIDES", Expr::uints(&strides));
    library.define("WINDOW_CELLS", stride(&sides, sides.len()));
    library.define("WINDOW_PLACES", places(&sides, |_| 0));
}

fn stride(sides: &[usize], axis: usize) -> usize {
    sides[..axis].iter().product()
}

/// Every place in a box, with x fastest, counting along each axis from `first`.
fn places(sides: &[usize], first: impl Fn(usize) -> usize) -> Static {
    let place = |n: usize| {
        let along = |axis| (first(axis) + n / stride(sides, axis) % sides[axis]) as i32;
        Expr::ints(&(0..sides.len()).map(along).collect::<Vec<_>>())
    };
    Static::List((0..stride(sides, sides.len())).map(place).collect())
}
