//! Exported shaders and materials, in the programs that they are for.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::programs;
use crate::setup::{self, NATIVE};

pub fn godot(sh: &Shell) -> Result<()> {
    setup::debian(sh, &["xvfb", "xauth"])?;
    sh.set_var("GODOT", programs::godot(sh)?);
    check(sh, "godot")
}

pub fn hlsl(sh: &Shell) -> Result<()> {
    for name in ["fxc", "dxc"] {
        sh.set_var(name.to_uppercase(), programs::hlsl_compiler(sh, name)?);
    }
    check(sh, "hlsl")
}

pub fn tint(sh: &Shell) -> Result<()> {
    sh.set_var("NODE_PATH", programs::webgpu(sh)?);
    check(sh, "tint")
}

pub fn three(sh: &Shell) -> Result<()> {
    sh.set_var("CHROMIUM", programs::chromium(sh)?);
    sh.set_var("NODE_PATH", setup::npm(sh, "three", &["three@0.188.0", "playwright-core@1.66.1"])?);
    check(sh, "three")
}

/// Runs one program's tests, with the command and the corpus of shaders at hand.
fn check(sh: &Shell, program: &str) -> Result<()> {
    let (python, corpus) = (setup::python(sh)?, sh.create_temp_dir()?);
    cmd!(sh, "cargo build {NATIVE...} --example write_corpus").run()?;
    sh.cmd(setup::release_folder(sh).join("examples/write_corpus")).arg(corpus.path()).run()?;
    let tests = format!("crates/worley-cli/tests/engines/test_{program}.py");
    cmd!(sh, "{python} -m pytest -q -p no:cacheprovider --tb=short {tests}")
        .env("WORLEY", setup::worley(sh)?)
        .env("WORLEY_CORPUS", corpus.path())
        .run()?;
    Ok(())
}
