//! Slopes against differences, and borders as a stretched picture shows them.

use worley::{Gradient, Grid, Identity, Layout, Output, Samples, Settings, Value, Worley};

use crate::cases::{Dice, check_cases, positions};
use crate::varied::{fill, ids, pattern};

const STEP: f64 = 1.0 / 4096.0;
const COUNT: usize = 200;

fn scattered<const D: usize>(dice: &mut Dice) -> Vec<[f64; D]> {
    (0..COUNT).map(|_| [(); D].map(|()| (dice.between(-2.0, 2.0) / STEP).round() * STEP)).collect()
}

/// Checks slopes wherever the differences on both sides agree, as they don't across a crease.
#[track_caller]
fn assert_slopes<const D: usize>(
    (points, axis): (&[[f64; D]], usize),
    slopes: &[f32],
    values: impl Fn(&[[f64; D]]) -> Vec<f32>,
    context: impl std::fmt::Debug,
) {
    let [below, at, above] = [-STEP, 0.0, STEP].map(|step| {
        let mut moved = points.to_vec();
        moved.iter_mut().for_each(|point| point[axis] += step);
        values(&moved)
    });
    let mut smooth = 0;
    for index in 0..points.len() {
        let [left, right] =
            [at[index] - below[index], above[index] - at[index]].map(|rise| rise / STEP as f32);
        let tolerance = 0.02 * (1.0 + left.abs());
        if (left - right).abs() < tolerance {
            let (found, expected) = (slopes[index], (left + right) / 2.0);
            assert!(
                (found - expected).abs() < tolerance,
                "{found}, not {expected}, at {:?}: {context:?}",
                points[index]
            );
            smooth += 1;
        }
    }
    assert!(smooth > points.len() / 2, "only {smooth} are smooth: {context:?}");
}

fn slopes_match_differences<const D: usize>(mut dice: Dice) -> usize {
    use Value::*;
    let flat = pattern(&mut dice, D);
    let settings = Settings {
        octaves: dice.pick(&[1, 2]),
        lacunarity: 1.7,
        warp: dice.pick(&[0.0, 0.4]),
        warp_octaves: dice.pick(&[1, 2]),
        // Points in line make creases along whole planes of samples.
        jitter: 1.0,
        ..*flat.pattern().settings()
    };
    let cells = settings.build().unwrap().with_density(flat.density().cloned()).unwrap();
    let mut values =
        vec![F1, F2, F3, F4, F2MinusF1, F1TimesF2, Edge, Round, Smooth, Offset(0), SecondOffset(1)];
    values.retain(|&value| cells.pattern().check(value).is_ok());
    let (value, axis, points) = (dice.pick(&values), dice.below(D), scattered::<D>(&mut dice));
    // A warp would make the Jacobian vary, which a slope leaves out.
    let stretch: Vec<f32> = (0..2 * D).map(|_| dice.between(-3.0, 3.0) as f32).collect();
    let is_stretched = settings.warp == 0.0 && dice.below(2) == 0;
    fn seen<'a, const D: usize>(points: &'a [[f64; D]], stretch: Option<&'a [f32]>) -> Samples<'a> {
        stretch.map_or(points.into(), |stretch| Samples::from(points).with_jacobian(stretch, 2))
    }
    let (stretch, mut slopes) = (is_stretched.then_some(&*stretch), [0.0; COUNT]);
    cells
        .fill_many(seen(&points, stretch), &mut [Output::Slope(value, axis, &mut slopes)])
        .unwrap();
    let read = |points: &[[f64; D]]| fill(&cells, seen(points, stretch), COUNT, value);
    assert_slopes((&points, axis), &slopes, read, (value, &cells, stretch));
    COUNT
}

#[test]
fn slopes_of_cells_match_differences() {
    check_cases("slopes in 2D", 120, slopes_match_differences::<2>);
    check_cases("slopes in 3D", 30, slopes_match_differences::<3>);
    check_cases("slopes in 4D", 4, slopes_match_differences::<4>);
}

#[test]
fn slopes_of_gradient_noise_match_differences() {
    let noise = Gradient::new(5)
        .with_period([3, 0, 2])
        .with_frequency(0.8)
        .with_octaves(2, 2.0, 0.5)
        .unwrap();
    let (points, mut slopes) = (scattered::<3>(&mut Dice::new(1)), [[0.0; COUNT]; 9]);
    noise.fill_slopes(&points, &mut slopes.each_mut().map(|out| &mut out[..])).unwrap();
    for (number, slopes) in slopes.iter().enumerate() {
        let read = |points: &[[f64; 3]]| {
            let mut channels = [[0.0; COUNT]; 3];
            noise.fill_channels(points, &mut channels.each_mut().map(|out| &mut out[..])).unwrap();
            channels[number / 3].to_vec()
        };
        assert_slopes((&points, number % 3), slopes, read, number);
    }
}

#[test]
fn a_stretched_edge_is_the_distance_to_the_polygon_in_the_picture() {
    check_cases("stretched edges", 30, |mut dice| {
        let cells = Worley::new(dice.bits() as u32).with_variety(dice.pick(&[0.0, 0.7]));
        let cells = cells.with_layout(dice.pick(&[Layout::Grid, Layout::Spaced]));
        let (scale, shear) = ([16.0, dice.between(2.0, 20.0)], dice.between(-4.0, 4.0));
        let to_picture = |[x, y]: [f64; 2]| [(x - shear * y / scale[1]) / scale[0], y / scale[1]];
        let jacobian = [scale[0], 0.0, shear, scale[1]].map(|entry| entry as f32);
        let grid = Grid::new([32, 32], 1.0 / 16.0);
        // The same matrix for each sample, to go through the lists too.
        let matrices = jacobian.repeat(dice.pick(&[1, grid.len()]));
        let samples = Samples::from(&grid).with_jacobian(&matrices, 2);
        let edges = fill(&cells.into(), samples, grid.len(), Value::Edge);
        let [owners, neighbors] = [Identity::Nearest, Identity::Neighbor]
            .map(|id| ids(&cells.into(), samples, grid.len(), id));
        let polygons = cells.polygons([-5.0; 2], [7.0; 2]).unwrap();
        for (index, at) in positions::<2>(&grid).into_iter().map(to_picture).enumerate() {
            let polygon =
                polygons.iter().find(|polygon| polygon.point.id == owners[index]).unwrap();
            let corners: Vec<_> = polygon.corners().map(to_picture).collect();
            let mut sides: Vec<_> = (0..corners.len())
                .map(|side| {
                    let (a, b) = (corners[side], corners[(side + 1) % corners.len()]);
                    let cross = (b[0] - a[0]) * (at[1] - a[1]) - (b[1] - a[1]) * (at[0] - a[0]);
                    (cross / (b[0] - a[0]).hypot(b[1] - a[1]), polygon.neighbors[side])
                })
                .collect();
            sides.sort_by(|a, b| a.0.total_cmp(&b.0));
            assert!(
                (f64::from(edges[index]) - sides[0].0).abs() < 1e-6,
                "{} {sides:?}",
                edges[index]
            );
            assert!(
                sides[1].0 - sides[0].0 < 1e-6
                    || polygons.points()[sides[0].1 as usize].id == neighbors[index]
            );
        }
        grid.len()
    });
}

#[test]
fn lines_keep_their_width_through_a_slice_and_a_warp() {
    // Close to a border, a distance in the picture grows by one for each unit across it.
    let cells = Worley::new(3).with_warp(0.4, 0.7, 2).into();
    let (columns, step) = ([5.0, 1.0, 2.0, -1.0, 2.0, 0.5], 1e-4);
    let edges = |shift: [f64; 2]| {
        let points: Vec<[f64; 3]> = (positions::<2>(&Grid::new([150, 150], 0.01)).iter())
            .map(|[u, v]| {
                [0, 1, 2]
                    .map(|axis| (u + shift[0]) * columns[axis] + (v + shift[1]) * columns[3 + axis])
            })
            .collect();
        let jacobian = columns.map(|entry| entry as f32);
        fill(&cells, Samples::from(&points).with_jacobian(&jacobian, 2), points.len(), Value::Edge)
    };
    let [at, right, up] = [[0.0; 2], [step, 0.0], [0.0, step]].map(edges);
    let near = (0..at.len()).filter(|&n| (3e-4..2e-3).contains(&at[n]));
    let errors: Vec<_> =
        near.map(|n| ((right[n] - at[n]).hypot(up[n] - at[n]) / step as f32 - 1.0).abs()).collect();
    let wrong = errors.iter().filter(|&&error| error > 0.05).count();
    assert!(errors.len() > 200 && wrong * 20 < errors.len(), "{wrong} of {}", errors.len());
}

#[test]
fn a_picture_that_stands_still_meets_no_border() {
    let mut edges = [0.0; 2];
    let samples = Samples::from(&[[0.3, 0.4]; 2]).with_jacobian(&[0.0, 0.0, f32::NAN, 1.0], 1);
    Worley::new(1).fill(samples, Value::Edge, &mut edges).unwrap();
    assert!(edges[0] > 1e9 && edges[1].is_nan(), "{edges:?}");
}
