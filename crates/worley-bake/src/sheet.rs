//! Pictures of one size, laid out row by row from the top left.

use crate::raster::Channels;
use crate::{Error, Region};

#[derive(Clone, Copy)]
pub(crate) struct Sheet {
    /// The width and height of each picture.
    pub cell: [usize; 2],
    pub columns: usize,
    /// The cells after so many are left as zeros.
    pub pictures: usize,
}

impl Sheet {
    /// So many `channels` over `region`, put together from parts of the pictures that it meets.
    pub fn compose(
        self,
        region: &Region,
        channels: usize,
        sample: impl Fn(usize, &Region) -> Result<Channels, Error>,
    ) -> Result<Channels, Error> {
        let mut whole = vec![Vec::new(); channels];
        if region.samples() == 0 || channels == 0 {
            return Ok(whole);
        }
        for (row, top, height) in self.spans(region, 1) {
            for (column, left, width) in self.spans(region, 0) {
                let (index, mut part) = (row * self.columns + column, *region);
                if index >= self.pictures {
                    continue;
                }
                part.start[..2].copy_from_slice(&[left % self.cell[0], top % self.cell[1]]);
                part.size[..2].copy_from_slice(&[width, height]);
                let planes = sample(index, &part)?;
                if part.size == region.size {
                    return Ok(planes);
                }
                let corner = (top - region.start[1]) * region.size[0] + left - region.start[0];
                for (whole, plane) in whole.iter_mut().zip(planes) {
                    whole.resize(region.samples(), 0.0);
                    let lines = whole[corner..].chunks_mut(region.size[0]).zip(plane.chunks(width));
                    lines.for_each(|(to, from)| to[..width].copy_from_slice(from));
                }
            }
        }
        whole.iter_mut().for_each(|plane| plane.resize(region.samples(), 0.0));
        Ok(whole)
    }

    /// Each column or row that `region` meets along `axis`, with the start and length of their overlap.
    fn spans(self, region: &Region, axis: usize) -> impl Iterator<Item = (usize, usize, usize)> {
        let (side, start) = (self.cell[axis], region.start[axis]);
        let end = start + region.size[axis];
        (start / side..end.div_ceil(side)).map(move |cell| {
            let first = start.max(cell * side);
            (cell, first, end.min((cell + 1) * side) - first)
        })
    }
}
