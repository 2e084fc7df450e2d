//! Runs a tape on one block of samples at a time, small enough to stay in the cache.

use super::kernel::CHUNK;
use super::tape::{CallStep, Position, Register, Step, Tape};
use crate::Error;
use std::mem::take;
use worley::{Level, Samples};
use worley_simd::dispatch;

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
    scratch: [Vec<f64>; 3],
}

impl<'a> Machine<'a> {
    /// A machine for blocks of up to `samples`, with its registers in `memory`.
    pub fn new(tape: &'a Tape, level: Level, samples: usize, memory: &'a mut Vec<f32>) -> Self {
        // The extra line keeps the registers from competing for the same cache sets.
        let stride = samples.next_multiple_of(CHUNK) + LINE;
        let constants = tape.constants.len() * CHUNK;
        *memory = vec![0.0; LINE + constants + tape.blocks * stride];
        let misalignment = memory.as_ptr().addr() / size_of::<f32>() % LINE;
        let (constants, blocks) = memory[LINE - misalignment..].split_at_mut(constants);
        let mut registers: Vec<_> = constants.chunks_exact_mut(CHUNK).collect();
        registers.iter_mut().zip(&tape.constants).for_each(|(chunk, &number)| chunk.fill(number));
        registers.extend(blocks.chunks_exact_mut(stride));
        Self { tape, level, registers, scratch: Default::default() }
    }

    pub fn run(&mut self, block: &impl Block) -> Result<(), Error> {
        let padded = block.len().next_multiple_of(CHUNK);
        for step in &self.tape.steps {
            match *step {
                Step::Axis(axis, to) => block.load(axis, &mut self.registers[to][..block.len()]),
                Step::Kernel(kernel, operands, to) => {
                    let out = take(&mut self.registers[to]);
                    kernel.run(
                        self.level,
                        operands.map(|from| &*self.registers[from]),
                        &mut out[..padded],
                    );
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
        let register = self.tape.results[root];
        let mask = if register < self.tape.constants.len() { 0 } else { usize::MAX };
        (0..len).map(move |index| self.registers[register][index & mask])
    }

    /// Interleaves roots into `out`, with 0 for NaN, whose bits differ between CPUs. Each run of
    /// `width` samples goes to the sample index that `rows` gives next.
    pub fn write(&self, roots: &[Register], width: usize, rows: &[usize], out: &mut [f32]) {
        dispatch!(self.level, _simd => match *roots {
            [a] => self.write_channels([a], width, rows, out),
            [a, b] => self.write_channels([a, b], width, rows, out),
            [a, b, c] => self.write_channels([a, b, c], width, rows, out),
            [a, b, c, d] => self.write_channels([a, b, c, d], width, rows, out),
            _ => unreachable!("an output has one to four channels"),
        });
    }

    #[inline(always)]
    fn write_channels<const N: usize>(
        &self,
        roots: [Register; N],
        width: usize,
        rows: &[usize],
        out: &mut [f32],
    ) {
        let out = out.as_chunks_mut::<N>().0;
        for (row, &start) in rows.iter().enumerate() {
            // A constant is one chunk long, so go a chunk at a time.
            for (piece, out) in out[start..][..width].chunks_mut(CHUNK).enumerate() {
                let channels: [&[f32]; N] = worley_simd::each!(|channel| {
                    let varies = roots[channel] >= self.tape.constants.len();
                    let at = if varies { row * width + piece * CHUNK } else { 0 };
                    &self.registers[roots[channel]][at..][..out.len()]
                });
                for index in 0..out.len() {
                    for channel in 0..N {
                        let value = channels[channel][index];
                        out[index][channel] = if value.is_nan() { 0.0 } else { value };
                    }
                }
            }
        }
    }
}

/// A block as a grid, with these lines as its coordinates.
pub(super) fn on_lines<'a>(lines: &[usize], block: &'a impl Block) -> Samples<'a> {
    let axes = lines.iter().enumerate().map(|(axis, &line)| block.line(line, axis));
    Samples::axes(&axes.collect::<Vec<_>>())
}
