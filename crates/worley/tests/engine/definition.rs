//! docs/pattern.md, written out again in plain scalar code, gives the engine's points and sums.

use std::f64::consts::TAU;

use worley::{Gradient, Layout, Settings, Value};

use crate::cases::{Dice, cases};
use crate::oracle::snap;

const GOLDEN: u32 = 0x9E37_79B9;
const STRIDE: [u32; 4] = [0x8DA6_B343, 0xD816_3841, 0xCB1A_B31F, 0x9F6A_BC1D];
const SPREAD: u32 = 0x93D7_65DD;
const ONE: f64 = 1_048_576.0;

fn mix(h: u32) -> u32 {
    let h = (h ^ (h >> 16)).wrapping_mul(0x21F0_AAAD);
    let h = (h ^ (h >> 15)).wrapping_mul(0x735A_2D97);
    h ^ (h >> 15)
}

fn next(key: u32) -> u32 {
    (key ^ ((key >> 16) << 1)).wrapping_mul(0x735A_2D97)
}

/// One stream of a seed, over a lattice with these periods.
struct Stream {
    settings: Settings,
    number: u32,
}

impl Stream {
    fn wrapped(&self, cell: &[i64]) -> Vec<u32> {
        let wrap = |(&c, period): (&i64, u32)| {
            (if period == 0 { c } else { c.rem_euclid(period.into()) }) as u32
        };
        cell.iter().zip(self.settings.period).map(wrap).collect()
    }

    fn hashes(&self, cell: &[i64]) -> Vec<u32> {
        let hash = |(c, axis): (u32, u32)| {
            let salt = mix(mix(self.settings.seed)
                .wrapping_add((4 * self.number + axis + 1).wrapping_mul(GOLDEN)));
            let t = c.wrapping_mul(STRIDE[axis as usize]).wrapping_add(salt);
            let t = (t ^ (t >> 16)).wrapping_mul(0x21F0_AAAD);
            (t ^ (t >> 15)) | 1
        };
        self.wrapped(cell).into_iter().zip(0..).map(hash).collect()
    }

    fn key(&self, cell: &[i64]) -> u32 {
        self.hashes(cell).into_iter().fold(1, u32::wrapping_mul)
    }

    /// Each point's position and id.
    fn points(&self, cell: &[i64]) -> Vec<(Vec<f64>, u32)> {
        let Settings { layout, points, jitter, phase, period, .. } = self.settings;
        let (mut key, mut count, wrapped) = (self.key(cell), points, self.wrapped(cell));
        if layout == Layout::Poisson {
            let (mut draw, mut term) =
                (key >> 4, ((-f64::from(points)).exp() * 268_435_456.0).ceil() as u32);
            (key, count) = (next(key), 0);
            while term > 0 && draw >= term {
                (draw, count) = (draw - term, count + 1);
                term = term * points / count;
            }
            let tile: u64 = period[..cell.len()].iter().map(|&period| u64::from(period)).product();
            count =
                count.max(u32::from((1..64).contains(&tile) && wrapped.iter().all(|&c| c == 0)));
        }
        let slide = (1..cell.len()).fold(1u32 << 18, |sum, axis| {
            let step = (1 << 19) - if period[axis] % 2 == 1 { (1 << 19) / period[axis] } else { 0 };
            sum.wrapping_add(wrapped[axis].wrapping_mul(step))
        });
        let point = |(key, slot): (u32, u32)| {
            let coordinate = |axis: usize| {
                let bits = key.wrapping_mul(SPREAD.wrapping_pow(axis as u32));
                let unit = f64::from(bits >> 12) / ONE;
                let v = phase
                    .map_or(unit - 0.5, |phase| 0.5 * (TAU * (unit + snap(phase.into()))).sin());
                let slide = if layout == Layout::Hex && axis == 0 {
                    f64::from(slide % (1 << 20)) / ONE - 0.5
                } else {
                    0.0
                };
                cell[axis] as f64 + 0.5 + snap(f64::from(v as f32 * jitter)) + slide
            };
            let id = self
                .key(cell)
                .wrapping_add(self.hashes(cell)[0] >> 1)
                .wrapping_add(slot.wrapping_mul(GOLDEN));
            ((0..cell.len()).map(coordinate).collect(), mix(id))
        };
        std::iter::successors(Some(key), |&key| Some(next(key))).zip(0..count).map(point).collect()
    }

    fn f1(&self, sample: &[f64]) -> f64 {
        let squares =
            around(sample, -3, 7).flat_map(|cell| self.points(&cell)).map(|(position, _)| {
                position.iter().zip(sample).map(|(a, b)| (a - b) * (a - b)).sum::<f64>()
            });
        squares.min_by(f64::total_cmp).unwrap().sqrt()
    }

    fn gradient(&self, sample: &[f64], channel: usize) -> f64 {
        let corner = |corner: Vec<i64>| {
            let (mut dot, mut weight) = (0.0, 1.5);
            for axis in 0..sample.len() {
                let bits = self
                    .key(&corner)
                    .wrapping_mul(SPREAD.wrapping_pow((channel * sample.len() + axis) as u32));
                let offset = sample[axis] - corner[axis] as f64;
                let t = 1.0 - offset.abs();
                dot += f64::from(bits as i32) / 2_147_483_648.0 * offset;
                weight *= t * t * t * (6.0 * t * t - 15.0 * t + 10.0);
            }
            dot * weight
        };
        around(sample, 0, 2).map(corner).sum()
    }

    /// The first channel again, rounded as the page spells out.
    fn rounded_gradient(&self, sample: &[f64]) -> f32 {
        let t: Vec<f32> = sample.iter().map(|x| (x - x.floor()) as f32).collect();
        let f: Vec<f32> = t.iter().map(|t| t * t * t * ((t * 6.0 - 15.0) * t + 10.0)).collect();
        let corner = |corner: Vec<i64>| {
            let slope = |axis: usize| {
                self.key(&corner).wrapping_mul(SPREAD.wrapping_pow(axis as u32)) as i32 as f32
            };
            let term = |axis: usize| slope(axis) * (sample[axis] - corner[axis] as f64) as f32;
            [(2..sample.len()).fold(term(0), |height, axis| height + term(axis)), slope(1)]
        };
        let corners: Vec<[f32; 2]> = around(sample, 0, 2).map(corner).collect();
        let k = 1.5 / 2_147_483_648.0;
        let mut walls: Vec<[f32; 2]> = (corners.chunks(2))
            .map(|x| [0, 1].map(|part| x[0][part] * (k - f[0] * k) + x[1][part] * (f[0] * k)))
            .collect();
        for f in &f[2..] {
            let lerp = |a: [f32; 2], b: [f32; 2]| [0, 1].map(|n| a[n] + (b[n] - a[n]) * f);
            walls = walls.chunks(4).flat_map(|w| [lerp(w[0], w[2]), lerp(w[1], w[3])]).collect();
        }
        let ([h0, s0], [h1, s1], t, f) = (walls[0], walls[1], t[1], f[1]);
        (h0 + s0 * (t - t * f)) + ((h1 - h0) * f + s1 * (t * f - f))
    }
}

/// The cells of a box `width` across that starts `from` cells past the sample's own.
fn around(sample: &[f64], from: i64, width: i64) -> impl Iterator<Item = Vec<i64>> {
    (0..width.pow(sample.len() as u32)).map(move |n| {
        sample
            .iter()
            .zip(0..)
            .map(|(x, axis)| x.floor() as i64 + from + n / width.pow(axis) % width)
            .collect()
    })
}

/// A fractal sum: `[first stream, octaves]`, and `[frequency, lacunarity, gain]`.
fn octaves(
    settings: Settings,
    sample: &[f64],
    [first, count]: [u32; 2],
    ratios: [f32; 3],
    noise: impl Fn(&Stream, &[f64]) -> f64,
) -> f64 {
    let [mut frequency, lacunarity, gain] = ratios.map(f64::from);
    let (mut sum, mut total, mut weight) = (0.0, 0.0, 1.0);
    for number in first..first + count {
        let scaled = |period: u32| {
            if period == 0 { 0 } else { ((f64::from(period) * frequency).round() as u32).max(1) }
        };
        let stream = Stream {
            settings: Settings { period: settings.period.map(scaled), ..settings },
            number,
        };
        let position: Vec<f64> = (sample.iter().zip(settings.period))
            .map(|(x, period)| {
                snap(if period == 0 {
                    x * frequency
                } else {
                    x * f64::from(scaled(period)) / f64::from(period)
                })
            })
            .collect();
        (sum, total) = (sum + weight * noise(&stream, &position), total + weight);
        (frequency, weight) = (frequency * lacunarity, weight * gain);
    }
    sum / total
}

fn lists_the_defined_points<const D: usize>(mut dice: Dice) {
    let settings = dice.settings();
    let far = dice.pick(&[5.0, 1.9e9]);
    let min = [(); D].map(|()| dice.between(-far, far));
    let max = min.map(|x| x + 1.7);
    let inside =
        |position: &[f64]| (0..D).all(|axis| (min[axis]..max[axis]).contains(&position[axis]));
    let stream = Stream { settings, number: 0 };
    let expected: Vec<_> = around(&min, -1, 5)
        .flat_map(|cell| stream.points(&cell))
        .filter(|point| inside(&point.0))
        .collect();
    let listed: Vec<_> = settings.build().unwrap().points(min, max).unwrap().collect();
    assert_eq!(listed.len(), expected.len(), "{settings:?}");
    // The engine's sine is a polynomial, which may snap the other way.
    let tolerance = if settings.phase.is_some() { 1.0 / ONE } else { 0.0 };
    for (point, (position, id)) in listed.iter().zip(expected) {
        assert_eq!(point.id, id, "{settings:?}");
        assert!(
            (0..D).all(|axis| (point.position[axis] - position[axis]).abs() <= tolerance),
            "{point:?} {position:?}"
        );
        assert_eq!(
            worley::random(id, 5),
            (mix(id.wrapping_add(GOLDEN.wrapping_mul(6))) >> 8) as f32 / 16_777_216.0
        );
    }
}

#[test]
fn points_and_ids_are_as_defined() {
    cases(300).for_each(lists_the_defined_points::<2>);
    cases(100).for_each(lists_the_defined_points::<3>);
    cases(30).for_each(lists_the_defined_points::<4>);
}

fn sums_as_defined<const D: usize>(mut dice: Dice) {
    let settings = Settings {
        metric: worley::Metric::Euclidean,
        layout: Layout::Grid,
        points: 1,
        ..dice.layered_settings()
    };
    let settings = Settings { warp: settings.warp.min(1.0), ..settings };
    let far = dice.pick(&[5.0, 1e9]);
    let given = [(); D].map(|()| dice.between(-far, far));
    let sample = given.map(snap);
    let warp = |channel: usize| {
        let ratios = [settings.warp_frequency, 2.0, 0.5];
        octaves(settings, &sample, [32, settings.warp_octaves], ratios, |stream, at| {
            stream.gradient(at, channel)
        })
    };
    let noise = Gradient::new(settings.seed)
        .with_period(settings.period)
        .with_frequency(settings.warp_frequency);
    let found = noise.with_octaves(settings.warp_octaves, 2.0, 0.5).unwrap().value(given);
    assert!(
        (f64::from(found) - warp(0)).abs() < 3e-6,
        "gradient {found} at {given:?} of {settings:?}"
    );

    let warped: Vec<f64> =
        (0..D).map(|axis| sample[axis] + snap(f64::from(settings.warp) * warp(axis))).collect();
    let expected = octaves(
        settings,
        &warped,
        [0, settings.octaves],
        [1.0, settings.lacunarity, settings.gain],
        Stream::f1,
    );
    let found = settings.build().unwrap().value(Value::F1, given);
    assert!(
        (f64::from(found) - expected).abs() < 1e-5,
        "{found}, not {expected}, at {given:?} of {settings:?}"
    );
}

#[test]
fn octaves_and_warp_are_as_defined_a_billion_cells_out() {
    cases(600).for_each(sums_as_defined::<2>);
    cases(100).for_each(sums_as_defined::<3>);
    cases(10).for_each(sums_as_defined::<4>);
}

fn gradient_has_the_defined_bits<const D: usize>(mut dice: Dice) {
    let (settings, sample) = (dice.settings(), [(); D].map(|()| snap(dice.between(-1e3, 1e3))));
    let found = Gradient::new(settings.seed).with_period(settings.period).value(sample);
    let expected = Stream { settings, number: 32 }.rounded_gradient(&sample);
    assert_eq!(found.to_bits(), expected.to_bits(), "at {sample:?} of {settings:?}");
}

#[test]
fn gradient_noise_is_rounded_as_defined() {
    cases(500).for_each(gradient_has_the_defined_bits::<2>);
    cases(500).for_each(gradient_has_the_defined_bits::<3>);
    cases(500).for_each(gradient_has_the_defined_bits::<4>);
}
