//! The mean of each pixel's samples.
//!
//! With `set alpha`, a sample's colour counts as much as it is opaque. Otherwise whatever colour lies
//! under the clear part of a pixel, which is often black, would draw a fringe around every shape.

use worley_recipe::Output;

use super::number;
use crate::raster::Channels;

/// The plane that holds alpha, and those that hold colours.
#[derive(Clone)]
pub(super) struct Weighting {
    alpha: usize,
    colors: Vec<usize>,
}

impl Weighting {
    pub fn new(outputs: &[Output], alpha: &Output) -> Self {
        let owners = outputs.iter().flat_map(|output| vec![output; output.channels()]).enumerate();
        let planes = |is_wanted: &dyn Fn(&Output) -> bool| -> Vec<usize> {
            owners.clone().filter(|owner| is_wanted(owner.1)).map(|owner| owner.0).collect()
        };
        Self { alpha: planes(&|output| output == alpha)[0], colors: planes(&Output::is_color) }
    }
}

/// The sums of the same number of samples in each of some pixels.
#[derive(Clone)]
pub(super) struct Sums<'a> {
    plain: Channels,
    /// For each of the weighting's colours, the sums of it times alpha.
    weighted: Channels,
    weighting: Option<&'a Weighting>,
    count: usize,
}

impl<'a> Sums<'a> {
    pub fn new(first: Channels, weighting: Option<&'a Weighting>) -> Self {
        let zeros = |with: &Weighting| vec![vec![0.0; first[0].len()]; with.colors.len()];
        let weighted = weighting.map_or_default(zeros);
        let mut sums = Self { plain: Vec::new(), weighted, weighting, count: 1 };
        sums.add_weighted::<1>(&first);
        Self { plain: first, ..sums }
    }

    /// Adds a sample to each pixel.
    pub fn add(&mut self, terms: &Channels) {
        self.add_runs::<1>(terms);
    }

    /// Adds a run of `N` samples to each pixel.
    pub fn add_runs<const N: usize>(&mut self, terms: &Channels) {
        self.add_weighted::<N>(terms);
        for (sums, terms) in self.plain.iter_mut().zip(terms) {
            let runs = sums.iter_mut().zip(terms.as_chunks::<N>().0);
            runs.for_each(|(sum, run)| *sum += run.iter().sum::<f32>());
        }
        self.count += N;
    }

    fn add_weighted<const N: usize>(&mut self, terms: &Channels) {
        let Some(Weighting { alpha, colors }) = self.weighting else { return };
        for (sums, &color) in self.weighted.iter_mut().zip(colors) {
            for (index, (color, &alpha)) in terms[color].iter().zip(&terms[*alpha]).enumerate() {
                // A clear sample adds nothing, even if its colour is infinite.
                if alpha > 0.0 {
                    sums[index / N] += color * alpha;
                }
            }
        }
    }

    /// The sums of the pixels at `indices` alone.
    pub fn select(&self, indices: &[usize]) -> Self {
        let [plain, weighted] = [&self.plain, &self.weighted].map(|planes| gather(planes, indices));
        Self { plain, weighted, ..*self }
    }

    /// A pixel that is wholly clear keeps its plain colour, which a texture's filter will blend in.
    pub fn into_means(self) -> Channels {
        let Self { plain: mut planes, weighted, weighting, count } = self;
        let alphas = weighting.map_or_default(|weighting| planes[weighting.alpha].clone());
        for plane in &mut planes {
            plane.iter_mut().for_each(|sum| *sum = number(*sum / count as f32));
        }
        for (sums, &color) in weighted.iter().zip(weighting.iter().flat_map(|with| &with.colors)) {
            let pixels = planes[color].iter_mut().zip(sums).zip(&alphas);
            for ((mean, sum), alpha) in pixels.filter(|(_, alpha)| **alpha > 0.0) {
                *mean = number(sum / alpha);
            }
        }
        planes
    }
}

/// The pixels at `indices` of each plane.
pub(super) fn gather(planes: &Channels, indices: &[usize]) -> Channels {
    planes.iter().map(|plane| indices.iter().map(|&index| plane[index]).collect()).collect()
}
