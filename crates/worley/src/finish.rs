//! Turns a search's raw results into the outputs that were asked for.

use fearless_simd_macros::simd;
use worley_simd::{greatest, least, prelude::*};

use crate::lattice::Lattice;
use crate::positions::{BATCH, Plane};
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
    positions: Plane<f64>,
}

impl Finisher {
    /// Works out the cell, slot and id of each tagged point.
    #[simd]
    #[inline(never)]
    pub fn identify<S: Simd, const D: usize>(&mut self, simd: S, results: &Results) {
        let (Batch { positions, seeds }, hasher) = (results.batch, results.query.lattice.hasher);
        for at in (0..positions.len().min(BATCH)).step_by(lanes::<S>()) {
            let corner = each!(|axis| load(simd, &positions.axes[axis].corner, at));
            let (cell, slots) = untag::<S, D>(load(simd, &results.found.tags, at), corner);
            let salts = hasher.salts::<S, D>(simd, seeds, at);
            let lines = each!(|axis| hasher.line(simd, axis, cell[axis], salts[axis]));
            store(Lattice::ids::<S, D>(&lines, slots), &mut self.ids, at);
            store(slots, &mut self.slots, at);
            for axis in 0..D {
                store(cell[axis], &mut self.cells[axis], at);
            }
        }
    }

    #[simd]
    #[inline(never)]
    pub fn write<S: Simd>(&mut self, simd: S, results: &Results, output: &mut Output) {
        let Results { found, place, .. } = *results;
        let weight = if output.sums_octaves() { results.weight } else { 1.0 };
        match output {
            Output::Value(value, out) => {
                let values = self.values(simd, results, *value);
                if results.add {
                    place.write(
                        out,
                        values,
                        #[inline(always)]
                        |out, value| *out += value * weight,
                    );
                } else {
                    place.write(
                        out,
                        values,
                        #[inline(always)]
                        |out, value| *out = value * weight,
                    );
                }
            }
            Output::Id(out) => place.write(
                out,
                &self.ids,
                #[inline(always)]
                |out, id| *out = id,
            ),
            Output::Slot(out) => place.write(
                out,
                &self.slots,
                #[inline(always)]
                |out, slot| *out = slot,
            ),
            Output::Cell(axis, out) => {
                place.write(
                    out,
                    &self.cells[*axis],
                    #[inline(always)]
                    |out, cell| *out = cell as i32,
                );
            }
            Output::Position(axis, out) => {
                let (samples, offsets) =
                    (&results.batch.positions.axes[*axis], &found.offset[*axis]);
                for index in 0..samples.len.min(BATCH) {
                    self.positions[index] = samples.coordinate(index) + f64::from(offsets[index]);
                }
                place.write(
                    out,
                    &self.positions,
                    #[inline(always)]
                    |out, position| *out = position,
                );
            }
        }
    }

    #[inline(always)]
    fn values<'a, S: Simd>(
        &'a mut self,
        simd: S,
        results: &Results<'a>,
        value: Value,
    ) -> &'a [f32] {
        let (found, len) = (results.found, results.batch.positions.len().min(BATCH));
        match value {
            Value::F1 => return &found.distances[0],
            Value::F2 => return &found.distances[1],
            Value::F3 => return &found.distances[2],
            Value::F4 => return &found.distances[3],
            Value::Edge => return &found.borders[0],
            Value::Offset(axis) => return &found.offset[axis],
            Value::F2MinusF1 | Value::F1TimesF2 => {
                let plain =
                    if value == Value::F2MinusF1 { Plain::Difference } else { Plain::Product };
                for index in 0..len {
                    self.values[index] =
                        plain.combine(found.distances[0][index], found.distances[1][index]);
                }
            }
            Value::Round | Value::Smooth => {
                let sorted = if value == Value::Round { &found.borders } else { &found.distances };
                for at in (0..len).step_by(lanes::<S>()) {
                    let sorted = each!(|rank| load(simd, &sorted[rank], at));
                    store(blend(simd, sorted, results.query.smoothness), &mut self.values, at);
                }
            }
            Value::Random(n) => {
                for index in 0..len {
                    self.values[index] = random(self.ids[index], n);
                }
            }
        }
        &self.values
    }
}

/// A smooth minimum of four sorted values, to which those more than `width` above the first add
/// exactly nothing.
///
/// It is the least of `Σ wᵢ·vᵢ + width·(Σ wᵢ² − 1) / 2` over weights that sum to one. The best
/// weights fill up to a common level, like water over steps.
#[inline(always)]
fn blend<S: Simd>(simd: S, sorted: [F32s<S>; 4], width: f32) -> F32s<S> {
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
