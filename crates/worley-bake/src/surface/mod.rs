//! A band of a recipe as a physical surface: its colour, finish and normals.

mod plane;
mod sphere;

use crate::projection::Chart;
use crate::raster::Channels;
use crate::supersample::{LEVELS, Supersampler, number};
use crate::view::{View, Window};
use crate::{Device, Error, Region};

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
    pub color: Channels,
    pub height: Vec<f32>,
    pub roughness: Vec<f32>,
    pub metal: Vec<f32>,
    pub ao: Vec<f32>,
    pub relief: Relief,
    /// The planes of each further output that was asked for.
    pub others: Vec<Channels>,
}

/// What the heights around each pixel say of it.
#[derive(Default)]
pub(crate) struct Relief {
    /// Unit normals: x to the right, y to the top of the picture and z out of it. On a sphere, see
    /// [`Frame`].
    pub normal: [Vec<f32>; 3],
    /// The square of how much the slope changes across each pixel.
    pub bend: Vec<f32>,
}

/// What a surface is sampled for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// A picture that is lit so strongly.
    Lighting(f32),
    Maps,
}

/// The axes of the normals on a sphere.
#[derive(Clone, Copy)]
enum Frame {
    /// East, north and outwards.
    Tangent,
    /// Those of a cube map's directions. Each face's own would leave seams between them.
    Object,
    /// Those in which [`light`](crate::light) places its lamp.
    Lamp,
}

impl Surface {
    /// Whether an output of this name is one of the properties.
    pub fn reads(output: &str) -> bool {
        OUTPUTS.iter().any(|known| known.0 == output)
    }
}

/// One picture's surface, ready to be sampled from any thread.
pub(crate) struct SurfaceSampler<'a> {
    pixels: Supersampler<'a>,
    /// The number of planes of each further output.
    others: Vec<usize>,
    purpose: Purpose,
    /// The pixels that a height of 1 spans. Slopes thus have the same strength at any resolution.
    depth: f32,
}

impl<'a> SurfaceSampler<'a> {
    /// The outputs named in `others` are computed in the same pass.
    pub fn new(
        view: View,
        others: &[&str],
        purpose: Purpose,
        antialias: Option<usize>,
        device: &'a dyn Device,
    ) -> Result<Self, Error> {
        let recipe = &view.recipe;
        let own = OUTPUTS.iter().map(|output| output.0).filter(|name| recipe.output(name).is_ok());
        let names: Vec<&str> = own.chain(others.iter().copied()).collect();
        let channels = |name: &&str| Ok(recipe.output(name)?.channels());
        let others = others.iter().map(channels).collect::<Result<_, Error>>()?;
        let depth = recipe.relief() * view.pixels_per_tile() as f32;
        // A height shows mostly through the slopes on either side of its pixel.
        let levels = |name: &str| match (name, purpose) {
            ("height", Purpose::Maps) => LEVELS.max(60.0 * depth),
            ("height", Purpose::Lighting(strength)) => 36.0 * strength * depth,
            ("roughness" | "metal" | "ao", Purpose::Lighting(strength)) => 20.0 * strength,
            _ => LEVELS,
        };
        let pixels = Supersampler::new(view, &names, antialias, levels, device)?;
        Ok(Self { pixels, others, purpose, depth })
    }

    pub fn sample(&self, band: &Region) -> Result<Surface, Error> {
        let (view, mut window) = (self.pixels.view(), Window::from(band));
        if view.chart == Some(Chart::Equirect) {
            (window.start[0], window.size[0]) = (0, view.size[0]);
        }
        // The margin holds the neighbours of the outermost pixels. At the image's border those
        // belong to the next tile, which is why normals wrap.
        let grown = window.grown(1);
        let mut sampled = self.pixels.sample(grown)?.into_iter();
        let [color, height, roughness, metal, ao] = OUTPUTS.map(|(name, defaults)| -> Channels {
            match view.recipe.output(name) {
                Ok(_) => sampled.by_ref().take(defaults.len()).collect(),
                Err(_) => defaults.iter().map(|&value| vec![value; grown.len()]).collect(),
            }
        });

        let relief = match view.chart {
            None => plane::relief(&height[0], window.size[0], self.depth),
            Some(chart) => {
                let frame = match (self.purpose, chart) {
                    (Purpose::Lighting(_), _) => Frame::Lamp,
                    (Purpose::Maps, Chart::Equirect) => Frame::Tangent,
                    (Purpose::Maps, Chart::Face(_)) => Frame::Object,
                };
                let Relief { normal, bend } =
                    sphere::relief(&height[0], window, view, chart, frame);
                let cropped = |plane| crop(plane, window, band);
                Relief { normal: normal.map(cropped), bend: cropped(bend) }
            }
        };
        let cropped = |plane| crop(plane, grown, band);
        let [height, roughness, metal, ao] =
            [height, roughness, metal, ao].map(|mut planes| cropped(planes.remove(0)));
        let color = color.into_iter().map(cropped).collect();
        let other = |&planes: &usize| sampled.by_ref().take(planes).map(cropped).collect();
        let others = self.others.iter().map(other).collect();
        Ok(Surface { color, height, roughness, metal, ao, relief, others })
    }
}

/// The part that lies in `band` of a plane that covers `window`.
fn crop(mut plane: Vec<f32>, window: Window, band: &Region) -> Vec<f32> {
    let [left, top] = [0, 1].map(|axis| (band.start[axis] as i64 - window.start[axis]) as usize);
    let [width, rows, ..] = band.size;
    for row in 0..rows {
        let start = (top + row) * window.size[0] + left;
        plane.copy_within(start..start + width, row * width);
    }
    plane.truncate(rows * width);
    plane
}

/// A slope whose square doesn't overflow. A cliff of infinite height is as steep as any other.
fn finite(slope: f32) -> f32 {
    number(slope).clamp(-1e18, 1e18)
}
