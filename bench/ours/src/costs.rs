//! What everything else costs: each value, metric, layout and shape of request, on inputs that the
//! engine was not tuned to.

use std::hint::black_box;

use harness::{
    Block, Shape, awkward_shapes, fastest_peer, nanoseconds, one_by_one, print_row, time_fill,
    usual_shapes, wanted,
};
use worley::{Gradient, Grid, Output, Samples, Value, Worley};

use crate::features::features;

fn row(workload: &str, feature: &str, time: impl FnOnce() -> f64) {
    if wanted(workload, feature) {
        print_row("costs", workload, feature, time(), fastest_peer(workload, feature));
    }
}

fn grid(Block { axes, dimensions, size, step, origin }: Block) -> Grid {
    Grid::new(&size[..axes], 1.0).with_step(&step[..axes]).with_origin(&origin[..dimensions])
}

/// What `time` gives for all the samples of a shape, and their number.
fn whole(shape: Shape, time: impl FnOnce(Samples, usize) -> f64) -> f64 {
    let len = shape.column(0).len();
    match (shape, shape.dimensions()) {
        (Shape::Grid(block), _) => time((&grid(block)).into(), len),
        (_, 2) => time((&shape.points::<2>()).into(), len),
        (_, 3) => time((&shape.points::<3>()).into(), len),
        _ => time((&shape.points::<4>()).into(), len),
    }
}

pub fn time(cells: Worley, value: Option<Value>, shape: Shape) -> f64 {
    match (shape, value) {
        (Shape::Single(2), _) => single::<2>(cells, value),
        (Shape::Single(_), _) => single::<3>(cells, value),
        (Shape::Grid(block), Some(value)) => {
            let grid = grid(block);
            block.time(|start, out| {
                let chunk = grid.chunk(&[start as i64, 0, 0, 0][..block.axes], grid.size());
                cells.fill(&chunk, value, out).unwrap()
            })
        }
        (_, Some(value)) => whole(shape, |samples, len| {
            time_fill(len, |out| cells.fill(samples, value, out).unwrap())
        }),
        (_, None) => whole(shape, |samples, len| {
            let mut ids = vec![0; len];
            nanoseconds(len, || cells.fill_many(samples, &mut [Output::Id(&mut ids)]).unwrap())
        }),
    }
}

fn single<const D: usize>(cells: Worley, value: Option<Value>) -> f64 {
    match value {
        Some(Value::F1) => one_by_one::<D>(|point| cells.f1(point)),
        Some(value) => one_by_one::<D>(|point| cells.value(value, point)),
        None => one_by_one::<D>(|point| cells.id(point) as f32),
    }
}

fn gradient(shape: Shape) -> f64 {
    let noise = black_box(Gradient::new(9));
    match shape {
        Shape::Single(2) => one_by_one::<2>(|point| noise.value(point)),
        Shape::Single(_) => one_by_one::<3>(|point| noise.value(point)),
        _ => whole(shape, |samples, len| time_fill(len, |out| noise.fill(samples, out).unwrap())),
    }
}

/// F1 at points that are listed as recipes and NumPy list them.
fn other_lists(cells: Worley, name: &str, shape: Shape) {
    let columns = || (0..shape.dimensions()).map(|axis| shape.column(axis)).collect::<Vec<_>>();
    let time =
        |samples: Samples, len| time_fill(len, |out| cells.fill(samples, Value::F1, out).unwrap());
    row(&format!("{name}-columns"), "f1", || {
        let columns = columns();
        let slices: Vec<&[f32]> = columns.iter().map(Vec::as_slice).collect();
        time(Samples::columns(&slices), slices[0].len())
    });
    row(&format!("{name}-f64"), "f1", || {
        let columns = columns();
        let len = columns[0].len();
        let point =
            |index: usize| columns.iter().map(move |column: &Vec<f32>| f64::from(column[index]));
        let flat: Vec<f64> = (0..len).flat_map(point).collect();
        time(Samples::interleaved(&flat, columns.len()), len)
    });
}

pub fn run() {
    for (feature, cells, value) in features() {
        for (name, shape) in usual_shapes() {
            row(name, &feature, || time(cells, value, shape));
        }
    }
    let cells = black_box(Worley::new(9));
    for value in [Value::F1, Value::F2MinusF1, Value::Edge, Value::Round] {
        for (name, shape) in awkward_shapes() {
            row(name, &value.to_string(), || time(cells, Some(value), shape));
        }
    }
    for (name, shape) in usual_shapes() {
        if let Shape::Scattered { .. } = shape {
            other_lists(cells, name, shape);
        }
    }
    for (name, shape) in usual_shapes() {
        row(name, "gradient", || gradient(shape));
    }

    for (name, side) in [("4096x4096", 4096), ("13000x13000", 13_000)] {
        let grid = Grid::new([side, side], 1.0 / 83.3);
        for value in [Value::F1, Value::F2MinusF1, Value::Edge] {
            row(name, &value.to_string(), || {
                time_fill(grid.len(), |out| cells.fill(&grid, value, out).unwrap())
            });
            row(&format!("{name}-threads"), &value.to_string(), || {
                time_fill(grid.len(), |out| cells.par_fill(&grid, value, out).unwrap())
            });
        }
        // What the memory alone allows.
        row(name, "only-writing", || time_fill(grid.len(), |out| out.fill(black_box(0.5))));
        row(&format!("{name}-threads"), "only-writing", || {
            time_fill(grid.len(), |out| {
                let (first, second) = out.split_at_mut(grid.len() / 2);
                std::thread::scope(|scope| {
                    scope.spawn(|| first.fill(black_box(0.5)));
                    second.fill(black_box(0.5));
                });
            })
        });
    }
}
