//! The nearest points to one position.

use worley_simd::prelude::*;

use crate::one::widen;
use crate::positions::{MAX_COORDINATE, snap};
use crate::search::{Needs, specialise};
use crate::{Coordinate, Point, Settings, Value, Worley};

/// A feature point near a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbor<const D: usize> {
    /// How far it is, in the pattern's metric.
    pub distance: f32,
    /// The point minus the position, once that is warped.
    pub offset: [f32; D],
    /// The point itself.
    pub point: Point<D>,
}

impl Neighbor<4> {
    const INVALID: Self = Self {
        distance: f32::NAN,
        offset: [f32::NAN; 4],
        point: Point { position: [f64::NAN; 4], cell: [0; 4], slot: 0, id: 0 },
    };
}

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
        self.find_nearest(widen(position.into()), D, &mut found);
        found.map(|Neighbor { distance, offset, point }| Neighbor {
            distance,
            offset: each!(|axis| offset[axis]),
            point: point.truncated(),
        })
    }

    fn find_nearest(&self, position: [f64; 4], dimensions: usize, found: &mut [Neighbor<4>]) {
        let Some(position) = self.warped(position, dimensions) else { return };
        let position = position.map(snap);
        let needs = Needs { distances: (1 << found.len()) - 1, tag: true, ..Needs::default() };
        let Some(survey) =
            self.look_around(&self.lattice, needs, position, dimensions, found.len())
        else {
            return self.list_nearest(position, dimensions, found);
        };
        for (rank, neighbor) in found.iter_mut().enumerate() {
            let (offset, cell, id) = (survey.offsets[rank], survey.cells[rank], survey.ids[rank]);
            let point = Point {
                position: each!(|axis| position[axis] + f64::from(offset[axis])),
                cell,
                slot: 0,
                id,
            };
            *neighbor = Neighbor { distance: survey.distances[rank], offset, point };
        }
    }

    /// Ranks the points of a box that is just large enough.
    fn list_nearest(&self, position: [f64; 4], dimensions: usize, found: &mut [Neighbor<4>]) {
        let bare = Self::from_valid(Settings { octaves: 1, warp: 0.0, ..*self.settings() })
            .with_level(self.level);
        let farthest = [Value::F1, Value::F2, Value::F3, Value::F4][found.len() - 1];
        let radius = match bare.any_value(farthest, position, dimensions) {
            // A warp can carry a position just out of range.
            radius if radius.is_nan() && position.iter().any(|x| x.abs() > MAX_COORDINATE) => 6.0,
            radius => f64::from(radius) + 1e-3,
        };
        let [min, max] = [-radius, radius].map(|reach| position.map(|x| x + reach));
        let metric = self.settings().metric;
        let mut ranked: Vec<(f32, Neighbor<4>)> = (self
            .points_around(&min[..dimensions], &max[..dimensions]))
        .map(|point| {
            let offset: [f32; 4] = each!(|axis| (point.position[axis] - position[axis]) as f32);
            let [rank, distance] = specialise!(self.level, dimensions, |simd, D| simd.vectorize(
                #[inline(always)]
                || {
                    let rank = metric.rank::<_, D>(simd, each!(|axis| splat(simd, offset[axis])));
                    [rank[0], metric.distance_of(rank)[0]]
                }
            ));
            (rank, Neighbor { distance, offset, point })
        })
        .collect();
        // The last in lattice order wins a tie, and the sort is stable.
        ranked.reverse();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.iter_mut().zip(ranked).for_each(|(slot, (_, neighbor))| *slot = neighbor);
    }
}
