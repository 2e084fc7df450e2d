//! Brings a batch's samples to where they are searched for: listed one by one, and warped.

use worley_simd::{Level, prelude::*};

use crate::Worley;
use crate::gradient::{Sum, Waves};
use crate::positions::Positions;
use crate::walk::Input;

pub(crate) struct Warp {
    level: Level,
    amount: f32,
    /// Whether samples have seeds of their own.
    seeded: bool,
    /// None, if the pattern has no warp.
    noise: Option<Sum>,
}

impl Warp {
    pub fn new(pattern: &Worley, seeded: bool) -> Self {
        let noise = pattern.warp.as_ref().map(Sum::new);
        Self { level: pattern.level, amount: pattern.settings().warp, seeded, noise }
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
