//! Where a tape's values are kept while it runs.

use std::cell::Cell;
use std::ops::Range;

/// How many samples go through a run of kernels together.
pub(super) const STRIP: usize = 256;

/// Floats in a cache line.
pub(super) const LINE: usize = 16;

/// Kernels work on a whole number of chunks of this many samples.
pub(super) const CHUNK: usize = 4 * LINE;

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

/// A chunk of a register that kernels can both read and write.
pub(super) type SharedChunk = [Cell<[f32; LINE]>; CHUNK / LINE];

/// Where registers are among a machine's strips of memory: the strips first, and then the blocks.
#[derive(Clone, Copy)]
pub(super) struct Addresses {
    strips: usize,
    strips_in_block: usize,
}

impl Addresses {
    /// Which strip of memory holds a register's samples from `start` on.
    #[inline(always)]
    pub fn of(self, place: Place, start: usize) -> usize {
        match place {
            Place::Block(number) => self.strips + number * self.strips_in_block + start / STRIP,
            Place::Strip(number) | Place::Scalar(number) => number,
        }
    }
}

/// Methods take places in the block, at whole strips. A strip's register holds the one at hand.
pub(super) struct Registers<'a> {
    pub scalars: Vec<f32>,
    addresses: Addresses,
    memory: &'a mut [[f32; STRIP]],
}

impl<'a> Registers<'a> {
    /// Registers for blocks of up to `samples`, in `memory`.
    pub fn new(layout: &Layout, samples: usize, memory: &'a mut Vec<f32>) -> Self {
        // An odd number of strips keeps the blocks from competing for the same sets of the cache.
        let (strips, strips_in_block) = (layout.strips, samples.div_ceil(STRIP) | 1);
        *memory = vec![0.0; LINE + (strips + layout.blocks * strips_in_block) * STRIP];
        let misalignment = memory.as_ptr().addr() / size_of::<f32>() % LINE;
        Self {
            scalars: layout.scalars.clone(),
            addresses: Addresses { strips, strips_in_block },
            memory: memory[LINE - misalignment..].as_chunks_mut().0,
        }
    }

    /// A register that is no scalar, from sample `start` on. The slice runs past its end.
    #[inline(always)]
    pub fn read(&self, place: Place, start: usize) -> &[f32] {
        self.memory[self.addresses.of(place, start)..].as_flattened()
    }

    /// [`Self::read`], to write to.
    #[inline(always)]
    pub fn get_mut(&mut self, place: Place, start: usize) -> &mut [f32] {
        self.memory[self.addresses.of(place, start)..].as_flattened_mut()
    }

    /// Some different registers of the kind [`Place::Strip`].
    #[inline(always)]
    pub fn strips_mut<const N: usize>(&mut self, places: [Place; N]) -> [&mut [f32; STRIP]; N] {
        let addresses = places.map(|place| self.addresses.of(place, 0));
        self.memory.get_disjoint_mut(addresses).expect("they differ")
    }

    /// All of them, as kernels take them.
    #[inline(always)]
    pub fn share(&mut self) -> (&[f32], Addresses, &[SharedChunk]) {
        let lines = self.memory.as_flattened_mut().as_chunks_mut::<LINE>().0;
        let chunks = Cell::from_mut(lines).as_slice_of_cells().as_chunks().0;
        (&self.scalars, self.addresses, chunks)
    }

    /// A range of some registers to read, and of others to write. None is a scalar.
    pub fn lend(
        &mut self,
        inputs: &[Place],
        outputs: &[Place],
        samples: Range<usize>,
    ) -> (Vec<&[f32]>, Vec<&mut [f32]>) {
        let address = |&place: &Place| self.addresses.of(place, samples.start);
        let mut wanted: Vec<usize> = inputs.iter().chain(outputs).map(address).collect();
        wanted.sort_unstable();
        let mut read: Vec<&[f32]> = vec![&[]; inputs.len()];
        let mut written: Vec<&mut [f32]> = outputs.iter().map(|_| Default::default()).collect();
        let mut rest = &mut *self.memory;
        wanted.dedup();
        for &at in wanted.iter().rev() {
            let register = rest.split_off_mut(at..).expect("it is in the memory");
            let register = &mut register.as_flattened_mut()[..samples.len()];
            if let Some(index) = outputs.iter().position(|place| address(place) == at) {
                written[index] = register;
            } else {
                let register = &*register;
                let same = read.iter_mut().zip(inputs).filter(|(_, place)| address(place) == at);
                same.for_each(|(slice, _)| *slice = register);
            }
        }
        (read, written)
    }
}
