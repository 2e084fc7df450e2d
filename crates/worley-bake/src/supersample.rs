//! Anti-aliasing: the mean of a recipe over each pixel, in linear light.
//!
//! With `set alpha`, a sample's colour counts as much as it is opaque. Otherwise whatever colour lies
//! under the clear part of a pixel, which is often black, would draw a fringe around every shape.

use worley::Grid;
use worley_recipe::{Output, Recipe};

use crate::options::ANTIALIAS;
use crate::{Device, Error, Region, Size, repeat};

/// A recipe laid over the pixels of an image or volume.
#[derive(Clone)]
pub(crate) struct Supersampler<'a> {
    pub recipe: Recipe,
    pub size: Size,
    /// How often the picture of one tile repeats along each axis.
    pub tiles: f64,
    /// The part of the recipe's tile that one such picture covers: all, but for a slab's depth.
    extent: [f64; 3],
    device: &'a dyn Device,
    /// Where the samples lie, in pixels from a pixel's centre.
    offsets: Vec<[f64; 3]>,
}

impl<'a> Supersampler<'a> {
    pub fn new(
        recipe: &Recipe,
        size: &Size,
        antialias: Option<usize>,
        device: &'a dyn Device,
    ) -> Result<Self, Error> {
        check_axes(size)?;
        let side = antialias.unwrap_or(match size[..] {
            // Volumes are data for a shader, which filters them itself.
            [_, _, _] => 1,
            // Small pictures need it most, and pay least for it.
            _ if size.samples() <= 512 * 512 => 4,
            _ if size.samples() <= 768 * 768 => 3,
            _ => 2,
        });
        ANTIALIAS.check("antialias", side as f64)?;
        let extent = extent(recipe, size);
        let (recipe, offsets) = (recipe.clone().with_shape(size), offsets(side, size.len()));
        Ok(Self { recipe, size: size.clone(), tiles: 1.0, extent, device, offsets })
    }

    /// The same pattern on other pixels, with one sample in each.
    pub fn resized(&self, size: Size) -> Self {
        Self { offsets: offsets(1, size.len()), size, ..self.clone() }
    }

    /// The planes of each of `outputs` over `region`, grown by `margin` pixels in x and y.
    pub fn sample(
        &self,
        outputs: &[&str],
        region: &Region,
        margin: usize,
    ) -> Result<Vec<Vec<Vec<f32>>>, Error> {
        let is_color = |name: &&str| self.recipe.output(name).is_ok_and(Output::is_color);
        let alpha = self.recipe.alpha().map(|alpha| alpha.name.as_str());
        let alpha = alpha.filter(|_| self.offsets.len() > 1 && outputs.iter().any(is_color));
        let wanted = outputs.len();
        let extra = alpha.filter(|alpha| !outputs.contains(alpha));
        let outputs = &[outputs, extra.as_slice()].concat()[..];
        let alpha = outputs.iter().position(|&name| Some(name) == alpha);

        let axes = self.size.len();
        let (mut start, mut size) = (region.start.map(|index| index as i64), region.size);
        for axis in 0..2 {
            start[axis] -= margin as i64;
            size[axis] += 2 * margin;
        }
        let step: Vec<f64> =
            (0..axes).map(|axis| self.tiles * self.extent[axis] / self.size[axis] as f64).collect();
        let grid =
            Grid::new(&self.size[..], 0.0).with_step(&step).chunk(&start[..axes], &size[..axes]);

        if grid.is_empty() {
            let planes = |name: &&str| Ok(vec![Vec::new(); self.recipe.output(name)?.channels()]);
            return outputs[..wanted].iter().map(planes).collect();
        }
        let fill = self.device.recipe(&self.recipe, outputs, axes)?;
        let pass = |offset: &[f64; 3], buffers: &mut [Vec<f32>]| {
            let origin: Vec<f64> =
                offset.iter().zip(&step).map(|(part, step)| part * step).collect();
            let mut slices: Vec<_> = buffers.iter_mut().map(Vec::as_mut_slice).collect();
            if self.tiles > 1.0 {
                repeat::fill(&*fill, &grid, &origin, self.extent, &mut slices)
            } else {
                fill(&grid.with_origin(origin), &mut slices)
            }
        };
        let buffers = || -> Result<Vec<Vec<f32>>, Error> {
            let buffer = |name| Ok(vec![0.0; grid.len() * self.recipe.output(name)?.channels()]);
            outputs.iter().copied().map(buffer).collect()
        };

        let mut sums = buffers()?;
        pass(&self.offsets[0], &mut sums)?;
        let colors = (0..wanted).filter(|&index| is_color(&outputs[index]));
        let mut weighted = alpha.map(|alpha| WeightedColors::new(&sums, alpha, colors));
        if self.offsets.len() > 1 {
            let mut terms = buffers()?;
            for offset in &self.offsets[1..] {
                pass(offset, &mut terms)?;
                weighted.iter_mut().for_each(|weighted| weighted.add(&terms));
                for (sums, terms) in sums.iter_mut().zip(&terms) {
                    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
                }
            }
        }
        let count = self.offsets.len() as f32;
        weighted.iter().for_each(|weighted| weighted.replace(&mut sums, count));
        sums.truncate(wanted);
        let planes = |sums: Vec<f32>| match sums.len() / grid.len() {
            1 => vec![sums.into_iter().map(|sum| number(sum / count)).collect()],
            2 => means::<2>(&sums, count),
            3 => means::<3>(&sums, count),
            _ => means::<4>(&sums, count),
        };
        Ok(sums.into_iter().map(planes).collect())
    }
}

/// The sums of colours times alpha, among buffers that hold one output each.
struct WeightedColors {
    /// The index of alpha's buffer.
    alpha: usize,
    /// The index of each colour's buffer, and its sums.
    colors: Vec<(usize, Vec<[f32; 3]>)>,
}

impl WeightedColors {
    fn new(first: &[Vec<f32>], alpha: usize, colors: impl Iterator<Item = usize>) -> Self {
        let colors = colors.map(|index| (index, vec![[0.0; 3]; first[alpha].len()])).collect();
        let mut weighted = Self { alpha, colors };
        weighted.add(first);
        weighted
    }

    fn add(&mut self, terms: &[Vec<f32>]) {
        for (index, sums) in &mut self.colors {
            let samples = terms[*index].as_chunks::<3>().0.iter().zip(&terms[self.alpha]);
            for (sum, (color, &alpha)) in sums.iter_mut().zip(samples) {
                // A clear sample adds nothing, even if its colour is infinite.
                if alpha > 0.0 {
                    *sum = [0, 1, 2].map(|channel| sum[channel] + color[channel] * alpha);
                }
            }
        }
    }

    /// Changes the plain sums of `count` samples to those that give the weighted means. A pixel that
    /// is wholly clear keeps its plain colour, which a texture's filter will blend in.
    fn replace(&self, sums: &mut [Vec<f32>], count: f32) {
        for (index, weighted) in &self.colors {
            let [colors, alphas] =
                sums.get_disjoint_mut([*index, self.alpha]).expect("alpha is no colour");
            let pixels = colors.as_chunks_mut::<3>().0.iter_mut().zip(weighted).zip(&*alphas);
            for ((color, weighted), &alpha) in pixels.filter(|(_, alpha)| **alpha > 0.0) {
                *color = weighted.map(|sum| sum / alpha * count);
            }
        }
    }
}

pub(crate) fn check_axes(size: &[usize]) -> Result<(), Error> {
    if size.len() > 3 {
        return Err(Error::option("size", "a recipe has 2 or 3 axes, not 4"));
    }
    Ok(())
}

/// The part of the recipe's tile that an image or volume of this size covers along each axis.
pub(crate) fn extent(recipe: &Recipe, size: &[usize]) -> [f64; 3] {
    let tile = recipe.tile_size(size);
    std::array::from_fn(|axis| size.get(axis).map_or(1.0, |&side| side as f64 / tile[axis] as f64))
}

/// Infinities make NaN of a mean or a slope, and its bits differ between CPUs. It becomes 0.
pub(crate) fn number(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value }
}

fn means<const CHANNELS: usize>(sums: &[f32], count: f32) -> Vec<Vec<f32>> {
    let pixels = sums.as_chunks::<CHANNELS>().0;
    let plane =
        |channel: usize| pixels.iter().map(|pixel| number(pixel[channel] / count)).collect();
    (0..CHANNELS).map(plane).collect()
}

/// A grid of `side` samples along each axis, turned so that no two share an x or a y. An edge
/// that is nearly level then gets `side²` shades, where a straight grid would give it `side`.
fn offsets(side: usize, axes: usize) -> Vec<[f64; 3]> {
    let centred = |index: usize, count: usize| (index as f64 + 0.5) / count as f64 - 0.5;
    let offset = |index: usize| {
        let (i, j, k) = (index % side, index / side % side, index / side / side);
        let [x, y] = [i * side + j, j * side + (side - 1 - i)].map(|n| centred(n, side * side));
        [x, y, centred(k, side)]
    };
    (0..side.pow(axes as u32)).map(offset).collect()
}
