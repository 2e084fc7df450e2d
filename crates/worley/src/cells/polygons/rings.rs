//! The polygons so far, which hand their corners on to the neighbours that follow.

use worley_simd::prelude::*;

use crate::samples::MAX_LANES;

/// A polygon's sides, each with the corner that it starts from and the neighbour across it.
#[derive(Clone, Debug, Default)]
pub(super) struct Rings {
    /// Where each finished polygon's sides begin, and where the last one's end.
    pub starts: Vec<u32>,
    /// For each side, with room to spare after `len` of them.
    pub corners: Vec<u32>,
    pub neighbors: Vec<u32>,
    len: usize,
    /// For each corner, where it is and whether just three cells meet there.
    pub positions: Vec<[f64; 2]>,
    pub is_plain: Vec<bool>,
    /// How many corners the finished polygons have.
    kept: usize,
}

/// A corner at one end of a side, and the polygon's other neighbour there.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub corner: u32,
    pub neighbor: u32,
}

impl Rings {
    pub fn new(polygons: usize) -> Self {
        // On average a cell has six sides, and a third of each of their corners.
        let room = polygons + 4 * polygons.isqrt() + MAX_LANES;
        let mut starts = Vec::with_capacity(polygons + 1);
        starts.push(0);
        Self {
            starts,
            corners: vec![0; 6 * room],
            neighbors: vec![0; 6 * room],
            positions: Vec::with_capacity(2 * room),
            is_plain: Vec::with_capacity(2 * room),
            ..Self::default()
        }
    }

    /// The index of the polygon at hand.
    #[inline(always)]
    pub fn site(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    /// The start and the end of the side that `other` has with the polygon at hand, if `other` is
    /// finished and has one. The polygon at hand passes them the other way.
    #[inline(always)]
    pub fn shared_side<S: Simd>(&self, simd: S, other: u32) -> Option<[End; 2]> {
        let &[start, end] = self.starts.get(other as usize..)?.first_chunk()?;
        let (start, end) = (start as usize, end as usize);
        let mut side = start;
        loop {
            let found = load(simd, &self.neighbors, side).simd_eq(self.site()).to_bitmask();
            side += (found | 1 << lanes::<S>()).trailing_zeros() as usize;
            if side >= end {
                return None;
            } else if found != 0 {
                break;
            }
        }
        let before = if side == start { end - 1 } else { side - 1 };
        let after = if side + 1 == end { start } else { side + 1 };
        Some([
            End { corner: self.corners[side], neighbor: self.neighbors[before] },
            End { corner: self.corners[after], neighbor: self.neighbors[after] },
        ])
    }

    #[inline(always)]
    pub fn add_corner(&mut self, position: [f64; 2], is_plain: bool) -> u32 {
        self.positions.push(position);
        self.is_plain.push(is_plain);
        self.positions.len() as u32 - 1
    }

    #[inline(always)]
    pub fn add_side(&mut self, corner: u32, neighbor: u32) {
        if self.len + 2 * MAX_LANES > self.neighbors.len() {
            self.resize(self.len + (1 << 12));
        }
        (self.corners[self.len], self.neighbors[self.len]) = (corner, neighbor);
        self.len += 1;
    }

    #[cold]
    fn resize(&mut self, sides: usize) {
        self.corners.resize(sides, 0);
        self.neighbors.resize(sides, 0);
    }

    /// Forgets what has been added to the polygon at hand.
    pub fn restart(&mut self) {
        self.len = self.starts[self.starts.len() - 1] as usize;
        self.positions.truncate(self.kept);
        self.is_plain.truncate(self.kept);
    }

    /// Moves on to the next polygon.
    #[inline(always)]
    pub fn close(&mut self) {
        self.starts.push(self.len as u32);
        self.kept = self.positions.len();
    }
}
