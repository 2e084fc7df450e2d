//! Cut-outs. Many programs store black where a picture is wholly clear, and a bilinear sample would
//! blend that into a dark fringe around every shape.

use worley_recipe::{Error, Image};

/// Gives each clear black pixel the mean colour of the visible ones around it, by their opacity. A
/// sample reaches no farther than that. Any other colour under a clear pixel is kept.
pub(super) fn fill_clear_pixels(image: Image) -> Result<Image, Error> {
    const NOTHING: [f32; 4] = [0.0; 4];
    let (width, height, texels) = (image.width(), image.height(), image.texels());
    if !texels.contains(&NOTHING) {
        return Ok(image);
    }
    let around = |at: usize, side: usize| [(at + side - 1) % side, at, (at + 1) % side];
    let mut filled = texels.to_vec();
    for (index, texel) in filled.iter_mut().enumerate().filter(|(_, texel)| **texel == NOTHING) {
        let (mut sum, mut weight) = ([0.0; 3], 0.0);
        for y in around(index / width, height) {
            for x in around(index % width, width) {
                let [color @ .., alpha] = texels[y * width + x].map(f64::from);
                let alpha = alpha.max(0.0);
                sum = [0, 1, 2].map(|channel| sum[channel] + color[channel] * alpha);
                weight += alpha;
            }
        }
        if weight > 0.0 {
            texel[..3].copy_from_slice(&sum.map(|sum| (sum / weight) as f32));
        }
    }
    Image::new(width, height, 4, filled.as_flattened())
}
