//! Recipes and links that people have stored must give the same bits in every later release.
//!
//! A line of `pinned.txt` is a look or a file in `stored`, the hashes of an image and of a volume,
//! and any parameters. Lines and files are added, and never changed.

use crate::{on_grid, parse};
use worley::Settings;
use worley_recipe::{LOOKS, Level, Look, ParamKind, Recipe, functions, tile};

const PINS: &str = include_str!("pinned.txt");

/// 64-bit FNV-1a of every output's little-endian bytes, in the order of the outputs.
pub fn hash(recipe: &Recipe, size: &[usize]) -> u64 {
    let outputs = on_grid(&recipe.clone().with_shape(size), &tile(size));
    let bytes = outputs.into_iter().flatten().flat_map(u32::to_le_bytes);
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

fn source(name: &str) -> String {
    let file = format!("{}/tests/recipe/stored/{name}", env!("CARGO_MANIFEST_DIR"));
    Look::named(name).map_or_else(|_| std::fs::read_to_string(file).unwrap(), |l| l.source.into())
}

/// The line as this build would write it.
fn repeat(line: &str, level: Level) -> String {
    let mut words: Vec<String> = line.split(' ').map(String::from).collect();
    let mut recipe = parse(&source(&words[0])).with_seed(7).with_phase(0.25).with_level(level);
    for (name, text) in words[3..].iter().map(|word| word.split_once('=').unwrap()) {
        recipe.set(name, text).unwrap();
    }
    words[1] = format!("{:016x}", hash(&recipe, &[96, 64]));
    words[2] = format!("{:016x}", hash(&recipe, &[16, 12, 8]));
    words.join(" ")
}

#[test]
fn recipes_have_their_pinned_bits_on_every_level() {
    for level in Level::available() {
        let found = PINS.lines().map(|line| repeat(line, level));
        let changed: Vec<_> = found.filter(|line| !PINS.lines().any(|pin| pin == line)).collect();
        assert!(changed.is_empty(), "{level} gives\n{}", changed.join("\n"));
    }
}

/// It uses another file, which a line of `pinned.txt` cannot give it.
#[test]
fn rain_has_its_pinned_bits() {
    let rain = Recipe::parse_with(&source("rain.worley"), |path| Ok(source(path))).unwrap();
    for level in Level::available() {
        let rain = rain.clone().with_seed(7).with_phase(0.25).with_level(level);
        let hashes = [hash(&rain, &[96, 64]), hash(&rain, &[16, 12, 8])];
        assert_eq!(format!("{hashes:016x?}"), "[784a8b4df32a28fc, 029a2bbf284176b7]", "{level}");
    }
}

#[test]
fn every_parameter_of_every_look_has_a_pin() {
    for look in LOOKS {
        let lines = PINS.lines().filter(|line| line.split(' ').next() == Some(look.name));
        let lines: String = lines.collect();
        // A line cannot hold a picture, so an image is pinned as the placeholder.
        let recipe = parse(look.source);
        for param in recipe.params().iter().filter(|it| !matches!(it.kind, ParamKind::Image { .. }))
        {
            assert!(lines.contains(&format!(" {}=", param.name)), "{} {}", look.name, param.name);
        }
    }
}

#[test]
fn every_function_and_option_is_in_a_stored_recipe() {
    let names = PINS.lines().filter_map(|line| line.split(' ').next());
    let stored: String = names.filter(|name| name.ends_with(".worley")).map(source).collect();
    let calls = functions().map(|function| format!(" {}(", function.name));
    let options = Settings::OPTIONS.iter().map(|o| format!(" {}:", o.name.replace('-', "_")));
    let missing: Vec<_> = calls.chain(options).filter(|text| !stored.contains(text)).collect();
    assert!(missing.is_empty(), "add a stored recipe that has {missing:?}");
}
