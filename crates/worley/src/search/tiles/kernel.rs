//! Which form of the inner loop suits a block.

use worley_simd::prelude::*;

use super::measure::measure;
use super::{Plan, Tables};
use crate::Metric;
use crate::ranks::Ranked;
use crate::search::{Block, Query};

// The kinds of kernel. The first three are Euclidean: in 2D, in any case, and with spread terms.
pub(super) const FLAT: u8 = 0;
pub(super) const EUCLIDEAN: u8 = 1;
pub(super) const SOLID: u8 = 2;
pub(super) const MANHATTAN: u8 = 3;
pub(super) const CHEBYSHEV: u8 = 4;

/// What measures and writes the patches of a block's tiles.
pub(super) struct Kernel<S> {
    pub run: fn(S, (&Query, &Plan), &Tables, &mut Block),
    /// How many samples it takes at a time, along x, y and z.
    pub grain: [usize; 3],
    /// Whether it needs [terms](super::terms) that are spread.
    pub is_spread: bool,
}

impl<S: Simd> Kernel<S> {
    #[inline(always)]
    pub fn choose(query: &Query, block: &Block) -> Self {
        let [_, height, depth, _] = block.lines.size();
        let (flat, thin, solid) = (block.lines.dimensions == 2, height < 3, depth >= 4);
        match (query.metric, block.namer.is_some(), query.needs.tracked()) {
            (Metric::Manhattan, named, ranks) => Self::any::<MANHATTAN>(named, ranks),
            (Metric::Chebyshev, named, ranks) => Self::any::<CHEBYSHEV>(named, ranks),
            (_, false, 1) if thin => Self::of::<EUCLIDEAN, 1, false, 4, 4>(),
            (_, false, 2) if thin => Self::of::<EUCLIDEAN, 2, false, 4, 4>(),
            (_, true, _) if solid => Self::of::<SOLID, 1, true, 1, 4>(),
            // The kernels below that keep two ranks only subtract.
            (_, false, 2) if block.share.formula.value == Ranked::Product => {
                Self::any::<EUCLIDEAN>(false, 2)
            }
            (_, false, 1) if solid => Self::of::<SOLID, 1, false, 1, 8>(),
            (_, false, 2) if solid => Self::of::<SOLID, 2, false, 1, 4>(),
            (_, false, 1) if flat => Self::of::<FLAT, 1, false, 2, 8>(),
            (_, false, 2) if flat => Self::of::<FLAT, 2, false, 2, 4>(),
            (_, named, ranks) => Self::any::<EUCLIDEAN>(named, ranks),
        }
    }

    #[inline(always)]
    fn any<const KIND: u8>(named: bool, ranks: usize) -> Self {
        match ranks {
            1 if named => Self::of::<KIND, 1, true, 1, 4>(),
            1 => Self::of::<KIND, 1, false, 2, 8>(),
            2 => Self::of::<KIND, 2, false, 1, 4>(),
            _ => Self::of::<KIND, 4, false, 1, 2>(),
        }
    }

    #[inline(always)]
    fn of<
        const KIND: u8,
        const K: usize,
        const NAMED: bool,
        const ACROSS: usize,
        const N: usize,
    >() -> Self {
        let run = measure::<S, KIND, K, NAMED, ACROSS, N>;
        Self { run, grain: [ACROSS * lanes::<S>(), N / ACROSS, 1], is_spread: KIND == SOLID }
    }
}

pub(super) const fn metric<const KIND: u8>() -> Metric {
    match KIND {
        MANHATTAN => Metric::Manhattan,
        CHEBYSHEV => Metric::Chebyshev,
        _ => Metric::Euclidean,
    }
}
