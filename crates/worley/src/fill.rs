//! From samples to outputs: warp, then for each octave scale, search and finish.

use worley_simd::prelude::*;

use crate::finish::Results;
use crate::fractal::Octave;
use crate::gradient;
use crate::index::{offset, pieces, strides};
use crate::lattice::Lattice;
use crate::positions::BATCH;
use crate::samples::{Lines, Points, Source};
use crate::scratch::Scratch;
use crate::search::stream::{self, Stream};
use crate::search::{Batch, Block, Needs, Plain, Query, Share, specialise};
use crate::worley::Shortcut;
use crate::{Error, Metric, Output, Samples, Value, Worley};

/// The largest block of a grid that is searched at once, by its number of axes. Each fits the
/// second-level cache, where octaves add up.
pub(crate) const BLOCKS: [[usize; 4]; 2] = [[512, 128, 1, 1], [128, 32, 16, 1]];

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

    /// Writes several outputs from one search, on this thread. It does only the work that they need.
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

    #[inline]
    pub(crate) fn check_output(&self, output: &Output, dimensions: usize) -> Result<(), Error> {
        match (output, output.axis()) {
            (_, Some(axis)) if axis >= dimensions => Err(Error::Axis { axis, dimensions }),
            (Output::Value(value, _), _) => self.check(*value),
            _ => Ok(()),
        }
    }

    pub(crate) fn fill_checked(&self, samples: &Samples, len: usize, outputs: &mut [Output]) {
        if len == 0 || outputs.is_empty() {
            return;
        }
        let mut layers = self.layers(samples.dimensions, outputs);
        let first = layers.next().expect("there is always a first octave");
        let (single, all);
        let layers = if self.settings().octaves == 1 {
            single = [first];
            &single[..]
        } else {
            all = std::iter::once(first).chain(layers).collect::<Vec<_>>();
            &all[..]
        };
        Scratch::with(|scratch| {
            if let [Output::Value(value, out)] = outputs
                && let Some(plain) = Plain::of(*value)
            {
                match &samples.source {
                    Source::Lines(lines) if self.suits_blocks(samples, lines, layers) => {
                        return self.fill_blocks(
                            scratch,
                            (lines, samples.dimensions),
                            layers,
                            plain,
                            out,
                        );
                    }
                    Source::Points(Points::F32(flat)) if self.suits_stream(samples) => {
                        return self.fill_stream(
                            scratch,
                            (flat, samples.dimensions),
                            layers,
                            (*value, plain),
                            out,
                        );
                    }
                    _ => {}
                }
            }
            self.fill_batches(scratch, (samples, len), layers, outputs);
        });
    }

    /// The octaves that the outputs draw on, and what each must find.
    fn layers(
        &self,
        dimensions: usize,
        outputs: &[Output],
    ) -> impl Iterator<Item = Layer> + use<'_> {
        let first = Needs::of(outputs);
        let later = Needs::of(outputs.iter().filter(|output| output.sums_octaves()));
        let settings = self.settings();
        let count = if later == Needs::default() { 1 } else { usize::MAX };
        settings.fractal().octaves().take(count).map(move |octave| {
            let (lattice, needs) = match octave.stream {
                0 => (self.lattice, first),
                stream => (Lattice::new(settings, stream, octave.period), later),
            };
            Layer { query: Query::new(settings, lattice, needs, dimensions), octave }
        })
    }

    /// Whether the searches that are special to grids apply.
    fn suits_blocks(&self, samples: &Samples, lines: &Lines, layers: &[Layer]) -> bool {
        let (settings, size) = (self.settings(), lines.size());
        // Of the two, only culling takes every lattice, and it needs some samples to a cell.
        let fine = |axis: usize| {
            let [times, over] = layers[layers.len() - 1].octave.scale[axis];
            let extent = lines.coordinate(axis, size[axis] - 1) - lines.coordinate(axis, 0);
            extent.abs() * times / over < 0.5 * size[axis] as f64
        };
        settings.metric == Metric::Euclidean
            && settings.warp == 0.0
            && samples.seeds.is_none()
            && lines.has_rows(samples.dimensions)
            && (self.lattice.is_simple() || (fine(0) && fine(1)))
    }

    fn fill_blocks(
        &self,
        scratch: &mut Scratch,
        (lines, dimensions): (&Lines, usize),
        layers: &[Layer],
        value: Plain,
        out: &mut [f32],
    ) {
        let Scratch { input, expanded, scaled, searcher, block_stragglers: stragglers, .. } =
            scratch;
        let (size, base) = (lines.size(), &mut input.positions);
        let strides = strides(size);
        base.dimensions = dimensions;
        for (start, size) in pieces(size, BLOCKS[usize::from(size[2] > 1)]) {
            dispatch!(self.level, simd => base.load_lines(simd, lines, start, size));
            for (index, Layer { octave, query }) in layers.iter().enumerate() {
                let lines = base.in_octave(self.level, octave, scaled);
                let out = &mut out[offset(start, strides)..];
                let share = Share { value, weight: octave.weight, add: index > 0 };
                let mut block = Block { lines, out, strides, share, stragglers, namer: None };
                searcher.fill_block(self.level, query, &mut block, expanded);
            }
        }
    }

    fn suits_stream(&self, samples: &Samples) -> bool {
        self.shortcut != Shortcut::None && self.settings().jitter == 1.0 && samples.seeds.is_none()
    }

    fn fill_stream(
        &self,
        scratch: &mut Scratch,
        (flat, dimensions): (&[f32], usize),
        layers: &[Layer],
        (value, plain): (Value, Plain),
        out: &mut [f32],
    ) {
        let by_batch = |scratch: &mut Scratch, flat: &[f32], out: &mut [f32]| {
            let samples = (&Samples::interleaved(flat, dimensions), out.len());
            self.fill_batches(scratch, samples, layers, &mut [Output::Value(value, out)]);
        };
        let (mut rest, len) = (Vec::new(), out.len());
        for start in (0..len).step_by(BATCH) {
            let range = start..len.min(start + BATCH);
            let points = &flat[range.start * dimensions..range.end * dimensions];
            if range.len() < BATCH / 8 || looks_clustered(points, dimensions) {
                by_batch(scratch, points, &mut out[range.clone()]);
            } else {
                let (lattice, range) = (&self.lattice, range.clone());
                let stream = Stream { lattice, value: plain, flat, out, range, rest: &mut rest };
                specialise!(self.level, dimensions, |simd, D| stream::fill::<_, D>(
                    simd,
                    stream,
                    &mut scratch.searcher
                ));
            }
            if rest.len() >= BATCH / 4 || (range.end == len && !rest.is_empty()) {
                let mut values = vec![0.0; rest.len()];
                let points: Vec<f32> = rest
                    .iter()
                    .flat_map(|index| &flat[index * dimensions..][..dimensions])
                    .copied()
                    .collect();
                by_batch(scratch, &points, &mut values);
                rest.drain(..).zip(values).for_each(|(index, value)| out[index] = value);
            }
        }
    }

    fn fill_batches(
        &self,
        scratch: &mut Scratch,
        (samples, len): (&Samples, usize),
        layers: &[Layer],
        outputs: &mut [Output],
    ) {
        let Scratch { input, expanded, scaled, channels, searcher, finisher, .. } = scratch;
        let (settings, level, dimensions) = (self.settings(), self.level, samples.dimensions);
        let warp = settings.warp_fractal().map(|fractal| gradient::layers(settings.seed, &fractal));
        input.walk(level, samples, len, &mut |input, place| {
            let seeded = samples.seeds.is_some();
            if let Some(warp) = &warp {
                gradient::sum(level, warp, input, seeded, scaled, &mut channels[..dimensions]);
            }
            let shifts = warp.as_ref().map(|_| (&**channels, settings.warp));
            let base = if input.is_strip {
                dispatch!(level, simd => expanded.expand(simd, &input.positions, shifts));
                &**expanded
            } else {
                if let Some(shifts) = shifts {
                    dispatch!(level, simd => input.positions.displace(simd, shifts));
                }
                &input.positions
            };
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

/// Whether the first points of a batch are close enough together to try sharing their cells.
fn looks_clustered(flat: &[f32], dimensions: usize) -> bool {
    let cells = (0..dimensions).map(|axis| (flat[axis] - flat[63 * dimensions + axis]).abs() + 1.0);
    cells.product::<f32>() < [1.5, 2.5, 6.0][dimensions - 2]
}

struct Layer {
    octave: Octave,
    query: Query,
}
