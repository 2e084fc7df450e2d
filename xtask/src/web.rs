//! `cargo xtask playground`: builds the npm package, and dist/playground.html on top of it.

use std::process::Command;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{notices, setup};

const TARGET: &str = "wasm32-unknown-unknown";
/// The options that make cargo work on the tool that writes the JavaScript glue.
pub const BINDGEN: [&str; 4] =
    ["--manifest-path", "bindings/wasm/bindgen/Cargo.toml", "--target-dir", "target/bindgen"];

pub fn playground(sh: &Shell) -> Result<()> {
    package(sh)?;
    Ok(cmd!(sh, "npm run --silent build --workspace playground").run()?)
}

/// The command that prints the benchmark's `js` rows.
pub fn bench(sh: &Shell) -> Result<Command> {
    package(sh)?;
    Ok(cmd!(sh, "node bench/js/main.mjs").into())
}

/// Builds bindings/wasm/dist.
fn package(sh: &Shell) -> Result<()> {
    node_modules(sh)?;
    setup::cargo_for(sh, TARGET)?
        .args(["build", "--profile", "wasm", "--package", "worley-wasm"])
        .args(["--target", TARGET, "--target-dir", "target"])
        // It would replace the flag for SIMD in .cargo/config.toml.
        .env_remove("RUSTFLAGS")
        .run()?;
    let wasm = format!("target/{TARGET}/wasm/worley_wasm.wasm");
    cmd!(sh, "cargo run {BINDGEN...} -- {wasm} bindings/wasm/generated").run()?;
    let notices = notices::of(sh, "worley-wasm", &[TARGET])?;
    sh.write_file("bindings/wasm/generated/notices.txt", notices)?;
    Ok(cmd!(sh, "npm run --silent build --workspace bindings/wasm").run()?)
}

/// Installs what package-lock.json lists, unless that is done.
fn node_modules(sh: &Shell) -> Result<()> {
    let (lock, installed) = (sh.read_file("package-lock.json")?, "node_modules/installed-lock");
    if sh.read_file(installed).ok().as_ref() != Some(&lock) {
        // Its report would land among the benchmark's rows.
        cmd!(sh, "npm ci --ignore-scripts --no-audit --no-fund").ignore_stdout().run()?;
        sh.write_file(installed, lock)?;
    }
    Ok(())
}
