//! What `noise`, `sample` and `lazy` share: the values asked for, and the arrays that take them.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use worley::{Labels, Metric, Samples, Value};
use worley_bake::{Area, Format, Noise, Quantity, Reading};
use worley_recipe::Part;

use crate::arguments::{self, flag, is_sequence, one_or_more, optional, pair, text};
use crate::arrays::Target;
use crate::error::{Error, Result};
use crate::pattern::Pattern;
use crate::work::{Buffer, Job};

/// The arguments `(value, slope, range, invert, threads)`.
#[derive(FromPyObject)]
pub struct RequestArguments<'py>(
    Bound<'py, PyAny>,
    Bound<'py, PyAny>,
    Bound<'py, PyAny>,
    Bound<'py, PyAny>,
    Bound<'py, PyAny>,
);

/// One or more values of a pattern.
pub struct Request {
    pattern: Pattern,
    dimensions: usize,
    readings: Vec<Reading>,
    labels: Option<Arc<Labels>>,
    /// Whether `value` was a sequence, so that the result is a tuple.
    is_tuple: bool,
    range: Option<[f32; 2]>,
    invert: bool,
    threads: Option<usize>,
}

impl Request {
    /// `area` has its cells spelled out for each axis.
    pub fn new(
        arguments: &RequestArguments,
        pattern: Pattern,
        area: Area,
        dimensions: usize,
    ) -> Result<Self> {
        let RequestArguments(value, slope, range, invert, threads) = arguments;
        let mut request = Self {
            pattern,
            dimensions,
            labels: None,
            readings: readings(value, slope)?,
            is_tuple: is_sequence(value),
            range: optional(range, |range| pair("range", range))?,
            invert: flag("invert", invert)?,
            threads: arguments::threads(threads)?,
        };
        for quantity in request.readings.iter().map(|reading| reading.quantity()) {
            request.noise(quantity).range_in(Format::Npy.into(), dimensions)?;
        }
        if request.readings.contains(&Reading::Label) {
            request.labels = Some(crate::labels::labels(value.py(), &request.pattern, area)?);
        }
        Ok(request)
    }

    fn noise(&self, quantity: Quantity) -> Noise {
        Noise {
            range: self.range,
            invert: self.invert,
            ..Noise::new(*self.pattern.pattern(), quantity)
        }
    }

    /// Fills `out`, or new arrays of `shape`, and returns them. `fill` gets each part of a box of
    /// `size`, x first, and calls [`Self::search`] on its samples.
    pub fn compute<'py>(
        &self,
        (shape, size): (&[usize], &[usize]),
        out: &Bound<'py, PyAny>,
        spacing: Spacing,
        fill: impl Fn(&Part, &mut [Buffer]) -> Result<()> + Sync,
    ) -> Result<Bound<'py, PyAny>> {
        let py = out.py();
        let mut targets = self.targets(shape, out)?;
        let job = Job::new(size, self.cost(spacing), self.threads);
        job.run(py, targets.iter_mut().map(Target::buffer).collect(), fill)?;
        let mut arrays = targets.into_iter().map(Target::finish).collect::<Result<Vec<_>>>()?;
        Ok(if self.is_tuple { PyTuple::new(py, arrays)?.into_any() } else { arrays.remove(0) })
    }

    fn targets<'py>(&self, shape: &[usize], out: &Bound<'py, PyAny>) -> Result<Vec<Target<'py>>> {
        let count = self.readings.len();
        if self.is_tuple && !out.is_none() && !(is_sequence(out) && out.len()? == count) {
            return Err(Error::wrong_type("out", &format!("{count} arrays, as value is"), out));
        }
        let target = |(index, reading): (usize, &Reading)| {
            let item = optional(out, |out| match self.is_tuple {
                true => Ok(out.get_item(index)?),
                false => Ok(out.clone()),
            })?;
            match reading.quantity().identity() {
                Some(_) => Target::integers(out.py(), shape, item),
                None => Target::floats(out.py(), shape, item),
            }
        };
        self.readings.iter().enumerate().map(target).collect()
    }

    /// Writes each value at `samples` to its buffer.
    pub fn search(&self, samples: Samples, buffers: &mut [Buffer]) -> Result<()> {
        let mut outputs = Vec::with_capacity(buffers.len());
        for (reading, buffer) in self.readings.iter().zip(&mut *buffers) {
            match (reading, buffer, &self.labels) {
                (Reading::Label, Buffer::Integers(out), Some(labels)) => {
                    labels.fill(samples, out)?
                }
                (_, Buffer::Floats(out), _) => {
                    outputs.push(reading.quantity().output(out, &mut []))
                }
                (_, Buffer::Integers(out), _) => {
                    outputs.push(reading.quantity().output(&mut [], out))
                }
                (_, Buffer::Doubles(_), _) => unreachable!("no reading is of doubles"),
            }
        }
        self.pattern.fill_many(samples, &mut outputs)?;
        self.pattern.check()?;
        for (reading, buffer) in self.readings.iter().zip(buffers) {
            if let Buffer::Floats(values) = buffer {
                self.noise(reading.quantity()).remap(values);
            }
        }
        Ok(())
    }

    /// The pattern's cost, scaled for what is asked of it. [`Job`] cuts up work by it, which changes
    /// no result.
    fn cost(&self, spacing: Spacing) -> usize {
        let settings = self.pattern.pattern().settings();
        let is_plain = matches!(
            self.readings[..],
            [Reading::Quantity(Quantity::Value(Value::F1 | Value::F2 | Value::F2MinusF1))]
        );
        let factors = [
            (!is_plain || settings.metric != Metric::Euclidean, 4),
            (self.dimensions == 4, 8),
            (self.pattern.density().is_some(), 4),
            (spacing == Spacing::Scattered, 4 * self.dimensions),
        ];
        let scale: usize =
            factors.iter().filter(|factor| factor.0).map(|factor| factor.1).product();
        settings.cost() as usize * scale
    }
}

/// `slope` is one axis or `None` for all the values, or one for each.
fn readings(value: &Bound<PyAny>, slope: &Bound<PyAny>) -> Result<Vec<Reading>> {
    let readings: Vec<Reading> =
        one_or_more("value", value, |name, item| Ok(text(name, item)?.parse()?))?;
    let axes = one_or_more("slope", slope, |name, item| {
        optional(item, |axis| Ok(text(name, axis)?.to_owned()))
    })?;
    if is_sequence(slope) && axes.len() != readings.len() {
        let problem = format!("must be one axis, or one for each value, not {}", axes.len());
        return Err(Error::value("slope", problem));
    }
    let along = |(reading, axis): (Reading, &Option<String>)| match axis {
        Some(axis) => Ok(Reading::Quantity(reading.quantity().with_slope(axis)?)),
        None => Ok(reading),
    };
    readings.into_iter().zip(axes.iter().cycle()).map(along).collect()
}

/// Whether neighbouring samples share their cells.
#[derive(Clone, Copy, PartialEq)]
pub enum Spacing {
    Close,
    Scattered,
}
