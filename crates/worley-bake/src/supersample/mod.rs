//! Anti-aliasing: the mean of a recipe over each pixel, in linear light.
//!
//! `source` computes samples, and `sums` averages them. Small pictures take as many in every pixel.
//! Large ones are mostly smooth, so `adaptive` takes more only where they show, as `calibrate` decides.

mod adaptive;
mod calibrate;
mod source;
mod sums;
#[cfg(test)]
mod tests;

pub(crate) use source::Source;

use crate::options::ANTIALIAS;
use crate::raster::Channels;
use crate::view::{View, Window};
use crate::{Device, Error};
use adaptive::{Adaptive, Gain};
use sums::Sums;

/// How many levels a change of 1 makes in an output that is stored as it is.
pub(crate) const LEVELS: f32 = 255.0;

/// Some outputs of one picture, ready to be sampled from any thread.
pub(crate) struct Supersampler<'a> {
    source: Source<'a>,
    /// The planes that were asked for. After them may come an alpha, which the colours need.
    planes: usize,
    sampling: Sampling,
}

enum Sampling {
    /// At these offsets from each pixel's centre, in pixels.
    Uniform(Vec<[f64; 3]>),
    Adaptive(Adaptive),
}

impl<'a> Supersampler<'a> {
    /// Refuses what [`new`](Self::new) would for any picture like this one.
    pub fn check(view: &View, antialias: Option<usize>, device: &dyn Device) -> Result<(), Error> {
        if view.chart.is_some() && !device.is_cpu() {
            return Err(Error::option("projection", "a sphere is computed only on the CPU"));
        }
        antialias.map_or(Ok(()), |side| ANTIALIAS.check("antialias", side as f64))
    }

    /// `levels` says by how many levels a change of 1 in the output of a name shows in the end.
    pub fn new(
        view: View,
        outputs: &[&str],
        antialias: Option<usize>,
        levels: impl Fn(&str) -> f32,
        device: &'a dyn Device,
    ) -> Result<Self, Error> {
        let (recipe, axes) = (view.recipe.clone(), view.size.len());
        let pixels = view.size.iter().map(|&side| side as u64).product::<u64>();
        let side = antialias.or(match pixels {
            // Volumes are data for a shader, which filters them itself.
            _ if axes == 3 => Some(1),
            // Small pictures need it nearly everywhere, and pay least for it.
            pixels if pixels <= 512 * 512 => Some(4),
            pixels if pixels <= 768 * 768 => Some(3),
            _ => None,
        });

        let mut outputs: Vec<_> =
            outputs.iter().map(|name| recipe.output(name)).collect::<Result<_, _>>()?;
        let planes = outputs.iter().map(|output| output.channels()).sum();
        let is_weighted = side != Some(1) && outputs.iter().any(|output| output.is_color());
        let alpha = recipe.alpha().filter(|_| is_weighted);
        outputs.extend(alpha.filter(|alpha| !outputs.contains(alpha)));
        let source = Source::new(view, &outputs, alpha, device)?;

        let adaptive = if side.is_none() && device.is_cpu() {
            let gains = outputs.iter().flat_map(|output| {
                let gain = Gain { levels: levels(&output.name), is_color: output.is_color() };
                std::iter::repeat_n(gain, output.channels())
            });
            calibrate::adaptive(&source, gains.collect())?
        } else {
            None
        };
        let uniform = || Sampling::Uniform(offsets(side.unwrap_or(2), axes));
        Ok(Self { source, planes, sampling: adaptive.map_or_else(uniform, Sampling::Adaptive) })
    }

    pub fn view(&self) -> &View {
        &self.source.view
    }

    /// The planes of all its outputs, one after another.
    pub fn sample(&self, window: Window) -> Result<Channels, Error> {
        let mut planes = match &self.sampling {
            Sampling::Adaptive(adaptive) => adaptive.sample(&self.source, window)?,
            Sampling::Uniform(offsets) => {
                let mut passes = self.source.passes(window, offsets)?;
                let first = passes.next().expect("a pixel has a sample")?;
                let mut sums = Sums::new(first, self.source.weighting());
                passes.try_for_each(|terms| terms.map(|terms| sums.add(&terms)))?;
                sums.into_means()
            }
        };
        planes.truncate(self.planes);
        Ok(planes)
    }
}

/// Infinities make NaN of a mean or a slope, and its bits differ between CPUs. It becomes 0.
pub(crate) fn number(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value }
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
