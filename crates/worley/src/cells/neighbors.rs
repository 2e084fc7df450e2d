//! The nearest points to one position.

use worley_simd::prelude::*;

use super::occupancy::has_cell;
use super::points::Listing;
use crate::density::Density;
use crate::error::or_panic;
use crate::fill::single::general;
use crate::pattern::geometry::{SLACK, lifted_rank};
use crate::pattern::snap::{is_in_range, snap};
use crate::pattern::{Metric, Neighbor};
use crate::plan::SingleKernels;
use crate::samples::{Coordinate, pad_position};
use crate::search::single;
use crate::specialise::specialise;
use crate::values::Value;
use crate::worley::Worley;

const RANKS: [Value; 4] = [Value::F1, Value::F2, Value::F3, Value::F4];

impl Worley {
    /// The `K` nearest points of the first octave, nearest first, for `K` up to 4.
    ///
    /// ```
    /// let [a, b] = worley::Worley::new(42).nearest([0.5, 1.5]);
    /// assert!(a.distance <= b.distance && a.point.cell != b.point.cell);
    /// let colour = worley::random(a.point.id, 0);
    /// ```
    pub fn nearest<const K: usize, T: Coordinate, const D: usize>(
        &self,
        position: impl Into<[T; D]>,
    ) -> [Neighbor<D>; K] {
        self.nearest_under(None, position.into())
    }

    /// [`Self::nearest`], under any density.
    #[track_caller]
    pub(crate) fn nearest_under<const K: usize, T: Coordinate, const D: usize>(
        &self,
        density: Option<&Density>,
        position: [T; D],
    ) -> [Neighbor<D>; K] {
        or_panic(self.check_dimensions(D));
        const { assert!(1 <= K && K <= 4, "there are 1 to 4 nearest points") };
        let mut found = [Neighbor::INVALID; K];
        self.find_nearest(density, pad_position(position), D, &mut found);
        found.map(|Neighbor { distance, offset, point }| Neighbor {
            distance,
            offset: each!(|axis| offset[axis]),
            point: point.truncated(),
        })
    }

    fn find_nearest(
        &self,
        density: Option<&Density>,
        position: [f64; 4],
        dimensions: usize,
        found: &mut [Neighbor<4>],
    ) {
        if !is_in_range(position) {
            return;
        }
        let position = match dimensions {
            2 => general::warped::<2>(self, position),
            3 => general::warped::<3>(self, position),
            _ => general::warped::<4>(self, position),
        }
        .map(snap);
        if self.single_kernels == SingleKernels::None || density.is_some() {
            return self.list_nearest(density, position, dimensions, found);
        }
        specialise!(General, self.level, dimensions, |simd, D| {
            let farthest =
                general::octave::<D>(self, &self.lattice, &RANKS[found.len() - 1], position);
            if farthest.is_nan() {
                return self.list_nearest(None, position, D, found);
            }
            // The root has rounded the rank, so this takes in a little more.
            let (metric, mut nearest) = (self.settings().metric, Nearest::new(found));
            let (limit, position) =
                (metric.rank_of(farthest * 1.000_001), each!(|axis| position[axis]));
            single::within::<_, D>(
                simd,
                (&self.lattice, metric),
                position,
                limit,
                &mut |rank, neighbor| nearest.add(rank, neighbor),
            );
        });
    }

    /// Ranks the points of ever larger boxes, until none outside could be among the nearest.
    fn list_nearest(
        &self,
        density: Option<&Density>,
        position: [f64; 4],
        dimensions: usize,
        found: &mut [Neighbor<4>],
    ) {
        let query = self.listing_query(density, dimensions);
        let spacing = query.spacings(&mut [position].into_iter()).pop().unwrap_or(1.0);
        let (mut radius, metric) = (query.shared_at(spacing).reach, query.metric);
        loop {
            let [min, max] = [-radius, radius].map(|reach| position.map(|x| x + f64::from(reach)));
            let mut nearest = Nearest::new(found);
            for point in Listing::new(*self, density, &min[..dimensions], &max[..dimensions]) {
                let offset: [f32; 4] = each!(|axis| (point.position[axis] - position[axis]) as f32);
                let [rank, distance] = specialise!(self.level, dimensions, |simd, D| simd
                    .vectorize(
                        #[inline(always)]
                        || {
                            let offset: [_; D] = each!(|axis| splat(simd, offset[axis]));
                            let lift = splat(simd, query.greatest_weight() - point.weight);
                            let rank = match metric {
                                Metric::Euclidean => lifted_rank(offset, lift),
                                _ => metric.rank::<_, D>(simd, offset),
                            };
                            [rank[0], query.rank_kind().distance_of(rank)[0]]
                        }
                    ));
                nearest.add(rank, Neighbor { distance, offset, point });
            }
            if nearest.ranks[nearest.found.len() - 1] < metric.rank_of(radius - SLACK) {
                break;
            }
            radius *= 1.5;
        }
        for Neighbor { point, .. } in &mut found[1..] {
            point.has_cell = has_cell(&query, point);
        }
    }
}

/// The nearest points so far, in order.
struct Nearest<'a> {
    found: &'a mut [Neighbor<4>],
    ranks: [f32; 4],
}

impl<'a> Nearest<'a> {
    fn new(found: &'a mut [Neighbor<4>]) -> Self {
        Self { found, ranks: [f32::INFINITY; 4] }
    }

    fn add(&mut self, mut rank: f32, mut neighbor: Neighbor<4>) {
        for (other, other_rank) in self.found.iter_mut().zip(&mut self.ranks) {
            // The last in lattice order wins a tie.
            if rank < *other_rank
                || (rank == *other_rank && neighbor.point.order() > other.point.order())
            {
                std::mem::swap(other_rank, &mut rank);
                std::mem::swap(other, &mut neighbor);
            }
        }
    }
}
