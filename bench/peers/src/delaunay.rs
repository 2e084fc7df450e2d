//! Delaunay triangulations of the points in a file of little-endian `f64` pairs.
//!
//! They stop at the triangles: the corners and the rings of a Voronoi diagram would be extra.

use std::hint::black_box;

use harness::nanoseconds;
use spade::{DelaunayTriangulation, Point2, Triangulation};

use crate::report;

pub fn run(path: &str) {
    let bytes = std::fs::read(path).expect("the points can be read");
    let numbers: Vec<f64> = bytes.as_chunks().0.iter().map(|&n| f64::from_le_bytes(n)).collect();
    let pairs = numbers.as_chunks::<2>().0;

    let points: Vec<_> = pairs.iter().map(|&[x, y]| delaunator::Point { x, y }).collect();
    let triangulate = || drop(black_box(delaunator::triangulate(&points)));
    report("delaunator", nanoseconds(pairs.len(), triangulate));

    let points: Vec<_> = pairs.iter().map(|&[x, y]| Point2::new(x, y)).collect();
    let load = || drop(black_box(DelaunayTriangulation::<Point2<f64>>::bulk_load(points.clone())));
    report("spade", nanoseconds(pairs.len(), load));
}
