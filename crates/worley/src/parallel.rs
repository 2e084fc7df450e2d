//! Filling on all of rayon's threads.

use crate::samples::{Lines, Points, Source};
use crate::{Error, Output, Samples, Value, Worley};

/// Work on fewer samples than this stays on one thread: waking another would cost as much.
const SMALLEST_SHARED: usize = 1 << 16;

impl Worley {
    /// [`fill`](Self::fill) on the current rayon pool, with the same results. Small calls stay on
    /// the calling thread.
    ///
    /// # Errors
    /// As [`fill`](Self::fill).
    pub fn par_fill<'a>(
        &self,
        samples: impl Into<Samples<'a>>,
        value: Value,
        out: &mut [f32],
    ) -> Result<(), Error> {
        self.par_fill_many(samples, &mut [Output::Value(value, out)])
    }

    /// [`fill_many`](Self::fill_many) on the current rayon pool, with the same results.
    ///
    /// # Errors
    /// As [`fill_many`](Self::fill_many).
    pub fn par_fill_many<'a>(
        &self,
        samples: impl Into<Samples<'a>>,
        outputs: &mut [Output],
    ) -> Result<(), Error> {
        let samples = samples.into();
        let len = self.check_outputs(&samples, outputs)?;
        if len <= SMALLEST_SHARED {
            self.fill_checked(&samples, len, outputs);
        } else {
            // Several pieces for each thread even out their speeds; more would only lose locality.
            let piece = SMALLEST_SHARED.max(len / (8 * rayon::current_num_threads()));
            self.share(&samples, len, piece, outputs);
        }
        Ok(())
    }

    fn share(&self, samples: &Samples, len: usize, piece: usize, outputs: &mut [Output]) {
        if len <= piece {
            return self.fill_checked(samples, len, outputs);
        }
        let (first, second, first_len) = samples.halves(len);
        let mut later: Vec<_> = outputs.iter_mut().map(Output::reborrow).collect();
        let mut earlier: Vec<_> =
            later.iter_mut().map(|output| output.split_off(first_len)).collect();
        rayon::join(
            || self.share(&first, first_len, piece, &mut earlier),
            || self.share(&second, len - first_len, piece, &mut later),
        );
    }
}

impl Samples<'_> {
    /// The two halves of `len` samples, in the order of the output, and the length of the first.
    fn halves(&self, len: usize) -> (Self, Self, usize) {
        let (sources, first_len) = match self.source {
            Source::Points(points) => {
                let half = (len / 2).next_multiple_of(crate::positions::BATCH);
                (points.split_at(half, self.dimensions).map(Source::Points), half)
            }
            Source::Lines(lines) => {
                let size = lines.size();
                let axis = size.iter().rposition(|&size| size > 1).unwrap_or(0);
                let half = size[axis] / 2;
                let half = if half >= 16 { half / 16 * 16 } else { half };
                (lines.split_at(axis, half).map(Source::Lines), len / size[axis] * half)
            }
        };
        let seeds = self.seeds.map(|seeds| seeds.split_at(first_len));
        let first = Self { source: sources[0], seeds: seeds.map(|seeds| seeds.0), ..*self };
        let second = Self { source: sources[1], seeds: seeds.map(|seeds| seeds.1), ..*self };
        (first, second, first_len)
    }
}

impl Points<'_> {
    fn split_at(self, at: usize, dimensions: usize) -> [Self; 2] {
        match self {
            Self::F32(flat) => <[_; 2]>::from(flat.split_at(at * dimensions)).map(Self::F32),
            Self::F64(flat) => <[_; 2]>::from(flat.split_at(at * dimensions)).map(Self::F64),
            Self::Columns(columns) => {
                let halves = columns.map(|column| column.split_at(at.min(column.len())));
                [halves.map(|half| half.0), halves.map(|half| half.1)].map(Self::Columns)
            }
        }
    }
}

impl Lines<'_> {
    fn split_at(self, axis: usize, at: usize) -> [Self; 2] {
        [0..at, at..self.size()[axis]].map(|range| match self {
            Self::Even(grid) => {
                let (mut start, mut size) = ([0; 4], self.size());
                (start[axis], size[axis]) = (range.start as i64, range.len());
                let axes = grid.size().len();
                Self::Even(grid.chunk(&start[..axes], &size[..axes]))
            }
            Self::Listed(mut axes) => {
                axes[axis] = &axes[axis][range];
                Self::Listed(axes)
            }
        })
    }
}
