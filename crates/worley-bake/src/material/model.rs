//! The model that wears a material in its .glb. It fills the unit cube around the origin.

use crate::projection::Chart;

/// A position, a normal, a tangent with its sign, and texture coordinates from the top left.
pub(super) type Vertex = [f32; 3 + 3 + 4 + 2];

/// Each face's outward normal, and the directions of its picture's right and top.
const FACES: [[[f32; 3]; 3]; 6] = [
    [[0., 0., 1.], [1., 0., 0.], [0., 1., 0.]],
    [[1., 0., 0.], [0., 0., -1.], [0., 1., 0.]],
    [[0., 0., -1.], [-1., 0., 0.], [0., 1., 0.]],
    [[-1., 0., 0.], [0., 0., 1.], [0., 1., 0.]],
    [[0., 1., 0.], [1., 0., 0.], [0., 0., -1.]],
    [[0., -1., 0.], [1., 0., 0.], [0., 0., 1.]],
];
/// Two anticlockwise triangles, in texture coordinates.
const CORNERS: [[f32; 2]; 6] = [[0., 0.], [0., 1.], [1., 1.], [0., 0.], [1., 1.], [1., 0.]];
/// The sphere's quadrilaterals around its equator, and from pole to pole.
const SEGMENTS: [u16; 2] = [96, 48];

/// The texture's longer side spans a face, and its pixels are square.
pub(super) fn cube(width: usize, height: usize) -> Vec<Vertex> {
    let repeats = [width, height].map(|side| width.max(height) as f32 / side as f32);
    let face = |[normal, right, top]: [[f32; 3]; 3]| {
        CORNERS.map(|[u, v]| {
            let at = [0, 1, 2].map(|i| 0.5 * normal[i] + (u - 0.5) * right[i] + (0.5 - v) * top[i]);
            vertex(at, normal, right, [u * repeats[0], v * repeats[1]])
        })
    };
    FACES.into_iter().flat_map(face).collect()
}

/// For an equirect texture.
pub(super) fn sphere() -> Vec<Vertex> {
    let [columns, rows] = SEGMENTS;
    let quadrilateral = |index: u16| {
        let (column, row) = (f32::from(index % columns), f32::from(index / columns));
        CORNERS.map(|[u, v]| {
            let uv = [(column + u) / f32::from(columns), (row + v) / f32::from(rows)];
            let normal = Chart::Equirect.direction(uv.map(f64::from));
            let east = Chart::Equirect.direction([f64::from(uv[0]) + 0.25, 0.5]);
            vertex(normal.map(|coordinate| 0.5 * coordinate), normal, east, uv)
        })
    };
    (0..columns * rows).flat_map(quadrilateral).collect()
}

/// The bitangent is normal × tangent × 1, which is the picture's top: where green points.
fn vertex(position: [f32; 3], normal: [f32; 3], tangent: [f32; 3], uv: [f32; 2]) -> Vertex {
    let parts = [&position[..], &normal, &tangent, &[1.0], &uv].concat();
    parts.try_into().expect("the parts make a vertex")
}
