//! The needed part of a graph as a list of steps over registers. [`schedule`](super::schedule)
//! makes one, and a [`machine`](super::machine) runs it.
//!
//! On a grid, a call whose x depends only on the sample's x, and likewise for y and z, still samples
//! a grid. Its coordinates are then left out of the tape, to be worked out once per row and column,
//! and the engine takes its much faster grid path.

use super::engine::{Engine, Reading};
use super::graph::Ref;
use super::kernel::Instruction;
use super::registers::{Layout, Place};
use worley::Worley;

#[derive(Debug, Default)]
pub(super) struct Tape {
    pub layout: Layout,
    pub steps: Vec<Step>,
    /// The block in which each root ends up.
    pub results: Vec<Place>,
    /// The nodes that give the coordinates of [`Position::Lines`].
    pub lines: Vec<Ref>,
    /// How many [`Step::Scatter`]s there are.
    pub scatters: usize,
}

#[derive(Debug)]
pub(super) enum Step {
    /// Loads a coordinate of `p`.
    Axis(usize, Place),
    Kernels(Vec<Instruction>),
    Call(Box<CallStep>),
    Scatter(Box<ScatterStep>),
}

#[derive(Debug)]
pub(super) struct CallStep {
    pub engine: Engine,
    pub position: Position,
    pub seeds: Option<Place>,
    /// The columns of a Jacobian, one after another, or nothing.
    pub jacobian: Vec<Place>,
    pub readings: Vec<Reading>,
    pub results: Vec<Place>,
}

#[derive(Debug)]
pub(super) enum Position {
    /// For each axis, an index into [`Tape::lines`].
    Lines(Vec<usize>),
    /// For each axis, a register.
    Columns(Vec<Place>),
}

/// A loop over points, which runs on one strip at a time: see [`scatter`](super::scatter).
#[derive(Debug)]
pub(super) struct ScatterStep {
    /// Which of the tape's scatters it is.
    pub number: usize,
    pub cells: Worley,
    /// The cells across a tile, along each axis.
    pub counts: [u32; 3],
    pub reach: f32,
    pub position: Vec<Place>,
    pub seeds: Option<Place>,
    /// The strips in which both bodies find the point minus the sample, if they read that.
    pub offsets: Option<Vec<Place>>,
    /// Likewise for [`Scatter::rank`](super::graph::Scatter::rank), and whether it is in reach.
    pub rank: Place,
    pub in_reach: Place,
    /// Sets the totals to their starts, and copies them to their blocks.
    pub begin: Vec<Instruction>,
    pub end: Vec<Instruction>,
    /// For samples that each visit a point of their own, which is put in `own_point`.
    pub own_body: Vec<Step>,
    pub own_point: Vec<(Reading, Place)>,
    /// For samples that all visit one point of a list.
    pub shared_body: Vec<Step>,
    pub list: ListSteps,
}

/// What depends on a point alone is computed once for a list, with the points in the lanes.
#[derive(Debug)]
pub(super) struct ListSteps {
    pub inputs: Vec<(Reading, Place)>,
    pub steps: Vec<Step>,
    /// Each result's strip, and the scalar in which the body finds its point's lane of that.
    pub results: Vec<(Place, usize)>,
}
