//! Turns a search's raw results into the outputs that were asked for.

use fearless_simd::f32x16;
use fearless_simd_macros::simd;
use worley_simd::{is_tuned, prelude::*};

use crate::pattern::geometry::RankKind;
use crate::pattern::hash::random;
use crate::pattern::lattice::Lattice;
use crate::query::Query;
use crate::samples::{BATCH, Destination, MAX_LANES, Plane, vectors};
use crate::search::{Batch, Hits, untag};
use crate::values::{Conversion, Definition, Formula, Output, Share};

/// For a plane that holds the values themselves.
const UNCHANGED: Conversion =
    Conversion { formula: Formula::First, ranks: RankKind::Distance, smoothness: 0.0 };

/// One octave's results for one batch.
#[derive(Clone, Copy)]
pub(super) struct Results<'a> {
    pub query: &'a Query,
    pub batch: Batch<'a>,
    pub hits: &'a Hits,
    pub destination: Destination,
    pub share: Share,
}

#[derive(Default)]
pub(super) struct Writer {
    randoms: Plane<f32>,
    ids: Plane<u32>,
    slots: Plane<u32>,
    cells: [Plane<u32>; 4],
}

impl Writer {
    /// Works out the cell, slot and id of each tagged point.
    #[simd]
    #[inline(never)]
    pub fn identify<S: Simd, const D: usize>(&mut self, simd: S, results: &Results) {
        let (Batch { positions, seeds }, hasher) = (results.batch, results.query.lattice.hasher);
        for at in vectors::<S>(0..positions.len()) {
            let corner = each!(|axis| load(simd, &positions.axes[axis].corner, at));
            let (cell, slots) = untag::<S, D>(load(simd, &results.hits.tags, at), corner);
            // In a picture, the row above has found the same points as a rule.
            let above = at.checked_sub(MAX_LANES).filter(
                #[inline(always)]
                |&above| {
                    let mut same = load(simd, &self.slots, above).simd_eq(slots);
                    for axis in 0..D {
                        same &= load(simd, &self.cells[axis], above).simd_eq(cell[axis]);
                    }
                    if let Some(seeds) = seeds {
                        same &= load(simd, seeds, above).simd_eq(load(simd, seeds, at));
                    }
                    same.all_true()
                },
            );
            let ids = if let Some(above) = above {
                load(simd, &self.ids, above)
            } else {
                let salts = hasher.salts::<S, D>(simd, seeds, at);
                Lattice::ids::<S, D>(
                    &each!(|axis| hasher.axis_hash(simd, axis, cell[axis], salts[axis])),
                    slots,
                )
            };
            store(ids, &mut self.ids, at);
            store(slots, &mut self.slots, at);
            for axis in 0..D {
                store(cell[axis], &mut self.cells[axis], at);
            }
        }
    }

    /// Writes an output, or adds this octave's share to it. Ids must be [known](Self::identify).
    #[simd]
    #[inline(never)]
    pub fn write<S: Simd>(&mut self, simd: S, results: &Results, output: &mut Output) {
        let Results { query, hits, destination, .. } = *results;
        let share = if output.sums_octaves() { results.share } else { Share::WHOLE };
        match output {
            Output::Value(value, out) => {
                let of =
                    |formula, ranks| Conversion { formula, ranks, smoothness: query.smoothness };
                let (planes, conversion) = match value.definition() {
                    Definition::Points(formula) => {
                        (hits.points.each_ref(), of(formula, query.metric.rank_kind()))
                    }
                    Definition::Borders(formula) => {
                        (hits.borders.each_ref(), of(formula, RankKind::Border))
                    }
                    Definition::Random(n) => {
                        for index in 0..results.batch.positions.len().min(BATCH) {
                            self.randoms[index] = random(self.ids[index], n);
                        }
                        ([&self.randoms; 4], UNCHANGED)
                    }
                    Definition::Offset(axis) => ([&hits.offset[axis]; 4], UNCHANGED),
                };
                write_value(simd, (planes, conversion), share, (destination, out));
            }
            Output::Id(out) => destination.copy(simd, out, &self.ids),
            Output::Slot(out) => destination.copy(simd, out, &self.slots),
            Output::Cell(axis, out) => destination.write(
                simd,
                out,
                #[inline(always)]
                |at, out| {
                    *out = each!(|lane| self.cells[*axis][at..][..MAX_LANES][lane] as i32);
                },
            ),
            Output::Position(axis, out) => destination.write(
                simd,
                out,
                #[inline(always)]
                |at, out| {
                    let (samples, offsets) =
                        (&results.batch.positions.axes[*axis], &hits.offset[*axis]);
                    *out = each!(|lane| samples.coordinate(at % BATCH + lane)
                        + f64::from(offsets[at % BATCH + lane]));
                },
            ),
        }
    }
}

/// Converts planes of ranks as they are written, so that square roots overlap with waiting for the
/// caller's buffer.
#[inline(always)]
fn write_value<S: Simd>(
    simd: S,
    (planes, conversion): ([&Plane<f32>; 4], Conversion),
    share: Share,
    to: (Destination, &mut [f32]),
) {
    // The cheapest formulas have loops of their own, as their branches would cost as much as they do.
    let first = |ranks: RankKind| Conversion { ranks, ..UNCHANGED };
    match (conversion.formula, conversion.ranks, share) {
        (Formula::First, RankKind::Square, Share::WHOLE) if const { is_tuned::<S>() } => {
            convert::<S, 1>(simd, (planes, first(RankKind::Square)), Share::WHOLE, to);
        }
        (Formula::First, ranks, _) => convert::<S, 1>(simd, (planes, first(ranks)), share, to),
        (Formula::Difference, RankKind::Square, _) if const { is_tuned::<S>() } => {
            convert::<S, 2>(simd, (planes, Formula::Difference.of_squares()), share, to);
        }
        _ => convert::<S, 4>(simd, (planes, conversion), share, to),
    }
}

#[inline(always)]
fn convert<S: Simd, const K: usize>(
    simd: S,
    (planes, conversion): ([&Plane<f32>; 4], Conversion),
    share: Share,
    (destination, out): (Destination, &mut [f32]),
) {
    destination.write(
        simd,
        out,
        #[inline(always)]
        |at, out| {
            let ranks = each!(|n| f32x16::from_slice(simd, &planes[n][at % BATCH..][..MAX_LANES]));
            let [values] = conversion.apply::<S, _, K, 1>([ranks]);
            *out = share
                .add(
                    values,
                    #[inline(always)]
                    || f32x16::load_array(simd, *out),
                )
                .to_array();
        },
    );
}
