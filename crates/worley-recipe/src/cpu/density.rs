//! A recipe's `density` as a function that the engine calls.

use super::engine::in_tiles;
use super::graph::{Graph, Ref};
use super::lower::clamp;
use super::points::AtPoints;
use worley::Density;

/// `counts` are the cells across a tile. A density that is 1 everywhere is as good as none.
pub(super) fn density(graph: &Graph, value: Ref, counts: [u32; 3]) -> Option<Density> {
    const FAULT: &str = "a checked recipe can be sampled";
    if let Some(number) = graph.constant(value) {
        let number = clamp(number, 1.0, Density::MAX);
        return (number > 1.0)
            .then(|| Density::from_fn(move |_| number).within(number, number).expect(FAULT));
    }
    let sampler = AtPoints::new(graph, &[vec![value]]).expect(FAULT);
    Some(Density::from_batches(move |cells, out| {
        let mut points = vec![[0.0; 3]; out.len()];
        for (axis, cells) in cells.iter().enumerate() {
            for (point, &cell) in points.iter_mut().zip(*cells) {
                point[axis] = in_tiles(cell, counts[axis]);
            }
        }
        sampler.fill(&points, &mut [out]).expect(FAULT);
    }))
}
