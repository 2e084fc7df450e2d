//! Builds the Python package's wheel and installs it, for the tests and the benchmark.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::setup;

/// Builds the wheel, and returns its path.
pub fn build(sh: &Shell) -> Result<PathBuf> {
    let tools = setup::python(sh)?;
    let (maturin, wheels) =
        (tools.with_file_name("maturin"), crate::root().join("target/python/wheels"));
    sh.remove_path(&wheels)?;
    // The workspace's tests turn this feature on. With it, the engine that they built is reused.
    let build = cmd!(sh, "{maturin} build --release --features worley/rayon");
    build.arg("--interpreter").arg(&tools).arg("--out").arg(&wheels).run()?;
    sh.read_dir(&wheels)?.pop().context("maturin built no wheel")
}

/// Returns the Python of a new environment that has the wheel, and sees the packages of `tools` too.
pub fn install(sh: &Shell, wheel: &Path, tools: &Path) -> Result<PathBuf> {
    let venv = crate::root().join("target/python/venv");
    sh.remove_path(&venv)?;
    cmd!(sh, "{tools} -m venv --without-pip {venv}").run()?;
    let python = venv.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    let packages = |python: &Path| {
        let script = "import sysconfig; print(sysconfig.get_path('purelib'))";
        cmd!(sh, "{python} -c {script}").read()
    };
    sh.write_file(PathBuf::from(packages(&python)?).join("tools.pth"), packages(tools)?)?;
    let pip = cmd!(sh, "{python} -m pip install --quiet --disable-pip-version-check --no-index");
    pip.arg(wheel).run()?;
    Ok(python)
}
