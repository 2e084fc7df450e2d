use worley::Output;

use crate::cases::{Dice, cases, fill, positions, values_of};
use crate::oracle::Truth;

fn agrees_on_a_random_grid<const D: usize>(mut dice: Dice, checks: usize) {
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
}

#[test]
fn every_value_agrees_with_brute_force_in_2d() {
    cases(400).for_each(|dice| agrees_on_a_random_grid::<2>(dice, 60));
}

#[test]
fn every_value_agrees_with_brute_force_in_3d() {
    cases(150).for_each(|dice| agrees_on_a_random_grid::<3>(dice, 20));
}

#[test]
fn every_value_agrees_with_brute_force_in_4d() {
    cases(50).for_each(|dice| agrees_on_a_random_grid::<4>(dice, 6));
}
