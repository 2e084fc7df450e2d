//! A pattern, sampled.

use std::collections::BTreeMap;

use wasm_bindgen::prelude::*;
use worley::{Graded, Identity, Output, Samples, Settings, Value};

use crate::place::Place;
use crate::{Result, as_written, place, refuse};

#[wasm_bindgen]
pub struct Pattern {
    pub(crate) graded: Graded,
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
        Ok(Self { graded: settings.build()?.into(), prepared: Vec::new() })
    }

    pub fn f1_2d(&self, x: f64, y: f64) -> f32 {
        self.f1([x, y])
    }

    pub fn f1_3d(&self, x: f64, y: f64, z: f64) -> f32 {
        self.f1([x, y, z])
    }

    /// Checks a value once, and gives a number for it, so that each sample needn't pass text.
    pub fn prepare(&mut self, value: &str, dimensions: usize) -> Result<usize> {
        self.prepared.push(self.checked(value, dimensions)?);
        Ok(self.prepared.len() - 1)
    }

    pub fn value(&self, prepared: usize, dimensions: usize, x: f64, y: f64, z: f64, w: f64) -> f32 {
        let value = self.prepared[prepared];
        match dimensions {
            2 => self.checked_value(value, [x, y]),
            3 => self.checked_value(value, [x, y, z]),
            _ => self.checked_value(value, [x, y, z, w]),
        }
    }

    pub fn id(&self, dimensions: usize, x: f64, y: f64, z: f64, w: f64) -> Result<u32> {
        let mut id = [0];
        match (dimensions, self.graded.density()) {
            (2, None) => id = [self.graded.pattern().id([x, y])],
            (3, None) => id = [self.graded.pattern().id([x, y, z])],
            _ => {
                let position = [x, y, z, w];
                let samples = Samples::interleaved(&position[..dimensions], dimensions);
                self.graded.fill_many(samples, &mut [Output::Id(&mut id)])?;
            }
        }
        Ok(id[0])
    }

    pub fn fill(&self, place: &Place, value: &str, out: &mut [f32]) -> Result<()> {
        Ok(self.graded.fill(place.samples(), value.parse()?, out)?)
    }

    /// The value at every sample, then its slopes along x, and so on.
    pub fn with_slopes(&self, place: &Place, value: &str) -> Result<Vec<f32>> {
        let (value, count, arrays) = (value.parse()?, place.count(), 1 + place.dimensions());
        place::size(&[count as f64], arrays)?;
        let mut all = vec![0.0; arrays * count];
        let mut rest = &mut all[..];
        let mut next = || rest.split_off_mut(..count).expect("there is room for each array");
        let mut outputs = vec![Output::Value(value, next())];
        outputs.extend((0..place.dimensions()).map(|axis| Output::Slope(value, axis, next())));
        self.graded.fill_many(place.samples(), &mut outputs)?;
        Ok(all)
    }

    pub fn ids(&self, place: &Place, which: &str, out: &mut [u32]) -> Result<()> {
        Ok(self.graded.fill_many(place.samples(), &mut [which.parse::<Identity>()?.output(out)])?)
    }

    pub fn range(&self, value: &str, dimensions: usize, of_slope: bool) -> Result<Vec<f64>> {
        let value = self.checked(value, dimensions)?;
        let range = if of_slope {
            self.graded.fill_many(nowhere(dimensions), &mut [Output::Slope(value, 0, &mut [])])?;
            self.graded.slope_range(value, dimensions)
        } else {
            self.graded.range(value, dimensions)
        };
        Ok(range.map(as_written).into())
    }
}

impl Pattern {
    #[inline(always)]
    fn f1<const D: usize>(&self, position: [f64; D]) -> f32 {
        match self.graded.density() {
            None => self.graded.pattern().f1(position),
            Some(_) => self.checked_value(Value::F1, position),
        }
    }

    #[inline(always)]
    fn checked_value<const D: usize>(&self, value: Value, position: [f64; D]) -> f32 {
        self.graded.value(value, position).expect("the value has been checked")
    }

    fn checked(&self, name: &str, dimensions: usize) -> Result<Value> {
        let value = name.parse()?;
        self.graded.fill(nowhere(dimensions), value, &mut [])?;
        Ok(value)
    }
}

/// No samples: a call on them only checks its arguments.
fn nowhere(dimensions: usize) -> Samples<'static> {
    Samples::interleaved::<f64>(&[], dimensions)
}

#[wasm_bindgen]
pub fn random(id: u32, n: u32) -> f32 {
    worley::random(id, n)
}
