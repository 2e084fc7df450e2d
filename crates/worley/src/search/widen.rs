//! Searching around each sample, in ever wider passes until all are proven.

use std::ops::Range;

use worley_simd::{prelude::*, with_token};

use super::candidates::Candidates;
use super::hits::{Batch, Hits};
use super::runs::Runs;
use super::trace::Traced;
use super::{scattered, stored, window};
use crate::plan::{Pass, Stencil};
use crate::query::Query;
use crate::samples::{BATCH, Frames, Plane, Positions};
use crate::specialise::specialise;
use crate::strategy::Strategy;

/// The memory that passes work in.
#[derive(Default)]
pub(super) struct Passes {
    pub runs: Box<Runs>,
    pub candidates: Candidates,
    list: window::List,
    seen: stored::Seen,
}

impl Passes {
    /// Runs a pass over a range of a batch, and lists the samples left unproven.
    pub fn run(
        &mut self,
        query: &Query,
        pass: Pass,
        samples: (Batch, Range<usize>),
        hits: &mut Hits,
    ) {
        let (level, dimensions, work) = (query.level, query.dimensions, (query, pass.stencil));
        if pass.strategy == Strategy::Scattered {
            specialise!(Tuned, level, dimensions, |simd, D| {
                scattered::search::<_, D>(simd, work, samples, &mut self.runs, hits)
            });
        } else if pass.strategy == Strategy::Stored {
            let memory = (&mut self.candidates, &mut self.seen);
            specialise!(level, dimensions, |simd, D| {
                stored::search::<_, D>(simd, (query, pass.effort()), samples, memory, hits)
            });
        } else {
            let memory = (&mut *self.runs, &mut self.list);
            specialise!(level, dimensions, |simd, D| {
                window::search::<_, D>(simd, work, samples, memory, hits)
            });
        }
    }
}

/// Stragglers, packed together so that they fill whole vectors.
#[derive(Default)]
pub(super) struct Packed {
    /// Where in their batch they came from.
    indices: Plane<u16>,
    /// Which of them a pass has left unproven.
    again: Plane<u16>,
    positions: Positions,
    seeds: Plane<u32>,
    frames: Frames,
    hits: Hits,
}

impl Packed {
    /// Settles the stragglers of `hits`, starting with this pass.
    pub fn widen(
        &mut self,
        passes: &mut Passes,
        (query, mut pass): (&Query, Pass),
        batch: Batch,
        hits: &mut Hits,
    ) {
        let (level, all) = (query.level, batch.positions.len());
        let mut len =
            with_token!(level, simd => hits.stragglers.drain(simd, all, &mut self.indices));
        while len > 0 && !matches!(pass.stencil, Stencil::Square(width) if width > window::WIDEST) {
            self.pack(query, batch, len);
            if pass.stencil == Stencil::Faces {
                gather(&mut self.hits.points[0], &hits.points[0], &self.indices[..len]);
            }
            let packed = Batch {
                positions: &self.positions,
                seeds: batch.seeds.and(Some(&self.seeds)),
                frames: batch.frames.and(Some(&self.frames)),
            };
            passes.run(query, pass, (packed, 0..len), &mut self.hits);
            self.unpack(query, len, hits);

            len =
                with_token!(level, simd => self.hits.stragglers.drain(simd, len, &mut self.again));
            for (to, &from) in self.again[..len].iter().enumerate() {
                self.indices[to % BATCH] = self.indices[usize::from(from) % BATCH];
            }
            pass = pass.next(query);
        }
    }

    /// Copies the first `len` stragglers' positions, seeds and frames out of their batch.
    fn pack(&mut self, query: &Query, batch: Batch, len: usize) {
        let (indices, positions) = (&self.indices[..len], &mut self.positions);
        match query.dimensions {
            2 => positions.pick::<2>(batch.positions, indices),
            3 => positions.pick::<3>(batch.positions, indices),
            _ => positions.pick::<4>(batch.positions, indices),
        }
        if positions.is_local {
            dispatch!(query.level, simd => positions.split_local(simd));
        }
        if let Some(seeds) = batch.seeds {
            gather(&mut self.seeds, seeds, indices);
        }
        if let Some(frames) = batch.frames {
            self.frames.set_columns(frames.columns.len());
            let planes = self.frames.columns.iter_mut().flatten();
            planes
                .zip(frames.columns.iter().flatten())
                .for_each(|(to, from)| gather(to, from, indices));
        }
    }

    /// Copies what the query needs of the first `len` stragglers' results back to their batch.
    fn unpack(&self, query: &Query, len: usize, hits: &mut Hits) {
        let (needs, packed, indices) = (query.needs, &self.hits, &self.indices[..len]);
        for n in 0..4 {
            if n < needs.points || needs.blend {
                scatter(&mut hits.points[n], &packed.points[n], indices);
            }
            if n < needs.borders {
                scatter(&mut hits.borders[n], &packed.borders[n], indices);
            }
            if needs.offset && n < query.dimensions {
                scatter(&mut hits.offset[n], &packed.offset[n], indices);
            }
        }
        if needs.tag {
            scatter(&mut hits.tags, &packed.tags, indices);
        }
        for rank in 0..needs.traced_points.into() {
            scatter_traced(hits.traced_point_mut(rank), packed.traced_point(rank), indices);
        }
        for rank in 0..needs.traced_borders.into() {
            scatter_traced(hits.traced_border_mut(rank), packed.traced_border(rank), indices);
        }
    }
}

fn scatter_traced(to: &mut Traced, from: &Traced, indices: &[u16]) {
    to.offset.iter_mut().zip(&from.offset).for_each(|(to, from)| scatter(to, from, indices));
    scatter(&mut to.lift, &from.lift, indices);
    scatter(&mut to.area, &from.area, indices);
    scatter(&mut to.tags, &from.tags, indices);
}

fn gather<T: Copy>(to: &mut [T], from: &[T], indices: &[u16]) {
    let from = &from[..BATCH];
    to.iter_mut().zip(indices).for_each(|(item, &index)| *item = from[index as usize % BATCH]);
}

fn scatter<T: Copy>(to: &mut Plane<T>, from: &Plane<T>, indices: &[u16]) {
    from.iter().zip(indices).for_each(|(&item, &index)| to[index as usize % BATCH] = item);
}
