//! What a search of a batch takes, and what it leaves behind.

use fearless_simd::u16x8;
use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use super::trace::Traced;
use crate::samples::{BATCH, Frames, Plane, Positions};

/// Samples to search, and their own seeds and frames if they have them.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    pub positions: &'a Positions,
    pub seeds: Option<&'a [u32]>,
    pub frames: Option<&'a Frames>,
}

impl<'a> Batch<'a> {
    #[inline(always)]
    pub fn of(positions: &'a Positions) -> Self {
        Self { positions, seeds: None, frames: None }
    }
}

/// Raw results for each sample of a batch. Only those that the query needs are sure to be written.
#[derive(Default)]
pub(crate) struct Hits {
    /// The nearest points' ranks, in order.
    pub points: [Plane<f32>; 4],
    /// The ranks of the nearest point's nearest borders, in order.
    pub borders: [Plane<f32>; 4],
    /// The nearest point minus the sample.
    pub offset: [Plane<f32>; 4],
    /// The nearest point's [tag](super::tag).
    pub tags: Plane<u32>,
    /// The points behind the ranks of `points` and of `borders`. Few calls need them, so they are
    /// allocated as they are written.
    traced: [Vec<Traced>; 2],
    pub(super) stragglers: Stragglers,
}

impl Hits {
    #[inline(always)]
    pub(super) fn all_tags(&mut self) -> impl Iterator<Item = &mut Plane<u32>> {
        let traced = self.traced.iter_mut().flatten().map(|point| &mut point.tags);
        std::iter::once(&mut self.tags).chain(traced)
    }

    #[inline(always)]
    pub fn traced_point(&self, rank: usize) -> &Traced {
        &self.traced[0][rank]
    }

    #[inline(always)]
    pub fn traced_border(&self, rank: usize) -> &Traced {
        &self.traced[1][rank]
    }

    #[inline(always)]
    pub(super) fn traced_point_mut(&mut self, rank: usize) -> &mut Traced {
        allocated(&mut self.traced[0], rank)
    }

    #[inline(always)]
    pub(super) fn traced_border_mut(&mut self, rank: usize) -> &mut Traced {
        allocated(&mut self.traced[1], rank)
    }
}

#[inline(always)]
fn allocated(traced: &mut Vec<Traced>, rank: usize) -> &mut Traced {
    #[cold]
    #[inline(never)]
    fn grow(traced: &mut Vec<Traced>, len: usize) {
        traced.resize_with(len, Traced::default);
    }
    if traced.len() <= rank {
        grow(traced, rank + 1);
    }
    &mut traced[rank]
}

/// For each byte, the numbers of its set bits, in rising order.
static SET_BITS: [[u16; 8]; 256] = {
    let (mut table, mut byte) = ([[0; 8]; 256], 0usize);
    while byte < 256 {
        let (mut rest, mut count) = (byte, 0);
        while rest != 0 {
            table[byte][count] = rest.trailing_zeros() as u16;
            (rest, count) = (rest & (rest - 1), count + 1);
        }
        byte += 1;
    }
    table
};

/// Writes `first` plus the number of each set bit among the low `BYTES` to the start of `to`, which
/// has room for all of them, and says how many there are. It has no branch to mispredict.
#[inline(always)]
fn list_bits<S: Simd, const BYTES: usize>(
    simd: S,
    bits: u64,
    first: usize,
    to: &mut [u16],
) -> usize {
    let (to, mut firsts, mut count) = (&mut to[..8 * BYTES], u16x8::splat(simd, first as u16), 0);
    for &byte in &bits.to_le_bytes()[..BYTES] {
        let numbers = u16x8::load_array_ref(simd, &SET_BITS[usize::from(byte)]) + firsts;
        numbers.store_slice(&mut to[count..][..8]);
        (firsts, count) = (firsts + 8, count + byte.count_ones() as usize);
    }
    count
}

/// [`list_bits`] for the lanes of a mask.
#[inline(always)]
pub(super) fn list_lanes<S: Simd>(simd: S, mask: Mask<S>, first: usize, to: &mut [u16]) -> usize {
    match lanes::<S>() {
        ..=8 => list_bits::<S, 1>(simd, mask.to_bitmask(), first, to),
        _ => list_bits::<S, 2>(simd, mask.to_bitmask(), first, to),
    }
}

/// A bit for each of a batch's unproven samples.
#[derive(Default)]
pub(super) struct Stragglers([[u8; 8]; BATCH / 64]);

impl Stragglers {
    /// Adds the `unproven` lanes of the vector at `at`.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, unproven: Mask<S>, at: usize) {
        let (bytes, bits) = (self.0.as_flattened_mut(), unproven.to_bitmask());
        match lanes::<S>() {
            ..=8 => bytes[at % BATCH / 8] |= (bits as u8) << (at % 8),
            _ => {
                let pair = &mut bytes.as_chunks_mut().0[at % BATCH / 16];
                *pair = (u16::from_le_bytes(*pair) | bits as u16).to_le_bytes();
            }
        }
    }

    /// Adds the lanes that are not `proven` of a pack of vectors, whose first sample is `first`.
    #[inline(always)]
    pub fn add_pack<S: Simd, const N: usize>(&mut self, proven: [Mask<S>; N], first: usize) {
        for n in 0..N {
            self.add::<S>(!proven[n], first + n * lanes::<S>());
        }
    }

    /// Lists those among a batch's `len` samples in order, says how many they are, and forgets all.
    #[simd]
    #[inline(never)]
    pub fn drain<S: Simd>(&mut self, simd: S, len: usize, indices: &mut Plane<u16>) -> usize {
        let mut count = 0;
        for (first, bytes) in (0..len).step_by(64).zip(&mut self.0) {
            let bits = u64::from_le_bytes(std::mem::take(bytes))
                & (!0 >> (first + 64).saturating_sub(len));
            if bits != 0 {
                count += list_bits::<S, 8>(simd, bits, first, &mut indices[count % BATCH..]);
            }
        }
        count
    }
}
