//! A band of a recipe as a physical surface: its colour, finish and normals.

use crate::supersample::{Supersampler, number};
use crate::{Error, Region};

/// Each output that describes a surface, and its value when a recipe lacks it.
const OUTPUTS: [(&str, &[f32]); 5] = [
    ("color", &[0.5; 3]),
    ("height", &[0.5]),
    ("roughness", &[0.7]),
    ("metal", &[0.0]),
    ("ao", &[1.0]),
];

/// A plane of pixels for each property.
pub(crate) struct Surface {
    /// Linear RGB.
    pub color: Vec<Vec<f32>>,
    pub height: Vec<f32>,
    pub roughness: Vec<f32>,
    pub metal: Vec<f32>,
    pub ao: Vec<f32>,
    /// Unit normals: x to the right, y to the top of the picture, z out of it.
    pub normal: [Vec<f32>; 3],
    /// The square of how much the slope changes across each pixel.
    pub bend: Vec<f32>,
    /// The planes of each further output that was asked for.
    pub others: Vec<Vec<Vec<f32>>>,
}

impl Surface {
    /// Whether an output of this name is one of the properties.
    pub fn reads(output: &str) -> bool {
        OUTPUTS.iter().any(|known| known.0 == output)
    }

    /// The outputs named in `others` are computed in the same pass.
    pub fn sample(pixels: &Supersampler, band: &Region, others: &[&str]) -> Result<Self, Error> {
        let has = |name: &str| pixels.recipe.output(name).is_ok();
        let own = OUTPUTS.iter().map(|output| output.0).filter(|&name| has(name));
        let names: Vec<&str> = own.chain(others.iter().copied()).collect();
        // The margin holds the neighbours of the outermost pixels. At the image's border those
        // belong to the next tile, which is why normals wrap.
        let mut sampled = pixels.sample(&names, band, 1)?.into_iter();
        let [width, rows, ..] = band.size;
        let [color, height, roughness, metal, ao] = OUTPUTS.map(|(name, defaults)| {
            let constant = || defaults.iter().map(|&v| vec![v; (width + 2) * (rows + 2)]).collect();
            has(name).then(|| sampled.next()).flatten().unwrap_or_else(constant)
        });

        // Slopes are per tile, not per pixel, so their strength is the same at any resolution.
        let pixels_per_tile = pixels.size[0].min(pixels.size[1]) as f64 / pixels.tiles;
        let depth = pixels.recipe.relief() * pixels_per_tile as f32;
        let (normal, bend) = (normals(&height[0], width, depth), bends(&height[0], width, depth));
        let [height, roughness, metal, ao] =
            [height, roughness, metal, ao].map(|mut planes| crop(planes.remove(0), width));
        let cropped = |planes: Vec<_>| planes.into_iter().map(|plane| crop(plane, width)).collect();
        let (color, others) = (cropped(color), sampled.map(cropped).collect());
        Ok(Self { color, height, roughness, metal, ao, normal, bend, others })
    }
}

/// Takes off the margin.
fn crop(mut plane: Vec<f32>, width: usize) -> Vec<f32> {
    let rows = plane.len() / (width + 2) - 2;
    for row in 0..rows {
        let start = (row + 1) * (width + 2) + 1;
        plane.copy_within(start..start + width, row * width);
    }
    plane.truncate(rows * width);
    plane
}

/// By second differences of `height`, which is as for [`normals`].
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

/// By central differences of `height`, which has a margin. A height of 1 is `depth` pixels.
fn normals(height: &[f32], width: usize, depth: f32) -> [Vec<f32>; 3] {
    let rows: Vec<&[f32]> = height.chunks(width + 2).collect();
    let [mut x, mut y] = [(); 2].map(|()| Vec::with_capacity(width * (rows.len() - 2)));
    // A cliff of infinite height is as steep as any other.
    let descent = |(from, to): (&f32, &f32)| number((from - to) * (0.5 * depth)).clamp(-1e18, 1e18);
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
