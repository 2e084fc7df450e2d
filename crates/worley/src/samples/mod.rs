//! Where to sample: the forms that callers give, and the batches that searches take.

mod axis;
mod batches;
mod frames;
mod grid;
mod halves;
mod load;
mod plane;
mod points;
mod positions;
mod source;

pub(crate) use axis::Axis;
pub(crate) use batches::{Destination, Input, Strips};
pub(crate) use frames::{Bend, Frame, FrameRange, Frames};
pub use grid::Grid;
pub(crate) use load::transpose;
pub(crate) use plane::{BATCH, MAX_LANES, Plane, packs, vectors};
pub(crate) use points::{Copies, Points};
pub(crate) use positions::Positions;
pub use source::{Coordinate, Samples};
pub(crate) use source::{GridAxes, Source, pad_position};
