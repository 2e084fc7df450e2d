//! Polygons into triangles, by cutting off ears.
//!
//! A fan would spill out of a concave face. Corners on a straight line are kept, for the faces
//! next door have them too.

use super::Model;
use crate::mesh::vector::{between, cross, dot, length, unit};
use crate::mesh::{MeshError, refuse};

/// The time grows with the square of a face's corners.
const MOST_CORNERS: usize = 20_000;

/// A corner whose sine is less is straight but for rounding.
const STRAIGHT: f64 = 1e-5;

impl Model {
    pub(super) fn add_face(&mut self, face: &[u32]) -> Result<(), MeshError> {
        let (corners, vertices) = (face.len(), self.positions.len());
        if let Some(index) = face.iter().find(|&&index| index as usize >= vertices) {
            return refuse(format!(
                "a face names vertex {index}, but there are {vertices}, from 0"
            ));
        } else if corners > MOST_CORNERS {
            return refuse(format!(
                "a face has {corners} corners, and the limit is {MOST_CORNERS}"
            ));
        } else if corners < 3 {
            self.left_out("lines and points");
            return Ok(());
        } else if let &[a, b, c] = face {
            self.triangles.push([a, b, c]);
            return Ok(());
        }

        let at = |index: u32| self.positions[index as usize];
        let normal = unit(face.windows(2).fold([0.0; 3], |sum, side| {
            let part = cross(between(at(face[0]), at(side[0])), between(at(face[0]), at(side[1])));
            [0, 1, 2].map(|axis| sum[axis] + part[axis])
        }));
        // The sine of the angle by which `c` is to the left of the line from `a` to `b`.
        let turn = |a: u32, b: u32, c: u32| {
            let (side, to) = (between(at(a), at(b)), between(at(a), at(c)));
            dot(cross(side, to), normal) / (length(side) * length(to) + f64::MIN_POSITIVE)
        };
        let around =
            |ring: &[u32], n: usize| [n + ring.len() - 1, n, n + 1].map(|n| ring[n % ring.len()]);
        let is_convex = |[a, b, c]: [u32; 3]| turn(b, c, a) > STRAIGHT;
        let dents: Vec<u32> =
            (0..corners).filter(|&n| !is_convex(around(face, n))).map(|n| face[n]).collect();
        let is_ear = |[a, b, c]: [u32; 3]| {
            let blocks = |&dent: &u32| {
                [a, b, c].iter().all(|&corner| at(corner) != at(dent))
                    && [(a, b), (b, c), (c, a)]
                        .iter()
                        .all(|&(from, to)| turn(from, to, dent) > -STRAIGHT)
            };
            is_convex([a, b, c]) && !dents.iter().any(blocks)
        };

        let (mut ring, mut tip, mut misses) = (face.to_vec(), 1, 0);
        while ring.len() > 3 {
            let ear = around(&ring, tip);
            // A face that crosses itself may have no ear. Any cut keeps the surface closed.
            let is_stuck = misses >= corners;
            if is_stuck || is_ear(ear) {
                self.triangles.push(ear);
                ring.remove(tip);
                misses = if is_stuck { misses } else { 0 };
            } else {
                misses += 1;
            }
            tip = (tip + 1) % ring.len();
        }
        self.triangles.push([ring[0], ring[1], ring[2]]);
        Ok(())
    }
}
