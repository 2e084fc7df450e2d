//! The cells of a 2D pattern as polygons.
//!
//! There is no triangulation to build or to sort for. The lattice says which points lie near a
//! *site*, and its polygon comes from a walk around it: given one neighbour, the next is the point
//! to the left whose circle through the two holds no other. That circle's centre is the corner
//! between them. [`quick`] walks in floats and proves each step, and [`exact`] takes over in
//! integers where that fails, as it does when four points share a circle. Either walk is right
//! once every circle lies within the reach that it searched. Points with weights, and stored ones,
//! have their cells [`clipped`] instead.

mod clipped;
mod corner;
mod exact;
mod quick;
mod rings;
mod sites;

use std::{f64::consts::PI, fmt};

use worley_simd::prelude::*;

use super::points::Listing;
use crate::density::Density;
use crate::error::Error;
use crate::pattern::{Layout, Metric, Point};
use crate::settings::Settings;
use crate::worley::Worley;
use corner::{Offset, UNITS};
use exact::Side;
use quick::{GROUP, Group, Nearby};
use rings::Rings;
use sites::Sites;

/// The cells of the points in a box, from [`Worley::polygons`].
#[derive(Clone, Debug, Default)]
pub struct Polygons {
    points: Vec<Point<2>>,
    rings: Rings,
    /// Where the box starts, and its length along each axis where that is the period.
    min: [f64; 2],
    wraps: [u32; 2],
}

/// The part of the plane that is nearest to one point.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Polygon<'a> {
    /// The point.
    pub point: &'a Point<2>,
    /// Its corners, turning from x towards y, as indices into [`Polygons::corners`].
    ///
    /// There are none if a later point lies in just the same place: that one owns the cell. Nor
    /// are there if heavier points [leave it no cell](Point::has_cell).
    pub corner_indices: &'a [u32],
    /// For each corner, who is across the side from there to the next corner, as an index into
    /// [`Polygons::points`]. Cells that touch only at a corner are not neighbours.
    pub neighbors: &'a [u32],
    all_corners: &'a [[f64; 2]],
}

impl<'a> Polygon<'a> {
    /// Where its corners are, turning from x towards y.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = [f64; 2]> + Clone + use<'a> {
        let all = self.all_corners;
        self.corner_indices.iter().map(|&index| all[index as usize])
    }
}

impl fmt::Debug for Polygon<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut debug = f.debug_struct("Polygon");
        debug.field("point", self.point).field("corners", &self.corners().collect::<Vec<_>>());
        debug.field("neighbors", &self.neighbors).finish()
    }
}

impl Polygons {
    /// The most points that a box may hold. Each takes about 140 bytes.
    pub const MAX_POINTS: usize = 20_000_000;

    /// How many points the box holds.
    pub fn len(&self) -> usize {
        self.rings.starts.len().saturating_sub(1)
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The points in the box, one for each polygon, and after them some that lie around it.
    pub fn points(&self) -> &[Point<2>] {
        &self.points
    }

    /// The corners, which neighbours share.
    pub fn corners(&self) -> &[[f64; 2]] {
        &self.rings.positions
    }

    /// The polygon of one of [`points`](Self::points), unless that lies outside the box.
    pub fn get(&self, index: usize) -> Option<Polygon<'_>> {
        (index < self.len()).then(|| self.polygon(index))
    }

    /// The polygons, in the order of [`Worley::points`].
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Polygon<'_>> {
        (0..self.len()).map(|index| self.polygon(index))
    }

    /// The index of a point's copy within the box, along the axes where the box spans one period. So
    /// neighbours wrap around a tile. A point with no such copy keeps its own index.
    ///
    /// # Panics
    /// If `index` is not one of [`points`](Self::points).
    pub fn wrapped(&self, index: u32) -> u32 {
        let mut point = self.points[index as usize];
        for axis in (0..2).filter(|&axis| self.wraps[axis] > 0) {
            let tiles = (point.position[axis] - self.min[axis]) / f64::from(self.wraps[axis]);
            point.cell[axis] -= tiles.floor() as i32 * self.wraps[axis] as i32;
        }
        let found = self.points[..self.len()].binary_search_by_key(&point.order(), Point::order);
        found.map_or(index, |found| found as u32)
    }

    fn polygon(&self, index: usize) -> Polygon<'_> {
        let sides = self.rings.starts[index] as usize..self.rings.starts[index + 1] as usize;
        Polygon {
            point: &self.points[index],
            corner_indices: &self.rings.corners[sides.clone()],
            neighbors: &self.rings.neighbors[sides],
            all_corners: self.corners(),
        }
    }
}

impl Worley {
    /// The whole cell of each point with `min <= position < max`: the Voronoi diagram.
    ///
    /// Which cells are neighbours is decided exactly, and corners are right to the rounding of
    /// `f64`. A cell has the same bits in any box and on every CPU.
    ///
    /// ```
    /// let cells = worley::Worley::new(42).polygons([0.0, 0.0], [8.0, 8.0])?;
    /// for cell in cells.iter() {
    ///     let across_first_side = cells.points()[cell.neighbors[0] as usize];
    ///     assert!(cell.corners().len() >= 3 && across_first_side != *cell.point);
    /// }
    /// # Ok::<(), worley::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless the pattern is Euclidean, with one octave and no warp; as [`points`](Self::points);
    /// or past [`Polygons::MAX_POINTS`].
    pub fn polygons(&self, min: [f64; 2], max: [f64; 2]) -> Result<Polygons, Error> {
        self.polygons_under(None, min, max)
    }

    /// [`Self::polygons`], under any density.
    pub(crate) fn polygons_under(
        &self,
        density: Option<&Density>,
        min: [f64; 2],
        max: [f64; 2],
    ) -> Result<Polygons, Error> {
        check(self.settings())?;
        self.check_box(&min, &max)?;
        if min[0] >= max[0] || min[1] >= max[1] {
            return Ok(Polygons::default());
        }
        let cells = (max[0] - min[0]).ceil() * (max[1] - min[1]).ceil();
        let least = density.map_or(self.lattice.mean_count(2), |density| density.range()[0]);
        let (count, limit) = (cells * f64::from(least), Polygons::MAX_POINTS);
        if count > limit as f64 {
            let problem =
                format!("the box holds about {count:.0} points, and the limit is {limit}");
            return Err(Error::option("cells", problem));
        }
        let polygons = if density.is_none() && self.lattice.is_regular() {
            self.walk_around_sites(min, max)
        } else {
            let inside =
                Listing::new(*self, density, &min, &max).filter(|point| point.is_in(&min, &max));
            let points: Vec<_> = inside.map(Point::truncated).take(limit + 1).collect();
            if points.len() > limit {
                return Err(Error::option(
                    "cells",
                    format!("the box holds over {limit} points, the limit"),
                ));
            }
            clipped::polygons(&self.listing_query(density, 2), points)
        };
        let wraps = each!(|axis| {
            let period = self.settings().period[axis];
            if min[axis] + f64::from(period) == max[axis] { period } else { 0 }
        });
        Ok(Polygons { min, wraps, ..polygons })
    }

    fn walk_around_sites(&self, min: [f64; 2], max: [f64; 2]) -> Polygons {
        let mut sites = Sites::new(self, min, max, short_reach(self.settings()));
        let (mut rings, mut group) = (Rings::new(sites.inside), Group::new());
        let (mut offsets, mut sides) = (Vec::new(), Vec::new());
        dispatch!(self.level, simd => for site in 0..sites.inside {
            if site % GROUP == 0 {
                group.guess(simd, &sites, site..sites.inside.min(site + GROUP));
            }
            if !group.prove(simd, site % GROUP, &sites, &mut rings) {
                let nearby = &group.sites[site % GROUP];
                self.walk_exactly(&mut sites, site, nearby, &mut offsets, &mut sides);
                // Whether a guess is proven can depend on the box, so both walks end alike.
                let last = sides.iter().position(|side| side.neighbor == nearby.nearest());
                sides.rotate_left(last.map_or(0, |last| last + 1));
                rings.restart();
                let mut before = sides.last().and_then(|s| rings.shared_side(simd, s.neighbor));
                for side in &sides {
                    let after = rings.shared_side(simd, side.neighbor);
                    let corner = match (before, after) {
                        (Some([end, _]), _) | (_, Some([_, end])) => end.corner,
                        _ => rings.add_corner(side.corner, side.is_plain),
                    };
                    rings.add_side(corner, side.neighbor);
                    before = after;
                }
            }
            rings.close();
        });
        Polygons { points: sites.points, rings, ..Polygons::default() }
    }

    /// Finds a site's sides, looking ever farther until they are proven.
    #[inline(never)]
    fn walk_exactly(
        &self,
        sites: &mut Sites,
        site: usize,
        nearby: &Nearby,
        offsets: &mut Vec<Offset>,
        sides: &mut Vec<Side>,
    ) {
        let (point, mut reach) = (sites.points[site], sites.reach);
        if let Some(len) = nearby.len {
            offsets.clear();
            offsets.extend((0..len).map(|n| nearby.offset(n)));
            if exact::walk(point.position, offsets, nearby.earlier(sites, site), reach, sides) {
                return sides
                    .iter_mut()
                    .for_each(|s| s.neighbor = nearby.index(s.neighbor as usize));
            }
        }
        loop {
            reach *= 1.3;
            let mut others = self.points_near(point.position, reach);
            let earlier = others.iter().position(|other| *other == point).expect("it is near");
            others.remove(earlier);
            offsets.clear();
            offsets.extend(others.iter().map(|other| Offset::between(&point, other)));
            if exact::walk(point.position, offsets, earlier, reach, sides) {
                for side in sides {
                    side.neighbor = sites.index_of(others[side.neighbor as usize]);
                }
                return;
            }
        }
    }

    fn points_near(&self, centre: [f64; 2], reach: f64) -> Vec<Point<2>> {
        let [min, max] = [-reach, reach + 1.0 / UNITS].map(|step| centre.map(|at| at + step));
        let near = |point: &Point<2>| {
            let [x, y] = [0, 1].map(|axis| point.position[axis] - centre[axis]);
            x * x + y * y <= reach * reach
        };
        let all = Listing::new(*self, None, &min, &max);
        all.map(Point::truncated).filter(near).collect()
    }
}

fn check(settings: &Settings) -> Result<(), Error> {
    let Settings { metric, warp, octaves, .. } = *settings;
    if metric != Metric::Euclidean {
        let problem = format!("polygons need euclidean, not {metric}, whose borders bend");
        Err(Error::option("metric", problem))
    } else if warp != 0.0 {
        Err(Error::option("warp", format!("polygons need 0, not {warp}, which bends borders")))
    } else if octaves != 1 {
        let problem = format!("polygons need 1, not {octaves}: each octave has cells of its own");
        Err(Error::option("octaves", problem))
    } else {
        Ok(())
    }
}

/// The diameter of all but the rarest empty circles. It affects only the speed.
fn short_reach(settings: &Settings) -> f64 {
    let holding = |points: f64| (points / (PI * f64::from(settings.points))).sqrt();
    let (scattered, centred) = match (settings.layout, settings.points) {
        (Layout::Poisson, _) => (holding(36.0), holding(36.0).max(2.1)),
        (_, 1) => (2.45, 1.49),
        _ => (holding(28.0), 1.49),
    };
    centred + (scattered - centred) * f64::from(settings.jitter)
}
