//! Lists of the points that can matter anywhere in a box of samples.
//!
//! A list is [gathered](gather) once for a large box, and [culled](cull) for ever smaller boxes
//! inside it.

mod cull;
mod gather;
mod stack;
mod view;

pub(super) use stack::{Candidates, FRAME, List};
pub(super) use view::{Bounds, View};
