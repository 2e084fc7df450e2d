//! Reads the points of `--at`.

mod header;
mod npy;
mod row;
mod table;

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::file;

/// The names of the axes, as a CSV's header has them.
pub const AXES: [&str; 4] = ["x", "y", "z", "w"];

const MAX_FILE_BYTES: u64 = 1 << 30;

/// Points of two to four coordinates each, in cells.
#[derive(Debug, PartialEq)]
pub struct Positions {
    pub dimensions: usize,
    pub coordinates: Vec<f64>,
}

pub fn read(path: &Path) -> Result<Positions> {
    let bytes = file::read(path, MAX_FILE_BYTES)?;
    let positions = if file::has_extension(path, "npy") {
        npy::parse(&bytes)
    } else {
        table::parse(&encoding_rs::UTF_8.decode(&bytes).0)
    };
    positions.with_context(|| path.display().to_string())
}

/// Refuses a coordinate at which the engine could only answer NaN.
fn within_reach(coordinate: f64) -> Result<f64> {
    let reach = worley::MAX_COORDINATE;
    ensure!(coordinate.abs() <= reach, "{coordinate:?} is not a number within ±{reach}");
    Ok(coordinate)
}
