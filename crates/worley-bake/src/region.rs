//! How a raster is cut into bands that follow each other in a file.

use worley::Grid;
use worley_recipe::{Part, Parts};

use crate::{Error, Size};

/// A box of samples in one frame. Axes that the raster lacks have start 0 and size 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// The index of the first sample on each axis.
    pub start: [usize; 4],
    /// The number of samples on each axis.
    pub size: [usize; 4],
    /// The frame of an animation, or 0.
    pub frame: usize,
}

impl Region {
    /// The number of samples.
    pub fn samples(&self) -> usize {
        self.size.iter().fold(1, |count, &side| count.saturating_mul(side))
    }

    /// This region of a grid that covers the whole raster.
    pub fn of(&self, grid: &Grid) -> Grid {
        let axes = grid.size().len();
        grid.chunk(&self.start.map(|index| index as i64)[..axes], &self.size[..axes])
    }

    /// This region of a list of points, each of `dimensions` consecutive `coordinates`.
    pub(crate) fn among<'a, T>(&self, coordinates: &'a [T], dimensions: usize) -> &'a [T] {
        &coordinates[self.start[0] * dimensions..][..self.size[0] * dimensions]
    }

    /// Refuses a region that is not within so many `frames` of a raster of this `size`.
    pub(crate) fn check(&self, size: &[usize], frames: usize) -> Result<(), Error> {
        let fits = |axis: usize| {
            self.start[axis].saturating_add(self.size[axis]) <= *size.get(axis).unwrap_or(&1)
        };
        if !(0..4).all(fits) || self.frame >= frames {
            let problem = format!("{self:?} is not within {frames} frames of {size:?}");
            return Err(Error::Sampling(problem.into()));
        } else if self.samples() as u64 > Size::MAX_SAMPLES {
            let problem = format!("{self:?} is over the limit of {} samples", Size::MAX_SAMPLES);
            return Err(Error::Sampling(problem.into()));
        }
        Ok(())
    }
}

/// The part in the first frame.
impl From<Part> for Region {
    fn from(Part { start, size, .. }: Part) -> Self {
        Self { start, size, frame: 0 }
    }
}

/// The bands of a raster. They depend on its size alone, so a file's bytes do too.
pub(crate) struct Bands {
    parts: Parts,
    frames: usize,
}

impl Bands {
    /// Enough samples to pay for a job, and few enough to share a small image among the cores.
    const SMALL: usize = 1 << 14;
    /// Few enough samples that a band's planes stay in the cache.
    const LARGE: usize = 1 << 18;

    pub fn new(size: &[usize], frames: usize) -> Self {
        // The search is fastest on compact boxes, so bands are never very thin.
        let rows = |width: usize| (Self::SMALL / width).max(64).min(Self::LARGE / width).max(16);
        let band = match *size {
            [_] => [Self::SMALL, 1, 1, 1],
            [width, height, _, ..] if width.saturating_mul(height) <= Self::LARGE => {
                [width, height, Self::LARGE / (width * height), 1]
            }
            _ => [size[0], rows(size[0]), 1, 1],
        };
        Self { parts: Parts::new(padded(size), band), frames }
    }

    /// One band for each frame.
    pub fn whole_frames(size: &[usize], frames: usize) -> Self {
        Self { parts: Parts::new(padded(size), padded(size)), frames }
    }

    pub fn count(&self) -> usize {
        self.parts.count() * self.frames
    }

    pub fn get(&self, index: usize) -> Region {
        let part = self.parts.get(index % self.parts.count()).expect("a remainder is in range");
        Region { frame: index / self.parts.count(), ..part.into() }
    }
}

fn padded(size: &[usize]) -> [usize; 4] {
    std::array::from_fn(|axis| size.get(axis).copied().unwrap_or(1))
}
