//! Orders the needed nodes of a graph, and gives them registers.
//!
//! A kernel is put off until a call needs it, or until the end. Kernels then come in long runs, and
//! most of their results never leave their strip.

mod scatter;

use super::dependence::Dependence;
use super::engine::{Engine, Reading, Source};
use super::graph::{Call, Graph, Node, Ref};
use super::kernel::{Instruction, Kernel};
use super::registers::Place;
use super::tape::{CallStep, Position, Step, Tape};
use crate::Error;
use std::collections::{BTreeMap, BTreeSet};

impl Tape {
    pub fn new(graph: &Graph, roots: &[Ref], on_grid: bool) -> Result<Self, Error> {
        let mut builder = Builder {
            graph,
            dependence: Dependence::of_all(graph),
            on_grid,
            places: vec![None; graph.nodes.len()],
            tape: Self::default(),
        };
        let mut sequence = Sequence::default();
        builder.schedule(&mut sequence, roots)?;
        let results = roots.iter().map(|&root| builder.column(&mut sequence, root)).collect();
        Ok(Self { steps: sequence.steps, results, ..builder.tape })
    }
}

struct Builder<'a> {
    graph: &'a Graph,
    dependence: Vec<Dependence>,
    on_grid: bool,
    /// Where each node is that has been computed, or is given.
    places: Vec<Option<Place>>,
    tape: Tape,
}

/// Steps that run together, and the registers that they have finished with.
#[derive(Default)]
struct Sequence {
    steps: Vec<Step>,
    /// Whether they run on one strip, and not on a block.
    is_strip: bool,
    free: Vec<Place>,
}

impl Sequence {
    fn for_strip() -> Self {
        Self { is_strip: true, ..Self::default() }
    }

    fn push(&mut self, instruction: Instruction) {
        match self.steps.last_mut() {
            Some(Step::Kernels(run)) => run.push(instruction),
            _ => self.steps.push(Step::Kernels(vec![instruction])),
        }
    }
}

/// The nodes that a sequence computes, and the nodes that each reads.
type Needed = BTreeMap<Ref, Vec<Ref>>;

fn copy(from: Place, result: Place) -> Instruction {
    Instruction { kernel: Kernel::Copy, operands: [from; 3], result }
}

impl Builder<'_> {
    /// Adds the steps that compute `roots`, other than those that have a place already.
    fn schedule(&mut self, sequence: &mut Sequence, roots: &[Ref]) -> Result<(), Error> {
        let needed = self.needed(roots);
        let (order, run_of) = self.order(&needed);
        let mut readers: BTreeMap<Ref, usize> = needed.keys().map(|&node| (node, 0)).collect();
        let mut outlives_run: BTreeSet<Ref> = roots.iter().copied().collect();
        for (&node, operands) in &needed {
            outlives_run
                .extend(operands.iter().filter(|from| run_of.get(from) != run_of.get(&node)));
        }
        for node in needed.values().flatten().chain(roots) {
            readers.entry(*node).and_modify(|count| *count += 1);
        }

        for node in order {
            match self.graph.nodes[node] {
                Node::Axis(axis) => {
                    let place = self.allocate(sequence, true);
                    sequence.steps.push(Step::Axis(axis, *self.places[node].insert(place)));
                }
                Node::Kernel(kernel, operands) => {
                    let operands = operands.map(|operand| self.place(operand));
                    let result = self.allocate(sequence, outlives_run.contains(&node));
                    self.places[node] = Some(result);
                    sequence.push(Instruction { kernel, operands, result });
                }
                Node::Call(index) => self.call(sequence, (node, index), &needed)?,
                Node::Scatter(index) => self.scatter(sequence, (node, index), &needed)?,
                _ => {}
            }
            for &operand in &needed[&node] {
                if let Some(count) = readers.get_mut(&operand) {
                    *count -= 1;
                    sequence.free.extend(self.places[operand].take_if(|_| *count == 0));
                }
            }
        }
        Ok(())
    }

    fn needed(&self, roots: &[Ref]) -> Needed {
        let (mut needed, mut pending) = (Needed::new(), BTreeSet::from_iter(roots.iter().copied()));
        // Last first, since what a scatter reads depends on which of its totals are read.
        while let Some(node) = pending.pop_last() {
            if self.places[node].is_none() && self.graph.constant(node).is_none() {
                let operands = self.operands(node, &needed);
                pending.extend(&operands);
                needed.insert(node, operands);
            }
        }
        needed
    }

    fn operands(&self, node: Ref, needed: &Needed) -> Vec<Ref> {
        match self.graph.nodes[node] {
            Node::Constant(_) | Node::Axis(_) | Node::Visited(_) | Node::SoFar(_) => Vec::new(),
            Node::Kernel(_, operands) => operands.into(),
            Node::Read(from, _) | Node::Total(from, _) => vec![from],
            Node::Call(index) => {
                let call = &self.graph.calls[index];
                let columns = call.position.iter().filter(|_| !self.is_on_lines(call));
                columns.chain(&call.seeds).chain(&call.jacobian).copied().collect()
            }
            Node::Scatter(index) => {
                let scatter = &self.graph.scatters[index];
                let totals = self.totals_used((node, index), needed);
                let ends: Vec<Ref> = totals.flat_map(|number| scatter.totals[number]).collect();
                let from_outside = self.first_to_match(&ends, |on| !on.is_in_body);
                let Call { position, seeds, .. } = &scatter.call;
                position.iter().chain(seeds).copied().chain(from_outside).collect()
            }
        }
    }

    /// The nodes that pass a test and that `roots` reach through nodes that fail it.
    fn first_to_match(&self, roots: &[Ref], test: fn(Dependence) -> bool) -> Vec<Ref> {
        let (mut found, mut pending) = (Vec::new(), BTreeSet::from_iter(roots.iter().copied()));
        while let Some(node) = pending.pop_last() {
            if test(self.dependence[node]) {
                found.push(node);
            } else if self.dependence[node].is_in_body {
                pending.extend(self.operands(node, &Needed::new()));
            }
        }
        found
    }

    /// The totals of a scatter that are read, or that one of those depends on.
    fn totals_used(
        &self,
        (node, index): (Ref, usize),
        needed: &Needed,
    ) -> impl Iterator<Item = usize> + use<> {
        let totals = &self.graph.scatters[index].totals;
        let mut used = needed.keys().fold(0u32, |used, &read| match self.graph.nodes[read] {
            Node::Total(from, number) if from == node => used | 1 << number,
            _ => used,
        });
        for (number, &[_, next]) in totals.iter().enumerate().cycle().take(totals.len().pow(2)) {
            if used >> number & 1 == 1 {
                used |= self.dependence[next].totals;
            }
        }
        (0..totals.len()).filter(move |number| used >> number & 1 == 1)
    }

    /// The nodes in the order of their steps, and the number of the run of kernels that each is in.
    /// Any other node is a run by itself.
    fn order(&self, needed: &Needed) -> (Vec<Ref>, BTreeMap<Ref, usize>) {
        let is_kernel = |node: &Ref| matches!(self.graph.nodes[*node], Node::Kernel(..));
        let (mut order, mut run_of) = (Vec::new(), BTreeMap::new());
        for other in needed.keys().copied().filter(|node| !is_kernel(node)).map(Some).chain([None])
        {
            let (mut run, mut pending) = match other {
                Some(node) => (Vec::new(), needed[&node].clone()),
                None => (Vec::new(), needed.keys().copied().collect()),
            };
            while let Some(node) = pending.pop() {
                if needed.contains_key(&node) && !run_of.contains_key(&node) {
                    run_of.insert(node, 2 * order.len());
                    run.push(node);
                    pending.extend(&needed[&node]);
                }
            }
            run.sort_unstable();
            order.extend(run);
            run_of.extend(other.map(|node| (node, 2 * order.len() + 1)));
            order.extend(other);
        }
        (order, run_of)
    }

    fn is_on_lines(&self, call: &Call) -> bool {
        let mut axes = call.position.iter().enumerate();
        self.on_grid
            && !matches!(call.source, Source::Image { .. })
            && call.seeds.is_none_or(|seeds| !self.dependence[seeds].is_in_body)
            && axes.all(|(axis, &node)| self.dependence[node].is_along(axis))
    }

    /// Where a node is that has been computed, or is a constant.
    fn place(&mut self, node: Ref) -> Place {
        if let (None, Some(number)) = (self.places[node], self.graph.constant(node)) {
            self.places[node] = Some(Place::Scalar(self.new_scalar(number)));
        }
        self.places[node].expect("operands come first")
    }

    fn new_scalar(&mut self, number: f32) -> usize {
        self.tape.layout.scalars.push(number);
        self.tape.layout.scalars.len() - 1
    }

    /// The register freed last, which is the likeliest to be in the cache.
    fn allocate(&mut self, sequence: &mut Sequence, outlives_run: bool) -> Place {
        let is_block = outlives_run && !sequence.is_strip;
        let suits = |place: &Place| matches!(place, Place::Block(_)) == is_block;
        if let Some(index) = sequence.free.iter().rposition(suits) {
            return sequence.free.remove(index);
        }
        let layout = &mut self.tape.layout;
        let (count, kind): (_, fn(usize) -> Place) = match is_block {
            true => (&mut layout.blocks, Place::Block),
            false => (&mut layout.strips, Place::Strip),
        };
        *count += 1;
        kind(*count - 1)
    }

    /// A node in a register with a number for each sample, as the engine needs even of a scalar.
    fn column(&mut self, sequence: &mut Sequence, node: Ref) -> Place {
        let place = self.place(node);
        if !matches!(place, Place::Scalar(_)) {
            return place;
        }
        let spread = self.allocate(sequence, true);
        sequence.push(copy(place, spread));
        spread
    }

    /// One pass of the engine, for all the readings of it that are used.
    fn call(
        &mut self,
        sequence: &mut Sequence,
        (node, index): (Ref, usize),
        needed: &Needed,
    ) -> Result<(), Error> {
        let (graph, call) = (self.graph, &self.graph.calls[index]);
        let position = if self.is_on_lines(call) {
            let first = self.tape.lines.len();
            self.tape.lines.extend(&call.position);
            Position::Lines((first..self.tape.lines.len()).collect())
        } else {
            Position::Columns(call.position.iter().map(|&at| self.column(sequence, at)).collect())
        };
        let seeds = call.seeds.map(|seeds| self.column(sequence, seeds));
        let reads: Vec<(Reading, Ref)> = needed
            .keys()
            .filter_map(|&read| match graph.nodes[read] {
                Node::Read(from, reading) if from == node => Some((reading, read)),
                _ => None,
            })
            .collect();
        let (wanted, axes) = (reads.iter().map(|read| read.0).collect(), call.position.len());
        let readings = Reading::completed(wanted, axes);
        // The graph has rows. A matrix of constants stays one of scalars.
        let is_fixed = call.jacobian.iter().all(|&entry| graph.constant(entry).is_some());
        let entries =
            (0..call.jacobian.len()).map(|at| call.jacobian[at % axes * axes + at / axes]);
        let jacobian = entries
            .map(|at| if is_fixed { self.place(at) } else { self.column(sequence, at) })
            .collect();
        let results: Vec<Place> = readings.iter().map(|_| self.allocate(sequence, true)).collect();
        for (reading, &place) in readings.iter().zip(&results) {
            match reads.iter().find(|read| read.0 == *reading) {
                Some(&(_, read)) => self.places[read] = Some(place),
                None => sequence.free.push(place),
            }
        }
        let engine = Engine::new(call, graph)?;
        let step = CallStep { engine, position, seeds, jacobian, readings, results };
        sequence.steps.push(Step::Call(Box::new(step)));
        Ok(())
    }
}
