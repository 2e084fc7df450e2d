//! `scatter` against a brute force over the engine's points.

use crate::{at_points, on_grid, parse, points_of};
use worley::{Point, Settings, random};
use worley_recipe::{Recipe, tile};

/// Powers of two, so that the positions in cells are exact, and only the sums round.
const COUNT: u32 = 4;

const PLACINGS: [&[(&str, &str)]; 5] = [
    &[],
    &[("jitter", "0.4"), ("points", "3")],
    &[("layout", "hex")],
    &[("layout", "poisson"), ("points", "2")],
    &[("phase", "0.3"), ("layout", "hex"), ("jitter", "0.5")],
];

/// The points within reach of a position in tiles, in lattice order, with their offsets. `None` if
/// one is so near the rim that rounding could decide.
fn in_reach<const D: usize>(
    settings: Settings,
    at: [f32; D],
    reach: f64,
) -> Option<Vec<(Point<D>, [f64; D])>> {
    let at = at.map(|x| f64::from(x) * f64::from(COUNT));
    let cells = settings.build().unwrap().with_period([COUNT; D]);
    let mut found = Vec::new();
    for point in cells.points(at.map(|x| x - reach - 1.0), at.map(|x| x + reach + 1.0)).unwrap() {
        let offset: [f64; D] = std::array::from_fn(|axis| point.position[axis] - at[axis]);
        match offset.iter().map(|x| x * x).sum::<f64>().sqrt() - reach {
            beyond if beyond.abs() < 1e-4 => return None,
            ..0.0 => found.push((point, offset)),
            _ => {}
        }
    }
    Some(found)
}

fn compare_with_brute_force<const D: usize>(size: [usize; D]) {
    // These straddle the tile's corner, so that the points wrap.
    let grid = tile(&size).chunk(size.map(|side| -(side as i64) / 2), size);
    let positions = points_of::<D>(&grid);
    let (mut compared, mut empty) = (0, 0);
    for (placing, reach) in PLACINGS.iter().flat_map(|p| [0.4, 1.0, 1.7, 3.0].map(|r| (p, r))) {
        let mut settings = Settings { seed: 9, ..Settings::default() };
        let mut call = format!("scatter(p, count: {COUNT}, reach: {reach}");
        for (name, text) in *placing {
            settings.set(name, text).unwrap();
            call += &format!(", {name}: {text}");
        }
        let source = format!(
            "out ids = {call}, sum: s => vec2(1, random(s.id)))
             out offsets = {call}, sum: s => s.offset)
             best = {call}, top: s => random(s.id) - length(s.offset))
             out value = best.value; out offset = best.offset; out point = best.point
             last = {call}, top: s => 1)
             out last_of_equals = random(last.id)"
        );
        let outputs = on_grid(&parse(&source).with_seed(9), &grid);
        for (index, &at) in positions.iter().enumerate() {
            let Some(near) = in_reach(settings, at, reach) else { continue };
            let output = |n: usize, width: usize, channel: usize| {
                f32::from_bits(outputs[n][index * width + channel])
            };
            let assert_near = |found: f32, wanted: f64| {
                let slack = 2e-5 * (near.len() + 1) as f64;
                assert!((f64::from(found) - wanted).abs() < slack, "{call} at {at:?}");
            };
            compared += 1;
            // Random numbers are exact, so their sum shows the order too.
            let sum = near.iter().fold(0.0, |sum, (point, _)| sum + random(point.id, 0));
            assert_eq!([output(0, 2, 0), output(0, 2, 1)], [near.len() as f32, sum], "{call}");
            let value = |(point, offset): &(Point<D>, [f64; D])| {
                f64::from(random(point.id, 0)) - offset.iter().map(|x| x * x).sum::<f64>().sqrt()
            };
            let Some(best) = near.iter().max_by(|a, b| value(a).total_cmp(&value(b))) else {
                assert_eq!(
                    [output(2, 1, 0), output(3, 3, 0), output(4, 3, 0)],
                    [-1e30, 0.0, at[0]]
                );
                empty += 1;
                continue;
            };
            assert_near(output(2, 1, 0), value(best));
            assert_eq!(output(5, 1, 0), random(near[near.len() - 1].0.id, 0), "{call}");
            for axis in 0..D {
                assert_near(output(1, 3, axis), near.iter().map(|found| found.1[axis]).sum());
                assert_near(output(3, 3, axis), best.1[axis]);
                assert_near(output(4, 3, axis), best.0.position[axis] / f64::from(COUNT));
            }
        }
    }
    assert!(compared > 18 * positions.len() && empty > 0, "{compared} and {empty}");
}

#[test]
fn sums_and_tops_are_those_of_a_brute_force() {
    compare_with_brute_force([16, 16]);
    compare_with_brute_force([8, 4, 4]);
}

#[test]
fn the_nearest_of_a_scatter_is_the_point_that_cells_find() {
    let of = |search: &str| {
        let outputs = "out id = random(c.id); out offset = c.offset; out point = c.point";
        parse(&format!("q = warp(p, amount: 0.1, count: 2); c = {search}; {outputs}"))
    };
    let placing = "q, count: vec3(5, 7, 3), seed: cells(p, count: 2).id";
    let cells = of(&format!("cells({placing})"));
    let scatter = of(&format!("scatter({placing}, reach: 2, top: s => -dot(s.offset, s.offset))"));
    for size in [&[40, 30][..], &[9, 8, 7]] {
        assert!(on_grid(&cells, &tile(size)) == on_grid(&scatter, &tile(size)), "{size:?}");
    }
}

#[test]
fn a_body_reads_outer_values_and_calls_functions_and_looks() {
    let with_body = |body: &str| {
        let source = format!(
            "fn shade(q) = look(\"giraffe\", q).height; outer = noise(p, count: 3)
             best = scatter(p, count: 4, reach: 1, top: s => random(s.id))
             out v = {body}"
        );
        on_grid(&parse(&source), &tile(&[24, 24]))
    };
    let inside = "scatter(p, count: 4, reach: 1, sum: s => {
        here = shade(s.point) * outer
        return random(s.id) == best.value ? here : 0
    })";
    let outside = "best.value < 0 ? 0 : shade(best.point) * outer";
    let numbers = |body| with_body(body).remove(0).into_iter().map(f32::from_bits);
    assert!(numbers(inside).eq(numbers(outside)) && numbers(inside).any(|v| v != 0.0));
}

fn composing() -> Recipe {
    parse(include_str!("stored/0.2-composing.worley")).with_phase(0.4)
}

#[test]
fn a_position_has_the_same_bits_in_any_chunk_and_among_any_points() {
    fn check<const D: usize>(size: [usize; D], start: [i64; D], part: [usize; D]) {
        let (recipe, whole) = (composing(), tile(&size));
        let (all, chunk) = (on_grid(&recipe, &whole), whole.chunk(start, part));
        let (every, some) = (points_of::<D>(&whole), points_of::<D>(&chunk));
        let in_chunk = on_grid(&recipe, &chunk);
        assert!(at_points(&recipe, &some) == in_chunk);
        for (all, in_chunk) in all.iter().zip(&in_chunk) {
            let width = all.len() / every.len();
            for (point, bits) in some.iter().zip(in_chunk.chunks(width)) {
                let index = every.iter().position(|other| other == point).unwrap();
                assert_eq!(bits, &all[index * width..][..width], "{point:?}");
            }
        }
    }
    check([70, 50], [13, 9], [37, 21]);
    check([12, 10, 8], [3, 1, 2], [7, 5, 3]);
}

#[test]
fn a_scatter_tiles() {
    let recipe = parse(
        "out v = scatter(p, count: 2, reach: 3, layout: hex, sum: s => s.offset * random(s.id))
         out w = scatter(p, count: 4, reach: 1.5, top: s => random(s.id) - length(s.offset)).value",
    );
    let (flat, deep) = (tile(&[16, 16]), tile(&[8, 8, 8]));
    assert!(on_grid(&recipe, &flat) == on_grid(&recipe, &flat.chunk([16, -32], [16, 16])));
    assert!(on_grid(&recipe, &deep) == on_grid(&recipe, &deep.chunk([-8, 8, 16], [8, 8, 8])));
}

#[test]
fn a_reach_from_a_parameter_is_clamped() {
    let points = |reach: &str| {
        let scatter = format!("scatter(p, count: 8, reach: {reach}, sum: s => 1)");
        on_grid(&parse(&format!("param r = 9 in 0..9; out v = {scatter}")), &tile(&[8, 8]))
    };
    assert_eq!(points("r"), points("3"));
    assert_eq!(points("-r"), [[0; 64]]);
}
