use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use worley::Worley;
use worley_bake::Error;

use crate::args::{AreaArgs, PlacementArgs};
use crate::file;
use crate::positions::AXES;
use crate::report::Progress;

const MAX_POINTS: f64 = 1e8;

/// List every point in a box as CSV: x,y[,z[,w]],id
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
        let worley = area.pattern(settings, min.len())?;

        // A sliver of a cell costs as much to search as all of it.
        let cells: f64 = min.iter().zip(&max).map(|(low, high)| (high - low).ceil()).product();
        let count = cells * f64::from(settings.points);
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
    worley: &Worley,
    corners: [&[f64]; 2],
    count: f64,
    out: &mut dyn Write,
) -> Result<(), Error> {
    let [min, max] = corners.map(|corner| std::array::from_fn(|axis| corner[axis]));
    let progress = Progress::start();
    writeln!(out, "{},id", AXES[..D].join(","))?;
    for (index, point) in worley.points::<D>(min, max)?.enumerate() {
        // The shortest digits that read back as the same number.
        point.position.iter().try_for_each(|coordinate| write!(out, "{coordinate},"))?;
        writeln!(out, "{}", point.id)?;
        if index % 4096 == 0 {
            progress.set(index as f64 / count);
        }
    }
    Ok(())
}
