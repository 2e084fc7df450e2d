//! The points in and around a box, laid out so that those near any one are a few runs.

use std::collections::HashMap;
use std::ops::Range;

use super::corner::UNITS;
use crate::cells::points::Listing;
use crate::pattern::Point;
use crate::samples::MAX_LANES;
use crate::worley::Worley;

/// Marks an index into the points around the box, until it is known how many are inside.
const OUTSIDE: u32 = 1 << 31;

pub(super) struct Sites {
    /// The points inside the box, and then the others.
    pub points: Vec<Point<2>>,
    pub inside: usize,
    /// Every point within this distance of one inside the box is listed.
    pub reach: f64,
    /// In lattice order: each point's coordinates in [`UNITS`], wrapped, and its index in `points`.
    pub xs: Vec<u32>,
    pub ys: Vec<u32>,
    pub indices: Vec<u32>,
    /// Where each cell's points begin in those, and where the last cell's end.
    starts: Vec<u32>,
    first: [i32; 2],
    size: [usize; 2],
    /// What to add to a position for the first cell within reach, counted from `first`.
    to_window: [f64; 2],
    /// How many cells from there on may be within reach.
    window: [usize; 2],
    /// The indices of the rare neighbours from beyond the listed cells.
    strays: HashMap<([i32; 2], u32), u32>,
}

/// A coordinate in [`UNITS`], wrapped.
#[inline(always)]
pub(super) fn fixed(coordinate: f64) -> u32 {
    low_bits(coordinate * UNITS)
}

/// A whole number, wrapped. The sum puts it in place more quickly than a cast does.
#[inline(always)]
pub(super) fn low_bits(whole: f64) -> u32 {
    (whole + 1.5 * (1u64 << 52) as f64).to_bits() as u32
}

impl Sites {
    pub fn new(pattern: &Worley, min: [f64; 2], max: [f64; 2], reach: f64) -> Self {
        // A window is rounded up to whole cells, which takes at most two more.
        let listing = Listing::new(
            *pattern,
            None,
            &min.map(|at| at - reach - 1.0),
            &max.map(|at| at + reach + 2.0),
        );
        let (first, size) =
            ([listing.first[0], listing.first[1]], [listing.cells, listing.size[1]]);
        let expected = size[0] * size[1] * pattern.settings().points as usize;
        let room = expected + 4 * expected.isqrt() + MAX_LANES;
        let span = [0, 1].map(|axis| reach - f64::from(pattern.lattice.inset(axis)));
        let mut sites = Self {
            points: Vec::with_capacity(room),
            inside: 0,
            reach,
            xs: Vec::with_capacity(room),
            ys: Vec::with_capacity(room),
            indices: Vec::with_capacity(room),
            starts: vec![0; size[0] * size[1] + 1],
            first,
            size,
            to_window: [0, 1].map(|axis| -span[axis] - f64::from(first[axis])),
            window: span.map(|span| (2.0 * span) as usize + 2),
            strays: HashMap::new(),
        };
        let mut outside = Vec::new();
        for point in listing.map(Point::truncated::<2>) {
            let [x, y] = point.position;
            let cell = sites.cell_index(point.cell).expect("only these cells are listed");
            sites.starts[cell + 1] += 1;
            sites.xs.push(fixed(x));
            sites.ys.push(fixed(y));
            if (min[0]..max[0]).contains(&x) && (min[1]..max[1]).contains(&y) {
                sites.indices.push(sites.points.len() as u32);
                sites.points.push(point);
            } else {
                sites.indices.push(OUTSIDE + outside.len() as u32);
                outside.push(point);
            }
        }
        sites.inside = sites.points.len();
        sites.points.append(&mut outside);
        for index in sites.indices.iter_mut().filter(|index| **index >= OUTSIDE) {
            *index = *index - OUTSIDE + sites.inside as u32;
        }
        for cell in 1..sites.starts.len() {
            sites.starts[cell] += sites.starts[cell - 1];
        }
        for list in [&mut sites.xs, &mut sites.ys, &mut sites.indices] {
            list.extend([0; MAX_LANES]);
        }
        sites
    }

    #[inline(always)]
    fn cell_index(&self, cell: [i32; 2]) -> Option<usize> {
        let [x, y] = [cell[0].wrapping_sub(self.first[0]), cell[1].wrapping_sub(self.first[1])];
        let (x, y) = (x as u32 as usize, y as u32 as usize);
        (x < self.size[0] && y < self.size[1]).then(|| y * self.size[0] + x)
    }

    /// For each row of cells around a position in the box, the run of points that may be in reach.
    #[inline(always)]
    pub fn runs(&self, [x, y]: [f64; 2]) -> impl Iterator<Item = Range<usize>> {
        let (column, row) = ((x + self.to_window[0]) as i32, (y + self.to_window[1]) as i32);
        let corner = row as usize * self.size[0] + column as usize;
        (0..self.window[1]).map(move |row| {
            let cell = corner + row * self.size[0];
            self.starts[cell] as usize..self.starts[cell + self.window[0]] as usize
        })
    }

    /// The index in `points` of any point, which is added if need be.
    pub fn index_of(&mut self, point: Point<2>) -> u32 {
        if let Some(cell) = self.cell_index(point.cell) {
            return self.indices[(self.starts[cell] + point.slot) as usize];
        }
        *self.strays.entry((point.cell, point.slot)).or_insert_with(|| {
            self.points.push(point);
            self.points.len() as u32 - 1
        })
    }
}
