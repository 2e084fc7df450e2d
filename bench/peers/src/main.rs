//! `peers WORKLOAD VALUE`: prints the name and time of each library that can do a row.
//!
//! Each runs at its default jitter, through the fastest of its interfaces that we could find.

mod delaunay;
mod fastnoise2;
mod mud;
mod pointwise;
mod quick_noise;
mod simdnoise;

use harness::WORKLOADS;

/// The two values that most libraries have.
#[derive(Clone, Copy, PartialEq)]
enum Value {
    F1,
    Difference,
}

fn report(peer: &str, ns: f64) {
    println!("{peer} {ns}");
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [workload, value] = &arguments[..] else { panic!("usage: peers WORKLOAD VALUE") };
    if workload.starts_with("mud") {
        return mud::run(workload, value);
    }
    if workload == "delaunay" {
        return delaunay::run(value);
    }
    let value = match value.as_str() {
        "f1" => Value::F1,
        "f2-f1" => Value::Difference,
        _ => return,
    };
    if let Some(&(_, workload)) = WORKLOADS.iter().find(|(name, _)| name == workload) {
        fastnoise2::run(workload, value);
        quick_noise::run(workload, value);
        simdnoise::run(workload, value);
        pointwise::run(workload, value);
    }
}
