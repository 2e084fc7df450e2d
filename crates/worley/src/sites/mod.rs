//! Points that can't be hashed where they are needed, and so are made once and *stored*.
//!
//! A [spaced] point depends on the cells around its own, and a [graded] one on a tree of readings
//! of the density. Each thread keeps those that it has made in a [`Store`].

mod columns;
mod graded;
mod spaced;
mod store;

use worley_simd::prelude::*;

use crate::pattern::lattice::Lattice;
use crate::pattern::variety::Weights;
use columns::Columns;
pub(crate) use store::Store;

/// A stored point's slot is below 2 to the power of this.
pub(crate) const SLOT_BITS: u32 = 12;

/// The most cells of a row that are made together.
const ROW: usize = 8;

/// Points of cells in a row along x, in the order of the fields of [`Site`].
type Sites = Columns<7>;

/// A stored point in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Site<S: Simd> {
    /// Its slot, and above that how many cells along the row it is.
    pub name: U32s<S>,
    /// Measured from the row's first cell.
    pub place: [F32s<S>; 4],
    pub lift: F32s<S>,
    pub area: F32s<S>,
}

impl<S: Simd> Site<S> {
    #[inline(always)]
    fn to_fields(self) -> [U32s<S>; 7] {
        let [x, y, z, w]: [U32s<S>; 4] = each!(|axis| self.place[axis].to_bits());
        [self.name, x, y, z, w, self.lift.to_bits(), self.area.to_bits()]
    }

    #[inline(always)]
    fn from_fields(fields: [U32s<S>; 7]) -> Self {
        let [x, y, z, w, lift, area] = each!(|n| F32s::<S>::from_bits(fields[n + 1]));
        Self { name: fields[0], place: [x, y, z, w], lift, area }
    }
}

/// What decides the points, but for the density.
#[derive(Clone, Copy)]
struct Rules {
    /// With the salts of the samples' own seed, if they have one.
    lattice: Lattice,
    weights: Option<Weights>,
}

impl Rules {
    #[inline(always)]
    fn lifts<S: Simd>(&self, keys: U32s<S>, areas: F32s<S>) -> F32s<S> {
        match &self.weights {
            Some(weights) => weights.lifts::<S>(keys, areas),
            None => splat(keys.token(), 0.0f32),
        }
    }
}
