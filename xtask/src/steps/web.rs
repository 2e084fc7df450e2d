//! The npm package in Node, and the playground in Chromium.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{programs, setup, web};

pub fn run(sh: &Shell) -> Result<()> {
    // The build checks the types.
    web::playground(sh)?;
    let bindgen = web::BINDGEN;
    let manifest = &bindgen[..2];
    cmd!(sh, "cargo fmt {manifest...} --check").run()?;
    cmd!(sh, "cargo clippy {bindgen...} -- -D warnings").run()?;
    cmd!(sh, "npx biome ci --error-on-warnings").run()?;
    cmd!(sh, "npx playwright test")
        .env("CHROMIUM", programs::chromium(sh)?)
        .env("WORLEY", setup::worley(sh)?)
        .run()?;
    Ok(())
}
