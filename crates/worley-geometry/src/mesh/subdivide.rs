//! Splitting the edges that most need it, in rounds, until none does or the budget is spent.
//!
//! It is edges that are chosen, and every triangle at an edge follows. So no crack can open, and
//! the surface keeps its shape.

use std::cmp::Reverse;

use super::vector::{between, dot, mix};
use super::{Mesh, edges};
use crate::Error;

/// Each round halves the urgency that counts, so this many are ample.
const MOST_ROUNDS: usize = 48;

/// Gives the urgency of each of these edges: zero if it is fine as it is.
pub(super) type Judge<'a> = dyn FnMut(&Mesh, &[[u32; 2]]) -> Result<Vec<f32>, Error> + 'a;

struct Subdivision<'a> {
    mesh: &'a mut Mesh,
    /// An edge that has been split keeps its place, as the half at its first end.
    edges: Vec<[u32; 2]>,
    urgency: Vec<f32>,
    /// For each triangle, the edges that leave its corners.
    sides: Vec<[u32; 3]>,
}

/// Splits edges, keeping to `budget` triangles, and says whether that was too few.
pub(super) fn subdivide(mesh: &mut Mesh, budget: usize, judge: &mut Judge) -> Result<bool, Error> {
    let (edges, sides) = edges(&mesh.triangles);
    let urgency = judge(mesh, &edges)?;
    let mut work = Subdivision { mesh, edges, urgency, sides };
    let mut threshold = f32::MAX;
    for _ in 0..MOST_ROUNDS {
        let highest = work.urgency.iter().copied().max_by(f32::total_cmp).unwrap_or(0.0);
        if highest == 0.0 {
            break;
        }
        threshold = 0.5 * if highest < threshold { highest } else { threshold };
        let (room, longest) = (budget.saturating_sub(work.sides.len()), work.longest_sides());
        let is_urgent = |&edge: &u32| work.urgency[edge as usize] > threshold;
        let mut urgent: Vec<u32> = (0..work.edges.len() as u32).filter(is_urgent).collect();
        let (chosen, added) = work.choose(&urgent, &longest);
        if added > room {
            urgent.sort_by_key(|&edge| Reverse(work.urgency[edge as usize].to_bits()));
            let (mut fits, mut too_many) = (0, urgent.len());
            for _ in 0..10 {
                let count = (fits + too_many) / 2;
                let is_over = work.choose(&urgent[..count], &longest).1 > room;
                *(if is_over { &mut too_many } else { &mut fits }) = count;
            }
            work.split(&work.choose(&urgent[..fits], &longest).0);
            return Ok(true);
        }
        let changed = work.split(&chosen);
        let ends: Vec<_> = changed.iter().map(|&edge| work.edges[edge as usize]).collect();
        work.urgency.resize(work.edges.len(), 0.0);
        for (edge, urgency) in changed.into_iter().zip(judge(work.mesh, &ends)?) {
            work.urgency[edge as usize] = urgency;
        }
    }
    Ok(false)
}

impl Subdivision<'_> {
    fn length_squared(&self, [from, to]: [u32; 2]) -> f64 {
        let edge = between(self.mesh.positions[from as usize], self.mesh.positions[to as usize]);
        dot(edge, edge)
    }

    /// Which of the sides that pass `filter` is the longest.
    fn longest(&self, corners: [u32; 3], filter: impl Fn(usize) -> bool) -> Option<usize> {
        let length =
            |side: usize| (self.length_squared([corners[side], corners[(side + 1) % 3]]), side);
        (0..3)
            .filter(|&side| filter(side))
            .map(length)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|a| a.1)
    }

    fn longest_sides(&self) -> Vec<u32> {
        let longest =
            |(&corners, sides): (_, &[u32; 3])| sides[self.longest(corners, |_| true).unwrap_or(0)];
        self.mesh.triangles.iter().zip(&self.sides).map(longest).collect()
    }

    /// Which edges to split along with the `urgent` ones, and how many triangles that adds.
    fn choose(&self, urgent: &[u32], longest: &[u32]) -> (Vec<bool>, usize) {
        let mut chosen = vec![false; self.edges.len()];
        urgent.iter().for_each(|&edge| chosen[edge as usize] = true);
        // A triangle that is split at all is split at its longest side too, lest it become a needle.
        let mut spread = |(sides, &longest): (&[u32; 3], &u32)| {
            let [a, b, c] = sides.map(|edge| chosen[edge as usize]);
            chosen[longest as usize] = a | b | c;
        };
        self.sides.iter().zip(longest).for_each(&mut spread);
        self.sides.iter().zip(longest).rev().for_each(&mut spread);
        let added = self.sides.as_flattened().iter().filter(|&&edge| chosen[edge as usize]).count();
        (chosen, added)
    }

    /// Splits the chosen edges, and lists those that are new or shorter.
    fn split(&mut self, chosen: &[bool]) -> Vec<u32> {
        let (triangles, sides) =
            (std::mem::take(&mut self.mesh.triangles), std::mem::take(&mut self.sides));
        self.mesh.triangles.reserve(2 * triangles.len());
        self.sides.reserve(2 * triangles.len());
        let mut round = Round { halves: vec![0; chosen.len()], changed: Vec::new() };
        for (corners, sides) in triangles.into_iter().zip(sides) {
            self.split_triangle(
                &mut round,
                corners,
                sides,
                sides.map(|edge| chosen[edge as usize]),
            );
        }
        round.changed
    }

    /// Parts take their triangle's place, so that neighbours in the list stay neighbours in space.
    fn split_triangle(
        &mut self,
        round: &mut Round,
        corners: [u32; 3],
        sides: [u32; 3],
        to_split: [bool; 3],
    ) {
        let Some(side) = self.longest(corners, |side| to_split[side]) else {
            self.mesh.triangles.push(corners);
            return self.sides.push(sides);
        };
        let order = [side, (side + 1) % 3, (side + 2) % 3];
        let ([a, b, c], [ab, bc, ca]) = (order.map(|n| corners[n]), order.map(|n| sides[n]));
        let second = self.halve(round, ab);
        let [middle, end] = self.edges[second as usize];
        let (am, mb) = if end == b { (ab, second) } else { (second, ab) };
        let across = self.add_edge(round, [middle, c]);
        self.split_triangle(
            round,
            [a, middle, c],
            [am, across, ca],
            [false, false, to_split[order[2]]],
        );
        self.split_triangle(
            round,
            [middle, b, c],
            [mb, bc, across],
            [false, to_split[order[1]], false],
        );
    }

    /// The second half of an edge, which is split unless another triangle has done it.
    fn halve(&mut self, round: &mut Round, edge: u32) -> u32 {
        if round.halves[edge as usize] == 0 {
            let ([from, to], middle) =
                (self.edges[edge as usize], self.mesh.positions.len() as u32);
            for values in [&mut self.mesh.positions, &mut self.mesh.normals] {
                values.push(mix(values[from as usize], values[to as usize], 0.5));
            }
            self.edges[edge as usize] = [from, middle];
            round.changed.push(edge);
            round.halves[edge as usize] = self.add_edge(round, [middle, to]);
        }
        round.halves[edge as usize]
    }

    fn add_edge(&mut self, round: &mut Round, ends: [u32; 2]) -> u32 {
        round.changed.push(self.edges.len() as u32);
        self.edges.push(ends);
        self.edges.len() as u32 - 1
    }
}

struct Round {
    /// For each edge, its second half, or zero.
    halves: Vec<u32>,
    changed: Vec<u32>,
}
