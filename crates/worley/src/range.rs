//! The range that a value keeps to, for mapping it to the levels of an image.
//!
//! Hard bounds are far too wide for good contrast, or don't exist, and tables can't cover every
//! mix of settings. So a small fixed set of samples is taken, each from another seed, and the
//! tails of their distribution are continued as exponentials. The true tails fall at least as
//! fast, which errs on the wide side. The samples have the same bits on every CPU, so the range
//! does too.

use crate::density::Density;
use crate::pattern::Layout;
use crate::pattern::hash::random;
use crate::pattern::variety::area;
use crate::samples::Samples;
use crate::settings::Settings;
use crate::values::{Output, Value};
use crate::worley::Worley;

/// How many of the most extreme samples a tail is fitted to.
const TAIL: usize = 128;
/// The bounds on the number of samples, as powers of two.
const SAMPLE_BITS: [u32; 2] = [13, 16];
/// The part of all samples that may lie beyond each end is 2 to the minus this. It is well under
/// one in a million, to allow for the error of the fit.
const CLIPPED_BITS: u32 = 23;
/// The same, for a Poisson layout with half its points.
const SPARSE_CLIPPED_BITS: u32 = 15;
/// The narrower blends that `round` is tried with first: see [`upper_tail_of_round`].
const TRIAL_SMOOTHNESS: [f32; 5] = [0.125, 0.25, 0.375, 0.5, 0.7];

/// What a range is of.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Measure {
    Value(Value),
    Slope(Value),
}

impl Worley {
    /// A range that holds `value` at all but one sample in a million, in noise of `dimensions` axes.
    ///
    /// It depends on the settings alone, and not on the seed, the warp or where the phase stands, so
    /// chunks and frames that are mapped by it match. It surveys thousands of samples: keep the result.
    /// If the pattern has no such value (see [`check`](Self::check)), both ends are NaN.
    ///
    /// ```
    /// use worley::{Value, Worley};
    ///
    /// let cells = Worley::new(7);
    /// let [black, white] = cells.range(Value::F1, 2);
    /// let grey = (cells.f1([0.3, 4.1]) - black) / (white - black);
    /// assert!((0.0..1.0).contains(&grey));
    /// ```
    pub fn range(&self, value: Value, dimensions: usize) -> [f32; 2] {
        self.range_under(None, Measure::Value(value), dimensions)
    }

    /// [`range`](Self::range) for a value's [slope](Output::Slope) along any axis. It does depend on
    /// the warp.
    pub fn slope_range(&self, value: Value, dimensions: usize) -> [f32; 2] {
        self.range_under(None, Measure::Slope(value), dimensions)
    }

    pub(crate) fn range_under(
        &self,
        density: Option<&Density>,
        measure: Measure,
        dimensions: usize,
    ) -> [f32; 2] {
        let (settings, least) = (*self.settings(), density.map(|density| density.range()[0]));
        let fit = |settings, clipped_bits| {
            self.survey((settings, least), measure, dimensions)
                .map_or([f64::NAN; 2], |values| ends(values, clipped_bits))
        };
        let [mut low, mut high] = fit(settings, CLIPPED_BITS);
        if high.is_nan() {
            return [f32::NAN; 2];
        }
        if settings.layout == Layout::Poisson {
            // Its extremes are in gaps that are too rare for the survey. With half the points,
            // a gap's chance is the square root of what it was, and the survey meets it.
            let sparse = Settings { points: settings.points.div_ceil(2), ..settings };
            if sparse != settings {
                let [sparse_low, sparse_high] = fit(sparse, SPARSE_CLIPPED_BITS);
                [low, high] = [low.min(sparse_low), high.max(sparse_high)];
            }
            // A gap that spans a narrow tile has no end, and with little jitter gaps grow by whole
            // cells. Either way the tail is longer than its start suggests.
            let is_narrow =
                settings.period[..dimensions].iter().any(|period| (1..=4).contains(period));
            let margin = if is_narrow || settings.jitter < 0.5 { 1.3 } else { 1.12 };
            [low, high] = [low.min(low * margin), high * margin];
        }
        match measure {
            Measure::Slope(_) => rounded_outwards(low.min(-high), high.max(-low)),
            Measure::Value(
                Value::Offset(_) | Value::SecondOffset(_) | Value::NeighborOffset(_),
            ) => rounded_outwards(low, high),
            Measure::Value(Value::Random(_)) => rounded_outwards(low.max(0.0), high.min(1.0)),
            // Sizes are in proportion only from zero, and with a density cells elsewhere are smaller.
            Measure::Value(value) if value == Value::Size || least.is_some() => {
                rounded_outwards(0.0, high)
            }
            Measure::Value(_) => rounded_outwards(low.max(0.0), high),
        }
    }

    /// A measure of the pattern with these settings and any constant density, at the fixed samples.
    fn survey(
        &self,
        (settings, density): (Settings, Option<f32>),
        measure: Measure,
        dimensions: usize,
    ) -> Option<Vec<f32>> {
        // Neither a warp nor the time changes which values occur, only where.
        let warp = if let Measure::Slope(_) = measure { settings.warp } else { 0.0 };
        let mut plain = Settings { seed: 0, warp, phase: settings.phase.map(|_| 0.0), ..settings };
        // Stored points are dear to make for each seed, so their samples share a large box instead.
        let is_stored = density.is_some() || settings.layout == Layout::Spaced;
        let side = match dimensions {
            2 => 128.0,
            3 => 24.0,
            _ => 6.0,
        } * area(density.unwrap_or(1.0), dimensions.max(2)).sqrt();
        if is_stored {
            plain.period = [0; 4];
        }
        let density = match density {
            Some(count) => Some(Density::from_fn(move |_| count).within(count, count).ok()?),
            None => None,
        };
        let cost = (settings.octaves * settings.points).ilog2()
            + [0, 1, 3].get(dimensions.checked_sub(2)?)?;
        let count = 1 << SAMPLE_BITS[1].saturating_sub(cost).max(SAMPLE_BITS[0]);
        // A sample's seed decides its position too.
        let sample = |smoothness: f32, seeds: &[u32]| {
            let pattern = Settings { smoothness, ..plain }.build().ok()?.with_level(self.level);
            let mut coordinates = Vec::with_capacity(seeds.len() * dimensions);
            for &seed in seeds {
                // Near the origin too, where the lattices of the octaves line up.
                let extent = if is_stored { side } else { (2 << (seed % 10)) as f32 };
                coordinates.extend((0..dimensions as u32).map(|axis| extent * random(seed, axis)));
            }
            let mut values = vec![0.0; seeds.len()];
            let (seeds, density) = ((!is_stored).then_some(seeds), density.as_ref());
            let samples =
                Samples { seeds, density, ..Samples::interleaved(&coordinates, dimensions) };
            let output = match measure {
                Measure::Value(value) => Output::Value(value, &mut values),
                Measure::Slope(value) => Output::Slope(value, 0, &mut values),
            };
            pattern.fill_many(samples, &mut [output]).ok()?;
            Some(values)
        };
        let seeds: Vec<u32> = (0..count).collect();
        if measure == Measure::Value(Value::Round) && dimensions > 2 {
            upper_tail_of_round(settings.smoothness, seeds, sample)
        } else {
            sample(settings.smoothness, &seeds)
        }
    }
}

/// `round` for each of `seeds`, in no order, but with zero for samples that can't change its range.
///
/// The search reaches twice the smoothness beyond the border, so its cost grows with the third or
/// fourth power of that. But a wider blend only lowers `round`, by at most 3/8 of the added width.
/// Narrower blends, which are cheap, thus rule most samples out of the upper tail. The lower tail
/// stops mattering as soon as one sample is zero, for that is then the range's lower end.
fn upper_tail_of_round(
    smoothness: f32,
    mut seeds: Vec<u32>,
    sample: impl Fn(f32, &[u32]) -> Option<Vec<f32>>,
) -> Option<Vec<f32>> {
    const ROUNDING: f32 = 1e-4;
    let count = seeds.len();
    for trial in TRIAL_SMOOTHNESS.into_iter().filter(|&trial| trial < 0.8 * smoothness) {
        let bounds = sample(trial, &seeds)?;
        if seeds.len() == count && !bounds.contains(&0.0) {
            continue;
        }
        let mut ranked = bounds.clone();
        ranked.resize(count, 0.0);
        let (_, &mut threshold, _) = ranked.select_nth_unstable_by(TAIL, |a, b| b.total_cmp(a));
        let least = (threshold - 0.375 * (smoothness - trial) - ROUNDING).max(0.0);
        let candidates = seeds.into_iter().zip(bounds).filter(|&(_, bound)| bound > least);
        seeds = candidates.map(|(seed, _)| seed).collect();
    }
    let mut values = sample(smoothness, &seeds)?;
    values.resize(count, 0.0);
    Some(values)
}

/// The two values beyond which 2 to the minus `clipped_bits` of such `values` lie.
fn ends(mut values: Vec<f32>, clipped_bits: u32) -> [f64; 2] {
    let halvings = clipped_bits - (values.len() / TAIL).ilog2();
    let high = extreme(&mut values, halvings);
    values.iter_mut().for_each(|value| *value = -*value);
    [-extreme(&mut values, halvings), high]
}

/// Where the upper tail of `values` has halved so many times.
fn extreme(values: &mut [f32], halvings: u32) -> f64 {
    let (tail, &mut threshold, _) = values.select_nth_unstable_by(TAIL, |a, b| b.total_cmp(a));
    // In order, so that the sum doesn't depend on how the selection left them.
    tail.sort_unstable_by(f32::total_cmp);
    // Where a value is nearly always the same, as a very smooth `round` is zero, the tail is
    // only the few samples that differ.
    let beyond = tail.iter().filter(|&&value| value > threshold).count().max(1);
    let excess: f64 = tail.iter().map(|&value| f64::from(value - threshold)).sum();
    let halving = excess / beyond as f64 * std::f64::consts::LN_2;
    let fitted = f64::from(threshold) + halving * f64::from(halvings);
    fitted.max(tail[TAIL - 1].into())
}

/// To two or three digits of the span, so that the ends are easy to quote.
fn rounded_outwards(low: f64, high: f64) -> [f32; 2] {
    // A value that never changes, such as F2 − F1 where points coincide, still needs a range.
    let high = if high - low > 1e-6 { high } else { low + 1.0 };
    let mut scale = 1.0;
    while (high - low) * scale < 30.0 {
        scale *= 10.0;
    }
    // Adding zero turns −0 into 0.
    [(low * scale).floor(), (high * scale).ceil()].map(|end| (end / scale) as f32 + 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples::Grid;

    #[test]
    fn ranges_are_tight_and_hardly_clip() {
        for (value, dimensions, options) in [
            (Value::F1, 2, &[][..]),
            (Value::F4, 3, &[("metric", "manhattan")]),
            (Value::Edge, 2, &[("layout", "hex"), ("jitter", "0.3")]),
            (Value::F1TimesF2, 2, &[("layout", "poisson")]),
            (Value::F2MinusF1, 2, &[("octaves", "4"), ("points", "2"), ("phase", "0.3")]),
            (Value::Round, 2, &[("smoothness", "1"), ("points", "4")]),
            (Value::Offset(1), 2, &[("warp", "0.5")]),
        ] {
            let mut settings = Settings { seed: 9, ..Settings::default() };
            options.iter().for_each(|(name, text)| settings.set(name, text).unwrap());
            let cells = settings.build().unwrap();
            let grid = Grid::new([1500, 1500], 0.371).with_origin(&[0.0, 0.0, 0.1][..dimensions]);
            let mut values = vec![0.0; grid.len()];
            cells.fill(&grid, value, &mut values).unwrap();

            let [low, high] = cells.range(value, dimensions);
            let clipped = values.iter().filter(|value| !(low..=high).contains(value)).count();
            assert!(clipped <= 2, "{value} {options:?}: {clipped} outside {low}..{high}");
            values.sort_unstable_by(f32::total_cmp);
            let used = (values[values.len() - 1] - values[0]) / (high - low);
            assert!(used > 0.5, "{value} {options:?}: only {used} of {low}..{high} is used");
        }
    }

    #[test]
    fn poisson_ranges_allow_for_rare_gaps() {
        let poisson = Settings { layout: Layout::Poisson, ..Settings::default() };
        // One cell in 3,000 is empty, and its centre is a whole cell from the nearest point.
        let crowded = Settings { points: 8, jitter: 0.0, ..poisson }.build().unwrap();
        assert!(crowded.range(Value::F1, 2)[1] >= 1.0);
        // One tile in 4,000 has a single point, whose region is the whole tile.
        let small = Settings { period: [3, 3, 0, 0], ..poisson }.build().unwrap();
        assert!(small.range(Value::Edge, 2)[1] >= 1.41);
    }

    #[test]
    fn ranges_ignore_the_seed_and_the_time() {
        let range = |seed, phase| {
            let settings = Settings { seed, phase: Some(phase), ..Settings::default() };
            settings.build().unwrap().range(Value::F2, 2)
        };
        assert_eq!(range(1, 0.1), range(2, 0.7));
        assert_eq!(Worley::new(0).range(Value::Random(0), 3), [0.0, 1.0]);
        assert!(Worley::new(0).range(Value::F1, 5)[0].is_nan());
    }
}
