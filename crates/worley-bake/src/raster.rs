use std::io::Write;

use worley_recipe::Output;

use crate::format::{self, Encoding};
use crate::{Error, Region, Work, atlas};

/// A plane of samples for each channel, x fastest.
pub(crate) type Channels = Vec<Vec<f32>>;

/// What the samples of a raster mean, which decides how each format stores them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// One to four channels of numbers. Integer formats hold 0 to 1, with no gamma.
    Data(usize),
    /// Linear RGB, in three channels, and in a fourth any alpha, which they are not multiplied by.
    /// Integer formats hold the colour as sRGB.
    Color(usize),
    /// 32-bit ids. Pictures show them as colours.
    Id,
}

impl Content {
    pub(crate) fn of(output: &Output) -> Self {
        if output.is_color() {
            Self::Color(output.channels())
        } else {
            Self::Data(output.channels())
        }
    }

    /// The number of planes.
    pub fn channels(self) -> usize {
        match self {
            Self::Data(channels) | Self::Color(channels) => channels,
            Self::Id => 1,
        }
    }
}

/// The samples of a region: a plane for each channel, x fastest.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Planes {
    /// For [`Content::Data`] and [`Content::Color`].
    Floats(Vec<Vec<f32>>),
    /// For [`Content::Id`].
    Ids(Vec<u32>),
}

impl Planes {
    pub(crate) fn append(&mut self, more: Self) {
        match (self, more) {
            (Self::Ids(ids), Self::Ids(more)) => ids.extend(more),
            (Self::Floats(planes), Self::Floats(more)) => {
                planes.iter_mut().zip(more).for_each(|(plane, more)| plane.extend(more));
            }
            _ => unreachable!("a raster has one kind of content"),
        }
    }
}

/// Everything about a raster but its samples.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shape {
    /// Samples along each axis, x first. One axis is a list of samples, which only .npy holds.
    pub size: Vec<usize>,
    /// The number of frames, if it is an animation.
    pub frames: Option<usize>,
    /// What the samples mean.
    pub content: Content,
    /// Whether it is the six faces of a cube map, one below the other.
    pub is_cube: bool,
    /// Whether it is a recipe's picture. Those have grain, where plain noise has smooth ramps.
    pub(crate) is_grainy: bool,
}

impl Shape {
    pub(crate) fn still(size: &[usize], content: Content) -> Self {
        Self { size: size.into(), frames: None, content, is_cube: false, is_grainy: false }
    }
}

/// A raster on a caller's own grid may exceed any [`Size`](crate::Size). These limits only keep a band
/// within memory, and a file's offsets within their types.
const LONGEST_SIDE: usize = 1 << 24;
const MOST_SAMPLES: u64 = 1 << 48;

type Sampler<'a> = dyn Fn(&Region) -> Result<Planes, Error> + Sync + 'a;

/// An image, volume or animation whose samples are computed on demand, so that it can be written
/// without ever being whole in memory.
pub struct Raster<'a> {
    shape: Shape,
    sampler: Box<Sampler<'a>>,
}

impl<'a> Raster<'a> {
    /// A raster whose samples come from `sampler`, which may be called from several threads.
    pub(crate) fn new(
        shape: Shape,
        sampler: impl Fn(&Region) -> Result<Planes, Error> + Sync + 'a,
    ) -> Self {
        Self { shape, sampler: Box::new(sampler) }
    }

    /// Its size, frames and content.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Computes one region, on this thread. It must lie within the raster.
    pub fn sample(&self, region: &Region) -> Result<Planes, Error> {
        let Shape { size, frames, content, .. } = &self.shape;
        region.check(size, frames.unwrap_or(1))?;
        let planes = match (region.samples(), content) {
            (0, Content::Id) => Planes::Ids(Vec::new()),
            (0, _) => Planes::Floats(vec![Vec::new(); content.channels()]),
            _ => (self.sampler)(region)?,
        };
        // A caller's own `Device` may have made them.
        let lengths = match (&planes, content) {
            (Planes::Ids(ids), Content::Id) => vec![ids.len()],
            (Planes::Floats(planes), Content::Data(_) | Content::Color(_)) => {
                planes.iter().map(Vec::len).collect()
            }
            _ => Vec::new(),
        };
        if lengths != vec![region.samples(); content.channels()] {
            return Err(Error::Sampling(
                "the device gave other samples than were asked for".into(),
            ));
        }
        Ok(planes)
    }

    /// One frame of an animation, as a still.
    pub fn frame(&self, frame: usize) -> Raster<'_> {
        let shape = Shape { frames: None, ..self.shape.clone() };
        Raster::new(shape, move |region| self.sample(&Region { frame, ..*region }))
    }

    /// The columns and rows of slices, if `encoding` stores this raster as an atlas.
    pub fn atlas(&self, encoding: Encoding) -> Option<[usize; 2]> {
        let is_atlas = self.shape.size.len() == 3 && encoding.format.is_flat();
        is_atlas.then(|| atlas::arrangement(self.shape.size[2]))
    }

    /// Computes the raster and streams it to `out`. A refusal comes before the first byte.
    pub fn write(&self, encoding: Encoding, mut out: impl Write, work: Work) -> Result<(), Error> {
        if self.shape.size.len() > 1 && self.shape.size.contains(&0) {
            return Err(Error::option("size", "a picture or a volume can't have a side of 0"));
        }
        let samples = self.shape.size.iter().fold(1_u64, |n, &side| n.saturating_mul(side as u64));
        if self.shape.size.len() > 1
            && (samples > MOST_SAMPLES || self.shape.size.iter().any(|&side| side > LONGEST_SIDE))
        {
            let problem = format!(
                "a file has at most {LONGEST_SIDE} samples a side, and {MOST_SAMPLES} in all"
            );
            return Err(Error::option("size", problem));
        }
        if self.atlas(encoding).is_some() {
            return atlas::flatten(self)?.write(encoding, &mut out as &mut dyn Write, work);
        }
        let file = format::File { encoding, content: self.shape.content, out: &mut out };
        format::write(&self.shape, &mut [file], work, |region| Ok(vec![self.sample(region)?]))
    }
}
