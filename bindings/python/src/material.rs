//! Materials, as files in memory.

use std::io::Cursor;

use pyo3::prelude::*;
use worley_bake::{Cpu, Material};

use crate::arguments::{self, optional, text};
use crate::error::Result;
use crate::options::apply;
use crate::recipes::{RecipeArguments, warn};
use crate::signals;

/// Each file's name and contents, and the import settings.
type Files = (Vec<(String, Vec<u8>)>, Vec<String>);

#[pyfunction]
pub fn material(
    recipe: RecipeArguments,
    name: &Bound<PyAny>,
    shape: &Bound<PyAny>,
    threads: &Bound<PyAny>,
) -> Result<Files> {
    let py = shape.py();
    let mut material =
        apply(Material::new(text("name", name)?, recipe.recipe()?), recipe.keywords())?;
    if let Some(size) = optional(shape, arguments::bake_size)? {
        material.size = size;
    }
    let baked = signals::bake(py, arguments::threads(threads)?, move |work| {
        Ok(material.write(&Cpu, work, |_| Ok(Cursor::new(Vec::new())))?)
    })?;
    baked.notes.into_iter().try_for_each(|note| warn(py, note))?;
    let files = baked.files.into_iter().map(|(name, file)| (name, file.into_inner()));
    Ok((files.collect(), baked.import_settings))
}
