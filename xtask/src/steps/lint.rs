//! Formatters and linters for the Rust workspace and all Python.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{notices, setup};

pub fn run(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo fmt --all --check").run()?;
    let python = setup::python(sh)?;
    cmd!(sh, "{python} -m ruff format --check --no-cache").run()?;
    cmd!(sh, "{python} -m ruff check --no-cache").run()?;
    notices::check(sh)?;
    cmd!(sh, "cargo clippy --release --workspace --all-targets -- -D warnings").run()?;
    Ok(())
}
