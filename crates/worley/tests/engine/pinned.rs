//! The pattern itself, as hashes of its values. No release may change a line of `pinned.txt`.
//!
//! Each line is `HASH DIMENSIONS VALUE OPTION=TEXT…`. The hash is 64-bit FNV-1a over the
//! little-endian bytes of both [`grids`], one after the other.

use worley::{Grid, Level, Settings, Value};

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
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
    format!("{:016x}", bits.flat_map(u32::to_le_bytes).fold(0xCBF2_9CE4_8422_2325, step))
}

fn requests() -> Vec<String> {
    let mut requests = Vec::new();
    for dimensions in 2..=4 {
        for layout in worley::Layout::NAMES {
            for value in Value::NAMES.iter().chain(&["id"]) {
                requests.push(format!("{dimensions} {value} seed=7 layout={layout}"));
            }
        }
        for options in [
            "metric=manhattan",
            "metric=chebyshev",
            "metric=minkowski:3.5",
            "jitter=0",
            "jitter=0.6 points=3",
            "phase=0.3",
            "layout=hex period=3,5,2,1",
            "layout=poisson period=2,1,1,2",
            "octaves=4 lacunarity=1.9 gain=0.6",
            "octaves=3 lacunarity=1.9 period=5,6,7,8",
            "warp=0.7 warp-frequency=0.6 warp-octaves=2",
        ] {
            for value in ["f1", "f2-f1", "smooth", "id"] {
                requests.push(format!("{dimensions} {value} seed=4000000000 {options}"));
            }
        }
    }
    requests
}

#[test]
fn pinned_values_are_the_same_on_every_level() {
    let lines = |level: Level| {
        requests().into_iter().map(move |request| format!("{} {request}", hash(&request, level)))
    };
    assert_eq!(PINS.lines().count(), requests().len());
    for level in Level::available() {
        lines(level).zip(PINS.lines()).for_each(|(line, pin)| assert_eq!(line, pin, "on {level}"));
    }
    report(format_args!("pinned values checked on {:?}", Level::available()));
}
