use std::ops::RangeInclusive;

use crate::error::{Error, or_panic};

/// Evenly spaced samples, addressed by integer index.
///
/// Sample `i` of an axis lies at `origin + (i + 0.5) * step`, in cells. It is computed from the
/// index, so a [`chunk`](Self::chunk) has exactly the samples of the grid that it came from. In a
/// buffer, x varies fastest.
///
/// ```
/// use worley::Grid;
///
/// let image = Grid::new([1024, 512], 1.0 / 64.0); // 64 samples for each cell
/// let slice = image.with_origin([0.0, 0.0, 2.5]); // the plane z = 2.5 of 3D noise
/// let far = slice.chunk([-1_000_000, 0], [64, 64]);
/// assert_eq!((far.dimensions(), far.len()), (3, 4096));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    axes: usize,
    dimensions: usize,
    start: [i64; 4],
    size: [usize; 4],
    origin: [f64; 4],
    step: [f64; 4],
}

impl Grid {
    /// A grid with `size` samples along each axis, `step` cells apart, with a corner at the origin.
    ///
    /// # Panics
    /// Unless `size` has 1 to 4 axes.
    #[track_caller]
    pub fn new(size: impl AsRef<[usize]>, step: f64) -> Self {
        or_panic(Self::try_new(size, step))
    }

    /// [`new`](Self::new), with an error in place of a panic.
    pub fn try_new(size: impl AsRef<[usize]>, step: f64) -> Result<Self, Error> {
        let axes = count("size", size.as_ref().len(), 1..=4)?;
        let mut grid = Self {
            axes,
            dimensions: axes.max(2),
            start: [0; 4],
            size: [1; 4],
            origin: [0.0; 4],
            step: [0.0; 4],
        };
        grid.size[..axes].copy_from_slice(size.as_ref());
        grid.step[..axes].fill(step);
        Ok(grid)
    }

    /// Sets the distance between samples along each axis, in cells.
    ///
    /// # Panics
    /// Unless there is one step for each axis.
    #[must_use]
    #[track_caller]
    pub fn with_step(self, step: impl AsRef<[f64]>) -> Self {
        or_panic(self.try_with_step(step))
    }

    /// [`with_step`](Self::with_step), with an error in place of a panic.
    pub fn try_with_step(mut self, step: impl AsRef<[f64]>) -> Result<Self, Error> {
        let axes = count("step", step.as_ref().len(), self.axes..=self.axes)?;
        self.step[..axes].copy_from_slice(step.as_ref());
        Ok(self)
    }

    /// Moves the corner of sample 0. With more coordinates than the grid has axes, the grid is a
    /// slice through noise of that many dimensions, at exactly those further coordinates.
    ///
    /// # Panics
    /// With fewer coordinates than axes, or more than 4.
    #[must_use]
    #[track_caller]
    pub fn with_origin(self, origin: impl AsRef<[f64]>) -> Self {
        or_panic(self.try_with_origin(origin))
    }

    /// [`with_origin`](Self::with_origin), with an error in place of a panic.
    pub fn try_with_origin(mut self, origin: impl AsRef<[f64]>) -> Result<Self, Error> {
        let coordinates = count("origin", origin.as_ref().len(), self.axes..=4)?;
        self.dimensions = coordinates.max(2);
        self.origin = [0.0; 4];
        self.origin[..coordinates].copy_from_slice(origin.as_ref());
        Ok(self)
    }

    /// The `size` samples from index `start` on. They may lie outside this grid, at any index.
    ///
    /// # Panics
    /// Unless `start` and `size` have one item for each axis.
    #[must_use]
    #[track_caller]
    pub fn chunk(&self, start: impl AsRef<[i64]>, size: impl AsRef<[usize]>) -> Self {
        or_panic(self.try_chunk(start, size))
    }

    /// [`chunk`](Self::chunk), with an error in place of a panic.
    pub fn try_chunk(
        &self,
        start: impl AsRef<[i64]>,
        size: impl AsRef<[usize]>,
    ) -> Result<Self, Error> {
        let (start, size) = (start.as_ref(), size.as_ref());
        count("start", start.len(), self.axes..=self.axes)?;
        count("size", size.len(), self.axes..=self.axes)?;
        let mut chunk = *self;
        for axis in 0..self.axes {
            chunk.start[axis] = self.start[axis].saturating_add(start[axis]);
            chunk.size[axis] = size[axis];
        }
        Ok(chunk)
    }

    /// The number of samples along each axis.
    pub fn size(&self) -> &[usize] {
        &self.size[..self.axes]
    }

    /// How many coordinates each sample has.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// The number of samples, or `usize::MAX` if there are more.
    pub fn len(&self) -> usize {
        self.size.iter().fold(1, |len, &size| len.saturating_mul(size))
    }

    /// Whether there are no samples.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Where the samples with this index along this axis lie, in cells. NaN past the fourth axis.
    #[inline(always)]
    pub fn coordinate(&self, axis: usize, index: usize) -> f64 {
        if axis >= 4 {
            return f64::NAN;
        }
        let index = self.start[axis].saturating_add(index as i64);
        self.origin[axis] + (index as f64 + 0.5) * self.step[axis]
    }

    /// The coordinates from this index on, in a form that vectors can step through. There is none
    /// for an index too large for an `f64` to hold exactly.
    #[inline(always)]
    pub(crate) fn progression(&self, axis: usize, index: usize) -> Option<Progression> {
        let first = self.start[axis].saturating_add(index as i64);
        let (origin, step, middle) = (self.origin[axis], self.step[axis], first as f64 + 0.5);
        (first.unsigned_abs() < 1 << 51).then_some(Progression { origin, step, middle })
    }
}

/// Coordinate `n` is `origin + (middle + n) * step`.
pub(crate) struct Progression {
    pub origin: f64,
    pub step: f64,
    pub middle: f64,
}

/// The number of items that an argument has, if that is allowed.
#[inline]
fn count(name: &'static str, items: usize, allowed: RangeInclusive<usize>) -> Result<usize, Error> {
    #[cold]
    fn refuse(name: &'static str, items: usize, (least, most): (usize, usize)) -> Error {
        let allowed = if least == most { least.to_string() } else { format!("{least} to {most}") };
        Error::option(name, format!("this grid needs {allowed} axes, not {items}"))
    }
    if allowed.contains(&items) {
        Ok(items)
    } else {
        Err(refuse(name, items, allowed.into_inner()))
    }
}
