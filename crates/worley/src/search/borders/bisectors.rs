//! The bisectors of one point with all of a list, and which of them matter in a box.

use fearless_simd_macros::simd;
use worley_simd::{max, min, prelude::*};

use crate::pattern::geometry::{ABSENT, SLACK, dot, sum};
use crate::samples::{FrameRange, MAX_LANES};
use crate::search::candidates::{Candidates, List, View};
use crate::search::hits::list_lanes;

/// Added to signed distances in a list's frame, makes them positive, so that they order as integers.
const BIAS: f32 = 64.0;

/// The squared distance within which rounding may decide which of two points is the nearer.
const NEARLY_TOGETHER: f32 = 1e-4;

/// The plane halfway between an owner and another point.
#[derive(Clone, Copy, Default)]
pub(super) struct Bisector {
    /// The other point minus the owner.
    pub across: [f32; 4],
    pub across_squared: f32,
    /// How much the other point's lift exceeds the owner's.
    pub higher: f32,
    /// Where the other point is in the list.
    pub index: u16,
}

/// The bisectors with a vector of the list's points.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Lanes {
    across: [[f32; MAX_LANES]; 4],
    across_squared: [f32; MAX_LANES],
    higher: [f32; MAX_LANES],
    indices: [u32; MAX_LANES],
    /// A bisector is `level - dot(normal, position) - BIAS` beyond a position.
    normal: [[f32; MAX_LANES]; 4],
    level: [f32; MAX_LANES],
    /// That distance plus [`BIAS`], at the centre of the box at hand.
    at_centre: [f32; MAX_LANES],
}

#[derive(Default)]
pub(super) struct Bisectors {
    /// The first `vectors` are in use.
    all: Vec<Lanes>,
    vectors: usize,
    /// Those that matter in the box at hand.
    kept: Vec<u16>,
}

impl Bisectors {
    /// Becomes the bisectors of the owner at `place`, with this lift.
    #[inline(always)]
    pub fn set_up<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        (candidates, list): (&Candidates, List),
        (place, lift): ([f32; D], f32),
    ) {
        self.vectors = list.len.div_ceil(lanes::<S>());
        if self.all.len() < self.vectors {
            self.all.resize(self.vectors, Lanes::default());
            self.kept.resize((self.vectors + 1) * MAX_LANES, 0);
        }
        let place: [F32s<S>; D] = each!(|axis| splat(simd, place[axis]));
        for (index, to) in self.all[..self.vectors].iter_mut().enumerate() {
            // The absent points that pad the list are too far to change a proven result.
            let other = candidates.vector::<S, D>(simd, list, index * lanes::<S>()).place;
            let across: [F32s<S>; D] = each!(|axis| other[axis] - place[axis]);
            let across_squared = dot(across, across);
            // The owner itself, and any point that coincides with it, gets NaNs, and is never kept.
            let scale = splat(simd, 1.0f32) / across_squared.sqrt();
            let normal: [F32s<S>; D] = each!(|axis| across[axis] * scale);
            let higher = candidates.traits(simd, list, index * lanes::<S>())[0] - lift;
            let level = dot(normal, place) + (across_squared + higher) * scale * 0.5 + BIAS;
            // Rounded ranks can give a sample to the farther of two points that nearly coincide.
            // Their bisector is then behind it, so it is always kept, and never culls another.
            let level = across_squared.simd_gt(NEARLY_TOGETHER).select(level, splat(simd, -ABSENT));
            for axis in 0..D {
                store(across[axis], &mut to.across[axis], 0);
                store(normal[axis], &mut to.normal[axis], 0);
            }
            store(across_squared, &mut to.across_squared, 0);
            store(higher, &mut to.higher, 0);
            store(level, &mut to.level, 0);
            store(lane_numbers(simd) + (index * lanes::<S>()) as u32, &mut to.indices, 0);
        }
    }

    /// Adds those that matter in a box to `to`, unless the owner owns none of it. Says whether it may.
    #[inline(always)]
    pub fn cull<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        within: (&View<S, D>, f32),
        to: &mut Vec<Bisector>,
    ) -> bool {
        let Some(len) = self.choose(simd, within) else { return false };
        self.hand_over::<S, D>(len, to);
        true
    }

    /// Forgets those that don't matter in a box, which saves time in the boxes within it.
    #[simd]
    #[inline(never)]
    pub fn narrow<S: Simd, const D: usize>(&mut self, simd: S, within: (&View<S, D>, f32)) -> bool {
        let Some(len) = self.choose(simd, within) else { return false };
        self.vectors = len.div_ceil(lanes::<S>());
        let place = |index: usize| (index / lanes::<S>(), index % lanes::<S>());
        for index in 0..len {
            let ((to, at), (from, lane)) = (place(index), place(self.kept[index].into()));
            macro_rules! copy {
                ($($field:ident $([$axis:ident])?),*) => {
                    $(self.all[to].$field$([$axis])?[at] = self.all[from].$field$([$axis])?[lane];)*
                };
            }
            copy!(across_squared, higher, indices, level);
            for axis in 0..D {
                copy!(across[axis], normal[axis]);
            }
        }
        for (vector, lane) in (len..self.vectors * lanes::<S>()).map(place) {
            self.all[vector].level[lane] = f32::NAN;
        }
        len > 0
    }

    /// Lists in `kept` those that matter in a box, and counts them, unless the owner owns none of it.
    ///
    /// The *pivot* is the nearest bisector at the box's centre. Another matters only if it comes
    /// within `blend` of that one. The difference of two such distances is linear, so it is least at
    /// a corner.
    #[inline(always)]
    fn choose<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        (view, blend): (&View<S, D>, f32),
    ) -> Option<usize> {
        let all = &mut self.all[..self.vectors];
        // The low bits of a distance are given over to the bisector's index. As unsigned integers,
        // NaNs and negative levels come after every true distance.
        let index_bits = (all.len() * lanes::<S>()).next_power_of_two() as u32 - 1;
        let (mut lowest, mut indices) = (splat(simd, u32::MAX), lane_numbers(simd));
        for some in all.iter_mut() {
            let normal = each!(|axis| load(simd, &some.normal[axis], 0));
            let distance = load(simd, &some.level, 0) - dot(normal, view.centre);
            store(distance, &mut some.at_centre, 0);
            lowest = lowest.min((distance.to_bits() & !index_bits) | indices);
            indices += lanes::<S>() as u32;
        }
        let pivot = (lowest.reduce_min() & index_bits) as usize;
        let (some, lane) = (&all[pivot / lanes::<S>()], pivot % lanes::<S>());
        let (distance, normal): (_, [F32s<S>; D]) =
            (some.at_centre[lane], each!(|axis| splat(simd, some.normal[axis][lane])));
        let swing = sum::<S, _, D>(each!(|axis| normal[axis].abs() * view.half[axis]))[0];
        if distance > 0.0 && distance + swing < BIAS - SLACK {
            return None;
        }

        let (limit, mut len) =
            (max(splat(simd, 0.0f32), splat(simd, distance + (blend + SLACK))), 0);
        for (index, some) in all.iter().enumerate() {
            let swing = sum::<S, _, D>(each!(|axis| {
                (load(simd, &some.normal[axis], 0) - normal[axis]).abs() * view.half[axis]
            }));
            let matters = (load(simd, &some.at_centre, 0) - swing).simd_le(limit);
            len += list_lanes(simd, matters, index * lanes::<S>(), &mut self.kept[len..]);
        }
        Some(len)
    }

    /// [`Self::cull`] for samples that have frames. A bisector's distance is then divided by a factor
    /// that depends on its normal, and that is known only to within a range.
    #[simd]
    #[inline(never)]
    pub fn cull_stretched<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        (view, blend): (&View<S, D>, f32),
        frames: &FrameRange,
        to: &mut Vec<Bisector>,
    ) -> bool {
        let (frame, far) = (frames.typical::<S, D>(simd), splat(simd, ABSENT));
        let span = {
            #[inline(always)]
            |some: &Lanes| {
                let normal: [F32s<S>; D] = each!(|axis| load(simd, &some.normal[axis], 0));
                let centre = load(simd, &some.level, 0) - BIAS - dot(normal, view.centre);
                let swing = dot(each!(|axis| normal[axis].abs()), view.half) + SLACK;
                (centre - swing, centre + swing, frame.squared(normal).sqrt())
            }
        };
        let mut nearest = far;
        for some in &self.all[..self.vectors] {
            let (_, farthest, factor) = span(some);
            let is_sure = load(simd, &some.across_squared, 0).simd_gt(NEARLY_TOGETHER);
            if (is_sure & farthest.simd_lt(0.0)).any_true() {
                return false;
            }
            let least_factor = factor - frames.deviation;
            nearest = min(
                nearest,
                (is_sure & least_factor.simd_gt(0.0)).select(farthest / least_factor, far),
            );
        }
        let (limit, mut len) = (nearest.reduce_min() + blend, 0);
        for (index, some) in self.all[..self.vectors].iter().enumerate() {
            let (closest, _, factor) = span(some);
            let matters = closest.simd_le((factor + frames.deviation) * limit);
            len += list_lanes(simd, matters, index * lanes::<S>(), &mut self.kept[len..]);
        }
        self.hand_over::<S, D>(len, to);
        true
    }

    /// Adds the first `len` that were kept to `to`.
    #[inline(always)]
    fn hand_over<S: Simd, const D: usize>(&self, len: usize, to: &mut Vec<Bisector>) {
        to.extend(self.kept[..len].iter().map(|&index| {
            let (some, lane) =
                (&self.all[usize::from(index) / lanes::<S>()], usize::from(index) % lanes::<S>());
            let across = each!(|axis| if axis < D { some.across[axis][lane] } else { 0.0 });
            Bisector {
                across,
                across_squared: some.across_squared[lane],
                higher: some.higher[lane],
                index: some.indices[lane] as u16,
            }
        }));
    }
}
