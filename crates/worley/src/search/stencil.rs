//! The [stencils](Stencil): as types, so that kernels can be compiled for each, and what they prove.

use worley_simd::{least, prelude::*};

use super::ranks::{keep_least, no_ranks};
use super::span::Span;
use crate::pattern::Metric;
use crate::pattern::geometry::SLACK;
use crate::pattern::lattice::Lattice;
use crate::plan::Stencil;
use crate::samples::Positions;

pub(super) trait Cells: Copy {
    /// Whether the whole square of [`Self::width`] is measured. If not, an earlier pass did that.
    const HAS_SQUARE: bool = true;
    /// Whether each axis has one more step, [`FACE`], to the cell across the nearer face.
    const HAS_FACES: bool = false;

    /// How many cells along each axis lie in order around the sample.
    fn width(self) -> usize;

    /// The steps along each axis, in all.
    #[inline(always)]
    fn steps(self) -> usize {
        self.width() + usize::from(Self::HAS_FACES)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Square<const WIDTH: usize>;

/// A square whose width is known only at run time.
#[derive(Clone, Copy)]
pub(super) struct AnySquare(pub usize);

/// The faces of the core, and perhaps the `CORE` too.
#[derive(Clone, Copy)]
pub(super) struct Faces<const CORE: bool>;

impl<const WIDTH: usize> Cells for Square<WIDTH> {
    #[inline(always)]
    fn width(self) -> usize {
        WIDTH
    }
}

impl Cells for AnySquare {
    #[inline(always)]
    fn width(self) -> usize {
        self.0
    }
}

impl<const CORE: bool> Cells for Faces<CORE> {
    const HAS_SQUARE: bool = CORE;
    const HAS_FACES: bool = true;

    #[inline(always)]
    fn width(self) -> usize {
        2
    }
}

/// Where the [step to the face](super::span::Span::face_step) is kept: after the core's two.
pub(super) const FACE: usize = 2;

/// The steps to one of the 2^(D−1) cells across the core's nearer face on an axis.
#[inline(always)]
pub(super) fn face_cell(across: usize, number: usize) -> [usize; 4] {
    // Whichever axis is left out, the core's corners of even parity give each cell once.
    let corner = number << 1 | (number.count_ones() as usize & 1);
    each!(|axis| if axis == across { FACE } else { corner >> axis & 1 })
}

/// How far from its sample any point outside a stencil is at least.
pub(super) struct Horizons<'a, const D: usize> {
    positions: &'a Positions,
    width: usize,
    insets: [f32; D],
}

impl<'a, const D: usize> Horizons<'a, D> {
    #[inline(always)]
    pub fn new(lattice: &Lattice, stencil: Stencil, positions: &'a Positions) -> Self {
        Self { positions, width: stencil.width(), insets: each!(|axis| lattice.inset(axis)) }
    }

    /// The square's two least along any axes, for the vector of samples from `at` on.
    #[inline(always)]
    fn least_two<S: Simd>(&self, simd: S, at: usize) -> [F32s<S>; 2] {
        let mut least_two = no_ranks::<S, 2>(simd);
        for axis in 0..D {
            let span = Span::load(simd, &self.positions.axes[axis], at, self.width);
            keep_least(&mut least_two, span.horizon(self.insets[axis]));
        }
        least_two
    }

    /// That of a square, as a distance in any metric.
    #[inline(always)]
    pub fn of_square<S: Simd>(&self, simd: S, at: usize) -> F32s<S> {
        self.least_two(simd, at)[0]
    }

    /// That of the core and its faces, as a Euclidean rank.
    #[inline(always)]
    pub fn past_faces<S: Simd>(&self, simd: S, at: usize) -> F32s<S> {
        // Any other cell is past two faces, or a whole cell away.
        let whole_cell = Metric::Euclidean.rank_of(1.0 + self.insets[0] - SLACK);
        least(Metric::Euclidean.rank(simd, self.least_two(simd, at)), splat(simd, whole_cell))
    }

    /// That of either, as a Euclidean rank.
    #[inline(always)]
    pub fn rank<S: Simd>(&self, simd: S, stencil: Stencil, at: usize) -> F32s<S> {
        match stencil {
            Stencil::Square(_) => Metric::Euclidean.rank_of(self.of_square(simd, at)),
            Stencil::Faces | Stencil::CoreAndFaces => self.past_faces(simd, at),
        }
    }
}
