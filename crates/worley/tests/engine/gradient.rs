use worley::{Gradient, Level, MAX_COORDINATE, Samples};

use crate::cases::{Dice, assert_same_bits, check_cases, positions};

/// A noise for any seed, on any level.
fn noises(dice: &mut Dice) -> impl Fn(u32) -> Gradient + use<> {
    let period = [[0; 4], [(); 4].map(|()| dice.pick(&[0, 1, 2, 6]))][dice.below(2)];
    let (frequency, octaves) = (dice.pick(&[1.0, 1.0, 0.3]), dice.pick(&[1, 1, 3]));
    let level = dice.pick(&Level::available());
    move |seed| {
        let noise = Gradient::new(seed).with_period(period).with_frequency(frequency);
        noise.with_octaves(octaves, 1.9, 0.5).unwrap().with_level(level)
    }
}

/// Every channel, one after the other.
fn channels<'a, const D: usize>(
    noise: Gradient,
    samples: impl Into<Samples<'a>>,
    len: usize,
) -> Vec<f32> {
    let mut outs = [(); D].map(|()| vec![9.0; len]);
    noise.fill_channels(samples, &mut outs.each_mut().map(Vec::as_mut_slice)).unwrap();
    outs.concat()
}

fn grids_agree<const D: usize>(mut dice: Dice) -> usize {
    let (noises, mut grid) = (noises(&mut dice), dice.grid(D, 3000));
    if dice.below(8) == 0 {
        // About the size of a block, along x or y.
        let mut size = vec![1; grid.size().len()];
        size[..2].copy_from_slice(&dice.pick(&[[1023, 5], [1025, 5], [1039, 2], [17, 1030]]));
        grid = grid.chunk(vec![0; size.len()], size);
    }
    let (noise, points, len) = (noises(5), positions::<D>(&grid), grid.len());
    let expected = channels::<D>(noise.with_level(Level::best()), &points, len);
    assert_same_bits(&expected, &channels::<D>(noise, &grid, len), (noise, grid));
    let singly: Vec<f32> = points.iter().map(|&point| noise.value(point)).collect();
    assert_same_bits(&expected[..len], &singly, ("singly", noise, grid));
    let (seeds, other) = (vec![5; len], noises(6));
    let seeded = channels::<D>(other, Samples::from(&grid).with_seeds(&seeds), len);
    assert_same_bits(&expected, &seeded, ("seeded", noise, grid));
    len
}

#[test]
fn gradient_noise_on_grids_agrees_with_their_points() {
    check_cases("gradient grids in 2D", 400, grids_agree::<2>);
    check_cases("gradient grids in 3D", 200, grids_agree::<3>);
    check_cases("gradient grids in 4D", 100, grids_agree::<4>);
}

fn f32_agrees<const D: usize>(mut dice: Dice) -> usize {
    let noise = noises(&mut dice)(dice.bits() as u32);
    let (scale, len) = (dice.pick(&[1e-6, 3.0, 1e4, 6e6, 1.9e9]), dice.pick(&[5, 333, 1500]));
    let mut narrow: Vec<[f32; D]> =
        (0..len).map(|_| [(); D].map(|()| dice.between(-scale, scale) as f32)).collect();
    let odd = dice.pick(&[-0.0, -1e-30, 1.0, MAX_COORDINATE as f32, -2.1e9, f32::NAN]);
    let index = dice.below(len);
    narrow[index][dice.below(D)] = odd;
    let wide: Vec<[f64; D]> = narrow.iter().map(|point| point.map(f64::from)).collect();
    let found = channels::<D>(noise, &narrow, len);
    assert_same_bits(&channels::<D>(noise, &wide, len), &found, (odd, noise));
    let invalid: Vec<usize> = (0..len).filter(|&index| found[index].is_nan()).collect();
    assert_eq!(invalid, if odd.abs() <= 2e9 { vec![] } else { vec![index] }, "{odd}");
    len
}

#[test]
fn gradient_noise_at_f32_points_agrees_with_the_same_in_f64() {
    check_cases("gradient f32 in 2D", 300, f32_agrees::<2>);
    check_cases("gradient f32 in 3D", 200, f32_agrees::<3>);
    check_cases("gradient f32 in 4D", 100, f32_agrees::<4>);
}
