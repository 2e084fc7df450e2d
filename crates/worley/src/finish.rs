//! Turns a search's raw results into the outputs that were asked for.

use fearless_simd::f32x16;
use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use crate::lattice::Lattice;
use crate::positions::{BATCH, Plane, WIDE, vectors};
use crate::ranks::{Formula, Ranked, blend};
use crate::search::{Batch, Found, Query, untag};
use crate::walk::Place;
use crate::{Metric, Output, Value, random};

/// For a plane that holds the values themselves: under this metric, a rank is its distance.
const AS_IT_IS: Formula = Formula { value: Ranked::F1, metric: Metric::Manhattan, smoothness: 0.0 };

/// One octave's results for one batch.
#[derive(Clone, Copy)]
pub(crate) struct Results<'a> {
    pub query: &'a Query,
    pub batch: Batch<'a>,
    pub found: &'a Found,
    pub place: Place,
    pub weight: f32,
    /// Whether earlier octaves are in the buffers already.
    pub add: bool,
}

#[derive(Default)]
pub(crate) struct Finisher {
    values: Plane<f32>,
    ids: Plane<u32>,
    slots: Plane<u32>,
    cells: [Plane<u32>; 4],
}

impl Finisher {
    /// Works out the cell, slot and id of each tagged point.
    #[simd]
    #[inline(never)]
    pub fn identify<S: Simd, const D: usize>(&mut self, simd: S, results: &Results) {
        let (Batch { positions, seeds }, hasher) = (results.batch, results.query.lattice.hasher);
        for at in vectors::<S>(0..positions.len()) {
            let corner = each!(|axis| load(simd, &positions.axes[axis].corner, at));
            let (cell, slots) = untag::<S, D>(load(simd, &results.found.tags, at), corner);
            // In a picture, the row above has found the same points as a rule.
            let above = at.checked_sub(WIDE).filter(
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
                    &each!(|axis| hasher.line(simd, axis, cell[axis], salts[axis])),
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

    #[simd]
    #[inline(never)]
    pub fn write<S: Simd>(&mut self, simd: S, results: &Results, output: &mut Output) {
        let Results { found, place, add, .. } = *results;
        let weight = if output.sums_octaves() { results.weight } else { 1.0 };
        match output {
            Output::Value(value, out) => {
                // Square roots are taken here, where they overlap with waiting for the buffer.
                let ([first, second], formula) = self.prepare(simd, results, *value);
                let (planes, share) = ([first, second], (weight, add));
                // The commonest have their formula as a constant.
                match (formula.value, formula.metric, share) {
                    (Ranked::F1, Metric::Euclidean, (1.0, false)) => {
                        write(simd, place, out, (planes, Formula::plain(Ranked::F1)), (1.0, false))
                    }
                    (Ranked::F1, Metric::Manhattan, (1.0, false)) => {
                        write(simd, place, out, (planes, AS_IT_IS), (1.0, false))
                    }
                    (Ranked::Difference, Metric::Euclidean, _) => {
                        write(simd, place, out, (planes, Formula::plain(Ranked::Difference)), share)
                    }
                    _ => write(simd, place, out, (planes, formula), share),
                }
            }
            Output::Id(out) => place.copy(simd, out, &self.ids),
            Output::Slot(out) => place.copy(simd, out, &self.slots),
            Output::Cell(axis, out) => place.write(
                simd,
                out,
                #[inline(always)]
                |at, out| {
                    *out = each!(|lane| self.cells[*axis][at..][..WIDE][lane] as i32);
                },
            ),
            Output::Position(axis, out) => place.write(
                simd,
                out,
                #[inline(always)]
                |at, out| {
                    let (samples, offsets) =
                        (&results.batch.positions.axes[*axis], &found.offset[*axis]);
                    *out = each!(|lane| samples.coordinate(at % BATCH + lane)
                        + f64::from(offsets[at % BATCH + lane]));
                },
            ),
        }
    }

    /// The planes that a value is made from, and how.
    #[inline(always)]
    fn prepare<'a, S: Simd>(
        &'a mut self,
        simd: S,
        results: &Results<'a>,
        value: Value,
    ) -> ([&'a Plane<f32>; 2], Formula) {
        let (found, len) = (results.found, results.batch.positions.len().min(BATCH));
        let (&Query { metric, smoothness, .. }, all) = (results.query, vectors::<S>(0..len));
        let distance = Formula { value: Ranked::F1, metric, smoothness };

        let whole = Formula { value: Ranked::of(&value).unwrap_or(Ranked::F1), ..distance };

        match value {
            Value::F1 | Value::F2 | Value::F2MinusF1 | Value::F1TimesF2 => {
                return ([&found.ranks[0], &found.ranks[1]], whole);
            }
            Value::F3 => return ([&found.ranks[2]; 2], distance),
            Value::F4 => return ([&found.ranks[3]; 2], distance),
            Value::Edge => return ([&found.borders[0]; 2], AS_IT_IS),
            Value::Offset(axis) => return ([&found.offset[axis]; 2], AS_IT_IS),
            Value::Smooth => {
                for at in all {
                    let ranks: [F32s<S>; 4] = each!(|rank| load(simd, &found.ranks[rank], at));
                    store(whole.apply([ranks])[0], &mut self.values, at);
                }
            }
            Value::Round => {
                for at in all {
                    // Away from the corners, no other border is near enough to count.
                    let edge = load(simd, &found.borders[0], at);
                    let blends = (edge + (smoothness + 1e-3)) * 2.0;
                    if load(simd, &found.borders[1], at).simd_gt(blends * blends).all_true() {
                        store(edge, &mut self.values, at);
                        continue;
                    }
                    let sorted = each!(|rank| {
                        let border = load(simd, &found.borders[rank], at);
                        if rank == 0 { border } else { border.sqrt() * 0.5 }
                    });
                    store(blend(sorted, smoothness), &mut self.values, at);
                }
            }
            Value::Random(n) => {
                for index in 0..len {
                    self.values[index] = random(self.ids[index], n);
                }
            }
        }
        ([&self.values; 2], AS_IT_IS)
    }
}

/// Writes, or adds, a weight times the value of two planes of ranks.
#[inline(always)]
fn write<S: Simd>(
    simd: S,
    place: Place,
    out: &mut [f32],
    (planes, formula): ([&Plane<f32>; 2], Formula),
    (weight, add): (f32, bool),
) {
    place.write(
        simd,
        out,
        #[inline(always)]
        |at, out| {
            let ranks = each!(|n| f32x16::from_slice(simd, &planes[n][at % BATCH..][..WIDE]));
            let values = formula.apply::<S, _, 2, 1>([ranks])[0] * weight;
            *out = if add { f32x16::load_array(simd, *out) + values } else { values }.to_array();
        },
    );
}
