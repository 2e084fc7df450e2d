//! Long work: without the GIL, on several threads, and open to Ctrl-C.
//!
//! Threads last for one call. A pool would be quicker to wake, but its threads would be missing
//! after a `fork`, and the child would wait for them for ever.

use std::sync::Mutex;
use std::thread;

use pyo3::prelude::*;
use worley_bake::Work;
use worley_recipe::{Part, Parts};

use crate::error::Result;
use crate::signals::Signals;

// Amounts of work count samples of plain 2D noise, which take under a nanosecond each.
/// Work so brief that winning back the GIL could take far longer.
const TRIVIAL: usize = 1 << 12;
/// The least work that pays for starting a thread.
const PER_THREAD: usize = 1 << 19;
/// The most work between two looks for a signal.
const UNINTERRUPTED: usize = 1 << 24;
/// The search is fastest on boxes at least this thick.
const THICKNESS: usize = 16;

/// Memory for one result, with the same number of items for each sample.
pub enum Buffer<'a> {
    Floats(&'a mut [f32]),
    Doubles(&'a mut [f64]),
    Integers(&'a mut [u32]),
}

impl Buffer<'_> {
    /// Takes the items of the first `samples` off a buffer that has them for `of`.
    fn split_off(&mut self, samples: usize, of: usize) -> Self {
        fn take<'a, T>(items: &mut &'a mut [T], samples: usize, of: usize) -> &'a mut [T] {
            items.split_off_mut(..items.len() / of * samples).expect("a part is within the whole")
        }
        match self {
            Self::Floats(items) => Self::Floats(take(items, samples, of)),
            Self::Doubles(items) => Self::Doubles(take(items, samples, of)),
            Self::Integers(items) => Self::Integers(take(items, samples, of)),
        }
    }
}

/// A box of samples to compute.
pub struct Job {
    /// Samples along each axis, x first.
    size: [usize; 4],
    /// About how many samples of plain 2D noise one of these is worth.
    cost: usize,
    /// The most threads to use, or `None` for one on each core.
    threads: Option<usize>,
}

impl Job {
    pub fn new(size: &[usize], cost: usize, threads: Option<usize>) -> Self {
        let size = std::array::from_fn(|axis| *size.get(axis).unwrap_or(&1));
        Self { size, cost, threads }
    }

    /// Calls `fill` on parts that cover the box, each with its own share of `buffers`.
    pub fn run(
        &self,
        py: Python,
        mut buffers: Vec<Buffer>,
        fill: impl Fn(&Part, &mut [Buffer]) -> Result<()> + Sync,
    ) -> Result<()> {
        let Some(whole) = Parts::new(self.size, self.size).get(0) else { return Ok(()) };
        let amount = whole.samples().saturating_mul(self.cost);
        if amount <= TRIVIAL {
            return fill(&whole, &mut buffers);
        }
        py.detach(|| {
            let threads = match amount / PER_THREAD {
                0 | 1 => 1,
                most => self.threads.unwrap_or_else(|| Work::default().threads).min(most),
            };
            let parts = Parts::new(self.size, self.part(threads)).iter().map(|part| {
                let left = whole.samples() - part.first;
                let own = buffers.iter_mut().map(|buffer| buffer.split_off(part.samples(), left));
                (part, own.collect())
            });
            share(parts, threads, &fill)
        })
    }

    /// The size of a part, which is contiguous in the buffers.
    fn part(&self, threads: usize) -> [usize; 4] {
        let most = (UNINTERRUPTED / self.cost).max(THICKNESS * THICKNESS);
        // Several parts for each thread even out their speeds.
        let parts = if threads == 1 { 1 } else { 4 * threads };
        let wanted = (self.size.iter().product::<usize>() / parts).clamp(1, most);
        let (mut part, mut samples) = ([1; 4], 1);
        for axis in 0..4 {
            let thick = (wanted / samples).max(1).next_multiple_of(THICKNESS);
            part[axis] = thick.min(most / samples).min(self.size[axis]);
            samples *= part[axis];
            if part[axis] < self.size[axis] || samples >= wanted {
                break;
            }
        }
        part
    }
}

/// Works through `parts` on this thread and `threads - 1` others, until the first error or signal.
fn share<'a>(
    parts: impl Iterator<Item = (Part, Vec<Buffer<'a>>)> + Send,
    threads: usize,
    fill: &(impl Fn(&Part, &mut [Buffer]) -> Result<()> + Sync),
) -> Result<()> {
    let queue = Mutex::new(Some(parts));
    let queue = || queue.lock().expect("no thread panics while it takes a part");
    let next = || queue().as_mut()?.next();
    let work = |mut signals: Option<Signals>| {
        let outcome = std::iter::from_fn(next).try_for_each(|(part, mut buffers)| {
            fill(&part, &mut buffers)?;
            signals.as_mut().map_or(Ok(()), Signals::check)
        });
        *queue() = None;
        outcome
    };
    thread::scope(|scope| {
        // If the system has no more threads to give, those that there are do it all.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, || work(None)).ok();
        let others: Vec<_> = (1..threads).map_while(spawn).collect();
        work(Some(Signals::new()))?;
        others.into_iter().try_for_each(|other| other.join().expect("a worker panicked"))
    })
}
