//! How values behave over space and time: they tile, loop, and don't jump.

use worley::{Gradient, Grid, Layout, Settings, Value, Worley};

use crate::cases::{Dice, assert_same_bits, cases, check_cases, fill, ids, values_of};

fn tiles<const D: usize>(mut dice: Dice) -> usize {
    let period = [(); 4].map(|()| dice.pick(&[1, 2, 3, 6, 7, 16]));
    let cells = Settings { period, ..dice.layered_settings() }.build().unwrap();
    let origin = [(); D].map(|()| (dice.between(-9.0, 9.0) * 4096.0).round() / 4096.0);
    let moved: Vec<f64> = (0..D)
        .map(|axis| origin[axis] + f64::from(period[axis]) * dice.pick(&[-1.0, 0.0, 1.0, 300.0]))
        .collect();
    let grid = Grid::new([dice.pick(&[20, 20, 150]), 12], dice.pick(&[1.0 / 64.0, 0.375]));
    let [here, there] = [grid.with_origin(origin), grid.with_origin(moved)];
    let (value, len) = (dice.pick(&values_of(&cells)), grid.len());
    assert_same_bits(
        &fill(&cells, &here, len, value),
        &fill(&cells, &there, len, value),
        (value, cells),
    );
    assert_eq!(ids(&cells, &here, len), ids(&cells, &there, len), "{cells:?}");
    len
}

#[test]
fn everything_repeats_with_the_period() {
    check_cases("tiling in 2D", 400, tiles::<2>);
    check_cases("tiling in 3D", 100, tiles::<3>);
    check_cases("tiling in 4D", 30, tiles::<4>);
}

#[test]
fn the_smallest_poisson_tiles_are_never_empty() {
    for seed in 0..200 {
        let cells = Worley::new(seed).with_layout(Layout::Poisson).with_period([1, 1]);
        assert!(cells.f1([0.3, 0.9]) <= 0.5f32.sqrt() + 1e-6);
    }
}

#[test]
fn distances_never_jump() {
    const STEP: f32 = 1.0 / 4096.0;
    for mut dice in cases(60) {
        let cells = dice.settings().build().unwrap();
        let line = Grid::new([12_000], STEP.into())
            .with_origin([dice.between(-9.0, 9.0), dice.between(-9.0, 9.0)]);
        for value in [Value::F1, Value::F4, Value::Edge, Value::Round, Value::Smooth]
            .into_iter()
            .filter(|&value| cells.check(value).is_ok())
        {
            let values = fill(&cells, &line, line.len(), value);
            assert!(
                values.windows(2).all(|pair| (pair[0] - pair[1]).abs() < STEP + 3e-6),
                "{value} of {cells:?}"
            );
        }
    }
}

#[test]
fn round_is_zero_on_borders_and_cuts_the_corners() {
    let (cells, grid) = (Worley::new(3), Grid::new([400, 400], 0.01));
    let [edge, round] =
        [Value::Edge, Value::Round].map(|value| fill(&cells, &grid, grid.len(), value));
    assert!(edge.iter().zip(&round).all(|(edge, round)| (0.0..=*edge).contains(round)));
    assert!(edge.iter().zip(&round).any(|(&edge, &round)| edge > 0.05 && round == 0.0));
    assert!(edge.iter().zip(&round).any(|(&edge, &round)| edge > 0.05 && round == edge));
    assert_eq!(cells.with_jitter(0.0).value(Value::Round, [1.0, 0.5]), 0.0);
}

#[test]
fn animation_loops_and_follows_its_sine() {
    let points = |phase: f32| -> Vec<_> {
        let cells = Worley::new(5).with_jitter(0.8).with_phase(phase);
        cells
            .points([0.0; 2], [8.0; 2])
            .unwrap()
            .flat_map(|point| point.position.map(|x| x.fract() - 0.5))
            .collect()
    };
    assert_eq!(points(0.0), points(1.0));
    assert_eq!(points(0.25), points(-0.75));
    // A quarter turn apart, a sine and its cosine.
    assert!(
        points(0.125)
            .iter()
            .zip(points(0.375))
            .all(|(sin, cos)| (sin.hypot(cos) - 0.4).abs() < 2e-6)
    );
}

#[test]
fn ties_go_to_the_last_point_in_lattice_order() {
    let [nearest] = Worley::new(1).with_jitter(0.0).with_points(3).nearest([2.0, -1.0]);
    assert_eq!((nearest.point.cell, nearest.point.slot), ([2, -1], 2));
}

#[test]
fn gradient_noise_has_its_documented_spread() {
    for dimensions in 2..=4 {
        let grid = Grid::new([400, 400], 0.7371).with_origin(&[0.1, 0.2, 0.3, 0.8][..dimensions]);
        let mut values = vec![0.0; grid.len()];
        Gradient::new(2).fill(&grid, &mut values).unwrap();
        let mean = |of: fn(f32) -> f32| {
            values.iter().map(|&value| f64::from(of(value))).sum::<f64>() / values.len() as f64
        };
        assert!(mean(|value| value).abs() < 0.01);
        assert!(
            (0.25..0.36).contains(&mean(|value| value * value).sqrt()),
            "{}",
            mean(|value| value * value).sqrt()
        );
        assert!(mean(|value| f32::from(value.abs() > 1.0)) < 0.005);
    }
}
