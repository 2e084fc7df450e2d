use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use worley::Graded;
use worley_bake::Error;

use crate::args::{AreaArgs, DensityArgs, PlacementArgs};
use crate::file;
use crate::positions::AXES;
use crate::report::Progress;

const MAX_POINTS: f64 = 1e8;

/// List every point in a box as CSV: x,y[,z[,w]],id. --variety and --density add more columns
#[derive(clap::Args)]
#[command(after_help = "For example: worley points --cells 8x8x8 --layout poisson -o points.csv")]
pub struct Args {
    /// The .csv file to write, or - for standard output
    #[arg(short = 'o', long = "out", value_name = "FILE", default_value = "-")]
    path: PathBuf,

    #[command(flatten)]
    area: AreaArgs,

    #[command(flatten)]
    placement: PlacementArgs,

    #[command(flatten)]
    density: DensityArgs,
}

impl Args {
    pub fn run(&self) -> Result<()> {
        let is_text = ["csv", "txt"].iter().any(|ending| file::has_extension(&self.path, ending));
        if self.path.extension().is_some() && !is_text {
            return Err(Error::option(
                "out",
                "points are written as text, so the name must end in .csv",
            )
            .into());
        }
        let (area, settings) = (self.area.area()?, self.placement.settings()?);
        let [min, max] = area.bounds()?;
        let density = self.density.load(&area, &self.path)?;
        let worley =
            area.pattern(settings, min.len())?.with_density(density).map_err(Error::from)?;

        // A sliver of a cell costs as much to search as all of it.
        let cells: f64 = min.iter().zip(&max).map(|(low, high)| (high - low).ceil()).product();
        let count =
            cells * worley.density().map_or(f64::from(settings.points), |d| d.range()[1].into());
        if count > MAX_POINTS {
            let problem =
                format!("the box holds about {count:.1e} points, and the limit is {MAX_POINTS}");
            return Err(Error::option("cells", problem).into());
        }
        file::write(&self.path, |out| match min.len() {
            2 => write::<2>(&worley, [&min, &max], count, out),
            3 => write::<3>(&worley, [&min, &max], count, out),
            _ => write::<4>(&worley, [&min, &max], count, out),
        })
    }
}

fn write<const D: usize>(
    worley: &Graded,
    corners: [&[f64]; 2],
    count: f64,
    out: &mut dyn Write,
) -> Result<(), Error> {
    let [min, max] = corners.map(|corner| std::array::from_fn(|axis| corner[axis]));
    let progress = Progress::start();
    let points = worley.points::<D>(min, max)?;
    let has_weights = worley.pattern().settings().variety > 0.0;
    let has_sizes = has_weights || worley.density().is_some();
    let more = [(has_sizes, ",size"), (has_weights, ",weight,has_cell")];
    let more: String = more.iter().filter(|column| column.0).map(|column| column.1).collect();
    writeln!(out, "{},id{more}", AXES[..D].join(","))?;
    for (index, point) in points.enumerate() {
        // The shortest digits that read back as the same number.
        point.position.iter().try_for_each(|coordinate| write!(out, "{coordinate},"))?;
        write!(out, "{}", point.id)?;
        if has_sizes {
            write!(out, ",{}", point.size)?;
        }
        if has_weights {
            write!(out, ",{},{}", point.weight, u8::from(point.has_cell))?;
        }
        writeln!(out)?;
        if index % 4096 == 0 {
            progress.set(index as f64 / count);
        }
    }
    Ok(())
}
