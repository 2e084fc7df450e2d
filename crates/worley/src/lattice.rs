//! Where the points of one octave lie.

use worley_simd::{prelude::*, sin_turns};

use crate::hasher::{Hasher, Line};
use crate::search::ABSENT;
use crate::{Layout, Settings, hash};

/// Coordinates within a cell come out with this added. Floats from 8 to 16 are 2⁻²⁰ apart, so
/// hash bits make one without a conversion, and any sum that lands there is snapped for free.
pub(crate) const BIAS: f32 = 8.0;

/// `ceil(exp(-mean) * 2^28)` for a mean of 1 to 8: the share of Poisson cells with no point.
pub const EMPTY_SHARE: [u32; 8] =
    [98_751_886, 36_328_789, 13_364_615, 4_916_567, 1_808_704, 665_385, 244_782, 90_051];

/// One octave's points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lattice {
    pub hasher: Hasher,
    pub layout: Layout,
    pub points: u32,
    pub jitter: f32,
    /// The phase, where 2³² is a whole turn.
    pub phase: Option<u32>,
}

impl Lattice {
    #[inline]
    pub fn new(settings: &Settings, stream: u32, period: [u32; 4]) -> Self {
        let Settings { seed, layout, points, jitter, .. } = *settings;
        let turn =
            |phase: f32| ((f64::from(phase) * 1_048_576.0).round_ties_even() as i64 as u32) << 12;
        let hasher = Hasher::new(seed, stream, period);
        Self { hasher, layout, points, jitter, phase: settings.phase.map(turn) }
    }

    #[inline(always)]
    pub fn has_one_point(&self) -> bool {
        self.layout != Layout::Poisson && self.points == 1
    }

    /// Whether each cell has just one point, which stands still and stays inside it.
    #[inline(always)]
    pub fn is_simple(&self) -> bool {
        self.layout == Layout::Grid && self.has_one_point() && self.phase.is_none()
    }

    /// Whether it is simple and has no period.
    #[inline(always)]
    pub fn is_usual(&self) -> bool {
        self.is_simple() && self.hasher.period == [0; 4]
    }

    /// A lattice that [is simple](Self::is_simple), in constants that the compiler can fold.
    #[inline(always)]
    pub fn as_simple(&self) -> Self {
        Self { layout: Layout::Grid, points: 1, phase: None, ..*self }
    }

    /// The same for one that [is usual](Self::is_usual).
    #[inline(always)]
    pub fn as_usual(&self) -> Self {
        Self { hasher: self.hasher.without_period(), ..self.as_simple() }
    }

    /// How far every point keeps from its cell's walls across an axis. Negative if it may leave.
    #[inline(always)]
    pub fn inset(&self, axis: usize) -> f32 {
        0.5 - 0.5 * self.jitter - if axis == 0 { self.overhang() } else { 0.0 }
    }

    /// How far past its cell's walls along x a point may lie, at full jitter.
    #[inline(always)]
    pub fn overhang(&self) -> f32 {
        match self.layout {
            Layout::Hex if self.hasher.period[1..].iter().any(|period| period % 2 == 1) => 0.5,
            Layout::Hex => 0.25,
            _ => 0.0,
        }
    }

    /// A still point's coordinate in its cell, plus [`BIAS`]. Full jitter needs no `SCALE`.
    #[inline(always)]
    pub fn still<S: Simd, const SCALE: bool>(&self, key: U32s<S>, axis: usize) -> F32s<S> {
        let anywhere = unit::<S>(key * hash::FIELDS[axis]);
        if SCALE { (anywhere - (BIAS + 0.5)) * self.jitter + (BIAS + 0.5) } else { anywhere }
    }

    /// [`Self::still`] on every axis.
    #[inline(always)]
    pub fn still_place<S: Simd, const D: usize>(&self, key: U32s<S>) -> [F32s<S>; D] {
        if self.jitter < 1.0 {
            each!(|axis| self.still::<S, true>(key, axis))
        } else {
            each!(|axis| self.still::<S, false>(key, axis))
        }
    }

    #[inline(always)]
    fn moving<S: Simd>(&self, simd: S, key: U32s<S>, axis: usize, phase: u32) -> F32s<S> {
        let turns = unit::<S>(key * hash::FIELDS[axis] + phase);
        sin_turns(simd, turns) * (0.5 * self.jitter) + (BIAS + 0.5)
    }

    /// How far the hex layout slides a row along x.
    #[inline(always)]
    fn slide<S: Simd, const D: usize>(&self, simd: S, cell: &[Line<S>; D]) -> F32s<S> {
        let mut slide = splat(simd, 1u32 << 18);
        for axis in 1..D {
            let period = self.hasher.period[axis];
            let shortfall = if period % 2 == 1 { (1 << 19) / period } else { 0 };
            slide += cell[axis].wrapped * ((1 << 19) - shortfall);
        }
        unit::<S>(slide << 12) - (BIAS + 0.5)
    }

    /// Visits the slots of one cell in each lane, with the slot's number, its point's place in the
    /// cell and the lanes whose cell has that many points.
    #[inline(always)]
    pub fn visit<S: Simd, const D: usize>(
        &self,
        simd: S,
        cell: &[Line<S>; D],
        mut visitor: impl FnMut(u32, [F32s<S>; D], Mask<S>),
    ) {
        let mut key = Self::key(cell);
        let poisson = self.layout == Layout::Poisson;
        let mut draw: I32s<S> = (key >> 4).cast_signed();
        let mut share = EMPTY_SHARE[(self.points as usize - 1) & 7];
        for slot in 0.. {
            let mut present = Mask::<S>::splat(simd, true);
            if poisson {
                draw -= share as i32;
                present = draw.simd_ge(0);
                if slot == 0 {
                    present |= self.anchors_small_tile(simd, cell);
                }
                if share == 0 || present.all_false() {
                    return;
                }
                share = share * self.points / (slot + 1);
            } else if slot == self.points {
                return;
            }
            if poisson || slot > 0 {
                key = hash::next::<S>(key);
            }
            visitor(slot, self.place(simd, cell, key), present);
        }
    }

    /// Visits the same slots with each point's offset from a sample, given the `shifts` that make one
    /// of a biased coordinate. A lane that lacks the point has one that is absent.
    #[inline(always)]
    pub fn visit_from<S: Simd, const D: usize>(
        &self,
        simd: S,
        cell: &[Line<S>; D],
        shifts: [F32s<S>; D],
        mut visitor: impl FnMut(u32, [F32s<S>; D]),
    ) {
        if self.is_simple() {
            let place = self.still_place::<S, D>(Self::key(cell));
            return visitor(0, each!(|axis| place[axis] + shifts[axis]));
        }
        self.visit(
            simd,
            cell,
            #[inline(always)]
            |slot, place, present| {
                visitor(
                    slot,
                    each!(|axis| present
                        .select(place[axis] + (shifts[axis] + BIAS), splat(simd, ABSENT))),
                );
            },
        );
    }

    #[inline(always)]
    pub fn key<S: Simd, const D: usize>(cell: &[Line<S>; D]) -> U32s<S> {
        let mut key = cell[0].hash;
        for line in &cell[1..] {
            key *= line.hash;
        }
        key
    }

    /// Where in its cell the point with this key lies.
    #[inline(always)]
    pub fn place<S: Simd, const D: usize>(
        &self,
        simd: S,
        cell: &[Line<S>; D],
        key: U32s<S>,
    ) -> [F32s<S>; D] {
        let biased = match self.phase {
            None => self.still_place::<S, D>(key),
            Some(phase) => each!(|axis| self.moving(simd, key, axis, phase)),
        };
        let mut place: [F32s<S>; D] = each!(|axis| biased[axis] - BIAS);
        if self.layout == Layout::Hex {
            place[0] += self.slide(simd, cell);
        }
        place
    }

    /// The lanes whose cell must hold a point, lest a small Poisson tile have none at all.
    #[inline(always)]
    fn anchors_small_tile<S: Simd, const D: usize>(&self, simd: S, cell: &[Line<S>; D]) -> Mask<S> {
        let cells = self.hasher.period[..D].iter().fold(1u32, |cells, &n| cells.saturating_mul(n));
        let mut anchors = Mask::<S>::splat(simd, (1..64).contains(&cells));
        for line in cell {
            anchors &= line.wrapped.simd_eq(0);
        }
        anchors
    }

    /// The ids of the points in these cells and slots.
    #[inline(always)]
    pub fn ids<S: Simd, const D: usize>(cell: &[Line<S>; D], slots: U32s<S>) -> U32s<S> {
        let mut ids = Self::id_seeds(cell, slots);
        for id in ids.as_mut_slice() {
            *id = hash::mix(*id);
        }
        ids
    }

    /// What is mixed to make those ids.
    #[inline(always)]
    pub fn id_seeds<S: Simd, const D: usize>(cell: &[Line<S>; D], slots: U32s<S>) -> U32s<S> {
        hash::id_seeds::<S>(Self::key(cell), cell[0].hash, slots)
    }
}

/// The top 20 bits as a fraction, plus [`BIAS`].
#[inline(always)]
fn unit<S: Simd>(bits: U32s<S>) -> F32s<S> {
    F32s::<S>::from_bits((bits >> 12) | BIAS.to_bits())
}
