//! The forms in which callers give samples.

use super::frames::{Jacobians, MOST_COLUMNS};
use super::grid::Grid;
use super::points::Points;
use crate::density::Density;
use crate::error::Error;
use crate::index::strides;
use crate::pattern::snap::in_range;

/// Where to sample: a [`Grid`], a slice of points, or one of the forms below.
///
/// `fill` takes `&grid` and `&[[f32; D]]` or `&[[f64; D]]` as they are. Every form gives the same
/// bits at the same position.
///
/// Points are fastest when each run of 64 or more lies close together, as mesh vertices tend to.
/// For a distorted image, list the pixels in strips 16 wide, row by row.
#[derive(Clone, Copy, Debug)]
pub struct Samples<'a> {
    pub(crate) source: Source<'a>,
    pub(crate) dimensions: usize,
    pub(crate) seeds: Option<&'a [u32]>,
    pub(crate) jacobians: Option<Jacobians<'a>>,
    /// That of the pattern that they are for. It is kept here so that a pattern can be `Copy`.
    pub(crate) density: Option<&'a Density>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Source<'a> {
    Points(Points<'a>),
    Grid(GridAxes<'a>),
}

impl Source<'_> {
    /// One coordinate of the sample with this index in the output.
    pub fn coordinate(&self, dimensions: usize, index: usize, axis: usize) -> f64 {
        match self {
            Self::Points(points) => points.coordinate(dimensions, index, axis),
            Self::Grid(lines) => {
                let size = lines.size();
                lines.coordinate(axis, index / strides(size)[axis] % size[axis])
            }
        }
    }
}

/// Samples at every combination of per-axis coordinates.
#[derive(Clone, Copy, Debug)]
pub(crate) enum GridAxes<'a> {
    Even(Grid),
    Listed([&'a [f64]; 4]),
}

impl GridAxes<'_> {
    pub fn size(&self) -> [usize; 4] {
        match self {
            Self::Even(grid) => std::array::from_fn(|axis| *grid.size().get(axis).unwrap_or(&1)),
            Self::Listed(axes) => axes.map(<[f64]>::len),
        }
    }

    #[inline(always)]
    pub fn coordinate(&self, axis: usize, index: usize) -> f64 {
        match self {
            Self::Even(grid) => grid.coordinate(axis, index),
            Self::Listed(axes) => axes[axis][index],
        }
    }

    pub fn is_in_range(&self, dimensions: usize) -> bool {
        let size = self.size();
        let valid = |axis: usize| match self {
            Self::Even(grid) => {
                [0, size[axis] - 1].into_iter().all(|end| in_range(grid.coordinate(axis, end)))
            }
            Self::Listed(axes) => axes[axis].iter().fold(true, |valid, &at| valid & in_range(at)),
        };
        (0..dimensions).all(valid)
    }
}

/// `f32` or `f64`.
pub trait Coordinate: Copy + Into<f64> + sealed::Sealed {}
impl Coordinate for f32 {}
impl Coordinate for f64 {}

/// Pads a position to four coordinates.
#[inline(always)]
pub(crate) fn pad_position<T: Coordinate, const D: usize>(position: [T; D]) -> [f64; 4] {
    const { assert!(2 <= D && D <= 4, "a position has 2, 3 or 4 coordinates") };
    worley_simd::each!(|axis| position.get(axis).map_or(0.0, |&coordinate| coordinate.into()))
}

mod sealed {
    use super::{Points, Samples, Source};

    pub trait Sealed: Sized {
        fn samples(coordinates: &[Self], dimensions: usize) -> Samples<'_>;
    }

    impl Sealed for f32 {
        fn samples(coordinates: &[f32], dimensions: usize) -> Samples<'_> {
            Samples::new(Source::Points(Points::F32(coordinates)), dimensions)
        }
    }

    impl Sealed for f64 {
        fn samples(coordinates: &[f64], dimensions: usize) -> Samples<'_> {
            Samples::new(Source::Points(Points::F64(coordinates)), dimensions)
        }
    }
}

impl<'a> Samples<'a> {
    pub(crate) fn new(source: Source<'a>, dimensions: usize) -> Self {
        Self { source, dimensions, seeds: None, jacobians: None, density: None }
    }

    /// Points as `x, y, x, y, …` or the like, with `dimensions` coordinates each.
    pub fn interleaved<T: Coordinate>(coordinates: &'a [T], dimensions: usize) -> Self {
        T::samples(coordinates, dimensions)
    }

    /// Points with one slice for each coordinate: `&[xs, ys]`.
    pub fn columns(columns: &[&'a [f32]]) -> Self {
        let padded = std::array::from_fn(|axis| columns.get(axis).copied().unwrap_or_default());
        Self::new(Source::Points(Points::Columns(padded)), columns.len())
    }

    /// A grid with any spacing, from the coordinates along each axis. As in a [`Grid`], x varies
    /// fastest in the output.
    pub fn axes(axes: &[&'a [f64]]) -> Self {
        let padded = std::array::from_fn(|axis| axes.get(axis).copied().unwrap_or(&[0.0]));
        Self::new(Source::Grid(GridAxes::Listed(padded)), axes.len())
    }

    /// Gives each sample its own seed, in place of the pattern's. Seeding by a coarser pattern's
    /// ids makes cells that end at its borders.
    #[must_use]
    pub fn with_seeds(self, seeds: &'a [u32]) -> Self {
        Self { seeds: Some(seeds), ..self }
    }

    /// Measures borders as a picture shows them, however it is stretched or sliced: `edge` and
    /// `round` are then in the picture's units, and `neighbor` and `crack` go by the border that is
    /// nearest there. The pattern's own warp and octaves are allowed for. It is right to first order.
    ///
    /// `matrices` holds one Jacobian for all samples, or one for each. A Jacobian has a *column* for
    /// each of the picture's 1 to 3 axes: how far a sample moves along each of its own, in cells,
    /// for one unit along that.
    #[must_use]
    pub fn with_jacobian(self, matrices: &'a [f32], columns: usize) -> Self {
        Self { jacobians: Some(Jacobians { matrices, columns }), ..self }
    }

    /// The number of samples, once they and these buffer lengths are known to fit together.
    pub(crate) fn check(&self, buffers: impl Iterator<Item = usize>) -> Result<usize, Error> {
        let dimensions = self.dimensions;
        if !(2..=4).contains(&dimensions) {
            return Err(Error::Dimensions(dimensions));
        }
        let whole_points = |len: usize| match len % dimensions {
            0 => Ok(len / dimensions),
            _ => Err(Error::option(
                "samples",
                format!("{len} numbers are not whole {dimensions}D points"),
            )),
        };
        let (samples, columns) = match &self.source {
            Source::Points(Points::F32(flat)) => (whole_points(flat.len())?, &[][..]),
            Source::Points(Points::F64(flat)) => (whole_points(flat.len())?, &[][..]),
            Source::Points(Points::Columns(columns)) => (columns[0].len(), &columns[..dimensions]),
            Source::Grid(lines) => {
                (lines.size().into_iter().fold(1, usize::saturating_mul), &[][..])
            }
        };
        if let Some(Jacobians { matrices, columns }) = self.jacobians {
            let lens =
                [1, samples].map(|count| count.saturating_mul(columns).saturating_mul(dimensions));
            if !(1..=MOST_COLUMNS).contains(&columns) || !lens.contains(&matrices.len()) {
                let problem = "must be one matrix of 1 to 3 columns, or one for each sample";
                return Err(Error::option("jacobian", problem));
            }
        }
        let inputs = columns.iter().map(|column| column.len()).chain(self.seeds.map(<[u32]>::len));
        match inputs.chain(buffers).find(|&len| len != samples) {
            Some(buffer) => Err(Error::Length { samples, buffer }),
            None => Ok(samples),
        }
    }
}

impl From<&Grid> for Samples<'_> {
    fn from(grid: &Grid) -> Self {
        Self::new(Source::Grid(GridAxes::Even(*grid)), grid.dimensions())
    }
}

impl<'a, T: Coordinate, const D: usize> From<&'a [[T; D]]> for Samples<'a> {
    fn from(points: &'a [[T; D]]) -> Self {
        Self::interleaved(points.as_flattened(), D)
    }
}

impl<'a, T: Coordinate, const D: usize, const N: usize> From<&'a [[T; D]; N]> for Samples<'a> {
    fn from(points: &'a [[T; D]; N]) -> Self {
        points.as_slice().into()
    }
}

impl<'a, T: Coordinate, const D: usize> From<&'a Vec<[T; D]>> for Samples<'a> {
    fn from(points: &'a Vec<[T; D]>) -> Self {
        points.as_slice().into()
    }
}
