//! Scattered samples: each lane hashes the square of cells around its own sample.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::{Level, least, prelude::*};

use super::evaluate::{Answers, Source, evaluate};
use super::span::Span;
use super::tag::{tag_of, tag_part};
use super::{ABSENT, Job, Query, narrow, specialise};
use crate::hasher::Line;
use crate::index::advance;
use crate::lattice::Lattice;
use crate::metric::dot;
use crate::positions::{Plane, vectors};
use crate::ranks::{keep_least, no_ranks};

/// The widest window that tags can tell apart. A hole that large has odds below e⁻⁵⁰.
pub(super) const WIDEST: usize = 62;

/// How many samples have their windows listed at a time.
const STAGE: usize = 64;

/// A number for each sample of a stage.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row<T>([T; STAGE]);

/// One cell of each sample's span along one axis.
#[derive(Clone, Copy)]
struct Step {
    wrapped: Row<u32>,
    hash: Row<u32>,
    shift: Row<f32>,
}

impl Step {
    #[inline(always)]
    fn line<S: Simd>(&self, simd: S, at: usize) -> Line<S> {
        Line {
            wrapped: load(simd, &self.wrapped.0, at % STAGE),
            hash: load(simd, &self.hash.0, at % STAGE),
        }
    }
}

/// The points in the windows of a stage's samples.
#[derive(Default)]
pub(super) struct Windows {
    /// Each step of each axis.
    steps: Vec<Step>,
    /// Each coordinate of each point, as an offset from the sample.
    offsets: Vec<Row<f32>>,
    /// Each point's tag, less that of its window's first cell.
    tags: Vec<u32>,
    first_tags: Plane<u32>,
    horizons: Plane<f32>,
    pub runs: narrow::Runs,
}

/// Searches `width` cells across, and marks the samples that this leaves unproven.
pub(super) fn search(level: Level, job: Job, width: usize, windows: &mut Windows) {
    let dimensions = job.batch.positions.dimensions;
    let left = match level.is_tuned() {
        true => specialise!(tuned level, dimensions, |simd, D| {
            narrow::try_search::<_, D>(simd, job, width, &mut windows.runs)
        }),
        false => Some(job),
    };
    if let Some(job) = left {
        specialise!(level, dimensions, |simd, D| general::<_, D>(simd, job, width, windows));
    }
}

/// Any query on any lattice: lists the windows' points, and evaluates them.
#[simd]
#[inline(never)]
fn general<S: Simd, const D: usize>(simd: S, job: Job, width: usize, windows: &mut Windows) {
    let Job { query, batch, range, answers } = job;
    let lattice = query.lattice;
    if windows.steps.len() < D * width {
        let empty = Row([0; STAGE]);
        windows
            .steps
            .resize(D * width, Step { wrapped: empty, hash: empty, shift: Row([0.0; STAGE]) });
    }
    for start in range.clone().step_by(STAGE) {
        let stage = start..range.end.min(start + STAGE);
        for at in vectors::<S>(stage.clone()) {
            let (mut horizon, mut first_tag) = (splat(simd, ABSENT), splat(simd, 0u32));
            for axis in 0..D {
                let span = Span::load(simd, &batch.positions.axes[axis], at, width);
                let salt = lattice.hasher.salt(simd, axis, batch.seeds, at);
                for (index, step) in windows.steps[axis * width..][..width].iter_mut().enumerate() {
                    let line = lattice.hasher.line(simd, axis, span.first + index as u32, salt);
                    store(line.wrapped, &mut step.wrapped.0, at % STAGE);
                    store(line.hash, &mut step.hash.0, at % STAGE);
                    store(span.shift(index), &mut step.shift.0, at % STAGE);
                }
                horizon = least(horizon, span.horizon(lattice.inset(axis)));
                first_tag += tag_part::<S>(span.first, axis);
            }
            store(horizon, &mut windows.horizons, at);
            store(first_tag, &mut windows.first_tags, at);
        }
        if query.plain {
            windows.plain::<S, D>(simd, query, (width, stage), answers);
            continue;
        }
        windows.list::<S, D>(simd, &lattice, width, stage.len());
        evaluate::<S, D>(simd, query, &Listed { simd, windows }, stage.clone(), answers);
        for at in vectors::<S>(stage).filter(|_| query.needs.tag) {
            let tags = load(simd, &answers.found.tags, at) + load(simd, &windows.first_tags, at);
            store(tags, &mut answers.found.tags, at);
        }
    }
    windows.release();
}

impl Windows {
    /// Keeps the two least Euclidean ranks in registers, which needs no list.
    #[simd]
    #[inline(never)]
    fn plain<S: Simd, const D: usize>(
        &self,
        simd: S,
        query: &Query,
        (width, stage): (usize, Range<usize>),
        answers: &mut Answers,
    ) {
        let (lattice, steps): (_, [&[Step]; D]) =
            (query.lattice, each!(|axis| &self.steps[axis * width..][..width]));
        for at in vectors::<S>(stage) {
            let (mut best, mut index) = (no_ranks::<S, 2>(simd), [0; D]);
            loop {
                for step in steps[0] {
                    let cell: [&Step; D] =
                        each!(|axis| if axis == 0 { step } else { &steps[axis][index[axis]] });
                    lattice.visit_from(
                        simd,
                        &each!(|axis| cell[axis].line(simd, at)),
                        each!(|axis| load(simd, &cell[axis].shift.0, at % STAGE)),
                        #[inline(always)]
                        |_, offset: [F32s<S>; D]| keep_least(&mut best, dot(offset, offset)),
                    );
                }
                if !advance(&mut index[1..], &[width; D]) {
                    break;
                }
            }
            for rank in 0..2 {
                store(best[rank], &mut answers.found.ranks[rank], at);
            }
            let (last, horizon) = (
                if query.needs.ranks() == 1 { best[0] } else { best[1] },
                load(simd, &self.horizons, at),
            );
            answers.stragglers.mark(!last.simd_lt(horizon * horizon), at);
        }
    }

    /// Lists the points of every cell in lattice order, for the first `len` samples of the stage.
    #[inline(always)]
    fn list<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        lattice: &Lattice,
        width: usize,
        len: usize,
    ) {
        let Self { steps, offsets, tags, .. } = self;
        let all = || vectors::<S>(0..len.min(STAGE));
        tags.clear();
        let mut index = [0; D];
        loop {
            let cell: [&Step; D] = each!(|axis| &steps[axis * width + index[axis]]);
            let (first, tag) = (tags.len(), tag_of(index));
            if lattice.is_simple() {
                tags.push(tag);
                let point = point::<D>(offsets, first);
                for at in all() {
                    let place =
                        lattice.still_place::<S, D>(Lattice::key::<S, D>(&each!(|axis| cell
                            [axis]
                            .line(simd, at))));
                    for axis in 0..D {
                        store(
                            place[axis] + load(simd, &cell[axis].shift.0, at),
                            &mut point[axis].0,
                            at,
                        );
                    }
                }
            } else {
                for at in all() {
                    lattice.visit_from(
                        simd,
                        &each!(|axis| cell[axis].line(simd, at)),
                        each!(|axis| load(simd, &cell[axis].shift.0, at)),
                        #[inline(always)]
                        |slot, offset: [F32s<S>; D]| {
                            let point = point::<D>(offsets, first + slot as usize);
                            if tags.len() == first + slot as usize {
                                tags.push(tag + slot);
                                point[0].0 = [ABSENT; STAGE];
                            }
                            for axis in 0..D {
                                store(offset[axis], &mut point[axis].0, at);
                            }
                        },
                    );
                }
            }
            if !advance(&mut index, &[width; D]) {
                break;
            }
        }
    }

    /// Gives back the memory of a freakishly wide window.
    fn release(&mut self) {
        if size_of_val(&self.offsets[..]) > 1 << 22 {
            self.offsets = Vec::new();
        }
    }
}

/// Room for the coordinates of point number `index`.
#[inline(always)]
fn point<const D: usize>(offsets: &mut Vec<Row<f32>>, index: usize) -> &mut [Row<f32>; D] {
    if offsets.len() < (index + 1) * D {
        offsets.resize((index + 1) * D, Row([0.0; STAGE]));
    }
    &mut offsets.as_chunks_mut().0[index]
}

struct Listed<'a, S> {
    simd: S,
    windows: &'a Windows,
}

impl<'a, S: Simd, const D: usize> Source<S, D> for Listed<'a, S> {
    type Point = &'a [Row<f32>; D];

    #[inline(always)]
    fn near(&self) -> impl Iterator<Item = (Self::Point, u32)> {
        self.windows.offsets.as_chunks().0.iter().zip(self.windows.tags.iter().copied())
    }

    #[inline(always)]
    fn bordering(&self) -> impl Iterator<Item = Self::Point> {
        self.windows.offsets.as_chunks().0.iter().take(self.windows.tags.len())
    }

    #[inline(always)]
    fn offset(&self, point: Self::Point, at: usize) -> [F32s<S>; D] {
        each!(|axis| load(self.simd, &point[axis].0, at % STAGE))
    }

    #[inline(always)]
    fn horizon(&self, at: usize) -> F32s<S> {
        load(self.simd, &self.windows.horizons, at)
    }
}
