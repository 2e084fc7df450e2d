use worley_simd::Level;

use crate::error::{Error, or_panic};
use crate::pattern::lattice::Lattice;
use crate::pattern::octaves::Octave;
use crate::pattern::{Layout, Metric};
use crate::plan::SingleKernels;
use crate::query::Query;
use crate::settings::{Settings, pad_period};
use crate::strategy::Strategy;
use crate::values::{Definition, Identity, Needs, Value};
use crate::warp::{Gradient, Warp};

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
    pub(crate) single_kernels: SingleKernels,
    forced: Option<Strategy>,
}

impl Settings {
    /// Checks every field and makes the pattern.
    pub fn build(self) -> Result<Worley, Error> {
        Ok(Worley::from_valid(self.validated()?, Level::best()))
    }
}

/// Makes a `with_*` method for a field of [`Settings`].
macro_rules! builder {
    ($(#[$doc:meta])* $method:ident($field:ident: $type:ty)) => {
        $(#[$doc])*
        ///
        /// # Panics
        /// If that is out of range, or does not go with the other settings.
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
        let lattice = settings.lattice(&Octave::lone(settings.period));
        let single_kernels = SingleKernels::of(&settings, &lattice, level);
        let warp =
            settings.warp_fractal().map(|waves| Gradient::from_valid(settings.seed, waves, level));
        Self { settings, lattice, warp, level, single_kernels, forced: None }
    }

    #[track_caller]
    fn with(self, settings: Settings) -> Self {
        or_panic(settings.build()).with_level(self.level)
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
        /// Sets how much cells differ in size, from 0 to 1. At 1 they are like gravel: large ones are
        /// eight times as wide as small ones. It needs the Euclidean metric.
        with_variety(variety: f32)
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
        self.with(Settings { period: or_panic(pad_period(period.as_ref())), ..self.settings })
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

    /// For tests: searches by this strategy wherever it is supported. Set it last, as the other
    /// `with_*` methods forget it.
    #[doc(hidden)]
    #[must_use]
    pub fn with_strategy(self, strategy: Strategy) -> Self {
        Self { forced: Some(strategy), ..self }
    }

    /// What the pattern was built from.
    #[inline]
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Says whether this pattern has a value.
    ///
    /// # Errors
    /// `edge`, `round` and the neighbour's offset exist only under the Euclidean metric.
    pub fn check(&self, value: Value) -> Result<(), Error> {
        match (value.definition(), self.settings.metric) {
            (Definition::Borders(_) | Definition::Offset(Identity::Neighbor, _), metric)
                if metric != Metric::Euclidean =>
            {
                Err(Error::NeedsEuclidean(value, metric))
            }
            _ => Ok(()),
        }
    }

    /// [`Self::check`], for samples with this many coordinates.
    #[inline(always)]
    pub(crate) fn check_in(&self, value: &Value, dimensions: usize) -> Result<(), Error> {
        match value.definition() {
            Definition::Offset(_, axis) if axis >= dimensions => {
                Err(Error::Axis { axis, dimensions })
            }
            Definition::Borders(_) | Definition::Offset(..) => self.check(*value),
            _ => Ok(()),
        }?;
        self.check_dimensions(dimensions)
    }

    /// Says whether this pattern exists in so many dimensions.
    ///
    /// # Errors
    /// [`Layout::Spaced`] has no 4D form. The methods that can't return an error panic with this one.
    #[inline(always)]
    pub fn check_dimensions(&self, dimensions: usize) -> Result<(), Error> {
        if dimensions == 4 && self.settings.layout == Layout::Spaced {
            return Err(Error::option("layout", "spaced is for 2D and 3D, not 4D"));
        }
        Ok(())
    }

    /// A query of one of this pattern's lattices.
    #[inline]
    pub(crate) fn query(
        &self,
        lattice: Lattice,
        needs: Needs,
        dimensions: usize,
    ) -> Query<'static> {
        Query::new((self.level, self.forced), (&self.settings, lattice), needs, dimensions)
    }

    /// What brings samples to where they are searched for. They may be `seeded` one by one.
    pub(crate) fn warp(&self, seeded: bool) -> Warp {
        Warp::new(self.level, self.warp.as_ref(), self.settings.warp, seeded)
    }
}
