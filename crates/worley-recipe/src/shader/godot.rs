//! What a look needs in Godot: uniforms for the inspector, and colours in the renderer's space.
//!
//! Godot's shaders work in linear light in Forward+, Mobile and HDR 2D, and in sRGB in Compatibility
//! and plain 2D. No built-in tells a `canvas_item` shader which. But a `source_color` uniform always
//! arrives in the space that the output must have, so a known grey tells them apart.

use super::code::{float, vector};
use crate::{ParamKind, ParamValue, Recipe};

const COLOR_SPACE: &str = "
    group_uniforms internal;
    uniform vec3 worley_reference_grey : source_color = vec3(0.5); // Leave this as it is
    group_uniforms;

    // Where Godot works in linear light, it turns that grey into 0.214.
    bool worley_is_srgb() {
        return worley_reference_grey.g > 0.35;
    }
";

/// A colour in linear light, as the renderer takes it.
pub(super) fn color_out(name: &str) -> String {
    format!("choose(worley_is_srgb(), worley_to_srgb({name}), {name})")
}

/// A uniform for each parameter, whose member of `WorleyParams` is in `names`, and their reader.
pub(super) fn inspector(recipe: &Recipe, names: &[String]) -> String {
    let (mut uniforms, mut copies) = (String::new(), String::new());
    for ((param, value), name) in recipe.params().iter().zip(recipe.values()).zip(names) {
        let uniform = format!("worley_param_{name}");
        match (param.kind, *value) {
            (ParamKind::Number { min, max, whole, .. }, ParamValue::Number(number)) => {
                let [min, max, number] = [min, max, number].map(float);
                let step = if whole { ", 1.0" } else { "" };
                uniforms += &format!(
                    "uniform float {uniform} : hint_range({min}, {max}{step}) = {number};\n"
                );
                copies += &format!("params.{name} = {uniform};\n");
            }
            (_, ParamValue::Color(color)) => {
                let srgb = vector("vec3", color.0.map(|channel| float(f32::from(channel) / 255.0)));
                uniforms += &format!("uniform vec3 {uniform} : source_color = {srgb};\n");
                copies += &format!(
                    "params.{name} = choose(worley_is_srgb(), worley_from_srgb({uniform}), {uniform});\n"
                );
            }
            _ => unreachable!("a value has its parameter's type"),
        }
    }
    format!(
        "{uniforms}uniform uint worley_param_seed = {}u;
        {COLOR_SPACE}
        // The parameters as they are set in the inspector.
        WorleyParams worley_inspector() {{
            WorleyParams params = worley_defaults();
            {copies}params.seed = worley_param_seed;
            return params;
        }}\n",
        recipe.seed()
    )
}
