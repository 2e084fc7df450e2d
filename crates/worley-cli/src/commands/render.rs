use anyhow::Result;
use worley_bake::{Render, Work};

use crate::args::{BakeArgs, MachineArgs, OutputArgs, RecipeArgs};
use crate::frames::Numbering;
use crate::{file, report};

/// Two seconds, at the default rate.
const DEFAULT_FRAMES: usize = 50;

/// Render a look or a recipe as a tileable picture, volume or animation
#[derive(clap::Args)]
#[command(after_help = "For example: worley render mud --set plates=8 --size 2048 -o mud.png\n\
    With --frames, write an animated .png or .gif, one .npy, or files numbered as in a_###.png")]
pub struct Args {
    #[command(flatten)]
    file: OutputArgs,

    #[command(flatten)]
    options: BakeArgs<Render>,

    #[command(flatten)]
    recipe: RecipeArgs,

    /// Render again whenever the recipe's file, a file that it uses or an image is saved
    #[arg(long)]
    watch: bool,

    #[command(flatten)]
    machine: MachineArgs,
}

impl Args {
    pub fn run(&self) -> Result<()> {
        let encoding = self.file.encoding()?;
        self.options.check()?;
        let device = self.machine.device()?;
        let numbering = Numbering::of(&self.file.path);

        self.recipe.run(self.watch, |recipe, inputs| {
            inputs.keep_apart(&self.file.path)?;
            let mut render =
                self.options.apply(Render::new(recipe.with_level(self.machine.level())))?;
            render.frames = self.frames(&render, numbering.is_some());
            let raster = render.raster(&*device)?;
            let mut notes = render.notes(encoding)?;
            let line = match (&numbering, raster.shape().frames) {
                (Some(numbering), Some(frames)) => {
                    let write =
                        |work: Work| numbering.write(&raster, frames, encoding, inputs, work);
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
    fn frames(&self, render: &Render, is_numbered: bool) -> Option<usize> {
        let Render { recipe, frames, framing, .. } = render;
        self.recipe.note_if_still(recipe, *frames, *framing);
        let is_film =
            ["gif", "apng"].iter().any(|ending| file::has_extension(&self.file.path, ending));
        let moves = recipe.is_animated() && !framing.is_flipbook();
        frames.or((moves && (is_film || is_numbered)).then_some(DEFAULT_FRAMES))
    }
}
