//! Lists of the points that can matter anywhere in a box of samples.
//!
//! A list is [gathered](gather) once for a large box, and [culled](cull) for ever smaller boxes
//! inside it.

mod cull;
mod gather;
mod stack;
mod stored;
mod view;

pub(crate) use stack::Candidates;
pub(super) use stack::{FRAME, Lifted, List};
pub(crate) use view::Bounds;
pub(super) use view::View;
