//! Translates the dialect that shaders are written in to each language, line by line.
//!
//! The dialect is GLSL with one statement on a line, braces on every block, no `out` parameters
//! and no struct constructors. It has four functions of its own: `choose(condition, a, b)`,
//! `atan2(y, x)`, `from_bits(type, bits)`, and `each(type, number)`, which converts a number to
//! that type only for WGSL.

use std::{fmt, str::FromStr};

use worley::constants::GOLDEN;

use super::code::{is_word, nesting, split_arguments, split_comment, split_word};
use crate::Error;

/// A language that a [`Shader`](super::Shader) can be written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// GLSL ES 3.00 (WebGL 2, three.js), and GLSL 3.30 or later. It has no `#version` line.
    #[default]
    Glsl,
    /// For WebGPU, wgpu and Bevy.
    Wgsl,
    /// Shader model 4 or later, for Unity and Unreal.
    Hlsl,
    /// An include file for Godot 4, with the parameters as uniforms for the inspector.
    Godot,
    /// GLSL with a `mainImage`, which runs as pasted.
    Shadertoy,
}

impl Language {
    /// Every language, in the order of [`Self::NAMES`].
    pub const ALL: [Self; 5] = [Self::Glsl, Self::Wgsl, Self::Hlsl, Self::Godot, Self::Shadertoy];
    /// The names that `parse` takes.
    pub const NAMES: [&str; 5] = ["glsl", "wgsl", "hlsl", "godot", "shadertoy"];

    /// The usual extension of its files, without the dot.
    pub fn extension(self) -> &'static str {
        ["glsl", "wgsl", "hlsl", "gdshaderinc", "glsl"][self as usize]
    }

    pub(super) fn translate(self, dialect: &str) -> String {
        let lines: Vec<(&str, &str)> = dialect.lines().map(split_comment).collect();
        let mut out = Lines::default();
        let mut in_struct = false;
        for (at, &(code, comment)) in lines.iter().enumerate() {
            in_struct = code.starts_with("struct ") || (in_struct && !code.starts_with('}'));
            let code = match self {
                Self::Wgsl => wgsl_statement(code, in_struct, &lines[at + 1..]),
                Self::Hlsl => hlsl_statement(code, in_struct),
                _ => code.to_owned(),
            };
            let code = self.expressions(&code);
            let mut statements = code.split('\n');
            out.push(statements.next().unwrap_or_default(), comment);
            statements.for_each(|statement| out.push(statement, ""));
        }
        out.text.trim_end().to_owned() + "\n"
    }

    fn expressions(self, mut code: &str) -> String {
        let mut out = String::new();
        while let Some(start) = code.find(is_word) {
            out += &code[..start];
            let name;
            (name, code) = split_word(&code[start..]);
            if !code.starts_with('(') {
                out += &self.type_name(name).unwrap_or_else(|| name.to_owned());
                continue;
            }
            let arguments;
            (arguments, code) = split_arguments(code);
            let arguments: Vec<String> =
                arguments.iter().map(|text| self.expressions(text)).collect();
            let stands_alone =
                (out.is_empty() || out.ends_with(" = ")) && ["", ";"].contains(&code);
            out += &self.call(name, &arguments, stands_alone, code.starts_with('.'));
        }
        out + code
    }

    fn call(self, name: &str, arguments: &[String], stands_alone: bool, swizzled: bool) -> String {
        let plain = |name: &str| format!("{name}({})", arguments.join(", "));
        let ty = self.type_name(name);
        match (self, name, arguments) {
            (Self::Wgsl, "choose", [test, a, b]) => format!("select({b}, {a}, {test})"),
            (_, "choose", [test, a, b]) if stands_alone => format!("{test} ? {a} : {b}"),
            (_, "choose", [test, a, b]) => format!("({test} ? {a} : {b})"),
            (Self::Wgsl, "each", [ty, number]) => format!("{ty}({number})"),
            (_, "each", [_, number]) => number.clone(),
            (Self::Wgsl, "from_bits", [ty, bits]) => format!("bitcast<{ty}>({bits})"),
            (Self::Hlsl, "from_bits", [_, bits]) => format!("asfloat({bits})"),
            (_, "from_bits", [_, bits]) => format!("uintBitsToFloat({bits})"),
            (Self::Wgsl | Self::Hlsl, "roundEven", _) => plain("round"),
            (Self::Glsl | Self::Godot | Self::Shadertoy, "atan2", _) => plain("atan"),
            (Self::Hlsl, "fract", _) => plain("frac"),
            (Self::Hlsl, "mix", _) => plain("lerp"),
            // HLSL's sign is an integer, which would divide as one.
            (Self::Hlsl, "sign", [x]) => format!("(1.0 * sign({x}))"),
            // An HLSL constructor needs every component, where a cast spreads one.
            (Self::Hlsl, _, [value]) if ty.is_some() => {
                let ty = ty.unwrap_or_default();
                let bare = value.chars().all(|c| is_word(c) || c == '.');
                let cast = if bare { format!("({ty}){value}") } else { format!("({ty})({value})") };
                if swizzled { format!("({cast})") } else { cast }
            }
            _ => plain(ty.as_deref().unwrap_or(name)),
        }
    }

    /// The name of a GLSL type, if it differs in this language.
    fn type_name(self, name: &str) -> Option<String> {
        let (family, width) = match name.split_once("vec") {
            Some((family, width @ ("2" | "3" | "4"))) => (family, width),
            _ => (name, ""),
        };
        let (scalar, letter) = match (family, width.is_empty()) {
            ("float", true) | ("", false) => ("float", 'f'),
            ("int", true) | ("i", false) => ("int", 'i'),
            ("uint", true) | ("u", false) => ("uint", 'u'),
            _ => return None,
        };
        match (self, width) {
            (Self::Wgsl, "") => Some(format!("{letter}32")),
            (Self::Wgsl, _) => Some(format!("vec{width}{letter}")),
            (Self::Hlsl, "2" | "3" | "4") => Some(format!("{scalar}{width}")),
            _ => None,
        }
    }
}

/// Indented lines, with no run of blank ones.
#[derive(Default)]
struct Lines {
    text: String,
    depth: usize,
}

impl Lines {
    fn push(&mut self, code: &str, comment: &str) {
        let line = [code, comment].join(" ");
        if line.trim().is_empty() {
            if !["\n\n", "{\n"].iter().any(|end| self.text.ends_with(end)) {
                self.text.push('\n');
            }
            return;
        }
        if self.depth == 0 && ["}\n", "};\n"].iter().any(|end| self.text.ends_with(end)) {
            self.text.push('\n');
        }
        self.depth -= usize::from(code.starts_with('}'));
        self.text += &format!("{}{}\n", "    ".repeat(self.depth), line.trim());
        self.depth += usize::from(code.ends_with('{'));
    }
}

/// The type, the name and the rest of a line that declares something.
fn declaration(code: &str) -> Option<(&str, &str, &str)> {
    let (ty, rest) = split_word(code);
    let (name, rest) = split_word(rest.strip_prefix(' ')?);
    (!name.is_empty() && !["return", "struct"].contains(&ty)).then_some((ty, name, rest))
}

/// Makes HLSL a file that can be included twice, as Unity's Shader Graph does for two nodes.
///
/// The guard is named by a hash of the text. Under one name for all, a second look with the same
/// prefix would be skipped, and the first drawn in its place without an error.
pub(super) fn hlsl_include(text: &str) -> String {
    let hash = text.bytes().fold(0, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(GOLDEN));
    let (header, body) = text.split_once("\n\n").unwrap_or_default();
    format!(
        "{header}\n\n\
        #ifndef WORLEY_{hash:08X}_INCLUDED\n\
        #define WORLEY_{hash:08X}_INCLUDED\n\n\
        // Options are constants, so some loops run once or never. FXC would remark on each.\n\
        #pragma warning(disable : 3557)\n\n\
        {body}\n\
        #endif\n"
    )
}

fn hlsl_statement(code: &str, in_struct: bool) -> String {
    match declaration(code) {
        Some(("const", ..)) => format!("static {code}"),
        Some((ty, name, ";")) if !in_struct => format!("{ty} {name} = ({ty})0;"),
        _ => code.to_owned(),
    }
}

fn wgsl_statement(code: &str, in_struct: bool, below: &[(&str, &str)]) -> String {
    match declaration(code) {
        None if code == "};" => "}".to_owned(),
        None => code.replace("for (int ", "for (var "),
        Some(("const", _, rest)) => format!("const{rest}"),
        Some(("uniform", ty, rest)) => {
            let (name, len) =
                rest.trim_matches([' ', ']', ';']).split_once('[').unwrap_or_default();
            format!("@group(0) @binding(0) var<uniform> {name}: array<{ty}, {len}>;")
        }
        Some((ty, name, _)) if in_struct => format!("{name}: {ty},"),
        Some((ty, name, ";")) => format!("var {name}: {ty};"),
        Some((ty, name, rest)) if rest.starts_with('(') => {
            // Parameters are constants in WGSL, so those that change are copied.
            let (mut parameters, mut copies) = (Vec::new(), String::new());
            for (ty, name) in split_arguments(rest).0.iter().filter_map(|text| text.split_once(' '))
            {
                if is_assigned(name, below) {
                    parameters.push(format!("given_{name}: {ty}"));
                    copies += &format!("\nvar {name} = given_{name};");
                } else {
                    parameters.push(format!("{name}: {ty}"));
                }
            }
            format!("fn {name}({}) -> {ty} {{{copies}", parameters.join(", "))
        }
        Some((_, name, rest)) if is_assigned(name, below) => format!("var {name}{rest}"),
        Some((_, name, rest)) => format!("let {name}{rest}"),
    }
}

/// Whether a statement in the rest of the block assigns to this variable, or to a part of it.
fn is_assigned(name: &str, below: &[(&str, &str)]) -> bool {
    let mut depth = 0;
    let mut block = below.iter().take_while(|(code, _)| {
        depth += nesting(code);
        depth >= 0
    });
    block.any(|(code, _)| split_word(code).0 == name)
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize])
    }
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let index = Self::NAMES.iter().position(|known| known.eq_ignore_ascii_case(name));
        index
            .map(|index| Self::ALL[index])
            .ok_or_else(|| Error::unknown("language", name, Self::NAMES))
    }
}
