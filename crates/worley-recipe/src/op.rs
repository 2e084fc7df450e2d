//! The one table of operations: name, types, meaning and help.

use crate::Type;
use crate::form::Operator::{self, *};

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

/// What an operation is in the [`form`](crate::form) that back ends consume.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Meaning {
    Sign(Operator),
    /// This function of `form/text`.
    Call(&'static str),
}

pub(crate) struct OpInfo {
    pub op: Op,
    pub name: &'static str,
    pub arguments: &'static [(&'static str, Slot)],
    pub result: Slot,
    pub help: &'static str,
    pub meaning: Meaning,
}

const T: Slot = Slot::Generic;
const NUMBER: Slot = Slot::Fixed(Type::Number);
const VEC2: Slot = Slot::Fixed(Type::Vec2);
const VEC3: Slot = Slot::Fixed(Type::Vec3);
const COLOR: Slot = Slot::Fixed(Type::Color);
const BOOL: Slot = Slot::Fixed(Type::Bool);
const ID: Slot = Slot::Fixed(Type::Id);
const OPTIONAL: Slot = Slot::Optional;

use Meaning::{Call, Sign};

macro_rules! operations {
    ($($op:ident $name:literal ($($argument:ident: $slot:ident),*) -> $result:ident, $meaning:expr, $help:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Op { $($op),* }

        /// In the order of [`Op`]. Of rows with one name, a call takes the first that fits.
        pub(crate) const OPS: &[OpInfo] = &[$(OpInfo {
            op: Op::$op,
            name: $name,
            arguments: &[$((stringify!($argument), $slot)),*],
            result: $result,
            help: $help,
            meaning: $meaning,
        }),*];
    };
}

operations! {
    Add "+" (a: T, b: T) -> T, Sign(Add), "";
    Reseed "+" (id: ID, n: NUMBER) -> ID, Call("worley_reseed"), "";
    Subtract "-" (a: T, b: T) -> T, Sign(Subtract), "";
    Negate "-" (a: T) -> T, Sign(Negate), "";
    Multiply "*" (a: T, b: T) -> T, Sign(Multiply), "";
    Divide "/" (a: T, b: T) -> T, Sign(Divide), "";
    Less "<" (a: NUMBER, b: NUMBER) -> BOOL, Sign(Less), "";
    LessOrEqual "<=" (a: NUMBER, b: NUMBER) -> BOOL, Sign(LessOrEqual), "";
    Greater ">" (a: NUMBER, b: NUMBER) -> BOOL, Sign(Greater), "";
    GreaterOrEqual ">=" (a: NUMBER, b: NUMBER) -> BOOL, Sign(GreaterOrEqual), "";
    Equal "==" (a: NUMBER, b: NUMBER) -> BOOL, Sign(Equal), "";
    NotEqual "!=" (a: NUMBER, b: NUMBER) -> BOOL, Sign(NotEqual), "";
    SameId "==" (a: ID, b: ID) -> BOOL, Sign(Equal), "";
    OtherId "!=" (a: ID, b: ID) -> BOOL, Sign(NotEqual), "";
    And "&&" (a: BOOL, b: BOOL) -> BOOL, Sign(And), "";
    Or "||" (a: BOOL, b: BOOL) -> BOOL, Sign(Or), "";
    Not "!" (a: BOOL) -> BOOL, Sign(Not), "";
    Select "?" (condition: BOOL, a: T, b: T) -> T, Sign(Select), "";
    SelectId "?" (condition: BOOL, a: ID, b: ID) -> ID, Sign(Select), "";

    Abs "abs" (x: T) -> T, Call("abs"), "x without its sign";
    Sign "sign" (x: T) -> T, Call("sign"), "-1, 0 or 1";
    Floor "floor" (x: T) -> T, Call("floor"), "The whole number at or below x";
    Ceil "ceil" (x: T) -> T, Call("ceil"), "The whole number at or above x";
    Round "round" (x: T) -> T, Call("worley_round"), "The nearest whole number; halves go up";
    Fract "fract" (x: T) -> T, Call("fract"), "x - floor(x)";
    Mod "mod" (x: T, y: T) -> T, Call("worley_mod"), "x - y * floor(x / y)";
    Min "min" (a: T, b: T) -> T, Call("min"), "The least of two or more values";
    Max "max" (a: T, b: T) -> T, Call("max"), "The greatest of two or more values";
    SmoothMin "smooth_min" (a: T, b: T, width: T) -> T, Call("worley_smooth_min"), "min(a, b), rounded off where they are less than width apart";
    SmoothMax "smooth_max" (a: T, b: T, width: T) -> T, Call("worley_smooth_max"), "max(a, b), rounded off likewise";
    Clamp "clamp" (x: T, low: T, high: T) -> T, Call("worley_clamp"), "x, kept from low to high";
    Saturate "saturate" (x: T) -> T, Call("worley_saturate"), "x, kept from 0 to 1";
    Mix "mix" (a: T, b: T, t: T) -> T, Call("mix"), "a at t = 0, b at t = 1, and a straight line through them";
    Step "step" (edge: T, x: T) -> T, Call("step"), "1 from edge on, and 0 below it";
    Smoothstep "smoothstep" (from: T, to: T, x: T) -> T, Call("worley_ease"), "Eases from 0 to 1 as x goes from `from` to `to`, which may be the smaller";
    Remap "remap" (x: T, from: T, to: T, low: T, high: T) -> T, Call("worley_remap"), "low at x = from, high at x = to, and a straight line through them";

    Sqrt "sqrt" (x: T) -> T, Call("worley_sqrt"), "The square root; 0 below 0";
    Pow "pow" (x: T, y: T) -> T, Call("worley_pow"), "x to the power y; 0 for x <= 0, unless y is written as a whole number from 1 to 16";
    // The checker picks these two for `pow` with such an exponent.
    PowEven "" (x: T, y: T) -> T, Call("worley_power"), "";
    PowOdd "" (x: T, y: T) -> T, Call("worley_power"), "";
    Exp "exp" (x: T) -> T, Call("exp"), "e to the power x";
    Exp2 "exp2" (x: T) -> T, Call("exp2"), "2 to the power x";
    Log "log" (x: T) -> T, Call("worley_log"), "The natural logarithm of max(x, 1e-30)";
    Log2 "log2" (x: T) -> T, Call("worley_log2"), "The base-2 logarithm of max(x, 1e-30)";

    Sin "sin" (angle: T) -> T, Call("sin"), "The sine of an angle in radians";
    Cos "cos" (angle: T) -> T, Call("cos"), "The cosine";
    Tan "tan" (angle: T) -> T, Call("tan"), "The tangent";
    Asin "asin" (x: T) -> T, Call("worley_asin"), "The angle with this sine; x is kept from -1 to 1";
    Acos "acos" (x: T) -> T, Call("worley_acos"), "The angle with this cosine; x is kept from -1 to 1";
    Atan "atan" (slope: T) -> T, Call("atan"), "The angle with this tangent";
    Atan2 "atan" (y: T, x: T) -> T, Call("worley_angle"), "The angle of the direction (x, y), from -pi to pi";
    Tanh "tanh" (x: T) -> T, Call("worley_tanh"), "The hyperbolic tangent: a soft clamp to -1..1";
    Radians "radians" (degrees: T) -> T, Call("radians"), "Degrees as radians";
    Degrees "degrees" (radians: T) -> T, Call("degrees"), "Radians as degrees";

    Length "length" (v: T) -> NUMBER, Call("length"), "The length of a vector";
    Distance "distance" (a: T, b: T) -> NUMBER, Call("distance"), "length(a - b)";
    Dot "dot" (a: T, b: T) -> NUMBER, Call("dot"), "The sum of the components' products";
    Cross "cross" (a: VEC3, b: VEC3) -> VEC3, Call("cross"), "The cross product";
    Normalize "normalize" (v: T) -> T, Call("worley_unit"), "v with length 1; a zero vector stays zero";
    Reflect "reflect" (v: T, normal: T) -> T, Call("worley_reflect"), "v mirrored in the plane with this unit normal";
    Rotate2 "rotate" (v: VEC2, angle: NUMBER) -> VEC2, Call("worley_rotate2"), "v turned from x towards y";
    Rotate3 "rotate" (v: VEC3, angle: NUMBER) -> VEC3, Call("worley_rotate3"), "v turned from x towards y, keeping z";
    RotateAbout "rotate" (v: VEC3, axis: VEC3, angle: NUMBER) -> VEC3, Call("worley_rotate_about"), "v turned about an axis of any length, by the right-hand rule";
    Luminance "luminance" (color: VEC3) -> NUMBER, Call("worley_luminance"), "The brightness of a colour";
    Hsv "hsv" (hue: NUMBER, saturation: NUMBER, value: NUMBER) -> COLOR, Call("worley_hsv"), "The colour that a picker shows for these, each from 0 to 1; the hue repeats";

    Random "random" (id: ID, n: OPTIONAL) -> NUMBER, Call("worley_random"), "The id's random number n, from 0 up to 1";
    RandomVector "random_vector" (id: ID, n: OPTIONAL) -> VEC3, Call("worley_random_vector"), "The id's random vector n, each component from -1 to 1; z is 0 in 2D";
    RandomDirection "random_direction" (id: ID, n: OPTIONAL) -> VEC3, Call("worley_random_direction"), "The id's random unit vector n; z is 0 in 2D";
}

/// `id + n` is `id + floor(n) * RESEED_STRIDE`, wrapping.
pub(crate) const RESEED_STRIDE: u32 = 0x2C1B_3C6D;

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
