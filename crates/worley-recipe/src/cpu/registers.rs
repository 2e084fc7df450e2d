//! Where a tape's values are kept while it runs.

use std::mem::take;
use std::ops::Range;

/// How many samples go through a run of kernels together.
pub(super) const STRIP: usize = 256;

/// Kernels work on a whole number of chunks of this many samples.
pub(super) const CHUNK: usize = 64;

/// Floats in a cache line.
const LINE: usize = 16;

/// A register, by its kind and its number among those.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Place {
    /// One number for all samples.
    Scalar(usize),
    /// A number for each sample of the strip at hand.
    Strip(usize),
    /// A number for each sample of the block, for a value that outlives its strip.
    Block(usize),
}

/// The registers that a tape needs.
#[derive(Debug, Default)]
pub(super) struct Layout {
    /// What each scalar starts as.
    pub scalars: Vec<f32>,
    pub strips: usize,
    pub blocks: usize,
}

/// A register, as a kernel reads it.
#[derive(Clone, Copy)]
pub(super) enum Operand<'a> {
    Scalar(f32),
    Strip(&'a [f32; STRIP]),
}

/// Methods take places in the block. A strip's register holds the strip that starts there.
pub(super) struct Registers<'a> {
    pub scalars: Vec<f32>,
    strips: Vec<&'a mut [f32]>,
    blocks: Vec<&'a mut [f32]>,
}

impl<'a> Registers<'a> {
    /// Registers for blocks of up to `samples`, in `memory`.
    pub fn new(layout: &Layout, samples: usize, memory: &'a mut Vec<f32>) -> Self {
        // An odd number of strips keeps the blocks from competing for the same sets of the cache.
        let (stride, in_strips) = ((samples.div_ceil(STRIP) | 1) * STRIP, layout.strips * STRIP);
        *memory = vec![0.0; LINE + in_strips + layout.blocks * stride];
        let misalignment = memory.as_ptr().addr() / size_of::<f32>() % LINE;
        let (strips, blocks) = memory[LINE - misalignment..].split_at_mut(in_strips);
        Self {
            scalars: layout.scalars.clone(),
            strips: strips.chunks_mut(STRIP).collect(),
            blocks: blocks.chunks_exact_mut(stride).collect(),
        }
    }

    pub fn with_one_strip(scalars: Vec<f32>, strip: &'a mut [f32; STRIP]) -> Self {
        Self { scalars, strips: vec![strip], blocks: Vec::new() }
    }

    /// A register that is no scalar, from sample `start` on.
    #[inline(always)]
    pub fn read(&self, place: Place, start: usize) -> &[f32] {
        match place {
            Place::Strip(number) => self.strips[number],
            Place::Block(number) => &self.blocks[number][start..],
            Place::Scalar(_) => unreachable!("a scalar is spread before it is read as a slice"),
        }
    }

    #[inline(always)]
    pub fn operand(&self, place: Place, start: usize) -> Operand<'_> {
        match place {
            Place::Scalar(number) => Operand::Scalar(self.scalars[number]),
            _ => Operand::Strip(self.read(place, start).first_chunk().expect("whole strips")),
        }
    }

    /// A register that is no scalar, and where sample `start` is in it.
    #[inline(always)]
    fn slot(&mut self, place: Place, start: usize) -> (&mut &'a mut [f32], usize) {
        match place {
            Place::Strip(number) => (&mut self.strips[number], 0),
            Place::Block(number) => (&mut self.blocks[number], start),
            Place::Scalar(_) => unreachable!("no step writes a scalar"),
        }
    }

    /// [`Self::read`], to write to.
    #[inline(always)]
    pub fn get_mut(&mut self, place: Place, start: usize) -> &mut [f32] {
        let (register, at) = self.slot(place, start);
        &mut register[at..]
    }

    /// Lends `work` one register from sample `start` on, and the others to read.
    #[inline(always)]
    pub fn write(&mut self, place: Place, start: usize, work: impl FnOnce(&Self, &mut [f32])) {
        let (register, at) = self.slot(place, start);
        let out = take(register);
        work(self, &mut out[at..]);
        *self.slot(place, start).0 = out;
    }

    /// [`Self::write`] for several registers, and a range of samples.
    pub fn write_many<T>(
        &mut self,
        places: &[Place],
        samples: Range<usize>,
        work: impl FnOnce(&Self, &mut [&mut [f32]]) -> T,
    ) -> T {
        let lend = |&place: &Place| {
            let (register, at) = self.slot(place, samples.start);
            (take(register), at)
        };
        let mut lent: Vec<_> = places.iter().map(lend).collect();
        let outs = lent.iter_mut().map(|(out, at)| &mut out[*at..][..samples.len()]);
        let result = work(self, &mut outs.collect::<Vec<_>>());
        places.iter().zip(lent).for_each(|(&place, (out, _))| *self.slot(place, 0).0 = out);
        result
    }

    /// Exchanges two strips without copying them.
    #[inline(always)]
    pub fn swap(&mut self, a: Place, b: Place) {
        let (Place::Strip(a), Place::Strip(b)) = (a, b) else { unreachable!("only strips swap") };
        self.strips.swap(a, b);
    }
}
