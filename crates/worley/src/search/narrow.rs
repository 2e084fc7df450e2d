//! Scattered samples on a simple lattice, in a window of a few cells, for the commonest queries.
//!
//! This is the window search with everything constant and no list of points. From a sample to its
//! result is a longer chain of dependent instructions than a processor can see ahead, so the work
//! is in short loops over a *stage* of samples, each a function with the registers to itself.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::{greatest, least, prelude::*};

use super::evaluate::covers;
use super::span::Span;
use super::tag::{tag_of, tag_part};
use super::{Batch, Found, Job, Query, SLACK, keep_least};
use crate::Metric;
use crate::ranks::{merge, no_ranks, sort_four};

use crate::lattice::{BIAS, Hasher, Lattice};
use crate::positions::{BATCH, Plane, vectors};

/// How many samples go through each loop at a time.
pub(super) const STAGE: usize = 128;

// The kinds of kernel. All but `JITTERED` are for full jitter, and Euclidean unless they say otherwise.
pub(super) const EUCLIDEAN: u8 = 0;
const JITTERED: u8 = 1;
const TAGGED: u8 = 2;
const MANHATTAN: u8 = 3;
const CHEBYSHEV: u8 = 4;
// These take a window placed as `MIRRORED`, and only the cells across the faces of its core of two,
// or those and the core.
pub(super) const FACES: u8 = 5;
pub(super) const CORE_AND_FACES: u8 = 6;

// In a window of four, the core of two and the cells across its faces, under the Manhattan metric.
const CROSS: u8 = 7;

/// A width of three, kept as the nearest two cells on each axis and then the third.
pub(super) const MIRRORED: usize = 5;

/// Searches `width` cells across if there is a kernel for that, or else hands the job back.
#[inline(always)]
pub(super) fn try_search<'a, 'b, S: Simd, const D: usize>(
    simd: S,
    job: Job<'a, 'b>,
    width: usize,
    runs: &mut Runs,
) -> Option<Job<'a, 'b>> {
    let (query, needs) = (job.query, job.query.needs);
    if !query.lattice.is_simple() || needs.offset || needs.borders > 0 {
        return Some(job);
    }
    let look: Look<S> =
        match (query.metric, query.lattice.jitter < 1.0, needs.tag, needs.tracked(), width) {
            (Metric::Euclidean, false, false, 1, 2) => look::<S, D, 1, 2, EUCLIDEAN>,
            (Metric::Euclidean, false, false, 1, 3) => look::<S, D, 1, 3, EUCLIDEAN>,
            (Metric::Euclidean, false, false, 2, 3) => look::<S, D, 2, 3, EUCLIDEAN>,
            (Metric::Euclidean, false, false, _, 3) => look::<S, D, 4, 3, EUCLIDEAN>,
            (Metric::Euclidean, false, false, _, 4) => look::<S, D, 4, 4, EUCLIDEAN>,
            (Metric::Euclidean, true, false, 1, 2) => look::<S, D, 1, 2, JITTERED>,
            (Metric::Euclidean, true, false, 1 | 2, 3) => look::<S, D, 2, 3, JITTERED>,
            (Metric::Euclidean, false, true, 1, 3) => look::<S, D, 1, 3, TAGGED>,
            (Metric::Manhattan, false, false, 1, 3) if D == 4 => {
                search::<S, D>(simd, job, 4, look::<S, D, 1, 4, CROSS>, runs);
                return None;
            }
            (Metric::Manhattan, false, false, 1, 3) => look::<S, D, 1, 3, MANHATTAN>,
            (Metric::Manhattan, false, false, 1, 4) => look::<S, D, 1, 4, MANHATTAN>,
            (Metric::Manhattan, false, false, 2, 3) => look::<S, D, 2, 3, MANHATTAN>,
            (Metric::Chebyshev, false, false, 1, 2) => look::<S, D, 1, 2, CHEBYSHEV>,
            (Metric::Chebyshev, false, false, 1 | 2, 3) => look::<S, D, 2, 3, CHEBYSHEV>,
            _ => return Some(job),
        };
    search::<S, D>(simd, job, width, look, runs);
    None
}

/// Whether a query's first window is the core of two, and [`add_faces`] can improve on it.
pub(super) fn has_faces(query: &Query) -> bool {
    query.plain
        && query.first_width == 2
        && query.needs.ranks() == 1
        && query.lattice.is_simple()
        && query.lattice.jitter == 1.0
}

/// Looks across the faces for the packed samples that came from `indices`, and lowers their least
/// ranks in `found`. Keeps the indices that are still unproven, and says how many there are.
#[simd]
pub(super) fn add_faces<S: Simd, const D: usize>(
    simd: S,
    lattice: &Lattice,
    (packed, indices): (Batch, &mut Plane<u32>),
    (found, faces): (&mut Found, &mut Found),
    runs: &mut Runs,
) -> usize {
    let (len, mut left) = (packed.positions.len().min(BATCH), 0);
    for start in (0..len).step_by(STAGE) {
        let stage = start..len.min(start + STAGE);
        place::<S, D, MIRRORED>(simd, lattice, packed, stage.clone(), runs);
        look::<S, D, 1, MIRRORED, FACES>(simd, lattice, runs, stage, faces);
    }
    for at in 0..len {
        let index = indices[at];
        let rank = &mut found.ranks[0][index as usize % BATCH];
        *rank = f32::from_bits(rank.to_bits().min(faces.ranks[0][at].to_bits()));
        indices[left % BATCH] = index;
        left += usize::from(*rank >= runs.horizons[at]);
    }
    left
}

type Look<S> = fn(S, &Lattice, &mut Runs, Range<usize>, &mut Found);

#[simd]
fn search<S: Simd, const D: usize>(
    simd: S,
    job: Job,
    width: usize,
    look: Look<S>,
    runs: &mut Runs,
) {
    let Job { query, batch, range, answers } = job;
    for start in range.clone().step_by(STAGE) {
        let stage = start..range.end.min(start + STAGE);
        match width {
            2 => place::<S, D, 2>(simd, &query.lattice, batch, stage.clone(), runs),
            3 => place::<S, D, 3>(simd, &query.lattice, batch, stage.clone(), runs),
            _ => place::<S, D, 4>(simd, &query.lattice, batch, stage.clone(), runs),
        }
        look(simd, &query.lattice, runs, stage.clone(), answers.found);
        let Found { ranks, tags, .. } = &mut *answers.found;
        if query.plain {
            // The same, with nothing left to decide inside the loop.
            let last = &ranks[query.needs.ranks() - 1];
            for at in vectors::<S>(stage) {
                let horizon = load(simd, &runs.horizons, at);
                answers.stragglers.mark(load(simd, last, at).simd_ge(horizon * horizon), at);
            }
            continue;
        }
        for at in vectors::<S>(stage) {
            let horizon = load(simd, &runs.horizons, at);
            let mut proven = load(simd, &ranks[query.needs.ranks() - 1], at)
                .simd_lt(query.metric.rank_of(horizon));
            if query.needs.smooth {
                proven &=
                    covers::<S>(query, each!(|n| load(simd, &ranks[3 * n], at)), horizon, horizon);
            }
            answers.stragglers.mark(!proven, at);
            if query.needs.tag {
                let mut tag = load(simd, tags, at);
                for axis in 0..D {
                    tag += tag_part::<S>(
                        Span::load(simd, &batch.positions.axes[axis], at, 3).first,
                        axis,
                    );
                }
                store(tag, tags, at);
            }
        }
    }
}

/// The cells around a stage's samples, hashed along each axis.
#[derive(Default)]
pub(super) struct Runs {
    steps: Box<Steps>,
    /// How far any point outside a sample's window is at least; squared, if it is `MIRRORED`.
    pub horizons: Plane<f32>,
}

/// For each vector of samples and each axis, the steps of a run.
#[repr(align(64))]
struct Steps([u32; STAGE * 4 * 4 * 2]);

impl Default for Steps {
    fn default() -> Self {
        Self([0; _])
    }
}

/// Where a step's hash is in its vector's part of [`Steps`]. Its shift follows, which turns a biased
/// coordinate in that cell into an offset.
#[inline(always)]
const fn step_at<S: Simd, const D: usize, const W: usize>(axis: usize, step: usize) -> usize {
    (axis * if W == MIRRORED { 3 } else { W } + step) * 2 * lanes::<S>()
}

/// Hashes the runs of `W` cells around a stage's samples, whose fractions need not be snapped.
#[simd]
#[inline(never)]
pub(super) fn place<S: Simd, const D: usize, const W: usize>(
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
        place_with::<S, D, W>(simd, Hasher { period: [0; 4], ..hasher }, inset, batch, stage, runs);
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

/// Writes the `K` least ranks in each placed window. `TAGGED` also writes the nearest point's tag,
/// less that of the window's first cell.
#[simd]
#[inline(never)]
pub(super) fn look<S: Simd, const D: usize, const K: usize, const W: usize, const KIND: u8>(
    simd: S,
    lattice: &Lattice,
    runs: &mut Runs,
    stage: Range<usize>,
    found: &mut Found,
) {
    // Large windows stay loops: unrolled, they would spill their registers and compile slowly.
    let width = if KIND == FACES {
        0
    } else if KIND == CORE_AND_FACES || KIND == CROSS {
        2
    } else {
        W
    };
    let rolled = if D > 2 && width > 2 { std::hint::black_box(width).min(width) } else { width };
    let faces = if W != MIRRORED && KIND != CROSS {
        0
    } else if D > 3 {
        std::hint::black_box(D).min(D)
    } else {
        D
    };
    // The step at which the core starts.
    let core = usize::from(KIND == CROSS);
    for (at, placed) in vectors::<S>(stage).zip(runs.steps.0.chunks_exact(step_at::<S, D, W>(D, 0)))
    {
        let (mut best, mut tag) = (no_ranks::<S, K>(simd), splat(simd, 0u32));
        for w in 0..if D > 3 { rolled } else { 1 } {
            for z in 0..if D > 2 { rolled } else { 1 } {
                for y in 0..if width > 3 { rolled } else { width } {
                    if K == 4 && W == 4 {
                        // Sorting a row and merging it takes fewer steps than adding its points one by one.
                        let mut row: [F32s<S>; K] = each!(|x| rank::<S, D, W, KIND>(
                            simd,
                            lattice,
                            placed,
                            each!(|axis| [x, y, z, w][axis])
                        ));
                        sort_four(&mut row);
                        merge(&mut best, row);
                        continue;
                    }
                    for x in 0..width {
                        let steps: [usize; D] = each!(|axis| [x, y, z, w][axis] + core);
                        let rank = rank::<S, D, W, KIND>(simd, lattice, placed, steps);
                        if KIND == TAGGED {
                            tag = rank
                                .to_bits()
                                .cast_signed()
                                .simd_le(best[0].to_bits().cast_signed())
                                .select(splat(simd, tag_of(steps)), tag);
                        }
                        keep_least(&mut best, rank);
                    }
                }
            }
        }
        for across in 0..faces {
            // Whichever axis a face is across, the steps of even parity give each of its cells once.
            for cell in 0..1usize << (D - 1) {
                let steps = cell << 1 | (cell.count_ones() as usize & 1);
                for &face in if KIND == CROSS { &[0, 3][..] } else { &[2] } {
                    let steps = each!(|axis| if axis == across {
                        face
                    } else {
                        (steps >> axis & 1) + core
                    });
                    keep_least(&mut best, rank::<S, D, W, KIND>(simd, lattice, placed, steps));
                }
            }
        }
        for rank in 0..K {
            store(best[rank], &mut found.ranks[rank], at);
        }
        if KIND == CROSS {
            // Any other cell of the window is past two of the core's walls.
            let mut gaps = no_ranks::<S, 2>(simd);
            for axis in 0..D {
                let shift = F32s::<S>::from_bits(load(
                    simd,
                    placed,
                    step_at::<S, D, W>(axis, 2) + lanes::<S>(),
                ));
                keep_least(&mut gaps, splat(simd, 1.0 - SLACK) - (shift + BIAS).abs());
            }
            store(least(load(simd, &runs.horizons, at), gaps[0] + gaps[1]), &mut runs.horizons, at);
        }
        if KIND == TAGGED {
            store(tag, &mut found.tags, at);
        }
    }
}

/// The rank of the point in the cell at these steps.
#[inline(always)]
fn rank<S: Simd, const D: usize, const W: usize, const KIND: u8>(
    simd: S,
    lattice: &Lattice,
    placed: &[u32],
    steps: [usize; D],
) -> F32s<S> {
    let at: [usize; D] = each!(|axis| step_at::<S, D, W>(axis, steps[axis]));
    let mut key = load(simd, placed, at[D - 1]);
    for axis in (0..D - 1).rev() {
        key *= load(simd, placed, at[axis]);
    }
    let offset: [F32s<S>; D] = each!(|axis| {
        let place = if KIND == JITTERED {
            lattice.still::<S, true>(key, axis)
        } else {
            lattice.still::<S, false>(key, axis)
        };
        place + F32s::<S>::from_bits(load(simd, placed, at[axis] + lanes::<S>()))
    });
    let metric = match KIND {
        MANHATTAN | CROSS => Metric::Manhattan,
        CHEBYSHEV => Metric::Chebyshev,
        _ => Metric::Euclidean,
    };
    metric.rank(simd, offset)
}
