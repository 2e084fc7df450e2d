//! The `mainImage` with which a look runs in Shadertoy as it is pasted.

use super::Look;
use crate::Type;
use crate::shader::Shader;
use crate::shader::names::type_name;
use crate::shader::print::float;

impl Look {
    /// `members` has the member of `WorleyLook` for each output.
    pub(super) fn main_image(&self, shader: &Shader, members: &[String]) -> String {
        let Shader { prefix, dimensions, .. } = shader;
        let member = |name: &str| {
            let place = self.outputs.iter().position(|output| output.name == name)?;
            Some(format!("look.{}", members[place]))
        };
        let [params, look] = ["Params", "Look"].map(|name| type_name(prefix, name));
        let position = if *dimensions == 2 { "uv" } else { "vec3(uv, 0.02 * iTime)" };
        let phase = float(self.recipe.phase());
        let (shown, value) =
            (&self.outputs[self.shown()], format!("look.{}", members[self.shown()]));
        let mut lines = vec![
            format!("{params} params = {prefix}_defaults();"),
            "params.aspect = vec3(iResolution.xy / min(iResolution.x, iResolution.y), 1.0);".into(),
            "vec2 uv = vec2(fragCoord.x, iResolution.y - fragCoord.y) / iResolution.xy;".into(),
            format!("{look} look = {prefix}_look({position}, {phase} + 0.125 * iTime, params);"),
            match shown.ty {
                Type::Number => format!("vec3 picture = vec3({value});"),
                Type::Vec2 => format!("vec3 picture = vec3({value}, 0.0);"),
                Type::Vec4 => format!("vec3 picture = {value}.xyz;"),
                _ => format!("vec3 picture = {value};"),
            },
        ];
        if let Some(height) = member("height").filter(|_| self.recipe.light() > 0.0) {
            let [relief, light] = [self.recipe.relief(), self.recipe.light()].map(float);
            lines.extend([
                format!("float height = {relief} * iResolution.y * {height};"),
                "vec3 normal = normalize(vec3(-dFdx(height), -dFdy(height), 1.0));".into(),
                "float lamp = max(dot(normal, vec3(-0.525, 0.656, 0.7)), 0.0);".into(),
                format!("picture *= mix(1.0, lamp + 0.15 * (1.0 + normal.z), {light});"),
            ]);
        }
        if shown.is_color() {
            lines.push(format!("picture = {prefix}_to_srgb(picture);"));
        }
        if let Some(alpha) = self.recipe.alpha().and_then(|output| member(&output.name)) {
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
