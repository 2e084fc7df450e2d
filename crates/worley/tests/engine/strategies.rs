//! Every strategy is right wherever it is supported, even where the plan would never choose it.

use std::sync::Mutex;

use worley::{Level, Output, Samples, Settings, Strategy, Value, Worley};

use crate::cases::{Dice, assert_same_bits, check_cases, fill, ids, positions, values_of};
use crate::oracle::Truth;

pub const STRATEGIES: [Strategy; 8] = [
    Strategy::Single,
    Strategy::Chunk,
    Strategy::CoarseGrid,
    Strategy::FineGrid,
    Strategy::Stream,
    Strategy::Coherent,
    Strategy::Scattered,
    Strategy::Window,
];

/// The strategies that a test's fills really took.
#[derive(Default)]
pub struct Reached(Mutex<Vec<Strategy>>);

impl Reached {
    pub fn fill<'a>(
        &self,
        cells: &Worley,
        samples: impl Into<Samples<'a>>,
        len: usize,
        value: Value,
    ) -> Vec<f32> {
        let samples = samples.into();
        let strategy = cells.strategy_for(samples, &[Output::Value(value, &mut vec![0.0; len])]);
        self.0.lock().unwrap().push(strategy.unwrap());
        fill(cells, samples, len, value)
    }

    #[track_caller]
    pub fn assert_all(&self) {
        let reached = self.0.lock().unwrap();
        let missed: Vec<_> = STRATEGIES.iter().filter(|one| !reached.contains(one)).collect();
        assert!(missed.is_empty(), "no fill took {missed:?} at {}", Level::best());
    }
}

fn all_agree<const D: usize>(mut dice: Dice, reached: &Reached, most: usize) -> usize {
    // Half the cases are of the usual pattern, which most strategies support.
    let usual = Settings { seed: dice.bits() as u32, ..Settings::default() };
    let cells = [dice.settings(), usual][dice.below(2)].build().unwrap();
    let cells = cells.with_level([Level::best(), dice.pick(&Level::available())][dice.below(2)]);
    let (grid, values) = (dice.grid(D, most), values_of(&cells));
    let (points, len) = (positions::<D>(&grid), grid.len());
    let value =
        [Value::F1, Value::F2MinusF1, dice.pick(&values), dice.pick(&values)][dice.below(4)];

    let general = cells.with_strategy(Strategy::Window);
    let (expected, expected_ids) = (fill(&general, &grid, len, value), ids(&general, &grid, len));
    for index in [(); 3].map(|()| dice.below(len)) {
        let truth = Truth::at(&cells, points[index]);
        let (found, exact) = (f64::from(expected[index]), truth.value(value));
        assert!(
            truth.is_close_call() || (found - exact).abs() < 2e-6 * exact.max(1.0),
            "{value} is {found}, not {exact}, at {:?} of {cells:?}",
            points[index]
        );
    }
    for cells in STRATEGIES.map(|strategy| cells.with_strategy(strategy)) {
        let context = (value, cells, grid);
        assert_same_bits(&expected, &reached.fill(&cells, &grid, len, value), context);
        assert_same_bits(&expected, &reached.fill(&cells, &points, len, value), ("list", context));
        assert!(expected_ids == ids(&cells, &grid, len), "ids {context:?}");
    }
    len
}

#[test]
fn every_strategy_agrees_with_brute_force() {
    let reached = Reached::default();
    check_cases("strategies in 2D", 400, |dice| all_agree::<2>(dice, &reached, 4000));
    check_cases("strategies in 3D", 150, |dice| all_agree::<3>(dice, &reached, 2000));
    check_cases("strategies in 4D", 40, |dice| all_agree::<4>(dice, &reached, 500));
    reached.assert_all();
}
