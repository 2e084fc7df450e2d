//! The pinned values of the engine, the looks and the stored recipes, on NEON.

use std::env::consts::ARCH;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::setup;

const TARGET: &str = "aarch64-unknown-linux-gnu";

pub fn run(sh: &Shell) -> Result<()> {
    let test = if ARCH == "aarch64" {
        cmd!(sh, "cargo test")
    } else {
        setup::debian(sh, &["qemu-user", "gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross"])?;
        let variable = "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU";
        setup::cargo_for(sh, TARGET)?
            .args(["test", "--target", TARGET])
            .env(format!("{variable}_LINKER"), "aarch64-linux-gnu-gcc")
            .env(format!("{variable}_RUNNER"), "qemu-aarch64 -L /usr/aarch64-linux-gnu")
    };
    // Cargo locks the folder that it builds in, and other steps would have to wait.
    let test = test.args(["--target-dir", "target/neon"]);
    let test = test.args(["--release", "-p", "worley", "-p", "worley-recipe"]);
    let test = test.args(["--test", "engine", "--test", "recipe", "pinned"]);
    let output = test.ignore_status().output()?;
    let report = String::from_utf8_lossy(&output.stdout);
    eprint!("{}{report}", String::from_utf8_lossy(&output.stderr));
    ensure!(output.status.success(), "the pinned tests fail on NEON");
    ensure!(!report.contains("running 0 tests"), "a crate has no test with `pinned` in its name");
    Ok(())
}
