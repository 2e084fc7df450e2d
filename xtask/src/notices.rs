//! The licence notices of the crates that are compiled into what we hand out.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

/// It is committed, because `pip install` builds the wheel without us.
const FILE: &str = "THIRD-PARTY.txt";

/// What the command and the wheel are built for.
const TARGETS: [&str; 4] = [
    "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
];

const PREFACE: &str = "\
Worley's programs contain the following works, and Rust's standard library, which is copyright The
Rust Project Contributors, under MIT OR Apache-2.0. Where a work offers a choice, we take MIT.
";

pub fn write(sh: &Shell) -> Result<()> {
    Ok(sh.write_file(FILE, native(sh)?)?)
}

pub fn check(sh: &Shell) -> Result<()> {
    let is_current = sh.read_file(FILE)?.replace('\r', "") == native(sh)?;
    ensure!(is_current, "{FILE} is out of date: run `cargo xtask notices`");
    Ok(())
}

/// The wheel holds the command, so its notices serve both.
fn native(sh: &Shell) -> Result<String> {
    of(sh, "worley-python", &TARGETS)
}

/// The notices of what `package` links on any of `targets`. Crates with one text share an entry.
pub fn of(sh: &Shell, package: &str, targets: &[&str]) -> Result<String> {
    let tree = cmd!(sh, "cargo tree --package {package} --edges normal,no-proc-macro")
        .args(["--prefix", "none", "--color", "never"])
        .args(targets.iter().flat_map(|target| ["--target", target]))
        .read()?;
    let linked: BTreeSet<&str> = tree.lines().collect();
    let metadata: Value =
        serde_json::from_str(&cmd!(sh, "cargo metadata --format-version 1").read()?)?;

    let mut users: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for package in metadata["packages"].as_array().context("cargo lists no packages")? {
        let [name, version] = ["name", "version"].map(|key| field(package, key));
        // Our own crates' lines end in their folder, so they don't match.
        if linked.contains(&*format!("{name} v{version}")) {
            users.entry(notice(sh, package)?).or_default().insert(name);
        }
    }
    let mut entries: Vec<String> = users
        .into_iter()
        .map(|(text, names)| format!("\n== {}\n\n{text}\n", Vec::from_iter(names).join(", ")))
        .collect();
    entries.sort();
    Ok(PREFACE.to_owned() + &entries.concat())
}

fn field<'a>(package: &'a Value, key: &str) -> &'a str {
    package[key].as_str().unwrap_or_default()
}

/// The crate's licence files, or for one that has none, what its manifest says.
fn notice(sh: &Shell, package: &Value) -> Result<String> {
    let folder = Path::new(field(package, "manifest_path")).with_file_name("");
    let name = |file: &Path| file.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
    let mut files = sh.read_dir(folder)?;
    let starts = ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE"];
    files.retain(|file| starts.iter().any(|start| name(file).starts_with(start)));
    let licence = field(package, "license");
    if licence.contains("MIT") && files.iter().any(|file| name(file).contains("MIT")) {
        files.retain(|file| !name(file).contains("APACHE"));
    }
    if files.is_empty() {
        let repository = field(package, "repository");
        return Ok(format!("Copyright the authors of {repository}\nLicence: {licence}"));
    }
    let tidy = |text: String| Vec::from_iter(text.trim().lines().map(str::trim_end)).join("\n");
    let texts = files.iter().map(|file| sh.read_file(file).map(tidy));
    Ok(texts.collect::<Result<Vec<_>, _>>()?.join("\n\n"))
}
