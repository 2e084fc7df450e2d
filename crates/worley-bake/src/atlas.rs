//! A volume's slices laid side by side, row by row from the top left.

use crate::{Error, Planes, Raster, Region, Shape, Size};

/// Columns and rows for `slices`: nearly square, and full where a divisor allows it.
pub(crate) fn arrangement(slices: usize) -> [usize; 2] {
    let side = slices.saturating_sub(1).isqrt() + 1;
    let columns = (side..=2 * side).find(|&n| slices.is_multiple_of(n)).unwrap_or(side);
    [columns, slices.div_ceil(columns)]
}

/// The atlas of `volume`. It is only ever asked for whole rows.
pub(crate) fn flatten<'a>(volume: &'a Raster) -> Result<Raster<'a>, Error> {
    let &[width, height, slices] = &volume.shape().size[..] else {
        unreachable!("only volumes have an atlas");
    };
    let [columns, rows] = arrangement(slices);
    let size = vec![width.saturating_mul(columns), height.saturating_mul(rows)];
    if size.iter().any(|&side| side > Size::MAX_SIDE) {
        let problem = format!(
            "the atlas would be {}x{}, and the limit is {} a side: write .npy, .ktx2 or .dds",
            size[0],
            size[1],
            Size::MAX_SIDE
        );
        return Err(Error::option("size", problem));
    }
    let shape = Shape { size, ..volume.shape().clone() };
    Ok(Raster::new(shape, move |band| {
        let mut floats = vec![Vec::new(); volume.shape().content.channels()];
        let mut ids = Vec::new();
        let (mut y, end) = (band.start[1], band.start[1] + band.size[1]);
        while y < end {
            // One row of slices is one box of the volume.
            let first = y / height * columns;
            let lines = (height - y % height).min(end - y);
            let size = [width, lines, columns.min(slices - first), 1];
            let part = Region { start: [0, y % height, first, 0], size, frame: band.frame };
            match volume.sample(&part)? {
                Planes::Ids(plane) => side_by_side(&plane, &part, columns, &mut ids),
                Planes::Floats(planes) => {
                    for (plane, out) in planes.iter().zip(&mut floats) {
                        side_by_side(plane, &part, columns, out);
                    }
                }
            }
            y += lines;
        }
        Ok(if ids.is_empty() { Planes::Floats(floats) } else { Planes::Ids(ids) })
    }))
}

/// Appends the lines of `part`'s slices to `out`, with zeros in the unused columns.
fn side_by_side<T: Copy + Default>(plane: &[T], part: &Region, columns: usize, out: &mut Vec<T>) {
    let [width, lines, slices, _] = part.size;
    for line in 0..lines {
        for slice in 0..slices {
            out.extend_from_slice(&plane[(slice * lines + line) * width..][..width]);
        }
        out.resize(out.len() + (columns - slices) * width, T::default());
    }
}
