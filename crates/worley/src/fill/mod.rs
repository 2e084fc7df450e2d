//! From samples to outputs: warp, then for each octave scale, search and finish.

mod blocks;
mod few;
mod stream;

use worley_simd::prelude::*;

use crate::finish::Results;
use crate::fractal::Octave;
use crate::lattice::Lattice;
use crate::ranks::Ranked;
use crate::samples::{Points, Source};
use crate::scratch::Scratch;
use crate::search::{Batch, Namer, Needs, Query, specialise};
use crate::warp::Warp;
use crate::{Error, Output, Samples, Value, Worley};
use few::FEW;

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
        self.fill_here(&samples, len, outputs);
        Ok(())
    }

    /// Meets a request that has been checked, on this thread.
    pub(crate) fn fill_here(&self, samples: &Samples, len: usize, outputs: &mut [Output]) {
        match outputs {
            [Output::Value(value, out)] if len <= FEW && self.suits_few(samples, *value) => {
                self.fill_few(samples, *value, out)
            }
            _ => self.fill_checked(samples, len, outputs),
        }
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
            Output::Value(value, _) => self.check_value(&value, dimensions),
            Output::Cell(axis, _) | Output::Position(axis, _) if axis >= dimensions => {
                Err(Error::Axis { axis, dimensions })
            }
            _ => Ok(()),
        }
    }

    #[inline]
    pub(crate) fn check_value(&self, value: &Value, dimensions: usize) -> Result<(), Error> {
        match *value {
            Value::Offset(axis) if axis >= dimensions => Err(Error::Axis { axis, dimensions }),
            Value::Edge | Value::Round => self.check(*value),
            _ => Ok(()),
        }
    }

    /// The same by a search of many samples, which one position may fall back on.
    pub(crate) fn fill_checked(&self, samples: &Samples, len: usize, outputs: &mut [Output]) {
        if len == 0 || outputs.is_empty() {
            return;
        }
        if outputs.len() > 1 && self.suits_blocks(samples, outputs) {
            return outputs
                .chunks_mut(1)
                .for_each(|output| self.fill_checked(samples, len, output));
        }
        let (single, all);
        let layers = if self.settings().octaves == 1 {
            single = [self.lone_layer(Needs::of(&*outputs), samples.dimensions)];
            &single[..]
        } else {
            all = self.layers(samples.dimensions, outputs);
            &all[..]
        };
        if let [output] = outputs
            && self.fill_alone(samples, layers, output)
        {
            return;
        }
        Scratch::with(|scratch| self.fill_batches(scratch, (samples, len), layers, outputs));
    }

    /// Fills a lone output by a search that is special to it, and says whether there is one.
    fn fill_alone(&self, samples: &Samples, layers: &[Layer], output: &mut Output) -> bool {
        let dimensions = samples.dimensions;
        match output {
            Output::Id(out) => self.name_blocks(samples, Namer::Id, out),
            Output::Value(value, out) => match (Ranked::of(value), &samples.source) {
                (_, Source::Lines(_)) => self.fill_blocks(samples, layers, *value, out),
                (Some(value), Source::Points(Points::F32(flat)))
                    if value != Ranked::Smooth && self.suits_stream(samples) =>
                {
                    Scratch::with(|scratch| {
                        self.fill_stream(scratch, (flat, dimensions), layers, value, out)
                    });
                    true
                }
                _ => false,
            },
            _ => false,
        }
    }

    /// The first octave, as the only one.
    #[inline]
    fn lone_layer(&self, needs: Needs, dimensions: usize) -> Layer {
        let octave =
            Octave { stream: 0, weight: 1.0, period: self.settings().period, scale: [[1.0; 2]; 4] };
        Layer { octave, query: Query::new(self.settings(), self.lattice, needs, dimensions) }
    }

    /// The octaves that the outputs draw on, and what each must find.
    fn layers(&self, dimensions: usize, outputs: &[Output]) -> Vec<Layer> {
        let first = Needs::of(outputs);
        let later = Needs::of(outputs.iter().filter(|output| output.sums_octaves()));
        let settings = self.settings();
        let count = if later == Needs::default() { 1 } else { usize::MAX };
        settings
            .fractal()
            .octaves()
            .take(count)
            .map(move |octave| {
                let (lattice, needs) = match octave.stream {
                    0 => (self.lattice, first),
                    stream => (Lattice::new(settings, stream, octave.period), later),
                };
                Layer { query: Query::new(settings, lattice, needs, dimensions), octave }
            })
            .collect()
    }

    fn fill_batches(
        &self,
        scratch: &mut Scratch,
        (samples, len): (&Samples, usize),
        layers: &[Layer],
        outputs: &mut [Output],
    ) {
        let Scratch { input, expanded, scaled, waves, searcher, finisher, .. } = scratch;
        let (level, dimensions, seeded) = (self.level, samples.dimensions, samples.seeds.is_some());
        let warp = Warp::new(self, seeded);
        input.walk(level, (samples, len), true, &mut |input, place| {
            let (input, base) = warp.apply(input, expanded, waves);
            for (index, Layer { octave, query }) in layers.iter().enumerate() {
                let positions = base.in_octave(level, octave, scaled);
                let batch = Batch { positions, seeds: seeded.then_some(&input.seeds) };
                let found = searcher.search(level, query, batch);
                let results =
                    Results { query, batch, found, place, weight: octave.weight, add: index > 0 };
                if query.needs.tag {
                    specialise!(level, dimensions, |simd, D| finisher
                        .identify::<_, D>(simd, &results));
                }
                for output in
                    outputs.iter_mut().filter(|output| index == 0 || output.sums_octaves())
                {
                    dispatch!(level, simd => finisher.write(simd, &results, output));
                }
            }
            for &sample in &input.invalid {
                outputs.iter_mut().for_each(|output| output.invalidate(place.index(sample)));
            }
        });
    }
}

struct Layer {
    octave: Octave,
    query: Query,
}
