//! Ambient occlusion: how far each pixel lies below its surroundings, near and far.
//!
//! The surroundings are blurs of one small copy of the height, so once the image is larger than
//! that, neither the result nor the memory depends on the resolution.

use crate::light::at_least;
use crate::region::Bands;
use crate::supersample::Supersampler;
use crate::{Error, Region, Size, Work};

/// The standard deviations of the blurs, as parts of the tile's shorter side.
const DISTANCES: [f32; 3] = [1.0 / 160.0, 1.0 / 64.0, 1.0 / 24.0];
/// About how many pixels the small copy has.
const COARSE_PIXELS: f64 = 384.0 * 384.0;

pub(super) struct Surroundings {
    blurs: [Vec<f32>; DISTANCES.len()],
    coarse_width: usize,
    /// For each column, and each row, of the image.
    columns: Vec<Between>,
    rows: Vec<Between>,
    relief: f32,
}

/// A place between two coarse pixels.
#[derive(Clone, Copy)]
struct Between {
    before: usize,
    after: usize,
    part: f32,
}

impl Between {
    fn all(fine: usize, coarse: usize) -> Vec<Self> {
        let place = |index: usize| {
            let place = (index as f64 + 0.5) * coarse as f64 / fine as f64 - 0.5 + coarse as f64;
            let before = place as usize % coarse;
            Self { before, after: (before + 1) % coarse, part: place.fract() as f32 }
        };
        (0..fine).map(place).collect()
    }

    fn mix(self, before: f32, after: f32) -> f32 {
        before + (after - before) * self.part
    }
}

impl Surroundings {
    pub fn new(pixels: &Supersampler, work: Work) -> Result<Self, Error> {
        let scale = (COARSE_PIXELS / pixels.size.samples() as f64).sqrt().min(1.0);
        let size = [0, 1].map(|axis| (pixels.size[axis] as f64 * scale).ceil() as usize);
        let (coarse, bands) = (pixels.resized(Size::new(&size)?), Bands::new(&size, 1));
        let mut height = Vec::new();
        Work { progress: &|_| (work.progress)(0.0), ..work }.in_order(
            bands.count(),
            |index| coarse.sample(&["height"], &bands.get(index), 0),
            |outputs| {
                // One stray NaN would spread over the whole blur.
                height.extend(outputs[0][0].iter().map(|&h| if h.is_finite() { h } else { 0.0 }));
                Ok(())
            },
        )?;
        let blur = |distance: f32| {
            let kernel = kernel(distance * size[0].min(size[1]) as f32);
            blur_and_turn(&blur_and_turn(&height, size[0], &kernel), size[1], &kernel)
        };
        Ok(Self {
            blurs: DISTANCES.map(blur),
            coarse_width: size[0],
            columns: Between::all(pixels.size[0], size[0]),
            rows: Between::all(pixels.size[1], size[1]),
            relief: pixels.recipe.relief(),
        })
    }

    /// The part of the sky that each pixel of `band` sees.
    pub fn open_sky(&self, height: &[f32], band: &Region) -> Vec<f32> {
        let width = band.size[0];
        let mut slopes = vec![0.0; height.len()];
        let mut line = Vec::new();
        let lines = slopes.chunks_mut(width).zip(height.chunks(width));
        for ((slopes, height), row) in lines.zip(&self.rows[band.start[1]..]) {
            for (blur, distance) in self.blurs.iter().zip(DISTANCES) {
                let [above, below] = [row.before, row.after]
                    .map(|y| &blur[y * self.coarse_width..][..self.coarse_width]);
                line.clear();
                line.extend(above.iter().zip(below).map(|(&a, &b)| row.mix(a, b)));
                let weight = self.relief / distance / DISTANCES.len() as f32;
                for ((slope, height), column) in slopes.iter_mut().zip(height).zip(&self.columns) {
                    let around = column.mix(line[column.before], line[column.after]);
                    *slope += weight * at_least(around - height, 0.0);
                }
            }
        }
        // A horizon at this slope all around hides the sine of its angle.
        slopes.into_iter().map(|slope| 1.0 - slope / (1.0 + slope * slope).sqrt()).collect()
    }
}

/// A bell that sums to 1: `(1 - x²)³`, whose standard deviation is a third of its reach.
fn kernel(deviation: f32) -> Vec<f32> {
    let reach = 3.0 * deviation;
    let bell = |offset: i32| {
        let fall = 1.0 - (offset * offset) as f32 / (reach * reach);
        fall * fall * fall
    };
    let weights: Vec<f32> = (-(reach as i32)..=reach as i32).map(bell).collect();
    let total: f32 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}

/// Blurs the columns, wrapping around, and returns them as rows.
fn blur_and_turn(image: &[f32], width: usize, kernel: &[f32]) -> Vec<f32> {
    let height = image.len() / width;
    let mut turned = vec![0.0; image.len()];
    for y in 0..height {
        let mut line = vec![0.0; width];
        for (tap, weight) in kernel.iter().enumerate() {
            let row = &image[(y + height + tap - kernel.len() / 2) % height * width..];
            line.iter_mut().zip(row).for_each(|(sum, value)| *sum += weight * value);
        }
        turned[y..].iter_mut().step_by(height).zip(line).for_each(|(to, value)| *to = value);
    }
    turned
}
