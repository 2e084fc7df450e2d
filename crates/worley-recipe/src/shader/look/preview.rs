//! The `mainImage` with which a look runs in Shadertoy as it is pasted.

use super::Look;
use crate::shader::Shader;
use crate::shader::names::type_name;
use crate::shader::print::float;
use crate::{Output, Type};

impl Look {
    pub(super) fn is_lit(&self) -> bool {
        self.has_normal() && self.recipe.light() > 0.0
    }

    /// `members` has the member of `WorleyLook` for each output.
    pub(super) fn main_image(&self, shader: &Shader, members: &[String]) -> String {
        let Shader { prefix, dimensions, .. } = shader;
        let number = |name: &str| {
            let is_meant = |output: &Output| output.name == name && output.ty == Type::Number;
            let place = self.outputs.iter().position(is_meant)?;
            Some(format!("look.{}", members[place]))
        };
        let [params, look] = ["Params", "Look"].map(|name| type_name(prefix, name));
        let call = match (self.has_surface, dimensions) {
            (false, 2) => "look(uv",
            (false, _) => "look(vec3(uv, 0.02 * iTime)",
            (true, 2) => "surface(uv, dFdx(uv), dFdy(uv)",
            (true, _) => {
                "surface(vec3(uv, 0.02 * iTime), vec3(0.0, 0.0, 1.0),\n        \
                vec3(dFdx(uv), 0.0), vec3(dFdy(uv), 0.0)"
            }
        };
        let phase = float(self.recipe.phase());
        let (shown, value) =
            (&self.outputs[self.shown()], format!("look.{}", members[self.shown()]));
        let mut lines = vec![
            format!("{params} params = {prefix}_defaults();"),
            "params.aspect = vec3(iResolution.xy / min(iResolution.x, iResolution.y), 1.0);".into(),
            "vec2 uv = vec2(fragCoord.x, iResolution.y - fragCoord.y) / iResolution.xy;".into(),
            format!("{look} look = {prefix}_{call}, {phase} + 0.125 * iTime, params);"),
            match shown.ty {
                Type::Number => format!("vec3 picture = vec3({value});"),
                Type::Vec2 => format!("vec3 picture = vec3({value}, 0.0);"),
                Type::Vec4 => format!("vec3 picture = {value}.xyz;"),
                _ => format!("vec3 picture = {value};"),
            },
        ];
        if self.is_lit() {
            let [roughness, metal, ao] = [("roughness", "0.7"), ("metal", "0.0"), ("ao", "1.0")]
                .map(|(name, usual)| number(name).unwrap_or(usual.into()));
            let normal = match dimensions {
                2 => "look.normal",
                _ => "look.normal * vec3(1.0, -1.0, 1.0)",
            };
            lines.extend([
                "vec3 lamp = vec3(-0.48, 0.6, 0.64);".into(),
                format!("vec3 lit = {prefix}_shade(picture, {normal}, {roughness}, {metal}, {ao}, lamp);"),
                format!("picture = mix(picture, lit, {});", float(self.recipe.light())),
            ]);
        }
        if shown.is_color() {
            lines.push(format!("picture = {prefix}_to_srgb(picture);"));
        }
        if let Some(alpha) = self.recipe.alpha().and_then(|output| number(&output.name)) {
            lines.extend([
                "// Shadertoy shows no transparency, so the look lies on a chequerboard.".into(),
                "float square = mod(floor(fragCoord.x / 16.0) + floor(fragCoord.y / 16.0), 2.0);"
                    .into(),
                format!("picture = mix(vec3(0.6 + 0.2 * square), picture, {alpha});"),
            ]);
        }
        lines.push("fragColor = vec4(picture, 1.0);".into());
        let body = lines.join("\n    ");
        format!("void mainImage(out vec4 fragColor, in vec2 fragCoord) {{\n    {body}\n}}\n")
    }
}
