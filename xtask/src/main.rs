//! `cargo xtask`: the repository's chores.

mod bench;
mod chart;
mod gallery;
mod notices;
mod programs;
mod setup;
mod steps;
mod web;
mod wheel;

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use xshell::Shell;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run the linters and every test, installing what they need
    Test(steps::Args),
    /// Run one step of `test`, which starts each this way
    #[command(hide = true)]
    Step { name: String },
    /// Time us beside other libraries
    Bench(bench::Args),
    /// Make the pictures under docs/images
    Gallery,
    /// Write THIRD-PARTY.txt, after a change of dependencies
    Notices,
    /// Build dist/playground.html, and the npm package in bindings/wasm
    Playground,
}

fn main() -> Result<ExitCode> {
    let sh = shell()?;
    match Task::parse() {
        Task::Test(args) => steps::run(&args)?,
        Task::Step { name } => return steps::run_one(&sh, &name),
        Task::Bench(args) => bench::run(&sh, &args)?,
        Task::Gallery => gallery::run(&sh)?,
        Task::Notices => notices::write(&sh)?,
        Task::Playground => web::playground(&sh)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// The root of the repository.
fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().expect("xtask is inside the repository")
}

/// A shell at the root of the repository.
fn shell() -> Result<Shell> {
    let sh = Shell::new()?;
    sh.change_dir(root());
    Ok(sh)
}
