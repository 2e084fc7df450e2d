//! Some nodes of a graph, evaluated at any points.

use super::graph::{Graph, Ref};
use super::machine::{Block, Machine};
use super::tape::Tape;
use crate::Error;
use std::ops::Range;
use worley::Level;

/// The points in a block: enough to repay the engine's set-up, few enough for the cache.
pub(super) const BLOCK: usize = 1024;

#[derive(Debug)]
pub(super) struct AtPoints {
    pub level: Level,
    /// Each output's roots.
    pub channels: Vec<Range<usize>>,
    tape: Tape,
}

impl AtPoints {
    /// Each output has a node for each of its channels.
    pub fn new(graph: &Graph, outputs: &[Vec<Ref>]) -> Result<Self, Error> {
        let mut end = 0;
        let channels = outputs.iter().map(|nodes| {
            end += nodes.len();
            end - nodes.len()..end
        });
        let (channels, tape) = (channels.collect(), Tape::new(graph, &outputs.concat(), false)?);
        Ok(Self { level: graph.level, channels, tape })
    }

    pub fn check(&self, samples: usize, outputs: &[&mut [f32]]) -> Result<(), Error> {
        let wanted: Vec<_> =
            self.channels.iter().map(|roots| roots.len().saturating_mul(samples)).collect();
        let given: Vec<_> = outputs.iter().map(|buffer| buffer.len()).collect();
        if given == wanted {
            return Ok(());
        }
        Err(Error::Shape(format!("the outputs need buffers of lengths {wanted:?}, not {given:?}")))
    }

    pub fn fill<P: Point>(&self, points: &[P], outputs: &mut [&mut [f32]]) -> Result<(), Error> {
        self.check(points.len(), outputs)?;
        let mut memory = Vec::new();
        let mut machine =
            Machine::new(&self.tape, self.level, points.len().min(BLOCK), &mut memory);
        for (index, block) in points.chunks(BLOCK).enumerate() {
            machine.run(&block)?;
            for (roots, out) in self.channels.iter().zip(&mut *outputs) {
                machine.write(roots.clone(), block.len(), &[index * BLOCK], out);
            }
        }
        Ok(())
    }
}

/// A sample that has a number for each [`Node::Axis`](super::graph::Node::Axis).
pub(super) trait Point {
    fn along(&self, axis: usize) -> f32;
}

impl<const D: usize> Point for [f32; D] {
    #[inline(always)]
    fn along(&self, axis: usize) -> f32 {
        self[axis]
    }
}

impl<P: Point> Block for &[P] {
    fn len(&self) -> usize {
        <[_]>::len(self)
    }

    fn load(&self, axis: usize, out: &mut [f32]) {
        out.iter_mut().zip(*self).for_each(|(out, point)| *out = point.along(axis));
    }
}
