//! Recipes as editors save them and as GLSL programmers type them.

use crate::{MUD, on_grid, parse};
use worley_recipe::{Recipe, tile};

fn mud() -> String {
    MUD.replace('\r', "")
}

#[test]
fn other_ways_of_saving_and_typing_give_the_same_recipe() {
    let clean = parse(MUD);
    for source in [
        mud().replace('\n', "\r\n"),
        mud().replace('\n', "\r"),
        mud().replace('\n', "\r\r\n"),
        format!("\u{feff}\n\n{}", mud().trim_end()),
        mud().replace('\n', " \t\n").replace("  ", "\t").replace(" = ", "\u{a0}=\u{a0}"),
        mud()
            .replace(")\n", ");\n")
            .replace("0.6", ".6f")
            .replace("2 *", "2. *")
            .replace("0.02", "2E-2"),
        mud().replace(", count", ",\n    count").replace(" + ", "\n  + ").replace("3)", "3,)"),
        mud().replace("count: 6", "count: /* wavy */ 6").replace("#86603c", "#86603C"),
        mud() + "// Trockener Lehm, größer: 泥 \u{fffd}",
    ] {
        let recipe = parse(&source);
        assert_eq!(
            (recipe.description(), recipe.params()),
            (clean.description(), clean.params()),
            "{source:?}"
        );
        assert!(
            on_grid(&recipe, &tile(&[16, 16])) == on_grid(&clean, &tile(&[16, 16])),
            "{source:?}"
        );
    }
}

#[test]
fn errors_keep_their_place_whatever_the_line_ends() {
    for line_end in ["\n", "\r\n", "\r"] {
        let source = format!(
            "\u{feff}{}",
            mud().replace("big.round", "/* é😀 */ bgi.round").replace('\n', line_end)
        );
        let error = Recipe::parse(&source).unwrap_err();
        assert_eq!((error.line, error.column, &source[error.span.clone()]), (8, 37, "bgi"));
        assert!(error.report("mud.worley", &source).contains("mud.worley:8:37"));
        let units: Vec<u16> = source.encode_utf16().collect();
        assert_eq!(String::from_utf16_lossy(&units[error.utf16_span(&source)]), "bgi");
    }
}

#[test]
fn utf16_is_named_as_the_cause() {
    let bytes: Vec<u8> =
        format!("\u{feff}{MUD}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let error = Recipe::parse(&String::from_utf8_lossy(&bytes)).unwrap_err();
    assert!(error.to_string().contains("save it again as UTF-8"), "{error}");
}

#[test]
fn rich_text_is_named_as_the_cause() {
    let error = Recipe::parse(&format!(r"{{\rtf1\ansi {MUD}}}")).unwrap_err();
    assert!(error.to_string().contains("save it as plain text"), "{error}");
}
