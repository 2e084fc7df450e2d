//! Builds the Python package's wheel and installs it, for the tests and the benchmark.

use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::setup;

/// Returns the Python of a new environment that has the wheel, and sees the pinned tools too.
pub fn install(sh: &Shell) -> Result<PathBuf> {
    let tools = setup::python(sh)?;
    let (maturin, folder) = (tools.with_file_name("maturin"), crate::root().join("target/python"));
    let (wheels, venv) = (folder.join("wheels"), folder.join("venv"));
    sh.remove_path(&folder)?;
    // The workspace's tests turn this feature on. With it, the engine that they built is reused.
    let build = cmd!(sh, "{maturin} build --release --features worley/rayon");
    build.arg("--interpreter").arg(&tools).arg("--out").arg(&wheels).run()?;

    cmd!(sh, "{tools} -m venv --without-pip {venv}").run()?;
    let python = venv.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    let packages = |python: &PathBuf| {
        let script = "import sysconfig; print(sysconfig.get_path('purelib'))";
        cmd!(sh, "{python} -c {script}").read()
    };
    sh.write_file(PathBuf::from(packages(&python)?).join("tools.pth"), packages(&tools)?)?;
    let pip = cmd!(sh, "{python} -m pip install --quiet --disable-pip-version-check --no-index");
    pip.args(sh.read_dir(&wheels)?).run()?;
    Ok(python)
}
