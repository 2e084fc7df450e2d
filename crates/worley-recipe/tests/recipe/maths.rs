//! Every operation against the standard library in `f64`, and the cases that GLSL leaves open.

use crate::{at_points, parse, values};
use std::f64::consts::TAU;
use worley_recipe::{Color, Level, Recipe};

fn spread() -> Vec<[f32; 3]> {
    (0..2000).map(|id| [0, 1, 2].map(|n| worley::random(id, n) * 8.0 - 4.0)).collect()
}

#[test]
fn operations_agree_with_the_standard_library() {
    let one = |condition: bool| f64::from(u8::from(condition));
    let ease = |t: f64| t.clamp(0.0, 1.0).powi(2) * (3.0 - 2.0 * t.clamp(0.0, 1.0));
    type Truth<'a> = &'a dyn Fn(f64, f64, f64) -> f64;
    let cases: &[(&str, Truth)] = &[
        ("x + y * z - x / 3", &|x, y, z| x + y * z - x / 3.0),
        ("-x - -y - z", &|x, y, z| -x + y - z),
        ("x < y && !(y >= z) || x > 3 ? x : z <= 0 ? 1 : 2", &|x, y, z| {
            if x < y && y < z || x > 3.0 { x } else { 2.0 - one(z <= 0.0) }
        }),
        ("(floor(x) == 1 ? 1 : 0) + (ceil(y) != 1 ? 2 : 0)", &|x, y, _| {
            one(x.floor() == 1.0) + 2.0 * one(y.ceil() != 1.0)
        }),
        ("abs(x) + sign(y) + round(z)", &|x, y, z| x.abs() + y.signum() + z.round()),
        ("fract(x) + mod(y, 1.5)", &|x, y, _| x.rem_euclid(1.0) + y.rem_euclid(1.5)),
        ("min(x, y, z, 1) + max(x, y)", &|x, y, z| x.min(y).min(z).min(1.0) + x.max(y)),
        ("smooth_min(x, y, 2)", &|x, y, _| x.min(y) - (2.0 - (x - y).abs()).max(0.0).powi(2) / 8.0),
        ("smooth_max(x, y, 2)", &|x, y, _| x.max(y) + (2.0 - (x - y).abs()).max(0.0).powi(2) / 8.0),
        ("smooth_min(x, y, 0) + smooth_max(x, z, -1)", &|x, y, z| x.min(y) + x.max(z)),
        ("clamp(x, -1, 2) + saturate(y)", &|x, y, _| x.clamp(-1.0, 2.0) + y.clamp(0.0, 1.0)),
        ("mix(x, y, z / 4) + step(x, y)", &|x, y, z| x + (y - x) * z / 4.0 + one(y >= x)),
        ("smoothstep(-1, 2, x)", &|x, _, _| ease((x + 1.0) / 3.0)),
        ("smoothstep(2, -1, x)", &|x, _, _| 1.0 - ease((x + 1.0) / 3.0)),
        ("remap(x, 1, 3, 2, 1)", &|x, _, _| 2.0 - (x - 1.0) / 2.0),
        ("sqrt(x)", &|x, _, _| x.max(0.0).sqrt()),
        ("pow(x, y / 2)", &|x, y, _| if x > 0.0 { x.powf(y / 2.0) } else { 0.0 }),
        ("pow(x, 2) + pow(y / 4, 7)", &|x, y, _| x * x + (y / 4.0).powi(7)),
        ("exp(x) + exp2(y)", &|x, y, _| x.exp() + y.exp2()),
        ("log(abs(x))", &|x, _, _| x.abs().ln()),
        ("log2(abs(x))", &|x, _, _| x.abs().log2()),
        ("sin(x) + cos(y) + tan(z / 4)", &|x, y, z| x.sin() + y.cos() + (z / 4.0).tan()),
        ("asin(x / 2)", &|x, _, _| (x / 2.0).clamp(-1.0, 1.0).asin()),
        ("acos(x / 2)", &|x, _, _| (x / 2.0).clamp(-1.0, 1.0).acos()),
        ("atan(x)", &|x, _, _| x.atan()),
        ("atan(y, x)", &|x, y, _| y.atan2(x)),
        ("tanh(x)", &|x, _, _| x.tanh()),
        ("radians(x) + degrees(y) / 64", &|x, y, _| x.to_radians() + y.to_degrees() / 64.0),
        ("length(V) + distance(V.xy, 1)", &|x, y, z| {
            x.hypot(y).hypot(z) + (x - 1.0).hypot(y - 1.0)
        }),
        ("dot(V.zx, vec2(1, 2))", &|x, _, z| z + 2.0 * x),
        ("dot(cross(V, vec3(0, 1, 0.5)), vec3(1, 1, 0.25))", &|x, y, z| {
            0.5 * y - z - 0.5 * x + 0.25 * x
        }),
        ("normalize(V).y", &|x, y, z| y / x.hypot(y).hypot(z)),
        ("reflect(V, vec3(0.6, 0.8, 0)).x", &|x, y, _| x - 1.2 * (0.6 * x + 0.8 * y)),
        ("rotate(V.xy / 4, z).x", &|x, y, z| (x * z.cos() - y * z.sin()) / 4.0),
        ("rotate(V / 4, z).y + rotate(V, 1).z", &|x, y, z| (x * z.sin() + y * z.cos()) / 4.0 + z),
        ("rotate(V, vec3(2), tau / 3).y", &|x, _, _| x),
        ("luminance(rgb(V))", &|x, y, z| 0.2126 * x + 0.7152 * y + 0.0722 * z),
        ("vec4(V.zy, 1, x).wzyx.b + pi + dimensions", &|_, y, _| y + TAU / 2.0 + 3.0),
        ("ramp(x, 0, 1, 3)", &|x, _, _| {
            (2.0 * x).clamp(0.0, 1.0) + (4.0 * x - 2.0).clamp(0.0, 2.0)
        }),
        ("ramp(x, -2: 0, 1, 2: 2, 2: 5)", &|x, _, _| {
            if x < 2.0 { (x / 2.0 + 1.0).max(0.0) } else { 5.0 }
        }),
        ("pick(x, 0, 1, 2, 3)", &|x, _, _| (4.0 * x).floor().clamp(0.0, 3.0)),
    ];
    let points = spread();
    for (formula, truth) in cases {
        let found =
            values(&format!("x = p.x; y = p.y; z = p.z; V = p; out v = {formula}"), &points);
        for (point, found) in points.iter().zip(&found) {
            let wanted = truth(point[0].into(), point[1].into(), point[2].into());
            let error = (f64::from(*found) - wanted).abs() / wanted.abs().max(1.0);
            assert!(error < 4e-6, "{formula} at {point:?} is {found}, not {wanted}");
        }
        let [x, y, z] = points[0];
        let folded = format!("x = {x}; y = {y}; z = {z}; V = vec3(x, y, z); out v = {formula}");
        assert_eq!(values(&folded, &[[9.0; 3]]), [found[0]], "{folded}");
    }
}

#[test]
fn open_cases_have_one_answer_on_every_level() {
    let cases = [
        ("zero / zero", 0.0),
        ("min(1, nan)", 1.0),
        ("max(1, nan)", 1.0),
        ("min(nan, 1) + 5", 0.0),
        ("1 / min(zero, minus_zero)", f32::INFINITY),
        ("1 / max(minus_zero, zero)", f32::NEG_INFINITY),
        ("1 / -zero", f32::NEG_INFINITY),
        ("1 / ceil(zero - 0.5)", f32::NEG_INFINITY),
        ("5 + k * (zero / k) + k * (1 / k)", 5.0),
        ("mix(5, zero / k, k) + mix(5, 1 / k, k) + mix(1 / k, 5, 1 - k)", 15.0),
        ("saturate(nan) + 5", 5.0),
        ("clamp(nan, 2, 3)", 2.0),
        ("smoothstep(0, 0, zero) + smoothstep(0, 0, zero + 1)", 1.0),
        ("smoothstep(0, minus_zero, 1) + 2 * smoothstep(0, minus_zero, -1)", 1.0),
        ("sqrt(zero - 1) + sqrt(nan) + pow(zero - 1, 0.5) + 5", 5.0),
        ("log2(nan) == log2(zero - 1) ? 1 : 0", 1.0),
        ("atan(zero, zero) + atan(minus_zero, minus_zero) + 5", 5.0),
        ("length(normalize(vec3(zero))) + 5", 5.0),
        ("exp(zero - 200) + tanh(zero + 200)", 1.0),
        ("random(nan) == random(0) && random(zero + 1e20) == random(1 / zero) ? 1 : 0", 1.0),
        ("cells(vec3(nan), count: 4).f1", 0.0),
    ];
    for (formula, wanted) in cases {
        let source = format!(
            "param k = 0 in 0..1; zero = p.x; minus_zero = p.y; nan = zero / zero; out v = {formula}"
        );
        for level in Level::available() {
            let found = at_points(&parse(&source).with_level(level), &[[0.0, -0.0]]);
            assert_eq!(f32::from_bits(found[0][0]), wanted, "{formula} on {level}");
        }
    }
}

#[test]
fn colours_are_mixed_in_linear_light() {
    for byte in 0..=255u8 {
        let encoded = f64::from(byte) / 255.0;
        let wanted =
            if byte <= 10 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) };
        assert_eq!(Color([byte; 3]).linear(), [wanted as f32; 3]);
    }
    assert_eq!(values("out color = mix(#000, #FF00ff, p.x)", &[[0.5, 0.0]]), [0.5, 0.0, 0.5]);
}

#[test]
fn only_colours_are_marked_for_srgb() {
    let recipe =
        parse("out color = p.x; out tint = #123 * p; out data = vec3(#123); out all = vec4(p, 1)");
    let kinds = recipe.outputs().iter().map(|output| (output.channels(), output.is_color()));
    assert_eq!(kinds.collect::<Vec<_>>(), [(3, true), (3, true), (3, false), (4, false)]);
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let values: Vec<f32> = values.collect();
    values.iter().sum::<f32>() / values.len() as f32
}

#[test]
fn random_values_are_even_and_independent() {
    fn means<const D: usize>(formula: &str) -> Vec<f32> {
        let points: Vec<[f32; D]> = (0..20_000).map(|n| [n as f32; D]).collect();
        let source = format!(
            "n = p.x; d = random_direction(n); v = random_vector(n); out m = vec3({formula})"
        );
        let found = values(&source, &points);
        (0..3).map(|axis| mean(found.iter().copied().skip(axis).step_by(3))).collect()
    }
    let third = 1.0 / 3.0;
    for (found, wanted) in [
        (means::<2>("d"), [0.0; 3]),
        (means::<2>("d * d"), [0.5, 0.5, 0.0]),
        (means::<3>("d * d"), [third; 3]),
        (means::<2>("v * v"), [third, third, 0.0]),
        (means::<3>("v * v"), [third; 3]),
        (means::<3>("v * (v.yzx + d + random(n) + random_vector(n, 1))"), [0.0; 3]),
        (
            means::<3>("random(n) * vec3(random(n + 1), random(n, 1), random(seed + n + 1, 1))"),
            [0.25; 3],
        ),
        (means::<3>("100 * abs(length(d) - 1)"), [0.0; 3]),
    ] {
        assert!(
            found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 0.02),
            "{found:?} {wanted:?}"
        );
    }
    let recipe = Recipe::parse("out v = random(3)").unwrap();
    assert_ne!(at_points(&recipe, &[[0.0; 2]]), at_points(&recipe.with_seed(1), &[[0.0; 2]]));
}

#[test]
fn hsv_gives_a_pickers_colours() {
    for (arguments, hex) in [
        ("0, 1, 1", "#ff0000"),
        ("1 / 3, 1, 1", "#00ff00"),
        ("-1 / 6, 2, 1", "#ff00ff"),
        ("2 + 210 / 360, 0.75, 0.8", "#3380cc"),
        ("0.3, 0, 0.4", "#666666"),
    ] {
        let found = values(&format!("out color = hsv({arguments})"), &[[0.0; 2]]);
        let wanted = hex.parse::<Color>().unwrap().linear();
        assert!(found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 2e-3), "{hex}: {found:?}");
    }
}

#[test]
fn ids_are_compared_and_chosen_by_all_their_bits() {
    let source = "other = seed + floor(p.x)
        out found = vec3(other == seed ? 1 : 0, other != seed ? 1 : 0,
                         random(p.x < 1 ? seed : other) == random(other) ? 1 : 0)";
    // As floats, these are zero, minus zero and NaN.
    for seed in [0, 0x8000_0000, 0x7FC0_0001, 0xFF80_0001] {
        let found = at_points(&parse(source).with_seed(seed), &[[0.5, 0.0], [1.5, 0.0]]);
        assert_eq!(found[0], [1.0, 0.0, 1.0, 0.0, 1.0, 1.0].map(f32::to_bits), "{seed:#x}");
    }
}
