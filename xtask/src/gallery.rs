//! `cargo xtask gallery`: the pictures under docs/images, made by the command itself.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::setup;

pub fn run(sh: &Shell) -> Result<()> {
    let python = setup::python(sh)?;
    let worley = setup::worley(sh)?;
    cmd!(sh, "{python} xtask/gallery.py {worley} docs/images").run()?;
    Ok(())
}
