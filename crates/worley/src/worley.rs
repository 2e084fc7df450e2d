use worley_simd::Level;

use crate::lattice::Lattice;
use crate::{Error, Gradient, Layout, Metric, Settings, Value};

/// A cellular noise pattern in 2D, 3D and 4D: the dimension comes from the samples.
///
/// It holds no table, so it is cheap to make and to copy. The `with_*` methods suit values written
/// in code, and panic outside the ranges in [`Settings::OPTIONS`]. For values from a user, fill in
/// [`Settings`] and call [`build`](Settings::build), which gives an error instead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Worley {
    settings: Settings,
    /// The first octave's points.
    pub(crate) lattice: Lattice,
    /// The noise that moves its samples, if any does.
    pub(crate) warp: Option<Gradient>,
    pub(crate) level: Level,
    /// Whether that lattice is usual, the metric Euclidean and the level tuned.
    pub(crate) has_quick_f1: bool,
    /// Whether, besides, there is one octave and no warp.
    pub(crate) is_direct: bool,
}

/// Makes a `with_*` method for a field of [`Settings`].
macro_rules! builder {
    ($(#[$doc:meta])* $method:ident($field:ident: $type:ty)) => {
        $(#[$doc])*
        ///
        /// # Panics
        /// If that is out of range.
        #[must_use]
        #[track_caller]
        pub fn $method(self, $field: $type) -> Self {
            self.with(Settings { $field: $field.into(), ..self.settings })
        }
    };
}

impl Worley {
    /// One point anywhere in each cell, Euclidean distances, one octave, and no repeat.
    #[inline]
    pub fn new(seed: u32) -> Self {
        Self::from_valid(Settings { seed, ..Settings::default() }, Level::best())
    }

    #[inline]
    pub(crate) fn from_valid(settings: Settings, level: Level) -> Self {
        let lattice = Lattice::new(&settings, 0, settings.period);
        let has_quick_f1 =
            level.is_tuned() && lattice.is_usual() && settings.metric == Metric::Euclidean;
        let is_direct = has_quick_f1 && settings.octaves == 1 && settings.warp == 0.0;
        let warp =
            settings.warp_fractal().map(|waves| Gradient::from_valid(settings.seed, waves, level));
        Self { settings, lattice, warp, level, has_quick_f1, is_direct }
    }

    #[track_caller]
    fn with(self, settings: Settings) -> Self {
        valid(settings.build()).with_level(self.level)
    }

    builder! {
        /// Sets how points are scattered.
        with_layout(layout: Layout)
    }
    builder! {
        /// Sets the points in each cell, from 1 to 8.
        with_points(points: u32)
    }
    builder! {
        /// Sets how far points stray from their cell's centre, from 0 to 1.
        with_jitter(jitter: f32)
    }
    builder! {
        /// Sets how distance is measured.
        with_metric(metric: Metric)
    }
    builder! {
        /// Sets the width over which `round` and `smooth` blend, from 0 to 1 cell.
        with_smoothness(smoothness: f32)
    }
    builder! {
        /// Animates the points, in a loop from 0 to 1.
        with_phase(phase: f32)
    }

    /// Repeats after this many cells on each axis. 0 is never, and so is an axis left out.
    ///
    /// # Panics
    /// With more than 4 axes, or past [`Settings::MAX_PERIOD`] in the finest octave.
    #[must_use]
    #[track_caller]
    pub fn with_period(self, period: impl AsRef<[u32]>) -> Self {
        self.with(Settings { period: pad_period(period.as_ref()), ..self.settings })
    }

    /// Averages `octaves` layers, each `lacunarity` times as fine as the last and weighing `gain`
    /// times as much. 2 and 0.5 are usual.
    ///
    /// # Panics
    /// If any is out of range.
    #[must_use]
    #[track_caller]
    pub fn with_octaves(self, octaves: u32, lacunarity: f32, gain: f32) -> Self {
        self.with(Settings { octaves, lacunarity, gain, ..self.settings })
    }

    /// Moves samples by up to about `amount` cells, along [`Gradient`] noise with
    /// `frequency` waves for each cell and this many `octaves`.
    ///
    /// # Panics
    /// If any is out of range.
    #[must_use]
    #[track_caller]
    pub fn with_warp(self, amount: f32, frequency: f32, octaves: u32) -> Self {
        self.with(Settings {
            warp: amount,
            warp_frequency: frequency,
            warp_octaves: octaves,
            ..self.settings
        })
    }

    /// Runs on this instruction set, and not the best. The results are the same.
    #[must_use]
    pub fn with_level(self, level: Level) -> Self {
        Self::from_valid(self.settings, level)
    }

    /// What the pattern was built from.
    #[inline]
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Says whether this pattern has a value.
    ///
    /// # Errors
    /// `edge` and `round` exist only under the Euclidean metric.
    pub fn check(&self, value: Value) -> Result<(), Error> {
        match (value, self.settings.metric) {
            (Value::Edge | Value::Round, metric) if metric != Metric::Euclidean => {
                Err(Error::NeedsEuclidean(value, metric))
            }
            _ => Ok(()),
        }
    }
}

/// Panics with the error's own message.
#[track_caller]
pub(crate) fn valid<T>(result: Result<T, Error>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

#[track_caller]
pub(crate) fn pad_period(period: &[u32]) -> [u32; 4] {
    assert!(period.len() <= 4, "period: must have at most 4 axes, not {}", period.len());
    std::array::from_fn(|axis| period.get(axis).copied().unwrap_or(0))
}
