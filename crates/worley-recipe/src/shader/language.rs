//! The shading languages, and the table of what each spells in its own way.

use std::{fmt, str::FromStr};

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

    pub(super) fn rules(self) -> &'static Rules {
        [&GLSL, &WGSL, &HLSL, &GODOT, &SHADERTOY][self as usize]
    }
}

/// In its patterns, `{0}` stands for the first of the things that the field's comment lists.
pub(super) struct Rules {
    /// Whether a type follows its name, a variable that changes is a `var`, and so on.
    pub is_wgsl: bool,
    /// `bool`, `int`, `uint` and `float`.
    pub scalars: [&'static str; 4],
    /// Vectors of those. The width.
    pub vectors: [&'static str; 4],
    /// Whether a struct is made by `{a, b}` in a declaration, and a vector of one value by a cast.
    pub is_hlsl: bool,
    /// The built-in functions that differ from `form/text/builtins.glsl`. The arguments, and then
    /// the type of the result.
    pub builtins: &'static [(&'static str, &'static str)],
    /// The least float that survives as a literal. One nearer to zero is given by its bits.
    pub least_literal: f32,
    /// What comes before the first declaration.
    pub preamble: &'static str,
    /// What follows that if an option decides how often a loop runs.
    pub loop_preamble: &'static str,
    /// What comes before a loop that ends on a condition.
    pub open_loop: &'static str,
    /// Declares the rows of uniforms. Their name, and how many there are.
    pub rows: &'static str,
    /// Declares an image of data, and one of colours. Its name, its binding, its channel.
    pub images: [&'static str; 2],
}

const GLSL: Rules = Rules {
    is_wgsl: false,
    is_hlsl: false,
    scalars: ["bool", "int", "uint", "float"],
    vectors: ["bvec{0}", "ivec{0}", "uvec{0}", "vec{0}"],
    builtins: &[
        ("atan2", "atan({0}, {1})"),
        ("round_even", "roundEven({0})"),
        ("from_bits", "uintBitsToFloat({0})"),
        ("to_bits", "floatBitsToUint({0})"),
        ("highest_bit", "uint(findMSB({0}))"),
        ("image_size", "textureSize({0}, 0)"),
        ("texel", "texelFetch({0}, {1}, 0)"),
    ],
    least_literal: 0.0,
    // The hash needs all 32 bits, and a fragment shader's integers may default to 16.
    preamble: "precision highp float;\nprecision highp int;\n",
    loop_preamble: "",
    open_loop: "",
    rows: "uniform uvec4 {0}[{1}];",
    images: ["uniform highp sampler2D {0};"; 2],
};

const SHADERTOY: Rules = Rules { images: ["#define {0} iChannel{2}"; 2], ..GLSL };

const GODOT: Rules = Rules {
    // Godot prints a shader again for the driver, and 1e-30 comes out as 0.
    least_literal: 1e-6,
    preamble: "",
    images: ["uniform sampler2D {0};", "uniform sampler2D {0} : source_color;"],
    ..GLSL
};

const WGSL: Rules = Rules {
    least_literal: 0.0,
    is_wgsl: true,
    is_hlsl: false,
    scalars: ["bool", "i32", "u32", "f32"],
    vectors: ["vec{0}<bool>", "vec{0}i", "vec{0}u", "vec{0}f"],
    builtins: &[
        ("round_even", "round({0})"),
        ("from_bits", "bitcast<{1}>({0})"),
        ("to_bits", "bitcast<u32>({0})"),
        ("highest_bit", "firstLeadingBit({0})"),
        ("image_size", "vec2i(textureDimensions({0}))"),
        ("texel", "textureLoad({0}, {1}, 0)"),
    ],
    preamble: "",
    loop_preamble: "",
    open_loop: "",
    rows: "@group(0) @binding(0) var<uniform> {0}: array<vec4u, {1}>;",
    images: ["@group(0) @binding({1}) var {0}: texture_2d<f32>;"; 2],
};

const HLSL: Rules = Rules {
    least_literal: 0.0,
    is_wgsl: false,
    is_hlsl: true,
    scalars: GLSL.scalars,
    vectors: ["bool{0}", "int{0}", "uint{0}", "float{0}"],
    builtins: &[
        ("fract", "frac({0})"),
        ("mix", "lerp({0}, {1}, {2})"),
        // HLSL's sign is an integer, which would divide as one.
        ("sign", "(1.0 * sign({0}))"),
        ("round_even", "round({0})"),
        ("from_bits", "asfloat({0})"),
        ("to_bits", "asuint({0})"),
        ("highest_bit", "firstbithigh({0})"),
        ("image_size", "size_of_{0}()"),
        ("texel", "{0}.Load(int3({1}, 0))"),
    ],
    preamble: "",
    loop_preamble: "// Options are constants, so some loops run once or never. FXC would remark on each.\n\
        #pragma warning(disable : 3557)\n",
    // FXC would spend a third of its time on trying to unroll them.
    open_loop: "[fastopt] ",
    rows: "uniform uint4 {0}[{1}];",
    images: ["Texture2D<float4> {0};\n\n\
        int2 size_of_{0}() {\n    \
        uint width, height;\n    \
        {0}.GetDimensions(width, height);\n    \
        return int2(width, height);\n}"; 2],
};

/// A pattern of [`Rules`], with these in the place of `{0}`, `{1}` and `{2}`.
pub(super) fn fill(pattern: &str, things: &[impl AsRef<str>]) -> String {
    let (mut text, mut rest) = (String::new(), pattern);
    while let Some((before, after)) = rest.split_once('{') {
        text += before;
        match after.as_bytes() {
            [digit @ b'0'..=b'2', b'}', ..] => {
                text += things[usize::from(digit - b'0')].as_ref();
                rest = &after[2..];
            }
            _ => {
                text.push('{');
                rest = after;
            }
        }
    }
    text + rest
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
