//! What cells of every size cost beside the plain lattice with as many cells, and what slopes and
//! neighbours cost beside the value alone. It is a program of its own, since earlier commits, which
//! `ours` is also built on, lack these.

use harness::{Peer, nanoseconds, print_row, wanted};
use worley::{Density, Graded, Grid, Layout, Output, Samples, Value, Worley, random};

/// A pattern for each seed, and how many visible cells it has to a lattice cell in 2D and in 3D.
type Pattern = (&'static str, fn(Worley) -> Graded, [f64; 2]);

const PLAIN: Pattern = ("plain", Graded::from, [1.0, 1.0]);

const PATTERNS: [Pattern; 6] = [
    ("variety-0.5", |cells| cells.with_variety(0.5).into(), [0.96, 0.97]),
    ("variety-1", |cells| cells.with_variety(1.0).into(), [0.8, 0.71]),
    ("spaced", |cells| cells.with_layout(Layout::Spaced).into(), [0.49, 0.24]),
    ("density-1-to-60", |cells| mottled(cells, 1.0, 60.0), [30.0, 30.0]),
    ("density-500-to-1000", |cells| mottled(cells, 500.0, 1000.0), [750.0, 750.0]),
    ("density-1-or-1024", striped, [512.0, 512.0]),
];

/// A density that changes smoothly, over about a cell and a half.
fn mottled(cells: Worley, least: f32, most: f32) -> Graded {
    let values = (0..32 * 32).map(|n| least + (most - least) * random(n, 0)).collect();
    let density = Density::from_array(values, &[32, 32], &[0.0; 2], &[48.0; 2]).unwrap();
    cells.with_density(density).unwrap()
}

/// The hardest density: stripes a quarter of a cell wide, at both extremes.
fn striped(cells: Worley) -> Graded {
    let stripes = |at: &[f64]| if (at[0] * 2.0).rem_euclid(1.0) < 0.5 { 1024.0 } else { 1.0 };
    cells.with_density(Density::from_fn(stripes)).unwrap()
}

#[derive(Clone, Copy)]
enum Shape {
    /// So many dimensions, samples along each, and samples across a cell.
    Grid(usize, usize, f64),
    /// In so many dimensions, in a box of about 10,000 cells.
    Points(usize),
}

const SHAPES: [(&str, Shape); 5] = [
    ("image-17", Shape::Grid(2, 1500, 17.3)),
    ("image-70", Shape::Grid(2, 1500, 70.1)),
    ("volume-17", Shape::Grid(3, 240, 17.3)),
    ("points-2d", Shape::Points(2)),
    ("points-3d", Shape::Points(3)),
];

/// What is asked for beside a value.
#[derive(Clone, Copy)]
enum Extra {
    Nothing,
    Slopes,
    Crack,
    Stretch,
}

fn time((_, make, counts): Pattern, shape: Shape, value: Value, extra: Extra) -> f64 {
    let (Shape::Grid(dimensions, ..) | Shape::Points(dimensions)) = shape;
    let cell = counts[dimensions - 2].powf(-1.0 / dimensions as f64);
    let side = (cell * 1e4f64.powf(1.0 / dimensions as f64)) as f32;
    let listed: Vec<f32> = (0..dimensions as u32 * 50_000).map(|n| side * random(n, 0)).collect();
    let (samples, len) = match shape {
        Shape::Grid(_, size, across) => {
            let grid = Grid::new(&[size; 3][..dimensions], cell / across);
            (Samples::from(&grid), grid.len())
        }
        Shape::Points(_) => (Samples::interleaved(&listed, dimensions), listed.len() / dimensions),
    };
    let jacobian = [&[16.0, 0.0, 0.0][..dimensions], &[0.0, 3.0, 0.0][..dimensions]].concat();
    let (mut values, mut ids, mut seed) = (vec![1.0; len], vec![1; len], 0);
    let mut slopes = vec![1.0; if let Extra::Slopes = extra { dimensions * len } else { 0 }];
    nanoseconds(len, || {
        // A new seed each time, so that stored points are made afresh.
        seed += 1;
        let (mut outputs, mut samples) = (vec![Output::Value(value, &mut values)], samples);
        match extra {
            Extra::Nothing => {}
            Extra::Slopes => outputs.extend(
                slopes
                    .chunks_mut(len)
                    .enumerate()
                    .map(|(axis, out)| Output::Slope(value, axis, out)),
            ),
            Extra::Crack => outputs.push(Output::Crack(&mut ids)),
            Extra::Stretch => samples = samples.with_jacobian(&jacobian, 2),
        }
        make(Worley::new(seed)).fill_many(samples, &mut outputs).unwrap();
    })
}

fn main() {
    for (workload, shape) in SHAPES {
        for value in [Value::F1, Value::Edge] {
            let mut rows = Vec::from(PATTERNS.map(|pattern| (pattern.0, pattern, Extra::Nothing)));
            rows.push(("slopes", PLAIN, Extra::Slopes));
            if value == Value::Edge {
                rows.extend([("crack", PLAIN, Extra::Crack), ("stretched", PLAIN, Extra::Stretch)]);
            }
            for (name, pattern, extra) in rows {
                let name = format!("{value}-{name}");
                if wanted(workload, &name) {
                    let plain = Peer {
                        name: "plain".into(),
                        ns: time(PLAIN, shape, value, Extra::Nothing),
                    };
                    print_row(
                        "sizes",
                        workload,
                        &name,
                        time(pattern, shape, value, extra),
                        Some(plain),
                    );
                }
            }
        }
    }
}
