//! Ctrl-C, during work that has released the GIL.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use worley_bake::Work;

use crate::error::Result;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// Lets Python's signal handlers run now and then, from a thread that has released the GIL.
pub struct Signals(Instant);

impl Signals {
    pub fn new() -> Self {
        Self(Instant::now())
    }

    /// Fails with whatever a handler raised, such as `KeyboardInterrupt`.
    pub fn check(&mut self) -> Result<()> {
        if self.0.elapsed() >= SIGNAL_INTERVAL {
            Python::attach(|py| py.check_signals())?;
            self.0 = Instant::now();
        }
        Ok(())
    }
}

/// Whether a job may take long enough for anyone to interrupt it.
#[derive(Clone, Copy, PartialEq)]
pub enum Length {
    Brief,
    Long,
}

impl Length {
    pub fn of(amount: f64, brief_below: f64) -> Self {
        if amount < brief_below { Self::Brief } else { Self::Long }
    }
}

/// Runs a job that can't be cut into parts, without the GIL.
///
/// A long one gets a thread of its own, which a signal leaves to finish unheard. The job's argument
/// is set then, for it to stop early if it can.
pub fn interruptibly<T: Send + 'static>(
    py: Python,
    length: Length,
    job: impl FnOnce(&AtomicBool) -> Result<T> + Send + 'static,
) -> Result<T> {
    py.detach(|| {
        if length == Length::Brief {
            return job(&AtomicBool::new(false));
        }
        let (is_abandoned, mut signals) = (Arc::new(AtomicBool::new(false)), Signals::new());
        let (flag, (sender, receiver)) = (is_abandoned.clone(), mpsc::channel());
        let run = move || sender.send(job(&flag)).ok();
        thread::Builder::new().spawn(run).map_err(PyErr::from)?;
        loop {
            match receiver.recv_timeout(SIGNAL_INTERVAL) {
                Err(mpsc::RecvTimeoutError::Timeout) => {
                    signals.check().inspect_err(|_| is_abandoned.store(true, Ordering::Relaxed))?;
                }
                outcome => return outcome.expect("the job panicked"),
            }
        }
    })
}

/// Runs one of the baker's jobs without the GIL, and stops it at a signal.
pub fn bake<T: Send + 'static>(
    py: Python,
    threads: Option<usize>,
    job: impl FnOnce(Work) -> Result<T> + Send + 'static,
) -> Result<T> {
    interruptibly(py, Length::Long, move |is_abandoned| {
        let progress = &|_| match is_abandoned.load(Ordering::Relaxed) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        job(Work { threads: threads.unwrap_or_else(|| Work::default().threads), progress })
    })
}
