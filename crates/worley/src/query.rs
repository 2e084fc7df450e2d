//! What a search must find in one octave, and how far it will probably have to look.

use worley_simd::Level;

use crate::density::{Density, Grading};
use crate::pattern::geometry::{RankKind, SLACK};
use crate::pattern::lattice::Lattice;
use crate::pattern::octaves::Octave;
use crate::pattern::variety::Weights;
use crate::pattern::{Layout, Metric};
use crate::settings::Settings;
use crate::strategy::Strategy;
use crate::values::{Definition, Needs};

/// The farthest that [`Query::reach`] goes, so that a shared list's coordinates stay exact.
const LONGEST_REACH: f32 = 6.0;

/// The same for a list around one sample. No hole among stored points is nearly so large.
pub(crate) const FARTHEST: f32 = 14.0;

#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub level: Level,
    /// A strategy to use wherever it is supported, whatever its speed.
    pub forced: Option<Strategy>,
    pub dimensions: usize,
    pub lattice: Lattice,
    pub weights: Option<Weights>,
    pub grading: Option<Grading<'a>>,
    /// The points' squared spacing, but for any density. It is set only if they are traced.
    pub area: f32,
    pub metric: Metric,
    pub needs: Needs,
    pub smoothness: f32,
    /// Whether this asks for no more than Euclidean F1 and F2, for which strategies have tight loops.
    pub only_f1_and_f2: bool,
    /// How far apart the points near the samples are thought to be, if without a density that is 1.
    pub spacing: f32,
    /// A distance that would nearly always be far enough to look, if points had no weights.
    pub plain_reach: f32,
    /// A distance that is nearly always far enough to look. It is to points with their lifts.
    pub reach: f32,
}

impl<'a> Query<'a> {
    #[inline]
    pub fn new(
        (level, forced): (Level, Option<Strategy>),
        (settings, lattice): (&Settings, Lattice),
        mut needs: Needs,
        dimensions: usize,
    ) -> Self {
        let Settings { metric, smoothness, .. } = *settings;
        let weights = lattice.weights(dimensions);
        if weights.is_some() && needs.blend {
            // A weighted distance can be within the smoothness of another from far away.
            needs = Needs { points: 4, blend: false, ..needs };
        }
        let is_traced = weights.is_some() || needs.is_traced();
        let only_f1_and_f2 = metric == Metric::Euclidean
            && needs.points_to_keep() <= 2
            && !(needs.nearest_point() || is_traced);
        let mut query = Self {
            level,
            forced,
            dimensions,
            lattice,
            weights,
            grading: None,
            area: if is_traced { lattice.area(dimensions) } else { 1.0 },
            metric,
            needs,
            smoothness,
            only_f1_and_f2,
            spacing: 1.0,
            plain_reach: 0.0,
            reach: 0.0,
        };
        query.set_reach(LONGEST_REACH);
        query
    }

    /// This query, for the octave of a pattern that may have a density.
    #[inline]
    pub fn graded(mut self, density: Option<&'a Density>, octave: &Octave) -> Self {
        if let Some(density) = density {
            (self.grading, self.lattice.is_graded) = (Some(Grading::new(density, octave)), true);
            if self.blends_by_spacing() {
                self.needs = self.needs.with(Definition::Size);
            }
            self.set_reach(LONGEST_REACH);
        }
        self
    }

    /// Guesses at the [spacing](Self::spacing) near some positions. There are none without a density.
    pub fn spacings(&self, positions: &mut dyn Iterator<Item = [f64; 4]>) -> Vec<f32> {
        let Some(grading) = &self.grading else { return Vec::new() };
        let mut axes = vec![Vec::new(); self.dimensions];
        for position in positions {
            axes.iter_mut().zip(position).for_each(|(axis, coordinate)| axis.push(coordinate));
        }
        let mut readings = vec![0.0; axes[0].len()];
        grading.read(self.lattice.hasher.period, &mut axes, &mut readings);
        // Between two levels of their tree, points are a little less even than on a grid.
        readings.iter().map(|&count| 1.12 / root(count, self.dimensions)).collect()
    }

    /// This query, for samples that share a list and have this spacing.
    pub fn shared_at(&self, spacing: f32) -> Self {
        self.with_spacing(spacing, LONGEST_REACH)
    }

    /// This query for samples with this spacing, reaching no more than `longest`.
    pub fn with_spacing(&self, spacing: f32, longest: f32) -> Self {
        let mut query = Self { spacing, ..*self };
        query.set_reach(longest);
        query
    }

    #[inline]
    fn set_reach(&mut self, longest: f32) {
        let (spare, per_rank) = if self.has_independent_points() { (6.0, 2.2) } else { (3.2, 1.7) };
        self.plain_reach = self.radius(3.0, |ranks| spare + per_rank * ranks).min(longest);
        self.reach = self.lifted(self.plain_reach).min(longest);
        if let Some(weights) = self.weights
            && self.needs.borders > 0
        {
            // Deep in the largest cells, the border is about a radius away.
            let in_large = weights.greatest.sqrt() * (1.0 + 1.5 * self.spacing);
            let in_small = self.lifted(0.5 * self.plain_reach) + 0.6 * self.plain_reach;
            let reach = (in_large + 2.0 * self.border_blend()).max(in_small);
            self.reach = reach.max(self.reach).min(longest);
        }
    }

    /// The distance to a point with no weight, once it is lifted.
    #[inline(always)]
    fn lifted(&self, distance: f32) -> f32 {
        self.weights.map_or(distance, |weights| (weights.greatest + distance * distance).sqrt())
    }

    #[inline(always)]
    pub fn greatest_weight(&self) -> f32 {
        self.weights.map_or(0.0, |weights| weights.greatest)
    }

    /// What its points' ranks are.
    #[inline(always)]
    pub fn rank_kind(&self) -> RankKind {
        self.weights.map_or(self.metric.rank_kind(), |weights| RankKind::Lifted(weights.greatest))
    }

    /// Whether a batch needs the [general form](crate::search) of keeping the nearest points.
    #[inline(always)]
    pub fn is_traced(&self) -> bool {
        self.weights.is_some() || self.needs.is_traced()
    }

    /// Whether borders blend over the smoothness times the nearest point's spacing.
    #[inline(always)]
    pub fn blends_by_spacing(&self) -> bool {
        self.lattice.is_graded && self.needs.borders > 1
    }

    /// This query, asking for as many of the nearest points as a search for it keeps.
    pub fn proving_all_it_keeps(mut self) -> Self {
        if self.needs.points_to_keep() > self.needs.points_to_prove() {
            self.needs = Needs { points: self.needs.points_to_keep(), blend: false, ..self.needs };
            self.set_reach(LONGEST_REACH);
        }
        self
    }

    /// A distance that is far enough for nine samples in ten.
    #[inline(always)]
    pub fn short_reach(&self) -> f32 {
        self.lifted(self.plain_reach * if self.dimensions == 2 { 0.72 } else { 0.87 })
            .min(self.reach)
    }

    /// A distance that is far enough for most samples.
    pub fn first_window_reach(&self) -> f32 {
        let spare = if self.has_independent_points() { 1.2 } else { 0.6 };
        self.lifted(0.93 * self.radius(2.0, |ranks| ranks + spare))
    }

    /// A rank below this is proven, among all the points within reach.
    #[inline(always)]
    pub fn horizon(&self) -> f32 {
        self.metric.rank_of(self.proven_distance())
    }

    /// The reach, less room for rounding.
    #[inline(always)]
    pub fn proven_distance(&self) -> f32 {
        self.reach - SLACK
    }

    /// Whether a shared list must be put in lattice order, by which ties are broken.
    #[inline(always)]
    pub fn needs_sorted_list(&self) -> bool {
        self.needs.nearest_point() && !self.lattice.has_one_point() && !self.lattice.is_stored()
    }

    /// How far past the nearest border another can lie and still count. If it
    /// [depends on the spacing](Self::blends_by_spacing), this is a guess.
    #[inline(always)]
    pub fn border_blend(&self) -> f32 {
        if self.needs.borders > 1 { self.smoothness * self.spacing } else { 0.0 }
    }

    /// Points that are independent of each other leave larger holes than one to a cell does.
    fn has_independent_points(&self) -> bool {
        self.lattice.layout == Layout::Poisson
            || self.points_per_cell() > 1.0
            || self.points_per_cell() < 0.3
    }

    /// Points in each cell, counting as one those that huddle at its centre.
    fn points_per_cell(&self) -> f32 {
        if self.lattice.jitter > 0.8 { self.lattice.mean_count(self.dimensions) } else { 1.0 }
    }

    /// The radius within which the query's points lie, if finding `ranks` of them takes a ball
    /// that holds `points(ranks)` on average. A border is as far as `border_ranks` points.
    fn radius(&self, border_ranks: f32, points: impl Fn(f32) -> f32) -> f32 {
        let radius = |ranks: f32| {
            let volume =
                points(ranks) / (self.points_per_cell() * self.metric.unit_ball(self.dimensions));
            root(volume, self.dimensions) * self.spacing
        };
        let mut farthest = radius(self.needs.points_to_prove() as f32);
        if self.needs.blend {
            farthest = farthest.max(radius(4.0).min(radius(1.0) + self.smoothness));
        }
        if self.needs.borders > 0 {
            farthest = farthest.max(radius(border_ranks) + 2.0 * self.border_blend());
        }
        farthest
    }
}

/// The side of a cube of this volume, roughly.
#[inline]
fn root(volume: f32, dimensions: usize) -> f32 {
    match dimensions {
        2 => volume.sqrt(),
        3 => rough_cube_root(volume),
        _ => volume.sqrt().sqrt(),
    }
}

/// Within 3% from 0.01 to 100, and much quicker than `cbrt`, which small calls would feel.
fn rough_cube_root(x: f32) -> f32 {
    let fourth_root = x.sqrt().sqrt();
    let sixteenth_root = fourth_root.sqrt().sqrt();
    fourth_root * sixteenth_root * sixteenth_root.sqrt().sqrt()
}
