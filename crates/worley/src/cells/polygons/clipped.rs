//! The polygons of points that have weights or are stored.
//!
//! A weighted point may lie outside its cell, and its nearest point need not be a neighbour, so a
//! walk around it has nowhere to start. A large square is clipped instead, by the border with each
//! point nearby. All of that is in integers, and exact.

use rustc_hash::FxHashMap;

use super::Polygons;
use super::corner::{Offset, UNITS};
use super::rings::Rings;
use crate::cells::around::points_within;
use crate::pattern::Point;
use crate::query::{FARTHEST, Query};

/// Corners are found to 2 to the minus this of a [unit](UNITS), which is as fine as `f64` is at 1.
const EXTRA_BITS: u32 = 32;

/// Bounds the positions `x`, measured from the site, with `dot(normal, x) <= level`.
#[derive(Clone, Copy)]
struct Line {
    normal: Offset,
    level: i64,
    /// Which of the points nearby is across it. No point is across a side of the square.
    neighbor: Option<usize>,
}

/// Where two lines cross: at `x / scale` and `y / scale`.
#[derive(Clone, Copy)]
struct Crossing {
    x: i128,
    y: i128,
    scale: i128,
}

impl Line {
    /// Where it meets the next side of a polygon that turns from x towards y.
    fn meet(&self, next: &Self) -> Crossing {
        let product = |a: i64, b: i64| i128::from(a) * i128::from(b);
        Crossing {
            x: product(self.level, next.normal.y) - product(next.level, self.normal.y),
            y: product(next.level, self.normal.x) - product(self.level, next.normal.x),
            scale: self.normal.cross(next.normal).into(),
        }
    }

    /// 1 if a corner is beyond it, 0 if on it, and −1 if within.
    fn side_of(&self, corner: &Crossing) -> i8 {
        let along = corner.x * i128::from(self.normal.x) + corner.y * i128::from(self.normal.y);
        along.cmp(&(corner.scale * i128::from(self.level))) as i8
    }
}

/// A convex polygon: each side, with the corner that it starts from.
#[derive(Default)]
struct Cell {
    sides: Vec<(Crossing, Line)>,
    spare: Vec<(Crossing, Line)>,
    signs: Vec<i8>,
}

impl Cell {
    /// Becomes the cell of `site` among these points.
    fn cut(&mut self, site: &Point<2>, others: &[Point<4>]) {
        let level = (f64::from(FARTHEST) * UNITS) as i64;
        let square = [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|(x, y)| Line {
            normal: Offset { x, y },
            level,
            neighbor: None,
        });
        self.sides.clear();
        self.sides.extend((0..4).map(|n| (square[(n + 3) % 4].meet(&square[n]), square[n])));

        let mut lines: Vec<Line> = Vec::with_capacity(others.len());
        for (index, other) in others.iter().enumerate() {
            let other = other.truncated::<2>();
            let offset = Offset::between(site, &other);
            let heavier = (f64::from(site.weight - other.weight) * UNITS * UNITS) as i64;
            if offset != Offset::default() {
                let normal = Offset { x: 2 * offset.x, y: 2 * offset.y };
                lines.push(Line {
                    normal,
                    level: offset.dot(offset) + heavier,
                    neighbor: Some(index),
                });
            } else if heavier < 0 || (heavier == 0 && other.order() > site.order()) {
                return self.sides.clear();
            }
        }
        // The nearest cut off the most, which leaves the others little to do.
        lines.sort_by_key(|line| line.normal.dot(line.normal));
        lines.iter().for_each(|line| self.clip(line));
    }

    fn clip(&mut self, line: &Line) {
        self.signs.clear();
        self.signs.extend(self.sides.iter().map(|(corner, _)| line.side_of(corner)));
        if !self.signs.contains(&1) {
            return;
        }
        self.spare.clear();
        for (index, &(corner, side)) in self.sides.iter().enumerate() {
            let ends = [index, (index + 1) % self.sides.len()].map(|end| self.signs[end] < 0);
            match ends {
                [true, true] => self.spare.push((corner, side)),
                [true, false] => self.spare.extend([(corner, side), (side.meet(line), *line)]),
                [false, true] => self.spare.push((line.meet(&side), side)),
                [false, false] => {}
            }
        }
        std::mem::swap(&mut self.sides, &mut self.spare);
    }

    /// How far from the site, lifts included, a point can be and still cut off a corner.
    fn reach(&self, lift: f32) -> f32 {
        let reaches = self.sides.iter().map(|(Crossing { x, y, scale }, _)| {
            let [x, y] = [x, y].map(|&along| along as f64 / *scale as f64 / UNITS);
            (x * x + y * y).sqrt() + (x * x + y * y + f64::from(lift)).sqrt()
        });
        reaches.fold(0.0, f64::max) as f32 * 1.001
    }
}

/// The polygons of these points.
pub(super) fn polygons(query: &Query, mut points: Vec<Point<2>>) -> Polygons {
    let inside = points.len();
    let mut indices: FxHashMap<_, _> = points.iter().map(Point::order).zip(0u32..).collect();
    let mut corners = FxHashMap::<[i128; 2], u32>::default();
    let (mut rings, mut cell, mut others) = (Rings::new(inside), Cell::default(), Vec::new());
    let mut places = Vec::new();
    for index in 0..inside {
        let site = points[index];
        let ([x, y], lift) = (site.position, query.greatest_weight() - site.weight);
        let mut reach = query.greatest_weight().sqrt() + 2.2 * site.size;
        loop {
            points_within((query, None), [x, y, 0.0, 0.0], reach, &mut others);
            cell.cut(&site, &others);
            let needed = cell.reach(lift);
            if needed <= reach || reach >= FARTHEST {
                break;
            }
            reach = needed.min(1.6 * reach);
        }
        points[index].has_cell = !cell.sides.is_empty();

        // Rounding down gives a corner the same bits from whichever site it is found.
        let origin = site.position.map(|at| i128::from((at * UNITS) as i64) << EXTRA_BITS);
        places.clear();
        places.extend(cell.sides.iter().map(|&(Crossing { x, y, scale }, _)| {
            [0, 1].map(|axis| origin[axis] + ([x, y][axis] << EXTRA_BITS).div_euclid(scale))
        }));
        let first = (0..places.len()).min_by_key(|&side| places[side]).unwrap_or(0);
        for side in (first..places.len()).chain(0..first) {
            let corner = *corners.entry(places[side]).or_insert_with(|| {
                let unit = UNITS * (1u64 << EXTRA_BITS) as f64;
                rings.add_corner(places[side].map(|at| at as f64 / unit), false)
            });
            let neighbor = cell.sides[side].1.neighbor.expect("no cell is as wide as the square");
            let neighbor = others[neighbor].truncated::<2>();
            let neighbor = *indices.entry(neighbor.order()).or_insert_with(|| {
                points.push(neighbor);
                points.len() as u32 - 1
            });
            rings.add_side(corner, neighbor);
        }
        rings.close();
    }
    Polygons { points, rings, ..Polygons::default() }
}
