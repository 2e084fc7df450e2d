//! Cells as things, not as distances: their points, neighbours, labels, polygons and regions.

mod labels;
mod neighbors;
mod points;
mod polygons;
mod regions;

pub use labels::Labels;
pub use polygons::{Polygon, Polygons};
pub use regions::Regions;
