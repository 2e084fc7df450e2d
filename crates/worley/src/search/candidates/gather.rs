//! Hashing the points around a box.

use fearless_simd_macros::simd;
use worley_simd::{is_tuned, prelude::*};

use super::stack::{Candidate, Candidates, List};
use super::view::{Bounds, View};
use crate::index::advance;
use crate::pattern::Metric;
use crate::pattern::hasher::AxisHash;
use crate::pattern::lattice::Lattice;
use crate::pattern::variety::Weights;
use crate::query::Query;
use crate::samples::MAX_LANES;
use crate::search::tag::tag_part;

/// Cells across a gather: twice the frame and the reach, and then some.
const MOST_CELLS: usize = 32;

/// The cells that a gather looks at, along one axis.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct AxisCells {
    wrapped: [u32; MOST_CELLS],
    hashes: [u32; MOST_CELLS],
    /// Measured from the origin.
    walls: [f32; MOST_CELLS],
    tags: [u32; MOST_CELLS],
}

impl Candidates {
    /// Starts the stack with every point within the query's reach of a box, measured from `origin`.
    /// If each cell has one point, they are in lattice order.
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
        let is_uniform = query.weights.is_none() && !lattice.is_graded;
        self.shared_traits = is_uniform.then_some([0.0, query.area]);
        if lattice.is_stored() {
            return self.gather_stored::<S, D>(simd, (query, salts), origin, bounds);
        }
        let mut runs =
            [AxisCells { wrapped: [0; _], hashes: [0; _], walls: [0.0; _], tags: [0; _] }; D];
        let mut cells = [0; D];
        for (axis, run) in runs.iter_mut().enumerate() {
            let reach = query.reach - lattice.inset(axis);
            let lowest = (bounds.low[axis] - reach).floor() as i32;
            cells[axis] = ((bounds.high[axis] + reach).floor() as i32 - lowest).max(0) as usize + 1;
            for at in (0..cells[axis]).step_by(lanes::<S>()) {
                let walls = lane_numbers(simd) + (lowest + at as i32) as u32;
                let cell = walls + origin[axis];
                let line = lattice.hasher.axis_hash(simd, axis, cell, splat(simd, salts[axis]));
                store(line.wrapped, &mut run.wrapped, at);
                store(line.hash, &mut run.hashes, at);
                store(walls.cast_signed().to_float::<F32s<S>>(), &mut run.walls, at);
                store(tag_part::<S>(cell, axis), &mut run.tags, at);
            }
        }
        let view = View::<S, D>::of(simd, bounds);
        if const { is_tuned::<S>() && D < 4 }
            && lattice.is_jittered_grid()
            && query.metric == Metric::Euclidean
        {
            // With these as constants, the loop has no branches.
            let lattice = lattice.assume_jittered_grid();
            self.list(simd, query, (&lattice, None, Metric::Euclidean), (&runs, cells), &view)
        } else {
            self.list(
                simd,
                query,
                (&lattice, query.weights, query.metric.separable()),
                (&runs, cells),
                &view,
            )
        }
    }

    /// Lists the points that are within reach, of this many `cells` of each run. Those of the
    /// run along x go in the lanes, where any past its end are out of reach.
    #[inline(always)]
    fn list<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        query: &Query,
        (lattice, weights, metric): (&Lattice, Option<Weights>, Metric),
        (runs, cells): (&[AxisCells; D], [usize; D]),
        view: &View<S, D>,
    ) -> List {
        let (mut list, mut steps) = (List { start: 0, len: 0 }, [0; D]);
        self.reserve(MAX_LANES);
        loop {
            for at in (0..cells[0].min(MOST_CELLS)).step_by(lanes::<S>()) {
                macro_rules! along {
                    ($axis:ident, $field:ident) => {
                        match $axis {
                            0 => load(simd, &runs[0].$field, at),
                            _ => splat(simd, runs[$axis].$field[steps[$axis] % MOST_CELLS]),
                        }
                    };
                }
                let cell: [AxisHash<S>; D] = each!(|axis| AxisHash {
                    wrapped: along!(axis, wrapped),
                    hash: along!(axis, hashes)
                });
                let mut tag = splat(simd, 0u32);
                for axis in 0..D {
                    tag += along!(axis, tags);
                }
                lattice.visit(
                    simd,
                    &cell,
                    #[inline(always)]
                    |slot, place| {
                        let place: [F32s<S>; D] = each!(|axis| place[axis] + along!(axis, walls));
                        let area = splat(simd, query.area);
                        let lift = match weights {
                            Some(weights) => weights.lifts::<S>(slot.key, area),
                            None => splat(simd, -0.0f32),
                        };
                        let keep = slot.present & view.reaches(query, metric, place, lift);
                        self.reserve(list.len + 2 * MAX_LANES);
                        if weights.is_some() {
                            self.push_traits::<S>(list, [lift, area], keep);
                        }
                        self.push::<S, D>(
                            &mut list,
                            Candidate { place, tag: tag + slot.number },
                            keep,
                        );
                    },
                );
            }
            if !advance(&mut steps[1..], &cells[1..]) {
                break;
            }
        }
        self.close(simd, list);
        list
    }
}
