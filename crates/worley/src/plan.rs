//! Chooses the strategy for a request. A strategy hands on any samples that it can't take.
//!
//! [`TABLE`] has a row for each, and the first row that matches a request wins. What a strategy
//! *supports* is a matter of correctness. What it *prefers* is one of speed: those thresholds were
//! measured, and changing one can cost time but never change a bit.
//!
//! A call is planned as a whole first. Unless that gives one of the strategies above
//! [`Strategy::Coherent`], its samples are cut into batches. Each stretch of a batch is planned
//! again, once it is known how close together its samples lie.

use worley_simd::{Level, Tier};

use crate::pattern::Metric;
use crate::pattern::lattice::Lattice;
use crate::query::Query;
use crate::settings::Settings;
use crate::strategy::Strategy;
use crate::values::Needs;

/// The most samples along either side of a [`Strategy::Chunk`].
pub(crate) const LONGEST_CHUNK: usize = 32;

/// How many samples in a row [`Strategy::Coherent`] takes or leaves together.
pub(crate) const GROUP: usize = 64;

/// One octave's query, and the samples that it is for.
pub(crate) struct Request<'a> {
    pub query: &'a Query<'a>,
    pub len: usize,
    pub arrangement: Arrangement,
    /// Whether it is the whole of a call for one output, with no octaves, warp or seeds around it.
    pub is_whole_call: bool,
}

/// What is known of where samples lie.
#[derive(Clone, Copy)]
pub(crate) enum Arrangement {
    /// In range, with no warp or seeds, and for one output that a block of a grid can take.
    Grid(GridShape),
    /// The caller has listed them one by one.
    Listed,
    /// Nothing yet.
    Unknown,
    /// Consecutive samples of a batch, in a box that touches about this many cells.
    Cluster { cells: f32 },
    /// Samples of a batch that share no list of points.
    Apart,
}

#[derive(Clone, Copy)]
pub(crate) struct GridShape {
    pub size: [usize; 4],
    /// Its extent over its number of samples, along x and y, in the octave's cells.
    pub spacing: [f32; 2],
}

impl GridShape {
    /// Samples for each cell, along the coarser of x and y.
    fn samples_per_cell(&self) -> f32 {
        1.0 / if self.spacing[0] > self.spacing[1] { self.spacing[0] } else { self.spacing[1] }
    }

    /// Whether it has the columns to fill most of a vector, and rows that can share them.
    fn has_rows(&self, query: &Query) -> bool {
        let narrowest = if query.dimensions == 2 { 6 } else { 4 };
        self.size[0] >= narrowest && self.size[1] * self.size[2] > 1
    }
}

struct Row {
    strategy: Strategy,
    /// The least tier of SIMD level that it is compiled for.
    tier: Tier,
    supports: fn(&Request) -> bool,
    prefers: fn(&Request) -> bool,
}

const TABLE: [Row; 9] = [
    Row {
        strategy: Strategy::Single,
        tier: Tier::Tuned,
        supports: |&Request { query, is_whole_call, .. }| {
            is_whole_call
                && query.only_f1_and_f2
                && query.lattice.is_endless_jittered_grid()
                && query.dimensions < 4
        },
        // Setting up a batch takes about as long as this many searches.
        prefers: |request| request.len <= 12,
    },
    Row {
        strategy: Strategy::Chunk,
        tier: Tier::Tuned,
        supports: |request| {
            request.is_grid(|query, grid| {
                query.only_f1_and_f2
                    && query.lattice.is_jittered_grid()
                    && query.dimensions == 2
                    && grid.size.iter().all(|&side| side <= LONGEST_CHUNK)
            })
        },
        prefers: |request| {
            request.is_grid(|_, GridShape { size, spacing }| {
                size[0] >= 4 && (0..2).all(|axis| spacing[axis] * (size[axis] as f32) < 0.7)
            })
        },
    },
    Row {
        strategy: Strategy::CoarseGrid,
        tier: Tier::Tuned,
        supports: |request| {
            request.is_grid(|query, _| {
                query.only_f1_and_f2 && query.lattice.is_jittered_grid() && query.dimensions < 4
            })
        },
        prefers: |request| {
            request.is_grid(|query, grid| {
                let finest = if query.dimensions == 2 { 11.5 } else { 4.8 };
                grid.has_rows(query) && grid.samples_per_cell() < finest
            })
        },
    },
    Row {
        strategy: Strategy::FineGrid,
        tier: Tier::Tuned,
        supports: |request| {
            request.is_grid(|query, _| match query.metric {
                _ if query.needs.is_traced() => false,
                Metric::Euclidean => query.needs.borders == 0 || query.dimensions < 4,
                metric => metric.is_separable() && query.needs.points_to_keep() <= 2,
            })
        },
        prefers: |request| {
            request.is_grid(|query, grid| {
                let coarsest = match (query.needs.borders, query.lattice.is_jittered_grid()) {
                    // The other ways to stored points are slower.
                    _ if query.lattice.is_stored() => 1.5,
                    (0, true) => 3.3,
                    (0, false) => 2.0,
                    _ if query.dimensions == 2 => 9.5,
                    _ => 5.2,
                };
                grid.has_rows(query) && grid.samples_per_cell() > coarsest
            })
        },
    },
    Row {
        strategy: Strategy::Stream,
        tier: Tier::Tuned,
        supports: |&Request { query, arrangement, is_whole_call, .. }| {
            is_whole_call
                && matches!(arrangement, Arrangement::Listed)
                && has_scattered_kernel(query)
                && !query.needs.blend
        },
        prefers: |request| request.len >= 128,
    },
    Row {
        strategy: Strategy::Coherent,
        tier: Tier::General,
        supports: |request| !matches!(request.arrangement, Arrangement::Apart),
        prefers: |&Request { query, len, arrangement, .. }| {
            let Arrangement::Cluster { cells } = arrangement else { return false };
            if query.lattice.is_stored() && len <= GROUP {
                return cells < 300.0;
            }
            // A shared list must save more than it costs, and the scattered kernels are hard to beat.
            let rival = query.only_f1_and_f2 && query.lattice.is_jittered_grid();
            let for_one_group = match (rival, query.needs.borders) {
                (true, _) => [1.35, 2.5, 6.0],
                (false, 0) => [2.2, 4.0, 9.0],
                (false, _) => [1.85, 3.9, 9.0],
            };
            // The windows around single samples are wide and slow for points with weights.
            let favour = 1.0 + query.greatest_weight() + f32::from(query.needs.is_traced());
            cells
                < favour
                    * for_one_group[query.dimensions - 2]
                    * (1.0 + 0.3 * len.div_ceil(GROUP) as f32)
        },
    },
    Row {
        strategy: Strategy::Scattered,
        tier: Tier::Tuned,
        supports: |request| has_scattered_kernel(request.query),
        prefers: |_| true,
    },
    Row {
        strategy: Strategy::Window,
        tier: Tier::Minimal,
        supports: |request| !request.query.lattice.is_stored(),
        prefers: |_| true,
    },
    Row {
        strategy: Strategy::Stored,
        tier: Tier::Minimal,
        supports: |request| request.query.lattice.is_stored(),
        prefers: |_| true,
    },
];

fn has_scattered_kernel(query: &Query) -> bool {
    query.metric == Metric::Euclidean
        && query.lattice.is_jittered_grid()
        && !query.needs.nearest_point()
        && (query.dimensions < 4 || query.lattice.jitter == 1.0)
}

impl<'a> Request<'a> {
    /// A request for some of the samples of a batch.
    #[inline]
    pub fn in_batch(query: &'a Query, len: usize, arrangement: Arrangement) -> Self {
        Self { query, len, arrangement, is_whole_call: false }
    }

    /// A request for one octave of a grid.
    #[inline]
    pub fn in_grid(query: &'a Query, grid: GridShape) -> Self {
        Self::in_batch(query, grid.size.iter().product(), Arrangement::Grid(grid))
    }

    pub fn strategy(&self) -> Strategy {
        if let Some(forced) = self.query.forced
            && self.is_supported_by(forced)
        {
            return forced;
        }
        let best = TABLE.iter().find(|row| self.suits(row) && (row.prefers)(self));
        best.expect("one of the last two rows matches").strategy
    }

    #[inline]
    pub fn is_supported_by(&self, strategy: Strategy) -> bool {
        TABLE.iter().any(|row| row.strategy == strategy && self.suits(row))
    }

    #[inline(always)]
    fn suits(&self, row: &Row) -> bool {
        self.query.level.tier() >= row.tier && (row.supports)(self)
    }

    #[inline(always)]
    fn is_grid(&self, test: impl FnOnce(&Query, &GridShape) -> bool) -> bool {
        matches!(&self.arrangement, Arrangement::Grid(grid) if test(self.query, grid))
    }
}

/// Whether a search of blocks for each of several outputs is quicker than one search of batches for
/// them all, which is this query.
pub(crate) fn searches_each_output(query: &Query, grid: GridShape, outputs: usize) -> bool {
    let request = Request::in_grid(query, grid);
    outputs <= 4
        && query.needs.borders == 0
        && query.needs.points_to_keep() <= 2
        && grid.samples_per_cell() > 5.0
        && request.strategy().writes_blocks()
}

/// Whether the halves of a run may be clusters, although all its `groups` touch too many `cells`.
pub(crate) fn halves_may_cluster(query: &Query, groups: usize, cells: f32) -> bool {
    query.lattice.is_stored() || cells < [3.0, 6.0, 12.0][query.dimensions - 2] * groups as f32
}

/// How many of a cluster's `groups` share a box, if they touch this many `cells` in all. Smaller
/// boxes cull more, but each takes time to find.
pub(crate) fn groups_in_a_box(query: &Query, groups: usize, cells: f32) -> usize {
    match (cells - 1.0) / groups as f32 {
        _ if query.only_f1_and_f2 && query.dimensions == 2 => 4,
        ..0.2 => 4,
        ..0.7 => 2,
        _ => 1,
    }
}

/// Whether a cluster of `len` samples is quicker in halves than with these many `candidates` for
/// its nearest points. Halving takes two culls, and drops about a third of the needless ones.
pub(crate) fn halving_pays(query: &Query, len: usize, candidates: usize) -> bool {
    // Costs are in operations on single lanes.
    const CULL: usize = 5000;
    let for_each_axis = match query.metric {
        Metric::Minkowski(_) => 40,
        _ if query.only_f1_and_f2 => 3,
        _ if query.is_traced() => 8 + 2 * query.needs.points_to_keep(),
        _ => 4 + query.needs.points_to_keep(),
    };
    let needless = candidates.saturating_sub(query.needs.points_to_prove());
    needless * for_each_axis * query.dimensions * len > 6 * CULL
}

/// Whether a point's borders with a list this long are worth culling for all of its `boxes` at once,
/// before they are culled for each.
pub(crate) fn narrowing_pays(listed: usize, boxes: u32) -> bool {
    listed * boxes.saturating_sub(2) as usize > 1200
}

/// Whether `len` samples are quicker sharing a list of stored points than each gathering its own.
/// `near` counts those that may be the nearest, out of all that are `listed`.
pub(crate) fn sharing_pays(query: &Query, len: usize, listed: usize, near: usize) -> bool {
    // Each that may be the nearest has its borders with the whole list set up.
    let alone = 400 + listed / 4;
    if query.needs.borders > 0 { near * listed < alone * len } else { near < 2 * alone }
}

/// One search of the cells around each sample. Those that it leaves unproven go on to the next.
#[derive(Clone, Copy)]
pub(crate) struct Pass {
    /// [`Strategy::Scattered`], [`Strategy::Window`] or [`Strategy::Stored`].
    pub strategy: Strategy,
    pub stencil: Stencil,
}

/// The cells that a pass measures. The square of two, around the sample's nearest lattice corner,
/// is the *core*.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stencil {
    /// This many cells across, centred as well as can be.
    Square(usize),
    /// On each axis, the cells just past the face of the core that is nearer the sample. F1 is the
    /// lesser of their result and the core's.
    Faces,
    /// Both at once, which only the scattered kernel for 4D has.
    CoreAndFaces,
}

impl Stencil {
    /// How many cells along each axis lie in order around the sample.
    #[inline(always)]
    pub fn width(self) -> usize {
        if let Self::Square(width) = self { width } else { 2 }
    }
}

impl Pass {
    /// For samples that nothing has searched: the narrowest that proves most of them.
    pub fn first(query: &Query) -> Self {
        let (needs, strategy) = (query.needs, strategy_apart(query));
        let stencil = match (strategy, needs.points_in_full(), query.dimensions) {
            _ if can_add_faces(query) => Stencil::Square(2),
            (Strategy::Stored, ..) => Stencil::Square(4),
            (Strategy::Scattered, 2, 4) => Stencil::CoreAndFaces,
            (Strategy::Scattered, 4, 2) => Stencil::Square(4),
            (Strategy::Scattered, ..) => Stencil::Square(3),
            _ => {
                // A window sees half its width, less the sample's distance from its centre. Take
                // the narrowest that sees far enough for most samples.
                let reach = query.first_window_reach() - query.lattice.inset(0).min(0.0);
                Stencil::Square(((2.0 * (reach - 0.18) + 2.0) as usize).clamp(2, 5))
            }
        };
        Self { strategy, stencil }
    }

    /// For the samples that a grid or a cluster left unproven.
    pub fn after_shared_search(query: &Query) -> Self {
        let width = 4 + (3.0 * query.greatest_weight().sqrt()) as usize;
        match strategy_apart(query) {
            Strategy::Stored => Self { strategy: Strategy::Stored, stencil: Stencil::Square(4) },
            strategy => Self { strategy, stencil: Stencil::Square(width) },
        }
    }

    pub fn next(self, query: &Query) -> Self {
        let width = match self.stencil {
            Stencil::Square(2) if can_add_faces(query) => {
                return Self { stencil: Stencil::Faces, ..self };
            }
            Stencil::Faces | Stencil::CoreAndFaces => 3,
            Stencil::Square(width) => width + 1 + width / 6,
        };
        let strategy = match self.strategy {
            Strategy::Scattered if width > 4 => Strategy::Window,
            strategy => strategy,
        };
        Self { strategy, stencil: Stencil::Square(width) }
    }

    /// How many times its usual reach a [`Strategy::Stored`] pass looks. It grows fast enough to get
    /// from the finest spacing to the coarsest.
    pub fn effort(self) -> f32 {
        (self.stencil.width() * self.stencil.width()) as f32 / 16.0
    }
}

fn strategy_apart(query: &Query) -> Strategy {
    Request::in_batch(query, 1, Arrangement::Apart).strategy()
}

/// Whether a query is for F1 alone, and the core proves that often enough to start with.
fn can_add_faces(query: &Query) -> bool {
    query.needs == Needs { points: 1, ..Needs::default() }
        && query.metric == Metric::Euclidean
        && query.level.tier() == Tier::Tuned
        && query.lattice.is_regular()
        && !query.lattice.needs_wrapped_cells(query.dimensions)
}

/// How much of a pattern its kernels for one position take as constant. Each variant also has the
/// kernels of those before it. It is worked out once for a pattern, as a call takes only 12 ns.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum SingleKernels {
    /// There are none for this lattice or at this SIMD level, so a position is searched as a batch.
    None,
    /// Nothing is constant.
    General,
    /// The lattice is a jittered grid with no period, and the metric is separable.
    EndlessGrid,
    /// The metric is Euclidean, too.
    Euclidean,
    /// There is one octave and no warp, too.
    Direct,
}

impl SingleKernels {
    #[inline]
    pub fn of(settings: &Settings, lattice: &Lattice, level: Level) -> Self {
        let is_endless_grid = lattice.is_endless_jittered_grid() && settings.metric.is_separable();
        match level.tier() {
            _ if !lattice.is_regular() => Self::None,
            Tier::Minimal => Self::None,
            Tier::General => Self::General,
            Tier::Tuned if !is_endless_grid => Self::General,
            Tier::Tuned if settings.metric != Metric::Euclidean => Self::EndlessGrid,
            Tier::Tuned if settings.octaves > 1 || settings.warp != 0.0 => Self::Euclidean,
            Tier::Tuned => Self::Direct,
        }
    }
}
