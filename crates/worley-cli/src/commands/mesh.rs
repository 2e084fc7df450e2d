use std::path::PathBuf;

use anyhow::{Context, Result};
use worley_geometry::{Amount, Finish, Mesh, MeshFormat};

use crate::args::{MachineArgs, RecipeArgs, output_name};
use crate::inputs::Inputs;
use crate::{file, report};

/// Put a look or a recipe on a model with no UVs, as vertex colours and displacement
#[derive(clap::Args)]
#[command(after_help = "For example: worley mesh mud vase.stl --displace 2% -o vase.glb")]
pub struct Args {
    #[command(flatten)]
    recipe: RecipeArgs,

    /// The model: .obj, .stl, .ply or .glb
    model: PathBuf,

    /// The file to write: .glb, .ply, or .stl, which holds no colours
    #[arg(short = 'o', long = "out", value_name = "FILE")]
    path: PathBuf,

    /// The depth of the look's height: in the model's units, or as 2% of its longest side
    #[arg(long, value_name = "AMOUNT", allow_hyphen_values = true)]
    displace: Option<Amount>,

    /// The size of one tile of the look, in the same way
    #[arg(long, value_name = "AMOUNT", default_value = "100%")]
    scale: Amount,

    /// Stop subdividing at this many triangles
    #[arg(long, value_name = "N", default_value_t = Finish::default().triangles)]
    triangles: usize,

    /// The output that colours the vertices [default: color]
    #[arg(long, value_name = "NAME", value_parser = output_name)]
    output: Option<String>,

    #[command(flatten)]
    machine: MachineArgs,
}

impl Args {
    pub fn run(&self) -> Result<()> {
        let format = MeshFormat::of_output(&self.path)?;
        file::keep_apart(&self.model, &self.path)?;
        let inputs = Inputs::default();
        let recipe = self.recipe.load(&inputs)?.with_level(self.machine.level());
        inputs.keep_apart(&self.path)?;
        let unreadable = || format!("cannot read {}", self.model.display());
        let kind = MeshFormat::of_input(&self.model).with_context(unreadable)?;
        let (model, notes) = Mesh::read(&file::read(&self.model, Mesh::MAX_BYTES)?, kind)
            .with_context(unreadable)?;
        notes
            .iter()
            .for_each(|note| report::note(format_args!("{}: {note}", self.model.display())));

        let Self { displace, scale, triangles, .. } = *self;
        let (colors, output) = (format != MeshFormat::Stl, self.output.clone());
        let finish = Finish { scale, displace, colors, output, triangles };
        let (mesh, is_limited) = self.machine.work(|work| finish.apply(&recipe, &model, work))?;
        file::write(&self.path, |out| {
            mesh.write(format, out).map_err(|error| match error {
                worley_geometry::Error::Io(error) => error.into(),
                other => worley_bake::Error::Sampling(other.into()),
            })
        })?;
        report::notes(&finish.notes(&recipe));
        let (before, after) = (model.triangles.len(), mesh.triangles.len());
        let limit = if is_limited { "; raise --triangles for finer detail" } else { "" };
        report::say(format_args!(
            "{}: {after} triangles, from {before}{limit}",
            self.path.display()
        ))
    }
}
