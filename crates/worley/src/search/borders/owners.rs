//! For each of some boxes of samples, the points that may own a part of it, with their borders.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::{align_stack, greatest, least, prelude::*};

use super::bisectors::{Bisector, Bisectors};
use crate::pattern::geometry::{ABSENT, border_rank, lifted_rank};
use crate::plan;
use crate::query::Query;
use crate::samples::{Frame, FrameRange};
use crate::search::candidates::{Bounds, Candidates, Lifted, List, View};
use crate::search::proof;
use crate::search::ranks::{keep_least, no_ranks};
use crate::search::trace::Least;

struct Owner {
    place: [f32; 4],
    lift: f32,
    tag: u32,
    /// Where it is in the list.
    index: usize,
    /// Its part of [`Owners::kept`].
    bisectors: Range<usize>,
}

#[derive(Default)]
pub(in crate::search) struct Owners {
    /// For each box, in the order of the list.
    in_box: [Vec<Owner>; u32::BITS as usize],
    kept: Vec<Bisector>,
    /// For each point of the list, a bit for each box in which it may be the nearest.
    boxes_of: Vec<u32>,
    /// Those of the owner at hand.
    bisectors: Bisectors,
}

/// What was found at `N` vectors of samples.
pub(in crate::search) struct Measured<S: Simd, const K: usize, const N: usize> {
    /// The nearest point's rank and tag.
    pub points: [F32s<S>; N],
    pub tags: [U32s<S>; N],
    /// The `K` least ranks of its borders.
    pub borders: [[F32s<S>; K]; N],
}

impl Owners {
    /// Finds the owners in each of up to 32 boxes. The list has every point within reach of them, in
    /// lattice order. If the samples have frames, each box has their range.
    #[simd]
    #[inline(never)]
    pub fn find<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        query: &Query,
        (candidates, list): (&Candidates, List),
        (bounds, stretches): (&[Bounds], &[FrameRange]),
    ) {
        align_stack(simd);
        self.in_box[..bounds.len()].iter_mut().for_each(Vec::clear);
        self.kept.clear();
        self.assign::<S, D>(simd, candidates.lifted(list), bounds);
        for (index, &boxes) in self.boxes_of.iter().enumerate() {
            if boxes == 0 {
                continue;
            }
            let (mut boxes, (place, [lift, area], tag)) =
                (boxes, candidates.point::<D>(list, index));
            let blend = match query.blends_by_spacing() {
                true => query.smoothness * area.sqrt(),
                false => query.border_blend(),
            };
            self.bisectors.set_up::<S, D>(simd, (candidates, list), (place, lift));
            if stretches.is_empty() && plan::narrowing_pays(list.len, boxes.count_ones()) {
                let own = (0..bounds.len()).filter(|number| boxes >> number & 1 == 1);
                let view =
                    View::<S, D>::of(simd, &Bounds::around::<D>(own.map(|number| &bounds[number])));
                if !self.bisectors.narrow(simd, (&view, blend)) {
                    continue;
                }
            }
            while boxes != 0 {
                let (number, first) = (boxes.trailing_zeros() as usize, self.kept.len());
                let view = View::<S, D>::of(simd, &bounds[number]);
                let may_own = match stretches.get(number) {
                    Some(frames) => {
                        self.bisectors.cull_stretched(simd, (&view, blend), frames, &mut self.kept)
                    }
                    None => self.bisectors.cull(simd, (&view, blend), &mut self.kept),
                };
                if may_own {
                    let place = each!(|axis| place[axis.min(D - 1)]);
                    self.in_box[number].push(Owner {
                        place,
                        lift,
                        tag,
                        index,
                        bisectors: first..self.kept.len(),
                    });
                }
                boxes &= boxes - 1;
            }
        }
    }

    /// Sets `boxes_of` for these points. The boxes go in the lanes.
    #[inline(always)]
    fn assign<S: Simd, const D: usize>(&mut self, simd: S, points: Lifted<D>, bounds: &[Bounds]) {
        self.boxes_of.clear();
        self.boxes_of.resize(points.len(), 0);
        for (first, some) in (0..u32::BITS).step_by(lanes::<S>()).zip(bounds.chunks(lanes::<S>())) {
            let view = View::<S, D>::of_each(simd, some);
            let pivots = view.pivots::<1>(points);
            for (point, boxes) in self.boxes_of.iter_mut().enumerate() {
                let bits = view.matters(points.splat(simd, point), &pivots).to_bitmask()
                    & ((1 << some.len()) - 1);
                *boxes |= (bits as u32) << first;
            }
        }
    }

    /// The nearest point of a vector of samples in a box, and its `K` nearest borders.
    #[inline(always)]
    pub fn trace<S: Simd, const D: usize, const K: usize>(
        &self,
        simd: S,
        box_number: usize,
        samples: [F32s<S>; D],
        frame: Option<&Frame<S, D>>,
    ) -> (Least<S, 1>, Least<S, K>) {
        let owners = &self.in_box[box_number];
        let offset_of = {
            #[inline(always)]
            |owner: &Owner| -> [F32s<S>; D] {
                each!(|axis| splat(simd, owner.place[axis]) - samples[axis])
            }
        };
        let (mut nearest, mut borders) = (Least::no_points(simd), Least::<S, K>::no_borders(simd));
        for owner in owners {
            nearest.add(lifted_rank(offset_of(owner), splat(simd, owner.lift)), owner.index);
        }
        for owner in owners {
            let owned = nearest.indices[0].simd_eq(owner.index as u32);
            if !owned.any_true() {
                continue;
            }
            let (offset, mut own) = (offset_of(owner), Least::<S, K>::no_borders(simd));
            for bisector in &self.kept[owner.bisectors.clone()] {
                let across: [F32s<S>; D] = each!(|axis| splat(simd, bisector.across[axis]));
                let squared = match frame {
                    Some(frame) => frame.squared(across),
                    None => splat(simd, bisector.across_squared),
                };
                let sums = each!(|axis| offset[axis] * 2.0 + across[axis]);
                let rank =
                    border_rank::<S, D>(sums, (across, splat(simd, bisector.higher)), squared);
                own.add(rank.abs(), bisector.index.into());
            }
            borders.ranks = each!(|n| owned.select(own.ranks[n], borders.ranks[n]));
            borders.indices = each!(|n| owned.select(own.indices[n], borders.indices[n]));
        }
        (nearest, borders)
    }

    /// Measures `N` vectors of samples in a box. They are in the list's frame.
    #[inline(always)]
    pub fn measure<S: Simd, const D: usize, const K: usize, const N: usize>(
        &self,
        simd: S,
        box_number: usize,
        samples: [[F32s<S>; D]; N],
    ) -> Measured<S, K, N> {
        let owners = &self.in_box[box_number];
        let offsets = {
            #[inline(always)]
            |owner: &Owner| -> [[F32s<S>; D]; N] {
                each!(|n| each!(|axis| splat(simd, owner.place[axis]) - samples[n][axis]))
            }
        };
        let mut points = no_ranks::<S, N>(simd);
        for owner in owners {
            let offsets = offsets(owner);
            points = each!(|n| least(points[n], lifted_rank(offsets[n], splat(simd, owner.lift))));
        }

        let (mut tags, mut borders) = ([splat(simd, 0u32); N], [no_ranks::<S, K>(simd); N]);
        for owner in owners {
            let offsets = offsets(owner);
            if owners.len() == 1 {
                (tags, borders) =
                    ([splat(simd, owner.tag); N], self.borders_of(simd, owner, offsets));
                break;
            }
            let owned: [Mask<S>; N] =
                each!(|n| lifted_rank(offsets[n], splat(simd, owner.lift)).simd_eq(points[n]));
            if owned[1..]
                .iter()
                .fold(
                    owned[0],
                    #[inline(always)]
                    |any, &some| any | some,
                )
                .any_true()
            {
                // The later point in lattice order wins a tie.
                let own = self.borders_of::<S, D, K, N>(simd, owner, offsets);
                tags = each!(|n| owned[n].select(splat(simd, owner.tag), tags[n]));
                borders = each!(|n| each!(|rank| owned[n].select(own[n][rank], borders[n][rank])));
            }
        }
        Measured { points, tags, borders }
    }

    /// The `K` least ranks of an owner's borders, given its offsets from the samples.
    #[inline(always)]
    fn borders_of<S: Simd, const D: usize, const K: usize, const N: usize>(
        &self,
        simd: S,
        owner: &Owner,
        offsets: [[F32s<S>; D]; N],
    ) -> [[F32s<S>; K]; N] {
        let twice: [[F32s<S>; D]; N] = each!(|n| each!(|axis| offsets[n][axis] * 2.0));
        let mut ranks = [[splat(simd, ABSENT * ABSENT); K]; N];
        for bisector in &self.kept[owner.bisectors.clone()] {
            let across: [F32s<S>; D] = each!(|axis| splat(simd, bisector.across[axis]));
            let [squared, higher] =
                each!(|n| splat(simd, [bisector.across_squared, bisector.higher][n]));
            for n in 0..N {
                let sums = each!(|axis| twice[n][axis] + across[axis]);
                keep_least(&mut ranks[n], border_rank::<S, D>(sums, (across, higher), squared));
            }
        }
        ranks
    }
}

impl<S: Simd, const K: usize, const N: usize> Measured<S, K, N> {
    /// Whether the borders are surely proven in every lane. It takes a third of the time of
    /// [`Self::proven`], and seldom fails where that does not.
    #[inline(always)]
    pub fn is_all_proven(&self, query: &Query) -> bool {
        let mut worst = [self.points[0], self.borders[0][0]];
        for n in 1..N {
            worst = [greatest(worst[0], self.points[n]), greatest(worst[1], self.borders[n][0])];
        }
        proven::<S>(query, worst).all_true()
    }

    /// The lanes whose borders are proven.
    #[inline(always)]
    pub fn proven(&self, query: &Query) -> [Mask<S>; N] {
        each!(|n| proven::<S>(query, [self.points[n], self.borders[n][0]]))
    }
}

#[inline(always)]
fn proven<S: Simd>(query: &Query, ranks: [F32s<S>; 2]) -> Mask<S> {
    proof::of_borders::<S>(
        ranks,
        splat(ranks[0].token(), query.border_blend()),
        splat(ranks[0].token(), query.proven_distance()),
    )
}
