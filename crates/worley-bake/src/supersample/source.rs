//! Single samples of some outputs of a picture, as a plane for each channel.

use std::sync::Arc;

use worley::Grid;
use worley_recipe::{Output, PixelSampler, Sampler};

use super::sums::Weighting;
use crate::raster::Channels;
use crate::view::{View, Window};
use crate::{Device, Error, Fill, repeat};

#[derive(Clone)]
pub(crate) struct Source<'a> {
    pub view: View,
    outputs: Vec<Output>,
    weighting: Option<Weighting>,
    engine: Engine<'a>,
}

#[derive(Clone)]
enum Engine<'a> {
    Cpu(Arc<Sampler>),
    /// For a sphere whose `border`s are measured along it. It is slower, so others do without.
    OnSurface(Arc<PixelSampler>),
    /// It computes only grids.
    Other(&'a dyn Device),
}

impl<'a> Source<'a> {
    /// `alpha` is that of `outputs` by which the colours are to be weighted.
    pub fn new(
        view: View,
        outputs: &[&Output],
        alpha: Option<&Output>,
        device: &'a dyn Device,
    ) -> Result<Self, Error> {
        let outputs: Vec<Output> = outputs.iter().copied().cloned().collect();
        let engine = match device.is_cpu() {
            true if view.chart.is_some() && view.recipe.has_borders() => {
                Engine::OnSurface(view.recipe.pixel_sampler(&names(&outputs), 3)?.into())
            }
            true => Engine::Cpu(view.recipe.sampler(&names(&outputs), view.dimensions())?.into()),
            false => Engine::Other(device),
        };
        let weighting = alpha.map(|alpha| Weighting::new(&outputs, alpha));
        Ok(Self { view, outputs, weighting, engine })
    }

    pub(super) fn weighting(&self) -> Option<&Weighting> {
        self.weighting.as_ref()
    }

    /// A sample at the centre of each pixel.
    pub fn centres(&self, window: Window) -> Result<Channels, Error> {
        self.passes(window, &[[0.0; 3]])?.next().expect("one offset makes one pass")
    }

    /// For each of `offsets` in turn, a sample of each pixel.
    pub(super) fn passes(
        &self,
        window: Window,
        offsets: &[[f64; 3]],
    ) -> Result<impl Iterator<Item = Result<Channels, Error>>, Error> {
        let view = &self.view;
        let fill: Option<Box<Fill>> = match &self.engine {
            Engine::Cpu(sampler) if view.chart.is_none() => {
                Some(Box::new(|grid: &Grid, out| Ok(sampler.fill(grid, out)?)))
            }
            Engine::Other(device) => {
                Some(device.recipe(&view.recipe, &names(&self.outputs), view.dimensions())?)
            }
            // A sphere's samples lie on no grid.
            _ => None,
        };
        Ok(offsets.iter().map(move |&offset| {
            let Some(fill) = &fill else { return self.as_points(window, offset) };
            let (grid, origin) = view.grid(window, offset);
            self.planes(window.len(), |buffers| match view.repeats() {
                true => repeat::fill(&**fill, &grid, &origin, view.extent, buffers),
                false => fill(&grid.with_origin(&origin), buffers),
            })
        }))
    }

    /// A sample at each of `offsets` in the first of `pixels`, then in the second, and so on.
    pub(super) fn at(&self, pixels: &[[i64; 2]], offsets: &[[f64; 3]]) -> Result<Channels, Error> {
        let view = &self.view;
        self.planes(pixels.len() * offsets.len(), |out| {
            Ok(match (&self.engine, view.chart) {
                (Engine::Cpu(sampler), None) => {
                    let position = view.on_plane();
                    let narrow = |[x, y]: [f64; 2]| [x as f32, y as f32];
                    let wrap = |[x, y]: [f64; 2]| [x - x.floor(), y - y.floor()];
                    let points = if view.repeats() {
                        each(pixels, offsets, |at, by| narrow(wrap(position(at, by))))
                    } else {
                        each(pixels, offsets, |at, by| narrow(position(at, by)))
                    };
                    sampler.fill_points(&points, out)
                }
                (Engine::Cpu(sampler), Some(chart)) => {
                    let position = |at, by| view.on_sphere(chart, at, by).position;
                    sampler.fill_points(&each(pixels, offsets, position), out)
                }
                (Engine::OnSurface(sampler), Some(chart)) => sampler
                    .fill(&each(pixels, offsets, |at, by| view.on_sphere(chart, at, by)), out),
                _ => unreachable!("other devices are asked only for grids"),
            }?)
        })
    }

    /// A sample of each pixel, taken as points.
    fn as_points(&self, window: Window, offset: [f64; 3]) -> Result<Channels, Error> {
        let order = in_tiles(window, |_| true);
        let pixels: Vec<_> = order.iter().map(|&index| pixel(window, index)).collect();
        let in_rows = |samples: Vec<f32>| {
            let mut plane = vec![0.0; samples.len()];
            order.iter().zip(samples).for_each(|(&index, sample)| plane[index] = sample);
            plane
        };
        Ok(self.at(&pixels, &[offset])?.into_iter().map(in_rows).collect())
    }

    /// Lets `fill` write so many samples of each output, with its channels interleaved.
    fn planes(
        &self,
        samples: usize,
        fill: impl FnOnce(&mut [&mut [f32]]) -> Result<(), Error>,
    ) -> Result<Channels, Error> {
        let buffer = |output: &Output| vec![0.0; samples * output.channels()];
        let mut buffers: Vec<_> = self.outputs.iter().map(buffer).collect();
        fill(&mut buffers.iter_mut().map(Vec::as_mut_slice).collect::<Vec<_>>())?;
        let split = |(buffer, output): (Vec<f32>, &Output)| match output.channels() {
            1 => vec![buffer],
            2 => split::<2>(&buffer),
            3 => split::<3>(&buffer),
            _ => split::<4>(&buffer),
        };
        Ok(buffers.into_iter().zip(&self.outputs).flat_map(split).collect())
    }
}

/// A point for each of `offsets` in each of `pixels`.
fn each<T>(
    pixels: &[[i64; 2]],
    offsets: &[[f64; 3]],
    point: impl Fn([i64; 2], [f64; 3]) -> T,
) -> Vec<T> {
    let mut points = Vec::with_capacity(pixels.len() * offsets.len());
    for &pixel in pixels {
        points.extend(offsets.iter().map(|&offset| point(pixel, offset)));
    }
    points
}

fn names(outputs: &[Output]) -> Vec<&str> {
    outputs.iter().map(|output| output.name.as_str()).collect()
}

fn split<const CHANNELS: usize>(buffer: &[f32]) -> Channels {
    let pixels = buffer.as_chunks::<CHANNELS>().0;
    (0..CHANNELS).map(|channel| pixels.iter().map(|pixel| pixel[channel]).collect()).collect()
}

/// The index of each wanted pixel of a flat window, one small tile after another. The engine is
/// fastest when points that follow each other lie close together.
pub(super) fn in_tiles(window: Window, is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
    const TILE: [usize; 2] = [16, 8];
    let [width, height, _] = window.size;
    let (mut indices, mut count) = (vec![0; window.len()], 0);
    for top in (0..height).step_by(TILE[1]) {
        for left in (0..width).step_by(TILE[0]) {
            for y in top..height.min(top + TILE[1]) {
                for index in y * width + left..y * width + width.min(left + TILE[0]) {
                    // A branch here could not be predicted.
                    indices[count] = index;
                    count += usize::from(is_wanted(index));
                }
            }
        }
    }
    indices.truncate(count);
    indices
}

/// The column and row of the pixel at an index into a flat window.
pub(super) fn pixel(window: Window, index: usize) -> [i64; 2] {
    let width = window.size[0];
    [window.start[0] + (index % width) as i64, window.start[1] + (index / width) as i64]
}
