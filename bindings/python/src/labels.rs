//! Numbering a box's cells, which takes seconds if there are a billion to count.

use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;
use worley::{Labels, Worley};
use worley_bake::Area;

use crate::error::{Error, Result};
use crate::pattern::Pattern;
use crate::signals::{self, Length};

/// A box with fewer cells than this is numbered within a millisecond or two.
const SMALL: f64 = 1e5;

/// The last large box. Every task of a cluster unpickles its lazy array anew, and must not count
/// again. It is locked only under the GIL, so a `fork` never finds it locked.
static LAST: Mutex<Option<(Worley, Area, Arc<Labels>)>> = Mutex::new(None);

/// The labels of an area whose cells are spelled out for each axis.
pub fn labels(py: Python, pattern: &Pattern, area: Area) -> Result<Arc<Labels>> {
    let [min, max] = area.bounds()?;
    let cells: f64 = min.iter().zip(&max).map(|(min, max)| (max - min).ceil()).product();
    let (worley, counted) = (*pattern.pattern(), pattern.clone());
    let count = move |_: &_| {
        let labels = counted.labels(&min, &max).map_err(Error::from);
        counted.check().and(labels.map(Arc::new))
    };
    // No two calls have the same density, so those labels are not kept.
    if pattern.density().is_some() {
        return signals::interruptibly(py, Length::Long, count);
    }
    if cells < SMALL {
        return signals::interruptibly(py, Length::Brief, count);
    }
    let last = || LAST.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((.., labels)) = last().as_ref().filter(|last| last.0 == worley && last.1 == area) {
        return Ok(labels.clone());
    }
    let labels = signals::interruptibly(py, Length::Long, count)?;
    *last() = Some((worley, area, labels.clone()));
    Ok(labels)
}
