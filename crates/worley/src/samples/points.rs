//! Samples that the caller has listed one by one.

use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Points<'a> {
    F32(&'a [f32]),
    F64(&'a [f64]),
    Columns([&'a [f32]; 4]),
}

/// Room for copies of some points.
#[derive(Default)]
pub(crate) struct Copies {
    f32s: Vec<f32>,
    f64s: Vec<f64>,
}

impl Points<'_> {
    #[inline]
    pub fn coordinate(&self, dimensions: usize, index: usize, axis: usize) -> f64 {
        match self {
            Self::F32(flat) => flat[index * dimensions + axis].into(),
            Self::F64(flat) => flat[index * dimensions + axis],
            Self::Columns(columns) => columns[axis][index].into(),
        }
    }

    pub fn slice(self, range: Range<usize>, dimensions: usize) -> Self {
        let flat = range.start * dimensions..range.end * dimensions;
        match self {
            Self::F32(all) => Self::F32(&all[flat]),
            Self::F64(all) => Self::F64(&all[flat]),
            // The columns of the axes that the points lack are empty.
            Self::Columns(all) => {
                Self::Columns(all.map(|column| column.get(range.clone()).unwrap_or_default()))
            }
        }
    }

    /// Copies of the points at some indices.
    pub fn pick<'a>(
        &self,
        dimensions: usize,
        indices: impl ExactSizeIterator<Item = usize>,
        copies: &'a mut Copies,
    ) -> Points<'a> {
        match dimensions {
            2 => self.pick_in::<2>(indices, copies),
            3 => self.pick_in::<3>(indices, copies),
            _ => self.pick_in::<4>(indices, copies),
        }
    }

    fn pick_in<'a, const D: usize>(
        &self,
        indices: impl ExactSizeIterator<Item = usize>,
        Copies { f32s, f64s }: &'a mut Copies,
    ) -> Points<'a> {
        fn fill<T: Copy + Default, const D: usize>(
            room: &mut Vec<T>,
            points: impl ExactSizeIterator<Item = [T; D]>,
        ) -> &[T] {
            let len = D * points.len();
            room.resize(room.len().max(len), T::default());
            room.as_chunks_mut().0.iter_mut().zip(points).for_each(|(to, point)| *to = point);
            &room[..len]
        }
        match *self {
            Self::F32(all) => {
                Points::F32(fill(f32s, indices.map(|index| all.as_chunks::<D>().0[index])))
            }
            Self::F64(all) => {
                Points::F64(fill(f64s, indices.map(|index| all.as_chunks::<D>().0[index])))
            }
            Self::Columns(all) => Points::F32(fill::<_, D>(
                f32s,
                indices.map(|index| std::array::from_fn(|axis| all[axis][index])),
            )),
        }
    }
}
