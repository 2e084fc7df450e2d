//! Closing the seams of a file, and keeping them closed in the next one.

use std::collections::HashSet;

use super::vector::{between, dot, length};
use super::{Mesh, edges};

/// Open vertices this near, as a share of the model's size, differ only by rounding.
const TOLERANCE: f64 = 1e-6;

/// A unit vector that no tidy model has many vertices at right angles to.
const SKEW: [f64; 3] = [0.482_962_913_1, 0.541_196_100_1, 0.688_370_254_4];

/// Merges vertices at open edges: first the equal ones, and then the nearly equal ones that are
/// still open. Solids that are closed already stay apart, even where they touch.
pub(super) fn weld(mesh: &mut Mesh) {
    for tolerance in [0.0, TOLERANCE * mesh.bounds().size] {
        let depth = |index: u32| dot(mesh.positions[index as usize].map(f64::from), SKEW);
        let mut open: Vec<_> = open_vertices(mesh).map(|index| (depth(index), index)).collect();
        open.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let mut targets: Vec<u32> = (0..mesh.positions.len() as u32).collect();
        for (rank, &(depth, index)) in open.iter().enumerate() {
            if targets[index as usize] != index {
                continue;
            }
            let at = mesh.positions[index as usize];
            for &(_, other) in
                open[rank + 1..].iter().take_while(|next| next.0 - depth <= tolerance)
            {
                if length(between(at, mesh.positions[other as usize])) <= tolerance {
                    targets[other as usize] = index;
                }
            }
        }
        mesh.triangles.as_flattened_mut().iter_mut().for_each(|i| *i = targets[*i as usize]);
        mesh.triangles.retain(|[a, b, c]| a != b && b != c && c != a);
    }
    mesh.compact();
}

/// The ends of the edges that only one triangle has.
fn open_vertices(mesh: &Mesh) -> impl Iterator<Item = u32> + use<> {
    let (edges, sides) = edges(&mesh.triangles);
    let (mut uses, mut is_open) = (vec![0u32; edges.len()], vec![false; mesh.positions.len()]);
    sides.as_flattened().iter().for_each(|&edge| uses[edge as usize] += 1);
    for (ends, _) in edges.iter().zip(uses).filter(|(_, uses)| *uses == 1) {
        ends.iter().for_each(|&end| is_open[end as usize] = true);
    }
    (0..).zip(is_open).filter_map(|(index, is_open)| is_open.then_some(index))
}

/// Moves apart, by a few roundings, any vertices from `first` on that have landed on another.
///
/// That happens in triangles with next to no area. An STL has no indices, so its reader would join
/// the two and pinch the surface.
pub(super) fn keep_apart(mesh: &mut Mesh, first: usize) {
    let step = mesh.bounds().farthest * f64::from(f32::EPSILON);
    let mut taken = HashSet::with_capacity(mesh.positions.len());
    for (index, at) in mesh.positions.iter_mut().enumerate() {
        let (from, mut tries) = (*at, 0);
        while !taken.insert(at.map(|x| (f64::from(x) / step).round() as i32)) && index >= first {
            tries += 1;
            // Random places in a box that grows, so that even a crowd of them soon finds room.
            let reach = 4.0 * f64::from(tries) * step;
            let shift =
                |axis: u32| f64::from(worley::random(index as u32, 3 * tries + axis) - 0.5) * reach;
            *at = [0, 1, 2].map(|axis| (f64::from(from[axis as usize]) + shift(axis)) as f32);
        }
    }
}
