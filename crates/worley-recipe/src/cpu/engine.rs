//! The tape's calls into the engine, and the conversion of their results to registers.

use crate::Image;
use crate::program::{Field, PointField};
use bytemuck::cast_slice_mut;
use worley::{Error, Graded, Gradient, Output, Samples, Settings, Value};

use super::graph::{Call, Graph};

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
    Cells(Graded, [u32; 3]),
    Gradient(Gradient),
    Image { image: Image, clamps: bool, slope: Option<usize> },
}

/// For each axis, the nearest point's coordinate in cells, and its offset.
pub(super) type Scratch = [(Vec<f64>, Vec<f32>); 3];

impl Reading {
    /// The engine gives gradient noise and images from their first channel on. So for those, this
    /// adds the readings that come before the wanted ones, and puts all in order.
    pub fn completed(wanted: Vec<Self>, dimensions: usize) -> Vec<Self> {
        let (mut channels, mut sloped) = (0, 0);
        for &reading in &wanted {
            match reading {
                Self::Channel(channel) => channels = channels.max(channel + 1),
                Self::ChannelSlope(channel, _) => sloped = sloped.max(channel + 1),
                _ => return wanted,
            }
        }
        let slopes =
            (0..sloped * dimensions).map(|at| Self::ChannelSlope(at / dimensions, at % dimensions));
        (0..channels).map(Self::Channel).chain(slopes).collect()
    }

    /// The axis, if it is a coordinate of a point.
    fn point_axis(self) -> Option<usize> {
        match self {
            Self::Point(axis)
            | Self::Field(
                Field::Second(PointField::Point) | Field::Neighbor(PointField::Point),
                axis,
            ) => Some(axis),
            _ => None,
        }
    }

    /// What the engine writes to its buffer. Another point's coordinate starts as its offset.
    fn output(self, buffer: &mut [f32]) -> Output<'_> {
        let value = match self {
            Self::Value(value) => value,
            Self::Id => return Output::Id(cast_slice_mut(buffer)),
            Self::Slot => return Output::Slot(cast_slice_mut(buffer)),
            Self::Cell(axis) => return Output::Cell(axis, cast_slice_mut(buffer)),
            Self::Point(_) => unreachable!("it is wider than its buffer"),
            Self::Field(field, axis) => match field {
                Field::Slope(value) => return Output::Slope(value, axis, buffer),
                Field::Crack => return Output::Crack(cast_slice_mut(buffer)),
                Field::Second(PointField::Id) => return Output::Second(cast_slice_mut(buffer)),
                Field::Neighbor(PointField::Id) => return Output::Neighbor(cast_slice_mut(buffer)),
                Field::Second(_) => Value::SecondOffset(axis),
                Field::Neighbor(_) => Value::NeighborOffset(axis),
                Field::Size => Value::Size,
                _ => unreachable!("{field:?} has a reading of its own"),
            },
            Self::Channel(_) | Self::ChannelSlope(..) => unreachable!("cells have no channels"),
        };
        Output::Value(value, buffer)
    }
}

impl Engine {
    pub fn new(call: &Call, graph: &Graph) -> Result<Self, Error> {
        Ok(match call.source {
            Source::Cells(settings, counts) => {
                let cells = settings.build()?.with_level(graph.level);
                Self::Cells(cells.with_density(call.density.clone())?, counts)
            }
            Source::Image { image, clamps, slope } => {
                Self::Image { image: graph.images[image].clone(), clamps, slope }
            }
            Source::Gradient(Settings { seed, period, octaves, lacunarity, gain, .. }) => {
                let gradient = Gradient::new(seed).with_period(period).with_level(graph.level);
                Self::Gradient(gradient.with_octaves(octaves, lacunarity, gain)?)
            }
        })
    }

    /// Fills a buffer for each reading. They have been [`completed`](Reading::completed).
    pub fn fill(
        &self,
        samples: Samples,
        readings: &[Reading],
        buffers: &mut [&mut [f32]],
        scratch: &mut Scratch,
    ) -> Result<(), Error> {
        match self {
            Self::Cells(cells, counts) => {
                fill_cells((cells, counts), samples, readings, buffers, scratch)
            }
            Self::Gradient(gradient) => {
                let channels = readings.partition_point(|it| matches!(it, Reading::Channel(_)));
                let (values, slopes) = buffers.split_at_mut(channels);
                if !slopes.is_empty() {
                    gradient.fill_slopes(samples, slopes)?;
                }
                if values.is_empty() { Ok(()) } else { gradient.fill_channels(samples, values) }
            }
            Self::Image { .. } => unreachable!("an image is read at columns, by `texture`"),
        }
    }
}

fn fill_cells(
    (cells, counts): (&Graded, &[u32; 3]),
    samples: Samples,
    readings: &[Reading],
    buffers: &mut [&mut [f32]],
    scratch: &mut Scratch,
) -> Result<(), Error> {
    let len = buffers.first().map_or(0, |buffer| buffer.len());
    let is_nearest = |reading: &Reading| matches!(reading, Reading::Point(_));
    let direct =
        readings.iter().zip(buffers.iter_mut()).filter(|(reading, _)| !is_nearest(reading));
    let mut outputs: Vec<Output> = direct.map(|(reading, buffer)| reading.output(buffer)).collect();
    for (axis, (positions, offsets)) in scratch.iter_mut().enumerate() {
        let mut points = readings.iter().filter(|reading| reading.point_axis() == Some(axis));
        if points.clone().next().is_some() {
            positions.resize(len, 0.0);
            outputs.push(Output::Position(axis, positions));
        }
        if !points.all(is_nearest) {
            offsets.resize(len, 0.0);
            outputs.push(Output::Value(Value::Offset(axis), offsets));
        }
    }
    cells.fill_many(samples, &mut outputs)?;

    let period = cells.pattern().settings().period;
    for (&reading, buffer) in readings.iter().zip(buffers) {
        match (reading, reading.point_axis()) {
            (Reading::Slot, _) => {
                buffer.iter_mut().for_each(|slot| *slot = slot.to_bits() as i32 as f32)
            }
            (Reading::Cell(axis), _) => wrap_cells(buffer, period[axis] as i32),
            (Reading::Point(axis), _) => {
                for (out, &position) in buffer.iter_mut().zip(&scratch[axis].0) {
                    *out = in_tiles(position, counts[axis]);
                }
            }
            // The two offsets differ by exactly the way from the nearest point to the other.
            (_, Some(axis)) => {
                let (positions, offsets) = &scratch[axis];
                for ((out, &position), &offset) in buffer.iter_mut().zip(positions).zip(offsets) {
                    *out = in_tiles(position + (f64::from(*out) - f64::from(offset)), counts[axis]);
                }
            }
            _ => {}
        }
    }
    Ok(())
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
