//! Scattered samples: each lane hashes the square of cells around its own sample.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::{Level, least, prelude::*};

use super::evaluate::{Candidate, Choice, evaluate};
use super::found::Stragglers;
use super::tag::tag_part;
use super::{ABSENT, Batch, Found, Query, SLACK, keep_least, specialise};
use crate::lattice::{BIAS, Line};
use crate::metric::dot;
use crate::positions::Axis;

/// The widest window that tags can tell apart. A hole that large has odds below e⁻⁵⁰.
pub(super) const WIDEST: usize = 62;

/// Along one axis, the run of cells that is centred on each lane's sample.
#[derive(Clone, Copy)]
pub(crate) struct Span<S: Simd> {
    /// The first cell of the run.
    pub first: U32s<S>,
    /// The sample, measured from that cell's lower wall.
    pub sample: F32s<S>,
}

impl<S: Simd> Span<S> {
    #[inline(always)]
    pub fn new(corner: U32s<S>, fraction: F32s<S>, width: usize) -> Self {
        let (first, sample) = (corner - (width / 2) as u32, fraction + (width / 2) as f32);
        if width.is_multiple_of(2) {
            return Self { first, sample };
        }
        let below: I32s<S> = fraction.to_bits().cast_signed() >> 31;
        Self { first: first + below.cast_unsigned(), sample: sample - below.to_float::<F32s<S>>() }
    }

    #[inline(always)]
    pub fn load(simd: S, axis: &Axis, at: usize, width: usize) -> Self {
        Self::new(load(simd, &axis.corner, at), load(simd, &axis.fraction, at), width)
    }

    #[inline(always)]
    pub fn splat(simd: S, axis: &Axis, index: usize, width: usize) -> Self {
        Self::new(splat(simd, axis.corner[index]), splat(simd, axis.fraction[index]), width)
    }

    /// A distance within which no point of a cell outside the run lies, in any metric.
    #[inline(always)]
    pub(super) fn horizon(&self, simd: S, width: usize, inset: f32) -> F32s<S> {
        let half = width as f32 * 0.5;
        splat(simd, half + inset - SLACK) - (self.sample - half).abs()
    }

    /// Added to a biased coordinate in the run's cell number `step`, gives its offset from the sample.
    #[inline(always)]
    pub(super) fn shift(&self, simd: S, step: usize) -> F32s<S> {
        splat(simd, step as f32 - BIAS) - self.sample
    }
}

/// Searches `width` cells across for the samples in `range`, and notes the unproven ones.
pub(super) fn search(
    level: Level,
    query: &Query,
    batch: Batch,
    range: Range<usize>,
    width: usize,
    found: &mut Found,
    stragglers: &mut Stragglers,
) {
    let tight = query.plain && query.lattice.is_simple();
    let job = Job { query, batch, range, found, stragglers };
    specialise!(level, batch.positions.dimensions, |simd, D| {
        match (tight, query.needs.ranks(), width, query.lattice.jitter < 1.0) {
            (true, 1, 2, false) => plain::<_, D, 1, 2, false>(simd, job),
            (true, 1, 2, true) => plain::<_, D, 1, 2, true>(simd, job),
            (true, 1, 3, false) => plain::<_, D, 1, 3, false>(simd, job),
            (true, 2, 3, false) => plain::<_, D, 2, 3, false>(simd, job),
            (true, _, 3, true) => plain::<_, D, 2, 3, true>(simd, job),
            _ => general::<_, D>(simd, job, width),
        }
    });
}

struct Job<'a> {
    query: &'a Query,
    batch: Batch<'a>,
    range: Range<usize>,
    found: &'a mut Found,
    stragglers: &'a mut Stragglers,
}

/// The `K` nearest points of a simple lattice, within `W` cells across.
#[simd]
#[inline(never)]
fn plain<S: Simd, const D: usize, const K: usize, const W: usize, const SCALE: bool>(
    simd: S,
    job: Job,
) {
    let Job { query, batch, range, found, stragglers } = job;
    let (lattice, needs) = (query.lattice, query.needs);
    for at in (range.start..range.end.min(crate::positions::BATCH)).step_by(lanes::<S>()) {
        let salts = lattice.hasher.salts::<S, D>(simd, batch.seeds, at);
        let spans: [Span<S>; D] =
            each!(|axis| Span::load(simd, &batch.positions.axes[axis], at, W));
        let hashes: [[U32s<S>; W]; D] =
            each!(|axis| lattice.hasher.run(simd, axis, spans[axis].first, salts[axis]));
        let shifts: [[F32s<S>; W]; D] = each!(|axis| each!(|step| spans[axis].shift(simd, step)));

        let mut best = [splat(simd, ABSENT); K];
        for layer in 0..W.pow(D as u32 - 2) {
            for y in 0..W {
                let steps = [0, y, layer % W, layer / W];
                let mut row = hashes[1][y];
                for axis in 2..D {
                    row *= hashes[axis][steps[axis]];
                }
                for x in 0..W {
                    let key = row * hashes[0][x];
                    let offset: [F32s<S>; D] = each!(|axis| {
                        lattice.still::<S, SCALE>(key, axis)
                            + shifts[axis][if axis == 0 { x } else { steps[axis] }]
                    });
                    keep_least(&mut best, dot(offset, offset));
                }
            }
        }

        let inset = if SCALE { lattice.inset(1) } else { 0.0 };
        let mut horizon = spans[0].horizon(simd, W, inset);
        for span in &spans[1..] {
            horizon = least(horizon, span.horizon(simd, W, inset));
        }
        stragglers.push(simd, best[K - 1].simd_ge(horizon * horizon), at);
        for rank in 0..K {
            if K == 1 || needs.has_distance(rank) {
                store(best[rank].sqrt(), &mut found.distances[rank], at);
            }
        }
    }
}

/// Any query on any lattice: lists the window's points, and evaluates them.
#[simd]
#[inline(never)]
fn general<S: Simd, const D: usize>(simd: S, job: Job, width: usize) {
    let Job { query, batch, range, found, stragglers } = job;
    let lattice = query.lattice;
    let mut lines: Vec<[Line<S>; D]> = Vec::with_capacity(width);
    let mut candidates = Vec::with_capacity(width.pow(D as u32) * lattice.points as usize);
    for at in range.step_by(lanes::<S>()) {
        let salts = lattice.hasher.salts::<S, D>(simd, batch.seeds, at);
        // The frame is the sample's nearest corner, so that points are exact 16 cells each way.
        let sample: [F32s<S>; D] =
            each!(|axis| load(simd, &batch.positions.axes[axis].fraction, at));
        let spans: [Span<S>; D] =
            each!(|axis| Span::load(simd, &batch.positions.axes[axis], at, width));
        let walls: [F32s<S>; D] =
            each!(|axis| (sample[axis] - spans[axis].sample).round_ties_even());
        let mut horizon = splat(simd, ABSENT);
        let mut first_tag = splat(simd, 0u32);
        for axis in 0..D {
            horizon = least(horizon, spans[axis].horizon(simd, width, lattice.inset(axis)));
            first_tag += tag_part::<S>(spans[axis].first, axis);
        }
        lines.clear();
        for step in 0..width as u32 {
            lines.push(each!(|axis| lattice.hasher.line(
                simd,
                axis,
                spans[axis].first + step,
                salts[axis]
            )));
        }

        candidates.clear();
        let mut steps = [0; D];
        loop {
            let mut cell: [Line<S>; D] = each!(|axis| lines[steps[axis]][axis]);
            let mut wall: [F32s<S>; D] = each!(|axis| walls[axis] + steps[axis] as i32 as f32);
            let mut tag = first_tag;
            for axis in 1..D {
                tag += tag_part::<S>(splat(simd, steps[axis] as u32), axis);
            }
            for line in &lines {
                cell[0] = line[0];
                lattice.visit(
                    simd,
                    &cell,
                    #[inline(always)]
                    |slot, place, present| {
                        let mut place: [F32s<S>; D] = each!(|axis| place[axis] + wall[axis]);
                        place[0] = present.select(place[0], splat(simd, ABSENT));
                        candidates.push(Candidate { place, tag: tag + slot });
                    },
                );
                wall[0] += 1.0;
                tag += tag_part::<S>(splat(simd, 1u32), 0);
            }
            if !crate::index::advance(&mut steps[1..], &[width; 3]) {
                break;
            }
        }
        let choice = Choice { near: &candidates, bordering: &candidates, horizon };
        evaluate(simd, query, &choice, (&[sample], at), found, stragglers);
    }
}
