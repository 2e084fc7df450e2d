//! Values at one position.
//!
//! The public methods are generic, and only pick one that is not. So the kernels are compiled here,
//! and not in the caller's crate. Coordinates are passed one by one, since an array would go through
//! memory, and reading it back as a vector takes as long as a search.
//!
//! [`direct`] has the commonest calls, and [`general`] all others. Where a kernel proves nothing,
//! the position is searched as a batch.

mod direct;
pub(crate) mod general;
mod kernels;

use std::array::from_fn;

use worley_simd::each;

use crate::error::{Error, or_panic};
use crate::index::advance;
use crate::pattern::hash::random;
use crate::pattern::snap::is_in_range;
use crate::plan::SingleKernels;
use crate::samples::{Coordinate, Samples, Source, pad_position};
use crate::values::{Definition, Formula, Value};
use crate::worley::Worley;

impl Worley {
    /// The distance to the nearest point.
    ///
    /// A position is 2, 3 or 4 of `f32` or `f64`: an array, or a vector from glam, mint or the like.
    /// For many positions, [`fill`](Self::fill) is several times as fast.
    #[inline(always)]
    pub fn f1<T: Coordinate, const D: usize>(&self, position: impl Into<[T; D]>) -> f32 {
        self.checked_value::<D>(&Value::F1, pad_position(position.into()))
    }

    /// Any value at one position.
    ///
    /// # Panics
    /// If the value [doesn't suit](Self::check) the metric, or names an axis that the position lacks.
    #[inline(always)]
    #[track_caller]
    pub fn value<T: Coordinate, const D: usize>(
        &self,
        value: Value,
        position: impl Into<[T; D]>,
    ) -> f32 {
        or_panic(self.check_in(&value, D));
        self.checked_value::<D>(&value, pad_position(position.into()))
    }

    /// [`value`](Self::value), with an error in place of a panic.
    #[inline(always)]
    pub fn try_value<T: Coordinate, const D: usize>(
        &self,
        value: Value,
        position: impl Into<[T; D]>,
    ) -> Result<f32, Error> {
        self.check_in(&value, D)?;
        Ok(self.checked_value::<D>(&value, pad_position(position.into())))
    }

    /// The id of the nearest point.
    #[inline(always)]
    pub fn id<T: Coordinate, const D: usize>(&self, position: impl Into<[T; D]>) -> u32 {
        let [x, y, z, w] = pad_position(position.into());
        match (D, self.single_kernels) {
            (2 | 3, SingleKernels::Direct) => direct::id(self, D, x, y, z),
            _ => general::id(self, D, x, y, z, w),
        }
    }

    #[inline(always)]
    fn checked_value<const D: usize>(&self, value: &Value, [x, y, z, w]: [f64; 4]) -> f32 {
        match (value.definition(), self.single_kernels) {
            (Definition::Points(formula), SingleKernels::Direct)
                if D < 4 && formula.terms() <= 2 =>
            {
                direct::distance::<D>(self, formula, x, y, z)
            }
            (Definition::Points(Formula::First), SingleKernels::Euclidean) if D < 4 => {
                general::layered_f1(self, D, x, y, z)
            }
            (Definition::Random(n), SingleKernels::Direct) if is_in_range([x, y, z, w]) => {
                random(self.id::<f64, D>(each!(|axis| [x, y, z, w][axis])), n)
            }
            _ => general::value(self, value, D, x, y, z, w),
        }
    }
}

/// Searches for each of a few samples by itself. The pattern's kernels must be direct.
pub(super) fn fill(pattern: &Worley, samples: &Samples, formula: Formula, out: &mut [f32]) {
    let (&Samples { ref source, dimensions, .. }, mut along) = (samples, [0; 4]);
    for (index, out) in out.iter_mut().enumerate() {
        let [x, y, z] = from_fn(|axis| match source {
            _ if axis >= dimensions => 0.0,
            Source::Grid(grid) => grid.coordinate(axis, along[axis]),
            Source::Points(_) => source.coordinate(dimensions, index, axis),
        });
        *out = match dimensions {
            2 => direct::distance::<2>(pattern, formula, x, y, z),
            _ => direct::distance::<3>(pattern, formula, x, y, z),
        };
        if let Source::Grid(grid) = source {
            advance(&mut along, &grid.size());
        }
    }
}
