//! The npm package in Node, and the playground in Chromium.

use std::env;
use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{setup, web};

pub fn run(sh: &Shell) -> Result<()> {
    // The build checks the types.
    web::playground(sh)?;
    let bindgen = web::BINDGEN;
    let manifest = &bindgen[..2];
    cmd!(sh, "cargo fmt {manifest...} --check").run()?;
    cmd!(sh, "cargo clippy {bindgen...} -- -D warnings").run()?;
    cmd!(sh, "npx biome ci --error-on-warnings").run()?;
    cmd!(sh, "npx playwright test")
        .env("CHROMIUM", chromium(sh)?)
        .env("WORLEY", setup::worley(sh)?)
        .run()?;
    Ok(())
}

/// The browser that `CHROMIUM` names, or else Debian's.
fn chromium(sh: &Shell) -> Result<PathBuf> {
    if let Some(path) = env::var_os("CHROMIUM") {
        return Ok(path.into());
    }
    setup::debian(sh, &["chromium"])?;
    Ok(cmd!(sh, "sh -c 'command -v chromium'").read()?.into())
}
