//! `cargo xtask bench`: runs suites that print rows of JSON, and tabulates them.

use std::collections::HashMap;
use std::env::consts::EXE_SUFFIX;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use serde_json::Value;
use xshell::{Shell, cmd};

use crate::{setup, wheel};

/// A name, whether it runs by default, and what builds it and gives the command that prints rows.
type Suite = (&'static str, bool, fn(&Shell) -> Result<Command>);

#[rustfmt::skip]
const SUITES: &[Suite] = &[
    ("rust", true, |sh| ours(sh, "rust")),
    ("cli", true, |sh| cli(sh, "cli")),
    ("recipe", true, |sh| ours(sh, "recipe")),
    ("python", true, python),
    ("python-rust", false, |sh| python_beside_rust(sh, "rust")),
    ("gpu", false, gpu),
    ("js", true, crate::web::bench),
    ("costs", false, |sh| ours(sh, "costs")),
    ("sizes", false, |sh| Ok(Command::new(build(sh, Path::new("bench"), "sizes")?))),
    ("cli-costs", false, |sh| cli(sh, "cli-costs")),
    ("recipe-costs", false, |sh| ours(sh, "recipe-costs")),
    ("python-costs", false, |sh| python_beside_rust(sh, "costs")),
    ("js-costs", false, js_costs),
    ("geometry", true, |sh| ours(sh, "geometry")),
];

#[derive(clap::Args)]
pub struct Args {
    /// The suites to run [default: those that compare with peers on a CPU]
    #[arg(value_name = "SUITE", value_parser = PossibleValuesParser::new(SUITES.iter().map(|suite| suite.0)))]
    suites: Vec<String>,
    /// Run only rows whose "workload/value" holds one of these words
    #[arg(long, value_name = "WORD|WORD")]
    only: Option<String>,
    /// Run each suite this many times, and keep each row's best time and its peer's
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// What `rust` and `costs` draw their sizes, densities and origins from [default: the time]
    #[arg(long)]
    seed: Option<u64>,
    /// Time `rust`, `costs` or `recipe` beside this commit's libraries, in place of the peers
    #[arg(long, value_name = "COMMIT", requires = "suites")]
    against: Option<String>,
    /// Print a line of JSON for each row
    #[arg(long)]
    json: bool,
    /// Also draw the rows that have a peer as an SVG chart
    #[arg(long, value_name = "FILE", conflicts_with = "json")]
    chart: Option<PathBuf>,
}

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    let chosen = |&&(name, default, _): &&Suite| match &args.suites[..] {
        [] => default,
        names => names.iter().any(|chosen| chosen == name),
    };
    let mut charted = Vec::new();
    // Everything is built before anything is timed.
    let commands = SUITES.iter().filter(chosen).map(|(name, _, build)| match &args.against {
        Some(commit) => Ok((name, against(sh, name, commit)?)),
        None => Ok((name, build(sh)?)),
    });
    let seed = args.seed.unwrap_or(std::time::UNIX_EPOCH.elapsed()?.as_secs() % 100_000);
    for (name, mut command) in commands.collect::<Result<Vec<_>>>()? {
        command.envs(args.only.iter().map(|only| ("WORLEY_BENCH_ONLY", only)));
        // The other suites compare an interface with the library, on shapes that both know.
        if matches!(*name, "rust" | "costs") {
            eprintln!("{name}: --seed {seed}");
            command.env("WORLEY_BENCH_SEED", seed.to_string());
        }
        let (mut best, mut leads) = (HashMap::new(), Vec::new());
        for round in 1..=args.rounds {
            let mut child = command.stdout(Stdio::piped()).spawn()?;
            for line in BufReader::new(child.stdout.take().context("no output")?).lines() {
                let row: Value = serde_json::from_str(&line?)?;
                let title = ["workload", "value"]
                    .map(|key| row[key].as_str().unwrap_or_default())
                    .join(" ");
                let key = (row["interface"].to_string(), title.clone());
                let row = best.entry(key).and_modify(|best| keep_faster(best, &row)).or_insert(row);
                if round < args.rounds {
                    continue;
                }
                if args.json {
                    println!("{row}");
                } else if let Some(lead) = tabulate(row)? {
                    leads.push(lead);
                    charted.push((title, lead));
                }
            }
            ensure!(child.wait()?.success(), "the suite {name} failed");
        }
        if let Some(least) = leads.iter().copied().reduce(f64::min) {
            let mean = (leads.iter().map(|lead| lead.ln()).sum::<f64>() / leads.len() as f64).exp();
            println!("{name}: geometric mean {mean:.2}×, least {least:.2}×\n");
        }
    }
    if let Some(file) = &args.chart {
        sh.write_file(file, crate::chart::leads(charted)?)?;
    }
    Ok(())
}

/// Keeps the lesser time of each side of a row.
fn keep_faster(best: &mut Value, row: &Value) {
    for keys in [&["ns"][..], &["peer_ns", "peer"]] {
        if row[keys[0]].as_f64() < best[keys[0]].as_f64() {
            keys.iter().for_each(|&key| best[key] = row[key].clone());
        }
    }
}

/// Prints a row, and gives how many times as fast as its peer it is.
fn tabulate(row: &Value) -> Result<Option<f64>> {
    let text = |key: &str| row[key].as_str().unwrap_or_default();
    let ns = row["ns"].as_f64().context("a row has no time")?;
    print!("{:<8} {:<34} {:<12} {ns:>10.3} ns", text("interface"), text("workload"), text("value"));
    let peer_ns = row["peer_ns"].as_f64();
    match peer_ns {
        Some(peer_ns) => println!(" {:>7.2}× {peer_ns:>10.3} ns {}", peer_ns / ns, text("peer")),
        None => println!(),
    }
    Ok(peer_ns.map(|peer_ns| peer_ns / ns))
}

/// Installs what FastNoise2 is built with.
pub fn set_up_peers(sh: &Shell) -> Result<()> {
    setup::debian(sh, &["cmake", "make", "g++", "clang-19", "libclang-19-dev"])?;
    sh.set_var("CXX", "clang++-19");
    Ok(())
}

/// The command as users build it.
fn cli(sh: &Shell, suite: &str) -> Result<Command> {
    let mut command = ours(sh, suite)?;
    command.env("WORLEY", setup::worley(sh)?);
    Ok(command)
}

/// The wheel, beside Python's other libraries.
fn python(sh: &Shell) -> Result<Command> {
    let (tools, requirements) = (setup::python(sh)?, "bench/python/requirements.txt");
    let peers = setup::tool("python-peers", &sh.read_file(requirements)?, |folder| {
        setup::debian(sh, &["g++", "python3-dev"])?;
        // pyfastnoisesimd builds against NumPy's headers, but doesn't say that it needs them.
        let script = "import numpy; print(numpy.get_include())";
        let headers = cmd!(sh, "{tools} -c {script}").read()?;
        let pip = cmd!(sh, "{tools} -m pip install --quiet --no-deps --target {folder}");
        Ok(pip.args(["--requirement", requirements]).env("CPATH", headers).run()?)
    })?;
    let mut command = Command::new(wheel::install(sh, &wheel::build(sh)?, &tools)?);
    command.arg(crate::root().join("bench/python/rows.py")).env("PYTHONPATH", peers);
    Ok(command)
}

/// The wheel, beside the library that it wraps.
fn python_beside_rust(sh: &Shell, suite: &str) -> Result<Command> {
    let mut command = python(sh)?;
    command.arg(suite).arg(ours(sh, suite)?.get_program());
    Ok(command)
}

/// The npm package, with the features that `ours` lists.
fn js_costs(sh: &Shell) -> Result<Command> {
    let mut command = crate::web::bench(sh)?;
    command.arg(ours(sh, "features")?.get_program());
    Ok(command)
}

/// A suite of `bench/ours`, beside the peers.
fn ours(sh: &Shell, suite: &str) -> Result<Command> {
    let sh = sh.clone();
    sh.change_dir("bench");
    set_up_peers(&sh)?;
    cmd!(sh, "cargo build --quiet --profile peers --package peers --target-dir target")
        .env("RUSTFLAGS", "-C target-cpu=native")
        .run()?;
    let peers = sh.current_dir().join(format!("target/peers/peers{EXE_SUFFIX}"));
    let mut command = Command::new(build(&sh, Path::new("."), "ours")?);
    command.arg(suite).env("WORLEY_BENCH_PEERS", peers);
    Ok(command)
}

/// A suite of `bench/ours`, beside the same program built on an earlier commit's crates.
fn against(sh: &Shell, suite: &str, commit: &str) -> Result<Command> {
    ensure!(matches!(suite, "rust" | "costs" | "recipe"), "{suite} can't take --against");
    let commit = cmd!(sh, "git rev-parse --verify --end-of-options {commit}").read()?;
    let copy = sh.create_dir(format!("bench/target/{commit}"))?;
    let unpack =
        |archive: Vec<u8>| cmd!(sh, "tar --extract --file - -C {copy}").stdin(archive).run();
    unpack(cmd!(sh, "git archive {commit}").output()?.stdout)?;
    // Today's benchmark replaces that commit's, so that both time the same rows.
    unpack(cmd!(sh, "tar --create --file - --exclude target bench").output()?.stdout)?;
    let mut command = Command::new(build(sh, Path::new("bench"), "ours")?);
    command.arg(suite).env("WORLEY_BENCH_EARLIER", build(sh, &copy.join("bench"), "ours")?);
    Ok(command)
}

/// Builds a program of the package `ours` in a benchmark's folder, and gives its path.
fn build(sh: &Shell, folder: &Path, program: &str) -> Result<PathBuf> {
    let _inside = sh.push_dir(folder);
    cmd!(sh, "cargo build --quiet --release --package ours --bin {program} --target-dir target")
        .run()?;
    Ok(sh.current_dir().join(format!("target/release/{program}{EXE_SUFFIX}")))
}

/// The rows that need a GPU. Their peer is a shader, so they need none of the libraries.
fn gpu(sh: &Shell) -> Result<Command> {
    let sh = sh.clone();
    sh.change_dir("bench");
    cmd!(sh, "cargo build --quiet --release --package gpu --target-dir target").run()?;
    Ok(Command::new(sh.current_dir().join(format!("target/release/gpu{EXE_SUFFIX}"))))
}
