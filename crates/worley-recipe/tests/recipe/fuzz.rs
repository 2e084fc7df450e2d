//! Seeded fuzzing. Text either gets an error that can be shown, or samples alike by every route
//! and prints as a shader.
//!
//! `WORLEY_FUZZ_CASES=1000000` makes a long run of it.

use crate::{MUD, at_points, on_grid, points_of};
use std::panic::AssertUnwindSafe;
use worley_recipe::{LOOKS, Language, Level, ParamKind, Recipe, Shader, functions, tile};

struct Dice {
    case: u32,
    rolls: u32,
}

impl Dice {
    fn below(&mut self, sides: usize) -> usize {
        self.rolls += 1;
        (worley::random(self.case.wrapping_mul(0x85eb_ca6b), self.rolls) * sides as f32) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn word(&mut self, words: &'static str) -> &'static str {
        self.pick(&words.split(' ').collect::<Vec<_>>())
    }
}

/// Runs the cases, and gives the share of them that were valid recipes.
fn fuzz(source: impl Fn(&mut Dice) -> String) -> f32 {
    let cases = std::env::var("WORLEY_FUZZ_CASES").map_or(3000, |text| text.parse().unwrap());
    let valid = (0..cases).filter(|&case| {
        let mut dice = Dice { case, rolls: 0 };
        let source = source(&mut dice);
        let outcome = std::panic::catch_unwind(AssertUnwindSafe(|| exercise(&source, &mut dice)));
        outcome.unwrap_or_else(|_| panic!("case {case}:\n{source}"))
    });
    valid.count() as f32 / cases as f32
}

fn exercise(source: &str, dice: &mut Dice) -> bool {
    let mut recipe = match Recipe::parse(source) {
        Ok(recipe) => recipe.with_phase(0.4).with_shape(&[3, 2]),
        Err(error) => {
            assert!(source.get(error.span.clone()).is_some());
            assert!(error.report("fuzz", source).starts_with("error"));
            return false;
        }
    };
    for param in recipe.params().to_vec() {
        if let ParamKind::Number { default, min, max, .. } = param.kind {
            recipe.set_value(&param.name, dice.pick(&[default, min, max])).unwrap();
        }
    }
    assert!((0.0..=1.0).contains(&recipe.relief()) && (0.0..=1.0).contains(&recipe.light()));
    let other = recipe.clone().with_level(dice.pick(&Level::available()));
    let (image, volume) = (tile(&[17, 5]), tile(&[3, 3, 2]));
    let found = on_grid(&recipe, &image);
    assert!(found.iter().flatten().all(|&bits| !f32::from_bits(bits).is_nan()));
    assert!(found == at_points::<2>(&other, &points_of(&image)));
    assert!(on_grid(&other, &volume) == at_points::<3>(&recipe, &points_of(&volume)));
    let shader = Shader::look(&recipe, dice.pick(&[2, 3])).unwrap();
    assert!(shader.source(dice.pick(&Language::ALL)).contains("return"));
    true
}

const NUMBERS: &str = "0 1 2 0.5 -1 3 -0 1e-40 3e38 -3e38 1e9 4096 k phase (k/k) (1/k) aspect.x";
const SCRAPS: &str = "( ) , : . .. ? ; = - ! * / /* */ // \n \r \0 # é \u{feff} \u{2028} 😀 e 9 param out set in \
    p seed phase .id .point .xy .xyzw #fff cells vec3 ramp pick min hex metric: points: seed: minkowski(";

#[test]
fn damaged_looks_never_panic() {
    let sources: Vec<_> = LOOKS.iter().map(|look| look.source).chain([MUD]).collect();
    let valid = fuzz(|dice| {
        let mut words: Vec<_> =
            dice.pick(&sources).split_inclusive(|c: char| !c.is_alphanumeric()).collect();
        for _ in 0..=dice.below(4) {
            let (at, other) = (dice.below(words.len()), dice.below(words.len()));
            match dice.below(5) {
                0 => words[at] = "",
                1 => words.swap(at, other),
                2 => words.insert(at, words[other]),
                3 => words.insert(at, dice.word(NUMBERS)),
                _ => words.insert(at, dice.word(SCRAPS)),
            }
        }
        words.concat()
    });
    assert!((0.02..0.98).contains(&valid), "{valid}");
}

/// An expression that is usually well typed, with no regard for ranges.
fn expression(dice: &mut Dice, depth: usize, vector: bool) -> String {
    if depth == 0 {
        let leaves =
            if vector { "p p p p.yzx #a53 aspect" } else { dice.pick(&[NUMBERS, "p.x p.y p.z"]) };
        return dice.word(leaves).to_owned();
    }
    let mut part = |vector: bool| expression(dice, depth - 1, vector);
    let (a, b, v, n) = (part(vector), part(false), part(true), part(false));
    let mut options = format!("count: {}", dice.word("1 3 7 k 1/k 4096 vec2(2,9)"));
    match dice.below(6) {
        0 => format!("({a} {} {b})", dice.word("+ - * /")),
        1 => format!("({b} {} {n} ? {a} : {b})", dice.word("< <= > >= == !=")),
        2 | 3 => {
            let functions: Vec<_> = functions().skip(3).collect();
            let function = &functions[dice.below(functions.len())];
            let count = function.usage.split(',').count();
            let arguments = (0..count).map(|index| match dice.below(3) {
                _ if function.usage.split(',').nth(index).unwrap().contains("vec3 ") => &*v,
                0 => &*a,
                other => [&*b, &*n][other - 1],
            });
            let call = format!("{}({})", function.name, arguments.collect::<Vec<_>>().join(", "));
            if vector { format!("(p + {call})") } else { format!("dot({call}, 1)") }
        }
        4 if vector => format!("warp({v}, amount: {n}, {options}, seed: {b})"),
        4 => format!("noise({v}, {options}, seed: {b}, octaves: 2, gain: k)"),
        _ => {
            options += dice.word(", ,layout:hex ,layout:poisson,points:2 ,jitter:k,smoothness:1/k ,warp:k,octaves:3 ,phase:1/k ,metric:chebyshev ,seed:p.x*9");
            let field = dice.word(if vector {
                "offset point cell"
            } else {
                "f1 f4 edge round smooth slot"
            });
            format!("cells({v}, {options}).{field}")
        }
    }
}

#[test]
fn generated_recipes_sample_alike_by_every_route() {
    let valid = fuzz(|dice| {
        let (a, b) = (expression(dice, 3, false), expression(dice, 2, true));
        format!("param k = 0 in -2..9\nout a = {a}\nout b = {b}")
    });
    assert!(valid > 0.5, "{valid}");
}
