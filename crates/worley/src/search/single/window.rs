//! The cells around one sample: four across in x and y, and `DEPTH` along the other axes.

use worley_simd::{least, prelude::*};

use crate::pattern::geometry::SLACK;
use crate::pattern::hasher::AxisHash;
use crate::pattern::lattice::Lattice;
use crate::search::span::Span;

/// Each four lanes hold a run of cells. Along y, later blocks of lanes start further on in theirs,
/// so turning the run within the blocks pairs every x with every y, and moves nothing between them.
const STEPS: [[u32; 16]; 2] = [
    [0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3],
    [0, 1, 2, 3, 1, 2, 3, 0, 2, 3, 0, 1, 3, 0, 1, 2],
];

/// One coordinate of a cell in each lane.
#[derive(Clone, Copy)]
pub(in crate::search) struct Run<S: Simd> {
    pub cell: U32s<S>,
    pub hash: AxisHash<S>,
    /// Turns a biased coordinate in the cell into an offset from the sample.
    shift: F32s<S>,
}

impl<S: Simd> Run<S> {
    #[inline(always)]
    fn map(self, change: impl Fn(U32s<S>) -> U32s<S>) -> Self {
        let hash = AxisHash { wrapped: change(self.hash.wrapped), hash: change(self.hash.hash) };
        Self {
            cell: change(self.cell),
            hash,
            shift: F32s::<S>::from_bits(change(self.shift.to_bits())),
        }
    }

    /// Moves each block's lanes along by as many steps as a vector has blocks.
    #[inline(always)]
    fn turned(self) -> Self {
        self.map(
            #[inline(always)]
            |run| match lanes::<S>() {
                4 => run.slide_within_blocks::<1>(run),
                _ => run.slide_within_blocks::<2>(run),
            },
        )
    }
}

/// A point in each lane.
#[derive(Clone, Copy)]
pub(in crate::search) struct Sighting<S: Simd, const D: usize> {
    pub cell: [Run<S>; D],
    pub slot: u32,
    /// The point minus the sample.
    pub offset: [F32s<S>; D],
}

pub(in crate::search) struct Window<S: Simd, const D: usize, const DEPTH: usize> {
    runs: [Run<S>; D],
    /// A distance within which no point outside the window lies.
    pub horizon: F32s<S>,
}

impl<S: Simd, const D: usize, const DEPTH: usize> Window<S, D, DEPTH> {
    #[inline(always)]
    pub fn new(simd: S, lattice: &Lattice, position: [f64; D]) -> Self {
        let mut horizon = splat(simd, 1.5 - lattice.overhang() - SLACK);
        let runs = each!(|axis| {
            let span = Span::around(simd, position[axis], if axis < 2 { 4 } else { DEPTH });
            if axis >= 2 && DEPTH < 4 {
                horizon = least(horizon, span.horizon(0.0));
            }
            let (steps, salt) = (
                load(simd, &STEPS[usize::from(axis == 1)], 0),
                lattice.hasher.salt(simd, axis, None, 0),
            );
            let hash = lattice.hasher.axis_hash_at(simd, axis, (span.first, steps), salt);
            Run { cell: span.first + steps, hash, shift: span.shifts(steps) }
        });
        Self { runs, horizon }
    }

    /// Visits every point once, in no useful order.
    #[inline(always)]
    pub fn visit<const UNROLLED: bool>(
        &self,
        simd: S,
        lattice: &Lattice,
        mut visit: impl FnMut(Sighting<S, D>),
    ) {
        // Unrolled, the general searches would be no faster, and would take long to compile.
        let [layers, vectors] = [DEPTH.pow(D as u32 - 2), 16 / lanes::<S>()]
            .map(|count| if UNROLLED { count } else { std::hint::black_box(count) });
        for layer in 0..layers {
            let mut cell: [Run<S>; D] = each!(|axis| match axis {
                0 | 1 => self.runs[axis],
                _ => {
                    let step = if axis == 2 { layer % DEPTH } else { layer / DEPTH };
                    self.runs[axis].map(
                        #[inline(always)]
                        |run| splat(simd, run[step % 4]),
                    )
                }
            });
            for _ in 0..vectors {
                lattice.visit_offsets(
                    simd,
                    &each!(|axis| cell[axis].hash),
                    each!(|axis| cell[axis].shift),
                    #[inline(always)]
                    |slot, offset| visit(Sighting { cell, slot: slot.number, offset }),
                );
                cell[1] = cell[1].turned();
            }
        }
    }
}
