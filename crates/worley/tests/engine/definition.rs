//! docs/pattern.md, written out again in plain scalar code, gives the engine's points and sums.

use std::f64::consts::TAU;

use worley::{Density, Gradient, Layout, Settings, Value};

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

fn field(key: u32, number: usize) -> u32 {
    key.wrapping_mul(SPREAD.wrapping_pow(number as u32))
}

/// A density at a position.
type Reading<'a> = &'a dyn Fn(&[f64]) -> f32;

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

    /// The id and the key of a slot, for spaced points and those of a density.
    fn stored(&self, cell: &[i64], slot: u32) -> (u32, u32) {
        let seed = self.key(cell).wrapping_add(self.hashes(cell)[0] >> 1);
        let id = mix(seed.wrapping_add(slot.wrapping_mul(GOLDEN)));
        (id, next(id | 1))
    }

    /// A stratum's candidate: its place in 2048ths of a cell, its priority and its id.
    fn candidate(&self, stratum: &[i64]) -> (Vec<i64>, u32, u32) {
        let cell: Vec<_> = stratum.iter().map(|s| s >> 1).collect();
        let (axes, wrapped) = (0..stratum.len(), self.wrapped(&cell));
        let half = |axis: usize| stratum[axis] as u32 & 1;
        let (id, key) = self.stored(&cell, axes.clone().map(|axis| half(axis) << axis).sum());
        let place =
            axes.clone().map(|axis| stratum[axis] * 1024 + i64::from(field(key, axis) >> 22));
        let low: u32 = axes.map(|axis| ((wrapped[axis] << 1 | half(axis)) & 3) << (2 * axis)).sum();
        (place.collect(), field(key, 5) >> 8 << 6 | low, id)
    }

    /// Whether a stratum's candidate is left after so many rounds.
    fn survives(&self, stratum: &[i64], rounds: u32) -> bool {
        let (place, priority, _) = self.candidate(stratum);
        let centre: Vec<_> = stratum.iter().map(|&s| s as f64).collect();
        rounds == 0
            || !around(&centre, -2, 5).any(|rival| {
                let (other, theirs, _) = self.candidate(&rival);
                let is_later = rival.iter().rev().gt(stratum.iter().rev());
                place.iter().zip(other).map(|(a, b)| (a - b).pow(2)).sum::<i64>() < 2048 * 2048
                    && (theirs > priority || (theirs == priority && is_later))
                    && self.survives(&rival, rounds - 1)
            })
    }

    /// Adds the points of a node of a cell's tree, which has one if its reading is over `threshold`.
    fn grow(
        &self,
        (cell, density): (&[i64], Reading),
        (corner, level, slot, threshold): (Vec<f64>, u32, u32, f32),
        points: &mut Vec<(u32, Vec<f64>, u32)>,
    ) {
        let (axes, side) = (cell.len(), 0.5f64.powi(level as i32));
        let reading = density(&corner.iter().map(|x| x + side / 2.0).collect::<Vec<_>>());
        let (room, (id, key)) = (1u32 << (axes as u32 * level), self.stored(cell, slot));
        let (key, has, splits) = (
            if slot == 0 { self.key(cell) } else { key },
            reading > threshold,
            reading > room as f32,
        );
        if has && !splits {
            let place =
                |axis: usize| corner[axis] + snap(f64::from(field(key, axis) >> 12) / ONE * side);
            points.push((slot, (0..axes).map(place).collect(), id));
        }
        let dice = mix(key.wrapping_add(level.wrapping_mul(GOLDEN)));
        for j in (0..1u32 << axes).filter(|_| splits || level < 3) {
            let part = dice ^ (j >> 1) ^ if j % 2 == 1 { (1 << axes) - 1 } else { 0 };
            let corner =
                (0..axes).map(|axis| corner[axis] + f64::from(part >> axis & 1) * side / 2.0);
            let threshold = match j {
                0 if has && splits => 0.0,
                0 => f32::INFINITY,
                _ => room as f32 * (j as f32 + (dice >> 8) as f32 / 16_777_216.0),
            };
            self.grow(
                (cell, density),
                (corner.collect(), level + 1, slot + j * room, threshold),
                points,
            );
        }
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

fn varied_points_follow_the_page<const D: usize>(mut dice: Dice) {
    let settings = Settings { seed: dice.bits() as u32, ..Settings::default() };
    let (stream, cell) =
        (Stream { settings, number: 0 }, [(); D].map(|()| dice.between(-1e9, 1e9) as i64));
    let (min, max) = (cell.map(|x| x as f64), cell.map(|x| x as f64 + 1.0));
    let listed = |cells: worley::Graded| -> Vec<_> {
        let points =
            cells.points(min, max).unwrap().filter(|point| point.cell.map(i64::from) == cell);
        points.map(|point| (point.position.to_vec(), point.id)).collect()
    };

    let (plain, variety) = (settings.build().unwrap(), dice.between(0.0, 1.0) as f32);
    let u = (field(stream.key(&cell), 4) >> 12) as f32 / ONE as f32;
    let u4 = (u * u) * (u * u);
    let weight = variety.sqrt() * u4 + 2.4 * variety * variety * ((u4 * u4) * (u4 * u4));
    let point = plain.with_variety(variety).points(min, max).unwrap().next().unwrap();
    assert_eq!(f64::from(point.weight), snap(weight.into()));

    let density = |at: &[f64]| (1.0 + 80.0 * (at[0] + at[1]).rem_euclid(1.0).powi(3)) as f32;
    let mut points = Vec::new();
    stream.grow((&cell, &density), (min.to_vec(), 0, 0, 0.0), &mut points);
    points.sort_by_key(|point| point.0);
    let points: Vec<_> = points.into_iter().map(|(_, position, id)| (position, id)).collect();
    assert_eq!(listed(plain.with_density(Density::from_fn(density)).unwrap()), points);

    if D < 4 {
        let strata = around(&min.map(|x| 2.0 * x), 0, 2).collect::<Vec<_>>().into_iter();
        let winners = strata.filter(|stratum| stream.survives(stratum, if D == 2 { 3 } else { 1 }));
        let points = winners.map(|stratum| stream.candidate(&stratum));
        let points: Vec<(Vec<_>, _)> = points
            .map(|(place, _, id)| (place.iter().map(|&x| x as f64 / 2048.0).collect(), id))
            .collect();
        assert_eq!(listed(plain.with_layout(Layout::Spaced).into()), points);
    }
}

#[test]
fn weights_densities_and_spaced_points_follow_the_page() {
    cases(60).for_each(varied_points_follow_the_page::<2>);
    cases(30).for_each(varied_points_follow_the_page::<3>);
    cases(3).for_each(varied_points_follow_the_page::<4>);
}
