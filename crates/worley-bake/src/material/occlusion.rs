//! Ambient occlusion: how far each pixel lies below its surroundings, near and far.
//!
//! The surroundings are blurs of one small copy of the height, so once the image is larger than
//! that, neither the result nor the memory depends on the resolution. A sphere's copy is equirect,
//! whatever its own chart is.

use std::f64::consts::{FRAC_PI_2, PI};

use crate::light::at_least;
use crate::projection::{Chart, equirect_place};
use crate::region::Bands;
use crate::supersample::Source;
use crate::view::{View, Window};
use crate::{Device, Edges, Error, Region, Work};

/// The standard deviations of the blurs, as parts of the tile's shorter side.
const DISTANCES: [f32; 3] = [1.0 / 160.0, 1.0 / 64.0, 1.0 / 24.0];
/// About how many pixels span the tile in the small copy.
const COARSE_SIDE: f64 = 384.0;
/// The pixels that a blur keeps around the small copy, for those that lie near its border.
const APRON: usize = 2;

pub(super) struct Surroundings {
    view: View,
    blurs: [Vec<f32>; DISTANCES.len()],
    /// The small copy's size.
    size: [usize; 2],
    /// The pixels of each blur, as those of the small copy.
    window: Window,
    relief: f32,
}

/// A place between two columns or rows of a blur.
#[derive(Clone, Copy)]
struct Between {
    before: usize,
    after: usize,
    part: f32,
}

impl Between {
    /// For a place that is not negative, among so many columns or rows, whose ends meet.
    fn at(place: f64, count: usize) -> Self {
        let before = place as usize;
        let part = (place - before as f64) as f32;
        Self { before: before % count, after: (before + 1) % count, part }
    }

    fn weights(self) -> [(usize, f32); 2] {
        [(self.before, 1.0 - self.part), (self.after, self.part)]
    }

    fn mix(self, before: f32, after: f32) -> f32 {
        before + (after - before) * self.part
    }
}

impl Surroundings {
    pub fn new(view: &View, device: &dyn Device, work: Work) -> Result<Self, Error> {
        let coarse = small_copy(view);
        let size = [coarse.size[0], coarse.size[1]];
        let deviations = DISTANCES.map(|distance| distance * coarse.pixels_per_tile() as f32);
        // The copy reaches past the border, since a recipe need not repeat there.
        let reach = kernel(deviations[2]).len() / 2;
        let mut window = Window { start: [0; 3], size: [size[0], size[1], 1] }.grown(APRON);
        let mut sampled = window.grown(reach);
        if view.chart.is_some() {
            for whole_rows in [&mut window, &mut sampled] {
                (whole_rows.start[0], whole_rows.size[0]) = (0, size[0]);
            }
        }
        let height = heights(coarse, sampled, device, work)?;

        let blur = |deviation: f32| {
            let (kernel, width) = (kernel(deviation), window.size[0]);
            let unused = reach - kernel.len() / 2;
            let across = |row: usize| match view.chart {
                None => weighted_sum(&height[row * sampled.size[0] + unused..], width, 1, &kernel),
                Some(_) => blur_eastwards(&height, sampled, size, row, &kernel),
            };
            let rows: Vec<f32> = (unused..sampled.size[1] - unused).flat_map(across).collect();
            let down = |row: usize| weighted_sum(&rows[row * width..], width, width, &kernel);
            (0..window.size[1]).flat_map(down).collect()
        };
        let (blurs, relief) = (deviations.map(blur), view.recipe.relief());
        Ok(Self { view: view.clone(), blurs, size, window, relief })
    }

    /// The part of the sky that each pixel of `band` sees.
    pub fn open_sky(&self, height: &[f32], band: &Region) -> Vec<f32> {
        let mut slopes = vec![0.0; height.len()];
        let weights = DISTANCES.map(|distance| self.relief / distance / DISTANCES.len() as f32);
        let blurs = self.blurs.iter().zip(weights);
        if let Some(chart @ Chart::Face(_)) = self.view.chart {
            let pixels = slopes.iter_mut().zip(height).zip(Window::from(band).pixels());
            for ((slope, height), pixel) in pixels {
                let place = equirect_place(self.view.direction(chart, pixel, [0.0; 3]));
                let [column, row] = [0, 1].map(|axis| self.between(axis, place[axis]));
                for (blur, weight) in blurs.clone() {
                    let [above, below] = self.rows(blur, row);
                    let [left, right] =
                        [column.before, column.after].map(|x| row.mix(above[x], below[x]));
                    *slope += weight * at_least(column.mix(left, right) - height, 0.0);
                }
            }
        } else {
            let (columns, mut line) = (self.along(band, 0).collect::<Vec<_>>(), Vec::new());
            let lines = slopes.chunks_mut(columns.len()).zip(height.chunks(columns.len()));
            for ((slopes, height), row) in lines.zip(self.along(band, 1)) {
                for (blur, weight) in blurs.clone() {
                    let [above, below] = self.rows(blur, row);
                    line.clear();
                    line.extend(above.iter().zip(below).map(|(&a, &b)| row.mix(a, b)));
                    for ((slope, height), column) in slopes.iter_mut().zip(height).zip(&columns) {
                        let around = column.mix(line[column.before], line[column.after]);
                        *slope += weight * at_least(around - height, 0.0);
                    }
                }
            }
        }
        // A horizon at this slope all around hides the sine of its angle.
        slopes.into_iter().map(|slope| 1.0 - slope / (1.0 + slope * slope).sqrt()).collect()
    }

    /// For each column or row of `band`.
    fn along(&self, band: &Region, axis: usize) -> impl Iterator<Item = Between> {
        let (inset, steps) = (self.view.edges.inset(), self.view.size[axis] as f64);
        let pixels = band.start[axis]..band.start[axis] + band.size[axis];
        pixels.map(move |pixel| self.between(axis, (pixel as f64 + inset) / steps))
    }

    /// For a `place` from 0 to 1 along an axis of the small copy.
    fn between(&self, axis: usize, place: f64) -> Between {
        let length = self.window.size[axis];
        let at = place * self.size[axis] as f64 - 0.5 - self.window.start[axis] as f64;
        Between::at(at + length as f64, length)
    }

    fn rows<'a>(&self, blur: &'a [f32], row: Between) -> [&'a [f32]; 2] {
        let width = self.window.size[0];
        [row.before, row.after].map(|y| &blur[y * width..][..width])
    }
}

fn small_copy(view: &View) -> View {
    let size = if view.chart.is_some() {
        let rows = (view.pixels_per_tile() * FRAC_PI_2).min(COARSE_SIDE).ceil() as usize;
        vec![2 * rows, rows]
    } else {
        let scale = (COARSE_SIDE / (view.size[0] as f64 * view.size[1] as f64).sqrt()).min(1.0);
        view.size.iter().map(|&side| (side as f64 * scale).ceil() as usize).collect()
    };
    let chart = view.chart.map(|_| Chart::Equirect);
    View { size, chart, edges: Edges::Inside, ..view.clone() }
}

fn heights(view: View, window: Window, device: &dyn Device, work: Work) -> Result<Vec<f32>, Error> {
    let source = Source::new(view.clone(), &[view.recipe.output("height")?], None, device)?;
    let (bands, mut height) = (Bands::new(&window.size[..2], 1), Vec::new());
    let sample = |index| {
        let mut band = Window::from(&bands.get(index));
        (0..2).for_each(|axis| band.start[axis] += window.start[axis]);
        source.centres(band)
    };
    work.in_order(bands.count(), sample, |planes| {
        // One stray infinity would spread over the whole blur.
        height.extend(planes[0].iter().map(|&h| if h.is_finite() { h } else { 0.0 }));
        Ok(())
    })?;
    Ok(height)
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

/// Blurs a row of an equirect picture of this `size`, whose `height` covers `window`. It follows the
/// great circle that leaves each pixel eastwards. The row itself curls around the pole, so a blur
/// along it would take a plain slope there for a hollow.
fn blur_eastwards(
    height: &[f32],
    window: Window,
    size: [usize; 2],
    row: usize,
    kernel: &[f32],
) -> Vec<f32> {
    let [width, rows] = size;
    // For the meridian that faces +z, where east is +x. Every other column is the same, but turned.
    let down = ((window.start[1] + row as i64) as f64 + 0.5) / rows as f64;
    let [_, y, z] = Chart::Equirect.direction([0.5, down]);
    let mut sums = vec![0.0; width];
    for (tap, weight) in kernel.iter().enumerate() {
        let angle = (tap as f64 - (kernel.len() / 2) as f64) * PI / rows as f64;
        let (sin, cos) = libm::sincosf(angle as f32);
        let [across, down] = equirect_place([sin, cos * y, cos * z]);
        let shift = Between::at((across + 0.5) * width as f64, width);
        let lines = Between::at(down * rows as f64 - 0.5 - window.start[1] as f64, window.size[1]);
        for (line, line_weight) in lines.weights() {
            for (shift, shift_weight) in shift.weights() {
                let weight = weight * line_weight * shift_weight;
                let (start, end) = height[line * width..][..width].split_at(shift);
                let (first, last) = sums.split_at_mut(end.len());
                add_weighted(first, end, weight);
                add_weighted(last, start, weight);
            }
        }
    }
    sums
}

/// The sum of runs of `length` values, each `stride` after the last and weighted by `kernel`.
fn weighted_sum(values: &[f32], length: usize, stride: usize, kernel: &[f32]) -> Vec<f32> {
    let mut sums = vec![0.0; length];
    for (tap, weight) in kernel.iter().enumerate() {
        add_weighted(&mut sums, &values[tap * stride..], *weight);
    }
    sums
}

fn add_weighted(sums: &mut [f32], values: &[f32], weight: f32) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
}
