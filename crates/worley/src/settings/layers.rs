//! The octaves that settings describe, and their limits.

use super::Settings;
use crate::error::Error;
use crate::pattern::hasher::Hasher;
use crate::pattern::lattice::Lattice;
use crate::pattern::octaves::{Fractal, GRADIENT_STREAMS, Octave};

/// Past this, a position at the edge of the range no longer fits the integers of an `f64`.
const MAX_FREQUENCY: f64 = (1 << 22) as f64;

impl Fractal {
    pub fn check(&self) -> Result<(), Error> {
        let finest = self.finest();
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
}

impl Settings {
    /// The points of one of the octaves.
    #[inline]
    pub(crate) fn lattice(&self, octave: &Octave) -> Lattice {
        let Self { seed, layout, points, jitter, phase, variety, .. } = *self;
        let hasher = Hasher::new(seed, octave.stream, octave.period);
        let phase = phase.map(Lattice::fixed_phase);
        Lattice { hasher, layout, points, jitter, phase, variety, is_graded: false }
    }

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
    pub fn cell_layers(&self) -> Vec<Octave> {
        self.fractal().octaves().collect()
    }

    /// An octave's `a`, `b` and `W` of docs/pattern.md, for other back ends to check theirs against.
    pub fn weights(&self, dimensions: usize, octave: &Octave) -> [f32; 3] {
        let weights = self.lattice(octave).weights(dimensions);
        weights.map_or([0.0; 3], |weights| [weights.common, weights.rare, weights.greatest])
    }

    /// The octaves of the warp, for other back ends to reproduce.
    pub fn warp_layers(&self) -> Vec<Octave> {
        self.warp_fractal().iter().flat_map(Fractal::octaves).collect()
    }
}

/// A period for four axes, of which those left out never repeat.
pub(crate) fn pad_period(period: &[u32]) -> Result<[u32; 4], Error> {
    match period.len() {
        ..=4 => Ok(std::array::from_fn(|axis| period.get(axis).copied().unwrap_or(0))),
        axes => Err(Error::option("period", format!("must have at most 4 axes, not {axes}"))),
    }
}
