//! Whether a weighted point has a cell, or heavier neighbours take all of it.
//!
//! A cell is the intersection of a half-space for each other point. Starting with none of them, go to
//! the position nearest to the point in those so far, and add that of whoever wins there. It ends
//! when the point wins, or no position is left.

use super::around::points_within;
use crate::pattern::Point;
use crate::pattern::geometry::SLACK;
use crate::query::{FARTHEST, Query};

type Vector = [f64; 4];

/// More than `f64` rounds by here, and far less than a step of the points' own lattice.
const TOLERANCE: f64 = 1e-11;

/// The positions `x`, measured from the point, with `dot(normal, x) <= level`.
#[derive(Clone, Copy)]
struct HalfSpace {
    normal: Vector,
    level: f64,
}

impl HalfSpace {
    /// Where `point` ranks before `other`.
    fn between(point: &Point<4>, other: &Point<4>) -> Self {
        let normal = std::array::from_fn(|axis| other.position[axis] - point.position[axis]);
        let level = 0.5 * (dot(normal, normal) + f64::from(point.weight - other.weight));
        // Of two that are alike in every way, the later one in lattice order has the cell.
        let is_twin = normal == [0.0; 4] && level == 0.0 && other.order() > point.order();
        Self { normal, level: if is_twin { -1.0 } else { level } }
    }

    fn excess(&self, position: Vector) -> f64 {
        dot(self.normal, position) - self.level
    }
}

fn dot(a: Vector, b: Vector) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn moved(from: Vector, along: Vector, times: f64) -> Vector {
    std::array::from_fn(|axis| from[axis] + along[axis] * times)
}

pub(super) fn has_cell(query: &Query, point: &Point<4>) -> bool {
    let Some(weights) = query.weights else { return true };
    let (mut walls, mut rivals) = (Vec::new(), Vec::new());
    while let Some(at) = nearest_within(&walls, [0.0; 4], &[]) {
        let reach = (dot(at, at) as f32 + weights.greatest - point.weight).sqrt() + SLACK;
        if reach > FARTHEST {
            break;
        }
        points_within((query, None), moved(point.position, at, 1.0), reach, &mut rivals);
        let winner = (rivals.iter().map(|rival| HalfSpace::between(point, rival)))
            .max_by(|a, b| a.excess(at).total_cmp(&b.excess(at)));
        match winner.filter(|wall| wall.excess(at) > 100.0 * TOLERANCE) {
            Some(wall) => walls.push(wall),
            None => return true,
        }
    }
    false
}

/// The position nearest to `start` within all the walls, if there is any. It may not move along the
/// `fixed` directions, which are square to each other.
///
/// If the best position for some walls is beyond the next one, the best for them all lies on it.
fn nearest_within(walls: &[HalfSpace], start: Vector, fixed: &[Vector]) -> Option<Vector> {
    let mut best = start;
    for (index, wall) in walls.iter().enumerate() {
        if wall.excess(best) > TOLERANCE {
            let free = fixed.iter().fold(wall.normal, |free, &fixed| {
                moved(free, fixed, -dot(free, fixed) / dot(fixed, fixed))
            });
            if dot(free, free) < 1e-20 {
                return None;
            }
            let on_wall = moved(start, free, -wall.excess(start) / dot(free, free));
            best = nearest_within(&walls[..index], on_wall, &[fixed, &[free]].concat())?;
        }
    }
    Some(best)
}
