use std::path::{Path, PathBuf};

use anyhow::Result;
use worley_bake::{Encoding, Error, Format, Raster};

use super::{BakeArgs, MachineArgs};
use crate::file;

/// The file that a raster goes to.
#[derive(clap::Args)]
pub struct OutputArgs {
    /// The file to write: .png, .exr, .npy, .ktx2, .dds, .gif, or 16-bit .raw or .r16
    #[arg(short = 'o', long = "out", value_name = "FILE")]
    pub path: PathBuf,

    #[command(flatten)]
    encoding: BakeArgs<Encoding>,
}

impl OutputArgs {
    pub fn encoding(&self) -> Result<Encoding, Error> {
        let format: Format = self.path.extension().unwrap_or_default().to_string_lossy().parse()?;
        self.encoding.apply(format.into())
    }

    /// Writes `raster`, and returns a line that describes the file.
    pub fn write(
        &self,
        raster: &Raster,
        encoding: Encoding,
        machine: &MachineArgs,
    ) -> Result<String> {
        machine.work(|work| file::write(&self.path, |out| raster.write(encoding, out, work)))?;
        Ok(Self::describe(&self.path, raster, encoding))
    }

    pub fn describe(path: &Path, raster: &Raster, encoding: Encoding) -> String {
        let shape = raster.shape();
        let sides: Vec<String> = shape.size.iter().map(usize::to_string).collect();
        let mut line = format!("{}: {}", path.display(), sides.join("x"));
        if sides.len() == 1 {
            line += " samples";
        }
        if let Some(frames) = shape.frames {
            line += &format!(", {frames} frames");
        }
        // Importers guess these wrong.
        if let Some([columns, rows]) = raster.atlas(encoding) {
            let slice = sides[..2].join("x");
            line +=
                &format!(", as an atlas of {columns} columns and {rows} rows of {slice} slices");
        }
        line
    }
}
