//! Bad requests are errors, and bad positions have a documented result.

use worley::{
    Error, Gradient, Grid, MAX_COORDINATE, Metric, OptionKind, Output, Samples, Settings, Value,
    Worley,
};

use crate::cases::{cases, fill, ids, values_of};

#[test]
fn positions_out_of_range_give_nan_and_leave_the_others_alone() {
    for mut dice in cases(100) {
        let cells = dice.layered_settings().build().unwrap();
        let value = dice.pick(&values_of(&cells));
        let bad = dice.pick(&[f32::NAN, f32::INFINITY, f32::MIN, 2.1e9]);
        let mut points: Vec<[f32; 2]> = (0..100).map(|n| [n as f32 * 0.01, 0.5]).collect();
        let (good, index) = (fill(&cells, &points, 100, value), dice.below(100));
        points[index][dice.below(2)] = bad;
        let found = fill(&cells, &points, 100, value);
        assert!(
            (0..100).all(|n| if n == index { found[n].is_nan() } else { found[n] == good[n] }),
            "{cells:?}"
        );
        assert_eq!((ids(&cells, &points, 100)[index], cells.id(points[index])), (0, 0));
        assert!(
            cells.value(value, points[index]).is_nan()
                && Gradient::new(1).value(points[index]).is_nan()
        );
        assert!(cells.nearest::<1, _, _>(points[index])[0].distance.is_nan());
    }
}

#[test]
fn a_grid_may_run_out_of_range() {
    for mut dice in cases(40) {
        let (cells, sign) = (dice.layered_settings().build().unwrap(), dice.pick(&[-1.0, 1.0]));
        let grid = Grid::new([20, 2], sign).with_origin([sign * (MAX_COORDINATE - 10.0), 0.0]);
        let values = fill(&cells, &grid, 40, Value::F1);
        assert!(
            values.iter().enumerate().all(|(index, value)| value.is_nan() == (index % 20 >= 10)),
            "{cells:?}"
        );
        assert!(cells.nearest::<2, _, _>([sign * MAX_COORDINATE, 0.0])[1].distance.is_finite());
        assert!(
            fill(&cells, &Grid::new([20, 2], f64::NAN), 40, Value::F1)
                .iter()
                .all(|value| value.is_nan())
        );
    }
}

#[test]
fn odd_grids_are_filled() {
    let cells = Worley::new(1);
    assert_eq!(fill(&cells, &Grid::new([0, 5], 1.0), 0, Value::F1), []);
    assert_eq!(
        fill(&cells, &Grid::new([40, 40], 0.0), 1600, Value::F2),
        [cells.value(Value::F2, [0.0, 0.0]); 1600]
    );
    let sparse = Grid::new([20, 20], 9e7);
    let values = fill(&cells.with_octaves(12, 4.0, 1.0), &sparse, 400, Value::F1);
    assert_eq!(values[399], cells.with_octaves(12, 4.0, 1.0).f1([sparse.coordinate(0, 19); 2]));
}

#[test]
fn requests_that_cannot_be_met_write_nothing() {
    let (cells, grid, mut out) =
        (Worley::new(1).with_metric(Metric::Manhattan), Grid::new([2, 2], 1.0), [7.0; 4]);
    let error = cells.fill(&grid, Value::Edge, &mut out).unwrap_err();
    assert_eq!(error.to_string(), "value edge needs the euclidean metric, not manhattan");
    assert_eq!(
        cells.fill(&grid, Value::F1, &mut out[..3]),
        Err(Error::Length { samples: 4, buffer: 3 })
    );
    assert_eq!(
        cells.fill(Samples::interleaved(&[0.0f32; 20], 5), Value::F1, &mut out),
        Err(Error::Dimensions(5))
    );
    assert!(cells.fill(Samples::interleaved(&[0.0f32; 9], 2), Value::F1, &mut out).is_err());
    assert!(cells.fill(Samples::from(&grid).with_seeds(&[1]), Value::F1, &mut out).is_err());
    let outputs = &mut [Output::Value(Value::F1, &mut out), Output::Cell(2, &mut [0; 4])];
    assert_eq!(cells.fill_many(&grid, outputs), Err(Error::Axis { axis: 2, dimensions: 2 }));
    assert_eq!(out, [7.0; 4]);
    assert!(cells.points([0.0, f64::NAN], [1.0, 1.0]).is_err());
}

#[test]
fn whatever_can_panic_has_a_form_that_cannot() {
    let (cells, grid) = (Worley::new(1), Grid::new([2, 2], 1.0));
    assert_eq!(cells.try_value(Value::F2, [0.3, 0.4]), Ok(cells.value(Value::F2, [0.3, 0.4])));
    assert_eq!(
        cells.with_metric(Metric::Chebyshev).try_value(Value::Round, [0.0, 0.0]),
        Err(Error::NeedsEuclidean(Value::Round, Metric::Chebyshev))
    );
    assert_eq!(
        cells.try_value(Value::Offset(2), [0.0, 0.0]),
        Err(Error::Axis { axis: 2, dimensions: 2 })
    );
    assert!(Grid::try_new([2; 5], 1.0).is_err());
    assert!(grid.try_with_step([1.0; 5]).is_err());
    assert!(grid.try_with_origin([0.0; 5]).is_err());
    assert!(grid.try_chunk([0; 3], [1; 2]).is_err());
    assert!(worley::Gradient::new(1).try_with_frequency(f32::NAN).is_err());
}

#[test]
fn every_form_of_a_value_parses() {
    let forms = Value::FORMS.iter().map(|form| form.replace('N', "7").parse::<Value>().unwrap());
    assert!(forms.eq([Value::Random(7)].into_iter().chain((0..4).map(Value::Offset))));
    assert_eq!("offset:2".parse(), Ok(Value::Offset(2)));
    assert!("offset".parse::<Value>().unwrap_err().to_string().contains("offset:x"));
}

#[test]
#[should_panic = "value round needs the euclidean metric, not chebyshev"]
fn one_value_that_does_not_suit_the_metric_panics() {
    Worley::new(1).with_metric(Metric::Chebyshev).value(Value::Round, [0.0, 0.0]);
}

#[test]
fn every_option_takes_its_range_and_nothing_else() {
    for option in Settings::OPTIONS {
        let (good, bad) = match option.kind {
            OptionKind::Whole { min, max } => (
                [min, max].map(|n| n.to_string()).to_vec(),
                [f64::from(max) + 1.0, 1.5].map(|n| n.to_string()),
            ),
            OptionKind::Number { min, max } => (
                [min, max].map(|n| n.to_string()).to_vec(),
                [min - 0.5, max + 0.5].map(|n| n.to_string()),
            ),
            OptionKind::Choice(names) => (
                names.iter().map(|name| name.replace('P', "3")).collect(),
                ["1".into(), "minkowski:0.5".into()],
            ),
            kind => panic!("no texts to try for {kind:?}"),
        };
        for text in good {
            let mut settings = Settings::default();
            settings.set(option.name, &text).unwrap();
            assert_eq!(settings.get(option.name), Some(text));
            assert!(settings.build().unwrap().f1([0.3, 0.4]).is_finite());
            // A field out of step with the table would change some other option.
            let changed = Settings::OPTIONS
                .iter()
                .filter(|other| settings.get(other.name) != Settings::default().get(other.name));
            assert!(changed.map(|other| other.name).all(|name| name == option.name));
        }
        for text in bad.iter().map(String::as_str).chain(["NaN", "inf", ""]) {
            let message = Settings::default().set(option.name, text).unwrap_err().to_string();
            assert!(message.starts_with(option.name), "{message}");
        }
    }
    assert!(Settings { jitter: f32::NAN, ..Settings::default() }.build().is_err());
    assert!(
        Settings { period: [1 << 30, 0, 0, 0], octaves: 2, ..Settings::default() }.build().is_err()
    );
}

#[test]
fn patterns_can_be_shared() {
    fn shared<T: Send + Sync + Copy>() -> usize {
        size_of::<T>()
    }
    assert!(shared::<Worley>() + shared::<Gradient>() + shared::<Grid>() < 512);
}
