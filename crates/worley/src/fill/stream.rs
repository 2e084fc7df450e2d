//! Euclidean distances at a slice of `f32` points: each batch streams, unless it lies close together.

use super::Layer;
use crate::positions::BATCH;
use crate::ranks::Ranked;
use crate::scratch::Scratch;
use crate::search::specialise;
use crate::search::stream::{self, Stream};
use crate::{Metric, Output, Samples, Settings, Worley};

impl Worley {
    pub(super) fn suits_stream(&self, samples: &Samples) -> bool {
        let Settings { metric, octaves, warp, jitter, .. } = *self.settings();
        self.level.is_tuned()
            && self.lattice.is_simple()
            && (metric, octaves, warp, jitter) == (Metric::Euclidean, 1, 0.0, 1.0)
            && samples.seeds.is_none()
    }

    pub(super) fn fill_stream(
        &self,
        scratch: &mut Scratch,
        (flat, dimensions): (&[f32], usize),
        layers: &[Layer],
        value: Ranked,
        out: &mut [f32],
    ) {
        let by_batch = |scratch: &mut Scratch, flat: &[f32], out: &mut [f32]| {
            let samples = (&Samples::interleaved(flat, dimensions), out.len());
            self.fill_batches(scratch, samples, layers, &mut [Output::Value(value.value(), out)]);
        };
        let (mut rest, len) = (Vec::new(), out.len());
        for start in (0..len).step_by(BATCH) {
            let range = start..len.min(start + BATCH);
            let points = &flat[range.start * dimensions..range.end * dimensions];
            if range.len() < BATCH / 8 || looks_clustered(points, dimensions) {
                by_batch(scratch, points, &mut out[range.clone()]);
            } else {
                let (lattice, range) = (&self.lattice, range.clone());
                let stream = Stream { lattice, value, flat, out, range, rest: &mut rest };
                specialise!(tuned self.level, dimensions, |simd, D| stream::fill::<_, D>(
                    simd,
                    stream,
                    &mut scratch.searcher
                ));
            }
            if rest.len() >= BATCH / 4 || (range.end == len && !rest.is_empty()) {
                let mut values = vec![0.0; rest.len()];
                let points: Vec<f32> = rest
                    .iter()
                    .flat_map(|index| &flat[index * dimensions..][..dimensions])
                    .copied()
                    .collect();
                by_batch(scratch, &points, &mut values);
                rest.drain(..).zip(values).for_each(|(index, value)| out[index] = value);
            }
        }
    }
}

/// Whether the first points of a batch are close enough together to try sharing their cells.
fn looks_clustered(flat: &[f32], dimensions: usize) -> bool {
    let cells = (0..dimensions).map(|axis| (flat[axis] - flat[63 * dimensions + axis]).abs() + 1.0);
    cells.product::<f32>() < [1.5, 2.5, 6.0][dimensions - 2]
}
