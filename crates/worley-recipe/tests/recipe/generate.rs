//! Seeded random recipes, which the tests of `worley-gpu` use too.

use worley_recipe::functions;

pub const NUMBERS: &str =
    "0 1 2 0.5 -1 3 -0 1e-40 3e38 -3e38 1e9 4096 k phase (k/k) (1/k) aspect.x";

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

/// A recipe that is usually valid.
pub fn recipe(dice: &mut Dice) -> String {
    let (a, b) = (expression(dice, 3, false), expression(dice, 2, true));
    format!("param k = 0 in -2..9\nout a = {a}\nout b = {b}")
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
