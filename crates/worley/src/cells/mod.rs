//! Cells as things, not as distances: their points, neighbours, labels, polygons and regions.

mod around;
mod labels;
mod nearby;
mod neighbors;
mod occupancy;
mod points;
mod polygons;
mod regions;

pub use labels::Labels;
pub use nearby::Nearby;
pub use polygons::{Polygon, Polygons};
pub use regions::Regions;
