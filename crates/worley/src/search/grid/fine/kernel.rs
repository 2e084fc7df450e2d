//! Which form of the inner loop suits a block.

use worley_simd::prelude::*;

use super::borders;
use super::form::{Chebyshev, Euclidean, Form, Image, Manhattan, Volume, Weighted};
use super::measure::measure;
use super::tile::Tile;
use super::tiling::Tiling;
use crate::pattern::Metric;
use crate::query::Query;
use crate::search::grid::block::Block;
use crate::values::Formula;

/// What measures and writes the patches of a block's tiles.
pub(super) struct Kernel<S> {
    pub run: fn(S, (&Query, &Tiling), &Tile, &mut Block),
    /// How many samples it takes at a time, along x, y and z.
    pub grain: [usize; 3],
    /// Whether it needs [terms](super::terms) that are spread.
    pub is_spread: bool,
}

impl<S: Simd> Kernel<S> {
    #[inline(always)]
    pub fn choose<const D: usize>(query: &Query, block: &Block) -> Self {
        let of_borders =
            |run| Self { run, grain: [lanes::<S>(), borders::ROWS, 1], is_spread: false };
        match query.needs.borders {
            0 => {}
            1 if const { D < 4 } => return of_borders(borders::measure::<S, D, 1, 4>),
            _ if const { D < 4 } => return of_borders(borders::measure::<S, D, 4, 2>),
            _ => unreachable!("the plan keeps 4D borders off fine grids"),
        }
        let (is_named, ranks) = (block.namer.is_some(), query.needs.points_to_keep());
        let (is_image, is_volume) = (query.dimensions == 2, block.axes.size()[2] >= 4);
        let is_product = block.conversion.formula == Formula::Product;
        let is_weighted = query.weights.is_some();
        match (query.metric, is_named, ranks) {
            (Metric::Manhattan, ..) => Self::any::<Manhattan>(is_named, ranks),
            (Metric::Chebyshev, ..) => Self::any::<Chebyshev>(is_named, ranks),
            (_, false, 1) if is_weighted => Self::of::<Weighted, 1, false, 2, 8>(),
            (_, false, 2) if is_weighted => Self::of::<Weighted, 2, false, 1, 4>(),
            (_, false, _) if is_weighted => Self::of::<Weighted, 4, false, 1, 2>(),
            (_, _, 4) => Self::of::<Euclidean, 4, false, 1, 2>(),
            (_, true, _) if is_volume => Self::of::<Volume, 1, true, 1, 4>(),
            (_, false, 1) if is_volume => Self::of::<Volume, 1, false, 1, 8>(),
            (_, false, 2) if is_volume && !is_product => Self::of::<Volume, 2, false, 1, 4>(),
            (_, false, 1) if is_image => Self::of::<Image, 1, false, 2, 8>(),
            (_, false, 2) if is_image && !is_product => Self::of::<Image, 2, false, 2, 4>(),
            _ => Self::any::<Euclidean>(is_named, ranks),
        }
    }

    #[inline(always)]
    fn any<F: Form>(is_named: bool, ranks: usize) -> Self {
        match ranks {
            1 if is_named => Self::of::<F, 1, true, 1, 4>(),
            1 => Self::of::<F, 1, false, 2, 8>(),
            _ => Self::of::<F, 2, false, 1, 4>(),
        }
    }

    /// The constants are those of [`measure`].
    #[inline(always)]
    fn of<F: Form, const K: usize, const NAMED: bool, const ACROSS: usize, const N: usize>() -> Self
    {
        let run = measure::<S, F, K, NAMED, ACROSS, N>;
        Self { run, grain: [ACROSS * lanes::<S>(), N / ACROSS, 1], is_spread: F::IS_SPREAD }
    }
}
