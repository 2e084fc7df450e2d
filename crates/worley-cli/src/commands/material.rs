use std::path::PathBuf;
use std::{fs, io};

use anyhow::Result;
use worley_bake::{Device, Error, Material, Size, Target};

use crate::args::{MachineArgs, RecipeArgs, Suggest};
use crate::file::{Draft, blame};
use crate::report::say;

/// Bake a look or a recipe into a tileable material: albedo, normal, height and other maps
#[derive(clap::Args)]
#[command(after_help = "For example: worley material mud --for godot -o mud")]
pub struct Args {
    /// The folder to write into. It is made if need be
    #[arg(short = 'o', long = "out", value_name = "DIR")]
    folder: PathBuf,

    /// The program that will use the material
    #[arg(long = "for", value_name = "TARGET", default_value = "blender", value_parser = Suggest(Target::NAMES.into()))]
    target: String,

    /// Pixels along each axis: 2048, 2048x1024
    #[arg(long, default_value = "2048")]
    size: String,

    #[command(flatten)]
    recipe: RecipeArgs,

    /// Bits per channel, 8 or 16. The height always has 16 or more
    #[arg(long, value_name = "N", default_value_t = 8)]
    bits: u8,

    /// Take N x N samples in each pixel; 1 samples only its centre [default: 2 to 4]
    #[arg(long, value_name = "N")]
    antialias: Option<usize>,

    /// Bake again whenever the recipe's file is saved
    #[arg(long)]
    watch: bool,

    #[command(flatten)]
    machine: MachineArgs,
}

impl Args {
    pub fn run(&self) -> Result<()> {
        let (target, size): (Target, Size) = (self.target.parse()?, self.size.parse()?);
        let device = self.machine.device()?;
        self.recipe.run(self.watch, |recipe| {
            let material = Material {
                name: self.recipe.name(),
                recipe: recipe.with_level(self.machine.level()),
                size: size.clone(),
                target,
                antialias: self.antialias,
                bits: self.bits,
            };
            let paths = blame(&self.folder, self.write(&material, &*device))?;
            paths.iter().try_for_each(|path| say(path.display()))?;
            say(format_args!("\n{}", material.import_settings().join("\n")))
        })
    }

    fn write(&self, material: &Material, device: &dyn Device) -> Result<Vec<PathBuf>, Error> {
        let create = |name: &str| {
            fs::create_dir_all(&self.folder)?;
            let named = |error: io::Error| io::Error::new(error.kind(), format!("{name}: {error}"));
            Draft::create(&self.folder.join(name)).map_err(named)
        };
        let drafts = self.machine.work(|work| material.write(device, work, create))?;
        // No old map is replaced until all the new ones are safely on the disk.
        drafts.iter().try_for_each(|(_, draft)| draft.sync())?;
        let commit =
            |(name, draft): (String, Draft)| draft.commit().map(|()| self.folder.join(name));
        Ok(drafts.into_iter().map(commit).collect::<io::Result<_>>()?)
    }
}
