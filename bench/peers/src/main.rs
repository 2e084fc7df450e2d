//! `peers WORKLOAD VALUE`: prints the name and time of each library that can do a row.
//!
//! Each runs at its default jitter, through the fastest of its interfaces that we could find. Where
//! several might be the fastest, each prints a line.

mod delaunay;
mod fastnoise2;
mod mud;
mod noiz;
mod pointwise;
mod quick_noise;
mod simdnoise;

use harness::{Shape, VARIANTS, Variant, WORKLOADS, awkward_shapes, usual_shapes};

/// The values that some library has.
#[derive(Clone, Copy, PartialEq)]
enum Value {
    /// F1 to F4.
    F(i32),
    Difference,
    Product,
    Edge,
    Smooth,
    /// A number that is constant over a cell.
    Cell,
    Gradient,
}

#[derive(Clone, Copy)]
struct Job {
    shape: Shape,
    value: Value,
    variant: Variant,
    /// Whether it is one of `WORKLOADS`, rather than a row of the suite `costs`.
    headline: bool,
}

impl Job {
    fn named(workload: &str, feature: &str) -> Option<Self> {
        let variant = VARIANTS.iter().find(|(name, _)| *name == feature).map(|named| named.1);
        let value = match feature {
            "f1" => Value::F(1),
            "f2" => Value::F(2),
            "f3" => Value::F(3),
            "f4" => Value::F(4),
            "f2-f1" => Value::Difference,
            "f1*f2" => Value::Product,
            "edge" => Value::Edge,
            "smooth" => Value::Smooth,
            "random" | "id" => Value::Cell,
            "gradient" => Value::Gradient,
            _ => variant.and(Some(Value::F(1)))?,
        };
        if let Some(&(_, row)) = WORKLOADS.iter().find(|(name, _)| *name == workload) {
            let job = Self { shape: row.into(), value, variant: row.into(), headline: true };
            return matches!(feature, "f1" | "f2-f1").then_some(job);
        }
        let mut shapes = usual_shapes().into_iter().chain(awkward_shapes());
        let (_, shape) = shapes.find(|(name, _)| *name == workload)?;
        Some(Self { shape, value, variant: variant.unwrap_or(Variant::Plain), headline: false })
    }

    /// Whether `f32` coordinates could not tell its samples apart.
    fn is_far(&self) -> bool {
        matches!(self.shape, Shape::Grid(block) if block.position(0) == block.position(1))
    }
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
    if let Some(job) = Job::named(workload, value) {
        fastnoise2::run(job);
        quick_noise::run(job);
        simdnoise::run(job);
        pointwise::run(job);
    }
}
