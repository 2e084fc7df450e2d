//! Runs a tape on one block of samples at a time, small enough to stay in the cache.

use super::kernel::{CHUNK, Chunks};
use super::tape::{CallStep, Position, Register, Step, Tape};
use crate::Error;
use std::mem::take;
use std::ops::Range;
use worley::{Level, Samples};
use worley_simd::{dispatch, each};

/// Floats in a cache line.
const LINE: usize = 16;

/// The samples of one run.
pub(super) trait Block {
    fn len(&self) -> usize;
    /// Writes each sample's coordinate along an axis.
    fn load(&self, axis: usize, out: &mut [f32]);
    /// This block's stretch of one of [`Tape::lines`].
    fn line(&self, _line: usize, _axis: usize) -> &[f64] {
        unreachable!("only a grid has lines")
    }
}

pub(super) struct Machine<'a> {
    tape: &'a Tape,
    level: Level,
    registers: Vec<&'a mut [f32]>,
    /// Room for a block of four channels.
    staging: &'a mut [f32],
    scratch: [Vec<f64>; 3],
}

impl<'a> Machine<'a> {
    /// A machine for blocks of up to `samples`, with its registers in `memory`.
    pub fn new(tape: &'a Tape, level: Level, samples: usize, memory: &'a mut Vec<f32>) -> Self {
        // The extra line keeps the registers from competing for the same cache sets.
        let stride = samples.next_multiple_of(CHUNK) + LINE;
        let constants = tape.constants.len() * CHUNK;
        *memory = vec![0.0; LINE + constants + (4 + tape.blocks) * stride];
        let misalignment = memory.as_ptr().addr() / size_of::<f32>() % LINE;
        let (constants, blocks) = memory[LINE - misalignment..].split_at_mut(constants);
        let (staging, blocks) = blocks.split_at_mut(4 * stride);
        let mut registers: Vec<_> = constants.chunks_exact_mut(CHUNK).collect();
        registers.iter_mut().zip(&tape.constants).for_each(|(chunk, &number)| chunk.fill(number));
        registers.extend(blocks.chunks_exact_mut(stride));
        Self { tape, level, registers, staging, scratch: Default::default() }
    }

    pub fn run(&mut self, block: &impl Block) -> Result<(), Error> {
        let padded = block.len().next_multiple_of(CHUNK);
        for step in &self.tape.steps {
            match *step {
                Step::Axis(axis, to) => block.load(axis, &mut self.registers[to][..block.len()]),
                Step::Kernel(kernel, operands, to) => {
                    let out = take(&mut self.registers[to]);
                    let operands = operands.map(|from| &*self.registers[from]);
                    kernel.run(self.level, operands, &mut out[..padded]);
                    self.registers[to] = out;
                }
                Step::Call(ref call) => self.call(call, block)?,
            }
        }
        Ok(())
    }

    fn call(&mut self, call: &CallStep, block: &impl Block) -> Result<(), Error> {
        let len = block.len();
        let mut results: Vec<_> =
            call.results.iter().map(|&to| take(&mut self.registers[to])).collect();
        let column = |register: Register| &self.registers[register][..len];
        let mut samples = match &call.position {
            Position::Lines(lines) => on_lines(lines, block),
            Position::Columns(axes) => {
                Samples::columns(&axes.iter().map(|&axis| column(axis)).collect::<Vec<_>>())
            }
        };
        if let Some(seeds) = call.seeds {
            samples = samples.with_seeds(bytemuck::cast_slice(column(seeds)));
        }
        let mut buffers: Vec<_> = results.iter_mut().map(|result| &mut result[..len]).collect();
        call.engine.fill(samples, &call.readings, &mut buffers, &mut self.scratch)?;
        call.results.iter().zip(results).for_each(|(&to, result)| self.registers[to] = result);
        Ok(())
    }

    /// The first `len` samples of a root, as they are.
    pub fn result(&self, root: usize, len: usize) -> impl Iterator<Item = f32> {
        let chunks = Chunks::new(self.registers[self.tape.results[root]]);
        (0..).flat_map(move |index| *chunks.get(index)).take(len)
    }

    /// Interleaves roots into `out`. The block's rows, each `width` long, go to the sample indices
    /// in `rows`.
    pub fn write(&mut self, roots: Range<usize>, width: usize, rows: &[usize], out: &mut [f32]) {
        let (channels, padded) = (roots.len(), (width * rows.len()).next_multiple_of(CHUNK));
        let register = |root: usize| Chunks::new(self.registers[self.tape.results[root]]);
        // Rows can be too short to vectorise well, so the whole block is interleaved first.
        let staged = &mut self.staging[..padded * channels];
        dispatch!(self.level, _simd => {
            match channels {
                1 => interleave::<1>(each!(|channel| register(roots.start + channel)), staged),
                2 => interleave::<2>(each!(|channel| register(roots.start + channel)), staged),
                3 => interleave::<3>(each!(|channel| register(roots.start + channel)), staged),
                _ => interleave::<4>(each!(|channel| register(roots.start + channel)), staged),
            }
            for (row, &start) in staged.chunks_exact(width * channels).zip(rows) {
                out[start * channels..][..row.len()].copy_from_slice(row);
            }
        });
    }
}

/// NaN becomes 0, as its bits differ between CPUs.
#[inline(always)]
fn interleave<const N: usize>(channels: [Chunks; N], out: &mut [f32]) {
    for (index, out) in out.as_chunks_mut::<N>().0.as_chunks_mut::<CHUNK>().0.iter_mut().enumerate()
    {
        let channels: [&[f32; CHUNK]; N] = each!(|channel| channels[channel].get(index));
        for sample in 0..CHUNK {
            for channel in 0..N {
                let value = channels[channel][sample];
                out[sample][channel] = if value.is_nan() { 0.0 } else { value };
            }
        }
    }
}

/// A block as a grid, with these lines as its coordinates.
pub(super) fn on_lines<'a>(lines: &[usize], block: &'a impl Block) -> Samples<'a> {
    let axes = lines.iter().enumerate().map(|(axis, &line)| block.line(line, axis));
    Samples::axes(&axes.collect::<Vec<_>>())
}
