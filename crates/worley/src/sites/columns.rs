//! A list that is filled and read a vector of items at a time.

use worley_simd::prelude::*;

use crate::samples::MAX_LANES;

/// Items of `N` fields, with an array for each field.
pub(super) struct Columns<const N: usize> {
    /// Each has room for a vector past the end.
    fields: [Vec<u32>; N],
    pub len: usize,
}

impl<const N: usize> Default for Columns<N> {
    fn default() -> Self {
        Self { fields: std::array::from_fn(|_| Vec::new()), len: 0 }
    }
}

impl<const N: usize> Columns<N> {
    #[inline(always)]
    fn reserve(&mut self, more: usize) {
        #[cold]
        fn grow(fields: &mut [Vec<u32>], len: usize) {
            fields.iter_mut().for_each(|field| field.resize(len + len / 2, 0));
        }
        if self.fields[0].len() < self.len + more + MAX_LANES {
            grow(&mut self.fields, self.len + more + MAX_LANES);
        }
    }

    /// Adds the lanes to `keep`.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, items: [U32s<S>; N], keep: Mask<S>) {
        if keep.any_true() {
            self.reserve(MAX_LANES);
            for (field, values) in self.fields.iter_mut().zip(items) {
                store(values.compress(keep), field, self.len);
            }
            self.len += keep.to_bitmask().count_ones() as usize;
        }
    }

    /// Adds the items of `other` at these indices.
    pub fn pick(&mut self, other: &Self, indices: &[u32]) {
        self.reserve(indices.len());
        for (to, from) in self.fields.iter_mut().zip(&other.fields) {
            for (to, &index) in to[self.len..].iter_mut().zip(indices) {
                *to = from[index as usize];
            }
        }
        self.len += indices.len();
    }

    /// The vector of items from `at` on, and which of its lanes come before `end`.
    #[inline(always)]
    pub fn vector<S: Simd>(&self, simd: S, at: usize, end: usize) -> ([U32s<S>; N], Mask<S>) {
        let is_inside = lane_numbers(simd).cast_signed().simd_lt((end - at) as i32);
        (each!(|n| load(simd, &self.fields[n], at)), is_inside)
    }

    #[inline(always)]
    pub fn field(&self, number: usize) -> &[u32] {
        &self.fields[number][..self.len]
    }
}
