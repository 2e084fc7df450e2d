//! Each mistake is reported at its place, with a way out; and so is each limit.

use worley_recipe::Recipe;

#[test]
fn a_report_has_file_line_caret_and_suggestion() {
    let source = "big = cells(p, count: 5)\nout height = big.egde\n";
    let wanted = "\
error: cells have no value `egde`
 --> mud.worley:2:18
  |
2 | out height = big.egde
  |                  ^^^^
  |
  = help: did you mean `edge`?";
    assert_eq!(Recipe::parse(source).unwrap_err().report("mud.worley", source), wanted);
}

/// A recipe with the faulty span between `«` and `»`, and words that the error must hold.
const MISTAKES: &[(&str, &str)] = &[
    ("«»", "no output"),
    ("«v» = 1", "no output"),
    ("out v = 1 «+»\nout w = 2", "expected a value after `+`"),
    ("v = 1 «+»\nw = 2", "expected a value after `+`"),
    ("out v = sin(«1»\nout w = 2", "expected `,` or `)` after `1`"),
    ("out v = 1«)»", "has no `(`"),
    ("out v = 2 «p»", "operator missing"),
    ("out v = «2p»", "products with `*`"),
    ("out v = 0«,»5", "with a point"),
    ("out v = «1e99»", "too large"),
    ("out v = p «^» 2", "pow(x, y)"),
    ("out v = 1 «−» 2", "plain `-`"),
    ("«\u{1b}»[32mout v = 1", "colour code"),
    ("out v = «#12345»", "like #86603c"),
    ("«#» a comment", "starts with `//`"),
    ("out v = 1 «/*» open", "never ends"),
    ("«float» v = 1", "write `v = ...`"),
    ("«parm» k = 1 in 0..2", "did you mean `param`"),
    ("gap = 1; out v = «gpa»", "did you mean `gap`"),
    ("out v = «w»; w = 1", "below its definition"),
    ("out v = «noise»", "it is a function"),
    ("v = 1; out «v» = 2", "already defined"),
    ("«p» = p * 2", "built in"),
    ("out v = «smothstep»(0, 1, p)", "did you mean `smoothstep`"),
    ("out v = «lerp»(0, 1, p)", "`mix`"),
    ("out v = «mix»(0, 1)", "mix(a, b, t)"),
    ("out v = mix(0, 1, «t»: 1)", "no label"),
    ("out v = p + «p.xy»", "expected a vec3, found a vec2"),
    ("out v = 1 - «cells(p, count: 2)»", ".f1"),
    ("out v = «cells(p, count: 2).id» * 2", "random(id)"),
    ("out v = 2 * «(p.x > 0)»", "? 1 : 0"),
    ("out v = «p.x» ? 1 : 0", "x > 0.5"),
    ("out v = «vec3(1, 2)»", "holds 3 numbers, not 2"),
    ("out v = p.xy.«z»", "letters of `xy`"),
    ("out v = pi.«x»", "a number has no `x`"),
    ("out height = «#fff»", "luminance"),
    ("out color = «p.xy»", "expected a colour"),
    ("out v = ramp(p.x, 0.5: 1, «0.2»: 0)", "rising order"),
    ("out v = «pick»(p.x, 1)", "at least two"),
    ("out v = «cells»(p).f1", "add `count: 8`"),
    ("out v = «cells»(count: 2).f1", "position first"),
    ("out v = cells(p, «2»).f1", "needs its name"),
    ("out v = cells(p, count «=» 2).f1", "with a colon"),
    ("out v = cells(p, count: 2, «jiter»: 1).f1", "did you mean `jitter`"),
    ("out v = cells(p, count: 2, «count»: 1).f1", "twice"),
    ("out v = noise(p, count: 2, «jitter»: 1)", "no option `jitter`"),
    ("out v = «warp»(p, count: 2)", "needs `amount`"),
    ("out v = cells(p, count: «0»).f1", "from 1 to 4096, not 0"),
    ("out v = cells(p, count: «p.x»).f1", "the same everywhere"),
    ("k = 3; out v = cells(p, count: 2, jitter: «k»).f1", "jitter: must be from 0 to 1, not 3"),
    ("out v = cells(p, count: 2, warp_octaves: «1.5»).f1", "warp_octaves: must be a whole"),
    ("param n = 2 in 1..4; out v = noise(p, count: 2, octaves: «n»)", "must be a constant"),
    ("out v = «noise»(p, count: 2, octaves: 12, lacunarity: 4)", "too fine"),
    ("out v = cells(p, count: 2, layout: «hexx»).f1", "did you mean `hex`"),
    ("out v = cells(p, count: 2, metric: «minkowski»).f1", "minkowski(3)"),
    ("out v = cells(p, count: 2, metric: manhattan).«edge»", "f2_minus_f1"),
    ("param k = «1»", "needs a range"),
    ("param k = «5» in 0..1", "from 0 to 1, not 5"),
    ("param k = 1 in «2..0»", "smaller number first"),
    ("param k = 1 in 0..«1 / 0»", "finite"),
    ("set «releif» = 1", "did you mean `relief`"),
    ("set relief = «5»", "from 0 to 1"),
    ("set relief = 1; set «relief» = 1", "twice"),
    ("set alpha = «#fff»", "luminance"),
    ("out v = cells(p, count: 2, layout: «\"hex\"»).f1", "write `layout: hex`"),
    ("out v = «\"»mud", "never ends"),
    ("out v = look(«'»mud', p).height", "straight double quotes"),
    ("out v = «\"mud\"»", "only `use` and `look`"),
    ("«use» shapes", "use \"shapes.worley\""),
    ("use «\"shapes.worley\"»", "given no files"),
    ("use «\"/etc/hostname\"»", "ends in .worley"),
    ("use «\"mud\"»", "no functions"),
    ("f«(»x) = x", "`fn name(x) = ...`"),
    ("fn f(x) = «f»(x)", "cannot call itself"),
    ("fn f(x) = «g»(x); fn g(x) = f(x)", "below its definition"),
    ("fn f(x) = «y»; out v = 1", "not defined"),
    ("fn f(x) = x; fn «f»(y) = y", "already defined"),
    ("fn f(x, «x») = x; out v = f(1, 2)", "already defined"),
    ("fn f(x) = x; out v = «f»(1, 2)", "write f(x)"),
    ("fn f(x) = x; out v = f(«x»: 1)", "no label"),
    ("fn f(x) = x; out v = «f»", "it is a function: f(x)"),
    ("fn f(float «x») = x", "a name alone"),
    ("fn f(x) { y = x «}»", "return value"),
    ("fn f(x) { x «*» 2 }", "return value"),
    ("fn f(x) { «out» y = x; return y }", "inside a function"),
    ("fn f(x) { y = x; return y }; out v = f(1) + «y»", "not defined"),
    ("fn f(x) = x.«f1»; out v = f(2)", "a number has no `f1`"),
    ("out v = sin(«s => 1»)", "only the `sum` and `top`"),
    ("out v = «scatter»(p, count: 2, sum: s => 1)", "needs `reach`"),
    ("out v = «scatter»(p, count: 2, reach: 1)", "either `sum` or `top`"),
    ("out v = scatter(p, count: 2, reach: «3.1», sum: s => 1)", "from 0 to 3"),
    ("out v = scatter(p, count: 2, reach: «p.x», sum: s => 1)", "the same everywhere"),
    ("out v = scatter(p, count: 2, «octaves»: 2)", "no option `octaves`"),
    ("out v = scatter(p, count: 2, reach: 1, sum: «1»)", "function of one point"),
    ("out v = scatter(p, count: 2, reach: 1, sum: s => «s»)", ".id, .offset or .point"),
    ("out v = scatter(p, count: 2, reach: 1, sum: s => s.«value»)", "choose from id"),
    ("out v = scatter(p, count: 2, reach: 1, sum: s => «s.id»)", "random(id)"),
    ("t = scatter(p, count: 2, reach: 1, top: s => «s.offset»)", "expected a number"),
    ("out v = «scatter(p, count: 2, reach: 1, top: s => 1)»", ".value"),
    ("v = scatter(p, count: 2, reach: 1, sum: s => noise(p, count: «s.point.x»))", "everywhere"),
    ("v = scatter(p, count: 2, reach: 1, sum: s => «scatter»(p))", "inside another"),
    ("out v = look(«\"mudd\"», p).height", "did you mean `mud`"),
    ("out v = look(«(\"mudd\")», p).height", "did you mean `mud`"),
    ("out v = «look»(mud, p).height", "in quotes"),
    ("out v = «look(\"mud\", p)»", "such as .color"),
    ("out v = look(\"mud\", p).«heigth»", "did you mean `height`"),
    ("out v = look(\"mud\", p, «plate»: 4).height", "did you mean `plates`"),
    ("out v = look(\"mud\", p, plates: «40»).height", "from 2 to 16, not 40"),
    ("out v = look(\"mud\", p, clay: «p.xy»).height", "expected a colour"),
    ("param a = «image(\"wall.png\")»", "--set"),
    ("param a = image; out v = «a»", "sample(image, p)"),
    ("out v = sample(«\"wall.png\"», p)", "param photo = image"),
    ("param a = image; out v = sample(a, «1»)", "a vec2 or vec3"),
    ("param a = image; out v = sample(a, p, edge: «mirror»)", "wrap, clamp"),
    ("set «light» = 1; out color = p", "no height"),
];

#[test]
fn mistakes_point_at_their_cause() {
    let mut wrong = Vec::new();
    for (marked, words) in MISTAKES {
        let source = marked.replace(['«', '»'], "");
        let span = marked.find('«').unwrap()..marked.find('»').unwrap() - '«'.len_utf8();
        let error = Recipe::parse(&source).expect_err(marked);
        if error.span != span || !error.to_string().contains(words) {
            wrong.push(error.report(marked, &source));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn limits_are_exact() {
    fn lines(count: usize, line: &str) -> String {
        let lines = (0..count).map(|index| line.replace('$', &index.to_string()) + "\n");
        lines.collect::<String>() + "out v = 1"
    }
    type Source<'a> = &'a dyn Fn(usize) -> String;
    let limits: &[(usize, Source, &str)] = &[
        (65_536, &|n| "out v = 1".to_owned() + &" ".repeat(n - 9), "65536 bytes"),
        (64, &|n| format!("out v = {}p{}", "(".repeat(n - 1), ")".repeat(n - 1)), "64 deep"),
        (64, &|n| format!("out v = {}p", "-".repeat(n - 1)), "64 deep"),
        (64, &|n| format!("out v = p{}", " + p".repeat(n - 1)), "64 deep"),
        (64, &|n| format!("out v = p{}", ".zyx".repeat(n - 1)), "64 deep"),
        (64, &|n| format!("out {} = 1", "v".repeat(n)), "64 characters"),
        (4096, &|n| lines(n - 1, "a$ = p"), "4096 numbers"),
        (33, &|n| format!("out v = max({})", "p,".repeat(n)), "33 arguments"),
        (32, &|n| lines(n, "param a$ = #fff"), "32 parameters"),
        (16, &|n| lines(n - 1, "out a$ = p"), "16 outputs"),
        (48, &|n| lines(n, "a$ = noise(p, count: 2)"), "48 calls"),
        (
            33,
            &|n| {
                format!(
                    "fn f({}) = 1; out v = 1",
                    (0..n).map(|n| format!("a{n},")).collect::<String>()
                )
            },
            "33 arguments",
        ),
        (4, &|n| lines(n, "a$ = cells(p, count: 2, points: 8, octaves: 8)"), "limit of 256"),
    ];
    for (limit, source, words) in limits {
        crate::at_points(&crate::parse(&source(*limit)), &[[0.5, 0.5]]);
        let error = Recipe::parse(&source(limit + 1)).unwrap_err();
        assert!(error.message.contains(words), "{error}");
    }
    for opener in ["(", "-", "sin(", "p.x > 0 ? 1 : ", "ramp(1, 1: ", "f(s => ", "f(s => { a = "] {
        let source = format!("out v = {}", opener.repeat(4000));
        assert!(Recipe::parse(&source).unwrap_err().message.contains("64 deep"), "{opener}");
    }
}

#[test]
fn long_chains_of_names_neither_recurse_nor_multiply() {
    let links = (0..1300).map(|n| format!("a{} = a{n} + a{n}\n", n + 1));
    let source = format!("a0 = p.x - p.x\n{}out v = a1300 + 2", links.collect::<String>());
    assert_eq!(crate::values(&source, &[[0.5, 0.5]]), [2.0]);
}
