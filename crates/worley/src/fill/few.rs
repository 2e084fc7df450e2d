//! Calls for so few samples that setting up a batch would take longer than searching for each.

use std::array::from_fn;

use crate::index::advance;
use crate::ranks::Ranked;
use crate::samples::Source;
use crate::{Samples, Value, Worley};

pub(super) const FEW: usize = 12;

impl Worley {
    /// Whether one position has a kernel of its own for the value.
    pub(super) fn suits_few(&self, samples: &Samples, value: Value) -> bool {
        self.is_direct
            && samples.dimensions < 4
            && samples.seeds.is_none()
            && Ranked::of(&value).is_some_and(|value| value.ranks() <= 2)
    }

    pub(super) fn fill_few(&self, samples: &Samples, value: Value, out: &mut [f32]) {
        let (Samples { source, dimensions, .. }, mut along) = (samples, [0; 4]);
        for (index, out) in out.iter_mut().enumerate() {
            let coordinate = |axis: usize| match source {
                Source::Lines(lines) => lines.coordinate(axis, along[axis]),
                _ => source.coordinate(*dimensions, index, axis),
            };
            *out = match dimensions {
                2 => self.value::<f64, 2>(value, from_fn(coordinate)),
                _ => self.value::<f64, 3>(value, from_fn(coordinate)),
            };
            if let Source::Lines(lines) = source {
                advance(&mut along, &lines.size());
            }
        }
    }
}
