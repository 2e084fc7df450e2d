//! Where to sample, from JavaScript's numbers, which may be anything.

use wasm_bindgen::prelude::*;
use worley::{Grid, Samples};

use crate::{Result, refuse};

/// The most values in one call: 1 GiB, of the 4 that WebAssembly can address.
pub const MAX_VALUES: usize = 1 << 28;

/// Numbers that must be whole and in a range.
pub fn whole(name: &str, numbers: &[f64], min: f64, max: f64) -> Result<Vec<i64>> {
    match numbers.iter().find(|&&n| !(min <= n && n <= max && n.fract() == 0.0)) {
        Some(n) => refuse(format!("{name}: must be whole numbers from {min} to {max}, not {n}")),
        None => Ok(numbers.iter().map(|&n| n as i64).collect()),
    }
}

/// Samples along each axis, few enough to hold `channels` values for each.
pub fn size(sides: &[f64], channels: usize) -> Result<Vec<usize>> {
    if !(1..=4).contains(&sides.len()) {
        return refuse(format!("size: must have 1 to 4 axes, not {}", sides.len()));
    }
    let size = whole("size", sides, 0.0, MAX_VALUES as f64)?;
    if sides.iter().product::<f64>() * channels as f64 > MAX_VALUES as f64 {
        return refuse(format!(
            "size: one call gives at most {MAX_VALUES} values: take it in parts"
        ));
    }
    Ok(size.into_iter().map(|side| side as usize).collect())
}

/// Checked samples.
#[wasm_bindgen]
pub struct Place(Form);

enum Form {
    Grid(Grid),
    Points { coordinates: Vec<f64>, dimensions: usize },
}

#[wasm_bindgen]
impl Place {
    /// The engine's builders panic where this gives an error.
    pub fn grid(sides: &[f64], step: &[f64], origin: &[f64], start: &[f64]) -> Result<Place> {
        let size = size(sides, 1)?;
        let axes = size.len();
        for (name, count, most) in
            [("step", step.len(), axes), ("start", start.len(), axes), ("origin", origin.len(), 4)]
        {
            if !(axes..=most).contains(&count) {
                return refuse(format!(
                    "{name}: has {count} numbers, but the size has {axes} axes"
                ));
            }
        }
        let reach = 2f64.powi(53);
        let start = whole("start", start, -reach, reach)?;
        let grid = Grid::new(&size, 0.0).with_step(step).with_origin(origin).chunk(start, &size);
        Ok(Self(Form::Grid(grid)))
    }

    pub fn points(coordinates: Vec<f64>, dimensions: usize) -> Place {
        Self(Form::Points { coordinates, dimensions })
    }

    pub fn count(&self) -> usize {
        match &self.0 {
            Form::Grid(grid) => grid.len(),
            Form::Points { coordinates, dimensions } => coordinates.len() / dimensions,
        }
    }

    pub fn dimensions(&self) -> usize {
        match &self.0 {
            Form::Grid(grid) => grid.dimensions(),
            Form::Points { dimensions, .. } => *dimensions,
        }
    }
}

impl Place {
    pub fn samples(&self) -> Samples<'_> {
        match &self.0 {
            Form::Grid(grid) => grid.into(),
            Form::Points { coordinates, dimensions } => {
                Samples::interleaved(coordinates, *dimensions)
            }
        }
    }
}
