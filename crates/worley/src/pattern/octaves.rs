//! The octaves of a fractal sum, for cells and gradient noise alike.

use worley_simd::each;

use super::snap::in_range;

pub(crate) const MOST_OCTAVES: usize = 12;

/// Gradient noise takes its hash streams from here on, clear of the cells'.
pub const GRADIENT_STREAMS: u32 = 32;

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
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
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
    /// The only octave of a pattern that has one.
    #[inline]
    pub(crate) fn lone(period: [u32; 4]) -> Self {
        Self { stream: 0, weight: 1.0, period, scale: [[1.0; 2]; 4] }
    }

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

    /// The scale along an axis, if it is a whole number up to 256 whose parts are below 2¹⁶. Then
    /// [`Self::scale_one`] is exact within 2¹⁶ cells of the origin, and integers can do its work.
    #[inline(always)]
    pub(crate) fn whole_factor(&self, axis: usize) -> Option<u32> {
        let [times, over] = self.scale[axis];
        let factor = (times / over) as u32;
        (factor <= 256 && times < 65536.0 && f64::from(factor) * over == times).then_some(factor)
    }

    /// How many of its cells there are to one of the first octave's, along an axis.
    #[inline]
    pub(crate) fn frequency(&self, axis: usize) -> f32 {
        self.scale[axis][0] as f32 / self.scale[axis][1] as f32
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

    /// The frequency of the last octave.
    pub fn finest(&self) -> f64 {
        self.powers(self.lacunarity, self.frequency).last().unwrap_or(1.0)
    }

    #[inline(always)]
    pub fn octaves(&self) -> Octaves {
        let total = self.powers(self.gain, 1.0).sum();
        Octaves { rest: *self, frequency: self.frequency.into(), weight: 1.0, total }
    }
}

/// The octaves of a fractal, from the coarsest.
pub(crate) struct Octaves {
    /// The stream and the count are those of the octaves to come.
    rest: Fractal,
    frequency: f64,
    weight: f64,
    total: f64,
}

impl Iterator for Octaves {
    type Item = Octave;

    #[inline(always)]
    fn next(&mut self) -> Option<Octave> {
        let Self { rest, frequency, weight, total } = self;
        rest.octaves = rest.octaves.checked_sub(1)?;
        let (stream, period) = (rest.first_stream, rest.period);
        let own: [u32; 4] = each!(|axis| match period[axis] {
            0 => 0,
            cells => ((f64::from(cells) * *frequency + 0.5) as u32).max(1),
        });
        let scale = each!(|axis| match period[axis] {
            0 => [*frequency, 1.0],
            cells => [own[axis].into(), cells.into()],
        });
        let octave = Octave { stream, weight: (*weight / *total) as f32, period: own, scale };
        rest.first_stream += 1;
        *frequency *= f64::from(rest.lacunarity);
        *weight *= f64::from(rest.gain);
        Some(octave)
    }
}
