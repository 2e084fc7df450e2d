//! Which way a surface faces at its vertices.

use super::Mesh;
use super::vector::{between, cross, dot, facing, length, narrow, unit};

/// A face whose normal makes a smaller cosine with a vertex's has a crease there: 22°.
const CREASE: f64 = 0.927;

impl Mesh {
    pub(super) fn corners(&self, triangle: [u32; 3]) -> [[f32; 3]; 3] {
        triangle.map(|index| self.positions[index as usize])
    }

    /// Weighs each face by about its angle, so that how a flat part is cut up hardly matters.
    pub(super) fn find_normals(&mut self) {
        let mut sums = vec![[0.0; 3]; self.positions.len()];
        for &triangle in &self.triangles {
            let [a, b, c] = self.corners(triangle);
            let sides = [between(a, b), between(b, c), between(c, a)];
            let (normal, sides) = (unit(cross(sides[0], sides[1])), sides.map(unit));
            for corner in 0..3 {
                let weight = angle(-dot(sides[corner], sides[(corner + 2) % 3]));
                let sum = &mut sums[triangle[corner] as usize];
                *sum = [0, 1, 2].map(|axis| sum[axis] + weight * normal[axis]);
            }
        }
        // Where two sides of a sheet cancel, all that is left is rounding.
        let normal = |sum| if length(sum) > 1e-6 { narrow(unit(sum)) } else { [0.0; 3] };
        self.normals = sums.into_iter().map(normal).collect();
    }

    /// Whether some face is far from the normal at one of its vertices.
    pub(super) fn has_creases(&self) -> bool {
        self.triangles.iter().any(|&triangle| {
            let face = facing(self.corners(triangle));
            let is_far =
                |index: u32| dot(face, self.normals[index as usize].map(f64::from)) < CREASE;
            face != [0.0; 3] && triangle.into_iter().any(is_far)
        })
    }
}

/// The arccosine to 1%, and unlike the platform's, the same everywhere.
fn angle(cosine: f64) -> f64 {
    let acute =
        (1.0 - cosine.abs()).abs().sqrt() * (std::f64::consts::FRAC_PI_2 - 0.17 * cosine.abs());
    if cosine < 0.0 { std::f64::consts::PI - acute } else { acute }
}
