//! Prints a recipe's expressions.

use worley::{OptionKind, Settings};

use super::code::{fill, float, int, vector};
use super::library::{Call, Library, describe};
use super::names::Names;
use super::options::members;
use crate::cpu::Lowering;
use crate::op::{OPS, Op, Slot, Spelling};
use crate::program::{Expr, ExprKind, Field, Input, Pattern, Program, Ramp, Rate};
use crate::{Color, ParamKind, Type};

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Logic,
    Comparison,
    Sum,
    Product,
    Prefix,
    Atom,
}

pub(super) struct Printer<'a> {
    pub program: &'a Program,
    pub library: &'a Library,
    pub calls: &'a [(&'a Pattern, Call)],
    pub dimensions: usize,
    pub params: &'a [String],
    pub definitions: &'a [String],
    pub names: Names,
    /// Works out the constant expressions.
    pub constants: Lowering,
    /// The name of the definition being printed, which its temporaries are named after.
    pub stem: String,
    /// What must come before that definition.
    pub statements: String,
}

pub(super) fn type_name(ty: Type) -> &'static str {
    match ty {
        Type::Number => "float",
        Type::Vec2 => "vec2",
        Type::Vec3 | Type::Color => "vec3",
        Type::Vec4 => "vec4",
        Type::Bool => "bool",
        Type::Id => "uint",
        Type::Cells | Type::Top => "WorleyCells",
    }
}

pub(super) fn color(Color([r, g, b]): Color) -> String {
    format!("worley_srgb(0x{r:02X}{g:02X}{b:02X}u)")
}

/// A number's text as a value of this type.
fn spread(text: String, ty: Type) -> String {
    if ty == Type::Number { text } else { format!("{}({text})", type_name(ty)) }
}

fn literal(expr: &Expr) -> Option<f32> {
    match &expr.kind {
        &ExprKind::Number(number) => Some(number),
        ExprKind::Call(Op::Negate, inner) => literal(&inner[0]).map(|number| -number),
        _ => None,
    }
}

impl Printer<'_> {
    pub fn text(&mut self, expr: &Expr) -> String {
        self.print(expr).0
    }

    /// In parentheses, unless it binds at least this tightly.
    fn bound(&mut self, expr: &Expr, least: Binding) -> String {
        let (text, binding) = self.print(expr);
        if binding < least { format!("({text})") } else { text }
    }

    fn typed(&mut self, expr: &Expr, ty: Type) -> String {
        let text = self.text(expr);
        if expr.ty == Type::Number { spread(text, ty) } else { text }
    }

    fn print(&mut self, expr: &Expr) -> (String, Binding) {
        let text = match &expr.kind {
            &ExprKind::Number(number) => float(number),
            &ExprKind::Color(value) => color(value),
            ExprKind::Input(input) => match input {
                Input::Position => "p".into(),
                Input::Phase => "phase".into(),
                Input::Seed => "params.seed".into(),
                Input::Aspect => "params.aspect".into(),
                Input::Dimensions => float(self.dimensions as f32),
                Input::Pi => float(std::f32::consts::PI),
                Input::Tau => float(std::f32::consts::TAU),
            },
            &ExprKind::Param(index) => format!("params.{}", self.params[index]),
            &ExprKind::Name(index) => self.definitions[index].clone(),
            ExprKind::Call(op, arguments) => match self.overflowed(expr) {
                Some(text) => format!("({text})"),
                None => return self.operation(*op, arguments, expr.ty),
            },
            ExprKind::Vector(parts) => {
                let parts: Vec<String> = parts.iter().map(|part| self.text(part)).collect();
                format!("{}({})", type_name(expr.ty), parts.join(", "))
            }
            ExprKind::Swizzle(inner, indices) => {
                let letters: String = indices.iter().map(|&index| &"xyzw"[index..=index]).collect();
                format!("{}.{letters}", self.bound(inner, Binding::Atom))
            }
            ExprKind::Ramp(ramp) => self.ramp(ramp, expr.ty),
            ExprKind::Field(cells, field) => {
                let member = match field {
                    &Field::Distance(value) => describe(value)[0].clone(),
                    Field::Id => "id".into(),
                    Field::Offset => "offset".into(),
                    Field::Point => "position".into(),
                    Field::Cell => "cell".into(),
                    Field::Slot => "slot".into(),
                };
                format!("{}.{member}", self.text(cells))
            }
            ExprKind::Scatter(_)
            | ExprKind::Visited(_)
            | ExprKind::Top(..)
            | ExprKind::Sample(_) => unimplemented!("scatter and sample in shaders"),
            ExprKind::Cells(pattern) => {
                format!("worley_cells({}, {})", self.text(&pattern.position), self.options(pattern))
            }
            ExprKind::Noise(pattern) => {
                format!("worley_noise({}, {})", self.text(&pattern.position), self.options(pattern))
            }
            ExprKind::Warp(pattern, amount) => {
                let (position, amount) =
                    (self.text(&pattern.position), self.bound(amount, Binding::Product));
                format!(
                    "worley_warp({position}, {amount} / params.aspect, {})",
                    self.options(pattern)
                )
            }
        };
        let binding = if text.starts_with('-') { Binding::Prefix } else { Binding::Atom };
        (text, binding)
    }

    /// A stand-in for a constant such as `1 / 0`, which WGSL refuses to compile.
    fn overflowed(&mut self, expr: &Expr) -> Option<String> {
        if expr.rate != Rate::Constant || expr.ty.width().is_none() {
            return None;
        }
        let numbers = self.constants.numbers(expr);
        let overflowed = numbers.iter().any(|number| !number.is_finite());
        overflowed.then(|| vector(type_name(expr.ty), numbers.into_iter().map(float)))
    }

    fn operation(&mut self, op: Op, arguments: &[Expr], result: Type) -> (String, Binding) {
        let info = &OPS[op as usize];
        let slots = || arguments.iter().zip(info.arguments.iter().map(|argument| argument.1));
        let generic = slots().filter(|slot| slot.1 == Slot::Generic).map(|slot| slot.0.ty);
        let ty = generic.max_by_key(|ty| ty.width()).unwrap_or(result);
        let rising = |a: usize| {
            literal(&arguments[a])
                .zip(literal(&arguments[a + 1]))
                .is_some_and(|(low, high)| low < high)
        };
        let spelling = match op {
            Op::Select => Spelling::Text("choose({0}, {1}, {2})"),
            Op::Smoothstep if rising(0) => Spelling::Same,
            Op::Clamp if rising(1) => Spelling::Same,
            Op::Dot if ty == Type::Number => return self.operator(Op::Multiply, arguments),
            _ if matches!(info.spelling, Spelling::Operator) => {
                return self.operator(op, arguments);
            }
            _ => info.spelling,
        };
        let texts = slots().enumerate().map(|(index, (argument, slot))| match (op, index, slot) {
            (Op::Reseed | Op::Random, 1, _) => self.whole(argument),
            (Op::Mix, 2, _) | (_, _, Slot::Fixed(_) | Slot::Optional) => self.text(argument),
            _ => self.typed(argument, ty),
        });
        let mut texts: Vec<String> = texts.collect();
        if ty == Type::Number && arguments.iter().all(|a| a.rate == Rate::Constant && a.ty == ty) {
            // WGSL's literals have no type yet, and naga can't call every function with only those.
            texts[0] = format!("each(float, {})", texts[0]);
        }
        let text = match spelling {
            Spelling::Text(text) => {
                let (open, close) = if ty == Type::Number {
                    (String::new(), "")
                } else {
                    (format!("{}(", type_name(ty)), ")")
                };
                fill(&text.replace('[', &open).replace(']', close), &texts)
            }
            Spelling::Helper(name) => {
                let width =
                    type_name(ty).strip_prefix("vec").filter(|_| info.result == Slot::Generic);
                format!("worley_{name}{}({})", width.unwrap_or_default(), texts.join(", "))
            }
            _ => format!("{}({})", info.name, texts.join(", ")),
        };
        (text, Binding::Atom)
    }

    fn operator(&mut self, op: Op, arguments: &[Expr]) -> (String, Binding) {
        use Binding::{Atom, Comparison, Logic, Prefix, Product, Sum};
        let sign = OPS[op as usize].name;
        let (binding, left, right) = match op {
            Op::Negate | Op::Not => {
                let operand = self.bound(&arguments[0], Atom);
                // Godot drops the parentheses of `-(-x)`, which leaves a decrement.
                if op == Op::Negate && operand.trim_start_matches('(').starts_with('-') {
                    return (format!("-1.0 * {operand}"), Product);
                }
                return (format!("{sign}{operand}"), Prefix);
            }
            Op::Add | Op::Subtract => (Sum, Sum, Product),
            Op::Multiply | Op::Divide => (Product, Product, Prefix),
            // WGSL wants parentheses wherever `&&` meets `||`.
            Op::And | Op::Or => (Logic, Comparison, Comparison),
            _ => (Comparison, Sum, Sum),
        };
        (
            format!(
                "{} {sign} {}",
                self.bound(&arguments[0], left),
                self.bound(&arguments[1], right)
            ),
            binding,
        )
    }

    /// The floor, as an `int`.
    fn whole(&mut self, expr: &Expr) -> String {
        if expr.rate == Rate::Constant {
            return int(self.constants.numbers(expr)[0].floor() as i32);
        }
        format!("worley_whole({})", self.text(expr))
    }

    fn temporary(&mut self, ty: &str, role: &str, value: &str) -> String {
        let name = self.names.claim(&format!("{}_{role}", self.stem));
        self.statements += &format!("{ty} {name} = {value};\n");
        name
    }

    fn ramp(&mut self, ramp: &Ramp, ty: Type) -> String {
        let (mut at, binding) = self.print(&ramp.at);
        let mut result = self.typed(&ramp.first, ty);
        let staged = ramp.stages.len() > 1;
        if (staged && at.contains('(')) || binding < Binding::Product {
            at = self.temporary("float", "along", &at);
        }
        if staged {
            result = self.temporary(type_name(ty), "ramp", &result);
        }
        for stage in &ramp.stages {
            let (value, from) = (self.typed(&stage.value, ty), float(stage.from));
            let next = match (stage.from, stage.to) {
                (start, end) if start == end => {
                    format!("choose({at} >= {from}, {value}, {result})")
                }
                (0.0, 1.0) => format!("mix({result}, {value}, clamp({at}, 0.0, 1.0))"),
                (_, end) => {
                    format!("mix({result}, {value}, worley_along({at}, {from}, {}))", float(end))
                }
            };
            if !staged {
                return next;
            }
            self.statements += &format!("{result} = {next};\n");
        }
        result
    }

    fn options(&mut self, pattern: &Pattern) -> String {
        let call = self.calls.iter().find(|call| std::ptr::eq(call.0, pattern));
        let features = call.and_then(|call| self.library.features_of(&call.1));
        let count = format!("{} * params.aspect", self.bound(&pattern.count, Binding::Product));
        let arguments: Vec<String> =
            [count, self.text(&pattern.seed)].into_iter().chain(features).collect();
        let options = format!("worley_options({})", arguments.join(", "));

        let mut changes = Vec::new();
        for ((name, flag, value), default) in
            members(&pattern.settings).into_iter().zip(members(&Settings::default()))
        {
            if !self.library.template.has(flag) {
                continue;
            }
            match pattern.adjustable.iter().find(|option| option.0 == name) {
                Some((_, expr)) => changes.push((name, self.adjustable(name, expr))),
                None if value != default.2 => changes.push((name, value.literal())),
                None => {}
            }
        }
        if changes.is_empty() {
            return options;
        }
        let options = self.temporary("WorleyOptions", "options", &options);
        for (name, value) in changes {
            self.statements += &format!("{options}.{name} = {value};\n");
        }
        options
    }

    /// An option's value, kept within the option's range unless it cannot leave it.
    fn adjustable(&mut self, name: &str, expr: &Expr) -> String {
        let text = self.text(expr);
        let option = Settings::OPTIONS.iter().find(|option| option.name == name && name != "phase");
        let Some(OptionKind::Number { min, max }) = option.map(|option| option.kind) else {
            return text;
        };
        if let ExprKind::Param(index) = expr.kind
            && let ParamKind::Number { min: low, max: high, .. } = self.program.params[index].kind
            && min <= low
            && high <= max
        {
            return text;
        }
        format!("clamp({text}, {}, {})", float(min), float(max))
    }
}
