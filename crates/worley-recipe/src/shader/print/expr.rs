//! Prints expressions, with the parentheses that the strictest of the languages wants.

use super::Printer;
use crate::form::{Constant, Expr, Kind, Operator, Role, Scalar, Ty};
use crate::shader::language::fill;

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Choice,
    Logic,
    Comparison,
    Bitwise,
    Sum,
    Product,
    Prefix,
    Atom,
}

/// A literal that reads back as the same `f32`. No language has one for infinity or NaN.
pub(in crate::shader) fn float(number: f32) -> String {
    let number = if number.is_nan() { 0.0 } else { number.clamp(-3e38, 3e38) };
    match number.abs() {
        1e10.. => format!("{number:e}"),
        // Powers of two are known by all their digits.
        1e6.. => format!("{:?}", f64::from(number)),
        _ => format!("{number:?}"),
    }
}

fn literal(scalar: Scalar, bits: u32, hex: bool) -> String {
    match scalar {
        Scalar::Bool => (bits != 0).to_string(),
        // A minus is an operator, and 2147483648 is out of range.
        Scalar::Int if bits.cast_signed() == i32::MIN => format!("({} - 1)", i32::MIN + 1),
        Scalar::Int => bits.cast_signed().to_string(),
        Scalar::Uint if hex && bits >> 24 > 0 => format!("0x{bits:08X}u"),
        Scalar::Uint if hex && bits > 1 => format!("0x{bits:06X}u"),
        Scalar::Uint => format!("{bits}u"),
        Scalar::Float => float(f32::from_bits(bits)),
    }
}

impl Printer<'_> {
    pub(super) fn text_of(&self, expr: &Expr) -> String {
        self.print(expr).0
    }

    /// As it can stand on either side of a comparison.
    pub(super) fn operand(&self, expr: &Expr) -> String {
        self.bound(expr, Binding::Sum)
    }

    /// As it can stand in a list. WGSL would take `a < b, c > d` for a template.
    pub(super) fn argument(&self, expr: &Expr) -> String {
        self.bound(expr, Binding::Bitwise)
    }

    /// In parentheses, unless it binds at least this tightly.
    fn bound(&self, expr: &Expr, least: Binding) -> String {
        let (text, binding) = self.print(expr);
        if binding < least { format!("({text})") } else { text }
    }

    fn print(&self, expr: &Expr) -> (String, Binding) {
        let given = &expr.arguments;
        let text = match expr.kind {
            Kind::Constant(constant) => return self.constant(constant, expr.ty),
            Kind::Local(variable) => self.locals[&variable].clone(),
            Kind::Global(global) => {
                let row = given.iter().map(|row| format!("[{}]", self.text_of(row)));
                self.global_name(&self.module.globals[global]) + &row.collect::<String>()
            }
            Kind::Member(index) => {
                let Ty::Struct(of) = given[0].ty else { unreachable!("only a struct has members") };
                format!(
                    "{}.{}",
                    self.text_of(&given[0]),
                    self.module.structs[of].members[index].name
                )
            }
            Kind::Swizzle(ref components) => {
                let letters: String = components.iter().map(|&at| &"xyzw"[at..=at]).collect();
                format!("{}.{letters}", self.bound(&given[0], Binding::Atom))
            }
            Kind::Construct => match &given[..] {
                [only] => return self.conversion(expr.ty, self.print(only)),
                _ => format!("{}({})", self.ty(expr.ty), self.arguments(given).join(", ")),
            },
            Kind::Operator(operator) => return self.operator(operator, given, expr.ty),
            Kind::Call(function) => self.call(function, given),
            _ => unreachable!("{:?} is spelled out by now", expr.kind),
        };
        (text, Binding::Atom)
    }

    fn arguments(&self, arguments: &[Expr]) -> Vec<String> {
        arguments.iter().map(|argument| self.argument(argument)).collect()
    }

    fn constant(&self, Constant { lanes, hex }: Constant, ty: Ty) -> (String, Binding) {
        let scalar = ty.scalar().expect("a constant is a vector");
        let part = |&bits: &u32| match f32::from_bits(bits).abs() {
            // A uniform's default, outside any function, must be a literal.
            size if scalar == Scalar::Float
                && self.depth > 0
                && 0.0 < size
                && size < self.rules.least_literal =>
            {
                format!("uintBitsToFloat({})", literal(Scalar::Uint, bits, true))
            }
            _ => literal(scalar, bits, hex),
        };
        let parts: Vec<_> = lanes[..ty.width()].iter().map(part).collect();
        if lanes != [lanes[0]; 4] {
            return (format!("{}({})", self.ty(ty), parts.join(", ")), Binding::Atom);
        }
        let binding = if parts[0].starts_with('-') { Binding::Prefix } else { Binding::Atom };
        let one = (parts[0].clone(), binding);
        if ty.width() == 1 { one } else { self.conversion(ty, one) }
    }

    fn conversion(&self, ty: Ty, (text, binding): (String, Binding)) -> (String, Binding) {
        let name = self.ty(ty);
        match binding {
            _ if !self.rules.is_hlsl || ty.width() == 1 => {
                (format!("{name}({text})"), Binding::Atom)
            }
            // An HLSL constructor needs every component, where a cast repeats one.
            Binding::Atom => (format!("({name}){text}"), Binding::Prefix),
            _ => (format!("({name})({text})"), Binding::Prefix),
        }
    }

    fn call(&self, index: usize, given: &[Expr]) -> String {
        let (function, mut arguments) = (&self.module.functions[index], self.arguments(given));
        if function.role != Role::Builtin {
            return format!("{}({})", self.functions[&index], arguments.join(", "));
        }
        // Every language blends vectors by one weight.
        if let ("mix", [.., Expr { kind: Kind::Construct, arguments: weight, .. }]) =
            (function.source, given)
            && weight[0].ty == Ty::FLOAT
            && weight.len() == 1
        {
            arguments[2] = self.argument(&weight[0]);
        }
        match self.rules.builtins.iter().find(|builtin| builtin.0 == function.source) {
            Some((_, pattern)) => {
                fill(pattern, &[arguments, vec![self.ty(function.result)]].concat())
            }
            None => format!("{}({})", function.source, arguments.join(", ")),
        }
    }

    fn operator(&self, operator: Operator, given: &[Expr], ty: Ty) -> (String, Binding) {
        use Binding::{Atom, Bitwise, Choice, Comparison, Logic, Prefix, Product, Sum};
        use Operator::{Add, And, Negate, Not, Or, Select, ShiftLeft, ShiftRight, Subtract};
        let (binding, mut left, right) = match operator {
            Select => {
                let [a, b] = [1, 2].map(|at| self.argument(&given[at]));
                let condition = self.bound(&given[0], Logic);
                return match self.rules.is_wgsl {
                    true => (format!("select({b}, {a}, {condition})"), Atom),
                    false => (format!("{condition} ? {a} : {b}"), Choice),
                };
            }
            Not => return (format!("!{}", self.bound(&given[0], Atom)), Prefix),
            Negate => {
                let operand = self.bound(&given[0], Atom);
                // Godot drops the parentheses of `-(-x).y`, which leaves a decrement.
                return match operand.trim_start_matches('(').starts_with('-') {
                    true => (format!("-1.0 * {operand}"), Product),
                    false => (format!("-{operand}"), Prefix),
                };
            }
            // WGSL gives these no precedence among themselves.
            And | Or => (Logic, Comparison, Comparison),
            _ if operator.is_bitwise() => (Bitwise, Prefix, Prefix),
            _ if operator.compares() => (Comparison, Sum, Sum),
            Add | Subtract => (Sum, Sum, Product),
            _ => (Product, Product, Prefix),
        };
        let is_shift = [ShiftLeft, ShiftRight].contains(&operator);
        if given[0].is(operator) && !operator.compares() && !is_shift {
            left = binding;
        }
        // Godot masks no vector by a scalar, and WGSL does not shift by one either.
        let needs_vectors = operator.is_bitwise() && (self.rules.is_wgsl || !is_shift);
        let side = |at: usize, least: Binding| match &given[at] {
            scalar if needs_vectors && scalar.ty != ty => self.conversion(ty, self.print(scalar)).0,
            operand => self.bound(operand, least),
        };
        (format!("{} {} {}", side(0, left), operator.sign(), side(1, right)), binding)
    }
}
