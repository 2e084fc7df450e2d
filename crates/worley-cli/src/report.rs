//! What the user is told: results, progress and failures.

use std::cell::OnceCell;
use std::fmt::{self, Display};
use std::io::{self, ErrorKind, Write};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use worley_bake::Error;

/// A message that is complete as it stands, such as a mistake shown in its source.
#[derive(Debug)]
pub struct Verbatim(pub String);

impl Display for Verbatim {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0.trim_end())
    }
}

impl std::error::Error for Verbatim {}

/// Prints a line. Unlike `println!`, it doesn't panic when the reader has gone.
pub fn say(line: impl Display) -> Result<()> {
    writeln!(io::stdout(), "{line}").context("cannot write to standard output")
}

/// Prints a remark that is no part of the result.
pub fn note(line: impl Display) {
    writeln!(io::stderr(), "{line}").ok();
}

/// Prints each of `notes` as one.
pub fn notes(notes: &[String]) {
    notes.iter().for_each(|line| note(format_args!("note: {line}")));
}

/// Prints `error`, and returns the exit status for it.
pub fn failure(error: &anyhow::Error) -> u8 {
    // A reader such as `head` has all that it wants.
    if error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == ErrorKind::BrokenPipe) {
        return 0;
    }
    let is_option = matches!(error.downcast_ref(), Some(Error::Option { .. }))
        || matches!(error.downcast_ref(), Some(worley_geometry::Error::Option { .. }));
    if is_option {
        note(format_args!("error: --{error}"));
        return 2;
    }
    match error.downcast_ref::<Verbatim>() {
        Some(message) => note(message),
        None => note(format_args!("error: {error:#}")),
    }
    1
}

/// A bar that appears on a terminal once the work has proved to be long.
pub struct Progress {
    start: Instant,
    bar: OnceCell<ProgressBar>,
}

impl Progress {
    const PATIENCE: Duration = Duration::from_millis(300);
    const STEPS: u64 = 10_000;

    pub fn start() -> Self {
        Self { start: Instant::now(), bar: OnceCell::new() }
    }

    pub fn set(&self, fraction: f64) {
        if self.start.elapsed() < Self::PATIENCE {
            return;
        }
        let position = (fraction * Self::STEPS as f64) as u64;
        let bar = self.bar.get_or_init(|| {
            let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%, {eta} left");
            let bar = ProgressBar::new(Self::STEPS)
                .with_style(style.expect("the template is valid"))
                .with_finish(ProgressFinish::AndClear)
                .with_position(position);
            bar.reset_eta();
            bar
        });
        bar.set_position(position);
    }
}
