//! Points that keep a cell apart.
//!
//! Each cell is cut into 2^D *strata*, with a candidate and its priority hashed in each. One
//! candidate *beats* another if it is closer than a cell and has the higher priority. A *round* keeps
//! the candidates that nobody from the round before beats. The first keeps the local winners, the
//! second all that those leave room for, and the third the winners among these: the points. In 3D, where
//! a shader could not afford three rounds, the local winners are the points.
//!
//! A round looks one cell farther than the last, so a box of cells, a [`Brick`], is decided at once.

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use super::{Rules, SLOT_BITS, Site, Sites};
use crate::index::{advance, offset, strides};
use crate::pattern::geometry::dot;
use crate::pattern::hash;
use crate::pattern::lattice::Lattice;
use crate::samples::MAX_LANES;

const fn rounds(dimensions: usize) -> usize {
    if dimensions == 2 { 3 } else { 1 }
}

/// The strata around a brick that its points depend on, on each side.
const fn margin(dimensions: usize) -> usize {
    2 * rounds(dimensions)
}

/// A stratum's side, in the whole numbers that candidates lie at. Distances in these are exact.
const SIDE: f32 = 1024.0;

/// The priority of a candidate that a round has dropped. It beats nobody, even on a tie.
const DROPPED: i32 = -1;

/// The candidates of a box of cells and its margin, x fastest.
#[derive(Default)]
pub(super) struct Brick {
    first: [u32; 4],
    /// In strata, with the margin. Rows are padded by a vector.
    size: [usize; 4],
    strides: [usize; 4],
    keys: Vec<u32>,
    /// Within the stratum.
    places: [Vec<f32>; 3],
    priorities: Vec<i32>,
    /// The priorities of those that the last round kept, and room for the next round's.
    kept: [Vec<i32>; 2],
    rivals: Vec<Rivals>,
}

/// A row of strata along x that is near enough to another for its candidates to beat that one's.
struct Rivals {
    /// How far on it is in the arrays.
    step: isize,
    /// Along y and z.
    shift: [f32; 2],
}

impl Brick {
    /// Decides the points of this many `cells` along each axis, from `first` on.
    #[simd]
    #[inline(never)]
    pub fn decide<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        lattice: &Lattice,
        (first, cells): ([u32; 4], [usize; 4]),
    ) {
        self.lay_out(D, first, cells);
        self.hash::<S, D>(simd, lattice);
        self.kept[0].clone_from(&self.priorities);
        for round in 1..=rounds(D) {
            self.play::<S, D>(simd, 2 * round);
            self.kept.swap(0, 1);
        }
    }

    fn lay_out(&mut self, dimensions: usize, first: [u32; 4], cells: [usize; 4]) {
        self.first = first;
        self.size = each!(|axis| if axis < dimensions {
            2 * (cells[axis] + margin(dimensions))
        } else {
            1
        });
        let [width, height, depth, _] = self.size;
        self.strides = strides([width + MAX_LANES, height, depth, 1]);
        let len = self.strides[3];
        self.keys.resize(len, 0);
        self.places[..dimensions].iter_mut().for_each(|places| places.resize(len, 0.0));
        self.priorities.resize(len, DROPPED);
        self.kept[1].resize(len, DROPPED);

        // The nearest are the likeliest to beat a candidate, which ends its round.
        const STEPS: [isize; 5] = [0, -1, 1, -2, 2];
        let [_, row, layer, _] = self.strides.map(usize::cast_signed);
        self.rivals.clear();
        for z in &STEPS[..if dimensions == 2 { 1 } else { 5 }] {
            let rivals = |y: &isize| Rivals {
                step: y * row + z * layer,
                shift: [y, z].map(|&n| n as f32 * SIDE),
            };
            self.rivals.extend(STEPS.iter().map(rivals));
        }
        self.rivals.sort_by_key(|row| (row.shift[0].abs() + row.shift[1].abs()) as u32);
    }

    #[inline(always)]
    fn hash<S: Simd, const D: usize>(&mut self, simd: S, lattice: &Lattice) {
        let mut row = [0; 4];
        loop {
            let first = each!(|axis| {
                self.first[axis].wrapping_add(row[axis] as u32 / 2).wrapping_sub(rounds(D) as u32)
            });
            for x in (0..self.size[0]).step_by(lanes::<S>()) {
                let strata = lane_numbers(simd) + x as u32;
                let cell = lattice.hasher.along_x::<S, D>(simd, first, strata >> 1);
                let (mut slots, mut tiebreak) = (splat(simd, 0u32), splat(simd, 0u32));
                for axis in 0..D {
                    let half = if axis == 0 { strata } else { splat(simd, row[axis] as u32) } & 1;
                    slots |= half << axis as u32;
                    // In a tiny tile two candidates can meet from both sides, so they must not tie.
                    tiebreak |= (((cell[axis].wrapped << 1) | half) & 3) << (2 * axis as u32);
                }
                let keys = hash::stored_key::<S>(Lattice::id_seeds::<S, D>(&cell, slots));
                let at = offset(row, self.strides) + x;
                store(keys, &mut self.keys, at);
                for axis in 0..D {
                    let place = ((keys * hash::FIELDS[axis]) >> 22).cast_signed();
                    store(place.to_float::<F32s<S>>(), &mut self.places[axis % 3], at);
                }
                let priorities = (((keys * hash::FIELDS[5]) >> 8) << 6) | tiebreak;
                store(priorities.cast_signed(), &mut self.priorities, at);
            }
            if !advance(&mut row[1..], &self.size[1..]) {
                return;
            }
        }
    }

    /// Plays a round for the strata that are at least `inset` from the ends.
    #[inline(always)]
    fn play<S: Simd, const D: usize>(&mut self, simd: S, inset: usize) {
        let insets: [usize; 4] = each!(|axis| if axis < D { inset } else { 0 });
        let size: [usize; 4] = each!(|axis| self.size[axis] - 2 * insets[axis]);
        let [before, after] = &mut self.kept;
        let places: [&[f32]; D] = each!(|axis| &self.places[axis % 3][..before.len()]);
        let mut row = [0; 4];
        loop {
            let start = offset(row, self.strides) + offset(insets, self.strides);
            for at in (start..start + size[0]).step_by(lanes::<S>()) {
                let own: [F32s<S>; D] = each!(|axis| load(simd, places[axis], at));
                let priority = load(simd, &self.priorities, at);
                let mut is_beaten = Mask::<S>::splat(simd, false);
                for some in self.rivals.chunks(5) {
                    for Rivals { step, shift } in some {
                        let (first, len) = (at.wrapping_add_signed(step - 2), 4 + lanes::<S>());
                        let theirs: [&[f32]; D] = each!(|axis| &places[axis][first..][..len]);
                        let kept = &before[first..][..len];
                        // The later stratum wins a tie.
                        let to_beat =
                            [*step > 0, *step >= 0].map(|is_later| priority - i32::from(is_later));
                        let from: [F32s<S>; D] =
                            each!(|axis| own[axis] - [0.0, shift[0], shift[1]][axis % 3]);
                        for x in 0..5 {
                            let apart: [F32s<S>; D] = each!(|axis| {
                                let from = if axis == 0 {
                                    own[0] - (x as f32 - 2.0) * SIDE
                                } else {
                                    from[axis]
                                };
                                load(simd, theirs[axis], x) - from
                            });
                            is_beaten |= load(simd, kept, x).simd_gt(to_beat[usize::from(x > 2)])
                                & dot(apart, apart).simd_lt(4.0 * SIDE * SIDE);
                        }
                    }
                    if is_beaten.all_true() {
                        break;
                    }
                }
                store(is_beaten.select(splat(simd, DROPPED), priority), after, at);
            }
            if !advance(&mut row[1..], &size[1..]) {
                return;
            }
        }
    }

    /// Adds the points of `cells` cells along x. The first is `start` cells into the brick.
    #[simd]
    #[inline(never)]
    pub fn list<S: Simd, const D: usize>(
        &self,
        simd: S,
        (rules, area): (&Rules, f32),
        (start, cells): ([usize; 4], usize),
        sites: &mut Sites,
    ) {
        let area = splat(simd, area);
        for upper_halves in (0..1 << D).step_by(2) {
            let half = |axis: usize| upper_halves >> axis & 1;
            let row =
                each!(|axis| if axis < D { 2 * start[axis] + margin(D) + half(axis) } else { 0 });
            for x in (0..2 * cells).step_by(lanes::<S>()) {
                let (at, strata) = (offset(row, self.strides) + x, lane_numbers(simd) + x as u32);
                let place = each!(|axis| {
                    let wall = match axis {
                        0 => strata.cast_signed().to_float::<F32s<S>>(),
                        _ => splat(simd, half(axis) as f32),
                    };
                    let within = load(simd, &self.places[axis.min(D - 1) % 3], at);
                    if axis < D { (wall + within * (1.0 / SIDE)) * 0.5 } else { wall }
                });
                let name = ((strata >> 1) << SLOT_BITS) | (strata & 1) | upper_halves as u32;
                let lift = rules.lifts::<S>(load(simd, &self.keys, at), area);
                let is_point = load(simd, &self.kept[0], at).simd_gt(DROPPED)
                    & strata.simd_lt(2 * cells as u32);
                sites.push::<S>(Site::<S> { name, place, lift, area }.to_fields(), is_point);
            }
        }
    }
}
