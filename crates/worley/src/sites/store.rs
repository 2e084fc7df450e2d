//! The stored points of the cells that a thread has needed lately.

use std::ops::Range;

use rustc_hash::FxHashMap;
use worley_simd::prelude::*;

use super::graded::Trees;
use super::spaced::Brick;
use super::{ROW, Rules, SLOT_BITS, Site, Sites};
use crate::index::advance;
use crate::pattern::hasher::Hasher;
use crate::pattern::lattice::Lattice;
use crate::query::Query;
use crate::specialise::specialise;

/// Past this many points, or patterns, the store starts afresh. A point takes about 40 bytes.
const MOST_POINTS: usize = 1 << 19;
const MOST_PATTERNS: usize = 64;

/// The sides of a brick that many samples share, in 2D and in 3D. Larger ones spend less on margins.
const BRICKS: [usize; 2] = [32, 16];

/// A lattice, its number of dimensions, and its density's identity.
type Pattern = (Lattice, usize, Option<(u64, [f64; 4])>);

/// A pattern's number, a salt that stands for the seed, and the first cell of a run.
type Key = (u32, u32, [u32; 4]);

/// The points of a *run*: a few spaced cells along x, or one cell with a density.
#[derive(Clone)]
pub(crate) struct Run {
    /// Where they are in the store, in lattice order.
    pub sites: Range<usize>,
    /// The cell along x that their names and places count from.
    pub first_x: u32,
    pub least_lift: f32,
}

/// A box of cells whose points are about to be asked for.
pub(crate) struct Wanted<'a> {
    query: &'a Query<'a>,
    salts: [u32; 4],
    pattern: u32,
    /// Whether cells around the box will probably be wanted next.
    is_among_others: bool,
    /// The box, widened along x to whole runs.
    pub first: [u32; 4],
    pub cells: [usize; 4],
    /// How many cells a run has.
    pub run: usize,
}

impl Wanted<'_> {
    fn key(&self, cell: [u32; 4]) -> Key {
        (self.pattern, self.salts[0], cell)
    }

    /// The cell at these steps from the box's first.
    #[inline(always)]
    pub fn cell(&self, steps: [usize; 4]) -> [u32; 4] {
        moved(self.first, steps)
    }
}

#[inline(always)]
fn moved(cell: [u32; 4], steps: [usize; 4]) -> [u32; 4] {
    each!(|axis| cell[axis].wrapping_add(steps[axis] as u32))
}

#[derive(Default)]
pub(crate) struct Store {
    patterns: Vec<Pattern>,
    runs: FxHashMap<Key, Run>,
    sites: Sites,
    /// The points of a row that has just been made, and their order.
    made: Sites,
    order: Vec<u32>,
    trees: Trees,
    brick: Brick,
}

impl Store {
    /// Gets ready for a box of cells. Runs that it gave before are no longer valid.
    pub fn open<'a>(
        &mut self,
        (query, salts): (&'a Query<'a>, [u32; 4]),
        (mut first, mut cells): ([u32; 4], [usize; 4]),
        is_among_others: bool,
    ) -> Wanted<'a> {
        if self.sites.len > MOST_POINTS || self.patterns.len() > MOST_PATTERNS {
            self.patterns.clear();
            self.runs.clear();
            self.sites.len = 0;
        }
        let own = (query.lattice, query.dimensions, query.grading.map(|one| one.identity()));
        let pattern = self.patterns.iter().rposition(|known| *known == own).unwrap_or_else(|| {
            self.patterns.push(own);
            self.patterns.len() - 1
        });
        let run = if query.grading.is_some() { 1 } else { ROW };
        let before = first[0] as usize & (run - 1);
        (first[0], cells[0]) =
            (first[0] - before as u32, (before + cells[0]).next_multiple_of(run));
        Wanted { query, salts, pattern: pattern as u32, is_among_others, first, cells, run }
    }

    /// The run that starts at these steps into a box.
    #[inline]
    pub fn run(&mut self, wanted: &Wanted, steps: [usize; 4]) -> Run {
        let key = wanted.key(wanted.cell(steps));
        if let Some(run) = self.runs.get(&key) {
            return run.clone();
        }
        self.make(wanted, steps);
        self.runs[&key].clone()
    }

    /// Makes a whole box of spaced points at once, unless its middle is stored or it is very large.
    /// That spares the parts of bricks that would overhang it.
    pub fn prepare(&mut self, wanted: &Wanted) {
        let middle =
            each!(|axis| wanted.cells[axis] / 2 / [ROW, 1, 1, 1][axis] * [ROW, 1, 1, 1][axis]);
        if wanted.cells.iter().map(|&side| side as f64).product::<f64>() < f64::from(1 << 16) {
            self.run(wanted, middle);
        }
    }

    /// The vector of a run's points from `at` on, and which lanes have one.
    #[inline(always)]
    pub fn vector<S: Simd>(&self, simd: S, run: &Run, at: usize) -> (Site<S>, Mask<S>) {
        let (fields, is_site) = self.sites.vector(simd, at, run.sites.end);
        (Site::from_fields(fields), is_site)
    }

    /// Makes a run, along with others that cost less together.
    #[inline(never)]
    fn make(&mut self, wanted: &Wanted, steps: [usize; 4]) {
        let (query, first) = (wanted.query, wanted.cell(steps));
        let hasher = Hasher { salts: wanted.salts, ..query.lattice.hasher };
        let rules = Rules { lattice: Lattice { hasher, ..query.lattice }, weights: query.weights };
        let Some(grading) = &query.grading else { return self.make_brick(wanted, &rules, first) };
        let is_missing =
            |x: &usize| !self.runs.contains_key(&wanted.key(moved(first, [*x, 0, 0, 0])));
        let cells = (0..ROW.min(wanted.cells[0] - steps[0])).take_while(is_missing).count();
        self.made.len = 0;
        specialise!(query.level, query.dimensions, |simd, D| {
            self.trees.grow::<_, D>(simd, (&rules, grading), (first, cells), &mut self.made)
        });
        self.file(wanted, first, cells);
    }

    /// Makes the spaced points of a brick that holds this cell.
    fn make_brick(&mut self, wanted: &Wanted, rules: &Rules, cell: [u32; 4]) {
        let Query { level, dimensions, .. } = *wanted.query;
        let (mut first, mut cells) = (wanted.first, wanted.cells);
        for axis in (0..dimensions).filter(|_| wanted.is_among_others) {
            cells[axis] = BRICKS[dimensions - 2];
            first[axis] = cell[axis] & !(cells[axis] as u32 - 1);
        }
        worley_simd::with_token!(level, simd => match dimensions {
            2 => self.brick.decide::<_, 2>(simd, &rules.lattice, (first, cells)),
            _ => self.brick.decide::<_, 3>(simd, &rules.lattice, (first, cells)),
        });
        let (rules, mut index) = ((rules, rules.lattice.area(dimensions)), [0; 4]);
        loop {
            let start = [index[0] * ROW, index[1], index[2], 0];
            if !self.runs.contains_key(&wanted.key(moved(first, start))) {
                self.made.len = 0;
                worley_simd::with_token!(level, simd => match dimensions {
                    2 => self.brick.list::<_, 2>(simd, rules, (start, ROW), &mut self.made),
                    _ => self.brick.list::<_, 3>(simd, rules, (start, ROW), &mut self.made),
                });
                self.file(wanted, moved(first, start), ROW);
            }
            if !advance(&mut index, &[cells[0] / ROW, cells[1], cells[2], 1]) {
                return;
            }
        }
    }

    /// Stores the points just made, of `cells` cells along x, in lattice order and in runs.
    fn file(&mut self, wanted: &Wanted, first: [u32; 4], cells: usize) {
        const INDEX_BITS: u32 = SLOT_BITS + ROW.ilog2();
        const LIFTS: usize = 5;
        self.order.clear();
        self.order
            .extend(self.made.field(0).iter().zip(0..).map(|(name, at)| name << INDEX_BITS | at));
        self.order.sort_unstable();
        self.order.iter_mut().for_each(|at| *at &= (1 << INDEX_BITS) - 1);
        let mut start = self.sites.len;
        self.sites.pick(&self.made, &self.order);
        for x in (0..cells).step_by(wanted.run) {
            let next = ((x + wanted.run) as u32) << SLOT_BITS;
            let end = start + self.sites.field(0)[start..].partition_point(|&name| name < next);
            // Lifts are never negative, so they order as their bits do.
            let least = self.sites.field(LIFTS)[start..end].iter().min();
            let least_lift = least.map_or(f32::INFINITY, |&bits| f32::from_bits(bits));
            let run = Run { sites: start..end, first_x: first[0], least_lift };
            self.runs.insert(wanted.key(moved(first, [x, 0, 0, 0])), run);
            start = end;
        }
    }
}
