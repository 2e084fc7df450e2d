use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use worley::Density;
use worley_bake::{Area, DensityMap, MAX_IMAGE_BYTES, decode_image};

use super::exactly;
use crate::file;

/// `--density`, with its range and box.
#[derive(clap::Args)]
#[command(next_help_heading = "Density")]
pub struct DensityArgs {
    /// A PNG, JPEG or EXR whose brightness says how many points each cell holds there
    #[arg(long, value_name = "FILE")]
    pub density: Option<PathBuf>,

    #[arg(long, value_name = "BLACK,WHITE", requires = "density", help = range_help())]
    density_range: Option<String>,

    /// The box that it covers, in cells [default: that of --origin and --cells, or one tile]
    #[arg(long, value_name = "X0,Y0,X1,Y1", requires = "density", allow_hyphen_values = true)]
    density_box: Option<String>,
}

fn range_help() -> String {
    let ([black, white], most) = (DensityMap::DEFAULT_RANGE, Density::MAX);
    format!(
        "Points to a cell where it is black, and white (1 to {most}) [default: {black},{white}]"
    )
}

impl DensityArgs {
    /// Reads the picture, if there is one, and lays it over `area`. The `output` may not replace it.
    pub fn load(&self, area: &Area, output: &Path) -> Result<Option<Density>> {
        let Some(path) = &self.density else { return Ok(None) };
        file::keep_apart(path, output)?;
        let image = decode_image(&file::read(path, MAX_IMAGE_BYTES)?, true);
        let mut map =
            DensityMap::new(image.with_context(|| format!("cannot read {}", path.display()))?);
        if let Some(text) = &self.density_range {
            map.range = exactly("density-range", text, "BLACK,WHITE")?;
        }
        if let Some(text) = &self.density_box {
            let [left, top, right, bottom] = exactly("density-box", text, "X0,Y0,X1,Y1")?;
            map.bounds = Some([[left, top], [right, bottom]]);
        }
        Ok(Some(map.over(area)?))
    }
}

/// The end of the line that reports a file: how dense its pattern is.
pub fn describe(density: Option<&Density>) -> String {
    density.map_or_default(|density| {
        let [least, most] = density.range();
        format!(", at {least:.0} to {most:.0} points to a cell")
    })
}
