//! What a search leaves behind: raw results, and the samples that are not yet proven.

use worley_simd::prelude::*;

use super::Needs;
use crate::positions::{BATCH, Plane};

/// Raw results for each sample of a batch. Only those that the [`Needs`] name are written.
#[derive(Default)]
pub(crate) struct Found {
    /// The least ranks, in order.
    pub ranks: [Plane<f32>; 4],
    /// The distance to the edge; then the next bisectors in order, each as the square of twice its distance.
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
                scatter(&mut self.ranks[n], &packed.ranks[n], indices);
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

/// A bit for each of a batch's unproven samples.
#[derive(Default)]
pub(super) struct Stragglers([u64; BATCH / 64]);

impl Stragglers {
    /// Adds the `unproven` lanes of the vector at `at`.
    #[inline(always)]
    pub fn mark<S: Simd>(&mut self, unproven: impl SimdMask<S>, at: usize) {
        self.0[at % BATCH / 64] |= unproven.to_bitmask() << (at % 64);
    }

    /// Lists the indices below `len` in order, says how many there are, and clears every bit.
    #[inline(always)]
    pub fn drain(&mut self, len: usize, indices: &mut Plane<u32>) -> usize {
        let mut count = 0;
        for (start, word) in (0..len).step_by(64).zip(&mut self.0) {
            let bits = std::mem::take(word) & (u64::MAX >> (start + 64).saturating_sub(len));
            if bits == 0 {
                continue;
            }
            // A loop that ended with the bits would be mispredicted once for each word.
            let mut rest = bits;
            for batch in indices[count..]
                .chunks_exact_mut(16)
                .take((bits.count_ones() as usize).div_ceil(16))
            {
                for index in batch {
                    *index = start as u32 + rest.trailing_zeros();
                    rest &= rest.wrapping_sub(1);
                }
            }
            count += bits.count_ones() as usize;
        }

        count
    }
}
