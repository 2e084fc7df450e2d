//! Patterns and recipes as shader source.

use serde_json::json;
use wasm_bindgen::prelude::*;
use worley::{Identity, Value};
use worley_recipe::Shader;

use crate::pattern::Pattern;
use crate::recipe::Program;
use crate::{Result, refuse};

#[wasm_bindgen]
pub struct Export {
    shader: Shader,
    is_noise: bool,
}

#[wasm_bindgen]
impl Export {
    pub fn source(&self, language: &str, prefix: &str, uniforms: bool) -> Result<String> {
        let shader = self.shader.clone().with_prefix(prefix)?;
        Ok(if uniforms { shader.with_uniforms() } else { shader }.source(language.parse()?))
    }

    pub fn uniforms(&self) -> Vec<u32> {
        self.shader.uniforms().into_flattened()
    }

    /// As JSON.
    pub fn textures(&self, prefix: &str) -> Result<String> {
        let images = self.shader.clone().with_prefix(prefix)?.images().into_iter();
        let textures =
            images.map(|it| json!({ "param": it.param, "name": it.name, "binding": it.binding }));
        Ok(serde_json::Value::from_iter(textures).to_string())
    }

    pub fn shares_source_with(&self, other: &Export) -> bool {
        let live = |export: &Export| export.shader.clone().with_uniforms();
        live(self).shares_source_with(&live(other))
    }

    pub fn member(&self, name: &str) -> Result<String> {
        match self.shader.output_member(name) {
            Some(member) => Ok(member),
            None if self.is_noise && name.parse::<Identity>().is_ok() => Ok(name.into()),
            None if self.is_noise => Ok(Shader::value_member(name.parse()?)),
            None => refuse(format!("there is no output {name:?}")),
        }
    }

    pub fn slope_member(&self, name: &str) -> Result<String> {
        Shader::slope_member(name.parse()?)
            .map_or_else(|| refuse(format!("{name} has no slope")), Ok)
    }
}

#[wasm_bindgen]
impl Pattern {
    /// `values` is a JSON list of names.
    pub fn shader(&self, values: &str, dimensions: usize, slopes: bool) -> Result<Export> {
        let names: Vec<String> = serde_json::from_str(values)?;
        let (mut values, mut identities) = (Vec::<Value>::new(), Vec::new());
        for name in names {
            match name.parse() {
                Ok(identity) => identities.push(identity),
                Err(_) => values.push(name.parse()?),
            }
        }
        let mut shader = Shader::noise(self.graded.pattern(), &values, dimensions)?
            .with_identities(&identities)?;
        if slopes {
            shader = shader.with_slopes()?;
        }
        if let Some(density) = self.graded.density() {
            shader = shader.with_density(density)?;
        }
        Ok(Export { shader, is_noise: true })
    }
}

#[wasm_bindgen]
impl Program {
    pub fn shader(
        &self,
        outputs: &str,
        dimensions: usize,
        is_short: bool,
        has_lighting: bool,
    ) -> Result<Export> {
        let names: Vec<String> = serde_json::from_str(outputs)?;
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let shader = Shader::outputs(&self.0, &names, dimensions)?;
        let shader = if is_short { shader.without_surface() } else { shader };
        let shader = if has_lighting { shader.with_lighting() } else { shader };
        Ok(Export { shader, is_noise: false })
    }
}
