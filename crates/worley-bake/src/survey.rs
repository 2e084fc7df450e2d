//! What a user should be told of a recipe's picture, found from a few samples on the CPU.

use worley::Grid;
use worley_recipe::{Output, Recipe};

use crate::Error;
use crate::view::{View, extent};

/// Samples along each axis of a tile's edge in an image, and of its face in a volume.
const BORDER_SAMPLES: [usize; 2] = [256, 24];
/// Samples along each axis of a whole image, and of a whole volume.
const TILE_SAMPLES: [usize; 2] = [48, 12];
/// How far past a border it is sampled, in tiles. On the border itself, rounding would decide on
/// which side of it a step such as `sin(tau * p.x) > 0` falls.
const PAST_BORDER: f64 = 3.0 / 16_384.0;
/// The least difference that shows: about one level of 255.
const VISIBLE: f32 = 0.004;
/// A seam has more than one differing sample in so many. Rounding moves a few across a cell's border.
const STRAY_RATE: usize = 64;

/// Some outputs of a recipe over an image or a volume.
pub(crate) struct Survey<'a> {
    recipe: &'a Recipe,
    size: &'a [usize],
    outputs: Vec<&'a Output>,
    is_meant_to_tile: bool,
}

impl<'a> Survey<'a> {
    /// A sphere is surveyed by the cube around it.
    pub fn new(view: &'a View, outputs: Vec<&'a Output>) -> Self {
        let size = if view.chart.is_some() { &[TILE_SAMPLES[1]; 3] } else { &view.size[..] };
        let is_meant_to_tile = view.chart.is_none() && !view.recipe.is_endless();
        Self { recipe: &view.recipe, size, outputs, is_meant_to_tile }
    }

    /// Says so if the outputs don't tile, or if the volume is a slab.
    pub fn seams(&self) -> Result<Vec<String>, Error> {
        if !self.is_meant_to_tile {
            return Ok(Vec::new());
        }
        let (axes, is_slab) = (self.size.len(), self.recipe.tile_size(self.size) != self.size);
        let mut open = Vec::new();
        for (axis, name) in
            ["x", "y", "z"].into_iter().enumerate().take(axes - usize::from(is_slab))
        {
            if self.has_seam(axis)? {
                open.push(name);
            }
        }
        let seam = (!open.is_empty()).then(|| {
            format!(
                "the recipe does not tile along {}, so its copies meet in a seam: a position tiles \
                 if it is `p` times a whole number, plus anything that tiles",
                open.join(" or ")
            )
        });
        let slab = "the volume is thinner than a cell, so it is a slab, and does not tile along z";
        Ok(seam.into_iter().chain(is_slab.then(|| slab.into())).collect())
    }

    /// Names each output that a format of integers would clip.
    pub fn clipping(&self) -> Result<Vec<String>, Error> {
        if self.outputs.is_empty() {
            return Ok(Vec::new());
        }
        let axes = self.size.len();
        let sides: Vec<_> =
            self.size.iter().map(|&side| side.min(TILE_SAMPLES[axes - 2])).collect();
        let note = |(output, values): (&&Output, Vec<f32>)| {
            let beyond = |value: f32| (value - 0.5).abs() - 0.5;
            let farthest = values.into_iter().max_by(|&a, &b| beyond(a).total_cmp(&beyond(b)))?;
            (beyond(farthest) > VISIBLE).then(|| {
                format!(
                    "`{}` reaches {farthest}, and is clipped to 0..1: scale it in the recipe, or \
                     render it to .exr or .npy",
                    output.name
                )
            })
        };
        let values = self.sample(&self.grid(&sides))?;
        Ok(self.outputs.iter().zip(values).filter_map(note).collect())
    }

    /// Whether the values at the start of `axis` differ from those a whole tile farther on.
    fn has_seam(&self, axis: usize) -> Result<bool, Error> {
        let axes = self.size.len();
        let mut sides = vec![BORDER_SAMPLES[axes - 2]; axes];
        sides[axis] = 1;
        let [near, far] = [0.0, 1.0].map(|border| {
            let mut origin = vec![0.0; axes];
            // The only sample along this axis lies half a tile from the origin.
            origin[axis] = border + PAST_BORDER - 0.5;
            self.sample(&self.grid(&sides).with_origin(origin))
        });
        let differs = |&(a, b): &(&f32, &f32)| (a - b).abs() > VISIBLE * a.abs().max(1.0);
        let is_open = |(near, far): (&Vec<f32>, &Vec<f32>)| {
            near.iter().zip(far).filter(differs).count() * STRAY_RATE > near.len()
        };
        Ok(near?.iter().zip(&far?).any(is_open))
    }

    /// So many samples along each axis, spread over the image or volume.
    fn grid(&self, sides: &[usize]) -> Grid {
        let extent = extent(self.recipe, self.size);
        let step: Vec<_> =
            sides.iter().zip(extent).map(|(&side, span)| span / side as f64).collect();
        Grid::new(sides, 0.0).with_step(step)
    }

    fn sample(&self, grid: &Grid) -> Result<Vec<Vec<f32>>, Error> {
        let names: Vec<&str> = self.outputs.iter().map(|output| output.name.as_str()).collect();
        let buffer = |output: &&Output| vec![0.0; grid.len() * output.channels()];
        let mut buffers: Vec<_> = self.outputs.iter().map(buffer).collect();
        let mut slices: Vec<_> = buffers.iter_mut().map(Vec::as_mut_slice).collect();
        self.recipe.sampler(&names, self.size.len())?.fill(grid, &mut slices)?;
        Ok(buffers)
    }
}
