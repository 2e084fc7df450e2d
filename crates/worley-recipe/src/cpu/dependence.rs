//! What each node of a graph depends on, which decides where and how often it is computed.

use super::engine::Reading;
use super::graph::{Graph, Node};

#[derive(Clone, Copy, Default)]
pub(super) struct Dependence {
    /// A bit for each coordinate of `p`. A call at the sample counts as depending on all.
    pub axes: u16,
    /// Whether it is in the body of a scatter.
    pub is_in_body: bool,
    /// A bit for each of that scatter's totals.
    pub totals: u32,
}

impl Dependence {
    const ON_SAMPLE: Self = Self { axes: u16::MAX, is_in_body: false, totals: 0 };

    /// One for each node.
    pub fn of_all(graph: &Graph) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::with_capacity(graph.nodes.len());
        for node in &graph.nodes {
            let with = |sum: Self, &node: &usize| sum.and(all[node]);
            let in_body = Self { is_in_body: true, ..Self::ON_SAMPLE };
            all.push(match *node {
                Node::Constant(_) => Self::default(),
                Node::Axis(axis) => Self { axes: 1 << axis, ..Self::default() },
                Node::Kernel(_, operands) => operands.iter().fold(Self::default(), with),
                Node::Call(index) => {
                    let call = &graph.calls[index];
                    let given = call
                        .position
                        .iter()
                        .chain(&call.seeds)
                        .chain(&call.jacobian)
                        .fold(Self::default(), with);
                    if given.is_on_point_alone() { given } else { given.and(Self::ON_SAMPLE) }
                }
                Node::Read(call, _) => all[call],
                Node::Scatter(_) | Node::Total(..) => Self::ON_SAMPLE,
                Node::Visited(Reading::Id | Reading::Point(_)) => Self { axes: 0, ..in_body },
                Node::Visited(_) => in_body,
                Node::SoFar(number) => Self { totals: 1 << number, ..in_body },
            });
        }
        all
    }

    fn and(self, other: Self) -> Self {
        Self {
            axes: self.axes | other.axes,
            is_in_body: self.is_in_body || other.is_in_body,
            totals: self.totals | other.totals,
        }
    }

    /// Whether it depends on the point that a scatter visits, and not on the sample.
    pub fn is_on_point_alone(self) -> bool {
        self.is_in_body && self.axes == 0
    }

    /// Whether, of all that varies, it depends at most on this coordinate of `p`.
    pub fn is_along(self, axis: usize) -> bool {
        !self.is_in_body && self.axes & !(1 << axis) == 0
    }
}
