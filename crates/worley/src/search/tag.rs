//! A *tag* names a point in 32 bits, among those within 31 cells of a sample.
//!
//! It holds the slot and then six bits of each cell coordinate. The sign of the difference between
//! two tags gives their lattice order, which breaks ties whatever the order of the search.

use worley_simd::prelude::*;

const SLOT_BITS: u32 = 5;
const AXIS_BITS: u32 = 6;

/// What a cell's coordinate on one axis adds to a tag. The slot is added as it is.
#[inline(always)]
pub(super) fn tag_part<S: Simd>(cell: U32s<S>, axis: usize) -> U32s<S> {
    cell << (SLOT_BITS + AXIS_BITS * axis as u32)
}

/// What a step from one cell to another adds to a tag.
#[inline(always)]
pub(super) fn tag_of<const D: usize>(steps: [usize; D]) -> u32 {
    (0..D).map(|axis| (steps[axis] as u32) << (SLOT_BITS + AXIS_BITS * axis as u32)).sum()
}

/// The cell and slot of a tagged point near `corner`.
#[inline(always)]
pub(crate) fn untag<S: Simd, const D: usize>(
    tag: U32s<S>,
    corner: [U32s<S>; D],
) -> ([U32s<S>; D], U32s<S>) {
    let lowest: [U32s<S>; D] = each!(|axis| corner[axis] - (1 << (AXIS_BITS - 1)));
    let mut fields = tag;
    for axis in 0..D {
        fields -= tag_part::<S>(lowest[axis], axis);
    }
    let cell = each!(|axis| {
        lowest[axis] + ((fields >> (SLOT_BITS + AXIS_BITS * axis as u32)) & ((1 << AXIS_BITS) - 1))
    });
    (cell, tag & ((1 << SLOT_BITS) - 1))
}

/// What puts tags in lattice order, if all their points are near the one with the tag `any`.
#[inline(always)]
pub(super) fn lattice_order(tag: u32, any: u32) -> i32 {
    tag.wrapping_sub(any) as i32
}
