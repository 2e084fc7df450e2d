//! `slope` against differences.

use crate::{parse, values};
use worley_recipe::{Language, Recipe, Shader, functions};

const STEP: f32 = 1.0 / 8192.0;

/// Random points whose neighbours at a `STEP` are exact.
pub fn points<const D: usize>() -> Vec<[f32; D]> {
    let coordinate = |id, axis| (worley::random(id, axis as u32) * 65536.0).floor() / 65536.0;
    (0..400).map(|id| std::array::from_fn(|axis| coordinate(id, axis))).collect()
}

/// Compares `slope(x)` with differences, wherever those on either side agree that `x` is smooth.
/// Gives the mean size of the slopes.
fn compare<const D: usize>(definitions: &str) -> f32 {
    let source = format!("{definitions}\nout both = vec4(slope(x), x)");
    let found = values(&source, &points::<D>());
    let plain = format!("{definitions}\nout v = x");
    let here = values(&plain, &points::<D>());
    assert!(found.chunks(4).map(|it| it[3]).eq(here.iter().copied()), "{source}");
    let slopes = found.chunks(4).flat_map(|it| &it[..3]);
    let size = slopes.map(|slope| slope.abs()).sum::<f32>() / (D * here.len()) as f32;
    for axis in 0..D {
        let [behind, ahead] = [-STEP, STEP].map(|step| {
            let mut points = points::<D>();
            points.iter_mut().for_each(|point| point[axis] += step);
            values(&plain, &points)
        });
        let mut compared = 0;
        for (at, &x) in here.iter().enumerate() {
            let (left, right) = ((x - behind[at]) / STEP, (ahead[at] - x) / STEP);
            let room = 0.02 * (size + left.abs().min(right.abs())) + 0.005 * (1.0 + x.abs());
            if (left - right).abs() < room {
                let (slope, difference) = (found[4 * at + axis], 0.5 * (left + right));
                assert!(
                    (slope - difference).abs() < room,
                    "{slope}, not {difference}, along {axis} at {:?} of\n{source}",
                    points::<D>()[at]
                );
                compared += 1;
            }
        }
        assert!(compared * 10 > here.len() * 7, "{compared} compared of\n{source}");
    }
    size
}

#[track_caller]
fn check(definitions: &str) {
    assert!(compare::<2>(definitions) > 1e-3, "{definitions}");
    assert!(compare::<3>(definitions) > 1e-3, "{definitions}");
}

#[test]
fn every_plain_function_has_its_slope() {
    let flat = "floor ceil round sign step random random_vector random_direction";
    let special = "cells noise warp scatter look sample sample_alpha slope vec2 vec3 vec4 rgb";
    let has = |names: &str, name| names.split(' ').any(|it| it == name);
    let numbers =
        ["(p.x + p.y * p.z - 0.2)", "(0.9 - p.y * p.x)", "(1.3 * p.y - 0.1)", "p.x", "-p.y"];
    for function in functions().filter(|function| !has(special, function.name)) {
        let kinds = function.usage.split_once('(').unwrap().1.split(',');
        let is_scalar = has("ramp pick hsv random random_vector random_direction", function.name);
        for widen in [function.name == "normalize", !is_scalar] {
            let arguments =
                kinds.clone().zip(numbers).zip(1..).map(|((kind, n), place)| match kind.trim() {
                    kind if kind.starts_with("vec2 ") => format!("vec2({n}, p.x)"),
                    kind if kind.starts_with("vec3 ") || (widen && function.name != "rotate") => {
                        format!("vec3({n}, 0.{place}, {n} * p.x)")
                    }
                    _ => n.to_owned(),
                });
            let arguments = arguments.collect::<Vec<_>>().join(", ");
            let source = format!("x = dot({}({arguments}), 0.7)", function.name);
            match has(flat, function.name) {
                true => assert_eq!(compare::<3>(&source), 0.0, "{source}"),
                false => check(&source),
            }
        }
    }
}

#[test]
fn operators_and_constructors_have_their_slopes() {
    check("x = -p.x * p.y / (2 + p.z - p.x) + 1 / (1 + p.y) - pow(p.x - 0.5, 3) + pow(p.y, 4)");
    check("x = length(p.x < 0.5 && p.y > 0.2 ? vec4(p.yx, 1, p.z) * p.y : vec4(p.x))");
    check("x = luminance(ramp(p.x, #f00, 0.3: rgb(p), 0.3: #123 * p.y, 0.8: p.yzx / (1 + p.x)))");
    check("fn f(v, k) { w = v * k; return w.x * w.y }\nx = f(p, p.x) + f(p.yx, 2)");
}

#[test]
fn images_have_their_slopes() {
    check("param i = image\nx = luminance(sample(i, p * vec3(2, 0.7, 1) - 0.3 * p.z))");
    check("param i = image(data)\nx = sample(i, 1.5 * p.yx - 0.2, edge: clamp).g");
}

#[test]
fn scatters_have_their_slopes() {
    let call = "scatter(p + 0.1 * sin(tau * p.yxz), count: vec3(3, 2, 2)";
    let bump = "pow(max(0, 1 - length(s.offset)), 2)";
    check(&format!("k = p.x * p.y\nx = {call}, reach: 1, sum: s => k * random(s.id) * {bump})"));
    check(&format!("x = length({call}, reach: 1, sum: s => {bump} * (s.point + s.offset)))"));
    for read in ["max(t.value, 0)", "t.offset.y", "t.point.x + p.y"] {
        let body = format!("{{ h = ramp({bump}, 0, 0.2, p.x); return h + random(s.id) }}");
        check(&format!("t = {call}, reach: 0.6, top: s => {body})\nx = {read}"));
    }
}

#[test]
fn a_slope_in_a_scatter_holds_its_point_still() {
    let sum = |body: &str| format!("scatter(p, count: 3, reach: 1.5, sum: s => {body})");
    let inside = values(&format!("out v = {}", sum("slope(s.offset.x * p.y)")), &points::<2>());
    let outside = values(&format!("out v = slope({})", sum("s.offset.x * p.y")), &points::<2>());
    assert_eq!(inside, outside);
}

#[test]
fn a_look_takes_slopes_by_its_own_position() {
    let inner = "out v = slope(p.x * p.x * p.y)";
    let outer = r#"q = 3 * p; out v = look("inner.worley", q).v"#;
    let recipe = Recipe::parse_with(outer, |_| Ok(inner.to_owned())).unwrap();
    let found = crate::at_points(&recipe, &[[0.5, 1.0]]);
    assert_eq!(found, crate::at_points(&parse(inner), &[[1.5, 3.0]]));
    assert_eq!(values(inner, &[[1.5, 3.0]]), [9.0, 2.25, 0.0]);
}

#[test]
fn a_slope_has_no_slope() {
    for source in ["out v = slope(slope(p.x).x)", "a = length(slope(p.x)); out v = slope(a * p.y)"]
    {
        assert!(Recipe::parse(source).unwrap_err().to_string().contains("a slope has no slope"));
    }
    assert_eq!(values("out v = slope(slope(p.x).x > 0 ? p.y : 0)", &[[0.1, 0.2]]), [0.0, 1.0, 0.0]);
}

#[test]
fn a_recipe_keeps_its_own_slope() {
    let source = "slope = 2; fn slope(x) = x * slope; out v = slope(p.x)";
    assert_eq!(values(source, &[[0.25, 0.0]]), [0.5]);
}

#[test]
fn slopes_are_valid_shaders() {
    let source = "t = scatter(p, count: 3, reach: 1, top: s => 1 - length(s.offset))
        u = scatter(p, count: 3, reach: 1, sum: s => smoothstep(1, 0, length(s.offset)))
        out v = slope(t.value * u + luminance(hsv(p.x, 1, 1)) + rotate(p, p.y).x)";
    for dimensions in [2, 3] {
        let text = Shader::look(&parse(source), dimensions).unwrap().source(Language::Wgsl);
        let module = naga::front::wgsl::parse_str(&text);
        let module = module.unwrap_or_else(|error| panic!("{}", error.emit_to_string(&text)));
        let flags = naga::valid::ValidationFlags::all();
        naga::valid::Validator::new(flags, Default::default()).validate(&module).unwrap();
    }
}

#[test]
fn noise_and_warp_have_their_slopes() {
    check("x = noise(p, count: vec3(3, 2, 2), octaves: 3)");
    check("x = noise(warp(p, amount: 0.2 * p.x, count: 2, octaves: 2), count: 2, seed: 1)");
    check(
        "x = scatter(p, count: 2, reach: 1, top: s => noise(p - s.point, count: 2, seed: s.id)).value",
    );
}

#[test]
fn cells_have_their_slopes() {
    let fields = "f1 f2 f3 f4 f2_minus_f1 f1_times_f2 edge round smooth offset.y neighbor.offset.x";
    for options in ["", ", octaves: 2, warp: 0.3", ", variety: 0.6", ", density: 1 + 4 * p.x"] {
        for field in fields.split(' ') {
            check(&format!("x = cells(p + 0.2 * p.yzx, count: vec3(3, 2, 2){options}).{field}"));
        }
    }
    for metric in ["manhattan", "chebyshev", "minkowski(3)"] {
        check(&format!("x = cells(p, count: 3, metric: {metric}).smooth"));
    }
    check("x = cells(p, count: vec3(5, 2, 3)).border");
    check("x = cells(p, count: vec3(5, 2, 3)).round_border");
    check(r#"x = look("ceramic", 0.25 * p).height"#);
}
