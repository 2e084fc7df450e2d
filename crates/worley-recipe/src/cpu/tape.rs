//! The needed part of a graph as a flat list of steps over registers.
//!
//! On a grid, a call whose x depends only on the sample's x, and likewise for y and z, still samples
//! a grid. Its coordinates are then left out of the tape, to be worked out once per row and column,
//! and the engine takes its much faster grid path.

use super::engine::{Engine, Reading};
use super::graph::{Graph, Node, Ref};
use super::kernel::Kernel;
use crate::Error;

/// The constants come first, and then the registers that hold a block of samples.
pub(super) type Register = usize;

#[derive(Debug)]
pub(super) struct Tape {
    pub constants: Vec<f32>,
    pub steps: Vec<Step>,
    /// How many registers there are beside the constants.
    pub blocks: usize,
    /// Where each root ends up.
    pub results: Vec<Register>,
    /// The nodes that give the coordinates of [`Position::Lines`].
    pub lines: Vec<Ref>,
}

#[derive(Debug)]
pub(super) enum Step {
    /// Loads a coordinate of `p`.
    Axis(usize, Register),
    /// The result never shares a register with an operand.
    Kernel(Kernel, [Register; 3], Register),
    Call(Box<CallStep>),
}

#[derive(Debug)]
pub(super) struct CallStep {
    pub engine: Engine,
    pub position: Position,
    pub seeds: Option<Register>,
    pub readings: Vec<Reading>,
    pub results: Vec<Register>,
}

#[derive(Debug)]
pub(super) enum Position {
    /// For each axis, an index into [`Tape::lines`].
    Lines(Vec<usize>),
    /// For each axis, a register.
    Columns(Vec<Register>),
}

impl Tape {
    pub fn new(graph: &Graph, roots: &[Ref], on_grid: bool) -> Result<Self, Error> {
        let axes_used = graph.axes_used();
        let along = |(axis, &node): (usize, &Ref)| axes_used[node] & !(1 << axis) == 0;
        let on_lines =
            graph.calls.iter().map(|call| on_grid && call.position.iter().enumerate().all(along));
        let mut builder = Builder {
            graph,
            on_lines: on_lines.collect(),
            uses: vec![0; graph.nodes.len()],
            registers: vec![0; graph.nodes.len()],
            free: Vec::new(),
            tape: Self {
                constants: vec![],
                steps: vec![],
                blocks: 0,
                results: vec![],
                lines: vec![],
            },
        };
        builder.count_uses(roots);
        builder.emit()?;
        builder.tape.results = roots.iter().map(|&root| builder.registers[root]).collect();
        Ok(builder.tape)
    }
}

struct Builder<'a> {
    graph: &'a Graph,
    /// For each call, whether it samples a grid.
    on_lines: Vec<bool>,
    /// For each node, how many steps and roots have yet to read it.
    uses: Vec<usize>,
    registers: Vec<Register>,
    free: Vec<Register>,
    tape: Tape,
}

impl Builder<'_> {
    fn operands(&self, node: Ref) -> Vec<Ref> {
        match self.graph.nodes[node] {
            Node::Constant(_) | Node::Axis(_) => Vec::new(),
            Node::Kernel(_, operands) => operands.into(),
            Node::Read(call, _) => vec![call],
            Node::Call(index) => {
                let call = &self.graph.calls[index];
                let columns = call.position.iter().filter(|_| !self.on_lines[index]);
                columns.copied().chain(call.seeds).collect()
            }
        }
    }

    fn count_uses(&mut self, roots: &[Ref]) {
        roots.iter().for_each(|&root| self.uses[root] += 1);
        for node in (0..self.uses.len()).rev() {
            if self.uses[node] > 0 {
                self.operands(node).into_iter().for_each(|operand| self.uses[operand] += 1);
            }
        }
    }

    /// The register freed last, which is the likeliest to be in the cache.
    fn allocate(&mut self) -> Register {
        self.free.pop().unwrap_or_else(|| {
            self.tape.blocks += 1;
            self.tape.constants.len() + self.tape.blocks - 1
        })
    }

    fn emit(&mut self) -> Result<(), Error> {
        let graph = self.graph;
        let live: Vec<Ref> = (0..self.uses.len()).filter(|&node| self.uses[node] > 0).collect();
        for &node in &live {
            if let Some(number) = graph.constant(node) {
                self.registers[node] = self.tape.constants.len();
                self.tape.constants.push(number);
            }
        }
        for &node in &live {
            let step = match graph.nodes[node] {
                Node::Constant(_) | Node::Read(..) => continue,
                Node::Axis(axis) => {
                    self.registers[node] = self.allocate();
                    Step::Axis(axis, self.registers[node])
                }
                Node::Kernel(kernel, operands) => {
                    self.registers[node] = self.allocate();
                    Step::Kernel(
                        kernel,
                        operands.map(|operand| self.registers[operand]),
                        self.registers[node],
                    )
                }
                Node::Call(index) => Step::Call(Box::new(self.call(node, index, &live)?)),
            };
            self.tape.steps.push(step);
            for operand in self.operands(node) {
                self.uses[operand] -= 1;
                if self.uses[operand] == 0 && graph.constant(operand).is_none() {
                    self.free.push(self.registers[operand]);
                }
            }
        }
        Ok(())
    }

    /// A node in a register as long as the block, as the engine needs even of a constant.
    fn column(&mut self, node: Ref, temporary: &mut Vec<Register>) -> Register {
        let register = self.registers[node];
        if self.graph.constant(node).is_none() {
            return register;
        }
        let spread = self.allocate();
        self.tape.steps.push(Step::Kernel(Kernel::Min, [register; 3], spread));
        temporary.push(spread);
        spread
    }

    /// One pass of the engine, for all the readings of it that are used.
    fn call(&mut self, node: Ref, index: usize, live: &[Ref]) -> Result<CallStep, Error> {
        let graph = self.graph;
        let (call, mut temporary) = (&graph.calls[index], Vec::new());
        let position = if self.on_lines[index] {
            let first = self.tape.lines.len();
            self.tape.lines.extend(&call.position);
            Position::Lines((first..self.tape.lines.len()).collect())
        } else {
            Position::Columns(
                call.position.iter().map(|&axis| self.column(axis, &mut temporary)).collect(),
            )
        };
        let reads: Vec<(Reading, Ref)> = live
            .iter()
            .filter_map(|&read| match graph.nodes[read] {
                Node::Read(from, reading) if from == node => Some((reading, read)),
                _ => None,
            })
            .collect();
        let channel = |&(reading, _): &(Reading, Ref)| match reading {
            Reading::Channel(channel) => Some(channel),
            _ => None,
        };
        let readings: Vec<Reading> = match reads.iter().filter_map(channel).max() {
            Some(last) => (0..=last).map(Reading::Channel).collect(),
            None => reads.iter().map(|read| read.0).collect(),
        };
        let results: Vec<Register> = readings.iter().map(|_| self.allocate()).collect();
        for (reading, &register) in readings.iter().zip(&results) {
            match reads.iter().find(|read| read.0 == *reading) {
                Some(&(_, read)) => self.registers[read] = register,
                None => temporary.push(register),
            }
        }
        self.free.extend(temporary);
        let (engine, seeds) =
            (Engine::new(call.source, graph.level)?, call.seeds.map(|seed| self.registers[seed]));
        Ok(CallStep { engine, position, seeds, readings, results })
    }
}
