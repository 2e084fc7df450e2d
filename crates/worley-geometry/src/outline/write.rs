//! A drawing as SVG or GeoJSON. Both hold nothing but numbers, which are formatted in place.

use std::fmt::{self, Display};
use std::io::{self, Write};

use super::{Drawing, RESOLUTION};

/// A length to the drawing's resolution, with no trailing zeros.
struct Length(f64);

impl Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let steps = (1.0 / RESOLUTION).round();
        // Adding zero takes the sign off a negative one.
        ((self.0 * steps).round() / steps + 0.0).fmt(f)
    }
}

struct Pair([f64; 2]);

impl Display for Pair {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{},{}", Length(self.0[0]), Length(self.0[1]))
    }
}

impl Drawing {
    /// Writes a closed, unfilled path for each piece, at its real size. As in a picture, y is down.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_svg(&self, out: &mut dyn Write) -> io::Result<()> {
        let [width, height] = self.size.map(Length);
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}">"#
        )?;
        writeln!(
            out,
            r#"<g fill="none" stroke="black" stroke-width="0.1" stroke-linejoin="round">"#
        )?;
        for piece in &self.pieces {
            let (path, radius) = (&piece.path, Length(piece.path.radius));
            write!(out, r#"<path data-id="{}" d="M{}"#, piece.point.id, Pair(path.nodes[0].at))?;
            for (index, (node, to)) in path.segments().enumerate() {
                if node.centre.is_some() {
                    write!(out, " A{radius},{radius} 0 0 1 {}", Pair(to))?;
                } else if index + 1 < path.nodes.len() {
                    write!(out, " L{}", Pair(to))?;
                }
            }
            writeln!(out, r#" Z"/>"#)?;
        }
        writeln!(out, "</g>\n</svg>")
    }

    /// Writes a feature for each piece, in millimetres on a plane.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_geojson(&self, out: &mut dyn Write) -> io::Result<()> {
        write!(
            out,
            r#"{{"type":"FeatureCollection","bbox":[0,0,{}],"features":["#,
            Pair(self.size)
        )?;
        let has_weights = self.pieces.iter().any(|piece| piece.point.weight != 0.0);
        for (index, piece) in self.pieces.iter().enumerate() {
            let (point, neighbors, center) = (piece.point, &piece.neighbors, Pair(piece.center));
            write!(
                out,
                r#"{}{{"type":"Feature","properties":{{"id":{},"cell":{:?},"slot":{},"center":[{center}],"neighbors":{neighbors:?}"#,
                if index == 0 { "\n" } else { ",\n" },
                point.id,
                point.cell,
                point.slot,
            )?;
            if has_weights {
                write!(out, r#","weight":{}"#, point.weight)?;
            }
            write!(out, r#"}},"geometry":{{"type":"Polygon","coordinates":[["#)?;
            let corners = piece.corners();
            corners.iter().try_for_each(|&corner| write!(out, "[{}],", Pair(corner)))?;
            write!(out, "[{}]]]}}}}", Pair(corners[0]))?;
        }
        writeln!(out, "\n]}}")
    }
}
