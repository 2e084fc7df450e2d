//! Files in memory, with the same bytes as the command line's.

use std::io::Cursor;
use std::ops::ControlFlow;

use serde::Deserialize;
use wasm_bindgen::prelude::*;
use worley_bake::{
    Area, Cpu, Edges, Encoding, Framing, Material, Noise, Quantity, Raster, Render, Size, Work,
};

use crate::options::Given;
use crate::pattern::Pattern;
use crate::recipe::Program;
use crate::{Result, refuse};

/// 8192², as every file is held whole.
pub(crate) const MAX_SAMPLES: u64 = 1 << 26;

#[wasm_bindgen]
extern "C" {
    /// What JavaScript is told during a bake.
    #[wasm_bindgen(
        typescript_type = "{ progress(done: number): boolean; note(text: string): void }"
    )]
    pub type Watcher;

    /// Says whether to go on. It must not throw: that would leave Rust's objects borrowed.
    #[wasm_bindgen(method)]
    fn progress(this: &Watcher, done: f64) -> bool;

    /// Takes a remark on the result. It must not throw either.
    #[wasm_bindgen(method)]
    fn note(this: &Watcher, text: &str);
}

#[wasm_bindgen(getter_with_clone)]
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
}

#[derive(Deserialize)]
struct NoiseImage {
    size: Vec<f64>,
    format: String,
    value: String,
    slope: Option<String>,
    edges: Option<String>,
    cells: Vec<f64>,
    origin: Option<Vec<f64>>,
    range: Option<[f32; 2]>,
    invert: Option<bool>,
    #[serde(flatten)]
    options: Given,
}

#[derive(Deserialize)]
struct RecipeImage {
    format: String,
    #[serde(flatten)]
    options: Given,
}

#[derive(Deserialize)]
struct RecipeMaterial {
    name: String,
    #[serde(flatten)]
    options: Given,
}

#[wasm_bindgen]
impl Pattern {
    pub fn image(&self, request: &str, watcher: &Watcher) -> Result<Vec<u8>> {
        let mut request: NoiseImage = serde_json::from_str(request)?;
        let area =
            Area { cells: request.cells, origin: request.origin.unwrap_or_default(), tile: false };
        let size: Size =
            request.size.iter().map(f64::to_string).collect::<Vec<_>>().join("x").parse()?;
        check(&size, 1)?;
        let edges = request.edges.map_or(Ok(Edges::Inside), |name| name.parse())?;
        let (_, grid) = area.grid_with(edges, *self.graded.pattern().settings(), &size)?;
        let quantity: Quantity = request.value.parse()?;
        let quantity = request.slope.map_or(Ok(quantity), |axis| quantity.with_slope(&axis))?;
        let noise = Noise {
            range: request.range,
            invert: request.invert.unwrap_or(false),
            ..Noise::new(self.graded.clone(), quantity)
        };
        let encoding = request.options.apply(encoding(&request.format)?)?;
        request.options.finish()?;
        write(&noise.on_grid(grid, encoding, &Cpu)?, encoding, watcher)
    }
}

#[wasm_bindgen]
impl Program {
    pub fn image(&self, request: &str, watcher: &Watcher) -> Result<Vec<u8>> {
        let RecipeImage { format, mut options } = serde_json::from_str(request)?;
        let render = options.apply(Render::new(self.0.clone()))?;
        let encoding = options.apply(encoding(&format)?)?;
        options.finish()?;
        check(&render.whole_size()?, in_time(render.frames, render.framing))?;
        let file = write(&render.raster(&Cpu)?, encoding, watcher)?;
        render.notes(encoding)?.iter().for_each(|note| watcher.note(note));
        Ok(file)
    }

    pub fn material(&self, request: &str, watcher: &Watcher) -> Result<Vec<File>> {
        let RecipeMaterial { name, mut options } = serde_json::from_str(request)?;
        let material = options.apply(Material::new(name, self.0.clone()))?;
        options.finish()?;
        check(&material.whole_size()?, in_time(material.frames, material.framing))?;
        let files =
            watched(watcher, |work| material.write(&Cpu, work, |_| Ok(Cursor::new(Vec::new()))))?;
        files.notes.iter().for_each(|note| watcher.note(note));
        Ok(files.into_iter().map(|(name, file)| File { name, bytes: file.into_inner() }).collect())
    }
}

/// How many frames follow each other. Those of a flipbook are in its whole size already.
fn in_time(frames: Option<usize>, framing: Framing) -> usize {
    frames.filter(|_| !framing.is_flipbook()).unwrap_or(1)
}

fn check(size: &Size, frames: usize) -> Result<()> {
    if size.samples().saturating_mul(frames as u64) > MAX_SAMPLES {
        return refuse(format!(
            "size: a file made in memory has at most {MAX_SAMPLES} samples (8192x8192), frames \
             included; the `worley` command makes larger ones"
        ));
    }
    Ok(())
}

fn encoding(format: &str) -> Result<Encoding> {
    let Ok(format) = format.parse::<worley_bake::Format>() else {
        return refuse(format!(
            "format: must be png, exr, npy, ktx2, dds, gif or raw, not {format:?}"
        ));
    };
    Ok(format.into())
}

fn write(raster: &Raster, encoding: Encoding, watcher: &Watcher) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    watched(watcher, |work| raster.write(encoding, &mut file, work))?;
    Ok(file)
}

fn watched<T>(watcher: &Watcher, job: impl FnOnce(Work) -> T) -> T {
    let progress = &|done| match watcher.progress(done) {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    };
    job(Work { threads: 1, progress })
}
