//! What every built-in look promises.

use crate::{on_grid, parse};
use std::fmt::Write;
use worley_recipe::{LOOKS, Level, Recipe, tile};

/// 64-bit FNV-1a of every output's little-endian bytes, in the order of the outputs.
fn hash(recipe: &Recipe, size: &[usize]) -> u64 {
    let outputs = on_grid(&recipe.clone().with_shape(size), &tile(size));
    let bytes = outputs.into_iter().flatten().flat_map(u32::to_le_bytes);
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

fn pins(level: Level) -> String {
    let mut text = String::new();
    for look in LOOKS {
        let recipe = parse(look.source).with_seed(7).with_phase(0.25).with_level(level);
        let (image, volume) = (hash(&recipe, &[96, 64]), hash(&recipe, &[16, 12, 8]));
        writeln!(text, "{} {image:016x} {volume:016x}", look.name).unwrap();
    }
    text
}

/// After changing a look on purpose: `WORLEY_REPIN=1 cargo test --release -p worley-recipe pinned`.
#[test]
fn pinned_looks_have_the_same_bits_on_every_level() {
    let mut pinned = include_str!("pinned.txt").replace('\r', "");
    if std::env::var_os("WORLEY_REPIN").is_some() {
        pinned = pins(Level::best());
        std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recipe/pinned.txt"), &pinned)
            .unwrap();
    }
    for level in Level::available() {
        assert_eq!(
            pins(level),
            pinned,
            "on {level}; if a look was meant to change, set WORLEY_REPIN=1"
        );
    }
}

/// Rounding moves a position slightly from one tile to the next, so a few samples cross a border.
#[test]
fn looks_tile_along_every_axis() {
    for look in LOOKS {
        for size in [&[64, 32][..], &[16, 16, 8]] {
            let recipe = parse(look.source).with_shape(size).with_phase(0.3);
            let home = on_grid(&recipe, &tile(size)).concat();
            for axis in 0..size.len() {
                let start: Vec<_> = (0..size.len())
                    .map(|a| if a == axis { -(size[a] as i64) } else { 0 })
                    .collect();
                let next = on_grid(&recipe, &tile(size).chunk(start, size)).concat();
                let differs =
                    |&(&a, &b): &(&u32, &u32)| (f32::from_bits(a) - f32::from_bits(b)).abs() > 0.02;
                let changed = home.iter().zip(&next).filter(differs).count();
                assert!(changed * 200 < home.len(), "{} in {size:?} along axis {axis}", look.name);
            }
        }
    }
}

#[test]
fn every_file_in_looks_is_built_in() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/looks")).unwrap();
    let mut files: Vec<_> =
        files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    let mut names: Vec<_> = LOOKS.iter().map(|look| format!("{}.worley", look.name)).collect();
    files.sort();
    names.sort();
    assert_eq!(files, names);
}
