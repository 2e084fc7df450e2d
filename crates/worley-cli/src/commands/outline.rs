use std::path::PathBuf;

use anyhow::Result;
use worley_bake::Error;
use worley_geometry::{Outline, parse_length};

use crate::args::{AreaArgs, DensityArgs, PatternArgs};
use crate::{file, report};

/// These are taken so that a pattern with no polygons is told why, but they are not offered.
const HIDDEN: [&str; 8] = [
    "metric",
    "smoothness",
    "octaves",
    "lacunarity",
    "gain",
    "warp",
    "warp-frequency",
    "warp-octaves",
];

/// Write the cells as closed paths in real units, for a laser cutter or a vector editor
#[derive(clap::Args)]
#[command(
    after_help = "For example: worley outline --cells 12x8 --gap 2mm --round 1mm -o cells.svg"
)]
#[command(mut_args = |arg: clap::Arg| {
    let is_hidden = HIDDEN.contains(&arg.get_id().as_str());
    arg.hide(is_hidden)
})]
pub struct Args {
    /// The file to write: .svg or .geojson
    #[arg(short = 'o', long = "out", value_name = "FILE")]
    path: PathBuf,

    /// The frame's width, in mm, cm, m, in, pt or px
    #[arg(long, value_name = "LENGTH", default_value = "200mm", allow_hyphen_values = true)]
    width: String,

    /// The frame's height. Two numbers of --cells are stretched to it [default: as --cells has it]
    #[arg(long, value_name = "LENGTH", allow_hyphen_values = true)]
    height: Option<String>,

    /// The space between pieces
    #[arg(long, value_name = "LENGTH", default_value = "0mm", allow_hyphen_values = true)]
    gap: String,

    /// The radius of their corners
    #[arg(long, value_name = "LENGTH", default_value = "0mm", allow_hyphen_values = true)]
    round: String,

    /// Drop pieces that are narrower than this [default: half the gap]
    #[arg(long, value_name = "LENGTH", allow_hyphen_values = true)]
    min_width: Option<String>,

    #[command(flatten)]
    area: AreaArgs,

    #[command(flatten)]
    pattern: PatternArgs,

    #[command(flatten)]
    density: DensityArgs,
}

impl Args {
    pub fn run(&self) -> Result<()> {
        let is_svg = file::has_extension(&self.path, "svg");
        if !is_svg
            && !["geojson", "json"].iter().any(|ending| file::has_extension(&self.path, ending))
        {
            return Err(
                Error::option("out", "an outline's name must end in .svg or .geojson").into()
            );
        }
        let optional = |name, text: &Option<String>| {
            text.as_deref().map(|text| parse_length(name, text)).transpose()
        };
        let outline = Outline {
            area: self.area.area()?,
            width: parse_length("width", &self.width)?,
            height: optional("height", &self.height)?,
            gap: parse_length("gap", &self.gap)?,
            round: parse_length("round", &self.round)?,
            min_width: optional("min-width", &self.min_width)?,
        };
        let density = self.density.load(&outline.frame()?, &self.path)?;
        let drawing = outline.draw_with(self.pattern.settings()?, density)?;
        file::write(&self.path, |out| {
            Ok(if is_svg { drawing.write_svg(out) } else { drawing.write_geojson(out) }?)
        })?;

        let ([width, height], pieces) =
            (drawing.size.map(|side| side as f32), drawing.pieces.len());
        let mut line = format!("{}: {width} x {height} mm, {pieces} pieces", self.path.display());
        if drawing.dropped > 0 {
            line += &format!(", and {} dropped as too narrow", drawing.dropped);
        }
        report::say(line)
    }
}
