//! `cargo xtask test`: one module per step.

mod bench;
mod engines;
mod formats;
mod lint;
mod neon;
mod python;
mod rust;
mod schedule;
mod web;
mod workflows;

use std::fmt;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::builder::{PossibleValue, PossibleValuesParser};
use xshell::Shell;

/// A name, a line of help, and what to run.
type Step = (&'static str, &'static str, fn(&Shell) -> Result<()>);

/// The steps, in the order in which they start. The long ones are first, so that no core is left
/// idle for long at the end.
#[rustfmt::skip]
const STEPS: &[Step] = &[
    ("rust", "The tests of every crate, the shaders and the GPU included", rust::run),
    ("web", "The npm package in Node, and the playground in Chromium", web::run),
    ("godot", "Shaders and materials, compiled and drawn by Godot", engines::godot),
    ("neon", "The pinned values on ARM, under qemu", neon::run),
    ("hlsl", "HLSL, compiled by FXC and DXC", engines::hlsl),
    ("python", "The wheel's types, and its tests with the newest and the oldest NumPy", python::run),
    ("lint", "rustfmt, clippy, ruff, and the licence notices", lint::run),
    ("three", "GLSL, drawn by three.js in Chromium", engines::three),
    ("geometry", "Outlines and meshes, against SciPy, Shapely and trimesh", formats::geometry),
    ("formats", "The command's files, read by other programs", formats::run),
    ("tint", "WGSL, compiled by Tint", engines::tint),
    ("bench", "rustfmt and clippy for the benchmark", bench::run),
    ("workflows", "actionlint, for GitHub's workflows", workflows::run),
];

/// The exit status of a step that was [`Skipped`].
const SKIPPED: u8 = 77;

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
    /// How many steps run at once. Most spend a while on one core: linking, installing or waiting
    #[arg(long, short, default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..))]
    jobs: u8,
}

pub fn run(args: &Args) -> Result<()> {
    let is_chosen =
        |name: &&str| args.steps.is_empty() || args.steps.iter().any(|chosen| chosen == name);
    let names: Vec<&str> = STEPS.iter().map(|step| step.0).filter(is_chosen).collect();
    schedule::run(&names, args.jobs)
}

/// Runs one step in this process.
pub fn run_one(sh: &Shell, name: &str) -> Result<ExitCode> {
    let (_, help, step) = STEPS.iter().find(|step| step.0 == name).context("no such step")?;
    eprintln!("== {help}");
    match step(sh) {
        Err(error) if error.is::<Skipped>() => {
            eprintln!("{error}");
            Ok(SKIPPED.into())
        }
        outcome => outcome.map(|()| ExitCode::SUCCESS),
    }
}
