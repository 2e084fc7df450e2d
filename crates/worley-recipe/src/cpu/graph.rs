//! Scalar expressions, with constants folded and equal work shared as they are added.

use super::engine::{Reading, Source};
use super::kernel::Kernel;
use std::collections::HashMap;
use worley::Level;

/// A node's place in its [`Graph`]. Nodes come after those that they read.
pub(super) type Ref = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    /// The bits of a number or an id.
    Constant(u32),
    /// A coordinate of `p`.
    Axis(usize),
    /// A kernel with fewer than three operands has its first in the other places.
    Kernel(Kernel, [Ref; 3]),
    /// An index into [`Graph::calls`].
    Call(usize),
    /// One result of a `Call`.
    Read(Ref, Reading),
}

/// One pass of the engine over the samples.
#[derive(Debug, PartialEq)]
pub(super) struct Call {
    pub source: Source,
    /// The position in cells: one node for each dimension.
    pub position: Vec<Ref>,
    /// The seed, if it varies.
    pub seeds: Option<Ref>,
}

pub(super) struct Graph {
    pub nodes: Vec<Node>,
    pub calls: Vec<Call>,
    pub level: Level,
    known: HashMap<Node, Ref>,
}

impl Graph {
    pub fn new(level: Level) -> Self {
        Self { nodes: Vec::new(), calls: Vec::new(), level, known: HashMap::new() }
    }

    pub fn node(&mut self, node: Node) -> Ref {
        *self.known.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() - 1
        })
    }

    pub fn number(&mut self, number: f32) -> Ref {
        self.node(Node::Constant(number.to_bits()))
    }

    pub fn constant(&self, node: Ref) -> Option<f32> {
        match self.nodes[node] {
            Node::Constant(bits) => Some(f32::from_bits(bits)),
            _ => None,
        }
    }

    pub fn call(&mut self, call: Call) -> Ref {
        let index = self.calls.iter().position(|known| *known == call).unwrap_or_else(|| {
            self.calls.push(call);
            self.calls.len() - 1
        });
        self.node(Node::Call(index))
    }

    pub fn apply(&mut self, kernel: Kernel, operands: &[Ref]) -> Ref {
        let operands @ [a, b, c] =
            [0, 1, 2].map(|index| *operands.get(index).unwrap_or(&operands[0]));
        match (kernel, operands.map(|operand| self.constant(operand))) {
            // These drop the z axis in 2D, and whole layers whose parameter is at zero.
            (Kernel::Multiply, [Some(0.0), ..] | [_, Some(0.0), _]) => self.number(0.0),
            (Kernel::Mix, [.., Some(0.0)]) => a,
            (Kernel::Mix, [.., Some(1.0)]) => b,
            (_, [Some(a), Some(b), Some(c)]) => self.number(kernel.fold(self.level, [a, b, c])),
            (Kernel::Add | Kernel::Subtract, [_, Some(0.0), _]) => a,
            (Kernel::Multiply | Kernel::Divide, [_, Some(1.0), _]) => a,
            (Kernel::Add, [Some(0.0), ..]) | (Kernel::Multiply, [Some(1.0), ..]) => b,
            (Kernel::Select, [Some(0.0), ..]) => c,
            (Kernel::Select, [Some(_), ..]) => b,
            _ => {
                let fused =
                    self.fuse(kernel, a, b).map(|all| Node::Kernel(Kernel::MultiplyAdd, all));
                self.node(fused.unwrap_or(Node::Kernel(kernel, operands)))
            }
        }
    }

    /// A sum or difference with a product in it, as the operands of `MultiplyAdd`. That saves a pass
    /// over the samples, and changes no bit.
    fn fuse(&mut self, kernel: Kernel, a: Ref, b: Ref) -> Option<[Ref; 3]> {
        let factors = |node: Ref| match self.nodes[node] {
            Node::Kernel(Kernel::Multiply, [x, y, _]) if self.constant(x).is_some() => Some([y, x]),
            Node::Kernel(Kernel::Multiply, [x, y, _]) => Some([x, y]),
            _ => None,
        };
        let negated = |graph: &mut Self, node| Some(graph.number(-graph.constant(node)?));
        match (kernel, factors(a), factors(b)) {
            (Kernel::Add, _, Some([x, y])) => Some([x, y, a]),
            (Kernel::Add, Some([x, y]), _) => Some([x, y, b]),
            (Kernel::Subtract, _, Some([x, y])) => Some([x, negated(self, y)?, a]),
            (Kernel::Subtract, Some([x, y]), _) => Some([x, y, negated(self, b)?]),
            _ => None,
        }
    }

    /// For each node, a bit for each coordinate of `p` that it depends on. The engine's results
    /// count as depending on all.
    pub fn axes_used(&self) -> Vec<u8> {
        let mut used: Vec<u8> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            used.push(match *node {
                Node::Constant(_) => 0,
                Node::Axis(axis) => 1 << axis,
                Node::Kernel(_, [a, b, c]) => used[a] | used[b] | used[c],
                Node::Call(_) | Node::Read(..) => u8::MAX,
            });
        }
        used
    }
}
