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

/// [`untag`] for one point. The axes that it lacks get cell 0.
#[inline(always)]
pub(super) fn untag_one(tag: u32, corner: [u32; 4], dimensions: usize) -> ([i32; 4], u32) {
    let (mut fields, mut cell) = (tag >> SLOT_BITS, [0; 4]);
    for axis in 0..dimensions {
        let lowest = corner[axis].wrapping_sub(1 << (AXIS_BITS - 1));
        let found = lowest.wrapping_add(fields.wrapping_sub(lowest) & ((1 << AXIS_BITS) - 1));
        (fields, cell[axis]) = (fields.wrapping_sub(found) >> AXIS_BITS, found as i32);
    }
    (cell, tag & ((1 << SLOT_BITS) - 1))
}
