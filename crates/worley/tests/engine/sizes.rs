//! What variety, a density and the spaced layout promise of their cells.

use std::f64::consts::PI;

use worley::{Density, Grid, Identity, Layout, Point, Polygon, Value, Worley};

use crate::cases::assert_same_bits;
use crate::randomness::{assert_random, surprise, unevenness};
use crate::varied::{fill, ids};

fn area(polygon: Polygon) -> f64 {
    let corners: Vec<_> = polygon.corners().collect();
    let next = corners.iter().cycle().skip(1);
    corners.iter().zip(next).map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum::<f64>() / 2.0
}

fn percentile(mut numbers: Vec<f64>, percent: usize) -> f64 {
    numbers.sort_by(f64::total_cmp);
    numbers[numbers.len() * percent / 100]
}

#[test]
fn variety_widens_the_spread_of_sizes_evenly() {
    let spreads = [0.0, 0.25, 0.5, 0.75, 1.0].map(|variety| {
        let polygons = Worley::new(2).with_variety(variety).polygons([0.0; 2], [90.0; 2]).unwrap();
        let cells = || polygons.iter().filter(|polygon| polygon.point.has_cell);
        let ratios = cells().map(|cell| area(cell).sqrt() / f64::from(cell.point.size));
        assert!(
            (percentile(ratios.collect(), 50) - 1.0).abs() < 0.15,
            "size is the width of a cell"
        );
        let widths: Vec<_> = cells().map(|cell| area(cell).sqrt()).collect();
        percentile(widths.clone(), 98) / percentile(widths, 10)
    });
    assert!(spreads[4] >= 8.0, "{spreads:?}");
    assert!(
        spreads.windows(2).all(|pair| (1.35..1.75).contains(&(pair[1] / pair[0]))),
        "{spreads:?}"
    );
}

#[test]
fn no_cell_swallows_a_small_tile() {
    for seed in 0..200 {
        let polygons =
            Worley::new(seed).with_variety(1.0).with_period([3, 3]).polygons([0.0; 2], [3.0; 2]);
        assert!(polygons.unwrap().iter().all(|cell| area(cell) < 0.6 * 9.0), "seed {seed}");
    }
}

#[test]
fn just_the_points_that_own_samples_have_cells_in_3d() {
    let cells = Worley::new(4).with_variety(1.0).with_period([6; 3]);
    let grid = Grid::new([120; 3], 0.05);
    let owners: std::collections::HashSet<_> =
        ids(&cells.into(), &grid, grid.len(), Identity::Nearest).into_iter().collect();
    let points: Vec<_> = cells.points([0.0; 3], [6.0; 3]).unwrap().collect();
    assert!(points.iter().all(|point| point.has_cell || !owners.contains(&point.id)));
    // A few cells are too small to hold a sample.
    let with_cells = points.iter().filter(|point| point.has_cell).count();
    assert!(
        with_cells < points.len() * 9 / 10 && owners.len() * 10 > with_cells * 9,
        "{with_cells} {}",
        owners.len()
    );
}

#[test]
fn weights_and_ids_are_random() {
    let settings = *Worley::new(8).with_variety(0.04).settings();
    let [a, b, _] = settings.weights(2, &settings.cell_layers()[0]).map(f64::from);
    let points: Vec<_> = settings.build().unwrap().points([0.0; 2], [250.0; 2]).unwrap().collect();
    // The uniform number that a weight was drawn from. Small ones are lost to snapping.
    let draw = |point: &Point<2>| {
        let (mut low, mut high) = (0.0f64, 1.0);
        for _ in 0..20 {
            let u = (low + high) / 2.0;
            *(if a * u.powi(4) + b * u.powi(16) < point.weight.into() {
                &mut low
            } else {
                &mut high
            }) = u;
        }
        low
    };
    let draws: Vec<_> = points.iter().map(draw).collect();
    let upper: Vec<_> = draws.iter().filter(|&&u| u >= 0.5).map(|u| 2.0 * u - 1.0).collect();
    let with = |other: &dyn Fn(usize) -> f64| {
        surprise((0..points.len() - 250).map(|n| (draws[n], other(n))))
    };
    let mut results = vec![
        (unevenness(upper.into_iter()), "weights".into()),
        (with(&|n| draws[n + 1]), "the next weight".into()),
        (with(&|n| draws[n + 250]), "the weight above".into()),
        (with(&|n| points[n].position[0].fract()), "weight and x".into()),
        (with(&|n| points[n].position[1].fract()), "weight and y".into()),
        (with(&|n| worley::random(points[n].id, 0).into()), "weight and colour".into()),
    ];

    let unit = |id: &u32| f64::from(*id) / 2f64.powi(32);
    let (grid, plain) = (Grid::new([200, 200], 3.7), Worley::new(8));
    let [own, across, cracks] = [Identity::Nearest, Identity::Neighbor, Identity::Crack]
        .map(|id| ids(&plain.into(), &grid, grid.len(), id));
    results.push((unevenness(cracks.iter().map(unit)), "cracks".into()));
    for (name, others) in [("crack and id", &own), ("crack and neighbor", &across)] {
        results.push((surprise(cracks.iter().map(unit).zip(others.iter().map(unit))), name.into()));
    }
    let dense = plain.with_density(Density::from_fn(|_| 700.0)).unwrap();
    let spaced = plain.with_layout(Layout::Spaced).into();
    for (name, cells, side) in [("dense", dense, 8.0), ("spaced", spaced, 300.0)] {
        let points: Vec<_> = cells.points([0.0; 2], [side; 2]).unwrap().collect();
        results.push((unevenness(points.iter().map(|point| unit(&point.id))), name.into()));
        results.push((
            surprise(points.iter().map(|point| (unit(&point.id), point.position[0].fract()))),
            name.into(),
        ));
    }
    assert_random(&results);
}

#[test]
fn a_crack_has_one_id_from_both_sides() {
    let (cells, grid) = (Worley::new(6).with_variety(0.6).into(), Grid::new([300, 300], 0.03));
    let [own, across, cracks] = [Identity::Nearest, Identity::Neighbor, Identity::Crack]
        .map(|id| ids(&cells, &grid, grid.len(), id));
    let known: std::collections::HashMap<_, _> =
        (0..grid.len()).map(|n| ((own[n], across[n]), cracks[n])).collect();
    let both: Vec<_> =
        known.iter().filter_map(|(&(a, b), crack)| Some((crack, known.get(&(b, a))?))).collect();
    assert!(both.len() > 300 && both.iter().all(|(one, other)| one == other));
    let pairs: std::collections::HashSet<_> =
        known.keys().map(|&(a, b)| (a.min(b), a.max(b))).collect();
    assert_eq!(known.values().collect::<std::collections::HashSet<_>>().len(), pairs.len());
}

#[test]
fn a_density_of_one_is_the_plain_pattern() {
    let (plain, grid) =
        (Worley::new(9).with_jitter(0.8).with_phase(0.2), Grid::new([90, 90], 0.07));
    let graded = plain.with_density(Density::from_fn(|_| f32::NAN)).unwrap();
    for value in [Value::F2, Value::Round, Value::Random(0)] {
        let [expected, found] =
            [&plain.into(), &graded].map(|cells| fill(cells, &grid, grid.len(), value));
        assert_same_bits(&expected, &found, value);
    }
}

#[test]
fn cells_keep_their_count_and_shape_at_every_density() {
    for count in [1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 11.0, 100.0, 1024.0, 4096.0f64] {
        let cells = Worley::new(1).with_density(Density::from_fn(move |_| count as f32)).unwrap();
        let side = (2500.0 / count).sqrt().ceil();
        let polygons = cells.polygons([0.0; 2], [side; 2]).unwrap();
        assert!((polygons.len() as f64 / (side * side * count) - 1.0).abs() < 0.03, "{count}");
        // A circle has a roundness of 1, and a cell of the plain pattern about 0.78.
        let roundness = polygons.iter().map(|cell| {
            let corners: Vec<_> = cell.corners().collect();
            let sides = corners.iter().zip(corners.iter().cycle().skip(1));
            4.0 * PI * area(cell)
                / sides.map(|(a, b)| (a[0] - b[0]).hypot(a[1] - b[1])).sum::<f64>().powi(2)
        });
        let roundness: Vec<_> = roundness.collect();
        assert!(
            percentile(roundness.clone(), 50) > 0.76 && percentile(roundness, 1) > 0.5,
            "{count}"
        );
    }
    let volume = Worley::new(1).with_density(Density::from_fn(|_| 150.0)).unwrap();
    assert!(volume.points([0.0; 3], [3.0; 3]).unwrap().count().abs_diff(27 * 150) < 100);
}

#[test]
fn a_small_feature_gets_its_points_wherever_it_lies() {
    for step in 0..100 {
        let centre = [f64::from(step % 10), f64::from(step / 10)].map(|n| n * 0.1037);
        let is_inside = move |at: &[f64]| (at[0] - centre[0]).hypot(at[1] - centre[1]) < 0.125;
        let density = Density::from_fn(move |at| if is_inside(at) { 1024.0 } else { 1.0 });
        let points = Worley::new(step).with_density(density).unwrap().points([-1.0; 2], [2.0; 2]);
        // The disc asks for 50.
        let count = points.unwrap().filter(|point| is_inside(&point.position)).count();
        assert!((20..70).contains(&count), "{count} at {centre:?}");
    }
}

#[test]
fn a_density_may_be_an_array_or_sample_another_pattern() {
    let array = Density::from_array(vec![10.0, 410.0], &[2], &[0.0], &[8.0]).unwrap();
    let other = Worley::new(3).with_layout(Layout::Spaced);
    let ramp = Density::from_fn(move |at| {
        (10.0 + 100.0 * (at[0] - 2.0).clamp(0.0, 4.0)) as f32 + 0.0 * other.f1([at[0], at[1]])
    });
    let grid = Grid::new([160, 8], 0.05);
    let [expected, found] = [ramp, array].map(|density| {
        fill(&Worley::new(1).with_density(density).unwrap(), &grid, grid.len(), Value::F1)
    });
    assert_same_bits(&expected, &found, "a ramp");
}

fn least_distance<const D: usize>(cells: &Worley, side: f64) -> f32 {
    let points = cells.points([-side; D], [side; D]).unwrap();
    points.map(|point| cells.value(Value::F2, point.position)).fold(f32::MAX, f32::min)
}

#[test]
fn spaced_points_keep_apart_fill_the_plane_and_have_no_rows() {
    let spaced = Worley::new(5).with_layout(Layout::Spaced);
    assert!((1.0..1.01).contains(&least_distance::<2>(&spaced, 40.0)));
    assert!((1.0..1.02).contains(&least_distance::<3>(&spaced, 8.0)));
    for (seed, period) in (0..60).map(|seed| (seed, [1 + seed % 3, 1 + seed % 5, 1 + seed % 2])) {
        let tiled = Worley::new(seed).with_layout(Layout::Spaced).with_period(period);
        assert!((1.0..9.0).contains(&least_distance::<2>(&tiled, 5.0)), "{period:?}");
    }

    let points: Vec<_> = spaced.points([0.0; 2], [300.0; 2]).unwrap().collect();
    let covered = points.len() as f64 * PI / 4.0 / (300.0 * 300.0);
    assert!(covered > 0.38, "{covered}");
    // Rows would show as a peak at a frequency of the cells or their strata. Noise is about 1.
    for [x, y] in (1..25).map(|n| [f64::from(n % 5), f64::from(n / 5)]) {
        let angles =
            points.iter().map(|point| 2.0 * PI * (x * point.position[0] + y * point.position[1]));
        let [real, imaginary] =
            angles.fold([0.0; 2], |[c, s], angle| [c + angle.cos(), s + angle.sin()]);
        let power = (real * real + imaginary * imaginary) / points.len() as f64;
        assert!(power < 12.0, "{power} at {x}, {y}");
    }
}
