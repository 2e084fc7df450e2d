//! A look as a camera sees it on a surface.

use super::lower::{Inputs, Lowering};
use super::points::{AtPoints, Point};
use crate::program::Program;
use crate::{Error, Output};

/// The piece of a surface that one pixel sees. Lengths are in tiles, and in 2D each z is ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pixel {
    /// `p` at the pixel's centre.
    pub position: [f32; 3],
    /// The surface's unit normal, in 3D. `border` is measured along the surface, or through the
    /// volume if this is zero.
    pub normal: [f32; 3],
    /// How far `p` moves to the next pixel across the screen, and to the next one down it. With
    /// zeros, nothing is filtered.
    pub footprint: [[f32; 3]; 2],
}

impl Point for Pixel {
    fn along(&self, axis: usize) -> f32 {
        [self.position, self.normal, self.footprint[0], self.footprint[1]][axis / 3][axis % 3]
    }
}

/// Some of a recipe's outputs, each averaged over a [`Pixel`] as a filtered shader does it.
///
/// ```
/// use worley_recipe::{Pixel, Recipe};
///
/// let sampler = Recipe::parse("out v = step(0.5, p.x)")?.pixel_sampler(&["v"], 2)?;
/// let footprint = [[0.1, 0.0, 0.0], [0.0, 0.1, 0.0]];
/// let on_the_step = Pixel { position: [0.5, 0.2, 0.0], footprint, ..Pixel::default() };
/// let mut value = [0.0];
/// sampler.fill(&[on_the_step], &mut [&mut value])?;
/// assert_eq!(value, [0.5]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct PixelSampler(AtPoints);

impl PixelSampler {
    /// `None` among the outputs is the normal.
    pub(crate) fn new(
        program: &Program,
        inputs: &Inputs,
        outputs: &[Option<&Output>],
        dimensions: usize,
    ) -> Result<Self, Error> {
        super::sampler::check_dimensions(dimensions)?;
        let mut lowering = Lowering::new(inputs.clone(), dimensions);
        let outputs = lowering.on_pixels(program, outputs);
        AtPoints::new(&lowering.graph, &outputs).map(Self)
    }

    /// It takes one buffer for each output, in the order asked for, with channels interleaved.
    pub fn fill(&self, pixels: &[Pixel], outputs: &mut [&mut [f32]]) -> Result<(), Error> {
        self.0.fill(pixels, outputs)
    }
}
