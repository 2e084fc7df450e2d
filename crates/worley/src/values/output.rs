use super::table::Value;

/// Something to find at each sample, and the buffer that takes it.
///
/// All but `Value` and `Slope` come from the first octave alone.
#[derive(Debug)]
#[non_exhaustive]
pub enum Output<'a> {
    /// A distance or other number.
    Value(Value, &'a mut [f32]),
    /// The nearest point's id, a hash that repeats with the period.
    Id(&'a mut [u32]),
    /// The point's lattice cell along an axis (0 is x). The period does not wrap it.
    Cell(usize, &'a mut [i32]),
    /// Which of its cell's points it is, from 0.
    Slot(&'a mut [u32]),
    /// The point's coordinate along an axis.
    Position(usize, &'a mut [f64]),
    /// The second nearest point's id.
    Second(&'a mut [u32]),
    /// The id of the point across the nearest border, which need not be the second nearest.
    /// Euclidean only.
    Neighbor(&'a mut [u32]),
    /// An id for the nearest border, the same from both sides. Euclidean only.
    Crack(&'a mut [u32]),
    /// How fast a distance or an offset changes along an axis, for each cell that the sample moves.
    /// It is analytic, and goes through the octaves and the warp.
    Slope(Value, usize, &'a mut [f32]),
}

impl Output<'_> {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Value(_, out) | Self::Slope(_, _, out) => out.len(),
            Self::Id(out) | Self::Slot(out) => out.len(),
            Self::Second(out) | Self::Neighbor(out) | Self::Crack(out) => out.len(),
            Self::Cell(_, out) => out.len(),
            Self::Position(_, out) => out.len(),
        }
    }

    /// Whether every octave adds to this, or the first alone gives it.
    pub(crate) fn sums_octaves(&self) -> bool {
        matches!(self, Self::Value(value, _) | Self::Slope(value, ..) if value.definition().sums_octaves())
    }

    /// Marks a sample as out of range.
    pub(crate) fn invalidate(&mut self, index: usize) {
        match self {
            Self::Value(_, out) | Self::Slope(_, _, out) => out[index] = f32::NAN,
            Self::Second(out) | Self::Neighbor(out) | Self::Crack(out) => out[index] = 0,
            Self::Id(out) | Self::Slot(out) => out[index] = 0,
            Self::Cell(_, out) => out[index] = 0,
            Self::Position(_, out) => out[index] = f64::NAN,
        }
    }

    /// Takes the first `len` items off the buffer, as an output of their own.
    #[cfg(feature = "rayon")]
    pub(crate) fn split_off(&mut self, len: usize) -> Self {
        fn take<'a, T>(out: &mut &'a mut [T], len: usize) -> &'a mut [T] {
            out.split_off_mut(..len).expect("lengths were checked")
        }
        match self {
            Self::Value(value, out) => Self::Value(*value, take(out, len)),
            Self::Id(out) => Self::Id(take(out, len)),
            Self::Cell(axis, out) => Self::Cell(*axis, take(out, len)),
            Self::Slot(out) => Self::Slot(take(out, len)),
            Self::Position(axis, out) => Self::Position(*axis, take(out, len)),
            Self::Second(out) => Self::Second(take(out, len)),
            Self::Neighbor(out) => Self::Neighbor(take(out, len)),
            Self::Crack(out) => Self::Crack(take(out, len)),
            Self::Slope(value, axis, out) => Self::Slope(*value, *axis, take(out, len)),
        }
    }

    /// The same output, borrowed for a shorter time.
    #[cfg(feature = "rayon")]
    pub(crate) fn reborrow(&mut self) -> Output<'_> {
        match self {
            Self::Value(value, out) => Output::Value(*value, out),
            Self::Id(out) => Output::Id(out),
            Self::Cell(axis, out) => Output::Cell(*axis, out),
            Self::Slot(out) => Output::Slot(out),
            Self::Position(axis, out) => Output::Position(*axis, out),
            Self::Second(out) => Output::Second(out),
            Self::Neighbor(out) => Output::Neighbor(out),
            Self::Crack(out) => Output::Crack(out),
            Self::Slope(value, axis, out) => Output::Slope(*value, *axis, out),
        }
    }
}
