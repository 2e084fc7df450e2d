//! What both walks share: offsets in whole numbers, and the corner between two of them.

use crate::pattern::Point;

/// Points lie on a lattice this much finer than the cells, so offsets are whole numbers of it.
pub(super) const UNITS: f64 = (1 << 20) as f64;

/// From a site to another point, in [`UNITS`].
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Offset {
    pub x: i64,
    pub y: i64,
}

impl Offset {
    pub fn between(site: &Point<2>, other: &Point<2>) -> Self {
        let [x, y] = [0, 1].map(|axis| (other.position[axis] - site.position[axis]) * UNITS);
        Self { x: x as i64, y: y as i64 }
    }

    #[inline(always)]
    pub fn minus(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> i64 {
        self.x * other.x + self.y * other.y
    }

    /// Positive if `other` is to the left.
    #[inline(always)]
    pub fn cross(self, other: Self) -> i64 {
        self.x * other.y - self.y * other.x
    }

    /// Sorts points by y and then x, in the same order from whichever site they are seen.
    #[inline(always)]
    pub fn key(self) -> i64 {
        (self.y << 32) + self.x
    }

    #[inline(always)]
    fn from_key(key: i64) -> Self {
        let x = i64::from(key as i32);
        Self { x, y: (key - x) >> 32 }
    }
}

/// The centre of the circle through three points.
pub(super) struct Corner {
    /// In cells.
    pub position: [f64; 2],
    /// From the site, in [`UNITS`].
    pub offset: [f64; 2],
}

impl Corner {
    /// Measures from the first of the three by [`Offset::key`], so that each of their cells rounds
    /// alike.
    #[inline(always)]
    pub fn new(site: [f64; 2], [a, b, c]: [i64; 3]) -> Self {
        let (low, high) = (a.min(b), a.max(b));
        let first = low.min(c);
        let [u, v]: [Offset; 2] =
            [Offset::from_key(high - first), Offset::from_key(low.max(c) - first)];
        let first = Offset::from_key(first);
        let (uu, vv, twice_area) = (u.dot(u) as f64, v.dot(v) as f64, (2 * u.cross(v)) as f64);
        let x = (v.y as f64 * uu - u.y as f64 * vv) / twice_area;
        let y = (u.x as f64 * vv - v.x as f64 * uu) / twice_area;
        let (first_x, first_y) = (first.x as f64, first.y as f64);
        Self {
            position: [
                site[0] + first_x / UNITS + x / UNITS,
                site[1] + first_y / UNITS + y / UNITS,
            ],
            offset: [first_x + x, first_y + y],
        }
    }

    /// The circle's squared radius, in [`UNITS`].
    #[inline(always)]
    pub fn radius_squared(&self) -> f64 {
        self.offset[0] * self.offset[0] + self.offset[1] * self.offset[1]
    }

    /// Whether all of the circle is within `reach` cells of the site, with room for rounding.
    #[inline(always)]
    pub fn is_within(&self, reach: f64) -> bool {
        self.radius_squared() < reach * reach * (0.2499 * UNITS * UNITS)
    }
}
