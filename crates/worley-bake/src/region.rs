//! How a raster is cut into bands that follow each other in a file.

use worley::Grid;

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
        self.size.iter().product()
    }

    /// This region of a grid that covers the whole raster.
    pub fn of(&self, grid: &Grid) -> Grid {
        let axes = grid.size().len();
        grid.chunk(&self.start.map(|index| index as i64)[..axes], &self.size[..axes])
    }

    /// This region of a list of points, each of `dimensions` consecutive `coordinates`.
    #[doc(hidden)]
    pub fn among<'a, T>(&self, coordinates: &'a [T], dimensions: usize) -> &'a [T] {
        &coordinates[self.start[0] * dimensions..][..self.size[0] * dimensions]
    }
}

/// The bands of a raster. They depend on its size alone, so a file's bytes do too.
pub(crate) struct Bands {
    whole: [usize; 4],
    band: [usize; 4],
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
            [width, height, _, ..] if width * height <= Self::LARGE => {
                [width, height, Self::LARGE / (width * height), 1]
            }
            _ => [size[0], rows(size[0]), 1, 1],
        };
        Self { band, ..Self::whole_frames(size, frames) }
    }

    /// One band for each frame.
    pub fn whole_frames(size: &[usize], frames: usize) -> Self {
        let whole = std::array::from_fn(|axis| size.get(axis).copied().unwrap_or(1));
        Self { whole, band: whole, frames }
    }

    pub fn count(&self) -> usize {
        (0..4).map(|axis| self.along(axis)).product::<usize>() * self.frames
    }

    pub fn get(&self, mut index: usize) -> Region {
        let mut region = Region { start: [0; 4], size: [0; 4], frame: 0 };
        for axis in 0..4 {
            region.start[axis] = index % self.along(axis) * self.band[axis];
            region.size[axis] = self.band[axis].min(self.whole[axis] - region.start[axis]);
            index /= self.along(axis);
        }
        Region { frame: index, ..region }
    }

    fn along(&self, axis: usize) -> usize {
        self.whole[axis].div_ceil(self.band[axis])
    }
}
