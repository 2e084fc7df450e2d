//! Measures how a value is spread over the tile, so that a filter can fade it to that.

use super::lower::{Inputs, graph_of};
use super::points::AtPoints;
use crate::form::{Block, Expr, Library, NO_TOP, Spread};

/// They give a mean to about a sixtieth of the standard deviation.
const SAMPLES: u32 = 4096;

impl Inputs {
    /// What a filter asks for: the spread of each component of an expression that follows some
    /// statements, with these inputs.
    pub fn measure(&self) -> impl Fn(&Library, &Block, &Expr) -> Vec<Spread> {
        |library, block, expr| measure(self, library, block, expr)
    }
}

fn measure(inputs: &Inputs, library: &Library, block: &Block, expr: &Expr) -> Vec<Spread> {
    let (graph, nodes) = graph_of(inputs, &library.module, library.dimensions, block, Some(expr));
    let points: Vec<[f32; 3]> =
        (0..SAMPLES).map(|id| [0, 1, 2].map(|axis| worley::random(id, axis))).collect();
    let mut values = vec![0.0; points.len() * nodes.len()];
    AtPoints::new(&graph, std::slice::from_ref(&nodes))
        .and_then(|sampler| sampler.fill(&points, &mut [&mut values]))
        .expect("a checked recipe can be sampled");
    let component = |at: usize| spread(values.iter().copied().skip(at).step_by(nodes.len()));
    (0..nodes.len()).map(component).collect()
}

/// A top that found no point counts as the least that did, as does any other extreme.
fn spread(values: impl Iterator<Item = f32> + Clone) -> Spread {
    let is_usual = |value: &f32| value.abs() < -NO_TOP;
    let least = values.clone().filter(is_usual).reduce(f32::min).unwrap_or(NO_TOP);
    let values = values.map(|value| f64::from(if is_usual(&value) { value } else { least }));
    let mean = values.clone().sum::<f64>() / f64::from(SAMPLES);
    let variance =
        values.map(|value| (value - mean) * (value - mean)).sum::<f64>() / f64::from(SAMPLES);
    Spread { mean: mean as f32, range: (3.0 * variance).sqrt() as f32, least }
}
