//! The pattern as docs/pattern.md defines it: where the points lie, and how far away they are.

pub(crate) mod geometry;
pub(crate) mod hash;
pub(crate) mod hasher;
pub(crate) mod lattice;
mod layout;
mod metric;
pub(crate) mod octaves;
mod point;
pub(crate) mod snap;
pub(crate) mod variety;

pub use layout::Layout;
pub use metric::Metric;
pub use point::{Neighbor, Point};
