//! From the tags that a search leaves to points' cells, slots and ids.

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use crate::pattern::lattice::Lattice;
use crate::samples::{MAX_LANES, Plane, vectors};
use crate::search::{Batch, Packing};

/// One point for each sample of a batch.
#[derive(Default)]
pub(super) struct Names {
    pub ids: Plane<u32>,
    pub slots: Plane<u32>,
    pub cells: [Plane<u32>; 4],
}

impl Names {
    /// Becomes the names of the tagged points.
    #[simd]
    #[inline(never)]
    pub fn identify<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        lattice: &Lattice,
        Batch { positions, seeds, .. }: Batch,
        tags: &Plane<u32>,
    ) {
        let (hasher, packing) = (lattice.hasher, Packing::of(lattice));
        for at in vectors::<S>(0..positions.len()) {
            let corner = each!(|axis| load(simd, &positions.axes[axis].corner, at));
            let (cell, slots) = packing.untag::<S, D>(load(simd, tags, at), corner);
            // In a picture, the row above has found the same points as a rule.
            let above = at.checked_sub(MAX_LANES).filter(
                #[inline(always)]
                |&above| {
                    let mut same = load(simd, &self.slots, above).simd_eq(slots);
                    for axis in 0..D {
                        same &= load(simd, &self.cells[axis], above).simd_eq(cell[axis]);
                    }
                    if let Some(seeds) = seeds {
                        same &= load(simd, seeds, above).simd_eq(load(simd, seeds, at));
                    }
                    same.all_true()
                },
            );
            let ids = if let Some(above) = above {
                load(simd, &self.ids, above)
            } else {
                let salts = hasher.salts::<S, D>(simd, seeds, at);
                Lattice::ids::<S, D>(
                    &each!(|axis| hasher.axis_hash(simd, axis, cell[axis], salts[axis])),
                    slots,
                )
            };
            store(ids, &mut self.ids, at);
            store(slots, &mut self.slots, at);
            for axis in 0..D {
                store(cell[axis], &mut self.cells[axis], at);
            }
        }
    }
}
