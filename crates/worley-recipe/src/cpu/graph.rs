//! Scalar expressions, with constants folded and equal work shared as they are added.

use super::engine::{Reading, Source};
use super::kernel::Kernel;
use crate::Image;
use std::collections::HashMap;
use worley::{Density, Level, Value};

/// The totals of one scatter. Each has a bit in a `u32`.
const MAX_TOTALS: usize = 32;

/// A node's place in its [`Graph`]. Nodes come after those that they read.
pub(super) type Ref = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    /// The bits of a number or an id.
    Constant(u32),
    /// A coordinate of `p`, or from 3 on one of the other vectors of a [`Pixel`](crate::Pixel).
    Axis(usize),
    /// A kernel with fewer than three operands has its first in the other places.
    Kernel(Kernel, [Ref; 3]),
    /// An index into [`Graph::calls`].
    Call(usize),
    /// One result of a `Call`.
    Read(Ref, Reading),
    /// An index into [`Graph::scatters`].
    Scatter(usize),
    /// One of a `Scatter`'s totals, after its last point.
    Total(Ref, usize),
    /// In the body of a scatter: the id, offset or place of the point that is being visited.
    Visited(Reading),
    /// In the body of a scatter: one of its totals, before that point.
    SoFar(usize),
}

/// A loop over the points around each sample, in lattice order. Loops do not nest.
#[derive(Debug, PartialEq)]
pub(super) struct Scatter {
    /// The pattern and the samples.
    pub call: Call,
    /// In cells. Points that are farther may be visited too, and must leave the totals as they are.
    pub reach: f32,
    /// The square of the distance to the point, and whether that is in reach. The loop provides both.
    pub rank: Ref,
    pub in_reach: Ref,
    /// For each total, what it starts as and what it becomes at each point.
    pub totals: Vec<[Ref; 2]>,
}

/// One pass of the engine, or of an image, over the samples.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Call {
    pub source: Source,
    /// The position in cells: one node for each dimension.
    pub position: Vec<Ref>,
    /// The rows of [`has_jacobian`](crate::form::Pattern::has_jacobian), or nothing.
    pub jacobian: Vec<Ref>,
    pub density: Option<Density>,
    /// The seed, if it varies.
    pub seeds: Option<Ref>,
}

pub(super) struct Graph {
    pub nodes: Vec<Node>,
    pub calls: Vec<Call>,
    pub scatters: Vec<Scatter>,
    pub images: Vec<Image>,
    pub level: Level,
    known: HashMap<Node, Ref>,
}

impl Graph {
    pub fn new(level: Level) -> Self {
        Self {
            nodes: vec![],
            calls: vec![],
            scatters: vec![],
            images: vec![],
            level,
            known: HashMap::new(),
        }
    }

    pub fn node(&mut self, node: Node) -> Ref {
        *self.known.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() - 1
        })
    }

    pub fn find(&self, node: Node) -> Option<Ref> {
        self.known.get(&node).copied()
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
        let index = place_of(call, &mut self.calls, Call::eq);
        self.node(Node::Call(index))
    }

    /// An image's red, green, blue and alpha at a position in tiles, or their slopes along an axis.
    pub fn sample(
        &mut self,
        image: &Image,
        position: [Ref; 2],
        clamps: bool,
        slope: Option<usize>,
    ) -> [Ref; 4] {
        let image = place_of(image.clone(), &mut self.images, Image::is_same);
        let source = Source::Image { image, clamps, slope };
        let call = self.call(Call {
            source,
            position: position.into(),
            jacobian: vec![],
            density: None,
            seeds: None,
        });
        [0, 1, 2, 3].map(|channel| self.node(Node::Read(call, Reading::Channel(channel))))
    }

    /// The sum of each term over the points in reach, in as few loops as can hold them.
    pub fn sums(&mut self, call: &Call, reach: f32, terms: &[Ref]) -> Vec<Ref> {
        let mut sums = Vec::new();
        for terms in terms.chunks(MAX_TOTALS) {
            let total = |(number, &term): (usize, &Ref)| {
                let so_far = self.node(Node::SoFar(number));
                [self.number(0.0), self.apply(Kernel::Add, &[so_far, term])]
            };
            let totals: Vec<_> = terms.iter().enumerate().map(total).collect();
            sums.extend(self.scatter(call.clone(), reach, None, &totals));
        }
        sums
    }

    /// Totals over the points that are less than `reach` from the samples of `call`.
    ///
    /// `totals` has each one's start, and what a point makes of it, in terms of [`Node::Visited`] and
    /// [`Node::SoFar`]. A point counts only where `condition` holds, if there is one.
    pub fn scatter(
        &mut self,
        call: Call,
        reach: f32,
        condition: Option<Ref>,
        totals: &[[Ref; 2]],
    ) -> Vec<Ref> {
        // The squares are added in the engine's order.
        let axes: &[usize] = if call.position.len() == 2 { &[0, 1] } else { &[2, 0, 1] };
        let rank = axes.iter().fold(self.number(0.0), |sum, &axis| {
            let offset = self.node(Node::Visited(Reading::Value(Value::Offset(axis))));
            let square = self.apply(Kernel::Multiply, &[offset, offset]);
            self.apply(Kernel::Add, &[sum, square])
        });
        let limit = self.number(reach * reach);
        let in_reach = self.apply(Kernel::Less, &[rank, limit]);
        let counts =
            condition.map_or(in_reach, |other| self.apply(Kernel::Multiply, &[in_reach, other]));
        let guarded = totals.iter().enumerate().map(|(number, &[start, next])| {
            // Nothing is folded here, since the loop needs a step that writes each total.
            let so_far = self.node(Node::SoFar(number));
            let update = match self.nodes[next] {
                Node::Kernel(Kernel::Add, [sum, term, _]) if sum == so_far => {
                    Node::Kernel(Kernel::AddIf, [counts, so_far, term])
                }
                _ => Node::Kernel(Kernel::Select, [counts, next, so_far]),
            };
            [start, self.node(update)]
        });
        let scatter = Scatter { call, reach, rank, in_reach, totals: guarded.collect() };
        let index = place_of(scatter, &mut self.scatters, Scatter::eq);
        let scatter = self.node(Node::Scatter(index));
        let total = |(number, &[start, next]): (usize, &[Ref; 2])| {
            // The z of a vector in 2D stays a constant.
            if start == next { start } else { self.node(Node::Total(scatter, number)) }
        };
        totals.iter().enumerate().map(total).collect()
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
            (Kernel::Fraction, [_, Some(0.0), Some(1.0)]) => self.apply(Kernel::Saturate, &[a]),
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
}

/// Where an item is in a list. It is added, unless the same is there already.
fn place_of<T>(item: T, list: &mut Vec<T>, is_same: fn(&T, &T) -> bool) -> usize {
    list.iter().position(|known| is_same(known, &item)).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
