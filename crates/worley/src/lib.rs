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
//! - [`Worley::with_variety`] and [`Worley::with_density`] make cells of every size.
//! - [`Worley::points`] lists the points, and [`Gradient`] is the noise behind the warp.
//! - [`Worley::polygons`] gives cells as polygons, and [`Worley::regions`] blends between them.
//!
//! With the `rayon` feature, `par_fill` and `par_fill_many` use every core.

// Lowest layer first: a module imports only from those listed before it.
mod index;
mod specialise;
mod strategy;

mod pattern;

mod values;

mod error;

mod density;
mod samples;
mod settings;

mod query;
mod sites;
mod warp;

mod plan;

mod search;
mod worley;

mod fill;

mod cells;
mod range;

mod graded;

pub use cells::{Labels, Nearby, Polygon, Polygons, Regions};
pub use density::Density;
pub use error::Error;
pub use graded::Graded;
pub use pattern::hash::random;
pub use pattern::octaves::Octave;
pub use pattern::snap::MAX_COORDINATE;
pub use pattern::{Layout, Metric, Neighbor, Point};
pub use samples::{Coordinate, Grid, Samples};
pub use settings::{OptionInfo, OptionKind, Settings};
#[doc(hidden)]
pub use strategy::Strategy;
pub use values::{Identity, Output, Value};
pub use warp::Gradient;
pub use worley::Worley;
pub use worley_simd::{Level, UnknownLevel};

/// The numbers that define the pattern, for other back ends to reproduce it. They never change.
pub mod constants {
    pub use crate::pattern::hash::{GOLDEN, MIXERS, SPREAD, STRIDE};
    pub use crate::pattern::lattice::EMPTY_SHARE;
    pub use crate::pattern::octaves::GRADIENT_STREAMS;
    pub use worley_simd::SINE_TERMS;
}

/// Runs the examples of the manual's page.
#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Manual;
