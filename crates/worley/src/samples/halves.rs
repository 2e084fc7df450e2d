//! Cutting samples in two.

use super::plane::BATCH;
use super::source::{GridAxes, Samples, Source};

impl Samples<'_> {
    /// The two halves of `len` samples, in the order of the output, and the length of the first.
    pub(crate) fn halves(&self, len: usize) -> (Self, Self, usize) {
        let (sources, first_len) = match self.source {
            Source::Points(points) => {
                let half = (len / 2).next_multiple_of(BATCH);
                (
                    [0..half, half..len]
                        .map(|range| Source::Points(points.slice(range, self.dimensions))),
                    half,
                )
            }
            Source::Grid(lines) => {
                let size = lines.size();
                let axis = size.iter().rposition(|&size| size > 1).unwrap_or(0);
                let half = size[axis] / 2;
                let half = if half >= 16 { half / 16 * 16 } else { half };
                (lines.split_at(axis, half).map(Source::Grid), len / size[axis] * half)
            }
        };
        let seeds = self.seeds.map(|seeds| seeds.split_at(first_len));
        let jacobians = [0..first_len, first_len..len]
            .map(|half| self.jacobians.map(|all| all.slice(half, self.dimensions)));
        let first = Self {
            source: sources[0],
            seeds: seeds.map(|seeds| seeds.0),
            jacobians: jacobians[0],
            ..*self
        };
        let second = Self {
            source: sources[1],
            seeds: seeds.map(|seeds| seeds.1),
            jacobians: jacobians[1],
            ..*self
        };
        (first, second, first_len)
    }
}

impl GridAxes<'_> {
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
