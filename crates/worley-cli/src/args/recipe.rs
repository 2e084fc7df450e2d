use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use worley_bake::{Error, Framing, MAX_IMAGE_BYTES, set_image_file};
use worley_recipe::{Look, MAX_SOURCE_BYTES, Recipe};

use crate::inputs::Inputs;
use crate::report::{self, Verbatim};
use crate::{file, watch};

/// Over the limit on a recipe in any encoding, so that the parser can say what is wrong.
const MOST_BYTES: u64 = 4 * MAX_SOURCE_BYTES as u64;

/// A look or a recipe's file, and its parameters.
#[derive(clap::Args)]
pub struct RecipeArgs {
    /// A built-in look (see `worley looks`) or a .worley file
    #[arg(value_name = "LOOK|FILE")]
    source: PathBuf,

    /// Set a parameter, as in plates=8, clay=#86603c or photo=wall.png. Repeat it for others
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,

    /// Picks the pattern
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,

    /// Where an animation is in its loop from 0 to 1
    #[arg(long, value_name = "X", default_value_t = 0.0)]
    phase: f32,

    /// Give the look no period, so that it goes on past the tile without repeating
    #[arg(long)]
    endless: bool,
}

impl RecipeArgs {
    pub fn new(source: PathBuf, set: Vec<String>, seed: u32, phase: f32, endless: bool) -> Self {
        Self { source, set, seed, phase, endless }
    }

    /// The look's name, or the file's without its folder and extension.
    pub fn name(&self) -> String {
        self.source.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Reads the recipe, the files that it uses and its images, and notes each among `inputs`.
    pub fn load(&self, inputs: &Inputs) -> Result<Recipe> {
        let mut recipe = match self.file() {
            Some(path) => parse(path, inputs)?,
            None => Recipe::look(&self.source.to_string_lossy())?,
        };
        for setting in &self.set {
            let malformed = || Error::option("set", format!("must be NAME=VALUE, not {setting:?}"));
            let (name, value) = setting.split_once('=').ok_or_else(malformed)?;
            let refused = |error: worley_recipe::Error| Error::option("set", error.to_string());
            let (name, value) = (name.trim(), value.trim());
            if recipe.image(name).is_err() {
                recipe.set(name, value).map_err(refused)?;
            } else if value.is_empty() {
                return Err(Error::option("set", format!("{name}: needs a picture's file")).into());
            } else {
                let bytes = file::read(inputs.add(Path::new(value)), MAX_IMAGE_BYTES)?;
                set_image_file(&mut recipe, name, &bytes)
                    .with_context(|| format!("cannot read {value}"))?;
            }
        }
        if !self.phase.is_finite() {
            return Err(
                Error::option("phase", format!("must be a number, not {}", self.phase)).into()
            );
        }
        Ok(recipe.with_seed(self.seed).with_phase(self.phase).with_endless(self.endless))
    }

    /// Says so if several frames are asked of a recipe that doesn't move.
    pub fn note_if_still(&self, recipe: &Recipe, frames: Option<usize>, framing: Framing) {
        let has_frames = frames.map_or(framing.is_flipbook(), |frames| frames > 1);
        if has_frames && !recipe.is_animated() {
            let name = self.name();
            report::note(format_args!(
                "note: {name} does not use `phase`, so its frames are all alike"
            ));
        }
    }

    /// Runs `job` on the recipe: once, or if `watching`, after every save too.
    pub fn run(&self, watching: bool, job: impl Fn(Recipe, &Inputs) -> Result<()>) -> Result<()> {
        let once = |inputs: &Inputs| job(self.load(inputs)?, inputs);
        match self.file() {
            _ if !watching => once(&Inputs::default()),
            Some(path) => {
                // A name that is wrong from the start is not worth waiting for.
                file::read_start(path, 1)?;
                watch::watch(once)
            }
            None => {
                let name = Look::named(&self.source.to_string_lossy())?.name;
                let problem =
                    format!("needs a file: make one with `worley looks {name} > {name}.worley`");
                Err(Error::option("watch", problem).into())
            }
        }
    }

    /// The recipe's file, unless it is a look. A bare word that names no file is taken for a look.
    fn file(&self) -> Option<&Path> {
        let text = self.source.to_string_lossy();
        let is_path = text.contains(['.', '/', '\\']) || self.source.is_file();
        (is_path && Look::named(&text).is_err()).then_some(&self.source)
    }
}

fn parse(path: &Path, inputs: &Inputs) -> Result<Recipe> {
    let read = |path: &Path| -> Result<String> {
        let bytes = file::read_start(inputs.add(path), MOST_BYTES)?;
        Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    };
    let source = read(path)?;
    // The recipe's own message names the file.
    let read_used = |name: &str| {
        read(&path.with_file_name(name)).map_err(|e| io::Error::other(e.root_cause().to_string()))
    };
    let report = |error: worley_recipe::SourceError| {
        Verbatim(error.report(&path.to_string_lossy(), &source))
    };
    Ok(Recipe::parse_with(&source, read_used).map_err(report)?)
}
