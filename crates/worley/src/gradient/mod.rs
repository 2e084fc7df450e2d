//! Tileable gradient noise, which the warp is made of.

mod kernel;

use fearless_simd_macros::simd;
use worley_simd::{Level, prelude::*};

use crate::fractal::{Fractal, GRADIENT_STREAMS, Octave};
use crate::hasher::Hasher;
use crate::one::{is_in_range, widen};
use crate::positions::{Plane, Positions, snap};
use crate::scratch::Scratch;
use crate::search::specialise;
use crate::walk::Input;
use crate::worley::{pad_period, valid};
use crate::{Coordinate, Error, Samples, Settings};

/// Smooth gradient (Perlin-style) noise in 2D, 3D and 4D, with the same bits on every CPU.
///
/// It is zero on average, has a standard deviation of about 0.3 with one octave, and rarely leaves
/// ±1. Its range of positions is that of the cells: [`MAX_COORDINATE`](crate::MAX_COORDINATE).
///
/// ```
/// let hills = worley::Gradient::new(7).with_period([8, 8]).with_octaves(4, 2.0, 0.5)?;
/// assert_eq!(hills.value([0.25, 1.5]), hills.value([8.25, -6.5]));
/// # Ok::<(), worley::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gradient {
    seed: u32,
    fractal: Fractal,
    level: Level,
}

impl Gradient {
    /// One octave, with one wave for each cell, that never repeats.
    pub fn new(seed: u32) -> Self {
        let fractal = Fractal { first_stream: GRADIENT_STREAMS, ..Settings::default().fractal() };
        Self { seed, fractal, level: Level::best() }
    }

    fn with_fractal(self, fractal: Fractal) -> Result<Self, Error> {
        fractal.check().map(|()| Self { fractal, ..self })
    }

    /// Repeats after this many cells on each axis. 0 is never.
    ///
    /// # Panics
    /// With more than 4 axes, or past [`Settings::MAX_PERIOD`] in the finest octave.
    #[must_use]
    #[track_caller]
    pub fn with_period(self, period: impl AsRef<[u32]>) -> Self {
        valid(self.with_fractal(Fractal { period: pad_period(period.as_ref()), ..self.fractal }))
    }

    /// Sets the waves for each cell. Where there is a period, it holds a whole number of them.
    ///
    /// # Panics
    /// Unless it is above 0, and at most 2²² in the finest octave.
    #[must_use]
    #[track_caller]
    pub fn with_frequency(self, frequency: f32) -> Self {
        valid(self.with_fractal(Fractal { frequency, ..self.fractal }))
    }

    /// Averages several octaves, as [`Settings`] describes for cells.
    ///
    /// # Errors
    /// If an argument is outside its range in [`Settings::OPTIONS`], or the finest octave outside
    /// the limits above.
    pub fn with_octaves(self, octaves: u32, lacunarity: f32, gain: f32) -> Result<Self, Error> {
        Settings { octaves, lacunarity, gain, ..Settings::default() }.build()?;
        self.with_fractal(Fractal { octaves, lacunarity, gain, ..self.fractal })
    }

    /// Runs on this instruction set, and not the best. The results are the same.
    #[must_use]
    pub fn with_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// The noise at one position.
    #[inline]
    pub fn value<T: Coordinate, const D: usize>(&self, position: impl Into<[T; D]>) -> f32 {
        let [x, y, z, w] = widen(position.into());
        self.value_at(D, x, y, z, w)
    }

    fn value_at(&self, dimensions: usize, x: f64, y: f64, z: f64, w: f64) -> f32 {
        let position = [x, y, z, w];
        if !is_in_range(position) {
            return f32::NAN;
        }
        specialise!(self.level, dimensions, |simd, D| at_one::<_, D>(
            simd,
            self.seed,
            &self.fractal,
            x,
            y,
            z,
            w
        )[0])
    }

    /// Writes the noise at each sample.
    ///
    /// # Errors
    /// If `out` has the wrong length.
    pub fn fill<'a>(&self, samples: impl Into<Samples<'a>>, out: &mut [f32]) -> Result<(), Error> {
        self.fill_channels(samples, &mut [out])
    }

    /// Writes independent noises, as many as there are dimensions at most, for little more than
    /// the cost of one. The first is that of [`fill`](Self::fill); together they are a warp's shift.
    ///
    /// # Errors
    /// If a buffer has the wrong length, or there are too many.
    pub fn fill_channels<'a>(
        &self,
        samples: impl Into<Samples<'a>>,
        outs: &mut [&mut [f32]],
    ) -> Result<(), Error> {
        self.fill_samples(&samples.into(), outs)
    }

    fn fill_samples(&self, samples: &Samples, outs: &mut [&mut [f32]]) -> Result<(), Error> {
        let (len, dimensions) =
            (samples.check(outs.iter().map(|out| out.len()))?, samples.dimensions);
        if outs.len() > dimensions {
            return Err(Error::Axis { axis: outs.len() - 1, dimensions });
        }
        if len == 0 || outs.is_empty() {
            return Ok(());
        }
        let (layers, level) = (layers(self.seed, &self.fractal), self.level);
        Scratch::with(|Scratch { input, scaled, channels, .. }| {
            input.walk(level, samples, len, &mut |input, place| {
                sum(
                    level,
                    &layers,
                    input,
                    samples.seeds.is_some(),
                    scaled,
                    &mut channels[..outs.len()],
                );
                for (out, channel) in outs.iter_mut().zip(channels.iter()) {
                    dispatch!(level, simd => place.copy(simd, out, channel));
                    input.invalid.iter().for_each(|&sample| out[place.index(sample)] = f32::NAN);
                }
            });
        });
        Ok(())
    }
}

/// [`at`], as a call of its own.
#[simd]
#[inline(never)]
pub(crate) fn at_one<S: Simd, const D: usize>(
    simd: S,
    seed: u32,
    fractal: &Fractal,
    x: f64,
    y: f64,
    z: f64,
    w: f64,
) -> [f32; D] {
    at(simd, seed, fractal, [x, y, z, w])
}

/// Every channel of the noise at one position, which is in range.
#[inline(always)]
pub(crate) fn at<S: Simd, const D: usize>(
    simd: S,
    seed: u32,
    fractal: &Fractal,
    position: [f64; 4],
) -> [f32; D] {
    let mut sums = [0.0; D];
    for (index, octave) in fractal.octaves().enumerate() {
        let hasher = Hasher::new(seed, octave.stream, octave.period);
        let scaled = each!(|axis| octave.scale_one(axis, snap(position[axis])));
        let values = kernel::one::<S, D>(simd, &hasher, scaled, octave.weight);
        sums = each!(|channel| if index == 0 {
            values[channel]
        } else {
            sums[channel] + values[channel]
        });
    }
    sums
}

pub(crate) struct Layer {
    octave: Octave,
    hasher: Hasher,
}

pub(crate) fn layers(seed: u32, fractal: &Fractal) -> Vec<Layer> {
    fractal
        .octaves()
        .map(|octave| Layer { octave, hasher: Hasher::new(seed, octave.stream, octave.period) })
        .collect()
}

/// Writes the sum of the octaves for a batch, in each of `channels`. `scaled` is working memory.
pub(crate) fn sum(
    level: Level,
    layers: &[Layer],
    input: &Input,
    seeded: bool,
    scaled: &mut Positions,
    channels: &mut [Plane<f32>],
) {
    for (index, Layer { octave, hasher }) in layers.iter().enumerate() {
        let positions = input.positions.in_octave(level, octave, scaled);
        let seeds = seeded.then_some(&*input.seeds);
        let job = kernel::Job { hasher, positions, seeds, weight: octave.weight, add: index > 0 };
        specialise!(level, positions.dimensions, |simd, D| match input.is_strip {
            true => kernel::strip::<_, D>(simd, &job, channels),
            false => kernel::points::<_, D>(simd, &job, channels),
        });
    }
}
