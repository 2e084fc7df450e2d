//! A recipe, described and evaluated.

use std::io;

use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use worley_recipe::{Look, Param, ParamKind, Recipe};

use crate::image::Image;
use crate::{Result, as_written, describe_word, place, refuse};

#[wasm_bindgen]
extern "C" {
    /// Where the texts that `use` and `look` name come from.
    #[wasm_bindgen(typescript_type = "{ read(path: string): string }")]
    pub type Reader;

    /// What it throws is a string: why the file cannot be read.
    #[wasm_bindgen(method, catch)]
    fn read(this: &Reader, path: &str) -> std::result::Result<String, JsValue>;
}

#[wasm_bindgen]
pub struct Program(pub(crate) Recipe);

#[wasm_bindgen]
impl Program {
    /// Throws the mistake as JSON, with its place as an editor counts.
    #[wasm_bindgen(constructor)]
    pub fn new(source: &str, reader: &Reader) -> std::result::Result<Program, String> {
        let unread = |why: JsValue| io::Error::other(why.as_string().unwrap_or_default());
        let parsed = Recipe::parse_with(source, |path| reader.read(path).map_err(unread));
        parsed.map(Self).map_err(|error| {
            let span = error.utf16_span(source);
            json!({
                "message": error.to_string(),
                "problem": error.message,
                "help": error.help,
                "file": error.file(),
                "line": error.line,
                "column": error.column,
                "from": span.start,
                "to": span.end,
            })
            .to_string()
        })
    }

    /// What the text alone decides, as JSON.
    pub fn describe(&self) -> String {
        let recipe = &self.0;
        let outputs = recipe.outputs().iter().map(|output| {
            json!({
                "name": output.name,
                "help": output.help,
                "channels": output.channels(),
                "isColor": output.is_color(),
            })
        });
        json!({
            "description": recipe.description(),
            "params": Value::from_iter(recipe.params().iter().map(describe)),
            "outputs": Value::from_iter(outputs),
            "mainOutput": recipe.main_output().name,
            "alphaOutput": recipe.alpha().map(|output| &output.name),
            "functions": Value::from_iter(recipe.functions().iter().map(describe_word)),
            "isAnimated": recipe.is_animated(),
            "volume": recipe.volume(),
            "cost": recipe.cost(),
            "searches": recipe.searches(),
        })
        .to_string()
    }

    pub fn set(&mut self, name: &str, text: &str) -> Result<()> {
        Ok(self.0.set(name, text)?)
    }

    pub fn set_image(&mut self, name: &str, image: &Image) -> Result<()> {
        Ok(self.0.set_image(name, image.0.clone())?)
    }

    pub fn get_image(&self, name: &str) -> Result<Image> {
        Ok(Image(self.0.image(name)?.clone()))
    }

    pub fn set_seed(&mut self, seed: f64) -> Result<()> {
        let seed = place::whole("seed", &[seed], 0.0, u32::MAX.into())?[0];
        self.0 = self.0.clone().with_seed(seed as u32);
        Ok(())
    }

    pub fn set_phase(&mut self, phase: f32) -> Result<()> {
        if !phase.is_finite() {
            return refuse(format!("phase: must be a number, not {phase}"));
        }
        self.0 = self.0.clone().with_phase(phase);
        Ok(())
    }

    pub fn set_endless(&mut self, is_endless: bool) {
        self.0 = self.0.clone().with_endless(is_endless);
    }

    pub fn light(&self) -> f32 {
        self.0.light()
    }

    pub fn relief(&self) -> f32 {
        self.0.relief()
    }

    pub fn render(&self, output: &str, size: &[f64]) -> Result<Vec<f32>> {
        let size = place::size(size, self.0.output(output)?.channels())?;
        Ok(self.0.render(output, &size)?)
    }

    pub fn sample(&self, output: &str, at: &[f32], dimensions: usize) -> Result<Vec<f32>> {
        let sampler = self.0.sampler(&[output], dimensions)?;
        let mut values = vec![0.0; at.len() / dimensions * self.0.output(output)?.channels()];
        match dimensions {
            2 => sampler.fill_points(at.as_chunks::<2>().0, &mut [&mut values])?,
            _ => sampler.fill_points(at.as_chunks::<3>().0, &mut [&mut values])?,
        }
        Ok(values)
    }
}

#[wasm_bindgen]
pub fn look_source(name: &str) -> Result<String> {
    Ok(Look::named(name)?.source.into())
}

fn describe(param: &Param) -> Value {
    let mut described = match param.kind {
        ParamKind::Number { default, min, max, whole } => json!({
            "kind": if whole { "whole" } else { "number" },
            "default": as_written(default),
            "min": as_written(min),
            "max": as_written(max),
        }),
        ParamKind::Color { default } => json!({ "kind": "color", "default": default.to_string() }),
        ParamKind::Image { data } => json!({ "kind": "image", "isData": data }),
        _ => json!({ "kind": "unknown" }),
    };
    described["name"] = param.name.as_str().into();
    described["help"] = param.help.as_str().into();
    described
}
