//! Outputs that depend on nothing but which point is the nearest.

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use crate::pattern::hash::random;
use crate::pattern::lattice::Lattice;
use crate::search::tag::Packing;

/// Gives a point 32 bits.
pub(crate) enum Namer<'a> {
    Id,
    /// The bits of this random value.
    Random(u32),
    Function(&'a mut NameFunction<'a>),
}

/// Takes some points' cells along each axis that they have, and turns their slots into names.
pub(crate) type NameFunction<'a> = dyn FnMut(&[&[i32]], &mut [u32]) + 'a;

impl Namer<'_> {
    /// The names of the tagged points in the first `count` lanes, each near its lane's corner.
    #[simd]
    #[inline(never)]
    pub(super) fn names<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        lattice: &Lattice,
        (tags, count): (U32s<S>, usize),
        corner: [U32s<S>; D],
    ) -> F32s<S> {
        let hasher = &lattice.hasher;
        let (cell, mut names) = Packing::of(lattice).untag::<S, D>(tags, corner);
        if let Self::Function(function) = self {
            let cell: [I32s<S>; D] = each!(|axis| cell[axis].cast_signed());
            function(
                &cell.each_ref().map(|cell| cell.as_slice()),
                &mut names.as_mut_slice()[..count.min(lanes::<S>())],
            );
        } else {
            let salts = hasher.salts::<S, D>(simd, None, 0);
            let hashes = each!(|axis| hasher.axis_hash(simd, axis, cell[axis], salts[axis]));
            names = Lattice::ids::<S, D>(&hashes, names);
        }
        if let Self::Random(n) = *self {
            for name in names.as_mut_slice() {
                *name = random(*name, n).to_bits();
            }
        }
        F32s::<S>::from_bits(names)
    }
}
