use std::ops::ControlFlow;

use worley::Level;
use worley_bake::{Cpu, Device, Work};

use crate::gpu::Gpu;
use crate::report::Progress;

/// What does the work. Only `--gpu` changes the result.
#[derive(clap::Args)]
#[command(next_help_heading = "Machine")]
pub struct MachineArgs {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// scalar, sse4, avx2, avx512 or neon [default: the best that this CPU has]
    #[arg(long, value_name = "LEVEL")]
    simd: Option<Level>,

    /// Compute on the GPU. It pays for heavy looks, but its last digits vary from one to another
    #[arg(long, conflicts_with = "simd")]
    gpu: bool,
}

impl MachineArgs {
    pub fn level(&self) -> Level {
        self.simd.unwrap_or_default()
    }

    pub fn device(&self) -> anyhow::Result<Box<dyn Device>> {
        Ok(if self.gpu { Box::new(Gpu::open()?) } else { Box::new(Cpu) })
    }

    /// Runs `job` on the chosen threads, with a progress bar.
    pub fn work<T>(&self, job: impl FnOnce(Work) -> T) -> T {
        keep_freed_memory();
        let progress = Progress::start();
        let threads = self.threads.map_or_else(|| Work::default().threads, usize::from);
        let report = |fraction| {
            progress.set(fraction);
            ControlFlow::Continue(())
        };
        job(Work { threads, progress: &report })
    }
}

/// Each band of a bake frees some megabytes, and the next needs them again. glibc hands freed memory
/// back to the system once it is twice the largest block yet freed, up to 32 MiB, and faulting it in
/// again takes a tenth of the time. This block is never touched, so it costs nothing.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(31 << 20)));
}
