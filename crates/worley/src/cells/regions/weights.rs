//! Works out the weights, and keeps them in layers.

use std::ops::Range;

use worley_simd::{max, min, prelude::*};

use super::listed::{Listed, Surroundings};
use crate::density::Density;
use crate::error::Error;
use crate::fill::Scratch;
use crate::pattern::Metric;
use crate::pattern::geometry::SLACK;
use crate::pattern::octaves::Octave;
use crate::samples::{Destination, MAX_LANES, Plane, Positions, Samples, Strips};
use crate::search::Batch;
use crate::specialise::specialise;
use crate::values::Needs;
use crate::worley::Worley;

/// How many blocks share a list of points, if they lie close together.
const RUN: usize = 4;

/// An F1 that leaves a lane with no weights.
const NO_SAMPLE: f32 = -1000.0;

/// One cell's weights at the samples of a block.
struct Layer {
    weights: [f32; MAX_LANES],
    cell: u32,
}

pub(super) struct Weights {
    pattern: Worley,
    density: Option<Density>,
    radius: f32,
    dimensions: usize,
    pub len: usize,
    /// Samples are cut into rows of this many, and each row into blocks.
    row: usize,
    /// Each block's layers.
    blocks: Vec<Range<usize>>,
    layers: Vec<Layer>,
    pub listed: Listed,
    near: Vec<usize>,
    /// For the batch at hand.
    f1: Plane<f32>,
}

impl Weights {
    pub fn new(
        pattern: Worley,
        density: Option<&Density>,
        radius: f32,
        dimensions: usize,
    ) -> Result<Box<Self>, Error> {
        let octaves = pattern.settings().octaves;
        if octaves != 1 {
            let problem =
                format!("regions need 1, not {octaves}: each octave has cells of its own");
            return Err(Error::option("octaves", problem));
        }
        if pattern.settings().variety > 0.0 {
            let problem = "regions need 0: they blend by distance, which weights don't keep";
            return Err(Error::option("variety", problem));
        }
        pattern.check_dimensions(dimensions)?;
        if !(0.001..=2.0).contains(&radius) {
            return Err(Error::option("radius", format!("must be from 0.001 to 2, not {radius}")));
        }
        let (blocks, layers, listed, near, f1) = Default::default();
        let (len, row) = (0, 1);
        Ok(Box::new(Self {
            pattern,
            density: density.cloned(),
            radius,
            dimensions,
            len,
            row,
            blocks,
            layers,
            listed,
            near,
            f1,
        }))
    }

    #[inline]
    #[track_caller]
    pub fn of(&self, sample: usize) -> impl Iterator<Item = (usize, f32)> {
        assert!(sample < self.len, "there are {} samples, so none is number {sample}", self.len);
        let lane = sample % self.row % MAX_LANES;
        let layers = self.layers[self.blocks[self.block_of(sample)].clone()].iter();
        layers
            .map(move |layer| (layer.cell as usize, layer.weights[lane]))
            .filter(|part| part.1 > 0.0)
    }

    #[inline]
    fn block_of(&self, sample: usize) -> usize {
        sample / self.row * self.row.div_ceil(MAX_LANES) + sample % self.row / MAX_LANES
    }

    pub fn blend(&self, values: &[f32], out: &mut [f32]) -> Result<(), Error> {
        let (cells, given) = (self.listed.used.len(), values.len());
        if given != cells {
            let problem = format!("must be one for each of the {cells} points, not {given}");
            return Err(Error::option("values", problem));
        }
        if out.len() != self.len {
            return Err(Error::Length { samples: self.len, buffer: out.len() });
        }
        let mut blocks = self.blocks.iter();
        dispatch!(self.pattern.level, simd => for row in out.chunks_mut(self.row) {
            for (out, block) in row.chunks_mut(MAX_LANES).zip(&mut blocks) {
                let means = mean(simd, &self.layers[block.clone()], values);
                match out.first_chunk_mut() {
                    Some(whole) => *whole = means,
                    None => out.copy_from_slice(&means[..out.len()]),
                }
            }
        });
        Ok(())
    }

    pub fn fill(&mut self, samples: &Samples) -> Result<(), Error> {
        let (len, dimensions) = (samples.check(std::iter::empty())?, self.dimensions);
        if samples.dimensions != dimensions {
            let problem = format!("must have {dimensions} coordinates, not {}", samples.dimensions);
            return Err(Error::option("samples", problem));
        }
        if samples.seeds.is_some() {
            return Err(Error::option("samples", "can't have seeds of their own in regions"));
        }
        (self.len, self.row) = (len, 1);
        self.blocks.clear();
        self.layers.clear();
        self.listed.clear();
        if len == 0 {
            return Ok(());
        }

        let (settings, level) = (*self.pattern.settings(), self.pattern.level);
        let needs = Needs { points: 1, ..Needs::default() };
        let (density, octave) = (self.density.clone(), Octave::lone(settings.period));
        let query = self.pattern.query(self.pattern.lattice, needs, dimensions);
        let query = query.graded(density.as_ref(), &octave);
        let warp = self.pattern.warp(false);
        Scratch::with(|Scratch { input, expanded, waves, searcher, .. }| {
            input.walk(level, (samples, len), Strips::Eagerly, &mut |input, place| {
                let (input, positions) = warp.apply(input, expanded, waves);
                let hits = searcher.search(&query, Batch::of(positions));
                let ranks = &hits.points[0][..positions.len().next_multiple_of(MAX_LANES)];
                dispatch!(level, simd => distances(simd, settings.metric, ranks, &mut self.f1));
                self.f1[positions.len()..][..MAX_LANES].fill(NO_SAMPLE);
                input.invalid.iter().for_each(|&sample| self.f1[sample] = NO_SAMPLE);
                self.weigh_batch(positions, input.is_strip, place);
            });
        });
        Ok(())
    }

    fn weigh_batch(&mut self, positions: &Positions, is_strip: bool, place: Destination) {
        self.row = if is_strip { place.stride } else { self.len };
        let in_row = self.row.div_ceil(MAX_LANES);
        self.blocks.resize(self.len / self.row * in_row, 0..0);
        let (first, step) = (self.block_of(place.start), if is_strip { in_row } else { 1 });
        let count = positions.len().div_ceil(MAX_LANES);
        specialise!(self.pattern.level, self.dimensions, |simd, D| {
            let mut shared = false;
            for block in 0..count {
                let (at, start) = (block * MAX_LANES, self.layers.len());
                if block % RUN == 0 {
                    let run = at..count.min(block + RUN) * MAX_LANES;
                    shared = self.find::<_, D>(simd, positions, run, 2.0);
                }
                if shared || self.find::<_, D>(simd, positions, at..at + MAX_LANES, 8.0) {
                    self.weigh::<_, D>(simd, positions, at, 0..MAX_LANES as u32);
                } else {
                    for lane in 0..MAX_LANES {
                        self.find::<_, D>(simd, positions, at + lane..at + lane + 1, 8.0);
                        self.weigh::<_, D>(simd, positions, at, lane as u32..lane as u32 + 1);
                    }
                }
                normalise(simd, &mut self.layers[start..]);
                self.blocks[first + block * step] = start..self.layers.len();
            }
        });
    }

    /// Sets `near` to the points that may have a weight at these samples, unless the sides of their
    /// box add up to more than `widest` cells.
    #[fearless_simd_macros::simd]
    #[inline(never)]
    fn find<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        positions: &Positions,
        samples: Range<usize>,
        widest: f32,
    ) -> bool {
        let (axes, first) = (&positions.axes, samples.start);
        let origin: [u32; D] = each!(|axis| axes[axis].corner[first]);
        let mut low: [F32s<S>; D] = each!(|axis| splat(simd, axes[axis].fraction[first]));
        let (mut high, mut f1) = (low, splat(simd, self.f1[first]));
        for vector in 0..samples.len() / lanes::<S>() {
            let at = first + vector * lanes::<S>();
            for axis in 0..D {
                let local = axes[axis].local(simd, at, origin[axis]);
                (low[axis], high[axis]) = (min(low[axis], local), max(high[axis], local));
            }
            f1 = max(f1, load(simd, &self.f1, at));
        }
        let low: [f32; D] = each!(|axis| low[axis].reduce_min());
        let half: [f32; D] = each!(|axis| 0.5 * (high[axis].reduce_max() - low[axis]));
        if 2.0 * half.iter().sum::<f32>() > widest {
            return false;
        }
        let reach = f1.reduce_max().max(0.0) + 2.0 * self.radius + SLACK;
        let around =
            Surroundings { origin, centre: each!(|axis| low[axis] + half[axis]), half, reach };
        // No metric is less than Chebyshev's, and few are less than Euclid's.
        let metric = match self.pattern.settings().metric {
            Metric::Euclidean | Metric::Manhattan => Metric::Euclidean,
            _ => Metric::Chebyshev,
        };
        self.listed.find(
            simd,
            (&self.pattern, self.density.as_ref(), metric),
            &around,
            &mut self.near,
        );
        true
    }

    /// Adds a layer for each of `near` that has a weight in these lanes of the block at `at`.
    #[fearless_simd_macros::simd]
    #[inline(never)]
    fn weigh<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        positions: &Positions,
        at: usize,
        wanted: Range<u32>,
    ) {
        let (metric, falloff) = (self.pattern.settings().metric, 0.5 / self.radius);
        let corners: [&[u32]; D] = each!(|axis| &positions.axes[axis].corner[at..][..MAX_LANES]);
        let fractions: [&[f32]; D] =
            each!(|axis| &positions.axes[axis].fraction[at..][..MAX_LANES]);
        let f1 = &self.f1[at..][..MAX_LANES];
        for &candidate in &self.near {
            let point = &self.listed.candidates[candidate];
            let (mut weights, mut any) = ([0.0; MAX_LANES], false);
            for vector in 0..MAX_LANES / lanes::<S>() {
                let lane = vector * lanes::<S>();
                let offset: [F32s<S>; D] = each!(|axis| {
                    let cells =
                        (load(simd, corners[axis], lane) - point.corner[axis]).cast_signed();
                    cells.to_float::<F32s<S>>()
                        + (load(simd, fractions[axis], lane) - point.fraction[axis])
                });
                let excess = metric.distance_of(metric.rank(simd, offset)) - load(simd, f1, lane);
                let rest = splat(simd, 1.0f32) - excess * falloff;
                let number = lane_numbers(simd) + (lane as u32).wrapping_sub(wanted.start);
                let counts = rest.simd_gt(0.0) & number.simd_lt(wanted.end - wanted.start);
                store(counts.select(rest * rest * rest, splat(simd, 0.0f32)), &mut weights, lane);
                any |= counts.any_true();
            }
            if any {
                self.layers.push(Layer { weights, cell: self.listed.index_of(candidate) });
            }
        }
    }
}

#[inline(always)]
fn distances<S: Simd>(simd: S, metric: Metric, ranks: &[f32], out: &mut [f32]) {
    for at in (0..ranks.len()).step_by(lanes::<S>()) {
        store(metric.distance_of(load(simd, ranks, at)), out, at);
    }
}

/// Makes each lane's weights sum to one. A layer that only other lanes use adds zero, so a lane's
/// result does not depend on which samples share its block.
#[fearless_simd_macros::simd]
fn normalise<S: Simd>(simd: S, layers: &mut [Layer]) {
    for vector in 0..MAX_LANES / lanes::<S>() {
        let (lane, mut total) = (vector * lanes::<S>(), splat(simd, 0.0f32));
        for layer in &*layers {
            total += load(simd, &layer.weights, lane);
        }
        // The nearest point weighs one, so this changes only lanes with no sample.
        let total = max(total, splat(simd, 1.0f32));
        for layer in &mut *layers {
            store(load(simd, &layer.weights, lane) / total, &mut layer.weights, lane);
        }
    }
}

#[inline(always)]
fn mean<S: Simd>(simd: S, layers: &[Layer], values: &[f32]) -> [f32; MAX_LANES] {
    let mut means = [0.0; MAX_LANES];
    for vector in 0..MAX_LANES / lanes::<S>() {
        let lane = vector * lanes::<S>();
        // Adding to negative zero changes no bit of any number.
        let (mut sum, mut any) = (splat(simd, -0.0f32), Mask::<S>::splat(simd, false));
        for layer in layers {
            let weights = load(simd, &layer.weights, lane);
            let counts = weights.simd_gt(0.0);
            sum = counts.select(sum + weights * values[layer.cell as usize], sum);
            any |= counts;
        }
        store(any.select(sum, splat(simd, f32::NAN)), &mut means, lane);
    }
    means
}
