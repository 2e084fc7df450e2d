//! A recipe as one function, with its parameters in a struct.

mod expand;
mod params;
mod preview;
mod wording;

use super::names::Names;
use super::simplify::Liveness;
use super::{Draft, Language, Shader, ShaderImage, search};
use crate::form::{
    Access, Action, Block, Expr, Function, Global, GlobalKind, Kind, Library, Lowering, Member,
    Origin, Role, Statement, Struct, Ty,
};
use crate::program::{self, ExprKind};
use crate::{Output, ParamKind, Recipe};
use expand::Expansion;

#[derive(Clone, Debug)]
pub(super) struct Look {
    pub recipe: Recipe,
    pub outputs: Vec<Output>,
}

impl Look {
    /// What the shader calls each parameter. The names don't depend on the language.
    fn param_names(&self, prefix: &str) -> Vec<String> {
        let mut names = Names::new(prefix, &["seed", "aspect"]);
        self.recipe.params().iter().map(|param| names.claim(&param.name)).collect()
    }

    /// The member of `WorleyLook` for each output. The names don't depend on which are kept.
    pub fn output_members(&self, prefix: &str) -> Vec<String> {
        let mut names = Names::new(prefix, &["p", "uv", "phase", "params", "look"]);
        let all = self.recipe.outputs().iter().map(|output| (output, names.claim(&output.name)));
        all.filter(|(output, _)| self.outputs.contains(output)).map(|(_, name)| name).collect()
    }

    fn roots(&self) -> impl Iterator<Item = &program::Expr> {
        self.outputs.iter().map(|output| &self.recipe.program.definitions[output.definition].value)
    }

    /// The image parameters that the outputs read: each one's place among all the parameters, and
    /// among the images.
    fn sampled(&self) -> Vec<(usize, usize)> {
        let mut read = Vec::new();
        self.recipe.program.visit(self.roots(), |expr| {
            if let ExprKind::Sample(sample) = &expr.kind {
                read.push(sample.param);
            }
        });
        let images = self.recipe.inputs.images.keys().copied().zip(0..);
        images.filter(|(param, _)| read.contains(param)).collect()
    }

    pub fn images(&self, prefix: &str) -> Vec<ShaderImage> {
        let names = self.param_names(prefix);
        let describe = |(param, number): (usize, usize)| ShaderImage {
            param: self.recipe.params()[param].name.clone(),
            name: format!("{prefix}_image_{}", names[param]),
            binding: GlobalKind::binding(number),
            image: self.recipe.inputs.images[&param].clone(),
        };
        self.sampled().into_iter().map(describe).collect()
    }

    /// The output that examples show, by its place in `outputs`.
    fn shown(&self) -> usize {
        self.outputs.iter().position(|output| output.name == "color").unwrap_or(0)
    }

    pub fn draft(&self, shader: &Shader, language: Language) -> Draft {
        let (prefix, is_godot) = (&shader.prefix, language == Language::Godot);
        let (names, members) = (self.param_names(prefix), self.output_members(prefix));
        let (mut library, look) = self.lower(shader.dimensions, &members, is_godot);

        wording::settle(&mut library, look, self.recipe.params());
        Liveness::of(&library.module, &[look]).drop_statements(&mut library.module);
        let calls = expand::calls(&library.module, look);
        let used: Vec<_> = calls.values().cloned().collect();
        search::include(&mut library, &used, true);
        library.define("PERIODIC", !self.recipe.is_endless());
        library.define("SHADERTOY", language == Language::Shadertoy);

        let images = self.declare_images(&mut library, &names);
        let (params, mut roots) = self.params(&mut library, &names, shader, language);
        Expansion::new(&mut library, calls, &names, images, language).look(look, params);
        if is_godot {
            self.encode_colors(&mut library, look);
        }
        roots.push(look);

        let mut footer = String::new();
        if language == Language::Shadertoy {
            footer = self.main_image(shader, &members);
            roots.insert(0, library.function("worley_to_srgb"));
        }
        let header = self.header(prefix, &members[self.shown()], is_godot);
        Draft { header, module: library.module, roots, footer }
    }

    /// `worley_look` as yet without parameters, in a library of the operations that it calls.
    fn lower(&self, dimensions: usize, members: &[String], is_godot: bool) -> (Library, usize) {
        let mut lowering = Lowering::new(dimensions);
        let values = lowering.outputs(&self.recipe.program, &self.outputs, false);
        let (mut body, mut library) = (lowering.finish(), lowering.library);
        let module = &mut library.module;

        let space =
            if is_godot { "as ALBEDO, EMISSION and COLOR take them" } else { "in linear light" };
        let results = self.outputs.iter().zip(members).map(|(output, name)| {
            let (name, help) = (name.clone(), output.help.clone());
            Member { name, ty: output.ty.into(), help, access: Access::Read }
        });
        let members = results.collect();
        let about = vec![format!("Colours are {space}.")];
        module.structs.push(Struct { name: "Look".into(), about, members });
        let result = Ty::Struct(module.structs.len() - 1);

        let mut ending = fill_and_return(&mut library, "look", result, None, values);
        ending[0].comments.starts_paragraph = true;
        body.append(&mut ending);
        let beyond = if self.recipe.is_endless() { "never repeats" } else { "repeats" };
        let about = format!(
            "One tile spans 0 to 1 on each axis, and {beyond}. The phase loops from 0 to 1."
        );
        let look =
            library.module.function(entry_point("look", &about, Role::Authored, result, body));
        (library, look)
    }

    /// For each parameter, its global and whether it holds colours, if it is an image in use.
    fn declare_images(
        &self,
        library: &mut Library,
        names: &[String],
    ) -> Vec<Option<(usize, bool)>> {
        let mut images = vec![None; names.len()];
        for (index, number) in self.sampled() {
            let (param, globals) = (&self.recipe.params()[index], &mut library.module.globals);
            let is_color = param.kind == ParamKind::Image { data: false };
            images[index] = Some((globals.len(), is_color));
            let (name, kind) =
                (format!("image_{}", names[index]), GlobalKind::Image { number, is_color });
            globals.push(Global { name, help: param.help.clone(), kind });
        }
        images
    }

    /// Has the look give its colours as Godot takes them.
    fn encode_colors(&self, library: &mut Library, look: usize) {
        let mut body = std::mem::take(&mut library.module.functions[look].body);
        let results = body.iter_mut().rev().skip(1).zip(self.outputs.iter().rev());
        for (statement, _) in results.filter(|(_, output)| output.is_color()) {
            if let Action::Assign([_, value]) = &mut statement.action {
                *value = library.call("worley_color_out", [value.clone()]);
            }
        }
        library.module.functions[look].body = body;
    }

    fn header(&self, prefix: &str, member: &str, is_godot: bool) -> Vec<String> {
        let mut lines: Vec<String> = self.recipe.description().lines().map(String::from).collect();
        lines.extend((!lines.is_empty()).then(String::new));
        let params = if is_godot { "inspector" } else { "defaults" };
        lines.extend([
            "From worley: the same pattern as on the CPU. The look itself is at the end.".into(),
            String::new(),
            format!("    {prefix}_look(position, phase, {prefix}_{params}()).{member}"),
        ]);
        lines
    }
}

fn entry_point(name: &str, about: &str, role: Role, result: Ty, body: Block) -> Function {
    let (name, about) = (name.into(), about.lines().map(String::from).collect());
    Function { name, source: "", about, role, parameters: Vec::new(), result, body }
}

/// Declares a struct, sets its first members to these values, and returns it.
fn fill_and_return(
    library: &mut Library,
    name: &str,
    ty: Ty,
    start: Option<Expr>,
    values: Vec<Expr>,
) -> Block {
    let variable = library.module.variable(name, ty, Origin::Named);
    let whole = library.module.local(variable);
    let set = |(index, value): (usize, Expr)| {
        let member = Expr::new(Kind::Member(index), value.ty, [whole.clone()]);
        Statement::assign(member, value)
    };
    let mut block = vec![Action::Let(variable, start).into()];
    block.extend(values.into_iter().enumerate().map(set));
    block.push(Action::Return(whole).into());
    block
}
