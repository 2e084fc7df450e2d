//! Where the points of one octave lie.

use worley_simd::{prelude::*, sin_turns_of_each};

use super::geometry::ABSENT;
use super::hash;
use super::hasher::{AxisHash, Hasher};
use super::layout::Layout;
use super::variety::{self, Weights};

/// Coordinates within a cell come out with this added. Floats from 8 to 16 are 2⁻²⁰ apart, so
/// hash bits make one without a conversion, and any sum that lands there is snapped for free.
pub(crate) const BIAS: f32 = 8.0;

/// `ceil(exp(-mean) * 2^28)` for a mean of 1 to 8: the share of Poisson cells with no point.
pub const EMPTY_SHARE: [u32; 8] =
    [98_751_886, 36_328_789, 13_364_615, 4_916_567, 1_808_704, 665_385, 244_782, 90_051];

/// More points than any cell holds.
const MOST_SLOTS: usize = 32;

/// For each mean and slot, the least draw at which a Poisson cell has a point in that slot.
static POISSON_DRAWS: [[i32; MOST_SLOTS]; 8] = {
    let (mut draws, mut mean) = ([[i32::MAX; MOST_SLOTS]; 8], 1);
    while mean <= 8 {
        let (mut share, mut draw, mut slot) = (EMPTY_SHARE[mean - 1], 0, 0);
        while share > 0 {
            draw += share;
            draws[mean - 1][slot] = draw as i32;
            slot += 1;
            share = share * mean as u32 / slot as u32;
        }
        assert!(slot < MOST_SLOTS);
        mean += 1;
    }
    draws
};

/// What the cells of a row along x have in common, for a row in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Row<S: Simd> {
    /// The product of the hashes along the other axes.
    hash: U32s<S>,
    /// How far the hex layout slides the row along x.
    slide: F32s<S>,
    /// Zero if the row is the first of its tile.
    wrapped: U32s<S>,
}

/// A cursor over the slots of a cell in each lane of `N` vectors.
pub(crate) struct Slots<S: Simd, const N: usize> {
    pub number: u32,
    pub keys: [U32s<S>; N],
    /// What decides how many points a Poisson cell has.
    draws: [I32s<S>; N],
    /// The lanes whose cell has a point in this slot.
    present: [Mask<S>; N],
}

/// One slot of a cell in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Slot<S: Simd> {
    pub number: u32,
    pub key: U32s<S>,
    /// The lanes whose cell has a point in it.
    pub present: Mask<S>,
}

/// One octave's points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lattice {
    pub hasher: Hasher,
    pub layout: Layout,
    pub points: u32,
    pub jitter: f32,
    /// The phase, where 2³² is a whole turn.
    pub phase: Option<u32>,
    pub variety: f32,
    /// Whether a density decides its points.
    pub is_graded: bool,
}

impl Lattice {
    /// A phase in turns, as [`Self::phase`] holds it.
    #[inline]
    pub fn fixed_phase(phase: f32) -> u32 {
        ((f64::from(phase) * 1_048_576.0).round_ties_even() as i64 as u32) << 12
    }

    #[inline(always)]
    pub fn has_one_point(&self) -> bool {
        self.layout != Layout::Poisson && self.points == 1
    }

    /// Whether its points are made once and [stored](crate::sites), and not hashed where needed.
    #[inline(always)]
    pub fn is_stored(&self) -> bool {
        self.is_graded || self.layout == Layout::Spaced
    }

    /// Whether its points are hashed where they are needed, and have no weights.
    #[inline(always)]
    pub fn is_regular(&self) -> bool {
        self.variety == 0.0 && !self.is_stored()
    }

    /// About how many points a cell holds, but for any density.
    #[inline]
    pub fn mean_count(&self, dimensions: usize) -> f32 {
        match (self.layout, dimensions) {
            (Layout::Spaced, 2) => 0.5,
            (Layout::Spaced, _) => 0.25,
            _ => self.points as f32,
        }
    }

    /// The squared spacing of its points, but for any density.
    pub fn area(&self, dimensions: usize) -> f32 {
        variety::area(self.mean_count(dimensions), dimensions)
    }

    #[inline]
    pub fn weights(&self, dimensions: usize) -> Option<Weights> {
        if self.variety == 0.0 {
            return None;
        }
        Weights::new(self.variety, self.area(dimensions), &self.hasher.period[..dimensions])
    }

    /// Whether each cell has just one point, which has no weight, stands still and stays inside it.
    #[inline(always)]
    pub fn is_jittered_grid(&self) -> bool {
        self.layout == Layout::Grid
            && self.has_one_point()
            && self.phase.is_none()
            && self.is_regular()
    }

    /// Whether it is a jittered grid with no period.
    #[inline(always)]
    pub fn is_endless_jittered_grid(&self) -> bool {
        self.is_jittered_grid() && self.hasher.period == [0; 4]
    }

    /// A lattice that [is a jittered grid](Self::is_jittered_grid), in constants that the compiler can fold.
    #[inline(always)]
    pub fn assume_jittered_grid(&self) -> Self {
        Self {
            layout: Layout::Grid,
            points: 1,
            phase: None,
            variety: 0.0,
            is_graded: false,
            ..*self
        }
    }

    /// A lattice that [is an endless jittered grid](Self::is_endless_jittered_grid), in constants
    /// that the compiler can fold.
    #[inline(always)]
    pub fn assume_endless_jittered_grid(&self) -> Self {
        Self { hasher: self.hasher.without_period(), ..self.assume_jittered_grid() }
    }

    /// How far every point keeps from its cell's walls across an axis. Negative if it may leave.
    #[inline(always)]
    pub fn inset(&self, axis: usize) -> f32 {
        let jitter = if self.is_graded { 1.0 } else { self.jitter };
        0.5 - 0.5 * jitter - if axis == 0 { self.overhang() } else { 0.0 }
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

    /// Where along an axis of their cells the points with these keys lie, plus [`BIAS`], before any
    /// hex slide.
    #[inline(always)]
    fn coordinates<S: Simd, const N: usize>(
        &self,
        keys: [U32s<S>; N],
        axis: usize,
    ) -> [F32s<S>; N] {
        const CENTRE: f32 = BIAS + 0.5;
        let bits: [U32s<S>; N] = each!(|n| keys[n] * hash::FIELDS[axis]);
        match self.phase {
            Some(phase) => {
                let sines: [F32s<S>; N] =
                    sin_turns_of_each(keys[0].token(), each!(|n| unit::<S>(bits[n] + phase)));
                each!(|n| sines[n] * (0.5 * self.jitter) + CENTRE)
            }
            None if self.jitter < 1.0 => {
                each!(|n| (unit::<S>(bits[n]) - CENTRE) * self.jitter + CENTRE)
            }
            None => each!(|n| unit::<S>(bits[n])),
        }
    }

    /// Where in its cell of a jittered grid the point with this key lies, plus [`BIAS`].
    #[inline(always)]
    pub fn place<S: Simd, const D: usize>(&self, key: U32s<S>) -> [F32s<S>; D] {
        // One branch serves every axis.
        if self.jitter < 1.0 {
            each!(|axis| self.coordinates::<S, 1>([key], axis)[0])
        } else {
            each!(|axis| Self { jitter: 1.0, ..*self }.coordinates::<S, 1>([key], axis)[0])
        }
    }

    /// That point minus a sample. A *shift* is the lower wall of the point's cell, minus the sample
    /// and [`BIAS`].
    #[inline(always)]
    pub fn offset<S: Simd, const D: usize>(
        &self,
        key: U32s<S>,
        shifts: [F32s<S>; D],
    ) -> [F32s<S>; D] {
        let place = self.place::<S, D>(key);
        each!(|axis| place[axis] + shifts[axis])
    }

    /// The rows that `N` vectors of cells are in. The functions give the parts of their
    /// [`AxisHash`] for an axis after x and a vector, and the second is called only if need be.
    #[inline(always)]
    pub fn rows<S: Simd, const D: usize, const N: usize>(
        &self,
        simd: S,
        hash: impl Fn(usize, usize) -> U32s<S>,
        wrapped: impl Fn(usize, usize) -> U32s<S>,
    ) -> [Row<S>; N] {
        let (slide, zero) = (splat(simd, 0.0f32), splat(simd, 0u32));
        let mut rows: [Row<S>; N] = each!(|n| Row { hash: hash(1, n), slide, wrapped: zero });
        for axis in 2..D {
            rows = each!(|n| Row { hash: rows[n].hash * hash(axis, n), ..rows[n] });
        }
        if self.needs_wrapped_cells(D) {
            let mut slides = [splat(simd, 1u32 << 30); N];
            for axis in 1..D {
                let period = self.hasher.period[axis];
                let shortfall = if period % 2 == 1 { (1 << 19) / period } else { 0 };
                for n in 0..N {
                    let wrapped = wrapped(axis, n);
                    slides[n] += wrapped * (((1 << 19) - shortfall) << 12);
                    rows[n].wrapped |= wrapped;
                }
            }
            rows = each!(|n| Row { slide: unit::<S>(slides[n]) - (BIAS + 0.5), ..rows[n] });
        }
        rows
    }

    /// The first slot of one cell of each row, given the parts of the cells' [`AxisHash`] along x.
    #[inline(always)]
    pub fn slots<S: Simd, const D: usize, const N: usize>(
        &self,
        simd: S,
        rows: &[Row<S>; N],
        hashes: [U32s<S>; N],
        wrapped: impl Fn(usize) -> U32s<S>,
    ) -> Slots<S, N> {
        let keys: [U32s<S>; N] = each!(|n| hashes[n] * rows[n].hash);
        let (draws, present) =
            (each!(|n| (keys[n] >> 4).cast_signed()), [Mask::<S>::splat(simd, true); N]);
        let mut slots = Slots { number: 0, keys, draws, present };
        if self.layout == Layout::Poisson {
            slots.keys = each!(|n| hash::next::<S>(keys[n]));
            slots.present = self.poisson_presence(&slots);
            if self.is_small_tile(D) {
                slots.present =
                    each!(|n| slots.present[n] | (rows[n].wrapped | wrapped(n)).simd_eq(0));
            }
        }
        slots
    }

    /// Moves on to the next slot, and says whether any of the cells has a point there.
    #[inline(always)]
    pub fn next_slot<S: Simd, const N: usize>(&self, slots: &mut Slots<S, N>) -> bool {
        slots.number += 1;
        let mut has_any = slots.number < self.points;
        if self.layout == Layout::Poisson {
            slots.present = self.poisson_presence(slots);
            let any = slots.present[1..].iter().fold(
                slots.present[0],
                #[inline(always)]
                |any, &some| any | some,
            );
            has_any = any.any_true();
        }
        if has_any {
            slots.keys = each!(|n| hash::next::<S>(slots.keys[n]));
        }
        has_any
    }

    #[inline(always)]
    fn poisson_presence<S: Simd, const N: usize>(&self, slots: &Slots<S, N>) -> [Mask<S>; N] {
        let least =
            POISSON_DRAWS[(self.points as usize - 1) % 8][slots.number as usize % MOST_SLOTS];
        each!(|n| slots.draws[n].simd_ge(least))
    }

    /// The points of a slot minus their samples, along an axis, given the [shifts](Self::offset) of
    /// their cells. A point that a cell lacks is [`ABSENT`] along x.
    #[inline(always)]
    pub fn offsets<S: Simd, const N: usize>(
        &self,
        (rows, slot): (&[Row<S>; N], &Slots<S, N>),
        axis: usize,
        shifts: impl Fn(usize) -> F32s<S>,
    ) -> [F32s<S>; N] {
        let coordinates = self.coordinates::<S, N>(slot.keys, axis);
        let offsets: [F32s<S>; N] = each!(|n| coordinates[n] + shifts(n));
        match (axis, self.layout) {
            (0, Layout::Hex) => each!(|n| offsets[n] + rows[n].slide),
            (0, Layout::Poisson) => {
                each!(|n| slot.present[n].select(offsets[n], splat(offsets[n].token(), ABSENT)))
            }
            _ => offsets,
        }
    }

    /// Whether points depend on their cells' [wrapped](AxisHash) coordinates, besides their hashes.
    #[inline(always)]
    pub fn needs_wrapped_cells(&self, dimensions: usize) -> bool {
        self.layout == Layout::Hex
            || (self.layout == Layout::Poisson && self.is_small_tile(dimensions))
    }

    /// Whether a Poisson tile could well be empty, so that its first cell is given a point.
    #[inline(always)]
    fn is_small_tile(&self, dimensions: usize) -> bool {
        let cells =
            self.hasher.period[..dimensions].iter().fold(1u32, |cells, &n| cells.saturating_mul(n));
        (1..64).contains(&cells)
    }

    /// Visits the slots of one cell in each lane, with each one's point's [offset](Self::offsets).
    #[inline(always)]
    pub fn visit_offsets<S: Simd, const D: usize>(
        &self,
        simd: S,
        cell: &[AxisHash<S>; D],
        shifts: [F32s<S>; D],
        mut visitor: impl FnMut(Slot<S>, [F32s<S>; D]),
    ) {
        let rows = self.rows::<S, D, 1>(
            simd,
            #[inline(always)]
            |axis, _| cell[axis].hash,
            #[inline(always)]
            |axis, _| cell[axis].wrapped,
        );
        let mut slots = self.slots::<S, D, 1>(
            simd,
            &rows,
            [cell[0].hash],
            #[inline(always)]
            |_| cell[0].wrapped,
        );
        loop {
            let offset = each!(|axis| self.offsets(
                (&rows, &slots),
                axis,
                #[inline(always)]
                |_| shifts[axis]
            )[0]);
            visitor(
                Slot { number: slots.number, key: slots.keys[0], present: slots.present[0] },
                offset,
            );
            if !self.next_slot(&mut slots) {
                return;
            }
        }
    }

    /// [`Self::visit_offsets`] with each point's place in its cell.
    #[inline(always)]
    pub fn visit<S: Simd, const D: usize>(
        &self,
        simd: S,
        cell: &[AxisHash<S>; D],
        visitor: impl FnMut(Slot<S>, [F32s<S>; D]),
    ) {
        self.visit_offsets(simd, cell, [splat(simd, -BIAS); D], visitor);
    }

    /// The ids of the points in these cells and slots.
    #[inline(always)]
    pub fn ids<S: Simd, const D: usize>(cell: &[AxisHash<S>; D], slots: U32s<S>) -> U32s<S> {
        hash::mix_each::<S>(Self::id_seeds(cell, slots))
    }

    /// What is mixed to make those ids.
    #[inline(always)]
    pub fn id_seeds<S: Simd, const D: usize>(cell: &[AxisHash<S>; D], slots: U32s<S>) -> U32s<S> {
        hash::id_seeds::<S>(hash::key::<S, D>(each!(|axis| cell[axis].hash)), cell[0].hash, slots)
    }
}

/// The top 20 bits as a fraction, plus [`BIAS`].
#[inline(always)]
pub(super) fn unit<S: Simd>(bits: U32s<S>) -> F32s<S> {
    F32s::<S>::from_bits((bits >> 12) | BIAS.to_bits())
}
