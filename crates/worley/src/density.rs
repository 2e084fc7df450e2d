//! How many points a lattice cell holds, from place to place.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::Error;
use crate::pattern::octaves::Octave;

type Reader = dyn Fn(&[&[f64]], &mut [f32]) + Send + Sync;

/// How many points a lattice cell holds at each place, for [`Worley::with_density`](crate::Worley::with_density).
///
/// It is read in cells of the first octave, before any warp, and within one period. Each thread
/// keeps the points that it has made, so make a density once and clone it, which is cheap. For the
/// same reason, a function must always give the same result at the same place.
#[derive(Clone)]
pub struct Density {
    reader: Arc<Reader>,
    /// Tells it from every other density, those that are gone included.
    identity: u64,
    range: [f32; 2],
    /// What `reader` interpolates, if it is no function of the caller's.
    array: Option<Arc<Array>>,
}

impl Density {
    /// The most points that a cell can hold. The least is one.
    pub const MAX: f32 = 4096.0;

    /// From a function of one position. Results are clamped to 1 and [`Self::MAX`], and NaN is 1.
    pub fn from_fn(read: impl Fn(&[f64]) -> f32 + Send + Sync + 'static) -> Self {
        Self::from_batches(move |axes, out| {
            for (index, out) in out.iter_mut().enumerate() {
                let position: [f64; 4] =
                    std::array::from_fn(|axis| axes.get(axis).map_or(0.0, |axis| axis[index]));
                *out = read(&position[..axes.len()]);
            }
        })
    }

    /// [`from_fn`](Self::from_fn) for many positions at a time, given as a slice for each axis.
    pub fn from_batches(read: impl Fn(&[&[f64]], &mut [f32]) + Send + Sync + 'static) -> Self {
        let (reader, range) = (Arc::new(read), [1.0, Self::MAX]);
        Self { reader, identity: new_identity(), range, array: None }
    }

    /// From an array of `size`, x fastest, that covers the box from `min` to `max` as a picture's
    /// pixels do. It is interpolated linearly, goes on from its edges outside the box, and is the
    /// same all along any axis that it lacks.
    ///
    /// # Errors
    /// Unless the lengths fit together, the box isn't empty, and values are from 1 to [`Self::MAX`].
    pub fn from_array(
        values: Vec<f32>,
        size: &[usize],
        min: &[f64],
        max: &[f64],
    ) -> Result<Self, Error> {
        let refuse = |problem: String| Err(Error::option("density", problem));
        let axes = size.len();
        if !(1..=4).contains(&axes) || min.len() != axes || max.len() != axes {
            return refuse("needs a size and two corners with the same 1 to 4 axes".into());
        }
        if values.is_empty() || size.iter().fold(1, |n, &m| m.saturating_mul(n)) != values.len() {
            return refuse(format!("{} values don't make an array of {size:?}", values.len()));
        }
        if !min.iter().zip(max).all(|(min, max)| min < max && (max - min).is_finite()) {
            return refuse(format!("{min:?} to {max:?} is not a box"));
        }
        let mut range = [Self::MAX, 1.0];
        for &value in &values {
            if !(1.0..=Self::MAX).contains(&value) {
                return refuse(format!("must be from 1 to {}, not {value}", Self::MAX));
            }
            range = [range[0].min(value), range[1].max(value)];
        }
        let axis = |axis: usize| ArrayAxis {
            min: min[axis],
            per_cell: size[axis] as f64 / (max[axis] - min[axis]),
            last: size[axis] - 1,
            stride: size[..axis].iter().product(),
        };
        let layout: Vec<_> = (0..axes).map(axis).collect();
        let array = Arc::new(Array { values, size: size.into(), min: min.into(), max: max.into() });
        let read = Arc::clone(&array);
        let density = Self::from_fn(move |position| interpolate(&read.values, &layout, position));
        Ok(Self { range, array: Some(array), ..density })
    }

    /// For other back ends: the arguments of [`from_array`](Self::from_array), if it came from that.
    #[allow(clippy::type_complexity, reason = "it is a list of arguments")]
    pub fn array(&self) -> Option<(&[f32], &[usize], &[f64], &[f64])> {
        self.array
            .as_deref()
            .map(|Array { values, size, min, max }| (&**values, &**size, &**min, &**max))
    }

    /// Clamps it further. Searches can then skip work, and [`Graded::range`](crate::Graded::range)
    /// is tighter.
    ///
    /// # Errors
    /// Unless `1 <= least <= most <= MAX`.
    pub fn within(self, least: f32, most: f32) -> Result<Self, Error> {
        if !(1.0 <= least && least <= most && most <= Self::MAX) {
            let problem = format!("must rise from 1 to {}, not from {least} to {most}", Self::MAX);
            return Err(Error::option("density", problem));
        }
        let range = self.range.map(|end| end.clamp(least, most));
        Ok(Self { identity: new_identity(), range, ..self })
    }

    /// The least and the most that it can be.
    pub fn range(&self) -> [f32; 2] {
        self.range
    }
}

fn new_identity() -> u64 {
    static MADE: AtomicU64 = AtomicU64::new(0);
    MADE.fetch_add(1, Ordering::Relaxed)
}

/// Only a density's clones equal it.
impl PartialEq for Density {
    fn eq(&self, other: &Self) -> bool {
        self.identity == other.identity
    }
}

impl fmt::Debug for Density {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Density").field("range", &self.range).finish_non_exhaustive()
    }
}

struct Array {
    values: Vec<f32>,
    size: Vec<usize>,
    min: Vec<f64>,
    max: Vec<f64>,
}

struct ArrayAxis {
    min: f64,
    per_cell: f64,
    last: usize,
    stride: usize,
}

/// An array's value at a position. On an axis that the position lacks, it is at zero.
fn interpolate(values: &[f32], axes: &[ArrayAxis], position: &[f64]) -> f32 {
    let (mut first, mut steps, mut fractions) = (0, [0; 4], [0.0; 4]);
    for (number, axis) in axes.iter().enumerate() {
        let along = (position.get(number).unwrap_or(&0.0) - axis.min) * axis.per_cell - 0.5;
        let along = along.clamp(0.0, axis.last as f64);
        let below = along as i64;
        first += below as usize * axis.stride;
        steps[number] = if (below as usize) < axis.last { axis.stride } else { 0 };
        fractions[number] = (along - below as f64) as f32;
    }
    let mix = |low: f32, high: f32, axis: usize| low + (high - low) * fractions[axis];
    let row = |at: usize| mix(values[at], values[at + steps[0]], 0);
    let layer = |at: usize| mix(row(at), row(at + steps[1]), 1);
    let volume = |at: usize| mix(layer(at), layer(at + steps[2]), 2);
    match axes.len() {
        ..=2 => layer(first),
        3 => volume(first),
        _ => mix(volume(first), volume(first + steps[3]), 3),
    }
}

/// A density as one octave sees it.
#[derive(Clone, Copy)]
pub(crate) struct Grading<'a> {
    pub density: &'a Density,
    /// How many of the first octave's cells one of its own spans, along each axis.
    spans: [f64; 4],
}

impl<'a> Grading<'a> {
    pub fn new(density: &'a Density, octave: &Octave) -> Self {
        Self { density, spans: octave.scale.map(|[times, over]| over / times) }
    }

    /// What is equal for two gradings only if they give the same readings.
    pub fn identity(&self) -> (u64, [f64; 4]) {
        (self.density.identity, self.spans)
    }

    /// Reads it at positions in the octave's cells, which have this period. They are overwritten.
    #[inline(always)]
    pub fn read(&self, period: [u32; 4], axes: &mut [Vec<f64>], out: &mut [f32]) {
        for (axis, coordinates) in axes.iter_mut().enumerate() {
            let (period, span) = (f64::from(period[axis]), self.spans[axis]);
            if period > 0.0 {
                // The period that is read starts where an array does.
                let min = self.density.array.as_ref().and_then(|array| array.min.get(axis));
                let start = min.unwrap_or(&0.0) / span;
                coordinates.iter_mut().for_each(|x| *x -= ((*x - start) / period).floor() * period);
            }
            if span != 1.0 {
                coordinates.iter_mut().for_each(|x| *x *= span);
            }
        }
        let columns: [&[f64]; 4] = std::array::from_fn(|axis| &*axes[axis.min(axes.len() - 1)]);
        (self.density.reader)(&columns[..axes.len()], out);
        let [least, most] = self.density.range;
        for reading in out {
            // In this order, NaN becomes the least.
            let floored = if *reading > least { *reading } else { least };
            *reading = if floored < most { floored } else { most };
        }
    }
}
