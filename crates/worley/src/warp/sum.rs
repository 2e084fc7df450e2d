//! The octaves of gradient noise, added up at many samples.

use worley_simd::{Level, prelude::*};

use super::blend::Part;
use super::grid::{self, Block, Tables};
use super::ruler::{Ruler, start_at_points};
use super::{points, slopes};
use crate::index::{offset, pieces, strides};
use crate::pattern::hasher::Hasher;
use crate::pattern::octaves::{Fractal, Octave};
use crate::samples::{BATCH, GridAxes, Input, MAX_LANES, Plane, Positions};
use crate::specialise::specialise;
use crate::values::Share;

/// The largest block of a grid: for one octave, and for several, which add up in the cache.
const BLOCKS: [[usize; 4]; 2] = [[BATCH, BATCH, BATCH, 1], [BATCH, 64, 1, 1]];

/// How many points are streamed at a time: few enough for the first-level cache.
const STAGE: usize = 256;

/// The memory that gradient noise works in.
#[derive(Default)]
pub(crate) struct Waves {
    rulers: Box<[Ruler; 4]>,
    tables: Box<Tables>,
    /// A strip's samples one by one, if they have seeds of their own.
    listed: Box<Positions>,
    scaled: Box<Positions>,
    /// The channels of the last batch.
    pub channels: Box<[Plane<f32>; 4]>,
    /// Their slopes, by channel and then by axis.
    pub slopes: Vec<[Plane<f32>; 4]>,
}

/// A noise, ready for many samples.
pub(crate) struct Sum {
    level: Level,
    layers: Vec<(Octave, Hasher)>,
}

impl Sum {
    pub(super) fn new(level: Level, seed: u32, fractal: &Fractal) -> Self {
        let layer = |octave: Octave| (octave, Hasher::new(seed, octave.stream, octave.period));
        Self { level, layers: fractal.octaves().map(layer).collect() }
    }

    /// For each octave, marks off the positions and calls `write` for each channel.
    fn each_part(
        &self,
        (positions, seeds): (&Positions, Option<&[u32]>),
        (rulers, scaled): (&mut [Ruler; 4], &mut Positions),
        channels: usize,
        write: &mut dyn FnMut(&[Ruler; 4], &Octave, Part),
    ) {
        for (index, (octave, hasher)) in self.layers.iter().enumerate() {
            let axes = &positions.in_octave(self.level, octave, scaled).axes;
            for (axis, ruler) in rulers[..positions.dimensions].iter_mut().enumerate() {
                worley_simd::with_token!(self.level, simd => {
                    ruler.start(simd, &axes[axis]);
                    ruler.finish(simd, (hasher, seeds), axis, axes[axis].len);
                });
            }
            for channel in 0..channels {
                write(rulers, octave, Part { channel, share: Share::new(index, octave.weight) });
            }
        }
    }

    /// Writes the first `count` of the channels in `waves`, for a batch.
    pub fn fill_batch(&self, input: &Input, seeded: bool, count: usize, waves: &mut Waves) {
        let Waves { rulers, tables, listed, scaled, channels, .. } = waves;
        let (level, dimensions) = (self.level, input.positions.dimensions);
        let positions = if seeded { self.one_by_one(input, listed) } else { &input.positions };
        let seeds = seeded.then_some(&*input.seeds);
        self.each_part((positions, seeds), (rulers, scaled), count, &mut |rulers, _, part| {
            let out = &mut *channels[part.channel];
            if input.is_strip && !seeded {
                let size = [MAX_LANES, positions.axes[1].len, 1, 1];
                let block = Block { size, out, strides: strides(size) };
                specialise!(level, dimensions, |simd, D| {
                    grid::fill::<_, D>(simd, (rulers, tables), part, block)
                });
            } else {
                let out = &mut out[..positions.len().next_multiple_of(MAX_LANES)];
                specialise!(level, dimensions, |simd, D| {
                    points::fill::<_, D>(simd, rulers, part, out)
                });
            }
        });
    }

    /// Writes the slopes of the first `count` channels in `waves`, for a batch.
    pub fn fill_slopes(&self, input: &Input, seeded: bool, count: usize, waves: &mut Waves) {
        let Waves { rulers, listed, scaled, slopes, .. } = waves;
        let (positions, seeds) = (self.one_by_one(input, listed), seeded.then_some(&*input.seeds));
        let len = positions.len().next_multiple_of(MAX_LANES);
        slopes.resize_with(count.max(slopes.len()), Default::default);
        self.each_part((positions, seeds), (rulers, scaled), count, &mut |rulers, octave, part| {
            specialise!(self.level, positions.dimensions, |simd, D| {
                slopes::fill::<_, D>(simd, (rulers, len), (octave, part), &mut slopes[part.channel])
            });
        });
    }

    /// A batch's samples. Those of a strip are put in `listed`.
    fn one_by_one<'a>(&self, input: &'a Input, listed: &'a mut Positions) -> &'a Positions {
        if !input.is_strip {
            return &input.positions;
        }
        dispatch!(self.level, simd => {
            listed.expand(simd, &input.positions, None);
            listed.split_local(simd);
        });
        listed
    }

    /// Writes a grid that is in range and at least [`MAX_LANES`] across, straight to the buffers.
    pub(super) fn fill_grid(
        &self,
        (grid_axes, dimensions): (&GridAxes, usize),
        outs: &mut [&mut [f32]],
        waves: &mut Waves,
    ) {
        let Waves { rulers, tables, listed: axes, scaled, .. } = waves;
        let (level, whole) = (self.level, grid_axes.size());
        let (strides, mut most) = (strides(whole), BLOCKS[usize::from(self.layers.len() > 1)]);
        // The last block of a row must not be too narrow.
        while (1..MAX_LANES).contains(&(whole[0] % most[0])) {
            most[0] -= MAX_LANES;
        }
        axes.dimensions = dimensions;
        for (start, size) in pieces(whole, most) {
            dispatch!(level, simd => axes.load_grid(simd, grid_axes, start, size));
            self.each_part((axes, None), (rulers, scaled), outs.len(), &mut |rulers, _, part| {
                let out = &mut outs[part.channel][offset(start, strides)..];
                specialise!(level, dimensions, |simd, D| {
                    grid::fill::<_, D>(simd, (rulers, tables), part, Block { size, out, strides })
                });
            });
        }
    }

    /// Writes the first of some `f32` points straight to the buffers, and says how many: none unless
    /// the noise is one octave with a wave for each cell, and not past a point that is out of range.
    pub(super) fn stream(
        &self,
        (flat, dimensions): (&[f32], usize),
        outs: &mut [&mut [f32]],
        Waves { rulers, .. }: &mut Waves,
    ) -> usize {
        let [(octave, hasher)] = &self.layers[..] else { return 0 };
        if !octave.is_unscaled() {
            return 0;
        }
        let len = flat.len() / dimensions / MAX_LANES * MAX_LANES;
        for start in (0..len).step_by(STAGE) {
            let stage = start..len.min(start + STAGE);
            let flat = &flat[stage.start * dimensions..stage.end * dimensions];
            specialise!(self.level, dimensions, |simd, D| {
                if !start_at_points::<_, D>(simd, rulers, flat) {
                    return start;
                }
                for (axis, ruler) in rulers[..D].iter_mut().enumerate() {
                    ruler.finish(simd, (hasher, None), axis, stage.len());
                }
                for (channel, out) in outs.iter_mut().enumerate() {
                    let part = Part { channel, share: Share::WHOLE };
                    points::fill::<_, D>(simd, rulers, part, &mut out[stage.clone()]);
                }
            });
        }
        len
    }
}
