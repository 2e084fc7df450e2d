//! Regions against their definition, and against themselves in other chunks.

use worley::{Grid, Level, Point, Regions, Samples, Settings, Worley};

use crate::cases::{Dice, assert_same_bits, cases, ids, positions};
use crate::oracle::Truth;

const RADII: [f32; 4] = [0.01, 0.1, 0.1, 0.3];

fn warped(dice: &mut Dice) -> Worley {
    Settings { octaves: 1, ..dice.layered_settings() }.build().unwrap()
}

fn parts<const D: usize>(regions: &Regions<D>, sample: usize) -> Vec<(Point<D>, f32)> {
    regions.weights(sample).map(|(cell, weight)| (regions.points()[cell], weight)).collect()
}

fn blended<const D: usize>(regions: &Regions<D>) -> Vec<f32> {
    let values: Vec<_> = regions.points().iter().map(|p| worley::random(p.id, 0)).collect();
    let mut out = vec![0.0; regions.len()];
    regions.blend(&values, &mut out).unwrap();
    out
}

fn follow_their_definition<const D: usize>(count: u64) {
    for mut dice in cases(count) {
        let (cells, radius) = (dice.settings().build().unwrap(), dice.pick(&RADII));
        let (grid, mut regions) = (dice.grid(D, 2000), cells.regions::<D>(radius).unwrap());
        regions.fill(&grid).unwrap();
        let positions = positions::<D>(&grid);
        for sample in (0..12).map(|_| dice.below(grid.len())) {
            let (ranked, found) =
                (Truth::at(&cells, positions[sample]).ranked, parts(&regions, sample));
            let raw = |d: f64| (1.0 - (d - ranked[0].0) / f64::from(2.0 * radius)).max(0.0).powi(3);
            let total: f64 = ranked.iter().map(|(distance, _)| raw(*distance)).sum();
            for (distance, point) in &ranked {
                let weight = found.iter().find(|part| part.0 == *point).map_or(0.0, |part| part.1);
                assert!((f64::from(weight) - raw(*distance) / total).abs() < 2e-4, "{cells:?}");
            }
            assert!((found.iter().map(|part| part.1).sum::<f32>() - 1.0).abs() < 1e-5);
        }
    }
}

#[test]
fn weights_follow_their_definition() {
    follow_their_definition::<2>(300);
    follow_their_definition::<3>(80);
    follow_their_definition::<4>(10);
}

fn agree<const D: usize>(count: u64) {
    for mut dice in cases(count) {
        let (cells, radius) = (warped(&mut dice), dice.pick(&[0.05, 0.3, 2.0][..5 - D]));
        let (grid, mut whole) = (dice.grid(D, 1500), cells.regions::<D>(radius).unwrap());
        whole.fill(&grid).unwrap();
        let (positions, owners) = (positions::<D>(&grid), ids(&cells, &grid, grid.len()));
        let level = dice.pick(&Level::available());
        let mut other = cells.with_level(level).regions::<D>(radius).unwrap();
        other.fill(&positions).unwrap();
        assert_same_bits(&blended(&whole), &blended(&other), cells);
        for sample in (0..20).map(|_| dice.below(grid.len())) {
            let found = parts(&whole, sample);
            assert_eq!(other.at(positions[sample]).collect::<Vec<_>>(), found, "{cells:?}");
            let heaviest = found.iter().map(|part| part.1).fold(0.0, f32::max);
            assert!(found.iter().any(|part| (part.0.id, part.1) == (owners[sample], heaviest)));
        }
    }
}

#[test]
fn grids_lists_and_single_positions_agree_with_each_other_and_with_the_id() {
    agree::<2>(200);
    agree::<3>(50);
    agree::<4>(8);
}

#[test]
fn chunks_agree_at_their_borders_30_million_blocks_out() {
    let world = Grid::new([17, 17], 1.0 / 48.0);
    let mut regions = Worley::new(7).with_warp(0.3, 1.5, 3).regions::<2>(0.15).unwrap();
    let mut chunk = |x: i64, z: i64| {
        regions.fill(&world.chunk([30_000_000 + 16 * x, -30_000_000 + 16 * z], [17, 17])).unwrap();
        let blended = blended(&regions);
        (0..17 * 17).map(|n| (parts(&regions, n), blended[n].to_bits())).collect::<Vec<_>>()
    };
    let mut mixed = 0;
    for (x, z) in (0..144).map(|n| (n % 12, n / 12)) {
        let (here, east, south) = (chunk(x, z), chunk(x + 1, z), chunk(x, z + 1));
        for n in 0..17 {
            assert_eq!(here[17 * n + 16], east[17 * n]);
            assert_eq!(here[17 * 16 + n], south[n]);
            mixed += usize::from(south[n].0.len() >= 3);
        }
    }
    assert!(mixed > 100);
}

#[test]
fn weights_are_continuous_through_junctions() {
    let (radius, step) = (0.1, 1e-4);
    for jitter in [0.0, 1.0] {
        let cells = Worley::new(3).with_jitter(jitter);
        let mut regions = cells.regions::<2>(radius).unwrap();
        for cell in cells.polygons([0.0; 2], [2.0; 2]).unwrap().iter() {
            for corner in cell.corners() {
                assert!(regions.at(corner).count() >= 3);
                let along = |n: i32| {
                    [corner[0] + 0.6 * step * f64::from(n), corner[1] + 0.8 * step * f64::from(n)]
                };
                regions.fill(&(-4000..4000).map(along).collect::<Vec<_>>()).unwrap();
                let steepest =
                    blended(&regions).windows(2).map(|w| (w[1] - w[0]).abs()).fold(0.0, f32::max);
                assert!(steepest > 0.0 && steepest < 3.0 * step as f32 / radius, "{steepest}");
            }
        }
    }
}

#[test]
fn bad_samples_have_no_cells_and_bad_requests_are_refused() {
    let cells = Worley::new(1);
    let mut regions = cells.regions::<2>(0.1).unwrap();
    regions.fill(&[[f64::NAN, 0.0], [0.5, 0.5], [0.0, 3e9]]).unwrap();
    assert_eq!(
        blended(&regions).iter().map(|x| x.is_nan()).collect::<Vec<_>>(),
        [true, false, true]
    );
    assert_eq!(regions.weights(0).count(), 0);
    assert!(regions.blend(&[], &mut [0.0; 3]).is_err());
    assert!(regions.fill(&[[0.0f32; 3]]).is_err());
    assert!(regions.fill(Samples::from(&[[0.0f32; 2]]).with_seeds(&[1])).is_err());
    regions.fill(&Grid::new([0, 4], 1.0)).unwrap();
    assert!(blended(&regions).is_empty());
    for radius in [0.0, 2.1, f32::NAN] {
        assert!(cells.regions::<2>(radius).is_err());
    }
    assert!(cells.with_octaves(2, 2.0, 0.5).regions::<2>(0.1).is_err());
}

#[test]
fn a_warped_grid_lists_the_cells_that_its_points_do() {
    for level in Level::available() {
        // The first leaves other numbers in the working memory of the next.
        for size in [[64, 16], [4, 16], [40, 16]] {
            let (cells, grid) = (Worley::new(1).with_warp(2.0, 1.0, 1), Grid::new(size, 0.5));
            let listed = |samples: Samples| {
                let mut regions = cells.with_level(level).regions::<2>(0.3).unwrap();
                regions.fill(samples).unwrap();
                let mut ids: Vec<u32> = regions.points().iter().map(|point| point.id).collect();
                ids.sort();
                ids
            };
            let on_grid = listed((&grid).into());
            assert_eq!(on_grid, listed((&positions::<2>(&grid)).into()), "{size:?} on {level}");
        }
    }
}

/// Run on every architecture.
#[test]
fn pinned_regions_and_polygons() {
    let fold =
        |digest: u64, bits: u64| (digest ^ bits).wrapping_mul(0x100_0000_01B3).rotate_left(5);
    for level in Level::available() {
        let cells = Worley::new(42).with_level(level);
        let mut regions = cells.with_warp(0.3, 1.0, 2).regions::<2>(0.2).unwrap();
        regions.fill(&Grid::new([40, 40], 0.1)).unwrap();
        let weights = blended(&regions).iter().map(|x| x.to_bits().into()).fold(0, fold);
        let polygons = cells.polygons([-5.0; 2], [5.0; 2]).unwrap();
        let corners = polygons.iter().flat_map(|cell| cell.corners().flatten());
        assert_eq!(
            [weights, corners.map(|x| x.to_bits()).fold(0, fold)],
            [2_960_962_717_914_257_255, 1_152_817_868_265_327_742]
        );
    }
}
