//! The nearest points to one position.

use worley_simd::prelude::*;

use crate::fill::single::general;
use crate::pattern::snap::{MAX_COORDINATE, is_in_range, snap};
use crate::pattern::{Neighbor, Point};
use crate::plan::SingleKernels;
use crate::samples::{Coordinate, pad_position};
use crate::search::single;
use crate::settings::Settings;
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
        const { assert!(1 <= K && K <= 4, "there are 1 to 4 nearest points") };
        let mut found = [Neighbor::INVALID; K];
        self.find_nearest(pad_position(position.into()), D, &mut found);
        found.map(|Neighbor { distance, offset, point }| Neighbor {
            distance,
            offset: each!(|axis| offset[axis]),
            point: point.truncated(),
        })
    }

    fn find_nearest(&self, position: [f64; 4], dimensions: usize, found: &mut [Neighbor<4>]) {
        if !is_in_range(position) {
            return;
        }
        let position = match dimensions {
            2 => general::warped::<2>(self, position),
            3 => general::warped::<3>(self, position),
            _ => general::warped::<4>(self, position),
        }
        .map(snap);
        if self.single_kernels == SingleKernels::None {
            return self.list_nearest(position, dimensions, found);
        }
        specialise!(General, self.level, dimensions, |simd, D| {
            let farthest =
                general::octave::<D>(self, &self.lattice, &RANKS[found.len() - 1], position);
            if farthest.is_nan() {
                return self.list_nearest(position, D, found);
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

    /// Ranks the points of a box that is just large enough.
    fn list_nearest(&self, position: [f64; 4], dimensions: usize, found: &mut [Neighbor<4>]) {
        let bare =
            Self::from_valid(Settings { octaves: 1, warp: 0.0, ..*self.settings() }, self.level);

        let [x, y, z, w] = position;
        let radius = match general::value(&bare, &RANKS[found.len() - 1], dimensions, x, y, z, w) {
            // A warp can carry a position just out of range.
            radius if radius.is_nan() && position.iter().any(|x| x.abs() > MAX_COORDINATE) => 6.0,
            radius => f64::from(radius) + 1e-3,
        };
        let [min, max] = [-radius, radius].map(|reach| position.map(|x| x + reach));
        let metric = self.settings().metric;
        let mut nearest = Nearest::new(found);
        for point in self.points_around(&min[..dimensions], &max[..dimensions]) {
            let offset: [f32; 4] = each!(|axis| (point.position[axis] - position[axis]) as f32);
            let [rank, distance] = specialise!(self.level, dimensions, |simd, D| simd.vectorize(
                #[inline(always)]
                || {
                    let rank = metric.rank::<_, D>(simd, each!(|axis| splat(simd, offset[axis])));
                    [rank[0], metric.distance_of(rank)[0]]
                }
            ));
            nearest.add(rank, Neighbor { distance, offset, point });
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
        let order = |Point { cell: [x, y, z, w], slot, .. }| ([w, z, y, x], slot);
        for (other, other_rank) in self.found.iter_mut().zip(&mut self.ranks) {
            // The last in lattice order wins a tie.
            if rank < *other_rank
                || (rank == *other_rank && order(neighbor.point) > order(other.point))
            {
                std::mem::swap(other_rank, &mut rank);
                std::mem::swap(other, &mut neighbor);
            }
        }
    }
}
