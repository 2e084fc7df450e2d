//! The workspace's tests, optimised: that is the code whose bits are promised.

use anyhow::Result;
use xshell::{Shell, cmd};

pub fn run(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo test --release --workspace --no-fail-fast").run()?;
    Ok(())
}
