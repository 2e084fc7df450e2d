//! One pattern of the engine as a shader.

use worley::{Identity, Layout, Metric, Octave, OptionKind, Settings, Value, Worley};

use super::call::Call;
use super::map::DensityMap;
use super::options::{self, Uniforms, numbers, rows};
use super::{Draft, Language, Shader, search};
use crate::form::{Access, Expr, Library, Role, Scalar, Static, Ty};

/// The uniforms are [`Noise::numbers`], the period, and then four rows for each octave of the cells
/// and of the warp.
const PERIOD_ROW: usize = 5;
const FIRST_LAYER_ROW: usize = 6;

#[derive(Clone, Debug)]
pub(super) struct Noise {
    pub pattern: Worley,
    pub values: Vec<Value>,
    pub identities: Vec<Identity>,
    pub has_slopes: bool,
    pub map: Option<DensityMap>,
}

impl Noise {
    /// What it asks of the search. With uniforms, all that they can change is set to one value that
    /// keeps its code.
    pub fn call(&self, shader: &Shader) -> Call {
        let mut settings = *self.pattern.settings();
        if shader.uniforms {
            let Settings { layout, points, variety, metric, phase, period, octaves, .. } = settings;
            settings = Settings {
                layout,
                points: points.min(2),
                jitter: if layout == Layout::Spaced { 1.0 } else { 0.0 },
                variety: if variety > 0.0 { 0.5 } else { 0.0 },
                metric: if matches!(metric, Metric::Minkowski(_)) {
                    Metric::Minkowski(3.0)
                } else {
                    metric
                },
                phase: phase.and(Some(0.0)),
                period: [u32::from(period[..shader.dimensions].iter().any(|&cells| cells > 0)); 4],
                octaves: octaves.min(2),
                warp: if shader.tile.is_some() { 0.0 } else { 1.0 },
                ..Settings::default()
            };
        }
        Call {
            settings,
            // The jitter is open to the caller unless it is 1.
            adjustable: (settings.jitter != 1.0).then_some("jitter").into_iter().collect(),
            is_cells: true,
            is_tiled: shader.tile.is_some(),
            density: usize::from(self.map.is_some()),
            values: self.values.clone(),
            identities: self.identities.clone(),
            ..Call::default()
        }
    }

    pub fn uniforms(&self) -> Vec<[u32; 4]> {
        let settings = self.pattern.settings();
        let mut rows = rows(self.numbers().iter().map(|(_, value)| value));
        rows.resize(PERIOD_ROW, [0; 4]);
        rows.push(settings.period);
        for (layers, room) in [
            (settings.cell_layers(), most("octaves")),
            (settings.warp_layers(), most("warp-octaves")),
        ] {
            let end = rows.len() + 4 * room;
            rows.extend(layers.iter().flat_map(layer_rows));
            rows.resize(end, [0; 4]);
        }
        rows
    }

    /// The members of `WorleyOptions` that a uniform can hold, but for the period.
    fn numbers(&self) -> Vec<(&'static str, Expr)> {
        let mut members = Vec::from(numbers(self.pattern.settings()));
        members.push(("seed", self.pattern.settings().seed.into()));
        members.extend(self.map.iter().flat_map(DensityMap::members));
        members
    }

    pub fn draft(&self, shader: &Shader, language: Language) -> Draft {
        let (dimensions, prefix, call) = (shader.dimensions, &shader.prefix, self.call(shader));
        let mut library = Library::new(dimensions);
        search::include(&mut library, std::slice::from_ref(&call), false);
        library.define("Params", Static::Type(Ty::FLOAT));
        library.define("SHADERTOY", language == Language::Shadertoy);
        library.define("DENSITY", call.density);
        let uniforms = shader.uniforms.then(|| Uniforms::new(&mut library, self.uniforms().len()));
        if self.map.is_some() {
            DensityMap::declare(&mut library);
        }
        describe_octaves(&mut library, &call, uniforms.as_ref());
        if let Some(tile) = shader.tile {
            // With one point to a cell, a window lists as many cells as there are ranks to fill.
            tile.describe(&mut library, if call.is_crowded() { 0 } else { call.ranks().min(2) });
        }
        defaults(&mut library, &call, self.numbers(), uniforms);
        let roots = entry_points(&mut library, &call);
        search::expose(&mut library, &call, self.has_slopes);

        let member = search::member_of(self.values.first().copied().unwrap_or(Value::Offset(0)));
        let header = vec![
            format!(
                "Exact cellular noise in {dimensions}D, from worley: the same pattern as on the CPU."
            ),
            String::new(),
            format!("    float value = {prefix}_cells(p).{member};"),
            String::new(),
            format!(
                "To change the seed or another option, pass a changed {prefix}_defaults() to {prefix}_cells_at."
            ),
        ];
        let footer = (language == Language::Shadertoy).then(|| self.main_image(shader, &member));
        Draft { header, module: library.module, roots, footer: footer.unwrap_or_default() }
    }

    fn main_image(&self, Shader { dimensions, prefix, .. }: &Shader, member: &str) -> String {
        let p = ["uv", "vec3(uv, 0.2 * iTime)", "vec4(uv, 0.0, 0.2 * iTime)"][dimensions - 2];
        let phase = if self.pattern.settings().phase.is_some() {
            "\n    o.phase += 0.25 * iTime;"
        } else {
            ""
        };
        let options = super::names::type_name(prefix, "Options");
        format!(
            "void mainImage(out vec4 fragColor, in vec2 fragCoord) {{
    vec2 uv = 8.0 * vec2(fragCoord.x, iResolution.y - fragCoord.y) / iResolution.y;
    {options} o = {prefix}_defaults();{phase}
    fragColor = vec4(vec3({prefix}_cells_at(ivec{dimensions}(0), {p}, o).{member}), 1.0);
}}\n"
        )
    }
}

/// The functions that a user may call.
fn entry_points(library: &mut Library, call: &Call) -> Vec<usize> {
    let names: &[&str] = match call.is_tiled {
        true => &["worley_defaults", "worley_tile"],
        false => &["worley_random", "worley_defaults", "worley_cells"],
    };
    let mut roots: Vec<usize> = names.iter().map(|name| library.function(name)).collect();
    if !call.is_tiled {
        // Its name would say which density it has.
        let functions = &mut library.module.functions;
        let at = functions.iter().position(|it| it.source == "worley_cells_at");
        roots.insert(2, at.expect("`worley_cells` calls it"));
        functions[roots[2]].name = "cells_at".into();
    }
    roots.iter().for_each(|&root| library.module.functions[root].role = Role::Exported);
    roots
}

/// Whether each octave's scale comes from a table. Floats scale exactly only by powers of two.
fn needs_table(call: &Call, uniforms: Option<&Uniforms>) -> bool {
    uniforms.is_some() || !call.factors().all(|it| it >= 1.0 && it.to_bits() << 9 == 0)
}

fn describe_octaves(library: &mut Library, call: &Call, uniforms: Option<&Uniforms>) {
    library.define("TABLE", needs_table(call, uniforms));
    library.define("FROM_UNIFORMS", uniforms.is_some());
    if let Some(uniforms) = uniforms {
        library.define("UNIFORMS", uniforms.all());
        library.define("FIRST_LAYER", FIRST_LAYER_ROW);
        library.define("MAX_OCTAVES", most("octaves"));
    }
    let later = call.settings.cell_layers().into_iter().skip(1);
    let layers: Vec<Octave> = later.chain(call.settings.warp_layers()).collect();
    library.define("LAYERS", layers.len());
    let streams = layers.iter().map(|layer| (layer.stream as usize).into());
    library.define("LAYER_STREAM", Static::List(streams.collect()));
    let names = ["LAYER_WHOLE", "LAYER_PART", "LAYER_REST", "LAYER_PERIOD"];
    for (row, name) in names.into_iter().enumerate() {
        let scalar = if name == "LAYER_REST" { Scalar::Float } else { Scalar::Uint };
        let vector = |layer| {
            let lanes = &layer_rows(layer)[row][..library.dimensions];
            Expr::from_lanes(scalar, lanes, name == "LAYER_PART")
        };
        library.define(name, Static::List(layers.iter().map(vector).collect()));
    }
}

/// Completes `worley_defaults`. The options in use become members that a caller may change.
fn defaults(
    library: &mut Library,
    call: &Call,
    mut members: Vec<(&str, Expr)>,
    mut uniforms: Option<Uniforms>,
) {
    let (settings, has_table) = (&call.settings, needs_table(call, uniforms.as_ref()));
    let (is_scaled, warps) = (call.factors().count() > 0, settings.warp != 0.0);
    let period = &settings.period[..library.dimensions];
    let is_open = |name: &str| match name {
        "seed" => true,
        "period" => period.iter().any(|&cells| cells > 0),
        "points" => call.is_crowded(),
        "empty_share" => settings.layout == Layout::Poisson,
        "jitter" => settings.jitter != 1.0,
        "variety" => settings.variety > 0.0,
        "map" | "limits" => call.density > 0,
        "exponent" => matches!(settings.metric, Metric::Minkowski(_)),
        "smoothness" => call.reads(Value::Round) || call.reads(Value::Smooth),
        "phase" => settings.phase.is_some(),
        "octaves" | "gain" => is_scaled,
        "frequency" | "lacunarity" => is_scaled && !has_table,
        "warp" | "warp_octaves" => warps,
        "warp_frequency" => warps && !has_table,
        _ => false,
    };
    members.push(("period", Expr::uints(period)));
    if let Some(uniforms) = &mut uniforms {
        for (name, value) in &mut members {
            let read = match *name {
                "period" => uniforms.row(PERIOD_ROW).convert(value.ty),
                _ => uniforms.next(library, value.ty),
            };
            if is_open(name) {
                *value = read;
            }
        }
    }
    members.extend(call.switches(library.dimensions));
    options::set_defaults(library, "worley_defaults", members);
    let options = library.structure("WorleyOptions");
    for member in &mut library.module.structs[options].members {
        if is_open(&member.name) {
            member.access = Access::Set;
        }
    }
}

/// The greatest value of a whole-number option.
fn most(option: &str) -> usize {
    match Settings::OPTIONS.iter().find(|info| info.name == option).map(|info| info.kind) {
        Some(OptionKind::Whole { max, .. }) => max as usize,
        _ => unreachable!("{option} is a whole number"),
    }
}

/// An octave's scale as the three arguments of `worley_scale`, and its period.
fn layer_rows(layer: &Octave) -> [[u32; 4]; 4] {
    const ONE: f64 = (1u128 << 64) as f64;
    let scale = layer.scale.map(|[times, over]| (times * ONE) as u128 / over as u128);
    [
        scale.map(|scale| (scale >> 64) as u32),
        scale.map(|scale| (scale >> 32) as u32),
        scale.map(|scale| ((f64::from(scale as u32) / ONE) as f32).to_bits()),
        layer.period,
    ]
}
