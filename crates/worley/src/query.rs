//! What a search must find in one octave, and how far it will probably have to look.

use worley_simd::Level;

use crate::pattern::geometry::SLACK;
use crate::pattern::lattice::Lattice;
use crate::pattern::{Layout, Metric};
use crate::settings::Settings;
use crate::strategy::Strategy;
use crate::values::Needs;

/// The farthest that [`Query::reach`] goes, so that a shared list's coordinates stay exact.
const LONGEST_REACH: f32 = 6.0;

#[derive(Clone, Copy)]
pub(crate) struct Query {
    pub level: Level,
    /// A strategy to use wherever it is supported, whatever its speed.
    pub forced: Option<Strategy>,
    pub dimensions: usize,
    pub lattice: Lattice,
    pub metric: Metric,
    pub needs: Needs,
    pub smoothness: f32,
    /// Whether this asks for no more than Euclidean F1 and F2, for which strategies have tight loops.
    pub only_f1_and_f2: bool,
    /// A distance that is nearly always far enough to look.
    pub reach: f32,
}

impl Query {
    #[inline]
    pub fn new(
        (level, forced): (Level, Option<Strategy>),
        (settings, lattice): (&Settings, Lattice),
        needs: Needs,
        dimensions: usize,
    ) -> Self {
        let Settings { metric, smoothness, .. } = *settings;
        let only_f1_and_f2 =
            metric == Metric::Euclidean && needs.points_to_keep() <= 2 && !needs.nearest_point();
        let mut query = Self {
            level,
            forced,
            dimensions,
            lattice,
            metric,
            needs,
            smoothness,
            only_f1_and_f2,
            reach: 0.0,
        };
        query.set_reach();
        query
    }

    #[inline]
    fn set_reach(&mut self) {
        let (spare, per_rank) = if self.has_independent_points() { (6.0, 2.2) } else { (3.2, 1.7) };
        self.reach = self.radius(3.0, |ranks| spare + per_rank * ranks).min(LONGEST_REACH);
    }

    /// This query, asking for as many of the nearest points as a search for it keeps.
    pub fn proving_all_it_keeps(mut self) -> Self {
        if self.needs.points_to_keep() > self.needs.points_to_prove() {
            self.needs = Needs { points: self.needs.points_to_keep(), blend: false, ..self.needs };
            self.set_reach();
        }
        self
    }

    /// A distance that is far enough for nine samples in ten.
    #[inline(always)]
    pub fn short_reach(&self) -> f32 {
        self.reach * if self.dimensions == 2 { 0.72 } else { 0.87 }
    }

    /// A distance that is far enough for most samples.
    pub fn first_window_reach(&self) -> f32 {
        let spare = if self.has_independent_points() { 1.2 } else { 0.6 };
        0.93 * self.radius(2.0, |ranks| ranks + spare)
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
        self.needs.nearest_point() && !self.lattice.has_one_point()
    }

    /// How far past the nearest border another can lie and still count.
    #[inline(always)]
    pub fn border_blend(&self) -> f32 {
        if self.needs.borders > 1 { self.smoothness } else { 0.0 }
    }

    /// Points that are independent of each other leave larger holes than one to a cell does.
    fn has_independent_points(&self) -> bool {
        self.lattice.layout == Layout::Poisson || self.points_per_cell() > 1.0
    }

    /// Points in each cell, counting as one those that huddle at its centre.
    fn points_per_cell(&self) -> f32 {
        if self.lattice.jitter > 0.8 { self.lattice.points as f32 } else { 1.0 }
    }

    /// The radius within which the query's points lie, if finding `ranks` of them takes a ball
    /// that holds `points(ranks)` on average. A border is as far as `border_ranks` points.
    fn radius(&self, border_ranks: f32, points: impl Fn(f32) -> f32) -> f32 {
        let radius = |ranks: f32| {
            let volume =
                points(ranks) / (self.points_per_cell() * self.metric.unit_ball(self.dimensions));
            match self.dimensions {
                2 => volume.sqrt(),
                3 => rough_cube_root(volume),
                _ => volume.sqrt().sqrt(),
            }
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

/// Within 3% from 0.01 to 100, and much quicker than `cbrt`, which small calls would feel.
fn rough_cube_root(x: f32) -> f32 {
    let fourth_root = x.sqrt().sqrt();
    let sixteenth_root = fourth_root.sqrt().sqrt();
    fourth_root * sixteenth_root * sixteenth_root.sqrt().sqrt()
}
