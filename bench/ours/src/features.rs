//! The features whose costs are timed, through Rust and through the other interfaces.

use std::hint::black_box;

use harness::{VARIANTS, Variant};
use worley::{Layout, Metric, Settings, Value, Worley};

/// A pattern and a value, by name. `None` asks for ids.
pub fn features() -> Vec<(String, Worley, Option<Value>)> {
    let cells = black_box(Worley::new(9));
    let values = Value::NAMES.iter().map(|name| (name.to_string(), cells, name.parse().ok()));
    let variants = VARIANTS.iter().map(|&(name, variant)| (name, varied(cells, variant)));
    let patterns = variants.chain([
        ("hex", cells.with_layout(Layout::Hex)),
        ("poisson", cells.with_layout(Layout::Poisson)),
        ("points-4", cells.with_points(4)),
        ("animated", cells.with_phase(0.3)),
    ]);
    let patterns = patterns.map(|(name, cells)| (name.to_string(), cells, Some(Value::F1)));
    let warped = varied(cells, Variant::Warp(0.3));
    let borders =
        [Value::Edge, Value::Round].map(|value| (format!("warped-{value}"), warped, Some(value)));
    values.chain([("id".into(), cells, None)]).chain(patterns).chain(borders).collect()
}

fn varied(cells: Worley, variant: Variant) -> Worley {
    match variant {
        Variant::Plain => cells,
        Variant::Manhattan => cells.with_metric(Metric::Manhattan),
        Variant::Chebyshev => cells.with_metric(Metric::Chebyshev),
        Variant::Minkowski(power) => cells.with_metric(Metric::Minkowski(power)),
        Variant::HalfJitter => cells.with_jitter(0.5),
        Variant::Period(period) => cells.with_period([period; 4]),
        Variant::Octaves(count, lacunarity) => cells.with_octaves(count, lacunarity, 0.5),
        Variant::Warp(amount) => cells.with_warp(amount, 1.0, 1),
    }
}

/// The options that aren't at their defaults, as the command names and spells them.
pub fn options(cells: &Worley) -> impl Iterator<Item = (&'static str, String)> {
    Settings::OPTIONS.iter().filter_map(|option| {
        let text = cells.settings().get(option.name)?;
        (Settings::default().get(option.name).as_ref() != Some(&text))
            .then_some((option.name, text))
    })
}

/// Prints them all as JSON, for the suites in other languages. A period of 0 is none.
pub fn print() {
    let describe = |(name, cells, value): (String, Worley, Option<Value>)| {
        let typed = |text: String| text.parse().unwrap_or(serde_json::Value::String(text));
        let options: serde_json::Map<_, _> =
            options(&cells).map(|(name, text)| (name.into(), typed(text))).collect();
        let value = value.map_or("id".into(), |value| value.to_string());
        let period = cells.settings().period[0];
        serde_json::json!({ "name": name, "value": value, "options": options, "period": period })
    };
    println!("{}", features().into_iter().map(describe).collect::<serde_json::Value>());
}
