//! The Python package: its types, and its tests against the installed wheel.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::setup;

pub fn run(sh: &Shell) -> Result<()> {
    let python = setup::python(sh)?;
    cmd!(sh, "{python} -m mypy --cache-dir target/mypy").run()?;
    let python = crate::wheel::install(sh)?;
    let tests = crate::root().join("bindings/python/tests");
    // Away from the checkout, so that only what the wheel holds can be imported.
    let elsewhere = sh.create_temp_dir()?;
    sh.change_dir(elsewhere.path());
    cmd!(sh, "{python} -m pytest -q -p no:cacheprovider {tests}").run()?;
    Ok(())
}
