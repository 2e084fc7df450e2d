use std::fs;
use std::io::{self, Seek};
use std::path::PathBuf;

use anyhow::Result;
use worley_bake::{Device, Error, Material};

use crate::args::{BakeArgs, MachineArgs, RecipeArgs};
use crate::file::blame;
use crate::inputs::Inputs;
use crate::report;
use crate::set::FileSet;

/// Bake a look or a recipe into a tileable material: albedo, normal, height and other maps
#[derive(clap::Args)]
#[command(after_help = "For example: worley material mud --for godot -o mud")]
pub struct Args {
    /// The folder to write into. It is made if need be
    #[arg(short = 'o', long = "out", value_name = "DIR")]
    folder: PathBuf,

    #[command(flatten)]
    options: BakeArgs<Material>,

    #[command(flatten)]
    recipe: RecipeArgs,

    /// Bake again whenever the recipe's file, a file that it uses or an image is saved
    #[arg(long)]
    watch: bool,

    #[command(flatten)]
    machine: MachineArgs,
}

impl Args {
    pub fn run(&self) -> Result<()> {
        self.options.check()?;
        let device = self.machine.device()?;
        self.recipe.run(self.watch, |recipe, inputs| {
            let recipe = recipe.with_level(self.machine.level());
            let material = self.options.apply(Material::new(self.recipe.name(), recipe))?;
            self.recipe.note_if_still(&material.recipe, material.frames, material.framing);
            let (lines, notes) = blame(&self.folder, self.write(&material, &*device, inputs))?;
            report::notes(&notes);
            report::say(lines.join("\n"))
        })
    }

    /// Returns the lines to print, which are the files and their import settings, and any notes.
    fn write(
        &self,
        material: &Material,
        device: &dyn Device,
        inputs: &Inputs,
    ) -> Result<(Vec<String>, Vec<String>), Error> {
        let mut set = FileSet::new(&self.folder, &material.name);
        set.spare(inputs);
        let create = |name: &str| {
            inputs.keep_apart(&self.folder.join(name)).map_err(io::Error::other)?;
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
