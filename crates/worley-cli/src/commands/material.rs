use std::fs;
use std::io::Seek;
use std::path::PathBuf;

use anyhow::Result;
use worley_bake::{Device, Error, Material, Size, Target};

use crate::args::{MachineArgs, RecipeArgs, Suggest};
use crate::file::blame;
use crate::report;
use crate::set::FileSet;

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
            let (lines, notes) = blame(&self.folder, self.write(&material, &*device))?;
            report::notes(&notes);
            report::say(lines.join("\n"))
        })
    }

    /// Returns the lines to print, which are the files and their import settings, and any notes.
    fn write(
        &self,
        material: &Material,
        device: &dyn Device,
    ) -> Result<(Vec<String>, Vec<String>), Error> {
        let mut set = FileSet::new(&self.folder, &material.name);
        let create = |name: &str| {
            fs::create_dir_all(&self.folder)?;
            if !is_editable(name) {
                set.check(name)?;
            }
            set.scratch()
        };
        let baked = self.machine.work(|work| material.write(device, work, create))?;
        let mut lines = Vec::new();
        for (name, mut file) in baked.files {
            file.rewind()?;
            if !is_editable(&name) {
                set.add(&name, file)?;
            } else if !set.add_unless_edited(&name, file)? {
                continue;
            }
            lines.push(self.folder.join(name).display().to_string());
        }
        lines.push(String::new());
        lines.extend(baked.import_settings);
        Ok((lines, [baked.notes, set.commit()?].concat()))
    }
}

/// Whether a file is of a kind that people edit, or have of their own under a material's name.
fn is_editable(name: &str) -> bool {
    name.ends_with(".tres") || name.ends_with(".glb")
}
