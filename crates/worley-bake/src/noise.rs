use std::{fmt, str::FromStr};

use worley::{Grid, Samples, Value, Worley};

use crate::{Content, Cpu, Device, Encoding, Error, Planes, Raster, Region, Shape};

/// What to bake of a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quantity {
    /// A distance or another number.
    Value(Value),
    /// The nearest point's id.
    Id,
}

impl Quantity {
    /// The usual names that `parse` takes.
    pub fn names() -> Vec<&'static str> {
        [Value::NAMES, &["id"]].concat()
    }
}

impl FromStr for Quantity {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if text == "id" {
            return Ok(Self::Id);
        }
        text.parse().map(Self::Value).map_err(|_| Error::not_a_value(&Self::names(), text))
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Value(value) => value.fmt(f),
            Self::Id => f.pad("id"),
        }
    }
}

/// One quantity of a pattern, and how its numbers are mapped.
#[derive(Clone, Copy, Debug)]
pub struct Noise {
    /// The pattern.
    pub worley: Worley,
    /// What to take from it.
    pub quantity: Quantity,
    /// The values that become 0 and 1. By default, floats stay as they are and integer formats
    /// take [`Worley::range`].
    pub range: Option<[f32; 2]>,
    /// Whether the mapped value is then taken from 1.
    pub invert: bool,
}

impl Noise {
    /// With the default range, not inverted.
    pub fn new(worley: Worley, quantity: Quantity) -> Self {
        Self { worley, quantity, range: None, invert: false }
    }

    /// The noise at the samples of `grid`, mapped for `encoding`.
    pub fn on_grid(
        self,
        grid: Grid,
        encoding: Encoding,
        device: &dyn Device,
    ) -> Result<Raster<'_>, Error> {
        let search =
            move |region: &Region| device.noise(&self.worley, self.quantity, &region.of(&grid));
        self.raster(grid.size(), grid.dimensions(), encoding, search)
    }

    /// The noise at a list of points, each of `dimensions` consecutive `coordinates`.
    pub fn at_points(
        self,
        coordinates: &[f64],
        dimensions: usize,
        encoding: Encoding,
    ) -> Result<Raster<'_>, Error> {
        if !(2..=4).contains(&dimensions) {
            return Err(worley::Error::Dimensions(dimensions).into());
        }
        let search = move |region: &Region| {
            let part = region.among(coordinates, dimensions);
            let samples = Samples::interleaved(part, dimensions);
            Cpu::search(&self.worley, self.quantity, samples, region.size[0])
        };
        self.raster(&[coordinates.len() / dimensions], dimensions, encoding, search)
    }

    /// The values that become 0 and 1 in `encoding`, unless they are stored as they are.
    pub fn range_in(
        &self,
        encoding: Encoding,
        dimensions: usize,
    ) -> Result<Option<[f32; 2]>, Error> {
        let Quantity::Value(value) = self.quantity else {
            return match (self.range, self.invert) {
                (None, false) => Ok(None),
                (None, true) => Err(Error::option("invert", "ids and labels can't be inverted")),
                (Some(_), _) => Err(Error::option("range", "ids and labels have no range")),
            };
        };
        self.worley.check(value)?;
        match self.range {
            Some([low, high]) if !(low < high && (high - low).is_normal()) => {
                let problem =
                    format!("must be two finite numbers, the lower first, not {low},{high}");
                Err(Error::option("range", problem))
            }
            None if !encoding.is_exact(Content::Data(1)) => {
                Ok(Some(self.worley.range(value, dimensions)))
            }
            range => Ok(range),
        }
    }

    /// Applies `range`, if there is one, and then `invert` to raw values.
    pub fn remap(&self, values: &mut [f32]) {
        if let Some([low, high]) = self.range {
            values.iter_mut().for_each(|value| *value = (*value - low) / (high - low));
        }
        if self.invert {
            values.iter_mut().for_each(|value| *value = 1.0 - *value);
        }
    }

    fn raster<'a>(
        self,
        size: &[usize],
        dimensions: usize,
        encoding: Encoding,
        search: impl Fn(&Region) -> Result<Planes, Error> + Sync + 'a,
    ) -> Result<Raster<'a>, Error> {
        let range = self.range_in(encoding, dimensions)?;
        let content = if self.quantity == Quantity::Id { Content::Id } else { Content::Data(1) };
        let shape = Shape::still(size, content);
        Ok(Raster::new(shape, move |region| {
            let mut planes = search(region)?;
            if let Planes::Floats(planes) = &mut planes {
                planes.iter_mut().for_each(|plane| Self { range, ..self }.remap(plane));
            }
            Ok(planes)
        }))
    }
}
