//! Runs jobs on every core, and hands their results over in order.

use std::collections::VecDeque;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::{Mutex, mpsc};
use std::thread;

use crate::Error;

/// How a bake is carried out. It has no effect on the bytes that are written.
#[derive(Clone, Copy)]
pub struct Work<'a> {
    /// How many threads compute. With one, all the work stays on the caller's thread.
    pub threads: usize,
    /// Called on the caller's thread with the fraction that is done. A `Break` ends the work with
    /// [`Error::Stopped`].
    pub progress: &'a dyn Fn(f64) -> ControlFlow<()>,
}

/// Every core, and no progress report.
impl Default for Work<'_> {
    fn default() -> Self {
        let threads = thread::available_parallelism().map_or(1, NonZero::get);
        Self { threads, progress: &|_| ControlFlow::Continue(()) }
    }
}

impl Work<'_> {
    /// Calls `produce` for `0..count` in parallel, and `consume` on each result in turn.
    ///
    /// Only two results per thread exist at a time, however slow `consume` is. The first error ends
    /// the work, and a stop comes back as [`Error::Stopped`] converted to an `E`.
    pub fn in_order<T: Send, E: From<Error> + Send>(
        self,
        count: usize,
        produce: impl Fn(usize) -> Result<T, E> + Sync,
        mut consume: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut finish = |index: usize, result: Result<T, E>| {
            consume(result?)?;
            match (self.progress)((index + 1) as f64 / count as f64) {
                ControlFlow::Continue(()) => Ok(()),
                ControlFlow::Break(()) => Err(Error::Stopped.into()),
            }
        };
        let threads = self.threads.min(count);
        if threads <= 1 {
            return (0..count).try_for_each(|index| finish(index, produce(index)));
        }

        let (post, jobs) = mpsc::channel::<(usize, mpsc::Sender<_>)>();
        let jobs = Mutex::new(jobs);
        let next_job = || jobs.lock().ok()?.recv().ok();
        thread::scope(|scope| {
            // Owned here, so that the workers stop however this closure ends.
            let post = post;
            for _ in 0..threads {
                thread::Builder::new()
                    .spawn_scoped(scope, || {
                        while let Some((index, reply)) = next_job() {
                            // After an error nobody is listening.
                            reply.send(produce(index)).ok();
                        }
                    })
                    .map_err(Error::Io)?;
            }
            let mut replies = VecDeque::new();
            for index in 0..count {
                for ahead in index + replies.len()..count.min(index + 2 * threads) {
                    let (reply, receiver) = mpsc::channel();
                    post.send((ahead, reply)).expect("the queue outlives the scope");
                    replies.push_back(receiver);
                }
                let reply = replies.pop_front().and_then(|receiver| receiver.recv().ok());
                finish(index, reply.expect("a worker panicked"))?;
            }
            Ok(())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn progress_can_stop_the_work() {
        let progress =
            &|done| if done < 0.5 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        for threads in [1, 3] {
            let mut seen = Vec::new();
            let outcome = Work { threads, progress }.in_order(8, Ok, |index| {
                seen.push(index);
                Ok(())
            });
            assert!(matches!(outcome, Err(Error::Stopped)));
            assert_eq!(seen, [0, 1, 2, 3]);
        }
    }
}
