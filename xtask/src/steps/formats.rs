//! The command's files, read back by readers that we didn't write.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::setup;

pub fn run(sh: &Shell) -> Result<()> {
    setup::debian(sh, &["pngcheck"])?;
    check(sh, "formats")
}

pub fn geometry(sh: &Shell) -> Result<()> {
    check(sh, "geometry")
}

/// Runs a folder of tests in Python, with the command and the readers at hand.
fn check(sh: &Shell, folder: &str) -> Result<()> {
    let python = setup::python(sh)?;
    let readers = setup::npm(sh, "readers", &["gltf-validator@2.0.0-dev.3.10", "ktx-parse@2.0.0"])?;
    cmd!(sh, "{python} -m pytest -q -p no:cacheprovider crates/worley-cli/tests/{folder}")
        .env("WORLEY", setup::worley(sh)?)
        .env("NODE_PATH", readers)
        .run()?;
    Ok(())
}
