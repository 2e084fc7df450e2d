//! When an answer stands.
//!
//! A search knows a *horizon*: a distance within which it has missed no point that could matter.
//! An answer is proven when everything that it draws on lies inside.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::{greatest, prelude::*};

use super::hits::Hits;
use crate::pattern::geometry::roots_sum_below;
use crate::query::Query;
use crate::samples::{Plane, packs};

/// The lanes of `N` vectors of samples, from `first` on, at which all that a query needs is proven.
#[inline(always)]
pub(super) fn of_query<S: Simd, const N: usize>(
    simd: S,
    query: &Query,
    (hits, first): (&Hits, usize),
    horizons: [F32s<S>; N],
) -> [Mask<S>; N] {
    let needs = query.needs;
    let ranks = {
        #[inline(always)]
        |plane: &Plane<f32>| -> [F32s<S>; N] {
            each!(|n| load(simd, plane, first + n * lanes::<S>()))
        }
    };
    let are_within = {
        #[inline(always)]
        |rank: usize, distances: [F32s<S>; N]| -> [Mask<S>; N] {
            let ranks = ranks(&hits.points[rank % 4]);
            each!(|n| ranks[n].simd_lt(query.metric.rank_of(distances[n])))
        }
    };
    let mut proven = [Mask::<S>::splat(simd, true); N];
    if needs.borders > 0 {
        let (points, borders) = (ranks(&hits.points[0]), ranks(&hits.borders[0]));
        let blend = if needs.borders > 1 { query.smoothness } else { 0.0 };
        let mut blends = [splat(simd, blend); N];
        if query.blends_by_spacing() {
            let areas = ranks(&hits.traced_point(0).area);
            blends = each!(|n| areas[n].sqrt() * blend);
        }
        proven = each!(|n| of_borders::<S>([points[n], borders[n]], blends[n], horizons[n]));
    }
    // A proven border has a proven nearest point.
    if needs.borders == 0 || needs.points > 1 {
        let last = are_within(needs.points_to_prove() - 1, horizons);
        proven = each!(|n| proven[n] & last[n]);
    }
    if needs.blend {
        // Points more than the smoothness beyond the nearest add nothing to a blend.
        let room = each!(|n| greatest(horizons[n] - query.smoothness, splat(simd, 0.0f32)));
        let (nearest, fourth) = (are_within(0, room), are_within(3, horizons));
        proven = each!(|n| proven[n] & (nearest[n] | fourth[n]));
    }
    proven
}

/// Lists the unproven samples of a range that has one horizon, and seldom any.
#[simd]
#[inline(never)]
pub(super) fn of_range<S: Simd>(
    simd: S,
    query: &Query,
    horizon: f32,
    range: Range<usize>,
    hits: &mut Hits,
) {
    for first in packs::<S, 4>(range) {
        let proven = of_query(simd, query, (hits, first), [splat(simd, horizon); 4]);
        if !(proven[0] & proven[1] & proven[2] & proven[3]).all_true() {
            hits.stragglers.add_pack::<S, 4>(proven, first);
        }
    }
}

/// The lanes whose borders are proven, given the ranks of the nearest point and the nearest border.
/// Borders up to `blend` beyond that one count too.
#[inline(always)]
pub(super) fn of_borders<S: Simd>(
    [point, border]: [F32s<S>; 2],
    blend: F32s<S>,
    horizon: F32s<S>,
) -> Mask<S> {
    // A point at distance r has its bisector at least (r − F1) / 2 away. So the horizon must be
    // beyond F1 + 2·(edge + blend), and a border's rank is the square of 2·edge.
    roots_sum_below::<S>(point, border, horizon - blend * 2.0)
}
