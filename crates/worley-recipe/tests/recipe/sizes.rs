//! `variety`, `density` and `spaced`, and the fields that tell of a cell's neighbours.

use crate::slopes::points;
use crate::{at_points, on_grid, parse, points_of, values};
use worley::{Density, Output, Settings, Value, Worley};
use worley_recipe::{Recipe, tile};

fn in_cells(count: f32) -> Vec<[f32; 2]> {
    points::<2>().iter().map(|point| point.map(|x| x * count)).collect()
}

#[test]
fn a_density_is_the_engines_with_p_in_the_lattice() {
    let density = Density::from_fn(|at| 1.0 + 60.0 * (at[0] / 4.0) as f32);
    let cells = Worley::new(0).with_period([4, 4]).with_density(density).unwrap();
    let mut wanted = vec![0.0; points::<2>().len()];
    cells.fill(&in_cells(4.0), Value::Edge, &mut wanted).unwrap();
    let call = "count: 4, density: 1 + 60 * mask).edge";
    assert_eq!(values(&format!("mask = p.x; out v = cells(p, {call}"), &points::<2>()), wanted);

    // A warp carries the density along, and so does a look.
    let moved: Vec<_> = points::<2>().iter().map(|&[x, y]| [y - 0.25, x]).collect();
    let (at, inner) = ("vec3(p.y, p.x + 0.25, 0)", format!("mask = p.x; out v = cells(p, {call}"));
    assert_eq!(values(&format!("mask = p.x; out v = cells({at}, {call}"), &moved), wanted);
    let outer = format!(r#"out v = look("inner.worley", {at}).v"#);
    let outer = Recipe::parse_with(&outer, |_| Ok(inner.clone())).unwrap();
    assert_eq!(at_points(&outer, &moved), at_points(&parse(&inner), &points::<2>()));
}

#[test]
fn a_density_can_be_made_of_images_patterns_and_slopes() {
    let source = "param photo = image
        detail = length(slope(luminance(sample(photo, p))))
        drops = scatter(p, count: 2, reach: 1, sum: s => random(s.id))
        c = cells(p, count: 3, density: 1 + 9 * detail + drops + 9 * cells(p, count: 2).edge)
        out v = vec2(c.size, c.border)";
    let (recipe, grid) = (parse(source), tile(&[24, 24]));
    let found = on_grid(&recipe, &grid);
    assert_eq!(found, at_points(&recipe, &points_of::<2>(&grid)));
    let sizes = || found[0].iter().step_by(2).map(|&bits| f32::from_bits(bits));
    assert!(sizes().fold(0.0, f32::max) > 2.0 * sizes().fold(1.0, f32::min));
}

#[test]
fn what_has_no_meaning_is_refused_by_name() {
    let inside = r#"look("inner.worley", 2 * p, k: p.x).v"#;
    for (value, words) in [
        ("cells(p, count: 4, density: 1 + random(big.id)).f1", "a sample's own ids"),
        ("cells(p, count: 4, density: 2 + noise(p, count: 2, seed: big.crack)).f1", "own ids"),
        ("cells(p, count: 4, density: 1 + cells(p, count: 2, density: 2).f1).f1", "has a density"),
        (
            "scatter(p, count: 2, reach: 1, sum: s => cells(p, count: 2, density: s.offset.x).f1)",
            "point",
        ),
        (inside, "from outside its look"),
        ("scatter(p, count: 2, reach: 1, density: 2, sum: s => 1)", "density"),
        ("cells(p, count: 4, density: 0.5).f1", "density must be from 1 to 4096"),
        ("cells(p, count: 4, density: 1 + k, layout: hex).f1", "density"),
        ("cells(p, count: 4, variety: k, metric: manhattan).f1", "variety"),
        ("cells(p, count: 4, layout: spaced, jitter: k).f1", "jitter"),
        ("cells(p, count: 4, layout: spaced, phase: phase).f1", "phase"),
        ("cells(p, count: 4, metric: chebyshev).border", "border"),
        ("cells(p, count: 4, metric: chebyshev).neighbor.point", "neighbor"),
        ("big.second.cell", "a point has no `cell`"),
    ] {
        let source = format!("param k = 0 in 0..1; big = cells(p, count: 2); out v = {value}");
        let inner = "param k = 0 in 0..1; out v = cells(p, count: 2, density: 1 + k).f1";
        let error = Recipe::parse_with(&source, |_| Ok(inner.to_owned())).unwrap_err().to_string();
        assert!(error.contains(words), "{value}: {error}");
    }
}

#[test]
fn ids_and_sizes_are_the_engines() {
    let cells = Settings { variety: 0.5, period: [5, 5, 0, 0], ..Settings::default() };
    let [mut neighbor, mut crack, mut second] = [(); 3].map(|()| vec![0; points::<2>().len()]);
    let mut sizes = vec![0.0; second.len()];
    let mut outputs = [
        Output::Neighbor(&mut neighbor),
        Output::Crack(&mut crack),
        Output::Second(&mut second),
        Output::Value(Value::Size, &mut sizes),
    ];
    cells.build().unwrap().fill_many(&in_cells(5.0), &mut outputs).unwrap();
    let source = "param k = 0.5 in 0..1; c = cells(p, count: 5, variety: k)
        out v = vec4(random(c.neighbor), random(c.crack), random(c.second.id), c.size)";
    for (at, found) in values(source, &points::<2>()).chunks(4).enumerate() {
        assert_eq!(
            found[..3],
            [neighbor[at], crack[at], second[at]].map(|id| worley::random(id, 0))
        );
        assert_eq!(found[3], sizes[at]);
    }
}

#[test]
fn the_other_points_are_those_of_their_own_cells() {
    for other in ["neighbor", "second"] {
        let source = format!(
            "c = cells(p, count: 5); other = c.{other}; there = cells(other.point, count: 5)
            out v = vec3(there.id == other ? 0 : 1, distance(there.point, other.point),
                         distance(p + other.offset / 5, other.point))"
        );
        for found in [values(&source, &points::<2>()), values(&source, &points::<3>())] {
            assert!(found.chunks(3).all(|it| it[..2] == [0.0; 2] && it[2] < 1e-6), "{other}");
        }
    }
}

#[test]
fn a_border_rises_by_one_in_each_tile_whatever_the_stretch() {
    let positions = ["p", "warp(p, amount: 0.05, count: 2)", "vec3(p.x + p.y, 2 * p.y, 0.3)"];
    for (position, size) in positions.into_iter().zip([&[48, 16][..], &[32, 32], &[12, 12, 12]]) {
        let source = format!(
            "c = cells({position}, count: vec2(16, 3))
            out v = vec3(length(slope(c.border) / aspect), c.border - c.round_border, c.edge)"
        );
        let found = parse(&source).render("v", size).unwrap();
        assert!(found.chunks(3).all(|it| (it[0] - 1.0).abs() < 1e-3 && it[1] >= 0.0), "{position}");
        let plain = parse(&format!("out v = cells({position}, count: vec2(16, 3)).edge"));
        assert!(found.chunks(3).map(|it| it[2]).eq(plain.render("v", size).unwrap()));
    }
    assert_eq!(values("out v = cells(vec3(0.3), count: 4).border", &[[0.1, 0.2]]), [1.0]);
}
