//! The one table of operations: name, types, help and shader spelling.

use crate::Type;

/// The type of an argument or a result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Slot {
    /// A number, vector or colour: the same throughout the call, but that numbers spread.
    Generic,
    /// Exactly this. A colour passes for a vec3, and a number `n` for the id `seed + n`.
    Fixed(Type),
    /// A number that is 0 when left out.
    Optional,
}

/// How a shader writes an operation, in the dialect that every language is translated from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Spelling {
    /// As in the recipe.
    Operator,
    /// A built-in function of the same name.
    Same,
    /// This text, where `{0}` is the first argument and `[1.0]` a number in the generic type.
    Text(&'static str),
    /// This function of `shader/text/helpers.glsl`.
    Helper(&'static str),
}

pub(crate) struct OpInfo {
    pub op: Op,
    pub name: &'static str,
    pub arguments: &'static [(&'static str, Slot)],
    pub result: Slot,
    pub help: &'static str,
    pub spelling: Spelling,
}

const T: Slot = Slot::Generic;
const NUMBER: Slot = Slot::Fixed(Type::Number);
const VEC2: Slot = Slot::Fixed(Type::Vec2);
const VEC3: Slot = Slot::Fixed(Type::Vec3);
const BOOL: Slot = Slot::Fixed(Type::Bool);
const ID: Slot = Slot::Fixed(Type::Id);
const OPTIONAL: Slot = Slot::Optional;

use Spelling::{Helper, Operator, Same, Text};

macro_rules! operations {
    ($($op:ident $name:literal ($($argument:ident: $slot:ident),*) -> $result:ident, $spelling:expr, $help:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Op { $($op),* }

        /// In the order of [`Op`]. Of rows with one name, a call takes the first that fits.
        pub(crate) const OPS: &[OpInfo] = &[$(OpInfo {
            op: Op::$op,
            name: $name,
            arguments: &[$((stringify!($argument), $slot)),*],
            result: $result,
            help: $help,
            spelling: $spelling,
        }),*];
    };
}

operations! {
    Add "+" (a: T, b: T) -> T, Operator, "";
    Reseed "+" (id: ID, n: NUMBER) -> ID, Helper("reseed"), "";
    Subtract "-" (a: T, b: T) -> T, Operator, "";
    Negate "-" (a: T) -> T, Operator, "";
    Multiply "*" (a: T, b: T) -> T, Operator, "";
    Divide "/" (a: T, b: T) -> T, Operator, "";
    Less "<" (a: NUMBER, b: NUMBER) -> BOOL, Operator, "";
    LessOrEqual "<=" (a: NUMBER, b: NUMBER) -> BOOL, Operator, "";
    Greater ">" (a: NUMBER, b: NUMBER) -> BOOL, Operator, "";
    GreaterOrEqual ">=" (a: NUMBER, b: NUMBER) -> BOOL, Operator, "";
    Equal "==" (a: NUMBER, b: NUMBER) -> BOOL, Operator, "";
    NotEqual "!=" (a: NUMBER, b: NUMBER) -> BOOL, Operator, "";
    And "&&" (a: BOOL, b: BOOL) -> BOOL, Operator, "";
    Or "||" (a: BOOL, b: BOOL) -> BOOL, Operator, "";
    Not "!" (a: BOOL) -> BOOL, Operator, "";
    Select "?" (condition: BOOL, a: T, b: T) -> T, Operator, "";

    Abs "abs" (x: T) -> T, Same, "x without its sign";
    Sign "sign" (x: T) -> T, Same, "-1, 0 or 1";
    Floor "floor" (x: T) -> T, Same, "The whole number at or below x";
    Ceil "ceil" (x: T) -> T, Same, "The whole number at or above x";
    Round "round" (x: T) -> T, Text("floor({0} + 0.5)"), "The nearest whole number; halves go up";
    Fract "fract" (x: T) -> T, Same, "x - floor(x)";
    Mod "mod" (x: T, y: T) -> T, Helper("mod"), "x - y * floor(x / y)";
    Min "min" (a: T, b: T) -> T, Same, "The least of two or more values";
    Max "max" (a: T, b: T) -> T, Same, "The greatest of two or more values";
    Clamp "clamp" (x: T, low: T, high: T) -> T, Text("min(max({0}, {1}), {2})"), "x, kept from low to high";
    Saturate "saturate" (x: T) -> T, Text("clamp({0}, [0.0], [1.0])"), "x, kept from 0 to 1";
    Mix "mix" (a: T, b: T, t: T) -> T, Same, "a at t = 0, b at t = 1, and a straight line through them";
    Step "step" (edge: T, x: T) -> T, Same, "1 from edge on, and 0 below it";
    Smoothstep "smoothstep" (from: T, to: T, x: T) -> T, Helper("ease"), "Eases from 0 to 1 as x goes from `from` to `to`, which may be the smaller";
    Remap "remap" (x: T, from: T, to: T, low: T, high: T) -> T, Helper("remap"), "low at x = from, high at x = to, and a straight line through them";

    Sqrt "sqrt" (x: T) -> T, Text("sqrt(max({0}, [0.0]))"), "The square root; 0 below 0";
    Pow "pow" (x: T, y: T) -> T, Helper("pow"), "x to the power y; 0 for x <= 0, unless y is written as a whole number from 1 to 16";
    // The checker picks these two for `pow` with such an exponent.
    PowEven "" (x: T, y: T) -> T, Text("pow(abs({0}), {1})"), "";
    PowOdd "" (x: T, y: T) -> T, Helper("odd_pow"), "";
    Exp "exp" (x: T) -> T, Same, "e to the power x";
    Exp2 "exp2" (x: T) -> T, Same, "2 to the power x";
    Log "log" (x: T) -> T, Text("log(max({0}, [1e-30]))"), "The natural logarithm of max(x, 1e-30)";
    Log2 "log2" (x: T) -> T, Text("log2(max({0}, [1e-30]))"), "The base-2 logarithm of max(x, 1e-30)";

    Sin "sin" (angle: T) -> T, Same, "The sine of an angle in radians";
    Cos "cos" (angle: T) -> T, Same, "The cosine";
    Tan "tan" (angle: T) -> T, Same, "The tangent";
    Asin "asin" (x: T) -> T, Text("asin(clamp({0}, [-1.0], [1.0]))"), "The angle with this sine; x is kept from -1 to 1";
    Acos "acos" (x: T) -> T, Text("acos(clamp({0}, [-1.0], [1.0]))"), "The angle with this cosine; x is kept from -1 to 1";
    Atan "atan" (slope: T) -> T, Same, "The angle with this tangent";
    Atan2 "atan" (y: T, x: T) -> T, Helper("angle"), "The angle of the direction (x, y), from -pi to pi";
    Tanh "tanh" (x: T) -> T, Text("tanh(clamp({0}, [-10.0], [10.0]))"), "The hyperbolic tangent: a soft clamp to -1..1";
    Radians "radians" (degrees: T) -> T, Same, "Degrees as radians";
    Degrees "degrees" (radians: T) -> T, Same, "Radians as degrees";

    Length "length" (v: T) -> NUMBER, Same, "The length of a vector";
    Distance "distance" (a: T, b: T) -> NUMBER, Same, "length(a - b)";
    Dot "dot" (a: T, b: T) -> NUMBER, Same, "The sum of the components' products";
    Cross "cross" (a: VEC3, b: VEC3) -> VEC3, Same, "The cross product";
    Normalize "normalize" (v: T) -> T, Helper("unit"), "v with length 1; a zero vector stays zero";
    Reflect "reflect" (v: T, normal: T) -> T, Helper("reflect"), "v mirrored in the plane with this unit normal";
    Rotate2 "rotate" (v: VEC2, angle: NUMBER) -> VEC2, Helper("rotate2"), "v turned from x towards y";
    Rotate3 "rotate" (v: VEC3, angle: NUMBER) -> VEC3, Helper("rotate3"), "v turned from x towards y, keeping z";
    RotateAbout "rotate" (v: VEC3, axis: VEC3, angle: NUMBER) -> VEC3, Helper("rotate_about"), "v turned about an axis of any length, by the right-hand rule";
    Luminance "luminance" (color: VEC3) -> NUMBER, Text("dot({0}, vec3(0.2126, 0.7152, 0.0722))"), "The brightness of a colour";

    Random "random" (id: ID, n: OPTIONAL) -> NUMBER, Helper("random"), "The id's random number n, from 0 up to 1";
    RandomVector "random_vector" (id: ID, n: OPTIONAL) -> VEC3, Helper("random_vector"), "The id's random vector n, each component from -1 to 1; z is 0 in 2D";
    RandomDirection "random_direction" (id: ID, n: OPTIONAL) -> VEC3, Helper("random_direction"), "The id's random unit vector n; z is 0 in 2D";
}

/// `id + n` is `id + floor(n) * RESEED_STRIDE`, wrapping.
pub(crate) const RESEED_STRIDE: u32 = 0x2C1B_3C6D;
/// Component `a` of random vector `n` comes from random number `VECTOR_STREAM + 3 * floor(n) + a`.
pub(crate) const VECTOR_STREAM: f32 = 100_000.0;
/// Direction `n` takes its turn from random number `DIRECTION_STREAM + 2 * floor(n)`, and its z
/// from the next.
pub(crate) const DIRECTION_STREAM: f32 = 200_000.0;

/// The functions whose arguments follow rules of their own: usage and help.
const FORMS: [(&str, &str); 9] = [
    ("cells(position, count: n, ...)", "Cellular noise; read it with .f1, .edge, .id and so on"),
    ("noise(position, count: n, ...)", "Gradient noise, mostly from -1 to 1"),
    ("warp(position, amount: a, count: n, ...)", "The position, pushed about by gradient noise"),
    (
        "ramp(t, a, b, ...)",
        "Blends through the values as t goes from 0 to 1; `0.3: b` places a stop",
    ),
    ("pick(t, a, b, ...)", "One of the values, each for an equal share of t from 0 to 1"),
    ("vec2(x, y)", "A vector from numbers and shorter vectors, or from one number"),
    ("vec3(x, y, z)", "Likewise; vec3(colour) is the colour as data"),
    ("vec4(x, y, z, w)", "Likewise"),
    ("rgb(r, g, b)", "A colour from linear light, likewise"),
];

/// A function of the language, for editors and manuals.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Function {
    /// Its name. Several forms may share one.
    pub name: &'static str,
    /// A call with the arguments named, such as `mix(a, b, t)`.
    pub usage: String,
    /// What it gives.
    pub help: &'static str,
}

/// Every function of the language.
pub fn functions() -> impl Iterator<Item = Function> {
    let forms = FORMS.iter().map(|&(usage, help)| Function {
        name: usage.split('(').next().unwrap_or(usage),
        usage: usage.to_owned(),
        help,
    });
    forms.chain(OPS.iter().filter(|info| !info.help.is_empty()).map(|info| Function {
        name: info.name,
        usage: info.usage(),
        help: info.help,
    }))
}

impl OpInfo {
    pub fn usage(&self) -> String {
        let arguments = self.arguments.iter().map(|&(name, slot)| match slot {
            Slot::Fixed(ty @ (Type::Vec2 | Type::Vec3)) => format!("{ty} {name}"),
            Slot::Optional => format!("[{name}]"),
            _ => name.to_owned(),
        });
        format!("{}({})", self.name, arguments.collect::<Vec<_>>().join(", "))
    }
}
