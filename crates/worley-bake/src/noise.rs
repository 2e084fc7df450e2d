use worley::{Graded, Grid, Samples, Worley};

use crate::{Content, Cpu, Device, Encoding, Error, Planes, Quantity, Raster, Region, Shape};

/// One quantity of a pattern, and how its numbers are mapped.
#[derive(Clone, Copy, Debug)]
pub struct Noise<P = Worley> {
    /// The pattern: a [`Worley`], or a [`Graded`] one.
    pub worley: P,
    /// What to take from it.
    pub quantity: Quantity,
    /// The values that become 0 and 1. By default, floats stay as they are and integer formats
    /// take [`Worley::range`] or [`Worley::slope_range`].
    pub range: Option<[f32; 2]>,
    /// Whether the mapped value is then taken from 1.
    pub invert: bool,
}

impl<P: Clone + Into<Graded>> Noise<P> {
    /// With the default range, not inverted.
    pub fn new(worley: P, quantity: Quantity) -> Self {
        Self { worley, quantity, range: None, invert: false }
    }

    /// The noise at the samples of `grid`, mapped for `encoding`.
    pub fn on_grid(
        self,
        grid: Grid,
        encoding: Encoding,
        device: &dyn Device,
    ) -> Result<Raster<'_>, Error> {
        let (pattern, quantity) = (self.graded(), self.quantity);
        let search =
            move |region: &Region| device.graded_noise(&pattern, quantity, &region.of(&grid));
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
        let (pattern, quantity) = (self.graded(), self.quantity);
        let search = move |region: &Region| {
            let part = region.among(coordinates, dimensions);
            let samples = Samples::interleaved(part, dimensions);
            Cpu::search(&pattern, quantity, samples, region.size[0])
        };
        self.raster(&[coordinates.len() / dimensions], dimensions, encoding, search)
    }

    /// The values that become 0 and 1 in `encoding`, unless they are stored as they are.
    pub fn range_in(
        &self,
        encoding: Encoding,
        dimensions: usize,
    ) -> Result<Option<[f32; 2]>, Error> {
        let pattern = self.graded();
        self.check(&pattern, dimensions)?;
        let (value, usual): (_, fn(&Graded, _, _) -> _) = match self.quantity {
            Quantity::Value(value) => (value, Graded::range),
            Quantity::Slope(value, _) => (value, Graded::slope_range),
            _ => {
                return match (self.range, self.invert) {
                    (None, false) => Ok(None),
                    (None, true) => {
                        Err(Error::option("invert", "ids and labels can't be inverted"))
                    }
                    (Some(_), _) => Err(Error::option("range", "ids and labels have no range")),
                };
            }
        };
        match self.range {
            Some([low, high]) if !(low < high && (high - low).is_normal()) => {
                let problem =
                    format!("must be two finite numbers, the lower first, not {low},{high}");
                Err(Error::option("range", problem))
            }
            None if !encoding.is_exact(Content::Data(1)) => {
                Ok(Some(usual(&pattern, value, dimensions)))
            }
            range => Ok(range),
        }
    }

    /// Applies `range`, if there is one, and then `invert` to raw values.
    pub fn remap(&self, values: &mut [f32]) {
        remap(values, self.range, self.invert);
    }

    fn graded(&self) -> Graded {
        self.worley.clone().into()
    }

    /// Refuses a quantity that the pattern lacks in so many dimensions, by asking it for no samples.
    fn check(&self, pattern: &Graded, dimensions: usize) -> Result<(), Error> {
        let no_samples = Samples::interleaved(&[0.0_f64; 0], dimensions);
        match pattern.fill_many(no_samples, &mut [self.quantity.output(&mut [], &mut [])]) {
            Err(error @ worley::Error::Axis { .. }) => {
                let is_slope =
                    matches!(self.quantity, Quantity::Slope(_, axis) if axis >= dimensions);
                Err(Error::option(if is_slope { "slope" } else { "value" }, error.to_string()))
            }
            outcome => Ok(outcome?),
        }
    }

    fn raster<'a>(
        self,
        size: &[usize],
        dimensions: usize,
        encoding: Encoding,
        search: impl Fn(&Region) -> Result<Planes, Error> + Sync + 'a,
    ) -> Result<Raster<'a>, Error> {
        let (range, invert) = (self.range_in(encoding, dimensions)?, self.invert);
        let content =
            if self.quantity.identity().is_some() { Content::Id } else { Content::Data(1) };
        let shape = Shape::still(size, content);
        Ok(Raster::new(shape, move |region| {
            let mut planes = search(region)?;
            if let Planes::Floats(planes) = &mut planes {
                planes.iter_mut().for_each(|plane| remap(plane, range, invert));
            }
            Ok(planes)
        }))
    }
}

fn remap(values: &mut [f32], range: Option<[f32; 2]>, invert: bool) {
    if let Some([low, high]) = range {
        values.iter_mut().for_each(|value| *value = (*value - low) / (high - low));
    }
    if invert {
        values.iter_mut().for_each(|value| *value = 1.0 - *value);
    }
}
