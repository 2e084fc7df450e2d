//! From samples to outputs: check the call, plan it, and run the plan.
//!
//! | The plan's [`Strategy`] | Runs in | Which writes |
//! |---|---|---|
//! | `Chunk`, `CoarseGrid`, `FineGrid` | [`blocks`] | One output, a box of a grid (a *block*) at a time |
//! | `Single` | [`single`] | One distance, a position at a time |
//! | `Stream` | [`stream`] | One distance at listed points, with no memory in between |
//! | `Coherent`, `Scattered`, `Window`, `Stored` | [`batches`] | Anything, a *batch* of up to 1024 samples at a time |

mod batches;
mod blocks;
mod names;
#[cfg(feature = "rayon")]
mod parallel;
mod results;
mod scratch;
mod searches;
pub(crate) mod single;
mod slopes;
mod stream;
mod write;

use crate::error::Error;
use crate::pattern::Metric;
use crate::plan::{self, Arrangement, Request};
use crate::samples::{Points, Samples, Source};
use crate::search::Namer;
use crate::strategy::Strategy;
use crate::values::{Formula, Needs, Output, Value};
use crate::worley::Worley;
use blocks::{Goal, GridPlan};
pub(crate) use scratch::Scratch;
use searches::Searches;

/// The module that runs a call, with what it needs from the plan.
enum Route<'a> {
    Single(Formula),
    Stream(&'a Points<'a>, Formula),
    Blocks(GridPlan<'a>, Goal),
    Batches(Strategy),
}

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

    /// For tests: the strategy that [`fill_many`](Self::fill_many) starts one output's first octave
    /// with. In batches, close samples may then go to [`Strategy::Coherent`].
    #[doc(hidden)]
    pub fn strategy_for(&self, samples: Samples, outputs: &[Output]) -> Result<Strategy, Error> {
        let len = self.check_outputs(&samples, outputs)?;
        let searches = Searches::for_outputs(self, &samples, outputs);
        Ok(match self.route((&samples, len), &searches, outputs) {
            Route::Single(_) => Strategy::Single,
            Route::Stream(..) => Strategy::Stream,
            Route::Blocks(plan, _) => plan.first(),
            Route::Batches(strategy) => strategy,
        })
    }

    /// The number of samples, if the request can be met.
    pub(crate) fn check_outputs(
        &self,
        samples: &Samples,
        outputs: &[Output],
    ) -> Result<usize, Error> {
        let len = samples.check(outputs.iter().map(Output::len))?;
        self.check_dimensions(samples.dimensions)?;
        outputs.iter().try_for_each(|output| self.check_output(output, samples.dimensions))?;
        Ok(len)
    }

    fn check_output(&self, output: &Output, dimensions: usize) -> Result<(), Error> {
        let metric = self.settings().metric;
        match *output {
            Output::Value(value, _) => self.check_in(&value, dimensions),
            Output::Cell(axis, _) | Output::Position(axis, _) | Output::Slope(_, axis, _)
                if axis >= dimensions =>
            {
                Err(Error::Axis { axis, dimensions })
            }
            Output::Slope(value, ..) if !value.definition().has_slope() => Err(Error::option(
                "slope",
                format!("{value} has none: it is the same throughout a cell"),
            )),
            Output::Slope(value, ..) => self.check_in(&value, dimensions),
            Output::Neighbor(_) | Output::Crack(_) if metric != Metric::Euclidean => {
                let problem = format!("neighbor and crack need the euclidean metric, not {metric}");
                Err(Error::option("value", problem))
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
        let searches = Searches::for_outputs(self, samples, outputs);
        match (self.route((samples, len), &searches, outputs), outputs) {
            (Route::Single(formula), [Output::Value(_, out)]) => {
                single::fill(self, samples, formula, out);
            }
            (Route::Stream(points, formula), [Output::Value(_, out)]) => {
                stream::fill(self, points, (&searches, formula), out);
            }
            (Route::Blocks(plan, goal), [output]) => plan.fill(goal, output),
            (_, outputs) => batches::fill(self, (samples, len), &searches, outputs),
        }
    }

    #[inline(always)]
    fn route<'a>(
        &self,
        (samples, len): (&'a Samples, usize),
        searches: &'a Searches<'a>,
        outputs: &[Output],
    ) -> Route<'a> {
        let listed = self.plan_list((samples, len), searches, outputs);
        match (Goal::of(outputs), listed, &samples.source) {
            (Some(Goal::Distance(formula)), Strategy::Single, _) => Route::Single(formula),
            (Some(Goal::Distance(formula)), Strategy::Stream, Source::Points(points)) => {
                Route::Stream(points, formula)
            }
            (Some(goal), ..) => blocks::plan(self, samples, searches)
                .map_or(Route::Batches(listed), |plan| Route::Blocks(plan, goal)),
            (None, ..) => Route::Batches(listed),
        }
    }

    /// Writes what `namer` calls each sample's nearest point, if the samples are a grid that suits
    /// a search of blocks. Says whether they are.
    pub(crate) fn name_blocks(&self, samples: &Samples, namer: Namer, out: &mut [u32]) -> bool {
        let searches = Searches::first(self, samples, Needs { tag: true, ..Needs::default() });
        let plan = blocks::plan(self, samples, &searches);
        plan.map(|plan| plan.name(namer, bytemuck::cast_slice_mut(out))).is_some()
    }

    /// The first octave's strategy, if the samples are taken as a list.
    fn plan_list(
        &self,
        (samples, len): (&Samples, usize),
        searches: &Searches,
        outputs: &[Output],
    ) -> Strategy {
        let is_whole_call = outputs.len() == 1
            && self.settings().octaves == 1
            && self.warp.is_none()
            && samples.seeds.is_none();
        let query = &searches[0].query;
        let arrangement = match samples.source {
            Source::Points(_) => Arrangement::Listed,
            Source::Grid(_) => Arrangement::Unknown,
        };
        Request { query, len, arrangement, is_whole_call }.strategy()
    }

    fn searches_each_output(&self, samples: &Samples, outputs: &[Output]) -> bool {
        outputs.chunks(1).all(|output| Goal::of(output).is_some())
            && blocks::grid_of(self, samples).is_some_and(|(_, shape)| {
                let searches = Searches::first(self, samples, Needs::of(outputs));
                plan::searches_each_output(&searches[0].query, shape, outputs.len())
            })
    }
}
