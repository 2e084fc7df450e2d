//! The functions that a shader may call, cut to what its calls to `cells` and `noise` need.

use worley::constants::{GOLDEN, GRADIENT_STREAMS, MIXERS, SINE_TERMS, SPREAD, STRIDE};
use worley::{Layout, Metric, Settings, Value};

use super::code::{float, hex, int, nested, per_axis};
use super::template::{Need, Template, constant};
use super::tile::Tile;
use crate::limits::{COUNT_ROUNDING, MAX_COUNT};
use crate::op::{DIRECTION_STREAM, RESEED_STRIDE, VECTOR_STREAM};

const AXES: [&str; 4] = ["x", "y", "z", "w"];

const TEXT: [&str; 8] = [
    include_str!("text/options.glsl"),
    include_str!("text/hash.glsl"),
    include_str!("text/frame.glsl"),
    include_str!("text/gradient.glsl"),
    include_str!("text/points.glsl"),
    SEARCH,
    include_str!("text/cells.glsl"),
    include_str!("text/helpers.glsl"),
];
const SEARCH: &str = include_str!("text/search.glsl");
const TILE: &str = include_str!("text/tile.glsl");

/// One use of cellular or gradient noise.
#[derive(Clone, Debug, Default)]
pub(super) struct Call {
    /// An option that changes at run time holds some value other than its default.
    pub settings: Settings,
    pub is_cells: bool,
    pub values: Vec<Value>,
    /// Whether anything is read of the nearest point.
    pub owner: bool,
}

type Feature = (&'static str, fn(&Call) -> bool);

/// What one call to `cells` may need and another not.
const FEATURES: [Feature; 12] = [
    ("f2", |call| call.depth() == 1),
    ("f3", |call| call.depth() == 2),
    ("f4", |call| call.depth() == 3),
    ("smooth", |call| call.reads(Value::Smooth)),
    ("borders", |call| call.reads(Value::Edge) || call.reads(Value::Round)),
    ("round", |call| call.reads(Value::Round)),
    ("hex", |call| call.settings.layout == Layout::Hex),
    ("poisson", |call| call.settings.layout == Layout::Poisson),
    ("animated", |call| call.settings.phase.is_some()),
    ("manhattan", |call| call.settings.metric == Metric::Manhattan),
    ("chebyshev", |call| call.settings.metric == Metric::Chebyshev),
    ("minkowski", |call| matches!(call.settings.metric, Metric::Minkowski(_))),
];

impl Call {
    fn reads(&self, value: Value) -> bool {
        self.values.contains(&value)
    }

    /// The rank of the farthest point that must be right, from 0.
    fn depth(&self) -> usize {
        let depths = self.values.iter().map(|value| match value {
            Value::F2 | Value::F2MinusF1 | Value::F1TimesF2 => 1,
            Value::F3 => 2,
            Value::F4 => 3,
            _ => 0,
        });
        depths.max().unwrap_or(0)
    }

    /// The frequency of the warp, and the lacunarity, where they are in use.
    pub fn factors(&self) -> impl Iterator<Item = f32> {
        let Settings { warp, warp_frequency, octaves, lacunarity, .. } = self.settings;
        (warp != 0.0)
            .then_some(warp_frequency)
            .into_iter()
            .chain((octaves > 1).then_some(lacunarity))
    }
}

/// A value's member of `WorleyCells`, its formula and its meaning.
pub(super) fn describe(value: Value) -> [String; 3] {
    let texts = match value {
        Value::F1 => ["f1", "f.x", "To the nearest point"],
        Value::F2 => ["f2", "f.y", "To the second nearest point"],
        Value::F3 => ["f3", "f.z", "To the third nearest point"],
        Value::F4 => ["f4", "f.w", "To the fourth nearest point"],
        Value::F2MinusF1 => ["f2_minus_f1", "f.y - f.x", "Zero on the borders"],
        Value::F1TimesF2 => ["f1_times_f2", "f.x * f.y", "The product of the two least distances"],
        Value::Edge => ["edge", "e.x", "To the nearest border"],
        Value::Round => {
            ["rounded", "worley_blend(e, o.smoothness)", "To the border, with round corners"]
        }
        Value::Smooth => ["smoothed", "worley_blend(f, o.smoothness)", "F1 without its creases"],
        Value::Random(n) => {
            let formula = format!("worley_random(cells.id, {})", int(n.cast_signed()));
            return [
                format!("random{n}"),
                formula,
                "The same throughout a cell, from 0 up to 1".into(),
            ];
        }
        Value::Offset(axis) => {
            return [format!("offset.{}", AXES[axis.min(3)]), String::new(), String::new()];
        }
        _ => unreachable!("this crate pins the engine's version, and a test exports every value"),
    };
    texts.map(str::to_owned)
}

pub(super) struct Library {
    pub template: Template,
    dimensions: usize,
    /// The greatest of the calls' depths.
    depth: usize,
}

impl Library {
    /// The caller adds the words for the options' defaults, and says how octaves are scaled.
    pub fn new(calls: &[Call], dimensions: usize, is_look: bool) -> Self {
        let depth = calls.iter().map(Call::depth).max().unwrap_or(0);
        let mut library = Self { template: Template::default(), dimensions, depth };
        library.features(calls);
        library.values(calls);
        library.metrics();
        library.axes(is_look);
        library.hash();
        library.helpers();
        let template = &mut library.template;
        let period = is_look
            || calls.iter().any(|call| call.settings.period[..dimensions] != [0; 4][..dimensions]);
        template.flag("look", is_look);
        template.flag("period", period);
        for (name, function) in [("wrap", "worley_wrap"), ("wrap_near", "worley_wrap_near")] {
            template.word(
                name,
                if period {
                    format!("{function}({{0}}, frame.period)")
                } else {
                    "uvecD({0})".into()
                },
            );
        }
        for off in ["table", "uniforms", "uneven", "tile", "broad", "sifted"] {
            template.flag(off, false);
        }
        template.list("lanes", []);
        library
    }

    fn features(&mut self, calls: &[Call]) {
        let template = &mut self.template;
        let cells: Vec<&Call> = calls.iter().filter(|call| call.is_cells).collect();
        for (name, needs) in FEATURES {
            template.set_need(
                name,
                match cells.iter().filter(|call| needs(call)).count() {
                    0 => Need::None,
                    count if count == cells.len() => Need::All,
                    _ => Need::Some,
                },
            );
        }
        // A depth that every call has needs no line of its own.
        template.word("depth", "x");
        for (name, lane) in [("f2", "y"), ("f3", "z"), ("f4", "w")] {
            if template.need(name) == Need::All {
                template.word("depth", lane);
                template.flag(name, false);
            }
        }
        let any = |needs: fn(&Settings) -> bool| cells.iter().any(|call| needs(&call.settings));
        template.flag("cells", !cells.is_empty());
        template.flag("deep", ["f2", "f3", "f4", "smooth"].iter().any(|name| template.has(name)));
        template.flag("blends", template.has("smooth") || template.has("round"));
        template.flag("owner", template.has("borders") || cells.iter().any(|call| call.owner));
        template.flag("crowded", template.has("poisson") || any(|settings| settings.points > 1));
        template.flag("jitter", any(|settings| settings.jitter != 1.0));
        template
            .flag("placed", ["jitter", "animated", "hex"].iter().any(|name| template.has(name)));
        template.flag("euclidean", any(|settings| settings.metric == Metric::Euclidean));
        template.flag("fractal", any(|settings| settings.octaves > 1));
        template.flag("warp", any(|settings| settings.warp != 0.0));
        template.flag("scaled", calls.iter().any(|call| call.factors().count() > 0));

        let optional: Vec<&str> = self.optional().map(|feature| feature.0).collect();
        let constants = optional.iter().enumerate().map(|(bit, name)| {
            vec![("constant", constant(name)), ("bit", format!("{}u", 1 << bit))]
        });
        self.template.list("optional", constants);
        self.template.flag("optional", !optional.is_empty());
        self.template
            .word("features_parameter", if optional.is_empty() { "" } else { ", uint features" });
    }

    fn optional(&self) -> impl Iterator<Item = Feature> {
        FEATURES.into_iter().filter(|feature| self.template.need(feature.0) == Need::Some)
    }

    /// What a call passes as `features`, unless all calls are alike.
    pub fn features_of(&self, call: &Call) -> Option<String> {
        let asked: Vec<String> = self
            .optional()
            .filter(|feature| feature.1(call))
            .map(|feature| constant(feature.0))
            .collect();
        self.template
            .has("optional")
            .then(|| if asked.is_empty() { "0u".into() } else { asked.join(" | ") })
    }

    fn values(&mut self, calls: &[Call]) {
        let mut values: Vec<[String; 3]> =
            calls.iter().flat_map(|call| &call.values).map(|&value| describe(value)).collect();
        values.retain(|[_, formula, _]| !formula.is_empty());
        values.sort();
        values.dedup();
        let distances =
            values.iter().any(|[_, formula, _]| formula.contains("f.") || formula.contains("(f,"));
        self.template.flag("distances", distances);
        self.template.list(
            "values",
            values
                .into_iter()
                .map(|texts| ["member", "formula", "help"].into_iter().zip(texts).collect()),
        );
    }

    fn metrics(&mut self) {
        let template = &mut self.template;
        let others =
            ["manhattan", "chebyshev", "minkowski"].into_iter().filter(|name| template.has(name));
        let others = others.map(constant).collect::<Vec<_>>().join(" | ");
        let rank = if others.is_empty() { "worley_square({0})" } else { "worley_rank({0}, o)" };
        template.word("rank", rank);
        for (name, euclidean) in [("distance", "sqrt({0})"), ("rank_of", "{0} * {0}")] {
            template.word(
                name,
                match (others.is_empty(), template.has("euclidean")) {
                    (true, _) => euclidean.to_owned(),
                    (false, false) => "{0}".to_owned(),
                    (false, true) => format!("choose(worley_has(o, {others}), {{0}}, {euclidean})"),
                },
            );
        }
    }

    fn axes(&mut self, is_look: bool) {
        let (template, axes) = (&mut self.template, &AXES[..self.dimensions]);
        let each = |axes: &[&str], pattern: &str| -> Vec<String> {
            axes.iter().map(|axis| pattern.replace('#', axis)).collect()
        };
        let words = |n: usize| vec![("axis", axes[n].into()), ("index", float(n as f32))];
        template.list("axes", (0..axes.len()).rev().map(words));
        let carries =
            axes.windows(2).map(|pair| vec![("axis", pair[0].into()), ("next", pair[1].into())]);
        template.list("carries", carries);
        template.word("last_axis", axes[axes.len() - 1]);
        template.word("xy", axes.concat());
        template.word("hop", axes.join(", "));
        template.word("row_sum", each(&axes[1..], "{0}.#").join(" + "));
        template.word("greatest", nested("max", each(axes, "{0}.#")));
        template.word("least", nested("min", each(axes, "{0}.#")));
        let summed = axes[2..].iter().rev().chain(&axes[..2]);
        let squares = summed.map(|axis| format!("{{0}}.{axis} * {{0}}.{axis}"));
        template.word("squares", squares.collect::<Vec<_>>().join(" + "));
        // A cell has room for 32 slots, and an axis for 64 cells.
        let places =
            axes.iter().zip(0..).map(|(axis, n)| format!("{} * {{0}}.{axis}", 32 << (6 * n)));
        template.word("order", places.collect::<Vec<_>>().join(" + "));
        template.word("mixed", each(axes, "worley_mix({0}.#)").join(", "));
        for (name, operator) in [("sum", " + "), ("product", " * "), ("either", " | ")] {
            template.word(name, each(axes, "{0}.#").join(operator));
        }
        template.word("each", "each(uvecD, {0})");
        // A recipe's positions have three coordinates in 2D too.
        let flat = is_look && self.dimensions == 2;
        template.flag("solid", !flat);
        template.word("Vector", if is_look { "vec3" } else { "vecD" });
        template.word("lower", if flat { "{0}.xy" } else { "{0}" });
        template.word("lift", if flat { "vec3({0}, 0.0)" } else { "{0}" });
    }

    fn hash(&mut self) {
        let (template, dimensions) = (&mut self.template, self.dimensions);
        let spread = |power: usize| {
            if power == 0 { "1u".into() } else { hex(SPREAD.wrapping_pow(power as u32)) }
        };
        template.word("golden", hex(GOLDEN));
        template.word("mixer0", hex(MIXERS[0]));
        template.word("mixer1", hex(MIXERS[1]));
        template.word("strides", per_axis(dimensions, |axis| hex(STRIDE[axis])));
        template.word("spreads", per_axis(dimensions, spread));
        template.word("ordinals", per_axis(dimensions, |axis| format!("{}u", axis + 1)));
        template.word("waves", GRADIENT_STREAMS);
        template.list(
            "channels",
            (0..dimensions).map(|n| {
                let factor =
                    if n == 0 { String::new() } else { format!(" * {}", spread(n * dimensions)) };
                vec![("axis", AXES[n].to_owned()), ("channel_spread", factor)]
            }),
        );
        let horner = SINE_TERMS[1..].iter().fold(float(SINE_TERMS[0]), |sum, &term| {
            let sum = if sum.contains(' ') { format!("({sum})") } else { sum };
            format!("{sum} * s {} {}", if term < 0.0 { '-' } else { '+' }, float(term.abs()))
        });
        template.word("sine_polynomial", horner);
    }

    fn helpers(&mut self) {
        let template = &mut self.template;
        template.word("count_rounding", float(COUNT_ROUNDING));
        template.word("max_count", float(MAX_COUNT));
        template.word("reseed_stride", hex(RESEED_STRIDE));
        template.word("vector_stream", float(VECTOR_STREAM));
        template.word("direction_stream", float(DIRECTION_STREAM));
        template.list(
            "widths",
            ["", "2", "3", "4"].map(|width| {
                let (ty, splat, dot) = match width {
                    "" => ("float".into(), "{0}".into(), "{0} * {1}"),
                    _ => (format!("vec{width}"), format!("vec{width}({{0}})"), "dot({0}, {1})"),
                };
                vec![("T", ty), ("width", width.into()), ("splat", splat), ("dot", dot.into())]
            }),
        );
    }

    /// The search is the same for one sample and for a tile: only what it keeps track of differs.
    fn search_for(&mut self, found: &str, stem: &str) {
        self.template.word("Found", found);
        for function in ["visit", "adjacent", "widen", "search", "consider", "reach"] {
            self.template.word(function, format!("{stem}_{function}"));
        }
    }

    pub fn text(mut self, tile: Option<Tile>) -> String {
        if let Some(tile) = tile {
            tile.describe(&mut self.template, &AXES[..self.dimensions], self.depth);
        }
        self.search_for("WorleyFound", "worley");
        let mut text = self.template.expand(&TEXT.join("\n"));
        if tile.is_some() {
            self.search_for("WorleyTile", "worley_tile");
            text += &self.template.expand(&["", TILE, SEARCH].join("\n"));
        }
        text.replace("vecD", &format!("vec{}", self.dimensions))
    }
}
