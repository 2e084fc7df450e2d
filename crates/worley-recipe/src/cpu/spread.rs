//! Measures how values are spread over the tile, so that a filter can fade them to that.

use super::lower::{Inputs, Purpose, graph_of};
use super::points::AtPoints;
use crate::form::{Block, Expr, Library, NO_TOP, Spread, Trend};
use crate::{Param, ParamKind, ParamValue};

/// They give a mean to about a fiftieth of the standard deviation.
const SAMPLES: u32 = 2048;

/// Trends are measured over so many tiles each way, which never repeat, since one tile may hold
/// too few cells to show them.
const TILES: f32 = 16.0;

/// A parameter that moves a mean or a range by less than this share of the range is ignored.
const LEAST_TREND: f32 = 0.15;

impl Inputs {
    /// What a filter asks for: the spread of each component of some expressions that follow some
    /// statements. It is measured with these inputs, and with each number at each end of its range.
    pub fn measure(&self, params: &[Param]) -> impl Fn(&Library, &Block, &[Expr]) -> Vec<Spread> {
        move |library, block, exprs| {
            let measure = |inputs: &Inputs, tiles| spreads(inputs, library, block, exprs, tiles);
            let endless = Inputs { is_endless: true, ..self.clone() };
            let (mut all, usual) = (measure(self, 1.0), measure(&endless, TILES));
            for (param, (info, value)) in params.iter().zip(&self.values).enumerate() {
                let (ParamKind::Number { min, max, .. }, &ParamValue::Number(from)) =
                    (info.kind, value)
                else {
                    continue;
                };
                for to in [min, max].into_iter().filter(|&end| end != from) {
                    let mut inputs = endless.clone();
                    inputs.values[param] = to.into();
                    for ((spread, usual), end) in
                        all.iter_mut().zip(&usual).zip(measure(&inputs, TILES))
                    {
                        (spread.least, spread.most) =
                            (spread.least.min(end.least), spread.most.max(end.most));
                        let change = [end.mean - usual.mean, end.range - usual.range];
                        if change.iter().any(|it| it.abs() > LEAST_TREND * usual.range) {
                            spread.trends.push(Trend { param, from, to, change });
                        }
                    }
                }
            }
            all
        }
    }
}

fn spreads(
    inputs: &Inputs,
    library: &Library,
    block: &Block,
    exprs: &[Expr],
    tiles: f32,
) -> Vec<Spread> {
    let (graph, nodes) =
        graph_of(inputs, &library.module, library.dimensions, block, exprs, Purpose::Spreads);
    let points: Vec<[f32; 3]> =
        (0..SAMPLES).map(|id| [0, 1, 2].map(|axis| tiles * worley::random(id, axis))).collect();
    let outputs: Vec<_> = nodes.into_iter().map(|node| vec![node]).collect();
    let mut values = vec![0.0; points.len() * outputs.len()];
    AtPoints::new(&graph, &outputs)
        .and_then(|it| it.fill(&points, &mut values.chunks_mut(points.len()).collect::<Vec<_>>()))
        .expect("a checked recipe can be sampled");
    values.chunks(points.len()).map(spread).collect()
}

/// A top that found no point counts as the least that did, as does any other extreme.
fn spread(values: &[f32]) -> Spread {
    // Squares of the rest are finite.
    let is_usual = |value: &f32| value.abs() < (-NO_TOP).sqrt();
    let usual = || values.iter().copied().filter(is_usual);
    let [least, most] = [f32::min, f32::max].map(|pick| usual().reduce(pick).unwrap_or(0.0));
    let values = values.iter().map(|value| f64::from(if is_usual(value) { *value } else { least }));
    let mean = values.clone().sum::<f64>() / f64::from(SAMPLES);
    let squares = values.map(|value| (value - mean) * (value - mean)).sum::<f64>();
    let range = (3.0 * squares / f64::from(SAMPLES)).sqrt() as f32;
    Spread { mean: mean as f32, range, least, most, trends: Vec::new() }
}
