//! `cargo xtask test`: one module per step.

mod bench;
mod engines;
mod formats;
mod lint;
mod neon;
mod python;
mod rust;
mod web;
mod workflows;

use std::fmt;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser};
use xshell::Shell;

/// A name, a line of help, and what to run.
type Step = (&'static str, &'static str, fn(&Shell) -> Result<()>);

/// The steps, in the order in which they run.
#[rustfmt::skip]
const STEPS: &[Step] = &[
    ("lint", "rustfmt, clippy, ruff, and the licence notices", lint::run),
    ("workflows", "actionlint, for GitHub's workflows", workflows::run),
    ("bench", "rustfmt and clippy for the benchmark", bench::run),
    ("rust", "The tests of every crate, the shaders and the GPU included", rust::run),
    ("formats", "The command's files, read by other programs", formats::run),
    ("geometry", "Outlines and meshes, against SciPy, Shapely and trimesh", formats::geometry),
    ("godot", "Shaders and materials, compiled and drawn by Godot", engines::godot),
    ("hlsl", "HLSL, compiled by FXC and DXC", engines::hlsl),
    ("tint", "WGSL, compiled by Tint", engines::tint),
    ("three", "GLSL, drawn by three.js in Chromium", engines::three),
    ("python", "The wheel's types, and its tests with the newest and the oldest NumPy", python::run),
    ("web", "The npm package in Node, and the playground in Chromium", web::run),
    ("neon", "The pinned values on ARM, under qemu", neon::run),
];

/// Why a step can't run on this machine. It is reported, and is no failure.
#[derive(Debug)]
struct Skipped(&'static str);

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "skipped: {}", self.0)
    }
}

#[derive(clap::Args)]
pub struct Args {
    /// The steps to run [default: all]
    #[arg(value_name = "STEP", value_parser = PossibleValuesParser::new(
        STEPS.iter().map(|(name, help, _)| PossibleValue::new(name).help(help))
    ))]
    steps: Vec<String>,
}

/// Runs the chosen steps, going on after a failure so that one run shows them all.
pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    let mut report = String::new();
    let mut failed = Vec::new();
    for &(name, help, step) in STEPS {
        if !args.steps.is_empty() && !args.steps.iter().any(|chosen| chosen == name) {
            continue;
        }
        eprintln!("\n== {name}: {help}");
        let start = Instant::now();
        // A copy, so that a step's directory and variables stay its own.
        let outcome = match step(&sh.clone()) {
            Ok(()) => "ok",
            Err(error) if error.is::<Skipped>() => {
                eprintln!("{error}");
                "SKIPPED"
            }
            Err(error) => {
                eprintln!("error: {error:#}");
                failed.push(name);
                "FAILED"
            }
        };
        report += &format!("{name:<12} {outcome:<7} {:>4} s\n", start.elapsed().as_secs());
    }
    eprint!("\n{report}");
    ensure!(failed.is_empty(), "failed: {}", failed.join(", "));
    Ok(())
}
