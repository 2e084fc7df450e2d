//! Seeded random recipes, which the tests of `worley-gpu` use too.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use worley_recipe::{Function, Language, Recipe, Shader, functions};

pub const NUMBERS: &str =
    "0 1 2 0.5 -1 3 -0 1e-40 3e38 -3e38 1e9 4096 K phase (K/K) (1/K) aspect.x";

pub struct Dice {
    pub case: u32,
    rolls: u32,
}

impl Dice {
    pub fn below(&mut self, sides: usize) -> usize {
        self.rolls += 1;
        (worley::random(self.case.wrapping_mul(0x85eb_ca6b), self.rolls) * sides as f32) as usize
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn word(&mut self, words: &'static str) -> &'static str {
        self.pick(&words.split(' ').collect::<Vec<_>>())
    }
}

/// A generator for each of `usual` cases, or of `WORLEY_FUZZ_CASES`.
pub fn cases(usual: u32) -> impl ExactSizeIterator<Item = Dice> {
    let count = std::env::var("WORLEY_FUZZ_CASES").map_or(usual, |text| text.parse().unwrap());
    (0..count).map(|case| Dice { case, rolls: 0 })
}

/// Names that a recipe may use and that could upset a shader: the words of each shading language,
/// and every name in our own shaders.
pub static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let source = format!(
        "param a = 1 in 0..1; param b = #fff; param c = image
        d = scatter(p, count: 2, reach: a, phase: phase, top: s => sample(c, s.point).r)
        out e = b * {}",
        every_call("d.value")
    );
    let ours = Shader::look(&Recipe::parse(&source).unwrap(), 2).unwrap();
    let mut text = Language::ALL.map(|language| ours.source(language)).concat();
    text += include_str!("words.txt");
    let code = text.lines().map(|line| line.split("//").next().unwrap());
    let words = code.flat_map(|line| line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_'));
    let is_allowed =
        |name: &&str| Recipe::parse(&format!("{name} = 1; out result_0 = {name}")).is_ok();
    // An include guard changes with the text, and would reshuffle every case.
    let words: BTreeSet<&str> = words.filter(|word| !word.ends_with("_INCLUDED")).collect();
    words.into_iter().filter(is_allowed).map(String::from).collect()
});

/// The functions that take only numbers and vectors, in order.
fn plain_functions() -> Vec<Function> {
    let is_special = |function: &Function| {
        ["cells", "noise", "warp", "scatter", "look"].contains(&function.name)
            || function.name.starts_with("sample")
    };
    functions().filter(|function| !is_special(function)).collect()
}

/// A call to a function, with an argument of each kind from `argument`, which is told the kind.
fn call(function: &Function, argument: impl FnMut(&str) -> String) -> String {
    let (_, arguments) = function.usage.split_once('(').unwrap();
    let arguments: Vec<String> = arguments.split(',').map(argument).collect();
    format!("{}({})", function.name, arguments.join(", "))
}

/// A number that is made from `x` by cells, noise and every plain function.
pub fn every_call(x: &str) -> String {
    let argument = |kind: &str| match kind.split_whitespace().next() {
        Some(ty @ ("vec2" | "vec3")) => format!("{ty}({x})"),
        _ => x.to_owned(),
    };
    let mut terms: Vec<String> =
        plain_functions().iter().map(|it| format!("length({})", call(it, argument))).collect();
    terms.push(format!("cells(warp(p, amount: {x}, count: 2), count: 3).edge"));
    terms.push(format!("({x} < 1 ? {x} : 2)"));
    let sums: Vec<String> =
        terms.chunks(8).map(|terms| format!("({})", terms.join(" + "))).collect();
    format!("({})", sums.join(" + "))
}

/// A recipe that is usually valid.
pub fn recipe(dice: &mut Dice) -> String {
    let [k, image, local, a, b] = [(); 5].map(|()| NAMES[dice.below(NAMES.len())].as_str());
    let mut scope = Scope { dice, k, image, numbers: vec!["p.x", "p.y", "p.z"], in_scatter: false };
    let first = scope.expression(1, false);
    scope.numbers.push(local);
    let (number, vector) = (scope.expression(3, false), scope.expression(2, true));
    let alpha =
        if scope.dice.below(8) == 0 { format!("\nset alpha = {local}") } else { String::new() };
    format!(
        "param {k} = 0 in -2..9\nparam {image} = image\n{local} = {first}
        out {a} = {number}\nout {b} = {vector}{alpha}"
    )
}

/// What an expression may read.
struct Scope<'a> {
    dice: &'a mut Dice,
    /// The names of the two parameters.
    k: &'a str,
    image: &'a str,
    numbers: Vec<&'a str>,
    in_scatter: bool,
}

impl Scope<'_> {
    /// One of these words, with the parameter's name for `K`.
    fn word(&mut self, words: &'static str) -> String {
        self.dice.word(words).replace('K', self.k)
    }

    fn leaf(&mut self, vector: bool) -> String {
        match (vector, self.dice.below(2)) {
            (true, 0) if self.in_scatter => self.word("it_0.offset it_0.point"),
            (true, _) => self.word("p p p p.yzx #a53 aspect"),
            (false, 0) if self.in_scatter => self.word("it_0.offset.x random(it_0.id)"),
            (false, 0) => self.word(NUMBERS),
            (false, _) => self.dice.pick(&self.numbers).to_owned(),
        }
    }

    /// An expression that is usually well typed, with no regard for ranges.
    fn expression(&mut self, depth: usize, vector: bool) -> String {
        if depth == 0 {
            return self.leaf(vector);
        }
        let [a, b, v, n] = [vector, false, true, false].map(|it| self.expression(depth - 1, it));
        let count = format!("count: {}", self.word("1 3 7 K 1/K 4096 vec2(2,9)"));
        match self.dice.below(15) {
            0 | 1 => format!("({a} {} {b})", self.word("+ - * /")),
            2 | 3 => format!("({b} {} {n} ? {a} : {b})", self.word("< <= > >= == !=")),
            4..8 => {
                let functions = plain_functions();
                let call = call(&functions[self.dice.below(functions.len())], |kind| {
                    if kind.contains("vec3 ") { &v } else { self.dice.pick(&[&a, &b, &n]) }.clone()
                });
                if vector { format!("(p + {call})") } else { format!("dot({call}, 1)") }
            }
            8 | 9 if vector => format!("warp({v}, amount: {n}, {count}, seed: {b})"),
            8 | 9 => format!("noise({v}, {count}, seed: {b}, octaves: 2, gain: {})", self.k),
            10 => {
                let edge = self.word(" ,edge:clamp");
                let texel = format!("sample({}, {v}{edge})", self.image);
                if vector { texel } else { format!("{texel}.g") }
            }
            11 => {
                let id = format!("(seed + {b} {} seed ? seed : seed + {n})", self.word("== !="));
                format!("({a} + random({id}))")
            }
            12 if !self.in_scatter => self.scatter(depth, vector, &format!("{v}, {count}")),
            _ => {
                let options = self.word(", ,layout:hex ,layout:poisson,points:2 ,jitter:K,smoothness:1/K ,warp:K,octaves:3 ,phase:1/K ,metric:chebyshev ,seed:p.x*9");
                let fields =
                    if vector { "offset point cell" } else { "f1 f4 edge round smooth slot" };
                format!("cells({v}, {count}{options}).{}", self.word(fields))
            }
        }
    }

    fn scatter(&mut self, depth: usize, vector: bool, place: &str) -> String {
        let options =
            self.word(" ,layout:hex ,layout:poisson,points:2 ,jitter:K ,phase:1/K ,seed:p.x*9");
        let (reach, is_sum) = (self.word("0 0.7 1.2 K 1/K"), self.dice.below(2) == 0);
        self.in_scatter = true;
        let body = self.expression(depth.min(2) - 1, vector && is_sum);
        self.in_scatter = false;
        let call = format!("scatter({place}{options}, reach: {reach}");
        match is_sum {
            true => format!("{call}, sum: it_0 => {body})"),
            false => {
                let field = self.word(if vector { "offset point" } else { "value" });
                format!("{call}, top: it_0 => {body}).{field}")
            }
        }
    }
}
