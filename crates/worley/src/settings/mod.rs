//! A pattern as plain data, and the checks that it must pass.

mod layers;
mod option;
mod parse;

use crate::error::Error;
use crate::pattern::octaves::MOST_OCTAVES;
use crate::pattern::{Layout, Metric};
pub(crate) use layers::pad_period;
pub use option::{OptionInfo, OptionKind};
use option::{choice, number, whole};

/// Everything that defines a pattern, as plain data that a file, a flag or a slider can drive.
///
/// [`Settings::OPTIONS`] gives each field's range. [`build`](Self::build) checks them.
///
/// ```
/// use worley::Settings;
///
/// let mut settings = Settings { seed: 7, ..Settings::default() };
/// settings.set("metric", "minkowski:3")?;
/// assert_eq!(settings.set("jitter", "3").unwrap_err().to_string(), "jitter: must be from 0 to 1, not 3");
/// let cells = settings.build()?;
/// # Ok::<(), worley::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// Picks one of 2³² unrelated patterns.
    pub seed: u32,
    /// How points are scattered.
    pub layout: Layout,
    /// Points in each cell, or their mean number with [`Layout::Poisson`].
    pub points: u32,
    /// How far points stray from their cell's centre: at 1, anywhere in the cell.
    pub jitter: f32,
    /// How much cells differ in size, from 0 to 1. Euclidean only.
    pub variety: f32,
    /// How distance is measured.
    pub metric: Metric,
    /// The width, in cells, over which `round` and `smooth` blend.
    pub smoothness: f32,
    /// Where the animation is in its loop from 0 to 1. Without one, points stand still.
    pub phase: Option<f32>,
    /// After how many cells each axis repeats, up to [`Settings::MAX_PERIOD`]. 0 is never.
    pub period: [u32; 4],
    /// How many layers of ever finer cells are averaged.
    pub octaves: u32,
    /// How much finer each octave is than the one before.
    pub lacunarity: f32,
    /// How much each octave weighs against the one before.
    pub gain: f32,
    /// About how far, in cells, gradient noise moves samples at most.
    pub warp: f32,
    /// Waves of the warp for each cell.
    pub warp_frequency: f32,
    /// Octaves of the warp's gradient noise.
    pub warp_octaves: u32,
}

impl Default for Settings {
    #[inline]
    fn default() -> Self {
        Self {
            seed: 0,
            layout: Layout::Grid,
            points: 1,
            jitter: 1.0,
            variety: 0.0,
            metric: Metric::Euclidean,
            smoothness: 0.25,
            phase: None,
            period: [0; 4],
            octaves: 1,
            lacunarity: 2.0,
            gain: 0.5,
            warp: 0.0,
            warp_frequency: 1.0,
            warp_octaves: 1,
        }
    }
}

/// A field of [`Settings`], by its type.
enum Field<'a> {
    Whole(&'a mut u32),
    Number(&'a mut f32),
    Optional(&'a mut Option<f32>),
    Layout(&'a mut Layout),
    Metric(&'a mut Metric),
}

impl Settings {
    /// The longest period, which the finest octave must keep to as well.
    pub const MAX_PERIOD: u32 = 1 << 30;

    /// Every field but `period`, which interfaces derive from the size of their picture.
    pub const OPTIONS: &[OptionInfo] = &[
        whole("seed", 0, u32::MAX, "Picks the pattern"),
        choice("layout", Layout::NAMES, "How points are scattered"),
        whole("points", 1, 8, "Points in each cell; with poisson, on average"),
        number("jitter", 0.0, 1.0, "How far points stray from their cell's centre"),
        number("variety", 0.0, 1.0, "How much cells differ in size"),
        choice("metric", Metric::NAMES, "How distance is measured"),
        number("smoothness", 0.0, 1.0, "Width over which round and smooth blend, in cells"),
        number("phase", -1e6, 1e6, "Animates the points; loops from 0 to 1"),
        whole("octaves", 1, MOST_OCTAVES as u32, "Layers of ever finer cells"),
        number("lacunarity", 1.0, 4.0, "How much finer each octave is than the last"),
        number("gain", 0.0, 2.0, "How much each octave weighs against the last"),
        number("warp", 0.0, 64.0, "How far gradient noise bends the pattern, in cells"),
        number("warp-frequency", 0.001, 64.0, "Waves of the warp for each cell"),
        whole("warp-octaves", 1, 8, "Layers of ever finer warp"),
    ];

    /// The fields, in the order of [`Self::OPTIONS`].
    fn fields(&mut self) -> [Field<'_>; Self::OPTIONS.len()] {
        [
            Field::Whole(&mut self.seed),
            Field::Layout(&mut self.layout),
            Field::Whole(&mut self.points),
            Field::Number(&mut self.jitter),
            Field::Number(&mut self.variety),
            Field::Metric(&mut self.metric),
            Field::Number(&mut self.smoothness),
            Field::Optional(&mut self.phase),
            Field::Whole(&mut self.octaves),
            Field::Number(&mut self.lacunarity),
            Field::Number(&mut self.gain),
            Field::Number(&mut self.warp),
            Field::Number(&mut self.warp_frequency),
            Field::Whole(&mut self.warp_octaves),
        ]
    }

    fn find(&mut self, name: &str) -> Result<(&'static OptionInfo, Field<'_>), Error> {
        let found = Self::OPTIONS.iter().zip(self.fields()).find(|(option, _)| option.name == name);
        found.ok_or_else(|| Error::UnknownOption(name.into()))
    }

    /// Sets an option from text, as a user would type it.
    pub fn set(&mut self, name: &str, text: &str) -> Result<(), Error> {
        match self.find(name)? {
            (_, Field::Layout(layout)) => *layout = text.parse()?,
            (_, Field::Metric(metric)) => *metric = text.parse()?,
            (option, _) => {
                let not_a_number =
                    |_| Error::option(option.name, format!("{text:?} is not a number"));
                self.set_number(name, text.trim().parse().map_err(not_a_number)?)?;
            }
        }
        Ok(())
    }

    /// Sets an option that takes a number.
    pub fn set_number(&mut self, name: &str, number: f64) -> Result<(), Error> {
        let (option, field) = self.find(name)?;
        option.check(number)?;
        match field {
            Field::Whole(field) => *field = number as u32,
            Field::Number(field) => *field = number as f32,
            Field::Optional(field) => *field = Some(number as f32),
            Field::Layout(_) | Field::Metric(_) => unreachable!("a choice takes no number"),
        }
        Ok(())
    }

    /// An option as the text that [`set`](Self::set) takes. `None` if it is unset or unknown.
    pub fn get(&self, name: &str) -> Option<String> {
        match { *self }.find(name).ok()?.1 {
            Field::Whole(field) => Some(field.to_string()),
            Field::Number(field) => Some(field.to_string()),
            Field::Optional(field) => field.map(|number| number.to_string()),
            Field::Layout(field) => Some(field.to_string()),
            Field::Metric(field) => Some(field.to_string()),
        }
    }

    /// The work for each sample, roughly, where one octave of plain cells is 1. A recipe's limit is
    /// in these units, so the formula is part of the recipe language.
    pub fn cost(&self) -> u32 {
        let layout = match self.layout {
            Layout::Spaced => 8,
            Layout::Poisson => 2,
            _ => 1,
        } * if self.variety > 0.0 { 2 } else { 1 };
        let metric = if matches!(self.metric, Metric::Minkowski(_)) { 4 } else { 1 };
        let warp = if self.warp == 0.0 { 0 } else { self.warp_octaves };
        let layers = self.octaves.saturating_mul(self.points);
        layers.saturating_mul(layout * metric).saturating_add(warp)
    }

    /// Checks every field, and gives the metric its plainest name.
    pub(crate) fn validated(mut self) -> Result<Self, Error> {
        for (option, field) in Self::OPTIONS.iter().zip(self.fields()) {
            match field {
                Field::Whole(&mut number) => option.check(number.into())?,
                Field::Number(&mut number) | Field::Optional(&mut Some(number)) => {
                    option.check(number.into())?;
                }
                Field::Metric(metric) => *metric = metric.validated()?,
                Field::Optional(None) | Field::Layout(_) => {}
            }
        }
        self.check_combination()?;
        self.fractal().check()?;
        self.warp_fractal().map_or(Ok(()), |fractal| fractal.check())?;
        Ok(self)
    }

    /// Refuses options that mean nothing together.
    fn check_combination(&self) -> Result<(), Error> {
        if self.variety > 0.0 && self.metric != Metric::Euclidean {
            let problem = format!("needs the euclidean metric, not {}", self.metric);
            return Err(Error::option("variety", problem));
        }
        let problem = "does not go with layout spaced, which places the points itself";
        let unusual = [
            ("points", self.points != 1),
            ("jitter", self.jitter != 1.0),
            ("phase", self.phase.is_some()),
        ];
        match unusual.into_iter().find(|option| option.1) {
            Some((name, _)) if self.layout == Layout::Spaced => Err(Error::option(name, problem)),
            _ => Ok(()),
        }
    }
}
