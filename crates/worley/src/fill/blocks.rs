//! One output on a grid, a block at a time and straight into the caller's buffer.

use worley_simd::prelude::*;

use super::scratch::Scratch;
use super::searches::OctaveSearch;
use crate::index::{offset, pieces, strides};
use crate::pattern::geometry::RankKind;
use crate::pattern::octaves::MOST_OCTAVES;
use crate::plan::{GridShape, Request};
use crate::samples::{BATCH, GridAxes, Samples, Source};
use crate::search::{Block, Namer};
use crate::strategy::Strategy;
use crate::values::{Conversion, Definition, Formula, Output};
use crate::worley::Worley;

/// The largest block of a grid that is searched at once.
fn largest_block(size: [usize; 4], searches: &[OctaveSearch]) -> [usize; 4] {
    let (is_volume, is_graded) = (size[2] > 1, searches[0].query.lattice.is_graded);
    match (searches.len(), is_volume) {
        // Each block is cut up to suit the density in it.
        (_, false) if is_graded => [256, 256, 1, 1],
        (_, true) if is_graded => [64, 32, 32, 1],
        // These bound the list of unproven samples, which takes 8 bytes for each.
        (1, false) => [1024, 1024, 1, 1],
        (1, true) => [256, 128, 32, 1],
        // Octaves add up in the second-level cache.
        (_, false) => [1024, 128, 1, 1],
        (_, true) => [128, 32, 16, 1],
    }
}

/// What a search of blocks can write.
#[derive(Clone, Copy)]
pub(super) enum Goal {
    /// Of the nearest points or the nearest borders, whichever the query needs.
    Distance(Formula),
    Random(u32),
    Id,
}

impl Goal {
    /// What a call's outputs are, if they are just one of these.
    #[inline]
    pub fn of(outputs: &[Output]) -> Option<Self> {
        match outputs {
            [Output::Value(value, _)] => match value.definition() {
                Definition::Points(formula) | Definition::Borders(formula) => {
                    Some(Self::Distance(formula))
                }
                Definition::Random(n) => Some(Self::Random(n)),
                Definition::Offset(..) | Definition::Size => None,
            },
            [Output::Id(_)] => Some(Self::Id),
            _ => None,
        }
    }
}

/// The grid that the samples are, unless it is warped, seeded or partly out of range.
#[inline]
pub(super) fn grid_of<'a>(
    pattern: &Worley,
    samples: &'a Samples,
) -> Option<(&'a GridAxes<'a>, GridShape)> {
    let Source::Grid(grid) = &samples.source else { return None };
    if pattern.warp.is_some() || samples.seeds.is_some() || !grid.is_in_range(samples.dimensions) {
        return None;
    }
    let size = grid.size();
    let spacing = each!(|axis| {
        let extent = grid.coordinate(axis, size[axis] - 1) - grid.coordinate(axis, 0);
        extent.abs() as f32 / size[axis] as f32
    });
    Some((grid, GridShape { size, spacing }))
}

/// A grid, and a strategy that writes blocks for each of its octaves.
pub(super) struct GridPlan<'a> {
    grid: &'a GridAxes<'a>,
    searches: &'a [OctaveSearch<'a>],
    strategies: [Strategy; MOST_OCTAVES],
}

/// Plans each octave of a grid. There is no plan unless all of them suit blocks.
#[inline]
pub(super) fn plan<'a>(
    pattern: &Worley,
    samples: &'a Samples,
    searches: &'a [OctaveSearch<'a>],
) -> Option<GridPlan<'a>> {
    let (grid, shape) = grid_of(pattern, samples)?;
    let mut strategies = [Strategy::Window; MOST_OCTAVES];
    for (strategy, OctaveSearch { octave, query, .. }) in strategies.iter_mut().zip(searches) {
        let spacing = each!(|axis| shape.spacing[axis] * octave.frequency(axis));
        *strategy = Request::in_grid(query, GridShape { spacing, ..shape }).strategy();
        if !strategy.writes_blocks() {
            return None;
        }
    }
    Some(GridPlan { grid, searches, strategies })
}

impl GridPlan<'_> {
    pub fn first(&self) -> Strategy {
        self.strategies[0]
    }

    /// Writes the output that the goal was taken from.
    pub fn fill(&self, goal: Goal, output: &mut Output) {
        match (goal, output) {
            (Goal::Distance(formula), Output::Value(_, out)) => self.search(formula, None, out),
            (Goal::Random(n), Output::Value(_, out)) => self.name(Namer::Random(n), out),
            (Goal::Id, Output::Id(out)) => self.name(Namer::Id, bytemuck::cast_slice_mut(out)),
            _ => unreachable!("a goal suits its own output"),
        }
    }

    /// Writes the bits that `namer` gives each sample's nearest point.
    pub fn name(&self, namer: Namer, out: &mut [f32]) {
        self.search(Formula::First, Some(namer), out);
    }

    fn search(&self, formula: Formula, mut namer: Option<Namer>, out: &mut [f32]) {
        let Self { grid, searches, strategies } = self;
        let (first, size) = (&searches[0].query, grid.size());
        let most = largest_block(size, searches);
        let (level, strides) = (first.level, strides(size));

        Scratch::with(|Scratch { input, scaled, searcher, block_stragglers, .. }| {
            input.positions.dimensions = first.dimensions;
            for (start, size) in pieces(size, most) {
                dispatch!(level, simd => input.positions.load_grid(simd, grid, start, size));
                for (OctaveSearch { octave, query, share }, &strategy) in
                    searches.iter().zip(strategies)
                {
                    let ranks =
                        if query.needs.borders > 0 { RankKind::Border } else { query.rank_kind() };
                    let conversion = Conversion { formula, ranks, smoothness: query.smoothness };
                    let mut block = Block {
                        axes: input.positions.in_octave(level, octave, scaled),
                        is_even: matches!(grid, GridAxes::Even(_)) && octave.is_unscaled(),
                        out: &mut out[offset(start, strides)..],
                        strides,
                        conversion,
                        share: *share,
                        stragglers: block_stragglers,
                        namer: namer.as_mut(),
                    };
                    searcher.fill_block(query, strategy, &mut block);
                }
            }
            block_stragglers.shrink_to(BATCH);
        });
    }
}
