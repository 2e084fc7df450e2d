//! The baker's options, by their names in Python.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use worley_bake::{Material, OptionInfo, OptionKind, Options, Render};

use crate::arguments::{number, one_or_more, text};
use crate::error::{Error, Result};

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
            OptionKind::Pair { separator, .. } => {
                let [first, second] = one_or_more(&name, &value, number)?[..] else {
                    return Err(Error::wrong_type(&name, "two whole numbers", &value));
                };
                // All but a range are along x and y, which NumPy has the other way round.
                let (first, second) =
                    if separator == ".." { (first, second) } else { (second, first) };
                defaults.set(option.name, &format!("{first}{separator}{second}"))?;
            }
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
