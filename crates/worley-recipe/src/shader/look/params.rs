//! `WorleyParams`, and the functions that fill it: from constants, uniforms or Godot's inspector.

use super::{Look, entry_point, fill_and_return};
use crate::form::{Access, Expr, Library, Member, Role, Struct, Ty};
use crate::shader::options::{Uniforms, rows};
use crate::shader::{Language, Shader, godot};
use crate::{Color, Param, ParamKind, ParamValue};

/// A call that gives a colour in linear light, and shows it as the author wrote it.
pub(super) fn color(library: &mut Library, Color([red, green, blue]): Color) -> Expr {
    library.call("worley_srgb", [Expr::hex(&[u32::from_be_bytes([0, red, green, blue])])])
}

impl Look {
    /// The numbers and colours among the parameters, each with its place among them all.
    fn adjustable(&self) -> impl Iterator<Item = (usize, &Param, ParamValue)> {
        let all = self.recipe.params().iter().zip(self.recipe.values()).enumerate();
        let all = all.map(|(index, (param, &value))| (index, param, value));
        all.filter(|&(.., value)| value != ParamValue::Image)
    }

    /// The constant that each member of `WorleyParams` holds.
    fn values(&self) -> Vec<Expr> {
        let own = self.adjustable().map(|(.., value)| match value {
            ParamValue::Number(number) => number.into(),
            ParamValue::Color(color) => Expr::floats(&color.linear()),
            ParamValue::Image => unreachable!("it is not adjustable"),
        });
        own.chain([self.recipe.seed().into(), Expr::floats(&self.recipe.aspect())]).collect()
    }

    pub(in crate::shader) fn uniforms(&self) -> Vec<[u32; 4]> {
        rows(self.values().iter())
    }

    /// Adds the struct, and gives its type and the functions that fill it.
    pub(super) fn params(
        &self,
        library: &mut Library,
        names: &[String],
        shader: &Shader,
        language: Language,
    ) -> (Ty, Vec<usize>) {
        let (ty, mut values) = (self.declare_params(library, names), self.values());
        if shader.uniforms {
            let mut uniforms = Uniforms::new(library, self.uniforms().len());
            values.iter_mut().for_each(|value| *value = uniforms.next(library, value.ty));
        } else {
            for (value, (.., given)) in values.iter_mut().zip(self.adjustable()) {
                if let ParamValue::Color(given) = given {
                    *value = color(library, given);
                }
            }
        }
        let body = fill_and_return(library, "params", ty, None, values);
        let defaults =
            library.module.function(entry_point("defaults", "", Role::Exported, ty, body));
        let inspector =
            (language == Language::Godot).then(|| self.inspector(library, names, defaults));
        (ty, [defaults].into_iter().chain(inspector).collect())
    }

    fn declare_params(&self, library: &mut Library, names: &[String]) -> Ty {
        let own = self.adjustable().map(|(index, param, _)| {
            let range = match param.kind {
                ParamKind::Number { min, max, .. } => format!("{min} to {max}"),
                _ => "linear RGB".into(),
            };
            (names[index].as_str(), format!("{} ({range})", param.help).trim_start().to_owned())
        });
        let inputs = [
            ("seed", "Picks a variation".into()),
            ("aspect", "The tile's sides over the shorter of its width and height".into()),
        ];
        let member = |((name, help), value): ((&str, String), Expr)| Member {
            name: name.into(),
            ty: value.ty,
            help,
            access: Access::Set,
        };
        let members = own.chain(inputs).zip(self.values()).map(member).collect();
        library.module.structs.push(Struct { name: "Params".into(), about: Vec::new(), members });
        Ty::Struct(library.module.structs.len() - 1)
    }

    fn inspector(&self, library: &mut Library, names: &[String], defaults: usize) -> usize {
        let control = |(index, param, value): (usize, _, _)| {
            godot::param(library, &names[index], param, value)
        };
        let mut values: Vec<Expr> = self.adjustable().map(control).collect();
        values.push(godot::seed(library, self.recipe.seed()));
        let is_color = |param: &Param| {
            matches!(param.kind, ParamKind::Color { .. } | ParamKind::Image { data: false })
        };
        if self.recipe.params().iter().any(is_color) || self.outputs.iter().any(|it| it.is_color())
        {
            godot::add_reference_grey(library);
        }
        for value in values.iter_mut().filter(|value| value.ty.width() == 3) {
            *value = library.call("worley_color_in", [value.clone()]);
        }
        let start = library.module.call(defaults, []);
        let ty = start.ty;
        let body = fill_and_return(library, "params", ty, Some(start), values);
        let about = "The parameters as they are set in the inspector.";
        library.module.function(entry_point("inspector", about, Role::Exported, ty, body))
    }
}
