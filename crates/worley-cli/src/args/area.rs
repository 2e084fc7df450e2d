use worley_bake::{Area, Error};

use super::numbers;

/// `--cells`, `--origin` and `--tile`.
#[derive(clap::Args)]
pub struct AreaArgs {
    /// Cells across x, or along each axis: 8, 8x4, 8x8x2 [default: 8]
    #[arg(long, value_name = "CELLS")]
    pub cells: Option<String>,

    /// The lowest corner, in cells [default: 0,0]
    #[arg(long, value_name = "X,Y[,Z[,W]]", allow_hyphen_values = true)]
    pub origin: Option<String>,

    /// Repeat the pattern, with --cells as its period
    #[arg(long)]
    pub tile: bool,
}

impl AreaArgs {
    pub fn area(&self) -> Result<Area, Error> {
        let mut area = Area { tile: self.tile, ..Area::default() };
        if let Some(text) = &self.cells {
            area.cells = numbers("cells", text, &['x', 'X', '×'])?;
        }
        if let Some(text) = &self.origin {
            area.origin = numbers("origin", text, &[','])?;
        }
        Ok(area)
    }
}
