//! Patterns with variety, a density or spaced points, and the values that name other points, against
//! a brute force and through every strategy.

use worley::{
    Density, Graded, Grid, Identity, Layout, Level, Metric, Output, Point, Samples, Settings, Value,
};

use crate::cases::{Dice, assert_same_bits, check_cases, positions};
use crate::oracle::{blend, distance, snap};
use crate::strategies::STRATEGIES;

/// A density up to `most`, with ripples and, for some seeds, sharp edges.
pub fn ripples(dice: &mut Dice, most: f64) -> Density {
    let (waves, is_sharp) = ([(); 4].map(|()| dice.between(-3.0, 3.0)), dice.below(2) == 0);
    Density::from_fn(move |at| {
        let level = 0.5 + 0.5 * at.iter().zip(waves).map(|(x, k)| x * k).sum::<f64>().sin();
        most.powf(if is_sharp { level.round() } else { level }) as f32
    })
}

/// One octave with no warp. A quarter have plain points.
pub fn pattern(dice: &mut Dice, dimensions: usize) -> Graded {
    let (mut settings, mut density) = (dice.settings(), None);
    settings.points = settings.points.min([8, 2, 1][dimensions - 2]);
    match dice.below(4) {
        0 if dimensions < 4 => {
            let (layout, phase) = (Layout::Spaced, None);
            settings = Settings { layout, points: 1, jitter: 1.0, phase, ..settings };
        }
        1 => {
            settings = Settings { layout: Layout::Grid, points: 1, ..settings };
            let most = dice.pick([&[3.0, 20.0, 90.0][..], &[3.0, 12.0], &[3.0]][dimensions - 2]);
            density = Some(ripples(dice, most).within(1.0, most as f32).unwrap());
        }
        _ => {}
    }
    if settings.metric == Metric::Euclidean {
        settings.variety = dice.pick(&[0.0, 0.0, 0.05, 0.5, 1.0]);
    }
    settings.build().unwrap().with_density(density).unwrap()
}

/// Every point that can matter to a sample, in order of power.
struct Truth<const D: usize> {
    sample: [f64; D],
    ranked: Vec<(f64, Point<D>)>,
    /// The distances to the nearest one's borders, in order, with the point across each.
    borders: Vec<(f64, Point<D>)>,
}

impl<const D: usize> Truth<D> {
    fn at(cells: &Graded, sample: [f64; D]) -> Self {
        let (settings, sample) = (cells.pattern().settings(), sample.map(snap));
        let (weight, mut radius) = (greatest_weight(settings, D), 2.5);
        loop {
            let corners = [-radius, radius].map(|reach| sample.map(|x| x + reach));
            let mut ranked: Vec<_> = (cells.points(corners[0], corners[1]).unwrap())
                .map(|point| {
                    let apart = distance(settings.metric, point.position, sample);
                    (apart * apart - f64::from(point.weight), point)
                })
                .collect();
            ranked.reverse();
            ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut borders: Vec<_> = (ranked.iter())
                .filter(|other| other.1.position != ranked[0].1.position)
                .map(|&(power, other)| {
                    let apart = distance(Metric::Euclidean, other.position, ranked[0].1.position);
                    ((power - ranked[0].0) / (2.0 * apart), other)
                })
                .collect();
            borders.sort_by(|a, b| a.0.total_cmp(&b.0));
            // No point outside has more than the greatest weight.
            let needed = match (ranked.get(3), borders.first()) {
                (Some(fourth), Some(edge)) => (fourth.0 + weight).sqrt().max(
                    (ranked[0].0 + weight).sqrt() + 2.0 * (edge.0 + f64::from(settings.smoothness)),
                ),
                _ => radius + 1.0,
            };
            if needed < radius {
                return Self { sample, ranked, borders };
            }
            radius = needed + 0.01;
        }
    }

    fn value(&self, cells: &Graded, value: Value) -> f64 {
        let (settings, nearest) = (cells.pattern().settings(), self.ranked[0].1);
        let (knee, smoothness) =
            (greatest_weight(settings, D) / 8.0, f64::from(settings.smoothness));
        let f = [0, 1, 2, 3].map(|rank| match self.ranked[rank].0 {
            power if power >= 0.0 => (power + knee).sqrt(),
            power => knee / (knee - power).sqrt(),
        });
        let offset = |point: Point<D>, axis: usize| point.position[axis] - self.sample[axis];
        match value {
            Value::F1 => f[0],
            Value::F4 => f[3],
            Value::F2MinusF1 => f[1] - f[0],
            Value::Smooth => blend(&f, smoothness),
            Value::Edge => self.borders[0].0,
            Value::Round => {
                let spacing = cells.density().map_or(1.0, |_| spacing(settings, &nearest));
                let four: Vec<_> = self.borders.iter().take(4).map(|border| border.0).collect();
                blend(&four, smoothness * spacing)
            }
            Value::Size => nearest.size.into(),
            Value::Random(n) => worley::random(nearest.id, n).into(),
            Value::Offset(axis) => offset(nearest, axis),
            Value::SecondOffset(axis) => offset(self.ranked[1].1, axis),
            Value::NeighborOffset(axis) => offset(self.borders[0].1, axis),
            _ => panic!("the oracle lacks {value}"),
        }
    }

    /// Whether rounding could change which point a value is of.
    fn is_close_call(&self, value: Value) -> bool {
        let are_close = |list: &[(f64, Point<D>)], rank: usize, gap: f64| {
            list.get(rank + 1).is_some_and(|next| next.0 - list[rank].0 < gap)
        };
        are_close(&self.ranked, 0, 4e-6)
            || (matches!(value, Value::SecondOffset(_)) && are_close(&self.ranked, 1, 4e-6))
            || (matches!(value, Value::NeighborOffset(_)) && are_close(&self.borders, 0, 1e-5))
    }
}

fn greatest_weight(settings: &Settings, dimensions: usize) -> f64 {
    settings.weights(dimensions, &settings.cell_layers()[0])[2].into()
}

/// The spacing that went into a point's size.
fn spacing<const D: usize>(settings: &Settings, point: &Point<D>) -> f64 {
    let [a, b, _] = settings.weights(D, &settings.cell_layers()[0]).map(f64::from);
    let (size, weight) = (f64::from(point.size), f64::from(point.weight));
    ((size * size - 2.3 * weight) / (1.0 - 2.3 * (a / 5.0 + b / 17.0))).sqrt()
}

const VALUES: [Value; 11] = [
    Value::F1,
    Value::F4,
    Value::F2MinusF1,
    Value::Smooth,
    Value::Edge,
    Value::Round,
    Value::Size,
    Value::Random(1),
    Value::Offset(1),
    Value::SecondOffset(0),
    Value::NeighborOffset(1),
];

fn values_of(cells: &Graded) -> Vec<Value> {
    VALUES.into_iter().filter(|&value| cells.pattern().check(value).is_ok()).collect()
}

pub fn fill<'a>(
    cells: &Graded,
    samples: impl Into<Samples<'a>>,
    len: usize,
    value: Value,
) -> Vec<f32> {
    let mut out = vec![f32::NAN; len];
    cells.fill(samples, value, &mut out).unwrap();
    out
}

pub fn ids<'a>(
    cells: &Graded,
    samples: impl Into<Samples<'a>>,
    len: usize,
    which: Identity,
) -> Vec<u32> {
    let mut out = vec![1; len];
    cells.fill_many(samples, &mut [which.output(&mut out)]).unwrap();
    out
}

fn agrees_with_brute_force<const D: usize>(mut dice: Dice, most: usize, checks: usize) -> usize {
    let (cells, grid) = (pattern(&mut dice, D), dice.grid(D, most));
    let (samples, len) = (positions::<D>(&grid), grid.len());
    let values: Vec<_> = values_of(&cells)
        .into_iter()
        .map(|value| (value, fill(&cells, &grid, len, value)))
        .collect();
    let is_euclidean = cells.pattern().settings().metric == Metric::Euclidean;
    let neighbors = is_euclidean.then(|| ids(&cells, &grid, len, Identity::Neighbor));
    let seconds = ids(&cells, &grid, len, Identity::Second);
    for _ in 0..checks {
        let index = dice.below(len);
        let (truth, context) = (Truth::at(&cells, samples[index]), (samples[index], &cells));
        for (value, found) in values.iter().filter(|(value, _)| !truth.is_close_call(*value)) {
            let (found, exact) = (f64::from(found[index]), truth.value(&cells, *value));
            assert!(
                (found - exact).abs() < 4e-6 * exact.max(1.0),
                "{value} is {found}, not {exact}: {context:?}"
            );
        }
        if !truth.is_close_call(Value::SecondOffset(0)) {
            let [first, second] = cells.nearest(samples[index]).map(|near| near.point);
            assert_eq!([first, second], [truth.ranked[0].1, truth.ranked[1].1], "{context:?}");
            assert_eq!(seconds[index], second.id, "{context:?}");
        }
        if let Some(neighbors) = &neighbors
            && !truth.is_close_call(Value::NeighborOffset(0))
        {
            assert_eq!(neighbors[index], truth.borders[0].1.id, "{context:?}");
        }
    }
    checks
}

#[test]
fn varied_cells_agree_with_brute_force() {
    check_cases("varied in 2D", 120, |dice| agrees_with_brute_force::<2>(dice, 2000, 3));
    check_cases("varied in 3D", 24, |dice| agrees_with_brute_force::<3>(dice, 400, 1));
    check_cases("varied in 4D", 4, |dice| agrees_with_brute_force::<4>(dice, 40, 1));
}

fn has_the_same_bits_every_way<const D: usize>(mut dice: Dice, most: usize) -> usize {
    let flat = pattern(&mut dice, D);
    let Settings { octaves, lacunarity, warp, .. } = dice.layered_settings();
    let settings =
        Settings { octaves: octaves.min(2), lacunarity, warp, ..*flat.pattern().settings() };
    let pattern = settings.build().unwrap();
    let graded = |pattern: worley::Worley| pattern.with_density(flat.density().cloned()).unwrap();
    let (cells, grid, value) = (graded(pattern), dice.grid(D, most), dice.pick(&values_of(&flat)));
    let (points, len) = (positions::<D>(&grid), grid.len());
    let stretch: Vec<f32> = (0..2 * D).map(|_| dice.between(-3.0, 3.0) as f32).collect();
    let (is_stretched, other) =
        (dice.below(3) == 0, dice.pick(&[Identity::Second, Identity::Crack]));
    let other = if settings.metric == Metric::Euclidean { other } else { Identity::Second };
    let sloped = if matches!(value, Value::Size | Value::Random(_)) { Value::F1 } else { value };

    let read = |cells: &Graded, samples: Samples| {
        let samples = if is_stretched { samples.with_jacobian(&stretch, 2) } else { samples };
        let (mut values, mut slopes, mut others) = (vec![0.0; len], vec![0.0; len], vec![0; len]);
        let outputs = &mut [
            Output::Value(value, &mut values),
            Output::Slope(sloped, 1, &mut slopes),
            other.output(&mut others),
        ];
        cells.fill_many(samples, outputs).unwrap();
        assert_same_bits(&values, &fill(cells, samples, len, value), ("alone", value, cells, grid));
        (values, slopes, others, ids(cells, samples, len, Identity::Nearest))
    };
    let expected = read(&cells, (&points).into());
    let mut ways =
        STRATEGIES[3..].iter().map(|&strategy| pattern.with_strategy(strategy)).collect::<Vec<_>>();
    ways.extend([pattern, pattern.with_level(dice.pick(&Level::available()))]);
    for cells in ways.into_iter().map(graded) {
        let (found, context) = (read(&cells, (&grid).into()), (value, &cells, grid));
        assert_same_bits(&expected.0, &found.0, context);
        assert_same_bits(&expected.1, &found.1, ("slopes", context));
        assert!((&expected.2, &expected.3) == (&found.2, &found.3), "ids {context:?}");
    }
    if !is_stretched {
        let index = dice.below(len);
        let alone = cells.value(value, points[index]).unwrap();
        assert_same_bits(&[alone], &[expected.0[index]], ("one", value, &cells));
    }
    len
}

#[test]
fn varied_cells_have_the_same_bits_every_way() {
    check_cases("varied bits in 2D", 120, |dice| has_the_same_bits_every_way::<2>(dice, 2000));
    check_cases("varied bits in 3D", 30, |dice| has_the_same_bits_every_way::<3>(dice, 600));
    check_cases("varied bits in 4D", 4, |dice| has_the_same_bits_every_way::<4>(dice, 40));
}

#[test]
fn varied_cells_tile_and_take_seeds() {
    check_cases("varied tiles", 60, |mut dice| {
        let (flat, period) =
            (pattern(&mut dice, 2), [dice.pick(&[1, 2, 3, 8]), dice.pick(&[1, 5, 6])]);
        let pattern = flat.pattern().with_period(period).with_octaves(2, 1.7, 0.5);
        let graded =
            |pattern: worley::Worley| pattern.with_density(flat.density().cloned()).unwrap();
        let (grid, value) = (Grid::new([40, 40], 1.0 / 16.0), dice.pick(&values_of(&flat)));
        let tiles = dice.pick(&[-1.0, 7.0, 1e8]);
        let far = grid.with_origin(period.map(|cells| f64::from(cells) * tiles));
        let expected = fill(&graded(pattern), &grid, grid.len(), value);
        assert_same_bits(
            &expected,
            &fill(&graded(pattern), &far, grid.len(), value),
            (value, &flat),
        );

        let seeds = vec![pattern.settings().seed; grid.len()];
        let reseeded = graded(Settings { seed: 1, ..*pattern.settings() }.build().unwrap());
        let seeded = fill(&reseeded, Samples::from(&grid).with_seeds(&seeds), grid.len(), value);
        assert_same_bits(&expected, &seeded, ("seeds", value, &flat));
        grid.len()
    });
}

#[test]
fn polygons_and_labels_agree_with_the_search() {
    check_cases("varied polygons", 60, |mut dice| {
        let flat = pattern(&mut dice, 2);
        let period = [dice.pick(&[1, 3, 7]), dice.pick(&[2, 6]), 0, 0];
        let settings = Settings { metric: Metric::Euclidean, period, ..*flat.pattern().settings() };
        let cells = settings.build().unwrap().with_density(flat.density().cloned()).unwrap();
        let min =
            [(); 2].map(|()| (dice.between(-4.0, 4.0) * dice.pick(&[1.0, 1e5])).round() / 4.0);
        let max = [0, 1].map(|axis| min[axis] + f64::from(period[axis]));
        let (polygons, points) =
            (cells.polygons(min, max).unwrap(), cells.points(min, max).unwrap());
        assert!(points.eq(polygons.points()[..polygons.len()].iter().copied()), "{cells:?}");

        // The cells of one period cover it, and each side is seen from both of its cells.
        let mut area = 0.0;
        for (index, polygon) in (0u32..).zip(polygons.iter()) {
            let corners: Vec<_> =
                polygon.corners().map(|[x, y]| [x - min[0], y - min[1]]).collect();
            for (side, [x, y]) in corners.iter().enumerate() {
                let [next_x, next_y] = corners[(side + 1) % corners.len()];
                area += (x * next_y - y * next_x) / 2.0;
                let across =
                    polygons.get(polygons.wrapped(polygon.neighbors[side]) as usize).unwrap();
                assert!(
                    across.neighbors.iter().any(|&back| polygons.wrapped(back) == index),
                    "{cells:?}"
                );
            }
        }
        assert!((area - f64::from(period[0] * period[1])).abs() < 1e-6, "{area} {cells:?}");

        let grid =
            Grid::new([period[0] as usize * 9, period[1] as usize * 9], 1.0 / 9.0).with_origin(min);
        let (numbering, mut labels) = (cells.labels(&min, &max).unwrap(), vec![0; grid.len()]);
        numbering.fill(&grid, &mut labels).unwrap();
        assert_eq!(numbering.count() as usize, polygons.len());
        for (&label, id) in labels.iter().zip(ids(&cells, &grid, grid.len(), Identity::Nearest)) {
            assert_eq!(polygons.points()[label as usize].id, id, "{cells:?}");
        }
        grid.len()
    });
}

#[test]
fn outer_labels_follow_the_surroundings() {
    check_cases("varied labels", 30, |mut dice| {
        let flat = pattern(&mut dice, 2);
        let cells =
            flat.pattern().with_period([0, 0]).with_density(flat.density().cloned()).unwrap();
        let (min, max, grid) = ([0.0; 2], [2.5; 2], Grid::new([25, 25], 0.1));
        let (numbering, mut labels) = (cells.labels(&min, &max).unwrap(), vec![0; grid.len()]);
        numbering.fill(&grid, &mut labels).unwrap();
        let [low, high] = numbering.surroundings().map(|corner| [corner[0], corner[1]]);
        let mut points: Vec<_> = cells.points(min, max).unwrap().collect();
        let is_outside = |point: &Point<2>| point.position.iter().any(|x| !(0.0..2.5).contains(x));
        points.extend(cells.points(low, high).unwrap().filter(is_outside));
        for (&label, id) in labels.iter().zip(ids(&cells, &grid, grid.len(), Identity::Nearest)) {
            assert_eq!(points[label as usize].id, id, "{cells:?}");
        }
        grid.len()
    });
}

#[test]
fn meaningless_combinations_are_refused_by_name() {
    let spaced = Settings { layout: Layout::Spaced, ..Settings::default() };
    let refusal = |settings: Settings| settings.build().unwrap_err().to_string();
    assert!(refusal(Settings { phase: Some(0.0), ..spaced }).starts_with("phase: does not go"));
    assert!(refusal(Settings { jitter: 0.5, ..spaced }).starts_with("jitter: does not go"));
    assert!(refusal(Settings { points: 2, ..spaced }).starts_with("points: does not go"));
    let angular = Settings { metric: Metric::Manhattan, ..Settings::default() };
    assert!(
        refusal(Settings { variety: 0.1, ..angular }).starts_with("variety: needs the euclidean")
    );

    let (spaced, angular, out) = (spaced.build().unwrap(), angular.build().unwrap(), &mut [0.0]);
    for (error, start) in [
        (spaced.with_density(Density::from_fn(|_| 2.0)).err(), "density: needs layout grid"),
        (
            angular.with_points(2).with_density(Density::from_fn(|_| 2.0)).err(),
            "density: sets the points",
        ),
        (
            Density::from_array(vec![0.5], &[1], &[0.0], &[1.0]).err(),
            "density: must be from 1 to 4096",
        ),
        (spaced.fill(&[[0.0; 4]], Value::F1, out).err(), "layout: spaced is for 2D and 3D"),
        (spaced.with_variety(1.0).regions::<2>(0.1).err(), "variety: regions need 0"),
        (
            angular.fill_many(&[[0.0; 2]], &mut [Output::Crack(&mut [0])]).err(),
            "value: neighbor and crack",
        ),
        (
            angular.fill_many(&[[0.0; 2]], &mut [Output::Slope(Value::Size, 0, out)]).err(),
            "slope: size has none",
        ),
    ] {
        let message = error.expect(start).to_string();
        assert!(message.starts_with(start), "{message}");
    }
}

#[test]
fn regions_follow_stored_points() {
    let (plain, grid) = (worley::Worley::new(2), Grid::new([48, 48], 0.05));
    let graded = plain.with_density(ripples(&mut Dice::new(1), 30.0)).unwrap();
    for cells in [graded, plain.with_layout(Layout::Spaced).into()] {
        let mut regions = cells.regions::<2>(0.05).unwrap();
        regions.fill(&grid).unwrap();
        for (sample, id) in
            ids(&cells, &grid, grid.len(), Identity::Nearest).into_iter().enumerate()
        {
            let (heaviest, _) = regions.weights(sample).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
            assert_eq!(regions.points()[heaviest].id, id);
        }
    }
}
