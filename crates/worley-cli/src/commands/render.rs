use anyhow::Result;
use worley_bake::{Encoding, Render, Work};
use worley_recipe::Recipe;

use crate::args::{MachineArgs, OutputArgs, RecipeArgs, output_name};
use crate::frames::Numbering;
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
    #[arg(long, value_name = "NAME", value_parser = output_name)]
    output: Option<String>,

    /// Frames of one loop: an animated .png or .gif, one .npy, or files numbered as in a_###.png
    #[arg(long, value_name = "N")]
    frames: Option<usize>,

    /// Frames per second; a .gif has at most 50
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
            let mut notes = render.notes(encoding)?;
            let line = match (&numbering, frames) {
                (Some(numbering), Some(frames)) => {
                    let write = |work: Work| numbering.write(&raster, frames, encoding, work);
                    notes.extend(file::blame(&self.file.path, self.machine.work(write))?);
                    OutputArgs::describe(&self.file.path, &raster, encoding)
                }
                _ => self.file.write(&raster, encoding, &self.machine)?,
            };
            report::notes(&notes);
            report::say(line)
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
