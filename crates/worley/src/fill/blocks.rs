//! A lone output on a grid, a block at a time and straight into the caller's buffer.

use worley_simd::prelude::*;

use super::Layer;
use crate::index::{offset, pieces, strides};
use crate::samples::{Lines, Source};
use crate::scratch::Scratch;
use crate::search::{Block, Namer, Needs, Plain, Query, Share};
use crate::{Metric, Samples, Worley};

/// The largest block that is searched at once, in an image and in a volume. Each fits the
/// second-level cache, where octaves add up.
const BLOCKS: [[usize; 4]; 2] = [[512, 128, 1, 1], [128, 32, 16, 1]];

impl Worley {
    /// Writes a plain value, and says whether the samples suit that.
    pub(super) fn fill_blocks(
        &self,
        samples: &Samples,
        layers: &[Layer],
        value: Plain,
        out: &mut [f32],
    ) -> bool {
        // Of the two searches, only culling takes every lattice, and it needs some samples to a cell.
        let finest = layers[layers.len() - 1].octave.scale.map(|[times, over]| times / over);
        let suits = |lines: &&Lines| self.lattice.is_simple() || is_finer(lines, finest, 0.5);
        let Some(lines) = self.rows_of(samples).filter(suits) else { return false };
        self.each_block(lines, samples.dimensions, out, |scratch, out, strides| {
            let Scratch { input, expanded, scaled, searcher, block_stragglers: stragglers, .. } =
                scratch;
            for (index, Layer { octave, query }) in layers.iter().enumerate() {
                let lines = input.positions.in_octave(self.level, octave, scaled);
                let share = Share { value, weight: octave.weight, add: index > 0 };
                let mut block = Block { lines, out, strides, share, stragglers, namer: None };
                searcher.fill_block(self.level, query, &mut block, expanded);
            }
        });
        true
    }

    /// Writes what `namer` calls each sample's nearest point, and says whether the samples suit that.
    pub(crate) fn name_blocks(&self, samples: &Samples, namer: Namer, out: &mut [u32]) -> bool {
        let Some(lines) = self.rows_of(samples).filter(|lines| is_finer(lines, [1.0; 4], 0.3))
        else {
            return false;
        };
        let needs = Needs { tag: true, ..Needs::default() };
        let query = Query::new(self.settings(), self.lattice, needs, samples.dimensions);
        self.each_block(
            lines,
            samples.dimensions,
            bytemuck::cast_slice_mut(out),
            |scratch, out, strides| {
                let Scratch { input, expanded, searcher, block_stragglers: stragglers, .. } =
                    scratch;
                let (share, namer) = (Share::whole(Plain::F1), Some(&mut *namer as Namer));
                let mut block =
                    Block { lines: &input.positions, out, strides, share, stragglers, namer };
                searcher.name_block(self.level, &query, &mut block, expanded);
            },
        );
        true
    }

    /// The grid that the samples are, if its squared distances separate by axis.
    fn rows_of<'a>(&self, samples: &'a Samples) -> Option<&'a Lines<'a>> {
        let (Source::Lines(lines), settings) = (&samples.source, self.settings()) else {
            return None;
        };
        let separable =
            settings.metric == Metric::Euclidean && settings.warp == 0.0 && samples.seeds.is_none();
        (separable && lines.has_rows(samples.dimensions)).then_some(lines)
    }

    /// Loads each block's coordinates as the input, and calls `work` with the buffer from the
    /// block's first sample on, and its strides.
    fn each_block(
        &self,
        lines: &Lines,
        dimensions: usize,
        out: &mut [f32],
        mut work: impl FnMut(&mut Scratch, &mut [f32], [usize; 4]),
    ) {
        let (size, strides) = (lines.size(), strides(lines.size()));
        Scratch::with(|scratch| {
            scratch.input.positions.dimensions = dimensions;
            for (start, size) in pieces(size, BLOCKS[usize::from(size[2] > 1)]) {
                dispatch!(self.level, simd => scratch.input.positions.load_lines(simd, lines, start, size));
                work(scratch, &mut out[offset(start, strides)..], strides);
            }
        });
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
