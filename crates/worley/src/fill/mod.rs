//! From samples to outputs: check the call, plan it, and run the plan.
//!
//! | The plan's strategy | Runs in |
//! |---|---|
//! | One that writes blocks of a grid | [`blocks`] |
//! | One position at a time | [`single`] |
//! | Points from end to end | [`stream`] |
//! | Any other | [`batches`]: warp, then for each of the [`layers`] scale, search and [`write`] |

mod batches;
mod blocks;
mod layers;
#[cfg(feature = "rayon")]
mod parallel;
mod scratch;
pub(crate) mod single;
mod stream;
mod write;

use crate::error::Error;
use crate::plan::{self, Arrangement, Request};
use crate::samples::{Samples, Source};
use crate::search::Namer;
use crate::strategy::Strategy;
use crate::values::{Needs, Output, Value};
use crate::worley::Worley;
use blocks::Goal;
use layers::Layers;
pub(crate) use scratch::Scratch;

impl Worley {
    /// Writes one value for each sample, on this thread.
    ///
    /// # Errors
    /// If `out` has the wrong length, or the value [doesn't suit](Self::check) the metric.
    pub fn fill<'a>(
        &self,
        samples: impl Into<Samples<'a>>,
        value: Value,
        out: &mut [f32],
    ) -> Result<(), Error> {
        self.fill_many(samples, &mut [Output::Value(value, out)])
    }

    /// Writes several outputs, on this thread. They share a search, unless one for each is quicker.
    ///
    /// ```
    /// use worley::{Grid, Output, Value, Worley};
    ///
    /// let grid = Grid::new([64, 64], 0.1);
    /// let (mut edge, mut ids) = (vec![0.0; grid.len()], vec![0; grid.len()]);
    /// Worley::new(42).fill_many(&grid, &mut [Output::Value(Value::Edge, &mut edge), Output::Id(&mut ids)])?;
    /// # Ok::<(), worley::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`fill`](Self::fill), or if an output names an axis that the samples lack. Nothing is
    /// written then.
    pub fn fill_many<'a>(
        &self,
        samples: impl Into<Samples<'a>>,
        outputs: &mut [Output],
    ) -> Result<(), Error> {
        let samples = samples.into();
        let len = self.check_outputs(&samples, outputs)?;
        self.fill_checked(&samples, len, outputs);
        Ok(())
    }

    /// For tests: the strategy that [`fill_many`](Self::fill_many) starts the first octave with. In
    /// batches, runs of close samples may then go to [`Strategy::Coherent`].
    #[doc(hidden)]
    pub fn strategy_for(&self, samples: Samples, outputs: &[Output]) -> Result<Strategy, Error> {
        let len = self.check_outputs(&samples, outputs)?;
        let layers = Layers::for_outputs(self, samples.dimensions, outputs);
        let grid = Goal::of(outputs).and_then(|_| blocks::plan(self, &samples, &layers));
        Ok(grid
            .map_or_else(|| self.plan_list((&samples, len), &layers, outputs), |plan| plan.first()))
    }

    /// The number of samples, if the request can be met.
    pub(crate) fn check_outputs(
        &self,
        samples: &Samples,
        outputs: &[Output],
    ) -> Result<usize, Error> {
        let len = samples.check(outputs.iter().map(Output::len))?;
        outputs.iter().try_for_each(|output| self.check_output(output, samples.dimensions))?;
        Ok(len)
    }

    fn check_output(&self, output: &Output, dimensions: usize) -> Result<(), Error> {
        match *output {
            Output::Value(value, _) => self.check_in(&value, dimensions),
            Output::Cell(axis, _) | Output::Position(axis, _) if axis >= dimensions => {
                Err(Error::Axis { axis, dimensions })
            }
            _ => Ok(()),
        }
    }

    /// Meets a request that has been checked, on this thread.
    pub(crate) fn fill_checked(&self, samples: &Samples, len: usize, outputs: &mut [Output]) {
        if len == 0 || outputs.is_empty() {
            return;
        }
        if outputs.len() > 1 && self.searches_each_output(samples, outputs) {
            return outputs
                .chunks_mut(1)
                .for_each(|output| self.fill_checked(samples, len, output));
        }
        let layers = Layers::for_outputs(self, samples.dimensions, outputs);
        if let (Some(goal), strategy, [output]) =
            (Goal::of(outputs), self.plan_list((samples, len), &layers, outputs), &mut *outputs)
        {
            match (strategy, &samples.source, goal, &mut *output) {
                (Strategy::Single, _, Goal::Distance(formula), Output::Value(_, out)) => {
                    return single::fill(self, samples, formula, out);
                }
                (
                    Strategy::Stream,
                    Source::Points(points),
                    Goal::Distance(formula),
                    Output::Value(_, out),
                ) => {
                    return stream::fill(self, points, (&layers, formula), out);
                }
                _ => {}
            }
            if let Some(plan) = blocks::plan(self, samples, &layers) {
                return plan.fill(goal, output);
            }
        }
        batches::fill(self, (samples, len), &layers, outputs);
    }

    /// Writes what `namer` calls each sample's nearest point, if the samples are a grid that suits
    /// a search of blocks. Says whether they are.
    pub(crate) fn name_blocks(&self, samples: &Samples, namer: Namer, out: &mut [u32]) -> bool {
        let layers =
            Layers::first(self, samples.dimensions, Needs { tag: true, ..Needs::default() });
        let plan = blocks::plan(self, samples, &layers);
        plan.map(|plan| plan.name(namer, bytemuck::cast_slice_mut(out))).is_some()
    }

    /// The first octave's strategy, if the samples are taken as a list.
    fn plan_list(
        &self,
        (samples, len): (&Samples, usize),
        layers: &Layers,
        outputs: &[Output],
    ) -> Strategy {
        let is_whole_call = outputs.len() == 1
            && self.settings().octaves == 1
            && self.warp.is_none()
            && samples.seeds.is_none();
        let query = &layers[0].query;
        let arrangement = match samples.source {
            Source::Points(_) => Arrangement::Listed,
            Source::Grid(_) => Arrangement::Unknown,
        };
        Request { query, len, arrangement, is_whole_call }.strategy()
    }

    fn searches_each_output(&self, samples: &Samples, outputs: &[Output]) -> bool {
        outputs.chunks(1).all(|output| Goal::of(output).is_some())
            && blocks::grid_of(self, samples).is_some_and(|(_, shape)| {
                let query = self.query(self.lattice, Needs::of(outputs), samples.dimensions);
                plan::searches_each_output(&query, shape, outputs.len())
            })
    }
}
