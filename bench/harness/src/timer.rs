//! The best of repeated runs, which is the figure least disturbed by a shared machine.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// How long to keep repeating, after at least two runs.
const BUDGET: Duration = Duration::from_millis(120);

/// The least time that `run` takes, for each of its `items`.
pub fn nanoseconds(items: usize, mut run: impl FnMut()) -> f64 {
    let (began, mut best, mut runs) = (Instant::now(), Duration::MAX, 0);
    while runs < 2 || began.elapsed() < BUDGET {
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
