//! The walk around a site in floats, with the points near it in the lanes.
//!
//! A ring is guessed first and proven afterwards. The guess may round as it likes, for the proof
//! is that no other point is inside or anywhere near each circle. Two corners in three need no
//! proof at all, because a finished neighbour has them already.
//!
//! Each step of a guess waits for the one before, so a [`Group`] of sites take theirs in turn.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::{min, prelude::*};

use super::corner::{Corner, Offset, UNITS};
use super::rings::Rings;
use super::sites::{Sites, fixed, low_bits};
use crate::samples::MAX_LANES;

/// Room for the points near a site. Their index takes the place of a float's lowest bits.
const ROOM: usize = 256;

/// How many sites are guessed together, and the most sides that a guess may have.
pub(super) const GROUP: usize = 16;
const MOST_SIDES: usize = 16;

/// A coordinate of a point that isn't there, and a measure that no guess would choose.
const ABSENT: f32 = 1e10;
const WORST: f32 = 1e30;

/// A point is clear of a circle if its power exceeds this share of the squared radius. Near the
/// circle no term is above 4 of those, so rounding moves the power by less than 2e-6.
const CLEARANCE: f32 = 1e-5;

/// The offsets of the points within reach of a site, in lattice order and in [`UNITS`]. Being
/// whole numbers below 2²⁴, they are exact.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Nearby {
    xs: [f32; ROOM + MAX_LANES],
    ys: [f32; ROOM + MAX_LANES],
    indices: [u32; ROOM + MAX_LANES],
    /// How many there are, unless there was no room for them.
    pub len: Option<usize>,
    /// The guess: the nearest of them, each next neighbour, and the nearest again.
    ring: [u8; MOST_SIDES + 1],
    sides: usize,
}

/// Sites that are guessed together.
pub(super) struct Group {
    pub sites: Vec<Nearby>,
    /// Each is padded to this many points, so that every loop over them is as long as the last.
    padded: usize,
}

impl Group {
    pub fn new() -> Self {
        let (xs, ys, indices) =
            ([0.0; ROOM + MAX_LANES], [0.0; ROOM + MAX_LANES], [0; ROOM + MAX_LANES]);
        let empty = Nearby { xs, ys, indices, len: None, ring: [0; MOST_SIDES + 1], sides: 0 };
        Self { sites: vec![empty; GROUP], padded: 0 }
    }

    /// Gathers the points near each of these sites, and guesses their rings.
    #[simd]
    #[inline(never)]
    pub fn guess<S: Simd>(&mut self, simd: S, sites: &Sites, indices: Range<usize>) {
        let (group, mut longest) = (&mut self.sites[..indices.len()], 0);
        for (nearby, site) in group.iter_mut().zip(indices) {
            nearby.len = nearby.gather(simd, sites, site);
            longest = longest.max(nearby.len.unwrap_or(0));
        }
        let padded = longest.next_multiple_of(lanes::<S>());
        self.padded = padded;
        for nearby in &mut *group {
            for at in (nearby.len.unwrap_or(0) + lanes::<S>()..padded).step_by(lanes::<S>()) {
                store(splat(simd, ABSENT), &mut nearby.xs, at);
            }
        }
        for nearby in &mut *group {
            nearby.ring[0] = nearby.least(
                simd,
                padded,
                #[inline(always)]
                |x, y| x * x + y * y,
            );
        }
        let (mut open, mut count): ([usize; GROUP], _) = (each!(|site| site), group.len());
        for side in 1..=MOST_SIDES {
            let mut still_open = 0;
            for index in 0..count {
                let nearby = &mut group[open[index]];
                let last = usize::from(nearby.ring[side - 1]);
                let (ax, ay) = (nearby.xs[last], nearby.ys[last]);
                let next = nearby.least(
                    simd,
                    padded,
                    #[inline(always)]
                    |x, y| {
                        let (left, along) = (y * ax - x * ay, x * (x - ax) + y * (y - ay));
                        left.simd_gt(0.0).select(along / left, splat(simd, WORST))
                    },
                );
                (nearby.ring[side], nearby.sides) = (next, side);
                open[still_open % GROUP] = open[index];
                still_open += usize::from(next != nearby.ring[0]);
            }
            count = still_open;
        }
    }

    /// Adds the sides of the polygon at hand, which is one of the group. False if the guess fails.
    #[inline(always)]
    pub fn prove<S: Simd>(&self, simd: S, member: usize, sites: &Sites, rings: &mut Rings) -> bool {
        let (nearby, site) = (&self.sites[member], rings.site());
        let (ring, len) = (&nearby.ring[..=nearby.sides], nearby.len.unwrap_or(0));
        if ring[0] != ring[nearby.sides] || usize::from(ring[0]) >= len {
            return false;
        }
        for pair in ring.windows(2) {
            let (a, b) = (usize::from(pair[0]), usize::from(pair[1]));
            let (before, after) = (nearby.indices[a], nearby.indices[b]);
            let corner = if b >= len {
                return false;
            } else if before.min(after) < site {
                let Some(ends) = rings.shared_side(simd, before.min(after)) else { return false };
                let end = ends[usize::from(after < before)];
                if end.neighbor != before.max(after) || !rings.is_plain[end.corner as usize] {
                    return false;
                }
                end.corner
            } else {
                let (a, b) = (nearby.offset(a), nearby.offset(b));
                let new = Corner::new(sites.points[site as usize].position, [0, a.key(), b.key()]);
                let is_near = a.cross(b) > 0 && new.is_within(sites.reach);
                if !(is_near && nearby.touching(simd, self.padded, &new) == 2) {
                    return false;
                }
                rings.add_corner(new.position, true)
            };
            rings.add_side(corner, after);
        }
        true
    }
}

impl Nearby {
    #[inline(always)]
    pub fn offset(&self, n: usize) -> Offset {
        let whole = |units: f32| i64::from(low_bits(units.into()) as i32);
        Offset { x: whole(self.xs[n]), y: whole(self.ys[n]) }
    }

    #[inline(always)]
    pub fn index(&self, n: usize) -> u32 {
        self.indices[n]
    }

    /// Where the guess starts from.
    pub fn nearest(&self) -> u32 {
        self.indices[usize::from(self.ring[0])]
    }

    /// How many of them come before the site in lattice order.
    pub fn earlier(&self, sites: &Sites, site: usize) -> usize {
        let order = |index: usize| {
            let point = &sites.points[index];
            (point.cell[1], point.cell[0], point.slot)
        };
        self.indices[..self.len.unwrap_or(0)]
            .partition_point(|&index| order(index as usize) < order(site))
    }

    /// Takes the points within reach of a site and counts them, unless there is no room for them.
    #[inline(always)]
    fn gather<S: Simd>(&mut self, simd: S, sites: &Sites, site: usize) -> Option<usize> {
        let position = sites.points[site].position;
        let (site_x, site_y) = (fixed(position[0]), fixed(position[1]));
        let reach = (sites.reach * UNITS) as f32;
        let (xs, mut len) = (&sites.xs[..], 0);
        let (ys, all) = (&sites.ys[..xs.len()], &sites.indices[..xs.len()]);
        for run in sites.runs(position) {
            let mut at = run.start;
            loop {
                if len >= ROOM - MAX_LANES {
                    return None;
                }
                let x: F32s<S> = (load(simd, xs, at) - site_x).cast_signed().to_float();
                let y: F32s<S> = (load(simd, ys, at) - site_y).cast_signed().to_float();
                let indices = load(simd, all, at);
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
        Some(len)
    }

    #[inline(always)]
    fn vector<S: Simd>(&self, simd: S, index: usize) -> (F32s<S>, F32s<S>) {
        (load(simd, &self.xs, index * lanes::<S>()), load(simd, &self.ys, index * lanes::<S>()))
    }

    /// Roughly, which of the first `len` points has the least `measure`.
    #[inline(always)]
    fn least<S: Simd>(
        &self,
        simd: S,
        len: usize,
        measure: impl Fn(F32s<S>, F32s<S>) -> F32s<S>,
    ) -> u8 {
        let (mut least, mut numbers) = (splat(simd, WORST), lane_numbers(simd));
        for vector in 0..len.min(ROOM) / lanes::<S>() {
            let (x, y) = self.vector(simd, vector);
            let bits = measure(x, y).to_bits() & !(ROOM as u32 - 1);
            least = min(least, F32s::<S>::from_bits(bits | numbers));
            numbers += lanes::<S>() as u32;
        }
        least.reduce_min().to_bits() as u8
    }

    /// How many of the first `len` points are inside or near the circle around `corner`.
    #[inline(always)]
    fn touching<S: Simd>(&self, simd: S, len: usize, corner: &Corner) -> u32 {
        let [far_x, far_y] = [2.0 * corner.offset[0] as f32, 2.0 * corner.offset[1] as f32];
        let clearance = corner.radius_squared() as f32 * CLEARANCE;
        let mut count = 0;
        for vector in 0..len.min(ROOM) / lanes::<S>() {
            let (x, y) = self.vector(simd, vector);
            let power = x * (x - far_x) + y * (y - far_y);
            count += power.simd_le(clearance).to_bitmask().count_ones();
        }
        count
    }
}
