//! Lists of the points that can matter anywhere in a box of samples.
//!
//! A list is gathered once for a large box, and culled for ever smaller boxes inside it. Lists sit
//! end to end in one stack, each followed by a vector of absent points.

use fearless_simd_macros::simd;
use worley_simd::{greatest, least, min, prelude::*};

use super::evaluate::bisector;

use super::owners::{Neighbor, Owner, Owners};
use super::tag::tag_part;
use super::{ABSENT, Query, SLACK};
use crate::Metric;
use crate::index::advance;
use crate::lattice::Line;
use crate::metric::{dot, sum};
use crate::positions::WIDE;

/// Samples must lie within this many cells of a list's origin. With the query's reach added,
/// coordinates then stay below 16, where they are exact.
pub(super) const FRAME: f32 = 8.5;

/// Cells across a gather: twice the frame and the reach, and then some.
const MOST_CELLS: usize = 32;

/// With more candidates for the nearest point than this, culling their borders costs too much.
pub(super) const MOST_OWNERS: usize = 8;

/// A box of samples, measured from the list's origin.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub low: [f32; 4],
    pub high: [f32; 4],
}

#[derive(Clone, Copy)]
pub(super) struct List {
    start: usize,
    pub len: usize,
}

impl List {
    #[inline(always)]
    fn after(self) -> Self {
        Self { start: self.start + self.len.next_multiple_of(WIDE) + WIDE, len: 0 }
    }
}

/// The points left after a cull.
#[derive(Clone, Copy)]
pub(super) struct Kept {
    /// Those that may be among the nearest.
    pub near: List,
    /// Those, and the ones whose bisectors may matter.
    pub all: List,
}

/// A point in each lane.
#[derive(Clone, Copy)]
struct Candidate<S: Simd, const D: usize> {
    place: [F32s<S>; D],
    tag: U32s<S>,
}

#[derive(Default)]
pub(super) struct Candidates {
    places: [Vec<f32>; 4],
    tags: Vec<u32>,
    /// For the list being culled, each point's rank or bisector as seen from the box's centre.
    measures: Vec<f32>,
    /// For the list being culled, by how much each point fails to matter.
    excess: Vec<f32>,
}

impl Candidates {
    #[inline(always)]
    pub fn coordinates(&self, list: List, axis: usize) -> &[f32] {
        &self.places[axis][list.start..][..list.len]
    }

    #[inline(always)]
    pub fn tags(&self, list: List) -> &[u32] {
        &self.tags[list.start..][..list.len]
    }

    #[inline(always)]
    fn reserve(&mut self, len: usize) {
        #[cold]
        fn grow(stack: &mut Candidates, len: usize) {
            for numbers in stack.places.iter_mut().chain([&mut stack.measures, &mut stack.excess]) {
                numbers.resize(len, 0.0);
            }
            stack.tags.resize(len, 0);
        }
        if self.tags.len() < len {
            grow(self, 2 * len);
        }
    }

    #[inline(always)]
    fn push<S: Simd, const D: usize>(
        &mut self,
        list: &mut List,
        points: Candidate<S, D>,
        keep: Mask<S>,
    ) {
        let at = list.start + list.len;
        for axis in 0..D {
            store(points.place[axis].compress(keep), &mut self.places[axis], at);
        }
        store(points.tag.compress(keep), &mut self.tags, at);
        list.len += keep.to_bitmask().count_ones() as usize;
    }

    #[inline(always)]
    fn close<S: Simd>(&mut self, simd: S, list: List) {
        store(splat(simd, ABSENT), &mut self.places[0], list.start + list.len);
    }

    #[inline(always)]
    fn vector<S: Simd, const D: usize>(&self, simd: S, at: usize) -> Candidate<S, D> {
        Candidate {
            place: each!(|axis| load(simd, &self.places[axis], at)),
            tag: load(simd, &self.tags, at),
        }
    }

    /// Starts the stack with every point within the query's reach of a box, measured from `origin`.
    #[simd]
    #[inline(never)]
    pub fn gather<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        query: &Query,
        salts: [u32; 4],
        origin: [u32; 4],
        bounds: &Bounds,
    ) -> List {
        let lattice = query.lattice;
        let mut lowest = [0; D];
        let mut cells = [0; D];
        let mut tables = [[[0u32; MOST_CELLS]; 2]; D];
        for axis in 0..D {
            let reach = query.reach - lattice.inset(axis);
            lowest[axis] = (bounds.low[axis] - reach).floor() as i32;
            cells[axis] =
                ((bounds.high[axis] + reach).floor() as i32 - lowest[axis]).max(0) as usize + 1;
            for at in (0..cells[axis]).step_by(lanes::<S>()) {
                let cell =
                    lane_numbers(simd) + origin[axis].wrapping_add_signed(lowest[axis] + at as i32);
                let line = lattice.hasher.line(simd, axis, cell, splat(simd, salts[axis]));
                store(line.wrapped, &mut tables[axis][0], at);
                store(line.hash, &mut tables[axis][1], at);
            }
        }

        let mut list = List { start: 0, len: 0 };
        self.reserve(WIDE);
        for at in (0..cells[0]).step_by(lanes::<S>()) {
            let columns = lane_numbers(simd) + at as u32;
            let inside = columns.simd_lt(cells[0] as u32);
            let mut steps = [0; D];
            loop {
                let cell: [Line<S>; D] = each!(|axis| {
                    let [wrapped, hash] = each!(|n| match axis {
                        0 => load(simd, &tables[0][n], at),
                        _ => splat(simd, tables[axis][n][steps[axis] % MOST_CELLS]),
                    });
                    Line { wrapped, hash }
                });
                let walls: [U32s<S>; D] = each!(|axis| {
                    (if axis == 0 { columns } else { splat(simd, steps[axis] as u32) })
                        + lowest[axis] as u32
                });
                let mut tag = splat(simd, 0u32);
                for axis in 0..D {
                    tag += tag_part::<S>(walls[axis] + origin[axis], axis);
                }
                lattice.visit(
                    simd,
                    &cell,
                    #[inline(always)]
                    |slot, place, present| {
                        let place =
                            each!(|axis| place[axis]
                                + walls[axis].cast_signed().to_float::<F32s<S>>());
                        self.reserve(list.len + 2 * WIDE);
                        self.push::<S, D>(
                            &mut list,
                            Candidate { place, tag: tag + slot },
                            present & inside,
                        );
                    },
                );
                if !advance(&mut steps[1..], &cells[1..]) {
                    break;
                }
            }
        }
        self.close(simd, list);
        list
    }

    /// Stacks, on top of `list`, those of its points that can matter in a box and are within reach.
    #[simd]
    #[inline(never)]
    pub fn cull<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        query: &Query,
        list: List,
        bounds: &Bounds,
    ) -> Kept {
        self.reserve(list.start + 3 * (list.len + 2 * WIDE));
        let view = View::of(simd, bounds);
        let near = match query.metric {
            Metric::Euclidean => {
                self.cull_near::<S, D>(simd, query, Metric::Euclidean, list, &view)
            }
            metric => self.cull_near::<S, D>(simd, query, metric, list, &view),
        };
        let all = if query.needs.borders > 0 {
            self.cull_borders(simd, query, list, near, &view)
        } else {
            near
        };
        Kept { near, all }
    }

    /// Drops a point if as many *pivots* as there are ranks to fill beat it all over the box. Any
    /// points would do as pivots; those nearest the centre drop the most.
    #[inline(always)]
    fn cull_near<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        query: &Query,
        metric: Metric,
        list: List,
        view: &View<S, D>,
    ) -> List {
        for at in (0..list.len).step_by(lanes::<S>()) {
            let offset = view.offset(self.vector::<S, D>(simd, list.start + at).place);
            store(metric.rank(simd, offset), &mut self.measures, at);
        }
        let ranks = query.needs.ranks();
        let mut pivots = [(view.centre, splat(simd, ABSENT * ABSENT)); 4];
        let mut floor = 0u32;
        for pivot in &mut pivots[..ranks.min(list.len)] {
            // The low half of each key is the point's index. Subtracting wraps earlier pivots to the top.
            let mut lowest = splat(simd, u32::MAX);
            for at in (0..list.len.min(1 << 16)).step_by(lanes::<S>()) {
                let rank = load(simd, &self.measures, at).to_bits();
                lowest =
                    lowest.min(((rank & 0xFFFF_0000) | (lane_numbers(simd) + at as u32)) - floor);
            }
            let key = lowest.reduce_min().wrapping_add(floor);
            let index = (key & 0xFFFF) as usize;
            floor = key.wrapping_add(1);
            let place = each!(|axis| splat(simd, self.places[axis][list.start + index]));
            *pivot = (place, splat(simd, self.measures[index]));
        }

        // No point's distance changes by more than `drift` between the centre and a sample.
        let drift = metric.distance_of(metric.rank(simd, view.half));
        let euclidean = matches!(metric, Metric::Euclidean);
        let mut within = splat(simd, 0.0f32);
        if query.needs.smooth {
            within = metric.distance_of(pivots[0].1) + query.smoothness + drift * 2.0;
        }
        if !euclidean {
            for pivot in &pivots[..ranks] {
                within = greatest(within, pivot.1 + drift * 2.0);
            }
        }
        let within = metric.rank_of(within + SLACK);

        let mut near = list.after();
        for at in (0..list.len).step_by(lanes::<S>()) {
            let points = self.vector::<S, D>(simd, list.start + at);
            let rank = load(simd, &self.measures, at);
            let mut keep = rank.simd_le(within);
            if euclidean {
                for &pivot in &pivots[..ranks] {
                    keep |= view.may_beat((points.place, rank), pivot);
                }
            }
            store(keep.select(splat(simd, 0.0f32), splat(simd, ABSENT)), &mut self.excess, at);
            self.push(&mut near, points, keep & view.reaches(simd, query, metric, points.place));
        }
        self.close(simd, near);
        near
    }

    /// Culls a list for a different box in each lane, under the Euclidean metric with `K` ranks.
    /// Each point that matters sets its bit in `members`, in the lanes from `at` on. The result is
    /// a squared distance that no sample's `K`th nearest point exceeds.
    ///
    /// For many small boxes this is far quicker than [`Self::cull`], as no lane waits for another.
    #[inline(always)]
    pub fn share_out<S: Simd, const D: usize, const K: usize>(
        &self,
        simd: S,
        list: List,
        view: &View<S, D>,
        members: &mut [[u32; WIDE]],
        at: usize,
    ) -> F32s<S> {
        let places: [&[f32]; D] = each!(|axis| self.coordinates(list, axis));
        let mut pivots = [(view.centre, splat(simd, ABSENT * ABSENT)); K];
        for point in 0..list.len {
            let (place, rank) = view.ranked(each!(|axis| splat(simd, places[axis][point])));
            for n in (0..K).rev() {
                // The point takes this pivot's place, unless it moves the one before it here.
                let mut newcomer = place;
                if n > 0 {
                    let moves = rank.simd_lt(pivots[n - 1].1);
                    newcomer = each!(|axis| moves.select(pivots[n - 1].0[axis], place[axis]));
                }
                let closer = rank.simd_lt(pivots[n].1);
                let rank = if n > 0 { greatest(rank, pivots[n - 1].1) } else { rank };
                pivots[n] = (
                    each!(|axis| closer.select(newcomer[axis], pivots[n].0[axis])),
                    least(pivots[n].1, rank),
                );
            }
        }
        for (word, members) in members.iter_mut().enumerate() {
            let mut bits = splat(simd, 0i32);
            for point in (32 * word..list.len.min(32 * word + 32)).rev() {
                let point = view.ranked(each!(|axis| splat(simd, places[axis][point])));
                let mut keep = view.may_beat(point, pivots[0]);
                for &pivot in &pivots[1..] {
                    keep |= view.may_beat(point, pivot);
                }
                bits = bits + bits - keep.to_vector();
            }
            store(bits.cast_unsigned(), members, at);
        }
        let mut farthest = splat(simd, 0.0f32);
        for (place, rank) in pivots {
            let corner: [F32s<S>; D] =
                each!(|axis| view.offset(place)[axis].abs() + view.half[axis]);
            farthest = greatest(farthest, greatest(rank, dot(corner, corner)));
        }
        farthest
    }

    /// Measures the bisectors of the point at `owner` in the stack with those of a list, from the
    /// box's centre. Those beyond the result matter nowhere in the box.
    #[inline(always)]
    fn measure_borders<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        query: &Query,
        owner: usize,
        list: List,
        view: &View<S, D>,
    ) -> F32s<S> {
        let owner = view.offset(each!(|axis| splat(simd, self.places[axis][owner])));
        let mut edge = splat(simd, ABSENT);
        for at in (0..list.len).step_by(lanes::<S>()) {
            let other = view.offset(self.vector::<S, D>(simd, list.start + at).place);
            let (along, apart) = bisector::<S, D>(owner, other);
            // How much the distance to this plane varies between the centre and a corner.
            let swing =
                sum::<S, _, D>(each!(|axis| (other[axis] - owner[axis]).abs() * view.half[axis]));
            // Rounding blurs the bisector of nearly coincident points: keep them, and trust none.
            let distinct = apart.simd_gt(1e-4);
            let scale = splat(simd, 1.0f32) / apart.sqrt();
            edge = min(edge, distinct.select((along * 0.5 + swing) * scale, edge));
            store(
                distinct.select((along * 0.5 - swing) * scale, splat(simd, -ABSENT)),
                &mut self.measures,
                at,
            );
        }
        splat(simd, edge.reduce_min() + query.border_blend() + SLACK)
    }

    /// Lists the few points that may be nearest in a box, each with the neighbours that matter.
    /// `order` has their tags and their places in `kept.near`.
    #[inline(always)]
    pub fn list_owners<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        query: &Query,
        kept: Kept,
        order: &[(u32, usize)],
        bounds: &Bounds,
        to: &mut Owners,
    ) {
        to.owners.clear();
        to.neighbors.clear();
        for &(tag, index) in order {
            let (owner, first) = (kept.near.start + index, to.neighbors.len());
            let place = each!(|axis| self.places[axis.min(D - 1)][owner]);
            if query.needs.borders > 0 {
                let limit = self.measure_borders::<S, D>(
                    simd,
                    query,
                    owner,
                    kept.all,
                    &View::of(simd, bounds),
                );
                for at in (0..kept.all.len).step_by(lanes::<S>()) {
                    let mut matters = load(simd, &self.measures, at).simd_le(limit).to_bitmask()
                        & ((1 << (kept.all.len - at).min(WIDE)) - 1);
                    while matters != 0 {
                        let other = kept.all.start + at + matters.trailing_zeros() as usize;
                        let across: [f32; 4] =
                            each!(|axis| self.places[axis.min(D - 1)][other] - place[axis]);
                        let apart =
                            sum::<S, _, D>(each!(|axis| splat(simd, across[axis] * across[axis])))
                                [0];
                        if apart > 0.0 {
                            to.neighbors.push(Neighbor { across, apart });
                        }
                        matters &= matters - 1;
                    }
                }
            }
            to.owners.push(Owner { place, tag, neighbors: first..to.neighbors.len() });
        }
    }

    /// Keeps `near`, and each point whose bisector with one of those may be among the nearest.
    #[inline(always)]
    fn cull_borders<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        query: &Query,
        list: List,
        near: List,
        view: &View<S, D>,
    ) -> List {
        let crowded = near.len > MOST_OWNERS || near.len == 0;
        for owner in (near.start..near.start + near.len).filter(|_| !crowded) {
            let limit = self.measure_borders(simd, query, owner, list, view);
            for at in (0..list.len).step_by(lanes::<S>()) {
                let excess =
                    min(load(simd, &self.excess, at), load(simd, &self.measures, at) - limit);
                store(excess, &mut self.excess, at);
            }
        }
        let mut all = near.after();
        let allowance = if crowded { ABSENT } else { 0.0 };
        for at in (0..list.len).step_by(lanes::<S>()) {
            let points = self.vector::<S, D>(simd, list.start + at);
            let matters = load(simd, &self.excess, at).simd_le(allowance);
            self.push(
                &mut all,
                points,
                matters & view.reaches(simd, query, Metric::Euclidean, points.place),
            );
        }
        self.close(simd, all);
        all
    }
}

/// A point, and its rank as seen from the centre of a box.
type Ranked<S, const D: usize> = ([F32s<S>; D], F32s<S>);

/// A box in each lane.
pub(super) struct View<S: Simd, const D: usize> {
    centre: [F32s<S>; D],
    half: [F32s<S>; D],
}

impl<S: Simd, const D: usize> View<S, D> {
    #[inline(always)]
    fn of(simd: S, bounds: &Bounds) -> Self {
        Self::between(
            each!(|axis| splat(simd, bounds.low[axis])),
            each!(|axis| splat(simd, bounds.high[axis])),
        )
    }

    #[inline(always)]
    pub fn between(a: [F32s<S>; D], b: [F32s<S>; D]) -> Self {
        Self {
            centre: each!(|axis| (a[axis] + b[axis]) * 0.5),
            half: each!(|axis| (b[axis] - a[axis]).abs() * 0.5 + 1e-5),
        }
    }

    #[inline(always)]
    fn ranked(&self, place: [F32s<S>; D]) -> Ranked<S, D> {
        let offset = self.offset(place);
        (place, dot(offset, offset))
    }

    /// Whether a point may be as near as a pivot somewhere in the box. The difference of two
    /// squared distances is linear, so it is least at a corner.
    #[inline(always)]
    fn may_beat(&self, point: Ranked<S, D>, pivot: Ranked<S, D>) -> Mask<S> {
        let swings = each!(|axis| (point.0[axis] - pivot.0[axis]).abs() * (self.half[axis] * 2.0));
        point.1.simd_le(sum::<S, _, D>(swings) + (pivot.1 + SLACK))
    }

    #[inline(always)]
    fn offset(&self, place: [F32s<S>; D]) -> [F32s<S>; D] {
        each!(|axis| place[axis] - self.centre[axis])
    }

    /// Whether points are within the query's reach of the box. Absent ones never are.
    #[inline(always)]
    fn reaches(&self, simd: S, query: &Query, metric: Metric, place: [F32s<S>; D]) -> Mask<S> {
        let offset = self.offset(place);
        let gap: [F32s<S>; D] =
            each!(|axis| greatest(offset[axis].abs() - self.half[axis], splat(simd, 0.0f32)));
        metric.rank(simd, gap).simd_le(metric.rank_of(query.reach))
    }
}
