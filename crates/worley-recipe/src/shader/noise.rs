//! One pattern of the engine as a shader.

use worley::{Metric, Octave, OptionKind, Settings, Value};

use super::options::{self, Call, Uniforms, numbers, rows};
use super::{Draft, Language, Shader, search};
use crate::form::{Access, Expr, Library, Role, Scalar, Static};

/// The uniforms are the [`numbers`] of `WorleyOptions`, the seed, the period, and then four rows for
/// each octave of the cells and of the warp.
const PERIOD_ROW: usize = 4;
const FIRST_LAYER_ROW: usize = 5;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Noise {
    pub settings: Settings,
    pub values: Vec<Value>,
}

impl Noise {
    /// The same pattern, with all that uniforms can change set to one value that keeps its code.
    pub fn shape(&self, dimensions: usize) -> Self {
        let Settings { layout, points, metric, phase, period, octaves, .. } = self.settings;
        let settings = Settings {
            layout,
            points: points.min(2),
            jitter: 0.0,
            metric: if matches!(metric, Metric::Minkowski(_)) {
                Metric::Minkowski(3.0)
            } else {
                metric
            },
            phase: phase.and(Some(0.0)),
            period: [u32::from(period[..dimensions].iter().any(|&cells| cells > 0)); 4],
            octaves: octaves.min(2),
            warp: 1.0,
            ..Settings::default()
        };
        Self { settings, values: self.values.clone() }
    }

    pub fn uniforms(&self) -> Vec<[u32; 4]> {
        let settings = &self.settings;
        let mut rows = rows(numbers(settings).map(|(_, value)| value).iter());
        rows.extend([[settings.seed, 0, 0, 0], settings.period]);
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

    pub fn draft(&self, shader: &Shader, language: Language) -> Draft {
        let (dimensions, prefix) = (shader.dimensions, &shader.prefix);
        let mut settings =
            if shader.uniforms { self.shape(dimensions).settings } else { self.settings };
        if shader.tile.is_some() {
            settings.warp = 0.0;
        }
        let call =
            Call { settings, is_cells: true, values: self.values.clone(), ..Call::default() };
        let mut library = Library::new(dimensions);
        search::include(&mut library, std::slice::from_ref(&call), false);
        let uniforms = shader.uniforms.then(|| Uniforms::new(&mut library, self.uniforms().len()));
        describe_octaves(&mut library, &call, uniforms.as_ref());
        if let Some(tile) = shader.tile {
            // With one point to a cell, a window lists as many cells as there are ranks to fill.
            tile.describe(&mut library, if call.is_crowded() { 0 } else { call.ranks().min(2) });
        }
        defaults(&mut library, &call, uniforms);

        let entry_points: &[&str] = match shader.tile {
            Some(_) => &["worley_defaults", "worley_tile"],
            None => &["worley_random", "worley_defaults", "worley_cells_at", "worley_cells"],
        };
        let roots: Vec<usize> = entry_points.iter().map(|name| library.function(name)).collect();
        roots.iter().for_each(|&root| library.module.functions[root].role = Role::Exported);
        search::expose(&mut library, &self.values, shader.tile.is_some());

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
        let phase =
            if self.settings.phase.is_some() { "\n    o.phase += 0.25 * iTime;" } else { "" };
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
fn defaults(library: &mut Library, call: &Call, mut uniforms: Option<Uniforms>) {
    let (settings, has_table) = (&call.settings, needs_table(call, uniforms.as_ref()));
    let (is_scaled, warps) = (call.factors().count() > 0, settings.warp != 0.0);
    let period = &settings.period[..library.dimensions];
    let is_open = |name: &str| match name {
        "seed" => true,
        "period" => period.iter().any(|&cells| cells > 0),
        "points" => call.is_crowded(),
        "empty_share" => settings.layout == worley::Layout::Poisson,
        "jitter" => settings.jitter != 1.0,
        "exponent" => matches!(settings.metric, Metric::Minkowski(_)),
        "smoothness" => call.reads(Value::Round) || call.reads(Value::Smooth),
        "phase" => settings.phase.is_some(),
        "octaves" | "gain" => is_scaled,
        "frequency" | "lacunarity" => is_scaled && !has_table,
        "warp" | "warp_octaves" => warps,
        "warp_frequency" => warps && !has_table,
        _ => false,
    };
    let mut members: Vec<(&str, Expr)> = numbers(settings).into();
    members.extend([("seed", settings.seed.into()), ("period", Expr::uints(period))]);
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
    members.extend(call.switches());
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
