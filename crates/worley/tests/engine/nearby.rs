use worley::{Layout, Level, Samples, Settings, Worley};

use crate::cases::{Dice, check_cases};
use crate::oracle::snap;

/// The ids and offsets of the points in reach of each sample, in the order of their visits.
fn visited<const D: usize>(
    cells: &Worley,
    samples: Samples,
    len: usize,
    reach: f32,
) -> Vec<Vec<(u32, [f32; D])>> {
    let mut found = vec![Vec::new(); len];
    let visit = |nearby: worley::Nearby| {
        for (index, found) in found[nearby.samples].iter_mut().enumerate() {
            let offset: [f32; D] = std::array::from_fn(|axis| nearby.offsets[axis][index]);
            found.extend(is_in_reach(offset, reach).then_some((nearby.ids[index], offset)));
        }
    };
    cells.visit_nearby(samples, reach, visit).unwrap();
    found
}

fn is_in_reach<const D: usize>(offset: [f32; D], reach: f32) -> bool {
    offset.map(|along| f64::from(along).powi(2)).iter().sum::<f64>() < f64::from(reach).powi(2)
}

fn agrees_with_the_listed_points<const D: usize>(
    mut dice: Dice,
    len: usize,
    is_spaced: bool,
) -> usize {
    let (mut settings, level) = (dice.settings(), dice.pick(&Level::available()));
    if is_spaced {
        settings =
            Settings { layout: Layout::Spaced, points: 1, jitter: 1.0, phase: None, ..settings };
    }
    let (reach, far) =
        (dice.pick(&[0.0, 0.3, 0.5, 1.0, 1.26, 4.0 / (D - 1) as f32]), dice.pick(&[3.0, 1.9e9]));
    let samples: Vec<[f64; D]> =
        (0..len).map(|_| [(); D].map(|()| dice.between(-far, far))).collect();
    let seeds: Vec<u32> = (0..len).map(|_| dice.pick(&[settings.seed, 7])).collect();
    let cells = settings.build().unwrap().with_level(level);
    let found = visited::<D>(&cells, Samples::from(&samples).with_seeds(&seeds), len, reach);
    for ((sample, &seed), found) in samples.iter().zip(&seeds).zip(found) {
        let (sample, cells) = (sample.map(snap), Settings { seed, ..settings }.build().unwrap());
        let [low, high] = [-1.01, 1.01].map(|side| sample.map(|x| x + side * f64::from(reach)));
        let expected = cells.points(low, high).unwrap().map(|point| {
            (point.id, std::array::from_fn(|axis| (point.position[axis] - sample[axis]) as f32))
        });
        let expected: Vec<_> = expected.filter(|point| is_in_reach(point.1, reach)).collect();
        assert_eq!(found, expected, "within {reach} of {sample:?} at {level}: {settings:?}");
    }
    len
}

#[test]
fn every_point_in_reach_is_visited_once_in_lattice_order() {
    check_cases("nearby in 2D", 60, |dice| agrees_with_the_listed_points::<2>(dice, 1100, false));
    check_cases("nearby in 3D", 30, |dice| agrees_with_the_listed_points::<3>(dice, 100, false));
    check_cases("nearby in 4D", 10, |dice| agrees_with_the_listed_points::<4>(dice, 20, false));
    check_cases("spaced nearby in 2D", 12, |dice| {
        agrees_with_the_listed_points::<2>(dice, 300, true)
    });
    check_cases("spaced nearby in 3D", 6, |dice| {
        agrees_with_the_listed_points::<3>(dice, 20, true)
    });
}

#[test]
fn a_sample_out_of_range_has_no_points_and_a_reach_out_of_range_is_refused() {
    let (cells, samples) = (Worley::new(1), [[f64::NAN, 0.0], [0.1, 0.2], [0.0, 3e9]]);
    let found = visited::<2>(&cells, (&samples).into(), 3, 2.0);
    assert_eq!(found.iter().map(Vec::is_empty).collect::<Vec<_>>(), [true, false, true]);
    for reach in [-0.1, 4.1, f32::NAN] {
        let error = cells.visit_nearby(&samples, reach, |_| {}).unwrap_err();
        assert!(error.to_string().starts_with("reach"), "{error}");
    }
}
