//! The points around one position, for patterns that have weights or stored points.

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use crate::density::Density;
use crate::fill::Scratch;
use crate::pattern::Point;
use crate::pattern::lattice::Lattice;
use crate::pattern::octaves::Octave;
use crate::pattern::variety::sizes;
use crate::query::{FARTHEST, Query};
use crate::search::{Bounds, Candidates, Packing};
use crate::specialise::specialise;
use crate::values::Needs;
use crate::worley::Worley;

impl Worley {
    /// A query for listing the first octave's points.
    pub(super) fn listing_query<'a>(
        &self,
        density: Option<&'a Density>,
        dimensions: usize,
    ) -> Query<'a> {
        let needs = Needs { traced_points: 1, ..Needs::default() };
        let query = self.query(self.lattice, needs, dimensions);
        query.graded(density, &Octave::lone(self.settings().period))
    }
}

/// Sets `points` to those whose rank at a position is that of `reach` or less, and perhaps a few
/// more, in lattice order. The reach is at most [`FARTHEST`].
pub(super) fn points_within(
    (query, seed): (&Query, Option<u32>),
    position: [f64; 4],
    reach: f32,
    points: &mut Vec<Point<4>>,
) {
    let query = Query { reach: reach.min(FARTHEST), ..*query };
    let origin = position.map(|x| x.floor() as i64 as u32);
    let centre = position.map(|x| (x - x.floor()) as f32);
    let (salts, bounds) =
        (query.lattice.hasher.salts_of(seed), Bounds { low: centre, high: centre });
    points.clear();
    Scratch::with(|scratch| {
        let candidates = scratch.searcher.candidates();
        specialise!(query.level, query.dimensions, |simd, D| {
            gather::<_, D>(simd, (&query, salts), (candidates, origin, &bounds), points)
        });
    });
}

#[simd]
#[inline(never)]
fn gather<S: Simd, const D: usize>(
    simd: S,
    (query, salts): (&Query, [u32; 4]),
    (candidates, origin, bounds): (&mut Candidates, [u32; 4], &Bounds),
    points: &mut Vec<Point<4>>,
) {
    let list = candidates.gather::<S, D>(simd, query, salts, origin, bounds);
    if query.needs_sorted_list() {
        candidates.sort(list);
    }
    for at in (0..list.len).step_by(lanes::<S>()) {
        let some = candidates.vector::<S, D>(simd, list, at);
        let found =
            Found { place: some.place, tag: some.tag, traits: candidates.traits(simd, list, at) };
        found.name(simd, (query, salts), origin, list.len - at, points);
    }
}

/// A point in each lane, measured from some origin.
pub(super) struct Found<S: Simd, const D: usize> {
    pub place: [F32s<S>; D],
    pub tag: U32s<S>,
    /// Its lift and its area.
    pub traits: [F32s<S>; 2],
}

impl<S: Simd, const D: usize> Found<S, D> {
    /// Adds the first `count` to `points`. Whether each has a cell is not worked out.
    #[inline(always)]
    pub fn name(
        self,
        simd: S,
        (query, salts): (&Query, [u32; 4]),
        origin: [u32; 4],
        count: usize,
        points: &mut Vec<Point<4>>,
    ) {
        let ([lifts, areas], hasher) = (self.traits, &query.lattice.hasher);
        let corner = each!(|axis| splat(simd, origin[axis]));
        let (cells, slots) = Packing::of(&query.lattice).untag::<S, D>(self.tag, corner);
        let hashes =
            each!(|axis| hasher.axis_hash(simd, axis, cells[axis], splat(simd, salts[axis])));
        let (ids, sizes) =
            (Lattice::ids::<S, D>(&hashes, slots), sizes::<S>(query.weights, areas, lifts));
        for lane in 0..count.min(lanes::<S>()) {
            let place =
                |axis: usize| f64::from(origin[axis] as i32) + f64::from(self.place[axis][lane]);
            points.push(Point {
                position: each!(|axis| if axis < D { place(axis) } else { 0.0 }),
                cell: each!(|axis| if axis < D { cells[axis][lane] as i32 } else { 0 }),
                slot: slots[lane],
                id: ids[lane],
                weight: query.greatest_weight() - lifts[lane],
                size: sizes[lane],
                has_cell: true,
            });
        }
    }
}
