//! What each of a tile's points adds to a rank, along each axis.

use worley_simd::prelude::*;

use super::form::Form;
use crate::pattern::Metric;
use crate::samples::{MAX_LANES, Plane, vectors};

/// The most patches that a tile has.
pub(super) const MOST_PATCHES: usize = 32;

/// The most samples that a tile has along x, y and z, unless its terms are spread.
pub(super) const MOST: [usize; 3] = [1024, 64, 16];

/// The most that it has if they are.
pub(super) const MOST_SPREAD: [usize; 3] = [64, 16, 16];

/// One point's terms. In a volume they are *spread* out as whole vectors, which an addition can take
/// straight from memory. An image would not use each one often enough for that to pay.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Terms {
    /// For each layer: the term of w, that of z, and the lift.
    layers: [f32; MOST[2]],
    x: f32,
    /// The bits that the block's namer gave the point.
    pub name: f32,
    /// For each row: a number, or a vector if spread.
    rows: Aligned<{ MOST_SPREAD[1] * MAX_LANES }>,
    /// For each column, if spread. The size makes an odd number of cache lines in all.
    columns: Aligned<{ MOST_SPREAD[0] + MAX_LANES }>,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Aligned<const N: usize>([f32; N]);

impl Default for Terms {
    fn default() -> Self {
        let (rows, columns) = (Aligned([0.0; _]), Aligned([0.0; _]));
        Self { layers: [0.0; _], x: 0.0, name: 0.0, rows, columns }
    }
}

/// Where a group of vectors starts in its tile, and its coordinates along x.
#[derive(Clone, Copy)]
pub(super) struct Group<S: Simd, const ACROSS: usize> {
    pub first: [usize; 3],
    pub xs: [F32s<S>; ACROSS],
}

impl Terms {
    /// Works out the terms of the point at `place`, for a tile with these coordinates.
    #[inline(always)]
    pub fn set<S: Simd, const D: usize, const SPREAD: bool>(
        &mut self,
        simd: S,
        metric: Metric,
        (place, lift): ([f32; D], f32),
        (local, size): (&[Plane<f32>; 4], [usize; 4]),
    ) {
        self.x = place[0];
        if SPREAD {
            for at in vectors::<S>(0..size[0].min(MOST_SPREAD[0])) {
                store(metric.term(load(simd, &local[0], at) - place[0]), &mut self.columns.0, at);
            }
            let mut terms = [0.0; MOST_SPREAD[1]];
            for at in vectors::<S>(0..terms.len()) {
                store(metric.term(load(simd, &local[1], at) - place[1]), &mut terms, at);
            }
            // From memory, filling a vector with a number takes no shuffle.
            for (row, &term) in std::hint::black_box(&terms).iter().enumerate() {
                store(splat(simd, term), &mut self.rows.0, row * lanes::<S>());
            }
        } else {
            for at in vectors::<S>(0..size[1].min(MOST[1])) {
                store(metric.term(load(simd, &local[1], at) - place[1]), &mut self.rows.0, at);
            }
        }
        for at in vectors::<S>(0..if D == 2 { 1 } else { MOST[2] }) {
            let mut layer = splat(simd, 0.0f32);
            for axis in 2..D {
                let samples =
                    if axis == 2 { load(simd, &local[2], at) } else { splat(simd, local[axis][0]) };
                let term = metric.term(samples - place[axis]);
                layer = if axis == 2 { term } else { metric.join(layer, term) };
            }
            store(layer + lift, &mut self.layers, at);
        }
    }

    /// The point's ranks at a group of `N` vectors, `ACROSS` to a row.
    #[inline(always)]
    pub fn ranks<S: Simd, F: Form, const ACROSS: usize, const N: usize>(
        &self,
        Group { first: [x, y, z], xs }: Group<S, ACROSS>,
    ) -> [F32s<S>; N] {
        // A group starts at a multiple of its size, so the masks only rule out bounds checks.
        let (simd, most) = (xs[0].token(), if F::IS_SPREAD { MOST_SPREAD } else { MOST });
        let (x, y) = (x & (most[0] - ACROSS * lanes::<S>()), y & (most[1] - N / ACROSS));
        let rest: [F32s<S>; ACROSS] = each!(|n| {
            let column = match F::IS_SPREAD {
                true => load(simd, &self.columns.0, x + n * lanes::<S>()),
                false => F::METRIC.term(xs[n] - self.x),
            };
            if F::HAS_LAYERS {
                F::METRIC.join(column, splat(simd, self.layers[z % MOST[2]]))
            } else {
                column
            }
        });
        each!(|n| {
            let row = match F::IS_SPREAD {
                true => load(simd, &self.rows.0, (y + n / ACROSS) * lanes::<S>()),
                false => splat(simd, self.rows.0[y + n / ACROSS]),
            };
            F::METRIC.join(rest[n % ACROSS], row)
        })
    }
}
