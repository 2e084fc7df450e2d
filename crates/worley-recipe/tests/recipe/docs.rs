//! docs/language.md says what the code does.

use crate::on_grid;
use worley::{OptionKind, Settings};
use worley_recipe::{Recipe, functions, tile};

const REFERENCE: &str = include_str!("../../../../docs/language.md");

#[test]
fn the_examples_run_in_2d_and_3d() {
    let blocks = REFERENCE.split("```").filter_map(|block| block.strip_prefix("worley"));
    // A block that opens with a file's name is that file.
    let read = |path: &str| {
        let opening = format!("// {path}");
        Ok(blocks
            .clone()
            .find(|block| block.trim_start().starts_with(&opening))
            .unwrap()
            .to_owned())
    };
    let recipes = blocks.clone().filter(|block| block.contains("out "));
    let recipes: Vec<_> = recipes.map(|block| Recipe::parse_with(block, read).unwrap()).collect();
    assert!(!recipes.is_empty());
    for recipe in recipes {
        for size in [&[16, 16][..], &[8, 8, 8]] {
            let outputs = on_grid(&recipe, &tile(size));
            assert!(outputs.iter().all(|bits| bits[3..] != bits[..bits.len() - 3]));
        }
    }
}

#[test]
fn every_function_is_listed() {
    for function in functions() {
        let row = format!("| `{}` | {} |", function.usage, function.help);
        assert!(REFERENCE.contains(&row), "{row}");
    }
}

#[test]
fn every_helper_is_listed() {
    for helper in crate::parse(r#"use "helpers"; out v = 1"#).functions() {
        let row = format!("| `{}` | {} |", helper.usage, helper.help);
        assert!(!helper.help.is_empty() && REFERENCE.contains(&row), "{row}");
    }
}

#[test]
fn options_are_listed_with_the_engines_defaults_and_ranges() {
    for option in
        Settings::OPTIONS.iter().filter(|option| !["seed", "phase"].contains(&option.name))
    {
        let start = format!("| `{}` |", option.name.replace('-', "_"));
        let row = REFERENCE.lines().find(|line| line.starts_with(&start)).unwrap().replace('`', "");
        let range = match option.kind {
            OptionKind::Whole { min, max } => format!("{min} to {max}"),
            OptionKind::Number { min, max } => format!("{min} to {max}"),
            OptionKind::Choice(names) => names.join(", ").replace(":P", "(3)"),
            kind => panic!("no text to look for with {kind:?}"),
        };
        let default = format!("| {} |", Settings::default().get(option.name).unwrap());
        assert!(row.contains(&range) && row.contains(&default), "{row}");
    }
}
