//! Any outputs at any samples, a batch at a time.

use super::results::Results;
use super::scratch::Scratch;
use super::searches::OctaveSearch;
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
    let needs_bend = searches[0].query.needs.is_stretched
        || outputs.iter().any(|output| matches!(output, Output::Slope(..)));
    Scratch::with(
        |Scratch { input, expanded, scaled, waves, frames, searcher, writer, .. }| {
            input.walk(level, (samples, len), Strips::IfWellFilled, &mut |input, destination| {
                let amount = if needs_bend { warp.find_slopes(input, waves) } else { None };
                let (input, warped) = warp.apply(input, expanded, waves);
                let bend = amount.map(|amount| (&*waves.slopes, amount));
                for &OctaveSearch { ref octave, ref query, share } in searches {
                    let positions = warped.in_octave(level, octave, scaled);
                    let mut batch =
                        Batch { seeds: seeded.then_some(&input.seeds), ..Batch::of(positions) };
                    if let Some(jacobians) = samples.jacobians.filter(|_| query.needs.is_stretched)
                    {
                        frames.copy(jacobians, query.dimensions, (destination, positions.len()));
                        specialise!(level, query.dimensions, |simd, D| {
                            frames.finish::<_, D>(simd, (octave, bend), positions.len())
                        });
                        batch.frames = Some(frames);
                    }
                    let hits = searcher.search(query, batch);
                    let results = Results { query, octave, batch, bend, hits, destination, share };
                    writer.write_all(&results, outputs);
                }
                for &sample in &input.invalid {
                    outputs
                        .iter_mut()
                        .for_each(|output| output.invalidate(destination.index(sample)));
                }
            });
        },
    );
}
