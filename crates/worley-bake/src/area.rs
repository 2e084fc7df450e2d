use worley::{Grid, MAX_COORDINATE as REACH, Settings, Worley};

use crate::size::crossed;
use crate::{Edges, Error};

/// A box of the pattern: the options `cells`, `origin` and `tile` of every interface.
///
/// ```
/// use worley::Settings;
/// use worley_bake::Area;
///
/// let area = Area { tile: true, ..Area::default() };
/// let (worley, grid) = area.grid(Settings::default(), &[1024, 512])?;
/// assert_eq!(worley.settings().period, [8, 4, 0, 0]);
/// assert_eq!(grid.coordinate(1, 0), 0.5 * 8.0 / 1024.0);
/// assert!(area.grid(Settings::default(), &[]).is_err());
/// # Ok::<(), worley_bake::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Area {
    /// The cells across x, which keeps them square, or the cells along each axis.
    pub cells: Vec<f64>,
    /// The lowest corner, in cells. Missing coordinates are zero.
    pub origin: Vec<f64>,
    /// Whether `cells` is the pattern's period.
    pub tile: bool,
}

impl Default for Area {
    fn default() -> Self {
        Self { cells: vec![8.0], origin: Vec::new(), tile: false }
    }
}

impl Area {
    /// The pattern and the grid that cover this area with `size` samples.
    ///
    /// An origin with more coordinates than `size` has axes takes a slice. The slice's own axes
    /// tile with their number in `cells`, or with its only number.
    pub fn grid(&self, settings: Settings, size: &[usize]) -> Result<(Worley, Grid), Error> {
        self.grid_with(Edges::Inside, settings, size)
    }

    /// As [`grid`](Self::grid), with the outermost samples where `edges` puts them.
    pub fn grid_with(
        &self,
        edges: Edges,
        settings: Settings,
        size: &[usize],
    ) -> Result<(Worley, Grid), Error> {
        if !(2..=4).contains(&size.len()) {
            return Err(worley::Error::Dimensions(size.len()).into());
        }
        let steps = edges.steps(size)?;
        let cells = self.cells_under(&steps)?;
        let mut step: Vec<f64> = steps.iter().zip(&cells).map(|(&n, c)| c / n as f64).collect();
        if self.cells.len() == 1 {
            step.fill(cells[0] / steps[0] as f64);
        }
        let worley = self.build(settings, &cells)?;
        let mut origin = self.corner(size.len().max(self.origin.len()), &cells[..size.len()])?;
        // A grid's first sample lies half a step from its origin.
        origin.iter_mut().zip(&step).for_each(|(at, step)| *at += (edges.inset() - 0.5) * step);
        Ok((worley, Grid::new(size, step[0]).with_step(step).with_origin(origin)))
    }

    /// The same area with its cells along each axis spelled out, as `size` samples cover it.
    pub fn under(&self, size: &[usize]) -> Result<Self, Error> {
        Ok(Self { cells: self.cells_under(size)?, ..self.clone() })
    }

    fn cells_under(&self, size: &[usize]) -> Result<Vec<f64>, Error> {
        let mut cells = self.cells_along(size.len(), size.len().max(self.origin.len()))?;
        // Without samples there are no proportions to keep.
        if let ([across], false) = (&self.cells[..], size.contains(&0)) {
            for axis in 1..size.len() {
                cells[axis] = across * size[axis] as f64 / size[0] as f64;
            }
        }
        Ok(cells)
    }

    /// The pattern for samples at given positions, which only `tile` ties to this area.
    pub fn pattern(&self, settings: Settings, dimensions: usize) -> Result<Worley, Error> {
        if dimensions > 4 {
            return Err(worley::Error::Dimensions(dimensions).into());
        }
        self.build(settings, &self.cells_along(dimensions, dimensions)?)
    }

    /// The area's lowest and highest corner. One number in `cells` stands for every axis.
    pub fn bounds(&self) -> Result<[Vec<f64>; 2], Error> {
        let dimensions = self.cells.len().max(self.origin.len()).max(2);
        let cells = self.cells_along(dimensions, dimensions)?;
        let min = self.corner(dimensions, &cells)?;
        let max = min.iter().zip(&cells).map(|(low, length)| low + length).collect();
        Ok([min, max])
    }

    /// `cells` for at least `axes` axes and at most `dimensions`.
    fn cells_along(&self, axes: usize, dimensions: usize) -> Result<Vec<f64>, Error> {
        let refuse = |problem| Err(Error::option("cells", problem));
        if self.origin.len() == 1 || self.origin.len() > 4 {
            let problem = format!("must have 2 to 4 coordinates, not {}", self.origin.len());
            return Err(Error::option("origin", problem));
        }
        if let Some(bad) = self.cells.iter().find(|&&cells| !(cells > 0.0 && cells <= REACH)) {
            return refuse(format!("must be above 0 and at most {REACH}, not {bad:?}"));
        }
        match self.cells.len() {
            1 => Ok(vec![self.cells[0]; dimensions]),
            count if count > 4 => refuse(format!("must have 1 to 4 numbers, not {count}")),
            count if (axes..=dimensions).contains(&count) => Ok(self.cells.clone()),
            count => refuse(format!("must have 1 number, or {axes} for {axes} axes, not {count}")),
        }
    }

    /// The origin, with every coordinate, once the box is known to be within reach.
    fn corner(&self, dimensions: usize, cells: &[f64]) -> Result<Vec<f64>, Error> {
        let mut origin = self.origin.clone();
        origin.resize(dimensions, 0.0);
        for (axis, &low) in origin.iter().enumerate() {
            let high = low + cells.get(axis).unwrap_or(&0.0);
            if !(low >= -REACH && high <= REACH) {
                let name = if low == 0.0 { "cells" } else { "origin" };
                let problem = format!("{low:?} to {high:?} is not within ±{REACH} cells");
                return Err(Error::option(name, problem));
            }
        }
        Ok(origin)
    }

    fn build(&self, mut settings: Settings, cells: &[f64]) -> Result<Worley, Error> {
        if self.tile {
            let whole: Vec<f64> = cells.iter().map(|cells| cells.round().max(1.0)).collect();
            if whole != cells {
                let (given, whole) = (crossed(cells), crossed(&whole));
                let problem =
                    format!("a tile needs whole cells, and this has {given}: try {whole}");
                return Err(Error::option("cells", problem));
            }
            settings.period = std::array::from_fn(|axis| cells.get(axis).map_or(0, |&n| n as u32));
        }
        settings.build().map_err(|error| match error {
            worley::Error::Option { name: "period", problem } => Error::option("cells", problem),
            error => error.into(),
        })
    }
}
