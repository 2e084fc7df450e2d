//! The normals of a picture of a sphere.
//!
//! Pixels there differ in size and shape, so each difference of heights is taken over the chord
//! between its two samples. The slope is then the sphere's own, whichever chart it was found in.

use std::f64::consts::PI;

use super::{Frame, Relief, finite};
use crate::projection::{Chart, Direction};
use crate::view::{View, Window};

/// `height` covers `window` and a margin of one pixel. An equirect window must hold whole rows.
pub(super) fn relief(
    height: &[f32],
    window: Window,
    view: &View,
    chart: Chart,
    frame: Frame,
) -> Relief {
    let direction = |pixel| view.direction(chart, pixel, [0.0; 3]);
    let directions: Vec<Direction> = window.grown(1).pixels().map(direction).collect();
    let ([width, rows, _], depth) = (window.size, view.recipe.relief() / view.radius());
    let mut relief = Relief::default();
    for row in 0..rows {
        let at = |column: usize| (row + 1) * (width + 2) + column;
        let stride = (chart == Chart::Equirect).then(|| stride(view, window.start[1] + row as i64));
        for x in 0..width {
            let [left, right] = match stride {
                Some(stride) => [width - stride, stride].map(|step| at((x + step) % width + 1)),
                None => [at(x), at(x + 2)],
            };
            let own = at(x + 1);
            let (above, below, up) = (own - (width + 2), own + (width + 2), directions[own]);
            let chord = |from: usize, to: usize| mix(1.0, directions[to], -1.0, directions[from]);
            let (across, along) = (chord(left, right), chord(below, above));

            // The tangent vector whose dot product with each chord is the descent over it.
            let scale = depth / dot(up, cross(across, along));
            let descent = |from: usize, to: usize| finite((height[from] - height[to]) * scale);
            let (first, second) = (cross(along, up), cross(up, across));
            let fall = mix(descent(left, right), first, descent(below, above), second);

            let normal = match frame {
                Frame::Tangent => {
                    let length = dot(across, across).sqrt();
                    [dot(fall, across) / length, dot(fall, second) / length, 1.0]
                }
                Frame::Object => mix(1.0, up, 1.0, fall),
                // East and north, shortened towards the poles, where they would otherwise whirl.
                Frame::Lamp => [dot(fall, [up[2], 0.0, -up[0]]), fall[1], 1.0],
            };
            let length = (dot(fall, fall) + 1.0).sqrt();
            relief.normal.iter_mut().zip(normal).for_each(|(plane, n)| plane.push(n / length));

            let bend = |before: usize, after: usize, chord: Direction| {
                let change = (height[before] + height[after] - 2.0 * height[own]) * 2.0 * depth;
                change * change / dot(chord, chord)
            };
            relief.bend.push(bend(left, right, across) + bend(below, above, along));
        }
    }
    relief
}

/// How many columns of an equirect row are about as far as the next row. Near a pole, the very next
/// pixel is so close that a difference would be mostly rounding, or a cliff at every edge.
fn stride(view: &View, row: i64) -> usize {
    let (columns, rows) = (view.size[0], view.size[1]);
    let ring = libm::sin((row as f64 + 0.5) / rows as f64 * PI);
    let stride = columns as f64 / (2.0 * rows as f64 * ring);
    (stride.round() as usize).clamp(1, columns / 4)
}

/// `a * first + b * second`
fn mix(a: f32, first: Direction, b: f32, second: Direction) -> Direction {
    [0, 1, 2].map(|axis| a * first[axis] + b * second[axis])
}

fn dot(a: Direction, b: Direction) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Direction, b: Direction) -> Direction {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}
