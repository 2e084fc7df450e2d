//! Runs steps side by side, each in a process of its own so that its lines can carry its name.

use std::io::{self, BufRead, BufReader};
use std::process::{Command, ExitStatus};
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Result, ensure};

use super::SKIPPED;

struct Finished<'a> {
    name: &'a str,
    status: ExitStatus,
    took: Duration,
}

/// Runs the steps, `jobs` at a time. It goes on after a failure, so that one run shows them all.
pub fn run(names: &[&str], jobs: u8) -> Result<()> {
    let (start, queue) = (Instant::now(), Mutex::new(names.iter().copied()));
    let next = || queue.lock().expect("taking a name can't panic").next();
    let work = || std::iter::from_fn(next).map(run_step).collect::<Vec<_>>();
    let finished = thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
        let lists = workers.into_iter().map(|worker| worker.join().expect("a worker panicked"));
        lists.flatten().collect::<Result<Vec<_>>>()
    })?;

    let mut failed = Vec::new();
    eprintln!();
    for Finished { name, status, took } in finished {
        let outcome = match status.code() {
            Some(0) => "ok",
            Some(code) if code == i32::from(SKIPPED) => "SKIPPED",
            _ => {
                failed.push(name);
                "FAILED"
            }
        };
        eprintln!("{name:<12} {outcome:<7} {:>4} s", took.as_secs());
    }
    eprintln!("{:<20} {:>4} s", format!("{jobs} at a time"), start.elapsed().as_secs());
    ensure!(failed.is_empty(), "failed: {}", failed.join(", "));
    Ok(())
}

fn run_step(name: &str) -> Result<Finished<'_>> {
    let (start, (output, input)) = (Instant::now(), io::pipe()?);
    let mut child = Command::new(env::current_exe()?)
        .args(["step", name])
        .stdout(input.try_clone()?)
        .stderr(input)
        .spawn()?;
    for line in BufReader::new(output).split(b'\n') {
        eprintln!("{name:<9}| {}", String::from_utf8_lossy(&line?));
    }
    Ok(Finished { name, status: child.wait()?, took: start.elapsed() })
}
