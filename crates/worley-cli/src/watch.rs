//! `--watch`: do the job again whenever a file that it read is saved.

use std::thread;
use std::time::Duration;

use anyhow::Result;

use crate::inputs::{Inputs, Version, version};
use crate::report;

const INTERVAL: Duration = Duration::from_millis(50);

/// Runs `job` now and after each save of its inputs, until interrupted. Failures are only reported.
pub fn watch(job: impl Fn(&Inputs) -> Result<()>) -> ! {
    loop {
        let inputs = Inputs::default();
        if let Err(error) = job(&inputs) {
            report::failure(&error);
        }
        let (paths, done): (Vec<_>, Vec<_>) = inputs.into_list().into_iter().unzip();
        let names: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
        report::note(format_args!("Watching {}. Ctrl-C stops.", names.join(", ")));
        // Wait for a new version that holds still, so as not to read half a save.
        let mut seen = done.clone();
        loop {
            thread::sleep(INTERVAL);
            let now: Vec<Version> = paths.iter().map(|path| version(path)).collect();
            let is_new = now.iter().zip(&done).any(|(now, done)| now.is_some() && now != done);
            if is_new && now == seen {
                break;
            }
            seen = now;
        }
    }
}
