//! Linters for the benchmark, which is a workspace of its own.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::setup;

pub fn run(sh: &Shell) -> Result<()> {
    // As for docs.rs, FastNoise2's build script then makes its bindings and compiles no C++.
    setup::debian(sh, &["libclang-19-dev"])?;
    sh.change_dir("bench");
    cmd!(sh, "cargo fmt --check").run()?;
    cmd!(sh, "cargo clippy --release --workspace --target-dir ../target -- -D warnings")
        .env("DOCS_RS", "1")
        .run()?;
    Ok(())
}
