//! One sample: the cells around it go in the lanes.
//!
//! The window is four cells across in x and y, and three along the other axes. Each cell must have
//! one point.

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use super::evaluate::{border_square, covers};
use super::span::Span;
use super::{ABSENT, Query, SLACK};
use crate::Value;
use crate::hash;
use crate::lattice::{BIAS, Lattice, Line};
use crate::metric::dot;
use crate::positions::{UNIT, split_in_lanes};
use crate::ranks::{Formula, blend, keep_least, merge_lanes};

/// The cells of one layer, from the sample's nearest corner, in lattice order.
const SQUARE: [[i32; 16]; 2] = [
    [-2, -1, 0, 1, -2, -1, 0, 1, -2, -1, 0, 1, -2, -1, 0, 1],
    [-2, -2, -2, -2, -1, -1, -1, -1, 0, 0, 0, 0, 1, 1, 1, 1],
];

/// The cells around the sample's own but the farthest corner, from the sample's nearest corner: for
/// x and y, where they are if the sample is above that corner, and where if it is below.
const RING: [[[i32; 8]; 2]; 2] = [
    [[-1, 0, -1, 0, 1, 1, -1, 0], [-1, 0, -1, 0, -2, -2, -1, 0]],
    [[-1, -1, 0, 0, -1, 0, 1, 1], [-1, -1, 0, 0, -1, 0, -2, -2]],
];

/// F1 on a simple lattice with full jitter and no period, from eight cells in each layer. That is
/// enough at 99 positions in 100; at the rest this gives NaN.
#[simd]
pub(crate) fn quick_f1<S: Simd, const D: usize>(
    simd: S,
    lattice: &Lattice,
    x: f64,
    y: f64,
    z: f64,
    w: f64,
) -> f32 {
    if lanes::<S>() > 8 {
        return plain::<S, D>(simd, lattice, Value::F1, x, y, z, w);
    }
    let (position, salts) = ([x, y, z, w], &lattice.hasher.salts);
    let splits: [(U32s<S>, I32s<S>); D] = each!(|axis| split_in_lanes(simd, position[axis]));
    let mut best = [splat(simd, f32::MAX)];
    for at in (0..8).step_by(lanes::<S>()) {
        // Distances are in units here, which saves scaling the fractions.
        let ring: [_; 2] = each!(|axis| {
            let steps = each!(|side| load(simd, &RING[axis][side], at));
            step::<S>(axis, salts[axis], splits[axis], steps)
        });
        for layer in 0..3usize.pow(D as u32 - 2) {
            let cell: [_; D] = each!(|axis| match axis {
                0 | 1 => ring[axis],
                _ => {
                    let above = splat(simd, [0, 0, layer % 3, layer / 3][axis] as i32 - 1);
                    step::<S>(axis, salts[axis], splits[axis], [above, above - 1])
                }
            });
            let mut key = cell[0].0;
            for (hash, _) in &cell[1..] {
                key *= *hash;
            }
            let offset: [F32s<S>; D] =
                each!(|axis| ((hash::field::<S>(key, axis) >> 12).cast_signed() + cell[axis].1)
                    .to_float());
            let rank = dot(offset, offset);
            if at + layer == 0 { best = [rank] } else { keep_least(&mut best, rank) }
        }
    }
    let [best] = take_least::<S, 1>(best);
    let gaps: [i64; 2] =
        each!(|axis| i64::from(((1.0 - SLACK) / UNIT) as i32 - splits[axis].1[0].abs()));
    let horizon =
        (gaps[0] * gaps[0] + gaps[1] * gaps[1]).min(((1.0 - SLACK) / (UNIT * UNIT)) as i64);
    if best >= horizon as f32 {
        return unproven();
    }
    best.sqrt() * UNIT
}

/// The hash of the cells at some steps from a sample's corner, and their walls' offsets in units.
/// There are steps for a sample above its corner, and for one below.
#[inline(always)]
fn step<S: Simd>(
    axis: usize,
    salt: u32,
    (corner, fraction): (U32s<S>, I32s<S>),
    steps: [I32s<S>; 2],
) -> (U32s<S>, I32s<S>) {
    let (simd, below) = (corner.token(), fraction.simd_lt(0));
    // The steps are constants, so only the corner's multiplication is left, and nothing delays it.
    let spreads: [U32s<S>; 2] =
        each!(|side| hash::spread::<S>(axis, steps[side].cast_unsigned(), 0, splat(simd, 0u32)));
    let spread = hash::spread::<S>(axis, corner, 0, below.select(spreads[1], spreads[0]) + salt);
    (hash::scramble::<S>(spread), below.select(steps[1] << 20, steps[0] << 20) - fraction)
}

/// As a call, this keeps the proof a branch, which the result does not have to wait for.
#[cold]
#[inline(never)]
fn unproven() -> f32 {
    std::hint::black_box(f32::NAN)
}

/// A sample's window.
struct Window<S: Simd, const D: usize> {
    spans: [Span<S>; D],
    salts: [U32s<S>; D],
    /// The lines of the three layers along z and w.
    outer: [[Line<S>; 3]; D],
}

impl<S: Simd, const D: usize> Window<S, D> {
    const LAYERS: usize = 3usize.pow(D as u32 - 2);

    #[inline(always)]
    fn new(simd: S, lattice: &Lattice, position: [f64; 4]) -> Self {
        let salts = lattice.hasher.salts::<S, D>(simd, None, 0);
        let spans: [Span<S>; D] =
            each!(|axis| Span::around(simd, position[axis], if axis < 2 { 4 } else { 3 }));
        let outer = each!(|axis| match axis {
            0 | 1 => [Line { wrapped: salts[0], hash: salts[0] }; 3],
            _ => each!(|step| lattice.hasher.line(
                simd,
                axis,
                spans[axis].first + step as u32,
                salts[axis]
            )),
        });
        Self { spans, salts, outer }
    }

    /// Calls `visit` with the number of each vector's first cell, its cells, and their shifts.
    #[inline(always)]
    fn visit(
        &self,
        simd: S,
        lattice: &Lattice,
        mut visit: impl FnMut(usize, [Line<S>; D], [F32s<S>; D]),
    ) {
        for at in (0..16).step_by(lanes::<S>()) {
            let square: [(Line<S>, F32s<S>); 2] = each!(|axis| {
                let (span, steps) = (&self.spans[axis], load(simd, &SQUARE[axis], at));
                let line = lattice.hasher.line(
                    simd,
                    axis,
                    span.first + (steps + 2).cast_unsigned(),
                    self.salts[axis],
                );
                (line, steps.to_float::<F32s<S>>() - BIAS - span.sample)
            });
            for layer in 0..Self::LAYERS {
                let steps = [0, 0, layer % 3, layer / 3];
                let cell = each!(|axis| if axis < 2 {
                    square[axis].0
                } else {
                    self.outer[axis][steps[axis]]
                });
                let shifts = each!(|axis| if axis < 2 {
                    square[axis].1
                } else {
                    self.spans[axis].shift(steps[axis])
                });
                visit(16 * layer + at, cell, shifts);
            }
        }
    }

    #[inline(always)]
    fn horizon(&self, simd: S, lattice: &Lattice) -> F32s<S> {
        let mut horizon = [splat(simd, 1.5 + lattice.inset(0) - SLACK)];
        for span in &self.spans[2..] {
            keep_least(&mut horizon, span.horizon(0.0));
        }
        horizon[0]
    }
}

/// A plain value on a simple lattice, or NaN if it is unproven.
#[simd]
pub(crate) fn plain<S: Simd, const D: usize>(
    simd: S,
    lattice: &Lattice,
    value: Value,
    x: f64,
    y: f64,
    z: f64,
    w: f64,
) -> f32 {
    if D > 2 {
        // An aligned local makes the compiler align the stack, so that no spill straddles a page.
        std::hint::black_box(&splat(simd, 0u32));
    }
    let window = Window::<S, D>::new(simd, lattice, [x, y, z, w]);
    let mut best = [splat(simd, ABSENT); 2];
    window.visit(
        simd,
        lattice,
        #[inline(always)]
        |_, cell, shifts| {
            let place = lattice.still_place::<S, D>(Lattice::key(&cell));
            let offset: [F32s<S>; D] = each!(|axis| place[axis] + shifts[axis]);
            keep_least(&mut best, dot(offset, offset));
        },
    );
    let [first, second] = take_least::<S, 2>(best);
    let horizon = window.horizon(simd, lattice)[0];
    if second < horizon * horizon {
        Formula::plain(value).apply([[splat(simd, first), splat(simd, second)]])[0][0]
    } else {
        unproven()
    }
}

/// The `K` least of all lanes, given each lane's `K` least in order.
#[inline(always)]
fn take_least<S: Simd, const K: usize>(best: [F32s<S>; K]) -> [f32; K] {
    let best = merge_lanes::<S, K>(best);
    each!(|rank| best[rank][0])
}

/// What [`survey`] finds: only those parts that the query needs.
#[derive(Default)]
pub(crate) struct Survey {
    pub distances: [f32; 4],
    pub edge: f32,
    pub round: f32,
    pub smooth: f32,
    /// For each of the nearest points.
    pub offsets: [[f32; 4]; 4],
    pub cells: [[i32; 4]; 4],
    pub ids: [u32; 4],
}

/// Answers any query, names the `named` nearest points, and says whether the answer is proven.
#[simd]
pub(crate) fn survey<S: Simd, const D: usize, const CELLS: usize>(
    simd: S,
    query: &Query,
    position: [f64; 4],
    named: usize,
    found: &mut Survey,
) -> bool {
    let (lattice, needs, metric) = (&query.lattice, query.needs, query.metric);
    let window = Window::<S, D>::new(simd, lattice, position);
    let (mut offsets, mut ranks, mut seeds) = ([[0.0; CELLS]; D], [0.0; CELLS], [[0; CELLS]; 2]);
    let mut best = [splat(simd, ABSENT); 4];
    window.visit(
        simd,
        lattice,
        #[inline(always)]
        |at, cell, shifts| {
            let key = Lattice::key(&cell);
            let place = lattice.place(simd, &cell, key);
            let offset: [F32s<S>; D] = each!(|axis| place[axis] + (shifts[axis] + BIAS));
            let rank = metric.rank(simd, offset);
            keep_least(&mut best, rank);
            for axis in 0..D {
                store(offset[axis], &mut offsets[axis], at);
            }
            store(rank, &mut ranks, at);
            store(key, &mut seeds[0], at);
            store(cell[0].hash, &mut seeds[1], at);
        },
    );
    let least = match needs.tracked() {
        1 => [take_least::<S, 1>([best[0]])[0]; 4],
        2 => {
            let two = take_least::<S, 2>([best[0], best[1]]);
            [two[0], two[1], two[1], two[1]]
        }
        _ => take_least::<S, 4>(best),
    };
    let distances = metric.distance_of(fearless_simd::f32x4::load_array(simd, least));
    found.distances = distances.to_array();
    if needs.smooth {
        found.smooth = blend(each!(|rank| splat(simd, distances[rank])), query.smoothness)[0];
    }
    for rank in 0..named.min(4) {
        // The last in lattice order wins a tie.
        let mut cell = splat(simd, 0u32);
        for at in (0..CELLS).step_by(lanes::<S>()) {
            cell = load(simd, &ranks, at)
                .simd_eq(least[rank])
                .select(lane_numbers(simd) + at as u32, cell);
        }
        let cell = cell.reduce_max() as usize % CELLS;
        ranks[cell] = ABSENT;
        let steps = [cell % 4, cell / 4 % 4, cell / 16 % 3, cell / 48];
        for axis in 0..D {
            found.offsets[rank][axis] = offsets[axis][cell];
            found.cells[rank][axis] =
                window.spans[axis].first[0].wrapping_add(steps[axis] as u32) as i32;
        }
        found.ids[rank] = hash::id(seeds[0][cell], seeds[1][cell], 0);
    }
    if needs.borders > 0 {
        let mut best = [splat(simd, ABSENT); 4];
        for at in (0..CELLS).step_by(lanes::<S>()) {
            let other = each!(|axis| load(simd, &offsets[axis], at));
            keep_least(
                &mut best,
                border_square::<S, D>(each!(|axis| splat(simd, found.offsets[0][axis])), other),
            );
        }
        found.edge = take_least::<S, 1>([best[0]])[0].sqrt() * 0.5;
        if needs.borders > 1 {
            let squares = take_least::<S, 4>(best);
            found.round =
                blend(each!(|rank| splat(simd, squares[rank].sqrt() * 0.5)), query.smoothness)[0];
        }
    }
    let horizon = window.horizon(simd, lattice);
    least[needs.ranks() - 1] < metric.rank_of(horizon[0])
        && covers::<S>(
            query,
            [splat(simd, least[0]), splat(simd, least[3])],
            splat(simd, found.edge),
            horizon,
        )
        .all_true()
}
