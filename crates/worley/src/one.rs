//! Values at one position.

use crate::positions::in_range;
use crate::search::{Plain, single};
use crate::worley::valid;
use crate::{Coordinate, Output, Samples, Value, Worley};

impl Worley {
    /// The distance to the nearest point.
    ///
    /// A position is 2, 3 or 4 of `f32` or `f64`: an array, or a vector from glam, mint or the like.
    /// For many positions, [`fill`](Self::fill) is several times as fast.
    #[inline]
    pub fn f1<T: Coordinate, const D: usize>(&self, position: impl Into<[T; D]>) -> f32 {
        self.value(Value::F1, position)
    }

    /// Any value at one position.
    ///
    /// # Panics
    /// If the value [doesn't suit](Self::check) the metric, or names an axis that the position lacks.
    #[inline]
    #[track_caller]
    pub fn value<T: Coordinate, const D: usize>(
        &self,
        value: Value,
        position: impl Into<[T; D]>,
    ) -> f32 {
        const { assert!(2 <= D && D <= 4, "a position has 2, 3 or 4 coordinates") };
        let position: [f64; D] = position.into().map(Into::into);
        if let Some(plain) = Plain::of(value) {
            let [x, y, z, w] = std::array::from_fn(|axis| position[axis.min(D - 1)]);
            let found = match (D, plain) {
                (2, Plain::F1) => self.f1_2d(x, y),
                (3, Plain::F1) => self.f1_3d(x, y, z),
                (_, Plain::F1) => self.f1_4d(x, y, z, w),
                (2, _) => self.f2_2d(plain, x, y),
                (3, _) => self.f2_3d(plain, x, y, z),
                _ => self.f2_4d(plain, x, y, z, w),
            };
            if let Some(found) = found {
                return found;
            }
        }
        self.by_batch(value, &position)
    }

    /// The id of the nearest point.
    pub fn id<T: Coordinate, const D: usize>(&self, position: impl Into<[T; D]>) -> u32 {
        const { assert!(2 <= D && D <= 4, "a position has 2, 3 or 4 coordinates") };
        let mut id = [0];
        valid(self.fill_many(&[position.into()], &mut [Output::Id(&mut id)]));
        id[0]
    }

    #[inline(never)]
    #[track_caller]
    fn by_batch(&self, value: Value, position: &[f64]) -> f32 {
        let mut out = [0.0];
        valid(self.fill(Samples::interleaved(position, position.len()), value, &mut out));
        out[0]
    }

    #[inline(always)]
    fn plain<const D: usize, const K: usize>(
        &self,
        plain: Plain,
        position: [f64; D],
    ) -> Option<f32> {
        if !(self.direct && position.into_iter().all(in_range)) {
            return None;
        }
        let squares = single::nearest::<D, K>(self.level, &self.lattice, position)?;
        Some(plain.combine(squares[0].sqrt(), squares[K - 1].sqrt()))
    }
}

/// Entry points that are not generic, so that the kernels are compiled here, once and optimised,
/// and not in each caller's crate.
macro_rules! entry_points {
    ($($f1:ident, $f2:ident: $($axis:ident)*;)*) => {
        impl Worley {$(
            #[inline(never)]
            fn $f1(&self, $($axis: f64),*) -> Option<f32> {
                self.plain::<_, 1>(Plain::F1, [$($axis),*])
            }

            #[inline(never)]
            fn $f2(&self, plain: Plain, $($axis: f64),*) -> Option<f32> {
                self.plain::<_, 2>(plain, [$($axis),*])
            }
        )*}
    };
}

entry_points! {
    f1_2d, f2_2d: x y;
    f1_3d, f2_3d: x y z;
    f1_4d, f2_4d: x y z w;
}
