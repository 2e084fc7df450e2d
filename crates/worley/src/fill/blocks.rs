//! A lone output on a grid, a block at a time and straight into the caller's buffer.

use worley_simd::prelude::*;

use super::Layer;
use crate::index::{offset, pieces, strides};
use crate::positions::BATCH;
use crate::ranks::{Formula, Ranked};
use crate::samples::{Lines, Source};
use crate::scratch::Scratch;
use crate::search::{Block, Namer, Needs, Query, Share, coarsest_line};
use crate::walk::NARROWEST;
use crate::{Output, Samples, Value, Worley};

/// The largest block that is searched at once, in an image and in a volume. All of its samples may
/// be stragglers, at 8 bytes each.
const BLOCKS: [[usize; 4]; 2] = [[1024, 1024, 1, 1], [256, 128, 32, 1]];

/// The same for several octaves, which add up in the second-level cache.
const OCTAVE_BLOCKS: [[usize; 4]; 2] = [[1024, 128, 1, 1], [128, 32, 16, 1]];

/// Tiles pay when samples are less than this many cells apart.
const COARSEST: f64 = 0.3;

impl Worley {
    /// Whether a block search for each output is quicker than one search of batches for them all.
    pub(super) fn suits_blocks(&self, samples: &Samples, outputs: &[Output]) -> bool {
        let suits = |output: &Output| match output {
            Output::Value(value, _) => Ranked::of(value)
                .map_or(matches!(value, Value::Random(_)), |value| value.ranks() <= 2),
            output => matches!(output, Output::Id(_)),
        };
        outputs.len() <= 4
            && outputs.iter().all(suits)
            && self.grid_of(samples).is_some_and(|lines| {
                lines.size()[0] >= NARROWEST && is_finer(lines, [1.0; 4], COARSEST / 4.0)
            })
    }

    /// Writes a value, and says whether it and the samples suit that.
    pub(super) fn fill_blocks(
        &self,
        samples: &Samples,
        layers: &[Layer],
        value: Value,
        out: &mut [f32],
    ) -> bool {
        match value {
            Value::Random(n) => {
                self.search_blocks(samples, layers, (Ranked::F1, Some(Namer::Random(n))), out)
            }
            _ => Ranked::of(&value)
                .is_some_and(|value| self.search_blocks(samples, layers, (value, None), out)),
        }
    }

    /// Writes what `namer` calls each sample's nearest point, and says whether the samples suit that.
    pub(crate) fn name_blocks(&self, samples: &Samples, namer: Namer, out: &mut [u32]) -> bool {
        let first = self.lone_layer(Needs { tag: true, ..Needs::default() }, samples.dimensions);
        self.search_blocks(
            samples,
            &[first],
            (Ranked::F1, Some(namer)),
            bytemuck::cast_slice_mut(out),
        )
    }

    fn search_blocks(
        &self,
        samples: &Samples,
        layers: &[Layer],
        (value, mut namer): (Ranked, Option<Namer>),
        out: &mut [f32],
    ) -> bool {
        let suits = |lines: &&Lines| pay_off(lines, samples.dimensions, layers);
        let Some(lines) = self.grid_of(samples).filter(suits) else { return false };
        let Query { metric, smoothness, .. } = layers[0].query;

        // Tiles prove all of the ranks that they keep.
        let widened: Vec<Layer>;
        let layers = if layers[0].query.needs.tracked() > 2 {
            let needs = Needs { distances: 0b1111, ..Needs::default() };
            let widen = |Layer { octave, query }: &Layer| Layer {
                octave: *octave,
                query: Query::new(self.settings(), query.lattice, needs, samples.dimensions),
            };
            widened = layers.iter().map(widen).collect();
            &widened
        } else {
            layers
        };

        let (size, strides, formula) =
            (lines.size(), strides(lines.size()), Formula { value, metric, smoothness });
        let most = if layers.len() == 1 { BLOCKS } else { OCTAVE_BLOCKS }[usize::from(size[2] > 1)];

        Scratch::with(|scratch| {
            let Scratch { input, expanded, scaled, searcher, block_stragglers: stragglers, .. } =
                scratch;
            input.positions.dimensions = samples.dimensions;
            for (start, size) in pieces(size, most) {
                dispatch!(self.level, simd => input.positions.load_lines(simd, lines, start, size));
                for (index, Layer { octave, query }) in layers.iter().enumerate() {
                    let mut block = Block {
                        lines: input.positions.in_octave(self.level, octave, scaled),
                        is_even: matches!(lines, Lines::Even(_)) && octave.is_unscaled(),
                        out: &mut out[offset(start, strides)..],
                        strides,
                        share: Share { formula, weight: octave.weight, add: index > 0 },
                        stragglers,
                        namer: namer.as_mut(),
                    };
                    searcher.fill_block(self.level, query, &mut block, expanded);
                }
            }
            stragglers.shrink_to(BATCH);
        });
        true
    }

    /// The grid that the samples are, if a block search can take it: its ranks must separate by axis.
    fn grid_of<'a>(&self, samples: &'a Samples) -> Option<&'a Lines<'a>> {
        let (Source::Lines(lines), settings) = (&samples.source, self.settings()) else {
            return None;
        };
        let separable =
            settings.metric.is_separable() && settings.warp == 0.0 && samples.seeds.is_none();
        (separable && self.level.is_tuned() && lines.is_in_range(samples.dimensions))
            .then_some(lines)
    }
}

/// Whether blocks are quicker than batches for a grid.
fn pay_off(lines: &Lines, dimensions: usize, layers: &[Layer]) -> bool {
    let finest = layers[layers.len() - 1].octave.scale.map(|[times, over]| times / over);
    let is_finer = |step: f64| is_finer(lines, finest, step);
    let (query, [width, height, depth, _]) = (&layers[0].query, lines.size());
    if !query.lattice.is_simple() {
        return width >= NARROWEST && is_finer(0.5);
    }
    // On a simple lattice, batches have kernels that are hard to beat. Of the searches of a block,
    // only tiles take every query, and only a sweep any density.
    match (dimensions, width, height * depth) {
        (2, 1, _) | (2, _, 1) if query.plain => is_finer(coarsest_line(query).into()),
        (_, ..NARROWEST, _) => false,
        // So narrow a chunk only pays if it is smaller than a cell.
        (2, ..6, rows) => query.plain && is_finer(0.7 / rows.max(width) as f64),
        (2, _, 1) => is_finer(COARSEST / 20.0),
        (_, _, 1) => is_finer(COARSEST / 4.0),
        _ => query.plain || is_finer(COARSEST),
    }
}

/// Whether samples are less than `step` cells apart along x and y, once scaled by `frequency`.
fn is_finer(lines: &Lines, frequency: [f64; 4], step: f64) -> bool {
    let size = lines.size();
    (0..2).all(|axis| {
        let extent = lines.coordinate(axis, size[axis] - 1) - lines.coordinate(axis, 0);
        extent.abs() * frequency[axis] < step * size[axis] as f64
    })
}
