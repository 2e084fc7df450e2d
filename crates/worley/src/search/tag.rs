//! A *tag* names a point in 32 bits, among those within 31 cells of a sample.
//!
//! It holds the slot and then six bits of each cell coordinate. The sign of the difference between
//! two tags gives their lattice order, which breaks ties whatever the order of the search.
//!
//! Stored points have more slots, which leaves five bits for a coordinate, and 15 cells. Their lists
//! are always in lattice order, so their tags are never compared.

use worley_simd::prelude::*;

use crate::pattern::lattice::Lattice;
use crate::sites;

/// How a tag's bits are shared out.
#[derive(Clone, Copy)]
pub(crate) struct Packing {
    slot_bits: u32,
    axis_bits: u32,
}

impl Packing {
    const HASHED: Self = Self { slot_bits: 5, axis_bits: 6 };
    pub const STORED: Self = Self { slot_bits: sites::SLOT_BITS, axis_bits: 5 };

    #[inline(always)]
    pub fn of(lattice: &Lattice) -> Self {
        if lattice.is_stored() { Self::STORED } else { Self::HASHED }
    }

    #[inline(always)]
    fn shift(self, axis: usize) -> u32 {
        self.slot_bits + self.axis_bits * axis as u32
    }

    /// The tag of a cell's slot 0.
    #[inline(always)]
    pub fn of_cell(self, cell: &[u32]) -> u32 {
        (0..cell.len()).fold(0, |tag, axis| tag.wrapping_add(cell[axis] << self.shift(axis)))
    }

    /// The cell and slot of a tagged point near `corner`.
    #[inline(always)]
    pub fn untag<S: Simd, const D: usize>(
        self,
        tag: U32s<S>,
        corner: [U32s<S>; D],
    ) -> ([U32s<S>; D], U32s<S>) {
        let lowest: [U32s<S>; D] = each!(|axis| corner[axis] - (1 << (self.axis_bits - 1)));
        let mut fields = tag;
        for axis in 0..D {
            fields -= lowest[axis] << self.shift(axis);
        }
        let cell = each!(
            |axis| lowest[axis] + ((fields >> self.shift(axis)) & ((1 << self.axis_bits) - 1))
        );
        (cell, tag & ((1 << self.slot_bits) - 1))
    }
}

/// What a cell's coordinate on one axis adds to a hashed point's tag. The slot is added as it is.
#[inline(always)]
pub(super) fn tag_part<S: Simd>(cell: U32s<S>, axis: usize) -> U32s<S> {
    cell << Packing::HASHED.shift(axis)
}

/// What a step from one cell to another adds to a hashed point's tag.
#[inline(always)]
pub(super) fn tag_of<const D: usize>(steps: [usize; D]) -> u32 {
    Packing::HASHED.of_cell(&steps.map(|step| step as u32))
}

/// What puts tags in lattice order, if all their points are near the one with the tag `any`.
#[inline(always)]
pub(super) fn lattice_order(tag: u32, any: u32) -> i32 {
    tag.wrapping_sub(any) as i32
}
