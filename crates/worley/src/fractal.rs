//! The octaves of a fractal sum, for cells and gradient noise alike.

use crate::positions::in_range;
use crate::{Error, Settings};

/// Gradient noise takes its hash streams from here on, clear of the cells'.
pub const GRADIENT_STREAMS: u32 = 32;

/// Past this, a position at the edge of the range no longer fits the integers of an `f64`.
const MAX_FREQUENCY: f64 = (1 << 22) as f64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fractal {
    pub first_stream: u32,
    pub frequency: f32,
    pub octaves: u32,
    pub lacunarity: f32,
    pub gain: f32,
    pub period: [u32; 4],
}

/// One layer of a fractal sum, as docs/pattern.md defines it.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Octave {
    /// Which of the seed's independent hashes it uses.
    pub stream: u32,
    /// Its share of the sum.
    pub weight: f32,
    /// Its own period, in its own cells.
    pub period: [u32; 4],
    /// On each axis, it samples at `position * scale[0] / scale[1]`.
    pub scale: [[f64; 2]; 4],
}

impl Octave {
    /// A snapped coordinate in this octave's cells, brought back in range by whole periods.
    #[inline(always)]
    pub(crate) fn scale_one(&self, axis: usize, coordinate: f64) -> f64 {
        // Dividing last keeps the product exact, so that tiles agree to the bit.
        let [times, over] = self.scale[axis];
        let scaled = if over == 1.0 { coordinate * times } else { coordinate * times / over };
        if in_range(scaled) {
            return scaled;
        }
        let period =
            if self.period[axis] == 0 { (1u64 << 32) as f64 } else { self.period[axis].into() };
        scaled - (scaled / period).round_ties_even() * period
    }

    pub(crate) fn is_unscaled(&self) -> bool {
        self.scale.iter().all(|[times, over]| times == over)
    }
}

impl Fractal {
    #[inline(always)]
    fn powers(&self, base: f32, first: f32) -> impl Iterator<Item = f64> + use<> {
        let next = move |power: &f64| Some(power * f64::from(base));
        std::iter::successors(Some(f64::from(first)), next).take(self.octaves as usize)
    }

    pub fn check(&self) -> Result<(), Error> {
        let finest = self.powers(self.lacunarity, self.frequency).last().unwrap_or(1.0);
        if !(finest > 0.0 && finest <= MAX_FREQUENCY) {
            let problem = format!("must be above 0 and at most 2^22 in every octave, not {finest}");
            return Err(Error::option("frequency", problem));
        }
        let longest = f64::from(self.period.into_iter().fold(0, u32::max)) * finest.max(1.0);
        if longest > f64::from(Settings::MAX_PERIOD) {
            let problem = format!("must be at most 2^30 cells in every octave, not {longest:.0}");
            return Err(Error::option("period", problem));
        }
        Ok(())
    }

    #[inline(always)]
    pub fn octaves(&self) -> impl Iterator<Item = Octave> + use<> {
        let (period, total) = (self.period, self.powers(self.gain, 1.0).sum::<f64>());
        let layers = self.powers(self.lacunarity, self.frequency).zip(self.powers(self.gain, 1.0));
        layers.zip(self.first_stream..).map(
            #[inline(always)]
            move |((frequency, weight), stream)| {
                let mut octave = Octave {
                    stream,
                    weight: (weight / total) as f32,
                    period,
                    scale: [[frequency, 1.0]; 4],
                };
                for axis in (0..4).filter(|&axis| period[axis] > 0) {
                    let cells = f64::from(period[axis]);
                    octave.period[axis] = ((cells * frequency + 0.5) as u32).max(1);
                    octave.scale[axis] = [octave.period[axis].into(), cells];
                }
                octave
            },
        )
    }
}

impl Settings {
    #[inline]
    pub(crate) fn fractal(&self) -> Fractal {
        let Self { octaves, lacunarity, gain, period, .. } = *self;
        Fractal { first_stream: 0, frequency: 1.0, octaves, lacunarity, gain, period }
    }

    #[inline]
    pub(crate) fn warp_fractal(&self) -> Option<Fractal> {
        (self.warp != 0.0).then_some(Fractal {
            first_stream: GRADIENT_STREAMS,
            frequency: self.warp_frequency,
            octaves: self.warp_octaves,
            lacunarity: 2.0,
            gain: 0.5,
            period: self.period,
        })
    }

    /// The octaves of the cells, for other back ends to reproduce.
    #[doc(hidden)]
    pub fn cell_layers(&self) -> Vec<Octave> {
        self.fractal().octaves().collect()
    }

    /// The octaves of the warp, for other back ends to reproduce.
    #[doc(hidden)]
    pub fn warp_layers(&self) -> Vec<Octave> {
        self.warp_fractal().iter().flat_map(Fractal::octaves).collect()
    }
}
