//! The sum over octaves.

use std::ops::{Add, Mul};

/// One octave's part in the sum: weighted values are added from the first octave to the last.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Share {
    pub weight: f32,
    /// Whether earlier octaves are in the sum already.
    pub has_earlier: bool,
}

impl Share {
    /// The share of an only octave.
    pub const WHOLE: Self = Self { weight: 1.0, has_earlier: false };

    #[inline(always)]
    pub fn new(octave_number: usize, weight: f32) -> Self {
        Self { weight, has_earlier: octave_number > 0 }
    }

    /// The sum with this octave's `values` in it. `earlier` reads the sum so far, if there is one.
    #[inline(always)]
    pub fn add<T>(self, values: T, earlier: impl FnOnce() -> T) -> T
    where
        T: Add<Output = T> + Mul<f32, Output = T>,
    {
        self.add_weighted(values * self.weight, earlier)
    }

    /// [`Self::add`] for values that are weighted already.
    #[inline(always)]
    pub fn add_weighted<T: Add<Output = T>>(self, values: T, earlier: impl FnOnce() -> T) -> T {
        if self.has_earlier { earlier() + values } else { values }
    }
}
