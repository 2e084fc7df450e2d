//! The engine, the recipe compiler and the baker, as WebAssembly.
//!
//! This is the package's inside: `js/` wraps it in the API that users see. Calls that can be hot
//! take numbers and typed arrays. The rest take and give JSON.

mod bake;
mod cells;
mod density;
mod image;
mod options;
mod pattern;
mod place;
mod recipe;
mod shader;

use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use worley::{Identity, MAX_COORDINATE, OptionInfo, OptionKind, Settings};
use worley_bake::{Encoding, Material, Quantity, Render, Target};
use worley_recipe::{LOOKS, Language, MAX_SOURCE_BYTES, Word, WordKind, functions, vocabulary};

type Result<T> = std::result::Result<T, JsError>;

fn refuse<T>(message: impl AsRef<str>) -> Result<T> {
    Err(JsError::new(message.as_ref()))
}

/// Everything that a user interface lists, as JSON.
#[wasm_bindgen]
pub fn catalog() -> String {
    let looks = LOOKS
        .iter()
        .map(|look| json!({ "name": look.name, "summary": look.summary(), "source": look.source }));
    let functions =
        functions().map(|f| json!({ "name": f.name, "usage": f.usage, "help": f.help }));
    json!({
        "options": Value::from_iter(Settings::OPTIONS.iter().map(describe)),
        "values": Quantity::names(),
        "identities": Identity::NAMES,
        "looks": Value::from_iter(looks),
        "functions": Value::from_iter(functions),
        "words": Value::from_iter(vocabulary().iter().map(describe_word)),
        "imageOptions": Value::from_iter(options::describe::<Render>().chain(options::describe::<Encoding>())),
        "materialOptions": Value::from_iter(options::describe::<Material>()),
        "languages": Language::NAMES,
        "targets": Target::NAMES,
        "maxCoordinate": MAX_COORDINATE,
        "maxSourceBytes": MAX_SOURCE_BYTES,
        "maxFileSamples": bake::MAX_SAMPLES,
    })
    .to_string()
}

fn describe(option: &OptionInfo) -> Value {
    let mut described = match option.kind {
        OptionKind::Whole { min, max } => json!({ "kind": "whole", "min": min, "max": max }),
        OptionKind::Number { min, max } => {
            json!({ "kind": "number", "min": as_written(min), "max": as_written(max) })
        }
        OptionKind::Choice(choices) => json!({ "kind": "choice", "choices": choices }),
        _ => json!({ "kind": "text" }),
    };
    described["name"] = option.name.into();
    described["help"] = option.help.into();
    described["default"] = Settings::default().get(option.name).into();
    described
}

fn describe_word(word: &Word) -> Value {
    let mut described = match word.kind {
        WordKind::Keyword => json!({ "kind": "keyword" }),
        WordKind::Setting => json!({ "kind": "setting" }),
        WordKind::Input => json!({ "kind": "input" }),
        WordKind::Function => json!({ "kind": "function" }),
        WordKind::Option(function) => json!({ "kind": "option", "of": function }),
        WordKind::CellValue => json!({ "kind": "member", "of": "cells" }),
        WordKind::PointValue => json!({ "kind": "member", "of": "point" }),
        WordKind::TopValue => json!({ "kind": "member", "of": "top" }),
        _ => json!({ "kind": "unknown" }),
    };
    described["name"] = word.name.as_str().into();
    described["usage"] = word.usage.as_str().into();
    described["help"] = word.help.as_str().into();
    described
}

/// 0.1 as 0.1, where widening it would give 0.10000000149.
fn as_written(number: f32) -> f64 {
    number.to_string().parse().expect("a float reads back")
}
