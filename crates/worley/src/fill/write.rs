//! Turns a search's raw results into the outputs that were asked for.

use fearless_simd::f32x16;
use fearless_simd_macros::simd;
use worley_simd::{is_tuned, prelude::*};

use super::names::Names;
use super::results::Results;
use super::slopes::Slopes;
use crate::pattern::geometry::RankKind;
use crate::pattern::hash::{crack, random};
use crate::pattern::variety::sizes;
use crate::samples::{BATCH, Destination, MAX_LANES, Plane, vectors};
use crate::specialise::specialise;
use crate::values::{Conversion, Definition, Formula, Identity, Output, Share};

/// For a plane that holds the values themselves.
const UNCHANGED: Conversion =
    Conversion { formula: Formula::First, ranks: RankKind::Distance, smoothness: 0.0 };

#[derive(Default)]
pub(super) struct Writer {
    /// Values that take more than a conversion of ranks.
    values: Plane<f32>,
    nearest: Box<Names>,
    /// The second nearest points or the neighbours, whichever was written last.
    others: Box<Names>,
    slopes: Box<Slopes>,
}

impl Writer {
    /// Writes the outputs, or adds this octave's share to them.
    pub fn write_all(&mut self, results: &Results, outputs: &mut [Output]) {
        let Results { query, batch, hits, share, .. } = *results;
        let identify = |names: &mut Names, tags| {
            specialise!(query.level, query.dimensions, |simd, D| {
                names.identify::<_, D>(simd, &query.lattice, batch, tags)
            });
        };
        if query.needs.tag {
            identify(&mut self.nearest, &hits.tags);
        }
        self.slopes.of = None;
        for output in
            outputs.iter_mut().filter(|output| output.sums_octaves() || !share.has_earlier)
        {
            match *output {
                Output::Second(_) => identify(&mut self.others, &hits.traced_point(1).tags),
                Output::Neighbor(_) | Output::Crack(_) => {
                    identify(&mut self.others, &hits.traced_border(0).tags);
                }
                Output::Slope(value, ..) if self.slopes.of != Some(value) => {
                    specialise!(query.level, query.dimensions, |simd, D| {
                        self.slopes.find::<_, D>(simd, results, value)
                    });
                }
                _ => {}
            }
            dispatch!(query.level, simd => self.write(simd, results, output));
        }
    }

    #[simd]
    #[inline(never)]
    fn write<S: Simd>(&mut self, simd: S, results: &Results, output: &mut Output) {
        let Results { hits, destination, .. } = *results;
        let share = if output.sums_octaves() { results.share } else { Share::WHOLE };
        match output {
            Output::Value(value, out) => {
                let source = self.planes_of(simd, results, value.definition());
                write_value(simd, source, share, (destination, out));
            }
            Output::Slope(_, axis, out) => {
                convert::<S, 1>(
                    simd,
                    ([&self.slopes.along[*axis]; 4], UNCHANGED),
                    share,
                    (destination, out),
                );
            }
            Output::Id(out) => destination.copy(simd, out, &self.nearest.ids),
            Output::Slot(out) => destination.copy(simd, out, &self.nearest.slots),
            Output::Second(out) | Output::Neighbor(out) => {
                destination.copy(simd, out, &self.others.ids)
            }
            Output::Crack(out) => destination.write(
                simd,
                out,
                #[inline(always)]
                |at, out| {
                    let [own, other] =
                        [&self.nearest.ids, &self.others.ids].map(|ids| &ids[at..][..MAX_LANES]);
                    *out = each!(|lane| crack(own[lane], other[lane]));
                },
            ),
            Output::Cell(axis, out) => destination.write(
                simd,
                out,
                #[inline(always)]
                |at, out| {
                    *out = each!(|lane| self.nearest.cells[*axis][at..][..MAX_LANES][lane] as i32);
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

    /// The planes that a value is made from, and how.
    #[inline(always)]
    fn planes_of<'a, S: Simd>(
        &'a mut self,
        simd: S,
        results: &Results<'a>,
        value: Definition,
    ) -> ([&'a Plane<f32>; 4], Conversion) {
        let (Results { query, hits, batch, .. }, len) = (*results, results.batch.positions.len());
        let plane = match value {
            Definition::Points(formula) => {
                return (hits.points.each_ref(), results.of_points(formula));
            }
            Definition::Borders(formula)
                if !query.blends_by_spacing() && batch.frames.is_none() =>
            {
                return (hits.borders.each_ref(), results.of_borders(formula));
            }
            Definition::Borders(formula) => {
                for at in vectors::<S>(0..len) {
                    let (ranks, unit) = match formula {
                        Formula::Blend => results.borders_to_blend(simd, at),
                        _ => ([load(simd, &hits.borders[0], at); 4], splat(simd, 1.0f32)),
                    };
                    let mut values = results.of_borders(formula).apply([ranks])[0] * unit;
                    if let Some(frames) = batch.frames {
                        values *= load(simd, &frames.scales, at);
                    }
                    store(values, &mut self.values, at);
                }
                &self.values
            }
            Definition::Random(n) => {
                for index in 0..len.min(BATCH) {
                    self.values[index] = random(self.nearest.ids[index], n);
                }
                &self.values
            }
            Definition::Size => {
                for at in vectors::<S>(0..len) {
                    let point = hits.traced_point(0).load::<S, 2>(simd, at);
                    store(sizes::<S>(query.weights, point.area, point.lift), &mut self.values, at);
                }
                &self.values
            }
            Definition::Offset(Identity::Nearest, axis) => &hits.offset[axis],
            Definition::Offset(Identity::Second, axis) => &hits.traced_point(1).offset[axis],
            Definition::Offset(_, axis) => &hits.traced_border(0).offset[axis],
        };
        ([plane; 4], UNCHANGED)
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
