//! The feature points, as callers see them.

use worley_simd::each;

/// A feature point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Point<const D: usize> {
    /// Where it is, exactly, in cells.
    pub position: [f64; D],
    /// The lattice cell that it belongs to. The period does not wrap it.
    pub cell: [i32; D],
    /// Which of that cell's points it is, from 0.
    pub slot: u32,
    /// A hash that repeats with the period. See [`random`](crate::random).
    pub id: u32,
    /// Its squared radius, which is taken off its squared distance to rank it. It is 0 unless the
    /// pattern has [variety](crate::Worley::with_variety).
    pub weight: f32,
    /// About how wide its cell is: see [`Value::Size`](crate::Value::Size).
    pub size: f32,
    /// False if, with variety, other points outrank it everywhere.
    pub has_cell: bool,
}

impl<const D: usize> Point<D> {
    /// What sorts points into lattice order.
    pub(crate) fn order(&self) -> ([i32; D], u32) {
        (each!(|axis| self.cell[D - 1 - axis]), self.slot)
    }

    /// Whether `min <= position < max` along the axes that they have.
    #[inline]
    pub(crate) fn is_in(&self, min: &[f64], max: &[f64]) -> bool {
        min.iter().zip(max).zip(&self.position).all(|((min, max), at)| min <= at && at < max)
    }
}

impl Point<4> {
    pub(crate) fn truncated<const D: usize>(self) -> Point<D> {
        let Self { position, cell, slot, id, weight, size, has_cell } = self;
        let (position, cell) = (each!(|axis| position[axis]), each!(|axis| cell[axis]));
        Point { position, cell, slot, id, weight, size, has_cell }
    }
}

/// A feature point near a position.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbor<const D: usize> {
    /// How far it is, in the pattern's metric.
    pub distance: f32,
    /// The point minus the position, once that is warped.
    pub offset: [f32; D],
    /// The point itself.
    pub point: Point<D>,
}

impl Neighbor<4> {
    /// What a position that is out of range has for a neighbour.
    pub(crate) const INVALID: Self = Self {
        distance: f32::NAN,
        offset: [f32::NAN; 4],
        point: Point {
            position: [f64::NAN; 4],
            cell: [0; 4],
            slot: 0,
            id: 0,
            weight: f32::NAN,
            size: f32::NAN,
            has_cell: false,
        },
    };
}
