//! Looks and patterns as shader source.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use worley_bake::Quantity;
use worley_recipe::{Language, Shader};

use crate::arguments::{self, AreaArguments, one_or_more, optional, text, whole};
use crate::error::{Error, Result};
use crate::recipes::{RecipeArguments, outputs};

/// The arguments `(lang, dim, prefix)`.
#[derive(FromPyObject)]
pub struct SourceArguments<'py>(Bound<'py, PyAny>, Bound<'py, PyAny>, Bound<'py, PyAny>);

impl SourceArguments<'_> {
    fn dimensions(&self, most: usize) -> Result<Option<usize>> {
        optional(&self.1, |dimensions| whole("dim", dimensions, 2, most))
    }

    fn source(&self, shader: Shader) -> Result<String> {
        let Self(language, _, prefix) = self;
        let language: Language =
            text("lang", language)?.parse().map_err(|error| Error::value("lang", error))?;
        Ok(shader.with_prefix(text("prefix", prefix)?)?.source(language))
    }
}

#[pyfunction]
pub fn look_shader(
    recipe: RecipeArguments,
    output: &Bound<PyAny>,
    source: SourceArguments,
) -> Result<String> {
    let recipe = recipe.recipe()?;
    let names: Vec<&str> = outputs(&recipe, output)?.iter().map(|out| out.name.as_str()).collect();
    let dimensions = source.dimensions(3)?.unwrap_or(if recipe.volume().is_some() { 3 } else { 2 });
    source.source(Shader::outputs(&recipe, &names, dimensions)?)
}

#[pyfunction]
pub fn noise_shader(
    area: AreaArguments,
    value: &Bound<PyAny>,
    options: &Bound<PyDict>,
    source: SourceArguments,
) -> Result<String> {
    let area = area.area()?;
    let dimensions = source.dimensions(4)?.unwrap_or(area.cells.len().max(2));
    let worley = area.pattern(arguments::settings(options)?, dimensions)?;
    let mut values = Vec::new();
    for quantity in one_or_more("value", value, |name, item| Ok(text(name, item)?.parse()?))? {
        // Every shader has the id.
        if let Quantity::Value(value) = quantity {
            values.push(value);
        }
    }
    source.source(Shader::noise(&worley, &values, dimensions)?)
}
