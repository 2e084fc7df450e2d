//! A pass of [`scattered`](super::scattered) from the caller's points straight to the caller's buffer.
//!
//! That search is so short that the trips which a whole batch takes through memory, to be split,
//! proven and written, would add a quarter. Here each stage goes all the way while it is in the cache.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::{least, prefetch, prelude::*};

use super::hits::{Batch, Hits, list_lanes};
use super::runs::{Runs, stages};
use super::scattered::measure_stage;
use super::stencil::Horizons;
use crate::pattern::Metric;
use crate::pattern::lattice::Lattice;
use crate::plan::Stencil;
use crate::query::Query;
use crate::samples::{BATCH, Plane, Points, Positions, vectors};
use crate::values::Formula;

/// Whole vectors of at most [`BATCH`] points, and where their values go.
pub(crate) struct Stream<'a> {
    pub points: &'a Points<'a>,
    pub range: Range<usize>,
    pub formula: Formula,
    /// One for each of the range. A pass over the faces lowers those that are there.
    pub out: &'a mut [f32],
    /// Takes the places in `out` of the values that are unproven.
    pub unproven: &'a mut Plane<u16>,
}

/// Says how many values are unproven.
#[simd]
#[inline(never)]
pub(super) fn run<S: Simd, const D: usize>(
    simd: S,
    (query, stencil): (&Query, Stencil),
    Stream { points, range, formula, out, unproven }: Stream,
    (positions, runs, hits): (&mut Positions, &mut Runs, &mut Hits),
) -> usize {
    let (mut count, mut invalid) = (0, Vec::new());
    (positions.dimensions, positions.is_local) = (D, false);
    for stage in stages::<D>(0..range.len()) {
        positions.load_points_in::<S, D, false>(
            simd,
            points,
            (range.start + stage.start, stage.len()),
            &mut invalid,
        );
        // The buffer goes on past this range as a rule, and a hint that is wrong does no harm.
        prefetch(simd, out.as_ptr().wrapping_add(stage.end), stage.len());
        let batch = Batch::of(positions);
        measure_stage::<S, D>(simd, (query, stencil), (batch, 0..stage.len()), runs, hits);

        let (out, unproven) = (&mut out[stage.clone()], &mut *unproven);
        let (lattice, first) = (&query.lattice, stage.start);
        let stage = Stage::<D> { lattice, positions, hits, first, out, unproven, count };
        // The commonest have their stencil and formula as constants.
        count = match (stencil, formula) {
            (Stencil::Faces, _) => stage.write::<S, 1>(simd, Stencil::Faces, Formula::First),
            (Stencil::Square(2), _) => {
                stage.write::<S, 1>(simd, Stencil::Square(2), Formula::First)
            }
            (Stencil::Square(3), Formula::Difference) => {
                stage.write::<S, 2>(simd, Stencil::Square(3), formula)
            }
            _ => stage.write::<S, 4>(simd, stencil, formula),
        };
        invalid.drain(..).for_each(|sample| out[sample] = f32::NAN);
    }
    count
}

/// A stage that has been measured.
struct Stage<'a, const D: usize> {
    lattice: &'a Lattice,
    positions: &'a Positions,
    hits: &'a Hits,
    /// Where it starts in its stream.
    first: usize,
    out: &'a mut [f32],
    unproven: &'a mut Plane<u16>,
    /// How many earlier values are unproven.
    count: usize,
}

impl<const D: usize> Stage<'_, D> {
    /// Writes a formula of up to `K` ranks, and says how many values are unproven by now. Listing
    /// those overlaps with the square roots.
    #[inline(always)]
    fn write<S: Simd, const K: usize>(self, simd: S, stencil: Stencil, formula: Formula) -> usize {
        let Self { lattice, positions, hits, first, out, unproven, mut count } = self;
        let horizons = Horizons::<D>::new(lattice, stencil, positions);
        for (at, out) in vectors::<S>(0..BATCH).zip(out.chunks_exact_mut(lanes::<S>())) {
            let ranks: [F32s<S>; K] = each!(|rank| load(simd, &hits.points[rank], at));
            let [mut values] = formula.of_squares().apply([ranks]);
            let mut last = load(simd, &hits.points[formula.terms() - 1], at);
            if stencil == Stencil::Faces {
                // Squaring a root rounds by far less than a proof's slack.
                let in_core = load(simd, out, 0);
                (values, last) =
                    (least(values, in_core), least(last, Metric::Euclidean.rank_of(in_core)));
            }
            store(values, out, 0);
            let lanes = last.simd_ge(horizons.rank(simd, stencil, at));
            count += list_lanes(simd, lanes, first + at, &mut unproven[count % BATCH..]);
        }
        count
    }
}
