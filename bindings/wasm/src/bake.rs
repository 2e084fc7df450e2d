//! Files in memory, with the same bytes as the command line's.

use std::io::Cursor;
use std::ops::ControlFlow;

use serde::Deserialize;
use wasm_bindgen::prelude::*;
use worley_bake::{Area, Cpu, Encoding, Material, Noise, Raster, Render, Size, Target, Work};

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
#[serde(deny_unknown_fields)]
struct NoiseImage {
    size: Vec<usize>,
    format: String,
    bits: Option<u8>,
    value: String,
    cells: Vec<f64>,
    origin: Option<Vec<f64>>,
    range: Option<[f32; 2]>,
    invert: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RecipeImage {
    size: Option<Vec<usize>>,
    format: String,
    bits: Option<u8>,
    output: Option<String>,
    antialias: Option<usize>,
    frames: Option<usize>,
    fps: Option<u16>,
    tiles: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RecipeMaterial {
    name: String,
    size: Option<Vec<usize>>,
    target: Option<String>,
    bits: Option<u8>,
    antialias: Option<usize>,
}

#[wasm_bindgen]
impl Pattern {
    pub fn image(&self, request: &str, watcher: &Watcher) -> Result<Vec<u8>> {
        let request: NoiseImage = serde_json::from_str(request)?;
        let area =
            Area { cells: request.cells, origin: request.origin.unwrap_or_default(), tile: false };
        let size = Size::new(&request.size)?;
        check(&size, 1)?;
        let (worley, grid) = area.grid(*self.worley.settings(), &size)?;
        let noise = Noise {
            range: request.range,
            invert: request.invert.unwrap_or(false),
            ..Noise::new(worley, request.value.parse()?)
        };
        let encoding = encoding(&request.format, request.bits)?;
        write(&noise.on_grid(grid, encoding, &Cpu)?, encoding, watcher)
    }
}

#[wasm_bindgen]
impl Program {
    pub fn image(&self, request: &str, watcher: &Watcher) -> Result<Vec<u8>> {
        let request: RecipeImage = serde_json::from_str(request)?;
        let defaults = Render::new(self.0.clone());
        let render = Render {
            size: request.size.map_or(Ok(defaults.size), |size| Size::new(&size))?,
            output: request.output,
            antialias: request.antialias,
            frames: request.frames,
            tiles: request.tiles.unwrap_or(defaults.tiles),
            ..defaults
        };
        check(&render.size, render.frames.unwrap_or(1))?;
        let mut encoding = encoding(&request.format, request.bits)?;
        encoding.fps = request.fps.unwrap_or(encoding.fps);
        let file = write(&render.raster(&Cpu)?, encoding, watcher)?;
        render.notes(encoding)?.iter().for_each(|note| watcher.note(note));
        Ok(file)
    }

    pub fn material(&self, request: &str, watcher: &Watcher) -> Result<Vec<File>> {
        let request: RecipeMaterial = serde_json::from_str(request)?;
        let defaults = Material::new(request.name, self.0.clone());
        let material = Material {
            size: request.size.map_or(Ok(defaults.size), |size| Size::new(&size))?,
            target: request.target.map_or(Ok(defaults.target), |name| target(&name))?,
            antialias: request.antialias,
            bits: request.bits.unwrap_or(defaults.bits),
            ..defaults
        };
        check(&material.size, 1)?;
        let files =
            watched(watcher, |work| material.write(&Cpu, work, |_| Ok(Cursor::new(Vec::new()))))?;
        files.notes.iter().for_each(|note| watcher.note(note));
        Ok(files.into_iter().map(|(name, file)| File { name, bytes: file.into_inner() }).collect())
    }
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

fn encoding(format: &str, bits: Option<u8>) -> Result<Encoding> {
    let Ok(format) = format.parse::<worley_bake::Format>() else {
        return refuse(format!("format: must be png, exr, npy, ktx2, dds or gif, not {format:?}"));
    };
    Ok(Encoding { bits, ..format.into() })
}

fn target(name: &str) -> Result<Target> {
    let names = Target::NAMES.join(", ");
    name.parse().or_else(|_| refuse(format!("target: must be one of {names}, not {name:?}")))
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
