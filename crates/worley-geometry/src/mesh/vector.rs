//! Vectors in `f64`, whose squares hold a model in any unit.

pub(super) type Vector = [f64; 3];

pub(super) fn between(from: [f32; 3], to: [f32; 3]) -> Vector {
    [0, 1, 2].map(|axis| f64::from(to[axis]) - f64::from(from[axis]))
}

pub(super) fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub(super) fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

pub(super) fn length(a: Vector) -> f64 {
    dot(a, a).sqrt()
}

/// The same direction with a length of one. Zero stays zero.
pub(super) fn unit(a: Vector) -> Vector {
    let scale = if a == [0.0; 3] { 0.0 } else { 1.0 / length(a) };
    a.map(|x| x * scale)
}

pub(super) fn narrow(a: Vector) -> [f32; 3] {
    a.map(|x| x as f32)
}

pub(super) fn mix(a: [f32; 3], b: [f32; 3], share: f32) -> [f32; 3] {
    [0, 1, 2].map(|axis| a[axis] + (b[axis] - a[axis]) * share)
}

/// The unit normal of a triangle, or zero if it has no area.
pub(super) fn facing([a, b, c]: [[f32; 3]; 3]) -> Vector {
    unit(cross(between(a, b), between(a, c)))
}
