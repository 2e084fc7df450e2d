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
}

impl Point<4> {
    pub(crate) fn truncated<const D: usize>(self) -> Point<D> {
        let Self { position, cell, slot, id } = self;
        Point { position: each!(|axis| position[axis]), cell: each!(|axis| cell[axis]), slot, id }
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
        point: Point { position: [f64::NAN; 4], cell: [0; 4], slot: 0, id: 0 },
    };
}
