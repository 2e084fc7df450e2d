//! Seeded random patterns and grids. `WORLEY_CASES=100` runs a hundred times as many.

use rayon::prelude::*;
use worley::{Grid, Layout, Metric, Output, Samples, Settings, Value, Worley};

pub const VALUES: [Value; 12] = [
    Value::F1,
    Value::F2,
    Value::F3,
    Value::F4,
    Value::F2MinusF1,
    Value::F1TimesF2,
    Value::Edge,
    Value::Round,
    Value::Smooth,
    Value::Random(3),
    Value::Offset(0),
    Value::Offset(1),
];

pub struct Dice(u64);

/// A generator for each of `count` cases, the same on every run.
pub fn cases(count: u64) -> impl Iterator<Item = Dice> + Send {
    let times: u64 = std::env::var("WORLEY_CASES").map_or(1, |times| times.parse().unwrap());
    (0..count * times).map(Dice::new)
}

/// Checks `count` cases on every core. Each says how many samples it had, and the total is reported.
pub fn check_cases(name: &str, count: u64, check: impl Fn(Dice) -> usize + Send + Sync) {
    let samples: usize = cases(count).par_bridge().map(check).sum();
    report(format_args!("{name}: {samples} samples"));
}

/// Prints past the test harness's capture, so that every run says what it covered.
pub fn report(line: std::fmt::Arguments) {
    std::io::Write::write_all(&mut std::io::stderr(), format!("{line}\n").as_bytes()).unwrap();
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        let mut dice = Self(seed);
        dice.0 = dice.bits();
        dice
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.0 ^ (self.0 >> 32)).wrapping_mul(0xD6E8_FEB8_6659_FD93);
        let z = (z ^ (z >> 32)).wrapping_mul(0xD6E8_FEB8_6659_FD93);
        z ^ (z >> 32)
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.bits() % count as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// One octave with no warp. A third of them take the plain paths.
    pub fn settings(&mut self) -> Settings {
        let mut settings = Settings { seed: self.bits() as u32, ..Settings::default() };
        settings.jitter = self.pick(&[1.0, 1.0, 1.0, 0.9, 0.5, 0.0]);
        settings.smoothness = self.pick(&[0.25, 0.25, 0.05, 1.0, 0.0]);
        if self.below(3) == 0 {
            settings.period = [(); 4].map(|()| self.pick(&[0, 1, 2, 3, 5, 8, 1000]));
        }
        if self.below(3) > 0 {
            use Metric::*;
            settings.layout =
                self.pick(&[Layout::Grid, Layout::Grid, Layout::Hex, Layout::Poisson]);
            settings.points = self.pick(&[1, 1, 1, 2, 3, 8]);
            settings.phase = self.pick(&[None, None, None, Some(0.37)]);
            settings.metric = self.pick(&[
                Euclidean,
                Euclidean,
                Euclidean,
                Euclidean,
                Manhattan,
                Chebyshev,
                Minkowski(1.4),
                Minkowski(30.0),
            ]);
        }
        settings
    }

    pub fn layered_settings(&mut self) -> Settings {
        let mut settings = self.settings();
        settings.octaves = self.pick(&[1, 1, 1, 2, 4]);
        settings.lacunarity = self.pick(&[2.0, 1.7]);
        settings.warp = self.pick(&[0.0, 0.0, 0.0, 0.4, 9.0]);
        settings.warp_frequency = self.pick(&[1.0, 0.3]);
        settings.warp_octaves = self.pick(&[1, 3]);
        settings
    }

    /// Any shape, density and place, with up to about `most` samples.
    pub fn grid(&mut self, dimensions: usize, most: usize) -> Grid {
        let axes = 2 + self.below(dimensions - 1);
        let mut size: Vec<usize> = (0..axes)
            .map(|_| self.pick(&[1, 2, 3, 5, 7, 16, 16, 21, 24, 40, 64, 75, 150, 600]))
            .collect();
        while size.iter().product::<usize>() > most {
            let axis = self.below(axes);
            size[axis] = size[axis].div_ceil(2);
        }
        let step = self.pick(&[0.002, 1.0 / 64.0, 0.04, 0.125, 0.25, 0.5, 1.0, 2.7]);
        let steps: Vec<f64> =
            (0..axes).map(|_| step * self.pick(&[1.0, 1.0, 1.0, 1.0, -1.0, 0.3, 4.1])).collect();
        let far = self.pick(&[0.0, 20.0, 20.0, 1e5, 1.9e9]);
        let origin: Vec<f64> = (0..dimensions).map(|_| self.between(-far, far)).collect();
        Grid::new(size, step).with_step(steps).with_origin(origin)
    }
}

pub fn positions<const D: usize>(grid: &Grid) -> Vec<[f64; D]> {
    let position = |mut index: usize| {
        std::array::from_fn(|axis| {
            let size = *grid.size().get(axis).unwrap_or(&1);
            let along = index % size;
            index /= size;
            grid.coordinate(axis, along)
        })
    };
    (0..grid.len()).map(position).collect()
}

pub fn values_of(cells: &Worley) -> Vec<Value> {
    VALUES.into_iter().filter(|&value| cells.check(value).is_ok()).collect()
}

pub fn fill<'a>(
    cells: &Worley,
    samples: impl Into<Samples<'a>>,
    len: usize,
    value: Value,
) -> Vec<f32> {
    let mut out = vec![f32::NAN; len];
    cells.fill(samples, value, &mut out).unwrap();
    out
}

pub fn ids<'a>(cells: &Worley, samples: impl Into<Samples<'a>>, len: usize) -> Vec<u32> {
    let mut out = vec![1; len];
    cells.fill_many(samples, &mut [Output::Id(&mut out)]).unwrap();
    out
}

#[track_caller]
pub fn assert_same_bits(a: &[f32], b: &[f32], context: impl std::fmt::Debug) {
    assert_eq!(a.len(), b.len());
    if let Some(index) = (0..a.len()).find(|&index| a[index].to_bits() != b[index].to_bits()) {
        panic!("sample {index} is {} and {}: {context:?}", a[index], b[index]);
    }
}
