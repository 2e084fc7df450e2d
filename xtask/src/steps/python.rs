//! The Python package: its types, and its tests against the installed wheel.

use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::{setup, wheel};

pub fn run(sh: &Shell) -> Result<()> {
    let newest = setup::python(sh)?;
    cmd!(sh, "{newest} -m mypy --cache-dir target/mypy").run()?;
    let (wheel, oldest) = (wheel::build(sh)?, oldest_numpy(sh)?);
    let tests = crate::root().join("bindings/python/tests");
    // These two need mypy and Zarr 3, which the oldest NumPy's environment lacks.
    let fewer = ["-k", "not test_stubs and not test_a_cluster_writes_zarr"];
    for (tools, choice) in [(oldest, &fewer[..]), (newest, &[])] {
        let python = wheel::install(sh, &wheel, &tools)?;
        // Away from the checkout, so that only what the wheel holds can be imported.
        let elsewhere = sh.create_temp_dir()?;
        let _inside = sh.push_dir(elsewhere.path());
        cmd!(sh, "{python} -m pytest -q -p no:cacheprovider {choice...} {tests}").run()?;
    }
    Ok(())
}

/// A Python with the oldest NumPy that `pyproject.toml` allows.
fn oldest_numpy(sh: &Shell) -> Result<PathBuf> {
    let project = sh.read_file("pyproject.toml")?;
    let version = project.split('"').find_map(|text| text.strip_prefix("numpy>="));
    let version = version.context("pyproject.toml gives no oldest NumPy")?;
    let others = sh.read_file("xtask/requirements-oldest.txt")?;
    setup::python_with(sh, "python-oldest", &format!("{others}numpy=={version}\n"))
}
