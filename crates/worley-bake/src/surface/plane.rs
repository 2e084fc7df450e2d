//! The normals of a flat picture, by differences of its heights.

use super::{Relief, finite};

/// `height` has a margin of one pixel around rows of `width`. A height of 1 is `depth` pixels.
pub(super) fn relief(height: &[f32], width: usize, depth: f32) -> Relief {
    Relief { normal: normals(height, width, depth), bend: bends(height, width, depth) }
}

/// By second differences.
fn bends(height: &[f32], width: usize, depth: f32) -> Vec<f32> {
    let rows: Vec<&[f32]> = height.chunks(width + 2).collect();
    let mut bends = Vec::with_capacity(width * (rows.len() - 2));
    for near in rows.windows(3) {
        let columns = near[0][1..].iter().zip(&near[2][1..]);
        bends.extend(near[1].windows(3).zip(columns).map(|(row, (above, below))| {
            let (x, y) = (row[0] + row[2] - 2.0 * row[1], above + below - 2.0 * row[1]);
            (x * x + y * y) * (depth * depth)
        }));
    }
    bends
}

/// By central differences.
fn normals(height: &[f32], width: usize, depth: f32) -> [Vec<f32>; 3] {
    let rows: Vec<&[f32]> = height.chunks(width + 2).collect();
    let [mut x, mut y] = [(); 2].map(|()| Vec::with_capacity(width * (rows.len() - 2)));
    let descent = |(from, to): (&f32, &f32)| finite((from - to) * (0.5 * depth));
    for near in rows.windows(3) {
        x.extend(near[1].iter().zip(&near[1][2..]).map(descent));
        y.extend(near[2][1..=width].iter().zip(&near[0][1..]).map(descent));
    }
    let z: Vec<f32> = x.iter().zip(&y).map(|(x, y)| 1.0 / (x * x + y * y + 1.0).sqrt()).collect();
    for plane in [&mut x, &mut y] {
        plane.iter_mut().zip(&z).for_each(|(slope, z)| *slope *= z);
    }
    [x, y, z]
}
