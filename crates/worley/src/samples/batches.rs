//! Cuts any samples into batches, and says where each batch's results go.

use worley_simd::{Level, prefetch, prelude::*};

use super::plane::{BATCH, MAX_LANES, Plane};
use super::positions::Positions;
use super::source::{GridAxes, Samples, Source};
use crate::index::{offset, pieces, strides};

/// Where a batch's samples are in the caller's buffers: in `rows` runs of `width`.
#[derive(Clone, Copy)]
pub(crate) struct Destination {
    pub start: usize,
    pub width: usize,
    pub rows: usize,
    pub stride: usize,
}

impl Destination {
    /// Calls `put` with each run of [`MAX_LANES`] samples: where it is in the batch, and its items in `out`.
    #[inline(always)]
    pub fn write<S: Simd, T: Copy + Default>(
        &self,
        simd: S,
        out: &mut [T],
        put: impl Fn(usize, &mut [T; MAX_LANES]),
    ) {
        let (runs, stride) = if self.rows == 1 {
            (self.width / MAX_LANES, MAX_LANES)
        } else {
            (self.rows, self.stride)
        };
        let whole = if self.width < MAX_LANES { 0 } else { runs };
        for run in 0..whole {
            // No processor foresees that the next strip is to the right of this one.
            prefetch(simd, out.as_ptr().wrapping_add(self.start + run * stride + 2 * MAX_LANES), 1);
            put(
                run * MAX_LANES,
                out[self.start + run * stride..].first_chunk_mut().expect("lengths were checked"),
            );
        }
        let rest = self.width % MAX_LANES;
        for run in (whole..whole + self.rows).filter(|_| rest > 0) {
            let (out, mut padded) =
                (&mut out[self.start + run * stride..][..rest], [T::default(); MAX_LANES]);
            padded[..rest].copy_from_slice(out);
            put(run * MAX_LANES, &mut padded);
            out.copy_from_slice(&padded[..rest]);
        }
    }

    #[inline(always)]
    pub fn copy<S: Simd, T: Copy + Default>(&self, simd: S, out: &mut [T], plane: &Plane<T>) {
        self.write(
            simd,
            out,
            #[inline(always)]
            |at, out| out.copy_from_slice(&plane[at..][..MAX_LANES]),
        );
    }

    /// The index in the caller's buffers of any sample. Padding has that of the sample that it repeats.
    #[inline(always)]
    pub fn nearest_index(&self, sample: usize) -> usize {
        let (row, column) =
            if self.rows == 1 { (0, sample) } else { (sample / MAX_LANES, sample % MAX_LANES) };
        self.start + row * self.stride + column.min(self.width - 1)
    }

    /// The index in the caller's buffers of a sample of a batch that is not a strip.
    pub fn index(&self, sample: usize) -> usize {
        self.start + sample
    }
}

/// The batch that is being worked on.
#[derive(Default)]
pub(crate) struct Input {
    /// Whether `positions` holds the axes of a strip of a grid, and not yet its samples.
    pub is_strip: bool,
    pub positions: Positions,
    pub seeds: Plane<u32>,
    /// The samples that are out of range, and stand at the origin instead.
    pub invalid: Vec<usize>,
}

/// Which grids are cut into *strips*, [`MAX_LANES`] samples wide, whose samples lie close together.
/// Other grids are listed in the order of their buffer, which leaves no lane idle.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Strips {
    /// Any with two rows of four samples.
    Eagerly,
    /// Only those whose strips are tall enough to set up, and keep two thirds of their lanes busy.
    IfWellFilled,
    Never,
}

impl Strips {
    fn suit(self, [width, height, ..]: [usize; 4]) -> bool {
        let is_filled = width >= 2 * MAX_LANES || 3 * width > 2 * width.next_multiple_of(MAX_LANES);
        match self {
            Self::Eagerly => width >= 4 && height > 1,
            Self::IfWellFilled => is_filled && height >= 8,
            Self::Never => false,
        }
    }
}

impl Input {
    /// Loads each batch of `len` samples in turn, and calls `work` on it.
    pub fn walk(
        &mut self,
        level: Level,
        (samples, len): (&Samples, usize),
        strips: Strips,
        work: &mut dyn FnMut(&mut Self, Destination),
    ) {
        let dimensions = samples.dimensions;
        self.positions.dimensions = dimensions;
        if let Source::Grid(grid_axes) = &samples.source
            && strips.suit(grid_axes.size())
            && grid_axes.is_in_range(dimensions)
        {
            return self.walk_strips(level, grid_axes, samples.seeds, work);
        }

        for start in (0..len).step_by(BATCH) {
            let width = BATCH.min(len - start);
            self.is_strip = false;
            self.invalid.clear();
            let (positions, invalid, run) =
                (&mut self.positions, &mut self.invalid, (start, width));
            dispatch!(level, simd => match &samples.source {
                Source::Points(points) => positions.load_points(simd, points, run, invalid),
                Source::Grid(grid_axes) => positions.load_in_order(simd, grid_axes, run, invalid),
            });
            if let Some(seeds) = samples.seeds {
                self.seeds[..width].copy_from_slice(&seeds[start..][..width]);
            }
            work(self, Destination { start, width, rows: 1, stride: 0 });
        }
    }

    fn walk_strips(
        &mut self,
        level: Level,
        grid_axes: &GridAxes,
        seeds: Option<&[u32]>,
        work: &mut dyn FnMut(&mut Self, Destination),
    ) {
        let strides = strides(grid_axes.size());
        self.invalid.clear();
        for (start, size) in pieces(grid_axes.size(), [MAX_LANES, BATCH / MAX_LANES, 1, 1]) {
            self.is_strip = true;
            dispatch!(level, simd => self.positions.load_grid(simd, grid_axes, start, size));
            let place = Destination {
                start: offset(start, strides),
                width: size[0],
                rows: size[1],
                stride: strides[1],
            };
            if let Some(seeds) = seeds {
                let rows = self.seeds.as_chunks_mut::<MAX_LANES>().0;
                for (row, to) in rows[..place.rows].iter_mut().enumerate() {
                    let from = &seeds[place.start + row * place.stride..][..place.width];
                    to[..place.width].copy_from_slice(from);
                    to[place.width..].fill(from[place.width - 1]);
                }
            }
            work(self, place);
        }
    }
}
