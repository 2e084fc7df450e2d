//! A pattern together with a density.

use crate::cells::{Labels, Polygons, Regions};
use crate::density::Density;
use crate::error::Error;
use crate::pattern::{Layout, Neighbor, Point};
use crate::range::Measure;
use crate::samples::{Coordinate, Samples};
use crate::settings::Settings;
use crate::values::{Output, Value};
use crate::worley::Worley;

/// A pattern whose cells may vary in size from place to place, from [`Worley::with_density`].
///
/// Its methods are those of [`Worley`] with the same names.
#[derive(Clone, Debug, PartialEq)]
pub struct Graded {
    pattern: Worley,
    density: Option<Density>,
}

impl Worley {
    /// Gives each lattice cell as many points as `density` asks for there. With `None`, or a density
    /// of 1, it is this pattern.
    ///
    /// ```
    /// use worley::{Density, Grid, Value, Worley};
    ///
    /// // From 1 point to a cell on the left, to 100 on the right.
    /// let density = Density::from_fn(|at| 100f32.powf(at[0] as f32 / 4.0));
    /// let cells = Worley::new(42).with_density(density)?;
    /// let mut cracks = vec![0.0; 256 * 256];
    /// cells.fill(&Grid::new([256, 256], 1.0 / 64.0), Value::Edge, &mut cracks)?;
    /// # Ok::<(), worley::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless the layout is `grid`, with one point to a cell.
    pub fn with_density(self, density: impl Into<Option<Density>>) -> Result<Graded, Error> {
        let (density, Settings { layout, points, .. }) = (density.into(), *self.settings());
        let refuse = |problem| Err(Error::option("density", problem));
        match density {
            Some(_) if layout != Layout::Grid => refuse(format!("needs layout grid, not {layout}")),
            Some(_) if points != 1 => {
                refuse(format!("sets the points in each cell, so points must be 1, not {points}"))
            }
            _ => Ok(Graded { pattern: self, density }),
        }
    }
}

impl From<Worley> for Graded {
    fn from(pattern: Worley) -> Self {
        Self { pattern, density: None }
    }
}

#[allow(clippy::missing_errors_doc, reason = "they are those of `Worley`")]
impl Graded {
    /// The pattern without its density.
    pub fn pattern(&self) -> &Worley {
        &self.pattern
    }

    /// The density, if there is one.
    pub fn density(&self) -> Option<&Density> {
        self.density.as_ref()
    }

    fn graded<'a>(&'a self, samples: Samples<'a>) -> Samples<'a> {
        Samples { density: self.density(), ..samples }
    }

    /// See [`Worley::fill`].
    pub fn fill<'a>(
        &self,
        samples: impl Into<Samples<'a>>,
        value: Value,
        out: &mut [f32],
    ) -> Result<(), Error> {
        self.pattern.fill(self.graded(samples.into()), value, out)
    }

    /// See [`Worley::fill_many`].
    pub fn fill_many<'a>(
        &self,
        samples: impl Into<Samples<'a>>,
        outputs: &mut [Output],
    ) -> Result<(), Error> {
        self.pattern.fill_many(self.graded(samples.into()), outputs)
    }

    /// See [`Worley::par_fill`].
    #[cfg(feature = "rayon")]
    pub fn par_fill<'a>(
        &self,
        samples: impl Into<Samples<'a>>,
        value: Value,
        out: &mut [f32],
    ) -> Result<(), Error> {
        self.pattern.par_fill(self.graded(samples.into()), value, out)
    }

    /// See [`Worley::par_fill_many`].
    #[cfg(feature = "rayon")]
    pub fn par_fill_many<'a>(
        &self,
        samples: impl Into<Samples<'a>>,
        outputs: &mut [Output],
    ) -> Result<(), Error> {
        self.pattern.par_fill_many(self.graded(samples.into()), outputs)
    }

    /// See [`Worley::try_value`].
    pub fn value<T: Coordinate, const D: usize>(
        &self,
        value: Value,
        position: impl Into<[T; D]>,
    ) -> Result<f32, Error> {
        if self.density.is_none() {
            return self.pattern.try_value(value, position);
        }
        let mut out = [0.0];
        self.fill(&[position.into()], value, &mut out).map(|()| out[0])
    }

    /// See [`Worley::nearest`].
    #[track_caller]
    pub fn nearest<const K: usize, T: Coordinate, const D: usize>(
        &self,
        position: impl Into<[T; D]>,
    ) -> [Neighbor<D>; K] {
        self.pattern.nearest_under(self.density(), position.into())
    }

    /// See [`Worley::points`].
    pub fn points<const D: usize>(
        &self,
        min: [f64; D],
        max: [f64; D],
    ) -> Result<impl Iterator<Item = Point<D>> + use<D>, Error> {
        self.pattern.points_under(self.density(), min, max)
    }

    /// See [`Worley::polygons`].
    pub fn polygons(&self, min: [f64; 2], max: [f64; 2]) -> Result<Polygons, Error> {
        self.pattern.polygons_under(self.density(), min, max)
    }

    /// See [`Labels::new`].
    pub fn labels(&self, min: &[f64], max: &[f64]) -> Result<Labels, Error> {
        Labels::under(&self.pattern, self.density(), min, max)
    }

    /// See [`Worley::regions`].
    pub fn regions<const D: usize>(&self, radius: f32) -> Result<Regions<D>, Error> {
        self.pattern.regions_under(self.density(), radius)
    }

    /// See [`Worley::range`]. It is that of the largest cells: those of the least density.
    pub fn range(&self, value: Value, dimensions: usize) -> [f32; 2] {
        self.pattern.range_under(self.density(), Measure::Value(value), dimensions)
    }

    /// See [`Worley::slope_range`].
    pub fn slope_range(&self, value: Value, dimensions: usize) -> [f32; 2] {
        self.pattern.range_under(self.density(), Measure::Slope(value), dimensions)
    }
}
