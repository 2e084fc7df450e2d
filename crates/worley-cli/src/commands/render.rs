use std::path::{Path, PathBuf};

use anyhow::Result;
use worley_bake::{Encoding, Raster, Render, Work};
use worley_recipe::Recipe;

use crate::args::{MachineArgs, OutputArgs, RecipeArgs};
use crate::{file, report};

/// Two seconds, at the default rate.
const DEFAULT_FRAMES: usize = 50;

/// Render a look or a recipe as a tileable picture, volume or animation
#[derive(clap::Args)]
#[command(after_help = "For example: worley render mud --set plates=8 --size 2048 -o mud.png")]
pub struct Args {
    #[command(flatten)]
    file: OutputArgs,

    /// Pixels along each axis: 1024, 1920x1080, or 128x128x128 for a volume [default: 1024, or
    /// the recipe's own volume]
    #[arg(long)]
    size: Option<String>,

    #[command(flatten)]
    recipe: RecipeArgs,

    /// One output as it is, such as height [default: color, lit if the look asks for that]
    #[arg(long, value_name = "NAME")]
    output: Option<String>,

    /// Frames of one loop: an animated .png or .gif, one .npy, or files numbered as in a_###.png
    #[arg(long, value_name = "N")]
    frames: Option<usize>,

    /// Frames per second, up to 50
    #[arg(long, value_name = "N", default_value_t = 25)]
    fps: u16,

    /// Take N x N samples in each pixel; 1 samples only its centre [default: 2 to 4; 1 in a volume]
    #[arg(long, value_name = "N")]
    antialias: Option<usize>,

    /// Tiles across the picture: 2 shows the seams, and 0.25 is a close-up
    #[arg(long, value_name = "X", default_value_t = 1.0)]
    tiles: f64,

    /// Render again whenever the recipe's file is saved
    #[arg(long)]
    watch: bool,

    #[command(flatten)]
    machine: MachineArgs,
}

impl Args {
    pub fn run(&self) -> Result<()> {
        let encoding = Encoding { fps: self.fps, ..self.file.encoding()? };
        let size = self.size.as_deref().map(str::parse).transpose()?;
        let device = self.machine.device()?;
        let numbering = Numbering::of(&self.file.path);

        self.recipe.run(self.watch, |recipe| {
            let frames = self.frames(&recipe, numbering.is_some());
            let defaults = Render::new(recipe.with_level(self.machine.level()));
            let render = Render {
                size: size.clone().unwrap_or(defaults.size),
                output: self.output.clone(),
                antialias: self.antialias,
                frames,
                tiles: self.tiles,
                ..defaults
            };
            let raster = render.raster(&*device)?;
            report::say(match (&numbering, frames) {
                (Some(numbering), Some(frames)) => {
                    self.machine.work(|work| numbering.write(&raster, frames, encoding, work))?;
                    OutputArgs::describe(&self.file.path, &raster, encoding)
                }
                _ => self.file.write(&raster, encoding, &self.machine)?,
            })
        })
    }

    /// As asked for, or one loop where both the recipe and the file's name suggest an animation.
    fn frames(&self, recipe: &Recipe, is_numbered: bool) -> Option<usize> {
        if self.frames.is_some_and(|frames| frames > 1) && !recipe.is_animated() {
            let name = self.recipe.name();
            report::note(format_args!(
                "note: {name} does not use `phase`, so its frames are all alike"
            ));
        }
        let is_film =
            ["gif", "apng"].iter().any(|ending| file::has_extension(&self.file.path, ending));
        self.frames.or((recipe.is_animated() && (is_film || is_numbered)).then_some(DEFAULT_FRAMES))
    }
}

/// A name with a place for the frame's number: `a_###.png`, or `a_%03d.png`.
struct Numbering<'a> {
    path: &'a Path,
    before: &'a str,
    digits: usize,
    after: &'a str,
}

impl<'a> Numbering<'a> {
    fn of(path: &'a Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        if let Some((before, after)) = name.rsplit_once('#') {
            let stem = before.trim_end_matches('#');
            return Some(Self { path, before: stem, digits: before.len() - stem.len() + 1, after });
        }
        let (before, rest) = name.rsplit_once('%')?;
        let (digits, after) = rest.split_once('d')?;
        // In `50%done.png`, the `d` starts a word.
        if after.starts_with(char::is_alphabetic) {
            return None;
        }
        let digits = if digits.is_empty() { 1 } else { digits.parse::<u8>().ok()?.into() };
        Some(Self { path, before, digits, after })
    }

    fn path(&self, frame: usize) -> PathBuf {
        let Self { path, before, digits, after } = *self;
        path.with_file_name(format!("{before}{frame:0digits$}{after}"))
    }

    fn write(&self, raster: &Raster, frames: usize, encoding: Encoding, work: Work) -> Result<()> {
        (0..frames).try_for_each(|frame| {
            let progress = &|part| (work.progress)((frame as f64 + part) / frames as f64);
            let work = Work { progress, ..work };
            file::write(&self.path(frame), |out| raster.frame(frame).write(encoding, out, work))
        })
    }
}
