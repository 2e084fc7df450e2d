use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use worley::{Graded, Labels, Worley};
use worley_bake::{
    Area, Edges, Error, Format, Noise, Planes, Quantity, Raster, Reading, Region, Size,
};

use crate::args::{
    AreaArgs, DensityArgs, MachineArgs, OutputArgs, PatternArgs, Suggest, density, exactly,
};
use crate::positions::{self, AXES, Positions};
use crate::{file, report};

/// Bake one value of the noise into an image, a volume or an array
#[derive(clap::Args)]
#[command(after_help = "For example: worley noise --value edge --cells 16 --tile -o cracks.png")]
// It makes no animations.
#[command(mut_arg("fps", |fps| fps.hide(true)))]
pub struct Args {
    #[command(flatten)]
    output: OutputArgs,

    /// Samples along each axis, x first: 1024, 1024x512, 128x128x64. An --origin with more
    /// coordinates takes a slice
    #[arg(long, default_value = "1024")]
    size: String,

    #[command(flatten)]
    area: AreaArgs,

    #[arg(long, value_name = "NAME", default_value = "inside", help = Edges::HELP,
        value_parser = Suggest(Edges::NAMES.into()))]
    edges: String,

    /// Sample at the points of an (N, D) .npy or a CSV, in cells. Writes .npy or .csv
    #[arg(long, value_name = "FILE", conflicts_with_all = ["size", "origin", "edges", "bits", "gpu"])]
    at: Option<PathBuf>,

    /// What to compute. Also random:N, and offset:x, y, z or w to the nearest point
    #[arg(long, value_name = "NAME", default_value = "f1", value_parser = Suggest(Reading::names()))]
    value: String,

    /// Its slope along this axis, per cell, in place of the value itself
    #[arg(long, value_name = "AXIS", value_parser = Suggest(Quantity::AXES.into()))]
    slope: Option<String>,

    /// The values that become 0 (black) and 1 (white) [default: floats stay as they are, and
    /// other formats get a range that fits the settings]
    #[arg(long, value_name = "LO,HI", allow_hyphen_values = true)]
    range: Option<String>,

    /// Take the result from 1, which swaps black and white
    #[arg(long)]
    invert: bool,

    #[command(flatten)]
    pattern: PatternArgs,

    #[command(flatten)]
    density: DensityArgs,

    #[command(flatten)]
    machine: MachineArgs,
}

impl Args {
    pub fn run(&self) -> Result<()> {
        match &self.at {
            Some(path) => self.at_points(path),
            None => self.on_grid(),
        }
    }

    /// `area` has its cells along each axis.
    fn noise(&self, worley: Worley, area: &Area) -> Result<Noise<Graded>> {
        let range =
            self.range.as_deref().map(|text| exactly("range", text, "LO,HI")).transpose()?;
        let mut quantity = self.value.parse::<Reading>()?.quantity();
        if let Some(axis) = &self.slope {
            quantity = quantity.with_slope(axis)?;
        }
        let density = self.density.load(area, &self.output.path)?;
        let worley = worley.with_level(self.machine.level()).with_density(density);
        Ok(Noise { worley: worley.map_err(Error::from)?, quantity, range, invert: self.invert })
    }

    fn on_grid(&self) -> Result<()> {
        let encoding = self.output.encoding()?;
        let area = self.area.area()?;
        let (edges, size) = (self.edges.parse::<Edges>()?, self.size.parse::<Size>()?);
        let (worley, grid) = area.grid_with(edges, self.pattern.settings()?, &size)?;
        let area = area.under(&edges.steps(&size)?)?;
        let mut noise = self.noise(worley, &area)?;
        noise.range = noise.range_in(encoding, grid.dimensions())?;
        if self.value.parse::<Reading>()? == Reading::Label {
            let labels = area.labels(&noise.worley)?;
            let (legend, raster) = (legend(&labels), Raster::labels_on_grid(labels, grid));
            return report::say(self.output.write(&raster, encoding, &self.machine)? + &legend);
        }
        let device = self.machine.device()?;
        let raster = noise.clone().on_grid(grid, encoding, &*device)?;

        let mut line = self.output.write(&raster, encoding, &self.machine)?;
        if let Some([low, high]) = noise.range {
            let [black, white] = if self.invert { [high, low] } else { [low, high] };
            line += &format!(", with {} from {black} (black) to {white} (white)", noise.quantity);
        }
        report::say(line + &density::describe(noise.worley.density()))
    }

    fn at_points(&self, input: &Path) -> Result<()> {
        let path = &self.output.path;
        let is_csv = file::has_extension(path, "csv") || path == Path::new("-");
        if !is_csv && !file::has_extension(path, "npy") {
            return Err(Error::option("out", "with --at, the name must end in .npy or .csv").into());
        }
        file::keep_apart(input, path)?;
        let (area, settings) = (self.area.area()?, self.pattern.settings()?);
        let is_label = self.value.parse::<Reading>()? == Reading::Label;
        if self.area.cells.is_some() && !area.tile && !is_label && self.density.density.is_none() {
            report::note(
                "note: positions are in cells already, so --cells matters only with --tile",
            );
        }

        let positions = positions::read(input)?;
        let noise = self.noise(area.pattern(settings, positions.dimensions)?, &area)?;
        let name = self.slope.as_ref().map_or(self.value.clone(), |_| noise.quantity.to_string());
        let encoding = Format::Npy.into();
        let (coordinates, dimensions) = (&positions.coordinates, positions.dimensions);
        let raster = if is_label {
            noise.range_in(encoding, dimensions)?;
            let labels = area.under(&vec![1; dimensions])?.labels(&noise.worley)?;
            Raster::labels_at_points(labels, coordinates, dimensions)
        } else {
            noise.at_points(coordinates, dimensions, encoding)?
        };
        if is_csv {
            file::write(path, |out| write_csv(&positions, &name, &raster, out))
        } else {
            let line = self.output.write(&raster, encoding, &self.machine)?;
            report::say(format_args!("{line} of {}D noise", positions.dimensions))
        }
    }
}

/// The end of the line that reports a file of labels.
fn legend(labels: &Labels) -> String {
    format!(", where labels below {} are the rows of `worley points`", labels.count())
}

/// Each position, followed by its value.
fn write_csv(
    positions: &Positions,
    name: &str,
    raster: &Raster,
    out: &mut dyn Write,
) -> Result<(), Error> {
    let points = positions.coordinates.chunks(positions.dimensions);
    let all = Region { start: [0; 4], size: [points.len(), 1, 1, 1], frame: 0 };
    let planes = raster.sample(&all)?;
    writeln!(out, "{},{name}", AXES[..positions.dimensions].join(","))?;
    for (index, point) in points.enumerate() {
        point.iter().try_for_each(|coordinate| write!(out, "{coordinate},"))?;
        match &planes {
            Planes::Floats(planes) => writeln!(out, "{}", planes[0][index])?,
            Planes::Ids(ids) => writeln!(out, "{}", ids[index])?,
            _ => return Err(Error::option("out", "a .csv can't hold this value: write .npy")),
        }
    }
    Ok(())
}
