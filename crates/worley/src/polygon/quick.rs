//! The walk around a site in floats, with the points near it in the lanes.
//!
//! Each step is a guess and a proof. The guess may round as it likes, for the proof is that no
//! other point is inside or anywhere near the circle that it gives.

use worley_simd::{min, prelude::*};

use super::ring::{Corner, Offset, Ring, UNITS};
use super::sites::{Sites, fixed};
use crate::positions::WIDE;
use crate::search::lane_numbers;

/// Room for the points near a site. Their index takes the place of a float's lowest bits.
const ROOM: usize = 512;

/// A coordinate of a point that isn't there, and a measure that no guess would choose.
const ABSENT: f32 = 1e10;
const WORST: f32 = 1e30;

/// A point is clear of a circle if its power exceeds this share of the squared radius. Near the
/// circle no term is above 4 of those, so rounding moves the power by less than 2e-6.
const CLEARANCE: f32 = 1e-5;

/// The offsets of the points within reach of a site, in lattice order and in [`UNITS`]. Being
/// whole numbers below 2²⁴, they are exact.
#[repr(align(64))]
pub(super) struct Nearby {
    xs: [f32; ROOM + WIDE],
    ys: [f32; ROOM + WIDE],
    indices: [u32; ROOM + WIDE],
    pub len: usize,
}

impl Default for Nearby {
    fn default() -> Self {
        Self { xs: [0.0; ROOM + WIDE], ys: [0.0; ROOM + WIDE], indices: [0; ROOM + WIDE], len: 0 }
    }
}

impl Nearby {
    #[inline(always)]
    pub fn offset(&self, n: usize) -> Offset {
        Offset { x: self.xs[n] as i64, y: self.ys[n] as i64 }
    }

    #[inline(always)]
    pub fn index(&self, n: usize) -> u32 {
        self.indices[n]
    }

    /// How many of them come before the site in lattice order.
    pub fn earlier(&self, sites: &Sites, site: usize) -> usize {
        let order = |index: usize| {
            let point = &sites.points[index];
            (point.cell[1], point.cell[0], point.slot)
        };
        self.indices[..self.len].partition_point(|&index| order(index as usize) < order(site))
    }

    /// Takes the points within reach of a site, unless there is no room for them.
    #[inline(always)]
    pub fn gather<S: Simd>(&mut self, simd: S, sites: &Sites, site: usize) -> bool {
        let position = sites.points[site].position;
        let (site_x, site_y) = (fixed(position[0]), fixed(position[1]));
        let reach = (sites.reach * UNITS) as f32;
        let mut len = 0;
        for run in sites.runs(position) {
            let mut at = run.start;
            loop {
                if len >= ROOM - WIDE {
                    return false;
                }
                let x: F32s<S> = (load(simd, &sites.xs, at) - site_x).cast_signed().to_float();
                let y: F32s<S> = (load(simd, &sites.ys, at) - site_y).cast_signed().to_float();
                let indices = load(simd, &sites.indices, at);
                let keep = (x * x + y * y).simd_le(reach * reach)
                    & lane_numbers(simd).cast_signed().simd_lt((run.end - at) as i32)
                    & !indices.simd_eq(site as u32);
                store(x.compress(keep), &mut self.xs, len);
                store(y.compress(keep), &mut self.ys, len);
                store(indices.compress(keep), &mut self.indices, len);
                len += keep.to_bitmask().count_ones() as usize;
                at += lanes::<S>();
                if at >= run.end {
                    break;
                }
            }
        }
        store(splat(simd, ABSENT), &mut self.xs, len);
        store(splat(simd, 0.0f32), &mut self.ys, len);
        self.len = len;
        true
    }

    /// Roughly, the point with the least `measure`. There is none if that is [`WORST`] everywhere.
    #[inline(always)]
    fn least<S: Simd>(
        &self,
        simd: S,
        measure: impl Fn(F32s<S>, F32s<S>) -> F32s<S>,
    ) -> Option<usize> {
        let (mut least, mut numbers) = (splat(simd, WORST), lane_numbers(simd));
        for (x, y) in self.vectors::<S>() {
            let bits = measure(load(simd, x, 0), load(simd, y, 0)).to_bits() & !(ROOM as u32 - 1);
            least = min(least, F32s::<S>::from_bits(bits | numbers));
            numbers += lanes::<S>() as u32;
        }
        let least = least.reduce_min();
        let index = least.to_bits() as usize % ROOM;
        (least < 0.5 * WORST && index < self.len).then_some(index)
    }

    #[inline(always)]
    fn vectors<S: Simd>(&self) -> impl Iterator<Item = (&[f32], &[f32])> {
        let len = self.len.next_multiple_of(lanes::<S>());
        self.xs[..len].chunks_exact(lanes::<S>()).zip(self.ys[..len].chunks_exact(lanes::<S>()))
    }

    /// How many points are inside or near the circle through the site around `corner`.
    #[inline(always)]
    fn touching<S: Simd>(&self, simd: S, corner: &Corner) -> u32 {
        let [far_x, far_y] = [2.0 * corner.offset[0] as f32, 2.0 * corner.offset[1] as f32];
        let clearance = corner.radius_squared() as f32 * CLEARANCE;
        let mut count = 0;
        for (x, y) in self.vectors::<S>() {
            let (x, y) = (load(simd, x, 0), load(simd, y, 0));
            let power = x * (x - far_x) + y * (y - far_y);
            count += power.simd_le(clearance).to_bitmask().count_ones();
        }
        count
    }

    /// Adds the site's polygon to `ring`. False if a step could not be proven.
    #[inline(always)]
    pub fn walk<S: Simd>(&self, simd: S, site: [f64; 2], reach: f64, ring: &mut Ring) -> bool {
        let nearest = self.least(
            simd,
            #[inline(always)]
            |x, y| x * x + y * y,
        );
        let Some(first) = nearest else { return false };
        let mut current = first;
        loop {
            let (ax, ay) = (self.xs[current], self.ys[current]);
            let guess = self.least(
                simd,
                #[inline(always)]
                |x, y| {
                    let (left, along) = (y * ax - x * ay, x * (x - ax) + y * (y - ay));
                    left.simd_gt(0.0).select(along / left, splat(simd, WORST))
                },
            );
            let Some(next) = guess else { return false };
            let (a, b) = (self.offset(current), self.offset(next));
            let corner = Corner::new(site, [0, a.key(), b.key()]);
            if !(a.cross(b) > 0 && corner.is_within(reach) && self.touching(simd, &corner) == 2) {
                return false;
            }
            ring.push(&corner, self.indices[next]);
            if next == first {
                return true;
            }
            current = next;
        }
    }
}
