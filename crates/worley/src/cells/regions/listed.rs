//! The points around the samples at hand, and those that have had a weight.

use std::collections::HashMap;

use worley_simd::{greatest, prelude::*};

use crate::cells::points::Listing;
use crate::density::Density;
use crate::pattern::snap::split;
use crate::pattern::{Metric, Point};
use crate::samples::MAX_LANES;
use crate::worley::Worley;

/// A point that may have a weight.
pub(super) struct Candidate {
    /// Its position, split as a sample's is.
    pub corner: [u32; 4],
    pub fraction: [f32; 4],
    point: Point<4>,
    /// Its index in [`Listed::used`], once that is known.
    index: Option<u32>,
}

/// A box of samples, and how far from it a point can have a weight.
pub(super) struct Surroundings<const D: usize> {
    pub origin: [u32; D],
    /// Measured from `origin`.
    pub centre: [f32; D],
    pub half: [f32; D],
    pub reach: f32,
}

#[derive(Default)]
pub(super) struct Listed {
    /// Every point from `bounds[0]` up to `bounds[1]`, in lattice order.
    pub candidates: Vec<Candidate>,
    bounds: [[f64; 4]; 2],
    /// The candidates' coordinates, measured from `bounds[0]`.
    places: [Vec<f32>; 4],
    spare: Vec<Point<4>>,
    /// The points that have had a weight.
    pub used: Vec<Point<4>>,
    indices: HashMap<([i32; 4], u32), u32>,
}

impl Listed {
    /// Forgets which points were used. The candidates may well serve the next chunk too.
    pub fn clear(&mut self) {
        self.used.clear();
        self.indices.clear();
        self.candidates.iter_mut().for_each(|candidate| candidate.index = None);
    }

    /// A candidate's index in `used`.
    #[inline(always)]
    pub fn index_of(&mut self, candidate: usize) -> u32 {
        self.candidates[candidate].index.unwrap_or_else(|| self.look_up(candidate))
    }

    #[inline(never)]
    fn look_up(&mut self, candidate: usize) -> u32 {
        let Candidate { point, index, .. } = &mut self.candidates[candidate];
        *index.insert(*self.indices.entry((point.cell, point.slot)).or_insert_with(|| {
            self.used.push(*point);
            self.used.len() as u32 - 1
        }))
    }

    /// Sets `near` to the candidates within reach of a box, which are listed afresh if need be.
    #[inline(always)]
    pub fn find<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        (pattern, density, metric): (&Worley, Option<&Density>, Metric),
        around: &Surroundings<D>,
        near: &mut Vec<usize>,
    ) {
        let centre: [f64; D] =
            each!(|axis| f64::from(around.origin[axis] as i32) + f64::from(around.centre[axis]));
        let min: [f64; D] =
            each!(|axis| centre[axis] - f64::from(around.half[axis] + around.reach));
        let max: [f64; D] =
            each!(|axis| centre[axis] + f64::from(around.half[axis] + around.reach));
        if (0..D).any(|axis| min[axis] < self.bounds[0][axis] || max[axis] >= self.bounds[1][axis])
        {
            self.list((pattern, density), &min, &max);
        }
        let centre: [f32; D] = each!(|axis| (centre[axis] - self.bounds[0][axis]) as f32);
        near.clear();
        for at in (0..self.candidates.len()).step_by(lanes::<S>()) {
            let gap: [F32s<S>; D] = each!(|axis| {
                let offset = load(simd, &self.places[axis], at) - centre[axis];
                greatest(offset.abs() - around.half[axis], splat(simd, 0.0f32))
            });
            let mut within =
                metric.rank(simd, gap).simd_le(metric.rank_of(around.reach)).to_bitmask();
            while within != 0 {
                near.push(at + within.trailing_zeros() as usize);
                within &= within - 1;
            }
        }
    }

    #[inline(never)]
    fn list(&mut self, (pattern, density): (&Worley, Option<&Density>), min: &[f64], max: &[f64]) {
        let dimensions = min.len();
        let [low, high] = &mut self.bounds;
        for axis in 0..dimensions {
            // Whole cells cost no more to list, and serve the next samples too.
            let overhang = f64::from(-pattern.lattice.inset(axis)).max(0.0) + 1e-3;
            low[axis] = (min[axis] - overhang).floor() + overhang;
            high[axis] = (max[axis] + overhang).ceil() - overhang;
        }
        let mut listing = Listing::new(*pattern, density, &low[..dimensions], &high[..dimensions]);
        listing.pending = std::mem::take(&mut self.spare);
        self.candidates.clear();
        self.candidates.extend(listing.by_ref().map(|point| {
            let parts = point.position.map(split);
            let (corner, fraction) = (parts.map(|part| part.0), parts.map(|part| part.1));
            Candidate { corner, fraction, point, index: None }
        }));
        self.spare = listing.pending;
        for (axis, places) in self.places[..dimensions].iter_mut().enumerate() {
            let place = |candidate: &Candidate| (candidate.point.position[axis] - low[axis]) as f32;
            places.clear();
            places.extend(self.candidates.iter().map(place).chain([1e6; MAX_LANES]));
        }
    }
}
