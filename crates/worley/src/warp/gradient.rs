//! Tileable gradient noise, which the warp is made of.

use std::cell::RefCell;

use fearless_simd::f32x4;
use fearless_simd_macros::simd;
use worley_simd::{Level, prelude::*, with_token};

use super::single;
use super::sum::{Sum, Waves};
use crate::error::{Error, or_panic};
use crate::pattern::hasher::Hasher;
use crate::pattern::octaves::{Fractal, GRADIENT_STREAMS};
use crate::pattern::snap::{is_in_range, snap};
use crate::samples::{Coordinate, Input, MAX_LANES, Points, Samples, Source, Strips, pad_position};
use crate::settings::{Settings, pad_period};
use crate::values::Share;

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
    /// The first octave's.
    salts: [u32; 4],
    /// Whether it is one octave, with a wave for each cell and no period.
    is_unscaled: bool,
}

// Kept for each thread, so that small calls needn't allocate it.
thread_local!(static MEMORY: RefCell<(Box<Input>, Waves)> = RefCell::default());

impl Gradient {
    /// One octave, with one wave for each cell, that never repeats.
    pub fn new(seed: u32) -> Self {
        let fractal = Fractal { first_stream: GRADIENT_STREAMS, ..Settings::default().fractal() };
        Self::from_valid(seed, fractal, Level::best())
    }

    #[inline]
    pub(crate) fn from_valid(seed: u32, fractal: Fractal, level: Level) -> Self {
        let salts = Hasher::new(seed, fractal.first_stream, [0; 4]).salts;
        let is_unscaled = (fractal.octaves, fractal.frequency, fractal.period) == (1, 1.0, [0; 4]);
        Self { seed, fractal, level, salts, is_unscaled }
    }

    fn with_fractal(self, fractal: Fractal) -> Result<Self, Error> {
        fractal.check().map(|()| Self::from_valid(self.seed, fractal, self.level))
    }

    /// Repeats after this many cells on each axis. 0 is never.
    ///
    /// # Panics
    /// With more than 4 axes, or past [`Settings::MAX_PERIOD`] in the finest octave.
    #[must_use]
    #[track_caller]
    pub fn with_period(self, period: impl AsRef<[u32]>) -> Self {
        or_panic(self.try_with_period(period))
    }

    /// [`with_period`](Self::with_period), with an error in place of a panic.
    pub fn try_with_period(self, period: impl AsRef<[u32]>) -> Result<Self, Error> {
        self.with_fractal(Fractal { period: pad_period(period.as_ref())?, ..self.fractal })
    }

    /// Sets the waves for each cell. Where there is a period, it holds a whole number of them.
    ///
    /// # Panics
    /// Unless it is above 0, and at most 2²² in the finest octave.
    #[must_use]
    #[track_caller]
    pub fn with_frequency(self, frequency: f32) -> Self {
        or_panic(self.try_with_frequency(frequency))
    }

    /// [`with_frequency`](Self::with_frequency), with an error in place of a panic.
    pub fn try_with_frequency(self, frequency: f32) -> Result<Self, Error> {
        self.with_fractal(Fractal { frequency, ..self.fractal })
    }

    /// Averages several octaves, as [`Settings`] describes for cells.
    ///
    /// # Errors
    /// If an argument is outside its range in [`Settings::OPTIONS`], or the finest octave outside
    /// the limits above.
    pub fn with_octaves(self, octaves: u32, lacunarity: f32, gain: f32) -> Result<Self, Error> {
        Settings { octaves, lacunarity, gain, ..Settings::default() }.validated()?;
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
        let [x, y, z, w] = pad_position(position.into());
        match D {
            2 => self.value_2d(x, y),
            3 => self.value_3d(x, y, z),
            _ => self.value_4d(x, y, z, w),
        }
    }

    #[inline(never)]
    fn value_2d(&self, x: f64, y: f64) -> f32 {
        with_token!(self.level, simd => first_channel::<_, 2>(simd, self, x, y, y, y))
    }

    #[inline(never)]
    fn value_3d(&self, x: f64, y: f64, z: f64) -> f32 {
        with_token!(self.level, simd => first_channel::<_, 3>(simd, self, x, y, z, z))
    }

    #[inline(never)]
    fn value_4d(&self, x: f64, y: f64, z: f64, w: f64) -> f32 {
        with_token!(self.level, simd => first_channel::<_, 4>(simd, self, x, y, z, w))
    }

    /// The first `N` channels, in the first lanes, at one position, which is in range.
    #[inline(always)]
    pub(crate) fn at<S: Simd, const D: usize, const N: usize>(
        &self,
        simd: S,
        [x, y, z, w]: [f64; 4],
    ) -> f32x4<S> {
        if !self.is_unscaled {
            return octaves_at::<S, D, N>(simd, self, x, y, z, w);
        }
        let hasher = Hasher { stream: GRADIENT_STREAMS, salts: self.salts, period: [0; 4] };
        single::channels::<S, D, N>(simd, &hasher, each!(|axis| [x, y, z, w][axis]), 1.0)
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

    /// Writes the analytic slopes of the first [channels](Self::fill_channels). For `D` dimensions,
    /// buffer `channel * D + axis` takes that channel's slope along that axis.
    ///
    /// # Errors
    /// If a buffer has the wrong length, or there are too many.
    pub fn fill_slopes<'a>(
        &self,
        samples: impl Into<Samples<'a>>,
        outs: &mut [&mut [f32]],
    ) -> Result<(), Error> {
        self.fill_sample_slopes(&samples.into(), outs)
    }

    fn fill_sample_slopes(&self, samples: &Samples, outs: &mut [&mut [f32]]) -> Result<(), Error> {
        let (len, dimensions) =
            (samples.check(outs.iter().map(|out| out.len()))?, samples.dimensions);
        let (channels, sum) = (outs.len().div_ceil(dimensions), self.sum());
        if channels > dimensions {
            return Err(Error::Axis { axis: channels - 1, dimensions });
        }
        MEMORY.with_borrow_mut(|(input, waves)| {
            input.walk(self.level, (samples, len), Strips::Never, &mut |input, place| {
                sum.fill_slopes(input, samples.seeds.is_some(), channels, waves);
                let planes = waves.slopes.iter().flat_map(|channel| &channel[..dimensions]);
                for (out, plane) in outs.iter_mut().zip(planes) {
                    out[place.start..][..place.width].copy_from_slice(&plane[..place.width]);
                    input.invalid.iter().for_each(|&sample| out[place.index(sample)] = f32::NAN);
                }
            });
        });
        Ok(())
    }

    pub(super) fn sum(&self) -> Sum {
        Sum::new(self.level, self.seed, &self.fractal)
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
        MEMORY.with_borrow_mut(|(input, waves)| {
            let (sum, mut rest, mut done) = (self.sum(), *samples, 0);
            match (&samples.source, samples.seeds) {
                (Source::Grid(lines), None)
                    if lines.size()[0] >= MAX_LANES && lines.is_in_range(dimensions) =>
                {
                    return sum.fill_grid((lines, dimensions), outs, waves);
                }
                (Source::Points(Points::F32(flat)), None) => {
                    done = sum.stream((flat, dimensions), outs, waves);
                    rest = Samples::interleaved(&flat[done * dimensions..], dimensions);
                }
                _ => {}
            }
            input.walk(self.level, (&rest, len - done), Strips::Eagerly, &mut |input, place| {
                sum.fill_batch(input, samples.seeds.is_some(), outs.len(), waves);
                for (out, channel) in outs.iter_mut().zip(waves.channels.iter()) {
                    let out = &mut out[done..];
                    dispatch!(self.level, simd => place.copy(simd, out, channel));
                    input.invalid.iter().for_each(|&sample| out[place.index(sample)] = f32::NAN);
                }
            });
        });
        Ok(())
    }
}

#[simd]
fn first_channel<S: Simd, const D: usize>(
    simd: S,
    noise: &Gradient,
    x: f64,
    y: f64,
    z: f64,
    w: f64,
) -> f32 {
    if !is_in_range::<D>(each!(|axis| [x, y, z, w][axis])) {
        return f32::NAN;
    }
    noise.at::<S, D, 1>(simd, [x, y, z, w])[0]
}

/// [`Gradient::at`] for any noise.
#[simd]
#[inline(never)]
fn octaves_at<S: Simd, const D: usize, const N: usize>(
    simd: S,
    noise: &Gradient,
    x: f64,
    y: f64,
    z: f64,
    w: f64,
) -> f32x4<S> {
    let mut sums = f32x4::splat(simd, 0.0);
    for (number, octave) in noise.fractal.octaves().enumerate() {
        let hasher = Hasher::new(noise.seed, octave.stream, octave.period);
        let scaled = each!(|axis| octave.scale_one(axis, snap([x, y, z, w][axis])));
        let values = single::channels::<S, D, N>(simd, &hasher, scaled, octave.weight);
        sums = Share::new(number, octave.weight).add_weighted(
            values,
            #[inline(always)]
            || sums,
        );
    }
    sums
}
