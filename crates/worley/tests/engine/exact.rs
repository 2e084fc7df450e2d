use worley::{Grid, Layout, Metric, Output, Point, Settings, Value};

use crate::cases::{Dice, check_cases, fill, ids, positions, values_of};
use crate::oracle::{Truth, distance, snap};

fn agrees_on_a_random_grid<const D: usize>(mut dice: Dice, checks: usize) -> usize {
    let (cells, grid) = (dice.settings().build().unwrap(), dice.grid(D, 3000));
    let (samples, len) = (positions::<D>(&grid), grid.len());
    let values: Vec<_> = values_of(&cells)
        .into_iter()
        .map(|value| (value, fill(&cells, &grid, len, value)))
        .collect();
    let axis = dice.below(D);
    let (mut ids, mut slots, mut lattice, mut places) =
        (vec![0; len], vec![0; len], vec![0; len], vec![0.0; len]);
    let outputs = &mut [
        Output::Id(&mut ids),
        Output::Slot(&mut slots),
        Output::Cell(axis, &mut lattice),
        Output::Position(axis, &mut places),
    ];
    cells.fill_many(&grid, outputs).unwrap();

    for _ in 0..checks {
        let index = dice.below(len);
        let truth = Truth::at(&cells, samples[index]);
        if truth.is_close_call() {
            continue;
        }
        let context = format!("at {:?} of {:?}", samples[index], cells.settings());
        for (value, found) in &values {
            let (found, expected) = (f64::from(found[index]), truth.value(*value));
            assert!(
                (found - expected).abs() < 2e-6 * expected.max(1.0),
                "{value} is {found}, not {expected}, {context}"
            );
        }
        let neighbors: [_; 4] = cells.nearest(samples[index]);
        for (neighbor, (distance, point)) in neighbors.iter().zip(&truth.ranked) {
            assert!(
                (f64::from(neighbor.distance) - distance).abs() < 1e-5,
                "{neighbors:?} {context}"
            );
            let rivals =
                truth.ranked.iter().filter(|other| (other.0 - distance).abs() < 1e-5).count();
            assert!(rivals > 1 || neighbor.point == *point, "{neighbors:?} {context}");
        }
        let nearest = truth.ranked[0].1;
        assert_eq!(neighbors[0].point, nearest, "{context}");
        assert_eq!(
            (ids[index], slots[index], lattice[index], places[index]),
            (nearest.id, nearest.slot, nearest.cell[axis], nearest.position[axis]),
            "{context}"
        );
    }
    checks
}

#[test]
fn every_value_agrees_with_brute_force_in_2d() {
    check_cases("every value in 2D", 400, |dice| agrees_on_a_random_grid::<2>(dice, 60));
}

#[test]
fn every_value_agrees_with_brute_force_in_3d() {
    check_cases("every value in 3D", 150, |dice| agrees_on_a_random_grid::<3>(dice, 20));
}

#[test]
fn every_value_agrees_with_brute_force_in_4d() {
    check_cases("every value in 4D", 50, |dice| agrees_on_a_random_grid::<4>(dice, 6));
}

/// Checks every sample of a box of a few cells, for the distances and the id alone. One list of
/// points serves them all, which is quick enough for a billion.
fn agrees_all_over_a_box<const D: usize>(mut dice: Dice, most: usize) -> usize {
    let mut settings = dice.settings();
    if !matches!(settings.metric, Metric::Manhattan | Metric::Chebyshev) {
        settings.metric = Metric::Euclidean;
    }
    let (cells, step) = (
        settings.build().unwrap(),
        dice.pick(&[0.01, 0.02, 0.05, 0.08, 0.125, 0.21]) * dice.between(0.8, 1.2),
    );
    let side = (most as f64).powf(1.0 / D as f64).min([8.0, 3.0, 1.5][D - 2] / step);
    let (size, far) =
        ([(); D].map(|()| (side * dice.between(0.7, 1.3)) as usize), dice.pick(&[20.0, 1e9]));
    let grid = Grid::new(size, step).with_origin([(); D].map(|()| dice.between(-far, far)));
    let (samples, len) = (positions::<D>(&grid), grid.len());
    let found =
        [Value::F1, Value::F2, Value::F3, Value::F4].map(|value| fill(&cells, &grid, len, value));
    let ids = ids(&cells, &grid, len);

    // If the engine's F4 is too small, four points won't be found; if too large, nearer ones will.
    let reach = f64::from(found[3].iter().copied().max_by(f32::total_cmp).unwrap()) + 0.01;
    let points: Vec<_> = cells
        .points(samples[0].map(|x| x - reach), samples[len - 1].map(|x| x + reach))
        .unwrap()
        .collect();
    for (row, samples) in samples.chunks(size[0]).enumerate() {
        let is_near = |point: &&Point<D>| {
            (1..D).all(|axis| (point.position[axis] - samples[0][axis]).abs() < reach)
        };
        let near: Vec<_> = points.iter().filter(is_near).collect();
        for (index, sample) in (row * size[0]..).zip(samples) {
            let (sample, mut least) = (sample.map(snap), [(f64::MAX, 0); 4]);
            for point in near.iter().filter(|point| (point.position[0] - sample[0]).abs() < reach) {
                let mut other = (distance(settings.metric, point.position, sample), point.id);
                for kept in &mut least {
                    if other.0 < kept.0 {
                        std::mem::swap(kept, &mut other);
                    }
                }
            }
            for rank in 0..4 {
                let (found, expected) = (f64::from(found[rank][index]), least[rank].0);
                assert!(
                    (found - expected).abs() < 2e-6,
                    "rank {rank} is {found}, not {expected}, at {sample:?} of {settings:?}"
                );
            }
            assert!(
                ids[index] == least[0].1 || least[1].0 - least[0].0 < 2e-6,
                "the id at {sample:?} of {settings:?}"
            );
        }
    }
    len
}

#[test]
fn whole_grids_agree_with_brute_force() {
    check_cases("whole grids in 2D", 150, |dice| agrees_all_over_a_box::<2>(dice, 30_000));
    check_cases("whole grids in 3D", 60, |dice| agrees_all_over_a_box::<3>(dice, 20_000));
    check_cases("whole grids in 4D", 10, |dice| agrees_all_over_a_box::<4>(dice, 5000));
}

#[test]
fn points_are_ranked_by_their_rounded_sums() {
    let settings = Settings {
        seed: 1_906_824_340,
        layout: Layout::Poisson,
        jitter: 0.0,
        period: [0, 8, 1, 5],
        ..Settings::default()
    };
    let (cells, sample) = (settings.build().unwrap(), [5.925, 3.075, 0.0]);
    let truth = Truth::at(&cells, sample);
    assert!(truth.is_close_call());
    let rank = |point: &&Point<3>| {
        let [x, y, z] =
            std::array::from_fn(|axis| (point.position[axis] - snap(sample[axis])) as f32);
        (z * z + x * x + y * y).to_bits()
    };
    // The list has equal points in reverse lattice order, and the first least one is taken.
    let nearest = truth.ranked.iter().map(|(_, point)| point).min_by_key(rank).unwrap();
    assert_ne!(nearest.id, truth.ranked[0].1.id, "exact arithmetic picks another");
    assert_eq!([cells.id(sample), ids(&cells, &[sample], 1)[0]], [nearest.id; 2]);
}
