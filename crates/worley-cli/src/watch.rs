//! `--watch`: do the job again whenever its recipe is saved.

use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

use anyhow::Result;

use crate::report;

const INTERVAL: Duration = Duration::from_millis(50);

/// Runs `job` now and after each save of `path`, until interrupted. Failures are only reported.
///
/// It asks by name, since many editors save by putting a new file in the old one's place.
pub fn watch(path: &Path, job: impl Fn() -> Result<()>) -> ! {
    let version = || fs::metadata(path).map(|file| (file.modified().ok(), file.len())).ok();
    let mut done = version();
    loop {
        if let Err(error) = job() {
            report::failure(&error);
        }
        report::note(format_args!("Watching {}. Ctrl-C stops.", path.display()));
        // Wait for a new version that holds still, so as not to read half a save.
        let mut seen = done;
        done = loop {
            thread::sleep(INTERVAL);
            match version() {
                now @ Some(_) if now != done && now == seen => break now,
                now => seen = now,
            }
        };
    }
}
