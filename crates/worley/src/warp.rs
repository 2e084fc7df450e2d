//! Brings a batch's samples to where they are searched for: listed one by one, and warped.

use worley_simd::{Level, prelude::*};

use crate::Worley;
use crate::gradient::{self, Layer};
use crate::positions::{Plane, Positions};
use crate::walk::Input;

pub(crate) struct Warp {
    level: Level,
    amount: f32,
    /// Whether samples have seeds of their own.
    seeded: bool,
    /// None, if the pattern has no warp.
    layers: Option<Vec<Layer>>,
}

impl Warp {
    pub fn new(pattern: &Worley, seeded: bool) -> Self {
        let settings = pattern.settings();
        let layers =
            settings.warp_fractal().map(|fractal| gradient::layers(settings.seed, &fractal));
        Self { level: pattern.level, amount: settings.warp, seeded, layers }
    }

    /// Gives the input back, with its samples. A strip's are put in `expanded`; `scaled` and
    /// `channels` are working memory.
    pub fn apply<'a>(
        &self,
        input: &'a mut Input,
        expanded: &'a mut Positions,
        scaled: &mut Positions,
        channels: &mut [Plane<f32>; 4],
    ) -> (&'a Input, &'a Positions) {
        let shifts = self.layers.as_ref().map(|layers| {
            let dimensions = input.positions.dimensions;
            gradient::sum(
                self.level,
                layers,
                input,
                self.seeded,
                scaled,
                &mut channels[..dimensions],
            );
            (&*channels, self.amount)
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
