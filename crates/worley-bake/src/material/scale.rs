//! Fits a height or an emission that strays beyond 0..1 into a map, which holds no more.

use crate::surface::Surface;

/// The values that the maps' 0 and 1 stand for. It always includes 0..1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Scale {
    /// The heights that become 0 and 1.
    pub height: [f32; 2],
    /// The light that becomes 1.
    pub emission: f32,
}

impl Scale {
    pub const UNIT: Self = Self { height: [0.0, 1.0], emission: 1.0 };

    /// Widens it to hold `other` too.
    pub fn include(&mut self, other: Self) {
        self.height = [self.height[0].min(other.height[0]), self.height[1].max(other.height[1])];
        self.emission = self.emission.max(other.emission);
    }

    /// The narrowest that holds the finite values of a band. `emission` is an index into its `others`.
    pub fn of(surface: &Surface, emission: Option<usize>) -> Self {
        let planes = emission.iter().flat_map(|&index| &surface.others[index]);
        let emission = planes.map(|plane| ends(plane)[1]).fold(1.0, f32::max);
        Self { height: ends(&surface.height), emission }
    }

    /// How many times 0..1 the heights span.
    pub fn height_span(self) -> f64 {
        f64::from(self.height[1]) - f64::from(self.height[0])
    }

    /// Maps a band's height and emission into 0..1. Infinities go to the ends.
    pub fn apply(self, surface: &mut Surface, emission: Option<usize>) {
        let (low, span) = (f64::from(self.height[0]), self.height_span());
        for height in &mut surface.height {
            *height = (((f64::from(*height) - low) / span) as f32).clamp(0.0, 1.0);
        }
        if let Some(index) = emission {
            surface.others[index].iter_mut().flatten().for_each(|light| *light /= self.emission);
        }
    }
}

/// The least and greatest of 0, 1 and the finite `values`, rounded outwards to hundredths, which are
/// easy to type. A mere rounding error past a hundredth doesn't count.
fn ends(values: &[f32]) -> [f32; 2] {
    let strays = values.iter().filter(|value| !(0.0..=1.0).contains(*value) && value.is_finite());
    let [low, high] = strays.fold([0.0_f32, 1.0], |[low, high], &v| [low.min(v), high.max(v)]);
    let outwards = |end: f32| ((f64::from(end) * 100.0 - 1e-3).ceil() / 100.0) as f32;
    // Adding zero turns −0 into 0.
    [-outwards(-low) + 0.0, outwards(high)]
}
