//! Reading an image between its pixels.

use crate::Image;

/// Writes an image's first channels at positions in tiles, each blended from four pixels. With
/// a `slope`, it writes their derivatives along that axis instead.
pub(super) fn sample(
    image: &Image,
    clamps: bool,
    slope: Option<usize>,
    [xs, ys]: [&[f32]; 2],
    channels: &mut [&mut [f32]],
) {
    let (texels, width) = (image.texels(), image.width());
    for (index, (&x, &y)) in xs.iter().zip(ys).enumerate() {
        let ([left, right], across) = neighbors(x, width, clamps);
        let (rows, down) = neighbors(y, image.height(), clamps);
        let [above, below] = rows.map(|row| {
            let (from, to) = (texels[row * width + left], texels[row * width + right]);
            if slope == Some(0) { rise(from, to, width) } else { blend(from, to, across) }
        });
        let values = if slope == Some(1) {
            rise(above, below, image.height())
        } else {
            blend(above, below, down)
        };
        for (out, value) in channels.iter_mut().zip(values) {
            out[index] = value;
        }
    }
}

/// The pixels on either side of a coordinate, of `len` along its axis, and the second one's weight.
#[inline(always)]
fn neighbors(coordinate: f32, len: usize, clamps: bool) -> ([usize; 2], f32) {
    let inside = if clamps { coordinate.clamp(0.0, 1.0) } else { coordinate - floor(coordinate) };
    // Measured from the centre of the pixel before the first, so that it is positive.
    let at = inside * len as f32 + 0.5;
    let (after, last) = (at as usize, len - 1);
    let [before_first, after_last] = if clamps { [0, last] } else { [last, 0] };
    let pixels = [
        after.checked_sub(1).unwrap_or(before_first),
        if after > last { after_last } else { after },
    ];
    (pixels, at - after as f32)
}

/// `f32::floor`, which is a slow call where the target's baseline has no instruction for it.
#[inline(always)]
fn floor(x: f32) -> f32 {
    let whole = x as i64 as f32;
    if x.abs() >= 1e9 { x } else { whole - f32::from(whole > x) }
}

/// The slope from one pixel to the next, of `len` in a tile.
#[inline(always)]
fn rise(from: [f32; 4], to: [f32; 4], len: usize) -> [f32; 4] {
    std::array::from_fn(|channel| (to[channel] - from[channel]) * len as f32)
}

#[inline(always)]
fn blend(from: [f32; 4], to: [f32; 4], weight: f32) -> [f32; 4] {
    std::array::from_fn(|channel| from[channel] + (to[channel] - from[channel]) * weight)
}
