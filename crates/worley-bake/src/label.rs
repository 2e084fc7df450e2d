//! The value `label`, which unlike every other depends on the box as well as the pattern.

use std::str::FromStr;

use worley::{Graded, Grid, Labels, Samples};

use crate::{Area, Content, Error, Planes, Quantity, Raster, Region, Shape};

/// Whatever the option `value` can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reading {
    /// Something of the pattern alone.
    Quantity(Quantity),
    /// The nearest point's number among those of the area: see [`Labels`].
    Label,
}

impl Reading {
    /// The usual names that `parse` takes.
    pub fn names() -> Vec<&'static str> {
        [Quantity::names(), vec!["label"]].concat()
    }

    /// The quantity that it is, or is stored as.
    pub fn quantity(self) -> Quantity {
        match self {
            Self::Quantity(quantity) => quantity,
            Self::Label => Quantity::Id,
        }
    }
}

impl FromStr for Reading {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if text == "label" {
            return Ok(Self::Label);
        }
        text.parse().map(Self::Quantity).map_err(|_| Error::not_a_value(&Self::names(), text))
    }
}

impl Area {
    /// Numbers the area's points. Use [`under`](Self::under) first, to give it a grid's proportions.
    pub fn labels(&self, pattern: &(impl Clone + Into<Graded>)) -> Result<Labels, Error> {
        let [min, max] = self.bounds()?;
        Ok(pattern.clone().into().labels(&min, &max)?)
    }
}

impl<'a> Raster<'a> {
    /// The labels of a grid's samples.
    pub fn labels_on_grid(labels: Labels, grid: Grid) -> Self {
        Self::of_labels(grid.size(), move |region, out| labels.fill(&region.of(&grid), out))
    }

    /// The labels of a list of points, each of `dimensions` consecutive `coordinates`.
    pub fn labels_at_points(labels: Labels, coordinates: &'a [f64], dimensions: usize) -> Self {
        // Sampling refuses a wrong number of dimensions.
        Self::of_labels(&[coordinates.len() / dimensions.max(1)], move |region, out| {
            labels
                .fill(Samples::interleaved(region.among(coordinates, dimensions), dimensions), out)
        })
    }

    fn of_labels(
        size: &[usize],
        fill: impl Fn(&Region, &mut [u32]) -> Result<(), worley::Error> + Sync + 'a,
    ) -> Self {
        Self::new(Shape::still(size, Content::Id), move |region| {
            let mut labels = vec![0; region.samples()];
            fill(region, &mut labels)?;
            Ok(Planes::Ids(labels))
        })
    }
}
