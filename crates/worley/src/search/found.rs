//! What a search leaves behind: raw results, and the samples that are not yet proven.

use worley_simd::prelude::*;

use super::Needs;
use crate::positions::{BATCH, Plane};

/// Raw results for each sample of a batch. Only those that the [`Needs`] name are written.
#[derive(Default)]
pub(crate) struct Found {
    /// To the nearest points, in order.
    pub distances: [Plane<f32>; 4],
    /// To the nearest bisectors of the nearest point, in order.
    pub borders: [Plane<f32>; 4],
    /// The nearest point minus the sample.
    pub offset: [Plane<f32>; 4],
    /// Names the nearest point.
    pub tags: Plane<u32>,
}

impl Found {
    /// Copies the results of a packed batch to where its samples came from.
    pub(super) fn put_back(
        &mut self,
        packed: &Self,
        indices: &[u32],
        needs: Needs,
        dimensions: usize,
    ) {
        fn scatter<T: Copy>(to: &mut Plane<T>, from: &Plane<T>, indices: &[u32]) {
            for (&index, &item) in indices.iter().zip(from.iter()) {
                to[index as usize % BATCH] = item;
            }
        }
        for n in 0..4 {
            if needs.has_distance(n) {
                scatter(&mut self.distances[n], &packed.distances[n], indices);
            }
            if n < needs.borders {
                scatter(&mut self.borders[n], &packed.borders[n], indices);
            }
            if needs.offset && n < dimensions {
                scatter(&mut self.offset[n], &packed.offset[n], indices);
            }
        }
        if needs.tag {
            scatter(&mut self.tags, &packed.tags, indices);
        }
    }
}

/// The indices of a batch's unproven samples.
#[derive(Default)]
pub(super) struct Stragglers {
    indices: Plane<u32>,
    len: usize,
}

/// 0, 1, 2, … across the lanes.
#[inline(always)]
pub(crate) fn lane_numbers<S: Simd>(simd: S) -> U32s<S> {
    load(simd, &[0u32, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15], 0)
}

impl Stragglers {
    pub fn indices(&self) -> &[u32] {
        &self.indices[..self.len]
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Becomes all of `len` samples.
    pub fn all(&mut self, len: usize) {
        self.indices.iter_mut().zip(0..len as u32).for_each(|(slot, index)| *slot = index);
        self.len = len;
    }

    /// Adds the `unproven` lanes of the vector at `at`, without a branch.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, unproven: Mask<S>, at: usize) {
        store((lane_numbers(simd) + at as u32).compress(unproven), &mut self.indices, self.len);
        self.len += unproven.to_bitmask().count_ones() as usize;
    }

    /// Forgets the lanes that only pad a batch of `len` samples.
    pub fn drop_padding(&mut self, len: usize) {
        if len == BATCH {
            return;
        }
        let mut kept = 0;
        for position in 0..self.len {
            let index = self.indices[position];
            self.indices[kept] = index;
            kept += usize::from((index as usize) < len);
        }
        self.len = kept;
    }

    /// Keeps those at `positions` in the list, which must ascend.
    pub fn keep(&mut self, positions: &[u32]) {
        for (kept, &position) in positions.iter().enumerate() {
            self.indices[kept] = self.indices[position as usize];
        }
        self.len = positions.len();
    }
}
