//! The grid of a tile, and how a box of samples is cut into parts.

use std::array::from_fn;

use worley::Grid;

use crate::Error;

/// The pixel centres of one tile, so that `p` runs from 0 to 1 along each axis.
///
/// Take a [`chunk`](Grid::chunk) for part of it, or move its origin by a fraction of a pixel to
/// anti-alias.
///
/// # Panics
/// Unless `size` has 1 to 4 axes. [`try_tile`] returns an error instead.
pub fn tile(size: &[usize]) -> Grid {
    let steps: Vec<f64> = size.iter().map(|&side| 1.0 / side.max(1) as f64).collect();
    Grid::new(size, 0.0).with_step(steps)
}

/// [`tile`], for a size that may have the wrong number of axes.
pub fn try_tile(size: &[usize]) -> Result<Grid, Error> {
    match size.len() {
        1..=4 => Ok(tile(size)),
        axes => Err(Error::Shape(format!("a grid has 1 to 4 axes, not {axes}"))),
    }
}

/// A box of samples, cut into smaller boxes that come with x fastest.
///
/// ```
/// use worley_recipe::Parts;
///
/// let bands: Vec<_> = Parts::new([100, 40, 1, 1], [100, 16, 1, 1]).iter().collect();
/// assert_eq!(bands.len(), 3);
/// assert_eq!((bands[2].start[1], bands[2].size[1], bands[2].first), (32, 8, 3200));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parts {
    whole: [usize; 4],
    part: [usize; 4],
}

/// One of [`Parts`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// The index of its first sample on each axis.
    pub start: [usize; 4],
    /// The number of its samples on each axis.
    pub size: [usize; 4],
    /// The index of its first sample in a buffer of the whole. The rest follow it there if the parts
    /// span the whole on the axes before some one, and are 1 thick on those after it.
    pub first: usize,
}

impl Parts {
    /// Cuts `whole` into boxes of the size `part`, or smaller at its far ends. A 0 in `part` is a 1.
    pub fn new(whole: [usize; 4], part: [usize; 4]) -> Self {
        Self { whole, part: part.map(|side| side.max(1)) }
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        (0..4).fold(1, |count, axis| count.saturating_mul(self.along(axis)))
    }

    /// The part with this index, if there are so many.
    pub fn get(&self, mut index: usize) -> Option<Part> {
        if index >= self.count() {
            return None;
        }
        let start: [usize; 4] = from_fn(|axis| {
            let place = index % self.along(axis);
            index /= self.along(axis);
            place * self.part[axis]
        });
        let size = from_fn(|axis| self.part[axis].min(self.whole[axis] - start[axis]));
        let first = (0..4).rfold(0_usize, |first, axis| {
            first.saturating_mul(self.whole[axis]).saturating_add(start[axis])
        });
        Some(Part { start, size, first })
    }

    /// Each part in turn.
    pub fn iter(self) -> impl Iterator<Item = Part> {
        (0..).map_while(move |index| self.get(index))
    }

    fn along(&self, axis: usize) -> usize {
        self.whole[axis].div_ceil(self.part[axis])
    }
}

impl Part {
    /// The number of its samples.
    pub fn samples(&self) -> usize {
        self.size.iter().fold(1, |count, &side| count.saturating_mul(side))
    }

    /// This part of a grid that covers the whole.
    pub fn of(&self, grid: &Grid) -> Grid {
        let axes = grid.size().len();
        grid.chunk(&self.start.map(|index| index as i64)[..axes], &self.size[..axes])
    }
}
