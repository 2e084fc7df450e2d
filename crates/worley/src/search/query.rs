//! What a search must find, and how far it will probably have to look.

use std::f32::consts::PI;

use crate::lattice::Lattice;
use crate::{Layout, Metric, Output, Settings, Value};

/// The raw results that a set of outputs is made from.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Needs {
    /// Bit `k` asks for the distance to the point of rank `k`, from 0.
    pub distances: u8,
    /// The four least distances, but only those within the smoothness of the least.
    pub smooth: bool,
    /// How many of the nearest bisectors: none, one for `edge`, or four for `round`.
    pub borders: usize,
    /// Which point is nearest.
    pub tag: bool,
    /// Where that point is.
    pub offset: bool,
}

impl Needs {
    #[inline]
    pub fn of<'a, 'b: 'a>(outputs: impl IntoIterator<Item = &'a Output<'b>>) -> Self {
        let mut needs = Self::default();
        outputs.into_iter().for_each(|output| needs.add(output));
        needs
    }

    fn add(&mut self, output: &Output) {
        match output {
            Output::Value(value, _) => match value {
                Value::F1 => self.distances |= 0b1,
                Value::F2 => self.distances |= 0b10,
                Value::F3 => self.distances |= 0b100,
                Value::F4 => self.distances |= 0b1000,
                Value::F2MinusF1 | Value::F1TimesF2 => self.distances |= 0b11,
                Value::Edge => self.borders = self.borders.max(1),
                Value::Round => self.borders = 4,
                Value::Smooth => self.smooth = true,
                Value::Random(_) => self.tag = true,
                Value::Offset(_) => self.offset = true,
            },
            Output::Id(_) | Output::Cell(..) | Output::Slot(_) => self.tag = true,
            Output::Position(..) => self.offset = true,
        }
    }

    /// How many of the nearest points must be right, however far they are.
    #[inline(always)]
    pub fn ranks(&self) -> usize {
        (self.distances | 1).ilog2() as usize + 1
    }

    /// How many ranks a search keeps: one, two or four.
    #[inline(always)]
    pub fn tracked(&self) -> usize {
        if self.smooth { 4 } else { self.ranks().next_power_of_two() }
    }

    #[inline(always)]
    pub fn has_distance(&self, rank: usize) -> bool {
        self.smooth || self.distances >> rank & 1 == 1
    }

    /// Whether it matters which point is the nearest.
    #[inline(always)]
    pub fn owner(&self) -> bool {
        self.tag || self.offset || self.borders > 0
    }
}

pub(crate) struct Query {
    pub lattice: Lattice,
    pub metric: Metric,
    pub needs: Needs,
    pub smoothness: f32,
    /// Whether this asks for no more than Euclidean F1 and F2.
    pub plain: bool,
    /// A distance that is nearly always far enough to look.
    pub reach: f32,
    /// One that is far enough for nine samples in ten.
    pub usual_reach: f32,
    /// How many cells across the first window is: enough for most samples.
    pub first_width: usize,
    /// About how many operations each axis of a shared candidate costs.
    pub cost_of_a_point: usize,
}

impl Query {
    /// A query without the estimates that steer the searches of many samples.
    #[inline(always)]
    pub fn untuned(settings: &Settings, lattice: Lattice, needs: Needs) -> Self {
        let Settings { metric, smoothness, .. } = *settings;
        let plain = metric == Metric::Euclidean && needs.tracked() <= 2 && !needs.owner();
        Self {
            lattice,
            metric,
            needs,
            smoothness,
            plain,
            reach: 0.0,
            usual_reach: 0.0,
            first_width: 0,
            cost_of_a_point: 0,
        }
    }

    #[inline]
    pub fn new(settings: &Settings, lattice: Lattice, needs: Needs, dimensions: usize) -> Self {
        let mut query = Self::untuned(settings, lattice, needs);
        query.cost_of_a_point = match query.metric {
            Metric::Minkowski(_) => 40,
            _ if query.plain => 3,
            _ => 4 + 2 * needs.tracked() + if needs.owner() { 4 } else { 0 },
        };

        // Points that are independent of each other leave larger holes than one to a cell.
        let independent = lattice.layout == Layout::Poisson || query.density() > 1.0;
        let (rare, rare_per_rank) = if independent { (6.0, 2.2) } else { (3.2, 1.7) };
        query.reach = query.radius(dimensions, 3.0, |ranks| rare + rare_per_rank * ranks).min(6.0);
        query.usual_reach = query.reach * if dimensions == 2 { 0.72 } else { 0.87 };
        let usual =
            query.radius(dimensions, 2.0, |ranks| ranks + if independent { 1.2 } else { 0.6 });
        let usual = 0.93 * usual - lattice.inset(0).min(0.0);
        query.first_width = ((2.0 * (usual - 0.18) + 2.0) as usize).clamp(2, 5);
        if query.plain && needs.ranks() == 1 && lattice.layout != Layout::Hex {
            query.first_width = 2;
        } else if needs.tag && lattice.is_simple() {
            // Only that window has a kernel that keeps tags.
            query.first_width = query.first_width.max(3);
        }
        query
    }

    /// A rank below this is proven, among all the points within reach.
    #[inline(always)]
    pub fn horizon(&self) -> f32 {
        self.metric.rank_of(self.reach - super::SLACK)
    }

    /// How far past the nearest bisector another can lie and still count.
    #[inline(always)]
    pub fn border_blend(&self) -> f32 {
        if self.needs.borders > 1 { self.smoothness } else { 0.0 }
    }

    /// Points in each cell, counting as one those that huddle at its centre.
    pub fn density(&self) -> f32 {
        if self.lattice.jitter > 0.8 { self.lattice.points as f32 } else { 1.0 }
    }

    /// The radius within which the query's points lie, if finding `ranks` of them takes a ball
    /// that holds `points(ranks)` on average. A border is as far as `border_ranks` points.
    fn radius(&self, dimensions: usize, border_ranks: f32, points: impl Fn(f32) -> f32) -> f32 {
        let unit_balls = match self.metric {
            Metric::Manhattan => [2.0, 4.0 / 3.0, 2.0 / 3.0],
            Metric::Minkowski(p) if p < 1.5 => [2.0, 4.0 / 3.0, 2.0 / 3.0],
            _ => [PI, 4.0 / 3.0 * PI, PI * PI / 2.0],
        };
        let radius = |ranks: f32| {
            let volume = points(ranks) / (self.density() * unit_balls[dimensions - 2]);
            match dimensions {
                2 => volume.sqrt(),
                3 => rough_cube_root(volume),
                _ => volume.sqrt().sqrt(),
            }
        };
        let mut farthest = radius(self.needs.ranks() as f32);
        if self.needs.smooth {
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
