//! Runs a tape on one block of samples at a time, small enough to stay in the cache.

use super::engine::{Engine, Scratch};
use super::registers::{Place, Registers};
use super::tape::{CallStep, Position, Step, Tape};
use super::{kernel, scatter, texture};
use crate::Error;
use std::ops::Range;
use worley::{Level, Samples};
use worley_simd::prefetch;
use worley_simd::prelude::*;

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
    pub level: Level,
    pub registers: Registers<'a>,
    /// One for each of the tape's scatters.
    pub lists: Vec<scatter::List>,
    scratch: Scratch,
    /// The Jacobians of the call at hand.
    matrices: Vec<f32>,
}

impl<'a> Machine<'a> {
    /// A machine for blocks of up to `samples`, with its registers in `memory`.
    pub fn new(tape: &'a Tape, level: Level, samples: usize, memory: &'a mut Vec<f32>) -> Self {
        let registers = Registers::new(&tape.layout, samples, memory);
        let lists = (0..tape.scatters).map(|_| scatter::List::default()).collect();
        Self { tape, level, registers, lists, scratch: Default::default(), matrices: Vec::new() }
    }

    pub fn run(&mut self, block: &dyn Block) -> Result<(), Error> {
        self.run_steps(&self.tape.steps, 0..block.len(), block)
    }

    /// Runs steps on all of a block, or those of a scatter on one strip.
    pub fn run_steps(
        &mut self,
        steps: &[Step],
        samples: Range<usize>,
        block: &dyn Block,
    ) -> Result<(), Error> {
        for step in steps {
            match step {
                &Step::Axis(axis, to) => {
                    block.load(axis, &mut self.registers.get_mut(to, 0)[..block.len()]);
                }
                Step::Kernels(instructions) => {
                    kernel::run(self.level, instructions, &mut self.registers, samples.clone());
                }
                Step::Call(call) => self.call(call, samples.clone(), block)?,
                Step::Scatter(scatter) => self.scatter(scatter, block)?,
            }
        }
        Ok(())
    }

    fn call(
        &mut self,
        call: &CallStep,
        range: Range<usize>,
        block: &dyn Block,
    ) -> Result<(), Error> {
        self.gather_matrices(&call.jacobian, range.clone());
        let axes: &[Place] = if let Position::Columns(axes) = &call.position { axes } else { &[] };
        let inputs = [axes, call.seeds.as_slice()].concat();
        let (inputs, mut results) = self.registers.lend(&inputs, &call.results, range);
        let (columns, seeds) = inputs.split_at(axes.len());
        let mut samples = match (&call.position, &call.engine) {
            (_, Engine::Image { image, clamps, slope }) => {
                texture::sample(image, *clamps, *slope, [columns[0], columns[1]], &mut results);
                return Ok(());
            }
            (Position::Lines(lines), _) => on_lines(lines, block),
            (Position::Columns(_), _) => Samples::columns(columns),
        };
        if let [seeds] = seeds {
            samples = samples.with_seeds(bytemuck::cast_slice(seeds));
        }
        if !call.jacobian.is_empty() {
            samples = samples.with_jacobian(&self.matrices, call.jacobian.len().isqrt());
        }
        Ok(call.engine.fill(samples, &call.readings, &mut results, &mut self.scratch)?)
    }

    /// One matrix for all the samples if its entries are scalars, and otherwise one for each.
    fn gather_matrices(&mut self, entries: &[Place], samples: Range<usize>) {
        let count = if let [Place::Scalar(_), ..] = entries { 1 } else { samples.len() };
        self.matrices.resize(count * entries.len(), 0.0);
        for (at, &entry) in entries.iter().enumerate() {
            let numbers = match entry {
                Place::Scalar(number) => &self.registers.scalars[number..],
                _ => self.registers.read(entry, samples.start),
            };
            let matrices = self.matrices.chunks_exact_mut(entries.len());
            matrices.zip(numbers).for_each(|(matrix, &number)| matrix[at] = number);
        }
    }

    /// A root's samples, as they are.
    pub fn result(&self, root: usize) -> &[f32] {
        self.registers.read(self.tape.results[root], 0)
    }

    /// Interleaves roots into `out`. The block's rows, each `width` long, go to the sample indices
    /// in `rows`.
    pub fn write(&self, roots: Range<usize>, width: usize, rows: &[usize], out: &mut [f32]) {
        let channel = |channel: usize| self.result(roots.start + channel);
        dispatch!(self.level, simd => match roots.len() {
            1 => interleave::<_, 1>(simd, each!(|n| channel(n)), width, rows, out),
            2 => interleave::<_, 2>(simd, each!(|n| channel(n)), width, rows, out),
            3 => interleave::<_, 3>(simd, each!(|n| channel(n)), width, rows, out),
            _ => interleave::<_, 4>(simd, each!(|n| channel(n)), width, rows, out),
        });
    }
}

/// NaN becomes 0, as its bits differ between CPUs.
#[inline(always)]
fn interleave<S: Simd, const N: usize>(
    simd: S,
    channels: [&[f32]; N],
    width: usize,
    rows: &[usize],
    out: &mut [f32],
) {
    // The compiler vectorises a loop of a constant length well, however short the rows are.
    const RUN: usize = 16;
    let (out, clean) =
        (out.as_chunks_mut::<N>().0, |value: f32| if value.is_nan() { 0.0 } else { value });
    for (row, &start) in rows.iter().enumerate() {
        // No processor foresees that rows of a narrow block lie so far apart.
        if let Some(&ahead) = rows.get(row + 8) {
            prefetch(simd, out.as_ptr().wrapping_add(ahead), width.min(RUN) + 1);
        }
        let (runs, rest) = out[start..][..width].as_chunks_mut::<RUN>();
        let mut at = row * width;
        for run in runs {
            let from: [&[f32]; N] = each!(|channel| &channels[channel][at..][..RUN]);
            let cleaned: [[f32; RUN]; N] = each!(|channel| each!(|n| clean(from[channel][n])));
            *run = each!(|n| each!(|channel| cleaned[channel][n]));
            at += RUN;
        }
        for (n, sample) in rest.iter_mut().enumerate() {
            *sample = each!(|channel| clean(channels[channel][at + n]));
        }
    }
}

/// A block as a grid, with these lines as its coordinates.
pub(super) fn on_lines<'a>(lines: &[usize], block: &'a dyn Block) -> Samples<'a> {
    let axes = lines.iter().enumerate().map(|(axis, &line)| block.line(line, axis));
    Samples::axes(&axes.collect::<Vec<_>>())
}
