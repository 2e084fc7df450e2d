//! A pattern's density, from an array or a function of JavaScript's.

use wasm_bindgen::prelude::*;
use worley::Density;
use worley_bake::{DensityRange, Error};

use crate::pattern::Pattern;
use crate::{Result, place};

#[wasm_bindgen]
extern "C" {
    /// What calls the user's function.
    #[wasm_bindgen(typescript_type = "{ read(positions: Float64Array): Float32Array }")]
    pub type DensityReader;

    /// Takes four coordinates for each position. It must not throw. They are a copy, as a view
    /// would be emptied if the function used the engine and its memory grew.
    #[wasm_bindgen(method)]
    fn read(this: &DensityReader, positions: Vec<f64>) -> Vec<f32>;
}

/// `range` has the two densities that 0 and 1 stand for.
#[wasm_bindgen]
impl Pattern {
    pub fn set_density_map(
        &mut self,
        mut values: Vec<f32>,
        size: &[f64],
        min: &[f64],
        max: &[f64],
        range: Option<Vec<f32>>,
    ) -> Result<()> {
        if let Some(range) = ends(range)? {
            values.iter_mut().for_each(|value| *value = range.points(*value));
        }
        let size = place::whole("density's size", size, 1.0, u32::MAX.into())?;
        let size: Vec<usize> = size.into_iter().map(|side| side as usize).collect();
        self.set_density(Density::from_array(values, &size, min, max)?)
    }

    pub fn set_density_function(
        &mut self,
        reader: DensityReader,
        range: Option<Vec<f32>>,
    ) -> Result<()> {
        let read = move |axes: &[&[f64]], out: &mut [f32]| {
            let position = |index: usize| {
                [0, 1, 2, 3].map(|axis| axes.get(axis).map_or(0.0, |all| all[index]))
            };
            out.copy_from_slice(&reader.read((0..out.len()).flat_map(position).collect()));
        };
        self.set_density(match ends(range)? {
            Some(range) => range.of_batches(read),
            None => Density::from_batches(read),
        })
    }
}

impl Pattern {
    fn set_density(&mut self, density: Density) -> Result<()> {
        self.graded = self.graded.pattern().with_density(density)?;
        Ok(())
    }
}

fn ends(range: Option<Vec<f32>>) -> Result<Option<DensityRange>> {
    let Some(ends) = range else { return Ok(None) };
    Ok(Some(DensityRange::new(ends[..].try_into()?).map_err(|error| match error {
        Error::Option { problem, .. } => Error::option("densityRange", problem),
        other => other,
    })?))
}
