//! One octave's raw results for one batch.

use worley_simd::prelude::*;

use crate::pattern::geometry::RankKind;
use crate::pattern::octaves::Octave;
use crate::query::Query;
use crate::samples::{Bend, Destination};
use crate::search::{Batch, Hits};
use crate::values::{Conversion, Formula, Share};

#[derive(Clone, Copy)]
pub(super) struct Results<'a> {
    pub query: &'a Query<'a>,
    pub octave: &'a Octave,
    pub batch: Batch<'a>,
    /// There is one if the pattern has a warp, and an output depends on its slopes.
    pub bend: Option<Bend<'a>>,
    pub hits: &'a Hits,
    pub destination: Destination,
    pub share: Share,
}

impl Results<'_> {
    #[inline(always)]
    pub fn of_points(&self, formula: Formula) -> Conversion {
        Conversion { formula, ranks: self.query.rank_kind(), smoothness: self.query.smoothness }
    }

    #[inline(always)]
    pub fn of_borders(&self, formula: Formula) -> Conversion {
        Conversion { formula, ranks: RankKind::Border, smoothness: self.query.smoothness }
    }

    /// The ranks of the nearest borders, in the unit in which they are blended, and that unit. With
    /// a density it is the spacing of the points, so that small cells aren't rounded away.
    #[inline(always)]
    pub fn borders_to_blend<S: Simd>(&self, simd: S, at: usize) -> ([F32s<S>; 4], F32s<S>) {
        let ranks: [F32s<S>; 4] = each!(|rank| load(simd, &self.hits.borders[rank], at));
        if !self.query.blends_by_spacing() {
            return (ranks, splat(simd, 1.0f32));
        }
        let area = load(simd, &self.hits.traced_point(0).area, at);
        (each!(|rank| ranks[rank] / area), area.sqrt())
    }
}
