//! Prints one pattern of the engine.

use worley::{Metric, Octave, OptionKind, Settings, Value};

use super::code::{float, hex, used_by, vector};
use super::library::{Call, Library, describe};
use super::options::{Scalar, members, rows};
use super::{Language, Shader};

/// The uniforms are the members of `WorleyOptions`, the seed, the period, and then four rows for
/// each octave of the cells and of the warp.
const SEED_WORD: usize = 12;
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
        let mut rows =
            rows(members(settings).iter().map(|member| member.2.bits()).chain([settings.seed]));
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

    pub fn text(&self, shader: &Shader, language: Language) -> String {
        let dimensions = shader.dimensions;
        let mut settings =
            if shader.uniforms { self.shape(dimensions).settings } else { self.settings };
        if shader.tile.is_some() {
            settings.warp = 0.0;
        }
        let call = Call { settings, is_cells: true, values: self.values.clone(), owner: true };
        // Floats scale a position exactly only by powers of two.
        let doubles = call.factors().all(|factor| factor >= 1.0 && factor.to_bits() << 9 == 0);
        let mut library = Library::new(&[call], dimensions, false);
        let template = &mut library.template;
        template.flag("table", shader.uniforms || !doubles);
        template.flag("uniforms", shader.uniforms);
        let scalars = members(&settings).map(|(name, _, value)| (name, value));
        for (index, (name, value)) in scalars
            .into_iter()
            .enumerate()
            .chain([(SEED_WORD, ("seed", Scalar::Uint(settings.seed)))])
        {
            template.word(name, if shader.uniforms { value.read(index) } else { value.literal() });
        }
        let per_axis = |ty: &str, row: [u32; 4], print: fn(u32) -> String| {
            vector(ty, row[..dimensions].iter().map(|&word| print(word)))
        };
        let whole = |row| per_axis("uvecD", row, |word| format!("{word}u"));
        let period_uniform = format!("worley_uniforms[{PERIOD_ROW}].$xy");
        template
            .word("period", if shader.uniforms { period_uniform } else { whole(settings.period) });
        template.word("first_layer", FIRST_LAYER_ROW);
        template.word("max_octaves", most("octaves"));
        let layers = settings.cell_layers().into_iter().skip(1).chain(settings.warp_layers());
        template.list(
            "layers",
            layers.map(|layer| {
                let [wholes, parts, rests, period] = layer_rows(&layer);
                vec![
                    ("stream", layer.stream.to_string()),
                    ("whole", whole(wholes)),
                    ("part", per_axis("uvecD", parts, hex)),
                    ("rest", per_axis("vecD", rests, |bits| float(f32::from_bits(bits)))),
                    ("own_period", whole(period)),
                ]
            }),
        );

        let mut text = self.header(shader);
        if shader.uniforms {
            text += &format!("\nuniform uvec4 worley_uniforms[{}];\n", self.uniforms().len());
        }
        let roots = if shader.tile.is_some() {
            "worley_tile worley_defaults"
        } else {
            "worley_cells worley_random"
        };
        text += "\n";
        text += &used_by(&library.text(shader.tile), roots);
        if language == Language::Shadertoy {
            text += &self.main_image(dimensions);
        }
        text
    }

    fn header(&self, shader: &Shader) -> String {
        let (dimensions, member) = (shader.dimensions, self.first_member());
        format!(
            "// Exact cellular noise in {dimensions}D, from worley: the same pattern as on the CPU.
            //
            //     float value = worley_cells(p).{member};
            //
            // To change the seed or another option, pass a changed worley_defaults() to worley_cells_at.\n"
        )
    }

    fn first_member(&self) -> String {
        let [member, ..] = describe(self.values.first().copied().unwrap_or(Value::Offset(0)));
        member
    }

    fn main_image(&self, dimensions: usize) -> String {
        let p = ["uv", "vec3(uv, 0.2 * iTime)", "vec4(uv, 0.0, 0.2 * iTime)"][dimensions - 2];
        let phase = if self.settings.phase.is_some() { "o.phase += 0.25 * iTime;\n" } else { "" };
        format!(
            "
            void mainImage(out vec4 fragColor, in vec2 fragCoord) {{
                vec2 uv = 8.0 * vec2(fragCoord.x, iResolution.y - fragCoord.y) / iResolution.y;
                WorleyOptions o = worley_defaults();
                {phase}fragColor = vec4(vec3(worley_cells_at(ivec{dimensions}(0), {p}, o).{}), 1.0);
            }}\n",
            self.first_member()
        )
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
