//! The points in the windows of a pack of samples.

use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::{align_stack, is_tuned, prelude::*};

use crate::index::advance;
use crate::pattern::Layout;
use crate::pattern::hasher::Hasher;
use crate::pattern::lattice::Lattice;
use crate::pattern::variety::Weights;
use crate::plan::Stencil;
use crate::query::Query;
use crate::samples::{BATCH, Positions};
use crate::search::reduce::Source;
use crate::search::runs::{Runs, Step};
use crate::search::span::Span;
use crate::search::stencil::{FACE, face_cell};
use crate::search::tag::tag_of;
use crate::search::trace::{Sighting, Sights};

/// Cells of a stencil that differ only along x.
struct Row {
    /// The steps to its first cell.
    steps: [usize; 4],
    xs: Range<usize>,
}

#[derive(Default)]
pub(in crate::search) struct List {
    /// The steps along each axis.
    steps: usize,
    /// A square's are in lattice order.
    rows: Vec<Row>,
    /// From the first whole cache line on: each point's offsets from the samples, axis by axis.
    offsets: Vec<f32>,
    /// Each point's tag, less that of its window's first cell.
    tags: Vec<u32>,
    /// Each point's lifts, if the points have weights.
    lifts: Vec<f32>,
}

impl List {
    /// Lays out a stencil's rows.
    pub fn start(&mut self, stencil: Stencil, dimensions: usize) {
        self.rows.clear();
        self.steps = stencil.width() + usize::from(stencil == Stencil::Faces);
        if let Stencil::Square(width) = stencil {
            let mut steps = [0; 4];
            loop {
                self.rows.push(Row { steps, xs: 0..width });
                if !advance(&mut steps[1..dimensions], &[width; 3]) {
                    return;
                }
            }
        }
        for across in 0..dimensions {
            for steps in (0..1 << (dimensions - 1)).map(|number| face_cell(across, number)) {
                match steps[0] {
                    0 => self.rows.push(Row { steps, xs: 0..2 }),
                    FACE => self.rows.push(Row { steps, xs: FACE..FACE + 1 }),
                    _ => {}
                }
            }
        }
    }

    /// Gives back the memory of a freakishly wide window.
    pub fn release_if_huge(&mut self) {
        if self.offsets.len() > 1 << 20 {
            *self = Self::default();
        }
    }

    /// How many numbers come before the first whole cache line of `offsets`.
    #[inline(always)]
    fn skip(&self) -> usize {
        self.offsets.as_ptr().align_offset(64).min(self.offsets.len())
    }

    /// Lists the points of the windows of a `pack` of `N` vectors: some positions, from an index on.
    #[inline(always)]
    pub(super) fn fill<S: Simd, const D: usize, const N: usize>(
        &mut self,
        simd: S,
        query: &Query,
        runs: &Runs,
        pack: (&Positions, usize),
    ) -> Points<'_, S, N> {
        // The list seldom has to grow, so it does that only once it has proved too short.
        loop {
            match self.try_fill::<S, D, N>(simd, query, runs, pack) {
                Some(len) => {
                    return Points {
                        simd,
                        offsets: &self.offsets[self.skip()..],
                        tags: &self.tags[..len],
                        lifts: if query.weights.is_some() { &self.lifts } else { &[] },
                        area: query.area,
                    };
                }
                None => self.grow(),
            }
        }
    }

    #[cold]
    fn grow(&mut self) {
        self.offsets.resize(2 * self.offsets.len() + 4096, 0.0);
        // The smallest point has two axes of four lanes.
        self.tags.resize(self.offsets.len() / 8, 0);
        self.lifts.resize(self.offsets.len() / 2, 0.0);
    }

    /// Says how many points there are, unless there is no room for them all.
    #[simd]
    #[inline(never)]
    fn try_fill<S: Simd, const D: usize, const N: usize>(
        &mut self,
        simd: S,
        query: &Query,
        runs: &Runs,
        pack: (&Positions, usize),
    ) -> Option<usize> {
        align_stack(simd);
        let (lattice, runs) = (&query.lattice, (runs, &query.lattice.hasher));
        let weights = query.weights.map(|weights| (weights, query.area));
        // The cheapest lattices are compiled with what is known of them as constants.
        match (lattice.phase, weights) {
            (None, None) if const { is_tuned::<S>() } && lattice.has_one_point() => {
                let layout = if lattice.layout == Layout::Hex { Layout::Hex } else { Layout::Grid };
                self.place::<S, D, N>(
                    simd,
                    (&Lattice { layout, points: 1, phase: None, ..*lattice }, None),
                    runs,
                    pack,
                )
            }
            (None, None)
                if const { is_tuned::<S>() && D < 4 } && lattice.layout == Layout::Grid =>
            {
                self.place::<S, D, N>(
                    simd,
                    (&Lattice { layout: Layout::Grid, phase: None, ..*lattice }, None),
                    runs,
                    pack,
                )
            }
            (None, None)
                if const { is_tuned::<S>() && D < 4 } && lattice.layout == Layout::Poisson =>
            {
                self.place::<S, D, N>(
                    simd,
                    (&Lattice { layout: Layout::Poisson, phase: None, ..*lattice }, None),
                    runs,
                    pack,
                )
            }
            (None, Some(_))
                if const { is_tuned::<S>() && D < 4 } && lattice.layout == Layout::Grid =>
            {
                let lattice = Lattice { layout: Layout::Grid, phase: None, ..*lattice };
                self.place::<S, D, N>(simd, (&lattice, weights), runs, pack)
            }
            _ => self.place::<S, D, N>(simd, (&{ *lattice }, weights), runs, pack),
        }
    }

    #[inline(always)]
    fn place<S: Simd, const D: usize, const N: usize>(
        &mut self,
        simd: S,
        (lattice, weights): (&Lattice, Option<(Weights, f32)>),
        (runs, hasher): (&Runs, &Hasher),
        pack: (&Positions, usize),
    ) -> Option<usize> {
        let skip = self.skip();
        let mut room =
            self.offsets[skip..].chunks_exact_mut(D * N * lanes::<S>()).zip(&mut self.tags);
        let capacity = room.len();
        // Rounding changes nothing, but shows the compiler that the pack's vectors lie together.
        let (positions, first) = (pack.0, pack.1 % BATCH / (N * lanes::<S>()) * (N * lanes::<S>()));
        let runs = runs.steps::<D>(self.steps);
        let (at, needs_wrapped) =
            (|n: usize| first + n * lanes::<S>(), lattice.needs_wrapped_cells(D));
        let starts: [[U32s<S>; N]; D] = match needs_wrapped {
            true => {
                each!(|axis| each!(
                    |n| Span::load(simd, &positions.axes[axis], at(n), self.steps).first
                ))
            }
            false => [[splat(simd, 0u32); N]; D],
        };
        let wrapped = {
            #[inline(always)]
            |axis: usize, step: usize, n: usize| match lattice.hasher.period[axis] {
                0 => starts[axis][n] + step as u32,
                _ => wrap(simd, hasher, axis, starts[axis][n] + step as u32),
            }
        };
        for Row { steps, xs } in &self.rows {
            let mut cell: [&Step; D] = each!(|axis| &runs[axis][steps[axis]]);
            let rows = lattice.rows::<S, D, N>(
                simd,
                #[inline(always)]
                |axis, n| cell[axis].hash.load(simd, at(n)),
                #[inline(always)]
                |axis, n| wrapped(axis, steps[axis], n),
            );
            let mut cell_tag = tag_of(*steps);
            for x in xs.clone() {
                cell[0] = &runs[0][x];
                let mut slots = lattice.slots::<S, D, N>(
                    simd,
                    &rows,
                    each!(|n| cell[0].hash.load(simd, at(n))),
                    #[inline(always)]
                    |n| wrapped(0, x, n),
                );
                loop {
                    let (point, tag) = room.next()?;
                    if let Some((weights, area)) = weights {
                        let lifts =
                            &mut self.lifts[(capacity - room.len() - 1) * N * lanes::<S>()..];
                        for n in 0..N {
                            store(
                                weights.lifts::<S>(slots.keys[n], splat(simd, area)),
                                lifts,
                                n * lanes::<S>(),
                            );
                        }
                    }
                    *tag = cell_tag + slots.number;
                    for axis in 0..D {
                        let offsets = lattice.offsets(
                            (&rows, &slots),
                            axis,
                            #[inline(always)]
                            |n| cell[axis].shift.load(simd, at(n)),
                        );
                        for n in 0..N {
                            store(offsets[n], point, (axis * N + n) * lanes::<S>());
                        }
                    }
                    if !lattice.next_slot(&mut slots) {
                        break;
                    }
                }
                cell_tag += tag_of([1]);
            }
        }
        Some(capacity - room.len())
    }
}

/// [`Hasher::wrap`] as a call of its own. Few lattices need it, and it would slow the others' loops.
#[simd]
#[inline(never)]
fn wrap<S: Simd>(simd: S, hasher: &Hasher, axis: usize, cell: U32s<S>) -> U32s<S> {
    hasher.wrap(simd, axis, cell)
}

/// A list that has been filled for `N` vectors of samples.
#[derive(Clone, Copy)]
pub(super) struct Points<'a, S, const N: usize> {
    simd: S,
    offsets: &'a [f32],
    tags: &'a [u32],
    lifts: &'a [f32],
    area: f32,
}

impl<S: Simd, const D: usize, const N: usize> Sights<S, D> for Points<'_, S, N> {
    #[inline(always)]
    fn count(self) -> usize {
        self.tags.len()
    }

    #[inline(always)]
    fn get(self, simd: S, index: usize, at: usize) -> Sighting<S, D> {
        let pack = N * lanes::<S>();
        let lift = match self.lifts {
            [] => splat(simd, 0.0f32),
            lifts => load(simd, lifts, index * pack + at % pack),
        };
        let offset = self.offset(&self.offsets[index * D * pack..], at);
        Sighting { offset, lift, area: splat(simd, self.area), tag: splat(simd, self.tags[index]) }
    }
}

impl<'a, S: Simd, const D: usize, const N: usize> Source<S, D> for Points<'a, S, N> {
    type Point = &'a [f32];

    #[inline(always)]
    fn points(self) -> impl Iterator<Item = (&'a [f32], u32)> {
        self.offsets.chunks_exact(D * N * lanes::<S>()).zip(self.tags.iter().copied())
    }

    #[inline(always)]
    fn offset(self, point: &[f32], at: usize) -> [F32s<S>; D] {
        let (pack, point) = (N * lanes::<S>(), &point[..D * N * lanes::<S>()]);
        each!(|axis| load(self.simd, point, axis * pack + at % pack / lanes::<S>() * lanes::<S>()))
    }
}
