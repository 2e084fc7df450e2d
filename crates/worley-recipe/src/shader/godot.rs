//! What a look needs in Godot: uniforms for the inspector, and colours in the renderer's space.
//!
//! Godot's shaders work in linear light in Forward+, Mobile and HDR 2D, and in sRGB in Compatibility
//! and plain 2D. No built-in tells a `canvas_item` shader which. But a `source_color` uniform always
//! arrives in the space that the output must have, so a known grey tells them apart.

use super::print::float;
use crate::form::{Expr, Global, GlobalKind, Kind, Library};
use crate::{Param, ParamKind, ParamValue};

fn control(
    library: &mut Library,
    name: &str,
    help: &str,
    (hint, default): (String, Expr),
    group: Option<&'static str>,
) -> Expr {
    let (ty, globals) = (default.ty, &mut library.module.globals);
    let kind = GlobalKind::Control { hint, default, group };
    globals.push(Global { name: name.into(), help: help.into(), kind });
    Expr::new(Kind::Global(globals.len() - 1), ty, [])
}

/// The uniform for a number or a colour, whose member of `WorleyParams` has this name.
pub(super) fn param(library: &mut Library, name: &str, param: &Param, value: ParamValue) -> Expr {
    let form = match (param.kind, value) {
        (ParamKind::Number { min, max, whole, .. }, ParamValue::Number(number)) => {
            let step = if whole { ", 1.0" } else { "" };
            (format!("hint_range({}, {}{step})", float(min), float(max)), number.into())
        }
        (_, ParamValue::Color(color)) => {
            ("source_color".into(), Expr::floats(&color.0.map(|it| f32::from(it) / 255.0)))
        }
        _ => unreachable!("a value has its parameter's type, and an image is no member"),
    };
    control(library, &format!("param_{name}"), "", form, None)
}

pub(super) fn seed(library: &mut Library, seed: u32) -> Expr {
    control(library, "param_seed", "", (String::new(), seed.into()), None)
}

/// Lets the library tell which space colours are in.
pub(super) fn add_reference_grey(library: &mut Library) {
    let form = ("source_color".into(), Expr::floats(&[0.5; 3]));
    let grey = control(library, "reference_grey", "Leave this as it is", form, Some("internal"));
    library.define("REFERENCE_GREY", grey);
}
