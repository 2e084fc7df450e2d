//! The baker's options, by their names in Python.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use worley_bake::{Material, OptionInfo, OptionKind, Options, Render};

use crate::arguments::{number, text};
use crate::error::Result;

/// An option's name in Python, from that on the command line. `for` is a reserved word.
pub fn keyword(name: &str) -> String {
    if name == "for" { "target".into() } else { name.replace('-', "_") }
}

/// `defaults`, with those of its options that `given` has and that are not `None`.
pub fn apply<T: Options>(mut defaults: T, given: &Bound<PyDict>) -> Result<T> {
    for option in T::OPTIONS {
        let name = keyword(option.name);
        let Some(value) = given.get_item(&name)?.filter(|value| !value.is_none()) else { continue };
        match option.kind {
            OptionKind::Choice(_) => defaults.set(option.name, text(&name, &value)?)?,
            _ => defaults.set(option.name, &number(&name, &value)?.to_string())?,
        }
    }
    Ok(defaults)
}

/// Each option of a render, and its help.
#[pyfunction]
pub fn render_options() -> Vec<(String, String)> {
    Render::OPTIONS.iter().map(describe).collect()
}

/// Each option of a material, and its help.
#[pyfunction]
pub fn material_options() -> Vec<(String, String)> {
    Material::OPTIONS.iter().map(describe).collect()
}

fn describe<T>(option: &OptionInfo<T>) -> (String, String) {
    let summary = match option.kind {
        OptionKind::Choice(_) => format!("{}: {}", option.summary(), option.kind),
        _ => option.summary(),
    };
    (keyword(option.name), format!("{summary}. By default, {}.", option.default))
}
