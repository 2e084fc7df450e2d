//! The headline rows: the Rust library on one thread.

use std::hint::black_box;

use harness::{
    Field, SCATTERED, Shape, WORKLOADS, Workload, fastest_peer, one_by_one, print_row, time_fill,
    wanted,
};
use worley::{Value, Worley};

pub fn run() {
    for value in [Value::F1, Value::F2MinusF1] {
        for &(name, workload) in
            WORKLOADS.iter().filter(|(name, _)| wanted(name, &value.to_string()))
        {
            let ns = time(Worley::new(1), workload, value);
            print_row("rust", name, &value.to_string(), ns, fastest_peer(name, &value.to_string()));
        }
    }
}

pub fn time(cells: Worley, workload: Workload, value: Value) -> f64 {
    let cells = black_box(cells);
    match workload {
        Workload::Grid(field) => grid(cells, field, value),
        Workload::Scattered(2) => listed::<2>(cells, value),
        Workload::Scattered(3) => listed::<3>(cells, value),
        Workload::Scattered(_) => listed::<4>(cells, value),
        Workload::Single(2) => single::<2>(cells, value),
        Workload::Single(_) => single::<3>(cells, value),
    }
}

fn grid(mut cells: Worley, field: Field, value: Value) -> f64 {
    cells = cells.with_octaves(field.octaves, 2.0, 0.5);
    if field.warped {
        cells = cells.with_warp(0.5, 1.0, 1);
    }
    if field.tiled {
        cells = cells.with_period([field.cells(); 3]);
    }
    crate::costs::time(cells, Some(value), Workload::Grid(field).into())
}

fn listed<const D: usize>(cells: Worley, value: Value) -> f64 {
    let points = Shape::from(Workload::Scattered(D)).points::<D>();
    time_fill(SCATTERED, |out| cells.fill(&points, value, out).unwrap())
}

fn single<const D: usize>(cells: Worley, value: Value) -> f64 {
    match value {
        Value::F1 => one_by_one::<D>(|point| cells.f1(point)),
        Value::F2MinusF1 => one_by_one::<D>(|point| cells.value(Value::F2MinusF1, point)),
        _ => one_by_one::<D>(|point| cells.value(value, point)),
    }
}
