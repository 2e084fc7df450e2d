//! The plain search of scattered samples on a simple lattice, in a window two or three cells across.

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use super::span::Span;
use super::{ABSENT, Job, keep_least};
use crate::hash;
use crate::lattice::Lattice;
use crate::metric::dot;
use crate::positions::vectors;

/// A cell along one axis: its hash, and what turns a biased coordinate in it into an offset.
type Step<S> = (U32s<S>, F32s<S>);

/// Finds the `K` nearest points within `W` cells across. Full jitter needs no `SCALE`.
#[simd]
#[inline(never)]
pub(super) fn search<S: Simd, const D: usize, const K: usize, const W: usize, const SCALE: bool>(
    simd: S,
    job: Job,
) {
    let Job { query, batch, range, answers } = job;
    let (lattice, found, stragglers) =
        (query.lattice, &mut *answers.found, &mut *answers.stragglers);
    let inset = if SCALE { lattice.inset(1) } else { 0.0 };
    // An aligned local makes the compiler align the stack, so that no spill straddles a cache line.
    std::hint::black_box(&splat(simd, 0u32));
    for at in vectors::<S>(range) {
        let salts = lattice.hasher.salts::<S, D>(simd, batch.seeds, at);
        let spans: [Span<S>; D] =
            each!(|axis| Span::load(simd, &batch.positions.axes[axis], at, W));
        let runs: [[Step<S>; W]; D] = each!(|axis| {
            let hashes = lattice.hasher.run::<S, W>(simd, axis, spans[axis].first, salts[axis]);
            each!(|step| (hashes[step], spans[axis].shift(step)))
        });
        let mut best = [splat(simd, ABSENT); K];
        for layer in 0..W.pow(D as u32 - 2) {
            for y in 0..W {
                for x in 0..W {
                    let steps = [x, y, layer % W, layer / W];
                    keep_least(
                        &mut best,
                        rank::<S, D, SCALE>(&lattice, each!(|axis| runs[axis][steps[axis]])),
                    );
                }
            }
        }

        let faces: [F32s<S>; D] = each!(|axis| spans[axis].horizon(inset));
        let mut horizons = [faces[0], splat(simd, ABSENT)];
        for &face in &faces[1..] {
            keep_least(&mut horizons, face);
        }
        let mut horizon = horizons[0];
        // A slab across the nearest face leaves a third as many stragglers. From 3D on, that pays.
        if W == 2 && D > 2 {
            let mut taken = Mask::<S>::splat(simd, false);
            let across: [Mask<S>; D] = each!(|axis| {
                let across =
                    if axis == D - 1 { !taken } else { faces[axis].simd_eq(horizon) & !taken };
                taken |= across;
                across
            });
            let beyond = step_beyond(&lattice, &spans, &salts, &across);
            // On the lane's own axis, both steps of the run become the one beyond. Those cells whose
            // steps add up to an even number then make up the slab, whichever axis it is.
            for cell in 0..1usize << (D - 1) {
                let steps = cell << 1 | (cell.count_ones() as usize & 1);
                let cell = each!(|axis| {
                    let (hash, shift) = runs[axis][steps >> axis & 1];
                    (across[axis].select(beyond.0, hash), across[axis].select(beyond.1, shift))
                });
                keep_least(&mut best, rank::<S, D, SCALE>(&lattice, cell));
            }
            // Past the slab, and past the opposite face, is at least a whole cell away.
            horizon = horizons[1];
        }
        stragglers.mark(best[K - 1].simd_ge(horizon * horizon), at);
        for rank in 0..K {
            store(best[rank], &mut found.ranks[rank], at);
        }
    }
}

/// The squared distance to a cell's point.
#[inline(always)]
fn rank<S: Simd, const D: usize, const SCALE: bool>(
    lattice: &Lattice,
    cell: [Step<S>; D],
) -> F32s<S> {
    let mut key = cell[D - 1].0;
    for axis in (0..D - 1).rev() {
        key *= cell[axis].0;
    }
    let offset: [F32s<S>; D] = each!(|axis| lattice.still::<S, SCALE>(key, axis) + cell[axis].1);
    dot(offset, offset)
}

/// The cell past the nearer end of a span of two, on the axis that `across` picks for each lane.
#[inline(always)]
fn step_beyond<S: Simd, const D: usize>(
    lattice: &Lattice,
    spans: &[Span<S>; D],
    salts: &[U32s<S>; D],
    across: &[Mask<S>; D],
) -> Step<S> {
    let simd = salts[0].token();
    let mut span = spans[0];
    for axis in 1..D {
        span.sample = across[axis].select(spans[axis].sample, span.sample);
    }
    let step = span.sample.simd_lt(0.0).select(splat(simd, -1i32), splat(simd, 2i32));
    let mut spread = salts[0];
    for axis in 0..D {
        let cell = lattice.hasher.wrap(simd, axis, spans[axis].first + step.cast_unsigned());
        let here = hash::spread::<S>(axis, cell, 0, salts[axis]);
        spread = if axis == 0 { here } else { across[axis].select(here, spread) };
    }
    (hash::scramble::<S>(spread), span.shift(0) + step.to_float::<F32s<S>>())
}
