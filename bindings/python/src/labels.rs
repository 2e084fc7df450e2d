//! Numbering a box's cells, which takes seconds if there are a billion to count.

use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use pyo3::prelude::*;
use worley::{Labels, Worley};
use worley_bake::Area;

use crate::error::Result;
use crate::work::Signals;

/// A box with fewer cells than this is numbered within a millisecond or two.
const SMALL: f64 = 1e5;

/// The last large box. Every task of a cluster unpickles its lazy array anew, and must not count
/// again. It is locked only under the GIL, so a `fork` never finds it locked.
static LAST: Mutex<Option<(Worley, Area, Arc<Labels>)>> = Mutex::new(None);

/// The labels of an area whose cells are spelled out for each axis.
pub fn labels(py: Python, worley: Worley, area: Area) -> Result<Arc<Labels>> {
    let [min, max] = area.bounds()?;
    if min.iter().zip(&max).map(|(min, max)| (max - min).ceil()).product::<f64>() < SMALL {
        return Ok(Arc::new(py.detach(|| area.labels(&worley))?));
    }
    let last = || LAST.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((.., labels)) = last().as_ref().filter(|last| last.0 == worley && last.1 == area) {
        return Ok(labels.clone());
    }
    let labels = Arc::new(py.detach(|| count_interruptibly(worley, area.clone()))?);
    *last() = Some((worley, area, labels.clone()));
    Ok(labels)
}

/// Counts on another thread, which Ctrl-C leaves to finish unheard.
fn count_interruptibly(worley: Worley, area: Area) -> Result<Labels> {
    let ((sender, receiver), mut signals) = (mpsc::channel(), Signals::new());
    thread::Builder::new()
        .spawn(move || sender.send(area.labels(&worley)).ok())
        .map_err(PyErr::from)?;
    loop {
        match receiver.recv_timeout(Duration::from_millis(10)) {
            Err(mpsc::RecvTimeoutError::Timeout) => signals.check()?,
            outcome => return Ok(outcome.expect("the count panicked")?),
        }
    }
}
