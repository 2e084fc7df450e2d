//! The general search: each SIMD lane hashes a *window* of cells around its own sample.
//!
//! It answers every query on every lattice whose points aren't stored, so a new feature lands here first. For each
//! [stage](stages) it hashes the [`Runs`] along the windows' axes. For each [pack](packs) of that, it
//! makes a [`List`] of the windows' points, [reduces](reduce) it, and proves the result.

mod list;

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::{is_tuned, least, prelude::*};

use super::hits::{Batch, Hits};
use super::runs::{Runs, stages};
use super::span::Span;
use super::stencil::{AnySquare, Faces, Horizons, Square};
use super::tag::tag_part;
use super::{proof, reduce, trace};
use crate::plan::Stencil;
use crate::query::Query;
use crate::samples::packs;
use crate::values::Needs;
pub(super) use list::List;

/// The widest window whose points tags can tell apart. A hole that large has odds below e⁻⁵⁰.
pub(super) const WIDEST: usize = 62;

/// Measures a stencil's cells for a range of a batch, and lists the samples left unproven.
#[inline(always)]
pub(super) fn search<S: Simd, const D: usize>(
    simd: S,
    (query, stencil): (&Query, Stencil),
    (batch, range): (Batch, Range<usize>),
    (runs, list): (&mut Runs, &mut List),
    hits: &mut Hits,
) {
    let (lattice, pack) = (&query.lattice, if is_tuned::<S>() { 4 } else { 1 } * lanes::<S>());
    list.start(stencil, D);
    for stage in stages::<D>(range.start..range.end.next_multiple_of(pack)) {
        macro_rules! hash {
            ($cells:expr) => {
                runs.hash(simd, (&lattice.hasher, $cells), batch, stage.clone())
            };
        }
        match stencil {
            Stencil::Square(2) if const { is_tuned::<S>() } => hash!(Square::<2>),
            Stencil::Square(3) if const { is_tuned::<S>() } => hash!(Square::<3>),
            Stencil::Square(4) if const { is_tuned::<S>() } => hash!(Square::<4>),
            Stencil::Square(width) => hash!(AnySquare(width)),
            Stencil::Faces if const { is_tuned::<S>() } => hash!(Faces::<false>),
            _ => unreachable!("the plan has no other pass"),
        }
        if const { is_tuned::<S>() } {
            measure::<S, D, 4>(simd, (query, stencil), (batch, stage), (runs, list), hits);
        } else {
            measure::<S, D, 1>(simd, (query, stencil), (batch, stage), (runs, list), hits);
        }
    }
    list.release_if_huge();
}

/// Answers the query for a stage whose runs are hashed, in packs of `N` vectors.
#[simd]
#[inline(never)]
fn measure<S: Simd, const D: usize, const N: usize>(
    simd: S,
    (query, stencil): (&Query, Stencil),
    (batch, stage): (Batch, Range<usize>),
    (runs, list): (&Runs, &mut List),
    hits: &mut Hits,
) {
    let (lattice, metric) = (&query.lattice, query.metric);
    let needs = Needs { offset: query.needs.offset || query.needs.borders > 0, ..query.needs };
    let outside = Horizons::<D>::new(lattice, stencil, batch.positions);
    for first in packs::<S, N>(stage) {
        let (pack, at) = (first..first + N * lanes::<S>(), |n: usize| first + n * lanes::<S>());
        let points = list.fill::<S, D, N>(simd, query, runs, (batch.positions, first));
        let mut horizons: [F32s<S>; N] = each!(|n| outside.of_square(simd, at(n)));

        if query.is_traced() {
            let pack = first..pack.end.min(batch.positions.len());
            trace::answer::<S, D, _>(simd, (query, batch.frames), (points, pack), hits);
        } else if stencil == Stencil::Faces {
            let in_core: [F32s<S>; N] = each!(|n| load(simd, &hits.points[0], at(n)));
            reduce::nearest_points::<S, D, _>(simd, (metric, needs), points, pack, hits);
            for n in 0..N {
                store(
                    least(in_core[n], load(simd, &hits.points[0], at(n))),
                    &mut hits.points[0],
                    at(n),
                );
                horizons[n] = metric.distance_of(outside.past_faces(simd, at(n)));
            }
        } else {
            reduce::nearest_points::<S, D, _>(simd, (metric, needs), points, pack.clone(), hits);
            if needs.borders > 0 {
                reduce::nearest_borders::<S, D, _>(simd, needs.borders, points, pack, hits);
            }
        }
        // The list's tags count from each window's first cell.
        for n in 0..if needs.tag || needs.is_traced() { N } else { 0 } {
            let mut first_tags = splat(simd, 0u32);
            for axis in 0..D {
                let span = Span::load(simd, &batch.positions.axes[axis], at(n), stencil.width());
                first_tags += tag_part::<S>(span.first, axis);
            }
            for tags in hits.all_tags().take(if needs.is_traced() { usize::MAX } else { 1 }) {
                store(load(simd, tags, at(n)) + first_tags, tags, at(n));
            }
        }

        let proven = proof::of_query::<S, N>(simd, query, (hits, first), horizons);
        hits.stragglers.add_pack::<S, N>(proven, first);
    }
}
