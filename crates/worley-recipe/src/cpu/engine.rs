//! The tape's calls into the engine, and the conversion of their results to registers.

use crate::Image;
use crate::program::Field;
use bytemuck::cast_slice_mut;
use worley::{Error, Gradient, Level, Output, Samples, Settings, Value, Worley};

/// What a call samples. Gradient noise reads only the seed, period and octaves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Source {
    /// With the cells across a tile, along each axis.
    Cells(Settings, [u32; 3]),
    Gradient(Settings),
    /// One of [`Graph::images`](super::graph::Graph::images), which wraps unless it `clamps`.
    Image {
        image: usize,
        clamps: bool,
        /// The axis along which its slope is read, if not its value.
        slope: Option<usize>,
    },
}

/// One number that a call gives for each sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Reading {
    Value(Value),
    Id,
    Slot,
    /// The nearest point along an axis, in tiles.
    Point(usize),
    /// Its cell along an axis, reduced by the period.
    Cell(usize),
    /// Of gradient noise or an image.
    Channel(usize),
    /// The slope of a channel of gradient noise along an axis.
    ChannelSlope(usize, usize),
    /// A component of any other field of cells.
    Field(Field, usize),
}

#[derive(Clone, Debug)]
pub(super) enum Engine {
    Cells(Worley, [u32; 3]),
    Gradient(Gradient),
    Image { image: Image, clamps: bool, slope: Option<usize> },
}

impl Engine {
    pub fn new(source: Source, images: &[Image], level: Level) -> Result<Self, Error> {
        Ok(match source {
            Source::Cells(settings, counts) => {
                Self::Cells(settings.build()?.with_level(level), counts)
            }
            Source::Image { image, clamps, slope } => {
                Self::Image { image: images[image].clone(), clamps, slope }
            }
            Source::Gradient(Settings { seed, period, octaves, lacunarity, gain, .. }) => {
                let gradient = Gradient::new(seed).with_period(period).with_level(level);
                Self::Gradient(gradient.with_octaves(octaves, lacunarity, gain)?)
            }
        })
    }

    /// Fills a buffer for each reading. Those of gradient noise are its first channels, in order.
    pub fn fill(
        &self,
        samples: Samples,
        readings: &[Reading],
        buffers: &mut [&mut [f32]],
        scratch: &mut [Vec<f64>; 3],
    ) -> Result<(), Error> {
        assert!(
            !readings.iter().any(|it| matches!(it, Reading::Field(..) | Reading::ChannelSlope(..))),
            "the engine has no such value yet"
        );
        let (cells, counts) = match self {
            Self::Gradient(gradient) => return gradient.fill_channels(samples, buffers),
            Self::Cells(cells, counts) => (cells, counts),
            Self::Image { .. } => unreachable!("an image is read at columns, by `texture`"),
        };
        let mut spare = scratch.iter_mut();
        let outputs =
            readings.iter().zip(buffers.iter_mut()).map(|(&reading, buffer)| match reading {
                Reading::Value(value) => Output::Value(value, buffer),
                Reading::Id => Output::Id(cast_slice_mut(buffer)),
                Reading::Slot => Output::Slot(cast_slice_mut(buffer)),
                Reading::Cell(axis) => Output::Cell(axis, cast_slice_mut(buffer)),
                Reading::Point(axis) => {
                    let wide = spare.next().expect("there is one for each axis");
                    wide.resize(buffer.len(), 0.0);
                    Output::Position(axis, wide)
                }
                Reading::Channel(_) | Reading::ChannelSlope(..) => {
                    unreachable!("cells have no channels")
                }
                Reading::Field(..) => unreachable!("it is refused above"),
            });
        cells.fill_many(samples, &mut outputs.collect::<Vec<_>>())?;

        let (period, mut points) = (cells.settings().period, scratch.iter());
        for (&reading, buffer) in readings.iter().zip(buffers) {
            match reading {
                Reading::Slot => {
                    buffer.iter_mut().for_each(|slot| *slot = slot.to_bits() as i32 as f32)
                }
                Reading::Cell(axis) => wrap_cells(buffer, period[axis] as i32),
                Reading::Point(axis) => {
                    for (out, position) in buffer.iter_mut().zip(points.next().expect("as above")) {
                        *out = in_tiles(*position, counts[axis]);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// A coordinate in cells, as one in tiles.
#[inline(always)]
pub(super) fn in_tiles(cells: f64, count: u32) -> f32 {
    (cells * (1.0 / f64::from(count))) as f32
}

/// Turns the bits of lattice coordinates into numbers, which are below the period if there is one.
fn wrap_cells(cells: &mut [f32], period: i32) {
    for cell in cells {
        let whole = cell.to_bits() as i32;
        // Nearly every cell is inside the tile, and division is slow.
        let stays = period == 0 || (0..period).contains(&whole);
        *cell = if stays { whole } else { whole.rem_euclid(period) } as f32;
    }
}
