//! Convex closed paths of lines and arcs.

use std::f64::consts::{FRAC_PI_2, TAU};

use super::RESOLUTION;

type Vector = [f64; 2];

/// The widest angle whose chord strays from its arc by 0.1% of the radius.
const CHORD_ANGLE: f64 = 0.089;

/// It turns from x towards y, and so do its arcs.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Path {
    pub nodes: Vec<Node>,
    /// Of every arc.
    pub radius: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Node {
    pub at: Vector,
    /// The centre of the arc from here to the next node, unless that is a line.
    pub centre: Option<Vector>,
}

fn minus(a: Vector, b: Vector) -> Vector {
    [a[0] - b[0], a[1] - b[1]]
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

fn cross(a: Vector, b: Vector) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}

fn along(from: Vector, direction: Vector, distance: f64) -> Vector {
    [from[0] + direction[0] * distance, from[1] + direction[1] * distance]
}

fn length(vector: Vector) -> f64 {
    dot(vector, vector).sqrt()
}

/// The unit normal of a side, pointing out.
fn outward(from: Vector, to: Vector) -> Vector {
    let side = minus(to, from);
    [side[1] / length(side), -side[0] / length(side)]
}

impl Path {
    pub fn polygon(corners: impl Iterator<Item = Vector>) -> Self {
        Self { nodes: corners.map(|at| Node { at, centre: None }).collect(), radius: 0.0 }.tidied()
    }

    /// Each node, and where the next one is.
    pub fn segments(&self) -> impl Iterator<Item = (Node, Vector)> {
        let next = self.nodes.iter().skip(1).chain(self.nodes.first());
        self.nodes.iter().zip(next).map(|(node, next)| (*node, next.at))
    }

    /// Drops segments too short to have a direction.
    fn tidied(mut self) -> Self {
        let is_long = |(node, to): &(Node, Vector)| length(minus(*to, node.at)) > 2.0 * RESOLUTION;
        if !self.segments().all(|segment| is_long(&segment)) {
            self.nodes = self.segments().filter(is_long).map(|(node, _)| node).collect();
        }
        self
    }

    /// The part where `dot(at, normal) <= limit`. No arc may cross that line twice.
    fn keep_below(&mut self, normal: Vector, limit: f64) {
        let height = |at: Vector| dot(at, normal) - limit;
        if self.nodes.iter().all(|node| height(node.at) <= 0.0) {
            return;
        }
        let mut kept = Vec::with_capacity(self.nodes.len() + 1);
        for (node, to) in self.segments() {
            let is_inside = height(node.at) <= 0.0;
            if is_inside {
                kept.push(node);
            }
            if is_inside == (height(to) <= 0.0) {
                continue;
            }
            // Always from the inside out, so that the cells on both sides of a line round alike.
            let (inner, outer) = if is_inside { (node.at, to) } else { (to, node.at) };
            let crossing = match node.centre {
                None => along(
                    inner,
                    minus(outer, inner),
                    height(inner) / (height(inner) - height(outer)),
                ),
                Some(centre) => {
                    let half_chord = (self.radius.powi(2) - height(centre).powi(2)).max(0.0).sqrt();
                    along(
                        centre,
                        [normal[1], -normal[0]],
                        if is_inside { half_chord } else { -half_chord },
                    )
                }
            };
            let at = along(crossing, normal, -height(crossing));
            kept.push(Node { at, centre: node.centre.filter(|_| !is_inside) });
        }
        self.nodes = kept;
    }

    /// The part from the origin to `size`.
    pub fn clipped(mut self, size: Vector) -> Self {
        let margin = self.radius;
        let is_clear =
            |node: &Node| (0..2).all(|a| (margin..=size[a] - margin).contains(&node.at[a]));
        if self.nodes.iter().all(is_clear) {
            return self;
        }
        // Within a quadrant, an arc crosses a line of the frame at most once.
        self.nodes = self.divided(|start, sweep| {
            let first = ((start + 1e-9) / FRAC_PI_2).ceil() * FRAC_PI_2;
            let quarters = [first, first + FRAC_PI_2];
            quarters.into_iter().filter(move |angle| *angle < start + sweep - 1e-9)
        });
        for (normal, limit) in
            [([-1.0, 0.0], 0.0), ([0.0, -1.0], 0.0), ([1.0, 0.0], size[0]), ([0.0, 1.0], size[1])]
        {
            self.keep_below(normal, limit);
        }
        self.tidied()
    }

    /// The nodes, with more on each arc at the angles that `stops` gives for its start and sweep.
    fn divided<I: Iterator<Item = f64>>(&self, stops: impl Fn(f64, f64) -> I) -> Vec<Node> {
        let mut nodes = Vec::with_capacity(self.nodes.len());
        for (node, to) in self.segments() {
            nodes.push(node);
            if let Some(centre) = node.centre {
                let (from, to) = (minus(node.at, centre), minus(to, centre));
                let (start, sweep) =
                    (from[1].atan2(from[0]) + TAU, cross(from, to).abs().atan2(dot(from, to)));
                let at = |angle: f64| along(centre, [angle.cos(), angle.sin()], self.radius);
                nodes.extend(stops(start, sweep).map(|angle| Node { at: at(angle), ..node }));
            }
        }
        nodes
    }

    pub fn flattened(&self) -> Vec<Vector> {
        let nodes = self.divided(|start, sweep| {
            let steps = (sweep / CHORD_ANGLE).ceil();
            (1..steps as u32).map(move |step| start + sweep * f64::from(step) / steps)
        });
        nodes.iter().map(|node| node.at).collect()
    }

    /// A polygon with each side moved in by `distance`.
    pub fn inset(&self, distance: f64) -> Self {
        let mut inner = self.clone();
        for (node, to) in self.segments().filter(|_| distance > 0.0) {
            let normal = outward(node.at, to);
            inner.keep_below(normal, dot(node.at, normal) - distance);
        }
        inner.tidied()
    }

    /// A polygon's area over its perimeter. The largest circle in it is 2 to 4 times as wide.
    fn thickness(&self) -> f64 {
        let (mut twice_area, mut perimeter) = (0.0, 0.0);
        for (node, to) in self.segments() {
            twice_area += cross(minus(node.at, self.nodes[0].at), minus(to, node.at));
            perimeter += length(minus(to, node.at));
        }
        if self.nodes.len() < 3 { 0.0 } else { twice_area / (2.0 * perimeter) }
    }

    /// Whether a circle this wide fits in a polygon.
    pub fn has_room(&self, width: f64) -> bool {
        let thickness = self.thickness();
        2.0 * thickness >= width
            || (4.0 * thickness >= width && !self.inset(width / 2.0).nodes.is_empty())
    }

    /// Whether anything is left of a path that may have arcs.
    pub fn has_extent(&self, width: f64) -> bool {
        let has_arc = self.nodes.len() >= 2 && self.nodes.iter().any(|node| node.centre.is_some());
        has_arc || self.has_room(width)
    }

    /// What a disc covers as it moves about inside a polygon. It shrinks to fit, if need be.
    pub fn rounded(self, mut radius: f64) -> Self {
        if radius <= RESOLUTION {
            return self;
        }
        let mut core = self.inset(radius);
        if core.thickness() < 1e-4 * radius {
            let (mut fits, mut too_large) = (0.0, 2.0 * self.thickness());
            for _ in 0..14 {
                let middle = (fits + too_large) / 2.0;
                *(if self.inset(middle).nodes.len() >= 3 { &mut fits } else { &mut too_large }) =
                    middle;
            }
            radius = radius.min(0.995 * fits);
            core = self.inset(radius);
        }
        if core.nodes.len() < 3 {
            return self;
        }
        let sides = core.segments().flat_map(|(node, to)| {
            let normal = outward(node.at, to);
            [
                Node { at: along(node.at, normal, radius), centre: None },
                Node { at: along(to, normal, radius), centre: Some(to) },
            ]
        });
        Self { nodes: sides.collect(), radius }.tidied()
    }
}
