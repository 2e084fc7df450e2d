//! The cells of a box, as things: their points, labels and polygons.

use wasm_bindgen::prelude::*;
use worley::{Labels, Point};

use crate::pattern::Pattern;
use crate::place::Place;
use crate::{Result, refuse};

/// The most cells whose points one call lists.
const MAX_LISTED_CELLS: f64 = 4e6;
/// The most points, of which a density can put thousands in a cell. They fill about 1.5 GB.
const MAX_LISTED_POINTS: usize = 1 << 25;

#[wasm_bindgen(getter_with_clone)]
#[derive(Clone, Default)]
pub struct Points {
    pub positions: Vec<f64>,
    pub ids: Vec<u32>,
    pub weights: Vec<f32>,
    pub sizes: Vec<f32>,
    pub has_cell: Vec<u8>,
}

impl Points {
    fn add<const D: usize>(&mut self, point: &Point<D>) {
        self.positions.extend(point.position);
        self.ids.push(point.id);
        self.weights.push(point.weight);
        self.sizes.push(point.size);
        self.has_cell.push(point.has_cell.into());
    }
}

/// Polygon `i` has the sides from `starts[i]` up to `starts[i + 1]`.
#[wasm_bindgen(getter_with_clone)]
#[derive(Default)]
pub struct Polygons {
    pub points: Points,
    pub corners: Vec<f64>,
    pub starts: Vec<u32>,
    pub side_corners: Vec<u32>,
    pub side_neighbors: Vec<u32>,
    pub wrapped: Vec<u32>,
}

#[wasm_bindgen]
pub struct Numbering(Labels);

#[wasm_bindgen]
impl Numbering {
    pub fn fill(&self, place: &Place, out: &mut [u32]) -> Result<()> {
        Ok(self.0.fill(place.samples(), out)?)
    }
}

#[wasm_bindgen]
impl Pattern {
    /// With `outer`, the points around the box follow its own, as labels number them.
    pub fn points(&self, min: &[f64], max: &[f64], outer: bool) -> Result<Points> {
        let mut points = Points::default();
        self.list([min, max], |_| true, &mut points)?;
        if outer {
            let is_outer = |at: &[f64]| (0..at.len()).any(|a| !(min[a]..max[a]).contains(&at[a]));
            self.list(self.labels(min, max)?.0.surroundings(), is_outer, &mut points)?;
        }
        Ok(points)
    }

    pub fn labels(&self, min: &[f64], max: &[f64]) -> Result<Numbering> {
        dimensions([min, max])?;
        Ok(Numbering(self.graded.labels(min, max)?))
    }

    pub fn polygons(&self, min: &[f64], max: &[f64]) -> Result<Polygons> {
        let (Ok(low), Ok(high)) = (min.try_into(), max.try_into()) else {
            return refuse("box: polygons are 2D, so both corners must have 2 coordinates");
        };
        self.check_listable([min, max])?;
        let found = self.graded.polygons(low, high)?;
        let corners = found.corners().as_flattened().into();
        let mut polygons = Polygons { corners, starts: vec![0], ..Polygons::default() };
        found.points().iter().for_each(|point| polygons.points.add(point));
        polygons.wrapped.extend((0..found.points().len() as u32).map(|index| found.wrapped(index)));
        for cell in found.iter() {
            polygons.side_corners.extend(cell.corner_indices);
            polygons.side_neighbors.extend(cell.neighbors);
            polygons.starts.push(polygons.side_corners.len() as u32);
        }
        Ok(polygons)
    }
}

impl Pattern {
    fn check_listable(&self, [min, max]: [&[f64]; 2]) -> Result<()> {
        let cells = min.iter().zip(max).map(|(min, max)| (max - min).max(1.0)).product::<f64>();
        if cells > MAX_LISTED_CELLS {
            return refuse(format!("box: may hold {MAX_LISTED_CELLS} cells, not {cells}"));
        }
        Ok(())
    }

    /// Adds those points of a box that are `wanted`.
    fn list(
        &self,
        corners: [&[f64]; 2],
        wanted: impl Fn(&[f64]) -> bool,
        points: &mut Points,
    ) -> Result<()> {
        self.check_listable(corners)?;
        match dimensions(corners)? {
            2 => self.list_in::<2>(corners, &wanted, points),
            3 => self.list_in::<3>(corners, &wanted, points),
            _ => self.list_in::<4>(corners, &wanted, points),
        }
    }

    fn list_in<const D: usize>(
        &self,
        [min, max]: [&[f64]; 2],
        wanted: &dyn Fn(&[f64]) -> bool,
        points: &mut Points,
    ) -> Result<()> {
        let all = self.graded.points::<D>(min.try_into()?, max.try_into()?)?;
        for point in all.filter(|point| wanted(&point.position)) {
            if points.ids.len() == MAX_LISTED_POINTS {
                return refuse(format!("box: may hold {MAX_LISTED_POINTS} points, and has more"));
            }
            points.add(&point);
        }
        Ok(())
    }
}

fn dimensions([min, max]: [&[f64]; 2]) -> Result<usize> {
    if min.len() != max.len() || !(2..=4).contains(&min.len()) {
        return refuse("box: both corners must have 2, 3 or 4 coordinates");
    }
    Ok(min.len())
}
