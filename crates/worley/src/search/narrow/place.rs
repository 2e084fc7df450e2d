//! The first loop of a stage: hashing each axis of each sample's window.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::{greatest, least, prelude::*};

use super::stage_len;
use crate::hasher::Hasher;
use crate::lattice::{BIAS, Lattice};
use crate::positions::{Plane, vectors};
use crate::search::span::Span;
use crate::search::{Batch, SLACK};

/// A width of three, kept as the nearest two cells on each axis and then the third.
pub(in crate::search) const MIRRORED: usize = 5;

/// The cells around a stage's samples, hashed along each axis.
#[derive(Default)]
pub(in crate::search) struct Runs {
    pub(super) steps: Box<Steps>,
    /// How far any point outside a sample's window is at least. It is squared if the window is
    /// `MIRRORED`, and after the search for `FOURTH`.
    pub horizons: Plane<f32>,
}

/// For each vector of samples and each axis, the steps of a run. A stage in 2D takes the same room.
#[repr(align(64))]
pub(super) struct Steps(pub [u32; stage_len(4) * 4 * 4 * 2]);

impl Default for Steps {
    fn default() -> Self {
        Self([0; _])
    }
}

/// One cell of each lane's run along an axis.
#[derive(Clone, Copy)]
pub(super) struct Step<S: Simd> {
    pub hash: U32s<S>,
    /// Turns a biased coordinate in the cell into an offset.
    pub shift: F32s<S>,
}

impl<S: Simd> Step<S> {
    #[inline(always)]
    pub fn load<const D: usize, const W: usize>(
        simd: S,
        placed: &[u32],
        axis: usize,
        step: usize,
    ) -> Self {
        let at = step_at::<S, D, W>(axis, step);
        let shift = F32s::<S>::from_bits(load(simd, placed, at + lanes::<S>()));
        Self { hash: load(simd, placed, at), shift }
    }

    #[inline(always)]
    pub fn select(mask: Mask<S>, yes: Self, no: Self) -> Self {
        Self { hash: mask.select(yes.hash, no.hash), shift: mask.select(yes.shift, no.shift) }
    }
}

/// Where a step's hash is in its vector's part of [`Steps`]. Its shift follows.
#[inline(always)]
pub(super) const fn step_at<S: Simd, const D: usize, const W: usize>(
    axis: usize,
    step: usize,
) -> usize {
    (axis * if W == MIRRORED { 3 } else { W } + step) * 2 * lanes::<S>()
}

/// Hashes the runs of `W` cells around a stage's samples, whose fractions need not be snapped.
#[simd]
#[inline(never)]
pub(in crate::search) fn place<S: Simd, const D: usize, const W: usize>(
    simd: S,
    lattice: &Lattice,
    batch: Batch,
    stage: Range<usize>,
    runs: &mut Runs,
) {
    let (hasher, inset) = (lattice.hasher, lattice.inset(1));
    if hasher.period == [0; 4] && batch.seeds.is_none() {
        // The same, with nothing left to decide inside the loop.
        let batch = Batch { seeds: None, ..batch };
        place_with::<S, D, W>(simd, hasher.without_period(), inset, batch, stage, runs);
    } else {
        place_with::<S, D, W>(simd, hasher, inset, batch, stage, runs);
    }
}

#[inline(always)]
fn place_with<S: Simd, const D: usize, const W: usize>(
    simd: S,
    hasher: Hasher,
    inset: f32,
    batch: Batch,
    stage: Range<usize>,
    runs: &mut Runs,
) {
    for (at, out) in
        vectors::<S>(stage).zip(runs.steps.0.chunks_exact_mut(step_at::<S, D, W>(D, 0)))
    {
        let salts = hasher.salts::<S, D>(simd, batch.seeds, at);
        let width = if W == MIRRORED { 2 } else { W };
        let spans: [Span<S>; D] =
            each!(|axis| Span::load(simd, &batch.positions.axes[axis], at, width));
        for axis in 0..D {
            let (span, fraction) =
                (spans[axis], load(simd, &batch.positions.axes[axis].fraction, at));
            let below: I32s<S> = fraction.to_bits().cast_signed() >> 31;
            let mut wall = splat(simd, -BIAS - (width / 2) as f32);
            if width % 2 == 1 {
                wall += below.to_float::<F32s<S>>();
            }
            // This lands between −8 and −16, which snaps it.
            let first = wall - fraction;
            let hashes = hasher.run::<S, W>(simd, axis, span.first, salts[axis]);
            for step in 0..width {
                let at = step_at::<S, D, W>(axis, step);
                store(hashes[step], out, at);
                store(
                    (if step == 0 { first } else { first + step as f32 }).to_bits(),
                    out,
                    at + lanes::<S>(),
                );
            }
            if W == MIRRORED {
                let (step, at) = ((below & -3) + 2, step_at::<S, D, W>(axis, 2));
                store(
                    hasher.line(simd, axis, span.first + step.cast_unsigned(), salts[axis]).hash,
                    out,
                    at,
                );
                store((first + step.to_float::<F32s<S>>()).to_bits(), out, at + lanes::<S>());
            }
        }

        // How far off centre the sample is on the worst axis, and on the next.
        let off: [F32s<S>; D] = each!(|axis| spans[axis].off_centre());
        let mut worst = [greatest(off[0], off[1]), least(off[0], off[1])];
        for &off in &off[2..] {
            worst = [greatest(worst[0], off), greatest(worst[1], least(worst[0], off))];
        }
        let gaps: [F32s<S>; 2] = each!(|n| spans[0].horizon_at(worst[n], inset));
        // Besides the core and its faces, a cell is past two faces or a whole cell away.
        let past_faces = least(gaps[0] * gaps[0] + gaps[1] * gaps[1], splat(simd, 1.0 - SLACK));
        store(if W == MIRRORED { past_faces } else { gaps[0] }, &mut runs.horizons, at);
    }
}
