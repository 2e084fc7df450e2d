//! The pattern itself, as hashes of its values. No release may change a line of `pinned.txt`.
//!
//! Each line is `HASH DIMENSIONS VALUE OPTION=TEXT…`. The hash is 64-bit FNV-1a over the
//! little-endian bytes of both [`grids`], one after the other.

use worley::{Density, Grid, Layout, Level, Output, Samples, Settings, Value, Worley};

use crate::cases::{fill, ids, report};

const PINS: &str = include_str!("pinned.txt");

/// A fine grid around the origin, and a coarse one far from it.
fn grids(dimensions: usize) -> [Grid; 2] {
    let size = &[24, 12, 2, 1][..dimensions];
    [
        Grid::new(size, 0.0625).with_origin(&[-0.75, -0.25, 0.3, 0.6][..dimensions]),
        Grid::new(size, 0.37).with_origin(&[1e9, -12345.5, 77.0, -1e6][..dimensions]),
    ]
}

fn hash(request: &str, level: Level) -> String {
    let words: Vec<&str> = request.split(' ').collect();
    let mut settings = Settings::default();
    for (name, text) in words[2..].iter().map(|word| word.split_once('=').unwrap()) {
        if name == "period" {
            settings
                .period
                .iter_mut()
                .zip(text.split(','))
                .for_each(|(period, text)| *period = text.parse().unwrap());
        } else {
            settings.set(name, text).unwrap();
        }
    }
    let cells = settings.build().unwrap().with_level(level);
    let bits = grids(words[0].parse().unwrap()).into_iter().flat_map(|grid| match words[1] {
        "id" => ids(&cells, &grid, grid.len()),
        value => fill(&cells, &grid, grid.len(), value.parse().unwrap())
            .into_iter()
            .map(f32::to_bits)
            .collect(),
    });
    fnv(bits)
}

fn fnv(bits: impl Iterator<Item = u32>) -> String {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
    format!("{:016x}", bits.flat_map(u32::to_le_bytes).fold(0xCBF2_9CE4_8422_2325, step))
}

#[test]
fn pinned_values_are_the_same_on_every_level() {
    for level in Level::available() {
        let lines = PINS.lines().map(|pin| {
            let request = pin.split_once(' ').unwrap().1;
            (format!("{} {request}", hash(request, level)), pin)
        });
        let changed: Vec<_> =
            lines.filter(|(line, pin)| line != pin).map(|(line, _)| line).collect();
        assert!(changed.is_empty(), "on {level}:\n{}", changed.join("\n"));
    }
    report(format_args!("pinned values checked on {:?}", Level::available()));
}

#[test]
fn every_value_of_every_layout_is_pinned() {
    for (dimensions, layout) in
        (2..=4).flat_map(|n| Layout::NAMES.iter().map(move |&name| (n, name)))
    {
        for value in
            Value::NAMES.iter().chain(&["id"]).filter(|_| (dimensions, layout) != (4, "spaced"))
        {
            let request = format!(" {dimensions} {value} seed=7 layout={layout}");
            assert!(PINS.lines().any(|pin| pin.ends_with(&request)), "{request}");
        }
    }
}

/// What a line of `pinned.txt` can't ask for.
#[test]
fn pinned_densities_slopes_and_neighbours() {
    let density =
        Density::from_array(vec![1.0, 90.0, 7.0, 2.0], &[2, 2], &[0.0; 2], &[1.0; 2]).unwrap();
    for level in Level::available() {
        let pattern = Worley::new(7).with_variety(0.4).with_period([2; 3]).with_level(level);
        let cells = pattern.with_warp(0.2, 1.0, 1).with_density(density.clone()).unwrap();
        let hashes = [2, 3].map(|dimensions| {
            let ([grid, _], jacobian) = (grids(dimensions), [2.0, 0.5, -1.0]);
            let [mut round, mut slope, mut size] = [(); 3].map(|()| vec![0.0; grid.len()]);
            let [mut second, mut crack] = [(); 2].map(|()| vec![0; grid.len()]);
            let outputs = &mut [
                Output::Value(Value::Round, &mut round),
                Output::Slope(Value::Smooth, 0, &mut slope),
                Output::Value(Value::Size, &mut size),
                Output::Second(&mut second),
                Output::Crack(&mut crack),
            ];
            cells
                .fill_many(Samples::from(&grid).with_jacobian(&jacobian[..dimensions], 1), outputs)
                .unwrap();
            fnv([round, slope, size]
                .concat()
                .into_iter()
                .map(f32::to_bits)
                .chain(second)
                .chain(crack))
        });
        assert_eq!(hashes, ["c6ac39e8ee450724", "7547a2ae9d9a18df"], "on {level}");
    }
}
