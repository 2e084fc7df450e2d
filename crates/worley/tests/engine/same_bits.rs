use worley::{Grid, Level, Output, Samples, Settings, Value, Worley};

use crate::cases::{
    Dice, VALUES, assert_same_bits, cases, check_cases, fill, ids, positions, values_of,
};

fn every_way_in_agrees<const D: usize>(mut dice: Dice, most: usize) -> usize {
    let (cells, grid) = (dice.layered_settings().build().unwrap(), dice.grid(D, most));
    let (points, len, values) = (positions::<D>(&grid), grid.len(), values_of(&cells));
    let value =
        [Value::F1, Value::F2MinusF1, dice.pick(&values), dice.pick(&values)][dice.below(4)];
    let context = (value, cells.settings(), grid);
    let expected = fill(&cells, &grid, len, value);
    assert!(expected.iter().all(|value| value.is_finite()), "{context:?}");
    assert_same_bits(&expected, &fill(&cells, &points, len, value), ("listed", context));

    let level = dice.pick(&Level::available());
    assert_same_bits(
        &expected,
        &fill(&cells.with_level(level), &grid, len, value),
        (level, context),
    );

    // Shuffled, no two neighbours share any work.
    let order: Vec<usize> = (0..len).map(|_| dice.below(len)).collect();
    let shuffled: Vec<_> = order.iter().map(|&index| points[index]).collect();
    let reordered: Vec<f32> = order.iter().map(|&index| expected[index]).collect();
    assert_same_bits(
        &reordered,
        &fill(&cells.with_level(level), &shuffled, len, value),
        ("shuffled", level, context),
    );
    let singly: Vec<f32> = shuffled
        .iter()
        .take(40)
        .map(|&point| cells.with_level(level).value(value, point))
        .collect();
    assert_same_bits(&reordered[..singly.len()], &singly, ("singly", level, context));

    let other = dice.pick(&values);
    let (mut first, mut second, mut together) = (vec![0.0; len], vec![0.0; len], vec![0; len]);
    let outputs = &mut [
        Output::Value(other, &mut second),
        Output::Id(&mut together),
        Output::Value(value, &mut first),
    ];
    cells.fill_many(&grid, outputs).unwrap();
    assert_same_bits(&expected, &first, ("beside", other, context));
    assert!(
        order.iter().map(|&index| together[index]).eq(ids(&cells, &shuffled, len)),
        "ids {context:?}"
    );
    assert!(together == ids(&cells.with_level(level), &grid, len), "ids alone {level} {context:?}");
    for (&index, &point) in order.iter().zip(&shuffled).take(40) {
        assert_eq!(
            together[index],
            cells.with_level(level).id(point),
            "one id {level} {context:?}"
        );
    }

    let start: Vec<i64> = grid.size().iter().map(|&size| dice.below(size) as i64).collect();
    let size: Vec<usize> = grid
        .size()
        .iter()
        .zip(&start)
        .map(|(&size, &at)| 1 + dice.below(size - at as usize))
        .collect();
    let chunk = grid.chunk(&start, &size);
    let inside = |mut index: usize| {
        (0..size.len()).all(|axis| {
            let along = (index % grid.size()[axis]) as i64 - start[axis];
            index /= grid.size()[axis];
            (0..size[axis] as i64).contains(&along)
        })
    };
    let part: Vec<f32> =
        (0..len).filter(|&index| inside(index)).map(|index| expected[index]).collect();
    assert_same_bits(&part, &fill(&cells, &chunk, chunk.len(), value), ("chunk", chunk, context));
    len
}

#[test]
fn every_way_in_agrees_in_2d() {
    check_cases("same bits in 2D", 1000, |dice| every_way_in_agrees::<2>(dice, 20_000));
}

#[test]
fn every_way_in_agrees_in_3d() {
    check_cases("same bits in 3D", 300, |dice| every_way_in_agrees::<3>(dice, 8000));
}

#[test]
fn every_way_in_agrees_in_4d() {
    check_cases("same bits in 4D", 100, |dice| every_way_in_agrees::<4>(dice, 2000));
}

fn f32_agrees_with_f64<const D: usize>(mut dice: Dice) -> usize {
    // The usual pattern has a path of its own, from the caller's slice to the caller's buffer.
    let settings =
        [dice.layered_settings(), Settings { seed: dice.bits() as u32, ..Settings::default() }]
            [dice.below(2)];
    let cells = settings.build().unwrap().with_level(dice.pick(&Level::available()));
    let (scale, len) =
        (dice.pick(&[1e-6, 0.01, 3.0, 1e4, 1e4, 6e6, 1.9e9]), dice.pick(&[333, 1500]));
    let narrow: Vec<[f32; D]> =
        (0..len).map(|_| [(); D].map(|()| dice.between(-scale, scale) as f32)).collect();
    let wide: Vec<[f64; D]> = narrow.iter().map(|point| point.map(f64::from)).collect();
    let columns: [Vec<f32>; D] =
        std::array::from_fn(|axis| narrow.iter().map(|point| point[axis]).collect());
    let value = dice.pick(&VALUES[..6]);
    let expected = fill(&cells, &wide, len, value);
    assert_same_bits(&expected, &fill(&cells, &narrow, len, value), (value, cells));
    let singly: Vec<f32> = narrow[..333].iter().map(|&point| cells.value(value, point)).collect();
    assert_same_bits(&expected[..333], &singly, ("singly", value, cells));
    assert_same_bits(
        &expected,
        &fill(&cells, Samples::columns(&columns.each_ref().map(Vec::as_slice)), len, value),
        (value, cells),
    );
    len
}

#[test]
fn f32_positions_agree_with_the_same_in_f64() {
    check_cases("f32 in 2D", 150, f32_agrees_with_f64::<2>);
    check_cases("f32 in 3D", 100, f32_agrees_with_f64::<3>);
    check_cases("f32 in 4D", 40, f32_agrees_with_f64::<4>);
}

#[test]
fn rare_scattered_points_agree_in_f32_and_f64() {
    // It takes many samples to find those that draw on cells that the first search passes over.
    check_cases("scattered in 2D", 4, |mut dice| {
        let cells = Worley::new(dice.bits() as u32);
        let narrow: Vec<[f32; 2]> =
            (0..500_000).map(|_| [(); 2].map(|()| dice.between(-1e3, 1e3) as f32)).collect();
        let wide: Vec<[f64; 2]> = narrow.iter().map(|point| point.map(f64::from)).collect();
        for value in [Value::F1, Value::F2, Value::F3, Value::F4] {
            let expected = fill(&cells, &wide, wide.len(), value);
            for level in Level::available() {
                let found = fill(&cells.with_level(level), &narrow, wide.len(), value);
                assert_same_bits(&expected, &found, (value, level, cells));
            }
        }
        wide.len()
    });
}

#[test]
fn uneven_axes_agree_with_their_points() {
    for mut dice in cases(600) {
        let (cells, span) =
            (dice.layered_settings().build().unwrap(), dice.pick(&[0.5, 0.69, 4.0, 300.0]));
        // A high power crowds most coordinates together, and leaves a few far from them.
        let power = dice.pick(&[1, 9]);
        let [xs, ys] = dice.pick(&[[50, 37], [30, 17]]).map(|len| {
            let mut axis: Vec<f64> =
                (0..len).map(|_| dice.between(0.0, 1.0).powi(power) * span).collect();
            if dice.below(3) > 0 {
                axis.sort_by(f64::total_cmp);
            }
            axis
        });
        let points: Vec<[f64; 2]> =
            ys.iter().flat_map(|&y| xs.iter().map(move |&x| [x, y])).collect();
        let value = dice.pick(&[Value::F1, Value::F2, Value::F3]);
        let on_axes = fill(&cells, Samples::axes(&[&xs, &ys]), points.len(), value);
        assert_same_bits(&on_axes, &fill(&cells, &points, points.len(), value), cells);
    }
}

#[test]
fn a_samples_own_seed_stands_in_for_the_patterns() {
    for mut dice in cases(120) {
        let (settings, grid) = (dice.layered_settings(), dice.grid(2, 5000));
        let (cells, len, run) = (settings.build().unwrap(), grid.len(), dice.pick(&[1, 100, 2000]));
        let value = dice.pick(&values_of(&cells));
        let seeds: Vec<u32> = (0..len).map(|index| (index / run % 2) as u32 * 77).collect();
        let whole = [0, 77]
            .map(|seed| fill(&Settings { seed, ..settings }.build().unwrap(), &grid, len, value));
        let expected: Vec<f32> = (0..len).map(|index| whole[index / run % 2][index]).collect();
        assert_same_bits(
            &expected,
            &fill(&cells, Samples::from(&grid).with_seeds(&seeds), len, value),
            cells,
        );
        let points = positions::<2>(&grid);
        assert_same_bits(
            &expected,
            &fill(&cells, Samples::from(&points).with_seeds(&seeds), len, value),
            cells,
        );
    }
}

#[test]
fn rows_and_columns_agree_with_their_points() {
    check_cases("lines", 1500, |mut dice| {
        let Settings { seed, jitter, period, octaves, .. } = dice.layered_settings();
        let cells = Settings { seed, jitter, period, octaves, ..Settings::default() };
        let cells = cells.build().unwrap().with_level(dice.pick(&Level::available()));
        let (len, far) = (dice.pick(&[1, 2, 33, 100, 1024, 3001]), dice.pick(&[1.0, 1.9e9]));
        let [start, aside] = [(); 2].map(|()| dice.between(-far, far));
        let step = dice.pick(&[0.0, 1e-7, 0.003, 0.02, -0.02, 0.125, -0.149, 0.3]);
        let (is_column, value) = (dice.below(2) == 0, dice.pick(&VALUES[..6]));
        let grid = match is_column {
            true => Grid::new([1, len], step).with_origin([aside, start]),
            false => Grid::new([len, 1], step).with_origin([start, aside]),
        };
        let expected = fill(&cells, &positions::<2>(&grid), len, value);
        assert_same_bits(&expected, &fill(&cells, &grid, len, value), (value, grid, cells));

        // Uneven: with a leap of many cells, or out of order.
        let (leap, after) = (dice.pick(&[0.5, 13.0, 400.0, -2.0]), dice.below(len));
        let along: Vec<f64> = (0..len)
            .map(|index| start + index as f64 * step + if index > after { leap } else { 0.0 })
            .collect();
        let (mut axes, aside) = ([&along[..]; 2], [aside]);
        axes[usize::from(!is_column)] = &aside;
        let points: Vec<_> =
            axes[1].iter().flat_map(|&y| axes[0].iter().map(move |&x| [x, y])).collect();
        assert_same_bits(
            &fill(&cells, &points, len, value),
            &fill(&cells, Samples::axes(&axes), len, value),
            (value, leap, after, grid, cells),
        );
        2 * len
    });
}

#[test]
fn a_call_for_a_few_samples_agrees_with_one_for_many() {
    for mut dice in cases(300) {
        let (cells, value) = (Worley::new(dice.bits() as u32), dice.pick(&VALUES[..6]));
        let (dimensions, few) = (2 + dice.below(2), 1 + dice.below(14));
        let mut flat: Vec<f32> = (0..600).map(|_| dice.between(-9.0, 9.0) as f32).collect();
        flat[dice.below(40)] = dice.pick(&[f32::NAN, 3e9]);
        let many = fill(&cells, Samples::interleaved(&flat, dimensions), 600 / dimensions, value);
        let start = Samples::interleaved(&flat[..few * dimensions], dimensions);
        assert_same_bits(&many[..few], &fill(&cells, start, few, value), (value, cells));
    }
}

#[test]
fn threads_change_nothing() {
    for mut dice in cases(12) {
        let settings = Settings { points: 1, ..dice.layered_settings() };
        let (cells, size) = (
            settings.build().unwrap(),
            dice.pick(&[&[517, 300][..], &[150_000, 1], &[64, 50, 45]]),
        );
        let grid = Grid::new(size, 0.03);
        let (len, value) = (grid.len(), dice.pick(&[Value::F1, Value::F3]));
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(dice.pick(&[1, 2, 7])).build().unwrap();
        let (expected, mut shared) = (fill(&cells, &grid, len, value), vec![0.0; len]);
        pool.install(|| cells.par_fill(&grid, value, &mut shared)).unwrap();
        assert_same_bits(&expected, &shared, cells);
        if size.len() == 2 {
            let (points, seeds) = (positions::<2>(&grid), vec![settings.seed; len]);
            pool.install(|| {
                cells.par_fill(Samples::from(&points).with_seeds(&seeds), value, &mut shared)
            })
            .unwrap();
            assert_same_bits(&expected, &shared, cells);
        }
    }
}

#[test]
fn grids_agree_with_their_points_at_the_ends_of_the_numbers() {
    let octaves = Worley::new(3).with_octaves(2, 2.0, 0.5);
    let chunk = |x: f64| Grid::new([16, 16], 0.01).with_origin([x, 0.0]);
    let beyond_floats = Grid::new([1, 1], 1e-7).chunk([1 << 53, 0], [3, 1000]);
    // The second octave is where the lattice's integers wrap.
    for grid in [
        chunk(1_073_741_823.75),
        chunk(1_073_741_823.9),
        chunk(-1_073_741_824.1),
        beyond_floats,
        beyond_floats.chunk([1, 0], [2000, 2]),
    ] {
        let singly: Vec<f32> = positions::<2>(&grid).into_iter().map(|at| octaves.f1(at)).collect();
        assert_same_bits(&singly, &fill(&octaves, &grid, grid.len(), Value::F1), grid);
    }
}
