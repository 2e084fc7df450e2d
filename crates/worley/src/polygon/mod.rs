//! The cells of a 2D pattern as polygons.
//!
//! There is no triangulation to build or to sort for. The lattice says which points lie near a
//! *site*, and its polygon comes from a walk around it: given one neighbour, the next is the point
//! to the left whose circle through the two holds no other. That circle's centre is the corner
//! between them. [`quick`] walks in floats and proves each step, and [`exact`] takes over in
//! integers where that fails, as it does when four points share a circle. Either walk is right
//! once every circle lies within the reach that it searched.

mod exact;
mod quick;
mod ring;
mod sites;

use std::f64::consts::PI;

use worley_simd::prelude::*;

use crate::{Error, Layout, Metric, Point, Settings, Worley};
use quick::Nearby;
use ring::{Offset, Ring, UNITS};
use sites::Sites;

/// The cells of the points in a box, from [`Worley::polygons`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Polygons {
    points: Vec<Point<2>>,
    /// Where each polygon begins in `corners` and `neighbors`, and where the last one ends.
    starts: Vec<u32>,
    corners: Vec<[f64; 2]>,
    neighbors: Vec<u32>,
}

/// The part of the plane that is nearest to one point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Polygon<'a> {
    /// The point.
    pub point: &'a Point<2>,
    /// Its corners, turning from x towards y. Cells that meet at a corner give it the same bits.
    ///
    /// There are none if a later point lies in just the same place: that one owns the cell.
    pub corners: &'a [[f64; 2]],
    /// For each corner, who is across the side from there to the next corner, as an index into
    /// [`Polygons::points`]. Cells that touch only at a corner are not neighbours.
    pub neighbors: &'a [u32],
}

impl Polygons {
    /// The most points that a box may hold. Each takes about 170 bytes.
    pub const MAX_POINTS: usize = 20_000_000;

    /// How many points the box holds.
    pub fn len(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The points in the box, one for each polygon, and after them some that lie around it.
    pub fn points(&self) -> &[Point<2>] {
        &self.points
    }

    /// The polygon of one of [`points`](Self::points), unless that lies outside the box.
    pub fn get(&self, index: usize) -> Option<Polygon<'_>> {
        (index < self.len()).then(|| self.polygon(index))
    }

    /// The polygons, in the order of [`Worley::points`].
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Polygon<'_>> {
        (0..self.len()).map(|index| self.polygon(index))
    }

    fn polygon(&self, index: usize) -> Polygon<'_> {
        let sides = self.starts[index] as usize..self.starts[index + 1] as usize;
        Polygon {
            point: &self.points[index],
            corners: &self.corners[sides.clone()],
            neighbors: &self.neighbors[sides],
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
    ///     assert!(cell.corners.len() >= 3 && across_first_side != *cell.point);
    /// }
    /// # Ok::<(), worley::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless the pattern is Euclidean, with one octave and no warp; as [`points`](Self::points);
    /// or past [`Polygons::MAX_POINTS`].
    pub fn polygons(&self, min: [f64; 2], max: [f64; 2]) -> Result<Polygons, Error> {
        check(self.settings())?;
        if self.points(min, max).map(|_| min[0] >= max[0] || min[1] >= max[1])? {
            return Ok(Polygons::default());
        }
        let cells = (max[0] - min[0]).ceil() * (max[1] - min[1]).ceil();
        let (count, limit) = (cells * f64::from(self.settings().points), Polygons::MAX_POINTS);
        if count > limit as f64 {
            let problem =
                format!("the box holds about {count:.0} points, and the limit is {limit}");
            return Err(Error::option("cells", problem));
        }

        let mut sites = Sites::new(self, min, max, usual_reach(self.settings()));
        let sides = 6 * (sites.inside + 2 * sites.inside.isqrt() + 8);
        let mut ring =
            Ring { corners: Vec::with_capacity(sides), neighbors: Vec::with_capacity(sides) };
        let mut starts = Vec::with_capacity(sites.inside + 1);
        starts.push(0);
        let (mut nearby, mut offsets) = (Box::<Nearby>::default(), Vec::new());
        dispatch!(self.level, simd => for site in 0..sites.inside {
            let start = ring.corners.len();
            let position = sites.points[site].position;
            let gathered = nearby.gather(simd, &sites, site);
            if !(gathered && nearby.walk(simd, position, sites.reach, &mut ring)) {
                ring.truncate(start);
                let nearby = gathered.then_some(&*nearby);
                self.walk_exactly(&mut sites, site, nearby, &mut offsets, &mut ring);
            }
            starts.push(ring.corners.len() as u32);
        });
        Ok(Polygons {
            points: sites.points,
            starts,
            corners: ring.corners,
            neighbors: ring.neighbors,
        })
    }

    /// Adds a site's polygon to `ring`, looking ever farther until it is proven.
    #[inline(never)]
    fn walk_exactly(
        &self,
        sites: &mut Sites,
        site: usize,
        nearby: Option<&Nearby>,
        offsets: &mut Vec<Offset>,
        ring: &mut Ring,
    ) {
        let (start, point, mut reach) = (ring.corners.len(), sites.points[site], sites.reach);
        if let Some(nearby) = nearby {
            offsets.clear();
            offsets.extend((0..nearby.len).map(|n| nearby.offset(n)));
            let earlier = nearby.earlier(sites, site);
            if exact::walk(point.position, offsets, earlier, reach, ring) {
                ring.neighbors[start..].iter_mut().for_each(|n| *n = nearby.index(*n as usize));
                return;
            }
        }
        loop {
            ring.truncate(start);
            reach *= 1.3;
            let mut others = self.points_near(point.position, reach);
            let earlier = others.iter().position(|other| *other == point).expect("it is near");
            others.remove(earlier);
            offsets.clear();
            offsets.extend(others.iter().map(|other| Offset::between(&point, other)));
            if exact::walk(point.position, offsets, earlier, reach, ring) {
                let neighbors = ring.neighbors[start..].iter_mut();
                return neighbors.for_each(|n| *n = sites.index_of(others[*n as usize]));
            }
        }
    }

    fn points_near(&self, centre: [f64; 2], reach: f64) -> Vec<Point<2>> {
        let [min, max] = [-reach, reach + 1.0 / UNITS].map(|step| centre.map(|at| at + step));
        let near = |point: &Point<2>| {
            let [x, y] = [0, 1].map(|axis| point.position[axis] - centre[axis]);
            x * x + y * y <= reach * reach
        };
        let all = crate::point::Listing::new(*self, &min, &max);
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
fn usual_reach(settings: &Settings) -> f64 {
    let holding = |points: f64| (points / (PI * f64::from(settings.points))).sqrt();
    let (scattered, centred) = match (settings.layout, settings.points) {
        (Layout::Poisson, _) => (holding(36.0), holding(36.0).max(2.1)),
        (_, 1) => (2.45, 1.49),
        _ => (holding(28.0), 1.49),
    };
    centred + (scattered - centred) * f64::from(settings.jitter)
}
