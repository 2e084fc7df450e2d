//! Functions, other files and looks: each gives the bits of the same thing written out.

use crate::{on_grid, parse};
use std::io::ErrorKind;
use worley_recipe::{LOOKS, ParamKind, Recipe, SourceError, WordKind, tile, vocabulary};

fn with_files(source: &str, files: &[(&str, &str)]) -> Result<Recipe, SourceError> {
    Recipe::parse_with(source, |path| {
        let found = files.iter().find(|file| file.0 == path);
        found.map(|file| file.1.to_owned()).ok_or(ErrorKind::NotFound.into())
    })
}

#[track_caller]
fn assert_same(first: &Recipe, second: &Recipe) {
    for size in [&[24, 16][..], &[6, 6, 6]] {
        let [first, second] = [first, second].map(|recipe| on_grid(recipe, &tile(size)));
        assert!(first == second, "the bits differ at {size:?}");
        assert!(first[0].iter().any(|bits| *bits != first[0][0]), "the picture is flat");
    }
}

#[test]
fn a_function_is_its_body_written_in_place() {
    for (called, written) in [
        ("fn f(a, b) = a * b - a; out v = f(p.x + 1, p)", "out v = (p.x + 1) * p - (p.x + 1)"),
        ("fn f(x, n) = pow(x, n); out v = f(p.x - 0.5, 3)", "out v = pow(p.x - 0.5, 3)"),
        ("fn f(p) = p.x; out v = f(p.yxz) + p.x", "out v = p.y + p.x"),
        ("k = 2; fn f(x) = k * x; fn g(k) = f(k); out v = g(p.x)", "out v = 2 * p.x"),
        ("fn f() = p.y; fn g(p) = f(); out v = g(0)", "out v = p.y"),
        ("fn f(x) {\n a = x + 1\n return (a) * -a\n}\nout v = f(p)", "out v = (p + 1) * -(p + 1)"),
        ("fn f(x) = { return = x; return return; }; out v = f(p)", "out v = p"),
        (
            "fn make(n) = cells(p, count: n, layout: hex); fn rim(c) = c.f2 - c.f1
             c = make(3); d = c; out v = rim(d) + rim(make(2 + 2))",
            "c = cells(p, count: 3, layout: hex); d = cells(p, count: 4, layout: hex)
             out v = (c.f2 - c.f1) + (d.f2 - d.f1)",
        ),
        (
            "fn f(seed) = noise(p, count: 2, seed: seed) + noise(p, count: 3); out v = f(1)",
            "out v = noise(p, count: 2, seed: 1) + noise(p, count: 3)",
        ),
    ] {
        assert_same(&parse(called), &parse(written));
        assert_eq!(parse(called).cost(), parse(written).cost(), "{called}");
    }
    let once = parse("fn f(x) = x * x + x; out v = f(noise(p, count: 2))");
    assert_eq!(once.cost(), 1);
}

#[test]
fn a_look_gives_the_bits_that_it_has_alone() {
    for look in LOOKS {
        let mut alone = parse(look.source).with_seed(5).with_phase(0.25);
        let mut options = String::new();
        for (index, param) in alone.params().to_vec().iter().enumerate().skip(1) {
            let value = match param.kind {
                ParamKind::Number { min, max, .. } => [min, max][index % 2].to_string(),
                _ => "#4080c0".to_owned(),
            };
            alone.set(&param.name, &value).unwrap();
            options += &format!(", {}: {value}", param.name);
        }
        let outputs = alone.outputs().iter().map(|out| format!("out {0} = it.{0}\n", out.name));
        let source =
            format!("it = look(\"{}\", p{options})\n{}", look.name, outputs.collect::<String>());
        let called = parse(&source).with_seed(5).with_phase(0.25);
        assert_same(&called, &alone);
        assert_eq!(called.cost(), alone.cost());
    }
}

#[test]
fn a_look_has_a_position_seed_phase_and_parameters_of_its_own() {
    let files = [
        ("lib.worley", "fn grain() = noise(p, count: 2)"),
        (
            "inner.worley",
            "use \"lib.worley\"; param k = 0.5 in 0..1; param j = 2 in 0..2
             out v = k * grain() + phase + cells(p, count: 2, jitter: j, seed: 1).f1
             set alpha = p.x",
        ),
    ];
    let called = "use \"lib.worley\"
        it = look(\"inner.worley\", 2 * p, k: 3 * p.x, seed: 4, phase: 1.25)
        out v = it.v + grain(); out w = it.alpha";
    let written = "q = 2 * p; s = seed + 4
        it = clamp(3 * p.x, 0, 1) * noise(q, count: 2, seed: s) + 0.25
            + cells(q, count: 2, seed: s + 1).f1
        out v = it + noise(p, count: 2); out w = saturate(q.x)";
    assert_same(&with_files(called, &files).unwrap(), &parse(written));
}

#[test]
fn a_looks_unset_image_becomes_a_parameter() {
    let files = [("glass.worley", "param photo = image; out color = sample(photo, p)")];
    let names = |source: &str| -> Vec<String> {
        with_files(source, &files).unwrap().params().iter().map(|p| p.name.clone()).collect()
    };
    assert_eq!(names("pane = look(\"glass.worley\", p); out v = pane.color"), ["pane_photo"]);
    assert_eq!(names("param a = image; out v = look(\"glass.worley\", p, photo: a).color"), ["a"]);
    let data = "param a = image(data); out v = look(\"glass.worley\", p, photo: a).color";
    assert!(with_files(data, &files).unwrap_err().message.contains("takes an `image`"));
}

#[test]
fn paths_are_relative_to_the_file_that_has_them_and_each_is_read_once() {
    let files = [
        ("lib/a.worley", "use \"./deep/../b.worley\"; use \"../../c.worley\"; fn a(x) = b(c(x))"),
        // Only what the functions read is checked and paid for.
        (
            "lib/b.worley",
            "param n = 2 in 1..3; k = n + 1; fn b(x) = k * x; out demo = noise(p, count: 2)",
        ),
        ("../c.worley", "// Shapes.\n\n// Adds one\nfn c(x) = x + 1"),
    ];
    let source = r#"use "lib\a.worley"; use "../c.worley"; use "../c.worley"; out v = a(c(p))"#;
    let mut asked = Vec::new();
    let recipe = Recipe::parse_with(source, |path| {
        asked.push(path.to_owned());
        Ok(files.iter().find(|file| file.0 == path).unwrap().1.to_owned())
    })
    .unwrap();
    assert_eq!(asked, ["lib/a.worley", "lib/b.worley", "../c.worley"]);
    assert_eq!(recipe.files(), asked);
    assert_same(&recipe, &parse("out v = 3 * (p + 1 + 1)"));
    assert_eq!((recipe.cost(), recipe.params().len()), (0, 0));
    let offered: Vec<_> = recipe.functions().iter().map(|f| (&*f.usage, &*f.help)).collect();
    assert_eq!(offered, [("a(x)", ""), ("c(x)", "Adds one")]);
}

#[test]
fn a_mistake_points_into_its_file_and_at_the_call() {
    let files = [("lib/shapes.worley", "\u{feff}// Shapes\r\nfn ring(d) = d.x")];
    let source = "use \"lib/shapes.worley\"\nout v = ring(2)";
    let error = with_files(source, &files).unwrap_err();
    let wanted = "\
error: a number has no `x`
 --> art/lib/shapes.worley:2:16
  |
2 | fn ring(d) = d.x
  |                ^
  |
  = help: only vectors, colours and cells have parts
note: reached from here
 --> art/rain.worley:2:9
  |
2 | out v = ring(2)
  |         ^^^^";
    assert_eq!(error.report("art/rain.worley", source).replace('\\', "/"), wanted);
    assert!(error.to_string().starts_with("lib/shapes.worley, line 2, column 16: "));
    assert_eq!(&source[error.utf16_span(source)], "ring");

    for (source, text, file, words) in [
        ("use \"a.worley\"", "fn f( = 1", Some("a.worley"), "expected a name"),
        ("use \"a.worley\"", "use \"b.worley\"", Some("a.worley"), "cannot read b.worley"),
        ("use \"a.worley\"", "use \"x/../a.worley\"", Some("a.worley"), "a.worley -> a.worley"),
        ("use \"a.worley\"; out v = f(q)", "fn f(x) = x", None, "`q` is not defined"),
        ("k = 1; use \"a.worley\"", "fn f(x) = k", Some("a.worley"), "`k` is not defined"),
        ("fn f() = 1; use \"a.worley\"", "fn f(x) = x", None, "`f` is already defined"),
        ("v = look(\"a.worley\", p)", "v = 1", Some("a.worley"), "no output"),
        (
            "v = look(\"a.worley\", p)",
            "out v = look(\"a.worley\", p).v",
            Some("a.worley"),
            "circle",
        ),
        ("v = look(\"mud\", p, plates: 4 + p.x)", "", Some("mud"), "the same everywhere"),
    ] {
        let error = with_files(source, &[("a.worley", text)]).unwrap_err();
        assert!(error.file() == file && error.message.contains(words), "{source}: {error}");
        assert!(error.report("main.worley", source).contains("main.worley:1:"));
    }
}

#[test]
fn limits_count_what_is_expanded() {
    let refusal = |source: &str| Recipe::parse(source).unwrap_err().message;
    let chain = |length: usize, body: &str| {
        let body = |n: usize| body.replace('$', &format!("f{n}"));
        let links: String =
            (0..length).map(|n| format!("fn f{}(x) = {}\n", n + 1, body(n))).collect();
        format!("fn f0(x) = x\n{links}out v = f{length}(p)")
    };
    assert!(refusal(&chain(60, "$(x) + $(x)")).contains("expands to at most 4096"));
    assert!(refusal(&chain(60, "$($(x))")).contains("expands to at most 4096"));
    assert!(refusal(&chain(255, "$(x)")).contains("256 deep"));
    assert_same(&parse(&chain(254, "$(x)")), &parse("out v = p"));
    assert!(
        refusal(&chain(6, "$(x) + $(x)").replace("= x\n", "= noise(x, count: 2)\n")).contains("48")
    );

    // Endless files, and files that each call the next twice.
    let deeper = Recipe::parse_with("use \"a.worley\"", |_| Ok("use \"a/a.worley\"".into()));
    assert!(deeper.unwrap_err().message.contains("at most 32 files"));
    let twice = "out v = look(\"a/a.worley\", p).v + look(\"a/a.worley\", p).v";
    let last = |path: &str| Ok(if path.len() > 60 { "out v = p" } else { twice }.to_owned());
    assert!(Recipe::parse_with(twice, last).unwrap_err().message.contains("32 calls to `look`"));
}

#[test]
fn a_scatter_pays_for_its_reach_and_for_its_body_at_each_point() {
    let cost = |reach: &str, body: &str| {
        let scatter = format!("scatter(p, count: 4, reach: {reach}, sum: s => {body})");
        Recipe::parse(&format!("param r = 1 in 0..2; out v = {scatter}")).map(|r| r.cost())
    };
    let plain = ["1", "2", "3", "r", "r / 2", "sin(r)"].map(|reach| cost(reach, "1").unwrap());
    assert_eq!(plain, [1, 3, 6, 3, 1, 6]);
    assert_eq!(cost("1", "noise(p, count: 2)"), Ok(2));
    assert_eq!(cost("1", "noise(s.point, count: 2)"), Ok(5));
    let costly = cost("3", "noise(s.point, count: 2, octaves: 9)").unwrap_err();
    assert!(costly.message.contains("limit of 256"));
}

/// So a word added to the language can never change what a stored recipe means.
#[test]
fn a_recipes_own_names_hide_every_word_but_the_first_seven_inputs() {
    let reserved = ["p", "phase", "seed", "aspect", "dimensions", "pi", "tau"];
    let words = vocabulary().into_iter().map(|word| word.name);
    let others = ["data", "in", "clamp", "wrap", "normal", "hsv", "opacity"].map(String::from);
    let plain = parse("out v = 2 * p.x");
    for word in words.chain(others).filter(|word| !reserved.contains(&word.as_str())) {
        for source in [
            "$ = 2\nout v = $ * p.x",
            "$ = 2\nparam k = $ in 0..4\nout v = k * p.x",
            "param $ = 2 in 0..4\nout v = p.x * $\n",
            "k = 2\nout $ = k * p.x",
            "fn $(x) = 2 * x\nout v = $(p.x)",
            "fn f($) = 2 * $\nout v = f(p.x)",
            "fn f(x) {\n$ = 2\nreturn $ * x\n}\nout v = f(p.x)",
        ] {
            assert_same(&parse(&source.replace('$', &word)), &plain);
        }
    }
}

#[test]
fn the_vocabulary_explains_every_word() {
    let words = vocabulary();
    let names = |kind| words.iter().filter(move |w| w.kind == kind).map(|w| w.name.as_str());
    assert!(names(WordKind::Input).any(|name| name == "p"));
    assert!(names(WordKind::CellValue).any(|name| name == "edge"));
    assert!(names(WordKind::PointValue).eq(["id", "offset", "point"]));
    let placing = ["count", "reach", "sum", "top", "seed", "layout", "points", "jitter", "phase"];
    assert!(names(WordKind::Option("scatter")).eq(placing));
    assert!(words.iter().all(|word| !word.help.is_empty() && word.help != "A distance, in cells"));
}

#[test]
fn only_the_setting_makes_an_output_the_alpha() {
    for (source, outputs, alpha) in [
        ("out alpha = p.x", &["alpha"][..], None),
        ("set alpha = p.x; out v = 1", &["v", "alpha"], Some("alpha")),
        ("alpha = p.x; out v = 1; set alpha = alpha", &["v", "alpha"], Some("alpha")),
        ("out v = 1; out mask = p.x; set alpha = mask", &["v", "mask", "alpha"], Some("alpha")),
        ("out alpha = p.x; out v = 1; set alpha = alpha", &["alpha", "v"], Some("alpha")),
        ("out alpha = 1; set alpha = p.x", &["alpha", "opacity"], Some("opacity")),
    ] {
        let recipe = parse(source);
        assert!(recipe.outputs().iter().map(|out| out.name.as_str()).eq(outputs.iter().copied()));
        assert_eq!(recipe.alpha().map(|out| out.name.as_str()), alpha);
        assert_eq!(recipe.render(alpha.unwrap_or("alpha"), &[2, 1]).unwrap(), [0.25, 0.75]);
    }
}

/// Each word or sign of a recipe that has every form, left out or replaced by another of its own.
#[test]
fn a_damaged_recipe_is_refused_or_runs() {
    let source = include_str!("stored/0.2-composing.worley");
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_\"".contains(byte);
    let pieces: Vec<_> = source.as_bytes().chunk_by(|a, b| is_word(a) && is_word(b)).collect();
    let words: Vec<usize> = (0..pieces.len()).filter(|&at| pieces[at] != b" ").collect();
    let (mut refused, mut run) = (0, 0);
    for (index, &at) in words.iter().enumerate() {
        let others = (1..12).map(|turn| pieces[words[(index * 7 + turn * 37) % words.len()]]);
        for other in others.chain([&b""[..]]) {
            let mut damaged = pieces.clone();
            damaged[at] = other;
            let damaged = String::from_utf8(damaged.concat()).unwrap();
            match Recipe::parse(&damaged) {
                Ok(recipe) => run += on_grid(&recipe, &tile(&[2, 2])).len().min(1),
                Err(error) => refused += usize::from(error.report("a", &damaged).contains("a:")),
            }
        }
    }
    assert!(run > 100 && run + refused == 12 * words.len(), "{run} run, {refused} refused");
}

#[test]
fn any_recipe_can_use_the_helpers_and_hide_them() {
    let at = |source: &str| crate::values(source, &[[3.0, 0.0]])[0];
    assert_eq!(at(r#"use "helpers"; out v = dome(p, 5)"#), 4.0);
    assert_eq!(at(r#"use "helpers"; fn dome(x) = 2 * x; out v = dome(p.x)"#), 6.0);
    assert_eq!(at(r#"fn dome(x) = 2 * x; use "helpers"; out v = dome(p.x)"#), 6.0);
    assert!(crate::parse(r#"use "helpers"; out v = 1"#).files().is_empty());
    let source = "out v = dome(p, 5)";
    let report = Recipe::parse(source).unwrap_err().report("test", source);
    assert!(report.contains(r#"add `use "helpers"` above"#), "{report}");
}
