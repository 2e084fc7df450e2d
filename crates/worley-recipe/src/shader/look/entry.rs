//! A look's entry points, as yet without parameters, and the struct that they return.

use super::{Look, entry_point, fill_and_return};
use crate::cpu::Inputs;
use crate::form::{Access, Action, Library, Lowering, Member, Role, Struct, Ty};
use crate::shader::Shader;
use crate::{Image, Param, Type};

/// What an entry point is told of the pixel, besides its position.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Entry {
    /// `worley_look`: nothing.
    Look,
    /// `worley_surface`: its footprint, and in 3D the surface's normal.
    Surface,
}

impl Look {
    /// Whether `WorleyLook` ends with a `normal` that is not the recipe's own.
    pub(super) fn has_normal(&self) -> bool {
        let is_height =
            |output: &crate::Output| output.name == "height" && output.ty == Type::Number;
        self.has_surface
            && self.outputs.iter().any(is_height)
            && !self.output_members("").iter().any(|member| member == "normal")
    }

    /// `members` has the member of `WorleyLook` for each output.
    pub(super) fn declare_result(
        &self,
        library: &mut Library,
        members: &[String],
        is_godot: bool,
    ) -> Ty {
        let member = |name: &str, ty: Ty, help: &str| Member {
            name: name.into(),
            ty,
            help: help.into(),
            access: Access::Read,
        };
        let help = match library.dimensions {
            2 => "In tangent space, with y up the picture",
            _ => "The surface's, bumped by the height",
        };
        let normal = self.has_normal().then(|| member("normal", Ty::floats(3), help));
        let own = self.outputs.iter().zip(members);
        let own = own.map(|(output, name)| member(name, output.ty.into(), &output.help));
        let members = own.chain(normal).collect();
        let space =
            if is_godot { "as ALBEDO, EMISSION and COLOR take them" } else { "in linear light" };
        let about = vec![format!("Colours are {space}.")];
        library.module.structs.push(Struct { name: "Look".into(), about, members });
        Ty::Struct(library.module.structs.len() - 1)
    }

    pub(super) fn lower(
        &self,
        library: &mut Library,
        entry: Entry,
        result: Ty,
        shader: &Shader,
    ) -> usize {
        let mut lowering = match entry {
            Entry::Look => Lowering::new(shader.dimensions),
            Entry::Surface => Lowering::filtered(shader.dimensions),
        };
        std::mem::swap(library, &mut lowering.library);
        let values = lowering.outputs(&self.recipe.program, &self.outputs, self.has_normal());
        let mut body = match entry {
            Entry::Look => lowering.finish(),
            Entry::Surface => {
                lowering.finish_filtered(&self.typical_inputs(shader).measure(self.recipe.params()))
            }
        };
        *library = lowering.library;

        let mut ending = fill_and_return(library, "look", result, None, values);
        ending[0].comments.starts_paragraph = true;
        body.append(&mut ending);
        let (name, about) = self.describe(entry, shader.dimensions);
        library.module.function(entry_point(name, &about, Role::Authored, result, body))
    }

    fn describe(&self, entry: Entry, dimensions: usize) -> (&'static str, String) {
        let beyond = if self.recipe.is_endless() { "never repeats" } else { "repeats" };
        let normal = if dimensions == 3 { "\nThe surface has this unit normal." } else { "" };
        match entry {
            Entry::Look => (
                "look",
                format!(
                    "One tile spans 0 to 1 on each axis, and {beyond}. The phase loops from 0 to 1."
                ),
            ),
            Entry::Surface => (
                "surface",
                format!(
                    "The look averaged over a pixel, so that it does not sparkle. The position moves by dx to\n\
                    the next pixel across the screen, and by dy to the next one down it.{normal}"
                ),
            ),
        }
    }

    /// The inputs at which to measure the means that fine detail fades to. With uniforms, the text
    /// must not depend on their values.
    fn typical_inputs(&self, shader: &Shader) -> Inputs {
        let inputs = &self.recipe.inputs;
        if !shader.uniforms {
            return inputs.clone();
        }
        Inputs {
            values: self.recipe.params().iter().map(Param::default_value).collect(),
            images: inputs.images.keys().map(|&param| (param, Image::placeholder())).collect(),
            ..Inputs::default()
        }
    }

    /// Has an entry point give its colours as Godot takes them.
    pub(super) fn encode_colors(&self, library: &mut Library, function: usize) {
        let mut body = std::mem::take(&mut library.module.functions[function].body);
        let setters = body.iter_mut().rev().skip(1 + usize::from(self.has_normal()));
        let results = setters.zip(self.outputs.iter().rev());
        for (statement, _) in results.filter(|(_, output)| output.is_color()) {
            if let Action::Assign([_, value]) = &mut statement.action {
                *value = library.call("worley_color_out", [value.clone()]);
            }
        }
        library.module.functions[function].body = body;
    }
}
