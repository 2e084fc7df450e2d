//! Cuts any samples into batches, and says where each batch's results go.

use worley_simd::{Level, prefetch, prelude::*};

use crate::index::{offset, pieces, strides};
use crate::positions::{BATCH, Plane, Positions, WIDE, in_range};
use crate::samples::{Lines, Samples, Source};

/// A grid narrower than this would leave most lanes idle, so its samples are listed instead.
pub(crate) const NARROWEST: usize = 4;

/// Where a batch's samples are in the caller's buffers: in `rows` runs of `width`.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub start: usize,
    pub width: usize,
    pub rows: usize,
    pub stride: usize,
}

impl Place {
    /// Calls `put` with each run of [`WIDE`] samples: where it is in the batch, and its items in `out`.
    #[inline(always)]
    pub fn write<S: Simd, T: Copy + Default>(
        &self,
        simd: S,
        out: &mut [T],
        put: impl Fn(usize, &mut [T; WIDE]),
    ) {
        let (runs, stride) =
            if self.rows == 1 { (self.width / WIDE, WIDE) } else { (self.rows, self.stride) };
        let whole = if self.width < WIDE { 0 } else { runs };
        for run in 0..whole {
            // No processor foresees that the next strip is to the right of this one.
            prefetch(simd, out.as_ptr().wrapping_add(self.start + run * stride + 2 * WIDE), 1);
            put(
                run * WIDE,
                out[self.start + run * stride..].first_chunk_mut().expect("lengths were checked"),
            );
        }
        let rest = self.width % WIDE;
        for run in (whole..whole + self.rows).filter(|_| rest > 0) {
            let (out, mut padded) =
                (&mut out[self.start + run * stride..][..rest], [T::default(); WIDE]);
            padded[..rest].copy_from_slice(out);
            put(run * WIDE, &mut padded);
            out.copy_from_slice(&padded[..rest]);
        }
    }

    #[inline(always)]
    pub fn copy<S: Simd, T: Copy + Default>(&self, simd: S, out: &mut [T], plane: &Plane<T>) {
        self.write(
            simd,
            out,
            #[inline(always)]
            |at, out| out.copy_from_slice(&plane[at..][..WIDE]),
        );
    }

    /// The index in the caller's buffers of a sample of a batch of listed points.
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

impl Lines<'_> {
    /// Whether the grid can be worked on by whole rows.
    pub fn has_rows(&self, dimensions: usize) -> bool {
        self.size()[0] >= NARROWEST && self.is_in_range(dimensions)
    }

    pub fn is_in_range(&self, dimensions: usize) -> bool {
        let size = self.size();
        let valid = |axis: usize| match self {
            Self::Even(grid) => {
                [0, size[axis] - 1].into_iter().all(|end| in_range(grid.coordinate(axis, end)))
            }
            Self::Listed(axes) => axes[axis].iter().fold(true, |valid, &at| valid & in_range(at)),
        };
        (0..dimensions).all(valid)
    }
}

/// Whether a grid's strips would leave a third of their lanes idle, or be too short to set up.
fn has_poor_strips([width, height, ..]: [usize; 4]) -> bool {
    height < 8 || (width < 2 * WIDE && 3 * width <= 2 * width.next_multiple_of(WIDE))
}

impl Input {
    /// Loads each batch of `len` samples in turn, and calls `work` on it. If its `lanes_are_dear`, a
    /// grid is listed when its strips would be poor.
    pub fn walk(
        &mut self,
        level: Level,
        (samples, len): (&Samples, usize),
        lanes_are_dear: bool,
        work: &mut dyn FnMut(&mut Self, Place),
    ) {
        let dimensions = samples.dimensions;
        self.positions.dimensions = dimensions;
        if let Source::Lines(lines) = &samples.source
            && lines.size()[1] > 1
            && lines.has_rows(dimensions)
            && !(lanes_are_dear && has_poor_strips(lines.size()))
        {
            return self.walk_strips(level, lines, samples.seeds, work);
        }

        for start in (0..len).step_by(BATCH) {
            let width = BATCH.min(len - start);
            self.is_strip = false;
            self.invalid.clear();
            let (positions, invalid, run) =
                (&mut self.positions, &mut self.invalid, (start, width));
            dispatch!(level, simd => match &samples.source {
                Source::Points(points) => positions.load_points(simd, points, run, invalid),
                Source::Lines(lines) => positions.load_in_order(simd, lines, run, invalid),
            });
            if let Some(seeds) = samples.seeds {
                self.seeds[..width].copy_from_slice(&seeds[start..][..width]);
            }
            work(self, Place { start, width, rows: 1, stride: 0 });
        }
    }

    fn walk_strips(
        &mut self,
        level: Level,
        lines: &Lines,
        seeds: Option<&[u32]>,
        work: &mut dyn FnMut(&mut Self, Place),
    ) {
        let strides = strides(lines.size());
        self.invalid.clear();
        for (start, size) in pieces(lines.size(), [WIDE, BATCH / WIDE, 1, 1]) {
            self.is_strip = true;
            dispatch!(level, simd => self.positions.load_lines(simd, lines, start, size));
            let place = Place {
                start: offset(start, strides),
                width: size[0],
                rows: size[1],
                stride: strides[1],
            };
            if let Some(seeds) = seeds {
                for (row, to) in self.seeds.chunks_exact_mut(WIDE).take(place.rows).enumerate() {
                    let from = &seeds[place.start + row * place.stride..][..place.width];
                    to[..place.width].copy_from_slice(from);
                    to[place.width..].fill(from[place.width - 1]);
                }
            }
            work(self, place);
        }
    }
}
