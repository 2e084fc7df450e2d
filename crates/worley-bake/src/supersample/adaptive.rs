//! One sample where a picture is smooth, five where it is rough, and 25 on its sharpest edges.
//!
//! Every pixel is sampled at its centre. Where the centres around it lie on a smooth curve, that
//! curve gives its mean. A pixel's value depends only on the centres within two pixels of it, so it
//! is the same in any band.

use super::number;
use super::source::{Source, in_tiles, pixel};
use super::sums::{Sums, gather};
use crate::Error;
use crate::light::at_least;
use crate::raster::Channels;
use crate::view::Window;

/// The centres that a pixel looks at on each side.
const REACH: usize = 2;
/// A pixel that five samples change by this many levels gets all 25.
const SHARP: f32 = 12.0;
/// The samples of a pixel lie on a turned square lattice, in which no two share an x or a y.
const LATTICE: usize = 25;

/// Those of the lattice's points, other than the centre, that are or are not among every fifth.
/// With the centre, every fifth point makes a coarser lattice of the same kind.
fn offsets<const N: usize>(are_fifths: bool) -> [[f64; 3]; N] {
    let centred = |step: usize| ((step + LATTICE / 2) % LATTICE) as f64 - (LATTICE / 2) as f64;
    let mut points = (1..LATTICE).filter(|index| index.is_multiple_of(5) == are_fifths);
    std::array::from_fn(|_| {
        let index = points.next().expect("there are 4 of the one kind and 20 of the other");
        [index, 7 * index, 0].map(|step| centred(step) / LATTICE as f64)
    })
}

/// How a plane's values show.
#[derive(Clone, Copy)]
pub(super) struct Gain {
    pub levels: f32,
    pub is_color: bool,
}

impl Gain {
    /// `value` in levels. A square root is near enough to sRGB's curve.
    fn shown(self, value: f32) -> f32 {
        self.levels * if self.is_color { value.abs().sqrt().copysign(value) } else { value }
    }
}

pub(super) struct Adaptive {
    /// One for each plane.
    pub gains: Vec<Gain>,
    /// The roughness that needs no more samples, in levels.
    pub tolerance: f32,
}

/// What the centres alone say of each pixel of a window.
pub(super) struct Estimate {
    window: Window,
    /// Over the window grown by [`REACH`].
    centres: Channels,
    pub means: Channels,
    /// How far the centres around it are from a smooth curve, in levels. It is 3/16 of a step's height.
    pub roughness: Vec<f32>,
}

impl Adaptive {
    pub fn sample(&self, source: &Source, window: Window) -> Result<Channels, Error> {
        let estimate = self.estimate(source, window)?;
        let is_rough = |index: usize| estimate.roughness[index] > self.tolerance;
        let rough: Vec<usize> = in_tiles(window, is_rough);
        let sums = estimate.five_samples(source, &rough)?;
        let of_five = sums.clone().into_means();

        // A pixel near an edge is rough too, but its five samples agree with the estimate. So may
        // five that all miss a thin crack, which is why great roughness counts for a little.
        let changes = self.differences(&of_five, &gather(&estimate.means, &rough));
        let is_sharp = |&at: &usize| changes[at] + 0.1 * estimate.roughness[rough[at]] > SHARP;
        let on_edges: Vec<usize> = (0..rough.len()).filter(is_sharp).collect();
        let edges: Vec<usize> = on_edges.iter().map(|&at| rough[at]).collect();
        let mut sums = sums.select(&on_edges);
        sums.add_runs::<20>(&source.at(&estimate.pixels(&edges), &offsets::<20>(false))?);

        let mut means = estimate.means;
        for (indices, better) in [(rough, of_five), (edges, sums.into_means())] {
            for (means, better) in means.iter_mut().zip(better) {
                indices.iter().zip(better).for_each(|(&index, mean)| means[index] = mean);
            }
        }
        Ok(means)
    }

    pub fn estimate(&self, source: &Source, window: Window) -> Result<Estimate, Error> {
        let centres = source.centres(window.grown(REACH))?;
        let width = window.size[0];
        let (mut roughness, mut shown) = (vec![0.0; window.len()], Vec::new());
        for (plane, gain) in centres.iter().zip(&self.gains) {
            shown.clear();
            shown.extend(plane.iter().map(|&value| gain.shown(value)));
            raise_roughness(&mut roughness, &shown, width);
        }
        let means = centres.iter().map(|plane| smooth_means(plane, window)).collect();
        Ok(Estimate { window, centres, means, roughness })
    }

    /// For each pixel, the most that any of its planes differs by, in levels.
    pub fn differences(&self, first: &Channels, second: &Channels) -> Vec<f32> {
        let mut most = vec![0.0; first[0].len()];
        for ((first, second), gain) in first.iter().zip(second).zip(&self.gains) {
            for ((most, &a), &b) in most.iter_mut().zip(first).zip(second) {
                *most = at_least((gain.shown(a) - gain.shown(b)).abs(), *most);
            }
        }
        most
    }
}

impl Estimate {
    /// The sums of five samples of the pixels at `indices`.
    pub fn five_samples<'a>(
        &self,
        source: &'a Source,
        indices: &[usize],
    ) -> Result<Sums<'a>, Error> {
        let (pixels, grown) = (self.pixels(indices), self.window.grown(REACH));
        let among_centres = |&[x, y]: &[i64; 2]| {
            (y - grown.start[1]) as usize * grown.size[0] + (x - grown.start[0]) as usize
        };
        let centres = gather(&self.centres, &pixels.iter().map(among_centres).collect::<Vec<_>>());
        let mut sums = Sums::new(centres, source.weighting());
        sums.add_runs::<4>(&source.at(&pixels, &offsets::<4>(true))?);
        Ok(sums)
    }

    fn pixels(&self, indices: &[usize]) -> Vec<[i64; 2]> {
        indices.iter().map(|&index| pixel(self.window, index)).collect()
    }
}

/// For a row of `width` pixels, the centres from two pixels before each to two after: across, and down.
fn neighbours(centres: &[f32], width: usize, row: usize) -> [[&[f32]; 5]; 2] {
    let line = |x: usize, y: usize| &centres[(row + y) * (width + 2 * REACH) + x..][..width];
    [std::array::from_fn(|x| line(x, REACH)), std::array::from_fn(|y| line(REACH, y))]
}

/// Raises `roughness` to that of one more plane: its fourth differences, which are 0 for any cubic.
fn raise_roughness(roughness: &mut [f32], shown: &[f32], width: usize) {
    for (row, roughness) in roughness.chunks_exact_mut(width).enumerate() {
        let [across, down] = neighbours(shown, width, row).map(|lines| lines.map(|l| &l[..width]));
        for x in 0..width {
            let fourth = |[a, b, c, d, e]: [&[f32]; 5]| {
                ((a[x] + e[x]) - 4.0 * (b[x] + d[x]) + 6.0 * c[x]).abs()
            };
            let own = (fourth(across) + fourth(down)) * (1.0 / 16.0);
            // Infinities make NaN, which counts as rough.
            roughness[x] = at_least(if own < f32::MAX { own } else { f32::MAX }, roughness[x]);
        }
    }
}

/// The mean over each pixel of the parabolas through its neighbours' centres and its own.
fn smooth_means(centres: &[f32], window: Window) -> Vec<f32> {
    let (width, mut means) = (window.size[0], vec![0.0; window.len()]);
    for (row, means) in means.chunks_exact_mut(width).enumerate() {
        let [[_, left, own, right, _], [_, above, _, below, _]] = neighbours(centres, width, row);
        let around = left.iter().zip(right).zip(above.iter().zip(below));
        for ((mean, own), ((left, right), (above, below))) in means.iter_mut().zip(own).zip(around)
        {
            // This is a weighted mean of the five, so it never leaves their range.
            *mean = number(own + (((left + right) + (above + below)) - 4.0 * own) * (1.0 / 24.0));
        }
    }
    means
}
