//! Exact cellular (Worley, Voronoi) noise in 2D, 3D and 4D.
//!
//! Hashed points are scattered over an endless lattice, and each position is shaded by its
//! distances to the nearest ones. Every value agrees with an exhaustive search, and has the same
//! bits however it is asked for, on every CPU. The fastest SIMD level is picked at run time.
//!
//! ```
//! use worley::{Grid, Output, Value, Worley};
//!
//! // One position, in cells. Its length sets the dimension.
//! let distance = Worley::new(42).f1([3.7, -1.2]);
//!
//! // An image that tiles: 8 by 8 cells, at 64 samples for each.
//! let cells = Worley::new(42).with_jitter(0.9).with_period([8, 8]);
//! let grid = Grid::new([512, 512], 1.0 / 64.0);
//! let mut cracks = vec![0.0; grid.len()];
//! cells.fill(&grid, Value::F2MinusF1, &mut cracks)?;
//!
//! // Several outputs from one call, for a chunk of that image.
//! let chunk = grid.chunk([64, 0], [64, 64]);
//! let (mut edge, mut ids) = (vec![0.0; chunk.len()], vec![0; chunk.len()]);
//! cells.fill_many(&chunk, &mut [Output::Value(Value::Edge, &mut edge), Output::Id(&mut ids)])?;
//! let shade = worley::random(ids[0], 0);
//!
//! // Any list of positions, such as a mesh's vertices.
//! let vertices = [[0.1f32, 0.2, 0.3], [5.0, 4.0, 3.0]];
//! let mut bumps = [0.0; 2];
//! Worley::new(7).with_octaves(4, 2.0, 0.5).fill(&vertices, Value::F1, &mut bumps)?;
//! # Ok::<(), worley::Error>(())
//! ```
//!
//! - [`Worley`] is a pattern, and [`Settings`] the same as plain data.
//! - [`Value`] and [`Output`] are what it gives; [`Grid`] and [`Samples`] say where.
//! - [`Worley::points`] lists the points, and [`Gradient`] is the noise behind the warp.
//! - [`Worley::polygons`] gives cells as polygons, and [`Worley::regions`] blends between them.
//!
//! With the `rayon` feature, `par_fill` and `par_fill_many` use every core.

mod error;
mod fill;
mod finish;
mod fractal;
mod gradient;
mod grid;
mod hash;
mod hasher;
mod index;
mod label;
mod lattice;
mod layout;
mod metric;
mod neighbor;
mod one;
mod output;
#[cfg(feature = "rayon")]
mod parallel;
mod point;
mod polygon;
mod positions;
mod range;
mod ranks;
mod region;
mod samples;
mod scratch;
mod search;
mod settings;
mod split;
mod value;
mod walk;
mod warp;
mod worley;

pub use error::Error;
#[doc(hidden)]
pub use fractal::Octave;
pub use gradient::Gradient;
pub use grid::Grid;
pub use hash::random;
pub use label::Labels;
pub use layout::Layout;
pub use metric::Metric;
pub use neighbor::Neighbor;
pub use output::Output;
pub use point::Point;
pub use polygon::{Polygon, Polygons};
pub use positions::MAX_COORDINATE;
pub use region::Regions;
pub use samples::{Coordinate, Samples};
pub use settings::{OptionInfo, OptionKind, Settings};
pub use value::Value;
pub use worley::Worley;
pub use worley_simd::{Level, UnknownLevel};

/// The numbers that define the pattern, for other back ends to reproduce it.
#[doc(hidden)]
pub mod constants {
    pub use crate::fractal::GRADIENT_STREAMS;
    pub use crate::hash::{GOLDEN, MIXERS, SPREAD, STRIDE};
    pub use crate::lattice::EMPTY_SHARE;
    pub use worley_simd::SINE_TERMS;
}

/// Runs the examples of the manual's page.
#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Manual;
