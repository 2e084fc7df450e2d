//! GitHub's workflows, checked by actionlint.

use anyhow::{Result, bail};
use xshell::{Shell, cmd};

use super::Skipped;
use crate::setup::{self, succeeds};

pub fn run(sh: &Shell) -> Result<()> {
    // Debian doesn't package it, and its makers publish it to neither PyPI nor npm.
    let actionlint = if succeeds(cmd!(sh, "actionlint -version")) {
        "actionlint".into()
    } else if succeeds(cmd!(sh, "micromamba --version")) {
        setup::conda(sh, "actionlint", &["actionlint"])?.join("actionlint")
    } else {
        bail!(Skipped("it needs actionlint, or micromamba to install that, on the PATH"));
    };
    Ok(sh.cmd(actionlint).args(sh.read_dir(".github/workflows")?).run()?)
}
