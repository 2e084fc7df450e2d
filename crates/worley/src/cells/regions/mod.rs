//! Cells as regions that blend into each other.
//!
//! The search gives each sample's F1, which says exactly how far to look. Runs of samples then
//! share one short list of points, and each point that matters to a *block* of sixteen samples
//! leaves a *layer* of sixteen weights. So nothing is sorted or unpacked for a single sample.

mod listed;
mod weights;

use std::fmt;

use crate::density::Density;
use crate::error::Error;
use crate::pattern::Point;
use crate::samples::{Coordinate, Samples};
use crate::worley::Worley;
use weights::Weights;

/// For each sample of a chunk, the cells near it and their weights. From [`Worley::regions`].
///
/// Keep one and [`fill`](Self::fill) it chunk after chunk: it reuses its memory.
pub struct Regions<const D: usize> {
    weights: Box<Weights>,
    points: Vec<Point<D>>,
}

impl Worley {
    /// Blends between cells, from `radius` cells before each border to as far beyond it.
    ///
    /// A point at distance `d` weighs `max(1 - (d - F1) / (2 * radius), 0)³`, divided by the sum
    /// over all points. So weights sum to one and are continuous, junctions included, and every
    /// cell that comes nearer than `radius` has one. They follow the metric and the warp, and have
    /// the same bits in any chunk and on every CPU.
    ///
    /// ```
    /// use worley::{Grid, Worley};
    ///
    /// let mut regions = Worley::new(42).regions::<2>(0.1)?;
    /// regions.fill(&Grid::new([16, 16], 1.0 / 64.0))?;
    ///
    /// // Decide once for each cell, and blend for every sample.
    /// let levels: Vec<f32> = regions.points().iter().map(|p| worley::random(p.id, 0)).collect();
    /// let mut heights = [0.0; 256];
    /// regions.blend(&levels, &mut heights)?;
    ///
    /// let first: f32 = regions.weights(0).map(|(cell, weight)| weight * levels[cell]).sum();
    /// assert_eq!(first, heights[0]);
    /// # Ok::<(), worley::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless `radius` is from 0.001 to 2, and the pattern has one octave and no variety.
    pub fn regions<const D: usize>(&self, radius: f32) -> Result<Regions<D>, Error> {
        self.regions_under(None, radius)
    }

    /// [`Self::regions`], under any density.
    pub(crate) fn regions_under<const D: usize>(
        &self,
        density: Option<&Density>,
        radius: f32,
    ) -> Result<Regions<D>, Error> {
        const { assert!(2 <= D && D <= 4, "a position has 2, 3 or 4 coordinates") };
        Ok(Regions { weights: Weights::new(*self, density, radius, D)?, points: Vec::new() })
    }
}

impl<const D: usize> Regions<D> {
    /// Replaces the samples with these, on this thread.
    ///
    /// # Errors
    /// Unless they have `D` coordinates, and no seeds of their own.
    pub fn fill<'a>(&mut self, samples: impl Into<Samples<'a>>) -> Result<(), Error> {
        self.weights.fill(&samples.into())?;
        self.points.clear();
        self.points.extend(self.weights.listed.used.iter().map(|point| point.truncated()));
        Ok(())
    }

    /// Replaces the samples with one position, and gives its cells' points and their weights.
    pub fn at<T: Coordinate>(
        &mut self,
        position: impl Into<[T; D]>,
    ) -> impl Iterator<Item = (Point<D>, f32)> {
        self.fill(&[position.into()]).expect("it has D coordinates");
        self.weights(0).map(|(cell, weight)| (self.points[cell], weight))
    }

    /// How many samples there are.
    pub fn len(&self) -> usize {
        self.weights.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The point of each cell that has a weight at some sample, once and in no set order.
    pub fn points(&self) -> &[Point<D>] {
        &self.points
    }

    /// A sample's cells, as indices into [`points`](Self::points), and their weights, which are
    /// above zero. They come in lattice order, so a sum over them is the same in any chunk. A sample
    /// that is NaN or out of range has none.
    ///
    /// # Panics
    /// If there is no such sample.
    #[inline]
    #[track_caller]
    pub fn weights(&self, sample: usize) -> impl Iterator<Item = (usize, f32)> {
        self.weights.of(sample)
    }

    /// [`weights`](Self::weights), or `None` if there is no such sample.
    #[inline]
    pub fn try_weights(&self, sample: usize) -> Option<impl Iterator<Item = (usize, f32)>> {
        (sample < self.len()).then(|| self.weights(sample))
    }

    /// Writes each sample's weighted mean of `values`, which has one for each of
    /// [`points`](Self::points). A sample with no cells gets NaN.
    ///
    /// # Errors
    /// If either has the wrong length.
    pub fn blend(&self, values: &[f32], out: &mut [f32]) -> Result<(), Error> {
        self.weights.blend(values, out)
    }
}

impl<const D: usize> fmt::Debug for Regions<D> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut debug = f.debug_struct("Regions");
        debug.field("len", &self.len()).field("points", &self.points).finish_non_exhaustive()
    }
}
