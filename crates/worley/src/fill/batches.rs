//! Any outputs at any samples, a batch at a time.

use worley_simd::prelude::*;

use super::scratch::Scratch;
use super::searches::OctaveSearch;
use super::write::Results;
use crate::samples::{Samples, Strips};
use crate::search::Batch;
use crate::specialise::specialise;
use crate::values::Output;
use crate::worley::Worley;

pub(super) fn fill(
    pattern: &Worley,
    (samples, len): (&Samples, usize),
    searches: &[OctaveSearch],
    outputs: &mut [Output],
) {
    let (level, seeded) = (pattern.level, samples.seeds.is_some());
    let warp = pattern.warp(seeded);
    Scratch::with(|Scratch { input, expanded, scaled, waves, searcher, writer, .. }| {
        input.walk(level, (samples, len), Strips::IfWellFilled, &mut |input, destination| {
            let (input, warped) = warp.apply(input, expanded, waves);
            for &OctaveSearch { ref octave, ref query, share } in searches {
                let positions = warped.in_octave(level, octave, scaled);
                let batch = Batch { positions, seeds: seeded.then_some(&input.seeds) };
                let hits = searcher.search(query, batch);
                let results = Results { query, batch, hits, destination, share };
                if query.needs.tag {
                    specialise!(level, query.dimensions, |simd, D| writer
                        .identify::<_, D>(simd, &results));
                }
                for output in &mut *outputs {
                    if output.sums_octaves() || !share.has_earlier {
                        dispatch!(level, simd => writer.write(simd, &results, output));
                    }
                }
            }
            for &sample in &input.invalid {
                outputs.iter_mut().for_each(|output| output.invalidate(destination.index(sample)));
            }
        });
    });
}
