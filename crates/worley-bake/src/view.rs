//! Where the pixels of one picture lie in its recipe.

use std::f64::consts::FRAC_PI_2;

use worley::Grid;
use worley_recipe::{Pixel, Recipe};

use crate::projection::{Chart, Direction};
use crate::{Edges, Error, Region};

/// A recipe, with its seed and phase, laid over the pixels of an image or volume.
#[derive(Clone)]
pub(crate) struct View {
    pub recipe: Recipe,
    /// The steps from border to border along each axis. With shared edges there is one pixel more.
    pub size: Vec<usize>,
    /// The tiles across the picture, or across its sphere.
    pub tiles: f64,
    /// The part of the recipe's tile that the picture of one tile covers: all, but for a slab's depth.
    pub extent: [f64; 3],
    /// `None` if the picture is flat.
    pub chart: Option<Chart>,
    pub edges: Edges,
    /// In whole pictures.
    pub origin: [i32; 2],
}

/// A box of pixels, which may reach outside the picture.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub start: [i64; 3],
    pub size: [usize; 3],
}

impl From<&Region> for Window {
    fn from(region: &Region) -> Self {
        let (&[x, y, z, _], &[width, height, depth, _]) = (&region.start, &region.size);
        Self { start: [x, y, z].map(|index| index as i64), size: [width, height, depth] }
    }
}

impl Window {
    /// With `margin` more pixels on each side, in x and y.
    pub fn grown(mut self, margin: usize) -> Self {
        for axis in 0..2 {
            self.start[axis] -= margin as i64;
            self.size[axis] += 2 * margin;
        }
        self
    }

    pub fn len(self) -> usize {
        self.size.iter().product()
    }

    /// The column and row of each pixel of a flat window, with x fastest.
    pub fn pixels(self) -> impl Iterator<Item = [i64; 2]> {
        let along = move |axis: usize| self.start[axis]..self.start[axis] + self.size[axis] as i64;
        along(1).flat_map(move |y| along(0).map(move |x| [x, y]))
    }
}

impl View {
    /// Those of the recipe's positions.
    pub fn dimensions(&self) -> usize {
        if self.chart.is_some() { 3 } else { self.size.len() }
    }

    /// Whether positions wrap into the tile, so that the picture shows copies of it.
    pub fn repeats(&self) -> bool {
        self.tiles > 1.0 && self.chart.is_none() && !self.recipe.is_endless()
    }

    /// How many pixels span the tile's shorter side. On a sphere, it is for the middle of the picture.
    pub fn pixels_per_tile(&self) -> f64 {
        let pixels = match self.chart {
            Some(Chart::Equirect) => self.size[1] as f64 / FRAC_PI_2,
            _ => self.size[0].min(self.size[1]) as f64,
        };
        pixels / self.tiles
    }

    /// The samples of a flat `window` as a grid without its origin, and the origin that moves each by
    /// `offset` pixels.
    pub fn grid(&self, window: Window, offset: [f64; 3]) -> (Grid, Vec<f64>) {
        let axes = self.size.len();
        let steps: Vec<f64> = (0..axes).map(|axis| self.step(axis)).collect();
        let start: Vec<i64> = (0..axes).map(|axis| window.start[axis] + self.first(axis)).collect();
        let shift = self.edges.inset() - 0.5;
        let origin = steps.iter().zip(offset).map(|(step, part)| (part + shift) * step).collect();
        (Grid::new(&self.size, 0.0).with_step(steps).chunk(start, &window.size[..axes]), origin)
    }

    /// What gives the position of a sample of a flat picture, from its pixel and its offset.
    pub fn on_plane(&self) -> impl Fn([i64; 2], [f64; 3]) -> [f64; 2] {
        let (steps, first) = ([0, 1].map(|x| self.step(x)), [0, 1].map(|x| self.first(x)));
        let inset = self.edges.inset();
        let along = move |axis: usize, pixel: i64, offset: f64| {
            ((pixel + first[axis]) as f64 + inset + offset) * steps[axis]
        };
        // Spelled out, since `map` isn't always inlined, and this runs for every further sample.
        move |[x, y], [across, down, _]| [along(0, x, across), along(1, y, down)]
    }

    /// The direction of a sample of the sphere.
    pub fn direction(&self, chart: Chart, pixel: [i64; 2], offset: [f64; 3]) -> Direction {
        let place =
            |axis: usize| (pixel[axis] as f64 + 0.5 + offset[axis]) / self.size[axis] as f64;
        chart.direction([place(0), place(1)])
    }

    /// A sample of the sphere, with no footprint. A recipe's y grows downwards.
    pub fn on_sphere(&self, chart: Chart, pixel: [i64; 2], offset: [f64; 3]) -> Pixel {
        let [x, y, z] = self.direction(chart, pixel, offset);
        let normal = [x, -y, z];
        let position = normal.map(|coordinate| (1.0 + coordinate) * self.radius());
        Pixel { position, normal, ..Pixel::default() }
    }

    /// The sphere's, in tiles.
    pub fn radius(&self) -> f32 {
        0.5 * self.tiles as f32
    }

    fn step(&self, axis: usize) -> f64 {
        self.tiles * self.extent[axis] / self.size[axis] as f64
    }

    /// The number of the first pixel, counted from the picture at the origin. Chunks thus compute
    /// the samples that they share from the same numbers.
    fn first(&self, axis: usize) -> i64 {
        self.origin.get(axis).map_or(0, |&pictures| i64::from(pictures) * self.size[axis] as i64)
    }
}

pub(crate) fn check_axes(size: &[usize]) -> Result<(), Error> {
    if size.len() > 3 {
        return Err(Error::option("size", "a recipe has 2 or 3 axes, not 4"));
    }
    Ok(())
}

/// The part of the recipe's tile that an image or volume of this size covers along each axis.
pub(crate) fn extent(recipe: &Recipe, size: &[usize]) -> [f64; 3] {
    let tile = recipe.tile_size(size);
    std::array::from_fn(|axis| size.get(axis).map_or(1.0, |&side| side as f64 / tile[axis] as f64))
}
