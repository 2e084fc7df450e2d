//! Polygons against a brute force, the `id` field and each other.

use std::collections::HashSet;

use worley::{Grid, Layout, Level, Metric, Polygon, Polygons, Settings, Worley};

use crate::cases::{Dice, cases, ids, positions};

/// A pattern that has polygons, and a box of it.
fn case(dice: &mut Dice) -> (Worley, [f64; 2], [f64; 2]) {
    let mut settings = Settings { metric: Metric::Euclidean, ..dice.settings() };
    // The tiny jitters leave many points on one circle, or in one place.
    settings.jitter = dice.pick(&[settings.jitter, settings.jitter, 2e-6, 1e-4]);
    let far = dice.pick(&[0.0, 20.0, 20.0, 1e5, 1.9e9]);
    let min = [(); 2].map(|()| dice.between(-far, far));
    (settings.build().unwrap(), min, min.map(|low| low + dice.between(1.0, 7.0)))
}

fn sides<'a>(cell: &Polygon<'a>) -> impl Iterator<Item = ([f64; 2], [f64; 2])> + use<'a> {
    cell.corners().zip(cell.corners().cycle().skip(1))
}

/// Twice the area of a triangle, positive if it turns from x towards y.
fn turn(a: [f64; 2], b: [f64; 2], c: [f64; 2]) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

fn area(cell: &Polygon) -> f64 {
    sides(cell).map(|(from, to)| turn(cell.point.position, from, to) / 2.0).sum()
}

fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

#[test]
fn corners_are_equally_far_from_their_cells_and_no_nearer_to_any_other() {
    for mut dice in cases(300) {
        let (cells, min, max) = case(&mut dice);
        let polygons = cells.polygons(min, max).unwrap();
        assert!(polygons.iter().map(|cell| *cell.point).eq(cells.points(min, max).unwrap()));
        let slack = 1e-9 + 1e-15 * min[0].abs().max(min[1].abs());
        for cell in polygons.iter() {
            let site = cell.point.position;
            let same_place = cells.points(site, site.map(|at| at + 5e-7)).unwrap();
            assert_eq!(cell.neighbors.is_empty(), same_place.last().unwrap() != *cell.point);
            assert!(cell.neighbors.is_empty() || area(&cell) > -slack, "{cells:?}");
            for ((from, to), &neighbor) in sides(&cell).zip(cell.neighbors) {
                let across = polygons.points()[neighbor as usize].position;
                for end in [from, to] {
                    assert!(
                        (distance(end, site) - distance(end, across)).abs() < slack,
                        "{cells:?}"
                    );
                }
                let radius = distance(from, site);
                let [low, high] = [-radius, radius].map(|step| from.map(|at| at + step));
                for other in cells.points(low, high).unwrap() {
                    assert!(distance(from, other.position) > radius - slack, "{cells:?}");
                }
            }
        }
    }
}

#[test]
fn neighbours_share_each_side_to_the_bit() {
    let mut shared = 0;
    for mut dice in cases(600) {
        let (cells, min, max) = case(&mut dice);
        let polygons = cells.polygons(min, max).unwrap();
        for (index, cell) in polygons.iter().enumerate() {
            for ((from, to), &neighbor) in sides(&cell).zip(cell.neighbors) {
                let Some(other) = polygons.get(neighbor as usize) else { continue };
                let back = sides(&other).zip(other.neighbors).find(|side| *side.1 == index as u32);
                assert_eq!(back.map(|side| side.0), Some((to, from)), "{cells:?}");
                shared += 1;
            }
        }
        if cells.settings().jitter == 1.0 && cells.settings().period == [0; 4] {
            let distinct: HashSet<_> =
                polygons.corners().iter().map(|at| at.map(f64::to_bits)).collect();
            assert_eq!(distinct.len(), polygons.corners().len());
        }
    }
    assert!(shared > 10_000);
}

#[test]
fn a_cell_is_the_same_in_any_box_and_on_every_level() {
    let describe = |polygons: &Polygons, cell: Polygon| {
        let neighbors = cell.neighbors.iter().map(|&n| polygons.points()[n as usize]);
        (cell.corners().collect::<Vec<_>>(), neighbors.collect::<Vec<_>>())
    };
    for mut dice in cases(200) {
        let (cells, min, max) = case(&mut dice);
        let whole = cells.polygons(min.map(|at| at - 2.3), max.map(|at| at + 1.0)).unwrap();
        for level in Level::available() {
            let part = cells.with_level(level).polygons(min, max).unwrap();
            for cell in part.iter() {
                let twin = whole.iter().find(|twin| twin.point == cell.point).unwrap();
                assert_eq!(describe(&part, cell), describe(&whole, twin), "{cells:?}");
            }
        }
    }
}

#[test]
fn each_sample_lies_in_the_polygon_of_its_id() {
    for mut dice in cases(60) {
        let settings = Settings { metric: Metric::Euclidean, ..dice.settings() };
        let cells = settings.build().unwrap();
        let polygons = cells.polygons([-8.0; 2], [12.0; 2]).unwrap();
        let grid = Grid::new([24, 24], 1.0 / 6.1);
        for (at, id) in positions::<2>(&grid).into_iter().zip(ids(&cells, &grid, grid.len())) {
            let holds = |cell: Polygon| {
                let inside = |(from, to)| turn(from, to, at) >= -1e-4 * distance(from, to);
                cell.point.id == id && !cell.neighbors.is_empty() && sides(&cell).all(inside)
            };
            assert!(polygons.iter().any(holds), "{at:?} in {cells:?}");
        }
    }
}

#[test]
fn the_cells_of_a_tile_have_its_area() {
    for mut dice in cases(300) {
        let period = [(); 2].map(|()| dice.pick(&[1, 2, 3, 8, 33]));
        let cells = case(&mut dice).0.with_period(period);
        let size = period.map(f64::from);
        let total: f64 = cells.polygons([0.0; 2], size).unwrap().iter().map(|c| area(&c)).sum();
        assert!((total - size[0] * size[1]).abs() < 1e-8, "{total} in {cells:?}");
    }
}

#[test]
fn without_jitter_cells_are_squares_and_hexagons() {
    let still = Worley::new(1).with_jitter(0.0);
    let squares = still.polygons([0.0; 2], [1.0; 2]).unwrap();
    let mut corners = squares.get(0).unwrap().corners().collect::<Vec<_>>();
    corners.sort_by(|a, b| a.partial_cmp(b).unwrap());
    assert_eq!(corners, [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]);
    let hexagons = still.with_layout(Layout::Hex).polygons([0.0; 2], [4.0; 2]).unwrap();
    assert_eq!(hexagons.iter().map(|cell| cell.corners().len()).collect::<Vec<_>>(), [6; 16]);
}

#[test]
fn what_has_no_polygons_is_refused() {
    let cells = Worley::new(1);
    for (cells, max, name) in [
        (cells.with_metric(Metric::Manhattan), 1.0, "metric"),
        (cells.with_warp(0.1, 1.0, 1), 1.0, "warp"),
        (cells.with_octaves(2, 2.0, 0.5), 1.0, "octaves"),
        (cells, 1e5, "cells"),
        (cells, f64::NAN, "box"),
    ] {
        assert!(cells.polygons([0.0; 2], [max; 2]).unwrap_err().to_string().starts_with(name));
    }
    assert!(cells.polygons([3.0; 2], [1.0; 2]).unwrap().is_empty());
    assert_eq!(cells.polygons([2e9 - 2.0; 2], [2e9; 2]).unwrap().len(), 4);
}
