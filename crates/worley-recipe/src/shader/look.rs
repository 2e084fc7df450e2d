//! Prints a recipe as one function, with its parameters in a struct.

use worley::Settings;

use super::code::{float, used_by, vector};
use super::expression::{Printer, color, type_name};
use super::library::{Call, Library};
use super::names::{Names, comment};
use super::options::{Scalar, members, rows};
use super::{Language, Shader, godot};
use crate::cpu::Lowering;
use crate::program::{Expr, ExprKind, Field, Input, Pattern, Program, Rate};
use crate::{Output, ParamKind, ParamValue, Recipe, Type};

#[derive(Clone, Debug)]
pub(super) struct Look {
    pub recipe: Recipe,
    pub outputs: Vec<Output>,
}

/// A member of `WorleyParams`.
struct Member {
    ty: Type,
    name: String,
    help: String,
    literal: String,
    scalars: Vec<Scalar>,
}

/// What the shader calls the recipe's parameters and definitions.
pub(super) struct Naming {
    pub params: Vec<String>,
    pub definitions: Vec<String>,
    rest: Names,
}

impl Look {
    pub fn naming(&self, prefix: &str) -> Naming {
        let program = &self.recipe.program;
        let mut members = Names::new(prefix, &["seed", "aspect"]);
        let mut locals = Names::new(prefix, &["p", "uv", "phase", "params", "look"]);
        Naming {
            params: program.params.iter().map(|param| members.claim(&param.name)).collect(),
            definitions: program
                .definitions
                .iter()
                .map(|definition| locals.claim(&definition.name))
                .collect(),
            rest: locals,
        }
    }

    fn members(&self, names: &[String]) -> Vec<Member> {
        let recipe = &self.recipe;
        let params = recipe.params().iter().zip(recipe.values()).zip(names).map(
            |((param, &value), name)| {
                let (ty, literal, numbers) = match value {
                    ParamValue::Number(number) => (Type::Number, float(number), vec![number]),
                    ParamValue::Color(value) => (Type::Color, color(value), value.linear().into()),
                    ParamValue::Image => unimplemented!("images in shaders"),
                };
                let range = match param.kind {
                    ParamKind::Number { min, max, .. } => format!("{min} to {max}"),
                    _ => "linear RGB".into(),
                };
                let help = format!("{} ({range})", param.help).trim_start().to_owned();
                Member {
                    ty,
                    name: name.clone(),
                    help,
                    literal,
                    scalars: numbers.into_iter().map(Scalar::Float).collect(),
                }
            },
        );
        let seed = Scalar::Uint(recipe.seed());
        let inputs = [
            Member {
                ty: Type::Id,
                name: "seed".into(),
                help: "Picks a variation".into(),
                literal: seed.literal(),
                scalars: vec![seed],
            },
            Member {
                ty: Type::Vec3,
                name: "aspect".into(),
                help: "The tile's sides over the shorter of its width and height".into(),
                literal: vector("vec3", recipe.aspect().map(float)),
                scalars: recipe.aspect().map(Scalar::Float).into(),
            },
        ];
        params.chain(inputs).collect()
    }

    pub fn uniforms(&self) -> Vec<[u32; 4]> {
        let members = self.members(&vec![String::new(); self.recipe.params().len()]);
        rows(members.iter().flat_map(|member| &member.scalars).map(|scalar| scalar.bits()))
    }

    fn roots(&self) -> impl Iterator<Item = &Expr> {
        self.outputs.iter().map(|output| &self.recipe.program.definitions[output.definition].value)
    }

    pub fn text(&self, shader: &Shader, language: Language) -> String {
        let calls = calls(&self.recipe.program, self.roots());
        let plain: Vec<Call> = calls.iter().map(|call| call.1.clone()).collect();
        let mut library = Library::new(&plain, shader.dimensions, true);
        library.template.flag(
            "uneven",
            plain.iter().flat_map(Call::factors).any(|factor| factor.fract() != 0.0),
        );
        for (name, _, value) in members(&Settings::default()) {
            library.template.word(name, value.literal());
        }

        let Naming { params, definitions, rest } = self.naming(&shader.prefix);
        let members = self.members(&params);
        let printer = Printer {
            program: &self.recipe.program,
            library: &library,
            calls: &calls,
            dimensions: shader.dimensions,
            params: &params,
            definitions: &definitions,
            names: rest,
            constants: Lowering::new(self.recipe.inputs.clone(), shader.dimensions),
            stem: String::new(),
            statements: String::new(),
        };
        let mut own = self.params_text(&members, shader.uniforms);
        if language == Language::Godot {
            own += &godot::inspector(&self.recipe, &params);
        }
        own += &self.function(printer, language);
        if language == Language::Shadertoy {
            own += &self.main_image(&definitions, shader.dimensions);
        }
        format!(
            "{}\n{}\n{own}",
            self.header(&definitions, language),
            used_by(&library.text(None), &own)
        )
    }

    /// The output that examples show.
    fn shown(&self) -> &Output {
        self.outputs.iter().find(|output| output.name == "color").unwrap_or(&self.outputs[0])
    }

    fn header(&self, definitions: &[String], language: Language) -> String {
        let description = self.recipe.description().lines().map(|line| comment(line) + "\n");
        let description: String =
            description.chain(["//\n".into()]).skip_while(|line| line == "//\n").collect();
        let params =
            if language == Language::Godot { "worley_inspector" } else { "worley_defaults" };
        let member = &definitions[self.shown().definition];
        format!(
            "{description}// From worley: the same pattern as on the CPU. The look itself is at the end.
            //
            //     worley_look(position, phase, {params}()).{member}\n"
        )
    }

    fn params_text(&self, members: &[Member], uniforms: bool) -> String {
        let mut text = "struct WorleyParams {\n".to_owned();
        for Member { ty, name, help, .. } in members {
            text += &format!("{} {name};{}\n", type_name(*ty), comment(help));
        }
        text += "};\n\n";
        if uniforms {
            text += &format!("uniform uvec4 worley_uniforms[{}];\n\n", self.uniforms().len());
        }
        text += "WorleyParams worley_defaults() {\nWorleyParams params;\n";
        let mut words = 0..;
        for Member { name, literal, scalars, .. } in members {
            let reads: Vec<String> =
                scalars.iter().zip(&mut words).map(|(scalar, index)| scalar.read(index)).collect();
            let value = match &reads[..] {
                _ if !uniforms => literal.clone(),
                [read] => read.clone(),
                _ => vector("vec3", reads),
            };
            text += &format!("params.{name} = {value};\n");
        }
        text + "return params;\n}\n\n"
    }

    fn function(&self, mut printer: Printer, language: Language) -> String {
        let (program, names) = (printer.program, printer.definitions);
        let mut needed = vec![false; names.len()];
        let mut reads_phase = false;
        program.visit(self.roots(), |expr| match expr.kind {
            ExprKind::Name(index) => needed[index] = true,
            ExprKind::Input(Input::Phase) => reads_phase = true,
            _ => {}
        });

        let is_godot = language == Language::Godot;
        let space =
            if is_godot { "as ALBEDO, EMISSION and COLOR take them" } else { "in linear light" };
        let mut text = format!("// Colours are {space}.\nstruct WorleyLook {{\n");
        let mut results = String::new();
        for output in &self.outputs {
            let name = &names[output.definition];
            needed[output.definition] = true;
            text += &format!("{} {name};{}\n", type_name(output.ty), comment(&output.help));
            let value =
                if is_godot && output.is_color() { godot::color_out(name) } else { name.clone() };
            results += &format!("look.{name} = {value};\n");
        }
        text += "};\n\n// One tile spans 0 to 1 on each axis, and repeats. The phase loops from 0 to 1.\n";
        text += match printer.dimensions {
            2 => {
                "WorleyLook worley_look(vec2 uv, float phase, WorleyParams params) {\nvec3 p = vec3(uv, 0.0);\n"
            }
            _ => "WorleyLook worley_look(vec3 p, float phase, WorleyParams params) {\n",
        };
        if reads_phase {
            text += "phase = fract(phase);\n";
        }
        for ((definition, name), needed) in program.definitions.iter().zip(names).zip(needed) {
            let (value, comments) = (&definition.value, &definition.comments);
            if needed {
                printer.stem.clone_from(name);
                let expression = printer.text(value);
                text += if comments.starts_paragraph { "\n" } else { "" };
                text.extend(comments.above.iter().map(|line| comment(line) + "\n"));
                text += &std::mem::take(&mut printer.statements);
                text += &format!(
                    "{} {name} = {expression};{}\n",
                    type_name(value.ty),
                    comment(&comments.beside)
                );
            }
            printer.constants.define((value.rate == Rate::Constant).then_some(value));
        }
        text + &format!("\nWorleyLook look;\n{results}return look;\n}}\n")
    }

    fn main_image(&self, names: &[String], dimensions: usize) -> String {
        let (output, light) = (self.shown(), self.recipe.light());
        let value = format!("look.{}", names[output.definition]);
        let mut picture = match output.ty {
            Type::Number => format!("vec3 picture = vec3({value});\n"),
            Type::Vec2 => format!("vec3 picture = vec3({value}, 0.0);\n"),
            Type::Vec4 => format!("vec3 picture = {value}.xyz;\n"),
            _ => format!("vec3 picture = {value};\n"),
        };
        if let Some(height) =
            self.outputs.iter().find(|output| output.name == "height" && light > 0.0)
        {
            picture += &format!(
                "float height = {} * iResolution.y * look.{};
                vec3 normal = normalize(vec3(-dFdx(height), -dFdy(height), 1.0));
                float lamp = max(dot(normal, vec3(-0.525, 0.656, 0.7)), 0.0);
                picture *= mix(1.0, lamp + 0.15 * (1.0 + normal.z), {});\n",
                float(self.recipe.relief()),
                names[height.definition],
                float(light)
            );
        }
        if output.is_color() {
            picture += "picture = worley_to_srgb(picture);\n";
        }
        let position = if dimensions == 2 { "uv" } else { "vec3(uv, 0.02 * iTime)" };
        format!(
            "
            void mainImage(out vec4 fragColor, in vec2 fragCoord) {{
                WorleyParams params = worley_defaults();
                params.aspect = vec3(iResolution.xy / min(iResolution.x, iResolution.y), 1.0);
                vec2 uv = vec2(fragCoord.x, iResolution.y - fragCoord.y) / iResolution.xy;
                WorleyLook look = worley_look({position}, {} + 0.125 * iTime, params);
                {picture}fragColor = vec4(picture, 1.0);
            }}\n",
            float(self.recipe.phase())
        )
    }
}

/// The calls to `cells`, `noise` and `warp` that the roots depend on, and what is read from each.
fn calls<'a>(
    program: &'a Program,
    roots: impl Iterator<Item = &'a Expr>,
) -> Vec<(&'a Pattern, Call)> {
    let mut calls: Vec<(&Pattern, Call)> = Vec::new();
    program.visit(roots, |expr| {
        let (pattern, field) = match &expr.kind {
            ExprKind::Field(cells, field) => (program.pattern(cells), Some(*field)),
            ExprKind::Noise(pattern) | ExprKind::Warp(pattern, _) => (&**pattern, None),
            _ => return,
        };
        let index =
            calls.iter().position(|call| std::ptr::eq(call.0, pattern)).unwrap_or_else(|| {
                let mut settings = pattern.settings;
                for (name, _) in &pattern.adjustable {
                    settings.set_number(name, 0.75).expect("every adjustable option takes this");
                }
                settings.metric =
                    settings.build().map_or(settings.metric, |valid| valid.settings().metric);
                calls.push((
                    pattern,
                    Call { settings, is_cells: field.is_some(), ..Call::default() },
                ));
                calls.len() - 1
            });
        match field {
            Some(Field::Distance(value)) => calls[index].1.values.push(value),
            Some(_) => calls[index].1.owner = true,
            None => {}
        }
    });
    calls
}
