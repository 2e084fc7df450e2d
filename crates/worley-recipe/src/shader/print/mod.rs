//! Writes a module as source text, by the [`Rules`] of a language. This file has its declarations.

mod expr;
mod statement;

use std::collections::{HashMap, HashSet};

use worley::constants::GOLDEN;

use super::Draft;
use super::language::{Rules, fill};
use super::names::{Names, comment, type_name};
use super::simplify::reachable;
use crate::form::{
    Access, Action, Function, Global, GlobalKind, Member, Module, Origin, Role, Ty, each_statement,
};
pub(super) use expr::float;

pub(super) fn print(draft: &Draft, rules: &'static Rules, prefix: &str) -> String {
    let (module, functions) = (&draft.module, reachable(&draft.module, &draft.roots));
    let mut printer = Printer {
        module,
        rules,
        prefix,
        functions: function_names(module, &functions, prefix),
        locals: HashMap::new(),
        changing: HashSet::new(),
        structs: HashSet::new(),
        text: rules.preamble.into(),
        depth: 0,
    };
    if functions.iter().any(|&function| has_open_loop(&module.functions[function])) {
        printer.text += rules.loop_preamble;
    }
    printer.paragraph();
    module.globals.iter().for_each(|global| printer.global(global));
    functions.into_iter().for_each(|function| printer.function(function));
    if !draft.footer.is_empty() {
        printer.paragraph();
    }
    let header = draft.header.iter().map(|line| comment_line(line) + "\n").collect::<String>();
    let body = printer.text + &draft.footer;
    if rules.is_hlsl { guarded(&header, &body, prefix) } else { format!("{header}\n{body}") }
}

fn has_open_loop(function: &Function) -> bool {
    let mut found = false;
    each_statement(&function.body, &mut |statement| {
        if let Action::For { bounds, .. } = &statement.action {
            found |= bounds.iter().any(|bound| bound.constant().is_none());
        }
    });
    found
}

/// Makes HLSL a file that can be included twice, as Unity's Shader Graph does for two nodes.
///
/// The guard is named by a hash of the text. Under one name for all, a second look with the same
/// prefix would be skipped, and the first drawn in its place without an error.
fn guarded(header: &str, body: &str, prefix: &str) -> String {
    let hash = body.bytes().fold(0, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(GOLDEN));
    let guard = format!("{}_{hash:08X}_INCLUDED", prefix.to_uppercase());
    format!("{header}\n#ifndef {guard}\n#define {guard}\n\n{body}\n#endif\n")
}

fn comment_line(text: &str) -> String {
    comment(text).strip_prefix(' ').unwrap_or("//").to_owned()
}

/// The entry points get the names that they ask for, and the rest make way.
fn function_names(module: &Module, functions: &[usize], prefix: &str) -> HashMap<usize, String> {
    let mut taken: HashSet<String> = module.globals.iter().map(|it| it.name.clone()).collect();
    let mut functions = functions.to_vec();
    functions
        .sort_by_key(|&it| !matches!(module.functions[it].role, Role::Exported | Role::Authored));
    let claim = |function: usize| {
        let parts = module.functions[function].name.split('_').filter(|part| !part.is_empty());
        let stem = parts.collect::<Vec<_>>().join("_");
        let mut names = [stem.clone()].into_iter().chain((2..).map(|n| format!("{stem}_{n}")));
        let name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
        (function, format!("{prefix}_{name}"))
    };
    functions.into_iter().map(claim).collect()
}

struct Printer<'a> {
    module: &'a Module,
    rules: &'static Rules,
    prefix: &'a str,
    functions: HashMap<usize, String>,
    /// The names of the variables of the function at hand.
    locals: HashMap<usize, String>,
    /// Those of them that are assigned to.
    changing: HashSet<usize>,
    /// The structs that have been declared.
    structs: HashSet<usize>,
    text: String,
    depth: usize,
}

impl<'a> Printer<'a> {
    fn line(&mut self, code: &str, remark: &str) {
        self.text += &format!("{}{code}{}\n", "    ".repeat(self.depth), comment(remark));
    }

    fn comments(&mut self, lines: &[String]) {
        lines.iter().for_each(|line| self.line(&comment_line(line), ""));
    }

    /// Leaves a blank line, unless there is one or a block has just opened.
    fn paragraph(&mut self) {
        if !self.text.is_empty() && !["\n\n", "{\n"].iter().any(|end| self.text.ends_with(end)) {
            self.text.push('\n');
        }
    }

    fn ty(&self, ty: Ty) -> String {
        match ty {
            Ty::Vector(scalar, 1) => self.rules.scalars[scalar as usize].into(),
            Ty::Vector(scalar, width) => {
                fill(self.rules.vectors[scalar as usize], &[width.to_string()])
            }
            Ty::Struct(index) => type_name(self.prefix, &self.module.structs[index].name),
            Ty::Cells(_) | Ty::Waves(_) | Ty::Point | Ty::Image => {
                unreachable!("{ty:?} is spelled out by now")
            }
        }
    }

    /// `float x`, or `x: f32`.
    fn typed(&self, name: &str, ty: Ty) -> String {
        let ty = self.ty(ty);
        if self.rules.is_wgsl { format!("{name}: {ty}") } else { format!("{ty} {name}") }
    }

    fn global_name(&self, global: &Global) -> String {
        format!("{}_{}", self.prefix, global.name)
    }

    fn global(&mut self, global: &Global) {
        let name = self.global_name(global);
        match &global.kind {
            GlobalKind::Rows(rows) => {
                self.line(&fill(self.rules.rows, &[name, rows.to_string()]), "")
            }
            &GlobalKind::Image { number, is_color } => {
                // Shadertoy has four channels.
                let things =
                    [name, GlobalKind::binding(number).to_string(), (number % 4).to_string()];
                self.comments(&Vec::from_iter(global.help.lines().map(String::from)));
                self.line(&fill(self.rules.images[usize::from(is_color)], &things), "");
            }
            GlobalKind::Control { hint, default, group } => {
                let hint = if hint.is_empty() { String::new() } else { format!(" : {hint}") };
                let (typed, default) = (self.typed(&name, default.ty), self.text_of(default));
                group.inspect(|group| self.line(&format!("group_uniforms {group};"), ""));
                self.line(&format!("uniform {typed}{hint} = {default};"), &global.help);
                group.inspect(|_| self.line("group_uniforms;", ""));
            }
        }
    }

    /// The members that are printed, with their places among all of them.
    fn members(&self, structure: usize) -> impl Iterator<Item = (usize, &'a Member)> + use<'a> {
        let all = self.module.structs[structure].members.iter().enumerate();
        all.filter(|(_, member)| member.access != Access::Unused)
    }

    /// Declares the type, if it is a struct and this is its first use.
    fn declare(&mut self, ty: Ty) {
        let Ty::Struct(index) = ty else { return };
        if !self.structs.insert(index) {
            return;
        }
        self.members(index).for_each(|(_, member)| self.declare(member.ty));
        let (between, end) = if self.rules.is_wgsl { (",", "}") } else { (";", "};") };
        self.paragraph();
        self.comments(&self.module.structs[index].about);
        self.line(&format!("struct {} {{", self.ty(ty)), "");
        for (_, member) in self.members(index) {
            self.line(
                &format!("    {}{between}", self.typed(&member.name, member.ty)),
                &member.help,
            );
        }
        self.line(end, "");
    }

    fn function(&mut self, index: usize) {
        let function = &self.module.functions[index];
        let mut names = self.name_variables(function);
        self.declare(function.result);

        // A parameter is a constant in WGSL, so one that changes is copied.
        let (mut parameters, mut copies) = (Vec::new(), Vec::new());
        for parameter in &function.parameters {
            let mut name = self.locals[parameter].clone();
            if self.rules.is_wgsl && self.changing.contains(parameter) {
                let given = names.claim(&format!("given_{name}"));
                copies.push(format!("    var {name} = {given};"));
                name = given;
            }
            parameters.push(self.typed(&name, self.module.variables[*parameter].ty));
        }
        let call = format!("{}({})", self.functions[&index], parameters.join(", "));
        let result = self.ty(function.result);
        self.paragraph();
        self.comments(&function.about);
        match self.rules.is_wgsl {
            true => self.line(&format!("fn {call} -> {result} {{"), ""),
            false => self.line(&format!("{result} {call} {{"), ""),
        }
        copies.iter().for_each(|copy| self.line(copy, ""));
        self.block(&function.body);
        self.line("}", "");
    }

    /// Gives each variable a name of its own, the author's first, and declares its type.
    fn name_variables(&mut self, function: &Function) -> Names {
        let mut variables = function.parameters.clone();
        self.changing.clear();
        each_statement(&function.body, &mut |statement| {
            variables.extend(statement.declared());
            self.changing.extend(statement.assigned());
        });
        variables.iter().for_each(|&it| self.declare(self.module.variables[it].ty));
        variables.sort_by_key(|&it| self.module.variables[it].origin != Origin::Author);
        let mut names = Names::new(self.prefix, &[]);
        let name = |it: usize| (it, names.claim(&self.module.variables[it].name));
        self.locals = variables.into_iter().map(name).collect();
        names
    }
}
