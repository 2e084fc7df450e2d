//! A pattern, sampled.

use std::collections::BTreeMap;

use wasm_bindgen::prelude::*;
use worley::{Output, Samples, Settings, Value, Worley};

use crate::{Result, as_written, place, refuse};

/// A checked grid.
#[wasm_bindgen]
pub struct Grid(pub(crate) worley::Grid);

#[wasm_bindgen]
impl Grid {
    #[wasm_bindgen(constructor)]
    pub fn new(size: &[f64], step: &[f64], origin: &[f64], start: &[f64]) -> Result<Grid> {
        place::grid(size, step, origin, start).map(Self)
    }
}

#[wasm_bindgen]
pub struct Pattern {
    pub(crate) worley: Worley,
    /// The values that have been [prepared](Self::prepare).
    prepared: Vec<Value>,
}

#[wasm_bindgen]
impl Pattern {
    /// `options` is a JSON object of texts, as the command line takes them.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str, period: &[f64]) -> Result<Pattern> {
        let mut settings = Settings::default();
        for (name, text) in serde_json::from_str::<BTreeMap<String, String>>(options)? {
            settings.set(&name, &text)?;
        }
        if period.len() > 4 {
            return refuse(format!("period: must have at most 4 axes, not {}", period.len()));
        }
        let period = place::whole("period", period, 0.0, Settings::MAX_PERIOD.into())?;
        settings.period = std::array::from_fn(|axis| period.get(axis).map_or(0, |&n| n as u32));
        Ok(Self { worley: settings.build()?, prepared: Vec::new() })
    }

    pub fn f1_2d(&self, x: f64, y: f64) -> f32 {
        self.worley.f1([x, y])
    }

    pub fn f1_3d(&self, x: f64, y: f64, z: f64) -> f32 {
        self.worley.f1([x, y, z])
    }

    /// Checks a value once, and gives a number for it, so that each sample needn't pass text.
    pub fn prepare(&mut self, value: &str, dimensions: usize) -> Result<usize> {
        self.prepared.push(self.checked(value, dimensions)?);
        Ok(self.prepared.len() - 1)
    }

    pub fn value(&self, prepared: usize, dimensions: usize, x: f64, y: f64, z: f64, w: f64) -> f32 {
        let value = self.prepared[prepared];
        match dimensions {
            2 => self.worley.value(value, [x, y]),
            3 => self.worley.value(value, [x, y, z]),
            _ => self.worley.value(value, [x, y, z, w]),
        }
    }

    pub fn id(&self, dimensions: usize, x: f64, y: f64, z: f64, w: f64) -> u32 {
        match dimensions {
            2 => self.worley.id([x, y]),
            3 => self.worley.id([x, y, z]),
            _ => self.worley.id([x, y, z, w]),
        }
    }

    pub fn fill_grid(&self, grid: &Grid, value: &str, out: &mut [f32]) -> Result<()> {
        Ok(self.worley.fill(&grid.0, value.parse()?, out)?)
    }

    pub fn fill_points(&self, at: &[f64], axes: usize, value: &str, out: &mut [f32]) -> Result<()> {
        Ok(self.worley.fill(Samples::interleaved(at, axes), value.parse()?, out)?)
    }

    pub fn grid_ids(&self, grid: &Grid, out: &mut [u32]) -> Result<()> {
        Ok(self.worley.fill_many(&grid.0, &mut [Output::Id(out)])?)
    }

    pub fn point_ids(&self, at: &[f64], axes: usize, out: &mut [u32]) -> Result<()> {
        Ok(self.worley.fill_many(Samples::interleaved(at, axes), &mut [Output::Id(out)])?)
    }

    pub fn range(&self, value: &str, dimensions: usize) -> Result<Vec<f64>> {
        Ok(self.worley.range(self.checked(value, dimensions)?, dimensions).map(as_written).into())
    }
}

impl Pattern {
    fn checked(&self, name: &str, dimensions: usize) -> Result<Value> {
        let (value, nowhere) = (name.parse()?, Samples::interleaved::<f64>(&[], dimensions));
        self.worley.fill(nowhere, value, &mut [])?;
        Ok(value)
    }
}

#[wasm_bindgen]
pub fn random(id: u32, n: u32) -> f32 {
    worley::random(id, n)
}
