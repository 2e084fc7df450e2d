//! Turns a search's raw results into the outputs that were asked for.

use fearless_simd::f32x16;
use fearless_simd_macros::simd;
use worley_simd::{greatest, least, prelude::*};

use crate::lattice::Lattice;
use crate::positions::{BATCH, Plane, WIDE, vectors};
use crate::search::{Batch, Found, Plain, Query, untag};
use crate::walk::Place;
use crate::{Output, Value, random};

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
                let (metric, ([first, second], plain)) =
                    (results.query.metric, self.prepare(simd, results, *value));
                place.write(
                    simd,
                    out,
                    #[inline(always)]
                    |at, out| {
                        let mut values = f32x16::from_slice(simd, &first[at..][..WIDE]);
                        if let Some(plain) = plain {
                            values = metric.distance_of(values);
                            if plain != Plain::F1 {
                                values = plain.combine(
                                    values,
                                    metric.distance_of(f32x16::from_slice(
                                        simd,
                                        &second[at..][..WIDE],
                                    )),
                                );
                            }
                        }
                        values *= weight;
                        *out = if add { f32x16::load_array(simd, *out) + values } else { values }
                            .to_array();
                    },
                );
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

    /// The planes that a value is made from, and if they hold ranks, how.
    #[inline(always)]
    fn prepare<'a, S: Simd>(
        &'a mut self,
        simd: S,
        results: &Results<'a>,
        value: Value,
    ) -> ([&'a Plane<f32>; 2], Option<Plain>) {
        let (found, len) = (results.found, results.batch.positions.len().min(BATCH));
        let (metric, all) = (results.query.metric, vectors::<S>(0..len));
        let distance = |rank: usize| ([&found.ranks[rank]; 2], Some(Plain::F1));
        match value {
            Value::F1 => return distance(0),
            Value::F2 => return distance(1),
            Value::F3 => return distance(2),
            Value::F4 => return distance(3),
            Value::F2MinusF1 | Value::F1TimesF2 => {
                return ([&found.ranks[0], &found.ranks[1]], Plain::of(value));
            }
            Value::Edge => return ([&found.borders[0]; 2], None),
            Value::Offset(axis) => return ([&found.offset[axis]; 2], None),
            Value::Smooth => {
                for at in all {
                    let sorted =
                        each!(|rank| metric.distance_of(load(simd, &found.ranks[rank], at)));
                    store(blend(simd, sorted, results.query.smoothness), &mut self.values, at);
                }
            }
            Value::Round => {
                for at in all {
                    // Away from the corners, no other border is near enough to count.
                    let edge = load(simd, &found.borders[0], at);
                    let blends = (edge + (results.query.smoothness + 1e-3)) * 2.0;
                    if load(simd, &found.borders[1], at).simd_gt(blends * blends).all_true() {
                        store(edge, &mut self.values, at);
                        continue;
                    }
                    let sorted = each!(|rank| {
                        let border = load(simd, &found.borders[rank], at);
                        if rank == 0 { border } else { border.sqrt() * 0.5 }
                    });
                    store(blend(simd, sorted, results.query.smoothness), &mut self.values, at);
                }
            }
            Value::Random(n) => {
                for index in 0..len {
                    self.values[index] = random(self.ids[index], n);
                }
            }
        }
        ([&self.values; 2], None)
    }
}

/// A smooth minimum of four sorted values, to which those more than `width` above the first add
/// exactly nothing.
///
/// It is the least of `Σ wᵢ·vᵢ + width·(Σ wᵢ² − 1) / 2` over weights that sum to one. The best
/// weights fill up to a common level, like water over steps.
#[inline(always)]
pub(crate) fn blend<S: Simd>(simd: S, sorted: [F32s<S>; 4], width: f32) -> F32s<S> {
    if width < 1e-20 {
        return sorted[0];
    }
    let (zero, one) = (splat(simd, 0.0f32), splat(simd, 1.0f32));
    let steps: [F32s<S>; 3] = each!(|n| least((sorted[n + 1] - sorted[0]) * (1.0 / width), one));
    let (mut total, mut level) = (one, one);
    for n in 0..3 {
        total += steps[n];
        level = least(level, total * (1.0 / (n + 2) as f32));
    }
    let mut squares = level * level;
    for step in steps {
        let weight = greatest(level - step, zero);
        squares += weight * weight;
    }
    greatest(sorted[0] + (level - 0.5 - squares * 0.5) * width, zero)
}
