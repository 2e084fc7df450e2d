//! Samples whose answer lies outside the 3^D cells around them, which random tests seldom meet.

use worley::{Grid, Layout, Metric, Value, Worley};

use crate::cases::fill;
use crate::oracle::Truth;
use crate::strategies::{Reached, STRATEGIES};

/// Shows that the usual window is wrong at a sample, and that every strategy is right.
fn check<const D: usize>(reached: &Reached, cells: Worley, value: Value, sample: [f64; D]) {
    let expected = Truth::at(&cells, sample).value(value);
    let in_window = Truth::in_window(&cells, sample).value(value);
    assert!((in_window - expected).abs() > 1e-3, "{value} at {sample:?} is not a hard sample");

    for cells in STRATEGIES.map(|strategy| cells.with_strategy(strategy)).into_iter().chain([cells])
    {
        let mut found = vec![cells.value(value, sample)];
        for copies in [1, 64, 300] {
            found.extend(reached.fill(&cells, &vec![sample; copies], copies, value));
        }
        for step in [1.0 / 256.0, 1.0 / 16.0, 0.5] {
            // Sample (9, 9) of the grid is the one.
            let origin: [f64; D] =
                std::array::from_fn(|axis| sample[axis] - if axis < 2 { 9.5 * step } else { 0.0 });
            let grid = Grid::new([32, 32], step).with_origin(origin);
            found.push(reached.fill(&cells, &grid, 1024, value)[9 * 32 + 9]);
        }
        let is_right = |found: f32| (f64::from(found) - expected).abs() < 1e-6;
        let wrong = found.iter().find(|&&found| !is_right(found));
        assert_eq!(wrong, None, "{value} at {sample:?} is {expected}: {cells:?}");
    }
}

#[test]
fn answers_outside_the_window_are_found() {
    let (cells, reached) = (Worley::new(1), &Reached::default());
    check(reached, cells, Value::F1, [-125.0078125, 61.1171875]);
    check(reached, cells, Value::F1, [371.03125, 99.0078125]);
    check(reached, cells, Value::F1, [244.953125, 166.9921875]);
    check(reached, cells, Value::F1, [34.9921875, -303.75, 19.0078125]);
    check(reached, cells, Value::F1, [-176.890625, 380.0078125, -453.375]);
    check(reached, cells, Value::F1, [-255.9921875, -33.0234375, 108.7734375]);
    check(reached, cells, Value::F1, [83.0, 375.59375, 465.9921875, -344.375]);
    check(reached, cells, Value::F1, [-185.953125, -419.375, 220.984375, -314.9921875]);
    check(reached, cells, Value::F2MinusF1, [-24.4765625, -408.0078125]);
    check(reached, cells, Value::F2MinusF1, [441.953125, -18.9609375, 161.9921875]);
    check(reached, cells, Value::F3, [470.0078125, -446.78125]);
    check(reached, cells, Value::F3, [-6.140625, 167.5703125, 156.0078125]);
    check(reached, cells, Value::F4, [495.109375, -170.0078125]);
    check(reached, cells, Value::F4, [451.859375, 130.078125, -308.0078125]);
    check(reached, cells, Value::Edge, [377.015625, 293.9921875]);
    check(reached, cells, Value::Edge, [-416.8359375, -186.0078125, 116.359375]);
    check(reached, cells, Value::Round, [377.015625, 293.9921875]);
    check(reached, cells, Value::Round, [-6.140625, 167.5703125, 156.0078125]);
    check(reached, cells, Value::Smooth, [384.0078125, 368.84375]);
    check(reached, cells, Value::Smooth, [335.0078125, 205.140625, 471.5390625]);
    check(reached, cells, Value::F2, [64.625, 332.9921875, 144.1171875, -332.703125]);
    check(reached, cells.with_metric(Metric::Manhattan), Value::F1, [317.9921875, -288.3515625]);
    check(
        reached,
        cells.with_metric(Metric::Manhattan),
        Value::F1,
        [-438.8046875, 195.0078125, 261.40625],
    );
    check(
        reached,
        cells.with_metric(Metric::Minkowski(1.5)),
        Value::F1,
        [-80.9921875, 496.8984375],
    );
    check(
        reached,
        cells.with_metric(Metric::Minkowski(1.5)),
        Value::F1,
        [306.375, 111.1875, -431.0078125],
    );
    check(reached, cells.with_layout(Layout::Hex), Value::F2, [-333.0078125, 94.7109375]);
    check(reached, cells.with_layout(Layout::Poisson), Value::F1, [-421.1640625, 236.0078125]);
    check(reached, cells.with_phase(0.25), Value::F1, [-212.25, 247.0078125]);
    reached.assert_all();
}

#[test]
#[allow(clippy::approx_constant, reason = "a coordinate that was found by search")]
fn a_point_just_out_of_a_clusters_reach_is_found() {
    let (cells, sample) = (Worley::new(0), [7.156, 6.28, 2.756, 0.22]);
    let expected = Truth::at(&cells, sample).value(Value::F1);
    assert!((0.9985..0.999).contains(&expected));
    for found in fill(&cells, &[sample; 64], 64, Value::F1) {
        assert!((f64::from(found) - expected).abs() < 2e-6, "{found} is not {expected}");
    }
}
