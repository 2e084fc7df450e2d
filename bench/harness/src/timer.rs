//! The best of repeated runs, which is the figure least disturbed by a shared machine.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// How long to keep repeating, after at least two runs: `WORLEY_BENCH_MS`, or 120 ms.
fn budget() -> Duration {
    let chosen = std::env::var("WORLEY_BENCH_MS").map(|ms| ms.parse().expect("whole milliseconds"));
    Duration::from_millis(chosen.unwrap_or(120))
}

/// The least time that `run` takes, for each of its `items`.
pub fn nanoseconds(items: usize, mut run: impl FnMut()) -> f64 {
    let (budget, began, mut best, mut runs) = (budget(), Instant::now(), Duration::MAX, 0);
    while runs < 2 || began.elapsed() < budget {
        let start = Instant::now();
        run();
        best = best.min(start.elapsed());
        runs += 1;
    }
    best.as_secs_f64() * 1e9 / items as f64
}

/// The least time for each sample that `fill` takes to write a buffer aligned to a cache line.
pub fn time_fill(samples: usize, mut fill: impl FnMut(&mut [f32])) -> f64 {
    let mut memory = vec![1.0; samples + 16];
    let skip = memory.as_ptr().align_offset(64);
    let out = &mut memory[skip..][..samples];
    nanoseconds(samples, || {
        fill(black_box(&mut *out));
        black_box(&*out);
    })
}

/// The time of a loop over the first 32,768 points, or all if fewer, into which `noise` is inlined.
pub fn time_points<const D: usize>(columns: [Vec<f32>; D], noise: impl Fn([f32; D]) -> f32) -> f64 {
    time_fill(columns[0].len().min(1 << 15), |out| {
        let columns = columns.each_ref().map(|column| &column[..out.len()]);
        for (index, out) in out.iter_mut().enumerate() {
            *out = noise(std::array::from_fn(|axis| columns[axis][index]));
        }
    })
}

/// One call of an opaque function for each point, which rules out vectorising across them.
pub fn one_by_one<const D: usize>(noise: impl Fn([f32; D]) -> f32) -> f64 {
    // Separate numbers travel in registers, and an array would not.
    let unpacked = |x, y, z, w| noise(std::array::from_fn(|axis| [x, y, z, w][axis]));
    let opaque: &dyn Fn(f32, f32, f32, f32) -> f32 = black_box(&unpacked);
    let columns = std::array::from_fn(crate::scattered);
    time_points(columns, |p: [f32; D]| opaque(p[0], p[1], p[2.min(D - 1)], p[D - 1]))
}
