//! Points that follow a density.
//!
//! Each lattice cell is the root of a tree. A *node* is cut into 2^D children while the density at
//! its centre asks for more than one point in it. Its point then moves to its first child, and the
//! others get one each as the density passes their thresholds. So points stay stratified at every
//! scale, and keep their ids as it rises. The trees of a row are grown together, level by level.

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use super::columns::Columns;
use super::{Rules, SLOT_BITS, Site, Sites};
use crate::density::Grading;
use crate::pattern::hash::{self, GOLDEN};
use crate::pattern::lattice::{BIAS, Lattice};
use crate::pattern::variety::areas;
use crate::samples::MAX_LANES;

/// Nodes above this level have their children read whatever their own reading. So the density is
/// read every eighth of a cell at least, which finds any feature that is a quarter of a cell wide.
const ALWAYS_READ: u32 = 3;

/// A node in each lane.
#[derive(Clone, Copy)]
struct Node<S: Simd> {
    /// As [`Site::name`].
    name: U32s<S>,
    /// Its lowest corner within its cell, in units of its side. Each axis has a byte.
    corner: U32s<S>,
    key: U32s<S>,
    /// What is mixed to make the id of its cell's slot 0.
    id_seed: U32s<S>,
    /// It has a point, or hands one on, if its reading is above this.
    threshold: F32s<S>,
}

impl<S: Simd> Node<S> {
    #[inline(always)]
    fn to_fields(self) -> [U32s<S>; 5] {
        [self.name, self.corner, self.key, self.id_seed, self.threshold.to_bits()]
    }

    #[inline(always)]
    fn from_fields([name, corner, key, id_seed, threshold]: [U32s<S>; 5]) -> Self {
        Self { name, corner, key, id_seed, threshold: F32s::<S>::from_bits(threshold) }
    }

    /// Its corner along an axis, measured from the row's first cell.
    #[inline(always)]
    fn wall(&self, axis: usize, side: f32) -> F32s<S> {
        let within = ((self.corner >> (8 * axis as u32)) & 0xFF).cast_signed();
        let cells = (self.name >> SLOT_BITS).cast_signed().to_float::<F32s<S>>();
        let wall = within.to_float::<F32s<S>>() * side;
        if axis == 0 { wall + cells } else { wall }
    }
}

/// The memory that trees are grown in.
#[derive(Default)]
pub(super) struct Trees {
    /// The level at hand, and those of its nodes whose children are read.
    nodes: Columns<5>,
    parents: Columns<5>,
    centres: [Vec<f64>; 4],
    readings: Vec<f32>,
}

impl Trees {
    /// Adds the points of `cells` cells along x, from `first` on.
    #[simd]
    #[inline(never)]
    pub fn grow<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        (rules, grading): (&Rules, &Grading),
        (first, cells): ([u32; 4], usize),
        sites: &mut Sites,
    ) {
        self.plant::<S, D>(simd, &rules.lattice, first, cells);
        for level in 0.. {
            let (side, room) = (1.0 / (1 << level) as f32, (1 << (D as u32 * level)) as f32);
            self.read::<S, D>(simd, (&rules.lattice, grading), first, side);
            let is_always_read = level < ALWAYS_READ && room < grading.density.range()[1];
            self.parents.len = 0;
            for at in (0..self.nodes.len).step_by(lanes::<S>()) {
                let (fields, is_node) = self.nodes.vector(simd, at, self.nodes.len);
                let (node, reading) =
                    (Node::<S>::from_fields(fields), load(simd, &self.readings, at));
                let (has_point, splits) = (reading.simd_gt(node.threshold), reading.simd_gt(room));
                let keeps_point = is_node & has_point & !splits;
                if keeps_point.any_true() {
                    let site = point::<S, D>(rules, &node, side, reading);
                    sites.push::<S>(site.to_fields(), keeps_point);
                }
                let threshold =
                    (has_point & splits).select(splat(simd, 0.0f32), splat(simd, f32::INFINITY));
                let is_parent = if is_always_read { is_node } else { is_node & splits };
                self.parents.push::<S>(Node::<S> { threshold, ..node }.to_fields(), is_parent);
            }
            if self.parents.len == 0 {
                return;
            }
            self.branch::<S, D>(simd, level);
        }
    }

    /// Starts with a root for each cell.
    #[inline(always)]
    fn plant<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        lattice: &Lattice,
        first: [u32; 4],
        cells: usize,
    ) {
        self.nodes.len = 0;
        for at in (0..cells).step_by(lanes::<S>()) {
            let (steps, zero) = (lane_numbers(simd) + at as u32, splat(simd, 0u32));
            let cell = lattice.hasher.along_x::<S, D>(simd, first, steps);
            let root = Node::<S> {
                name: steps << SLOT_BITS,
                corner: zero,
                key: hash::key::<S, D>(each!(|axis| cell[axis].hash)),
                id_seed: Lattice::id_seeds::<S, D>(&cell, zero),
                threshold: splat(simd, 0.0f32),
            };
            self.nodes.push::<S>(root.to_fields(), steps.simd_lt(cells as u32));
        }
    }

    /// Reads the density at the centre of each node.
    #[inline(always)]
    fn read<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        (lattice, grading): (&Lattice, &Grading),
        first: [u32; 4],
        side: f32,
    ) {
        let len = self.nodes.len;
        for (axis, centres) in self.centres[..D].iter_mut().enumerate() {
            let middle = f64::from(first[axis] as i32) + f64::from(0.5 * side);
            centres.resize(len.next_multiple_of(lanes::<S>()), 0.0);
            for (index, centres) in centres.chunks_exact_mut(lanes::<S>()).enumerate() {
                let (fields, _) = self.nodes.vector(simd, index * lanes::<S>(), len);
                let walls = Node::<S>::from_fields(fields).wall(axis, side);
                for (centre, &wall) in centres.iter_mut().zip(walls.as_slice()) {
                    *centre = middle + f64::from(wall);
                }
            }
            centres.truncate(len);
        }
        self.readings.resize(len + MAX_LANES, 1.0);
        grading.read(lattice.hasher.period, &mut self.centres[..D], &mut self.readings[..len]);
    }

    /// Makes the next level's nodes, from the parents at this `level`.
    #[inline(always)]
    fn branch<S: Simd, const D: usize>(&mut self, simd: S, level: u32) {
        let (children, slots_above) = (1u32 << D, 1u32 << (D as u32 * level));
        self.nodes.len = 0;
        for at in (0..self.parents.len).step_by(lanes::<S>()) {
            let (fields, is_parent) = self.parents.vector(simd, at, self.parents.len);
            let parent = Node::<S>::from_fields(fields);
            let dice = hash::mix_each::<S>(parent.key + level.wrapping_mul(GOLDEN));
            let dither = (dice >> 8).cast_signed().to_float::<F32s<S>>() * (1.0 / (1 << 24) as f32);
            for number in 0..children {
                // Each pair of children lies at opposite corners, so that a few points spread out.
                let part = dice ^ (number >> 1) ^ (number % 2 * (children - 1));
                let mut child = Node { corner: parent.corner << 1, ..parent };
                for axis in 0..D as u32 {
                    child.corner |= ((part >> axis) & 1) << (8 * axis);
                }
                if number > 0 {
                    child.name += number * slots_above;
                    let slots = child.name & ((1 << SLOT_BITS) - 1);
                    child.key = hash::stored_key::<S>(child.id_seed + slots * GOLDEN);
                    child.threshold = (dither + number as f32) * slots_above as f32;
                }
                self.nodes.push::<S>(child.to_fields(), is_parent);
            }
        }
    }
}

/// The point of a node with this side and reading.
#[inline(always)]
fn point<S: Simd, const D: usize>(
    rules: &Rules,
    node: &Node<S>,
    side: f32,
    reading: F32s<S>,
) -> Site<S> {
    let (within, area) = (rules.lattice.place::<S, D>(node.key), areas::<S>(reading, D));
    let place = each!(|axis| match within.get(axis) {
        Some(&within) => ((within - BIAS) * side + BIAS) - BIAS + node.wall(axis, side),
        None => splat(reading.token(), 0.0f32),
    });
    Site { name: node.name, place, lift: rules.lifts::<S>(node.key, area), area }
}
