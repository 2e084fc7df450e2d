//! A recipe as one function, with its parameters in a struct.

mod calls;
mod entry;
mod expand;
mod params;
mod preview;
mod wording;

use super::names::Names;
use super::simplify::Liveness;
use super::{Draft, Language, Shader, ShaderImage, search};
use crate::form::{
    Action, Block, Expr, Function, Global, GlobalKind, Kind, Library, Origin, Role, Statement, Ty,
};
use crate::program::{self, ExprKind};
use crate::{Output, ParamKind, Recipe};
use calls::Calls;
use entry::Entry;
use expand::Expansion;

#[derive(Clone, Debug)]
pub(super) struct Look {
    pub recipe: Recipe,
    pub outputs: Vec<Output>,
    /// Whether it has `worley_surface`, and a normal.
    pub has_surface: bool,
    /// Whether it has `worley_shade`.
    pub has_lighting: bool,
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
        let mut library = Library::new(shader.dimensions);
        let result = self.declare_result(&mut library, &members, is_godot);
        let entries = [Entry::Look].into_iter().chain(self.has_surface.then_some(Entry::Surface));
        let entries: Vec<(Entry, usize)> =
            entries.map(|entry| (entry, self.lower(&mut library, entry, result, shader))).collect();

        let calls = self.settle(&mut library, entries.iter().map(|entry| entry.1));
        let used: Vec<_> = calls.patterns.values().cloned().collect();
        search::include(&mut library, &used, true);
        library.define("PERIODIC", !self.recipe.is_endless());
        library.define("SHADERTOY", language == Language::Shadertoy);

        let images = self.declare_images(&mut library, &names);
        let (params, mut roots) = self.params(&mut library, &names, shader, language);
        Expansion::new(&mut library, calls, params, &names, images, language).all(&entries);
        for (_, function) in entries {
            if is_godot {
                self.encode_colors(&mut library, function);
            }
            roots.push(function);
        }

        let mut footer = String::new();
        if language == Language::Shadertoy {
            footer = self.main_image(shader, &members);
            roots.insert(0, library.function("worley_to_srgb"));
        }
        if self.has_lighting || (language == Language::Shadertoy && self.is_lit()) {
            let shade = library.function("worley_shade");
            library.module.functions[shade].role = Role::Exported;
            roots.insert(0, shade);
        }
        let header = self.header(prefix, &members[self.shown()], is_godot);
        Draft { header, module: library.module, roots, footer }
    }

    /// Settles the wording of the entry points and of the densities that they need, drops what is
    /// not read, and gives the patterns that are left.
    fn settle(&self, library: &mut Library, entries: impl Iterator<Item = usize>) -> Calls {
        let mut calls = Calls::default();
        let mut settle = |calls: &mut Calls, function: usize| {
            wording::settle(library, function, self.recipe.params());
            Liveness::of(&library.module, &[function]).drop_statements(&mut library.module);
            calls.add(&library.module, function);
        };
        entries.for_each(|function| settle(&mut calls, function));
        calls.densities.clone().into_iter().for_each(|function| settle(&mut calls, function));
        calls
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
