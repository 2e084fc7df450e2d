//! `cells`, `noise` and `warp` against direct calls to the engine.

use crate::{at_points, parse, points_of, values};
use worley::{Gradient, Output, Settings, Value, Worley};
use worley_recipe::{Recipe, tile};

fn points<const D: usize>() -> Vec<[f32; D]> {
    points_of(&tile(&[16, 16, 4][..D]))
}

fn scaled<const D: usize>(counts: [f32; D]) -> Vec<[f32; D]> {
    points::<D>()
        .iter()
        .map(|point| std::array::from_fn(|axis| point[axis] * counts[axis]))
        .collect()
}

fn direct<const D: usize>(cells: Worley, value: Value, counts: [u32; D]) -> Vec<f32> {
    let points = scaled(counts.map(|count| count as f32));
    let mut out = vec![0.0; points.len()];
    cells.with_period(counts).fill(&points, value, &mut out).unwrap();
    out
}

#[test]
fn cells_offer_every_option_of_the_engine() {
    // Variety rules out the metric, so `sizes` tests it.
    let texts = [
        "0",
        "hex",
        "2",
        "0.7",
        "0",
        "minkowski:3",
        "0.5",
        "0.3",
        "3",
        "2.5",
        "0.7",
        "0.4",
        "0.5",
        "2",
    ];
    assert_eq!(texts.len(), Settings::OPTIONS.len());
    let (mut settings, mut options) = (Settings::default(), String::new());
    for (option, text) in Settings::OPTIONS.iter().zip(texts) {
        settings.set(option.name, text).unwrap();
        options += &format!(", {}: {}", option.name.replace('-', "_"), text.replace(":3", "(3)"));
        let source = format!("out v = cells(p, count: vec3(3, 5, 2){options}).smooth");
        let cells = settings.build().unwrap();
        assert_eq!(
            values(&source, &points::<2>()),
            direct(cells, Value::Smooth, [3, 5]),
            "{source}"
        );
        assert_eq!(
            values(&source, &points::<3>()),
            direct(cells, Value::Smooth, [3, 5, 2]),
            "{source}"
        );
    }
}

#[test]
fn cells_offer_every_value_of_the_engine() {
    for name in Value::NAMES {
        let formula = match *name {
            "random" => "random(c.id)".to_owned(),
            _ => format!("c.{}", name.replace('-', "_minus_").replace('*', "_times_")),
        };
        let recipe = parse(&format!("c = cells(p, count: 6); out v = {formula}")).with_seed(9);
        let wanted = direct(Worley::new(9), name.parse().unwrap(), [6, 6]);
        assert_eq!(recipe.render("v", &[16, 16]).unwrap(), wanted, "{name}");
    }
}

#[test]
fn shaders_offer_every_value_of_the_engine() {
    for name in Value::NAMES {
        let value = name.parse().unwrap();
        let shader = worley_recipe::Shader::noise(&Worley::new(9), &[value], 2).unwrap();
        let member = format!("    {}: f32,", worley_recipe::Shader::value_member(value));
        assert!(shader.source(worley_recipe::Language::Wgsl).contains(&member), "{name}");
    }
}

#[test]
fn the_nearest_point_is_described_in_tiles_and_wrapped_cells() {
    let (points, len) = (scaled([5.0, 5.0]), points::<2>().len());
    let (mut xs, mut ys, mut slots) = (vec![0.0; len], vec![0; len], vec![0; len]);
    let cells =
        Settings { points: 2, period: [5, 5, 0, 0], ..Settings::default() }.build().unwrap();
    let mut outputs =
        [Output::Position(0, &mut xs), Output::Cell(1, &mut ys), Output::Slot(&mut slots)];
    cells.fill_many(&points, &mut outputs).unwrap();
    assert!(ys.iter().any(|y| !(0..5).contains(y)));
    let source = "c = cells(p, count: 5, points: 2)
        out v = vec4(c.point.x, c.cell.y, c.slot, distance(p + c.offset / 5, c.point))";
    for (index, found) in values(source, &self::points::<2>()).chunks(4).enumerate() {
        let wanted =
            [(xs[index] / 5.0) as f32, ys[index].rem_euclid(5) as f32, slots[index] as f32];
        assert_eq!(found[..3], wanted);
        assert!(found[3] < 1e-6);
    }
}

#[test]
fn an_id_seeds_finer_cells() {
    let found =
        values("out v = cells(p, count: 8, seed: cells(p, count: 2).id).f1", &points::<2>());
    let mut ids = vec![0; found.len()];
    let coarse = Worley::new(0).with_period([2, 2]);
    coarse.fill_many(&scaled([2.0, 2.0]), &mut [Output::Id(&mut ids)]).unwrap();
    let fine = |(&id, point): (&u32, [f32; 2])| Worley::new(id).with_period([8, 8]).f1(point);
    assert_eq!(found, ids.iter().zip(scaled([8.0, 8.0])).map(fine).collect::<Vec<_>>());
}

#[test]
fn noise_and_warp_are_the_engines_gradient_noise() {
    let gradient = Gradient::new(0).with_period([4, 4]).with_octaves(3, 2.0, 0.6).unwrap();
    let (mut x, mut y) = (vec![0.0; 256], vec![0.0; 256]);
    gradient.fill_channels(&scaled([4.0, 4.0]), &mut [&mut x, &mut y]).unwrap();
    assert_eq!(values("out v = noise(p, count: 4, octaves: 3, gain: 0.6)", &points::<2>()), x);
    let moved: Vec<_> = points::<2>().iter().zip(y).map(|(point, y)| point[1] + 0.1 * y).collect();
    let source = "out v = warp(p, amount: 0.1, count: 4, octaves: 3, gain: 0.6).y";
    assert_eq!(values(source, &points::<2>()), moved);
}

#[test]
fn adjustable_options_are_clamped_rounded_and_wrapped() {
    let recipe =
        |options: &str| parse(&format!("param k = 0 in 0..1; out v = cells(p, {options}).round"));
    for (given, meant) in [
        ("count: k + 4.5", "count: 5"),
        ("count: k - 3", "count: 1"),
        ("count: 1 / k", "count: 4096"),
        ("count: k / k", "count: 1"),
        ("count: 4, jitter: k + 3, smoothness: k - 1", "count: 4, jitter: 1, smoothness: 0"),
        ("count: 4, jitter: k / k, warp: 1 / k", "count: 4, jitter: 0, warp: 64"),
        ("count: 4, phase: k - 2.75", "count: 4, phase: 0.25"),
        ("count: 4, phase: 1 / k", "count: 4, phase: 0"),
    ] {
        assert_eq!(
            at_points(&recipe(given), &points::<2>()),
            at_points(&recipe(meant), &points::<2>()),
            "{given}"
        );
    }
}

#[test]
fn cells_stay_round_on_other_shapes() {
    let recipe = parse("out v = cells(p, count: 5).f1");
    let render = |recipe: &Recipe, size: &[usize]| recipe.render("v", size).unwrap();
    for (size, counts) in [(&[64, 32][..], "10, 5"), (&[36, 64], "5, 9"), (&[16, 16, 6], "5, 5, 2")]
    {
        let by_hand = parse(&format!("out v = cells(p, count: vec{}({counts})).f1", size.len()));
        let bits: Vec<_> = render(&recipe, size).iter().map(|value| value.to_bits()).collect();
        assert_eq!(bits, crate::on_grid(&by_hand, &tile(size))[0]);
    }
    let shift = parse("out v = abs(warp(p, amount: 0.1, count: 8) - p).xy * aspect.xy");
    let totals = render(&shift, &[256, 64])
        .chunks(2)
        .fold([0.0; 2], |sum, v| [sum[0] + v[0], sum[1] + v[1]]);
    assert!((totals[0] / totals[1] - 1.0).abs() < 0.2, "{totals:?}");
}

#[test]
fn an_endless_recipe_samples_the_engine_without_a_period() {
    let source = "c = cells(p, count: 4); out f1 = c.f1; out cell = c.cell.x; out x = c.point.x";
    let points = [[0.25, 0.5], [-99.75, 0.5]];
    let read = |recipe| -> Vec<f32> {
        at_points(&recipe, &points).concat().into_iter().map(f32::from_bits).collect()
    };
    let (tiled, endless) = (read(parse(source)), read(parse(source).with_endless(true)));
    let mut wanted = [0.0; 2];
    Worley::new(0).fill(&[[1.0f32, 2.0], [-399.0, 2.0]], Value::F1, &mut wanted).unwrap();
    assert_eq!((tiled[0], &endless[..2]), (tiled[1], &wanted[..]));
    assert_ne!(endless[0], endless[1]);
    assert!((endless[3] + 399.0).abs() <= 2.0 && (endless[5] + 99.75).abs() < 0.5, "{endless:?}");
}
