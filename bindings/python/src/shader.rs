//! Looks and patterns as shader source.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use worley::Settings;
use worley_bake::{Area, Quantity};
use worley_recipe::{Language, Shader};

use crate::arguments::{self, flag, one_or_more, optional, per_axis, text, whole};
use crate::error::{Error, Result};
use crate::pattern::Pattern;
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
    let (recipe, is_short) = (recipe.recipe()?, recipe.flag("short")?);
    let names: Vec<&str> = outputs(&recipe, output)?.iter().map(|out| out.name.as_str()).collect();
    let dimensions = source.dimensions(3)?.unwrap_or(recipe.dimensions());
    let shader = Shader::outputs(&recipe, &names, dimensions)?;
    source.source(if is_short { shader.without_surface() } else { shader })
}

#[pyfunction]
pub fn noise_shader(
    period: &Bound<PyAny>,
    value: &Bound<PyAny>,
    slopes: &Bound<PyAny>,
    options: &Bound<PyDict>,
    source: SourceArguments,
) -> Result<String> {
    let (mut settings, dimensions) =
        (arguments::settings(options)?, source.dimensions(4)?.unwrap_or(2));
    let cells = |name: &str, cells: &Bound<PyAny>| {
        Ok(whole(name, cells, 0, Settings::MAX_PERIOD as usize)? as u32)
    };
    match optional(period, |period| per_axis("period", period, cells))?.as_deref() {
        None => {}
        Some(&[cells]) => settings.period[..dimensions].fill(cells),
        Some(cells) if cells.len() == dimensions => {
            settings.period[..dimensions].copy_from_slice(cells)
        }
        Some(_) => {
            return Err(Error::value("period", format!("must be 1 or {dimensions} numbers")));
        }
    }
    let (mut values, mut identities) = (Vec::new(), Vec::new());
    for quantity in one_or_more("value", value, |name, item| Ok(text(name, item)?.parse()?))? {
        match quantity {
            Quantity::Value(value) => values.push(value),
            quantity => identities.extend(quantity.identity()),
        }
    }
    // As in `noise`, a density covers the tile, or else the usual cells.
    let cells = settings.period[..2].iter().map(|&period| f64::from(period)).collect();
    let area = if settings.period[..2].contains(&0) {
        Area::default()
    } else {
        Area { cells, ..Area::default() }
    };
    let pattern = Pattern::new(settings.build()?, &area, options)?;
    let mut shader =
        Shader::noise(pattern.pattern(), &values, dimensions)?.with_identities(&identities)?;
    if flag("slopes", slopes)? {
        shader = shader.with_slopes()?;
    }
    if let Some(density) = pattern.density() {
        shader = shader.with_density(density)?;
    }
    source.source(shader)
}
