//! What a shader asks of one pattern, and the members of `WorleyOptions` that follow from that.

use worley::{Identity, Layout, Metric, Settings, Value};

use super::options::numbers;
use crate::form::Expr;

/// One use of cellular or gradient noise.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Call {
    pub settings: Settings,
    /// The options that change at run time, whatever `settings` has for them.
    pub adjustable: Vec<&'static str>,
    pub is_cells: bool,
    /// Whether a thread searches for a [`Tile`](super::Tile) of samples at once.
    pub is_tiled: bool,
    /// Whether its borders are measured in the picture.
    pub is_projected: bool,
    /// Whether its octaves fade where they are too fine for a pixel.
    pub is_blurred: bool,
    /// Which of the shader's densities it has, from 1, or 0 for none.
    pub density: usize,
    /// The values that are read from it, or whose slopes are.
    pub values: Vec<Value>,
    /// The points or borders of which it gives anything.
    pub identities: Vec<Identity>,
}

impl Call {
    pub fn reads(&self, value: Value) -> bool {
        self.values.contains(&value)
    }

    /// How many of the nearest points must be right.
    pub fn ranks(&self) -> usize {
        let ranks = self.values.iter().map(|value| match value {
            Value::F2 | Value::F2MinusF1 | Value::F1TimesF2 | Value::SecondOffset(_) => 2,
            Value::F3 => 3,
            Value::F4 => 4,
            _ => 1,
        });
        ranks.fold(1 + usize::from(self.identities.contains(&Identity::Second)), usize::max)
    }

    fn has_borders(&self) -> bool {
        let is_border =
            |value: &Value| matches!(value, Value::Edge | Value::Round | Value::NeighborOffset(_));
        self.values.iter().any(is_border)
            || self.identities.iter().any(|it| matches!(it, Identity::Neighbor | Identity::Crack))
    }

    pub fn is_crowded(&self) -> bool {
        self.settings.points > 1 || self.settings.layout == Layout::Poisson
    }

    /// Whether it takes a search of its own to know if a point is there.
    fn has_costly_points(&self) -> bool {
        self.density > 0 || self.settings.layout == Layout::Spaced
    }

    fn adjusts(&self, option: &str) -> bool {
        self.adjustable.contains(&option)
    }

    fn is_animated(&self) -> bool {
        self.settings.phase.is_some() || self.adjusts("phase")
    }

    fn is_varied(&self) -> bool {
        self.settings.variety > 0.0 || self.adjusts("variety")
    }

    /// The frequency of the warp, and the lacunarity, where they are in use.
    pub fn factors(&self) -> impl Iterator<Item = f32> {
        let Settings { warp, warp_frequency, octaves, lacunarity, .. } = self.settings;
        let warps = warp != 0.0 || self.adjusts("warp");
        warps.then_some(warp_frequency).into_iter().chain((octaves > 1).then_some(lacunarity))
    }

    /// Whether the member of `WorleyOptions` with this name makes a difference to it.
    pub fn heeds(&self, name: &str) -> bool {
        match name {
            "octaves" | "frequency" | "lacunarity" | "gain" | "uneven" => true,
            "blurred" => !self.is_cells,
            _ => self.is_cells,
        }
    }

    /// How many cells its search starts with, along x and along each other axis. A cell costs
    /// several times as much once the search has to widen, so it pays to start with all that are
    /// often needed.
    fn window(&self, dimensions: usize) -> [i32; 2] {
        match self.has_costly_points() {
            true if self.is_tiled => [1, 1],
            // Widening comes to the sample's own cell first, and a compiler has one visit fewer to inline.
            true => [0, 1],
            false if self.is_varied() && dimensions == 2 && !self.is_tiled => [4, 4],
            false => [3, 3],
        }
    }

    /// The members of `WorleyOptions` that no uniform can change.
    pub fn switches(&self, dimensions: usize) -> Vec<(&'static str, Expr)> {
        let Settings { layout, metric, jitter, .. } = self.settings;
        // Points of different cells are at least `1 - jitter` apart.
        let is_close = self.is_crowded() || jitter > 0.95 || self.adjusts("jitter");
        let switches = [
            ("hex", layout == Layout::Hex),
            ("poisson", layout == Layout::Poisson),
            ("spaced", layout == Layout::Spaced),
            ("varied", self.is_varied()),
            ("graded", self.density > 0),
            ("projected", self.is_projected),
            ("blurred", self.is_blurred),
            ("uneven", self.factors().any(|factor| factor.fract() != 0.0)),
            ("placed", jitter != 1.0 || self.adjusts("jitter") || self.is_animated()),
            ("close", is_close),
            ("animated", self.is_animated()),
            ("manhattan", metric == Metric::Manhattan),
            ("chebyshev", metric == Metric::Chebyshev),
            ("minkowski", matches!(metric, Metric::Minkowski(_))),
            ("f2", self.ranks() == 2),
            ("f3", self.ranks() == 3),
            ("f4", self.ranks() == 4),
            ("smoothed", self.reads(Value::Smooth)),
            ("borders", self.has_borders()),
            ("rounded", self.reads(Value::Round)),
        ];
        let switches = switches.into_iter().map(|(name, is_on)| (name, is_on.into()));
        let [along_x, across] = self.window(dimensions);
        let corner = |hop: fn(i32) -> i32| {
            Expr::ints(&[along_x, across, across, across].map(hop)[..dimensions])
        };
        let (first_hop, last_hop) =
            (corner(|cells| -(cells / 2)), corner(|cells| (cells - 1).div_euclid(2)));
        let others = [("frequency", 1f32.into()), ("first_hop", first_hop), ("last_hop", last_hop)];
        switches.chain(others).collect()
    }

    /// Those, and the [`numbers`].
    pub fn members(&self, dimensions: usize) -> Vec<(&'static str, Expr)> {
        [numbers(&self.settings).into(), self.switches(dimensions)].concat()
    }
}
