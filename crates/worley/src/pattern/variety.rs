//! Cells of unequal size: each point has a hashed *weight*, as in a power diagram.
//!
//! A point's *power* at a sample is its squared distance less its weight. Searches add the greatest
//! weight to that, which keeps ranks positive. What a point then adds to its squared distance is its
//! *lift*: it ranks as if it had been lifted off the plane, so a horizon proves what it always does.

use fearless_simd::Fallback;
use worley_simd::{exp2, greatest, log2, prelude::*};

use super::hash;
use super::lattice::{BIAS, unit};

/// How much of a cell's area a unit of weight wins, as measured in 2D.
const AREA_FOR_WEIGHT: f32 = 2.3;

/// How the weights of one octave are drawn. From a uniform `u`, a point's is
/// `area * (common * u⁴ + rare * u¹⁶)`, where `area` is the points' [squared spacing](areas).
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Weights {
    /// The part that makes many cells a little larger.
    pub common: f32,
    /// The part that makes a few much larger.
    pub rare: f32,
    /// No weight exceeds this.
    pub greatest: f32,
}

impl Weights {
    /// Those of points with at most this `area` each. There are none if all would round to zero.
    pub fn new(variety: f32, area: f32, period: &[u32]) -> Option<Self> {
        // With these, each step of the variety multiplies the spread of sizes by the same factor.
        let (mut common, mut rare) = (variety.sqrt(), 2.4 * variety * variety);
        // One short axis leaves a slab, in which cells can still be wide.
        let mut sides = [0.0f32; 4];
        for (side, &cells) in sides.iter_mut().zip(period) {
            *side = if cells == 0 { f32::INFINITY } else { cells as f32 };
        }
        sides.sort_unstable_by(f32::total_cmp);
        let (most, wanted) = (sides[2] * sides[2] / 9.0, area * (common + rare));
        if wanted > most {
            (common, rare) = (common * (most / wanted), rare * (most / wanted));
        }
        let greatest = area * (common + rare) + BIAS - BIAS;
        (greatest > 0.0).then_some(Self { common, rare, greatest })
    }

    /// The lifts of the points with these keys. They are snapped, so their differences are exact.
    #[inline(always)]
    pub fn lifts<S: Simd>(&self, keys: U32s<S>, areas: F32s<S>) -> F32s<S> {
        let u = unit::<S>(keys * hash::FIELDS[4]) - BIAS;
        let u4 = (u * u) * (u * u);
        let u16 = (u4 * u4) * (u4 * u4);
        let weights = areas * (u4 * self.common + u16 * self.rare) + BIAS - BIAS;
        greatest(splat(keys.token(), self.greatest) - weights, splat(keys.token(), 0.0f32))
    }
}

/// About the square root of the area of each point's cell.
#[inline(always)]
pub(crate) fn sizes<S: Simd>(weights: Option<Weights>, areas: F32s<S>, lifts: F32s<S>) -> F32s<S> {
    let Some(Weights { common, rare, greatest }) = weights else { return areas.sqrt() };
    // What heavy points win, the others lose.
    let left = 1.0 - AREA_FOR_WEIGHT * (common / 5.0 + rare / 17.0);
    (areas * left + (splat(areas.token(), greatest) - lifts) * AREA_FOR_WEIGHT).sqrt()
}

/// The squared spacing of points, if there are `counts` of them to a cell.
#[inline(always)]
pub(crate) fn areas<S: Simd>(counts: F32s<S>, dimensions: usize) -> F32s<S> {
    let simd = counts.token();
    exp2(simd, log2(simd, counts) * (-2.0 / dimensions as f32))
}

/// [`areas`] for one count.
pub(crate) fn area(count: f32, dimensions: usize) -> f32 {
    if count == 1.0 { 1.0 } else { areas::<Fallback>(splat(Fallback::new(), count), dimensions)[0] }
}
