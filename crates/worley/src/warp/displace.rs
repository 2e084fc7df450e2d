//! Brings a batch's samples to where they are searched for: listed one by one, and warped.

use worley_simd::{Level, prelude::*};

use super::gradient::Gradient;
use super::sum::{Sum, Waves};
use crate::samples::{Input, Positions};

pub(crate) struct Warp {
    level: Level,
    amount: f32,
    /// Whether samples have seeds of their own.
    seeded: bool,
    /// None, if the pattern has no warp.
    noise: Option<Sum>,
}

impl Warp {
    pub fn new(level: Level, noise: Option<&Gradient>, amount: f32, seeded: bool) -> Self {
        Self { level, amount, seeded, noise: noise.map(Gradient::sum) }
    }

    /// Puts the slopes of its noise in `waves`, and gives the amount that scales them, if there is a warp.
    pub fn find_slopes(&self, input: &Input, waves: &mut Waves) -> Option<f32> {
        self.noise.as_ref()?.fill_slopes(input, self.seeded, input.positions.dimensions, waves);
        Some(self.amount)
    }

    /// Gives the input back, with its samples. A strip's are put in `expanded`.
    pub fn apply<'a>(
        &self,
        input: &'a mut Input,
        expanded: &'a mut Positions,
        waves: &mut Waves,
    ) -> (&'a Input, &'a Positions) {
        let shifts = self.noise.as_ref().map(|noise| {
            noise.fill_batch(input, self.seeded, input.positions.dimensions, waves);
            (&*waves.channels, self.amount)
        });
        if input.is_strip {
            dispatch!(self.level, simd => expanded.expand(simd, &input.positions, shifts));
            return (input, expanded);
        }
        if let Some(shifts) = shifts {
            dispatch!(self.level, simd => input.positions.displace(simd, shifts));
        }
        (input, &input.positions)
    }
}
