//! Patterns and recipes as shader source.

use serde_json::json;
use wasm_bindgen::prelude::*;
use worley::Value;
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
            None if self.is_noise => Ok(Shader::value_member(name.parse()?)),
            None => refuse(format!("there is no output {name:?}")),
        }
    }
}

#[wasm_bindgen]
impl Pattern {
    /// `values` is a JSON list of names.
    pub fn shader(&self, values: &str, dimensions: usize) -> Result<Export> {
        let names: Vec<String> = serde_json::from_str(values)?;
        let values = names.iter().map(|name| Ok(name.parse()?)).collect::<Result<Vec<Value>>>()?;
        Ok(Export { shader: Shader::noise(&self.worley, &values, dimensions)?, is_noise: true })
    }
}

#[wasm_bindgen]
impl Program {
    pub fn shader(&self, outputs: &str, dimensions: usize) -> Result<Export> {
        let names: Vec<String> = serde_json::from_str(outputs)?;
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        Ok(Export { shader: Shader::outputs(&self.0, &names, dimensions)?, is_noise: false })
    }
}
