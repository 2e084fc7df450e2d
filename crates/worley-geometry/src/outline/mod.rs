//! The cells of a pattern as closed paths in millimetres.

mod path;
mod write;

use worley::{Density, Graded, Point, Polygon, Polygons, Settings};
use worley_bake::Area;

use crate::Error;
use path::Path;

/// Lengths are written to this many millimetres, so nothing narrower is a piece.
const RESOLUTION: f64 = 1e-6;

/// Cells this far around the frame are searched too, as their regions may reach into it.
const MARGIN: f64 = 3.0;
/// The most points in the frame and its margin, which is what the memory depends on.
const MAX_SEARCHED: f64 = (Outline::MAX_POINTS + Outline::MAX_POINTS / 10) as f64;

/// A frame of cells, and how they are cut. Lengths are in millimetres.
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    /// The part of the pattern that fills the frame.
    pub area: Area,
    /// The frame's width.
    pub width: f64,
    /// The frame's height, if it is not to follow from the area's cells. If those are given along
    /// both axes too, they are stretched to fit.
    pub height: Option<f64>,
    /// The space between pieces. Half of it is left at the frame, unless that tiles.
    pub gap: f64,
    /// The radius of corners. A piece too narrow for it takes the most that fits.
    pub round: f64,
    /// Pieces with no room for a circle this wide are dropped. The default is half the gap.
    pub min_width: Option<f64>,
}

impl Default for Outline {
    fn default() -> Self {
        let area = Area::default();
        Self { area, width: 200.0, height: None, gap: 0.0, round: 0.0, min_width: None }
    }
}

/// The pieces in a frame, whose corner is at the origin. Lengths are in millimetres.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Drawing {
    /// The frame's width and height.
    pub size: [f64; 2],
    /// In lattice order.
    pub pieces: Vec<Piece>,
    /// How many cells in the frame were too narrow to leave a piece.
    pub dropped: usize,
}

/// What is left of one cell: a convex shape.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    /// The cell's point, in cells.
    pub point: Point<2>,
    /// The same point in the frame.
    pub center: [f64; 2],
    /// The ids of the whole cell's neighbours.
    pub neighbors: Vec<u32>,
    path: Path,
}

impl Piece {
    /// Its corners, turning from x towards y. Arcs become chords that stray by 0.1% of the radius.
    pub fn corners(&self) -> Vec<[f64; 2]> {
        self.path.flattened()
    }
}

/// Reads the option `name` as millimetres, from `200mm`, `20cm`, `8in` or a bare number.
///
/// # Errors
/// If it is not a number, or has another unit.
pub fn parse_length(name: &'static str, text: &str) -> Result<f64, Error> {
    const UNITS: [(&str, f64); 7] = [
        ("", 1.0),
        ("mm", 1.0),
        ("cm", 10.0),
        ("m", 1000.0),
        ("in", 25.4),
        ("pt", 25.4 / 72.0),
        ("px", 25.4 / 96.0),
    ];
    let number = text.trim().trim_end_matches(char::is_alphabetic);
    let unit = UNITS.iter().find(|unit| unit.0.eq_ignore_ascii_case(&text.trim()[number.len()..]));
    let length = unit.and_then(|unit| Some(number.trim().parse::<f64>().ok()? * unit.1));
    length.ok_or_else(|| {
        let problem =
            format!("must be a length such as 2.5mm, in mm, cm, m, in, pt or px, not {text:?}");
        Error::option(name, problem)
    })
}

impl Outline {
    /// The most points that a frame may hold.
    pub const MAX_POINTS: usize = 2_000_000;

    /// Cuts the pattern's cells.
    ///
    /// # Errors
    /// If an option is out of range, the pattern has no [polygons](worley::Worley::polygons), or the gap
    /// leaves nothing.
    pub fn draw(&self, settings: Settings) -> Result<Drawing, Error> {
        self.draw_with(settings, None)
    }

    /// As [`draw`](Self::draw), with cells whose size follows a `density`.
    ///
    /// # Errors
    /// As for `draw`. The frame's points are reckoned at the greatest density.
    pub fn draw_with(
        &self,
        settings: Settings,
        density: Option<Density>,
    ) -> Result<Drawing, Error> {
        let area = self.frame()?;
        let points = density.as_ref().map_or(f64::from(settings.points), |d| d.range()[1].into());
        check_points([area.cells[0], area.cells[1]], points)?;
        let [min, max] = area.bounds()?.map(|corner| [corner[0], corner[1]]);
        let scale = self.width / area.cells[0];
        let size = [self.width, self.height.unwrap_or(area.cells[1] * scale)];
        let is_stretched = self.height.is_some() && self.area.cells.len() == 2;
        let scales = [scale, if is_stretched { size[1] / area.cells[1] } else { scale }];
        let place = |at: [f64; 2]| [0, 1].map(|axis| (at[axis] - min[axis]) * scales[axis]);
        let polygons = covering(&area.pattern(settings, 2)?.with_density(density)?, min, max)?;

        let mut drawing = Drawing { size, pieces: Vec::new(), dropped: 0 };
        for cell in polygons.iter().filter(|cell| may_overlap(cell, min, max)) {
            let whole = Path::polygon(cell.corners().map(place));
            let framed = whole.clone().clipped(size);
            if !framed.has_room(RESOLUTION) {
                continue;
            }
            // In a tile, the frame is no border: a cell goes on at the other side.
            let Some(path) = self.cut(if area.tile { whole } else { framed }) else {
                drawing.dropped += 1;
                continue;
            };
            let path = if area.tile { path.clipped(size) } else { path };
            if path.has_extent(RESOLUTION) {
                let ids = cell.neighbors.iter().map(|&index| polygons.points()[index as usize].id);
                let (point, center) = (*cell.point, place(cell.point.position));
                drawing.pieces.push(Piece { point, center, neighbors: ids.collect(), path });
            }
        }
        if drawing.pieces.is_empty() {
            let name = if self.min_width.is_some_and(|width| width > self.gap) {
                "min-width"
            } else {
                "gap"
            };
            let across = scale.min(scales[1]) / points.sqrt();
            return Err(Error::option(
                name,
                format!("leaves nothing of cells about {across:.3} mm across"),
            ));
        }
        Ok(drawing)
    }

    fn cut(&self, cell: Path) -> Option<Path> {
        let piece = cell.inset(self.gap / 2.0);
        let least = self.min_width.unwrap_or(self.gap / 2.0).max(RESOLUTION);
        piece.has_room(least).then(|| piece.rounded(self.round))
    }

    /// The area that the frame shows, with its cells along both axes.
    ///
    /// # Errors
    /// If an option is out of range.
    pub fn frame(&self) -> Result<Area, Error> {
        for (name, length, least) in [
            ("width", Some(self.width), 0.1),
            ("height", self.height, 0.1),
            ("gap", Some(self.gap), 0.0),
            ("round", Some(self.round), 0.0),
            ("min-width", self.min_width, 0.0),
        ] {
            if let Some(length) = length.filter(|length| !(least..=1e6).contains(length)) {
                return Err(Error::option(
                    name,
                    format!("must be from {least} mm to 1 km, not {length} mm"),
                ));
            }
        }
        if self.area.origin.len() > 2 {
            return Err(Error::option("origin", "outlines are 2D, so it must have 2 coordinates"));
        }
        let cells = match (&self.area.cells[..], self.height) {
            (&[across], None) => [across, across],
            (&[across], Some(height)) => {
                // Inches and the like leave a whole number of cells a rounding error off.
                let down = across * height / self.width;
                [
                    across,
                    if (down - down.round()).abs() < 1e-12 * down { down.round() } else { down },
                ]
            }
            (&[across, down], _) => [across, down],
            _ => {
                return Err(Error::option(
                    "cells",
                    "outlines are 2D, so it must have 1 or 2 numbers",
                ));
            }
        };
        let area = Area { cells: cells.into(), ..self.area.clone() };
        area.bounds()?;
        if cells[0].min(cells[1]) < 0.01 {
            return Err(Error::option("cells", "must be at least 0.01 each way"));
        }
        Ok(area)
    }
}

/// Refuses a frame of so many `cells`, with so many `points` in each, if it would take too much memory.
fn check_points(cells: [f64; 2], points: f64) -> Result<(), Error> {
    let (count, limit) = (cells[0].ceil() * cells[1].ceil() * points, Outline::MAX_POINTS);
    if count > limit as f64 {
        let problem = format!("the frame holds about {count:.0} points, and the limit is {limit}");
        return Err(Error::option("cells", problem));
    }
    // A long, thin frame has far more points beside it than in it.
    let padded = cells.map(|side| side.ceil() + 2.0 * MARGIN);
    let searched = padded[0] * padded[1] * points;
    if searched > MAX_SEARCHED {
        let problem = format!(
            "the frame and the {MARGIN} cells around it hold about {searched:.0} points, and the \
             limit is {MAX_SEARCHED}"
        );
        return Err(Error::option("cells", problem));
    }
    Ok(())
}

/// Polygons that include every cell with a part in a box.
fn covering(pattern: &Graded, min: [f64; 2], max: [f64; 2]) -> Result<Polygons, Error> {
    let mut margin = MARGIN;
    loop {
        let polygons = pattern.polygons(min.map(|at| at - margin), max.map(|at| at + margin))?;
        // The cells in the box are connected, so a missing one would be next to one of these.
        let is_complete = {
            let mut near = polygons.iter().filter(|cell| may_overlap(cell, min, max)).peekable();
            let is_known = |&index: &u32| (index as usize) < polygons.len();
            near.peek().is_some() && near.all(|cell| cell.neighbors.iter().all(is_known))
        };
        if is_complete {
            return Ok(polygons);
        }
        margin *= 2.0;
    }
}

fn may_overlap(cell: &Polygon, min: [f64; 2], max: [f64; 2]) -> bool {
    (0..2).all(|axis| {
        cell.corners().any(|at| at[axis] >= min[axis])
            && cell.corners().any(|at| at[axis] <= max[axis])
    })
}
